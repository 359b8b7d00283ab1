use crate::{input, terminal};
use anyhow::{Context, Result};
use methuselah::Format;
use std::path::PathBuf;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Rle,
    Cells,
    Life106,
}

#[derive(clap::Args)]
pub struct Args {
    /// A pattern file in any format, or - for standard input
    file: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "rle")]
    to: Target,
}

pub fn run(args: &Args) -> Result<()> {
    let label = input::label(&args.file);
    let file = input::read_file(&args.file).context(label.clone())?;
    let format = match args.to {
        Target::Rle => Format::Rle,
        Target::Cells => Format::Plaintext,
        Target::Life106 => Format::Life106,
    };
    let text = file.write(format).context(label.clone())?;
    file.warnings().iter().for_each(|warning| terminal::warn(format_args!("{label}: {warning}")));
    let (rule, universe) = (file.rule().unwrap_or_default(), file.universe().unwrap_or_default());
    if format != Format::Rle && (rule, universe) != Default::default() {
        terminal::warn(format_args!(
            "this format has no place for the rule ({rule}), the universe ({universe}) or a position in it; RLE keeps them"
        ));
    }
    terminal::print(&text)
}
