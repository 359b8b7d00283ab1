//! A search in which children inherit their parent's history. `docs/search.md` explains it.

mod brood;
mod effort;
mod fresh;
mod job;
mod late;
mod lines;
mod polish;
mod worth;

use super::find::{Find, Operator};
use super::lab::Shift;
use super::problem::Problem;
use super::records::Records;
use brood::Brood;
use effort::Effort;
use job::{Context, Job, Report};
use late::Study;
use lines::{Line, Memory, Pool};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use worth::{Outlook, SCHOOLS, appeal};

pub(super) use brood::Studies;

/// Each of the two pools of lines that wait for their first study holds this many.
const WAITING: usize = 64;
/// No more lines than this are visited for the first time in a generation, which bounds memory.
const MAX_NEW_VISITS: usize = 20;
/// The parts of the late operators' work that go to studies and to trials. The rest goes to full runs.
const STUDY_SHARE: f64 = 0.2;
const TRIAL_SHARE: f64 = 0.12;
/// The part of the studies that goes to late children, and not to fresh patterns.
const CHILD_SHARE: f64 = 0.65;
/// What each doubling of its better relatives costs a line, in mean gains.
const CROWDING: f64 = 0.3;

/// The parts of the search that planning a generation changes.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Stock {
    effort: Effort,
    /// Fresh patterns, and late children, that have not been studied.
    roots: Pool,
    children: Pool,
    studied: Pool,
    /// What a study and a late child's run have lately cost.
    study_cost: f64,
    child_cost: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Evolve {
    stock: Stock,
    outlook: Outlook,
    /// Children run, by the moment at which they part from a history.
    tries: Memory,
    /// Children run, lines studied and winners polished.
    tried: Memory,
}

/// What was decided for a generation. It takes effect only if the generation is completed.
pub(super) struct Plan {
    pub candidates: usize,
    pub parents: Vec<Find>,
    stock: Stock,
    visits: Vec<Line>,
    jobs: Vec<Job>,
    reports: Vec<Report>,
    polished: Option<u64>,
}

fn follow(mean: &mut f64, value: f64, memory: f64) {
    *mean += if *mean == 0.0 { value } else { (value - *mean) / memory };
}

impl Evolve {
    /// `None` if it was stopped before any candidate was run.
    pub fn propose(
        &self,
        problem: &Problem,
        records: &Records,
        generation: u64,
        shift: &Shift,
        kept: &mut Studies,
    ) -> Option<(Vec<Find>, Plan)> {
        let mut stock = self.stock.clone();
        stock.effort.fund(problem);
        let mut plan = Plan {
            candidates: 0,
            parents: Vec::new(),
            stock,
            visits: Vec::new(),
            jobs: Vec::new(),
            reports: Vec::new(),
            polished: None,
        };
        // The longest jobs go first, so that the threads finish together.
        self.plan_polish(&mut plan, problem, records);
        let studies = self.plan_late(&mut plan, problem, generation, shift, kept)?;
        for operator in fresh::OPERATORS {
            let guess = if operator == Operator::Soup { 6 * problem.frame.area() + 100 } else { 1000 };
            plan.jobs.extend((0..plan.stock.effort.jobs(operator, guess as f64)).map(|_| Job::Fresh(operator)));
        }
        if plan.jobs.is_empty() {
            plan.jobs.push(Job::Fresh(fresh::stand_in(problem)));
        }
        let best_small = records.by_cells.values().take(8);
        let elite: Vec<&Find> =
            records.top.iter().chain(best_small).filter(|find| find.pattern.population() > 0).collect();
        let results = shift.measure(plan.jobs.len(), |engine, index| {
            let rng = &mut problem.rng([generation, 2, index as u64]);
            job::run(
                &plan.jobs[index],
                engine,
                rng,
                &Context {
                    problem,
                    records,
                    elite: &elite,
                    visits: &plan.visits,
                    studies: &studies,
                    cache: &shift.lab.cache,
                    outlook: &self.outlook,
                },
            )
        });
        plan.parents.extend(elite.into_iter().chain(plan.visits.iter().map(|line| &line.find)).cloned());
        plan.candidates = plan.jobs.len();
        let finds;
        (finds, plan.reports) = results.into_iter().unzip();
        Some((finds, plan))
    }

