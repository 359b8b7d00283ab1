//! Work that runs without the GIL, and that Ctrl-C stops.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::sync::Arc;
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
    run_until(python, threads, None, |interrupted| work(&|| interrupted.load(Ordering::Relaxed)))
}

/// As `run`. The work is also told to stop, and then returns as usual, once a `threading.Event` is set.
pub fn run_until<T: Send>(
    python: Python,
    threads: Option<usize>,
    event: Option<Py<PyAny>>,
    work: impl FnOnce(Arc<AtomicBool>) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    if threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
        return Err(PyValueError::new_err(format!("threads must be from 1 to {MAX_THREADS}")));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build().map_err(value_error)?;
    let (interrupted, mut result) = (Arc::<AtomicBool>::default(), None);
    let is_told_to_stop = |python: Python| {
        python.check_signals()?;
        event.as_ref().map_or(Ok(false), |event| event.call_method0(python, "is_set")?.is_truthy(python))
    };
    python.detach(|| {
        let (working, ended) = mpsc::channel::<()>();
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let _until_the_end = working;
                result = Some(work(interrupted.clone()));
            });
            while ended.recv_timeout(POLL_EVERY) == Err(RecvTimeoutError::Timeout) {
                let told = Python::attach(is_told_to_stop);
                interrupted.fetch_or(!matches!(told, Ok(false)), Ordering::Relaxed);
                told?;
            }
            PyResult::Ok(())
        })
    })?;
    result.expect("a scope waits for its work").map_err(value_error)
}
