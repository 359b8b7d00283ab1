//! `methuselah resume`, which goes on with a stored run.

use crate::cluster::Address;
use crate::sitting::{OutputArgs, Sitting};
use crate::threads::Threads;
use crate::{signals, terminal};
use anyhow::{Context, Result, bail};
use methuselah::Search;
use methuselah_run::clock::Clock;
use methuselah_run::limits::Limits;
use methuselah_run::store::{Run, Saving};
use methuselah_run::{gpu, session, wording};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The run folder, which `methuselah search` made
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Rejoin the run's shared hunt at this address, if its server has moved. A login goes in the
    /// variables NATS_USER and NATS_PASSWORD
    #[arg(long, value_name = "URL")]
    cluster: Option<String>,
    /// Do not rejoin the run's shared hunt this time
    #[arg(long, conflicts_with = "cluster")]
    alone: bool,
    /// Use a graphics card from now on
    #[arg(long)]
    gpu: bool,
    /// Stop using the graphics card, and search on the processor alone
    #[arg(long, conflicts_with = "gpu")]
    no_gpu: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    output: OutputArgs,
}

/// Refuses a run that cannot go on as the user has asked.
fn check(args: &Args, run: &Run, search: &Search) -> Result<()> {
    run.require_lock()?;
    if args.cluster.is_some() && run.record.cluster.is_none() {
        bail!(
            "this run is not an island of a shared hunt; to take its finds into a hunt, use \
             `methuselah search --cluster URL --from {}`",
            args.folder.display()
        );
    }
    if let Some(functions) = wording::functions(search.options()) {
        bail!(
            "this run uses Python functions, and a run folder does not store their code; continue \
             it from Python, with methuselah.load(folder).resume({functions})"
        );
    }
    Ok(())
}

/// The hunt that this sitting joins: the one that the user names, or else the one that the run was in.
fn hunt_address(args: &Args, run: &Run) -> Result<Option<Address>> {
    if args.alone {
        return Ok(None);
    }
    let url = args.cluster.as_deref().or(run.record.cluster.as_deref());
    url.map(Address::parse).transpose()
}

pub fn run(args: &Args) -> Result<()> {
    args.threads.start()?;
    let output = &args.output;
    let mut clock = Clock::start(args.limits.time, signals::interrupt_flag()?);

    let reading = "reading the run";
    let folder = args.folder.clone();
    let open = move || Run::open(&folder, Saving::InPlace);
    let (mut run, mut search) = output.showing(reading, || clock.wait_for(reading, open))?;
    check(args, &run, &search)?;
    let wants_gpu = (args.gpu || args.no_gpu).then_some(args.gpu);
    let moved = output.showing(gpu::STARTING, || {
        gpu::reattach(&mut search, wants_gpu, &clock)
    })?;

    let news = output.showing("checking the pattern files", || {
        session::reopen(&mut search, &mut run, args.limits, &mut clock)
    })?;
    for warning in news.warnings {
        terminal::warn(warning);
    }
    for note in moved.into_iter().chain(news.notes) {
        terminal::note(note);
    }

    let address = hunt_address(args, &run)?;
    let island = output
        .join_hunt(address.as_ref(), &search, &clock)
        .context("cannot rejoin the hunt (--alone continues the run without it)")?;
    let sitting = Sitting::new(output, island)?;
    if let Some(address) = address {
        run.record.cluster = Some(address.to_string());
    }
    sitting.run(search, run, &clock)
}
