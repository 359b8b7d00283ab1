//! The bit-parallel arithmetic, written once for every instruction set.
//!
//! Everything here must be inlined into the dispatch point, or it is compiled without the vector
//! instructions. That is why there are plain loops where closures would be shorter.

use super::grid::Shape;
use super::tile::{Edges, HALO, Rows, SIDE};
use crate::pattern::Rule;
use fearless_simd::{prelude::*, u32x8};

type Window<S> = [u32x8<S>; 4];
/// For each cell, a number from 0 to 3: the bits for one and for two.
type Sum<S> = (u32x8<S>, u32x8<S>);

#[inline(always)]
fn add<S: Simd>(a: u32x8<S>, b: u32x8<S>, c: u32x8<S>) -> Sum<S> {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

/// A rule as bit logic on the sums of three cells across, in a cell's own row and those on either side.
pub(super) trait Logic: Copy {
    /// Two adjacent rows call this with the same `pair`, so the work on it is done once.
    fn next<S: Simd>(self, cells: u32x8<S>, pair: [Sum<S>; 2], third: Sum<S>) -> u32x8<S>;
}

#[derive(Clone, Copy)]
pub(super) struct Life;

impl Logic for Life {
    /// A cell lives if its 3×3 block holds three, or holds four and the cell is alive.
    #[inline(always)]
    fn next<S: Simd>(self, cells: u32x8<S>, [a, b]: [Sum<S>; 2], third: Sum<S>) -> u32x8<S> {
        let (ones, carry) = (a.0 ^ b.0, a.0 & b.0);
        let odd_twos = a.1 ^ b.1 ^ carry;
        let one_or_two_twos = (a.1 ^ b.1) | (a.1 ^ carry);
        // Rounding the ones up to a two makes both three and four into exactly two twos.
        let rounded = ones | third.0;
        let two_twos = !(odd_twos ^ (third.1 ^ rounded)) & (one_or_two_twos ^ (third.1 & rounded));
        two_twos & ((ones ^ third.0) | cells)
    }
}

/// Any rule: for each count of the 3×3 block, a mask for births and a mask for where survival differs.
#[derive(Clone, Copy)]
pub(super) struct Table([[u32; 2]; 10]);

impl Table {
    pub fn new(rule: Rule) -> Self {
        let mask = |set: u16, count: usize| u32::from(set >> count & 1).wrapping_neg();
        Self(std::array::from_fn(|count| [mask(rule.birth, count), mask(rule.birth ^ rule.survival << 1, count)]))
    }
}

#[inline(always)]
fn pick<S: Simd>(bit: u32x8<S>, if_clear: u32x8<S>, if_set: u32x8<S>) -> u32x8<S> {
    if_clear ^ (bit & (if_clear ^ if_set))
}

impl Logic for Table {
    #[inline(always)]
    fn next<S: Simd>(self, cells: u32x8<S>, [a, b]: [Sum<S>; 2], third: Sum<S>) -> u32x8<S> {
        let (ones, carry) = add(a.0, b.0, third.0);
        let (partial, high) = add(a.1, b.1, third.1);
        let (twos, spill) = (partial ^ carry, partial & carry);
        let mut fate = [cells; 10];
        for (fate, [birth, differs]) in fate.iter_mut().zip(self.0) {
            *fate = (cells & differs) ^ birth;
        }
        let few = pick(twos, pick(ones, fate[0], fate[1]), pick(ones, fate[2], fate[3]));
        let many = pick(twos, pick(ones, fate[4], fate[5]), pick(ones, fate[6], fate[7]));
        pick(high & spill, pick(high ^ spill, few, many), pick(ones, fate[8], fate[9]))
    }
}

#[inline(always)]
fn across<S: Simd>(cells: u32x8<S>) -> Sum<S> {
    add(cells << 1, cells >> 1, cells)
}

#[inline(always)]
fn generation<S: Simd>(logic: impl Logic, cells: Window<S>) -> Window<S> {
    let [a, b, c, d] = [across(cells[0]), across(cells[1]), across(cells[2]), across(cells[3])];
    let above = (d.0.slide::<7>(d.0), d.1.slide::<7>(d.1));
    let below = (a.0.slide::<1>(a.0), a.1.slide::<1>(a.1));
    [
        logic.next(cells[0], [a, b], above),
        logic.next(cells[1], [a, b], c),
        logic.next(cells[2], [c, d], b),
        logic.next(cells[3], [c, d], below),
    ]
}

#[inline(always)]
fn load<S: Simd>(simd: S, rows: &Rows) -> Window<S> {
    let [a, b, c, d] = &rows.0;
    [u32x8::from_slice(simd, a), u32x8::from_slice(simd, b), u32x8::from_slice(simd, c), u32x8::from_slice(simd, d)]
}

#[inline(always)]
fn store<S: Simd>(window: Window<S>) -> Rows {
    Rows([*window[0], *window[1], *window[2], *window[3]])
}

#[inline(always)]
fn masked<S: Simd>(simd: S, cells: Window<S>, mask: &Rows) -> Window<S> {
    let mask = load(simd, mask);
    [cells[0] & mask[0], cells[1] & mask[1], cells[2] & mask[2], cells[3] & mask[3]]
}

const OWNED: [u32; 8] = {
    let row = ((1 << SIDE) - 1) << HALO;
    [row, row, row, row, row, row, row, 0]
};
const LAST_LANE: [u32; 8] = [0, 0, 0, 0, 0, 0, 0, !0];

/// Every tile of the plane. As a constant, it folds into the instructions.
pub(super) const PLANE_SHAPE: Shape = Shape {
    owned: Rows([OWNED; 4]),
    habitable: Rows([[!0; 8]; 4]),
    south: Rows([LAST_LANE, LAST_LANE, [0; 8], [0; 8]]),
    width: SIDE as u32,
    height: SIDE as usize,
    west_width: SIDE as u32,
    north_height: SIDE as usize,
};

/// One row of a tile, with the halo columns from the tiles on either side.
#[inline(always)]
fn wide_row([west, middle, east]: [&Rows; 3], row: usize, shape: &Shape) -> u32 {
    west.row(row) >> shape.west_width | middle.row(row) | east.row(row) << shape.width
}

/// A tile's cells with their halo, gathered without a branch.
#[inline(always)]
fn gather<S: Simd>(simd: S, all: &[Rows], own: &Rows, links: [u32; 8], shape: &Shape) -> Window<S> {
    let mut around = [own; 8];
    for (rows, link) in around.iter_mut().zip(links) {
        *rows = &all[link as usize];
    }
    let (north, south) = ([around[0], around[1], around[2]], [around[5], around[6], around[7]]);
    let south = [wide_row(south, shape.height % 2, shape), wide_row(south, 1 - shape.height % 2, shape)];
    let (west, east, south_rows) = (load(simd, around[3]), load(simd, around[4]), load(simd, &shape.south));
    let mut cells = load(simd, own);
    for i in 0..4 {
        let wide = cells[i] | west[i] >> shape.west_width | east[i] << shape.width;
        cells[i] = (wide & !south_rows[i]) | (south_rows[i] & south[i % 2]);
    }
    let north_rows = u32x8::from_slice(simd, &LAST_LANE);
    for i in 2..4 {
        cells[i] = (cells[i] & !north_rows) | (north_rows & wide_row(north, (shape.north_height + i).wrapping_sub(4), shape));
    }
    cells
}

/// A tile one generation on.
#[inline(always)]
pub(super) fn half_step<S: Simd>(simd: S, logic: impl Logic, all: &[Rows], own: &Rows, links: [u32; 8], shape: &Shape) -> Rows {
    store(masked(simd, generation(logic, gather(simd, all, own, links, shape)), &shape.owned))
}

/// What a step leaves behind for the scalar units, which would otherwise stand idle.
#[derive(Clone, Copy, Default)]
pub(super) struct Trace {
    /// The generation in the middle of the step.
    pub between: Rows,
    /// The cells that flipped: lane by lane over vectors 0 and 1, and over vectors 2 and 3.
    pub change: [[u32; 8]; 2],
}

impl Trace {
    /// In a tile of full height, the top and bottom pairs of rows are each one lane of `change`.
    #[inline(always)]
    pub fn edges(&self, before: &Rows, after: &Rows, shape: &Shape, full_height: bool) -> Edges {
        let flipped = |row| before.row(row) ^ after.row(row);
        let bottom = if full_height { self.change[1][6] } else { flipped(shape.height.wrapping_sub(2)) | flipped(shape.height - 1) };
        let mut any = 0;
        for pair in self.change.as_flattened().as_chunks::<2>().0 {
            any |= u64::from(pair[0]) | u64::from(pair[1]) << 32;
        }
        Edges { top: self.change[0][0], any: (any | any >> 32) as u32, bottom }
    }
}

/// A tile two generations on.
#[inline(always)]
pub(super) fn step<S: Simd>(simd: S, logic: impl Logic, all: &[Rows], own: &Rows, links: [u32; 8], shape: &Shape, trace: &mut Trace) -> Rows {
    let between = masked(simd, generation(logic, gather(simd, all, own, links, shape)), &shape.habitable);
    trace.between = store(masked(simd, between, &shape.owned));
    let after = masked(simd, generation(logic, between), &shape.owned);
    let before = load(simd, own);
    trace.change = [*((before[0] ^ after[0]) | (before[1] ^ after[1])), *((before[2] ^ after[2]) | (before[3] ^ after[3]))];
    store(after)
}
