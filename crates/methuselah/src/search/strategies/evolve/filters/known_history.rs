//! Drops a child whose population curve shows that it has become a history which another child has had.

use super::super::changes::SharedPast;
use super::super::population::{JobLog, PopulationCurve};
use super::super::setup::Setup;
use super::filter::{Filter, RunningChild, Verdict};

struct KnownHistory;

pub fn filter(_: &SharedPast) -> Box<dyn Filter> {
    Box::new(KnownHistory)
}

impl Filter for KnownHistory {
    /// It looks again whenever the child's age has trebled.
    fn look(&self, RunningChild { engine, since, .. }: RunningChild, log: &mut JobLog, setup: Setup) -> Verdict {
        let (now, first) = (engine.generation(), since + setup.tuning.first_look_up);
        let curve = PopulationCurve::until(now, engine, since, setup.tuning);
        // Where the population is level, the engine may or may not have proved the end already.
        if now < first || !curve.is_changing() {
            return Verdict::LookAgainAt(first);
        }
        match curve.landmark() {
            Some((hash, _)) if !log.is_new(hash, 0) => Verdict::Drop,
            _ => Verdict::LookAgainAt(since + 3 * (now - since)),
        }
    }
}
