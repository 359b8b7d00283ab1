use crate::cli::Threads;
use crate::cluster::{Address, Island};
use crate::search_args::{self, Limits, SearchArgs};
use crate::session::{Display, Session};
use crate::store::{self, Record, Run};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The run folder [default: runs/<date and time>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Join a shared hunt as an island: nats://HOST:PORT[/NAME]
    #[arg(long, value_name = "URL")]
    cluster: Option<String>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    display: Display,
}

pub fn run(args: &Args) -> Result<()> {
    args.search.refuse_unused()?;
    let address = args.cluster.as_deref().map(Address::parse).transpose()?;
    let mut options = args.search.options()?;
    if address.is_some() {
        options.island = (search_args::random_number()? << 16 ^ search_args::random_number()?).max(1);
    }
    args.threads.start()?;
    let search = search_args::start(options)?;
    args.out.as_deref().map_or(Ok(()), Run::check_free)?;
    let session =
        Session::new(&args.display, address.as_ref().map(|address| Island::join(address, &search)).transpose()?)?;
    // Patience is a count too, and a clock beside it would make the run unrepeatable.
    let limits = if args.search.patience.is_some() { args.limits } else { args.limits.or_usual_time() };
    let folder = args.out.clone().map_or_else(|| store::dated_folder(""), Ok)?;
    let run = Run::create(
        &folder,
        &search,
        Record { limits, seconds: 0.0, cluster: address.map(|address| address.to_string()) },
    )?;
    session.run(search, run)
}
