use super::super::changes::{Change, SharedPast};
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
    /// Whether a change is worth running at all.
    fn passes(&self, _change: &Change, _log: &mut JobLog, _setup: Setup) -> bool {
        true
    }

    /// Is first called before the child has run.
    fn look(&self, _child: RunningChild, _log: &mut JobLog, _setup: Setup) -> Verdict {
        Verdict::LookAgainAt(u64::MAX)
    }

    /// About how much memory it holds.
    fn bytes(&self) -> usize {
        0
    }
}

/// Makes a filter. It may use the engine to run the shared past further.
pub type FilterKind = fn(&mut Engine, &SharedPast, Setup) -> Box<dyn Filter>;
