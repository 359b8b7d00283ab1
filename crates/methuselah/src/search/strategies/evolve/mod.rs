//! A search in which children inherit their parent's history.
//!
//! `docs/evolve.md` explains the idea, and `docs/dev/evolve.md` shows how the parts fit together.
//! This file has the stored state, and what the rest of the search may ask of it.

mod bookmark;
mod changes;
mod filters;
mod goals;
mod jobs;
mod late_packing;
mod learning;
mod objects;
mod packing;
mod pipeline;
mod population;
mod profile;
mod recipe;
mod scale;
mod schedule;
mod screen;
mod setup;
mod shrink;
mod siting;
mod sources;
#[cfg(test)]
mod tests;
mod tuning;
mod tuning_by_problem;
#[cfg(feature = "tuning")]
pub mod tuning_hooks;
mod upgrade;
mod waves;

use super::algorithm::{Algorithm, Promising, Step, number};
use crate::error::{Error, Stopped};
use crate::pattern::Pattern;
use crate::search::archive::Archive;
use crate::search::engine_pool::Batch;
use crate::search::find::Find;
use crate::search::generation::Statistics;
use crate::search::options::Operator;
use crate::search::problem::Problem;
use bookmark::Bookmark;
use learning::{Caches, State};
use packing::{Backlog, Solvers};
use population::{Histories, Inherited, MOST_PARENTS, Niche, NicheId, Niches};
use profile::{Phase, Profile, suits_packing};
use recipe::Recipe;
use schedule::Schedule;
use screen::{Card, Processor};
use serde::{Deserialize, Serialize};
use shrink::Shrinking;
use std::collections::{BTreeSet, VecDeque};
use tuning::RoomExtent;
use upgrade::OlderState;

/// The version of the stored state, and of what a seed finds. A change to any number that steers
/// the search changes the signatures, and so needs a new one.
const VERSION: u32 = 4;
/// No migrant is taken while this many finds are waiting to be run.
const MOST_WAITING: usize = 256;
/// While the solver is packing a starting pattern, only one step in so many goes to shrinking it.
/// Packing keeps the whole life, and its steps would otherwise mostly wait.
const SHRINKING_WHILE_PACKING: u64 = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Evolve {
    schedule: Schedule,
    niches: Niches,
    histories: Histories,
    /// Finds from outside that have yet to be run for their moments.
    waiting: Vec<Find>,
    /// Parents of an older version, or from before widening, that have yet to be run again.
    inherited: Vec<Inherited>,
    /// Starting patterns that are past the limits. They take turns with each other.
    shrinking: VecDeque<Shrinking>,
    /// Steps of shrinking and of the main search take turns too.
    is_shrinking_next: bool,
    /// The finds that stick out of the box, and have not been packed.
    #[serde(default)]
    backlog: Backlog,
    /// The first step makes it.
    #[serde(skip)]
    recipe: Option<Recipe>,
    #[serde(skip)]
    caches: Caches,
    #[serde(skip)]
    solvers: Solvers,
}

/// The MCPS of a starting pattern was found when that was measured, so this is quick.
fn is_past_the_limits(start: &Pattern, problem: &Problem) -> bool {
    problem.check(start).is_err() || problem.fitness.is_within_mcps(start, &|| false) == Ok(false)
}

/// The most promising parent of a niche, of those that have been measured.
fn most_promising<'a>(id: NicheId, niche: &Niche, archive: &'a Archive) -> Option<Promising<'a>> {
    let measured = niche.parents.iter().filter_map(|parent| {
        Some(Promising {
            find: archive.ancestors.get(&parent.find?)?,
            niche: id.number() as u32,
            promise: parent.promise.score,
        })
    });
    measured.max_by(|one, other| one.promise.total_cmp(&other.promise))
}

impl Evolve {
    fn phase(&self, problem: &Problem) -> Phase {
        let widening_turn = || Profile::of(problem, Phase::Early).tuning.widening_turn;
        if suits_packing(problem) && self.schedule.turn_work >= widening_turn() {
            Phase::Widened
        } else {
            Phase::Early
        }
    }

