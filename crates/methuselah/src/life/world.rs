//! The tiles of one universe, stepped two generations at a time.

use super::grid::{Grid, Shape, effective_rule};
use super::kernel::{self, Life, Logic, PLANE_SHAPE, Table};
use super::picture::Picture;
use super::tile::{DIRECTIONS, FIRST_TILE, HALO, Key, Layout, Rows, Tile, UNMADE, WALL, columns, take_lowest};
use crate::pattern::{Cell, Rect, Rule, Universe};
use fearless_simd::{Fallback, Level, dispatch, prelude::*, u8x32, u32x8};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The wake flags are scanned this many at a time.
const FLAG_BLOCK: usize = 32;

/// Which generation to look at, relative to the world's own, which is always even.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum View {
    /// Valid only straight after a step.
    Previous,
    Now,
    Next,
}

/// Only tiles whose window differs from two generations before are stepped, so still lifes and
/// blinkers cost nothing. Tiles are made when activity reaches them, and found by index.
#[derive(Clone)]
pub(super) struct World {
    level: Level,
    pub rule: Rule,
    pub layout: Layout,
    grid: Option<Arc<Grid>>,
    tiles: Vec<Tile>,
    indices: FxHashMap<Key, u32>,
    /// One byte a tile: plain stores wake neighbours with no branch and no read.
    awake: Vec<u8>,
    stepped: Vec<u32>,
    buffer: usize,
    population: [u32; 2],
    bounds: Option<Rect>,
    /// Tile updates so far: a measure of effort that is the same on every machine.
    pub work: u64,
}

impl World {
    pub fn new(level: Level, rule: Rule, universe: Universe) -> Self {
        let grid = Grid::new(universe).map(Arc::new);
        Self {
            level,
            rule: effective_rule(rule, universe),
            layout: grid.as_ref().map_or(Layout::PLANE, |grid| grid.layout),
            grid,
            tiles: vec![Tile::default(); FIRST_TILE],
            indices: FxHashMap::default(),
            awake: vec![0; FLAG_BLOCK],
            stepped: Vec::new(),
            buffer: 0,
            population: [0; 2],
            bounds: None,
            work: 0,
        }
    }

    /// A plane under the same rule that holds only `cells`.
    pub fn isolate(&self, cells: &[Cell]) -> Self {
        let mut world = Self::new(self.level, self.rule, Universe::Plane);
        world.toggle(cells.iter().copied());
        world
    }

    pub fn clear(&mut self) {
        self.tiles.truncate(FIRST_TILE);
        self.indices.clear();
        // Clearing and copying take time in proportion to the capacity.
        self.indices.shrink_to(100);
        self.awake.truncate(FLAG_BLOCK);
        self.awake.fill(0);
        self.stepped.clear();
        (self.population, self.bounds, self.work) = ([0; 2], None, 0);
    }

