//! Doing the jobs of a step. Each reads the state as it was before the step, so their order changes nothing.

pub mod conclusion;
pub mod context;
pub mod fresh;
pub mod prepared;
pub mod prepared_cache;
pub mod result;
pub mod roots;
pub mod trials;
#[cfg(feature = "tuning")]
pub mod tried;
pub mod visits;
