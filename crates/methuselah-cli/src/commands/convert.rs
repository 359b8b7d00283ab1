//! `methuselah convert`: writes a pattern in another format, or at a later generation.

use crate::terminal;
use anyhow::{Context, Result, bail};
use methuselah::{Format, PatternFile, Rule, Simulation, Universe};
use methuselah_run::files;
use methuselah_run::input::{self, Input, Laws};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// Run-length encoding, the compact text that Golly and the forums use
    Rle,
    /// A picture in plain text, with O for a live cell and . for a dead one
    Cells,
    /// Life 1.06, which lists the x and y of each live cell
    Life106,
    /// Rows of 0s and 1s. With walls or on a torus, it has the whole grid
    Csv,
}

#[derive(clap::Args)]
pub struct Args {
    /// A pattern file, a run folder (for its best pattern), or - for standard input
    file: PathBuf,
    /// Choose the format to write [default: cells or csv if --out ends in .cells or .csv, and
    /// otherwise rle]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Target>,
    /// Write to this new file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Run the pattern for this many generations, and write the result
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=10_000_000))]
    generation: u64,
    #[command(flatten)]
    laws: Laws,
}

impl Args {
    fn target(&self) -> Target {
        let extension = self.out.as_deref().and_then(Path::extension);
        let by_name = match extension.map(OsStr::to_ascii_lowercase) {
            Some(name) if name == "cells" => Target::Cells,
            Some(name) if name == "csv" => Target::Csv,
            _ => Target::Rle,
        };
        self.to.unwrap_or(by_name)
    }
}

impl Target {
    fn format(self) -> Format {
        match self {
            Self::Rle => Format::Rle,
            Self::Cells => Format::Plaintext,
            Self::Life106 => Format::Life106,
            Self::Csv => Format::Csv,
        }
    }

    /// The warning that this format may lose a rule or a universe that is not the usual one.
    fn loss_of(self, rule: Rule, universe: Universe) -> Option<String> {
        if rule == Rule::LIFE && universe == Universe::Plane {
            return None;
        }
        let loss = match self {
            Self::Rle => return None,
            Self::Cells | Self::Life106 => "other programs may not read them from this format",
            Self::Csv => "this format cannot store them",
        };
        Some(format!(
            "the pattern has the rule {rule} and the universe {universe}, but {loss}; RLE keeps both"
        ))
    }
}

/// The pattern at a later generation. It leaves its own comments behind, since they may tell of
/// generation 0.
fn advanced(input: &Input, generation: u64) -> Result<PatternFile> {
    let mut simulation = Simulation::new(&input.pattern, input.rule, input.universe)?;
    simulation.advance(generation)?;
    let name = input.name.as_deref().unwrap_or("the pattern");
    let file = PatternFile::new(simulation.pattern(), input.rule, input.universe);
    Ok(file.with_comment(&format!("Generation {generation} of {name}.")))
}

struct Converted {
    text: String,
    warnings: Vec<String>,
}

fn convert(args: &Args) -> Result<Converted> {
    let mut file = input::read_file(&args.file, args.laws)?;
    let input = Input::new(&file, args.laws)?;
    if args.generation > 0 {
        file = advanced(&input, args.generation)?;
    }
    let file = file.with_laws(input.rule, input.universe);
    let text = file.write(args.target().format())?;
    let mut warnings = input.warnings;
    if let Some(loss) = args.target().loss_of(input.rule, input.universe) {
        warnings.push(loss);
    }
    Ok(Converted { text, warnings })
}

pub fn run(args: &Args) -> Result<()> {
    let label = input::label(&args.file);
    let Converted { text, warnings } = convert(args).context(label.clone())?;
    for warning in warnings {
        terminal::warn(format_args!("{label}: {warning}"));
    }
    match &args.out {
        Some(path) if path.exists() => bail!(
            "{} already exists, and would be overwritten; choose another --out",
            path.display()
        ),
        Some(path) => files::write_whole(path, text),
        None => terminal::print(&text),
    }
}
