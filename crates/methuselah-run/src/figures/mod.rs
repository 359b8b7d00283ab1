//! A measured pattern, as JSON and as text.

mod fields;
mod lines;

pub use fields::{CensusEntry, Figures, named};
pub use lines::line;
