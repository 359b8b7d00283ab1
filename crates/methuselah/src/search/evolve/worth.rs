//! Guesses at what a parent or a late child will lead to, in the units of the objective.

use super::late::Study;
use crate::life::Measurement;
use crate::search::options::Objective;
use serde::{Deserialize, Serialize};

/// For a diehard, one more cell to be rid of costs about as much as this many generations gain.
const GENERATIONS_PER_CELL: f64 = 12.0;

/// A straight-line version of log₂, since the real one may round differently on another machine.
pub(super) fn log2(value: f64) -> f64 {
    (value.to_bits() as f64) / (1u64 << 52) as f64 - 1023.0
}

/// The score, or for a diehard that leaves some cells, how near it came.
pub(super) fn appeal(objective: Objective, measurement: &Measurement) -> Option<f64> {
    match objective {
        Objective::Diehard => Some(measurement.lifespan()? as f64 - super::tune("GPC", GENERATIONS_PER_CELL) * measurement.final_cells()? as f64),
        _ => objective.score(measurement).map(|score| score as f64),
    }
}

/// What late children have lately added to what they inherited.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outlook {
    /// The mean gain in appeal. Tails are about exponential, so this is also what e times the tries buys.
    pub gain: f64,
    generations: f64,
}

impl Default for Outlook {
    fn default() -> Self {
        Self { gain: 100.0, generations: 100.0 }
    }
}

impl Outlook {
    /// What a child that shares its parent's history until `generation` can count on.
    pub fn inheritance(&self, objective: Objective, study: &Study, generation: u64) -> f64 {
        let cells = f64::from(study.biography.populations()[generation as usize]);
        match objective {
            Objective::Lifespan => generation as f64,
            Objective::TotalCells => study.totals[generation as usize] as f64 + cells * self.generations,
            Objective::PeakCells | Objective::FinalCells => cells,
            Objective::Diehard => generation as f64 - super::tune("GPC", GENERATIONS_PER_CELL) * cells,
        }
    }

    pub fn learn(&mut self, gain: f64, generations: f64) {
        if gain > 0.0 {
            self.gain += (gain - self.gain) / 200.0;
        }
        self.generations += (generations - self.generations) / 200.0;
    }
}
