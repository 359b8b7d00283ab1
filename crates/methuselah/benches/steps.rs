//! How far a step of `evolve` can spread over cores, from the times of its jobs on one thread.

use methuselah::{Budget, Objective, Search, SearchOptions, take_job_times};
use std::time::Instant;

const THREADS: f64 = 64.0;

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let mut options = SearchOptions::default();
    (options.objective, options.box_size, options.seed) = (Objective::Lifespan, (32, 32), 1);
    let (mut search, start) = (Search::new(options).unwrap(), Instant::now());
    // Each line covers the time since the last.
    for until in [1.0, 10.0, 60.0, 300.0] {
        let mut steps = Vec::new();
        while start.elapsed().as_secs_f64() < until {
            let began = Instant::now();
            search.step(Budget::default(), || false);
            let (whole, [jobs, longest]) =
                (began.elapsed().as_secs_f64(), take_job_times().map(|time| time.as_secs_f64()));
            steps.push([whole, longest, whole - jobs, whole - jobs + longest.max(jobs / THREADS)]);
        }
        let [whole, longest, serial, spread] =
            [0, 1, 2, 3].map(|part| 1000.0 * steps.iter().map(|step| step[part]).sum::<f64>() / steps.len() as f64);
        let (began, megabytes) = (Instant::now(), search.checkpoint().len() as f64 / 1e6);
        println!(
            "to {until} s: a step takes {whole:.1} ms, its longest job {longest:.1} ms, and its serial part {serial:.2} ms, \
             so {THREADS} threads could gain {:.0} times; a checkpoint has {megabytes:.1} MB and takes {} ms",
            whole / spread,
            began.elapsed().as_millis()
        );
    }
}
