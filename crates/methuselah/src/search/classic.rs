//! The textbook genetic algorithm: selection, uniform crossover, bit flips, and whole generations.

use super::find::{Find, Operator};
use super::lab::Shift;
use super::problem::Problem;
use super::rng::Rng;
use super::selection::{Selector, fittest_first};
use crate::pattern::Pattern;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Classic {
    pub population: Vec<Find>,
    /// Patterns from outside, which take the last places of the next generation.
    newcomers: Vec<Find>,
}

fn mate(parents: [&Pattern; 2], problem: &Problem, rng: &mut Rng) -> Pattern {
    let mut genes = parents.map(|parent| parent.iter().peekable());
    Pattern::of(problem.frame.cells().filter(|cell| {
        let alive = [genes[0].next_if_eq(cell).is_some(), genes[1].next_if_eq(cell).is_some()];
        alive[usize::from(rng.chance(problem.options.crossover))] != rng.chance(problem.options.mutation)
    }))
}

impl Classic {
    pub fn propose(&self, problem: &Problem, generation: u64, shift: &Shift) -> Vec<Find> {
        let fitness: Vec<u64> =
            self.population.iter().map(|find| problem.score(&find.measurement).unwrap_or(0)).collect();
        let selector = Selector::new(&fitness, &problem.options);
        let elite: Vec<usize> = fittest_first(&fitness).into_iter().take(problem.options.elite as usize).collect();
        shift.measure(problem.population, |engine, index| {
            if let Some(&place) = elite.get(index) {
                return self.population[place].clone();
            }
            let rng = &mut problem.rng([generation, index as u64]);
            let (operator, parents, chromosome) =
                if let Some(newcomer) = self.newcomers.get(problem.population - 1 - index) {
                    let pattern = &newcomer.pattern;
                    if pattern.bounds().is_none_or(|bounds| problem.frame.encloses(bounds)) {
                        return newcomer.clone();
                    }
                    (newcomer.operator, vec![newcomer.id], pattern.centred())
                } else if self.population.is_empty() {
                    (Operator::Soup, Vec::new(), problem.soup(problem.frame, 0.5, rng))
                } else {
                    let mut pair = [selector.draw(rng), selector.draw(rng)];
                    let child = mate(pair.map(|place| &self.population[place].pattern), problem, rng);
                    pair.sort_by_key(|&place| std::cmp::Reverse(fitness[place]));
                    (Operator::Crossover, pair.map(|place| self.population[place].id).into(), child)
                };
            let measurement = engine.measure(chromosome.cells());
            Find::new(operator, parents, chromosome, measurement)
        })
    }

    pub fn tell(&mut self, children: Vec<Find>) {
        self.population = children;
        self.newcomers.clear();
    }

    /// After the start, at most a tenth of a generation comes from outside.
    pub fn welcome(&mut self, find: Find, problem: &Problem) {
        if find.operator == Operator::Given || self.newcomers.len() < problem.population.div_ceil(10) {
            self.newcomers.push(find);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SearchOptions;

    /// The share of live cells in the children of a full or empty pair.
    fn live_share(full: [bool; 2], mutation: f64) -> f64 {
        let problem = Problem::new(SearchOptions { mutation, ..SearchOptions::default() }).unwrap();
        let parents = full.map(|full| Pattern::of(problem.frame.cells().filter(|_| full)));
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