    fn plan_late(
        &self,
        plan: &mut Plan,
        problem: &Problem,
        generation: u64,
        shift: &Shift,
        kept: &mut Studies,
    ) -> Option<Vec<Arc<Study>>> {
        let (stock, rng) = (&mut plan.stock, &mut problem.rng([generation, 0]));
        let credit = stock.effort.credit(Operator::Decoration);
        if credit == 0.0 {
            return Some(Vec::new());
        }
        let (school, crowding) = (SCHOOLS - 1 - generation as usize % SCHOOLS, CROWDING * self.outlook.gain);
        let new = ((STUDY_SHARE * credit / stock.study_cost.max(10_000.0)) as usize).clamp(1, MAX_NEW_VISITS);
        plan.visits = stock.children.draw((new as f64 * CHILD_SHARE + rng.fraction()) as usize, school, crowding, rng);
        plan.visits.extend(stock.roots.draw(new - plan.visits.len(), school, 0.0, rng));
        let new = plan.visits.len();
        plan.visits.extend(stock.studied.draw(1, school, crowding, rng));
        let studies = kept.recall(&plan.visits);
        // Lines that have proved themselves get twice the trials.
        let lots = (0..studies.len())
            .chain(new..studies.len())
            .cycle()
            .take(Brood::lots(TRIAL_SHARE * credit).max(studies.len()));
        let brood = Brood {
            problem,
            visits: &plan.visits,
            studies: &studies,
            outlook: &self.outlook,
            tries: &self.tries,
            tried: &self.tried,
        };
        let (picks, work) = brood.gather(&lots.collect::<Vec<_>>(), generation, shift)?;
        let studies: Vec<Arc<Study>> = studies.iter().filter_map(|study| study.get().cloned()).collect();
        kept.keep(&plan.visits, &studies);
        for study in &studies[..new] {
            follow(&mut stock.study_cost, study.work as f64, 8.0);
            stock.effort.charge(Operator::Decoration, study.work, false);
        }
        stock.effort.charge(Operator::Decoration, work, false);
        let affordable = stock.effort.credit(Operator::Decoration).max(credit / 2.0) / stock.child_cost.max(1000.0);
        let (picks, promises) = brood.choose(picks, affordable.ceil() as usize, school);
        for (line, promise) in plan.visits.iter().zip(promises) {
            stock.studied.0.extend(promise.map(|promise| Line { promise, ..line.clone() }));
        }
        plan.jobs.extend(picks.into_iter().map(Job::Late));
        Some(studies)
    }

    /// Polishes the best winner that has not had its share of attempts.
    fn plan_polish(&self, plan: &mut Plan, problem: &Problem, records: &Records) {
        let attempts = |find: &Find| self.tried.count(polish_key(find.id));
        let winners = records.top.iter().take(3).chain(records.by_cells.values().take(6));
        let winner = winners.filter(|find| find.pattern.population() > 0).find(|find| attempts(find) < 3);
        let Some(winner) = winner.filter(|_| plan.stock.effort.credit(Operator::Prune) > 0.0) else { return };
        let first = if attempts(winner) == 0 { Operator::Prune } else { Operator::Predecessor };
        let operators =
            [first, Operator::Predecessor].into_iter().filter(|operator| !problem.options.without.contains(operator));
        plan.jobs.extend(operators.map(|operator| Job::Polish(operator, winner.clone())));
        plan.polished = Some(winner.id);
    }

    /// `novel` says, for each find, whether it brought a new history to the top list.
    pub fn tell(&mut self, plan: Plan, finds: &[Find], novel: &[bool], problem: &Problem) {
        self.stock = plan.stock;
        plan.polished.into_iter().for_each(|id| self.tried.add(polish_key(id)));
        plan.visits
            .iter()
            .filter_map(|line| line.find.measurement.fingerprint())
            .for_each(|history| self.tried.add(history));
        let (root_bar, stock) = (self.stock.roots.bar(WAITING), &mut self.stock);
        for (((job, find), Report { work, promise }), &novel) in
            plan.jobs.iter().zip(finds).zip(plan.reports).zip(novel)
        {
            let asked = if let Job::Fresh(asked) | Job::Polish(asked, _) = job { *asked } else { find.operator };
            stock.effort.charge(asked, work, novel);
            let appeal = appeal(problem.options.objective, &find.measurement).filter(|_| find.pattern.population() > 0);
            let is_new =
                |tried: &Memory| find.measurement.fingerprint().is_some_and(|history| tried.count(history) == 0);
            if let Job::Late(pick) = job {
                self.tries.add(pick.moment);
                self.tried.add(pick.key);
                follow(&mut stock.child_cost, work as f64, 100.0);
                let (Some(appeal), Some(lifespan)) = (appeal, find.measurement.lifespan()) else { continue };
                self.outlook.learn(appeal - pick.inheritance, lifespan.saturating_sub(pick.generation) as f64);
                if let Some(promise) = promise.filter(|_| is_new(&self.tried)) {
                    stock.children.0.push(Line { find: find.clone(), family: plan.visits[pick.visit].family, promise });
                }
            } else if let Some(promise) =
                appeal.filter(|&appeal| appeal > root_bar && leaves_room(find.operator, problem) && is_new(&self.tried))
            {
                stock.roots.0.push(Line { find: find.clone(), family: find.id, promise: [promise; SCHOOLS] });
            }
        }
        let crowding = CROWDING * self.outlook.gain;
        stock.roots.trim(WAITING, 0.0);
        stock.children.trim(2 * WAITING, crowding);
        stock.studied.trim(problem.population, crowding);
    }

    pub fn welcome(&mut self, find: Find, problem: &Problem) {
        if let Some(promise) =
            appeal(problem.options.objective, &find.measurement).filter(|_| find.pattern.population() > 0)
        {
            self.stock.roots.0.push(Line { family: find.id, find, promise: [promise; SCHOOLS] });
            self.stock.roots.trim(WAITING, 0.0);
        }
    }

    pub fn living(&self) -> impl Iterator<Item = &Find> {
        [&self.stock.roots, &self.stock.children, &self.stock.studied]
            .into_iter()
            .flat_map(|pool| &pool.0)
            .map(|line| &line.find)
    }
}

/// Whether an operator's patterns are worth a study. Those that fill the box seldom have a late site.
fn leaves_room(operator: Operator, problem: &Problem) -> bool {
    const SMALL: [Operator; 2] = [Operator::Core, Operator::Pieces];
    SMALL.contains(&operator) || SMALL.iter().all(|small| problem.options.without.contains(small))
}

fn polish_key(id: u64) -> u64 {
    id.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
