//! Searching for methuselahs. A strategy proposes a batch, the lab measures it, and the records keep the best.

mod classic;
mod driver;
mod evolve;
mod find;
mod generation;
mod lab;
mod options;
mod problem;
mod random;
mod records;
mod rng;
mod selection;

pub use driver::{Budget, Search};
pub use find::{Find, Operator};
pub use generation::Generation;
pub use options::{Objective, SearchOptions, Selection, Strategy};
