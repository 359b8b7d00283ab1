//! A parent's history, recorded so that a child which shares it can skip the shared part.
//!
//! A child shares the history if, at an early mark, it differs from the parent only by still lifes and
//! blinkers, added or missing. It is then the parent plus that difference until activity arrives there.

use super::engine::Engine;
use super::lookout::{Lookout, NEAR};
use super::measurement::{Measurement, fingerprint};
use super::settle::REACH;
use super::state::{LAUNCH_EVERY, LEG, State};
use super::tiles::{CellSet, Rows};
use crate::pattern::{Cell, Rect, Universe};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

/// Children are compared with the parent at each of these generations but the first.
const MARKS: [u64; 5] = [0, 16, 48, 112, 240];
/// How far beyond the room for starting cells a child's difference may come to rest.
const MARGIN: i64 = 48;
const SNAPSHOTS: u64 = 32;
/// A difference that activity reaches sooner than this after a mark is no late one.
const HEAD_START: u64 = 32;
/// Arrival times are counted in legs. This one means never.
const NEVER: u16 = u16::MAX;

pub(crate) struct Biography {
    area: Rect,
    grid: Option<Rect>,
    populations: Vec<u32>,
    /// The cells at each mark and at the two generations after it.
    sets: Vec<[CellSet; 3]>,
    /// For each mark and each cell of `area`, when a step first flips that cell from then on.
    arrivals: Vec<Vec<u16>>,
    /// For each cell of `area`, when activity first comes near it.
    first_near: Vec<u16>,
    snapshots: Vec<State>,
    lifespan: u64,
}

/// How a child parts from its parent's history.
pub(crate) struct Divergence {
    /// When activity reaches the difference. `None` if it never does, or there is no difference.
    pub generation: Option<u64>,
    /// Equal for children that differ in the same way where and when activity first reaches them.
    pub key: u64,
    cells: Vec<Cell>,
    /// The child is certainly the parent plus `cells` until then.
    shared_until: u64,
    /// The child's populations, up to two generations past the mark.
    populations: Vec<u32>,
}

impl Biography {
    /// When activity first comes within `radius` of a cell after a mark. `None` outside the recorded area.
    fn arrival(&self, mark: usize, cell: Cell, radius: i64) -> Option<u16> {
        let (near, times) = (Rect::at(cell).grown(radius), &self.arrivals[mark]);
        if self.area.encloses(near) {
            let row = |y| &times[self.area.index((near.left, y))..][..near.width() as usize];
            return (near.top..near.bottom + 1).flat_map(row).copied().min();
        }
        // Wrapping is right for a torus, and merely cautious between walls.
        let grid = self.grid?;
        near.cells()
            .map(|cell| grid.wrap(cell))
            .try_fold(NEVER, |first, cell| self.area.contains(cell).then(|| first.min(times[self.area.index(cell)])))
    }

    /// The places in `room` that activity comes near, each with the generation at which it first does.
    pub fn sites(&self, room: Rect) -> impl Iterator<Item = (u64, Cell)> {
        let times = room.cells().map(|cell| (self.first_near[self.area.index(cell)], cell));
        times.filter(|&(legs, _)| legs != NEVER).map(|(legs, cell)| (u64::from(legs) * LEG, cell))
    }

    /// Whether activity has yet to come near a place at this generation.
    pub fn is_untouched(&self, place: Cell, generation: u64) -> bool {
        self.area.contains(place) && u64::from(self.first_near[self.area.index(place)]) * LEG > generation
    }

    /// Those of every generation that was recorded, which goes somewhat past the lifespan.
    pub fn populations(&self) -> &[u32] {
        &self.populations
    }

    /// Equal for all patterns that have shared one history up to about this generation.
    pub fn moment(&self, generation: u64) -> u64 {
        let rounded = generation - generation % (generation / 64).next_power_of_two().max(LEG);
        fingerprint(&self.populations[..=rounded as usize]) ^ rounded
    }

    fn divergence(
        &self,
        mark: usize,
        cells: Vec<Cell>,
        odd_cells: Vec<Cell>,
        populations: &[u32],
    ) -> Option<Divergence> {
        let first = |radius| {
            let mut all = cells.iter().chain(&odd_cells);
            all.try_fold((NEVER, (0, 0)), |first, &cell| Some(first.min((self.arrival(mark, cell, radius)?, cell))))
        };
        // Only even generations are recorded, and an odd one can reach one cell further.
        let shared_until = u64::from(first(REACH + 1)?.0) * LEG;
        let (legs, place) = first(REACH)?;
        let is_hit = first(REACH - 1)?.0 != NEVER;
        let mut hit: Vec<&Cell> = cells.iter().filter(|&&cell| Rect::at(place).grown(6).contains(cell)).collect();
        hit.sort_unstable();
        let mut key = FxHasher::default();
        hit.iter().for_each(|(x, y)| (*x as i32, *y as i32).hash(&mut key));
        let generation = is_hit.then_some(u64::from(legs) * LEG);
        Some(Divergence { generation, key: key.finish(), cells, shared_until, populations: populations.to_vec() })
    }
}

/// Each time becomes the earliest of those up to `NEAR` strides away. The ends of rows run into each
/// other, which only blurs the choice of sites at the far edges.
fn spread(times: Vec<u16>, stride: usize) -> Vec<u16> {
    let mut near = times.clone();
    for offset in (1..=NEAR as usize).map(|steps| (steps * stride).min(times.len())) {
        near.iter_mut().zip(&times[offset..]).for_each(|(near, &time)| *near = time.min(*near));
        near[offset..].iter_mut().zip(&times).for_each(|(near, &time)| *near = time.min(*near));
    }
    near
}

