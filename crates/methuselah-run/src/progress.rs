//! How a running search is getting on, in one line.

use crate::store::Record;
use crate::text::{Number, count, duration, percent, plain, with_separators};
use crate::unpacked;
use crate::wording::goal;
use methuselah::device::Device;
use methuselah::{Find, Search};
use std::time::{Duration, Instant};

/// A sitting begins slowly, because its cache is empty. So an estimate of the time that is left
/// also counts the rate of the earlier sittings, as if they had lasted at most this many seconds.
const MAX_EARLIER_SECONDS: f64 = 60.0;

/// Where a run stood when this sitting began.
pub struct Progress {
    start: Instant,
    earlier_evaluations: u64,
    earlier_seconds: f64,
    /// The time that its GPU had spent on its self-test.
    earlier_busy_time: Duration,
}

/// The fraction of all its patterns that an exhaustive search has tried. Other searches give `None`.
pub fn covered(search: &Search) -> Option<f64> {
    let patterns = search.coverage()?.patterns.max(1);
    Some(search.evaluations() as f64 / patterns as f64)
}

impl Progress {
    pub fn start(search: &Search, record: &Record) -> Self {
        Self {
            start: Instant::now(),
            earlier_evaluations: search.evaluations(),
            earlier_seconds: record.seconds,
            earlier_busy_time: search.device().map(Device::busy_time).unwrap_or_default(),
        }
    }

    /// How many of the run's `evaluations` this sitting has made.
    fn own_evaluations(&self, evaluations: u64) -> f64 {
        evaluations.saturating_sub(self.earlier_evaluations) as f64
    }

    /// The evaluations a second of this sitting alone.
    fn rate(&self, search: &Search) -> f64 {
        self.own_evaluations(search.evaluations()) / self.start.elapsed().as_secs_f64()
    }

    /// The evaluations a second to expect from now on, when this sitting has lasted `seconds` and
    /// has brought the run to so many `evaluations`.
    fn likely_rate(&self, evaluations: u64, seconds: f64) -> f64 {
        let counted_seconds = self.earlier_seconds.min(MAX_EARLIER_SECONDS);
        // A new run has no earlier seconds to divide by.
        let divisor = self.earlier_seconds.max(f64::MIN_POSITIVE);
        let counted_evaluations = self.earlier_evaluations as f64 * counted_seconds / divisor;
        (self.own_evaluations(evaluations) + counted_evaluations) / (seconds + counted_seconds)
    }

    /// For how much of this sitting a device has had work, such as "85% busy".
    fn busy(&self, device: &dyn Device) -> String {
        let busy_time = device.busy_time().saturating_sub(self.earlier_busy_time);
        let fraction =
            busy_time.div_duration_f64(self.start.elapsed().max(Duration::from_millis(1)));
        format!("{:.0}% busy", 100.0 * fraction.min(1.0))
    }

    /// What the log and the live page say beside the best find: how far an exhaustive search has
    /// got, or how busy a GPU is. Other searches give `None`.
    pub fn outlook(&self, search: &Search) -> Option<String> {
        let Some(device) = search.device() else {
            return self.time_left(search);
        };
        let name = plain(device.name());
        Some(format!("The GPU, {name}, is {}", self.busy(device)))
    }

    /// How far an exhaustive search has got, and how long it still needs.
    fn time_left(&self, search: &Search) -> Option<String> {
        let patterns_left = search.coverage()?.patterns - search.evaluations();
        let seconds = self.start.elapsed().as_secs_f64();
        let rate = self.likely_rate(search.evaluations(), seconds).max(1.0);
        Some(format!(
            "{} covered, about {} left",
            percent(covered(search)?),
            duration(patterns_left as f64 / rate)
        ))
    }

    /// The line that a front end shows while the search runs.
    pub fn line(&self, search: &Search, record: &Record) -> String {
        let mut parts = Vec::new();
        if let Some(time_left) = self.time_left(search) {
            parts.push(time_left);
        }
        parts.push(best_so_far(search, record));
        parts.push(format!(
            "{} candidates/s",
            with_separators(self.rate(search).round() as u64)
        ));
        if let Some(device) = search.device() {
            parts.push(format!("GPU {}", self.busy(device)));
        }
        parts.push(format!("{} in total", duration(record.seconds)));
        parts.push(count(search.evaluations(), "candidate"));
        parts.push(format!("search generation {}", search.generations()));
        parts.join(" | ")
    }
}

/// The best score and its age, such as "best lifespan 1,103, found 4.2 s ago".
fn best_so_far(search: &Search, record: &Record) -> String {
    let score = match search.best().and_then(Find::score) {
        Some(score) => Number(score).with_separators(),
        None => "none yet".into(),
    };
    let mut text = format!("best {} {score}", goal(search.options()));
    if let Some(seconds) = record.seconds_since_gain() {
        text += &format!(", found {} ago", duration(seconds));
    }
    if let Some(leader) = unpacked::leader(search).filter(|leader| leader.is_pending)
        && let Some(score) = leader.find.score()
    {
        text += &format!(
            ", trying to fit {} into the box",
            Number(score).with_separators()
        );
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(earlier_evaluations: u64, earlier_seconds: f64) -> Progress {
        Progress {
            start: Instant::now(),
            earlier_evaluations,
            earlier_seconds,
            earlier_busy_time: Duration::ZERO,
        }
    }

    #[test]
    fn a_new_run_expects_the_rate_that_it_has_had() {
        assert_eq!(after(0, 0.0).likely_rate(500, 2.0), 250.0);
    }

    #[test]
    fn a_slow_start_after_resuming_hardly_changes_the_rate_to_expect() {
        assert_eq!(after(610_000, 600.0).likely_rate(610_000, 1.0), 1000.0);
    }

    #[test]
    fn a_long_sitting_outweighs_the_earlier_ones() {
        let evaluations = 600_000 + 3_540_000;
        assert_eq!(
            after(600_000, 600.0).likely_rate(evaluations, 540.0),
            6000.0
        );
    }
}
