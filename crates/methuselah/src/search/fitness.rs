//! From a measurement to a score.

use super::formula::Formula;
use super::options::{Objective, SearchOptions};
use crate::life::{KnownEndings, Measurement};
use crate::pattern::Pattern;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// A finite number. More is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Score(f64);

impl Score {
    pub fn new(value: f64) -> Option<Self> {
        // Adding zero turns -0 into 0, so that equal scores also sort as equal.
        value.is_finite().then_some(Self(value + 0.0))
    }

    pub fn value(self) -> f64 {
        self.0
    }
}

impl Eq for Score {}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What a search maximises.
pub(super) enum Aim {
    Objective(Objective),
    Formula(Formula),
}

impl Aim {
    /// Only a formula asks for the pattern.
    pub fn score(&self, measurement: &Measurement, pattern: impl FnOnce() -> Pattern) -> Option<Score> {
        Score::new(match self {
            Self::Objective(objective) => objective.score(measurement)? as f64,
            Self::Formula(formula) => measurement.lifespan().and_then(|_| formula.score(&pattern(), measurement))?,
        })
    }
}

pub(super) struct Fitness {
    pub aim: Aim,
    excluded: KnownEndings,
}

impl Fitness {
    pub fn new(options: &SearchOptions) -> Self {
        let aim = options.fitness.clone().map_or(Aim::Objective(options.objective), Aim::Formula);
        Self { aim, excluded: options.excluded.iter().copied().collect() }
    }

    /// `None` for a pattern that does not rank.
    pub fn score(&self, measurement: &Measurement, pattern: impl FnOnce() -> Pattern) -> Option<Score> {
        let is_excluded = !self.excluded.is_empty() && self.excluded.place_of(measurement).is_some();
        if is_excluded { None } else { self.aim.score(measurement, pattern) }
    }

    /// What a pattern that does not rank counts as, in selection and in a generation's figures. A formula's scores
    /// have no least value, so there it does not count.
    pub fn unranked(&self) -> Option<Score> {
        matches!(self.aim, Aim::Objective(_)).then_some(Score(0.0))
    }

    /// An upper bound on the score, given one on each figure. A formula may fall as a figure rises, and has none.
    pub fn bound(&self, ceiling: &Measurement) -> Option<Score> {
        self.score(ceiling, Pattern::default).filter(|_| self.allows_screening())
    }

    /// Whether there is a `bound`. If not, every candidate must be measured exactly. An estimate has no fingerprints.
    pub fn allows_screening(&self) -> bool {
        matches!(self.aim, Aim::Objective(_)) && self.excluded.is_empty()
    }
}
