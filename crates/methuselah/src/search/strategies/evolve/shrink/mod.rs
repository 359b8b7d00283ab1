//! Finding a form of a given pattern that keeps to tighter limits.
//!
//! Each of its first generations is a form. A form is made smaller by replacing some of its cells with a small random
//! cluster that grows into the same thing. Forms that still stick out are packed by a predecessor, or cropped.

mod forms;
mod replacements;
mod shrinking;

pub use shrinking::Shrinking;
