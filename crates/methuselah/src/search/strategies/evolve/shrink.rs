//! Finding a form of a given pattern that keeps to tighter limits.
//!
//! Each of its first generations is a form. A form is made smaller by replacing some of its cells with a small random
//! cluster that grows into the same thing. Forms that still stick out are packed by a predecessor, or cropped.

use super::{fresh, predecessor};
use crate::life::{Engine, Observer};
use crate::pattern::{Cell, Pattern, Rect, turn};
use crate::search::engine_pool::Batch;
use crate::search::problem::Problem;
use crate::search::rng::{Rng, scramble};
use crate::search::{find::Find, options::Operator};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Forms are taken from this many generations, fewer if the pattern is large.
const GENERATIONS: usize = 256;
const MAX_FORM_CELLS: usize = 100_000;
/// Two sets of cells are alike if they are the same after one of these numbers of generations. The sooner that is,
/// the less likely it is that their neighbours get in the way.
const HORIZONS: [u64; 4] = [2, 4, 8, 24];
/// A form with a replacement must rejoin the history within this many.
const REJOIN: u64 = 48;
/// Most steps work on only the few forms that are nearest to fitting.
const FORMS_PER_STEP: usize = 128;
const NEAREST_FORMS: usize = 16;
const WIDE_STEP_EVERY: u32 = 4;
/// Random changes in a step, times the cells of the forms that they are made to.
const DRIFT: usize = 2_000_000;
/// The chance that a change which keeps the future is taken although it adds a cell, and the most that may be added.
const UPHILL: f64 = 0.25;
const MOST_UPHILL: usize = 3;
const PARTS_PER_FORM: usize = 40;
const LARGEST_PART: usize = 40;
const REPLACEMENTS_PER_PART: usize = 24;
const CLUSTER_JOBS: usize = 128;
const CLUSTERS_PER_JOB: usize = 800;
const LARGEST_CLUSTER: i64 = 9;
/// Candidates of each kind that are measured in a step.
const CANDIDATES: usize = 3;
/// The work on a pattern ends after this many steps in which it has gained nothing.
const PATIENCE: u32 = 60;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Shrinking {
    /// The place of the pattern among the starting finds.
    origin: usize,
    /// Number n has the given pattern's future from its generation n.
    forms: Vec<Pattern>,
    /// The earliest of them that has been found to fit.
    earliest_fit: usize,
    steps: u32,
    idle_steps: u32,
}

/// Some cells of a form, and what they grow into on their own.
struct Part {
    form: usize,
    cells: Vec<Cell>,
    futures: [Pattern; HORIZONS.len()],
}

impl Part {
    fn dies(&self) -> bool {
        self.futures.iter().any(|future| future.population() == 0)
    }
}

/// A part, and cells that have its future.
type Replacement = (usize, Vec<Cell>);

fn future(engine: &mut Engine, cells: &[Cell], generations: u64) -> Pattern {
    engine.load(cells);
    engine.step_to(generations);
    Pattern::of(engine.cells())
}

fn leads_to(engine: &mut Engine, form: &Pattern, goal: &Pattern) -> bool {
    engine.load(form.cells());
    engine.step_to(REJOIN);
    u64::from(engine.population()) == goal.population() && engine.cells().all(|cell| goal.contains(cell))
}

/// The same wherever the cells lie. Returns their corner too.
fn outline(cells: &[Cell]) -> (u64, Cell) {
    let (left, top) = Rect::around(cells).map_or((0, 0), Rect::corner);
    (
        cells.iter().fold(0, |sum, (x, y)| sum.wrapping_add(scramble(((x - left) << 32 | (y - top)) as u64 + 1))),
        (left, top),
    )
}

/// Cells that have some future, placed against its corner.
struct Cluster {
    /// The fewest cells come first, and then shapes in an order that differs from step to step.
    rank: (usize, u64),
    corner: Cell,
    cells: Vec<Cell>,
}

