//! The bit-parallel arithmetic, written once for every instruction set.
//!
//! Everything here must be inlined into the dispatch point, or it is compiled without the vector
//! instructions. That is why there are plain loops where closures would be shorter.

use super::grid::Shape;
use super::tile::{HALO, Rows, SIDE, Tile};
use crate::pattern::Rule;
use fearless_simd::{prelude::*, u8x32, u32x8};

type Window<S> = [u32x8<S>; 4];

/// Each cell's two side neighbours summed (ones, twos), and the same with the cell itself.
#[derive(Clone, Copy)]
pub(super) struct Sums<S: Simd> {
    sides: [u32x8<S>; 2],
    whole: [u32x8<S>; 2],
}

#[inline(always)]
fn row_sums<S: Simd>(cells: u32x8<S>) -> Sums<S> {
    let (west, east) = (cells << 1, cells >> 1);
    let (ones, twos) = (west ^ east, west & east);
    Sums { sides: [ones, twos], whole: [ones ^ cells, twos | (ones & cells)] }
}

/// A rule as bit logic on the two-bit sums of the rows above, beside and below.
pub(super) trait Logic: Copy {
    fn next<S: Simd>(self, cells: u32x8<S>, above: [u32x8<S>; 2], sides: [u32x8<S>; 2], below: [u32x8<S>; 2]) -> u32x8<S>;
}

