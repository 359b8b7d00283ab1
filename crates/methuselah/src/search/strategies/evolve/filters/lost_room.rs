//! Drops a child that has wrecked too much of the room to be a good parent.

use super::super::changes::SharedPast;
use super::super::population::JobLog;
use super::super::setup::Setup;
use super::super::tuning::Tuning;
use super::filter::{Filter, RunningChild, Verdict};
use crate::life::Engine;

enum LeastRoom {
    Cells(u32),
    /// It follows from the room that the child began with.
    OfItsOwn,
}

/// The cells that must be left of a room.
pub fn least_room(room: u32, tuning: &Tuning) -> u32 {
    let narrowed = (f64::from(room).sqrt() - tuning.most_size_lost).max(0.0);
    (f64::from(room) * tuning.kept_room).max(narrowed * narrowed).max(tuning.least_size.powi(2)) as u32
}

pub fn of_parent(_: &mut Engine, past: &SharedPast, setup: Setup) -> Box<dyn Filter> {
    Box::new(LeastRoom::Cells(least_room(past.site.room.area(), setup.tuning)))
}

pub fn of_root(_: &mut Engine, _: &SharedPast, _: Setup) -> Box<dyn Filter> {
    Box::new(LeastRoom::OfItsOwn)
}

/// Only when no room at all is left.
pub fn all(_: &mut Engine, _: &SharedPast, _: Setup) -> Box<dyn Filter> {
    Box::new(LeastRoom::Cells(1))
}

impl Filter for LeastRoom {
    fn look(&self, child: RunningChild, _: &mut JobLog, setup: Setup) -> Verdict {
        let least = match *self {
            Self::Cells(cells) => cells,
            Self::OfItsOwn => least_room(child.first_room, setup.tuning),
        };
        if child.room < least { Verdict::Drop } else { Verdict::LookAgainAt(child.engine.generation()) }
    }
}
