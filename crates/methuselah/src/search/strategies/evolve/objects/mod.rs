//! The room, and the things that can be put in it.

mod clusters;
mod library;
mod margin;
mod object;
mod precursors;
mod room;
mod rule_sample;
mod shape;

pub mod still_lifes;

pub use clusters::{Clusters, LARGEST_CLUSTER, LEAST_CLUSTER, grow_cluster};
pub use library::Library;
pub(crate) use margin::Margin;
pub use object::{Object, hash, next_generation};
pub use room::{REACH, Room, strips};
pub use rule_sample::RuleSample;
pub use shape::{Shape, cells_of};
