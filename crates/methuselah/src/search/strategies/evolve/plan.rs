//! Dividing one step's work into jobs. It depends on the stored state alone.

use super::context::Context;
use super::niches::{Niche, Niches};
use super::promise::{FINISHING, Valuer};
use super::schedule::{FRESH, Schedule, Turn};
use super::tuning::Pace;
use crate::search::options::Operator;
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;

/// A step is cut into about this many jobs, unless that would make them smaller than `LEAST_JOB`.
const JOBS: f64 = 512.0;
const LEAST_JOB: f64 = 4000.0;
/// A parent may always have this much of a step.
const LEAST_PARENT_LIMIT: f64 = 60_000.0;
/// A parent has about this many children at most in its first step.
const FIRST_CHILDREN: f64 = 48.0;
/// Finds from outside are run as roots at this rate, in work for each.
const WORK_PER_SEED: f64 = 30_000.0;

/// A parent that has children in this step.
pub(super) struct Visit {
    pub niche: usize,
    pub place: usize,
    /// The numbers of those children.
    pub tries: Range<usize>,
    /// Whether it is paid for by the steady share of finishing, and not by the turn.
    pub is_steady: bool,
}

pub(super) enum Job {
    /// Gets a visit's parent and additions ready.
    Prepare(usize),
    /// Runs some of a visit's additions, counted from its first.
    Children(usize, Range<usize>),
    /// Runs new roots until it has done this much work.
    Roots(f64),
    /// Runs one of the waiting finds as a root.
    Seed(usize),
    Fresh(Operator, f64),
}

pub(super) struct Plan {
    pub schedule: Schedule,
    pub step_work: f64,
    pub visits: Vec<Visit>,
    /// Those that others wait for come first, and the shortest last.
    pub jobs: Vec<Job>,
    pub seeds: usize,
}

#[derive(PartialEq)]
struct Claim {
    priority: f64,
    place: usize,
}

impl Eq for Claim {}

impl Ord for Claim {
    fn cmp(&self, other: &Self) -> Ordering {
        self.priority.total_cmp(&other.priority).then(other.place.cmp(&self.place))
    }
}

impl PartialOrd for Claim {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Plan {
    pub fn new(schedule: &Schedule, niches: &Niches, waiting: usize, context: &Context) -> Self {
        let (mut schedule, options) = (schedule.clone(), &context.problem.options);
        // Without objects to add, a sweep is only its roots, which are needed only if there is no other source.
        let has_only_roots = [Operator::Soup, Operator::Pieces].iter().all(|source| options.without.contains(source));
        let can_sweep = context.habits.can_breed(context.problem) || has_only_roots;
        let step_work = schedule.fund(context.problem, context.archive, can_sweep);
        let seeds = if can_sweep { waiting.min((step_work / WORK_PER_SEED) as usize + 3) } else { 0 };
        let mut plan = Self { schedule: schedule.clone(), step_work, visits: Vec::new(), jobs: Vec::new(), seeds };
        let (mut turn_work, mut finishing_work) = (schedule.sweep_credit, schedule.finishing_credit);
        if schedule.turn == Turn::Niche(FINISHING) {
            (turn_work, finishing_work) = (turn_work + finishing_work, 0.0);
        }
        plan.visit(FINISHING, &niches.niches[FINISHING], finishing_work, true, context);
        match schedule.turn {
            Turn::Niche(index) => plan.visit(index, &niches.niches[index], turn_work, false, context),
            Turn::Roots => plan.jobs.extend(plan.split(turn_work).map(Job::Roots)),
        }
        let later = std::mem::replace(&mut plan.jobs, (0..plan.visits.len()).map(Job::Prepare).collect());
        plan.jobs.extend((0..seeds).map(Job::Seed));
        for (operator, credit) in
            FRESH.into_iter().zip(schedule.fresh_credits).filter(|&(_, credit)| credit >= LEAST_JOB / 4.0)
        {
            plan.jobs.extend(plan.split(credit).map(|work| Job::Fresh(operator, work)));
        }
        plan.jobs.extend(later);
        plan
    }

    fn job_work(&self) -> f64 {
        (self.step_work / JOBS).max(LEAST_JOB)
    }

    fn split(&self, work: f64) -> impl Iterator<Item = f64> + use<> {
        let count = (work / self.job_work()).ceil().max(0.0);
        std::iter::repeat_n(work / count, count as usize)
    }

    /// Gives `work` to a niche's parents, a job at a time, each to the one with the highest priority then.
    fn visit(&mut self, index: usize, niche: &Niche, mut work: f64, is_steady: bool, context: &Context) {
        if work <= 0.0 {
            return;
        }
        let Valuer { tail, tuning, .. } = context.valuer;
        let pace @ Pace { tries_per_child, parent_share, .. } = tuning.pace(index);
        let claim =
            |place: usize, planned| Claim { priority: niche.priority(&niche.parents[place], planned, pace), place };
        let mut claims: BinaryHeap<Claim> = (0..niche.parents.len()).map(|place| claim(place, 0)).collect();
        let mut visit_of = vec![None; niche.parents.len()];
        let guess = (if index == FINISHING { tail } else { tail / 4.0 } + 40.0) / tries_per_child;
        while work > 0.0
            && let Some(Claim { place, .. }) = claims.pop()
        {
            let parent = &niche.parents[place];
            let (done, per_try) = (parent.record.tries as usize, niche.work_per_try(parent, guess));
            let visit = *visit_of[place].get_or_insert_with(|| {
                self.visits.push(Visit { niche: index, place, tries: done..done, is_steady });
                work -= if done == 0 { tail } else { 0.0 };
                self.visits.len() - 1
            });
            let planned = self.visits[visit].tries.len();
            // A parent's tries at most treble in a step, so that little is lost on one that turns out hopeless.
            let most = ((FIRST_CHILDREN * tries_per_child) as usize + 2 * done)
                .min(((parent_share * self.step_work).max(LEAST_PARENT_LIMIT) / per_try) as usize + 1);
            let count = ((self.job_work() / per_try).ceil() as usize).min(most - planned);
            self.jobs.push(Job::Children(visit, planned..planned + count));
            self.visits[visit].tries.end += count;
            work -= count as f64 * per_try;
            claims.extend((planned + count < most).then(|| claim(place, (planned + count) as u64)));
        }
    }
}
