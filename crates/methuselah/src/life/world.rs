//! The tiles of one universe, stepped two generations at a time.

use super::grid::{Grid, Shape, effective_rule};
use super::kernel::{self, Life, Logic, PLANE_SHAPE, Table, Trace};
use super::picture::Picture;
use super::tile::{DIRECTIONS, Edges, FIRST_TILE, HALO, Key, Layout, Rows, Tile, UNMADE, WALL, columns, take_lowest};
use crate::pattern::{Cell, Rect, Rule, Universe};
use fearless_simd::{Level, dispatch, prelude::*, u8x32};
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
    cells: Vec<Rows>,
    /// The cells two generations ago, which the next step overwrites. A resting tile has the same
    /// in both, and so can be skipped.
    older: Vec<Rows>,
    indices: FxHashMap<Key, u32>,
    /// One byte a tile: plain stores wake neighbours with no branch and no read.
    awake: Vec<u8>,
    stepped: Vec<u32>,
    traces: Vec<Trace>,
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
            cells: vec![Rows::default(); FIRST_TILE],
            older: vec![Rows::default(); FIRST_TILE],
            indices: FxHashMap::default(),
            awake: vec![0; FLAG_BLOCK],
            stepped: Vec::new(),
            traces: Vec::new(),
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
        self.cells.truncate(FIRST_TILE);
        self.older.truncate(FIRST_TILE);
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
        self.cells.clone_from(&other.cells);
        self.older.clone_from(&other.older);
        self.indices.clone_from(&other.indices);
        self.awake.clone_from(&other.awake);
        self.stepped.clone_from(&other.stepped);
        (self.population, self.bounds, self.work) = (other.population, other.bounds, other.work);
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
            self.cells.push(Rows::default());
            self.older.push(Rows::default());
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
    fn wake_neighbours(&mut self, index: usize, edges: Edges) {
        let reaches = edges.reach(self.shape(&self.tiles[index]).width);
        for direction in (0..8).filter(|&direction| reaches[direction]) {
            let link = match self.tiles[index].links[direction] {
                UNMADE => self.neighbour(self.tiles[index].key, direction).map_or(WALL as usize, |key| self.tile_at(key)),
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
            let (height, mut edges, mut gain) = (self.shape(&self.tiles[index]).height, Edges::default(), 0);
            while let Some((x, y)) = cells.next_if(|&cell| area.contains(cell)) {
                let (bit, row) = (1 << ((x - area.left) as u32 + HALO), (y - area.top) as usize);
                let bits = self.cells[index].row_mut(row);
                *bits ^= bit;
                gain += if *bits & bit == 0 { -1 } else { 1 };
                edges.any |= bit;
                edges.top |= if row < 2 { bit } else { 0 };
                edges.bottom |= if row + 2 >= height { bit } else { 0 };
            }
            for population in [&mut self.tiles[index].population[0], &mut self.population[0]] {
                *population = population.wrapping_add_signed(gain);
            }
            self.awake[index] = 1;
            self.wake_neighbours(index, edges);
        }
    }

    /// Flips cells of two generations ago. That only changes what counts as having changed since.
    pub fn toggle_older(&mut self, cells: impl IntoIterator<Item = Cell>) {
        for cell in cells {
            let (key, column, row) = self.layout.locate(cell);
            let index = self.tile_at(key);
            *self.older[index].row_mut(row) ^= 1 << (column + HALO);
            self.awake[index] = 1;
        }
    }

    /// Runs two generations for each pair of `populations`, and fills in the pair.
    pub fn advance(&mut self, populations: &mut [[u32; 2]]) {
        let table = (self.rule != Rule::LIFE).then(|| Table::new(self.rule));
        let grid = self.grid.clone();
        match (table, grid.as_deref()) {
            (None, None) => dispatch!(self.level, simd => self.run(simd, Life, None, populations)),
            (None, Some(grid)) => dispatch!(self.level, simd => self.run(simd, Life, Some(grid), populations)),
            (Some(table), grid) => dispatch!(self.level, simd => self.run(simd, table, grid, populations)),
        }
    }

    /// Runs two generations.
    pub fn step(&mut self) {
        self.advance(&mut [[0; 2]]);
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, logic: impl Logic, grid: Option<&Grid>, populations: &mut [[u32; 2]]) {
        let shape_of = |tile: &Tile| grid.map_or(&PLANE_SHAPE, |grid| &grid.shapes[tile.shape as usize]);
        for populations in populations {
            self.list_awake(simd);
            // With one length for all, one bounds check serves each index.
            let count = self.tiles.len();
            let (before, after) = (&self.cells[..count], &mut self.older[..count]);
            for (&index, trace) in self.stepped.iter().zip(&mut self.traces) {
                let (index, tile) = (index as usize, &self.tiles[index as usize]);
                after[index] = kernel::step(simd, logic, before, &before[index], tile.links, shape_of(tile), trace);
            }
            let (awake, [mut even, mut odd]) = (&mut self.awake[..count], self.population);
            for (&index, trace) in self.stepped.iter().zip(&self.traces) {
                let (index, tile) = (index as usize, &mut self.tiles[index as usize]);
                let population = [after[index].population(), trace.between.population()];
                (even, odd) = (even + population[0] - tile.population[0], odd + population[1] - tile.population[1]);
                tile.population = population;
                let edges = trace.edges(&before[index], &after[index], shape_of(tile), grid.is_none());
                awake[index] |= u8::from(edges.any != 0);
                for (link, reached) in tile.links.into_iter().zip(edges.reach(shape_of(tile).width)) {
                    awake[link as usize] |= u8::from(reached);
                }
            }
            std::mem::swap(&mut self.cells, &mut self.older);
            (self.population, *populations) = ([even, odd], [odd, even]);
            self.work += self.stepped.len() as u64;
            if self.awake[UNMADE as usize] != 0 {
                self.make_reached_tiles();
            }
        }
    }

    #[inline(never)]
    fn make_reached_tiles(&mut self) {
        for place in 0..self.stepped.len() {
            let index = self.stepped[place] as usize;
            let tile = &self.tiles[index];
            if tile.links.contains(&UNMADE) {
                let edges = self.traces[place].edges(&self.older[index], &self.cells[index], self.shape(tile), false);
                self.wake_neighbours(index, edges);
            }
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
            self.stepped.extend((0..set.count_ones()).map(|_| {
                let flag = set.trailing_zeros();
                set &= set - 1;
                (block * FLAG_BLOCK) as u32 + flag
            }));
        }
        if self.traces.len() < self.stepped.len() {
            self.traces.resize(self.stepped.len(), Trace::default());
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
        self.cells[index].zip(&self.older[index], |a, b| a ^ b)
    }

    /// Whether a tile has as many cells as a generation ago, as it does with gliders and most ash.
    pub fn is_level(&self, index: usize) -> bool {
        self.tiles[index].population[0] == self.tiles[index].population[1]
    }

    pub fn rows(&self, index: usize, view: View) -> Rows {
        let (links, shape) = (self.tiles[index].links, self.shape(&self.tiles[index]));
        let all = if view == View::Previous { &self.older } else { &self.cells };
        match view {
            View::Now => all[index],
            _ if self.rule == Rule::LIFE => dispatch!(self.level, simd => kernel::half_step(simd, Life, all, &all[index], links, shape)),
            _ => dispatch!(self.level, simd => kernel::half_step(simd, Table::new(self.rule), all, &all[index], links, shape)),
        }
    }

    /// The live cells, in no particular order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let filled = self.tiles.iter().zip(&self.cells).filter(|(tile, _)| tile.population[0] > 0);
        filled.flat_map(|(tile, rows)| rows.cells(self.layout.area(tile.key).corner()))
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

    pub fn is_awake(&self, key: Key) -> bool {
        self.indices.get(&key).is_some_and(|&index| self.awake[index as usize] != 0)
    }

    /// Whether the last step flipped no cell in `area`.
    pub fn is_calm_in(&self, area: Rect) -> bool {
        self.scan(area, |index| self.awake[index] != 0, |index, row| self.cells[index].row(row) ^ self.older[index].row(row), |_| false)
    }

    /// Calls `visit` with the live cells in `area`, until it returns false. Returns whether it never did.
    pub fn all_in(&self, area: Rect, visit: impl FnMut(Cell) -> bool) -> bool {
        self.scan(area, |index| self.tiles[index].population[0] > 0, |index, row| self.cells[index].row(row), visit)
    }

    fn scan(&self, area: Rect, matters: impl Fn(usize) -> bool, row: impl Fn(usize, usize) -> u32, mut visit: impl FnMut(Cell) -> bool) -> bool {
        for key in self.layout.keys(area) {
            let Some(index) = self.indices.get(&key).map(|&index| index as usize).filter(|&index| matters(index)) else { continue };
            let owned = self.layout.area(key);
            let Some(part) = owned.overlap(area) else { continue };
            let wanted = columns(part.left - owned.left, part.right - owned.left);
            for y in part.top..part.bottom + 1 {
                let mut bits = (row(index, (y - owned.top) as usize) & wanted) >> HALO;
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