/// The two quarter turns undo each other, and every other way undoes itself.
fn undoing(way: u64) -> u64 {
    if matches!(way, 5 | 6) { way ^ 3 } else { way }
}

/// The best shapes among clusters that have a part's future when that is turned one `way`.
fn fewest_turned_back(clusters: &[&(Vec<Cell>, Cell)], way: u64, generation: u64) -> Vec<Cluster> {
    let turned = |(cells, (left, top)): &(Vec<Cell>, Cell)| {
        let cells: Vec<Cell> = cells.iter().map(|&(x, y)| turn((x - left, y - top), undoing(way))).collect();
        let (hash, corner) = outline(&cells);
        Cluster { rank: (cells.len(), scramble(hash ^ generation)), corner, cells }
    };
    let mut all: Vec<Cluster> = clusters.iter().map(|cluster| turned(cluster)).collect();
    all.sort_unstable_by_key(|cluster| (cluster.rank, cluster.cells[0], cluster.corner));
    all.dedup_by_key(|cluster| (cluster.rank, cluster.cells[0], cluster.corner));
    let kept = all.chunk_by(|a, b| a.rank == b.rank).take(REPLACEMENTS_PER_PART).map(<[_]>::len).sum();
    all.truncate(kept);
    all
}

/// The best replacements for a part, from lists of clusters that each have an offset.
fn fewest_for(part: &Part, matches: &[(&[Cluster], Cell)]) -> Vec<Vec<Cell>> {
    let moved = |(x, y): Cell, (across, down): Cell| (x + across, y + down);
    let placed = matches.iter().flat_map(|&(clusters, offset)| clusters.iter().map(move |cluster| (cluster, offset)));
    let mut all: Vec<_> = placed.filter(|(cluster, _)| cluster.cells.len() <= part.cells.len()).collect();
    all.sort_unstable_by_key(|&(one, offset)| (one.rank, moved(one.cells[0], offset), moved(one.corner, offset)));
    all.dedup_by_key(|(cluster, offset)| (cluster.rank, moved(cluster.corner, *offset)));
    let built =
        all.into_iter().map(|(cluster, offset)| cluster.cells.iter().map(|&cell| moved(cell, offset)).collect());
    part.dies().then(Vec::new).into_iter().chain(built).take(REPLACEMENTS_PER_PART).collect()
}

/// How far a pattern is past the limits, in cells and in rows.
fn excess(pattern: &Pattern, problem: &Problem) -> usize {
    let (area, beyond) = (problem.frame.area, |side: u64, most: i64| side.saturating_sub(most as u64) as usize);
    pattern.cells().len().saturating_sub(problem.max_cells)
        + 2 * (beyond(pattern.width(), area.width()) + beyond(pattern.height(), area.height()))
}

fn cost(form: &Pattern, problem: &Problem) -> (usize, u64) {
    (excess(form, problem), form.population())
}

/// The cells that are linked to a random one by short gaps, up to some number of them, nearest first.
fn random_part(form: &Pattern, rng: &mut Rng) -> Vec<Cell> {
    let (gap, most) = (rng.between(1, 3), if rng.chance(0.6) { LARGEST_PART } else { rng.between(1, 12) as usize });
    let (mut part, mut next) = (vec![*rng.pick(form.cells())], 0);
    while let Some(&cell) = part.get(next).filter(|_| part.len() < most) {
        let near: Vec<Cell> =
            Rect::at(cell).grown(gap).cells().filter(|&near| form.contains(near) && !part.contains(&near)).collect();
        part.extend(near);
        next += 1;
    }
    part.sort_unstable();
    part
}

