//! Candidates that share no past with a parent, and so are run from generation 0. Each operator is a file.

mod source;

pub mod core;
pub mod mutation;
pub mod pieces;
pub mod predecessor;
pub mod previewed_core;
pub mod shifted_soup;
pub mod siting;
pub mod soup;

pub use source::{Attempt, Request, Source};
