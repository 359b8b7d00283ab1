//! How far a step of `evolve` can spread over cores, from the CPU times of its jobs on one thread.
//!
//! ```sh
//! cargo bench --bench steps --features tuning -- 32 1 10 60
//! ```
//!
//! The first number is the side of the box. Each further one ends a line of the output, after so
//! many seconds of CPU time.

use cpu_time::ThreadTime;
use methuselah::{Budget, JobTime, Objective, Search, SearchOptions, take_job_times};
use std::collections::BTreeMap;
use std::time::Duration;

/// The program uses this allocator too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const USUAL_ARGUMENTS: [f64; 6] = [32.0, 1.0, 10.0, 60.0, 300.0, 360.0];
const MANY_THREADS: usize = 64;

fn cpu_time() -> Duration {
    ThreadTime::now().as_duration()
}

/// The seconds that a batch would take,
/// if each of so many threads took the next job when it was free.
fn spread(batch: &[JobTime], threads: usize) -> f64 {
    let mut free_at = vec![Duration::ZERO; threads];
    for job in batch {
        *free_at.iter_mut().min().unwrap() += job.duration;
    }
    free_at.into_iter().max().unwrap().as_secs_f64()
}

/// The seconds that one stage has taken, or would have.
#[derive(Default)]
struct Stage {
    on_one_thread: f64,
    on_two_threads: f64,
    on_many_threads: f64,
}

/// Some steps, summed up.
#[derive(Default)]
struct Steps {
    count: f64,
    seconds: f64,
    /// The sum of the seconds of each step's longest job.
    longest_jobs: f64,
    stages: BTreeMap<&'static str, Stage>,
}

impl Steps {
    fn add(&mut self, whole: Duration, jobs: &[JobTime]) {
        self.count += 1.0;
        self.seconds += whole.as_secs_f64();
        let longest = jobs.iter().map(|job| job.duration).max();
        self.longest_jobs += longest.unwrap_or_default().as_secs_f64();
        for batch in jobs.chunk_by(|_, next| next.index > 0) {
            let function = batch[0].stage.rsplit("::").nth(1).unwrap();
            let stage = self.stages.entry(function).or_default();
            stage.on_one_thread += spread(batch, 1);
            stage.on_two_threads += spread(batch, 2);
            stage.on_many_threads += spread(batch, MANY_THREADS);
        }
    }

    fn show(&self) {
        let sum = |figure: fn(&Stage) -> f64| self.stages.values().map(figure).sum::<f64>();
        let serial = self.seconds - sum(|stage| stage.on_one_thread);
        let milliseconds = |seconds: f64| 1000.0 * seconds / self.count;
        println!(
            "  a step takes {:.1} ms, its longest job {:.1} ms, and its serial part {:.2} ms",
            milliseconds(self.seconds),
            milliseconds(self.longest_jobs),
            milliseconds(serial),
        );
        println!(
            "  2 threads could gain {:.2} times, and {MANY_THREADS} threads {:.0} times",
            self.seconds / (serial + sum(|stage| stage.on_two_threads)),
            self.seconds / (serial + sum(|stage| stage.on_many_threads)),
        );
        for (name, stage) in &self.stages {
            println!(
                "  {name} takes {:.2} ms, in which one of two threads would wait for {:.2} ms",
                milliseconds(stage.on_one_thread),
                milliseconds(2.0 * stage.on_two_threads - stage.on_one_thread),
            );
        }
    }
}

fn main() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1);
    one_thread.use_current_thread().build_global().unwrap();
    let mut arguments: Vec<f64> = std::env::args()
        .filter_map(|word| word.parse().ok())
        .collect();
    if arguments.is_empty() {
        arguments = USUAL_ARGUMENTS.into();
    }

    let mut options = SearchOptions::default();
    options.objective = Objective::Lifespan;
    options.box_size = (arguments[0] as u32, arguments[0] as u32);
    options.seed = 1;
    let mut search = Search::new(options).unwrap();
    take_job_times(cpu_time);
    for until in &arguments[1..] {
        let mut steps = Steps::default();
        while cpu_time().as_secs_f64() < *until {
            let began = cpu_time();
            search.step(Budget::default(), || false);
            steps.add(cpu_time() - began, &take_job_times(cpu_time));
        }
        let began = cpu_time();
        let megabytes = search.checkpoint().len() as f64 / 1e6;
        let milliseconds = (cpu_time() - began).as_millis();
        println!("to {until} s: a checkpoint has {megabytes:.1} MB, and takes {milliseconds} ms");
        steps.show();
    }
}
