//! Who gets the work. A sweep gives a turn to new roots, and then to each niche, from the most room to the least. Each
//! sweep is larger than the last, so no budget is needed. Work is counted in generations run, and never in time.

use super::niches::Niches;
use super::promise::FINISHING;
use super::tuning::Tuning;
use crate::search::archive::Archive;
use crate::search::options::Operator;
use crate::search::problem::Problem;
use serde::{Deserialize, Serialize};

/// A step takes from about 3 ms to a few seconds of one core.
const LEAST_STEP: f64 = 30_000.0;
const LARGEST_STEP: f64 = 12_000_000.0;
const STEPS_PER_TURN: f64 = 4.0;
/// Each sweep is this many times the last.
const GROWTH: f64 = 1.6;
/// At the end of a sweep, finishing has this many turns for each niche.
const FINISHING_TURNS: f64 = 0.15;
/// With at most this many cells, little can be added to a parent, and small clusters do best.
const FEW_CELLS: usize = 14;
/// A box of at most this area leaves little room beside a root, and full soups do best.
const SMALL_BOX: usize = 81;
/// The operators that run each candidate from generation 0.
pub(super) const FRESH: [Operator; 4] = [Operator::Soup, Operator::Pieces, Operator::Mutation, Operator::Predecessor];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Turn {
    Roots,
    Niche(usize),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Schedule {
    pub turn: Turn,
    /// What a niche gets in this sweep.
    pub turn_work: f64,
    /// What the present turn has had.
    pub spent: f64,
    /// Work that is owed to finishing, and to each fresh operator. A costly job leaves a debt.
    pub finishing_credit: f64,
    pub fresh_credits: [f64; FRESH.len()],
    /// The sweep's own, where other work leaves it a small share.
    pub sweep_credit: f64,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            turn: Turn::Roots,
            turn_work: LEAST_STEP,
            spent: 0.0,
            finishing_credit: 0.0,
            fresh_credits: [0.0; 4],
            sweep_credit: 0.0,
        }
    }
}

/// The shares of the fresh operators, and then of the sweep. Each has a least share, and the rest follows who made the
/// top finds.
fn shares(problem: &Problem, archive: &Archive, can_sweep: bool) -> [f64; FRESH.len() + 1] {
    let order = problem.frame.symmetry.order();
    let least = match (problem.max_cells / order, problem.frame.area.area() / order) {
        (cells, area) if cells <= FEW_CELLS && cells < area => [0.002, 0.6, 0.05, 0.03, 0.02],
        (_, ..=SMALL_BOX) => [0.3, 0.01, 0.01, 0.002, 0.1],
        _ => [0.004, 0.002, 0.002, 0.002, 0.7],
    };
    let is_open = |place: usize| match FRESH.get(place) {
        Some(Operator::Soup | Operator::Pieces) if problem.options.descendants_only => false,
        Some(operator) => !problem.options.without.contains(operator),
        None => can_sweep,
    };
    let (mut shares, earned) = (least, (1.0 - least.iter().sum::<f64>()) / archive.top.len().max(1) as f64);
    for find in &archive.top {
        match find.operator {
            Operator::Soup => shares[0] += earned,
            Operator::Pieces => shares[1] += earned,
            Operator::Core | Operator::Decoration => shares[FRESH.len()] += earned,
            // These only vary a find that another operator had to make.
            _ => {}
        }
    }
    (0..shares.len()).filter(|&place| !is_open(place)).for_each(|place| shares[place] = 0.0);
    let sum = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    shares.map(|share| share / sum)
}

impl Schedule {
    /// Hands out one step's work, and returns its size.
    pub fn fund(&mut self, problem: &Problem, archive: &Archive, can_sweep: bool) -> f64 {
        let step = (self.turn_work / STEPS_PER_TURN).clamp(LEAST_STEP, LARGEST_STEP);
        let shares = shares(problem, archive, can_sweep);
        for (credit, share) in self.fresh_credits.iter_mut().zip(shares) {
            *credit = (*credit + share * step).min(2.0 * step);
        }
        let (sweep, steady) = (shares[FRESH.len()] * step, Tuning::of(problem).steady_finishing);
        self.finishing_credit = self.finishing_credit.min(0.0) + steady * sweep;
        self.sweep_credit = self.sweep_credit.clamp(-sweep, 0.0) + (1.0 - steady) * sweep;
        step
    }

    fn allowance(&self, niches: usize, tuning: &Tuning) -> f64 {
        let weight = match self.turn {
            Turn::Roots => tuning.root_turns.0 + tuning.root_turns.1 * niches as f64,
            Turn::Niche(FINISHING) => FINISHING_TURNS * niches as f64,
            Turn::Niche(_) => 1.0,
        };
        self.turn_work * weight.max(1.0)
    }

    /// Counts a step's work, and passes the turn on if it is spent or has no parents.
    pub fn advance(&mut self, work: f64, step_work: f64, niches: &mut Niches, tuning: &Tuning) {
        // Steps must grow even where the sweep has a small share, or none.
        self.spent += work.max(step_work / 2.0);
        let count = niches.niches.len();
        let has_parents = |niches: &Niches, turn| match turn {
            Turn::Roots => true,
            Turn::Niche(index) => !niches.niches[index].parents.is_empty(),
        };
        while self.spent >= self.allowance(count, tuning) || !has_parents(niches, self.turn) {
            self.spent = 0.0;
            self.turn = match self.turn {
                Turn::Roots => Turn::Niche(count - 1),
                Turn::Niche(FINISHING) => {
                    self.turn_work *= GROWTH;
                    Turn::Roots
                }
                Turn::Niche(index) => Turn::Niche(index - 1),
            };
            if let Turn::Niche(index) = self.turn {
                niches.niches[index].fade_record();
            }
        }
    }
}
