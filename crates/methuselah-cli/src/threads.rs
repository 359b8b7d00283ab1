//! The `--threads` option, and the pool of threads that it sets up.

use anyhow::{Context, Result};

#[derive(clap::Args, Clone, Copy)]
pub struct Threads {
    /// Use this many threads. The number changes only the speed [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// The calling thread becomes one of the workers, so that no hand-over delays a short step.
    pub fn start(self) -> Result<()> {
        // Rayon takes 0 to mean one thread for each core.
        let threads = self.threads.map_or(0, usize::from);
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .use_current_thread()
            .build_global()
            .context("cannot start the threads; try fewer with --threads")
    }
}
