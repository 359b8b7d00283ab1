use super::cache::Cache;
use super::habits::Habits;
use super::promise::Valuer;
use super::report::Histories;
use crate::pattern::Rect;
use crate::search::archive::Archive;
use crate::search::problem::Problem;
use crate::search::symmetry::Frame;

/// What every job of a step reads, and none changes.
pub(super) struct Context<'a> {
    pub problem: &'a Problem,
    pub archive: &'a Archive,
    pub habits: &'a Habits,
    pub valuer: Valuer<'a>,
    pub cache: &'a Cache,
    pub histories: &'a Histories,
    /// For each niche, the promise that a new parent must beat.
    pub bars: Vec<f64>,
}

impl Context<'_> {
    /// A diehard that reaches the edge of this has most likely sent out a ship, and is dropped.
    pub fn fence(&self, frame: Frame) -> Option<Rect> {
        // It is about 76 cells across, or further from a wide box.
        let margin = (38 - frame.area.width().min(frame.area.height()) / 2).max(20);
        self.valuer.tuning.is_diehard.then(|| frame.area.grown(margin))
    }
}
