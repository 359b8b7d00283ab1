//! Late changes: what a parent's children add to it. Each public module is one kind of list.

mod list;
mod shared_past;
mod site;

pub mod common_objects;
pub mod endless;
pub mod fillings;
pub mod placements;

pub use list::{Change, ChangeKind, ChangeList};
pub use shared_past::SharedPast;
pub use site::Site;
