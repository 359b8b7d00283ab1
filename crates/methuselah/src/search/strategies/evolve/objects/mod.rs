//! The room, and the things that can be put in it.

mod library;
mod object;
mod room;
mod rule_sample;

pub mod still_lifes;

pub use library::{Library, Shape, cells_of};
pub use object::{Object, hash};
pub use room::{REACH, Room, strips};
pub use rule_sample::RuleSample;
