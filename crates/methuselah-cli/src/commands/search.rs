use crate::args::{LimitArgs, SearchArgs, Threads};
use crate::cluster::{Address, Island};
use crate::sitting::{OutputArgs, Sitting};
use crate::terminal;
use anyhow::Result;
use methuselah_run::files;
use methuselah_run::request::random_number;
use methuselah_run::store::{Record, Run};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The run folder [default: runs/<date and time>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Join a shared hunt as an island: nats://HOST:PORT[/NAME][?replicas=N]
    #[arg(long, value_name = "URL")]
    cluster: Option<String>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    search: SearchArgs,
    /// Write every chromosome to population.csv, with its fitness, its chance of being a parent, and its parents
    #[arg(long, help_heading = "Classic algorithm")]
    log_population: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let mut request = args.search.request();
    request.classic.log_population = args.log_population;
    request.refuse_unused()?;
    let address = args.cluster.as_deref().map(Address::parse).transpose()?;
    args.out.as_deref().map_or(Ok(()), Run::check_free)?;
    args.threads.start()?;
    let mut resolved = request.resolve()?;
    if address.is_some() {
        resolved.options.island = (random_number()? << 16 ^ random_number()?).max(1);
    }
    let search = resolved.start()?;
    resolved.warnings(&search).iter().for_each(terminal::warn);
    let sitting =
        Sitting::new(&args.output, address.as_ref().map(|address| Island::join(address, &search)).transpose()?)?;
    let record = Record {
        limits: args.limits.get().for_new(&search),
        seconds: 0.0,
        cluster: address.map(|address| address.to_string()),
        sources: resolved.sources,
        log_population: args.log_population,
    };
    let run = Run::create(&args.out.clone().map_or_else(|| files::dated_folder(""), Ok)?, &search, record)?;
    sitting.run(search, run)
}
