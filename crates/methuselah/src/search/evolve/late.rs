//! Late-acting mutation: cheap trials of many changes, to find those that leave the parent's history alone for long.

use super::fresh::mutate;
use super::worth::Curve;
use crate::life::{Biography, Divergence, Engine};
use crate::pattern::{Cell, Pattern, Rect};
use crate::search::find::Operator;
use crate::search::problem::Problem;
use crate::search::rng::Rng;

const MAX_SITES: usize = 4096;
/// Loading and comparing a trial costs about as much as this many tile updates.
const TRIAL_OVERHEAD: u64 = 30;
/// About how far outside the room a patch can throw its ash.
const THROW: i64 = 8;
/// The kinds of trial, each with its chance if none before it was chosen. The rest are patches at late sites.
const DRIFT_CHANCE: f64 = 0.2;
const RESHAPE_CHANCE: f64 = 0.15;
const WIDE_CHANCE: f64 = 0.4;

/// A parent made ready for breeding.
pub(super) struct Study {
    pub biography: Biography,
    pub room: Rect,
    /// Places in the room, those that activity reaches last coming first.
    sites: Vec<Cell>,
    pub curve: Curve,
    pub work: u64,
}

pub(super) struct Child {
    pub operator: Operator,
    pub pattern: Pattern,
    pub divergence: Divergence,
}

impl Study {
    pub fn new(engine: &mut Engine, parent: &Pattern, lifespan: u64, problem: &Problem) -> Self {
        let room = problem.room(parent);
        let biography = engine.study(parent.cells(), lifespan, room);
        let mut sites: Vec<(u64, Cell)> = biography.sites(room).collect();
        let latest_first = |&(generation, cell): &(u64, Cell)| (std::cmp::Reverse(generation), cell);
        if sites.len() > MAX_SITES {
            sites.select_nth_unstable_by_key(MAX_SITES, latest_first);
            sites.truncate(MAX_SITES);
        }
        sites.sort_unstable_by_key(latest_first);
        let work = engine.work() * 5 / 4 + room.grown(48).area() as u64 / 4;
        Self {
            curve: Curve::new(biography.populations()),
            biography,
            room,
            sites: sites.into_iter().map(|site| site.1).collect(),
            work,
        }
    }

    /// An even sample of the places in and around `room` that are untouched at `generation`,
    /// and the number of cells that each stands for.
    pub fn untouched(&self, room: Rect, generation: u64, problem: &Problem) -> (Vec<Cell>, f64) {
        let stride = (problem.frame.area().isqrt() as i64 / 16).max(3);
        let room = room.grown(THROW);
        let lattice = |first: i64, last: i64| (first + (-first).rem_euclid(stride)..last + 1).step_by(stride as usize);
        let places = lattice(room.top, room.bottom).flat_map(|y| lattice(room.left, room.right).map(move |x| (x, y)));
        // Room on opposite sides of a small pattern cannot all be used, since one box must hold both.
        let usable = (problem.frame.area() as f64 / room.area() as f64).min(1.0);
        (
            places.filter(|&place| self.biography.is_untouched(place, generation)).collect(),
            (stride * stride) as f64 * usable,
        )
    }

    /// Overwrites a small rectangle with random cells.
    fn patch(&self, parent: &Pattern, centre: Cell, largest: i64, rng: &mut Rng) -> Pattern {
        let (width, height) = (rng.between(2, largest), rng.between(2, largest));
        let corner = (centre.0 - rng.between(0, width - 1), centre.1 - rng.between(0, height - 1));
        let area = Rect::new(corner, width, height).overlap(self.room).unwrap_or(Rect::at(centre));
        let density = if area.area() <= 6 { 0.75 } else { 0.45 };
        Pattern::of(parent.iter().filter(|&cell| !area.contains(cell)).chain(rng.soup(area, density)))
    }

    fn vary(&self, parent: &Pattern, latest: Option<&Child>, problem: &Problem, rng: &mut Rng) -> (Operator, Pattern) {
        let allowed = |operator| !problem.options.without.contains(&operator);
        if let Some(child) = latest.filter(|_| rng.chance(DRIFT_CHANCE)) {
            // Small steps from a success often give another one, with a different future.
            let added: Vec<Cell> = child.pattern.iter().filter(|&cell| !parent.contains(cell)).collect();
            let near = *rng.pick(if added.is_empty() { parent.cells() } else { &added });
            return (child.operator, mutate(&child.pattern, near, self.room, problem, rng));
        }
        if allowed(Operator::Reshape) && (!allowed(Operator::Decoration) || rng.chance(RESHAPE_CHANCE)) {
            let near = *rng.pick(parent.cells());
            let child = if rng.chance(0.5) {
                mutate(parent, near, self.room, problem, rng)
            } else {
                self.patch(parent, near, 5, rng)
            };
            return (Operator::Reshape, child);
        }
        if self.sites.is_empty() || rng.chance(WIDE_CHANCE) {
            // A larger patch anywhere may throw its ash well outside the box.
            return (Operator::Decoration, self.patch(parent, rng.cell(self.room), 7, rng));
        }
        (Operator::Decoration, self.patch(parent, self.sites[rng.rank(self.sites.len())], 5, rng))
    }

    /// Tries changes until `budget` is spent. Returns the children that share some history, and the work done.
    pub fn breed(
        &self,
        engine: &mut Engine,
        parent: &Pattern,
        budget: u64,
        problem: &Problem,
        rng: &mut Rng,
    ) -> (Vec<Child>, u64) {
        let (mut children, mut latest, mut work) = (Vec::<Child>::new(), None, 0);
        while work < budget {
            let (operator, pattern) = self.vary(parent, latest.map(|place| &children[place]), problem, rng);
            work += 3 + pattern.population() / 8;
            if pattern == *parent || !problem.allows(&pattern) {
                continue;
            }
            let divergence = engine.compare(&self.biography, pattern.cells());
            work += engine.work() + TRIAL_OVERHEAD;
            if let Some(divergence) = divergence.filter(|divergence| divergence.generation.is_some()) {
                if latest.is_none_or(|place: usize| divergence.generation >= children[place].divergence.generation) {
                    latest = Some(children.len());
                }
                children.push(Child { operator, pattern, divergence });
            }
        }
        (children, work)
    }
}