impl Engine {
    /// Runs a pattern of known lifespan again, watching the `room` where its children may have cells.
    pub fn study(&mut self, cells: &[Cell], lifespan: u64, room: Rect) -> Biography {
        let grid = self.universe.grid();
        let area = grid.and_then(|grid| grid.overlap(room.grown(MARGIN))).unwrap_or(room.grown(MARGIN));
        // The last ships may still cross the room after the end.
        let crossing = if grid.is_none() { 2 * room.width().max(room.height()) as u64 } else { 0 };
        let end =
            (lifespan + crossing).clamp(MARKS[MARKS.len() - 1] + LEG, u64::from(NEVER - 1) * LEG).next_multiple_of(LEG);
        let spacing = (end / SNAPSHOTS).next_multiple_of(LAUNCH_EVERY);
        let (mut sets, mut arrivals, mut snapshots) = (Vec::new(), Vec::<Vec<u16>>::new(), Vec::new());
        let mut seen: Vec<Rows> = Vec::new();
        self.load(cells);
        self.state.watched = Some(area);
        for now in (0..end).step_by(2) {
            if now % LAUNCH_EVERY == 0 && self.universe == Universe::Plane {
                self.state.launch_ships(&mut self.catalogue);
            }
            if now % spacing == 0 {
                snapshots.push(self.state.clone());
            }
            let at_mark = MARKS.contains(&now).then(|| self.state.cell_set(now));
            self.advance_to(now + 2);
            if let Some(set) = at_mark {
                sets.push([set, self.state.cell_set(now + 1), self.state.cell_set(now + 2)]);
                arrivals.push(vec![NEVER; area.area()]);
                seen.clear();
            }
            let (world, times) = (&self.state.world, &mut arrivals[sets.len() - 1]);
            seen.resize(world.tile_count(), Rows::default());
            for tile in world.stepped() {
                let owned = world.layout.area(world.key(tile));
                if owned.distance(area) > 0 {
                    continue;
                }
                let fresh = world.change(tile).zip(&seen[tile], |changed, seen| changed & !seen);
                if !fresh.is_empty() {
                    seen[tile] = seen[tile].zip(&fresh, |seen, fresh| seen | fresh);
                    fresh
                        .cells(owned.corner())
                        .filter(|&cell| area.contains(cell))
                        .for_each(|cell| times[area.index(cell)] = (now / LEG) as u16);
                }
            }
        }
        for mark in (1..MARKS.len()).rev() {
            let (earlier, later) = arrivals.split_at_mut(mark);
            earlier[mark - 1].iter_mut().zip(&later[0]).for_each(|(time, &later)| *time = later.min(*time));
        }
        let first_near = spread(spread(std::mem::take(&mut arrivals[0]), 1), area.width() as usize);
        Biography { area, grid, populations: self.populations.clone(), sets, arrivals, first_near, snapshots, lifespan }
    }

    /// Runs the start of a child's life. `None` if it parts from the parent's early.
    pub fn compare(&mut self, parent: &Biography, cells: &[Cell]) -> Option<Divergence> {
        self.load(cells);
        for (mark, &now) in MARKS.iter().enumerate().skip(1) {
            let [at_mark, next, after] = &parent.sets[mark];
            self.advance_to(now);
            let difference = self.state.cell_set(now).difference(at_mark);
            let is_late =
                |cell| parent.arrival(mark, cell, 1).is_some_and(|legs| u64::from(legs) * LEG >= now + HEAD_START);
            if !difference.cells().all(is_late) {
                return None;
            }
            self.advance_to(now + 2);
            let surplus = |at: u64| self.populations[at as usize].wrapping_sub(parent.populations[at as usize]);
            if surplus(now) == surplus(now + 2) && self.state.cell_set(now + 2).difference(after) == difference {
                let odd_cells = self.state.cell_set(now + 1).difference(next).cells().collect();
                return parent.divergence(mark, difference.cells().collect(), odd_cells, &self.populations);
            }
        }
        None
    }

    /// Measures a child from the last snapshot that it shares. The result is that of `measure(cells)`.
    ///
    /// Also returns each generation at which activity reaches some of `places`, and how many are left then.
    pub fn resume(
        &mut self,
        parent: &Biography,
        divergence: &Divergence,
        cells: &[Cell],
        places: Vec<Cell>,
    ) -> (Measurement, Vec<(u64, usize)>) {
        let watched = Rect::around(&places);
        self.lookout = Lookout::new(places, &self.state.world);
        let known = divergence.populations.len();
        let latest = divergence.shared_until.min(parent.lifespan.saturating_sub(LEG));
        let shared = parent.snapshots.iter().rev().find(|state| (known as u64..=latest).contains(&state.generation));
        let resumed = shared.and_then(|state| {
            self.state.copy_from(state);
            self.state.watched = watched;
            self.state.world.toggle(divergence.cells.iter().copied());
            self.populations.clone_from(&divergence.populations);
            let surplus =
                [known - 1, known - 2].map(|at| divergence.populations[at].wrapping_sub(parent.populations[at]));
            self.populations.extend(
                (known..=state.generation as usize).map(|at| parent.populations[at].wrapping_add(surplus[at % 2])),
            );
            self.state.recheck_ships();
            self.run()
        });
        let fate = resumed.unwrap_or_else(|| self.fate(cells));
        (self.describe(&fate), std::mem::take(&mut self.lookout).visits)
    }
}
