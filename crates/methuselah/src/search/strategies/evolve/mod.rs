//! A search in which children inherit their parent's history. `docs/evolve.md` explains it.

mod additions;
mod cache;
mod choices;
mod context;
mod fillings;
mod fresh;
mod habits;
mod history;
mod jobs;
mod niches;
mod placements;
mod plan;
mod predecessor;
mod prepared;
mod promise;
mod recent;
mod report;
mod room;
mod schedule;
mod screen;
mod shapes;
mod shrink;
mod still_life;
#[cfg(test)]
mod tests;
mod trial;
mod tuning;

use super::algorithm::{Algorithm, Promising, Step, number};
use crate::error::Error;
use crate::search::archive::{Archive, TOP_FINDS};
use crate::search::engine_pool::Batch;
use crate::search::generation::Statistics;
use crate::search::options::SearchOptions;
use crate::search::problem::{Problem, require};
use crate::search::{find::Find, options::Operator};
use cache::Cache;
use context::Context;
use habits::Habits;
use jobs::{Jobs, Ready};
use niches::{Niche, Niches};
use plan::{Job, Plan};
use prepared::PreparedCache;
use promise::Valuer;
use report::{Histories, Report};
use schedule::{FRESH, Schedule};
use serde::{Deserialize, Serialize};
use shrink::Shrinking;
use std::collections::VecDeque;
use std::sync::OnceLock;
use tuning::Tuning;

/// All niches together hold at most this many parents, and about this many cells.
const MAX_PARENTS: usize = 12_000;
const MAX_PARENT_CELLS: usize = 1_500_000;
const LEAST_CAPACITY: usize = 24;
/// A niche holds a parent for each so much work in its turn.
const WORK_PER_PARENT: f64 = 20_000.0;
/// For each so much work in a step, one more contender of each kind is measured exactly.
const WORK_PER_CONTENDER: f64 = 200_000.0;
/// Migrants are not taken while this many finds are waiting.
const MAX_WAITING: usize = 256;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Evolve {
    schedule: Schedule,
    niches: Niches,
    histories: Histories,
    /// Finds from outside that have yet to be run as roots.
    waiting: Vec<Find>,
    /// Starting patterns that are past the limits. They take turns with each other, and with the other steps.
    shrinking: VecDeque<Shrinking>,
    is_shrinking_next: bool,
    #[serde(skip)]
    habits: OnceLock<Habits>,
    #[serde(skip)]
    prepared: PreparedCache,
    #[serde(skip)]
    cache: Cache,
}

/// The reports of the jobs that the budget and a stop allow, and whether that is all of them.
fn run_jobs(jobs: &Jobs, batch: &Batch) -> (Vec<Report>, bool) {
    let run = |engine: &mut _, observer: crate::life::Observer, index: usize, limit| {
        jobs.run(engine, observer, &jobs.plan.jobs[index], &mut batch.rng(index), limit)
    };
    let mut reports = batch.run(jobs.plan.jobs.len(), |engine, observer, index| run(engine, observer, index, u64::MAX));
    let mut left = batch.max_evaluations as u64;
    let within = reports
        .iter()
        .take_while(|report| left.checked_sub(report.record.tries).inspect(|&rest| left = rest).is_some())
        .count();
    if within == jobs.plan.jobs.len() {
        return (reports, true);
    }
    let is_over_budget = within < reports.len();
    reports.truncate(within);
    if is_over_budget && left > 0 {
        reports.extend(batch.run(1, |engine, observer, _| run(engine, observer, within, left)));
    }
    // A stop and a budget that end at the same count must give the same step.
    reports.truncate(reports.iter().rposition(|report| report.record.tries > 0).map_or(0, |last| last + 1));
    (reports, false)
}

/// Measures the candidates that matter exactly, and sums up the step.
fn conclude(jobs: &Jobs, reports: &mut [Report], batch: &Batch) -> Option<Step> {
    let (context, mut step) = (jobs.context, Step::default());
    for (visit, &id) in jobs.ids.iter().enumerate().take(reports.len()) {
        let find = jobs.ready[visit].get()?.as_ref()?.find.as_ref();
        step.finds.extend(find.map(|find| Find { id, generation: batch.generation, ..find.clone() }));
    }
    step.parents = step.finds.iter().chain(&jobs.waiting[..jobs.plan.seeds]).cloned().collect();
    step.finds.iter().for_each(|find| step.statistics.add(&find.measurement, find.score, &context.problem.fitness));

    let contenders = reports.iter_mut().flat_map(|report| std::mem::take(&mut report.contenders)).collect();
    let count = TOP_FINDS.min(1 + (jobs.plan.step_work / WORK_PER_CONTENDER) as usize);
    let contenders = report::select(contenders, count, batch.archive);
    let measurements =
        batch.conclude(contenders.len(), |engine, observer, index| contenders[index].measure(engine, observer))?;
    let last_id = jobs.ids.iter().copied().fold(batch.last_id, u64::max);
    for ((contender, measurement), id) in contenders.into_iter().zip(measurements).zip(last_id + 1..) {
        let best = batch.archive.top.iter().chain(batch.archive.by_cells.values()).chain(jobs.given);
        step.parents.extend(best.into_iter().find(|find| Some(find.id) == contender.descent.parent).cloned());
        step.finds.push(Find {
            id,
            generation: batch.generation,
            ..contender.descent.find(contender.pattern, measurement, context)
        });
    }
    reports.iter().for_each(|report| step.statistics.merge(&report.statistics));
    // One pattern can be a parent in several niches, and that is no sign of clones.
    step.statistics.sample.dedup();
    step.statistics = step.statistics.with_bests_of(&Statistics::of(&step.finds, &context.problem.fitness));
    step.evaluations = reports.iter().map(|report| report.record.tries).sum();
    Some(step)
}

