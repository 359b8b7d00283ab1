mod address;
mod courier;
mod hub;
mod island;
mod messages;
mod survey;

pub use address::Address;
pub use island::Island;
pub use survey::survey;
