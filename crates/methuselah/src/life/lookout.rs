//! Watches a few places during a run, to learn roughly when activity first comes near each.

use super::tiles::{Key, World};
use crate::pattern::{Cell, Rect};

/// Activity this near to a place counts as reaching it.
pub(crate) const NEAR: i64 = 2;

#[derive(Default)]
pub(crate) struct Lookout {
    /// The places not yet reached, grouped by tile so that resting tiles are passed over.
    places: Vec<(Key, Vec<Cell>)>,
    /// Each generation at which places were reached, and how many were left after it.
    pub visits: Vec<(u64, usize)>,
}

impl Lookout {
    pub fn new(mut places: Vec<Cell>, world: &World) -> Self {
        let tile = |cell: &Cell| world.layout.locate(*cell).0;
        places.sort_by_key(tile);
        let groups = places.chunk_by(|a, b| tile(a) == tile(b)).map(|group| (tile(&group[0]), group.to_vec()));
        Self { places: groups.collect(), visits: vec![(0, places.len())] }
    }

    pub fn look(&mut self, world: &World, generation: u64) {
        let Some(&(_, before)) = self.visits.last() else { return };
        for (_, places) in self.places.iter_mut().filter(|(key, _)| world.is_awake(*key)) {
            places.retain(|&place| world.is_calm_in(Rect::at(place).grown(NEAR)));
        }
        let left = self.places.iter().map(|(_, places)| places.len()).sum();
        if left < before {
            self.places.retain(|(_, places)| !places.is_empty());
            self.visits.push((generation, left));
        }
    }
}