    /// Every parent has more room from now on, so each is run again and judged afresh.
    fn widen(&mut self) {
        let niches = std::mem::take(&mut self.niches).into_parents();
        let niches = niches.map(|parents| parents.into_iter().map(Inherited::from).collect());
        self.inherited.extend(Inherited::in_turns(niches));
        self.histories = Histories::default();
        self.recipe = None;
        self.caches = Caches::default();
    }

    /// Does one step of the main search.
    fn breed(&mut self, batch: &Batch) -> Result<Step, Stopped> {
        let problem = batch.problem;
        let phase = self.phase(problem);
        let new_recipe = || Recipe::new(problem, Profile::of(problem, phase));
        let recipe = &*self.recipe.get_or_insert_with(new_recipe);
        let state = State {
            schedule: &mut self.schedule,
            niches: &mut self.niches,
            histories: &mut self.histories,
            waiting: &mut self.waiting,
            inherited: &mut self.inherited,
            caches: &mut self.caches,
        };
        // On a thread of the pool, the step need not hand over to another one between its stages.
        let step = rayon::scope(|_| match batch.device {
            Some(device) => pipeline::step(state, recipe, &Card::new(device, batch), batch),
            None => pipeline::step(state, recipe, &Processor { batch }, batch),
        });
        if phase == Phase::Early && self.phase(problem) == Phase::Widened {
            self.widen();
        }
        Ok(step)
    }

    /// Does one step of the main search, with the solver at work on the backlog beside it.
    fn breed_and_pack(&mut self, batch: &Batch) -> Result<Step, Stopped> {
        let mut backlog = self.backlog.clone();
        let packed = backlog.work(self.schedule.last_step, &mut self.solvers, batch)?;
        let packed = packed.map(|packed| late_packing::judge(packed, batch));
        let packed = packed.transpose()?;

        let mut step = self.breed(batch)?;

        if let Some(packed) = packed {
            packed.add_to(&mut step, batch);
        }
        late_packing::update_backlog(&mut backlog, &mut step, batch);
        if step.is_complete {
            backlog.tidy(&mut self.solvers);
            self.backlog = backlog;
        }
        Ok(step)
    }

    fn is_shrinkings_turn(&self, step: u64) -> bool {
        let Some(first) = self.shrinking.front() else {
            return false;
        };
        if self.backlog.is_packing_start(first.origin()) {
            return step % SHRINKING_WHILE_PACKING == 1;
        }
        self.is_shrinking_next
    }

    /// Does one step of the work on the first pattern that is being shrunk.
    fn shrink(&mut self, batch: &Batch) -> Result<Step, Stopped> {
        let shrunk = self.shrinking[0].step(batch)?;
        let mut finds = shrunk.finds;
        // The forms themselves count as one candidate, so that every budget is spent in the end.
        let is_complete = finds.len() < batch.max_evaluations;
        finds.truncate(batch.max_evaluations);
        number(&mut finds, batch);
        if is_complete {
            self.shrinking.pop_front();
            if !shrunk.next.is_over() {
                self.shrinking.push_back(shrunk.next);
            }
            let best = batch.archive.best_score();
            let better = finds.iter().filter(|find| find.score > best);
            self.waiting.extend(better.cloned());
        }
        let mut step = Step {
            evaluations: finds.len() as u64 + u64::from(is_complete),
            statistics: Statistics::of(&finds, &batch.problem.fitness),
            parents: batch.starting_finds.to_vec(),
            unpacked: Vec::new(),
            finds,
            is_complete,
        };
        let mut backlog = self.backlog.clone();
        late_packing::update_backlog(&mut backlog, &mut step, batch);
        if is_complete {
            self.backlog = backlog;
        }
        Ok(step)
    }

    /// Whether a find from outside, which has no bookmark, is worth running for its moments.
    fn wants(&self, find: &Find, problem: &Problem) -> bool {
        if find.operator == Operator::Migrant && self.waiting.len() >= MOST_WAITING {
            return false;
        }
        problem.allows(&find.pattern)
            || (self.phase(problem) == Phase::Widened && self.can_adopt(&find.pattern, problem))
    }
}

