//! One sitting of a run: the loop that steps a search and saves it.

use crate::report::{self, Status, View};
use crate::store::Run;
use anyhow::Result;
use methuselah::{Generation, Search};
use std::time::{Duration, Instant};

const SAVE_EVERY: Duration = Duration::from_secs(2);
/// The wait after a save is at least this many times what the save took, up to the longest wait.
const SAVE_COST_RATIO: u32 = 70;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// What a report may spend on running the winner again, so that a search ends soon after it is told to.
const REPORT_TIME: Duration = Duration::from_millis(600);

/// What a front end does between search generations.
pub trait FrontEnd {
    fn before_step(&mut self, _search: &mut Search) {}

    fn after_step(&mut self, _search: &Search, _run: &Run, _generation: &Generation) {}

    fn warn(&mut self, warning: &str);
}

/// Searches until the run's limits are reached or `is_interrupted`, and saves now and then.
pub fn search(
    search: &mut Search,
    run: &mut Run,
    is_interrupted: &(dyn Fn() -> bool + Sync),
    front_end: &mut dyn FrontEnd,
) -> Result<()> {
    let (start, limits, earlier_seconds) = (Instant::now(), run.record.limits, run.record.seconds);
    let stop = || is_interrupted() || limits.time.is_some_and(|time| start.elapsed() >= time);
    let mut next_save = start + SAVE_EVERY;
    loop {
        front_end.before_step(search);
        let generation = search.step(limits.budget(), stop);
        let now = Instant::now();
        run.record.seconds = earlier_seconds + (now - start).as_secs_f64();
        let Some(generation) = generation else { return Ok(()) };
        if let Some(warning) = run.add(&generation, search) {
            front_end.warn(&warning);
        }
        if now >= next_save && !stop() {
            if let Some(warning) = run.save_unless_busy(search)? {
                front_end.warn(warning);
            }
            next_save = now + SAVE_EVERY.max(now.elapsed() * SAVE_COST_RATIO).min(LONGEST_WAIT);
        }
        front_end.after_step(search, run, &generation);
    }
}

/// Saves the run for the last time in this sitting, and writes its report.
pub fn conclude(search: &Search, run: &mut Run, status: Status) -> Result<()> {
    run.save(search)?;
    run.close_log();
    report::write(&View::new(search, run, status), run, REPORT_TIME)
}
