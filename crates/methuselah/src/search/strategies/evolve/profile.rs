//! Telling what kind of problem it is, and choosing its tables.

use super::scale::{Scale, suit_to_a_gpu};
use super::siting::Siting;
use super::tuning::{Mix, Tuning};
use crate::pattern::{Rect, Universe};
use crate::search::options::Operator;
use crate::search::problem::Problem;
use crate::search::symmetry::Symmetry;

/// On a grid of up to this area, chaos soon runs out of space.
const CRAMPED_GRID: usize = 200 * 200;
/// In a box of up to this area, the best parents soon run out of objects.
const NARROW_BOX: usize = 20 * 20;
/// A box of up to this area for each image leaves no room for a late change.
const TINY_BOX: usize = 9 * 9;
/// Under a symmetry, a box of up to this area for each image has room for only a short chain.
const SMALL_SYMMETRIC_BOX: usize = 200;
/// In a box of up to this area for each image, most soups have the life of some other.
const RECURRING_BOX: usize = 6 * 6;
/// A box needs sides of this length to have room for a chain of late changes.
const LEAST_CHAINED_SIDE: i64 = 10;
/// With up to this many cells for each image, a chain must be made of cheap objects.
const CHEAPLY_CHAINED_CELLS: usize = 20;
/// With up to this many cells for each image, clusters do better than chains in a fixed box.
const FEW_CELLS: usize = 14;
/// With this many cells for each image, hardly any root leaves enough for an object.
const FEWEST_CHAINED_CELLS: usize = 10;

/// Whether a search counts the cells just outside its box as room yet.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Early,
    /// This is the same as `Early` for a problem that does not suit packing.
    Widened,
}

/// All that steers the search of one problem.
#[derive(Clone, Debug)]
pub struct Profile {
    pub tuning: Tuning,
    pub mix: Mix,
    pub siting: Siting,
    pub scale: Scale,
}

impl Profile {
    pub fn of(problem: &Problem, phase: Phase) -> Self {
        let siting = siting_for(problem);
        let mut profile = Self {
            tuning: tuning_for(problem, siting, phase),
            mix: mix_for(problem, siting),
            siting,
            scale: Scale::of(problem),
        };
        if problem.options.gpu {
            suit_to_a_gpu(&mut profile.tuning, &mut profile.mix);
        }
        #[cfg(feature = "tuning")]
        let profile = Self {
            tuning: super::tuning_hooks::overridden(profile.tuning),
            mix: super::tuning_hooks::overridden(profile.mix),
            ..profile
        };
        profile
    }

    /// All the cells that a parent may have alive, if its box begins as `area`.
    pub fn widest(&self, area: Rect) -> Rect {
        area.grown(self.tuning.room.margin().width + self.siting.leeway(area))
    }
}

fn is_on_the_plane_without_symmetry(problem: &Problem) -> bool {
    problem.options.universe == Universe::Plane && problem.options.symmetry == Symmetry::C1
}

/// A previewed root is laid in any corner of the box, and may have many cells.
pub fn suits_previewed_roots(problem: &Problem) -> bool {
    let area = problem.frame.area;
    is_on_the_plane_without_symmetry(problem)
        && area.width().min(area.height()) >= LEAST_CHAINED_SIDE
        && problem.max_cells > 2 * FEW_CELLS
}

/// Packing adds cells, which a limit or a formula might mind. In a wide box, and for diehards, it
/// takes more time than the margin gains.
pub fn suits_packing(problem: &Problem) -> bool {
    let area = problem.frame.area.area();
    suits_previewed_roots(problem)
        && problem.max_cells == area
        && area <= NARROW_BOX
        && problem.options.fitness.is_none()
        && !problem.fitness.must_die
        && !problem.options.without.contains(&Operator::Packing)
}

