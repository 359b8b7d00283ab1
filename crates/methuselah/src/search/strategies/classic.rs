//! The textbook genetic algorithm: selection, crossover, bit flips, and whole generations.

use super::algorithm::{Algorithm, Chromosome, Step, number};
use super::crossover::mate;
use super::selection::{Selector, fittest_first};
use crate::error::{Error, Stopped};
use crate::pattern::Pattern;
use crate::search::archive::Archive;
use crate::search::engine_pool::Batch;
use crate::search::find::Find;
use crate::search::generation::Statistics;
use crate::search::options::Operator;
use crate::search::problem::{Problem, require};
use crate::search::rng::Rng;
use crate::search::score::Score;
use crate::search::variation::Role;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

const USUAL_POPULATION: usize = 200;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::search) struct Classic {
    pub population: Vec<Find>,
    /// Patterns from outside, which take the last places of the next generation.
    pub newcomers: Vec<Find>,
    /// What a user's own selection has given each member of the population.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weights: Vec<f64>,
}

/// A member of the next generation, before it is measured.
#[derive(Clone)]
enum Member<'a> {
    /// It is one of the elite, or a newcomer, and has its figures already.
    Unchanged(&'a Find),
    New(Child<'a>),
}

#[derive(Clone)]
struct Child<'a> {
    operator: Operator,
    /// They are in the order in which they were drawn.
    parents: Vec<&'a Find>,
    chromosome: Pattern,
}

/// A chromosome is the box in the centre, so a pattern from outside may have to be moved there.
fn is_chromosome(pattern: &Pattern, problem: &Problem) -> bool {
    let frame = problem.frame;
    let is_inside = pattern
        .bounds()
        .is_none_or(|bounds| frame.area.encloses(bounds));
    is_inside && frame.unfold(pattern.iter()) == *pattern
}

fn as_chromosome(pattern: &Pattern, problem: &Problem) -> Pattern {
    if is_chromosome(pattern, problem) {
        pattern.clone()
    } else {
        pattern.centred()
    }
}

fn fitness_of(find: &Find, problem: &Problem) -> Option<Score> {
    find.score.or(problem.fitness.unranked())
}

fn fitnesses_of(population: &[Find], problem: &Problem) -> Vec<Option<Score>> {
    population
        .iter()
        .map(|find| fitness_of(find, problem))
        .collect()
}

/// The chance that a cell flips. A user's own mutation comes later, and takes the place of this.
fn flip_chance(problem: &Problem) -> f64 {
    if problem.options.variation.has(Role::Mutation) {
        0.0
    } else {
        problem.options.mutation
    }
}

fn mutated(chromosome: &Pattern, problem: &Problem, rng: &mut Rng) -> Pattern {
    mate([chromosome; 2], flip_chance(problem), problem, rng)
}

impl<'a> Child<'a> {
    fn mutant_of(parent: &'a Find, problem: &Problem, rng: &mut Rng) -> Self {
        Self {
            operator: Operator::Mutation,
            parents: vec![parent],
            chromosome: mutated(&as_chromosome(&parent.pattern, problem), problem, rng),
        }
    }

    fn of_pair(pair: [&'a Find; 2], problem: &Problem, rng: &mut Rng) -> Self {
        // No number is drawn at the usual rate, so that a seed finds what it has always found.
        let rate = problem.options.crossover_rate;
        if rate < 1.0 && !rng.chance(rate) {
            return Self::mutant_of(pair[0], problem, rng);
        }
        Self {
            operator: Operator::Crossover,
            parents: pair.into(),
            chromosome: mate(pair.map(Find::pattern), flip_chance(problem), problem, rng),
        }
    }
}

/// The new members that one of these operators has made.
fn children_by<'a, 'b>(
    members: &'b mut [Member<'a>],
    operators: &[Operator],
) -> Vec<&'b mut Child<'a>> {
    let children = members.iter_mut().filter_map(|member| match member {
        Member::New(child) if operators.contains(&child.operator) => Some(child),
        _ => None,
    });
    children.collect()
}