/// The form, less random parts until it fits. This changes its history, though perhaps not where that matters.
fn cropped(form: &Pattern, problem: &Problem, rng: &mut Rng) -> Option<Pattern> {
    let (bounds, area) = (form.bounds()?, problem.frame.area);
    let mut along = |first: i64, spare: i64| {
        if spare <= 0 { first } else { first + [0, spare, rng.between(0, spare)][rng.below(3)] }
    };
    let corner =
        (along(bounds.left, bounds.width() - area.width()), along(bounds.top, bounds.height() - area.height()));
    let mut form =
        Pattern::of(form.iter().filter(|&cell| Rect::new(corner, area.width(), area.height()).contains(cell)));
    while form.cells().len() > problem.max_cells {
        form = match form.cells().len() - problem.max_cells {
            ..=LARGEST_PART => form.flipped(&random_part(&form, rng)),
            excess => Pattern::of(form.iter().skip(excess)),
        };
    }
    Some(form)
}

impl Shrinking {
    pub fn new(origin: usize) -> Self {
        Self { origin, forms: Vec::new(), earliest_fit: GENERATIONS, steps: 0, idle_steps: 0 }
    }

    pub fn is_over(&self) -> bool {
        self.idle_steps >= PATIENCE || self.earliest_fit == 0
    }

    fn first_forms(given: &Find, problem: &Problem) -> Vec<Pattern> {
        let Ok(mut simulation) = crate::Simulation::new(&given.pattern, problem.options.rule, problem.options.universe)
        else {
            return Vec::new();
        };
        let (mut forms, mut cells) = (vec![given.pattern.clone()], given.pattern.cells().len());
        while forms.len() < GENERATIONS && cells < MAX_FORM_CELLS && simulation.advance(1).is_ok() {
            forms.push(simulation.pattern());
            cells += forms[forms.len() - 1].cells().len();
        }
        forms
    }

    /// The forms that would gain by fitting, those that are nearest to it first.
    fn hopeful(&self, problem: &Problem) -> Vec<usize> {
        let mut order: Vec<usize> =
            (0..self.forms.len().min(self.earliest_fit)).filter(|&form| self.forms[form].population() > 0).collect();
        order.sort_by_cached_key(|&form| excess(&self.forms[form], problem));
        order
    }

    /// Runs random clusters, and keeps those that have the future of some part, with no more cells.
    fn replacements(parts: &[Part], batch: &Batch) -> Option<Vec<Replacement>> {
        let mut wanted = FxHashMap::<u64, Vec<(usize, u64, Cell)>>::default();
        for (place, part) in parts.iter().enumerate() {
            for (future, horizon) in part.futures.iter().zip(HORIZONS).filter(|future| future.0.population() > 0) {
                for way in 0..8 {
                    let (hash, corner) = outline(&future.iter().map(|cell| turn(cell, way)).collect::<Vec<_>>());
                    wanted.entry(hash ^ horizon).or_default().push((place, way, corner));
                }
            }
        }
        let grid = batch.problem.options.universe.grid();
        let found = batch.run(CLUSTER_JOBS, |engine, _, job| {
            let (rng, mut best, mut grown) =
                (&mut batch.rng(FORMS_PER_STEP + job), FxHashMap::<u64, (Vec<Cell>, Cell)>::default(), Vec::new());
            for _ in 0..CLUSTERS_PER_JOB {
                let size = rng.between(3, LARGEST_CLUSTER).max(rng.between(3, LARGEST_CLUSTER)) as usize;
                let cluster = fresh::cluster(size, batch.problem.options.rule, rng);
                if grid.is_some_and(|grid| !cluster.iter().all(|&cell| grid.contains(cell))) {
                    continue;
                }
                engine.load(&cluster);
                for horizon in HORIZONS {
                    engine.step_to(horizon);
                    grown.clear();
                    grown.extend(engine.cells());
                    let (hash, corner) = outline(&grown);
                    let key = hash ^ horizon;
                    if wanted.contains_key(&key) && best.get(&key).is_none_or(|known| size < known.0.len()) {
                        best.insert(key, (cluster.clone(), corner));
                    }
                }
            }
            Some(best)
        });
        if found.len() < CLUSTER_JOBS {
            return None;
        }
        // Thousands of parts may have one future, such as a block, so its clusters are turned and ranked only once.
        let futures: Vec<u64> = wanted.keys().copied().collect();
        let ranked = batch.run(futures.len(), |_, _, place| {
            let clusters: Vec<_> = found.iter().filter_map(|best| best.get(&futures[place])).collect();
            Some([0, 1, 2, 3, 4, 5, 6, 7].map(|way| fewest_turned_back(&clusters, way, batch.generation)))
        });
        let mut matches: Vec<Vec<(&[Cluster], Cell)>> = vec![Vec::new(); parts.len()];
        for (future, by_way) in futures.iter().zip(&ranked) {
            for &(place, way, target) in &wanted[future] {
                matches[place].push((&by_way[way as usize], turn(target, undoing(way))));
            }
        }
        let fewest = batch.run(parts.len(), |_, _, place| Some(fewest_for(&parts[place], &matches[place])));
        let numbered = |(place, all): (usize, Vec<Vec<Cell>>)| all.into_iter().map(move |cells| (place, cells));
        let is_whole = ranked.len() == futures.len() && fewest.len() == parts.len();
        is_whole.then(|| fewest.into_iter().enumerate().flat_map(numbered).collect())
    }

