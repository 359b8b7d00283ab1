//! Stepping one tile as four 256-bit vectors, for every instruction set but AVX-512, which `wide` serves.
//!
//! Everything here must be inlined into the dispatch point, or it is compiled without the vector
//! instructions. That is why there are plain loops where closures would be shorter.

use super::grid::TileShape;
use super::logic::{Logic, across};
use super::tile::{Edges, HALO, Rows, SIDE};
use fearless_simd::{prelude::*, u32x8};

type Window<S> = [u32x8<S>; 4];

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
    let [a, c, b, d] = &rows.0;
    [u32x8::from_slice(simd, a), u32x8::from_slice(simd, b), u32x8::from_slice(simd, c), u32x8::from_slice(simd, d)]
}

#[inline(always)]
fn store<S: Simd>(window: Window<S>) -> Rows {
    Rows([*window[0], *window[2], *window[1], *window[3]])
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
const LAST_OWNED_LANE: [u32; 8] = [0, 0, 0, 0, 0, 0, !0, 0];
const LAST_LANE: [u32; 8] = [0, 0, 0, 0, 0, 0, 0, !0];

/// Every tile of the plane. As a constant, it folds into the instructions.
pub(crate) const PLANE_SHAPE: TileShape = TileShape {
    owned: Rows([OWNED; 4]),
    habitable: Rows([[!0; 8]; 4]),
    south: Rows([LAST_LANE, [0; 8], LAST_LANE, [0; 8]]),
    bottom: Rows([[0; 8], LAST_OWNED_LANE, [0; 8], LAST_OWNED_LANE]),
    reaches: super::wide::reaches(SIDE as usize),
    width: SIDE as u32,
    height: SIDE as usize,
    west_width: SIDE as u32,
    north_height: SIDE as usize,
};

/// One row of a tile, with the halo columns from the tiles on either side.
#[inline(always)]
fn wide_row([west, middle, east]: [&Rows; 3], row: usize, shape: &TileShape) -> u32 {
    west.row(row) >> shape.west_width | middle.row(row) | east.row(row) << shape.width
}

/// A tile's cells with their halo, gathered without a branch.
#[inline(always)]
fn gather<S: Simd>(simd: S, all: &[Rows], own: &Rows, links: [u32; 8], shape: &TileShape) -> Window<S> {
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
    cells[2] = (cells[2] & !north_rows) | (north_rows & wide_row(north, shape.north_height.wrapping_sub(2), shape));
    cells[3] = (cells[3] & !north_rows) | (north_rows & wide_row(north, shape.north_height - 1, shape));
    cells
}

/// A tile one generation on.
#[inline(always)]
pub(crate) fn half_step<S: Simd>(
    simd: S,
    logic: impl Logic,
    all: &[Rows],
    own: &Rows,
    links: [u32; 8],
    shape: &TileShape,
) -> Rows {
    store(masked(simd, generation(logic, gather(simd, all, own, links, shape)), &shape.owned))
}

/// What a step leaves behind for the scalar units, which would otherwise stand idle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trace {
    /// The generation in the middle of the step.
    pub between: Rows,
    /// The cells that flipped: lane by lane over vectors 0 and 1, and over vectors 2 and 3.
    pub change: [[u32; 8]; 2],
}

impl Trace {
    /// In a tile of full height, the top and bottom pairs of rows are each one lane of `change`.
    #[inline(always)]
    pub fn edges(&self, before: &Rows, after: &Rows, shape: &TileShape, full_height: bool) -> Edges {
        let flipped = |row| before.row(row) ^ after.row(row);
        let bottom = if full_height {
            self.change[1][6]
        } else {
            flipped(shape.height.wrapping_sub(2)) | flipped(shape.height - 1)
        };
        let mut any = 0;
        for pair in self.change.as_flattened().as_chunks::<2>().0 {
            any |= u64::from(pair[0]) | u64::from(pair[1]) << 32;
        }
        Edges { top: self.change[0][0], any: (any | any >> 32) as u32, bottom }
    }
}

/// A tile two generations on.
#[inline(always)]
pub(crate) fn step<S: Simd>(
    simd: S,
    logic: impl Logic,
    all: &[Rows],
    own: &Rows,
    links: [u32; 8],
    shape: &TileShape,
    trace: &mut Trace,
) -> Rows {
    let between = masked(simd, generation(logic, gather(simd, all, own, links, shape)), &shape.habitable);
    trace.between = store(masked(simd, between, &shape.owned));
    let after = masked(simd, generation(logic, between), &shape.owned);
    let before = load(simd, own);
    trace.change =
        [*((before[0] ^ after[0]) | (before[1] ^ after[1])), *((before[2] ^ after[2]) | (before[3] ^ after[3]))];
    store(after)
}
