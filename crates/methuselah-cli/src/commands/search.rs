//! `methuselah search`, which starts a new run.

use crate::cluster::Address;
use crate::sitting::{OutputArgs, Sitting};
use crate::threads::Threads;
use crate::{signals, terminal};
use anyhow::Result;
use methuselah::Strategy;
use methuselah_run::clock::Clock;
use methuselah_run::limits::Limits;
use methuselah_run::options::heading;
use methuselah_run::request::{Request, random_number};
use methuselah_run::store::{Record, Run, Saving};
use methuselah_run::text::count;
use methuselah_run::{files, gpu, usage};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Save the run in this folder [default: runs/<date and time>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    search: Request,
    /// Write every chromosome to population.csv, with its fitness, its chance of becoming a parent,
    /// and its own parents
    #[arg(long, help_heading = heading::CLASSIC)]
    log_population: bool,
    #[command(flatten)]
    output: OutputArgs,
    /// Share the search with other machines, through the NATS server at this address:
    /// nats://HOST:PORT[/NAME][?replicas=N]
    #[arg(long, value_name = "URL", help_heading = "Several machines")]
    cluster: Option<String>,
}

/// A number that no other island of a hunt is likely to draw. It is never 0, which stands for no island.
fn island_number() -> Result<u64> {
    let number = (random_number()? << 16) ^ random_number()?;
    Ok(number.max(1))
}

pub fn run(args: &Args) -> Result<()> {
    // Whatever can be refused at once is refused before any pattern is read.
    let mut request = args.search.clone();
    request.log_population = args.log_population;
    request.refuse_unused()?;
    if args.cluster.is_some() && request.choices.strategy == Some(Strategy::Exhaustive) {
        return usage(
            "every machine of a shared hunt would try the same patterns; run the exhaustive strategy without --cluster",
        );
    }
    let address = args.cluster.as_deref().map(Address::parse).transpose()?;
    if let Some(folder) = &args.out {
        Run::check_free(folder)?;
    }

    args.threads.start()?;
    let output = &args.output;
    let limits = args.limits.for_new(&request.choices);
    let clock = Clock::start(limits.time, signals::interrupt_flag()?);

    let reading = if request.known.is_empty() {
        "reading the starting patterns"
    } else {
        "measuring the known patterns"
    };
    let mut resolved = output.showing(reading, || request.resolve(&clock))?;
    if address.is_some() {
        resolved.options.island = island_number()?;
    }
    let starts = count(resolved.sources.len() as u64, "starting pattern");
    let mut search = output.showing(&format!("measuring {starts}"), || {
        resolved.start(|| clock.is_up())
    })?;
    output.showing(gpu::STARTING, || gpu::attach(&mut search, &clock))?;
    for warning in resolved.warnings(&search) {
        terminal::warn(warning);
    }

    let island = output.join_hunt(address.as_ref(), &search, &clock)?;
    let sitting = Sitting::new(output, island)?;
    let record = Record {
        limits,
        cluster: address.map(|address| address.to_string()),
        sources: resolved.sources,
        known: resolved.known,
        log_population: args.log_population,
        ..Record::default()
    };
    let folder = match &args.out {
        Some(folder) => folder.clone(),
        None => files::dated_folder("")?,
    };
    let run = Run::create(&folder, &search, record, Saving::InPlace)?;
    sitting.run(search, run, &clock)
}
