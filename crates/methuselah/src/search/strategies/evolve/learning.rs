//! Taking in what a complete step has shown. Nothing else changes the state of the main search.

use super::jobs::prepared_cache::PreparedCache;
use super::jobs::result::JobResult;
use super::jobs::visits::Ready;
use super::packing::{Packer, Vetting};
use super::population::{Cursor, Histories, Inherited, NicheId, Niches, Parent, Sighting};
use super::recipe::Recipe;
use super::schedule::{Job, Payer, Plan, Schedule, TurnOutcome, Visit};
use super::tuning::Tuning;
use crate::pattern::Pattern;
use crate::search::cache::Cache;
use crate::search::find::Find;

/// What is kept between steps only to save time. No checkpoint holds it.
#[derive(Default)]
pub struct Caches {
    pub prepared: PreparedCache,
    pub lives: Cache,
    pub packer: Packer,
}

/// The parts of the state that a step of the main search reads and changes.
pub struct State<'a> {
    pub schedule: &'a mut Schedule,
    pub niches: &'a mut Niches,
    pub histories: &'a mut Histories,
    pub waiting: &'a mut Vec<Find>,
    pub inherited: &'a mut Vec<Inherited>,
    pub caches: &'a mut Caches,
}

/// All that a complete step has shown.
pub struct Lessons {
    pub plan: Plan,
    /// One for each visit of the plan.
    pub ready: Vec<Ready>,
    /// The new histories that the screen has seen.
    pub screened: Vec<Sighting>,
    /// One for each job of the plan.
    pub results: Vec<JobResult>,
}

/// The parents that a step has shown to be of no further use.
#[derive(Default)]
struct Departures {
    /// Those that have had all their children, each by its niche and its key.
    used_up: Vec<(NicheId, u64)>,
    /// The patterns of those that cannot be packed.
    unpackable: Vec<Pattern>,
}

/// For each visit, whether it has shown that its parent's own life leaves no hope for the children.
fn hopeless_visits(plan: &Plan, results: &[JobResult], recipe: &Recipe) -> Vec<bool> {
    let mut is_hopeless = vec![false; plan.visits.len()];
    for (job, result) in plan.jobs.iter().zip(results) {
        if let Job::Visit { visit } = job
            && let Some(find) = &result.parents_find
        {
            is_hopeless[*visit] = !recipe.goal.can_breed(&find.measurement);
        }
    }
    is_hopeless
}

