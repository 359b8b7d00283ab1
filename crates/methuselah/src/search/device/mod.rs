//! What a search asks of a GPU, as plain data. `docs/dev/gpu.md` explains the method.
//!
//! The library has no device of its own. A program gives it one, from the `methuselah-gpu` crate. A
//! device only chooses what to run, and never gives a figure.

mod choice;
mod cohort;
mod interface;
#[cfg(any(test, feature = "tuning"))]
mod one_core;
mod previews;
mod tiles;

pub use choice::UNSEEN_GENERATIONS;
pub(super) use choice::longest;
pub use cohort::{Cohort, Fate, Return, Scene, Terms, Trace};
pub use interface::{Device, Pending};
#[cfg(any(test, feature = "tuning"))]
pub use one_core::OneCore;
pub use previews::{Glimpse, Previews, Surroundings, WindowRows};
pub use tiles::{TILE_SIDE, Tile, Tiles, WORLD_TILES};
