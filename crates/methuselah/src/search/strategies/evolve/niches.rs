//! The parents, kept apart by the room that they have left. Within a niche, later is better.

use super::fillings::Filling;
use super::promise::Promise;
use super::recent::Recent;
use super::tuning::{Pace, Tuning};
use crate::pattern::{Cell, Pattern};
use crate::search::options::Operator;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The histories of this many used parents are remembered, so that their variants are not taken up again.
const RETIRED: usize = 20_000;

/// Until a parent has had, or should have had, about this much success, it is taken to be as good as any.
const PRIOR_SUCCESS: f64 = 2.0;
/// A parent is taken to have run children for this long, before its previews have shown anything.
const PRIOR_WORK: f64 = 100.0;
/// Wear sets in at about this many children.
const FRESH_CHILDREN: f64 = 200.0;

/// Where a pattern came from, which is what its find will say.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Descent {
    pub operator: Operator,
    /// The id of its parent's find.
    pub parent: Option<u64>,
    pub origin: Option<usize>,
    pub diverges_at: Option<u64>,
}

/// A start, and a generation at which activity is about to enter its room.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Parent {
    /// Equal for variants of one history at one moment, in one niche. No other parent has it.
    pub key: u64,
    pub pattern: Pattern,
    /// The top-left cell of its box.
    pub corner: Cell,
    pub generation: u64,
    pub promise: Promise,
    pub descent: Descent,
    /// The key of the parent that it was bred from, whose snapshot is a short cut to its own.
    pub source: Option<u64>,
    /// The id of its find, once it has been measured.
    pub find: Option<u64>,
    pub record: Record,
    /// What its latest child added, if its children go through the fillings of its room.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub last_filling: Filling,
}

fn is_empty(filling: &Filling) -> bool {
    *filling == 0
}

/// What has come of some children.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub tries: u64,
    /// Generations run.
    pub work: f64,
    /// The part of that work which went to previews.
    pub screening: f64,
    /// The sum of their chances of leading to a gain, each against that of its parent.
    pub success: f64,
}

impl Record {
    pub fn add_screening(&mut self, work: f64) {
        self.add(Self { work, screening: work, ..Self::default() });
    }

    pub fn add(&mut self, other: Self) {
        *self = Self {
            tries: self.tries + other.tries,
            work: self.work + other.work,
            screening: self.screening + other.screening,
            success: self.success + other.success,
        };
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Niche {
    pub parents: Vec<Parent>,
    /// Of recent children.
    pub record: Record,
    /// The promise that a new parent must beat.
    pub bar: Option<f64>,
}

impl Niche {
    /// The promise, raised or lowered by how its children have done for their cost, and lowered as they are used up.
    pub fn priority(&self, parent: &Parent, planned_tries: u64, pace: Pace) -> f64 {
        let Record { tries, work, screening, success } = parent.record;
        let expected = work * self.record.success / self.record.work.max(1.0);
        let form = libm::log((success + PRIOR_SUCCESS) / (expected + PRIOR_SUCCESS));
        // That no child gets past the screen shows long before the lack of success does.
        let hopelessness = -libm::log1p(-screening / (work + PRIOR_WORK));
        let wear = pace.wear * libm::log1p((tries + planned_tries) as f64 / pace.tries_per_child / FRESH_CHILDREN);
        parent.promise.score + parent.promise.scale * (form - wear - hopelessness)
    }

    /// The work that a parent's next try is likely to take.
    pub fn work_per_try(&self, parent: &Parent, guess: f64) -> f64 {
        const WEIGHT: f64 = 20.0;
        let usual = (self.record.work + WEIGHT * guess) / (self.record.tries as f64 + WEIGHT);
        (parent.record.work + WEIGHT * usual) / (parent.record.tries as f64 + WEIGHT)
    }

    /// Called as a sweep reaches the niche, so that the record follows its present parents.
    pub fn fade_record(&mut self) {
        let Record { tries, work, screening, success } = self.record;
        self.record = Record { tries: tries / 4, work: work / 4.0, screening: screening / 4.0, success: success / 4.0 };
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Niches {
    pub niches: Vec<Niche>,
    retired: Recent<RETIRED>,
}

impl Niches {
    pub fn retire(&mut self, key: u64) {
        self.retired.insert(key, 0);
    }

    /// Adds new parents to a niche, and then keeps its best `capacity`.
    pub fn admit(&mut self, index: usize, offers: Vec<Parent>, capacity: usize, tuning: &Tuning) {
        let niche = &mut self.niches[index];
        let mut places: FxHashMap<u64, usize> = niche.parents.iter().map(|parent| parent.key).zip(0..).collect();
        for offer in offers.into_iter().filter(|offer| self.retired.get(offer.key).is_none()) {
            let place = *places.entry(offer.key).or_insert(niche.parents.len());
            match niche.parents.get_mut(place) {
                None => niche.parents.push(offer),
                Some(variant) => {
                    let lead = if variant.record.tries == 0 { 0.0 } else { tuning.variant_lead };
                    if offer.promise.score > variant.promise.score + lead * variant.promise.scale {
                        *variant = offer;
                    }
                }
            }
        }
        if niche.parents.len() <= capacity + capacity / 4 {
            niche.bar = niche.bar.filter(|_| niche.parents.len() >= capacity / 2);
            return;
        }
        let mut ranked: Vec<(f64, Parent)> = std::mem::take(&mut niche.parents)
            .into_iter()
            .map(|parent| (niche.priority(&parent, 0, tuning.pace(index)), parent))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let dropped = ranked.split_off(capacity);
        niche.bar = ranked.last().map(|last| last.0);
        niche.parents = ranked.into_iter().map(|(_, parent)| parent).collect();
        dropped.iter().filter(|(_, parent)| parent.record.tries > 0).for_each(|(_, parent)| self.retire(parent.key));
    }

    pub fn parents(&self) -> impl Iterator<Item = &Parent> {
        self.niches.iter().flat_map(|niche| &niche.parents)
    }
}
