//! The budget that each search of a comparison gets, and whether that is fair.

use crate::limits::Limits;
use crate::request::Resolved;
use crate::text::count;
use crate::wording;
use methuselah::{SearchOptions, Strategy};
use std::time::Duration;

/// With no budget, each search gets this many evaluations, if an evaluation is the same work in all.
const USUAL_EVALUATIONS: u64 = 10_000;
/// Otherwise each search gets this much CPU time.
pub(super) const USUAL_CPU_TIME: Duration = Duration::from_secs(1);

/// Whether an evaluation is the same work in every setting: one whole life, from a start of one kind.
///
/// That is never so for `evolve`. It also counts previews, and children that share most of a life,
/// in proportions that any option can change.
fn have_like_evaluations(settings: &[Resolved]) -> bool {
    // The first part of a problem is its goal, which has no bearing on a candidate's life.
    let kind_of_life = |options: &SearchOptions| wording::problem(options)[1..].to_vec();
    let first = &settings[0].options;
    settings.iter().all(|Resolved { options, .. }| {
        matches!(options.strategy, Strategy::Classic | Strategy::Random)
            && options.density == first.density
            && kind_of_life(options) == kind_of_life(first)
    })
}

#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub limits: Limits,
    /// The CPU time of one search, summed over its threads. It is set only if there are no limits.
    pub cpu_time: Option<Duration>,
    has_like_evaluations: bool,
}

impl Effort {
    /// The user's limits, or else a budget that is fair to these settings.
    pub fn new(limits: Limits, settings: &[Resolved]) -> Self {
        let mut effort = Self {
            limits,
            cpu_time: None,
            has_like_evaluations: have_like_evaluations(settings),
        };
        if limits == Limits::default() {
            if effort.has_like_evaluations {
                effort.limits.evaluations = Some(USUAL_EVALUATIONS);
            } else {
                effort.cpu_time = Some(USUAL_CPU_TIME);
            }
        }
        effort
    }

    /// Whether the budget is a number of evaluations or generations, at least in part.
    pub fn is_counted(self) -> bool {
        self.limits.evaluations.is_some() || self.limits.generations.is_some()
    }

    /// Such as "5s or 100 search generations".
    pub fn description(self) -> String {
        let mut budgets = Vec::new();
        if let Some(time) = self.limits.time {
            budgets.push(humantime::format_duration(time).to_string());
        }
        if let Some(time) = self.cpu_time {
            budgets.push(format!("{} s of CPU time", time.as_secs_f64()));
        }
        if let Some(evaluations) = self.limits.evaluations {
            budgets.push(count(evaluations, "candidate"));
        }
        if let Some(generations) = self.limits.generations {
            budgets.push(count(generations, "search generation"));
        }
        budgets.join(" or ")
    }

    /// A warning if the equal budgets were not equal effort. `evaluations` has those that each
    /// combination made on one seed.
    pub fn unfairness(self, evaluations: &[u64]) -> Option<&'static str> {
        if self.is_counted() && !self.has_like_evaluations {
            return Some(
                "this comparison may be unfair, because a candidate takes more work under some of \
                 these values than under others; leave out the budget to give every search the \
                 same CPU time, or give --time",
            );
        }
        let only_generations = self.limits.generations.is_some()
            && self.limits.evaluations.is_none()
            && self.limits.time.is_none();
        if only_generations && evaluations.iter().any(|&made| made != evaluations[0]) {
            return Some(
                "this comparison may be unfair, because some values tried more candidates than \
                 others in the same number of search generations; --evaluations or --time would be \
                 fairer",
            );
        }
        None
    }
}
