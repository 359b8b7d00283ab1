//! A search in which children inherit their parent's history. `docs/search.md` explains it.

mod brood;
mod effort;
mod fresh;
mod late;
mod lines;
mod polish;
mod worth;

use super::dice::Dice;
use super::find::{Find, Operator};
use super::lab::Shift;
use super::problem::Problem;
use super::records::Records;
use crate::life::{Cache, Engine};
use brood::{Brood, Pick};
use effort::Effort;
use late::Study;
use lines::{Line, Memory, Pool};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use worth::{Curve, Outlook, SCHOOLS, appeal};

pub(super) use brood::Studies;

pub fn tune(name: &'static str, default: f64) -> f64 {
    static ALL: std::sync::OnceLock<Vec<(String, f64)>> = std::sync::OnceLock::new();
    let all = ALL.get_or_init(|| std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("T_")?.to_owned(), v.parse().ok()?))).collect());
    all.iter().find(|e| e.0 == name).map_or(default, |e| e.1)
}

/// Each of the two pools of lines that wait for their first study holds this many.
const WAITING: usize = 64;
/// No more lines than this are visited for the first time in a generation, which bounds memory.
const MAX_NEW_VISITS: usize = 20;

/// The parts of the search that planning a generation changes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stock {
    pub effort: Effort,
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
    pub stock: Stock,
    outlook: Outlook,
    /// Children run, by the moment at which they part from a history.
    tries: Memory,
    /// Children run, lines studied and winners polished.
    tried: Memory,
}

enum Job {
    Late(Pick),
    Polished(Operator, u64, crate::pattern::Pattern),
    Fresh(Operator),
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
    pub fn propose(&self, problem: &Problem, records: &Records, generation: u64, shift: &Shift, kept: &mut Studies) -> Option<(Vec<Find>, Plan)> {
        let mut stock = self.stock.clone();
        stock.effort.fund(problem);
        let mut plan = Plan { candidates: 0, parents: Vec::new(), stock, visits: Vec::new(), jobs: Vec::new(), reports: Vec::new(), polished: None };
        self.plan_polish(&mut plan, problem, records, generation, shift, kept)?;
        let studies = self.plan_late(&mut plan, problem, generation, shift, kept)?;
        for operator in fresh::OPERATORS {
            let guess = if operator == Operator::Soup { 6 * problem.frame.area() + 100 } else { 1000 };
            plan.jobs.extend((0..plan.stock.effort.jobs(operator, guess as f64)).map(|_| Job::Fresh(operator)));
        }
        if plan.jobs.is_empty() {
            plan.jobs.push(Job::Fresh(Operator::Core));
        }
        let best_small = records.by_cells.values().take(8);
        let elite: Vec<&Find> = records.top.iter().chain(best_small).filter(|find| find.pattern.population() > 0).collect();
        let results = shift.measure(plan.jobs.len(), |engine, index| {
            let dice = &mut problem.dice([generation, 2, index as u64]);
            run(&plan.jobs[index], engine, dice, &Context { problem, records, elite: &elite, visits: &plan.visits, studies: &studies, cache: &shift.lab.cache, outlook: &self.outlook })
        });
        plan.parents.extend(elite.into_iter().chain(plan.visits.iter().map(|line| &line.find)).cloned());
        plan.candidates = plan.jobs.len();
        let finds;
        (finds, plan.reports) = results.into_iter().unzip();
        Some((finds, plan))
    }

