//! Times each job, for the `steps` benchmark. Nothing else in the library reads a clock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

static ALL: AtomicU64 = AtomicU64::new(0);
static LONGEST: AtomicU64 = AtomicU64::new(0);

pub(super) struct Timer(pub Instant);

impl Drop for Timer {
    fn drop(&mut self) {
        let nanoseconds = self.0.elapsed().as_nanos() as u64;
        ALL.fetch_add(nanoseconds, Relaxed);
        LONGEST.fetch_max(nanoseconds, Relaxed);
    }
}

/// The time in all jobs since the last call, and in the longest.
pub fn take_job_times() -> [Duration; 2] {
    [&ALL, &LONGEST].map(|nanoseconds| Duration::from_nanos(nanoseconds.swap(0, Relaxed)))
}