#[inline(always)]
fn full_add<S: Simd>(a: u32x8<S>, b: u32x8<S>, c: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

#[derive(Clone, Copy)]
pub(super) struct Life;

impl Logic for Life {
    #[inline(always)]
    fn next<S: Simd>(self, cells: u32x8<S>, above: [u32x8<S>; 2], sides: [u32x8<S>; 2], below: [u32x8<S>; 2]) -> u32x8<S> {
        let (ones, carry) = full_add(above[0], below[0], sides[0]);
        // Two or three neighbours means that exactly one of the four twos is set.
        let odd = above[1] ^ below[1] ^ sides[1] ^ carry;
        let one_pair = (above[1] | below[1]) ^ (sides[1] | carry);
        odd & one_pair & (ones | cells)
    }
}

/// Any rule: for each neighbour count, a mask for births and a mask for where survival differs.
#[derive(Clone, Copy)]
pub(super) struct Table([[u32; 2]; 9]);

impl Table {
    pub fn new(rule: Rule) -> Self {
        let mask = |set: u16, count: usize| u32::from(set >> count & 1).wrapping_neg();
        Self(std::array::from_fn(|count| [mask(rule.birth, count), mask(rule.birth ^ rule.survival, count)]))
    }
}

#[inline(always)]
fn pick<S: Simd>(bit: u32x8<S>, if_clear: u32x8<S>, if_set: u32x8<S>) -> u32x8<S> {
    if_clear ^ (bit & (if_clear ^ if_set))
}

impl Logic for Table {
    #[inline(always)]
    fn next<S: Simd>(self, cells: u32x8<S>, above: [u32x8<S>; 2], sides: [u32x8<S>; 2], below: [u32x8<S>; 2]) -> u32x8<S> {
        let (ones, carry) = full_add(above[0], below[0], sides[0]);
        let (partial, high) = full_add(above[1], below[1], sides[1]);
        let (twos, spill) = (partial ^ carry, partial & carry);
        let mut fate = [cells; 9];
        for (fate, [birth, differs]) in fate.iter_mut().zip(self.0) {
            *fate = (cells & differs) ^ birth;
        }
        let few = pick(twos, pick(ones, fate[0], fate[1]), pick(ones, fate[2], fate[3]));
        let many = pick(twos, pick(ones, fate[4], fate[5]), pick(ones, fate[6], fate[7]));
        pick(high & spill, pick(high ^ spill, few, many), fate[8])
    }
}

#[inline(always)]
fn generation<S: Simd>(logic: impl Logic, cells: Window<S>) -> Window<S> {
    let sums = [row_sums(cells[0]), row_sums(cells[1]), row_sums(cells[2]), row_sums(cells[3])];
    let above = [sums[3].whole[0].slide::<7>(sums[3].whole[0]), sums[3].whole[1].slide::<7>(sums[3].whole[1])];
    let below = [sums[0].whole[0].slide::<1>(sums[0].whole[0]), sums[0].whole[1].slide::<1>(sums[0].whole[1])];
    [
        logic.next(cells[0], above, sums[0].sides, sums[1].whole),
        logic.next(cells[1], sums[0].whole, sums[1].sides, sums[2].whole),
        logic.next(cells[2], sums[1].whole, sums[2].sides, sums[3].whole),
        logic.next(cells[3], sums[2].whole, sums[3].sides, below),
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

/// Byte by byte, since four vectors cannot overflow a byte.
#[inline(always)]
fn byte_counts<S: Simd>(cells: Window<S>) -> u8x32<S> {
    let mut counts = cells[0].to_bytes().count_ones();
    for vector in &cells[1..] {
        counts += vector.to_bytes().count_ones();
    }
    counts
}

/// The populations of two windows, with one reduction across the lanes.
#[inline(always)]
fn populations<S: Simd>(simd: S, first: Window<S>, second: Window<S>) -> [u32; 2] {
    let (first, second): (u32x8<S>, u32x8<S>) = (byte_counts(first).bitcast(), byte_counts(second).bitcast());
    let low_halves = u32x8::splat(simd, 0xffff);
    let pairs = ((first + (first >> 16)) & low_halves) | ((second + (second << 16)) & !low_halves);
    let both = ((pairs & 0x00ff_00ff) + ((pairs >> 8) & 0x00ff_00ff)).reduce_sum();
    [both & 0xffff, both >> 16]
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
fn gather<S: Simd>(simd: S, tiles: &[Tile], tile: &Tile, buffer: usize, shape: &Shape) -> Window<S> {
    let mut around = [&tile.buffers[buffer]; 8];
    for (rows, link) in around.iter_mut().zip(tile.links) {
        *rows = &tiles[link as usize].buffers[buffer];
    }
    let (north, south) = ([around[0], around[1], around[2]], [around[5], around[6], around[7]]);
    let south = [wide_row(south, shape.height % 2, shape), wide_row(south, 1 - shape.height % 2, shape)];
    let (west, east, south_rows) = (load(simd, around[3]), load(simd, around[4]), load(simd, &shape.south));
    let mut cells = load(simd, &tile.buffers[buffer]);
    for i in 0..4 {
        cells[i] = cells[i] | west[i] >> shape.west_width | east[i] << shape.width | (south_rows[i] & south[i % 2]);
    }
    for i in 2..4 {
        cells[i] |= u32x8::from_slice(simd, &LAST_LANE) & wide_row(north, (shape.north_height + i).wrapping_sub(4), shape);
    }
    cells
}

/// A tile one generation on.
#[inline(always)]
pub(super) fn half_step<S: Simd>(simd: S, logic: impl Logic, tiles: &[Tile], tile: &Tile, buffer: usize, shape: &Shape) -> Rows {
    store(masked(simd, generation(logic, gather(simd, tiles, tile, buffer, shape)), &shape.owned))
}

/// What a step did to a tile.
pub(super) struct Stepped {
    pub rows: Rows,
    pub population: [u32; 2],
    pub changed: bool,
    /// For each direction, all ones if cells in that neighbour's halo changed.
    pub reaches: [u32; 8],
}

/// A tile two generations on.
#[inline(always)]
pub(super) fn step<S: Simd>(simd: S, logic: impl Logic, tiles: &[Tile], tile: &Tile, buffer: usize, shape: &Shape) -> Stepped {
    let between = masked(simd, generation(logic, gather(simd, tiles, tile, buffer, shape)), &shape.habitable);
    let after = masked(simd, generation(logic, between), &shape.owned);
    let before = load(simd, &tile.buffers[buffer]);
    let change = [before[0] ^ after[0], before[1] ^ after[1], before[2] ^ after[2], before[3] ^ after[3]];
    let any = change[0] | change[1] | change[2] | change[3];
    let any = any | any.slide::<4>(any);
    let any = any | any.slide_within_blocks::<2>(any);
    let any = any | any.slide_within_blocks::<1>(any);
    let change = store(change);
    let top = change.row(0) | change.row(1);
    let bottom = change.row(shape.height.wrapping_sub(2)) | change.row(shape.height - 1);
    Stepped {
        rows: store(after),
        population: populations(simd, after, masked(simd, between, &shape.owned)),
        changed: any[0] != 0,
        reaches: reaches(simd, top, any[0], bottom, shape.width),
    }
}

/// Which neighbours see a change, from the changed columns of the top two, all, and the bottom two rows.
#[inline(always)]
pub(super) fn reaches<S: Simd>(simd: S, top: u32, any: u32, bottom: u32, width: u32) -> [u32; 8] {
    let (west, east) = (3 << HALO, 3 << width);
    let (none, all) = (u32x8::splat(simd, 0), u32x8::splat(simd, !0));
    let seen = (u32x8::from_slice(simd, &[west, !0, east, 0, 0, 0, 0, 0]) & top)
        | (u32x8::from_slice(simd, &[0, 0, 0, west, east, 0, 0, 0]) & any)
        | (u32x8::from_slice(simd, &[0, 0, 0, 0, 0, west, !0, east]) & bottom);
    *seen.simd_eq(none).select(none, all)
}
