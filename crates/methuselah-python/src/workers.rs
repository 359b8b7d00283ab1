//! Work that runs without the GIL, and that Ctrl-C stops.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const POLL_EVERY: Duration = Duration::from_millis(50);
const MAX_THREADS: usize = 1024;

pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

pub fn value_error(error: impl Into<anyhow::Error>) -> PyErr {
    PyValueError::new_err(format!("{:#}", error.into()))
}

/// Runs `work` on threads of its own, all cores unless `threads` says otherwise. After a signal it waits for the work
/// to stop, and then raises. A pool that outlived the call would hang a process that `multiprocessing` has forked.
pub fn run<T: Send>(
    python: Python,
    threads: Option<usize>,
    work: impl FnOnce(Stop) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    if threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
        return Err(PyValueError::new_err(format!("threads must be from 1 to {MAX_THREADS}")));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build().map_err(value_error)?;
    let (interrupted, mut result) = (AtomicBool::new(false), None);
    let stop = || interrupted.load(Ordering::Relaxed);
    python.detach(|| {
        let (working, ended) = mpsc::channel::<()>();
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let _until_the_end = working;
                result = Some(work(&stop));
            });
            while ended.recv_timeout(POLL_EVERY) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|python| python.check_signals())
                    .inspect_err(|_| interrupted.store(true, Ordering::Relaxed))?;
            }
            PyResult::Ok(())
        })
    })?;
    result.expect("a scope waits for its work").map_err(value_error)
}
