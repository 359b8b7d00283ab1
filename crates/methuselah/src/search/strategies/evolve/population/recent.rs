//! Remembering the latest of many keys, so that memory stays level.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::VecDeque;

/// The last `CAPACITY` different keys, each with the highest value that it has come with.
#[derive(Default)]
pub struct Recent<const CAPACITY: usize> {
    oldest_first: VecDeque<u64>,
    values: FxHashMap<u64, u32>,
}

impl<const CAPACITY: usize> Recent<CAPACITY> {
    pub fn get(&self, key: u64) -> Option<u32> {
        self.values.get(&key).copied()
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (u64, u32)> {
        self.oldest_first.iter().map(|key| (*key, self.values[key]))
    }

    pub fn insert(&mut self, key: u64, value: u32) {
        let kept = self.values.entry(key).or_insert_with(|| {
            self.oldest_first.push_back(key);
            value
        });
        *kept = value.max(*kept);
        if self.oldest_first.len() > CAPACITY {
            self.oldest_first.pop_front().map(|oldest| self.values.remove(&oldest));
        }
    }
}

impl<const CAPACITY: usize> Serialize for Recent<CAPACITY> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, const CAPACITY: usize> Deserialize<'de> for Recent<CAPACITY> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut recent = Self::default();
        Vec::deserialize(deserializer)?.into_iter().for_each(|(key, value)| recent.insert(key, value));
        Ok(recent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recent_keys_keep_their_highest_value_until_they_are_the_oldest() {
        let mut recent = Recent::<3>::default();
        [(1, 5), (2, 5), (2, 7), (3, 1), (2, 6), (4, 0)].into_iter().for_each(|(key, value)| recent.insert(key, value));
        let stored: Recent<3> = serde_json::from_str(&serde_json::to_string(&recent).unwrap()).unwrap();
        assert_eq!(stored.iter().collect::<Vec<_>>(), [(2, 7), (3, 1), (4, 0)]);
        assert_eq!((stored.get(1), stored.get(2)), (None, Some(7)));
    }
}
