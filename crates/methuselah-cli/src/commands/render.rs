use crate::args::LawArgs;
use crate::{render, terminal};
use anyhow::Result;
use methuselah::{Measurer, Outcome};
use methuselah_run::input::Input;
use methuselah_run::text::plain;
use methuselah_run::{files, usage};
use std::path::PathBuf;

/// A pattern that settles at once is still shown for this long.
const SHORTEST: u64 = 60;

#[derive(clap::Args)]
pub struct Args {
    /// A pattern file in any format, or - for standard input
    file: PathBuf,
    /// The file to write
    #[arg(long, value_name = "NAME.gif")]
    out: PathBuf,
    #[command(flatten)]
    laws: LawArgs,
    /// The last generation to show [default: the whole life]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000_000))]
    generations: Option<u64>,
    /// The most frames to draw. A longer life starts slowly and speeds up
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u64).range(2..=10_000))]
    frames: u64,
    /// The width of the picture in pixels
    #[arg(long, value_name = "N", default_value_t = 640, value_parser = clap::value_parser!(u16).range(320..=2000))]
    width: u16,
}

fn whole_life(input: &Input) -> Result<u64> {
    let life = Measurer::new(input.rule, input.universe)?.measure(&input.pattern)?;
    Ok(match (life.lifespan().zip(life.period()), life.outcome()) {
        (Some((lifespan, _)), Outcome::Died) => lifespan,
        (Some((lifespan, period)), _) if lifespan < SHORTEST || period > 2 => {
            (lifespan + period.min(1000)).max(SHORTEST)
        }
        (Some((lifespan, _)), _) => lifespan,
        (None, outcome) => {
            let shown = if outcome == Outcome::Growing { 2000 } else { 500 };
            terminal::warn(format_args!(
                "the pattern is {outcome}, so {shown} generations are shown; choose another number with --generations"
            ));
            shown
        }
    })
}

pub fn run(args: &Args) -> Result<()> {
    if !args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif")) {
        return usage("the name given to --out must end in .gif");
    }
    let input = Input::load(&args.file, args.laws.get())?;
    input.warnings.iter().for_each(terminal::warn);
    let last = args.generations.map_or_else(|| whole_life(&input), Ok)?;
    files::write_whole(&args.out, render::animation(&input, last, args.frames, args.width)?)?;
    terminal::print(&format!("{}\n", plain(args.out.display())))
}
