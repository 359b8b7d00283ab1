//! What a job brings back: new parents, and the few candidates that are worth an exact measurement.

use super::super::changes::SharedPast;
use super::super::objects::Object;
use super::super::population::{Descent, Effort, JobLog, NicheId, Parent};
use super::context::Context;
use crate::life::{Engine, Measurement, Observer};
use crate::pattern::Pattern;
use crate::search::archive::{Archive, TOP_FINDS};
use crate::search::find::Find;
use crate::search::fitness::Score;
use crate::search::generation::Statistics;
use std::cmp::Reverse;
use std::sync::Arc;

/// A candidate whose figures so far are an estimate.
#[derive(Clone)]
pub struct Contender {
    pub pattern: Pattern,
    pub descent: Descent,
    pub likely: Measurement,
    /// Whether those are exact after all, as when it was run from generation 0.
    pub is_exact: bool,
    pub score: Option<Score>,
    /// The past that it shares, and what it adds to that.
    pub short_cut: Option<(Arc<SharedPast>, Object)>,
}

/// The best of each figure that some candidates have had.
#[derive(Clone, Copy, Default, PartialEq)]
struct Bests {
    score: Option<Score>,
    lifespan: Option<u64>,
    total_cells: Option<u64>,
}

#[derive(Default)]
pub struct JobResult {
    pub effort: Effort,
    pub offers: Vec<(NicheId, Parent)>,
    pub contenders: Vec<Contender>,
    pub statistics: Statistics,
    pub histories: Vec<(u64, u32)>,
    bests: Bests,
}

impl Contender {
    pub fn measure(&self, engine: &mut Engine, observer: Observer) -> Option<Measurement> {
        match &self.short_cut {
            _ if self.is_exact => Some(self.likely),
            Some((past, object)) => past.measure(engine, observer, object),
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
pub fn select(mut contenders: Vec<Contender>, count: usize, archive: &Archive) -> Vec<Contender> {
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

impl JobResult {
    pub fn of(effort: Effort) -> Self {
        Self { effort, ..Self::default() }
    }

    pub fn with_log(self, log: JobLog) -> Self {
        Self { effort: log.effort, histories: log.histories, ..self }
    }

    /// One pattern of each job goes into the step's diversity.
    pub fn sample(&mut self, pattern: &Pattern) {
        if self.statistics.sample.is_empty() {
            self.statistics.sample.push(pattern.clone());
        }
    }

    /// The score that a candidate must beat to be the best so far, as far as this job knows.
    pub fn best_score(&self, context: &Context) -> Option<Score> {
        self.bests.score.max(context.archive.top.first().and_then(|best| best.score))
    }

    /// Counts a candidate that was run to its end. `contender` is asked for only if it may be of use.
    pub fn count(
        &mut self,
        likely: Measurement,
        score: Option<Score>,
        context: &Context,
        contender: impl FnOnce() -> Contender,
    ) {
        self.statistics.add(&likely, score, &context.setup.problem.fitness);
        let before = self.bests;
        self.bests = Bests {
            score: before.score.max(score),
            lifespan: before.lifespan.max(likely.lifespan()),
            total_cells: before.total_cells.max(likely.total_cells()),
        };
        if self.bests != before || context.archive.might_keep(score, likely.initial_cells()) {
            self.contenders.push(contender());
        }
        if self.contenders.len() > 8 * TOP_FINDS {
            self.contenders = select(std::mem::take(&mut self.contenders), TOP_FINDS, context.archive);
        }
    }
}
