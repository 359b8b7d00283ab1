//! Choosing among a parent's late changes, by the first few dozen generations round its focus.
//!
//! What a child takes from the room in that time says most about its worth, and it costs a
//! thousandth of the child's run to see.

use super::super::changes::{Change, Changes, FOCUS_SIDE, SharedPast};
use super::super::population::{Histories, Sighting};
use super::super::setup::Setup;
use super::preview::{GENERATIONS, STRETCH_WORK, STRETCHES, add_square, inner, rows_of};
use crate::life::{Engine, Preview, Rows, Setting, WINDOW_SIDE};
use crate::pattern::{Cell, Rect};
use crate::search::device::{Glimpse, Previews, Surroundings, WindowRows};
use crate::search::rng::scramble;
use crate::search::symmetry::Frame;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// The window reaches this many cells beyond the focus on each side.
const BORDER: i64 = (WINDOW_SIDE - FOCUS_SIDE) / 2;
/// Setting a preview up costs as much as this many stretches.
const SETTING_UP: f64 = 0.5;

/// All that the previews of one parent's children need, as plain data.
pub struct Window {
    /// The parent's key, which keeps the histories of its children apart from those of others.
    key: u64,
    /// The cells of the universe that the window shows.
    area: Rect,
    /// The parent's box, which gives the images of a change.
    frame: Frame,
    /// The cells that are not beyond a wall.
    habitable: Rows,
    /// The parent's own cells in every second generation. They give each child the window's rim.
    parent: Vec<Rows>,
    /// The cells that are to be spared. Of a cell's images, only one counts.
    room: Rows,
    /// How many of those a child may take.
    most_lost: u32,
    /// The cells of room that one resting cell is as bad as.
    ash_cost: f64,
}

/// Which children count as doing the same thing, so that only one of them is run.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// They have the same activity. Such children live alike until they come back to their ash.
    Activity,
    /// They have made the same ash too. This gives a parent about a fifth more children that come
    /// back to the room, which pays once it has run out of others.
    ActivityAndAsh,
}

/// A change that has passed its preview.
pub struct Choice {
    /// Its number among the changes.
    pub number: usize,
    /// The cells that it takes from the room, and those that its ash is as bad as.
    cost: u32,
    /// A hash that is the same for children which are alike.
    activity: u64,
}

impl Choice {
    /// Its history. A lower cost counts as more room.
    pub fn sighting(&self) -> Sighting {
        Sighting {
            history: self.activity,
            room: u32::from(u16::MAX).saturating_sub(self.cost),
        }
    }
}

/// The cheapest changes so far, with the cheapest first. No two have the same activity.
pub struct Shortlist {
    pub choices: Vec<Choice>,
    /// The most that it keeps.
    places: usize,
    /// The work of all the previews, whether they passed or not.
    pub work: f64,
}

impl Shortlist {
    /// The most that a change may cost, and still get a place.
    fn most_cost(&self) -> u32 {
        match self.choices.get(self.places - 1) {
            Some(last) => last.cost.saturating_sub(1),
            None => u32::MAX,
        }
    }

    fn offer(&mut self, choice: Choice) {
        let is_variant = |other: &Choice| other.activity == choice.activity;
        if let Some(place) = self.choices.iter().position(is_variant) {
            if self.choices[place].cost <= choice.cost {
                return;
            }
            self.choices.remove(place);
        }
        let place = self
            .choices
            .partition_point(|other| other.cost <= choice.cost);
        self.choices.insert(place, choice);
        self.choices.truncate(self.places);
    }
}

impl Window {
    /// Runs the parent on for the length of a preview.
    ///
    /// If the children need not spare the room, only their ash tells them apart. One resting cell
    /// is as bad as `ash_size` of the room's size.
    pub fn new(
        engine: &mut Engine,
        past: &SharedPast,
        spares_room: bool,
        ash_size: f64,
        setup: Setup,
    ) -> Self {
        let site = &past.site;
        let area = site.focus.grown(BORDER);
        engine.restore(&past.snapshot);
        let mut parent = Vec::new();
        for age in (0..=GENERATIONS as u64).step_by(2) {
            engine.step_to(past.generation + age);
            parent.push(engine.window(area.corner()));
        }

        // The seam of a torus is taken for a wall.
        let grid = setup.problem.options.universe.grid();
        let habitable = grid.and_then(|grid| grid.overlap(area)).unwrap_or(area);
        let is_to_be_spared = |&cell: &Cell| {
            spares_room && site.room.contains(cell) && site.frame.is_free(cell, area)
        };
        let images = setup.images() as u32;
        let room = site.room.area();
        let allowed_loss = room.saturating_sub(setup.least_room(room, 0)) / images;
        // A square gains this many cells for each unit of its side.
        let cells_per_size = 2.0 * f64::from(room / images).sqrt();
        Self {
            key: past.key,
            area,
            frame: site.frame,
            habitable: rows_of(area, habitable.cells()),
            parent,
            room: rows_of(area, area.cells().filter(is_to_be_spared)),
            most_lost: allowed_loss.min(setup.tuning.preview_loss),
            ash_cost: ash_size * cells_per_size,
        }
    }

