//! The parents worth breeding from, and what has been tried with them.

use super::worth::{SCHOOLS, log2};
use crate::search::find::Find;
use crate::search::rng::Rng;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Each of the two memories of what has been tried holds up to twice this many entries.
const MEMORY: usize = 30_000;
/// The chance that a draw takes the best line. Otherwise any may be taken, by its rank.
const GREED: f64 = 0.8;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Line {
    pub find: Find,
    /// The id of the fresh pattern that it descends from.
    pub family: u64,
    /// The worth to each school of the children that it is expected to offer.
    pub promise: [f64; SCHOOLS],
}

/// A bounded list of lines.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Pool(pub Vec<Line>);

impl Pool {
    /// The lines' places by promise, less `crowding` for each doubling of the better lines of the
    /// same family. So one family cannot fill the pool, and weaker ones keep a chance.
    fn ranking(&self, school: usize, crowding: f64) -> Vec<usize> {
        let mut ranked: Vec<(f64, usize)> = self.0.iter().map(|line| line.promise[school]).zip(0..).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut histories, mut relatives) = (BTreeSet::new(), BTreeMap::<u64, f64>::new());
        ranked.retain(|&(_, place)| histories.insert(self.0[place].find.measurement.fingerprint()));
        for (promise, place) in &mut ranked {
            *promise -= crowding
                * log2(*relatives.entry(self.0[*place].family).and_modify(|count| *count += 1.0).or_insert(1.0));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, place)| place).collect()
    }

    /// Keeps the `capacity` lines that stand highest in any school.
    pub fn trim(&mut self, capacity: usize, crowding: f64) {
        let mut standing = vec![usize::MAX; self.0.len()];
        for school in 0..SCHOOLS {
            self.ranking(school, crowding)
                .into_iter()
                .zip(0..)
                .for_each(|(place, rank)| standing[place] = standing[place].min(rank));
        }
        let mut lines: Vec<(usize, Line)> =
            standing.into_iter().zip(self.0.drain(..)).filter(|&(rank, _)| rank < usize::MAX).collect();
        lines.sort_by_key(|&(rank, _)| rank);
        self.0.extend(lines.into_iter().take(capacity).map(|(_, line)| line));
    }

    /// The promise that a fresh line needs to be worth offering.
    pub fn bar(&self, capacity: usize) -> f64 {
        if self.0.len() < capacity {
            f64::MIN
        } else {
            self.0.iter().map(|line| line.promise[0]).fold(f64::MAX, f64::min)
        }
    }

    /// Removes up to `count` lines, mostly the school's best.
    pub fn draw(&mut self, count: usize, school: usize, crowding: f64, rng: &mut Rng) -> Vec<Line> {
        let mut ranking = self.ranking(school, crowding);
        let draws = 0..count.min(ranking.len());
        let places = draws.map(|_| ranking.remove(if rng.chance(GREED) { 0 } else { rng.rank(ranking.len()) }));
        let drawn: Vec<Line> = places.map(|place| self.0[place].clone()).collect();
        self.0.retain(|line| drawn.iter().all(|other| other.find.id != line.find.id));
        drawn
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
