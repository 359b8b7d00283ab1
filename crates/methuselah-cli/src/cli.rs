//! The commands, and the options that several of them share.

use crate::commands::{compare, convert, hunt, measure, render, report, resume, search};
use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};
use methuselah::{Rule, Universe};
use std::fmt;

/// Evolves methuselahs: small patterns in Conway's Game of Life that live very long before they settle.
#[derive(Parser)]
#[command(name = "methuselah", version, after_help = "Example:\n  methuselah search --objective lifespan --time 10s")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Search for methuselahs, and write a run folder
    #[command(after_help = "Examples:
  methuselah search --objective lifespan --box 32 --time 10m --watch
  methuselah search --strategy classic --universe walls:80x60 --box 7 --generations 100")]
    Search(search::Args),
    /// Continue a stopped run, or extend a finished one
    #[command(after_help = "Example:\n  methuselah resume runs/first --time 8h")]
    Resume(resume::Args),
    /// Find the exact lifespan and figures of patterns
    #[command(after_help = "Examples:
  methuselah measure --rle 'bo$3bo$2o2b3o!' --census
  methuselah measure --json --lines soups.txt")]
    Measure(measure::Args),
    /// Write a pattern file in another format, to standard output
    #[command(after_help = "Example:\n  methuselah convert board.csv --to rle > board.rle")]
    Convert(convert::Args),
    /// Write a run's report, charts and pattern files again from its database
    #[command(after_help = "Example:\n  methuselah report runs/first")]
    Report(report::Args),
    /// Make an animated GIF of a pattern's life
    #[command(after_help = "Example:\n  methuselah render runs/first/best.rle --out best.gif")]
    Render(render::Args),
    /// Compare the values of one search option, over repeated seeds at an equal budget
    #[command(
        after_help = "Example:\n  methuselah compare --vary mutation=0.005,0.02,0.1 --universe walls:80x60 --box 7"
    )]
    Compare(compare::Args),
    /// Show the islands and best finds of a shared hunt, and save the finds
    #[command(after_help = "Example:\n  methuselah hunt nats://localhost:4222/box32 --out finds")]
    Hunt(hunt::Args),
    /// Print a shell completion script
    #[command(
        after_help = "Example:\n  methuselah completions bash > ~/.local/share/bash-completion/completions/methuselah"
    )]
    Completions { shell: clap_complete::Shell },
}

/// Options that make no sense together. It gives exit status 2, as clap's own errors do.
#[derive(Debug)]
pub struct UsageError(pub String);

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

pub fn usage<T>(message: impl Into<String>) -> Result<T> {
    Err(UsageError(message.into()).into())
}

#[derive(Args, Clone, Copy, Default)]
pub struct Laws {
    /// plane, walls:WxH or torus:WxH [default: the pattern file's, or plane]
    #[arg(long, value_name = "U")]
    pub universe: Option<Universe>,
    /// A two-state rule without B0 [default: the pattern file's, or B3/S23]
    #[arg(long, value_name = "R")]
    pub rule: Option<Rule>,
}

#[derive(Args, Clone, Copy)]
pub struct Threads {
    /// Threads to use. Results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// The calling thread becomes one of the workers, so that no hand-over delays a short generation.
    pub fn start(self) -> Result<()> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).use_current_thread();
        pool.build_global().context("cannot start the threads; try fewer with --threads")
    }
}
