//! Every way to put a shape of the library in a parent's room and in the path of its activity.

use super::super::objects::{Shape, cells_of};
use super::super::population::Cursor;
use super::super::setup::Setup;
use super::super::tuning::Pace;
use super::list::{Change, ChangeList};
use super::site::Site;
use crate::pattern::Cell;
use crate::search::rng::Rng;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// The focus may have this many rows and columns.
const ROWS: usize = 24;

/// A place in the library, and the number of the first placement of the shape there.
#[derive(Clone, Copy, Default)]
struct Bookmark {
    lot: usize,
    shape: usize,
    number: usize,
}

struct Placements {
    corner: Cell,
    /// From the focus's corner, with dead rows for a shape that reaches below it.
    room: [u32; ROWS + 8],
    front: [u32; ROWS + 8],
    spare_cells: usize,
    /// Where the last call ended. It only saves time.
    bookmark: Mutex<Bookmark>,
}

pub fn list(site: &Site, _: Pace, _: Rng, _: Setup) -> Box<dyn ChangeList> {
    let corner @ (left, top) = site.focus.corner();
    let mut front = [0; ROWS + 8];
    site.front.iter().for_each(|&(x, y)| front[(y - top) as usize] |= 1 << (x - left));
    let columns = |row: usize| if (row as i64) < site.focus.height() { (1 << site.focus.width()) - 1 } else { 0 };
    let room = std::array::from_fn(|row| site.room.row((left, top + row as i64)) as u32 & columns(row));
    Box::new(Placements { corner, room, front, spare_cells: site.spare_cells, bookmark: Mutex::default() })
}

impl Placements {
    /// A bit for each corner from which the shape lies in the room, and has a cell in the front.
    fn corners(&self, shape: Shape) -> [u32; ROWS] {
        let is_allowed = shape.cells.count_ones() as usize <= self.spare_cells;
        let (mut fits, mut touches) = ([if is_allowed { u32::MAX } else { 0 }; ROWS], [0; ROWS]);
        for (x, y) in cells_of(shape.envelope) {
            let (room, front) = (&self.room[y as usize..][..ROWS], &self.front[y as usize..][..ROWS]);
            for row in 0..ROWS {
                fits[row] &= room[row] >> x;
                touches[row] |= front[row] >> x;
            }
        }
        std::array::from_fn(|row| fits[row] & touches[row])
    }
}

impl ChangeList for Placements {
    fn take(&self, numbers: Range<usize>, _: &mut Cursor, site: &Site, setup: Setup) -> Vec<Change> {
        let mut at = self.bookmark.lock().unwrap_or_else(PoisonError::into_inner);
        if numbers.start < at.number {
            *at = Bookmark::default();
        }
        let mut taken = Vec::new();
        while let Some(lot) = setup.sample.library.lot(at.lot).filter(|_| !site.front.is_empty()) {
            let Some(&shape) = lot.get(at.shape) else {
                (at.lot, at.shape) = (at.lot + 1, 0);
                continue;
            };
            let mut number = at.number;
            for (mut row, y) in self.corners(shape).into_iter().zip(self.corner.1..) {
                while row != 0 {
                    let corner = (self.corner.0 + i64::from(row.trailing_zeros()), y);
                    taken.extend(numbers.contains(&number).then_some(Change::Placed(shape, corner)));
                    (row, number) = (row & (row - 1), number + 1);
                }
            }
            if number >= numbers.end {
                break;
            }
            (at.shape, at.number) = (at.shape + 1, number);
        }
        taken
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}
