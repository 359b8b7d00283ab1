//! What a parent may lead to, in the units of the score, and which niche it belongs in.

use super::habits::Habits;
use super::tuning::Tuning;
use crate::life::{Measurement, Outcome};
use crate::pattern::Universe;
use crate::search::fitness::Fitness;
use crate::search::options::Objective;
use crate::search::problem::Problem;

/// The niche whose children may wreck the room, since they only have to score.
pub(super) const FINISHING: usize = 0;

/// A room of a smaller size than this holds no object.
const LEAST_SIZE: f64 = 4.0;
/// A child that breeds must keep this share of its parent's room, and lose no more than this of its size.
const KEPT_ROOM: f64 = 0.5;
const MOST_SIZE_LOST: f64 = 10.0;
/// The cells of a typical object, and the size of room that it takes.
const OBJECT_CELLS: f64 = 5.0;
const OBJECT_SIZE: f64 = 2.0;
/// Chaos lasts this many times longer among ash than a fresh soup does.
const TAIL_IN_ASH: f64 = 1.5;
/// A life is given up after this many tails of its own, and no fewer than this many generations.
const PATIENCE_TAILS: f64 = 50.0;
const LEAST_PATIENCE: u64 = 8000;
/// Cells gained in a generation of chaos.
const GROWTH_ON_PLANE: f64 = 0.07;
const GROWTH_ON_GRID: f64 = 0.01;
/// For a diehard, in generations: a tail, the cost of a live cell, and the further cost of one at rest.
const DIEHARD_TAIL: f64 = 70.0;
const CELL_BURDEN: f64 = 1.2;
const RESTING_BURDEN: f64 = 16.0;
/// The burden counts for this much more when the next child has to die.
const FINISHING_BURDEN: f64 = 1.5;

/// A history at a generation at which activity is about to enter its room.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub generation: u64,
    pub room: u32,
    pub initial_cells: usize,
    pub population: u32,
    pub total_cells: u64,
    /// Counted for diehards only.
    pub resting_cells: u32,
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) struct Promise {
    /// The score that its best descendant might have.
    pub score: f64,
    /// What e times as many tries would add to that.
    pub scale: f64,
}

pub(super) struct Valuer<'a> {
    problem: &'a Problem,
    /// What e times as many tries add to a lifespan.
    pub tail: f64,
    /// The same for any life, even in a search for diehards.
    chaos_tail: f64,
    /// Cells gained in a generation of chaos.
    growth: f64,
    pub tuning: Tuning,
}

impl<'a> Valuer<'a> {
    pub fn new(problem: &'a Problem, habits: &Habits) -> Self {
        let tuning = Tuning::of(problem);
        let tail = if tuning.is_diehard { DIEHARD_TAIL } else { TAIL_IN_ASH * habits.tail };
        let growth = if problem.options.universe == Universe::Plane { GROWTH_ON_PLANE } else { GROWTH_ON_GRID };
        Self { problem, tail, chaos_tail: TAIL_IN_ASH * habits.tail, growth, tuning }
    }

    /// The room left, as the side of a square. Each object takes about as much of it as any other, wherever it lies,
    /// and so do its cells if they are limited.
    pub fn size(&self, room: u32, initial_cells: usize) -> f64 {
        let order = self.problem.frame.symmetry.order() as f64;
        let spare_cells = self.problem.max_cells.saturating_sub(initial_cells) as f64 / order;
        (f64::from(room) / order).sqrt().min(if spare_cells < 3.0 {
            0.0
        } else {
            LEAST_SIZE + spare_cells * OBJECT_SIZE / OBJECT_CELLS
        })
    }

    /// The generation at which to give up on a life that is known to last until `known`. Chaos hardly ever lasts so
    /// long, and what does, such as a replicator, would take all the time.
    pub fn generation_limit(&self, known: u64) -> u64 {
        let patience = LEAST_PATIENCE.max((PATIENCE_TAILS * self.chaos_tail) as u64);
        self.problem.options.max_generations.min(known + patience)
    }

