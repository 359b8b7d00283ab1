//! The textbook genetic algorithm: selection, uniform crossover, bit flips, and whole generations.

use super::algorithm::{Algorithm, Chromosome, Step, number};
use super::selection::{Selector, fittest_first};
use crate::error::Error;
use crate::pattern::Pattern;
use crate::search::archive::Archive;
use crate::search::engine_pool::Batch;
use crate::search::find::Find;
use crate::search::fitness::Score;
use crate::search::generation::Statistics;
use crate::search::options::{Operator, SearchOptions};
use crate::search::problem::{Problem, require};
use crate::search::rng::Rng;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::search) struct Classic {
    pub population: Vec<Find>,
    /// Patterns from outside, which take the last places of the next generation.
    pub newcomers: Vec<Find>,
}

fn mate(parents: [&Pattern; 2], problem: &Problem, rng: &mut Rng) -> Pattern {
    let (frame, mut genes) = (problem.frame, parents.map(|parent| parent.iter().peekable()));
    frame.unfold(frame.area.cells().filter(|cell| {
        let alive = [genes[0].next_if_eq(cell).is_some(), genes[1].next_if_eq(cell).is_some()];
        frame.is_free(*cell, frame.area)
            && alive[usize::from(rng.chance(problem.options.crossover))] != rng.chance(problem.options.mutation)
    }))
}

/// A chromosome is the box in the centre, so a pattern from outside may have to be moved there.
fn is_chromosome(pattern: &Pattern, problem: &Problem) -> bool {
    let frame = problem.frame;
    pattern.bounds().is_none_or(|bounds| frame.area.encloses(bounds)) && frame.unfold(pattern.iter()) == *pattern
}

fn as_chromosome(pattern: &Pattern, problem: &Problem) -> Pattern {
    if is_chromosome(pattern, problem) { pattern.clone() } else { pattern.centred() }
}

impl Classic {
    fn fitness(&self, problem: &Problem) -> Vec<Option<Score>> {
        self.population.iter().map(|find| find.score.or(problem.fitness.unranked())).collect()
    }

    /// How a place that no elite takes is filled: the operator, the parents with the fitter first, and the cells.
    fn breed(&self, index: usize, selector: &Selector, batch: &Batch) -> (Operator, Vec<&Find>, Pattern) {
        let (problem, rng) = (batch.problem, &mut batch.rng(index));
        if let Some(newcomer) = self.newcomers.get(problem.population - 1 - index) {
            (newcomer.operator, vec![newcomer], newcomer.pattern.centred())
        } else if !self.population.is_empty() {
            let mut pair = [selector.draw(rng), selector.draw(rng)];
            let child = mate(pair.map(|place| &self.population[place].pattern), problem, rng);
            pair.sort_by_key(|&place| std::cmp::Reverse(selector.fitness(place)));
            (Operator::Crossover, pair.map(|place| &self.population[place]).into(), child)
        } else if problem.options.descendants_only && !self.newcomers.is_empty() {
            let parent = rng.pick(&self.newcomers);
            let chromosome = as_chromosome(&parent.pattern, problem);
            (Operator::Mutation, vec![parent], mate([&chromosome; 2], problem, rng))
        } else {
            (Operator::Soup, Vec::new(), problem.soup(rng))
        }
    }
}

impl Algorithm for Classic {
    fn version() -> u32 {
        1
    }

    fn check(options: &SearchOptions) -> Result<(), Error> {
        require(options.max_cells.is_none(), || {
            "the classic strategy cannot honour max-cells, since its children take any number of cells; use evolve or random".into()
        })
    }

    fn usual_population(most: usize) -> usize {
        most.min(200)
    }

    fn step(&mut self, batch: &Batch) -> Step {
        let problem = batch.problem;
        let fitness = self.fitness(problem);
        let selector = Selector::new(&fitness, &problem.options);
        let elite: Vec<usize> = fittest_first(&fitness).into_iter().take(problem.options.elite as usize).collect();
        let mut finds = batch.run(problem.population.min(batch.max_evaluations), |engine, observer, index| {
            let newcomer = self.newcomers.get(problem.population - 1 - index);
            let unchanged = elite.get(index).map(|&place| &self.population[place]);
            if let Some(find) = unchanged.or(newcomer.filter(|find| is_chromosome(&find.pattern, problem))) {
                return Some(find.clone());
            }
            let (operator, parents, chromosome) = self.breed(index, &selector, batch);
            let measurement = engine.measure(chromosome.cells(), observer).ok()?;
            Some(Find::new(operator, chromosome, measurement, &problem.fitness).child_of(&parents))
        });
        number(&mut finds, batch);
        let (is_complete, mut parents) = (finds.len() == problem.population, self.newcomers.clone());
        if is_complete {
            parents.append(&mut std::mem::replace(&mut self.population, finds.clone()));
            self.newcomers.clear();
        } else {
            parents.extend_from_slice(&self.population);
        }
        let statistics = Statistics::of(&finds, &problem.fitness);
        Step { evaluations: finds.len() as u64, finds, parents, is_complete, statistics }
    }

    /// After the start, at most a tenth of a generation comes from outside.
    fn welcome(&mut self, find: Find, problem: &Problem) {
        if find.operator == Operator::Given || self.newcomers.len() < problem.population.div_ceil(10) {
            self.newcomers.push(find);
        }
    }

    fn population(&self, problem: &Problem, next: u64) -> Vec<Chromosome<'_>> {
        let fitness = self.fitness(problem);
        let selector = Selector::new(&fitness, &problem.options);
        let member = |((find, fitness), probability): ((_, &Option<Score>), _)| Chromosome {
            find,
            fitness: fitness.map(Score::value),
            probability,
            times_chosen: 0,
        };
        let mut members: Vec<_> =
            self.population.iter().zip(&fitness).zip(selector.probabilities()).map(member).collect();
        // A child's first two draws are its parents, so they are known before it is bred.
        for child in problem.options.elite as usize..members.len().saturating_sub(self.newcomers.len()) {
            let rng = &mut problem.job_rng(next, child);
            [selector.draw(rng), selector.draw(rng)].into_iter().for_each(|place| members[place].times_chosen += 1);
        }
        members
    }

    fn living<'a>(&'a self, _: &'a Archive) -> Vec<&'a Find> {
        self.population.iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of live cells in the children of a full or empty pair.
    fn live_share(full: [bool; 2], mutation: f64) -> f64 {
        let problem =
            crate::search::strategies::problem(SearchOptions { mutation, ..SearchOptions::default() }).unwrap();
        let parents = full.map(|full| Pattern::of(problem.frame.area.cells().filter(|_| full)));
        let cells: u64 = (0..1000)
            .map(|child| mate([&parents[0], &parents[1]], &problem, &mut Rng::new([child])).population())
            .sum();
        cells as f64 / 256_000.0
    }

    #[test]
    fn each_parent_gives_half_of_the_cells() {
        assert!((live_share([true, false], 0.0) - 0.5).abs() < 0.004);
        assert!((live_share([false, true], 0.0) - 0.5).abs() < 0.004);
        assert_eq!(live_share([true, true], 0.0), 1.0);
    }

    #[test]
    fn cells_flip_both_ways_at_the_mutation_rate() {
        assert!((live_share([false, false], 0.02) - 0.02).abs() < 0.0012);
        assert!((live_share([true, true], 0.02) - 0.98).abs() < 0.0012);
    }
}
