//! Telling whether a life is a relative of a known one. `docs/lifespan.md` gives the rules to users.
//!
//! Ending alike does not make a relative: many lives leave one blinker, or end as a last glider
//! hits a block. A relative must leave the same large ash, or share much of the known life itself.

use super::curve_marks::{CurveMarks, SharedTail, Tails};
use super::measurement::{Measurement, fingerprint_span};
use crate::error::Stopped;
use crate::pattern::{Pattern, Rule, Universe};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// Lives that leave the same ash of this many cells have had one history. The ash of a common
/// reaction, such as the pi-heptomino's or a pulsar, is smaller.
const TELLING_ASH: u64 = 80;
/// A shared tail means something if it has this many generations, or ends in that many cells.
/// A shorter and smaller one is a common way of ending.
const TELLING_TAIL: u64 = 40;
const TELLING_TAIL_CELLS: u64 = 25;
/// Something must happen in this many of those generations. A glider may fly for any time before it
/// hits a block.
const TELLING_EVENTS: u64 = 25;
/// A predecessor may live this many times as long as the known pattern. One that lives longer
/// has a life of its own, which happens to end in the known one.
const LONGEST_PREDECESSOR: u64 = 4;
/// Lives that started differently may differ in this part of the longer one: its first sixth.
const OWN_START_PARTS: u64 = 6;
/// From this lifespan on, a life with the same curve but other ash is a variant of the known one.
/// A shorter reaction often runs its course in a corner of some larger pattern.
const LONG_LIFE: u64 = 640;
/// Two lives are about as long if they differ by this many generations, or by that part.
const LIFESPAN_SLACK: u64 = 12;
const LIFESPAN_SLACK_PARTS: u64 = 16;

/// What a life is known by: those figures of its [`Measurement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct KnownEnding {
    pub lifespan: u64,
    pub fingerprint: u64,
    pub ash_fingerprint: Option<u64>,
}

impl KnownEnding {
    /// `None` unless the life settles or dies.
    pub fn of(life: &Measurement) -> Option<Self> {
        Some(Self {
            lifespan: life.lifespan()?,
            fingerprint: life.fingerprint()?,
            ash_fingerprint: life.ash_fingerprint(),
        })
    }

    fn has_same_ash_as(self, other: Self) -> bool {
        self.ash_fingerprint.is_some() && self.ash_fingerprint == other.ash_fingerprint
    }

    /// Whether `other` is likely to be a relative, as far as fingerprints alone can tell.
    /// [`KnownEndings::relative_of`] is surer.
    pub fn is_shared_by(self, other: Self) -> bool {
        let slack = LIFESPAN_SLACK.max(self.lifespan / LIFESPAN_SLACK_PARTS);
        let is_about_as_long = self.lifespan.abs_diff(other.lifespan) <= slack;
        if self.has_same_ash_as(other) {
            return is_about_as_long || self.lifespan >= LONG_LIFE;
        }
        is_about_as_long && self.lifespan > 0 && self.fingerprint == other.fingerprint
    }

    /// Whether the fingerprints show that the two lives have different tails. They can only be
    /// compared if they cover the same number of generations.
    fn has_another_curve_than(self, other: Self) -> bool {
        let span = fingerprint_span(self.lifespan);
        span.is_some()
            && span == fingerprint_span(other.lifespan)
            && self.fingerprint != other.fingerprint
    }
}

#[derive(Clone, Debug)]
struct Entry {
    /// Its place in the list that was given.
    place: usize,
    ending: KnownEnding,
    marks: Option<CurveMarks>,
}

/// A life that is being looked up.
#[derive(Clone, Copy)]
struct Query {
    ending: KnownEnding,
    final_cells: u64,
}

impl Query {
    fn of(life: &Measurement) -> Option<Self> {
        Some(Self {
            ending: KnownEnding::of(life)?,
            final_cells: life.final_cells()?,
        })
    }

    fn has_telling_ash_of(self, known: KnownEnding) -> bool {
        self.final_cells >= TELLING_ASH && known.has_same_ash_as(self.ending)
    }

    /// A life that dies or runs on a grid has no fingerprint of its ash, and only its cells count.
    fn leaves_the_same_as(self, known: KnownEnding, marks: &CurveMarks) -> bool {
        let ashes = known.ash_fingerprint.zip(self.ending.ash_fingerprint);
        marks.final_cells == self.final_cells && ashes.is_none_or(|(one, other)| one == other)
    }

    /// Whether it is worth running the pattern again to compare its tails with the known life's.
    fn might_share_a_tail_with(self, known: KnownEnding) -> bool {
        let longest = LONGEST_PREDECESSOR
            .saturating_mul(known.lifespan)
            .max(known.lifespan + LIFESPAN_SLACK);
        self.ending.lifespan <= longest && !known.has_another_curve_than(self.ending)
    }