    fn plan_late(&self, plan: &mut Plan, problem: &Problem, generation: u64, shift: &Shift, kept: &mut Studies) -> Option<Vec<Arc<Study>>> {
        let (stock, dice) = (&mut plan.stock, &mut problem.dice([generation, 0]));
        let credit = stock.effort.credit(Operator::Decoration);
        if credit == 0.0 {
            return Some(Vec::new());
        }
        let (school, crowding) = ([[2, 1, 0, 2, 1, 0], [1, 0, 1, 0, 1, 0], [2, 1, 0, 1, 0, 0]][tune("MIX", 0.0) as usize][generation as usize % 6], tune("CROWD", 0.3) * self.outlook.gain);
        let new = ((tune("STUDY", 0.2) * credit / stock.study_cost.max(10_000.0)) as usize).clamp(1, MAX_NEW_VISITS);
        plan.visits = stock.children.draw((new as f64 * tune("KIDS", 0.65) + dice.fraction()) as usize, school, crowding, dice);
        plan.visits.extend(stock.roots.draw(new - plan.visits.len(), school, 0.0, dice));
        let new = plan.visits.len();
        plan.visits.extend(stock.studied.draw(tune("OLD", 1.0) as usize, school, crowding, dice));
        let studies = kept.of(&plan.visits.iter().map(|line| &line.find).collect::<Vec<_>>(), problem, shift)?;
        for study in &studies[..new] {
            follow(&mut stock.study_cost, study.work as f64, 8.0);
            stock.effort.charge(Operator::Decoration, study.work, false);
        }
        // Lines that have proved themselves get twice the trials.
        let lots = (0..studies.len()).chain(new..studies.len()).cycle().take(Brood::lots(tune("PROBE", 0.12) * credit).max(studies.len()));
        let brood = Brood { problem, visits: &plan.visits, studies: &studies, outlook: &self.outlook, tries: &self.tries, tried: &self.tried };
        let (picks, work) = brood.gather(&lots.collect::<Vec<_>>(), generation, shift)?;
        stock.effort.charge(Operator::Decoration, work, false);
        let affordable = stock.effort.credit(Operator::Decoration).max(credit / 2.0) / stock.child_cost.max(1000.0);
        let (picks, promises) = brood.choose(picks, affordable.ceil() as usize, school);
        if tune("LOG", 0.0) > 0.0 && generation % 10 == 0 {
            eprintln!("g{generation} s{school} credit {credit:.0} of {:.0} study {:.0} child {:.0} gain {:.0} picks {}/{affordable:.0} t {:?}..{:?} visits {:?}", stock.effort.batch_work(), stock.study_cost, stock.child_cost, self.outlook.gain, picks.len(), picks.first().map(|p| p.generation), picks.last().map(|p| p.generation),
              plan.visits.iter().zip(&promises).map(|(l, p)| (l.family % 1000, l.find.measurement.lifespan().unwrap(), p.map(|p| p.map(|p| p as i64)).unwrap_or_default())).collect::<Vec<_>>());
        }
        for (line, promise) in plan.visits.iter().zip(promises) {
            stock.studied.0.extend(promise.map(|promise| Line { promise, ..line.clone() }));
        }
        plan.jobs.extend(picks.into_iter().map(Job::Late));
        Some(studies)
    }

    /// Polishes the best winner that has not had its share of attempts.
    fn plan_polish(&self, plan: &mut Plan, problem: &Problem, records: &Records, generation: u64, shift: &Shift, kept: &mut Studies) -> Option<()> {
        let attempts = |find: &Find| self.tried.count(polish_key(find.id));
        let winners = records.top.iter().take(3).chain(records.by_cells.values().take(6));
        let winner = winners.filter(|find| find.pattern.population() > 0).find(|find| attempts(find) < 3);
        let Some(winner) = winner.filter(|_| plan.stock.effort.credit(Operator::Prune) > 0.0) else { return Some(()) };
        let used = |operator| !problem.options.without.contains(&operator);
        let study = kept.of(&Vec::from_iter((used(Operator::Prune) && attempts(winner) == 0).then_some(winner)), problem, shift)?.pop();
        let attempts = shift.run_all(2, |engine, task| match (task, &study) {
            (0, Some(study)) => {
                let (pruned, work) = polish::prune(engine, &winner.pattern, study);
                (Operator::Prune, Some(pruned), work + study.work)
            }
            _ if used(Operator::Predecessor) => {
                let (found, work) = polish::predecessor(&winner.pattern, problem, &mut problem.dice([generation, 3, task as u64]));
                (Operator::Predecessor, found, work)
            }
            _ => (Operator::Predecessor, None, 0),
        })?;
        for (operator, pattern, work) in attempts {
            plan.stock.effort.charge(operator, work, false);
            plan.jobs.extend(pattern.filter(|pattern| *pattern != winner.pattern).map(|pattern| Job::Polished(operator, winner.id, pattern)));
        }
        plan.polished = Some(winner.id);
        Some(())
    }

    /// `novel` says, for each find, whether it brought a new history to the top list.
    pub fn tell(&mut self, plan: Plan, finds: &[Find], novel: &[bool], problem: &Problem) {
        self.stock = plan.stock;
        plan.polished.into_iter().for_each(|id| self.tried.add(polish_key(id)));
        plan.visits.iter().filter_map(|line| line.find.measurement.fingerprint()).for_each(|history| self.tried.add(history));
        let (root_bar, stock) = (self.stock.roots.bar(WAITING), &mut self.stock);
        for (((job, find), Report { work, promise }), &novel) in plan.jobs.iter().zip(finds).zip(plan.reports).zip(novel) {
            stock.effort.charge(if let Job::Fresh(asked) = job { *asked } else { find.operator }, work, novel);
            let appeal = appeal(problem.options.objective, &find.measurement).filter(|_| find.pattern.population() > 0);
            let is_new = |tried: &Memory| find.measurement.fingerprint().is_some_and(|history| tried.count(history) == 0);
            if let Job::Late(pick) = job {
                self.tries.add(pick.moment);
                self.tried.add(pick.key);
                follow(&mut stock.child_cost, work as f64, 100.0);
                let (Some(appeal), Some(lifespan)) = (appeal, find.measurement.lifespan()) else { continue };
                self.outlook.learn(appeal - pick.inheritance, lifespan.saturating_sub(pick.generation) as f64);
                if let Some(promise) = promise.filter(|_| is_new(&self.tried)) {
                    stock.children.0.push(Line { find: find.clone(), family: plan.visits[pick.visit].family, promise });
                }
            } else if let Some(promise) = appeal.filter(|&appeal| appeal > root_bar && is_new(&self.tried)) {
                stock.roots.0.push(Line { find: find.clone(), family: find.id, promise: [promise; SCHOOLS] });
            }
        }
        let crowding = tune("CROWD", 0.3) * self.outlook.gain;
        stock.roots.trim(WAITING, 0.0);
        stock.children.trim(2 * WAITING, crowding);
        stock.studied.trim(problem.population, crowding);
    }

