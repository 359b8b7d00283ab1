//! Candidates that share no history with a parent, and so are run from generation 0.

use crate::pattern::{Cell, Pattern, Rect, Rule};
use crate::search::find::{Find, Operator};
use crate::search::problem::Problem;
use crate::search::rng::Rng;

pub(super) const OPERATORS: [Operator; 5] =
    [Operator::Soup, Operator::Crossover, Operator::Mutation, Operator::Core, Operator::Pieces];
/// After this many failures to keep to the limits, an operator gives way to a soup.
const TRIES: usize = 8;

/// The sides of a core. Small soups are cheap to run, and leave room for later changes.
const CORE_SIDES: (i64, i64) = (5, 7);

/// A shape of this size in the middle of the box.
fn spot(problem: &Problem, width: i64, height: i64) -> Rect {
    Rect::centred(width.min(problem.frame.width()), height.min(problem.frame.height()))
}

fn core(problem: &Problem, rng: &mut Rng) -> Pattern {
    let (least, most) = CORE_SIDES;
    let area = spot(problem, rng.between(least, most), rng.between(least, most));
    problem.soup(area, 0.4, rng)
}

/// Whether every cell has a say in the next generation. If not, a smaller pattern does the same.
fn is_lively(cells: &[Cell], rule: Rule) -> bool {
    let mut counts = [[0u8; 18]; 18];
    let Some(bounds) = Rect::around(cells).filter(|bounds| bounds.width().max(bounds.height()) <= 16) else {
        return false;
    };
    let around = |&(x, y): &Cell| {
        (0..9).map(move |place| ((x - bounds.left) as usize + place % 3, (y - bounds.top) as usize + place / 3))
    };
    for cell in cells {
        around(cell).enumerate().for_each(|(place, (x, y))| counts[y][x] += if place == 4 { 16 } else { 1 });
    }
    let lives = |(x, y): (usize, usize)| rule.next(counts[y][x] >= 16, u32::from(counts[y][x] % 16));
    cells.iter().all(|cell| around(cell).any(lives))
        && counts.as_flattened().iter().filter(|&&count| rule.next(count >= 16, u32::from(count % 16))).count() >= 3
}

/// Each cell lies within one, or sometimes two, of an earlier one.
fn cluster(size: usize, rule: Rule, rng: &mut Rng) -> Vec<Cell> {
    let mut cells = vec![(0, 0)];
    for _ in 0..TRIES {
        cells.truncate(1);
        let gaps = *rng.pick(&[0.0, 0.3]);
        while cells.len() < size {
            let from = if rng.chance(0.5) { cells[cells.len() - 1] } else { *rng.pick(&cells) };
            let reach = 1 + i64::from(rng.chance(gaps));
            let cell = rng.cell(Rect::at(from).grown(reach));
            if !cells.contains(&cell) {
                cells.push(cell);
            }
        }
        if is_lively(&cells, rule) {
            break;
        }
    }
    cells
}

/// Adds `more` at a random offset, near enough to meet `cells` and within the size of the box.
fn join(cells: &mut Vec<Cell>, more: &[Cell], problem: &Problem, rng: &mut Rng) -> Option<()> {
    const NEAR: i64 = 24;
    let (own, other) = (Rect::around(cells)?, Rect::around(more)?);
    let width = problem.frame.width().min(own.width() + other.width() + NEAR);
    let height = problem.frame.height().min(own.height() + other.height() + NEAR);
    if own.width().max(other.width()) > width || own.height().max(other.height()) > height {
        return None;
    }
    let dx = rng.between(own.right - width + 1 - other.left, own.left + width - 1 - other.right);
    let dy = rng.between(own.bottom - height + 1 - other.top, own.top + height - 1 - other.bottom);
    cells.extend(more.iter().map(|(x, y)| (x + dx, y + dy)));
    Some(())
}

