//! Running patterns and finding their exact fate. `docs/lifespan.md` explains the method.

mod biography;
mod cache;
mod census;
mod engine;
mod lookout;
mod measurement;
mod measurer;
mod settle;
mod simulation;
mod state;
mod tiles;

pub(crate) use biography::{Biography, Divergence};
pub(crate) use cache::Cache;
pub(crate) use engine::{Engine, Setting};
pub use measurement::{Limit, Measurement, Outcome};
pub use measurer::Measurer;
pub use simulation::Simulation;

#[cfg(test)]
mod tests;
