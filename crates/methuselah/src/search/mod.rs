//! Searching for methuselahs. In each step, a strategy makes candidates and measures them on a pool of engines, and
//! the archive keeps the best. `docs/dev/architecture.md` has the rules that keep this repeatable.

mod archive;
mod cache;
mod checkpoint;
pub mod device;
mod driver;
mod engine_pool;
mod find;
mod fitness;
mod formula;
mod generation;
#[cfg(feature = "tuning")]
pub(crate) mod job_times;
mod judging;
mod named;
mod options;
mod outline;
mod own_functions;
mod problem;
mod rng;
mod score;
mod share;
mod strategies;
mod symmetry;
mod tally;
mod unpacked;
pub mod variation;

pub use driver::{Budget, Search};
pub use find::Find;
pub use formula::Formula;
pub use generation::Generation;
pub use options::{Crossover, Objective, Operator, SearchOptions, Selection, Strategy};
#[cfg(feature = "tuning")]
pub use strategies::tuning_hooks;
pub use strategies::{Chromosome, Coverage, Promising};
pub use symmetry::Symmetry;
pub use unpacked::Unpacked;
