//! A graphics card as the device of a search, through wgpu. `docs/dev/gpu.md` explains the method.
//!
//! **This crate is internal.** Its interface may change in any release. Programs should use the
//! `methuselah` crate.
//!
//! Its tests and its benchmark are in `methuselah-cli`, under the `gpu` feature, so that a plain
//! build never compiles wgpu.

mod adapter;
mod follower;
mod gpu;
mod link;
mod parcel;
mod portion;
mod previewer;
mod reply;
mod samples;
mod self_test;
mod shader;
mod twin;

pub use gpu::Gpu;
pub use samples::Samples;
pub use self_test::run as self_test;
pub use twin::Twin;