impl Evolve {
    fn capacity(&self, problem: &Problem, niche: usize) -> usize {
        let parents = &self.niches.niches[niche].parents;
        let cells =
            parents.first().map_or(0, |parent| parent.pattern.cells().len()).max(MAX_PARENT_CELLS / MAX_PARENTS);
        let most = (MAX_PARENT_CELLS / cells / self.niches.niches.len()).max(LEAST_CAPACITY);
        let useful = (self.schedule.turn_work / WORK_PER_PARENT) as usize;
        useful.clamp(LEAST_CAPACITY, most).min(problem.population)
    }

    fn shrink(&mut self, batch: &Batch) -> Step {
        let Some((next, mut finds)) = self.shrinking[0].step(batch) else { return Step::default() };
        // The forms themselves count as one candidate, so that every budget is spent in the end.
        let is_complete = finds.len() < batch.max_evaluations;
        finds.truncate(batch.max_evaluations);
        number(&mut finds, batch);
        if is_complete {
            self.shrinking.pop_front();
            self.shrinking.extend(Some(next).filter(|next| !next.is_over()));
            let best = batch.archive.top.first().and_then(|best| best.score);
            self.waiting.extend(finds.iter().filter(|find| find.score > best).cloned());
        }
        let (evaluations, statistics) =
            (finds.len() as u64 + u64::from(is_complete), Statistics::of(&finds, &batch.problem.fitness));
        Step { finds, parents: batch.starting_finds.to_vec(), evaluations, is_complete, statistics }
    }

    fn sweep(&mut self, batch: &Batch) -> Step {
        let (problem, habits) = (batch.problem, self.habits.get_or_init(|| Habits::of(batch.problem)));
        let valuer = Valuer::new(problem, habits);
        let mut no_parents = Niches::default();
        no_parents.niches.resize_with(valuer.niches(), Default::default);
        let niches = if self.niches.niches.is_empty() { &no_parents } else { &self.niches };
        let bar = |niche: &Niche| {
            if habits.can_breed(problem) { niche.bar.unwrap_or(f64::NEG_INFINITY) } else { f64::INFINITY }
        };
        let bars = niches.niches.iter().map(bar).collect();
        let context = Context {
            problem,
            archive: batch.archive,
            habits,
            valuer,
            cache: &self.cache,
            histories: &self.histories,
            bars,
        };
        let plan = Plan::new(&self.schedule, niches, self.waiting.len(), &context);

        let mut new_ids = batch.last_id + 1..;
        let finds = plan.visits.iter().map(|visit| niches.niches[visit.niche].parents[visit.place].find);
        let ids: Vec<u64> = finds.filter_map(|id| id.or_else(|| new_ids.next())).collect();
        let ready = plan.visits.iter().map(|_| OnceLock::new()).collect();
        let mut given: Vec<Find> =
            batch.starting_finds.iter().filter(|find| problem.allows(&find.pattern)).cloned().collect();
        if given.is_empty() && problem.options.descendants_only {
            given.extend(batch.archive.top.first().cloned());
        }
        let jobs = Jobs {
            context: &context,
            plan: &plan,
            niches,
            waiting: &self.waiting,
            given: &given,
            kept: &self.prepared,
            ready,
            ids,
        };
        let (mut reports, is_complete) = run_jobs(&jobs, batch);
        let Some(step) = conclude(&jobs, &mut reports, batch) else { return Step::default() };
        if is_complete {
            let Jobs { ready, ids, .. } = jobs;
            let ready = ready.into_iter().filter_map(|ready| ready.into_inner()?).collect();
            if self.niches.niches.is_empty() {
                self.niches = no_parents;
            }
            self.learn(plan, ready, &ids, reports, batch);
        }
        Step { is_complete, ..step }
    }

