//! Whose turn it is, and how much work each one is owed.
//!
//! A sweep gives a turn to new roots, and then to each niche, from the most room to the least. Each
//! sweep is larger than the last, so the search needs no budget to plan by.

use super::super::population::{NicheId, Niches};
use super::super::profile::Profile;
use super::super::tuning::{Sweeps, Tuning};
use super::costs::{Costs, Maker};
use super::quotas::Quotas;
use serde::{Deserialize, Serialize};

/// A niche that keeps gaining may have this many times its usual work in a turn.
const LONGEST_TURN: f64 = 2.0;
/// Under [`Sweeps::Bounded`], a turn grows to this much work and no further.
const LARGEST_TURN: f64 = 1.5e9;
/// Under [`Sweeps::Bounded`], new roots have at most this much work in a sweep.
const MOST_ROOT_WORK: f64 = 1e9;
/// Once sweeps have stopped growing, finishing has this fraction of every step.
///
/// By then e times as much finishing adds about 1,700 generations to the best life, and e times as
/// much breeding only about 1,100. So finishing should have some 60% of the work in all. Its own turn
/// would give it only half of that, since a turn that has slowed is cut short.
const LATE_STEADY_FINISHING: f64 = 0.45;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Turn {
    #[default]
    Roots,
    Niche(NicheId),
}

/// What one step did for whoever has the turn.
#[derive(Clone, Copy, Default)]
pub struct TurnOutcome {
    pub work: f64,
    /// The scales by which it raised what the niche has attained.
    pub gain: f64,
}

/// A *credit* here is work that is owed. A job that costs more than was planned leaves a debt.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Schedule {
    pub turn: Turn,
    /// The usual work of a niche's turn in this sweep.
    pub turn_work: f64,
    /// The work that the present turn has had.
    spent: f64,
    /// The work of its last few steps. Each step counts for half as much as the one after it.
    lately_spent: f64,
    /// The fraction of all that its niche has attained which came from those steps.
    lately_gained: f64,
    /// The credit of the finishing that goes on in every step.
    pub finishing_credit: f64,
    /// The credit of each of the recipe's supplies.
    #[serde(rename = "fresh_credits")]
    pub supply_credits: Vec<f64>,
    /// The credit of whoever has the turn.
    pub sweep_credit: f64,
    #[serde(default)]
    pub costs: Costs,
    /// The work that the last step was given, in terms of what the processor can do meanwhile.
    #[serde(default)]
    pub last_step: f64,
    /// How many soups of the `random` strategy have been tried.
    #[serde(default)]
    pub random_soups: u64,
}

impl Schedule {
    /// The schedule for going on from the parents of a run whose turns had grown so large. Its
    /// first sweep needs no new roots, so their turn counts as spent.
    pub fn inherited(turn_work: f64) -> Self {
        Self {
            turn_work,
            spent: f64::MAX,
            ..Self::default()
        }
    }

    /// The schedule at the start of a turn.
    pub fn at(turn: Turn, turn_work: f64) -> Self {
        Self {
            turn,
            turn_work,
            ..Self::default()
        }
    }

    /// The most work that a step may have.
    /// It is less where candidates take much memory for their work.
    fn largest_step(&self, quotas: &Quotas, Profile { mix, scale, .. }: &Profile) -> f64 {
        let mut bytes_per_work = 0.0;
        for (place, quota) in quotas.supplies.iter().enumerate() {
            bytes_per_work += quota * self.costs.bytes_per_work(Maker::Supply(place));
        }
        if self.turn == Turn::Roots {
            let of_each = Maker::OF_ROOTS.map(|maker| self.costs.bytes_per_work(maker));
            bytes_per_work += quotas.sweep * of_each.into_iter().fold(0.0, f64::max);
        }
        (scale.most_listed_bytes / bytes_per_work).clamp(mix.least_job, scale.largest_step)
    }

