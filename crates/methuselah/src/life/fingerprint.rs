//! The hash of all that a life leaves on the plane. Users store it, so it may never change.
//! `docs/dev/fingerprints.md` defines it.

use super::settle::{Ending, Mover};
use super::tiles::{View, World};
use crate::pattern::{Cell, Rect};
use std::num::NonZeroU64;

/// A ship's mean population is counted in this many parts of a cell. Every period up to 16 divides it.
const PARTS_OF_A_CELL: u64 = 720_720;

/// Mixes the bits of a number thoroughly. This is the finaliser of the random number generator SplitMix64.
pub(crate) fn scramble(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// A hash that is the same wherever the cells lie, and however they are turned or mirrored.
///
/// In each of the eight orientations, it adds up a hash of each cell's place in the bounding box. The least sum counts.
fn of_cells(cells: &[Cell]) -> u64 {
    let Some(bounds) = Rect::around(cells) else {
        return 0;
    };
    let hash =
        |across: i64, down: i64| scramble(((down as u64) << 32).wrapping_add(across as u64 + 1));
    let mut sums = [0u64; 8];
    for &(x, y) in cells {
        // These are the cell's distances from the four sides of the box.
        let left = x - bounds.left;
        let right = bounds.right - x;
        let top = y - bounds.top;
        let bottom = bounds.bottom - y;
        let from_corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
        for (corner, (across, down)) in from_corners.into_iter().enumerate() {
            sums[corner] = sums[corner].wrapping_add(hash(across, down));
            sums[corner + 4] = sums[corner + 4].wrapping_add(hash(down, across));
        }
    }
    sums.into_iter().min().unwrap_or(0)
}

/// Every cell that is ever alive in what stays behind.
fn envelope(ending: &Ending, like: &World) -> Vec<Cell> {
    let [even, odd] = &ending.ash;
    let mut envelope = even.clone();
    envelope.add(odd);
    for oscillator in ending.movers.iter().filter(|mover| !mover.is_ship()) {
        let cells: Vec<Cell> = oscillator.cells(oscillator.generation, like).collect();
        let mut world = like.isolate(&cells);
        for _ in 0..oscillator.cycle.period.div_ceil(2) {
            world.step();
            envelope.add(&world.cell_set(View::Previous));
            envelope.add(&world.cell_set(View::Now));
        }
    }
    envelope.cells().collect()
}

/// A ship's mean population in parts of a cell, rounded down.
fn mean_population(ship: &Mover) -> u64 {
    let period = ship.cycle.period;
    let populations = (0..period).map(|generation| u64::from(ship.population(generation)));
    PARTS_OF_A_CELL * populations.sum::<u64>() / period
}

/// The hash of an ending, which is the same in every phase. There is none if nothing is left.
pub(super) fn of_ash(ending: &Ending, period: u64, like: &World) -> Option<NonZeroU64> {
    let ships = ending.movers.iter().filter(|mover| mover.is_ship());
    let flying_cells: u64 = ships.map(mean_population).sum();
    let envelope = envelope(ending, like);
    if envelope.is_empty() && flying_cells == 0 {
        return None;
    }
    let mut hash = of_cells(&envelope);
    for number in [period, ending.ships(), flying_cells] {
        hash = scramble(hash ^ number);
    }
    NonZeroU64::new(hash.max(1))
}
