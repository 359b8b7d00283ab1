//! Keeps the action in view, and lets escaping ships go.

use methuselah::{Pattern, Universe};
use std::collections::HashSet;

/// A cell counts as action if it is also alive at least this much earlier. A ship's cells are not.
const LOOK_BACK: u64 = 32;
/// Frames by which the view widens ahead of need.
const FORESIGHT: usize = 12;

/// Left, top, right and bottom.
type Extent = [f64; 4];

/// The cell at the top-left of the stage, and the pixels to a cell.
#[derive(Clone, Copy)]
pub struct Shot {
    pub corner: (f64, f64),
    pub scale: f64,
    pub grid: Option<Extent>,
}

pub struct Camera {
    grid: Option<Extent>,
    /// For each frame, all the action up to it.
    extents: Vec<Extent>,
    earlier: (u64, HashSet<(i64, i64)>),
    shot: Option<Shot>,
}

impl Camera {
    pub fn new(universe: Universe) -> Self {
        let edges = |side: u32| (-f64::from(side / 2), f64::from(side - side / 2));
        let grid =
            universe.size().map(|(width, height)| [edges(width).0, edges(height).0, edges(width).1, edges(height).1]);
        Self { grid, extents: Vec::new(), earlier: Default::default(), shot: None }
    }

    /// Takes each frame's cells in turn.
    pub fn scout(&mut self, generation: u64, cells: Pattern) {
        let (is_young, is_due) = (generation <= 2 * LOOK_BACK, generation >= self.earlier.0 + LOOK_BACK);
        let action = cells
            .iter()
            .filter(|cell| is_young || (is_due && self.earlier.1.contains(cell)))
            .map(|(x, y)| (x as f64, y as f64));
        let (x, y) = cells.position();
        let small_grid = self.grid.filter(|[left, top, right, bottom]| (right - left).max(bottom - top) <= 320.0);
        let before =
            self.extents.last().copied().or(small_grid).unwrap_or([x, y, x + 1, y + 1].map(|edge| edge as f64));
        self.extents.push(action.fold(before, |[left, top, right, bottom], (x, y)| {
            [left.min(x), top.min(y), right.max(x + 1.0), bottom.max(y + 1.0)]
        }));
        if is_due {
            self.earlier = (generation, cells.iter().collect());
        }
    }

    /// The view changes only when it must, and then to whole pixels, since a still picture compresses well.
    pub fn shot(&mut self, frame: usize, (width, height): (f64, f64)) -> Shot {
        let [left, top, right, bottom] = self.extents[(frame + FORESIGHT).min(self.extents.len() - 1)];
        let holds = |Shot { corner: (x, y), scale, .. }: &Shot| {
            *x < left && *y < top && x + width / scale > right && y + height / scale > bottom
        };
        let shot = self.shot.filter(holds).unwrap_or_else(|| {
            let margin = if self.grid == Some([left, top, right, bottom]) { 2.0 } else { 12.0 };
            let fit = (width / (right - left + margin)).min(height / (bottom - top + margin));
            let scale = if fit >= 1.0 { fit.floor().min(16.0) } else { fit * 0.85 };
            let corner = |low: f64, high: f64, pixels: f64| (((low + high) * scale - pixels) / 2.0).round() / scale;
            Shot { corner: (corner(left, right, width), corner(top, bottom, height)), scale, grid: self.grid }
        });
        *self.shot.insert(shot)
    }
}
