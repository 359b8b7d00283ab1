//! The objects that one parent's children add, in a fixed order and without repeats: first each common object in
//! each place, and then pairs of them and still lifes grown to fit.

use super::habits::Object;
use super::room::{Room, strips};
use super::still_life::{Grower, MAX_RADIUS};
use crate::pattern::{Cell, Rect};
use crate::search::rng::{Rng, scramble};
use crate::search::symmetry::Frame;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// The list ends after this many attempts in a row that give nothing new.
const PATIENCE: u32 = 300;
/// Making a longer list again, after it has been forgotten, would take too long.
const MOST_ADDITIONS: usize = 60_000;
/// The second of a pair lies at most this far from the first.
const PAIR_DISTANCE: i64 = 6;

/// Where a parent's children may differ from it.
pub(super) struct Site {
    pub frame: Frame,
    pub room: Room,
    /// The cells of the room that activity is about to touch. Every addition has one of them.
    pub front: Vec<Cell>,
    pub spare_cells: usize,
    /// How far a grown still life reaches at first. It is large if no room need be left.
    pub radius: i64,
    /// The chance that a later addition is grown, and not a pair.
    pub grown_share: f64,
}

pub(super) struct Additions {
    rng: Rng,
    /// The common objects, each by its index and offset, in the order of their use.
    placements: Vec<(usize, Cell)>,
    placed: usize,
    seen: FxHashSet<u64>,
    /// Those from number `first` on that have been made.
    made: VecDeque<Object>,
    first: usize,
    has_ended: bool,
}

fn moved((x, y): Cell, (dx, dy): Cell) -> Cell {
    (x + dx, y + dy)
}

fn fits(object: &Object, offset: Cell, room: &Room) -> bool {
    object.envelope().all(|cell| room.contains(moved(cell, offset)))
}

pub(super) fn hash(cells: impl Iterator<Item = Cell>) -> u64 {
    cells.fold(0, |sum, (x, y)| sum.wrapping_add(scramble((x as u64) << 32 ^ y as u32 as u64 ^ 1 << 31)))
}

/// Each common object that fits the room and touches the front, by its index and offset, in a random order.
pub(super) fn common_placements(site: &Site, objects: &[Object], rng: &mut Rng) -> Vec<(usize, Cell)> {
    let mut placements = Vec::new();
    for (index, object) in objects.iter().enumerate().filter(|(_, object)| object.cells.len() <= site.spare_cells) {
        let start = placements.len();
        let offsets = site.front.iter().flat_map(|&(x, y)| object.envelope().map(move |cell| (x - cell.0, y - cell.1)));
        placements.extend(offsets.filter(|&offset| fits(object, offset, &site.room)).map(|offset| (index, offset)));
        placements[start..].sort_unstable();
    }
    placements.dedup();
    rng.shuffle(&mut placements);
    placements
}

impl Site {
    /// The object with its images, if they keep to the cell limit, and each lies in the room clear of the others.
    fn completed(&self, object: Object) -> Option<Object> {
        let mut whole = object.clone();
        if self.frame.symmetry.order() > 1 {
            let mut seen = vec![(hash(object.envelope()), hash(object.cells.iter().copied()))];
            for way in 1..self.frame.symmetry.order() {
                let image = object.mapped(|cell| self.frame.images(cell).nth(way).unwrap_or(cell));
                let hashes = (hash(image.envelope()), hash(image.cells.iter().copied()));
                if seen.contains(&hashes) {
                    continue;
                }
                let is_clear = |cell| whole.envelope().all(|other| !Rect::at(cell).grown(2).contains(other));
                if !image.envelope().all(|cell| self.room.contains(cell) && is_clear(cell)) {
                    return None;
                }
                seen.push(hashes);
                whole.join(&image);
            }
        }
        (whole.cells.len() <= self.spare_cells).then_some(whole)
    }
}

impl Additions {
    pub fn new(site: &Site, objects: &[Object], mut rng: Rng) -> Self {
        let placements = common_placements(site, objects, &mut rng);
        Self {
            rng,
            placements,
            placed: 0,
            seen: FxHashSet::default(),
            made: VecDeque::new(),
            first: 0,
            has_ended: false,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.placements) + self.seen.capacity() * 9 + self.made.len() * 400
    }

    fn next_number(&self) -> usize {
        self.first + self.made.len()
    }

    fn pair(&mut self, site: &Site, objects: &[Object]) -> Option<Object> {
        let &(index, offset) = self.placements.get(self.rng.below(self.placements.len()))?;
        let second = self.rng.pick(objects);
        let near = self.rng.cell(Rect::at(offset).grown(PAIR_DISTANCE));
        let is_clear =
            |cell| objects[index].envelope().all(|other| !Rect::at(moved(other, offset)).grown(2).contains(cell));
        (fits(second, near, &site.room) && second.envelope().all(|cell| is_clear(moved(cell, near)))).then(|| {
            let mut pair = objects[index].moved(offset);
            pair.join(&second.moved(near));
            pair
        })
    }

    /// Larger ones come as the small ones run out.
    fn grown(&mut self, site: &Site, grower: &mut Grower) -> Option<Object> {
        let (number, rng) = (self.next_number(), &mut self.rng);
        let growth = 2 * (2 + number / 50).ilog2() as i64;
        let (radius, cells) = ((site.radius + growth / 4).min(MAX_RADIUS), rng.between(6, 8 + growth) as usize);
        let parts = 1 + rng.below(if radius == MAX_RADIUS { 3 } else { 2 });
        grower.grow(&site.room, *rng.pick(&site.front), radius, parts, cells, rng).map(Object::still)
    }

    fn next(&mut self, site: &Site, objects: &[Object], grower: &mut Grower) -> Option<Object> {
        let mut failures = 0;
        while failures < PATIENCE && self.seen.len() < MOST_ADDITIONS && !site.front.is_empty() {
            let object = if let Some(&(index, offset)) = self.placements.get(self.placed) {
                self.placed += 1;
                Some(objects[index].moved(offset))
            } else {
                failures += 1;
                if self.rng.chance(site.grown_share) { self.grown(site, grower) } else { self.pair(site, objects) }
            };
            let object = object.and_then(|object| site.completed(object));
            if let Some(object) = object.filter(|object| self.seen.insert(hash(object.cells.iter().copied()))) {
                return Some(object);
            }
        }
        None
    }

    /// Those with the `numbers`, as far as there are any. Earlier ones can no longer be asked for.
    pub fn take(
        &mut self,
        numbers: std::ops::Range<usize>,
        site: &Site,
        objects: &[Object],
        grower: &mut Grower,
    ) -> Vec<Object> {
        while self.next_number() < numbers.end && !self.has_ended {
            match self.next(site, objects, grower) {
                Some(object) => self.made.push_back(object),
                None => self.has_ended = true,
            }
            self.forget_before(numbers.start);
        }
        self.forget_before(numbers.start);
        self.made.iter().take(numbers.len()).cloned().collect()
    }

    fn forget_before(&mut self, number: usize) {
        self.first += self.made.drain(..(number - self.first).min(self.made.len())).count();
    }
}

/// The room that is left with an object in it.
pub(super) fn cut_around(object: &Object, room: &mut Room) {
    room.cut(strips(object.envelope()));
}
