//! From a measurement to a score.

use super::formula::{Formula, Values};
use super::options::{Objective, SearchOptions};
use crate::life::{Figures, Measurement};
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
pub(super) enum Fitness {
    Objective(Objective),
    Formula(Formula),
}

impl Fitness {
    pub fn new(options: &SearchOptions) -> Self {
        options.fitness.clone().map_or(Self::Objective(options.objective), Self::Formula)
    }

    /// `None` for a pattern that does not rank. Only a formula asks for the pattern.
    pub fn score(&self, measurement: &Measurement, pattern: impl FnOnce() -> Pattern) -> Option<Score> {
        match self {
            Self::Objective(objective) => Score::new(objective.score(measurement)? as f64),
            Self::Formula(formula) => {
                Score::new(formula.value(&values(formula, measurement.life.as_ref()?, pattern())))
            }
        }
    }

    /// What a pattern that does not rank counts as, in selection and in a generation's figures. A formula's scores
    /// have no least value, so there it does not count.
    pub fn unranked(&self) -> Option<Score> {
        matches!(self, Self::Objective(_)).then_some(Score(0.0))
    }

    /// An upper bound on the score, given one on each figure. A formula may fall as a figure rises, and has none.
    pub fn bound(&self, ceiling: &Measurement) -> Option<Score> {
        self.score(ceiling, Pattern::default).filter(|_| self.allows_screening())
    }

    /// Whether there is a `bound`. If not, every candidate must be measured exactly.
    pub fn allows_screening(&self) -> bool {
        matches!(self, Self::Objective(_))
    }
}

fn values(formula: &Formula, life: &Figures, pattern: Pattern) -> Values {
    let (known, (x, y)) = (|value: Option<u64>| value.map_or(f64::NAN, |value| value as f64), pattern.position());
    Values {
        lifespan: life.lifespan as f64,
        period: life.period as f64,
        initial_cells: pattern.population() as f64,
        final_cells: life.final_cells as f64,
        peak_cells: life.peak_cells as f64,
        peak_generation: life.peak_generation as f64,
        total_cells: life.total_cells as f64,
        ships: known(life.ships),
        width: pattern.width() as f64,
        height: pattern.height() as f64,
        x: x as f64,
        y: y as f64,
        mcps: known(formula.uses("mcps").then(|| pattern.mcps()).flatten()),
    }
}
