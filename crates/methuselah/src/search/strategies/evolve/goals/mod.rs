//! What is sought: how a child is run, and what a moment of its life promises.

mod child_run;
mod death_preview;
mod diehard;
mod goal;
mod long_life;

pub use child_run::{ChildRun, Moment};
#[cfg(test)]
pub use death_preview::{Foresight, preview_death};
pub use diehard::Diehard;
pub use goal::{End, Goal};
pub use long_life::{LongLife, Projection};
