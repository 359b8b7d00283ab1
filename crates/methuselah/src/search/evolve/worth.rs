//! Guesses at what a parent or a late child will lead to, in the units of the objective.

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
        Objective::Diehard => {
            Some(measurement.lifespan()? as f64 - GENERATIONS_PER_CELL * measurement.final_cells()? as f64)
        }
        _ => objective.score(measurement).map(|score| score as f64),
    }
}

/// Generations take turns between schools that differ in how much they value untouched room. The first
/// ignores it, and goes for the record now. The last spends it slowly, and so builds long chains for the others.
pub(super) const SCHOOLS: usize = 3;
/// What each doubling of the untouched room, beyond `SMALL_ROOM` cells, is worth to each school, in mean gains.
const THRIFT: [f64; SCHOOLS] = [0.0, 0.6, 1.3];
const SMALL_ROOM: f64 = 100.0;
/// What each doubling of the tries at one moment, beyond `FREE_TRIES`, costs in mean gains.
const TRIES_PENALTY: f64 = 0.4;
const FREE_TRIES: f64 = 8.0;

/// A history's population and running total, every few generations.
pub(super) struct Curve(Vec<(u32, u64)>);

impl Curve {
    const STRIDE: usize = 16;

    pub fn new(populations: &[u32]) -> Self {
        let mut total = 0;
        let point = |stretch: &[u32]| {
            let before = total;
            total += stretch.iter().map(|&cells| u64::from(cells)).sum::<u64>();
            (stretch[0], before)
        };
        Self(populations.chunks(Self::STRIDE).map(point).collect())
    }

    fn at(&self, generation: u64) -> (f64, f64) {
        let (cells, total) = self.0[(generation as usize / Self::STRIDE).min(self.0.len() - 1)];
        (cells.into(), total as f64)
    }
}

/// What late children have lately added to what they inherited.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outlook {
    /// The mean gain in appeal. Tails are about exponential, so this is also what e times the tries buys.
    pub gain: f64,
    generations: f64,
    lessons: f64,
}

impl Default for Outlook {
    fn default() -> Self {
        Self { gain: 100.0, generations: 100.0, lessons: 1.0 }
    }
}

impl Outlook {
    /// What a child that shares a history until `generation` can count on.
    pub fn inheritance(&self, objective: Objective, curve: &Curve, generation: u64) -> f64 {
        let (cells, total) = curve.at(generation);
        match objective {
            Objective::Lifespan => generation as f64,
            Objective::TotalCells => total + cells * self.generations,
            Objective::PeakCells | Objective::FinalCells => cells,
            Objective::Diehard => generation as f64 - GENERATIONS_PER_CELL * cells,
        }
    }

    /// The worth to each school of an inheritance, with `room` cells still untouched, after so many tries.
    pub fn worth(&self, inheritance: f64, room: f64, tries: u32) -> [f64; SCHOOLS] {
        let spent = TRIES_PENALTY * log2(1.0 + f64::from(tries) / FREE_TRIES);
        let room = log2(1.0 + room / SMALL_ROOM);
        THRIFT.map(|thrift| inheritance + self.gain * (thrift * room - spent))
    }

    pub fn learn(&mut self, gain: f64, generations: f64) {
        self.lessons = (self.lessons + 1.0).min(500.0);
        self.gain += (gain.max(1.0) - self.gain) / self.lessons;
        self.generations += (generations - self.generations) / self.lessons;
    }
}