    pub fn welcome(&mut self, find: Find, problem: &Problem) {
        if let Some(promise) = appeal(problem.options.objective, &find.measurement).filter(|_| find.pattern.population() > 0) {
            self.stock.roots.0.push(Line { family: find.id, find, promise: [promise; SCHOOLS] });
            self.stock.roots.trim(WAITING, 0.0);
        }
    }

    pub fn living(&self) -> impl Iterator<Item = &Find> {
        [&self.stock.roots, &self.stock.children, &self.stock.studied].into_iter().flat_map(|pool| &pool.0).map(|line| &line.find)
    }
}

fn polish_key(id: u64) -> u64 {
    id.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

struct Context<'a> {
    problem: &'a Problem,
    records: &'a Records,
    elite: &'a [&'a Find],
    visits: &'a [Line],
    studies: &'a [Arc<Study>],
    cache: &'a Cache,
    outlook: &'a Outlook,
}

/// Loading a pattern and proving its ending cost about as much as this many tile updates.
const RUN_OVERHEAD: u64 = 150;

/// What a run tells the strategy, beyond the candidate's figures.
struct Report {
    work: u64,
    /// For a late child whose new future comes back to its room, what its own children would be worth.
    promise: Option<[f64; SCHOOLS]>,
}

fn run_late(pick: &Pick, engine: &mut Engine, context: &Context) -> (Find, Report) {
    let (Pick { visit, child, generation, .. }, Context { problem, outlook, .. }) = (pick, context);
    let study = &context.studies[*visit];
    let (places, cells_each) = study.untouched(problem.room(&child.pattern), *generation, problem);
    let (measurement, visits) = engine.resume(&study.biography, &child.divergence, child.pattern.cells(), places);
    let curve = Curve::new(engine.populations());
    // A visit counts only if it leaves places enough before it to put something in.
    let least = if problem.frame.area() > 5000 { 1 } else { tune("SITE", 2.0) as usize };
    let sites = visits.iter().enumerate().filter(|&(_, &(at, _))| at > generation + tune("GAP", 100.0) as u64).filter_map(|(place, &(at, left))| {
        let &(_, later) = visits[place..].iter().find(|visit| visit.1 + least <= visits[place - 1].1)?;
        Some(outlook.worth(outlook.inheritance(problem.options.objective, &curve, at), (left + later) as f64 / 2.0 * cells_each, 0))
    });
    let promise = sites.reduce(|a, b| std::array::from_fn(|school| a[school].max(b[school])));
    let find = Find::new(child.operator, vec![context.visits[*visit].find.id], child.pattern.clone(), measurement);
    (find, Report { work: engine.work() + RUN_OVERHEAD, promise })
}

fn run(job: &Job, engine: &mut Engine, dice: &mut Dice, context: &Context) -> (Find, Report) {
    let (operator, parents, pattern) = match job {
        Job::Late(pick) => return run_late(pick, engine, context),
        Job::Polished(operator, parent, pattern) => (*operator, vec![*parent], pattern.clone()),
        Job::Fresh(operator) => fresh::make(*operator, context.elite, context.problem, dice),
    };
    if !Cache::applies(engine, pattern.cells()) {
        let measurement = engine.measure(pattern.cells());
        return (Find::new(operator, parents, pattern, measurement), Report { work: engine.work() + RUN_OVERHEAD, promise: None });
    }
    let measurement = context.cache.measure(engine, pattern.cells());
    let mut find = Find::new(operator, parents, pattern, measurement);
    if measurement.lifespan() < Some(Cache::TRUE_FINGERPRINT_FROM) && context.records.might_keep(&find, context.problem) {
        find.measurement = engine.measure(find.pattern.cells());
    }
    // The charge comes from the result, so that a hit changes nothing but the time. Small clusters mostly hit.
    let generations = measurement.lifespan().unwrap_or(1000);
    let work = if operator == Operator::Pieces && context.problem.max_cells < 10 { generations / 2 } else { generations * (2 + generations / 2500) };
    (find, Report { work: work + RUN_OVERHEAD, promise: None })
}
