//! Prepared parents, by key. Keeping them saves running each again from generation 0,
//! and changes nothing else.

use super::super::population::{Niches, Parent};
use super::super::tuning::Tuning;
use super::prepared::Prepared;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The cache holds at most this many bytes between steps.
const MOST_BYTES: usize = 192 << 20;
/// It is trimmed to this many, so that it need not be trimmed at every step.
const TRIMMED_BYTES: usize = MOST_BYTES / 8 * 7;

struct Entry {
    prepared: Arc<Prepared>,
    /// What it held when it was put in.
    bytes: usize,
}

#[derive(Default)]
pub struct PreparedCache {
    entries: FxHashMap<u64, Entry>,
    bytes: usize,
}

impl PreparedCache {
    fn get(&self, key: u64) -> Option<&Arc<Prepared>> {
        self.entries.get(&key).map(|entry| &entry.prepared)
    }

    /// The parent itself. If it has had no tries,
    /// whatever has its key is a variant that it has replaced.
    pub fn own(&self, parent: &Parent) -> Option<&Arc<Prepared>> {
        self.get(parent.key).filter(|_| parent.effort.tries > 0)
    }

    /// The parent that this one was bred from, or a variant of that.
    pub fn bred_from(&self, parent: &Parent) -> Option<&Prepared> {
        self.get(parent.bred_from?).map(Arc::as_ref)
    }

    pub fn insert(&mut self, key: u64, prepared: Arc<Prepared>) {
        self.remove(key);
        let bytes = prepared.bytes();
        self.bytes += bytes;
        self.entries.insert(key, Entry { prepared, bytes });
    }

    fn remove(&mut self, key: u64) {
        if let Some(entry) = self.entries.remove(&key) {
            self.bytes -= entry.bytes;
        }
    }

    /// For each entry, the best place in any niche of a parent that needs it.
    fn ranks(&self, niches: &Niches, tuning: &Tuning) -> FxHashMap<u64, usize> {
        let unneeded = self.entries.keys().map(|&key| (key, usize::MAX));
        let mut ranks: FxHashMap<u64, usize> = unneeded.collect();
        for (id, niche) in niches.iter() {
            for (rank, parent) in niche.in_order(id.pace(tuning)).into_iter().enumerate() {
                let needed = match self.own(parent) {
                    Some(_) => Some(parent.key),
                    None => parent.bred_from,
                };
                if let Some(best) = needed.and_then(|key| ranks.get_mut(&key)) {
                    *best = rank.min(*best);
                }
            }
        }
        ranks
    }

    /// Makes the cache small enough, and keeps what the first parents of each niche will need.
    pub fn trim(&mut self, niches: &Niches, tuning: &Tuning) {
        if self.bytes <= MOST_BYTES {
            return;
        }
        let ranks = self.ranks(niches, tuning);
        let mut keys: Vec<u64> = ranks.keys().copied().collect();
        keys.sort_by_cached_key(|key| ranks[key]);
        while self.bytes > TRIMMED_BYTES
            && let Some(least_needed) = keys.pop()
        {
            self.remove(least_needed);
        }
    }
}