/// A pattern in a floating box may lie anywhere, and runs out of cells before it runs out of room.
fn suits_a_floating_box(problem: &Problem) -> bool {
    is_on_the_plane_without_symmetry(problem)
        && problem.max_cells <= CHEAPLY_CHAINED_CELLS.min(problem.frame.area.area() / 4)
        && !problem.fitness.ranks_unsettled()
}

/// The cells that one image of the pattern may have.
fn cells_per_image(problem: &Problem) -> usize {
    problem.max_cells / problem.frame.symmetry.order()
}

/// The area of the box that falls to one image.
fn area_per_image(problem: &Problem) -> usize {
    problem.frame.area.area() / problem.frame.symmetry.order()
}

/// Whether each image is limited to `most` cells, and that is fewer than the box could hold.
fn is_limited_to(most: usize, problem: &Problem) -> bool {
    let cells = cells_per_image(problem);
    cells <= most && cells < area_per_image(problem)
}

fn has_cheap_lasting_chains(problem: &Problem, siting: Siting) -> bool {
    siting == Siting::Floating && cells_per_image(problem) >= FEWEST_CHAINED_CELLS
}

fn siting_for(problem: &Problem) -> Siting {
    let universe = problem.options.universe;
    if problem.options.symmetry != Symmetry::C1 {
        Siting::Symmetric
    } else if matches!(universe, Universe::Walls(..))
        && let Some(grid) = universe.grid()
    {
        Siting::AgainstWalls(grid)
    } else if suits_a_floating_box(problem) {
        Siting::Floating
    } else {
        Siting::InTheCorner
    }
}

fn tuning_for(problem: &Problem, siting: Siting, phase: Phase) -> Tuning {
    let is_narrow = problem.frame.area.area() <= NARROW_BOX;
    let grid = problem.options.universe.grid();
    if problem.fitness.ranks_unsettled() {
        Tuning::NARROW_BOX
    } else if problem.fitness.must_die && is_limited_to(CHEAPLY_CHAINED_CELLS, problem) {
        Tuning::DIEHARD_OF_FEW_CELLS
    } else if problem.fitness.must_die {
        Tuning::DIEHARD
    } else if has_cheap_lasting_chains(problem, siting) && is_narrow {
        Tuning::FEW_CELLS_IN_A_NARROW_BOX
    } else if has_cheap_lasting_chains(problem, siting) {
        Tuning::FEW_CELLS_IN_A_WIDE_BOX
    } else if grid.is_some_and(|grid| grid.area() <= CRAMPED_GRID) {
        Tuning::CRAMPED_GRID
    } else if phase == Phase::Widened && suits_packing(problem) {
        Tuning::WIDENED_BOX
    } else if is_narrow {
        Tuning::NARROW_BOX
    } else {
        Tuning::WIDE_BOX
    }
}

fn mix_for(problem: &Problem, siting: Siting) -> Mix {
    let must_die = problem.fitness.must_die;
    let has_cheap_chains = if must_die {
        is_limited_to(CHEAPLY_CHAINED_CELLS, problem)
    } else {
        has_cheap_lasting_chains(problem, siting)
    };
    let area = area_per_image(problem);
    let has_short_chains =
        siting == Siting::Symmetric && !must_die && area > TINY_BOX && area <= SMALL_SYMMETRIC_BOX;
    if problem.fitness.ranks_unsettled() {
        Mix::MUTATIONS
    } else if has_cheap_chains && cells_per_image(problem) <= FEWEST_CHAINED_CELLS {
        Mix::RARE_CHAINS
    } else if has_cheap_chains && must_die {
        Mix::CHEAP_DYING_CHAINS
    } else if has_cheap_chains {
        Mix::CHEAP_CHAINS
    } else if is_limited_to(FEW_CELLS, problem) {
        Mix::CLUSTERS
    } else if has_short_chains {
        Mix::CHAINS_OR_SOUPS
    } else if area > TINY_BOX {
        Mix::CHAINS
    } else if area <= RECURRING_BOX {
        Mix::RECURRING_SOUPS
    } else {
        Mix::SOUPS
    }
}
