//! A good find in another place between walls. It has its parent's life until a wall makes a difference.

use super::super::population::JobLog;
use super::source::{Attempt, Request, Source};
use crate::pattern::Rect;
use crate::search::options::Operator;
use crate::search::rng::Rng;

pub struct Shift;

impl Source for Shift {
    fn operator(&self) -> Operator {
        Operator::Mutation
    }

    fn varies_finds(&self) -> bool {
        true
    }

    fn attempt(&self, request: Request, _: &mut JobLog, rng: &mut Rng) -> Attempt {
        let (problem, tuning) = (request.setup.problem, request.setup.tuning);
        let moved = request.find.zip(problem.options.universe.size()).map(|(find, (width, height))| {
            let part = |side: u32| (f64::from(side) * tuning.shifted_part).ceil() as i64;
            find.turned(rng.below(8) as u64).centred().moved(rng.cell(Rect::centred(part(width), part(height))))
        });
        request.checked(moved.filter(|moved| problem.admits(moved)))
    }
}
