//! Histories already run, found again from any pattern that grows into one, moved, turned or mirrored.

use crate::life::{Engine, Halt, Measurement, Observer};
use crate::pattern::{Cell, Rect, turn};
use rustc_hash::FxHashMap;
use std::sync::{Mutex, PoisonError};

/// Generations run before each look-up. Sparks have gone by the first, and most merges come by the second.
const STAGES: [u64; 2] = [16, 48];
/// Larger patterns hardly ever recur.
const MAX_CELLS: usize = 48;
const SHARDS: usize = 64;
/// Just under the point at which a table doubles. The whole cache is then about 200 MB.
const SHARD_ENTRIES: usize = 14_000;

/// The cells themselves, in their least orientation, a row to a number. So no hash can mislead.
type Outline = [u32; 24];

/// A hit saves time and changes nothing else, so the cache needs no place in a checkpoint.
pub struct Cache(Vec<Shard>);

type Shard = Mutex<FxHashMap<Outline, Measurement>>;

impl Default for Cache {
    fn default() -> Self {
        Self((0..SHARDS).map(|_| Mutex::default()).collect())
    }
}

fn least_outline(cells: &[Cell]) -> Option<Outline> {
    let fits = |bounds: &Rect| bounds.width().max(bounds.height()) <= Outline::default().len() as i64;
    let bounds = Rect::around(cells).filter(fits)?;
    let outline = |way| {
        let (a, b) = (turn(bounds.corner(), way), turn((bounds.right, bounds.bottom), way));
        let mut rows = Outline::default();
        for (x, y) in cells.iter().map(|&cell| turn(cell, way)) {
            rows[(y - a.1.min(b.1)) as usize] |= 1 << (x - a.0.min(b.0));
        }
        rows
    };
    (0..8).map(outline).min()
}

fn cells_of(outline: &Outline) -> Vec<Cell> {
    let cells = Rect::new((0, 0), outline.len() as i64, outline.len() as i64).cells();
    cells.filter(|&(x, y)| outline[y as usize] >> x & 1 == 1).map(|(x, y)| (x - 8, y - 8)).collect()
}

impl Cache {
    pub fn suits(cells: &[Cell]) -> bool {
        cells.len() <= MAX_CELLS
    }

    /// Exact figures on the plane. The fingerprint is right only for a long life, and the generation limit may be passed.
    pub fn measure(&self, engine: &mut Engine, observer: Observer, cells: &[Cell]) -> Result<Measurement, Halt> {
        self.measure_from(&STAGES, engine, observer, cells)
    }

    fn measure_from(
        &self,
        stages: &[u64],
        engine: &mut Engine,
        observer: Observer,
        cells: &[Cell],
    ) -> Result<Measurement, Halt> {
        let Some((&stage, later_stages)) = stages.split_first() else { return engine.measure(cells, observer) };
        engine.load(cells);
        engine.step_to(stage);
        let is_small = engine.population() as usize <= MAX_CELLS && !engine.is_at_rest();
        let grown: Vec<Cell> = if is_small { engine.cells().collect() } else { Vec::new() };
        let Some(outline) = least_outline(&grown) else { return engine.measure(cells, observer) };
        let early = &engine.populations()[..stage as usize];
        let (peak_generation, &peak) = early.iter().enumerate().rev().max_by_key(|entry| entry.1).unwrap_or((0, &0));
        let total = engine.total_cells_before(stage);
        let shard =
            &self.0[outline.iter().fold(0, |sum: u32, row| (sum ^ row).wrapping_mul(0x9e37_79b9)) as usize >> 26];
        let known = shard.lock().unwrap_or_else(PoisonError::into_inner).get(&outline).copied();
        let rest = match known {
            Some(rest) => rest,
            None => store(shard, outline, self.measure_from(later_stages, engine, observer, &cells_of(&outline))?),
        };
        if rest.lifespan() == Some(0) {
            return engine.measure(cells, observer);
        }
        Ok(rest.after(cells.len() as u32, stage as usize, total, (peak, peak_generation)))
    }
}

fn store(shard: &Shard, outline: Outline, measurement: Measurement) -> Measurement {
    let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
    if shard.len() >= SHARD_ENTRIES {
        // Long lives cost most to run again, so they are the ones to keep.
        let mut lifespans: Vec<_> = shard.values().map(Measurement::lifespan).collect();
        let median = *lifespans.select_nth_unstable(SHARD_ENTRIES / 2).1;
        *shard = shard.drain().filter(|(_, kept)| kept.lifespan() > median).collect();
    }
    shard.insert(outline, measurement);
    measurement
}
