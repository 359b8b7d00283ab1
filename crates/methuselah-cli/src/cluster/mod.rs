//! Many machines as islands of one hunt, over NATS JetStream. `docs/cluster.md` explains it.

#[cfg(not(feature = "cluster"))]
mod absent;
#[cfg(feature = "cluster")]
mod jetstream;
mod summary;

#[cfg(not(feature = "cluster"))]
pub use absent::{Address, Island, survey};
#[cfg(feature = "cluster")]
pub use jetstream::{Address, Island, survey};
pub use summary::{Migration, Survey, Terms};
