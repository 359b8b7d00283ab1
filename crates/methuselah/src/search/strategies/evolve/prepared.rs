//! A parent made ready to have children: run to its generation, and held there as a snapshot.

use super::additions::{Site, cut_around};
use super::choices::Choices;
use super::context::Context;
use super::habits::Object;
use super::niches::{Niches, Parent};
use super::promise::FINISHING;
use super::room::{REACH, Room, strips};
use super::screen::ChildScreen;
use super::still_life::MAX_RADIUS;
use crate::life::{Engine, Observer, Snapshot, Strip};
use crate::pattern::{Cell, Pattern, Rect, Universe};
use crate::search::symmetry::Frame;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A still life that is grown for breeding stays about this near its first cell, so as to leave room.
const BREEDING_RADIUS: i64 = 3;

/// A history up to some generation, which children share.
pub(super) struct Start {
    pub pattern: Pattern,
    pub snapshot: Arc<Snapshot>,
    pub generation: u64,
    pub frame: Frame,
    pub room: Room,
}

pub(super) struct Prepared {
    pub start: Arc<Start>,
    pub site: Site,
    pub choices: Choices,
}

/// The cells on the edge of a rectangle.
fn outline(area: Rect) -> impl Iterator<Item = Cell> {
    let across = (area.left..area.right + 1).flat_map(move |x| [(x, area.top), (x, area.bottom)]);
    across.chain((area.top..area.bottom + 1).flat_map(move |y| [(area.left, y), (area.right, y)]))
}

fn watch(engine: &mut Engine, room: &Room, frame: Frame, context: &Context) {
    let grid = context.problem.options.universe.grid();
    let inside = |Strip { start: (x, y), bits }| {
        let Some(grid) = grid else { return Some(Strip { start: (x, y), bits }) };
        let (first, last) = ((grid.left - x).max(0), (grid.right - x).min(63));
        let is_inside = first <= last && (grid.top..=grid.bottom).contains(&y);
        is_inside.then(|| Strip { start: (x, y), bits: bits & u64::MAX << first & u64::MAX >> (63 - last) })
    };
    let fence = context.fence(frame).into_iter().flat_map(outline);
    engine.watch(room.surroundings().chain(strips(fence)).filter_map(inside));
}

impl Start {
    /// An empty box at generation 0, whose children are roots.
    pub fn empty(engine: &mut Engine, corner: Cell, context: &Context) -> Self {
        let (problem, universe) = (context.problem, context.problem.options.universe);
        let frame =
            Frame { area: Rect::new(corner, problem.frame.area.width(), problem.frame.area.height()), ..problem.frame };
        // No reach is followed across the seam of a torus, so there the room keeps away from it.
        let usable = match universe.grid() {
            Some(grid) if matches!(universe, Universe::Torus(..)) => grid.grown(-REACH),
            grid => grid.unwrap_or(frame.area),
        };
        let level = problem.setting.level;
        let overlap = frame.area.overlap(usable).filter(|area| area.width().min(area.height()) > 0);
        let mut room = overlap.map_or_else(|| Room::empty(frame.area, level), |area| Room::full(area, level));
        if context.valuer.tuning.is_screened {
            room.round_corners(problem.options.rule);
        }
        let watched = context.fence(frame).unwrap_or(frame.area.grown(REACH));
        engine.load_watching(universe.grid().and_then(|grid| grid.overlap(watched)).unwrap_or(watched));
        watch(engine, &room, frame, context);
        Self { pattern: Pattern::default(), snapshot: engine.snapshot(), generation: 0, frame, room }
    }

    /// Puts the engine at the start of a child, and gives the child's room.
    pub fn enter(&self, engine: &mut Engine, object: &Object, room: &mut Room) {
        engine.restore(&self.snapshot);
        engine.toggle(&object.cells, [object.cells.len() as u32, object.odd_population]);
        room.copy_from(&self.room);
        cut_around(object, room);
    }

    pub fn with(&self, object: &Object) -> Pattern {
        Pattern::of(self.pattern.iter().chain(object.cells.iter().copied()))
    }
}

