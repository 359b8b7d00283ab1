//! The job that gives a parent one litter of children.

use super::super::population::Descent;
use super::super::schedule::Litter;
use super::super::screen::{Answer, Enrolment, Likeness, Question, terms_for};
use super::appraisal::Lineage;
use super::context::Context;
use super::listed::Listed;
use super::result::JobResult;
use super::trials::Trials;
use super::visits::Visited;
use crate::error::Stopped;
use crate::life::{Engine, Observer};
use crate::search::options::Operator;
use std::ops::Range;

pub struct Children<'a> {
    visited: Visited<'a>,
    litter: &'a Litter,
    /// The changes that are tried. They are fewer than the litter's if the list has fallen short.
    numbers: Range<usize>,
}

impl<'a> Children<'a> {
    pub fn new(litter: &'a Litter, visited: Visited<'a>) -> Self {
        let listed = visited.ready.changes.len();
        Self {
            visited,
            litter,
            numbers: litter.tries.start.min(listed)..litter.tries.end.min(listed),
        }
    }

    /// How many may be run. Fewer tries give fewer children,
    /// so that the choice is as strict as was planned.
    fn most_children(&self) -> usize {
        (self.litter.children * self.numbers.len()).div_ceil(self.litter.tries.len())
    }
}

impl Listed for Children<'_> {
    fn tries(&self) -> usize {
        self.numbers.len()
    }

    fn truncate(&mut self, tries: usize) {
        self.numbers.end = self.numbers.start + tries;
    }

    fn question<'a>(&'a self, context: &'a Context) -> Option<Question<'a>> {
        let Visited { visit, ready, .. } = self.visited;
        let pace = visit.niche.pace(context.setup.tuning);
        Some(Question::SparesRoom {
            window: ready.prepared.window.as_ref()?,
            changes: &ready.changes,
            numbers: self.numbers.clone(),
            count: self.most_children(),
            likeness: match pace.is_in_second_pass(visit.earlier_children) {
                true => Likeness::ActivityAndAsh,
                false => Likeness::Activity,
            },
            known: context.histories,
        })
    }

    fn enrol(&self, _: &mut Engine, answer: &Answer, context: &Context) -> Option<Enrolment> {
        let ready = self.visited.ready;
        let past = &ready.prepared.past;
        let scene = ready.scene.clone()?;
        let filters = context.recipe.brood(self.visited.visit.niche).filters;
        let terms = terms_for(&scene, past.generation, 0, filters, context.setup);
        let mut enrolment = Enrolment::new(scene, terms);
        for (number, pass) in answer.passes.iter().enumerate() {
            let change = ready.changes.get(self.numbers.start + pass.place);
            if let Some(object) = past.whole_object(change.object()) {
                enrolment.add(number, &object.cells, object.starting_cells().len());
            }
        }
        Some(enrolment)
    }

    fn run(
        &self,
        engine: &mut Engine,
        observer: Observer,
        answer: &Answer,
        context: &Context,
    ) -> Result<JobResult, Stopped> {
        let Visited {
            visit,
            parent,
            ready,
        } = self.visited;
        let descent = Descent {
            operator: Operator::Decoration,
            parent: Some(visit.find),
            origin: parent.descent.origin,
            diverges_at: Some(parent.generation),
        };
        let lineage = Lineage::Parent {
            niche: visit.niche,
            promise: parent.promise,
        };
        let filters = context.recipe.brood(visit.niche).filters;
        let mut trials = Trials::new(context, &ready.prepared.past, filters, lineage, descent);
        for pass in trials.worth_running(engine, answer) {
            let change = ready.changes.get(self.numbers.start + pass.place);
            trials.try_change(engine, observer, change)?;
        }

        let mut result = trials.finish();
        result.effort.children = self.most_children() as u64;
        result.effort.add_preview(answer.work);
        // The first litter of a visit pays for the whole list.
        if self.litter.tries.start == 0 {
            result.effort.add_preview(ready.changes.work);
        }
        Ok(result)
    }
}
