//! The `methuselah` command.

mod cli;
mod cluster;
mod commands;
mod comparison;
mod dashboard;
mod render;
mod signals;
mod sitting;
mod statistics;
mod summary;
mod terminal;
mod threads;

use clap::{CommandFactory, Parser};
use cli::{Cli, Command};
use methuselah_run::UsageError;
use std::process::ExitCode;

/// Threads free what others have made, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Measure(args) => return commands::measure::run(&args),
        Command::Runs(args) => return commands::runs::run(&args),
        Command::Search(args) => commands::search::run(&args),
        Command::Resume(args) => commands::resume::run(&args),
        Command::Convert(args) => commands::convert::run(&args),
        Command::Records(args) => commands::records::run(&args),
        Command::Report(args) => commands::report::run(&args),
        Command::Render(args) => commands::render::run(&args),
        Command::Compare(args) => commands::compare::run(&args),
        Command::Hunt(args) => commands::hunt::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "methuselah", &mut script);
            terminal::print(&String::from_utf8_lossy(&script))
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    // The shells of Windows leave wildcards to the program.
    run(Cli::parse_from(wild::args_os()).command).unwrap_or_else(|error| {
        if error.is::<terminal::PipeClosed>() {
            return ExitCode::SUCCESS;
        }
        terminal::error(&error);
        ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
    })
}