fn pieces(problem: &Problem, rng: &mut Rng) -> Option<Pattern> {
    let most = problem.max_cells.min(16);
    let mut left = if most == problem.max_cells && rng.chance(0.9) { most } else { most - rng.below(most.div_ceil(2)) };
    let mut cells = Vec::new();
    while left > 0 {
        // Fewer than three cells do nothing on their own.
        let size = if left < 6 || rng.chance(0.3) { left } else { 3 + rng.below(left - 5) };
        let piece = cluster(size, problem.options.rule, rng);
        if cells.is_empty() {
            cells = piece;
        } else {
            join(&mut cells, &piece, problem, rng)?;
        }
        left -= size;
    }
    Some(Pattern::of(cells).centred())
}

/// Flips a few cells near one place, and removes others if that is needed to keep to the cell limit.
pub(super) fn mutate(parent: &Pattern, near: Cell, room: Rect, problem: &Problem, rng: &mut Rng) -> Pattern {
    let area = Rect::at(near).grown(2).overlap(room).unwrap_or(room);
    let mut flips: Vec<Cell> = (0..rng.between(1, 3)).map(|_| rng.cell(area)).collect();
    flips.extend(rng.chance(0.4).then_some(near));
    let mut child = parent.flipped(&flips);
    while child.cells().len() > problem.max_cells {
        child = child.flipped(&[*rng.pick(child.cells())]);
    }
    child
}

/// The parents side by side if they fit, and otherwise one on each side of a cut.
fn cross(first: &Pattern, second: &Pattern, problem: &Problem, rng: &mut Rng) -> Option<Pattern> {
    let (mut cells, second) = (first.cells().to_vec(), second.turned(rng.below(8) as u64));
    if cells.len() + second.cells().len() <= problem.max_cells.min(problem.frame.area() / 4) {
        join(&mut cells, second.cells(), problem, rng)?;
    } else {
        let cut = rng.cell(first.bounds()?).0;
        cells.retain(|cell| cell.0 < cut);
        cells.extend(second.placed(first.position()).iter().filter(|cell| cell.0 >= cut));
    }
    Some(Pattern::of(cells).centred())
}

/// The operator for a place that another could not fill.
pub(super) fn stand_in(problem: &Problem) -> Operator {
    let sources = [Operator::Core, Operator::Pieces, Operator::Soup];
    sources.into_iter().find(|source| !problem.options.without.contains(source)).unwrap_or(Operator::Core)
}

/// A candidate, the operator that did make it, and its parents' ids. `elite` is best first.
pub(super) fn make(
    operator: Operator,
    elite: &[&Find],
    problem: &Problem,
    rng: &mut Rng,
) -> (Operator, Vec<u64>, Pattern) {
    for _ in 0..TRIES {
        let parent_count = match operator {
            Operator::Soup => return (operator, Vec::new(), problem.soup(problem.frame, 0.5, rng)),
            Operator::Mutation if !elite.is_empty() => 1,
            Operator::Crossover if !elite.is_empty() => 2,
            Operator::Pieces => 0,
            _ => break,
        };
        let mut ranks: Vec<usize> = (0..parent_count).map(|_| rng.rank(elite.len())).collect();
        ranks.sort_unstable();
        let child = match *ranks.as_slice() {
            [only] => {
                let parent = &elite[only].pattern;
                Some(mutate(parent, *rng.pick(parent.cells()), problem.room(parent), problem, rng))
                    .filter(|child| child != parent)
            }
            [first, second] => cross(&elite[first].pattern, &elite[second].pattern, problem, rng),
            _ => pieces(problem, rng),
        };
        if let Some(child) = child.filter(|child| problem.allows(child)) {
            return (operator, ranks.iter().map(|&rank| elite[rank].id).collect(), child);
        }
    }
    if stand_in(problem) == Operator::Core {
        (Operator::Core, Vec::new(), core(problem, rng))
    } else {
        (Operator::Soup, Vec::new(), problem.soup(problem.frame, 0.5, rng))
    }
}
