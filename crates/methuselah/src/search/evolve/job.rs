//! Making and measuring one candidate.

use super::brood::Pick;
use super::late::Study;
use super::lines::Line;
use super::worth::{Curve, Outlook, SCHOOLS};
use super::{fresh, polish};
use crate::life::{Cache, Engine};
use crate::pattern::Pattern;
use crate::search::find::{Find, Operator};
use crate::search::problem::Problem;
use crate::search::records::Records;
use crate::search::rng::Rng;
use std::sync::Arc;

pub(super) enum Job {
    Late(Pick),
    Polish(Operator, Find),
    Fresh(Operator),
}

pub(super) struct Context<'a> {
    pub problem: &'a Problem,
    pub records: &'a Records,
    pub elite: &'a [&'a Find],
    pub visits: &'a [Line],
    pub studies: &'a [Arc<Study>],
    pub cache: &'a Cache,
    pub outlook: &'a Outlook,
}

/// Loading a pattern and proving its ending cost about as much as this many tile updates.
const RUN_OVERHEAD: u64 = 150;

/// A child's own sites must be reached at least this many generations after it parts from its parent.
const LEAST_GAP: u64 = 100;

/// What a run tells the strategy, beyond the candidate's figures.
pub(super) struct Report {
    pub work: u64,
    /// For a late child whose new future comes back to its room, what its own children would be worth.
    pub promise: Option<[f64; SCHOOLS]>,
}

fn run_late(pick: &Pick, engine: &mut Engine, context: &Context) -> (Find, Report) {
    let (Pick { visit, child, generation, .. }, Context { problem, outlook, .. }) = (pick, context);
    let study = &context.studies[*visit];
    let (places, cells_each) = study.untouched(problem.room(&child.pattern), *generation, problem);
    let (measurement, visits) = engine.resume(&study.biography, &child.divergence, child.pattern.cells(), places);
    let curve = Curve::new(engine.populations());
    // A visit counts only if it leaves places enough before it to put something in.
    let least = if problem.frame.area() > 5000 { 1 } else { 2 };
    let sites = visits.iter().enumerate().filter(|&(_, &(at, _))| at > generation + LEAST_GAP).filter_map(
        |(place, &(at, left))| {
            let &(_, later) = visits[place..].iter().find(|visit| visit.1 + least <= visits[place - 1].1)?;
            Some(outlook.worth(
                outlook.inheritance(problem.options.objective, &curve, at),
                (left + later) as f64 / 2.0 * cells_each,
                0,
            ))
        },
    );
    let promise = sites.reduce(|a, b| std::array::from_fn(|school| a[school].max(b[school])));
    let find = Find::new(child.operator, vec![context.visits[*visit].find.id], child.pattern.clone(), measurement);
    (find, Report { work: engine.work() + RUN_OVERHEAD, promise })
}

pub(super) fn run(job: &Job, engine: &mut Engine, rng: &mut Rng, context: &Context) -> (Find, Report) {
    match job {
        Job::Late(pick) => run_late(pick, engine, context),
        Job::Polish(operator, winner) => run_polish(*operator, winner, engine, rng, context),
        Job::Fresh(operator) => run_whole(fresh::make(*operator, context.elite, context.problem, rng), engine, context),
    }
}

/// If polishing changes nothing, another candidate takes its place.
fn run_polish(
    operator: Operator,
    winner: &Find,
    engine: &mut Engine,
    rng: &mut Rng,
    context: &Context,
) -> (Find, Report) {
    let (problem, lifespan) = (context.problem, winner.measurement.lifespan().unwrap_or(0));
    let (polished, work) = if operator == Operator::Prune {
        let study = Study::new(engine, &winner.pattern, lifespan, problem);
        let (pruned, work) = polish::prune(engine, &winner.pattern, &study);
        (Some(pruned), work + study.work)
    } else {
        polish::predecessor(&winner.pattern, problem, rng)
    };
    let made = match polished.filter(|pattern| *pattern != winner.pattern) {
        Some(pattern) => (operator, vec![winner.id], pattern),
        None => fresh::make(fresh::stand_in(problem), &[winner], problem, rng),
    };
    let (find, report) = run_whole(made, engine, context);
    (find, Report { work: report.work + work, ..report })
}

fn run_whole(
    (operator, parents, pattern): (Operator, Vec<u64>, Pattern),
    engine: &mut Engine,
    context: &Context,
) -> (Find, Report) {
    if !Cache::applies(engine, pattern.cells()) {
        let measurement = engine.measure(pattern.cells());
        return (
            Find::new(operator, parents, pattern, measurement),
            Report { work: engine.work() + RUN_OVERHEAD, promise: None },
        );
    }
    let measurement = context.cache.measure(engine, pattern.cells());
    let mut find = Find::new(operator, parents, pattern, measurement);
    if measurement.lifespan() < Some(Cache::TRUE_FINGERPRINT_FROM) && context.records.might_keep(&find, context.problem)
    {
        find.measurement = engine.measure(find.pattern.cells());
    }
    // The charge comes from the result, so that a hit changes nothing but the time. Small clusters mostly hit.
    let generations = measurement.lifespan().unwrap_or(1000);
    let work = if operator == Operator::Pieces && context.problem.max_cells < 10 {
        generations / 2
    } else {
        generations * (2 + generations / 2500)
    };
    (find, Report { work: work + RUN_OVERHEAD, promise: None })
}
