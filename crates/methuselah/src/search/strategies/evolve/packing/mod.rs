//! Running time backwards with a SAT solver: to pack a pattern into its box, and to find a predecessor.
//!
//! Each search of the solver is limited by its conflicts, and so gives the same answer on every machine.

mod clauses;
mod packer;
mod past;

pub use packer::Packer;
pub use past::{Past, history};