impl Algorithm for Evolve {
    fn version() -> u32 {
        VERSION
    }

    fn upgraded(older: &str) -> serde_json::Result<Self> {
        // The state of version 3 means what it does today, and so goes on whole. No earlier one has
        // all of its fields.
        if let Ok(state) = serde_json::from_str(older) {
            return Ok(state);
        }
        let mut older: OlderState = serde_json::from_str(older)?;
        Ok(Self {
            schedule: Schedule::inherited(older.turn_work()),
            inherited: older.take_parents(),
            waiting: older.waiting,
            shrinking: older.shrinking,
            ..Self::default()
        })
    }

    fn can_shrink() -> bool {
        true
    }

    fn check(problem: &Problem) -> Result<(), Error> {
        recipe::check(&problem.options)
    }

    fn usual_population(most: usize) -> usize {
        most.min(MOST_PARENTS)
    }

    fn step(&mut self, batch: &Batch) -> Step {
        let step = if self.is_shrinkings_turn(batch.generation) {
            self.shrink(batch)
        } else {
            self.breed_and_pack(batch)
        };
        let step = step.unwrap_or_default();
        if step.is_complete {
            self.is_shrinking_next = !self.is_shrinking_next;
        }
        step
    }

    fn welcome(&mut self, find: Find, problem: &Problem) {
        if let Some(bookmark) = Bookmark::of(&find, problem, &Profile::of(problem, Phase::Widened))
        {
            // Of several hunts, the longest sets the size of the sweeps.
            let schedule = bookmark.schedule();
            if schedule.turn_work > self.schedule.turn_work {
                self.schedule = schedule;
            }
            self.waiting.push(find);
        } else if find.operator == Operator::Given
            && let Some(origin) = find.origin
            && is_past_the_limits(&find.pattern, problem)
        {
            self.shrinking.push_back(Shrinking::new(origin));
            self.is_shrinking_next = true;
            if !problem.options.without.contains(&Operator::Packing) {
                self.backlog.add(find, problem);
            }
        } else if self.wants(&find, problem) {
            self.waiting.push(find);
        }
    }

    fn can_adopt(&self, pattern: &Pattern, problem: &Problem) -> bool {
        let room = Profile::of(problem, Phase::Widened).tuning.room;
        let corners = || {
            let margin = room.margin();
            margin.corners_around(pattern, problem.frame.area, problem.options.rule)
        };
        room == RoomExtent::WithMargin && corners().is_some()
    }

    fn best_parents(&self, problem: &Problem) -> Vec<(Pattern, String)> {
        let tuning = Profile::of(problem, self.phase(problem)).tuning;
        bookmark::best_parents(&self.niches, &self.schedule, problem, &tuning)
    }

    fn nearest_forms(&self, problem: &Problem) -> Vec<(usize, Pattern)> {
        let nearest = |one: &Shrinking| Some((one.origin(), one.nearest_form(problem)?.clone()));
        self.shrinking.iter().filter_map(nearest).collect()
    }

    /// A parent that has not been measured keeps the find of its own parent alive.
    fn living<'a>(&'a self, archive: &'a Archive) -> Vec<&'a Find> {
        let own = self
            .niches
            .parents()
            .map(|one| one.find.or(one.descent.parent));
        let inherited = self
            .inherited
            .iter()
            .map(|one| one.find.or(one.descent.parent));
        let ids: BTreeSet<u64> = own.chain(inherited).flatten().collect();
        let finds = ids.iter().filter_map(|id| archive.ancestors.get(id));
        let outside = self.waiting.iter().chain(self.backlog.finds());
        finds.chain(outside).collect()
    }

    fn promising<'a>(&'a self, archive: &'a Archive) -> Vec<Promising<'a>> {
        let best = |(id, niche)| most_promising(id, niche, archive);
        self.niches.iter().filter_map(best).collect()
    }
}
