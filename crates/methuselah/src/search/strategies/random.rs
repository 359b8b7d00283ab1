//! The baseline: fresh soups, and no inheritance.

use super::algorithm::{Algorithm, Step, number};
use super::screened_soups;
use crate::error::{Error, Stopped};
use crate::life::{Engine, Measurement, Observer};
use crate::pattern::Pattern;
use crate::search::engine_pool::Batch;
use crate::search::find::Find;
use crate::search::generation::Statistics;
use crate::search::judging::measure;
use crate::search::options::Operator;
use crate::search::problem::{Problem, require};
use serde::{Deserialize, Serialize};

/// A step has this many soups, unless the box is large or the user asks for another number.
const SOUPS_PER_STEP: usize = 4000;

#[derive(Default, Serialize, Deserialize)]
pub(in crate::search) struct Random;

/// The soup that a search with the usual steps makes after so many others.
pub(super) fn numbered_soup(number: u64, problem: &Problem) -> Pattern {
    let earlier_steps = number / SOUPS_PER_STEP as u64;
    let index = (number % SOUPS_PER_STEP as u64) as usize;
    problem.soup(&mut problem.job_rng(earlier_steps + 1, index))
}

struct Soup {
    find: Find,
    /// The most that its figures could be, while they are only an estimate.
    ceiling: Option<Measurement>,
}

/// The exact figures of a soup that had been estimated.
struct Remeasured {
    place: usize,
    life: Measurement,
}

/// Makes and judges the soup with this index.
/// Its figures are only estimated, unless it might enter the archive.
fn judge_soup(
    engine: &mut Engine,
    observer: Observer,
    index: usize,
    batch: &Batch,
) -> Result<Soup, Stopped> {
    let problem = batch.problem;
    let judge = batch.judge();
    let pattern = problem.soup(&mut batch.rng(index));
    let might_matter = |ceiling: &Measurement| {
        let bound = problem.fitness.bound(ceiling);
        ceiling.lifespan() > Some(problem.options.max_generations)
            || batch.archive.might_keep(bound, pattern.population())
    };
    let mut ceiling = None;
    // Any soup of the first step might enter the archive, which is empty.
    let judgement = if batch.generation > 1 && problem.fitness.allows_estimates() {
        let estimate = judge.estimate(engine, observer, &pattern, might_matter)?;
        ceiling = estimate.ceiling;
        judge.score(estimate.likely, &pattern)?
    } else {
        judge.run(engine, observer, &pattern)?
    };
    Ok(Soup {
        find: judgement.into_find(Operator::Soup, pattern),
        ceiling,
    })
}

/// Measures each estimated soup that might be the best by some figure.
fn possible_leaders<T: Ord>(
    soups: &[Soup],
    figure: impl Fn(&Measurement) -> Option<T>,
    batch: &Batch,
) -> Result<Vec<Remeasured>, Stopped> {
    let figures = soups
        .iter()
        .filter_map(|soup| figure(&soup.find.measurement));
    let best = figures.max();
    let might_lead = |soup: &Soup| soup.ceiling.is_some_and(|ceiling| figure(&ceiling) >= best);
    let places: Vec<usize> = (0..soups.len())
        .filter(|&place| might_lead(&soups[place]))
        .collect();
    batch.conclude(places.len(), |engine, observer, index| {
        let place = places[index];
        let life = measure(engine, observer, soups[place].find.pattern.cells())?;
        Ok(Remeasured { place, life })
    })
}

/// Gives the longest life and the one with the most total cells their exact figures.
fn make_leaders_exact(soups: &mut [Soup], batch: &Batch) -> Result<(), Stopped> {
    for figure in [Measurement::lifespan, Measurement::total_cells] {
        for Remeasured { place, life } in possible_leaders(soups, figure, batch)? {
            let pattern = soups[place].find.pattern.clone();
            let judgement = batch.judge().score(life, &pattern)?;
            soups[place] = Soup {
                find: judgement.into_find(Operator::Soup, pattern),
                ceiling: None,
            };
        }
    }
    Ok(())
}