    /// Makes each replacement, and each of `drift` changes of a few cells, that keeps the form's future. Changes that
    /// gain nothing, or even lose a little, open the way for others.
    fn improved(
        (engine, observer): (&mut Engine, Observer),
        form: &Pattern,
        mut changes: Vec<(&Part, &[Cell])>,
        drift: usize,
        problem: &Problem,
        rng: &mut Rng,
    ) -> Option<Pattern> {
        let (goal, mut best, mut form) = (future(engine, form.cells(), REJOIN), form.clone(), form.clone());
        let mut attempt = |form: &mut Pattern, changed: Pattern, rng: &mut Rng| {
            let is_affordable = cost(&changed, problem) <= cost(form, problem)
                || (rng.chance(UPHILL) && excess(&changed, problem) <= excess(&best, problem) + MOST_UPHILL);
            if is_affordable
                && problem.options.universe.check_fit(&changed).is_ok()
                && leads_to(engine, &changed, &goal)
            {
                if cost(&changed, problem) <= cost(&best, problem) {
                    best = changed.clone();
                }
                *form = changed;
            }
            observer(engine).continue_value()
        };
        changes.sort_by_key(|(part, cells)| cells.len() as i64 - part.cells.len() as i64);
        for (part, cells) in changes {
            if part.cells.iter().all(|&cell| form.contains(cell)) {
                let changed =
                    Pattern::of(form.iter().filter(|cell| !part.cells.contains(cell)).chain(cells.iter().copied()));
                attempt(&mut form, changed, rng)?;
            }
        }
        for _ in 0..drift / (form.cells().len() + 20) {
            let Some(&cell) = form.cells().get(rng.below(form.cells().len())) else { break };
            let near = Rect::at(cell).grown(2);
            let mut flips: Vec<Cell> = (0..rng.below(3)).map(|_| rng.cell(near)).collect();
            flips.extend(form.iter().filter(|&other| other == cell || (near.contains(other) && rng.chance(0.15))));
            let changed = form.flipped(&flips);
            attempt(&mut form, changed, rng)?;
        }
        Some(best)
    }

