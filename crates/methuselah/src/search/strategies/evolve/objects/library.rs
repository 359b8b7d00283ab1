//! A library of small objects, as bits, for parents that try each of them in every place: the common objects, and
//! then grown still lifes, roughly from the smallest up. It depends on the rule alone.

use super::super::tuning::Tuning;
use super::object::Object;
use super::room::Room;
use super::still_life::Grower;
use crate::life::Setting;
use crate::pattern::{Cell, Pattern, Rect};
use crate::search::rng::Rng;
use rustc_hash::FxHashSet;
use std::sync::OnceLock;

const SIDE: i64 = 8;

/// An object against the top and left of a square of 8×8, a byte to a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        Some((place % SIDE, place / SIDE))
    })
}

impl Shape {
    /// `None` if it is too wide.
    fn of(object: &Object) -> Option<Self> {
        let bounds = object.envelope().map(Rect::at).reduce(Rect::union)?;
        let square = Some(Rect::new(bounds.corner(), SIDE, SIDE)).filter(|square| square.encloses(bounds))?;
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

struct Lot {
    shapes: Vec<Shape>,
    members: FxHashSet<Shape>,
}

/// The still lifes are grown in lots, each when it is first needed.
pub struct Library {
    setting: Setting,
    tuning: Tuning,
    lots: Vec<OnceLock<Lot>>,
}

impl Library {
    pub fn new(setting: Setting, common: &[Object], tuning: &Tuning) -> Self {
        let shapes: Vec<Shape> = common.iter().filter_map(Shape::of).collect();
        let mut lots = vec![OnceLock::from(Lot { members: shapes.iter().copied().collect(), shapes })];
        lots.resize_with(tuning.library_lots.max(1), OnceLock::new);
        Self { setting, tuning: tuning.clone(), lots }
    }

    /// No shape is in two lots. `None` after the last.
    pub fn lot(&self, number: usize) -> Option<&[Shape]> {
        (number < self.lots.len()).then(|| &*self.grown(number).shapes)
    }

    /// Whether the object is in one of so many first lots.
    pub fn has(&self, object: &Object, lots: usize) -> bool {
        let is_listed = |shape| (0..lots.min(self.lots.len())).any(|lot| self.grown(lot).members.contains(&shape));
        Shape::of(object).is_some_and(is_listed)
    }

    fn grown(&self, number: usize) -> &Lot {
        self.lots[number].get_or_init(|| {
            let earlier: Vec<&Lot> = (0..number).map(|earlier| self.grown(earlier)).collect();
            let (square, rng) = (Rect::new((0, 0), SIDE, SIDE), &mut Rng::new([2, number as u64]));
            let (room, mut grower) = (Room::full(square, self.setting.level), Grower::new(self.setting.rule));
            let mut lot = Lot { shapes: Vec::new(), members: FxHashSet::default() };
            let most_cells = 9 + 2 * number.ilog2() as usize + number / 8;
            for _ in 0..self.tuning.lot_attempts {
                let parts = 1 + usize::from(rng.chance(self.tuning.two_part_shapes));
                let grown = grower.grow(&room, rng.cell(square), SIDE, parts, most_cells / parts, rng);
                let Some(pattern) = grown.map(Pattern::of) else { continue };
                for way in 0..8 {
                    let is_new = |shape: &Shape| earlier.iter().all(|lot| !lot.members.contains(shape));
                    let shape = Shape::of(&Object::still(pattern.turned(way).cells().to_vec())).filter(is_new);
                    match shape.filter(|&shape| lot.members.insert(shape)) {
                        Some(shape) => lot.shapes.push(shape),
                        // The other orientations came with it.
                        None if way == 0 => break,
                        None => {}
                    }
                }
            }
            lot.shapes.sort_by_key(|shape| shape.cells.count_ones());
            lot
        })
    }
}
