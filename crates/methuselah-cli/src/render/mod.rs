//! Pictures made of pixels: animated GIFs, and stills as PNG.

mod animation;
mod camera;
mod canvas;
mod frame;
mod png;

pub use animation::animation;
pub use png::png;
