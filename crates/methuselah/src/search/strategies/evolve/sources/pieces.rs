//! A few small clusters, near enough to meet.

use super::super::population::JobLog;
use super::super::setup::Setup;
use super::source::{Attempt, Request, Source};
use crate::pattern::{Cell, Pattern, Rect, Rule};
use crate::search::options::Operator;
use crate::search::rng::Rng;

/// A cluster is drawn up to this many times, until it is lively.
const TRIES: usize = 8;

/// Where the clusters go.
pub enum Pieces {
    Centred,
    /// As a root.
    InTheCorner,
    /// Near the centre, with their images.
    Symmetric,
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
pub fn cluster(size: usize, rule: Rule, rng: &mut Rng) -> Vec<Cell> {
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
fn join(cells: &mut Vec<Cell>, more: &[Cell], Setup { problem, tuning, .. }: Setup, rng: &mut Rng) -> Option<()> {
    let (own, other) = (Rect::around(cells)?, Rect::around(more)?);
    let width = problem.frame.area.width().min(own.width() + other.width() + tuning.piece_distance);
    let height = problem.frame.area.height().min(own.height() + other.height() + tuning.piece_distance);
    if own.width().max(other.width()) > width || own.height().max(other.height()) > height {
        return None;
    }
    let dx = rng.between(own.right - width + 1 - other.left, own.left + width - 1 - other.right);
    let dy = rng.between(own.bottom - height + 1 - other.top, own.top + height - 1 - other.bottom);
    cells.extend(more.iter().map(|(x, y)| (x + dx, y + dy)));
    Some(())
}

/// They may break the limits.
fn clusters(setup @ Setup { problem, tuning, .. }: Setup, rng: &mut Rng) -> Option<Pattern> {
    let allowed = (problem.max_cells / problem.frame.symmetry.order()).max(1);
    let most = allowed.min(tuning.most_piece_cells);
    let mut left = if most == allowed && rng.chance(0.9) { most } else { most - rng.below(most.div_ceil(2)) };
    let mut cells = Vec::new();
    while left > 0 {
        // Fewer than three cells do nothing on their own.
        let size = if left < 6 || rng.chance(0.3) { left } else { 3 + rng.below(left - 5) };
        let piece = cluster(size, problem.options.rule, rng);
        if cells.is_empty() {
            cells = piece;
        } else {
            join(&mut cells, &piece, setup, rng)?;
        }
        left -= size;
    }
    Some(Pattern::of(cells).centred())
}

impl Source for Pieces {
    fn operator(&self) -> Operator {
        Operator::Pieces
    }

    fn attempt(&self, request: Request, _: &mut JobLog, rng: &mut Rng) -> Attempt {
        let frame = request.setup.problem.frame;
        request.checked(clusters(request.setup, rng).map(|pattern| match self {
            Self::Centred => pattern,
            Self::InTheCorner => pattern.placed(request.area.corner()),
            Self::Symmetric => {
                let moved = pattern.moved(rng.cell(Rect::at((0, 0)).grown(6)));
                frame.unfold(moved.iter().filter(|&cell| frame.area.contains(cell)))
            }
        }))
    }
}
