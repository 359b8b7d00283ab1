use super::super::changes::SharedPast;
use super::super::population::JobLog;
use super::super::setup::{Part, Setup};
use crate::life::Engine;

#[derive(Clone, Copy)]
pub struct RunningChild<'a> {
    pub engine: &'a Engine,
    /// The generation in which it left the shared past.
    pub since: u64,
    /// The cells of room that it had then, and has now.
    pub first_room: u32,
    pub room: u32,
}

pub enum Verdict {
    /// Its moments so far still count.
    Drop,
    /// It will never end, and nor would any child of it.
    Endless,
    /// At the end of the first leg that reaches this generation.
    LookAgainAt(u64),
}

/// For the children of one shared past. It may go only by a child's cells and the log, and never by the engine's
/// insides, which differ between machines.
pub trait Filter: Part {
    /// Is first called before the child has run.
    fn look(&self, child: RunningChild, log: &mut JobLog, setup: Setup) -> Verdict;
}

pub type FilterKind = fn(&SharedPast) -> Box<dyn Filter>;
