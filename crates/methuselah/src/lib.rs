#![warn(missing_docs)]
#![allow(dead_code)]
mod error;
mod life;
mod pattern;
pub use error::Error;
pub use life::{Limit, Measurement, Measurer, Outcome, Simulation};
pub use pattern::{Format, Pattern, PatternFile, Rule, Universe};
