//! What is asked of a screen, and what it answers.
//! Neither holds an engine, or any state that changes.

use super::super::changes::Changes;
use super::super::population::{Histories, Sighting};
use super::deaths::Forecast;
use super::late_changes::{Likeness, Window};
use super::roots::{Root, RootSoup};
use crate::error::Stopped;
use crate::pattern::{Pattern, Rect};
use crate::search::device::Trace;
use std::ops::Range;

pub trait Screen {
    /// Says which questions will be asked, after those that have been announced before. The screen
    /// may start on them, while the search does other work.
    fn announce(&self, _questions: &[Question]) -> Result<(), Stopped> {
        Ok(())
    }

    /// Answers each question, in order. An answer may depend on nothing but its own question, so
    /// that the way in which the work is divided changes no result.
    fn answer(&self, questions: &[Question]) -> Result<Vec<Answer>, Stopped>;
}

/// Which of some candidates are worth running?
pub enum Question<'a> {
    /// Which of a parent's late changes take least from its room? Of those that do the same thing,
    /// only the best passes, and none passes that does something `known`.
    SparesRoom {
        window: &'a Window,
        changes: &'a Changes,
        /// The changes that are asked about.
        numbers: Range<usize>,
        /// At most this many may pass. They are given with the best first.
        count: usize,
        likeness: Likeness,
        known: &'a Histories,
    },
    /// Which soups stay active, and take at most `most_lost` cells from the room in some corner of
    /// the box `area`?
    MakesARoot {
        soups: &'a [RootSoup],
        area: Rect,
        most_lost: u32,
    },
    /// Which patterns have not died or come to rest by this generation?
    Lasts {
        patterns: &'a [Pattern],
        generation: u64,
    },
    /// Which patterns might die out?
    MightDie { patterns: &'a [Pattern] },
}

pub struct Answer {
    pub passes: Vec<Pass>,
    /// The work that the search is charged for the answer.
    pub work: f64,
    /// What a GPU has seen of the survivors, if it has followed them.
    pub followed: Option<Vec<Followed>>,
}

/// A survivor that a GPU has followed to its end.
pub struct Followed {
    /// Its place among the passes.
    pub pass: usize,
    /// The cells that it adds to the starting pattern.
    pub starting_cells: usize,
    pub trace: Trace,
}

/// A candidate that has passed.
pub struct Pass {
    /// Its place among the candidates of the question.
    pub place: usize,
    pub seen: Seen,
}

/// What the screen has seen of a candidate.
pub enum Seen {
    Nothing,
    /// The history that a late change has led to.
    Activity(Sighting),
    Root(Root),
    Death(Forecast),
}

impl Answer {
    /// The answer for so many candidates that are run without a question.
    pub fn all(count: usize) -> Self {
        let pass = |place| Pass {
            place,
            seen: Seen::Nothing,
        };
        Self {
            passes: (0..count).map(pass).collect(),
            work: 0.0,
            followed: None,
        }
    }
}

impl Pass {
    /// The history by which its variants can be known, if one was seen.
    pub fn sighting(&self) -> Option<Sighting> {
        match &self.seen {
            Seen::Activity(sighting) => Some(*sighting),
            Seen::Root(root) => Some(root.sighting),
            Seen::Nothing | Seen::Death(_) => None,
        }
    }
}
