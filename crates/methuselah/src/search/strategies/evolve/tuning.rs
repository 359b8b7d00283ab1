//! The numbers that steer the sweep. They were chosen by running random mixtures of values, and fitting each one's
//! effect. A change here changes what a seed finds, and so needs a new version of the strategy.

use crate::search::fitness::Fitness;
use crate::search::options::Objective;
use crate::search::problem::Problem;

/// On a grid up to this area, chaos soon runs out of space, so chains are short.
const CRAMPED_GRID: usize = 200 * 200;
/// A box up to this area soon runs out of common objects to place.
const SMALL_BOX: usize = 20 * 20;

/// A size of room is the side of a square with its area. A tail is what e times as many tries add to a lifespan.
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    pub is_diehard: bool,
    /// The least size at which a parent breeds further parents, and the range of sizes in each niche above that.
    pub least_breeding_size: f64,
    pub niche_width: f64,
    /// A life is expected to go on for this many tails, and for this many more with each unit of size.
    pub tails_to_come: f64,
    pub tails_per_size: f64,
    /// The tails that a parent's priority loses with each factor of e in its tries.
    pub wear: f64,
    /// The work for new roots in a sweep, as turns of a niche: this many, and this many more for each niche.
    pub root_turns: (f64, f64),
    /// The chance that an addition after the single common objects is grown, and is not a pair of those.
    pub grown_share: f64,
    /// A parent's objects go where activity arrives within this many generations.
    pub window: u64,
}

impl Tuning {
    pub fn of(problem: &Problem) -> Self {
        let usual = Self {
            is_diehard: false,
            least_breeding_size: 6.0,
            niche_width: 1.7,
            tails_to_come: 4.0,
            tails_per_size: 0.45,
            wear: 0.15,
            root_turns: (0.0, 0.2),
            grown_share: 0.3,
            window: 32,
        };
        if matches!(problem.fitness, Fitness::Objective(Objective::Diehard)) {
            Self {
                is_diehard: true,
                least_breeding_size: 5.0,
                niche_width: 1.3,
                tails_to_come: 0.0,
                tails_per_size: 0.2,
                wear: 0.6,
                root_turns: (2.5, 0.0),
                grown_share: if problem.frame.area.area() <= SMALL_BOX { 0.3 } else { 0.01 },
                window: 12,
            }
        } else if problem.options.universe.grid().is_some_and(|grid| grid.area() <= CRAMPED_GRID) {
            Self { tails_to_come: 1.0, tails_per_size: 0.05, wear: 0.6, root_turns: (0.0, 0.6), ..usual }
        } else {
            usual
        }
    }
}
