//! Comparing the values of some options, over repeated seeds at an equal budget, and what can fairly be said of them.

mod charts;
mod plan;
mod results;
mod statistics;
mod tables;
mod trial;

pub use plan::{Plan, Varied, combinations, split_values};
pub use results::Comparison;
