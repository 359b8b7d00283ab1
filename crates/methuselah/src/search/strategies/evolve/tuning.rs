//! The numbers that steer the sweep. Most were chosen by running random mixtures of values, and fitting each one's
//! effect. A change here changes what a seed finds, and so needs a new version of the strategy.

use super::promise::FINISHING;
use crate::pattern::Universe;
use crate::search::fitness::Fitness;
use crate::search::options::Objective;
use crate::search::problem::Problem;
use crate::search::symmetry::Symmetry;

/// On a grid up to this area, chaos soon runs out of space, so chains are short.
const CRAMPED_GRID: usize = 200 * 200;
/// A box up to this area soon runs out of common objects to place.
const SMALL_BOX: usize = 20 * 20;
/// The sides of a box that has room for a chain, and lies well inside a preview's window.
pub(super) const SCREENED_SIDES: std::ops::RangeInclusive<i64> = 10..=20;

/// A size of room is the side of a square with its area. A tail is what e times as many tries add to a lifespan.
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    pub is_diehard: bool,
    /// Whether roots, and the children that are to breed, have to pass a preview before they are run.
    pub is_screened: bool,
    /// The least size at which a parent breeds further parents, and the range of sizes in each niche above that.
    pub least_breeding_size: f64,
    pub niche_width: f64,
    /// The size that gives a finishing parent children enough.
    pub ample_size: f64,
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
    /// The tails by which a variant of a parent that has been tried must lead it, to take its place.
    pub variant_lead: f64,
    /// See `History`.
    pub lead_in: usize,
    /// Finishing has this share of every step, so that there is always a good winner.
    pub steady_finishing: f64,
    /// The memory for prepared parents between steps. It changes only the speed.
    pub kept_bytes: usize,
}

/// How the parents of one niche are used.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub wear: f64,
    /// About one of so many tries gets past the screen, if there is one.
    pub tries_per_child: f64,
    /// No parent has more than this part of a large step, since making its additions is one job.
    pub parent_share: f64,
    /// A child counts for more the more tails it gains, up to this many.
    pub most_credited_gain: f64,
    /// The children's tail, over the rule's usual one.
    pub stretch: f64,
}

/// The screens lead to large objects, so cells must be free to spend.
fn suits_screens(problem: &Problem) -> bool {
    let (options, area) = (&problem.options, problem.frame.area);
    let counts_cells =
        options.fitness.as_ref().is_some_and(|formula| formula.uses("initial_cells") || formula.uses("mcps"));
    (options.universe, options.symmetry) == (Universe::Plane, Symmetry::C1)
        && [area.width(), area.height()].iter().all(|side| SCREENED_SIDES.contains(side))
        && problem.max_cells >= area.area() / 2
        && !counts_cells
}

impl Tuning {
    pub fn of(problem: &Problem) -> Self {
        let usual = Self {
            is_diehard: false,
            is_screened: false,
            least_breeding_size: 6.0,
            niche_width: 1.7,
            ample_size: 6.0,
            tails_to_come: 4.0,
            tails_per_size: 0.45,
            wear: 0.15,
            root_turns: (0.0, 0.2),
            grown_share: 0.3,
            window: 32,
            variant_lead: f64::INFINITY,
            lead_in: 0,
            steady_finishing: 0.1,
            kept_bytes: 256 << 20,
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
                ..usual
            }
        } else if problem.options.universe.grid().is_some_and(|grid| grid.area() <= CRAMPED_GRID) {
            Self { tails_to_come: 1.0, tails_per_size: 0.05, wear: 0.6, root_turns: (0.0, 0.6), ..usual }
        } else if suits_screens(problem) {
            Self {
                is_screened: true,
                least_breeding_size: 7.3,
                ample_size: 8.0,
                tails_per_size: 0.4,
                root_turns: (0.0, 0.12),
                variant_lead: 0.25,
                lead_in: 16,
                steady_finishing: 0.25,
                // Screened children are so cheap that a step holds many more parents of its own.
                kept_bytes: 96 << 20,
                ..usual
            }
        } else {
            usual
        }
    }

    /// Finishing children may wreck the room, so there is nothing to screen them for.
    pub fn screens(&self, niche: usize) -> bool {
        self.is_screened && niche != FINISHING
    }

    pub fn pace(&self, niche: usize) -> Pace {
        let usual = Pace {
            wear: self.wear,
            tries_per_child: 1.0,
            parent_share: 1.0 / 24.0,
            most_credited_gain: 1.0,
            stretch: 1.0,
        };
        match (self.is_screened, niche) {
            (false, _) => usual,
            // The latest few parents lead the rest by far. Their children live in a wide field of ash.
            (true, FINISHING) => {
                Pace { wear: 0.05, parent_share: 1.0 / 8.0, most_credited_gain: 1.5, stretch: 1.5, ..usual }
            }
            (true, _) => Pace { tries_per_child: 16.0, parent_share: 1.0 / 8.0, most_credited_gain: 2.0, ..usual },
        }
    }
}
