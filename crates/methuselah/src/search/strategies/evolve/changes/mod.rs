//! Late changes: what a parent's children add to it.

mod list;
mod previews;
mod shared_past;
mod site;

pub mod endless;
pub mod fillings;
pub mod placements;

pub use list::{Change, ChangeKind, ChangeList, Changes, Order};
pub use previews::Previews;
pub use shared_past::SharedPast;
pub use site::Site;
