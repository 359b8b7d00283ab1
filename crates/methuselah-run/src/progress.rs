//! How a running search is getting on, in one line.

use crate::request::goal;
use crate::store::Record;
use crate::text::{Number, count, duration};
use methuselah::{Find, Search};
use std::time::Instant;

/// The start of a sitting.
pub struct Progress {
    start: Instant,
    earlier_evaluations: u64,
}

/// The part of all its patterns that an exhaustive search has tried.
pub fn covered(search: &Search) -> Option<f64> {
    Some(search.evaluations() as f64 / search.coverage()?.patterns.max(1) as f64)
}

/// It says 100% only of the whole.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", (share * 1000.0).floor() / 10.0)
}

impl Progress {
    pub fn start(search: &Search) -> Self {
        Self { start: Instant::now(), earlier_evaluations: search.evaluations() }
    }

    fn rate(&self, search: &Search) -> f64 {
        search.evaluations().saturating_sub(self.earlier_evaluations) as f64 / self.start.elapsed().as_secs_f64()
    }

    /// For an exhaustive search.
    pub fn outlook(&self, search: &Search) -> Option<String> {
        let left = (search.coverage()?.patterns - search.evaluations()) as f64 / self.rate(search).max(1.0);
        Some(format!("{} covered, about {} left", percent(covered(search)?), duration(left)))
    }

    pub fn line(&self, search: &Search, record: &Record) -> String {
        let best = search.best().and_then(Find::score).map_or("none yet".into(), |score| Number(score).to_string());
        let rose = record.seconds_since_gain().map(|since| format!(", rose {} ago", duration(since)));
        format!(
            "{}best {} {best}{}  {:.0}/s  {} in all  {}  generation {}",
            self.outlook(search).map_or(String::new(), |outlook| outlook + "  "),
            goal(search.options()),
            rose.unwrap_or_default(),
            self.rate(search),
            duration(record.seconds),
            count(search.evaluations(), "candidate"),
            search.generations()
        )
    }
}
