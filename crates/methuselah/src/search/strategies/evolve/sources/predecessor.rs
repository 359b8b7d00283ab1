//! Patterns that grow into a given one, and so live a little longer.

use super::super::population::JobLog;
use super::super::setup::Setup;
use super::source::{Attempt, Request, Source};
use crate::pattern::{Cell, Pattern, Rect};
use crate::search::options::Operator;
use crate::search::problem::Problem;
use crate::search::rng::Rng;

pub struct Predecessor;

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
fn mend(
    target: &Pattern,
    window: Rect,
    Setup { problem, tuning, .. }: Setup,
    rng: &mut Rng,
    work: &mut u64,
) -> Option<Pattern> {
    let area = window.grown(2);
    target.bounds().filter(|&bounds| window.grown(1).encloses(bounds))?;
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
    }
    target.iter().filter(|&cell| window.contains(cell)).for_each(|cell| guess.flip(area.index(cell)));
    guess.suspects = (0..area.area()).filter(|&place| guess.is_wrong(place)).collect();
    for _ in 0..tuning.predecessor_flips {
        *work += 1;
        let wrong = loop {
            if guess.suspects.is_empty() {
                let cells = (0..area.area()).filter(|&place| guess.alive[place]).map(|place| guess.cell(place));
                return Some(Pattern::of(cells)).filter(|found| problem.admits(found) && found != target);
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

/// A pattern within the limits that grows into `target` in one or more generations, and the flips that it took.
pub fn predecessor(
    target: &Pattern,
    setup @ Setup { problem, tuning, .. }: Setup,
    rng: &mut Rng,
) -> (Option<Pattern>, u64) {
    let (mut found, mut work) = (None, 0);
    for _ in 0..tuning.most_generations_back {
        let target: &Pattern = found.as_ref().unwrap_or(target);
        let Some(bounds) = target.bounds() else { break };
        let earlier = (0..tuning.predecessor_tries).find_map(|_| {
            // Any one placing of the box around the pattern, or inside one that sticks out of it.
            let (width, height) = (problem.frame.area.width(), problem.frame.area.height());
            let mut along = |first: i64, spare: i64| {
                first + if spare < -1 { -spare / 2 } else { -rng.between(spare.min(0), spare.max(0)) }
            };
            let corner = (along(bounds.left, width - bounds.width()), along(bounds.top, height - bounds.height()));
            let window = Rect::new(corner, width, height).overlap(bounds.grown(2))?;
            let window = problem.options.universe.grid().map_or(Some(window), |grid| grid.overlap(window))?;
            mend(target, window, setup, rng, &mut work)
        });
        let Some(earlier) = earlier else { break };
        found = Some(earlier);
    }
    (found, work)
}

impl Source for Predecessor {
    fn operator(&self) -> Operator {
        Operator::Predecessor
    }

    fn varies_finds(&self) -> bool {
        true
    }

    fn attempt(&self, request: Request, log: &mut JobLog, rng: &mut Rng) -> Attempt {
        let (pattern, flips) = request.find.map_or((None, 0), |find| predecessor(find, request.setup, rng));
        log.effort.work += flips as f64 / 2.0;
        request.checked(pattern)
    }
}
