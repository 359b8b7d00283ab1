//! Previewing roots and children in a small box, where nearly all of them wreck the room at once, or repeat another.
//! Only the rest are run.

use super::additions::hash;
use super::context::Context;
use super::habits::Object;
use super::placements::Placement;
use super::prepared::Start;
use super::report::Report;
use crate::life::{Engine, Preview, Rows, WINDOW_SIDE, take_lowest};
use crate::pattern::{Cell, Rect};
use crate::search::rng::{Rng, scramble};

/// A preview has this many steps of two generations, and is looked at after each stretch of them.
const STEPS: usize = 32;
const STRETCH: usize = 4;
/// The cost of a stretch, and of making a root, in generations of a full run.
const STRETCH_WORK: f64 = 0.7;
const ROOT_WORK: f64 = 1.5;
const ROOT_SIDES: (i64, i64) = (4, 7);
const ROOT_DENSITY: f64 = 0.4;
/// A root may have taken this many cells from the room by the end of its preview. Each job draws its own limit, since
/// those that take few are few, and are soon all known.
const ROOT_LOSSES: (i64, i64) = (55, 90);
/// A root that changes no more cells than a glider does will never come back to the room.
const GLIDER_CHANGES: u32 = 8;

/// One parent's surroundings, in a window with the box in its middle.
pub(super) struct ChildScreen {
    corner: Cell,
    /// The parent's own cells at every second generation, from its start. They give each child the window's rim.
    history: Vec<Rows>,
    room: Rows,
    key: u64,
}

impl ChildScreen {
    /// The engine must be at the start, and is left there.
    pub fn new(engine: &mut Engine, start: &Start, key: u64) -> Self {
        let area = start.frame.area;
        let corner = (area.left - (WINDOW_SIDE - area.width()) / 2, area.top - (WINDOW_SIDE - area.height()) / 2);
        let window = |step: usize| {
            engine.step_to(start.generation + 2 * step as u64);
            engine.window(corner)
        };
        let history = (0..=STEPS).map(window).collect();
        engine.restore(&start.snapshot);
        Self {
            corner,
            history,
            room: Rows::from_fn(|row| start.room.row((corner.0, corner.1 + row as i64)) as u32),
            key,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.history)
    }

    /// The placed object, unless its child is seen to take more than `most_lost` cells from the room, or is not new.
    pub fn pass(&self, placement: Placement, most_lost: u32, context: &Context, report: &mut Report) -> Option<Object> {
        let (Placement { shape, corner: (x, y) }, setting) = (placement, context.problem.setting);
        let mut cells = self.history[0];
        for (row, bits) in shape.cells.to_le_bytes().into_iter().enumerate() {
            *cells.row_mut((y - self.corner.1) as usize + row) |= u32::from(bits) << (x - self.corner.0);
        }
        let (mut preview, mut lost) = (Preview::new(setting.level, setting.rule, cells), 0);
        for rims in self.history[1..].chunks(STRETCH) {
            preview.advance(rims);
            report.record.add_screening(STRETCH_WORK);
            lost = Some(preview.reached_in(&self.room)).filter(|&lost| lost <= most_lost)?;
        }
        let end = preview.cells.0.as_flattened().iter().fold(self.key, |hash, &row| scramble(hash ^ u64::from(row)));
        let is_changed = Some(&preview.cells) != self.history.last();
        (is_changed && report.is_new(end, self.room.population() - lost, context)).then(|| shape.at((x, y)))
    }
}

/// Makes small soups, and chooses a corner of the box for each after it has run.
pub(super) struct RootScreen {
    area: Rect,
    most_lost: u32,
}

impl RootScreen {
    pub fn new(area: Rect, rng: &mut Rng) -> Self {
        Self { area, most_lost: rng.between(ROOT_LOSSES.0, ROOT_LOSSES.1) as u32 }
    }

    /// Tries one soup. If it is still active and has spared the room, it is mirrored into the box's top left corner.
    pub fn pass(&self, context: &Context, report: &mut Report, rng: &mut Rng) -> Option<Vec<Cell>> {
        let (problem, [width, height]) = (context.problem, [(); 2].map(|()| rng.between(ROOT_SIDES.0, ROOT_SIDES.1)));
        let middle = Rect::new(((WINDOW_SIDE - width) / 2, (WINDOW_SIDE - height) / 2), width, height);
        let (soup, mut cells) = (rng.soup(middle, problem.options.density.unwrap_or(ROOT_DENSITY)), Rows::default());
        soup.iter().for_each(|&(x, y)| *cells.row_mut(y as usize) |= 1 << x);
        report.record.add_screening(ROOT_WORK);
        let mut preview = Preview::new(problem.setting.level, problem.setting.rule, cells);
        for _ in 0..STEPS / STRETCH {
            preview.advance(&[Rows::default(); STRETCH]);
            report.record.add_screening(STRETCH_WORK);
            if preview.changes <= GLIDER_CHANGES {
                return None;
            }
        }
        let (bounds, size) = (Rect::around(&soup)?, (self.area.width(), self.area.height()));
        let (lost, origin, signs) = [(1, 1), (-1, 1), (1, -1), (-1, -1)]
            .map(|signs @ (across, down)| {
                let origin = (
                    if across > 0 { bounds.left } else { bounds.right },
                    if down > 0 { bounds.top } else { bounds.bottom },
                );
                let far = (origin.0 + across * (size.0 - 1), origin.1 + down * (size.1 - 1));
                (preview.reached_in(&window_of(Rect::at(origin).union(Rect::at(far)))), origin, signs)
            })
            .into_iter()
            .min()
            .filter(|best| best.0 <= self.most_lost)?;
        let in_box =
            |(x, y): Cell| (self.area.left + signs.0 * (x - origin.0), self.area.top + signs.1 * (y - origin.1));
        let end = hash(window_cells(preview.cells).map(in_box));
        report.is_new(end, self.area.area() as u32 - lost, context).then(|| soup.into_iter().map(in_box).collect())
    }
}

/// The part of a rectangle that a window at the origin holds.
fn window_of(area: Rect) -> Rows {
    let columns = (2u64 << area.right.min(WINDOW_SIDE - 1)) - (1 << area.left.max(0));
    Rows::from_fn(|_| columns as u32).band(area.top, area.bottom)
}

fn window_cells(rows: Rows) -> impl Iterator<Item = Cell> {
    (0..WINDOW_SIDE).flat_map(move |y| {
        let mut bits = rows.row(y as usize);
        std::iter::from_fn(move || take_lowest(&mut bits).map(|x| (x.into(), y)))
    })
}
