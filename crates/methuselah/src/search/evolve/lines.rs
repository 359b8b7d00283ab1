//! The parents worth breeding from, and what has been tried with them.

use super::tune;
use super::worth::log2;
use crate::search::dice::Dice;
use crate::search::find::Find;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Each of the two memories of what has been tried holds up to twice this many entries.
const MEMORY: usize = 30_000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Line {
    pub find: Find,
    /// The id of the fresh pattern that it descends from.
    pub family: u64,
    /// Until it has been studied, a guess from its score. Then, the worth of the children that it still offers.
    pub promise: f64,
}

/// A bounded list of lines.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Pool(pub Vec<Line>);

impl Pool {
    /// Sorts by promise, less `crowding` for each doubling of the better lines of the same family.
    /// So one family cannot fill the pool, and weaker ones keep a chance.
    pub fn rank(&mut self, capacity: usize, crowding: f64) {
        self.0.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        let (mut seen, mut relatives) = (BTreeSet::new(), BTreeMap::<u64, f64>::new());
        let distinct = self.0.drain(..).filter(|line| seen.insert(line.find.measurement.fingerprint()));
        let mut ranked: Vec<(f64, Line)> = distinct
            .map(|line| {
                let count = relatives.entry(line.family).and_modify(|count| *count += 1.0).or_insert(1.0);
                (line.promise - crowding * log2(*count), line)
            })
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.0.extend(ranked.into_iter().take(capacity).map(|(_, line)| line));
    }

    /// The promise that a line needs to be worth offering.
    pub fn bar(&self, capacity: usize) -> f64 {
        if self.0.len() < capacity { f64::MIN } else { self.0.iter().map(|line| line.promise).fold(f64::MAX, f64::min) }
    }

    /// Removes up to `count` lines, mostly from the top.
    pub fn draw(&mut self, count: usize, dice: &mut Dice) -> Vec<Line> {
        let draws = 0..count.min(self.0.len());
        draws.map(|_| self.0.remove(if dice.chance(tune("GREED", 0.7)) { 0 } else { dice.rank(self.0.len()) })).collect()
    }
}

/// Counts by key, which forget what has not been touched for long.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Memory {
    recent: BTreeMap<u32, u32>,
    older: BTreeMap<u32, u32>,
}

impl Memory {
    pub fn count(&self, key: u64) -> u32 {
        let key = (key ^ key >> 32) as u32;
        self.recent.get(&key).or(self.older.get(&key)).copied().unwrap_or(0)
    }

    pub fn add(&mut self, key: u64) {
        self.recent.insert((key ^ key >> 32) as u32, self.count(key).saturating_add(1));
        if self.recent.len() >= MEMORY {
            self.older = std::mem::take(&mut self.recent);
        }
    }
}
