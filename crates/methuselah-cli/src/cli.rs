//! The list of commands, with the summary and the examples that `--help` shows for each.
//!
//! Each command declares its own options, in its module under `commands`.

use crate::commands::{
    compare, convert, hunt, measure, records, render, report, resume, runs, search,
};
use clap::{Parser, Subcommand};

/// Search for methuselahs: small patterns in Conway's Game of Life that take very long to settle
///
/// A pattern has settled when all that is left stands still, repeats or flies away. Its lifespan is
/// the number of generations (ticks of Life) until then.
#[derive(Parser)]
#[command(
    name = "methuselah",
    version,
    after_help = "Examples:
  Search for a long-lived pattern for ten seconds:
  methuselah search --objective lifespan --time 10s

  Measure the acorn, a famous methuselah of 7 cells:
  methuselah measure --rle 'bo$3bo$2o2b3o!'

Run `methuselah COMMAND --help` for the options of a command."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Search for methuselahs, and save the results in a run folder
    ///
    /// The search tries many small patterns, called candidates, and gives each one a score. At the
    /// end it prints the best pattern. The run folder then holds that pattern as best.rle, and a
    /// report.html that plays it in a browser.
    ///
    /// A "generation" is one tick of Life. A "search generation" is one round of candidates. If you
    /// give no budget, the search stops after 30 seconds, unless it is exhaustive or has --patience.
    #[command(after_help = "Examples:
  Look for the longest life that starts in a 32x32 box, and watch the search in a browser:
  methuselah search --objective lifespan --box 32 --time 10m --watch

  Run the textbook genetic algorithm on a grid with walls:
  methuselah search --strategy classic --universe walls:80x60 --box 7 --generations 100")]
    Search(search::Args),
    /// Continue a search from its run folder
    ///
    /// If you give no budget, the search uses its last one again. A --time counts from the start of
    /// this command, while --evaluations and --generations are totals for the whole run.
    #[command(after_help = "Example:
  Search for eight more hours:
  methuselah resume runs/first --time 8h")]
    Resume(resume::Args),
    /// List your runs, with what each searched for, its best score and how long it ran
    #[command(after_help = "Examples:
  List every run in the folder runs:
  methuselah runs

  List only some of them:
  methuselah runs runs/box32-*")]
    Runs(runs::Args),
    /// Run patterns until they settle, and print each one's lifespan and cell counts
    #[command(after_help = "Examples:
  Measure the acorn, and list the objects that it leaves:
  methuselah measure --rle 'bo$3bo$2o2b3o!' --census

  Make a table of the ten longest-lived patterns in a file:
  methuselah measure patterns.rle --sort lifespan --top 10 --csv")]
    Measure(measure::Args),
    /// List the long-lived published patterns that the program shows beside your results
    ///
    /// The list is incomplete, so it is not a list of the true records.
    #[command(after_help = "Example:
  Print the list in a form that a script can read:
  methuselah records --json")]
    Records(records::Args),
    /// Convert a pattern to another file format, or run it to a later generation
    ///
    /// If the file holds several patterns, only the first is converted.
    #[command(after_help = "Examples:
  Turn a grid of 0s and 1s into RLE, the format that Golly uses:
  methuselah convert board.csv --to rle --out board.rle

  Print generation 100 of a run's best pattern as a grid:
  methuselah convert runs/first --generation 100 --to csv")]
    Convert(convert::Args),
    /// Rebuild a run's report, charts and pattern files from its database, run.db
    #[command(after_help = "Example:
  Bring the report up to date while the search is still running:
  methuselah report runs/first")]
    Report(report::Args),
    /// Draw a pattern's life as an animated GIF, or as still pictures in PNG or SVG
    #[command(after_help = "Examples:
  Animate a run's best pattern:
  methuselah render runs/first --out best.gif

  Draw the R-pentomino at its start, at its peak population and at its end:
  methuselah render --rle 'b2o$2o$bo!' --at start,peak,end --out stills.png")]
    Render(render::Args),
    /// Find out which value of a search option works best
    ///
    /// One search proves little, because its result depends on luck. This command therefore runs
    /// each value on several seeds, with the same budget. It prints a table of the results, and
    /// says whether the differences are larger than luck would explain.
    #[command(after_help = "Examples:
  Compare three mutation rates:
  methuselah compare --vary mutation=0.005,0.02,0.1 --universe walls:80x60 --box 7

  Find out which fitness formula breeds the longer lives:
  methuselah compare --vary fitness=lifespan,peak_cells --judge-by lifespan --population 50")]
    Compare(compare::Args),
    /// Show the progress of a search that several machines share, and save its best patterns
    ///
    /// Such a search is called a shared hunt, and each search that takes part is an island. Start
    /// an island with `methuselah search --cluster URL`.
    #[command(after_help = "Example:
  List the islands of the hunt named box32, and save its best patterns in the folder finds:
  methuselah hunt nats://localhost:4222/box32 --out finds")]
    Hunt(hunt::Args),
    /// Print a script that lets your shell complete commands and options with the Tab key
    #[command(after_help = "Example:
  Install the script for bash:
  methuselah completions bash > ~/.local/share/bash-completion/completions/methuselah")]
    Completions {
        /// The shell that you use
        shell: clap_complete::Shell,
    },
}
