//! Quick recognition of small, common ships, learnt as they turn up under the rule in use.

use super::mover::{Cycle, Mover, REACH};
use super::world::World;
use crate::pattern::{Cell, Rect};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The period of a small ship divides this.
pub(super) const SMALL_PERIOD: u64 = 4;
/// A small ship fits a square of this side, so its cells fit a 64-bit key.
const SMALL_SIDE: i64 = 8;
const MAX_SHAPES: usize = 50_000;

#[derive(Default)]
pub(super) struct Catalogue {
    shapes: FxHashMap<u64, Option<Arc<Cycle>>>,
    nearby: Vec<Cell>,
}

impl Catalogue {
    /// The small ship that the live cell `seed` belongs to, if it is one and is clear of other cells.
    pub fn ship_at(&mut self, world: &World, seed: Cell, generation: u64) -> Option<Mover> {
        let cells = &mut self.nearby;
        cells.clear();
        world.all_in(Rect::at(seed).grown(SMALL_SIDE - 1 + REACH), |cell| {
            cells.push(cell);
            true
        });
        // The cells before `joined` are those linked to the seed.
        let first = cells.iter().position(|&cell| cell == seed)?;
        cells.swap(0, first);
        let (mut joined, mut next, mut bounds) = (1, 0, Rect::at(seed));
        while next < joined {
            let (around, unjoined) = (Rect::at(cells[next]).grown(REACH), joined..cells.len());
            for other in unjoined {
                if around.contains(cells[other]) {
                    bounds = bounds.union(Rect::at(cells[other]));
                    cells.swap(joined, other);
                    joined += 1;
                }
            }
            if bounds.width().max(bounds.height()) > SMALL_SIDE {
                return None;
            }
            next += 1;
        }
        cells.truncate(joined);
        cells.iter_mut().for_each(|cell| *cell = (cell.0 - bounds.left, cell.1 - bounds.top));
        if self.shapes.len() >= MAX_SHAPES {
            self.shapes.clear();
        }
        let key = cells.iter().fold(0, |key, (x, y)| key | 1 << (y * SMALL_SIDE + x));
        let cycle = self.shapes.entry(key).or_insert_with(|| {
            let is_small_ship = |cycle: &Cycle| cycle.ships > 0 && SMALL_PERIOD.is_multiple_of(cycle.period);
            Cycle::find(world, cells, SMALL_PERIOD).filter(is_small_ship).map(Arc::new)
        });
        Some(Mover::new(cycle.clone()?, bounds.corner(), generation))
    }
}
