//! The program, as its users run it.

mod assignment;
#[path = "../common/mod.rs"]
mod common;
mod comparing;
mod deadlines;
mod exhaustive;
mod going_on;
mod golly;
mod hunting;
mod known;
mod many_patterns;
mod passing_on;
mod patterns;
mod pictures;
mod progress;
mod readme;
mod records;
mod recovery;
mod released;
mod runs;
mod searching;

use common::Desk;

const ACORN: &str = "bo$3bo$2o2b3o!";
const STRATEGIES: [&str; 3] = ["evolve", "classic", "random"];
