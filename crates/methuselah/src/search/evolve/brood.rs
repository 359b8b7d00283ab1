//! One generation's late children: study some parents, try many changes, and keep the most promising.

use super::late::{Child, Study};
use super::lines::{Line, Memory};
use super::worth::{Outlook, SCHOOLS};
use crate::search::lab::Shift;
use crate::search::problem::Problem;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

/// Trials are dealt to threads in lots of about this much work.
const LOT: u64 = 12_000;
const KEPT_STUDIES: usize = 24;
/// A line is valued by this many-th of its children, since one that has few is worth less than its best suggests.
const PROMISE_RANK: usize = 4;

/// Recent studies, newest first. Keeping them saves time and changes nothing else.
#[derive(Default)]
pub(in crate::search) struct Studies(Vec<(u64, Arc<Study>)>);

impl Studies {
    /// A place for each line's study, which is filled already if that was kept.
    pub(super) fn recall(&self, lines: &[Line]) -> Vec<OnceLock<Arc<Study>>> {
        let kept = |line: &Line| self.0.iter().find(|kept| kept.0 == line.find.id);
        lines.iter().map(|line| kept(line).map_or_else(OnceLock::new, |kept| kept.1.clone().into())).collect()
    }

    pub(super) fn keep(&mut self, lines: &[Line], studies: &[Arc<Study>]) {
        self.0.retain(|kept| lines.iter().all(|line| line.find.id != kept.0));
        self.0.splice(0..0, lines.iter().map(|line| line.find.id).zip(studies.iter().cloned()).rev());
        self.0.truncate(KEPT_STUDIES);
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
    /// Each is made by the first lot of trials that needs it.
    pub studies: &'a [OnceLock<Arc<Study>>],
    pub outlook: &'a Outlook,
    pub tries: &'a Memory,
    pub tried: &'a Memory,
}

impl Brood<'_> {
    /// Children that have not been run before, and the work of finding them.
    /// `lots` says, for each lot of trials, which line it is for, and starts with each line once.
    pub fn gather(&self, lots: &[usize], generation: u64, shift: &Shift) -> Option<(Vec<Pick>, u64)> {
        let problem = self.problem;
        let lifespan = |visit: usize| self.visits[visit].find.measurement.lifespan().unwrap_or(0);
        // The longest studies start first, and their other lots come last, so that no thread waits for one.
        let mut order: Vec<usize> = (0..lots.len()).collect();
        let (first_lots, others) = order.split_at_mut(self.visits.len());
        first_lots.sort_by_key(|&lot| std::cmp::Reverse(lifespan(lots[lot])));
        others.sort_by_key(|&lot| lifespan(lots[lot]));
        let results = shift.run_all(lots.len(), |engine, turn| {
            let (visit, rng) = (lots[order[turn]], &mut problem.rng([generation, 1, order[turn] as u64]));
            let parent = &self.visits[visit].find.pattern;
            let study = self.studies[visit].get_or_init(|| Study::new(engine, parent, lifespan(visit), problem).into());
            let (children, work) = study.breed(engine, parent, LOT, problem, rng);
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
        let work = results.iter().map(|result| result.1).sum();
        let by_lot: BTreeMap<usize, _> = order.into_iter().zip(results).collect();
        let mut picks: Vec<Pick> = by_lot.into_values().flat_map(|result| result.0).collect();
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
