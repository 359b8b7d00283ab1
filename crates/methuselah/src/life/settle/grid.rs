//! Running a pattern on a bounded grid until a generation recurs.
//!
//! A period of 1 or 2 shows as all tiles coming to rest. Any other is found by hashing. A hash only
//! suggests a repeat: the earlier generation is run again and compared cell by cell, so memory holds
//! no old grids and a collision changes nothing.

use crate::life::engine::{Engine, Fate, Halt, Observer};
use crate::life::measurement::Limit;
use crate::life::state::LEG;
use crate::life::tiles::{FIRST_TILE, Rows, View, World};
use rustc_hash::FxHashMap;

/// Most lives on a small grid are over by this generation, and until then it is hashed only once a leg.
/// After it every step is, so that a long period is found the first time that it comes round.
const EVERY_STEP_FROM: u64 = 4096;
const SMALL_GRID_TILES: usize = 64;

/// The hashes of the generations so far: about 40 bytes each, whatever the grid's size.
pub(crate) struct Hashes {
    of_tiles: Vec<u64>,
    of_grid: u64,
    latest: FxHashMap<u64, u64>,
    /// For a generation whose hash had been seen, the one before it with that hash.
    earlier: FxHashMap<u64, u64>,
    /// Tests weaken the hash by clearing bits of this.
    pub mask: u64,
}

impl Default for Hashes {
    fn default() -> Self {
        Self { of_tiles: Vec::new(), of_grid: 0, latest: FxHashMap::default(), earlier: FxHashMap::default(), mask: !0 }
    }
}

fn fold_multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// An empty tile hashes to zero, so that it does not matter which tiles have been made.
fn hash_tile(rows: &Rows, index: usize) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let (mut sum, mut key) = (0u64, ODD);
    for pair in rows.0.as_flattened().chunks_exact(2) {
        key = key.wrapping_mul(0xd134_2543_de82_ef95).rotate_left(23) | 1;
        sum = sum.wrapping_add(fold_multiply(u64::from(pair[0]) | u64::from(pair[1]) << 32, key));
    }
    fold_multiply(sum, (2 * index as u64 + 1).wrapping_mul(ODD))
}

impl Hashes {
    fn clear(&mut self) {
        self.latest.clear();
        self.latest.shrink_to(256);
        self.earlier.clear();
        self.of_tiles.clear();
        self.of_grid = 0;
    }

    /// Records a generation, given the tiles that may have changed since the last one recorded.
    fn add(&mut self, world: &World, generation: u64, changed: impl Iterator<Item = usize>) {
        self.of_tiles.resize(world.tile_count(), 0);
        for tile in changed {
            let fresh = hash_tile(&world.rows(tile, View::Now), tile);
            self.of_grid ^= std::mem::replace(&mut self.of_tiles[tile], fresh) ^ fresh;
        }
        self.earlier
            .extend(self.latest.insert(self.of_grid & self.mask, generation).map(|before| (generation, before)));
    }

    /// The earlier generations with the same hash, latest first.
    fn matches(&self, generation: u64) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(generation), |generation| self.earlier.get(generation).copied()).skip(1)
    }
}

impl Engine {
    pub(in crate::life) fn run_on_grid(&mut self, observer: Observer) -> Result<Fate, Halt> {
        self.hashes.clear();
        let (began, mut stride) = (self.generation(), LEG);
        loop {
            let (now, world) = (self.state.generation, &self.state.world);
            if stride == LEG {
                self.hashes.add(world, now, FIRST_TILE..world.tile_count());
            } else {
                self.hashes.add(world, now, world.stepped());
            }
            let repeat = self.confirmed_repeat(began);
            if now > began && (now.is_multiple_of(LEG) || repeat.is_some()) {
                self.collect_first_alive();
                self.show(observer)?;
            }
            if let Some(earlier) = repeat {
                return self.refine(earlier, began);
            }
            if now > self.setting.max_generations.saturating_add(LEG) {
                return Ok(Fate::Undecided(Limit::Generations));
            }
            if now.is_multiple_of(LEG) {
                self.replay_points.offer(&self.state);
            }
            if now >= EVERY_STEP_FROM
                || self.setting.max_generations <= 2 * EVERY_STEP_FROM
                || self.state.world.tile_count() > SMALL_GRID_TILES
            {
                stride = 2;
            }
            self.advance_to(now + stride);
        }
    }

    /// An earlier generation that has the present cells.
    fn confirmed_repeat(&mut self, began: u64) -> Option<u64> {
        let now = self.state.generation;
        if now > began && self.state.world.is_at_rest() {
            return Some(now - 2);
        }
        let same_population = |&at: &u64| self.populations()[at as usize] == self.populations()[now as usize];
        let suspects: Vec<u64> = self.hashes.matches(now).filter(same_population).collect();
        self.scratch.copy_from(self.replay_points.before(*suspects.last()?));
        let present = self.state.world.cell_set(View::Now);
        suspects.into_iter().rev().find(|&generation| self.scratch.cells_at(generation) == present)
    }

    /// Given some earlier generation that recurs now, finds the first that recurs and the least period.
    fn refine(&mut self, earlier: u64, began: u64) -> Result<Fate, Halt> {
        let (now, populations) = (self.state.generation, self.populations.counts());
        let (present, cycle) = (self.state.cell_set(now), &populations[earlier as usize..]);
        let (span, mut ahead) = (now - earlier, self.state.clone());
        let could_be =
            |&period: &u64| span % period == 0 && cycle.iter().zip(&cycle[period as usize..]).all(|(a, b)| a == b);
        let period = (1..span).filter(could_be).find(|period| ahead.cells_at(now + period) == present).unwrap_or(span);

        let differs = |&at: &u64| populations[at as usize] != populations[(at + period) as usize];
        let earliest = (began..earlier).rfind(differs).map_or(began, |at| at + 1);
        self.scratch.copy_from(self.replay_points.before(earliest));
        // A whole number of periods that takes the earliest generation to where `ahead` can still go.
        let lead = (ahead.generation - earliest).next_multiple_of(period);
        let lifespan =
            (earliest..earlier).find(|&at| self.scratch.cells_at(at) == ahead.cells_at(at + lead)).unwrap_or(earlier);
        if began > 0 && lifespan == began {
            Err(Halt::BeganTooLate)
        } else {
            Ok(Fate::Settled { lifespan, period, ending: None })
        }
    }
}
