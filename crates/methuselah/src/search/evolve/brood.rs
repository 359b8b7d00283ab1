//! One generation's late children: study some parents, try many changes, and keep the most promising.

use super::late::{Child, Study};
use super::lines::{Line, Memory};
use super::worth::{Outlook, SCHOOLS};
use crate::search::find::Find;
use crate::search::lab::Shift;
use crate::search::problem::Problem;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Trials are dealt to threads in lots of about this much work.
const LOT: u64 = 12_000;
const KEPT_STUDIES: usize = 24;
/// A line is valued by this many-th of its children, since one that has few is worth less than its best suggests.
const PROMISE_RANK: usize = 4;

/// Recent studies, newest first. Keeping them saves time and changes nothing else.
#[derive(Default)]
pub(in crate::search) struct Studies(Vec<(u64, Arc<Study>)>);

impl Studies {
    pub(super) fn of(&mut self, parents: &[&Find], problem: &Problem, shift: &Shift) -> Option<Vec<Arc<Study>>> {
        // The longest lives go first, so that the threads finish together.
        let mut order: Vec<usize> = (0..parents.len()).collect();
        order.sort_by_key(|&place| std::cmp::Reverse(parents[place].measurement.lifespan()));
        let studies = shift.run_all(parents.len(), |engine, turn| {
            let Find { id, pattern, measurement, .. } = parents[order[turn]];
            let kept = self.0.iter().find(|kept| kept.0 == *id).map(|kept| kept.1.clone());
            kept.unwrap_or_else(|| Arc::new(Study::new(engine, pattern, measurement.lifespan().unwrap_or(0), problem)))
        })?;
        let studies: Vec<Arc<Study>> =
            order.into_iter().zip(studies).collect::<BTreeMap<_, _>>().into_values().collect();
        self.0.retain(|kept| parents.iter().all(|parent| parent.id != kept.0));
        self.0.splice(0..0, parents.iter().map(|parent| parent.id).zip(studies.iter().cloned()).rev());
        self.0.truncate(KEPT_STUDIES);
        Some(studies)
    }
}

/// A child that has been chosen for a full run.
pub(super) struct Pick {
    /// Which of the visited lines is its parent.
    pub visit: usize,
    pub child: Child,
    pub generation: u64,
    pub inheritance: f64,
    /// The cells of its room that are still untouched then.
    room: f64,
    /// The moment of the shared history at which it parts. Tries are counted by this, across all lines.
    pub moment: u64,
    pub key: u64,
}

pub(super) struct Brood<'a> {
    pub problem: &'a Problem,
    pub visits: &'a [Line],
    pub studies: &'a [Arc<Study>],
    pub outlook: &'a Outlook,
    pub tries: &'a Memory,
    pub tried: &'a Memory,
}

impl Brood<'_> {
    /// Children that have not been run before, and the work of finding them.
    /// `lots` says, for each lot of trials, which line it is for.
    pub fn gather(&self, lots: &[usize], generation: u64, shift: &Shift) -> Option<(Vec<Pick>, u64)> {
        let problem = self.problem;
        let lots = shift.run_all(lots.len(), |engine, lot| {
            let (visit, dice) = (lots[lot], &mut problem.dice([generation, 1, lot as u64]));
            let study = &self.studies[visit];
            let (children, work) = study.breed(engine, &self.visits[visit].find.pattern, LOT, problem, dice);
            let mut moments = BTreeMap::new();
            let picks = children.into_iter().filter_map(|child| {
                let generation = child.divergence.generation?;
                let moment = *moments.entry(generation).or_insert_with(|| study.biography.moment(generation));
                let key = moment ^ child.divergence.key;
                (self.tried.count(key) == 0).then(|| {
                    let inheritance = self.outlook.inheritance(problem.options.objective, &study.curve, generation);
                    let (places, cells_each) = study.untouched(problem.room(&child.pattern), generation, problem);
                    Pick { visit, child, generation, inheritance, room: places.len() as f64 * cells_each, moment, key }
                })
            });
            (picks.collect::<Vec<_>>(), work)
        })?;
        let work = lots.iter().map(|lot| lot.1).sum();
        let mut picks: Vec<Pick> = lots.into_iter().flat_map(|lot| lot.0).collect();
        // Of children that differ in the same way, the smallest leaves most room.
        picks.sort_by_key(|pick| pick.child.pattern.population());
        let mut seen = BTreeSet::new();
        picks.retain(|pick| seen.insert(pick.key));
        Some((picks, work))
    }

    pub fn lots(work: f64) -> usize {
        (work / LOT as f64) as usize
    }

    /// The picks' places and worths, worthiest first. Each counts as a try for those after it.
    fn ranking(&self, picks: &[Pick], school: usize) -> Vec<(f64, usize)> {
        let worth = |pick: &Pick, tries| self.outlook.worth(pick.inheritance, pick.room, tries)[school];
        let mut ranked: Vec<(f64, usize)> = picks.iter().map(|pick| worth(pick, 0)).zip(0..).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut tries = BTreeMap::new();
        for (value, place) in &mut ranked {
            let pick = &picks[*place];
            let tries = tries.entry(pick.moment).or_insert_with(|| self.tries.count(pick.moment));
            *value = worth(pick, *tries);
            *tries = tries.saturating_add(1);
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked
    }

    /// The school's `count` worthiest picks, and what each visited line promises, if it has children.
    pub fn choose(&self, picks: Vec<Pick>, count: usize, school: usize) -> (Vec<Pick>, Vec<Option<[f64; SCHOOLS]>>) {
        let rankings: [_; SCHOOLS] = std::array::from_fn(|school| self.ranking(&picks, school));
        let promise = |visit| {
            let offer = |ranking: &Vec<(f64, usize)>| {
                Some(ranking.iter().filter(|offer| picks[offer.1].visit == visit).take(PROMISE_RANK).last()?.0)
            };
            rankings.iter().map(offer).collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        let promises = (0..self.visits.len()).map(promise).collect();
        let mut picks: Vec<Option<Pick>> = picks.into_iter().map(Some).collect();
        (rankings[school].iter().take(count).filter_map(|&(_, place)| picks[place].take()).collect(), promises)
    }
}