    /// Becomes equal to another world of the same rule and universe, reusing its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.tiles.clone_from(&other.tiles);
        self.indices.clone_from(&other.indices);
        self.awake.clone_from(&other.awake);
        self.stepped.clone_from(&other.stepped);
        (self.buffer, self.population, self.bounds, self.work) = (other.buffer, other.population, other.bounds, other.work);
    }

    pub fn population(&self) -> u32 {
        self.population[0]
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// A rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    /// Whether the period is 1 or 2 from two generations ago.
    pub fn is_at_rest(&self) -> bool {
        self.awake[FIRST_TILE..].iter().fold(0, |any, flag| any | flag) == 0
    }

    fn shape(&self, tile: &Tile) -> &Shape {
        self.grid.as_ref().map_or(&PLANE_SHAPE, |grid| &grid.shapes[tile.shape as usize])
    }

    fn neighbour(&self, key: Key, direction: usize) -> Option<Key> {
        let key = (key.0 + DIRECTIONS[direction].0, key.1 + DIRECTIONS[direction].1);
        self.grid.as_ref().map_or(Some(key), |grid| grid.tile(key))
    }

    fn tile_at(&mut self, key: Key) -> usize {
        let index = *self.indices.entry(key).or_insert(self.tiles.len() as u32) as usize;
        if index == self.tiles.len() {
            let shape = self.grid.as_ref().map_or(0, |grid| grid.shape_index(key));
            self.tiles.push(Tile { key, shape, ..Tile::default() });
            self.awake.resize(self.tiles.len().next_multiple_of(FLAG_BLOCK), 0);
            let area = self.layout.area(key);
            self.bounds = Some(self.bounds.map_or(area, |bounds| bounds.union(area)));
            for direction in 0..8 {
                let link = self.neighbour(key, direction).map_or(WALL, |key| *self.indices.get(&key).unwrap_or(&UNMADE));
                self.tiles[index].links[direction] = link;
                self.tiles[link as usize].links[7 - direction] = index as u32;
            }
        }
        index
    }

    /// Wakes the neighbours that a change reaches, and makes those that do not exist.
    #[inline(never)]
    fn wake_neighbours(&mut self, index: usize, reaches: [u32; 8]) {
        for direction in (0..8).filter(|&direction| reaches[direction] != 0) {
            let link = match self.tiles[index].links[direction] {
                UNMADE => self.neighbour(self.tiles[index].key, direction).map_or(0, |key| self.tile_at(key)),
                link => link as usize,
            };
            self.awake[link] = 1;
        }
    }

    /// Flips cells, which must lie inside the universe.
    pub fn toggle(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let mut cells = cells.into_iter().peekable();
        while let Some(&first) = cells.peek() {
            let key = self.layout.locate(first).0;
            let (index, area) = (self.tile_at(key), self.layout.area(key));
            let Shape { width, height, .. } = *self.shape(&self.tiles[index]);
            let (tile, mut top, mut any, mut bottom) = (&mut self.tiles[index], 0, 0, 0);
            while let Some((x, y)) = cells.next_if(|&cell| area.contains(cell)) {
                let (bit, row) = (1 << ((x - area.left) as u32 + HALO), (y - area.top) as usize);
                let bits = tile.buffers[self.buffer].row_mut(row);
                *bits ^= bit;
                let gain = if *bits & bit == 0 { -1 } else { 1 };
                tile.population[0] = tile.population[0].wrapping_add_signed(gain);
                self.population[0] = self.population[0].wrapping_add_signed(gain);
                any |= bit;
                top |= if row < 2 { bit } else { 0 };
                bottom |= if row + 2 >= height { bit } else { 0 };
            }
            self.awake[index] = 1;
            self.wake_neighbours(index, kernel::reaches(Fallback::new(), top, any, bottom, width));
        }
    }

    /// Runs `steps` pairs of generations, and reports the two populations of each pair in order.
    pub fn advance(&mut self, steps: u64, report: &mut dyn FnMut([u32; 2])) {
        let table = (self.rule != Rule::LIFE).then(|| Table::new(self.rule));
        match (table, self.grid.clone()) {
            (None, None) => dispatch!(self.level, simd => self.run(simd, Life, None, steps, report)),
            (None, Some(grid)) => dispatch!(self.level, simd => self.run(simd, Life, Some(&grid), steps, report)),
            (Some(table), grid) => dispatch!(self.level, simd => self.run(simd, table, grid.as_deref(), steps, report)),
        }
    }

    /// Runs two generations, and returns their populations.
    pub fn step(&mut self) -> [u32; 2] {
        let mut populations = [0; 2];
        self.advance(1, &mut |pair| populations = pair);
        populations
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, logic: impl Logic, grid: Option<&Grid>, steps: u64, report: &mut dyn FnMut([u32; 2])) {
        for _ in 0..steps {
            self.list_awake(simd);
            let buffer = self.buffer & 1;
            for place in 0..self.stepped.len() {
                let index = self.stepped[place] as usize;
                let tile = &self.tiles[index];
                let shape = grid.map_or(&PLANE_SHAPE, |grid| &grid.shapes[tile.shape as usize]);
                let next = kernel::step(simd, logic, &self.tiles, tile, buffer, shape);
                let tile = &mut self.tiles[index];
                tile.buffers[1 - buffer] = next.rows;
                for i in 0..2 {
                    self.population[i] = self.population[i].wrapping_add(next.population[i]).wrapping_sub(tile.population[i]);
                }
                tile.population = next.population;
                let (links, reaches) = (u32x8::from_slice(simd, &tile.links), u32x8::from_slice(simd, &next.reaches));
                let awake = self.awake.as_mut_slice();
                awake[index] |= u8::from(next.changed);
                // A neighbour that is not reached becomes the shared empty tile, whose flag is ignored.
                for link in *(links & reaches) {
                    awake[link as usize] = 1;
                }
                if (links | !reaches).simd_eq(UNMADE).any_true() {
                    self.wake_neighbours(index, next.reaches);
                }
            }
            self.buffer = 1 - buffer;
            self.work += self.stepped.len() as u64;
            report([self.population[1], self.population[0]]);
        }
    }

    #[inline(always)]
    fn list_awake<S: Simd>(&mut self, simd: S) {
        self.stepped.clear();
        let mut real = !0 << FIRST_TILE;
        for (block, flags) in self.awake.chunks_exact_mut(FLAG_BLOCK).enumerate() {
            let mut set = !(u8x32::from_slice(simd, flags).simd_eq(0).to_bitmask() as u32) & real;
            real = !0;
            flags.fill(0);
            while let Some(flag) = take_lowest(&mut set) {
                self.stepped.push((block * FLAG_BLOCK) as u32 + flag);
            }
        }
    }

    /// The tiles that the last step worked on.
    pub fn stepped(&self) -> impl Iterator<Item = usize> {
        self.stepped.iter().map(|&index| index as usize)
    }

    pub fn key(&self, index: usize) -> Key {
        self.tiles[index].key
    }

    /// The cells of a tile that the last step flipped.
    pub fn change(&self, index: usize) -> Rows {
        let [one, other] = &self.tiles[index].buffers;
        one.zip(other, |a, b| a ^ b)
    }

    /// The live cells of a tile and its eight neighbours.
    pub fn crowd(&self, index: usize) -> u32 {
        let tile = &self.tiles[index];
        tile.links.iter().map(|&link| self.tiles[link as usize].population[0]).sum::<u32>() + tile.population[0]
    }

    pub fn rows(&self, index: usize, view: View) -> Rows {
        let tile = &self.tiles[index];
        let (shape, buffer) = (self.shape(tile), self.buffer ^ usize::from(view == View::Previous));
        match view {
            View::Now => tile.buffers[buffer],
            _ if self.rule == Rule::LIFE => {
                dispatch!(self.level, simd => kernel::half_step(simd, Life, &self.tiles, tile, buffer, shape))
            }
            _ => dispatch!(self.level, simd => kernel::half_step(simd, Table::new(self.rule), &self.tiles, tile, buffer, shape)),
        }
    }

    pub fn picture(&self, view: View) -> Picture {
        let mut picture = Picture::new(self.layout, self.tiles.len());
        for index in FIRST_TILE..self.tiles.len() {
            let tile = &self.tiles[index];
            // A resting tile's counts are up to date, so it is known to be empty without a look.
            let known_empty = match view {
                View::Now => tile.population[0] == 0,
                View::Previous => tile.population[1] == 0,
                View::Next => tile.population[1] == 0 && self.awake[index] == 0,
            };
            if !known_empty {
                picture.add_rows(tile.key, &self.rows(index, view));
            }
        }
        picture
    }

    /// Calls `visit` with the live cells in `area`, until it returns false. Returns whether it never did.
    pub fn all_in(&self, area: Rect, mut visit: impl FnMut(Cell) -> bool) -> bool {
        for key in self.layout.keys(area) {
            let tile = &self.tiles[*self.indices.get(&key).unwrap_or(&UNMADE) as usize];
            let owned = self.layout.area(key);
            let Some(part) = owned.overlap(area).filter(|_| tile.population[0] > 0) else { continue };
            let wanted = columns(part.left - owned.left, part.right - owned.left);
            for y in part.top..part.bottom + 1 {
                let mut bits = (tile.buffers[self.buffer].row((y - owned.top) as usize) & wanted) >> HALO;
                while let Some(column) = take_lowest(&mut bits) {
                    if !visit((owned.left + i64::from(column), y)) {
                        return false;
                    }
                }
            }
        }
        true
    }
}
