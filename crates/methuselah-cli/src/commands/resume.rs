use crate::cli::Threads;
use crate::cluster::{Address, Island};
use crate::search_args::Limits;
use crate::session::{Display, Session};
use crate::store::Run;
use crate::terminal;
use anyhow::{Context, Result, bail};
use methuselah::{Budget, Search};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The run folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Rejoin the hunt at this address, if it has moved or needs a password
    #[arg(long, value_name = "URL")]
    cluster: Option<String>,
    /// Continue an island without its hunt, for this sitting
    #[arg(long, conflicts_with = "cluster")]
    alone: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    display: Display,
}

/// New limits replace the stored ones, except that a time on its own leaves counts that are still ahead.
fn limits(given: Limits, stored: Limits, search: &Search) -> Limits {
    let counts_ahead = stored.evaluations.is_none_or(|limit| search.evaluations() < limit)
        && stored.generations.is_none_or(|limit| !search.is_finished(Budget::new(None, Some(limit))));
    match given {
        Limits { time: Some(_), evaluations: None, generations: None } if counts_ahead => {
            Limits { time: given.time, ..stored }
        }
        _ => given.or(stored),
    }
}

pub fn run(args: &Args) -> Result<()> {
    args.threads.start()?;
    let (mut run, mut search) = Run::open(&args.folder)?;
    run.require_lock()?;
    if args.cluster.is_some() && run.record.cluster.is_none() {
        bail!(
            "this run is not an island; start one with `methuselah search --cluster URL --from {}`",
            args.folder.join("best.rle").display()
        );
    }
    let stored = run.record.limits;
    run.record.limits = limits(args.limits, stored, &search);
    if search.is_finished(Budget::default()) && (args.limits.time.is_some() || run.record.limits != stored) {
        search.renew_patience();
    }
    if search.is_finished(run.record.limits.budget()) {
        terminal::note(
            "The run has already spent this budget. To extend it, give --time, or a larger --evaluations or --generations.",
        );
    }
    let url = args.cluster.as_ref().or(run.record.cluster.as_ref()).filter(|_| !args.alone);
    let address = url.map(|url| Address::parse(url)).transpose()?;
    let island = address.as_ref().map(|address| Island::join(address, &search)).transpose();
    let session = Session::new(&args.display, island.context("cannot rejoin the hunt (--alone goes on without it)")?)?;
    run.record.cluster = address.map(|address| address.to_string()).or(run.record.cluster);
    run.save(&search)?;
    session.run(search, run)
}