/// The figures of the step that are exact, which include its best score.
fn exact_figures(soups: &[Soup], batch: &Batch) -> Result<Statistics, Stopped> {
    let fitness = &batch.problem.fitness;
    let mut exact = Statistics::default();
    if soups.iter().any(|soup| soup.find.score.is_some()) {
        // These do not replace their estimates,
        // since that would change the means that a seed has always given.
        for Remeasured { life, .. } in possible_leaders(soups, |life| fitness.bound(life), batch)? {
            exact.add(&life, fitness.bound(&life), fitness);
        }
    }
    for soup in soups.iter().filter(|soup| soup.ceiling.is_none()) {
        exact.add(&soup.find.measurement, soup.find.score, fitness);
    }
    Ok(exact)
}

fn run(batch: &Batch) -> Result<Step, Stopped> {
    let problem = batch.problem;
    let count = problem.population.min(batch.max_evaluations);
    let mut soups = batch.run_until_stopped(count, |engine, observer, index| {
        judge_soup(engine, observer, index, batch)
    });
    make_leaders_exact(&mut soups, batch)?;
    let exact = exact_figures(&soups, batch)?;

    let mut finds: Vec<Find> = soups.into_iter().map(|soup| soup.find).collect();
    number(&mut finds, batch);
    Ok(Step {
        unpacked: Vec::new(),
        statistics: Statistics::of(&finds, &problem.fitness).with_bests_of(&exact),
        evaluations: finds.len() as u64,
        is_complete: finds.len() == problem.population,
        parents: Vec::new(),
        finds,
    })
}

impl Algorithm for Random {
    fn version() -> u32 {
        1
    }

    fn check(problem: &Problem) -> Result<(), Error> {
        require(!problem.options.descendants_only, || {
            "the random strategy breeds no descendants; with descendants-only, use the strategy \
             evolve or classic"
                .into()
        })
    }

    fn usual_population(most: usize) -> usize {
        (most / 8).min(SOUPS_PER_STEP)
    }

    fn step(&mut self, batch: &Batch) -> Step {
        match batch.device {
            Some(device) => screened_soups::step(device, batch),
            None => run(batch).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::unobserved;
    use crate::search::archive::Archive;
    use crate::search::score::Score;
    use crate::{Budget, Objective, Search, SearchOptions, Strategy};

    #[test]
    fn estimates_pick_the_same_winners_as_exact_measurement() {
        use Objective::{Diehard, FinalCells, Lifespan, PeakCells, TotalCells};
        let objectives =
            [Lifespan, TotalCells, PeakCells, FinalCells, Diehard].map(|objective| (objective, ""));
        // A formula may fall as a figure rises,
        // so an upper bound on the figures is none on the score.
        let formulas =
            ["-abs(lifespan - 500)", "1 / total_cells"].map(|formula| (Lifespan, formula));
        for ((objective, formula), seed) in objectives.into_iter().chain(formulas).zip(0..) {
            let options = SearchOptions {
                strategy: Strategy::Random,
                objective,
                fitness: formula.parse().ok(),
                seed,
                box_size: (6, 6),
                population: Some(50),
                ..SearchOptions::default()
            };
            let mut search = Search::new(options.clone()).unwrap();
            let problem = crate::search::strategies::problem(options).unwrap();
            let mut engine = Engine::new(problem.setting);
            let mut archive = Archive::default();
            while let Some(generation) = search.step(Budget::new(None, Some(40)), || false) {
                let mut best_lifespan = None;
                let mut best_total_cells = None;
                let mut best_score = problem.fitness.unranked();
                for index in 0..50 {
                    let soup = problem.soup(&mut problem.rng([generation.number, index]));
                    let life = unobserved(|observer| engine.measure(soup.cells(), observer));
                    let score = problem
                        .fitness
                        .score(&life, || soup.clone(), &|| false)
                        .unwrap();
                    best_lifespan = best_lifespan.max(life.lifespan());
                    best_total_cells = best_total_cells.max(life.total_cells());
                    best_score = best_score.max(score);
                    archive.consider(&Find::new(Operator::Soup, soup, life, score));
                }
                assert_eq!(Some(generation.best_lifespan), best_lifespan);
                assert_eq!(Some(generation.best_total_cells), best_total_cells);
                assert_eq!(generation.highest_score.and_then(Score::new), best_score);
            }
            let figures = |find: &Find| (find.pattern.clone(), find.measurement);
            let exact = archive.top.iter().chain(archive.by_cells.values());
            assert!(
                search
                    .top()
                    .chain(search.best_by_cells())
                    .map(figures)
                    .eq(exact.map(figures)),
                "{objective} {formula}"
            );
        }
    }
}
