//! Storing cells in tiles, and stepping them. Nothing here knows how a pattern ends.

mod board;
mod cell_set;
mod grid;
mod logic;
mod narrow;
mod preview;
pub(crate) mod simd;
mod tile;
mod wide;
mod world;

pub(crate) use board::Board;
pub(crate) use cell_set::CellSet;
pub(crate) use preview::{Preview, STRETCH, WINDOW_SIDE};
pub(crate) use tile::{FIRST_TILE, Rows, take_lowest};
pub(crate) use world::{Strip, View, World};
