//! Doing the jobs of a step. Each reads the state as it was before the step, so their order changes nothing.

use super::cache::Cache;
use super::choices::Children;
use super::context::Context;
use super::fillings::Filling;
use super::habits::Object;
use super::niches::{Descent, Niches};
use super::plan::{Job, Plan};
use super::prepared::{Prepared, PreparedCache, Start};
use super::report::{Contender, Report};
use super::screen::RootScreen;
use super::trial::{Family, Trials};
use super::{fresh, predecessor};
use crate::life::{Engine, Halt, Observer};
use crate::pattern::{Cell, Pattern, Rect, Universe};
use crate::search::archive::TOP_FINDS;
use crate::search::problem::Problem;
use crate::search::rng::Rng;
use crate::search::symmetry::Symmetry;
use crate::search::{find::Find, options::Operator};
use std::sync::{Arc, OnceLock};

/// A fresh candidate costs as much as this many generations, and one more for each so many of its total cells.
const FRESH_OVERHEAD: f64 = 60.0;
const CELLS_PER_GENERATION: f64 = 300.0;

const WIDE_SOUP: u64 = 2000;
/// Between walls, the chance that the box touches one, in each direction.
const AGAINST_WALL: f64 = 0.95;
/// The share of the roots that are mutations of the starting patterns, if there are any.
const GIVEN_ROOTS: f64 = 0.1;

/// A visit's parent, ready for its children.
pub(super) struct Ready {
    pub prepared: Arc<Prepared>,
    /// They are fewer than were planned, if they have run out.
    pub children: Children,
    pub last_filling: Filling,
    /// The parent's find, if this is its first visit.
    pub find: Option<Find>,
    pub work: f64,
}

pub(super) struct Jobs<'a> {
    pub context: &'a Context<'a>,
    pub plan: &'a Plan,
    pub niches: &'a Niches,
    pub waiting: &'a [Find],
    pub given: &'a [Find],
    pub kept: &'a PreparedCache,
    /// For each visit. It holds `None` after a stop.
    pub ready: Vec<OnceLock<Option<Ready>>>,
    /// For each visit, the id that its parent's find has or will have.
    pub ids: Vec<u64>,
}

fn descent_from(parent: &Find, operator: Operator) -> Descent {
    Descent { operator, parent: Some(parent.id), origin: parent.origin, diverges_at: None }
}

fn descent_from_nothing(operator: Operator) -> Descent {
    Descent { operator, parent: None, origin: None, diverges_at: None }
}

/// Where the box of some roots lies, and the place in it for their cells.
fn root_site(problem: &Problem, rng: &mut Rng) -> (Cell, Cell) {
    let area = problem.frame.area;
    if problem.frame.symmetry != Symmetry::C1 {
        let mut along = |first, last| [first, rng.between(first, last), (first + last) / 2 - 2][rng.below(3)];
        return (area.corner(), (along(area.left, area.right), along(area.top, area.bottom)));
    }
    let Universe::Walls(..) = problem.options.universe else {
        return (area.corner(), area.corner());
    };
    // Walls shelter the room, so the box is often against them, with the root on its open side.
    let grid = problem.options.universe.grid().unwrap_or(area);
    let mut along = |first: i64, last: i64, side: i64| {
        let start = if rng.chance(AGAINST_WALL) { first } else { rng.between(first, (first + last - side + 1) / 2) };
        (start, start + side - 1)
    };
    let (across, down) = (along(grid.left, grid.right, area.width()), along(grid.top, grid.bottom, area.height()));
    ((across.0, down.0), (across.1, down.1))
}

/// The corners at which the box can lie around a pattern.
fn box_corners(pattern: &Pattern, problem: &Problem) -> Rect {
    let (reach, area) = (problem.reach(pattern), problem.frame.area);
    let corners = Rect { right: reach.right - area.width() + 1, bottom: reach.bottom - area.height() + 1, ..reach };
    match pattern.bounds() {
        Some(bounds) if problem.frame.symmetry != Symmetry::C1 => Rect::at((
            bounds.left - (area.width() - bounds.width()) / 2,
            bounds.top - (area.height() - bounds.height()) / 2,
        )),
        _ => corners,
    }
}

