//! Runs only the 32×32 cells around the focus, and only briefly. Nearly every child wrecks the room at once, or repeats
//! another, and is dropped at a small part of the cost of running it.

use super::super::changes::{Change, SharedPast};
use super::super::population::JobLog;
use super::super::setup::Setup;
use super::filter::Filter;
use super::lost_room::least_room;
use crate::life::{Engine, Preview, Rows, WINDOW_SIDE};
use crate::pattern::Cell;
use crate::search::rng::scramble;

/// A preview is looked at after each stretch of this many pairs of generations.
pub const STRETCH: usize = 4;

struct ChildPreview {
    key: u64,
    /// Of the window.
    corner: Cell,
    /// The parent's own cells at every second generation. They give each child the window's rim.
    parent: Vec<Rows>,
    room: Rows,
    /// The cells that a child may take from the room.
    most_lost: u32,
}

pub fn filter(engine: &mut Engine, past: &SharedPast, setup: Setup) -> Box<dyn Filter> {
    let (area, room) = (past.site.focus, &past.site.room);
    let corner = (area.left - (WINDOW_SIDE - area.width()) / 2, area.top - (WINDOW_SIDE - area.height()) / 2);
    engine.restore(&past.snapshot);
    let window = |pair: usize| {
        engine.step_to(past.generation + 2 * pair as u64);
        engine.window(corner)
    };
    Box::new(ChildPreview {
        key: past.key,
        corner,
        parent: (0..=setup.tuning.preview_stretches * STRETCH).map(window).collect(),
        room: Rows::from_fn(|row| room.row((corner.0, corner.1 + row as i64)) as u32),
        most_lost: room.area().saturating_sub(least_room(room.area(), setup.tuning)).min(setup.tuning.preview_loss),
    })
}

impl ChildPreview {
    fn first_cells(&self, change: &Change) -> Rows {
        let (mut cells, (left, top)) = (self.parent[0], self.corner);
        let mut add = |(x, y): Cell, bits: u8| *cells.row_mut((y - top) as usize) |= u32::from(bits) << (x - left);
        match change {
            Change::Placed(shape, (x, y)) => {
                (*y..).zip(shape.cells.to_le_bytes()).for_each(|(y, bits)| add((*x, y), bits));
            }
            Change::Object(object) => object.cells.iter().for_each(|&cell| add(cell, 1)),
        }
        cells
    }
}

impl Filter for ChildPreview {
    fn passes(&self, change: &Change, log: &mut JobLog, setup: Setup) -> bool {
        let setting = setup.problem.setting;
        let mut preview = Preview::new(setting.level, setting.rule, self.first_cells(change));
        let mut lost = 0;
        for rims in self.parent[1..].chunks(STRETCH) {
            preview.advance(rims);
            log.effort.add_preview(setup.tuning.preview_stretch_work);
            lost = preview.reached_in(&self.room);
            if lost > self.most_lost {
                return false;
            }
        }
        let end = preview.cells.0.as_flattened().iter().fold(self.key, |hash, &row| scramble(hash ^ u64::from(row)));
        let is_changed = Some(&preview.cells) != self.parent.last();
        is_changed && log.is_new(end, self.room.population() - lost)
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.parent)
    }
}
