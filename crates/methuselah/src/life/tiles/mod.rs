//! Storing cells in tiles, and stepping them. Nothing here knows how a pattern ends.

mod cell_set;
mod grid;
mod logic;
mod narrow;
pub(crate) mod simd;
mod tile;
mod wide;
mod world;

pub(crate) use cell_set::CellSet;
pub(crate) use tile::{FIRST_TILE, Rows};
pub(crate) use world::{Strip, View, World};
