//! Growing a random still life in a given space, under any rule: set one cell, and then mend one unstable cell at a
//! time by adding a cell near it, with backtracking.

use super::room::Room;
use crate::pattern::{Cell, Rule};
use crate::search::rng::Rng;

/// The space is a square of this side around the first cell. Its two outer rings stay dead.
const SIDE: usize = 32;
const CENTRE: usize = SIDE / 2;
pub const MAX_RADIUS: i64 = CENTRE as i64 - 3;
/// Growth from one cell is given up after this many cells have been tried.
const STEPS: u32 = 120;
/// No number of further neighbours would make the cell stable.
const HOPELESS: u8 = 9;
/// Added to a live cell's count of neighbours.
const ALIVE: u8 = 16;

type Rows = [u32; SIDE];

#[derive(Clone)]
pub struct Grower {
    /// By a cell's state, the fewest further neighbours that make it stable.
    needed: [u8; 32],
    /// For each cell, its live neighbours, and `ALIVE` if it is.
    states: [[u8; SIDE]; SIDE],
    unstable: Rows,
    /// Dead cells that may still be set.
    open: Rows,
    alive: Vec<(usize, usize)>,
    steps_left: u32,
}

impl Grower {
    pub fn new(rule: Rule) -> Self {
        let needed = std::array::from_fn(|state| {
            let (is_alive, count) = (state >= ALIVE.into(), state as u32 % u32::from(ALIVE));
            (count..=8)
                .find(|&count| rule.next(is_alive, count) == is_alive)
                .map_or(HOPELESS, |more| (more - count) as u8)
        });
        Self {
            needed,
            states: [[0; SIDE]; SIDE],
            unstable: [0; SIDE],
            open: [0; SIDE],
            alive: Vec::new(),
            steps_left: 0,
        }
    }

    /// Sets a cell with a `sign` of 1, and clears it with -1.
    #[inline(always)]
    fn change(&mut self, (x, y): (usize, usize), sign: i8) {
        for row in y - 1..y + 2 {
            let mut unstable = 0;
            for (place, state) in self.states[row][x - 1..x + 2].iter_mut().enumerate() {
                *state = state.wrapping_add_signed(if (place, row) == (1, y) { sign * ALIVE as i8 } else { sign });
                unstable |= u32::from(self.needed[usize::from(*state % 32)] != 0) << place;
            }
            self.unstable[row] = self.unstable[row] & !(7 << (x - 1)) | unstable << (x - 1);
        }
    }

    fn set(&mut self, cell: (usize, usize)) {
        self.open[cell.1] &= !(1 << cell.0);
        self.alive.push(cell);
        self.change(cell, 1);
    }

    fn unset_last(&mut self) {
        if let Some(cell) = self.alive.pop() {
            self.change(cell, -1);
        }
    }

    /// The unstable cell with the fewest ways to mend it, and those ways as nine bits. `None` if all are stable.
    fn most_constrained(&self) -> Option<((usize, usize), u32)> {
        let (mut best, mut fewest) = (None, u32::MAX);
        let mut rows = self.unstable.iter().enumerate().fold(0u32, |rows, (y, &row)| rows | u32::from(row != 0) << y);
        while rows != 0 {
            let y = rows.trailing_zeros() as usize;
            let mut columns = self.unstable[y];
            while columns != 0 {
                let x = columns.trailing_zeros() as usize;
                let three = |row: usize| self.open[row] >> (x - 1) & 7;
                let ways = three(y - 1) | three(y) << 3 | three(y + 1) << 6;
                let (count, is_open) = (ways.count_ones(), ways & 1 << 4 != 0);
                if !is_open && count < self.needed[usize::from(self.states[y][x] % 32)].into() {
                    return Some(((x, y), 0));
                }
                if count < fewest {
                    (best, fewest) = (Some(((x, y), ways)), count);
                }
                columns &= columns - 1;
            }
            rows &= rows - 1;
        }
        best
    }

    /// Adds at most `cells` until all are stable. If it cannot, it changes nothing.
    fn mend(&mut self, cells: usize, rng: &mut Rng) -> bool {
        let Some(((x, y), ways)) = self.most_constrained() else { return true };
        let mut untried = if cells == 0 { 0 } else { ways };
        while untried != 0 && self.steps_left > 0 {
            self.steps_left -= 1;
            let skipped = rng.below(untried.count_ones() as usize);
            let way = (0..skipped).fold(untried, |rest, _| rest & (rest - 1)).trailing_zeros() as usize;
            untried ^= 1 << way;
            // A cell that fails stays closed for the other ways, so that no set of cells is tried twice.
            self.set((x + way % 3 - 1, y + way / 3 - 1));
            if self.mend(cells - 1, rng) {
                return true;
            }
            self.unset_last();
        }
        (0..3).for_each(|row| self.open[y + row - 1] |= (ways >> (3 * row) & 7) << (x - 1));
        false
    }

    fn grow_from(&mut self, cell: (usize, usize), cells: usize, rng: &mut Rng) -> bool {
        self.steps_left = STEPS;
        self.set(cell);
        let is_stable = self.mend(cells - 1, rng);
        if !is_stable {
            self.unset_last();
        }
        is_stable
    }

    /// A still life in `room` that holds `first` and lies within `radius` of it. It is grown from up to `parts` cells
    /// in turn, and each part has at most `cells`.
    pub fn grow(
        &mut self,
        room: &Room,
        first: Cell,
        radius: i64,
        parts: usize,
        cells: usize,
        rng: &mut Rng,
    ) -> Option<Vec<Cell>> {
        while !self.alive.is_empty() {
            self.unset_last();
        }
        let (left, top) = (first.0 - CENTRE as i64, first.1 - CENTRE as i64);
        let (near, columns) = (CENTRE - radius as usize..CENTRE + radius as usize + 1, (2 << (2 * radius)) - 1);
        let mut space = [0; SIDE];
        near.clone().for_each(|y| space[y] = room.row((left, top + y as i64)) as u32 & columns << near.start);
        self.open = space;
        if !self.grow_from((CENTRE, CENTRE), cells, rng) {
            return None;
        }
        for _ in 1..parts {
            self.open = space;
            for &(x, y) in &self.alive {
                self.open[y - 1..y + 2].iter_mut().for_each(|row| *row &= !(7 << (x - 1)));
            }
            let mut place = rng.below(self.open.iter().map(|row| row.count_ones() as usize).sum());
            let cell = near.clone().find_map(|y| {
                let count = self.open[y].count_ones() as usize;
                if place >= count {
                    place -= count;
                    return None;
                }
                Some(((0..place).fold(self.open[y], |rest, _| rest & (rest - 1)).trailing_zeros() as usize, y))
            });
            cell.map(|cell| self.grow_from(cell, cells, rng));
        }
        Some(self.alive.iter().map(|&(x, y)| (left + x as i64, top + y as i64)).collect())
    }
}
