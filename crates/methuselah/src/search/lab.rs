//! Runs jobs on every thread of the current rayon pool. Results never depend on how many there are.

use crate::life::{Cache, Engine, Setting};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(super) struct Lab {
    setting: Setting,
    /// One for each thread that has worked.
    benches: Vec<Mutex<Engine>>,
    pub cache: Cache,
}

/// A lab, for the length of one generation.
pub(super) struct Shift<'a> {
    pub lab: &'a Lab,
    pub stop: &'a (dyn Fn() -> bool + Sync),
    /// Candidates past this many are not to be measured.
    pub max_candidates: usize,
}

impl Lab {
    pub fn new(setting: Setting) -> Self {
        Self { setting, benches: vec![Mutex::new(Engine::new(setting))], cache: Cache::default() }
    }

    pub fn staff(&mut self) {
        self.benches.resize_with(rayon::current_num_threads(), || Mutex::new(Engine::new(self.setting)));
    }

    pub fn engine(&mut self) -> &mut Engine {
        self.benches[0].get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shift<'_> {
    /// For a little work between runs of jobs.
    pub fn engine(&self) -> MutexGuard<'_, Engine> {
        self.lab.benches[0].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The results of the jobs in order. After a stop there are fewer, but never with a gap.
    pub fn run<T: Send>(&self, count: usize, job: impl Fn(&mut Engine, usize) -> T + Sync) -> Vec<T> {
        let (next, benches) = (AtomicUsize::new(0), &self.lab.benches);
        // Claiming a few at a time keeps many threads from contending over tiny jobs.
        let claim = (count / 4096).max(1);
        let work = |bench: &Mutex<Engine>, done: &mut Vec<(usize, T)>| {
            let mut engine = bench.lock().unwrap_or_else(PoisonError::into_inner);
            loop {
                let first = next.fetch_add(claim, Ordering::Relaxed);
                for index in first..first + claim {
                    if index >= count || (self.stop)() {
                        return;
                    }
                    done.push((index, job(&mut engine, index)));
                }
            }
        };
        let mut shares: Vec<Vec<(usize, T)>> = benches.iter().map(|_| Vec::new()).collect();
        rayon::scope(|scope| {
            for (bench, done) in benches.iter().zip(&mut shares).take(count) {
                scope.spawn(|_| work(bench, done));
            }
        });
        let mut results: Vec<Option<T>> = std::iter::repeat_with(|| None).take(count).collect();
        shares.into_iter().flatten().for_each(|(index, result)| results[index] = Some(result));
        results.into_iter().map_while(|result| result).collect()
    }

    /// All of the results, or `None` after a stop.
    pub fn run_all<T: Send>(&self, count: usize, job: impl Fn(&mut Engine, usize) -> T + Sync) -> Option<Vec<T>> {
        Some(self.run(count, job)).filter(|results| results.len() == count)
    }

    /// As many candidates as the budget and a stop allow.
    pub fn measure<T: Send>(&self, count: usize, job: impl Fn(&mut Engine, usize) -> T + Sync) -> Vec<T> {
        self.run(count.min(self.max_candidates), job)
    }
}