/// Makes each crossed child again with the user's own crossover.
fn apply_own_crossover(members: &mut [Member], batch: &Batch) -> Result<(), Stopped> {
    let problem = batch.problem;
    let children = children_by(members, &[Operator::Crossover]);
    if !problem.options.variation.has(Role::Crossover) || children.is_empty() {
        return Ok(());
    }
    let pairs: Vec<[&Pattern; 2]> = children
        .iter()
        .map(|child| [0, 1].map(|place| &child.parents[place].pattern))
        .collect();
    let crossed = problem.own_crossover(&pairs, batch.generation)?;
    for (place, (child, crossed)) in children.into_iter().zip(crossed).enumerate() {
        let rng = &mut problem.rng([batch.generation, place as u64, 0]);
        child.chromosome = mutated(&crossed, problem, rng);
    }
    Ok(())
}

fn apply_own_mutation(members: &mut [Member], batch: &Batch) -> Result<(), Stopped> {
    let problem = batch.problem;
    let children = children_by(members, &[Operator::Crossover, Operator::Mutation]);
    if !problem.options.variation.has(Role::Mutation) || children.is_empty() {
        return Ok(());
    }
    let chromosomes: Vec<&Pattern> = children.iter().map(|child| &child.chromosome).collect();
    let mutants = problem.own_mutation(&chromosomes, batch.generation)?;
    for (child, mutant) in children.into_iter().zip(mutants) {
        child.chromosome = mutant;
    }
    Ok(())
}

impl Classic {
    fn selector<'a>(&self, fitnesses: &'a [Option<Score>], problem: &Problem) -> Selector<'a> {
        if problem.options.variation.has(Role::Selection) {
            Selector::with_weights(fitnesses, self.weights.clone())
        } else {
            Selector::new(fitnesses, &problem.options)
        }
    }

    /// Fills a place of the next generation that none of the elite takes.
    fn breed(&self, index: usize, selector: &Selector, batch: &Batch) -> Member<'_> {
        let problem = batch.problem;
        let rng = &mut batch.rng(index);
        let child = if let Some(newcomer) = self.newcomers.get(problem.population - 1 - index) {
            if is_chromosome(&newcomer.pattern, problem) {
                return Member::Unchanged(newcomer);
            }
            Child {
                operator: newcomer.operator,
                parents: vec![newcomer],
                chromosome: newcomer.pattern.centred(),
            }
        } else if !self.population.is_empty() {
            let pair = [selector.draw(rng), selector.draw(rng)];
            Child::of_pair(pair.map(|place| &self.population[place]), problem, rng)
        } else if problem.options.descendants_only && !self.newcomers.is_empty() {
            Child::mutant_of(rng.pick(&self.newcomers), problem, rng)
        } else {
            Child {
                operator: Operator::Soup,
                parents: Vec::new(),
                chromosome: problem.soup(rng),
            }
        };
        Member::New(child)
    }

    /// As much of the next generation as the budget and a stop allow.
    fn next_generation(&self, batch: &Batch) -> Result<Vec<Find>, Stopped> {
        let problem = batch.problem;
        let fitnesses = fitnesses_of(&self.population, problem);
        let selector = self.selector(&fitnesses, problem);
        let mut elite = fittest_first(&fitnesses);
        elite.truncate(problem.options.elite as usize);
        let member = |index: usize| match elite.get(index) {
            Some(&place) => Member::Unchanged(&self.population[place]),
            None => self.breed(index, &selector, batch),
        };
        let count = problem.population.min(batch.max_evaluations);

        // A user's functions are called for a whole generation, so that is bred beforehand.
        // Without them, each thread breeds what it measures.
        let mut bred = Vec::new();
        if !problem.options.variation.is_empty() {
            bred = batch.run_all(count, |_, _, index| Ok(member(index)))?;
            apply_own_crossover(&mut bred, batch)?;
            apply_own_mutation(&mut bred, batch)?;
        }
        let mut finds = batch.run_until_stopped(count, |engine, observer, index| {
            let mut child = match bred.get(index).cloned().unwrap_or_else(|| member(index)) {
                Member::Unchanged(find) => return Ok(find.clone()),
                Member::New(child) => child,
            };
            let judgement = batch.judge().run(engine, observer, &child.chromosome)?;
            child
                .parents
                .sort_by_key(|parent| Reverse(fitness_of(parent, problem)));
            Ok(judgement
                .into_find(child.operator, child.chromosome)
                .child_of(&child.parents))
        });
        problem.apply_own_fitness(finds.iter_mut().filter(|find| find.id == 0), batch.stop)?;
        number(&mut finds, batch);
        Ok(finds)
    }

    fn try_step(&mut self, batch: &Batch) -> Result<Step, Stopped> {
        let problem = batch.problem;
        let finds = self.next_generation(batch)?;
        let is_complete = finds.len() == problem.population;
        let mut parents = self.newcomers.clone();
        if is_complete {
            if problem.options.variation.has(Role::Selection) {
                self.weights = problem.own_selection(&fitnesses_of(&finds, problem))?;
            }
            parents.append(&mut self.population);
            self.population.clone_from(&finds);
            self.newcomers.clear();
        } else {
            parents.extend_from_slice(&self.population);
        }
        Ok(Step {
            unpacked: Vec::new(),
            evaluations: finds.len() as u64,
            statistics: Statistics::of(&finds, &problem.fitness),
            finds,
            parents,
            is_complete,
        })
    }
}