    /// The cells of the window when a child leaves its parent.
    fn first_cells(&self, change: Change) -> Rows {
        let mut cells = self.parent[0];
        if let Change::Placed(shape, (x, y)) = change
            && self.frame.symmetry.order() == 1
        {
            let corner = (x - self.area.left, y - self.area.top);
            add_square(&mut cells, shape.cells, corner);
            return cells;
        }
        let object = change.object();
        let added = object
            .cells
            .iter()
            .flat_map(|&cell| self.frame.images(cell));
        cells.zip(&rows_of(self.area, added), |own, added| own | added)
    }

    /// A hash of the cells that are changing, and of those near the rim,
    /// which may have left the window.
    fn activity(&self, preview: &Preview) -> u64 {
        let outgoing = preview
            .ever_alive
            .zip(&inner(BORDER), |alive, focus| alive & !focus);
        let changing = preview.changes.0.as_flattened();
        let mut hash = self.key;
        for (&changing, &outgoing) in changing.iter().zip(outgoing.0.as_flattened()) {
            hash = scramble(hash ^ u64::from(changing) << 32 ^ u64::from(outgoing));
        }
        hash
    }

    /// Previews one change, and gives it up as soon as it costs too much for the shortlist. It
    /// passes only if it makes a difference to its parent.
    fn preview(
        &self,
        changes: &Changes,
        number: usize,
        shortlist: &mut Shortlist,
        likeness: Likeness,
        setting: Setting,
    ) -> Option<Choice> {
        let most_cost = shortlist.most_cost();
        let most_lost = most_cost.min(self.most_lost);
        let cells = self.first_cells(changes.get(number));
        let mut preview = Preview::new(setting.level, setting.rule, cells, self.habitable);
        let stretches = preview.run_while(
            &self.parent[1..],
            #[inline(always)]
            |preview| preview.reached_in(&self.room) <= most_lost,
        );
        shortlist.work += (stretches as f64 + SETTING_UP) * STRETCH_WORK;
        if stretches < STRETCHES || Some(&preview.cells) == self.parent.last() {
            return None;
        }
        let lost = preview.reached_in(&self.room);
        let cost = lost + (self.ash_cost * f64::from(preview.resting_cells())) as u32;
        (lost <= most_lost && cost <= most_cost).then(|| Choice {
            number,
            cost,
            activity: match likeness {
                Likeness::Activity => self.activity(&preview),
                // A piece of the object that nothing has touched yet is no ash, so it is left out.
                Likeness::ActivityAndAsh => preview
                    .cells
                    .without(&cells)
                    .words()
                    .fold(self.activity(&preview), |hash, word| scramble(hash ^ word)),
            },
        })
    }

    /// Of the changes with these `numbers` that do something which is not `known`, it keeps the
    /// `count` that cost least.
    pub fn choose(
        &self,
        changes: &Changes,
        numbers: Range<usize>,
        count: usize,
        likeness: Likeness,
        known: &Histories,
        setting: Setting,
    ) -> Shortlist {
        let mut shortlist = Shortlist {
            choices: Vec::new(),
            places: count,
            work: 0.0,
        };
        for number in numbers {
            if let Some(choice) = self.preview(changes, number, &mut shortlist, likeness, setting)
                && !known.knows(choice.sighting())
            {
                shortlist.offer(choice);
            }
        }
        shortlist
    }

    /// The previews of the changes with these `numbers`, for a device to run.
    pub fn previews(&self, changes: &Changes, numbers: Range<usize>) -> Previews {
        let in_order = |rows: &Rows| -> WindowRows { std::array::from_fn(|row| rows.row(row)) };
        let mut previews = Previews::new(Surroundings::Parent {
            frames: self.parent.iter().map(in_order).collect(),
            room: in_order(&self.room),
        });
        for number in numbers {
            match changes.get(number) {
                Change::Placed(shape, (x, y)) if self.frame.symmetry.order() == 1 => {
                    let column = (x - self.area.left) as u32;
                    previews.add_shape(shape.cells, column, (y - self.area.top) as u32);
                }
                change => previews.add_window(in_order(&self.first_cells(change))),
            }
        }
        previews
    }

    /// As [`choose`](Self::choose), from what a device has seen. The choices are numbered by their
    /// places among the glimpses. Ash costs nothing here, as for any long life. A glimpse does not
    /// show it either, so children are alike by their [`Likeness::Activity`].
    pub fn choose_by_glimpses(
        &self,
        glimpses: &[Glimpse],
        count: usize,
        known: &Histories,
    ) -> Vec<Choice> {
        let mut by_cost = vec![Vec::new(); self.most_lost as usize + 1];
        for (place, glimpse) in glimpses.iter().enumerate() {
            if let Some(places) = glimpse
                .lost()
                .and_then(|lost| by_cost.get_mut(lost as usize))
            {
                places.push(place);
            }
        }
        let choices = by_cost.into_iter().zip(0..).flat_map(|(places, cost)| {
            places.into_iter().map(move |number| Choice {
                number,
                cost,
                activity: scramble(self.key ^ glimpses[number].activity()),
            })
        });
        let mut activities = FxHashSet::default();
        choices
            .filter(|choice| activities.insert(choice.activity) && !known.knows(choice.sighting()))
            .take(count)
            .collect()
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.parent)
    }
}