impl State<'_> {
    /// Learns from a step. No niche may hold more than `most_parents`.
    pub fn learn(mut self, lessons: Lessons, recipe: &Recipe, most_parents: usize) {
        let Lessons {
            plan,
            ready,
            screened,
            mut results,
        } = lessons;
        let tuning = &recipe.profile.tuning;
        *self.schedule = plan.schedule.clone();
        self.look_up(screened, &mut results);
        let outcome = self.charge(&plan, &results, tuning);

        let is_hopeless = hopeless_visits(&plan, &results, recipe);
        let mut departures = Departures::default();
        for ((visit, ready), &is_hopeless) in plan.visits.iter().zip(ready).zip(&is_hopeless) {
            self.end_visit(visit, ready, is_hopeless, tuning, &mut departures);
        }
        for (niche, key) in departures.used_up {
            self.niches.retire(niche, key);
        }
        let mut offers = self.offers_by_niche(&plan, results, &is_hopeless);
        if recipe.can_breed && (self.schedule.is_turn_new() || plan.arrivals > 0) {
            offers[NicheId::Finishing.number()].extend(self.niches.overlooked_for_finishing());
        }
        for (niche, offers) in (0..).map(NicheId::from).zip(offers) {
            if !offers.is_empty() || plan.visits.iter().any(|visit| visit.niche == niche) {
                let capacity = self.niches.capacity(niche, self.schedule.turn_work, tuning);
                self.niches
                    .admit(niche, offers, capacity.min(most_parents), tuning);
            }
        }
        // This comes after the admissions, since some of those may descend from these.
        for pattern in &departures.unpackable {
            Packer::drop_with_descendants(pattern, self.niches);
        }

        self.waiting.drain(..plan.arrivals);
        self.inherited.drain(..plan.inheritances);
        self.schedule
            .advance(outcome, plan.step_work, self.niches, tuning);
        self.caches.prepared.trim(self.niches, tuning);
    }

    /// Remembers the step's histories in job order,
    /// and counts each success whose history is new by then.
    fn look_up(&mut self, screened: Vec<Sighting>, results: &mut [JobResult]) {
        for sighting in screened {
            self.histories.insert(sighting);
        }
        for result in results {
            for &sighting in &result.sightings {
                self.histories.insert(sighting);
            }
            for success in &result.successes {
                if !self.histories.knows(success.sighting) {
                    self.histories.insert(success.sighting);
                    result.effort.success += success.weight;
                }
            }
        }
    }

    /// Books each job's effort to whoever it was for, and returns the part that falls to the turn.
    fn charge(&mut self, plan: &Plan, results: &[JobResult], tuning: &Tuning) -> TurnOutcome {
        let mut outcome = TurnOutcome::default();
        for (job, result) in plan.jobs.iter().zip(results) {
            if let Some(expense) = result.expense {
                self.schedule.costs.add(expense.maker, expense.cost);
            }
            let effort = result.effort;
            let mut gain = 0.0;
            let payer = match job {
                Job::Inheritance { .. } => continue,
                Job::Fresh { supply, .. } | Job::RandomSoups { supply, .. } => {
                    self.schedule.supply_credits[*supply] -= effort.work;
                    continue;
                }
                Job::Roots { .. } | Job::Arrival { .. } => Payer::Turn,
                Job::Visit { visit } => plan.visits[*visit].payer,
                Job::Children(litter) => {
                    let visit = &plan.visits[litter.visit];
                    gain = self.niches[visit.niche].book(visit.place, effort, tuning.track_record);
                    visit.payer
                }
            };
            match payer {
                Payer::SteadyFinishing => self.schedule.finishing_credit -= effort.work,
                Payer::Turn => {
                    outcome.work += effort.work;
                    outcome.gain += gain;
                }
            }
        }
        outcome
    }

    /// Notes in a parent how far its list has got, and whether it is to go.
    fn end_visit(
        &mut self,
        visit: &Visit,
        ready: Ready,
        is_hopeless: bool,
        tuning: &Tuning,
        departures: &mut Departures,
    ) {
        let parent = &mut self.niches[visit.niche].parents[visit.place];
        parent.find = Some(visit.find);
        let pace = visit.niche.pace(tuning);
        let starts_again = pace.is_in_second_pass(parent.effort.children)
            && !pace.is_in_second_pass(visit.earlier_children);
        parent.cursor = match starts_again {
            true => Cursor::default(),
            false => ready.cursor,
        };
        let listed = ready.changes.len();
        if listed < visit.tries || parent.last_listed.is_some() {
            parent.last_listed = Some(listed);
        }
        ready.vetting.note_in(parent);
        if ready.vetting == Vetting::CannotPack {
            departures.unpackable.push(parent.pattern.clone());
        } else if (ready.changes.has_ended && !starts_again) || is_hopeless {
            departures.used_up.push((visit.niche, parent.key));
        }
        self.caches.prepared.insert(parent.key, ready.prepared);
    }

    /// The new parents for each niche, without the children of hopeless ones.
    fn offers_by_niche(
        &self,
        plan: &Plan,
        results: Vec<JobResult>,
        is_hopeless: &[bool],
    ) -> Vec<Vec<Parent>> {
        let mut offers = vec![Vec::new(); self.niches.count()];
        for (job, result) in plan.jobs.iter().zip(results) {
            if matches!(job, Job::Children(litter) if is_hopeless[litter.visit]) {
                continue;
            }
            for offer in result.offers {
                offers[offer.niche.number()].push(offer.parent);
            }
        }
        offers
    }
}
