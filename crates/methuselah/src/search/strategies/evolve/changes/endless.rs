//! The library's placements, and then every other still life that fits near the front.

use super::super::population::Cursor;
use super::super::setup::Setup;
use super::super::tuning::Pace;
use super::fillings::Fillings;
use super::list::{Change, ChangeList};
use super::placements;
use super::site::Site;
use crate::search::rng::Rng;
use std::ops::Range;
use std::sync::OnceLock;

struct LibraryThenFillings {
    placements: Box<dyn ChangeList>,
    /// Few parents get so far.
    fillings: OnceLock<Fillings>,
}

pub fn list(site: &Site, pace: Pace, rng: Rng, setup: Setup) -> Box<dyn ChangeList> {
    Box::new(LibraryThenFillings { placements: placements::list(site, pace, rng, setup), fillings: OnceLock::new() })
}

impl ChangeList for LibraryThenFillings {
    fn take(&self, numbers: Range<usize>, cursor: &mut Cursor, site: &Site, setup: Setup) -> Vec<Change> {
        let has_reached_fillings = *cursor != Cursor::default();
        let mut changes =
            if has_reached_fillings { Vec::new() } else { self.placements.take(numbers.clone(), cursor, site, setup) };
        let next_filling = |_| {
            let fillings = self
                .fillings
                .get_or_init(|| Fillings::new(site, setup.tuning.breeding_filling_cells, setup.problem.setting));
            fillings.next(cursor, |object| !setup.sample.library.has(object, usize::MAX))
        };
        changes.extend((changes.len()..numbers.len()).map_while(next_filling).map(Change::Object));
        changes
    }

    fn bytes(&self) -> usize {
        self.placements.bytes() + self.fillings.get().map_or(0, Fillings::bytes)
    }
}
