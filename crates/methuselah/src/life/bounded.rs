//! Running a pattern on a bounded grid until a generation recurs.
//!
//! Each step of two generations is hashed. A hash only suggests a repeat: the earlier generation is
//! run again and compared cell by cell, so memory holds no old grids and a collision changes nothing.

use super::engine::{Engine, Fate};
use super::measurement::Limit;
use super::state::LEG;
use super::tile::{FIRST_TILE, Rows};
use super::world::View;
use rustc_hash::FxHashMap;

/// The hashes of the generations so far: about 40 bytes a step, whatever the grid's size.
pub(super) struct Hashes {
    of_tiles: Vec<u64>,
    latest: FxHashMap<u64, u64>,
    /// For a generation whose hash had been seen, the one before it with that hash.
    earlier: FxHashMap<u64, u64>,
    /// Tests weaken the hash by clearing bits of this.
    pub mask: u64,
}

impl Default for Hashes {
    fn default() -> Self {
        Self { of_tiles: Vec::new(), latest: FxHashMap::default(), earlier: FxHashMap::default(), mask: !0 }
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

impl Engine {
    /// `None` if the run was resumed too late in the pattern's life to find the exact lifespan.
    pub(super) fn run_on_grid(&mut self) -> Option<Fate> {
        let Hashes { of_tiles, latest, earlier, .. } = &mut self.hashes;
        latest.clear();
        latest.shrink_to(1024);
        earlier.clear();
        of_tiles.clear();
        let world = &self.state.world;
        of_tiles.resize(FIRST_TILE, 0);
        of_tiles.extend((FIRST_TILE..world.tile_count()).map(|tile| hash_tile(&world.rows(tile, View::Now), tile)));
        let mut hash = of_tiles.iter().fold(0, |hash, tile| hash ^ tile);
        loop {
            let now = self.state.generation;
            if let Some(before) = self.hashes.latest.insert(hash & self.hashes.mask, now) {
                self.hashes.earlier.insert(now, before);
                if let Some(first) = self.confirm_repeat() {
                    return self.refine(first);
                }
            }
            // An odd lifespan or period shows up to this much later than it would one generation at a time.
            if now > self.max_generations.saturating_add(2) {
                return Some(Fate::Undecided(Limit::Generations));
            }
            if now.is_multiple_of(LEG) {
                self.trail.offer(&self.state);
            }
            self.advance_to(now + 2);
            let world = &self.state.world;
            self.hashes.of_tiles.resize(world.tile_count(), 0);
            for tile in world.stepped() {
                let fresh = hash_tile(&world.rows(tile, View::Now), tile);
                hash ^= std::mem::replace(&mut self.hashes.of_tiles[tile], fresh) ^ fresh;
            }
        }
    }

    /// The earlier generation, among those with the present hash, that has the present cells.
    fn confirm_repeat(&mut self) -> Option<u64> {
        let now = self.state.generation;
        if self.state.world.is_at_rest() {
            return Some(now - 2);
        }
        let same_hash = std::iter::successors(Some(now), |generation| self.hashes.earlier.get(generation).copied());
        let suspects: Vec<u64> =
            same_hash.skip(1).filter(|&at| self.populations[at as usize] == self.populations[now as usize]).collect();
        self.scratch.copy_from(self.trail.before(*suspects.last()?)?);
        let present = self.state.world.picture(View::Now);
        suspects.into_iter().rev().find(|&generation| self.scratch.picture_at(generation) == present)
    }

    /// Given the first even generation that recurs, looks at the odd ones for the exact figures.
    fn refine(&mut self, first: u64) -> Option<Fate> {
        let (now, world) = (self.state.generation, &self.state.world);
        let (mut lifespan, mut period) = (first, now - first);
        let start = self.trail.before(first.saturating_sub(2))?;
        let same_population = |a: u64, b: u64| self.populations[a as usize] == self.populations[b as usize];
        if first > 0 && same_population(first - 1, now - 1) {
            self.scratch.copy_from(start);
            lifespan -= u64::from(self.scratch.picture_at(first - 1) == world.picture(View::Previous));
        }
        let half = period / 2;
        if half % 2 == 1 && same_population(first, first + half) {
            self.scratch.copy_from(&self.state);
            if self.scratch.picture_at(now + half) == world.picture(View::Now) {
                period = half;
            }
        }
        Some(Fate::Settled { lifespan, period, ending: None })
    }
}
