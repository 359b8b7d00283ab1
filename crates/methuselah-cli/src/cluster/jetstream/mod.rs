mod address;
mod connection;
mod courier;
mod hub;
mod island;
mod mailbox;
mod messages;
mod roster;
mod survey;

pub use address::Address;
pub use island::Island;
pub use survey::survey;
