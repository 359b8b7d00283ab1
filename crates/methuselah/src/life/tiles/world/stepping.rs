//! The inner loop: step the tiles that are awake, and wake those that their changes reach.

use super::World;
use super::active_set::list;
use crate::life::tiles::grid::{Grid, TileShape};
use crate::life::tiles::logic::{LifeLogic, Logic, TableLogic};
use crate::life::tiles::narrow::{self, PLANE_SHAPE, Trace};
use crate::life::tiles::tile::{Edges, Rows, Tile, UNMADE, WALL, directions};
use crate::life::tiles::wide;
use crate::pattern::Rule;
use fearless_simd::{dispatch, mask32x8, prelude::*, u32x8, u64x8};

#[inline(always)]
fn shape_of<'a>(tile: &Tile, grid: Option<&'a Grid>) -> &'a TileShape {
    grid.map_or(&PLANE_SHAPE, |grid| &grid.shapes[tile.shape as usize])
}

#[inline(always)]
fn around<'a>(all: &'a [Rows], index: usize, tile: &Tile) -> [&'a Rows; 9] {
    let near = |direction: usize| &all[tile.links[direction] as usize];
    [near(0), near(1), near(2), near(3), &all[index], near(4), near(5), near(6), near(7)]
}

#[inline(always)]
fn recount(total: &mut [u32; 2], tile: &mut Tile, population: [u32; 2]) {
    *total = [0, 1].map(|phase| total[phase] + population[phase] - tile.population[phase]);
    tile.population = population;
}

impl World {
    /// Runs two generations for each pair of `populations`, and fills in the pair.
    pub fn advance(&mut self, populations: &mut [[u32; 2]]) {
        let table = (self.rule != Rule::LIFE).then(|| TableLogic::new(self.rule));
        let grid = self.grid.clone();
        match (table, grid.as_deref()) {
            (None, None) => dispatch!(self.level, simd => self.run(simd, LifeLogic, None, populations)),
            (None, Some(grid)) => dispatch!(self.level, simd => self.run(simd, LifeLogic, Some(grid), populations)),
            (Some(table), grid) => dispatch!(self.level, simd => self.run(simd, table, grid, populations)),
        }
    }

    /// Runs two generations.
    pub fn step(&mut self) {
        self.advance(&mut [[0; 2]]);
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, logic: impl Logic, grid: Option<&Grid>, mut populations: &mut [[u32; 2]]) {
        let is_wide = const { S::u32s::LEN == 16 };
        while !populations.is_empty() {
            self.active.turn();
            let steps = match self.tiles.len() {
                ..=64 if is_wide => self.step_few::<S, 1>(simd, logic, grid, populations),
                ..=256 if is_wide => self.step_few::<S, 4>(simd, logic, grid, populations),
                _ => {
                    if is_wide {
                        self.step_wide(simd, logic, grid)
                    } else {
                        self.step_narrow(simd, logic, grid)
                    }
                    populations[0] = [self.population[1], self.population[0]];
                    self.work += self.active.last_count as u64;
                    1
                }
            };
            if steps % 2 == 1 {
                std::mem::swap(&mut self.cells, &mut self.older);
            }
            populations = &mut populations[steps..];
            if self.active.take_unmade() {
                self.make_reached_tiles(grid);
            }
        }
    }

