//! The strategies, and the one interface that the rest of a search knows them by.

mod classic;
mod evolve;
mod random;
mod selection;

use super::archive::Archive;
use super::engine_pool::Batch;
use super::find::Find;
use super::generation::Statistics;
use super::options::{SearchOptions, Strategy};
use super::problem::Problem;
use crate::error::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use std::panic::{RefUnwindSafe, UnwindSafe};

pub use classic::Chromosome;
pub(super) use classic::Classic;
pub(super) use random::Random;

pub(super) fn kind(strategy: Strategy) -> Kind {
    match strategy {
        Strategy::Evolve => Kind::of::<evolve::Evolve>(),
        Strategy::Classic => Kind::of::<Classic>(),
        Strategy::Random => Kind::of::<Random>(),
    }
}

/// A find that is worth breeding from, although it does not score well.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Promising<'a> {
    /// Its cells and figures.
    pub find: &'a Find,
    /// Finds compete only within a niche.
    pub niche: u32,
    /// More is better. It compares between searches of one problem by one version of a strategy.
    pub promise: f64,
}

/// What came of one search generation.
#[derive(Default)]
pub(super) struct Step {
    /// Offered to the archive, in order. New ones are numbered on from the batch's `last_id`.
    pub finds: Vec<Find>,
    /// Finds that those, or later ones, may name as parents.
    pub parents: Vec<Find>,
    /// Candidates judged, which may be far more than the finds.
    pub evaluations: u64,
    pub is_complete: bool,
    pub statistics: Statistics,
}

/// A strategy's state. It borrows engines from a batch, and owns no threads, files or time.
pub(super) trait Algorithm: ToJson + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Of the stored state. A run with an older one begins afresh from its finds.
    fn version() -> u32
    where
        Self: Sized;

    /// Whether it takes starting patterns that are past the limits.
    fn can_shrink() -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Refuses options that the strategy cannot honour.
    fn check(options: &SearchOptions) -> Result<(), Error>
    where
        Self: Sized;

    /// The population if none is given, where `most` is the limit for the box.
    fn usual_population(most: usize) -> usize
    where
        Self: Sized;

    /// Runs a generation. One that is not complete must leave the stored state as it was.
    fn step(&mut self, batch: &Batch) -> Step;

    /// Takes a find from outside. The archive has seen it, unless it is a starting pattern past the limits.
    fn welcome(&mut self, _find: Find, _problem: &Problem) {}

    /// The finds that may yet have children, whose ancestry must be kept.
    fn living<'a>(&'a self, _archive: &'a Archive) -> Vec<&'a Find> {
        Vec::new()
    }

    /// The last complete generation, if the next is bred from that alone. `next` is the next one's number.
    fn population(&self, _problem: &Problem, _next: u64) -> Vec<Chromosome<'_>> {
        Vec::new()
    }

    /// Finds that another search could breed from, although they do not score well.
    fn promising<'a>(&'a self, _archive: &'a Archive) -> Vec<Promising<'a>> {
        Vec::new()
    }
}

pub(super) trait ToJson {
    fn to_json(&self) -> Box<RawValue>;
}

impl<T: Serialize> ToJson for T {
    fn to_json(&self) -> Box<RawValue> {
        serde_json::value::to_raw_value(self).expect("the state is plain data")
    }
}

/// What can be done with a strategy before there is any state.
pub(super) struct Kind {
    pub version: u32,
    pub can_shrink: bool,
    pub check: fn(&SearchOptions) -> Result<(), Error>,
    pub usual_population: fn(usize) -> usize,
    pub start: fn() -> Box<dyn Algorithm>,
    pub restore: fn(&str) -> serde_json::Result<Box<dyn Algorithm>>,
}

impl Kind {
    fn of<A: Algorithm + Default + DeserializeOwned + 'static>() -> Self {
        Self {
            version: A::version(),
            can_shrink: A::can_shrink(),
            check: A::check,
            usual_population: A::usual_population,
            start: || Box::new(A::default()),
            restore: |text| Ok(Box::new(serde_json::from_str::<A>(text)?)),
        }
    }
}

/// Gives the next ids to the finds that have none.
fn number(finds: &mut [Find], batch: &Batch) {
    for (find, id) in finds.iter_mut().filter(|find| find.id == 0).zip(batch.last_id + 1..) {
        (find.id, find.generation) = (id, batch.generation);
    }
}
