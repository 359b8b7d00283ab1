//! The small objects that parents try in every place: the common ones, and then every other still life of up to 8×8,
//! roughly in the order of the room that they take. It depends on the rule alone.

use super::super::tuning::Tuning;
use super::object::Object;
use super::still_lifes::{Class, SIDE, StillLifes};
use crate::pattern::{Cell, Rect, Rule};
use std::sync::OnceLock;

/// A bounding box with more cells has a lot for each top row, so that no lot takes long to list.
const LARGEST_WHOLE_BOX: usize = 7 * 7;

/// An object against the top and left of a square of 8×8, a byte to a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Those of even generations.
    pub cells: u64,
    /// Every cell that is ever alive.
    pub envelope: u64,
    odd_population: u32,
}

pub fn cells_of(mut bits: u64) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| i64::from(bits.trailing_zeros()))?;
        bits &= bits - 1;
        Some((place % SIDE as i64, place / SIDE as i64))
    })
}

/// How many cells are within reach of these.
fn footprint(cells: u64) -> u32 {
    let mut near = [0u16; SIDE + 4];
    for (row, cells) in cells.to_le_bytes().map(u16::from).into_iter().enumerate() {
        let three = cells << 1 | cells << 2 | cells << 3;
        let five = three | cells | cells << 4;
        near[row..].iter_mut().zip([three, five, five, five, three]).for_each(|(near, more)| *near |= more);
    }
    near.iter().map(|row| row.count_ones()).sum()
}

impl Shape {
    fn still(cells: u64) -> Self {
        Self { cells, envelope: cells, odd_population: cells.count_ones() }
    }

    /// `None` if it is too wide.
    fn of(object: &Object) -> Option<Self> {
        let bounds = object.envelope().map(Rect::at).reduce(Rect::union)?;
        let square =
            Some(Rect::new(bounds.corner(), SIDE as i64, SIDE as i64)).filter(|square| square.encloses(bounds))?;
        let bits = |cells: &[Cell]| cells.iter().fold(0, |bits, &cell| bits | 1 << square.index(cell));
        let cells = bits(&object.cells);
        Some(Self { cells, envelope: cells | bits(&object.odd_cells), odd_population: object.odd_population })
    }

    pub fn at(self, (left, top): Cell) -> Object {
        let placed = |bits| cells_of(bits).map(|(x, y)| (left + x, top + y)).collect();
        let Self { cells, envelope, odd_population } = self;
        Object { cells: placed(cells), odd_cells: placed(envelope & !cells), odd_population }
    }
}

/// The shapes are in lots, of which the first has the common objects. Each other is listed when it is first needed.
pub struct Library {
    common: Vec<Shape>,
    still_lifes: StillLifes,
    lots: Vec<(Class, OnceLock<Vec<u64>>)>,
    largest_lot: usize,
}

fn classes() -> impl Iterator<Item = Class> {
    let mut boxes: Vec<(usize, usize)> =
        (1..=SIDE).flat_map(|width| (1..=SIDE).map(move |height| (width, height))).collect();
    boxes.sort_by_key(|(width, height)| (width + 2) * (height + 2));
    boxes.into_iter().flat_map(|(width, height)| {
        let top_rows: Vec<Option<u8>> = match width * height {
            ..=LARGEST_WHOLE_BOX => vec![None],
            _ => (1..=u8::MAX >> (SIDE - width)).map(Some).collect(),
        };
        top_rows.into_iter().map(move |top_row| Class { width, height, top_row })
    })
}

impl Library {
    pub fn new(rule: Rule, common: &[Object], tuning: &Tuning) -> Self {
        Self {
            common: common.iter().filter_map(Shape::of).collect(),
            still_lifes: StillLifes::new(rule),
            lots: classes().map(|class| (class, OnceLock::new())).collect(),
            largest_lot: tuning.largest_lot,
        }
    }

    pub fn lots(&self) -> usize {
        1 + self.lots.len()
    }

    /// Those before `end` that have yet to be listed. Asking for a shape of one lists it.
    pub fn unlisted_lots(&self, end: usize) -> Vec<usize> {
        (1..end.min(self.lots())).filter(|lot| self.lots[lot - 1].1.get().is_none()).collect()
    }

    pub fn has_common_objects(&self) -> bool {
        !self.common.is_empty()
    }

    /// `None` past the end of the lot. No shape is in two places.
    pub fn shape(&self, lot: usize, place: usize) -> Option<Shape> {
        let Some(lot) = lot.checked_sub(1) else { return self.common.get(place).copied() };
        let (class, listed) = &self.lots[lot];
        let list = || {
            let mut all = self.still_lifes.of(*class, self.largest_lot);
            all.retain(|&cells| !self.common.contains(&Shape::still(cells)));
            all.sort_by_cached_key(|&cells| footprint(cells));
            all.shrink_to_fit();
            all
        };
        listed.get_or_init(list).get(place).copied().map(Shape::still)
    }

    pub fn is_common(&self, object: &Object) -> bool {
        Shape::of(object).is_some_and(|shape| self.common.contains(&shape))
    }

    /// Whether a still life is small enough to belong here.
    pub fn covers(&self, object: &Object) -> bool {
        Shape::of(object).is_some()
    }
}
