//! What the rest of the program is told about a hunt and its islands.

use methuselah::Search;
use methuselah_run::text::{Number, count};
use serde::{Deserialize, Serialize};
use std::fmt;

/// An island's own account of itself, which nobody checks.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Status {
    pub island: String,
    /// This is false once the island has left the hunt. An island that is killed never says so.
    pub running: bool,
    pub threads: u32,
    /// The candidates that the island has tried, over all its sittings.
    pub evaluations: u64,
    /// The candidates that it has tried each second, in this sitting.
    pub rate: f64,
    /// The score of its best find.
    pub best: Option<Number>,
    /// Whether it tries only its own part of each parent's children. Only `evolve` does.
    #[serde(default)]
    pub divides_work: bool,
}

/// An island as it is seen from outside.
#[derive(Serialize)]
pub struct Sighting {
    #[serde(flatten)]
    pub status: Status,
    /// Whether it is running, and has been heard from lately.
    #[serde(rename = "active")]
    pub is_active: bool,
}

/// A hunt as it is seen from outside.
pub struct Survey {
    /// The active islands come first.
    pub islands: Vec<Sighting>,
    /// A search that holds the hunt's best finds, each of which has been measured again.
    pub verified: Search,
    /// The number of messages that were malformed or false.
    pub rejected: u64,
}

/// What an island has sent and received in one sitting.
#[derive(Clone, Default, Serialize)]
pub struct Migration {
    pub island: String,
    /// The finds that it has sent to the server.
    pub published: u64,
    /// The finds that it has measured and taken in.
    pub accepted: u64,
    /// The promising parents that it has sent. They are not counted as finds.
    pub parents_published: u64,
    pub parents_accepted: u64,
    /// The messages that were malformed or false.
    pub rejected: u64,
    /// The most islands that the work was divided among, counting this one.
    pub divided_among: u64,
    /// The finds that the server had not confirmed when the sitting ended.
    pub unsent: u64,
    pub messages_sent: u64,
    pub bytes_sent: u64,
    pub bytes_received: u64,
}

impl fmt::Display for Migration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "As island {} of the hunt, this search sent {} and took in {}. It rejected {}.",
            self.island,
            count(self.published, "find"),
            count(self.accepted, "find"),
            count(self.rejected, "message")
        )?;
        if self.unsent > 0 {
            let unsent = count(self.unsent, "find");
            write!(
                f,
                " It has yet to send {unsent}, which `methuselah resume` will do."
            )?;
        }
        Ok(())
    }
}