    /// Hands out the work of one step as credits, and returns how much that is.
    pub fn fund(&mut self, quotas: &Quotas, profile: &Profile) -> f64 {
        let Profile { tuning, mix, .. } = profile;
        let mut steady = tuning.steady_finishing;
        if tuning.sweeps == Sweeps::Bounded && self.turn_work >= LARGEST_TURN {
            self.turn_work = LARGEST_TURN;
            steady = LATE_STEADY_FINISHING;
        }
        self.turn_work = self.turn_work.max(mix.least_step);
        let wanted = (self.turn_work / tuning.steps_per_turn).max(mix.least_step);
        let step = wanted.min(self.largest_step(quotas, profile));

        // A supply with a small quota saves up until it can pay for a job.
        self.supply_credits.resize(quotas.supplies.len(), 0.0);
        for (credit, quota) in self.supply_credits.iter_mut().zip(&quotas.supplies) {
            *credit = (*credit + quota * step).min(2.0 * step);
        }
        // The sweep carries its debts over, but what it could not spend is lost.
        let sweep = quotas.sweep * step;
        self.finishing_credit = self.finishing_credit.min(0.0) + steady * sweep;
        self.sweep_credit = self.sweep_credit.clamp(-sweep, 0.0) + (1.0 - steady) * sweep;
        self.last_step = step / profile.scale.processor_cost;
        step
    }

    /// Whether the present turn has had no step yet.
    pub fn is_turn_new(&self) -> bool {
        self.spent == 0.0
    }

    /// The usual work of the present turn.
    fn due(&self, niches: &Niches, tuning: &Tuning) -> f64 {
        let count = niches.count() as f64;
        let turns = match self.turn {
            Turn::Roots => tuning.root_turns + tuning.root_turns_per_niche * count,
            Turn::Niche(NicheId::Finishing) => tuning.finishing_turns_per_niche * count,
            Turn::Niche(NicheId::Breeding(_)) => 1.0,
        };
        self.turn_work * turns.max(1.0)
    }

    fn is_turn_over(&self, niches: &Niches, tuning: &Tuning) -> bool {
        let due = self.due(niches, tuning);
        let Turn::Niche(id) = self.turn else {
            return match tuning.sweeps {
                Sweeps::EverLarger => self.spent >= due,
                Sweeps::Bounded => self.spent >= due.min(MOST_ROOT_WORK),
            };
        };
        // While a niche's parents stay as good, what it attains is in proportion to its work. So it
        // slows once those parents have had what is due, in this turn and in earlier ones.
        let has_slowed = self.lately_gained * due <= self.lately_spent;
        niches[id].parents.is_empty()
            || self.spent >= LONGEST_TURN * due
            || (has_slowed && self.spent >= tuning.shortest_turn * due)
    }

    /// Books a step to the turn, and passes the turn on if it is over.
    pub fn advance(
        &mut self,
        outcome: TurnOutcome,
        step_work: f64,
        niches: &mut Niches,
        tuning: &Tuning,
    ) {
        self.sweep_credit -= outcome.work;
        // Steps must grow even where the sweep has a small quota, or none.
        let counted_work = outcome.work.max(step_work / 2.0);
        let attained_before = libm::exp(-outcome.gain);
        self.spent += counted_work;
        self.lately_spent = self.lately_spent / 2.0 + counted_work;
        self.lately_gained = self.lately_gained / 2.0 * attained_before + (1.0 - attained_before);
        while self.is_turn_over(niches, tuning) {
            self.pass_turn(niches, tuning);
        }
    }

    fn pass_turn(&mut self, niches: &mut Niches, tuning: &Tuning) {
        self.spent = 0.0;
        self.lately_spent = 0.0;
        self.lately_gained = 0.0;
        self.turn = match self.turn {
            Turn::Roots => Turn::Niche(NicheId::from(niches.count() - 1)),
            Turn::Niche(NicheId::Finishing) => Turn::Roots,
            Turn::Niche(id) => Turn::Niche(NicheId::from(id.number() - 1)),
        };
        match self.turn {
            Turn::Roots if self.turn_work < tuning.small_turn => {
                self.turn_work *= tuning.sweep_growth * tuning.sweep_growth;
            }
            Turn::Roots => self.turn_work *= tuning.sweep_growth,
            Turn::Niche(id) => niches[id].fade_effort(tuning.track_record),
        }
    }
}
