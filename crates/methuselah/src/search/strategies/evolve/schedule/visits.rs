//! Dividing a niche's work between its parents.
//!
//! The work is handed out one job at a time, each to the parent that has the highest priority then.
//! A parent's priority falls with the children that are planned for it, so close rivals take turns.

use super::super::goals::CHILD_OVERHEAD;
use super::super::population::{Niche, NicheId, Niches, Parent};
use super::super::tuning::{Pace, Tuning};
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;

/// A parent may have this fraction of a step however new it is, so that a large step does not have
/// to go to poor parents.
const FIRST_FRACTION: f64 = 0.07;
/// The generations of one niche's parents in a step add up to at most this many. Their snapshots
/// take about 10 bytes for each.
const MOST_VISITED_GENERATIONS: u64 = 20_000_000;
/// A parent whose list has fallen short is planned at most this many times what it last listed.
const LISTING_GROWTH: usize = 4;

/// Which credit a visit is paid from.
#[derive(Clone, Copy, PartialEq)]
pub enum Payer {
    /// Its niche has the turn.
    Turn,
    /// It is part of the finishing that goes on in every step.
    SteadyFinishing,
}

/// All that one parent is to have in a step.
pub struct Visit {
    pub niche: NicheId,
    /// The parent's place in that niche.
    pub place: usize,
    /// The id of the parent's find.
    pub find: u64,
    pub payer: Payer,
    /// How many of its late changes are tried.
    pub tries: usize,
    /// How many of those are to be run as children.
    children: usize,
    /// The children that the parent has had before this visit.
    pub earlier_children: u64,
    /// About how much work the parent will have had in all, after this visit.
    pub work_by_then: f64,
}

impl Visit {
    pub fn parent<'a>(&self, niches: &'a Niches) -> &'a Parent {
        &niches[self.niche].parents[self.place]
    }
}

/// Some children of one visit, which are chosen together.
pub struct Litter {
    /// The place of the visit in the plan.
    pub visit: usize,
    /// The changes that are tried, counted from the visit's first.
    pub tries: Range<usize>,
    /// At most this many of them are run.
    pub children: usize,
}

/// The visits of a step, as they are planned.
pub struct Visits<'a> {
    pub visits: Vec<Visit>,
    pub litters: Vec<Litter>,
    pub step_work: f64,
    /// The work that a litter should take.
    pub job_work: f64,
    /// The goal's tail, in generations.
    pub tail: f64,
    /// The most tries that one niche may have.
    pub most_tries: usize,
    pub tuning: &'a Tuning,
}

/// A parent's claim to the next litter.
/// The greatest is the highest priority, and then the first place.
#[derive(PartialEq)]
struct Bid {
    priority: f64,
    place: usize,
}

impl Eq for Bid {}

impl Ord for Bid {
    fn cmp(&self, other: &Self) -> Ordering {
        self.priority
            .total_cmp(&other.priority)
            .then(other.place.cmp(&self.place))
    }
}

impl PartialOrd for Bid {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The most children that a parent's list is likely to give in one step. Work that was planned for
/// more would not be done, so a leader that is running out of objects would keep the others
/// waiting.
fn listable_children(parent: &Parent, pace: Pace) -> usize {
    let Some(listed) = parent.last_listed else {
        return usize::MAX;
    };
    let done = parent.effort.children as usize;
    let tries_per_child = (pace.tries_for(done + 1) - pace.tries_for(done)).max(1);
    let children = listed.saturating_mul(LISTING_GROWTH) / tries_per_child;
    children.max(pace.least_choice)
}

impl Visits<'_> {
    /// Spends `work` on the parents of one niche.
    pub fn add(&mut self, id: NicheId, niche: &Niche, payer: Payer, mut work: f64) {
        if work <= 0.0 {
            return;
        }
        let pace = id.pace(self.tuning);
        let bid = |place: usize, planned: usize| Bid {
            priority: niche.priority(&niche.parents[place], planned as u64, pace),
            place,
        };
        let places = 0..niche.parents.len();
        let mut bids: BinaryHeap<Bid> = places.map(|place| bid(place, 0)).collect();
        let mut visit_of = vec![None; niche.parents.len()];
        let mut tries = 0;
        let mut generations = 0;
        while work > 0.0
            && tries < self.most_tries
            && let Some(Bid { place, .. }) = bids.pop()
        {
            let parent = &niche.parents[place];
            let visit = match visit_of[place] {
                Some(visit) => visit,
                None if generations > MOST_VISITED_GENERATIONS => continue,
                None => {
                    generations += parent.generation;
                    if parent.effort.children == 0 {
                        // A new parent's own life is measured too.
                        work -= self.tail;
                    }
                    *visit_of[place].insert(self.begin_visit(id, place, parent, payer))
                }
            };
            let per_child = niche.work_per_child(parent, self.guessed_child_work(id));
            let most = self.most_children(parent, per_child, pace);
            let litter = self.next_litter(visit, parent, per_child, most);
            tries += litter.tries.len();
            work -= litter.children as f64 * per_child;
            self.litters.push(litter);

            let planned = self.visits[visit].children;
            if planned < most {
                bids.push(bid(place, planned));
            }
        }
    }

    /// Adds a visit with no children yet, and returns its place.
    fn begin_visit(
        &mut self,
        niche: NicheId,
        place: usize,
        parent: &Parent,
        payer: Payer,
    ) -> usize {
        self.visits.push(Visit {
            niche,
            place,
            find: 0,
            payer,
            tries: 0,
            children: 0,
            earlier_children: parent.effort.children,
            work_by_then: 0.0,
        });
        self.visits.len() - 1
    }

    /// The work of a child in a niche that has had none.
    fn guessed_child_work(&self, niche: NicheId) -> f64 {
        match niche {
            NicheId::Finishing => self.tail + CHILD_OVERHEAD,
            // Most of these are dropped early.
            NicheId::Breeding(_) => self.tail / 4.0 + CHILD_OVERHEAD,
        }
    }

    /// The most children that a parent may have in this step. Beyond a first allowance, its
    /// children at most treble, so that it is judged again before it has had much more.
    fn most_children(&self, parent: &Parent, per_child: f64, pace: Pace) -> usize {
        let by_step = (FIRST_FRACTION * self.step_work / per_child) as usize;
        let allowance = self.tuning.first_children.max(by_step);
        let trebled = allowance + 2 * parent.effort.children as usize;
        trebled.min(listable_children(parent, pace))
    }

    /// Adds about one job's children to a visit, which may have `most` in all.
    fn next_litter(
        &mut self,
        place: usize,
        parent: &Parent,
        per_child: f64,
        most: usize,
    ) -> Litter {
        let visit = &mut self.visits[place];
        let pace = visit.niche.pace(self.tuning);
        let by_work = (self.job_work / per_child).ceil() as usize;
        let children = by_work.max(pace.least_choice).min(most - visit.children);
        let earlier = parent.effort.children as usize + visit.children;
        let first_try = visit.tries;
        visit.tries += pace.tries_for(earlier + children) - pace.tries_for(earlier);
        visit.children += children;
        visit.work_by_then = parent.effort.work + visit.children as f64 * per_child;
        Litter {
            visit: place,
            tries: first_try..visit.tries,
            children,
        }
    }
}