impl Algorithm for Classic {
    fn version() -> u32 {
        1
    }

    fn check(problem: &Problem) -> Result<(), Error> {
        let options = &problem.options;
        for (name, limit) in [
            ("max-cells", options.max_cells),
            ("max-mcps", options.max_mcps),
        ] {
            require(limit.is_none(), || {
                format!(
                    "the classic strategy cannot keep to {name}, because crossover and mutation \
                     can give a child any number of cells; choose the strategy evolve or random (if you name no strategy, \
                     a population or a textbook option selects classic)"
                )
            })?;
        }
        Ok(())
    }

    fn usual_population(most: usize) -> usize {
        most.min(USUAL_POPULATION)
    }

    fn step(&mut self, batch: &Batch) -> Step {
        self.try_step(batch).unwrap_or_default()
    }

    /// After the start, at most a tenth of a generation comes from outside.
    fn welcome(&mut self, find: Find, problem: &Problem) {
        if find.operator == Operator::Given
            || self.newcomers.len() < problem.population.div_ceil(10)
        {
            self.newcomers.push(find);
        }
    }

    fn population(&self, problem: &Problem, next: u64) -> Vec<Chromosome<'_>> {
        let fitnesses = fitnesses_of(&self.population, problem);
        let selector = self.selector(&fitnesses, problem);
        let member = |(find, probability)| Chromosome {
            find,
            fitness: fitness_of(find, problem).map(Score::value),
            probability,
            times_chosen: 0,
        };
        let mut members: Vec<_> = self
            .population
            .iter()
            .zip(selector.probabilities())
            .map(member)
            .collect();
        // A child's first two draws are its parents, so they are known before it is bred.
        let children =
            problem.options.elite as usize..members.len().saturating_sub(self.newcomers.len());
        for child in children {
            let rng = &mut problem.job_rng(next, child);
            for place in [selector.draw(rng), selector.draw(rng)] {
                members[place].times_chosen += 1;
            }
        }
        members
    }

    fn living<'a>(&'a self, _: &'a Archive) -> Vec<&'a Find> {
        self.population.iter().collect()
    }
}
