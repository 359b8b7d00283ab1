//! One generation's late children: study some parents, try many changes, and keep the most promising.

use super::late::{Child, Study};
use super::lines::{Line, Memory};
use super::tune;
use super::worth::{Outlook, log2};
use crate::search::dice::Dice;
use crate::search::find::Find;
use crate::search::lab::Shift;
use crate::search::problem::Problem;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::sync::Arc;

/// Trials are dealt to threads in lots of about this much work.
const LOT: u64 = 12_000;
const KEPT_STUDIES: usize = 24;

/// Recent studies, newest first. Keeping them saves time and changes nothing else.
#[derive(Default)]
pub(in crate::search) struct Studies(Vec<(u64, Arc<Study>)>);

impl Studies {
    pub(super) fn of(&mut self, parents: &[&Find], problem: &Problem, shift: &Shift) -> Option<Vec<Arc<Study>>> {
        let studies = shift.run_all(parents.len(), |engine, place| {
            let Find { id, pattern, measurement, .. } = parents[place];
            let kept = self.0.iter().find(|kept| kept.0 == *id).map(|kept| kept.1.clone());
            kept.unwrap_or_else(|| Arc::new(Study::new(engine, pattern, measurement.lifespan().unwrap_or(0), problem)))
        })?;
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
            let (visit, dice) = (lots[lot], &mut Dice::new(&[problem.options.seed, generation, 1, lot as u64]));
            let study = &self.studies[visit];
            let (children, work) = study.breed(engine, &self.visits[visit].find.pattern, LOT, problem, dice);
            let mut moments = BTreeMap::new();
            let picks = children.into_iter().filter_map(|child| {
                let generation = child.divergence.generation?;
                let moment = *moments.entry(generation).or_insert_with(|| study.biography.moment(generation));
                let (key, inheritance) = (moment ^ child.divergence.key, self.outlook.inheritance(problem.options.objective, study, generation));
                (self.tried.count(key) == 0).then_some(Pick { visit, child, generation, inheritance, moment, key })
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

    /// Each doubling of the tries at one moment lowers the worth of another by the same amount.
    fn worth(&self, pick: &Pick, extra_tries: u32) -> f64 {
        let tries = f64::from(self.tries.count(pick.moment).saturating_add(extra_tries));
        pick.inheritance - tune("TAU", 0.5) * self.outlook.gain * log2(1.0 + tries / tune("T0", 8.0))
    }

    /// The `count` worthiest, and what each visited line still promises after them.
    pub fn choose(&self, picks: Vec<Pick>, count: usize) -> (Vec<Pick>, Vec<Option<f64>>) {
        let mut extra = BTreeMap::<u64, u32>::new();
        let mut worths: Vec<(f64, Pick)> = picks.into_iter().map(|pick| (pick.inheritance, pick)).collect();
        worths.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (worth, pick) in &mut worths {
            let earlier = extra.entry(pick.moment).or_default();
            *worth = self.worth(pick, *earlier);
            *earlier += 1;
        }
        worths.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A line that offers few good children is worth less than its very best suggests.
        let mut offers = vec![BinaryHeap::new(); self.visits.len()];
        worths.iter().for_each(|(worth, pick)| offers[pick.visit].push(*worth as i64));
        let depth = tune("DEPTH", 6.0) as usize;
        let promises = offers.into_iter().map(|offers| offers.into_sorted_vec().into_iter().rev().take(depth).next_back().map(|worth| worth as f64));
        (worths.into_iter().take(count).map(|(_, pick)| pick).collect(), promises.collect())
    }
}