    fn is_related_by(self, shared: SharedTail, known: KnownEnding, marks: &CurveMarks) -> bool {
        let longer = known.lifespan.max(self.ending.lifespan);
        let differs_only_at_first = shared.generations >= longer - longer / OWN_START_PARTS;
        if !self.leaves_the_same_as(known, marks) {
            return differs_only_at_first && known.lifespan >= LONG_LIFE;
        }
        let is_long =
            shared.generations >= TELLING_TAIL && shared.eventful_generations >= TELLING_EVENTS;
        let is_telling = is_long || self.final_cells >= TELLING_TAIL_CELLS;
        let difference = known.lifespan.abs_diff(self.ending.lifespan);
        let is_near = difference <= LIFESPAN_SLACK.max(longer / 2);
        (shared.is_all_of_one && (is_telling || is_near)) || (differs_only_at_first && is_telling)
    }
}

/// A list of known lives, which is quick to look a life up in.
#[derive(Clone, Debug, Default)]
pub struct KnownEndings {
    entries: Vec<Entry>,
    /// The entries that have each fingerprint, whether of the curve or of the ash.
    by_fingerprint: FxHashMap<u64, Vec<usize>>,
    /// The entries with marks that have no fingerprint of their ash, by their final cells.
    without_ash: FxHashMap<u64, Vec<usize>>,
}

impl FromIterator<KnownEnding> for KnownEndings {
    fn from_iter<I: IntoIterator<Item = KnownEnding>>(endings: I) -> Self {
        endings.into_iter().map(|ending| (ending, None)).collect()
    }
}

/// A life without its marks is told by its fingerprints alone.
impl FromIterator<(KnownEnding, Option<CurveMarks>)> for KnownEndings {
    fn from_iter<I: IntoIterator<Item = (KnownEnding, Option<CurveMarks>)>>(lives: I) -> Self {
        let mut known = Self::default();
        let mut seen = FxHashSet::default();
        for (place, (ending, marks)) in lives.into_iter().enumerate() {
            // A pile of patterns has many equal lives, and each would slow every look-up.
            if !seen.insert((ending, marks.clone())) {
                continue;
            }
            let index = known.entries.len();
            for fingerprint in ending
                .ash_fingerprint
                .into_iter()
                .chain([ending.fingerprint])
            {
                known
                    .by_fingerprint
                    .entry(fingerprint)
                    .or_default()
                    .push(index);
            }
            if let (None, Some(marks)) = (ending.ash_fingerprint, &marks) {
                known
                    .without_ash
                    .entry(marks.final_cells)
                    .or_default()
                    .push(index);
            }
            known.entries.push(Entry {
                place,
                ending,
                marks,
            });
        }
        known
    }
}

impl KnownEndings {
    /// The entries that end somewhat as the query does. Those that leave its ash come first, and
    /// otherwise the nearest in lifespan.
    fn suspects(&self, query: Query) -> Vec<&Entry> {
        let own = query.ending;
        let fingerprints = own.ash_fingerprint.into_iter().chain([own.fingerprint]);
        let alike = fingerprints.filter_map(|fingerprint| self.by_fingerprint.get(&fingerprint));
        let without_ash = self
            .without_ash
            .get(&query.final_cells)
            .filter(|_| own.ash_fingerprint.is_none());
        let mut suspects: Vec<&Entry> = alike
            .chain(without_ash)
            .flatten()
            .map(|&index| &self.entries[index])
            .collect();
        suspects.sort_by_key(|entry| {
            let gap = entry.ending.lifespan.abs_diff(own.lifespan);
            (!entry.ending.has_same_ash_as(own), gap, entry.place)
        });
        suspects
    }

    /// The place in the list of a life that this one is likely to be a relative of, as far as
    /// fingerprints alone can tell. [`relative_of`](Self::relative_of) is surer.
    pub fn place_of(&self, life: &Measurement) -> Option<usize> {
        let query = Query::of(life)?;
        let is_likely = |entry: &&Entry| {
            query.has_telling_ash_of(entry.ending) || entry.ending.is_shared_by(query.ending)
        };
        Some(self.suspects(query).into_iter().find(is_likely)?.place)
    }

    /// The place in the list of a life that this one is a relative of: a predecessor, a successor,
    /// an image, or a variant that differs only at first.
    ///
    /// The `pattern`, which has that `life` under the rule in the universe, is asked for and run
    /// again only if the fingerprints leave a doubt.
    pub fn relative_of(
        &self,
        life: &Measurement,
        pattern: impl Fn() -> Pattern,
        rule: Rule,
        universe: Universe,
        stop: impl Fn() -> bool,
    ) -> Result<Option<usize>, Stopped> {
        let Some(query) = Query::of(life) else {
            return Ok(None);
        };
        let mut own_tails = None;
        for &Entry {
            place,
            ending,
            ref marks,
        } in self.suspects(query)
        {
            let is_relative = match marks {
                _ if query.has_telling_ash_of(ending) => true,
                None => ending.is_shared_by(query.ending),
                Some(_) if !query.might_share_a_tail_with(ending) => false,
                Some(marks) => {
                    let tails = match &own_tails {
                        Some(tails) => tails,
                        None => {
                            own_tails.insert(Tails::of(&pattern(), life, rule, universe, &stop)?)
                        }
                    };
                    let shared = marks.shared_with(ending.lifespan, tails);
                    shared.is_some_and(|shared| query.is_related_by(shared, ending, marks))
                }
            };
            if is_relative {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}
