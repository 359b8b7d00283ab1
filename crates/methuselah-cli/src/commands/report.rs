//! `methuselah report`, which writes a run's files again from its database.

use crate::terminal;
use anyhow::Result;
use methuselah_run::report::{self, Status, View};
use methuselah_run::store::{Run, Saving};
use methuselah_run::text::plain;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The winner is run again for at most this long, for its census, its keyframes and its population chart.
const STUDY_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    /// The run folder, which `methuselah search` made
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let (mut run, mut search) = Run::open(&args.folder, Saving::InPlace)?;
    let mut failures = Vec::new();
    // A search that is still running holds the lock, and keeps its pattern and CSV files current itself.
    if run.require_lock().is_ok() {
        for warning in run.reconcile(&mut search, &|| false)? {
            terminal::warn(warning);
        }
        failures = run.write_files(&search);
    }

    let view = View::new(&search, &run, Status::Saved);
    let study = view.study(Instant::now() + STUDY_TIME);
    failures.extend(report::write(&view, study.as_ref(), &run));
    if let Some(failure) = failures.into_iter().next() {
        return Err(failure);
    }
    terminal::print(&format!("{}\n", plain(run.page().display())))
}
