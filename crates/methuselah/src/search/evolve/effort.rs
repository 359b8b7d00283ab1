//! Sharing work between operators by what each has been earning. Work is counted in tile updates, never in time.

use crate::search::find::Operator;
use crate::search::problem::Problem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The part of the work that follows earnings. The rest goes by the fixed shares.
const EARNED_SHARE: f64 = 0.6;
/// How much of an account is remembered from one generation to the next.
const MEMORY: f64 = 0.97;
/// With at most this many cells, nothing can be added to a parent, and sampling small clusters does best.
const FEW_CELLS: usize = 14;
/// A box of at most this area leaves little room beside a core, and full soups do best.
const SMALL_BOX: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Account {
    /// Work that may still be spent. A costly job leaves a debt.
    credit: f64,
    work: f64,
    jobs: f64,
    /// New histories brought to the top list.
    earnings: f64,
}

/// `Decoration` holds the account for both late operators, and `Prune` for both polishing ones.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Effort {
    accounts: BTreeMap<Operator, Account>,
    total: f64,
}

fn account_of(operator: Operator) -> Operator {
    match operator {
        Operator::Reshape => Operator::Decoration,
        Operator::Predecessor => Operator::Prune,
        other => other,
    }
}

fn fixed_shares(problem: &Problem) -> Vec<(Operator, f64)> {
    use Operator::{Core, Crossover, Decoration, Mutation, Pieces, Predecessor, Prune, Reshape, Soup};
    let shares = match (problem.max_cells, problem.frame.area()) {
        (..=FEW_CELLS, _) => [84.0, 1.0, 1.0, 5.0, 2.0, 2.0, 5.0],
        (_, ..=SMALL_BOX) => [2.0, 12.0, 60.0, 3.0, 1.0, 20.0, 2.0],
        _ => [2.0, 22.0, 3.0, 3.0, 2.0, 64.0, 4.0],
    };
    let shares = [Pieces, Core, Soup, Mutation, Crossover, Decoration, Prune].into_iter().zip(shares);
    let used = |operator: &Operator| !problem.options.without.contains(operator);
    let is_open =
        |account: Operator| [account, Reshape, Predecessor].iter().any(|one| account_of(*one) == account && used(one));
    shares.filter(|&(account, _)| is_open(account)).collect()
}

impl Effort {
    /// Generations start small, for quick results, and grow with the search, to keep many cores busy.
    fn batch_work(&self) -> f64 {
        (self.total / 64.0).clamp(600_000.0, 16_000_000.0)
    }

    /// Hands out one generation's work.
    pub fn fund(&mut self, problem: &Problem) {
        let (shares, batch) = (fixed_shares(problem), self.batch_work());
        let all_shares: f64 = shares.iter().map(|share| share.1).sum();
        // A claim is a fixed share times a rate of earning. Every rate starts from the same modest
        // figure, so that one lucky find does not take everything, and a drought favours nobody.
        let all_earnings: f64 = self.accounts.values().map(|account| account.earnings).sum();
        let all_work: f64 = self.accounts.values().map(|account| account.work).sum();
        let usual_cost = (all_work + batch) / (all_earnings + 1.0);
        let claim = |&(operator, share): &(Operator, f64)| {
            let (earnings, work) =
                self.accounts.get(&operator).map_or((0.0, 0.0), |account| (account.earnings, account.work));
            let rate = (earnings + 1.0) / (work / usual_cost + 1.0);
            share * rate * rate
        };
        let claims: Vec<f64> = shares.iter().map(claim).collect();
        let all_claims: f64 = claims.iter().sum();
        for ((operator, share), claim) in shares.into_iter().zip(claims) {
            let account = self.accounts.entry(operator).or_default();
            let share = (1.0 - EARNED_SHARE) * share / all_shares + EARNED_SHARE * claim / all_claims;
            account.credit = account.credit.min(0.0) + share * batch;
            for figure in [&mut account.work, &mut account.jobs, &mut account.earnings] {
                *figure *= MEMORY;
            }
        }
    }

    pub fn credit(&self, operator: Operator) -> f64 {
        self.accounts.get(&operator).map_or(0.0, |account| account.credit.max(0.0))
    }

    /// How many jobs the credit pays for, going by their cost so far, or else by `guess`.
    pub fn jobs(&self, operator: Operator, guess: f64) -> usize {
        let cost =
            self.accounts.get(&operator).map_or(guess, |account| (account.work + 4.0 * guess) / (account.jobs + 4.0));
        (self.credit(operator) / cost).ceil() as usize
    }

    pub fn charge(&mut self, operator: Operator, work: u64, earned: bool) {
        let account = self.accounts.entry(account_of(operator)).or_default();
        account.credit -= work as f64;
        account.work += work as f64;
        account.jobs += 1.0;
        account.earnings += f64::from(earned);
        self.total += work as f64;
    }
}