    /// Steps until a tile has to be made, and returns how many times.
    ///
    /// A small world has too little work in a step to hide the wait for who is awake next. So that is kept
    /// as bits in registers, and while it stays the same the processor can run ahead into the next step.
    #[inline(always)]
    fn step_few<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        logic: impl Logic,
        grid: Option<&Grid>,
        populations: &mut [[u32; 2]],
    ) -> usize {
        let (count, mut total, mut steps, mut work) = (self.tiles.len(), self.population, 0, 0);
        let (mut before, mut after, tiles) =
            (&mut self.cells[..count], &mut self.older[..count], &mut self.tiles[..count]);
        let mut awake: [u64; WORDS] = self.active.take_flags(simd);
        let mut woken = [0; WORDS];
        let (zero, one) = (u64x8::splat(simd, 0), u64x8::splat(simd, 1));
        loop {
            let (mut changed, mut reached) = ([0; WORDS], [zero; WORDS]);
            for &index in self.active.stepped() {
                let (index, tile) = (index as usize, &mut tiles[index as usize]);
                let (around, alive) = (around(before, index, tile), self.watch.alive.get_mut(index));
                let stepped = wide::step(simd, logic, around, shape_of(tile, grid), &mut after[index], alive);
                recount(&mut total, tile, stepped.population);
                let links = u64x8::from_fn(simd, |direction| tile.links[direction].into());
                for word in 0..WORDS {
                    // AVX-512, the only set that comes here, shifts by 64 or more to zero, which drops the links of other words.
                    reached[word] =
                        stepped.reach.select(reached[word] | one << (links - 64 * word as u64), reached[word]);
                    changed[word] |= u64::from(stepped.changed && (WORDS == 1 || index / 64 == word)) << (index % 64);
                }
            }
            (before, after) = (after, before);
            populations[steps] = [total[1], total[0]];
            (steps, work) = (steps + 1, work + self.active.last_count as u64);
            let (mut next, mut news) = (changed, 0);
            for word in 0..WORDS {
                let (low, high) = reached[word].split();
                let (low, high) = (low | high).split();
                let either = low | high;
                next[word] = (next[word] | either[0] | either[1]) & !(u64::from(word == 0) << WALL);
                news |= next[word] ^ awake[word];
                woken[word] |= next[word];
            }
            if steps == populations.len() || next[0] >> UNMADE & 1 == 1 {
                self.active.wake_all(simd, next);
                self.active.woken.iter_mut().zip(woken).for_each(|(all, these)| *all |= these);
                (self.population, self.work) = (total, self.work + work);
                return steps;
            }
            if news != 0 {
                awake = next;
                self.active.last_count = list(&awake, &mut self.active.last);
            }
        }
    }

    #[inline(always)]
    fn step_wide<S: Simd>(&mut self, simd: S, logic: impl Logic, grid: Option<&Grid>) {
        if self.calls.len() < self.active.last_count {
            self.calls.resize(self.active.last_count, Default::default());
        }
        // With one length for all, one bounds check serves each index.
        let (count, mut total) = (self.tiles.len(), self.population);
        let (before, after, flags) = (&self.cells[..count], &mut self.older[..count], &mut self.active.flags[..count]);
        let (tiles, calls) = (&mut self.tiles[..count], &mut self.calls[..self.active.last_count]);
        for (&index, calls) in self.active.last.iter().zip(&mut *calls) {
            let (index, tile) = (index as usize, &mut tiles[index as usize]);
            let (around, alive) = (around(before, index, tile), self.watch.alive.get_mut(index));
            let stepped = wide::step(simd, logic, around, shape_of(tile, grid), &mut after[index], alive);
            recount(&mut total, tile, stepped.population);
            flags[index] = stepped.changed.into();
            let reach = mask32x8::from_bitmask(simd, stepped.reach.to_bitmask());
            *calls = *reach.select(u32x8::from_slice(simd, &tile.links), u32x8::splat(simd, WALL));
        }
        for &mut calls in calls {
            for link in calls {
                flags[link as usize] = 1;
            }
        }
        self.active.list_flagged(simd);
        self.population = total;
    }

    /// Two passes, so that the vector work of several tiles overlaps.
    #[inline(always)]
    fn step_narrow<S: Simd>(&mut self, simd: S, logic: impl Logic, grid: Option<&Grid>) {
        if self.traces.len() < self.active.last_count {
            self.traces.resize(self.active.last_count, Trace::default());
        }
        let (count, mut total) = (self.tiles.len(), self.population);
        let (before, after, awake) = (&self.cells[..count], &mut self.older[..count], &mut self.active.flags[..count]);
        let stepped = &self.active.last[..self.active.last_count];
        for (&index, trace) in stepped.iter().zip(&mut self.traces) {
            let (index, tile) = (index as usize, &self.tiles[index as usize]);
            after[index] = narrow::step(simd, logic, before, &before[index], tile.links, shape_of(tile, grid), trace);
            awake[index] = 0;
        }
        for (&index, trace) in stepped.iter().zip(&self.traces) {
            let (index, tile) = (index as usize, &mut self.tiles[index as usize]);
            recount(&mut total, tile, [after[index].population(), trace.between.population()]);
            if let Some(alive) = self.watch.alive.get_mut(index) {
                *alive = alive.zip(&after[index], |a, b| a | b).zip(&trace.between, |a, b| a | b);
            }
            let shape = shape_of(tile, grid);
            let edges = trace.edges(&before[index], &after[index], shape, grid.is_none());
            awake[index] |= u8::from(edges.any != 0);
            for (link, reached) in tile.links.into_iter().zip(edges.reach(shape.width)) {
                awake[link as usize] |= u8::from(reached);
            }
        }
        self.active.list_flagged(simd);
        self.population = total;
    }

    #[inline(always)]
    fn make_reached_tiles(&mut self, grid: Option<&Grid>) {
        for place in 0..self.active.last_count {
            let index = self.active.last[place] as usize;
            let (tile, shape) = (&self.tiles[index], shape_of(&self.tiles[index], grid));
            let reached = directions(Edges::of(&self.change(index), shape.height).reach(shape.width));
            let unmade = reached & directions(tile.links.map(|link| link == UNMADE));
            if unmade != 0 {
                self.wake_neighbours(index, unmade);
            }
        }
    }
}
