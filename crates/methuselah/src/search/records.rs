//! The best finds so far, and their ancestors.

use super::find::Find;
use super::problem::Problem;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const TOP_FINDS: usize = 20;
/// Beyond this many cells in all, which only large dense boxes reach, the weakest cell counts are dropped.
const ARCHIVE_CELLS: u64 = 1_000_000;
/// A line of descent is kept this many steps back, or until it holds this many cells.
const ANCESTRY_STEPS: usize = 40;
const ANCESTRY_CELLS: u64 = 8192;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Records {
    /// Best first, and one for each history.
    pub top: Vec<Find>,
    pub by_cells: BTreeMap<u64, Find>,
    /// Former parents, by id.
    ancestors: BTreeMap<u64, Find>,
}

/// A higher score is better, and then fewer cells.
fn merit(find: &Find, problem: &Problem) -> Option<(u64, Reverse<u64>)> {
    Some((problem.score(&find.measurement)?, Reverse(find.pattern.population())))
}

impl Records {
    fn enters_top(&self, find: &Find, problem: &Problem) -> bool {
        merit(find, problem) > self.top.get(TOP_FINDS - 1).and_then(|last| merit(last, problem))
    }

    fn enters_archive(&self, find: &Find, problem: &Problem) -> bool {
        merit(find, problem) > self.by_cells.get(&find.pattern.population()).and_then(|holder| merit(holder, problem))
    }

    pub fn might_keep(&self, find: &Find, problem: &Problem) -> bool {
        self.enters_top(find, problem) || self.enters_archive(find, problem)
    }

    /// Returns whether the find brings a new history to the top list.
    pub fn consider(&mut self, find: &Find, problem: &Problem) -> bool {
        if self.enters_archive(find, problem) {
            self.by_cells.insert(find.pattern.population(), find.clone());
        }
        if !self.enters_top(find, problem) {
            return false;
        }
        let variant =
            self.top.iter().position(|other| other.measurement.fingerprint() == find.measurement.fingerprint());
        match variant {
            Some(place) if merit(find, problem) > merit(&self.top[place], problem) => self.top[place] = find.clone(),
            Some(_) => {}
            None => self.top.push(find.clone()),
        }
        self.top.sort_by_key(|find| Reverse(merit(find, problem)));
        self.top.truncate(TOP_FINDS);
        variant.is_none()
    }

    pub fn remember(&mut self, parent: &Find) {
        self.ancestors.entry(parent.id).or_insert_with(|| parent.clone());
    }

    /// The first parent, its first parent, and so on.
    pub fn ancestry<'a>(&'a self, find: &'a Find) -> impl Iterator<Item = &'a Find> {
        let mut cells = 0;
        let line = std::iter::successors(Some(find), |child| self.ancestors.get(child.parents.first()?));
        line.skip(1).take(ANCESTRY_STEPS).take_while(move |ancestor| {
            let within = cells < ANCESTRY_CELLS;
            cells += ancestor.pattern.population();
            within
        })
    }

    /// Forgets what neither the records nor the `living` need, so that memory stays flat.
    pub fn tidy<'a>(&mut self, living: impl Iterator<Item = &'a Find>, problem: &Problem) {
        let mut cells: u64 = self.by_cells.keys().sum();
        while cells > ARCHIVE_CELLS {
            let weakest =
                self.by_cells.iter().min_by_key(|(_, find)| merit(find, problem)).map_or(0, |(&count, _)| count);
            self.by_cells.remove(&weakest);
            cells -= weakest;
        }
        let mut needed = BTreeSet::new();
        living.for_each(|find| needed.extend(self.ancestry(find).map(Find::id)));
        self.top.iter().chain(self.by_cells.values()).for_each(|find| needed.extend(self.ancestry(find).map(Find::id)));
        self.ancestors.retain(|id, _| needed.contains(id));
    }
}