    /// A later parent's children would mostly run into the generation limit.
    pub fn last_useful_generation(&self) -> u64 {
        let limit = self.problem.options.max_generations;
        limit - (4 * self.tail as u64).min(limit / 2)
    }

    /// Whether the room can still hold an object.
    pub fn is_usable(&self, size: f64) -> bool {
        size >= LEAST_SIZE
    }

    /// The niche in which a parent with so much room breeds further parents, if there is one.
    pub fn niche(&self, size: f64) -> Option<usize> {
        let above = size - self.tuning.least_breeding_size;
        (above >= 0.0).then(|| FINISHING + 1 + (above / self.tuning.niche_width) as usize)
    }

    pub fn niches(&self) -> usize {
        self.niche(self.size(self.problem.frame.area.area() as u32, 0)).unwrap_or(FINISHING) + 1
    }

    /// A child is dropped when its room is less than this.
    pub fn least_room(&self, niche: usize, room: u32) -> u32 {
        if niche == FINISHING || self.tuning.is_diehard {
            return 0;
        }
        let narrowed = (f64::from(room).sqrt() - MOST_SIZE_LOST).max(0.0);
        (f64::from(room) * KEPT_ROOM).max(narrowed * narrowed).max(LEAST_SIZE.powi(2)) as u32
    }

    pub fn promise(&self, moment: &Moment, niche: usize) -> Promise {
        let size = self.size(moment.room, moment.initial_cells);
        let size = if niche == FINISHING { size.min(self.tuning.ample_size) } else { size };
        let remaining = self.tail * (self.tuning.tails_to_come + self.tuning.tails_per_size * size);
        if self.tuning.is_diehard {
            // Ash that is left behind is what spoils a diehard.
            let burden = CELL_BURDEN * f64::from(moment.population) + RESTING_BURDEN * f64::from(moment.resting_cells);
            let urgency = if niche == FINISHING { FINISHING_BURDEN } else { 1.0 };
            let burden = urgency * burden / self.problem.frame.symmetry.order() as f64;
            return Promise { score: moment.generation as f64 - burden + remaining, scale: self.tail };
        }
        let [score, further] =
            [remaining, remaining + self.tail].map(|remaining| self.projected_score(moment, remaining));
        match (further - score).abs() {
            scale if scale.is_finite() => Promise { score, scale: scale.max(1e-9) * self.tuning.pace(niche).stretch },
            _ => Promise { score: -1e300, scale: 1.0 },
        }
    }

    /// The score of a life that goes on from the moment for so many generations, and grows at the usual rate.
    fn projected_score(&self, moment: &Moment, remaining: f64) -> f64 {
        let (population, gain) = (f64::from(moment.population), self.growth * remaining);
        let lifespan = moment.generation as f64 + remaining;
        let (cells, total) = (population + gain, moment.total_cells as f64 + remaining * (population + gain / 2.0));
        match &self.problem.fitness {
            Fitness::Objective(Objective::Lifespan | Objective::Diehard) => lifespan,
            Fitness::Objective(Objective::TotalCells) => total,
            Fitness::Objective(Objective::PeakCells | Objective::FinalCells) => cells,
            Fitness::Formula(formula) => {
                // With one more object, and with guesses at what cannot be projected.
                let (initial, area) = (moment.initial_cells as f64 + OBJECT_CELLS, self.problem.frame.area);
                let (width, height, ships) = (area.width() as f64, area.height() as f64, lifespan / 700.0);
                let (x, y) = (area.left as f64, area.top as f64);
                formula.value(&crate::search::formula::Values {
                    lifespan,
                    period: 2.0,
                    initial_cells: initial,
                    final_cells: cells,
                    peak_cells: cells,
                    peak_generation: lifespan,
                    total_cells: total,
                    ships,
                    width,
                    height,
                    x,
                    y,
                    mcps: 1.5 * initial,
                })
            }
        }
    }

    /// Whether a pattern's own end leaves hope for its children. One that grows for ever passes that on.
    pub fn can_breed(&self, measurement: &Measurement) -> bool {
        self.tuning.is_diehard || matches!(measurement.outcome(), Outcome::Settled | Outcome::Died)
    }
}