impl Jobs<'_> {
    /// Judges at most `limit` candidates. Returns `None` after a stop.
    pub fn run(&self, engine: &mut Engine, observer: Observer, job: &Job, rng: &mut Rng, limit: u64) -> Option<Report> {
        match *job {
            Job::Prepare(visit) => {
                let ready = self.ready(engine, observer, visit)?;
                let mut report = Report::default();
                (report.record.tries, report.record.work) = (ready.find.is_some().into(), ready.work);
                report.statistics.sample.push(ready.prepared.start.pattern.clone());
                Some(report)
            }
            Job::Children(visit, ref numbers) => {
                self.children(engine, observer, visit, numbers.start, numbers.len().min(limit as usize))
            }
            Job::Roots(work) => self.roots(engine, observer, work, rng, limit),
            Job::Seed(place) => self.seed(engine, observer, &self.waiting[place], limit),
            Job::Fresh(operator, work) => self.fresh(engine, observer, operator, work, rng, limit),
        }
    }

    fn ready(&self, engine: &mut Engine, observer: Observer, visit: usize) -> Option<&Ready> {
        self.ready[visit].get_or_init(|| self.prepare(engine, observer, visit)).as_ref()
    }

    fn prepare(&self, engine: &mut Engine, observer: Observer, visit: usize) -> Option<Ready> {
        let (context, visit) = (self.context, &self.plan.visits[visit]);
        let parent = &self.niches.niches[visit.niche].parents[visit.place];
        let mut find = None;
        let prepared = match self.kept.get_for(parent) {
            Some(prepared) => prepared.clone(),
            None => {
                let source = parent.source.and_then(|key| self.kept.get(key));
                let prepared =
                    Prepared::new(engine, observer, parent, visit.niche, source.map(|source| &**source), context)?;
                if parent.find.is_none() {
                    engine.watch([]);
                    engine.set_max_generations(context.valuer.generation_limit(parent.generation));
                    let resumed = if context.valuer.tuning.is_diehard {
                        Err(Halt::BeganTooLate)
                    } else {
                        engine.finish(observer)
                    };
                    let measurement = match resumed {
                        Err(Halt::BeganTooLate) => engine.measure(parent.pattern.cells(), observer).ok()?,
                        result => result.ok()?,
                    };
                    find = Some(parent.descent.find(parent.pattern.clone(), measurement, context));
                }
                Arc::new(prepared)
            }
        };
        let can_breed = find.as_ref().is_none_or(|find| context.valuer.can_breed(&find.measurement));
        let mut last_filling = parent.last_filling;
        let children = match can_breed {
            true => prepared.choices.take(visit.tries.clone(), &mut last_filling, &prepared.site, context),
            false => Children::Objects(Vec::new()),
        };
        let shared = parent.descent.diverges_at.unwrap_or(0);
        let work =
            find.as_ref().map_or(0, |find| find.measurement.lifespan().unwrap_or(0).max(parent.generation) - shared)
                as f64;
        Some(Ready { prepared, children, last_filling, find, work })
    }

    fn children(
        &self,
        engine: &mut Engine,
        observer: Observer,
        visit: usize,
        first: usize,
        count: usize,
    ) -> Option<Report> {
        let (ready, id, visit) = (self.ready(engine, observer, visit)?, self.ids[visit], &self.plan.visits[visit]);
        let parent = &self.niches.niches[visit.niche].parents[visit.place];
        let descent = Descent {
            operator: Operator::Decoration,
            parent: Some(id),
            origin: parent.descent.origin,
            diverges_at: Some(parent.generation),
        };
        let family = Family {
            start: &ready.prepared.start,
            parent: Some((parent.key, visit.niche, parent.promise)),
            find: None,
        };
        let mut trials = Trials::new(self.context, family);
        match &ready.children {
            Children::Objects(objects) => {
                for object in objects.iter().skip(first).take(count) {
                    trials.run(engine, observer, object, descent)?;
                }
            }
            Children::Screened(placements, screen) => {
                let room = ready.prepared.start.room.area();
                let most_lost = room.saturating_sub(self.context.valuer.least_room(visit.niche, room));
                for &placement in placements.iter().skip(first).take(count) {
                    match screen.pass(placement, most_lost, self.context, &mut trials.report) {
                        Some(object) => trials.run(engine, observer, &object, descent)?,
                        None => trials.report.record.tries += 1,
                    }
                }
            }
        }
        Some(trials.report)
    }

    fn roots(&self, engine: &mut Engine, observer: Observer, work: f64, rng: &mut Rng, limit: u64) -> Option<Report> {
        let (problem, options) = (self.context.problem, &self.context.problem.options);
        let (mut corner, place) = root_site(problem, rng);
        // The given patterns have a share of the roots, in boxes that lie anywhere around them.
        let given = (!self.given.is_empty() && (options.descendants_only || rng.chance(GIVEN_ROOTS)))
            .then(|| rng.pick(self.given));
        let operator = match given {
            Some(given) => {
                corner = rng.cell(box_corners(&given.pattern, problem));
                Operator::Mutation
            }
            // The given patterns have yet to be shrunk.
            None if options.descendants_only => return Some(Report::idle(work)),
            None if options.without.contains(&Operator::Core) => Operator::Pieces,
            None => Operator::Core,
        };
        let start = Arc::new(Start::empty(engine, corner, self.context));
        let mut trials = Trials::new(self.context, Family { start: &start, parent: None, find: None });
        let descent = given.map_or(descent_from_nothing(operator), |given| descent_from(given, operator));
        // Until the top list is full, any root may be a find, and a small budget must end with some.
        let has_finds = self.context.archive.top.len() >= TOP_FINDS;
        let is_screened = has_finds && operator == Operator::Core && self.context.valuer.tuning.is_screened;
        let screen = is_screened.then(|| RootScreen::new(start.frame.area, rng));
        while trials.report.record.work < work
            && trials.report.record.tries < limit
            && !options.without.contains(&operator)
        {
            let root = match (given, &screen) {
                (Some(given), _) => fresh::mutation(&given.pattern, problem, rng),
                (_, Some(screen)) => {
                    let Some(cells) = screen.pass(self.context, &mut trials.report, rng) else {
                        trials.report.record.tries += 1;
                        continue;
                    };
                    Some(Pattern::of(cells))
                }
                _ if operator == Operator::Core => Some(fresh::core(start.frame, place, problem, rng)),
                _ if options.symmetry == Symmetry::C1 => {
                    fresh::pieces(problem, rng).map(|pieces| pieces.placed(corner))
                }
                _ => fresh::pieces(problem, rng),
            };
            let is_inside = |root: &Pattern| {
                problem.allows(root) && root.bounds().is_some_and(|bounds| start.frame.area.encloses(bounds))
            };
            match root.filter(is_inside) {
                Some(root) => {
                    trials.run(engine, observer, &Object::still(root.cells().to_vec()), descent)?;
                    if trials.report.statistics.sample.is_empty() {
                        trials.report.statistics.sample.push(root);
                    }
                }
                None => trials.report.record.work += FRESH_OVERHEAD,
            }
        }
        trials.report.record.work = trials.report.record.work.max(work);
        Some(trials.report)
    }

    /// Runs a find from outside with the box at each corner that it can take, and in the middle.
    fn seed(&self, engine: &mut Engine, observer: Observer, find: &Find, limit: u64) -> Option<Report> {
        let Rect { left, top, right, bottom } = box_corners(&find.pattern, self.context.problem);
        let mut corners =
            vec![(left, top), (right, top), (left, bottom), (right, bottom), ((left + right) / 2, (top + bottom) / 2)];
        corners.sort_unstable();
        corners.dedup();
        let (object, mut all) = (Object::still(find.pattern.cells().to_vec()), Report::default());
        for corner in corners.into_iter().take(limit as usize) {
            let start = Arc::new(Start::empty(engine, corner, self.context));
            let mut trials = Trials::new(
                self.context,
                Family { start: &start, parent: None, find: Some((find.id, find.measurement.lifespan().unwrap_or(0))) },
            );
            trials.run(engine, observer, &object, descent_from(find, find.operator))?;
            all.record.add(trials.report.record);
            all.offers.append(&mut trials.report.offers);
        }
        Some(all)
    }

    fn fresh(
        &self,
        engine: &mut Engine,
        observer: Observer,
        operator: Operator,
        work: f64,
        rng: &mut Rng,
        limit: u64,
    ) -> Option<Report> {
        let (context, problem, mut report) = (self.context, self.context.problem, Report::default());
        let best = context.archive.top.iter().chain(context.archive.by_cells.values().take(8)).chain(self.given);
        let best: Vec<&Find> = best.filter(|find| problem.allows(&find.pattern)).collect();
        while report.record.work < work && report.record.tries < limit {
            report.record.work += FRESH_OVERHEAD;
            let parent = (matches!(operator, Operator::Mutation | Operator::Predecessor) && !best.is_empty())
                .then(|| best[rng.rank(best.len())]);
            let pattern = match (operator, parent) {
                (Operator::Soup, _) => Some(problem.soup(rng)),
                (Operator::Pieces, _) => fresh::pieces(problem, rng),
                (Operator::Mutation, Some(parent)) => fresh::mutation(&parent.pattern, problem, rng),
                (_, Some(parent)) => {
                    let (pattern, flips) = predecessor::predecessor(&parent.pattern, problem, rng);
                    report.record.work += flips as f64 / 2.0;
                    pattern
                }
                _ => None,
            };
            let Some(pattern) = pattern.filter(|pattern| operator == Operator::Soup || problem.allows(pattern)) else {
                continue;
            };
            // A wide soup lasts as long as the longest of many small ones. All that is cached has one limit.
            let usual_limit = context.valuer.generation_limit(0);
            let known =
                parent.and_then(|parent| parent.measurement.lifespan()).filter(|&lifespan| lifespan > usual_limit / 2);
            let known = known.unwrap_or(if pattern.population() > WIDE_SOUP { 2 * usual_limit } else { 0 });
            engine.set_max_generations(context.valuer.generation_limit(known));
            let likely = if known == 0 && problem.options.universe == Universe::Plane && Cache::suits(pattern.cells()) {
                context.cache.measure(engine, observer, pattern.cells())
            } else {
                engine.measure(pattern.cells(), observer)
            };
            let likely = likely.ok()?;
            // Tiny patterns mostly hit the cache.
            let share = if pattern.population() < 10 { 0.1 } else { 1.0 };
            let (lifespan, total) =
                (likely.lifespan().unwrap_or(10_000) as f64, likely.total_cells().unwrap_or(5_000_000) as f64);
            report.record.work += share * (lifespan / 2.0 + total / CELLS_PER_GENERATION);
            report.record.tries += 1;
            if report.statistics.sample.is_empty() {
                report.statistics.sample.push(pattern.clone());
            }
            let descent = parent.map_or(descent_from_nothing(operator), |parent| descent_from(parent, operator));
            let score = problem.fitness.score(&likely, || pattern.clone());
            report.count(likely, score, context, || Contender { pattern, descent, likely, score, short_cut: None });
        }
        // Where nothing can be made, the failure counts, so that a budget is still spent.
        report.record.tries = report.record.tries.max(1);
        Some(report)
    }
}