    /// Takes in what a whole step has shown.
    fn learn(&mut self, plan: Plan, ready: Vec<Ready>, ids: &[u64], reports: Vec<Report>, batch: &Batch) {
        self.schedule = plan.schedule;
        let tuning = Tuning::of(batch.problem);
        let mut offers: Vec<Vec<_>> = self.niches.niches.iter().map(|_| Vec::new()).collect();
        let mut turn_work = 0.0;
        for (job, Report { record, offers: offered, histories, .. }) in plan.jobs.iter().zip(reports) {
            offered.into_iter().for_each(|(niche, parent)| offers[niche].push(parent));
            histories.iter().for_each(|(history, room)| self.histories.insert(history, room));
            let mut is_steady = false;
            match *job {
                Job::Fresh(operator, _) => {
                    FRESH
                        .iter()
                        .zip(&mut self.schedule.fresh_credits)
                        .filter(|entry| *entry.0 == operator)
                        .for_each(|(_, credit)| *credit -= record.work);
                    continue;
                }
                Job::Prepare(visit) => is_steady = plan.visits[visit].is_steady,
                Job::Children(visit, _) => {
                    let (visit, niches) = (&plan.visits[visit], &mut self.niches.niches);
                    niches[visit.niche].record.add(record);
                    niches[visit.niche].parents[visit.place].record.add(record);
                    is_steady = visit.is_steady;
                }
                Job::Roots(_) | Job::Seed(_) => {}
            }
            if is_steady {
                self.schedule.finishing_credit -= record.work;
            } else {
                turn_work += record.work;
            }
        }
        let mut used_up = Vec::new();
        for ((visit, ready), &id) in plan.visits.iter().zip(ready).zip(ids) {
            let parent = &mut self.niches.niches[visit.niche].parents[visit.place];
            (parent.find, parent.last_filling) = (Some(id), ready.last_filling);
            used_up.extend((ready.children.len() < visit.tries.len()).then_some((visit.niche, parent.key)));
            self.prepared.insert(parent.key, ready.prepared, batch.generation);
        }
        for (niche, key) in used_up {
            self.niches.niches[niche].parents.retain(|parent| parent.key != key);
            self.niches.retire(key);
        }
        for (niche, offers) in offers.into_iter().enumerate() {
            if !offers.is_empty() || plan.visits.iter().any(|visit| visit.niche == niche) {
                self.niches.admit(niche, offers, self.capacity(batch.problem, niche), &tuning);
            }
        }
        self.waiting.drain(..plan.seeds);
        self.schedule.sweep_credit -= turn_work;
        self.schedule.advance(turn_work, plan.step_work, &mut self.niches, &tuning);
        self.prepared.trim(&self.niches, batch.generation, tuning.kept_bytes);
    }
}

impl Algorithm for Evolve {
    fn version() -> u32 {
        2
    }

    fn can_shrink() -> bool {
        true
    }

    fn check(options: &SearchOptions) -> Result<(), Error> {
        let is_kept = |operator: &Operator| !options.without.contains(operator);
        if options.descendants_only {
            return require(is_kept(&Operator::Mutation), || {
                "descendants-only needs mutation, for when the room is used up".into()
            });
        }
        require([Operator::Core, Operator::Pieces, Operator::Soup].iter().any(is_kept), || {
            "evolve needs a source of fresh patterns; keep core, pieces or soup".into()
        })
    }

    fn usual_population(most: usize) -> usize {
        most.min(MAX_PARENTS)
    }

    fn step(&mut self, batch: &Batch) -> Step {
        let is_shrinking = self.is_shrinking_next && !self.shrinking.is_empty();
        let step = if is_shrinking { self.shrink(batch) } else { self.sweep(batch) };
        self.is_shrinking_next ^= step.is_complete;
        step
    }

    fn welcome(&mut self, find: Find, problem: &Problem) {
        if let (Operator::Given, Err(_), Some(origin)) = (find.operator, problem.check(&find.pattern), find.origin) {
            self.shrinking.push_back(Shrinking::new(origin));
            self.is_shrinking_next = true;
        } else if problem.allows(&find.pattern)
            && (find.operator != Operator::Migrant || self.waiting.len() < MAX_WAITING)
        {
            self.waiting.push(find);
        }
    }

    fn living<'a>(&'a self, archive: &'a Archive) -> Vec<&'a Find> {
        let mut ids: Vec<u64> =
            self.niches.parents().filter_map(|parent| parent.find.or(parent.descent.parent)).collect();
        ids.sort_unstable();
        ids.dedup();
        ids.iter().filter_map(|id| archive.ancestors.get(id)).chain(&self.waiting).collect()
    }

    /// The best parent of each niche, of those that have been tried.
    fn promising<'a>(&'a self, archive: &'a Archive) -> Vec<Promising<'a>> {
        let best = |(niche, index): (&Niche, u32)| {
            let measured = niche.parents.iter().filter_map(|parent| {
                Some(Promising {
                    find: archive.ancestors.get(&parent.find?)?,
                    niche: index,
                    promise: parent.promise.score,
                })
            });
            measured.max_by(|a, b| a.promise.total_cmp(&b.promise))
        };
        self.niches.niches.iter().zip(0..).filter_map(best).collect()
    }
}
