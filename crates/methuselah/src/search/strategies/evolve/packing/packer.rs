//! Packing a pattern that sticks out of its box, one part after another. From a few generations on, nothing has changed.

use super::super::setup::Setup;
use super::past::{Past, history};
use crate::life::{Engine, LEG, Observer};
use crate::pattern::{Pattern, Rect};
use rustc_hash::FxHashMap;
use std::sync::{Mutex, PoisonError};

/// Cells outside the box that are no further apart than this are packed together.
const GAP: i64 = 3;
/// About 20 MB.
const MOST_PARTS: usize = 10_000;

/// Some cells that stick out, with all that has a say in packing them.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Part {
    area: Rect,
    outside: Rect,
    surroundings: Pattern,
}

/// It remembers how each part was packed, since relatives share most. That saves time and changes nothing else.
#[derive(Default)]
pub struct Packer(Mutex<FxHashMap<Part, Option<Pattern>>>);

impl Part {
    fn first_of(pattern: &Pattern, area: Rect, Setup { tuning, .. }: Setup) -> Option<Self> {
        let mut others: Vec<Rect> = pattern.iter().filter(|&cell| !area.contains(cell)).map(Rect::at).collect();
        let mut outside = others.pop()?;
        while let Some(place) = others.iter().position(|&other| outside.distance(other) <= GAP) {
            outside = outside.union(others.swap_remove(place));
        }
        let near = outside.grown(tuning.widest_packing_reach + tuning.packing_generations as i64 + 1);
        Some(Self { area, outside, surroundings: Pattern::of(pattern.iter().filter(|&cell| near.contains(cell))) })
    }

    /// What the surroundings become, and the work done. Fewer generations and fewer cells are much quicker to try.
    fn packed(&self, Setup { problem, tuning, .. }: Setup) -> (Option<Pattern>, u64) {
        let history = history(&self.surroundings, problem.options.rule, tuning.packing_generations);
        let may_start =
            |cell| self.area.contains(cell) || (!self.outside.contains(cell) && self.surroundings.contains(cell));
        let mut all_work = 0;
        let (near, most) = (tuning.packing_reach, tuning.packing_generations);
        let mut ways = (2..=most).map(|last| (last, near)).chain([(most, tuning.widest_packing_reach)]);
        let packed = ways.find_map(|(last, reach)| {
            let (start, work) = Past {
                rule: problem.options.rule,
                guess: &history[..=last],
                free: &Pattern::of(self.outside.grown(reach).cells()),
                may_start: &may_start,
                frame: problem.frame,
                max_cells: usize::MAX,
                most_conflicts: tuning.packing_conflicts,
            }
            .mended();
            all_work += work;
            start
        });
        (packed, all_work)
    }
}

impl Packer {
    /// A pattern within `area` that soon becomes what this one does, or else the cells for which none was found. `None` after a
    /// stop.
    pub fn packed(
        &self,
        (engine, observer): (&Engine, Observer),
        pattern: &Pattern,
        area: Rect,
        setup: Setup,
    ) -> Option<Result<Pattern, Pattern>> {
        let given = pattern;
        let (mut pattern, parts) = (given.clone(), || self.0.lock().unwrap_or_else(PoisonError::into_inner));
        while let Some(part) = Part::first_of(&pattern, area, setup) {
            let known = parts().get(&part).cloned();
            let (packed, work) = known.map_or_else(|| part.packed(setup), |packed| (packed, 0));
            if work > 0 {
                let mut parts = parts();
                if parts.len() >= MOST_PARTS {
                    parts.clear();
                }
                parts.insert(part.clone(), packed.clone());
            }
            // An observer tells the time by how often it is shown the engine.
            (0..work / LEG).try_for_each(|_| observer(engine)).continue_value()?;
            let Some(packed) = packed else {
                let near = part.outside.grown(setup.tuning.widest_packing_reach);
                return Some(Err(Pattern::of(given.iter().filter(|&cell| near.contains(cell)))));
            };
            pattern = pattern.differences(&part.surroundings.differences(&packed));
        }
        Some(Ok(pattern))
    }
}
