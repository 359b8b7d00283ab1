//! The baseline: fresh soups, and no inheritance.

use super::find::{Find, Operator};
use super::lab::Shift;
use super::problem::Problem;

pub(super) fn propose(problem: &Problem, generation: u64, shift: &Shift) -> Vec<Find> {
    shift.measure(problem.population, |engine, index| {
        let soup = problem.soup(problem.frame, 0.5, &mut problem.dice([generation, index as u64]));
        let measurement = engine.measure(soup.cells());
        Find::new(Operator::Soup, Vec::new(), soup, measurement)
    })
}
