//! Telling how much of their lives two patterns share, from their population curves.
//!
//! A fingerprint covers only the end of a life, and unrelated lives can end alike. Two lives that
//! have become the same stay the same, so what they share is always a *tail*: the last so many
//! generations. A known life keeps a hash of its tail at a few dozen lengths, which are its marks.

use super::fingerprint::scramble;
use super::fixed_generations::populations_at;
use super::measurement::Measurement;
use crate::error::Stopped;
use crate::pattern::{Pattern, Rule, Universe};
use serde::{Deserialize, Serialize};

/// Each population is taken less the one this many generations later. That hides any further still
/// lifes, ships and common oscillators, so a variant with more ash has the same tails.
const LAG: usize = 12;
/// Each marked tail is longer than the last by this part of its length.
const SPACING_PARTS: u64 = 16;

/// The lengths of the tails that a life keeps, from 0 up to its whole lifespan.
fn marked_lengths(lifespan: u64) -> impl Iterator<Item = u64> {
    let longer = |&length: &u64| length.checked_add(1.max(length / SPACING_PARTS));
    let lengths = std::iter::successors(Some(0), longer);
    lengths
        .take_while(move |&length| length < lifespan)
        .chain([lifespan])
}

/// One tail of a life.
#[derive(Clone, Copy)]
struct Tail {
    hash: u32,
    /// How many of its populations differ from the one that comes [`LAG`] generations later.
    changes: u32,
}

/// Each tail of one life. The tail of length n has its last n + 1 generations.
pub(super) struct Tails(Vec<Tail>);

impl Tails {
    /// Runs the pattern again. There are no tails unless its life ends.
    pub fn of(
        pattern: &Pattern,
        life: &Measurement,
        rule: Rule,
        universe: Universe,
        stop: &dyn Fn() -> bool,
    ) -> Result<Self, Stopped> {
        let count = life
            .lifespan()
            .map_or(0, |lifespan| lifespan + 1 + LAG as u64);
        let generations: Vec<u64> = (0..count).collect();
        let populations = populations_at(pattern, rule, universe, &generations, stop)?;
        if populations.len() < generations.len() {
            return Ok(Self(Vec::new()));
        }
        let mut hash = 1;
        let mut changes = 0;
        let mut tails = Vec::with_capacity(populations.len());
        for window in populations.windows(LAG + 1).rev() {
            hash = scramble(hash ^ window[0].wrapping_sub(window[LAG])).wrapping_add(1);
            changes += u32::from(window[0] != window[LAG]);
            tails.push(Tail {
                hash: hash as u32,
                changes,
            });
        }
        Ok(Self(tails))
    }
}

/// What a known life keeps of its population curve, so that its relatives can be told from lives
/// that only end as it does. It takes at most a few hundred bytes, and has none of the cells.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CurveMarks {
    pub(super) final_cells: u64,
    /// One for each of the `marked_lengths`. Users store these, so they may never change.
    tails: Vec<u32>,
}

/// How much of a known life another one shares.
pub(super) struct SharedTail {
    /// The length of the longest marked tail that both have.
    pub generations: u64,
    /// In how many of those generations something happened. Nothing does while ships only fly.
    pub eventful_generations: u64,
    /// Whether the next marked tail is longer than one of the two lives. The shorter life is then
    /// a part of the longer one, as far as the marks can tell.
    pub is_all_of_one: bool,
}

impl CurveMarks {
    /// Runs a pattern again, which has that `life` under the rule in the universe. It has no marks
    /// unless it settles or dies.
    pub fn of(
        pattern: &Pattern,
        life: &Measurement,
        rule: Rule,
        universe: Universe,
        stop: impl Fn() -> bool,
    ) -> Result<Option<Self>, Stopped> {
        let Tails(all) = Tails::of(pattern, life, rule, universe, &stop)?;
        let (Some(lifespan), Some(final_cells)) = (life.lifespan(), life.final_cells()) else {
            return Ok(None);
        };
        let marks = marked_lengths(lifespan).map(|length| Some(all.get(length as usize)?.hash));
        let tails: Option<Vec<u32>> = marks.collect();
        Ok(tails.map(|tails| Self { final_cells, tails }))
    }

    /// `lifespan` is that of the marked life. `None` if not even the last generations are alike.
    pub(super) fn shared_with(&self, lifespan: u64, other: &Tails) -> Option<SharedTail> {
        let mut longest = None;
        let mut is_all_of_one = true;
        for (length, mark) in marked_lengths(lifespan).zip(&self.tails) {
            let Some(tail) = other.0.get(length as usize) else {
                break;
            };
            if tail.hash != *mark {
                is_all_of_one = false;
                break;
            }
            longest = Some((length, tail));
        }
        let (generations, tail) = longest?;
        Some(SharedTail {
            generations,
            eventful_generations: tail.changes.into(),
            is_all_of_one,
        })
    }
}
