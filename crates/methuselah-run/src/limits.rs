//! The budget of a run, as a user gives it, and the budget that applies where the user gives none.

use crate::options::Choices;
use methuselah::{Budget, Search, Strategy};
use std::time::Duration;

/// How long a new search runs if nothing else would end it.
const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// The largest count that SQLite can store.
const MAX_COUNT: u64 = i64::MAX as u64;

/// The first of these limits that is reached ends a run.
#[derive(clap::Args, Clone, Copy, Default, PartialEq)]
#[command(next_help_heading = "Budget (the search stops at the first limit that it reaches)")]
pub struct Limits {
    /// Stop this long after the command starts, such as 90s, 20m, 8h or 2d
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time: Option<Duration>,
    /// Stop when the run has tried this many candidate patterns in total
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub evaluations: Option<u64>,
    /// Stop when the run has had this many search generations (rounds of candidates) in total
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub generations: Option<u64>,
}

fn parse_count(text: &str) -> Result<u64, &'static str> {
    match text.parse() {
        Ok(count @ 1..=MAX_COUNT) => Ok(count),
        _ => Err("write a whole number from 1 to 2^63 - 1"),
    }
}

/// Reads a time with its units. A number without a unit is in seconds.
fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|time| !time.is_zero())
        .ok_or("write a time such as 90s, 20m, 8h or 2d")
}

impl Limits {
    /// The limits that are counts, which the search itself keeps to. A `Clock` keeps to the time.
    pub fn budget(self) -> Budget {
        Budget::new(self.evaluations, self.generations)
    }

    fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// These limits, or `fallback` if there are none.
    pub fn or(self, fallback: Self) -> Self {
        if self.is_empty() { fallback } else { self }
    }

    /// The limits of a new search for which the user gave these.
    pub fn for_new(self, choices: &Choices) -> Self {
        // Neither of these needs a time to end it, and a time could make it unrepeatable.
        let has_patience = choices.patience.is_some();
        let is_exhaustive = choices.strategy == Some(Strategy::Exhaustive);
        if has_patience || is_exhaustive {
            return self;
        }
        self.or(Self {
            time: Some(DEFAULT_TIME),
            ..Self::default()
        })
    }

    /// The limits of a resumed search for which the user gave these, and which had the `stored` ones.
    pub fn for_resumed(self, stored: Self, search: &Search) -> Self {
        if self.is_empty() {
            // An exhaustive search goes on to its end.
            let is_exhaustive = search.coverage().is_some();
            return if is_exhaustive { self } else { stored };
        }
        // New limits replace the stored ones. But a time alone does not lift counts that the search
        // is still working towards.
        let is_only_time = self.evaluations.is_none() && self.generations.is_none();
        if is_only_time && stored.are_counts_ahead_of(search) {
            return Self {
                time: self.time,
                ..stored
            };
        }
        self
    }

    /// Whether the search has reached neither of the limits that are counts.
    fn are_counts_ahead_of(self, search: &Search) -> bool {
        let has_evaluations_left = self
            .evaluations
            .is_none_or(|limit| search.evaluations() < limit);
        // `Search::generations` would also count a last generation that was cut short.
        let has_generations_left = self
            .generations
            .is_none_or(|limit| !search.is_finished(Budget::new(None, Some(limit))));
        has_evaluations_left && has_generations_left
    }
}