    fn improve_forms(&mut self, batch: &Batch) -> Option<bool> {
        let (problem, mut chosen) = (batch.problem, self.hopeful(batch.problem));
        let is_wide = self.steps < WIDE_STEP_EVERY || self.steps.is_multiple_of(WIDE_STEP_EVERY);
        chosen.truncate(if is_wide { FORMS_PER_STEP } else { NEAREST_FORMS });
        let parts = batch.run(chosen.len(), |engine, _, job| {
            let (form, rng) = (chosen[job], &mut batch.rng(job));
            let count = PARTS_PER_FORM * if is_wide { 1 } else { 4 };
            let mut parts: Vec<Vec<Cell>> = (0..count).map(|_| random_part(&self.forms[form], rng)).collect();
            parts.sort_unstable();
            parts.dedup();
            let part = |cells: Vec<Cell>| Part {
                form,
                futures: HORIZONS.map(|horizon| future(engine, &cells, horizon)),
                cells,
            };
            Some(parts.into_iter().map(part).collect::<Vec<_>>())
        });
        let parts: Vec<Part> = Some(parts).filter(|parts| parts.len() == chosen.len())?.into_iter().flatten().collect();
        let replacements = Self::replacements(&parts, batch)?;
        let forms = batch.run(chosen.len(), |engine, observer, job| {
            let changes = replacements
                .iter()
                .map(|(place, cells)| (&parts[*place], &cells[..]))
                .filter(|change| change.0.form == chosen[job]);
            let (rng, drift) = (&mut batch.rng(FORMS_PER_STEP + CLUSTER_JOBS + job), DRIFT / chosen.len());
            Self::improved((engine, observer), &self.forms[chosen[job]], changes.collect(), drift, problem, rng)
        });
        let least = |forms: &[Pattern]| chosen.iter().map(|&form| excess(&forms[form], problem)).min();
        let before = least(&self.forms);
        chosen
            .iter()
            .zip(Some(forms).filter(|forms| forms.len() == chosen.len())?)
            .for_each(|(&place, form)| self.forms[place] = form);
        Some(least(&self.forms) < before)
    }

    /// The earliest form that fits, a predecessor that does, or a cropped form, as `job` says.
    fn candidate(&self, job: usize, problem: &Problem, rng: &mut Rng) -> Option<(Operator, Pattern)> {
        let hopeful = self.hopeful(problem);
        let mut some_form = || Some(&self.forms[*hopeful.get(rng.rank(hopeful.len().max(1)))?]);
        let candidate = match job {
            0 => (
                Operator::Prune,
                self.forms[..self.earliest_fit.min(self.forms.len())].iter().find(|form| problem.admits(form))?.clone(),
            ),
            1..=CANDIDATES => (Operator::Predecessor, predecessor::predecessor(some_form()?, problem, rng).0?),
            _ if job == CANDIDATES + 1 => (Operator::Prune, cropped(&self.forms[0], problem, rng)?),
            _ => (Operator::Prune, cropped(some_form()?, problem, rng)?),
        };
        Some(candidate)
            .filter(|(operator, pattern)| problem.admits(pattern) && !problem.options.without.contains(operator))
    }

    /// The state after one more step, and the finds of that step. `None` after a stop.
    pub fn step(&self, batch: &Batch) -> Option<(Self, Vec<Find>)> {
        let (problem, given, mut next) = (batch.problem, &batch.starting_finds[self.origin], self.clone());
        if next.forms.is_empty() {
            next.forms = Self::first_forms(given, problem);
        }
        let mut has_gained = next.improve_forms(batch)?;
        let measure = |engine: &mut Engine, observer: Observer, job: usize| {
            let Some((operator, pattern)) = next.candidate(job, problem, &mut batch.rng(usize::MAX - job)) else {
                return Some(None);
            };
            let measurement = engine.measure(pattern.cells(), observer).ok()?;
            Some(Some(Find::new(operator, pattern, measurement, &problem.fitness).child_of(&[given])))
        };
        let finds = Some(batch.run(1 + 2 * CANDIDATES, measure)).filter(|finds| finds.len() == 1 + 2 * CANDIDATES)?;
        if let Some(earliest) =
            next.forms.iter().position(|form| problem.admits(form)).filter(|&form| form < next.earliest_fit)
        {
            (next.earliest_fit, has_gained) = (earliest, true);
            next.forms.truncate(earliest + 1);
        }
        next.steps += 1;
        next.idle_steps = if has_gained { 0 } else { next.idle_steps + 1 };
        Some((next, finds.into_iter().flatten().collect()))
    }
}
