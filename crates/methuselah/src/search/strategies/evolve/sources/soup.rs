//! Random cells over the whole box.

use super::super::population::JobLog;
use super::source::{Attempt, Request, Source};
use crate::search::options::Operator;
use crate::search::rng::Rng;

pub struct Soup;

impl Source for Soup {
    fn operator(&self) -> Operator {
        Operator::Soup
    }

    fn attempt(&self, request: Request, _: &mut JobLog, rng: &mut Rng) -> Attempt {
        Attempt::Made(request.setup.problem.soup(rng))
    }
}
