//! What a job brings back: new parents, and the few candidates that are worth an exact measurement.

use super::context::Context;
use super::habits::Object;
use super::niches::{Descent, Parent, Record};
use super::prepared::Start;
use super::recent::Recent;
use crate::life::{Engine, Halt, Measurement, Observer};
use crate::pattern::Pattern;
use crate::search::archive::{Archive, TOP_FINDS};
use crate::search::find::Find;
use crate::search::fitness::Score;
use crate::search::generation::Statistics;
use std::cmp::Reverse;
use std::sync::Arc;

/// A known history counts as new if it comes with this many more cells of room.
const MORE_ROOM: u32 = 4;

/// Hashes of where the latest previews and children stood, with the room that each had left. They are kept
/// where there are screens, since in a small box the same histories come again and again.
pub(super) type Histories = Recent<100_000>;

/// A candidate whose figures so far are an estimate.
#[derive(Clone)]
pub(super) struct Contender {
    pub pattern: Pattern,
    pub descent: Descent,
    pub likely: Measurement,
    pub score: Option<Score>,
    /// The history that it shares, and what it adds to that.
    pub short_cut: Option<(Arc<Start>, Object)>,
}

#[derive(Default)]
pub(super) struct Report {
    pub record: Record,
    /// Each with its niche.
    pub offers: Vec<(usize, Parent)>,
    pub contenders: Vec<Contender>,
    pub statistics: Statistics,
    pub histories: Histories,
    /// The best score, lifespan and total that its candidates have had.
    pub bests: (Option<Score>, Option<u64>, Option<u64>),
}

impl Descent {
    pub fn find(self, pattern: Pattern, measurement: Measurement, context: &Context) -> Find {
        let find = Find::new(self.operator, pattern, measurement, &context.problem.fitness);
        Find { parents: self.parent.into_iter().collect(), origin: self.origin, diverges_at: self.diverges_at, ..find }
    }
}

/// The exact figures of a child of `start`.
pub(super) fn measure_child(
    engine: &mut Engine,
    observer: Observer,
    start: &Start,
    object: &Object,
) -> Option<Measurement> {
    start.enter(engine, object, &mut start.room.clone());
    engine.watch([]);
    match engine.finish(observer) {
        Err(Halt::BeganTooLate) => engine.measure(start.with(object).cells(), observer).ok(),
        result => result.ok(),
    }
}

impl Contender {
    pub fn measure(&self, engine: &mut Engine, observer: Observer) -> Option<Measurement> {
        match &self.short_cut {
            Some((start, object)) => measure_child(engine, observer, start, object),
            None => engine.measure(self.pattern.cells(), observer).ok(),
        }
    }

    /// Whether the top list is likely to take it, and does not seem to have a variant of it that is as good.
    fn is_news(&self, archive: &Archive) -> bool {
        let cells = self.pattern.population();
        let is_as_good_a_variant = |find: &Find| {
            let is_variant = find.score == self.score || find.measurement.fingerprint() == self.likely.fingerprint();
            is_variant && (find.score, Reverse(find.pattern.population())) >= (self.score, Reverse(cells))
        };
        archive.enters_top(self.score, cells) && !archive.top.iter().any(is_as_good_a_variant)
    }
}

/// The best by each figure, and up to `count` each of those for the top list and for the best by cell count.
pub(super) fn select(mut contenders: Vec<Contender>, count: usize, archive: &Archive) -> Vec<Contender> {
    contenders.sort_by_key(|one| (Reverse(one.score), one.pattern.population()));
    let places = || 0..contenders.len();
    let leader =
        |figure: fn(&Measurement) -> Option<u64>| places().rev().max_by_key(|&place| figure(&contenders[place].likely));
    let mut chosen: Vec<usize> = [places().next(), leader(Measurement::lifespan), leader(Measurement::total_cells)]
        .into_iter()
        .flatten()
        .collect();

    let mut for_top: Vec<usize> = places().filter(|&place| contenders[place].is_news(archive)).collect();
    for_top.dedup_by_key(|place| contenders[*place].score);
    let cells = |place: usize| contenders[place].pattern.population();
    let mut for_cells: Vec<usize> =
        places().filter(|&place| archive.enters_by_cells(contenders[place].score, cells(place))).collect();
    for_cells.sort_by_key(|&place| cells(place));
    for_cells.dedup_by_key(|place| cells(*place));
    chosen.extend(for_top.into_iter().take(count).chain(for_cells.into_iter().take(count)));
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|place| contenders[place].clone()).collect()
}

impl Report {
    /// Of a job that had nothing to work on. Its share is spent all the same.
    pub fn idle(work: f64) -> Self {
        Self { record: Record { work, ..Record::default() }, ..Self::default() }
    }

    /// Notes a history, unless it is known.
    pub fn is_new(&mut self, history: u64, room: u32, context: &Context) -> bool {
        let known = context.histories.get(history).max(self.histories.get(history));
        let is_new = known.is_none_or(|known| room >= known + MORE_ROOM);
        if is_new {
            self.histories.insert(history, room);
        }
        is_new
    }

    /// The score that a candidate must beat to be the best so far, as far as this job knows.
    pub fn best_score(&self, context: &Context) -> Option<Score> {
        self.bests.0.max(context.archive.top.first().and_then(|best| best.score))
    }

    /// Counts a candidate that was run to its end. `contender` is asked for only if it may be of use.
    pub fn count(
        &mut self,
        likely: Measurement,
        score: Option<Score>,
        context: &Context,
        contender: impl FnOnce() -> Contender,
    ) {
        self.statistics.add(&likely, score, &context.problem.fitness);
        let (best, lifespan, total) = self.bests;
        self.bests = (best.max(score), lifespan.max(likely.lifespan()), total.max(likely.total_cells()));
        if self.bests != (best, lifespan, total) || context.archive.might_keep(score, likely.initial_cells()) {
            self.contenders.push(contender());
        }
        if self.contenders.len() > 8 * TOP_FINDS {
            self.contenders = select(std::mem::take(&mut self.contenders), TOP_FINDS, context.archive);
        }
    }
}
