//! Every way to put a shape of the library in a parent's room and in the path of its activity, in a fixed order.

use super::additions::Site;
use super::shapes::{Shape, Shapes, cells_of};
use super::tuning::SCREENED_SIDES;
use crate::pattern::Cell;
use std::ops::Range;

const ROWS: usize = *SCREENED_SIDES.end() as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Placement {
    pub shape: Shape,
    pub corner: Cell,
}

/// A place in the library, and the number of the first placement of the shape there.
#[derive(Clone, Copy, Default)]
struct Cursor {
    lot: usize,
    shape: usize,
    number: usize,
}

pub(super) struct Placements {
    corner: Cell,
    /// From the box's corner, with dead rows for a shape that reaches below it.
    room: [u32; ROWS + 8],
    front: [u32; ROWS + 8],
    spare_cells: usize,
    cursor: Cursor,
}

impl Placements {
    pub fn new(site: &Site) -> Self {
        let corner @ (left, top) = site.frame.area.corner();
        let mut front = [0; ROWS + 8];
        site.front.iter().for_each(|&(x, y)| front[(y - top) as usize] |= 1 << (x - left));
        let room = std::array::from_fn(|row| site.room.row((left, top + row as i64)) as u32);
        Self { corner, room, front, spare_cells: site.spare_cells, cursor: Cursor::default() }
    }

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

    /// Those with the `numbers`, as far as there are any.
    pub fn take(&mut self, numbers: Range<usize>, shapes: &Shapes) -> Vec<Placement> {
        if numbers.start < self.cursor.number {
            self.cursor = Cursor::default();
        }
        let mut taken = Vec::new();
        while let Some(lot) = shapes.lot(self.cursor.lot).filter(|_| self.front.iter().any(|&row| row != 0)) {
            let Some(&shape) = lot.get(self.cursor.shape) else {
                (self.cursor.lot, self.cursor.shape) = (self.cursor.lot + 1, 0);
                continue;
            };
            let mut number = self.cursor.number;
            for (mut row, y) in self.corners(shape).into_iter().zip(self.corner.1..) {
                while row != 0 {
                    let corner = (self.corner.0 + i64::from(row.trailing_zeros()), y);
                    taken.extend(numbers.contains(&number).then_some(Placement { shape, corner }));
                    (row, number) = (row & (row - 1), number + 1);
                }
            }
            if number >= numbers.end {
                break;
            }
            (self.cursor.shape, self.cursor.number) = (self.cursor.shape + 1, number);
        }
        taken
    }
}
