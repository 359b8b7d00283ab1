//! Running patterns and finding their exact fate. `docs/dev/engine.md` explains the method.
//!
//! There are three layers. `tiles` stores cells and steps them. `state` adds the ships that fly outside the tiles.
//! `engine` runs a state until `settle` has proved how it ends. `Measurer` and `Simulation` offer that to users.

mod census;
mod curve_marks;
mod engine;
mod fingerprint;
mod fixed_generations;
mod flight;
mod flying_cells;
mod known_endings;
mod measurement;
mod measurer;
mod populations;
mod settle;
mod simulation;
mod state;
mod tiles;

pub use curve_marks::CurveMarks;
#[cfg(test)]
pub(crate) use engine::unobserved;
pub(crate) use engine::{Engine, Estimate, Observer, Setting, Snapshot};
pub(crate) use fingerprint::scramble;
pub(crate) use fixed_generations::populations_at;
pub(crate) use flight::LEG;
pub use known_endings::{KnownEnding, KnownEndings};
pub(crate) use measurement::{FINGERPRINT_SPAN, Halt};
pub use measurement::{Limit, Measurement, Outcome};
pub use measurer::Measurer;
pub(crate) use settle::{growth_period, separate};
pub use simulation::Simulation;
pub use tiles::Gate;
pub(crate) use tiles::{Board, Preview, Rows, STRETCH, Strip, WINDOW_SIDE, take_lowest};

#[cfg(test)]
mod tests;
