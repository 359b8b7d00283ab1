//! Making a winner smaller, or a little longer lived.

use super::late::Study;
use crate::life::Engine;
use crate::pattern::{Cell, Pattern, Rect};
use crate::search::problem::Problem;
use crate::search::rng::Rng;

/// Pruning tries the cells around this many places at most.
const PRUNE_PLACES: usize = 300;
const FLIPS_PER_TRY: u64 = 12_000;
const TRIES: usize = 4;
const MAX_STEPS_BACK: usize = 8;

/// The parent less every cell and cluster whose absence leaves its history alone, and the work done.
pub(super) fn prune(engine: &mut Engine, parent: &Pattern, study: &Study) -> (Pattern, u64) {
    let (mut pruned, mut work) = (parent.clone(), 0);
    for radius in [3, 2, 1, 0] {
        for centre in parent.iter().step_by(parent.cells().len().div_ceil(PRUNE_PLACES)) {
            if !pruned.contains(centre) {
                continue;
            }
            let smaller = Pattern::of(pruned.iter().filter(|&cell| !Rect::at(centre).grown(radius).contains(cell)));
            let is_harmless =
                engine.compare(&study.biography, smaller.cells()).is_some_and(|change| change.generation.is_none());
            work += engine.work() + 30;
            if is_harmless && smaller.population() > 0 {
                pruned = smaller;
            }
        }
    }
    (pruned, work)
}

/// A guess at a predecessor, mended one cell at a time, as WalkSAT mends an assignment.
struct Guess<'a> {
    problem: &'a Problem,
    area: Rect,
    wanted: Vec<bool>,
    alive: Vec<bool>,
    neighbours: Vec<u8>,
    /// Every wrong cell is here, along with some that have since been put right.
    suspects: Vec<usize>,
    population: usize,
}

impl Guess<'_> {
    fn block(&self, place: usize) -> [usize; 9] {
        let width = self.area.width() as usize;
        std::array::from_fn(|step| place + step / 3 * width + step % 3 - width - 1)
    }

    fn is_wrong(&self, place: usize) -> bool {
        self.problem.options.rule.next(self.alive[place], self.neighbours[place].into()) != self.wanted[place]
    }

    fn faults_near(&self, place: usize) -> usize {
        self.block(place).into_iter().filter(|&near| self.is_wrong(near)).count()
            + self.population.saturating_sub(self.problem.max_cells)
    }

    fn flip(&mut self, place: usize) {
        self.alive[place] ^= true;
        let change = if self.alive[place] { 1 } else { -1 };
        self.population = self.population.wrapping_add_signed(change as isize);
        for near in self.block(place).into_iter().filter(|&near| near != place) {
            self.neighbours[near] = self.neighbours[near].wrapping_add_signed(change);
        }
    }

    fn cell(&self, place: usize) -> Cell {
        (self.area.left + place as i64 % self.area.width(), self.area.top + place as i64 / self.area.width())
    }
}

/// Seeks a predecessor inside `window`, and adds the work done to `work`.
fn mend(target: &Pattern, window: Rect, problem: &Problem, rng: &mut Rng, work: &mut u64) -> Option<Pattern> {
    let area = window.grown(2);
    let blank = vec![false; area.area()];
    let mut guess = Guess {
        problem,
        area,
        wanted: blank.clone(),
        alive: blank,
        neighbours: vec![0; area.area()],
        suspects: Vec::new(),
        population: 0,
    };
    for place in target.iter().map(|cell| area.index(cell)) {
        guess.wanted[place] = true;
        guess.flip(place);
    }
    guess.suspects = (0..area.area()).filter(|&place| guess.is_wrong(place)).collect();
    for _ in 0..FLIPS_PER_TRY {
        *work += 1;
        let wrong = loop {
            if guess.suspects.is_empty() {
                let cells = (0..area.area()).filter(|&place| guess.alive[place]).map(|place| guess.cell(place));
                return Some(Pattern::of(cells)).filter(|found| problem.allows(found) && found != target);
            }
            let pick = rng.below(guess.suspects.len());
            if guess.is_wrong(guess.suspects[pick]) {
                break guess.suspects[pick];
            }
            guess.suspects.swap_remove(pick);
        };
        let cell = rng.cell(Rect::at(guess.cell(wrong)).grown(1));
        if !window.contains(cell) {
            continue;
        }
        let place = area.index(cell);
        let before = guess.faults_near(place);
        guess.flip(place);
        // Each extra fault makes a flip twelve times less likely to be kept.
        if (before..guess.faults_near(place)).all(|_| rng.chance(1.0 / 12.0)) {
            let faults: Vec<usize> = guess
                .block(place)
                .into_iter()
                .filter(|&near| guess.is_wrong(near) && !guess.suspects.contains(&near))
                .collect();
            guess.suspects.extend(faults);
        } else {
            guess.flip(place);
        }
    }
    None
}

/// A pattern within the limits that grows into `target` in one or more generations, and the work done.
pub(super) fn predecessor(target: &Pattern, problem: &Problem, rng: &mut Rng) -> (Option<Pattern>, u64) {
    let (mut found, mut work) = (None, 0);
    for _ in 0..MAX_STEPS_BACK {
        let target: &Pattern = found.as_ref().unwrap_or(target);
        let (Some(bounds), room) = (target.bounds(), problem.room(target)) else { break };
        let earlier = (0..TRIES).find_map(|_| {
            // Any one placing of the box around the pattern.
            let (width, height) = (problem.frame.width(), problem.frame.height());
            let left = rng.between(bounds.right - width + 1, bounds.left).max(room.left);
            let top = rng.between(bounds.bottom - height + 1, bounds.top).max(room.top);
            let window = Rect::new((left, top), width, height).overlap(room)?.overlap(bounds.grown(2))?;
            mend(target, window, problem, rng, &mut work)
        });
        let Some(earlier) = earlier else { break };
        found = Some(earlier);
    }
    (found, work)
}
