//! The baseline: fresh soups, and no inheritance.

use super::find::{Find, Operator};
use super::lab::Shift;
use super::problem::Problem;
use super::records::Records;
use crate::life::Measurement;

/// A soup is only screened, unless it might enter the records or be the best of its generation.
pub(super) fn propose(problem: &Problem, records: &Records, generation: u64, shift: &Shift) -> Vec<Find> {
    let mut soups = shift.measure(problem.population, |engine, index| {
        let soup = problem.soup(problem.frame, 0.5, &mut problem.rng([generation, index as u64]));
        let (estimate, ceiling) =
            if generation == 1 { (engine.measure(soup.cells()), None) } else { engine.screen(soup.cells()) };
        let mut find = Find::new(Operator::Soup, Vec::new(), soup, ceiling.unwrap_or(estimate));
        let matters = ceiling.is_some() && records.might_keep(&find, problem);
        find.measurement = if matters { engine.measure(find.pattern.cells()) } else { estimate };
        (find, ceiling.filter(|_| !matters))
    });
    for figure in [Measurement::lifespan, Measurement::total_cells] {
        let best = soups.iter().map(|(find, _)| figure(&find.measurement)).max().flatten();
        for (find, ceiling) in &mut soups {
            if ceiling.take_if(|ceiling| figure(ceiling) >= best).is_some() {
                find.measurement = shift.engine().measure(find.pattern.cells());
            }
        }
    }
    soups.into_iter().map(|(find, _)| find).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Engine;
    use crate::{Budget, Objective, Search, SearchOptions, Strategy};

    #[test]
    fn screening_picks_the_same_winners_as_exact_measurement() {
        use Objective::{Diehard, FinalCells, Lifespan, PeakCells, TotalCells};
        for (objective, seed) in [Lifespan, TotalCells, PeakCells, FinalCells, Diehard].into_iter().zip(0..) {
            let options = SearchOptions {
                strategy: Strategy::Random,
                objective,
                seed,
                box_size: (6, 6),
                population: Some(50),
                ..SearchOptions::default()
            };
            let (mut search, problem) = (Search::new(options.clone()).unwrap(), Problem::new(options).unwrap());
            let (mut engine, mut records) = (Engine::new(problem.setting), Records::default());
            while let Some(generation) = search.step(Budget::new(None, Some(40)), || false) {
                let mut best = (None, None);
                for index in 0..50 {
                    let soup = problem.soup(problem.frame, 0.5, &mut problem.rng([generation.number, index]));
                    let life = engine.measure(soup.cells());
                    best = (best.0.max(life.lifespan()), best.1.max(life.total_cells()));
                    records.consider(&Find::new(Operator::Soup, Vec::new(), soup, life), &problem);
                }
                assert_eq!((Some(generation.best_lifespan), Some(generation.best_total_cells)), best);
            }
            let figures = |find: &Find| (find.pattern.clone(), find.measurement);
            let exact = records.top.iter().chain(records.by_cells.values());
            assert!(search.top().chain(search.best_by_cells()).map(figures).eq(exact.map(figures)), "{objective}");
        }
    }
}
