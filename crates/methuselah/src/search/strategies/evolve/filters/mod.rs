//! What drops a child early. A filter only chooses what is run, and never gives a figure.

mod filter;

pub mod deadline;
pub mod known_history;
pub mod lost_room;
pub mod regular_growth;

pub use filter::{Filter, FilterKind, RunningChild, Verdict};
