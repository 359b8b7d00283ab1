//! Making candidates that share no history with a parent, and so are run from generation 0.

use crate::pattern::{Cell, Pattern, Rect, Rule};
use crate::search::problem::Problem;
use crate::search::rng::Rng;
use crate::search::symmetry::{Frame, Symmetry};

const TRIES: usize = 8;
/// Small soups are cheap to run, and leave room for later changes.
const CORE_SIDES: (i64, i64) = (4, 8);
const CORE_DENSITY: f64 = 0.4;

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
pub(super) fn cluster(size: usize, rule: Rule, rng: &mut Rng) -> Vec<Cell> {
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
    let width = problem.frame.area.width().min(own.width() + other.width() + NEAR);
    let height = problem.frame.area.height().min(own.height() + other.height() + NEAR);
    if own.width().max(other.width()) > width || own.height().max(other.height()) > height {
        return None;
    }
    let dx = rng.between(own.right - width + 1 - other.left, own.left + width - 1 - other.right);
    let dy = rng.between(own.bottom - height + 1 - other.top, own.top + height - 1 - other.bottom);
    cells.extend(more.iter().map(|(x, y)| (x + dx, y + dy)));
    Some(())
}

/// A few small clusters, with their images. They may break the limits.
pub(super) fn pieces(problem: &Problem, rng: &mut Rng) -> Option<Pattern> {
    let allowed = (problem.max_cells / problem.frame.symmetry.order()).max(1);
    let most = allowed.min(16);
    let mut left = if most == allowed && rng.chance(0.9) { most } else { most - rng.below(most.div_ceil(2)) };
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
    let pattern = Pattern::of(cells).centred();
    if problem.frame.symmetry == Symmetry::C1 {
        return Some(pattern);
    }
    let (shift, area) = (rng.cell(Rect::at((0, 0)).grown(6)), problem.frame.area);
    Some(problem.frame.unfold(pattern.moved(shift).iter().filter(|&cell| area.contains(cell))))
}

/// Flips a few cells near one of the parent's, and removes others if that is needed to keep to the cell limit.
pub(super) fn mutation(parent: &Pattern, problem: &Problem, rng: &mut Rng) -> Option<Pattern> {
    // A box around the parent's own centre.
    let frame = Frame { area: parent.bounds()?.grown(2), ..problem.frame };
    let near = *rng.pick(parent.cells());
    let area = Rect::at(near).grown(2).overlap(problem.reach(parent))?;
    let mut flips: Vec<Cell> = (0..rng.between(1, 3)).map(|_| rng.cell(area)).collect();
    flips.extend(rng.chance(0.4).then_some(near));
    let child = parent.flipped(frame.unfold(flips).cells());
    Some(frame.unfold_thinned(frame.fold(&child), problem.max_cells, rng)).filter(|child| child != parent)
}

/// A small soup at `corner` of the box, or with a symmetry at some other place, which leaves most of the box free.
pub(super) fn core(frame: Frame, corner: Cell, problem: &Problem, rng: &mut Rng) -> Pattern {
    let (least, most) = CORE_SIDES;
    let Rect { left, top, right, bottom } = frame.area;
    let width = rng.between(least, most).min(frame.area.width());
    let height = rng.between(least, most).min(frame.area.height());
    let place = (corner.0.clamp(left, right - width + 1), corner.1.clamp(top, bottom - height + 1));
    let density = problem.options.density.unwrap_or(CORE_DENSITY);
    frame.soup(Rect::new(place, width, height), density, problem.max_cells, rng)
}
