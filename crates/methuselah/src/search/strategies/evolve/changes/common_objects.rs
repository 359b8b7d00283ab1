//! Each common object in each place, and then pairs of them and still lifes that are grown to fit, at random. It keeps
//! any symmetry.

use super::super::objects::{Grower, MAX_RADIUS, Object, hash};
use super::super::population::Cursor;
use super::super::setup::Setup;
use super::super::tuning::Pace;
use super::list::{Change, ChangeList};
use super::site::Site;
use crate::pattern::{Cell, Rect};
use crate::search::rng::Rng;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

struct CommonObjects {
    rng: Rng,
    radius: i64,
    /// Each by its index and offset, in the order of their use.
    placements: Vec<(usize, Cell)>,
    placed: usize,
    seen: FxHashSet<u64>,
    /// Those from number `first` on that have been made.
    made: VecDeque<Object>,
    first: usize,
    has_ended: bool,
}

pub fn list(site: &Site, pace: Pace, mut rng: Rng, setup: Setup) -> Box<dyn ChangeList> {
    Box::new(Mutex::new(CommonObjects {
        placements: site.placements(&setup.sample.objects, &mut rng),
        rng,
        radius: pace.radius.min(MAX_RADIUS),
        placed: 0,
        seen: FxHashSet::default(),
        made: VecDeque::new(),
        first: 0,
        has_ended: false,
    }))
}

impl CommonObjects {
    fn next_number(&self) -> usize {
        self.first + self.made.len()
    }

    fn pair(&mut self, site: &Site, setup: Setup) -> Option<Object> {
        let objects = &setup.sample.objects;
        let &(index, offset) = self.placements.get(self.rng.below(self.placements.len()))?;
        let second = self.rng.pick(objects);
        let near = self.rng.cell(Rect::at(offset).grown(setup.tuning.pair_distance));
        let second = site.fits(second, near).then(|| second.moved(near))?;
        let mut pair = objects[index].moved(offset);
        if second.envelope().any(|cell| pair.envelope().any(|other| Rect::at(other).grown(2).contains(cell))) {
            return None;
        }
        pair.join(&second);
        Some(pair)
    }

    /// Larger ones come as the small ones run out.
    fn grown(&mut self, site: &Site, grower: &mut Grower) -> Option<Object> {
        let growth = 2 * i64::from((2 + self.next_number() / 50).ilog2());
        let radius = (self.radius + growth / 4).min(MAX_RADIUS);
        let cells = self.rng.between(6, 8 + growth) as usize;
        let parts = 1 + self.rng.below(if radius == MAX_RADIUS { 3 } else { 2 });
        let first = *self.rng.pick(&site.front);
        grower.grow(&site.room, first, radius, parts, cells, &mut self.rng).map(Object::still)
    }

    fn next(&mut self, site: &Site, grower: &mut Grower, setup: Setup) -> Option<Object> {
        let (tuning, mut failures) = (setup.tuning, 0);
        while failures < tuning.change_patience
            && self.seen.len() < tuning.most_random_changes
            && !site.front.is_empty()
        {
            let object = if let Some(&(index, offset)) = self.placements.get(self.placed) {
                self.placed += 1;
                Some(setup.sample.objects[index].moved(offset))
            } else {
                failures += 1;
                if self.rng.chance(tuning.grown_share) { self.grown(site, grower) } else { self.pair(site, setup) }
            };
            let object = object.and_then(|object| site.with_images(object));
            if let Some(object) = object.filter(|object| self.seen.insert(hash(object.cells.iter().copied()))) {
                return Some(object);
            }
        }
        None
    }

    fn forget_before(&mut self, number: usize) {
        self.first += self.made.drain(..(number - self.first).min(self.made.len())).count();
    }
}

impl ChangeList for Mutex<CommonObjects> {
    fn take(&self, numbers: Range<usize>, _: &mut Cursor, site: &Site, setup: Setup) -> Vec<Change> {
        let mut list = self.lock().unwrap_or_else(PoisonError::into_inner);
        let mut grower = Grower::new(setup.problem.options.rule);
        while list.next_number() < numbers.end && !list.has_ended {
            match list.next(site, &mut grower, setup) {
                Some(object) => list.made.push_back(object),
                None => list.has_ended = true,
            }
            list.forget_before(numbers.start);
        }
        list.forget_before(numbers.start);
        list.made.iter().take(numbers.len()).cloned().map(Change::Object).collect()
    }

    fn bytes(&self) -> usize {
        let list = self.lock().unwrap_or_else(PoisonError::into_inner);
        size_of_val(&*list.placements) + list.seen.capacity() * 9 + list.made.len() * 400
    }
}
