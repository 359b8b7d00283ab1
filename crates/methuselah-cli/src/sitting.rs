//! One sitting of a run, from its first step to the result on the terminal. Each `search` or `resume` is one sitting.

mod display;

use crate::cluster::{Address, Island};
use crate::dashboard::{Dashboard, Port};
use crate::{summary, terminal};
use anyhow::Result;
use display::Display;
use methuselah::Search;
use methuselah_run::clock::Clock;
use methuselah_run::report::Status;
use methuselah_run::store::Run;
use methuselah_run::{session, wording};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Print the address of a web page that shows the search as it runs. Only this machine can open
    /// the page
    #[arg(long)]
    watch: bool,
    /// Serve the page of --watch on this port [default: the same port each time for one run folder,
    /// if it is free]
    #[arg(long, value_name = "N", requires = "watch")]
    port: Option<u16>,
    /// Do not show progress while the search runs
    #[arg(long)]
    quiet: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl OutputArgs {
    /// Says what the program is `doing` while the `work` takes long, as reading and measuring patterns can.
    pub fn showing<T>(&self, doing: &str, work: impl FnOnce() -> T) -> T {
        if self.quiet {
            work()
        } else {
            terminal::showing(doing, work)
        }
    }

    /// Joins the hunt at an address, if there is one, and says so while that takes long.
    pub fn join_hunt(
        &self,
        address: Option<&Address>,
        search: &Search,
        clock: &Clock,
    ) -> Result<Option<Island>> {
        let Some(address) = address else {
            return Ok(None);
        };
        let island = self.showing("joining the hunt", || Island::join(address, search, clock))?;
        Ok(Some(island))
    }
}

/// What a sitting needs before its run folder is touched, so that a failure to get it leaves nothing behind.
pub struct Sitting {
    /// The port that `--port` has asked for.
    port: Option<Port>,
    island: Option<Island>,
    output: OutputArgs,
}

impl Sitting {
    pub fn new(output: &OutputArgs, island: Option<Island>) -> Result<Self> {
        Ok(Self {
            port: output.port.map(Port::numbered).transpose()?,
            island,
            output: output.clone(),
        })
    }

    /// Starts the live page and prints its address, if the user has asked for it.
    fn serve(&mut self, search: &Search, run: &Run) -> Result<Option<Dashboard>> {
        if !self.output.watch {
            return Ok(None);
        }
        let port = match self.port.take() {
            Some(port) => port,
            None => Port::for_folder(run.path())?,
        };
        let dashboard = Dashboard::start(port)?;
        dashboard.show(search, run, None);
        terminal::note(format_args!("Watch at {}", dashboard.address()));
        Ok(Some(dashboard))
    }

    fn search(
        &mut self,
        search: &mut Search,
        run: &mut Run,
        clock: &Clock,
        dashboard: Option<&Dashboard>,
    ) -> Result<()> {
        if !self.output.quiet {
            let seed = search.options().seed;
            let folder = run.path().display();
            terminal::note(format_args!(
                "Searching with seed {seed}, and saving in {folder}. Ctrl-C stops the search and keeps its results."
            ));
            if let Some(name) = search.gpu() {
                terminal::note(format_args!("The GPU is {name}."));
            }
        }
        let mut display = Display::start(
            search,
            run,
            self.island.as_mut(),
            dashboard,
            self.output.quiet,
        );
        let searched = session::search(search, run, clock, &mut display);
        display.finish();
        searched
    }

    /// Searches, saves the run, and prints the result.
    pub fn run(mut self, mut search: Search, mut run: Run, clock: &Clock) -> Result<()> {
        let dashboard = self.serve(&search, &run)?;
        let searched = self.search(&mut search, &mut run, clock, dashboard.as_ref());
        let migration = self.island.take().map(|island| island.leave(&search));

        let mut status = if clock.is_interrupted() {
            Status::Stopped
        } else {
            Status::Finished
        };
        let concluded = session::conclude(&search, &mut run, status.clone());
        let has_all_files = concluded
            .as_ref()
            .is_ok_and(|conclusion| conclusion.warning.is_none());
        let mut study = None;
        let mut failure = None;
        match searched.and(concluded) {
            Ok(conclusion) => {
                if let Some(warning) = conclusion.warning {
                    terminal::warn(warning);
                }
                study = conclusion.study;
            }
            Err(error) => {
                status = Status::Failed(format!("{error:#}"));
                failure = Some(error);
            }
        }
        if let Some(dashboard) = dashboard {
            dashboard.finish(&search, &run, status, study);
        }

        // The winner is printed even if it could not be saved, since it may exist nowhere else.
        let result = if self.output.json {
            summary::json(&search, &run, migration)
        } else {
            summary::text(&search, &run, migration, has_all_files)?
        };
        if search.best().is_none() {
            terminal::warn(wording::why_nothing_ranks(&search));
        }
        let printed = terminal::print(&result);
        failure.map_or(printed, Err)
    }
}
