//! Proving how a pattern ends, on the plane and on a grid.

mod catalogue;
mod ending;
mod grid;
mod growth;
mod hashes;
mod lanes;
mod mover;
mod objects;
mod plane;
mod replay_points;
mod replicator;
mod trend;

pub(crate) use catalogue::{Catalogue, SMALL_PERIOD};
pub(crate) use ending::Ending;
pub(crate) use hashes::Hashes;
pub(crate) use mover::{Cycle, Mover, Track};
pub(crate) use objects::{REACH, separate, separate_unless};
pub(crate) use replay_points::ReplayPoints;
pub(super) use trend::has_risen_throughout;
pub(crate) use trend::{MAX_PERIOD, growth_period};
