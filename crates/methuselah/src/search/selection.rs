//! How the classic algorithm draws a parent.

use super::options::{SearchOptions, Selection};
use super::rng::Rng;

pub(super) struct Selector<'a> {
    fitness: &'a [u64],
    /// Running totals of each chromosome's weight.
    totals: Vec<f64>,
    /// The fittest of this many draws is the parent.
    draws: u32,
}

/// The chromosomes' places, fittest first. Equals keep their order.
pub(super) fn fittest_first(fitness: &[u64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    order.sort_by_key(|&place| std::cmp::Reverse(fitness[place]));
    order
}

/// Weights by position from the fittest, shared evenly between equals.
fn by_position(fitness: &[u64], weight: impl Fn(usize) -> f64) -> Vec<f64> {
    let (mut weights, mut position) = (vec![0.0; fitness.len()], 0);
    for equals in fittest_first(fitness).chunk_by(|&a, &b| fitness[a] == fitness[b]) {
        let mean = (position..position + equals.len()).map(&weight).sum::<f64>() / equals.len() as f64;
        equals.iter().for_each(|&place| weights[place] = mean);
        position += equals.len();
    }
    weights
}

impl<'a> Selector<'a> {
    pub fn new(fitness: &'a [u64], options: &SearchOptions) -> Self {
        let count = fitness.len();
        let breeders = (count as f64 * options.truncation).round().max(1.0) as usize;
        let mut totals = match options.selection {
            Selection::Roulette if fitness.iter().any(|&value| value > 0) => {
                fitness.iter().map(|&value| value as f64).collect()
            }
            Selection::Roulette | Selection::Tournament => vec![1.0; count],
            Selection::Rank => by_position(fitness, |position| (count - position) as f64),
            Selection::Truncation => by_position(fitness, |position| f64::from(position < breeders)),
        };
        (1..count).for_each(|place| totals[place] += totals[place - 1]);
        Self {
            fitness,
            totals,
            draws: if options.selection == Selection::Tournament { options.tournament_size } else { 1 },
        }
    }

    pub fn draw(&self, rng: &mut Rng) -> usize {
        let last = self.totals.len() - 1;
        let spin = |_| {
            let point = rng.fraction() * self.totals[last];
            self.totals.partition_point(|&total| total <= point).min(last)
        };
        (0..self.draws).map(spin).max_by_key(|&place| self.fitness[place]).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_shares(selection: Selection, fitness: &[u64], weights: &[f64]) {
        let options = SearchOptions { selection, truncation: 0.5, tournament_size: 2, ..SearchOptions::default() };
        let (selector, mut rng, draws) = (Selector::new(fitness, &options), Rng::new([7]), 100_000);
        let mut counts = vec![0.0; fitness.len()];
        (0..draws).for_each(|_| counts[selector.draw(&mut rng)] += 1.0);
        for (count, weight) in counts.iter().zip(weights) {
            let expected = f64::from(draws) * weight / weights.iter().sum::<f64>();
            assert!((count - expected).abs() <= 4.0 * expected.sqrt(), "{selection}: {counts:?} against {weights:?}");
        }
    }

    #[test]
    fn roulette_is_proportional_so_the_weak_keep_a_chance() {
        assert_shares(Selection::Roulette, &[0, 1, 30, 69, 0], &[0.0, 1.0, 30.0, 69.0, 0.0]);
    }

    #[test]
    fn every_selection_is_even_when_all_are_zero() {
        for selection in [Selection::Roulette, Selection::Rank, Selection::Tournament, Selection::Truncation] {
            assert_shares(selection, &[0; 4], &[1.0; 4]);
        }
    }

    #[test]
    fn the_other_selections_depend_on_order_alone() {
        assert_shares(Selection::Rank, &[5, 1000, 5, 1], &[2.5, 4.0, 2.5, 1.0]);
        assert_shares(Selection::Tournament, &[5, 1000, 7, 1], &[3.0, 7.0, 5.0, 1.0]);
        assert_shares(Selection::Truncation, &[5, 1000, 7, 1], &[0.0, 1.0, 1.0, 0.0]);
    }
}
