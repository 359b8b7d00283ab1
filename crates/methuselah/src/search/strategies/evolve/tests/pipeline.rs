//! The pipeline, with other screens than the processor's own.

use super::super::learning::{Caches, State};
use super::super::pipeline;
use super::super::population::Niches;
use super::super::schedule::{Schedule, Turn};
use super::super::screen::{Answer, Processor, Question, Screen};
use super::*;
use crate::error::Stopped;
use crate::search::engine_pool::{Batch, EnginePool};
use crate::search::find::Find;
use std::cell::Cell as Counter;
use std::collections::BTreeMap;

const STEPS: u64 = 25;

/// Answers a step's questions, perhaps with the help of the processor's screen.
type Answerer = fn(&[Question], &dyn Screen) -> Vec<Answer>;

struct TestScreen<'a> {
    answerer: Answerer,
    processor: Processor<'a>,
    calls: Counter<usize>,
}

impl Screen for TestScreen<'_> {
    fn answer(&self, questions: &[Question]) -> Result<Vec<Answer>, Stopped> {
        self.calls.set(self.calls.get() + 1);
        Ok((self.answerer)(questions, &self.processor))
    }
}

/// All the finds of a short search for diehards, whose late changes all go through the screen.
fn finds_with(answerer: Answerer) -> Vec<Find> {
    let options = SearchOptions {
        objective: Objective::Diehard,
        ..life_in_box(24)
    };
    short_search(options, Schedule::default(), answerer, |_| {})
}

/// All the finds of a short search, which is widened if it can be. It shows its niches after each step.
fn short_search(
    options: SearchOptions,
    mut schedule: Schedule,
    answerer: Answerer,
    mut show: impl FnMut(&Niches),
) -> Vec<Find> {
    let problem = &problem(options).unwrap();
    let recipe = Recipe::new(problem, Profile::of(problem, Phase::Widened));
    let pool = EnginePool::new(problem.setting);
    let mut niches = Niches::default();
    let mut histories = Histories::default();
    let mut caches = Caches::default();
    let mut archive = Archive::default();
    let mut finds = Vec::new();
    for generation in 1..=STEPS {
        let batch = &Batch {
            device: None,
            problem,
            archive: &archive,
            starting_finds: &[],
            generation,
            last_id: 1000 * generation,
            max_evaluations: usize::MAX,
            share: Share::ALL,
            pool: &pool,
            stop: &|| false,
        };
        let state = State {
            schedule: &mut schedule,
            niches: &mut niches,
            histories: &mut histories,
            waiting: &mut Vec::new(),
            inherited: &mut Vec::new(),
            caches: &mut caches,
        };
        let screen = TestScreen {
            answerer,
            processor: Processor { batch },
            calls: Counter::new(0),
        };
        let step = pipeline::step(state, &recipe, &screen, batch);
        assert!(step.is_complete);
        assert_eq!(
            screen.calls.get(),
            1,
            "a step asks all its questions at once"
        );
        show(&niches);
        for find in step.finds {
            archive.consider(&find);
            finds.push(find);
        }
    }
    finds
}

fn has_late_changes(finds: &[Find]) -> bool {
    finds
        .iter()
        .any(|find| find.operator == Operator::Decoration)
}

#[test]
fn the_order_in_which_a_screen_answers_changes_nothing() {
    let all_at_once = finds_with(|questions, processor| processor.answer(questions).unwrap());
    let one_by_one = finds_with(|questions, processor| {
        let backwards = questions.chunks(1).rev();
        let mut answers = Vec::from_iter(backwards.flat_map(|one| processor.answer(one).unwrap()));
        answers.reverse();
        answers
    });
    assert!(has_late_changes(&all_at_once));
    let patterns = |finds: &[Find]| Vec::from_iter(finds.iter().map(|find| find.pattern.clone()));
    assert!(patterns(&all_at_once) == patterns(&one_by_one));
}

#[test]
fn what_the_screen_refuses_is_not_run() {
    let finds = finds_with(|questions, _| questions.iter().map(|_| Answer::all(0)).collect());
    assert!(!finds.is_empty());
    assert!(!has_late_changes(&finds));
}

#[test]
fn a_widened_search_starts_a_parents_list_again_after_600_children_and_only_then() {
    let mut children_by_key = BTreeMap::new();
    let mut restarts = 0;
    let mut second_pass_visits = 0;
    let check_cursors = |niches: &Niches| {
        let breeding = niches.iter().filter(|(id, _)| *id != NicheId::Finishing);
        for parent in breeding.flat_map(|(_, niche)| &niche.parents) {
            let children = parent.effort.children;
            let before = children_by_key.insert(parent.key, children).unwrap_or(0);
            if children > before {
                let has_passed_600 = before < 600 && children >= 600;
                assert_eq!(parent.cursor.is_at_start(), has_passed_600);
                restarts += usize::from(has_passed_600);
                second_pass_visits += usize::from(before >= 600);
            }
        }
    };
    short_search(
        life_in_box(14),
        Schedule::at(Turn::Roots, 2e6),
        |questions, processor| processor.answer(questions).unwrap(),
        check_cursors,
    );
    assert!(restarts > 0 && second_pass_visits > 0);
}