impl Prepared {
    /// The result is the same with a `source` or without. The engine is left a little past the parent's generation.
    pub fn new(
        engine: &mut Engine,
        observer: Observer,
        parent: &Parent,
        niche: usize,
        source: Option<&Self>,
        context: &Context,
    ) -> Option<Self> {
        let empty;
        let (from, object) =
            match source.and_then(|source| Some((&*source.start, source.addition_in(parent, context)?))) {
                Some(short_cut) => short_cut,
                None => {
                    empty = Start::empty(engine, parent.corner, context);
                    (&empty, Object::still(parent.pattern.cells().to_vec()))
                }
            };
        let mut room = from.room.clone();
        from.enter(engine, &object, &mut room);
        if context.valuer.tuning.is_diehard {
            engine.step_to(parent.generation);
            room.cut(engine.first_alive().iter().copied());
        } else {
            let mut cutting = |engine: &Engine| {
                room.cut(engine.first_alive().iter().copied());
                observer(engine)
            };
            engine.run_to(parent.generation, &mut cutting).ok()?;
        }
        watch(engine, &room, from.frame, context);
        let start = Start {
            pattern: parent.pattern.clone(),
            snapshot: engine.snapshot(),
            generation: parent.generation,
            frame: from.frame,
            room,
        };

        let screen = context.valuer.tuning.screens(niche).then(|| ChildScreen::new(engine, &start, parent.key));
        engine.step_to(parent.generation + context.valuer.tuning.window);
        let front = |distance| start.room.cells_near(engine.first_alive(), distance);
        let site = Site {
            frame: start.frame,
            room: start.room.clone(),
            // An object that activity touches is sure to matter. One that it only comes near may not.
            front: Some(front(1)).filter(|front| !front.is_empty()).unwrap_or_else(|| front(REACH)),
            spare_cells: context.problem.max_cells.saturating_sub(parent.pattern.cells().len()),
            radius: if niche == FINISHING { MAX_RADIUS } else { BREEDING_RADIUS },
            grown_share: context.valuer.tuning.grown_share,
        };
        let choices = Choices::new(&site, screen, parent.key, context);
        Some(Self { start: Arc::new(start), site, choices })
    }

    /// What one of this parent's children has added to it.
    pub fn addition_in(&self, child: &Parent, context: &Context) -> Option<Object> {
        let Start { pattern, generation, frame, .. } = &*self.start;
        let added: Vec<Cell> = child.pattern.iter().filter(|&cell| !pattern.contains(cell)).collect();
        let is_child = (child.descent.diverges_at, child.corner) == (Some(*generation), frame.area.corner())
            && added.len() + pattern.cells().len() == child.pattern.cells().len()
            && added.iter().all(|&cell| self.start.room.contains(cell));
        is_child.then(|| Object::of(added, context.problem.options.rule))?
    }

    fn bytes(&self) -> usize {
        self.start.snapshot.bytes() + self.choices.bytes() + self.start.room.bounds().area() / 2
    }
}

struct Entry {
    prepared: Arc<Prepared>,
    bytes: usize,
    /// The search generation that last used it.
    used: u64,
}

/// Prepared parents, by key. Keeping them saves time and changes nothing else.
#[derive(Default)]
pub(super) struct PreparedCache {
    entries: FxHashMap<u64, Entry>,
    bytes: usize,
}

impl PreparedCache {
    pub fn get(&self, key: u64) -> Option<&Arc<Prepared>> {
        self.entries.get(&key).map(|entry| &entry.prepared)
    }

    /// One that is ready for this very parent, and not for a variant that had its key.
    pub fn get_for(&self, parent: &Parent) -> Option<&Arc<Prepared>> {
        self.get(parent.key).filter(|_| parent.record.tries > 0)
    }

    pub fn insert(&mut self, key: u64, prepared: Arc<Prepared>, used: u64) {
        let bytes = prepared.bytes();
        self.bytes += bytes;
        self.bytes -= self.entries.insert(key, Entry { prepared, bytes, used }).map_or(0, |old| old.bytes);
    }

    /// Keeps about `most_bytes`: the latest, and before the rest those that parents yet to be tried were bred from.
    pub fn trim(&mut self, niches: &Niches, now: u64, most_bytes: usize) {
        if self.bytes <= most_bytes {
            return;
        }
        let untried = niches.parents().filter(|parent| parent.record.tries == 0);
        let sources: FxHashSet<u64> = untried.filter_map(|parent| parent.source).collect();
        let mut order: Vec<_> = self
            .entries
            .iter()
            .map(|(key, entry)| (entry.used == now, sources.contains(key), entry.used, *key))
            .collect();
        order.sort_unstable();
        for (.., key) in order {
            if self.bytes > most_bytes / 4 * 3 {
                self.bytes -= self.entries.remove(&key).map_or(0, |entry| entry.bytes);
            }
        }
    }
}
