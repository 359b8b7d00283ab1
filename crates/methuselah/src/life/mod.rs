//! Running patterns and finding their exact fate. `docs/lifespan.md` explains the method.

mod biography;
mod bounded;
mod cache;
mod catalogue;
mod census;
mod ending;
mod engine;
mod grid;
mod kernel;
mod logic;
mod lookout;
mod measurement;
mod measurer;
mod mover;
mod objects;
mod picture;
mod plane;
mod simd;
mod simulation;
mod state;
mod tile;
mod trail;
mod trend;
mod wide;
mod world;

pub(crate) use biography::{Biography, Divergence};
pub(crate) use cache::Cache;
pub(crate) use engine::{Engine, Setting};
pub use measurement::{Limit, Measurement, Outcome};
pub use measurer::Measurer;
pub use simulation::Simulation;

#[cfg(test)]
mod tests;
