//! The numbers and the choices that differ between kinds of problem.
//!
//! A [`Tuning`] says how chains of late changes are bred, and a [`Mix`] says where the other
//! candidates come from. `tuning_by_problem.rs` has their tables. A number that is the same for
//! every problem is a constant beside its use.
//!
//! Three units recur:
//! - *Work* is counted in generations run. One takes about a tenth of a microsecond.
//! - The *size* of a room is the side of a square with the same area, in cells.
//! - A *tail* is the number of generations that e times as many tries add to the longest life.

use super::objects::Margin;
use serde::{Deserialize, Serialize};

/// How chains of late changes are bred.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    pub room: RoomExtent,
    pub objects: Objects,
    pub roots: Roots,
    pub track_record: TrackRecord,
    pub sweeps: Sweeps,
    pub passes: Passes,

    // How the work is divided
    /// A turn is cut into this many steps. A niche learns from its children after each.
    pub steps_per_turn: f64,
    /// Each sweep has this many times the work of the last.
    pub sweep_growth: f64,
    /// Sweeps grow by the square of that until a turn has this much work. Smaller ones are over in
    /// a moment, and their steps are too short to keep several threads busy.
    pub small_turn: f64,
    /// New roots have this many turns in each sweep, however many niches there are.
    pub root_turns: f64,
    /// New roots have this many more turns for each niche.
    pub root_turns_per_niche: f64,
    /// Finishing, which ends a sweep, has this many turns for each niche.
    pub finishing_turns_per_niche: f64,
    /// A niche that gains nothing still has this fraction of its usual work.
    pub shortest_turn: f64,
    /// Finishing has this fraction of every step too, so that there is always a good winner.
    pub steady_finishing: f64,

    // Niches
    /// A room under this size holds no object.
    pub least_size: f64,
    /// Under this size, hardly any child leaves enough room for another object.
    pub least_breeding_size: f64,
    /// A finishing parent gains nothing from a room over this size, since it has children enough.
    pub ample_size: f64,
    /// One niche spans this range of sizes, which is about what one late change takes.
    pub niche_width: f64,
    /// A niche holds one parent for each so much work in a turn. More would never be tried.
    pub work_per_parent: f64,
    /// One job offers a niche at most this many new parents.
    pub offers_per_job: usize,
    /// A variant must lead a parent that has been tried by this many tails, to take its place.
    pub variant_lead: f64,

    // What a parent promises
    /// A parent's line is expected to live this many tails longer, whatever its room.
    pub tails_to_come: f64,
    /// It is expected to live this many tails more for each unit of its room's size.
    pub tails_per_size: f64,

    // How parents have children
    /// A parent may have this many children in its first step, so a hopeless one costs little.
    pub first_children: usize,
    /// A child counts as a success only if it comes back to the room after this many tails.
    pub least_credited_delay: f64,
    /// The [`Pace::visit_penalty`] of breeding.
    pub breeding_penalty: f64,
    /// The [`Pace::visit_penalty`] of finishing.
    pub finishing_penalty: f64,
    /// A breeding parent's first child is the best of this many previews.
    pub first_tries_per_child: f64,
    /// Its later children are chosen from ever more previews, up to this many.
    pub most_tries_per_child: f64,
    /// Every finishing child is the best of this many previews.
    pub finishing_tries_per_child: f64,
    /// The [`Pace::most_credited_gain`] of breeding.
    pub breeding_most_gain: f64,
    /// The [`Pace::tail_factor`] of breeding.
    pub breeding_tail_factor: f64,
    /// The [`Pace::tail_factor`] of finishing.
    pub finishing_tail_factor: f64,
    /// Objects are put where activity arrives within this many generations.
    pub arrival_span: u64,

    // When a child is dropped
    /// A child that is to breed must keep this fraction of its parent's room.
    pub kept_room: f64,
    /// It may lose at most this much of the room's size.
    pub most_size_lost: f64,
    /// It may lose one more unit of size for each so many generations that it has lived.
    pub age_per_size: f64,
    /// It may take at most this many cells from the room in its preview.
    pub preview_loss: u32,
    /// The strictest jobs let a root take only this many cells from the room in its preview.
    pub least_root_loss: i64,
    /// A child is first looked up among the known histories at this age, in generations.
    pub first_look_up: u64,

    // Widening
    /// A search in a narrow box is widened once a turn has this much work. That takes a few
    /// core-seconds. Any sooner, there would be too little time to pack a whole top list.
    pub widening_turn: f64,
    /// A step packs one more candidate for the top list for each so much of its work.
    pub work_per_packing: f64,
}

/// Which cells count as room.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum RoomExtent {
    /// Only the cells of the box count.
    TheBox,
    /// The cells just outside the box count too, and what is put there must be packed. Objects are
    /// also tried where activity only passes by.
    WithMargin,
}

impl RoomExtent {
    pub(crate) fn margin(self) -> Margin {
        match self {
            Self::TheBox => Margin::NONE,
            Self::WithMargin => Margin::ONE_CELL,
        }
    }

    /// Objects lie within this many cells of the arriving activity. One that it touches is sure to
    /// matter, while one that it passes at a distance of two may not.
    pub fn front_distance(self) -> i64 {
        match self {
            Self::TheBox => 1,
            Self::WithMargin => 2,
        }
    }
}

/// Which objects a late change may add.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Objects {
    /// The common objects come first, and then every still life that fits.
    Any,
    /// Only the very commonest are added, since the pattern may have few cells.
    Cheap,
}

impl Objects {
    /// How many kinds of ash count as common.
    pub fn common_kinds(self) -> usize {
        match self {
            Self::Any => 15,
            Self::Cheap => 6,
        }
    }

    /// The cells that a typical object adds to a pattern.
    pub fn typical_cells(self) -> f64 {
        match self {
            Self::Any => 5.0,
            Self::Cheap => 3.3,
        }
    }
}

/// What makes a good root.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Roots {
    /// It spares the room.
    SparingRoom,
    /// It has few cells, and a history that no root of as few cells has had.
    SparingCells,
    /// It has few cells, and its preview lasts.
    SlowToDie,
}

/// Which of a parent's children it is judged by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TrackRecord {
    /// All of them count alike.
    Whole,
    /// The latest count most. A parent's objects grow ever larger, so one that has had millions of
    /// children yields less than it did.
    Recent,
}

/// How large the sweeps may become.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sweeps {
    /// Each is larger than the last.
    EverLarger,
    /// They stop growing once a turn uses up all the parents that a niche holds. From then on,
    /// more sweeps do better than larger ones, and finishing gets more of the work.
    Bounded,
}

/// How often a breeding parent goes through its list of changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Passes {
    /// It goes through the list once, and runs only the children whose previews were best.
    One,
    /// It begins in the same way, which finds its best children soonest. After
    /// [`FIRST_PASS_CHILDREN`] it starts the list again, and runs every child that passes its preview.
    /// A leading parent runs out of children long before it runs out of work, and the second pass
    /// about doubles the number of them that come back to the room.
    Two,
}

/// The children that a parent has in the first of two passes.
const FIRST_PASS_CHILDREN: usize = 600;

/// Where the candidates without a parent come from, and how much work they get.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mix {
    pub soups: Soups,
    pub clusters: ClusterSource,
    pub lives: Lives,
    /// The least fraction of the work that goes to soups.
    pub soup_quota: f64,
    /// The least fraction that goes to patterns made of small clusters.
    pub pieces_quota: f64,
    /// The fraction that goes to mutations of the best finds.
    pub mutation_quota: f64,
    /// The fraction that goes to predecessors of the best finds.
    pub predecessor_quota: f64,
    /// Predecessors save up this much work before they have a job. One costs about so much, and
    /// would keep all the threads of a smaller step waiting.
    pub predecessor_savings: f64,
    /// The least fraction that goes to the sweep, which is roots and late changes.
    pub sweep_quota: f64,
    /// The work of the first steps. They are short, so that even a short search has a history.
    pub least_step: f64,
    /// The least work of a job. A smaller one would cost more to hand out than to do.
    pub least_job: f64,
}

/// Where the soups come from. Each fills the box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Soups {
    /// Each job draws its own.
    OfItsOwn,
    /// They are the very soups that the `random` strategy has for the seed, in the same order. Where
    /// soups are the best idea, the search then finds what `random` would, and improves on that.
    AsRandomDoes,
}

/// Where the clusters of the `pieces` operator come from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClusterSource {
    /// Each is grown at random.
    Grown,
    /// They are drawn from a list of those that differ in what they become.
    Listed,
}

/// How the life of a candidate without a parent is found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lives {
    /// Each is run, since few recur.
    Run,
    /// Each is first looked up in a cache, since most recur.
    Cached,
}

/// How the parents of one niche have children.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The tails that a parent's priority loses for each factor of e in its children.
    pub visit_penalty: f64,
    /// The previews that a parent's first child is chosen from.
    first_tries: f64,
    /// Each further child is chosen from this many more.
    more_tries: f64,
    /// No child is chosen from more than this many.
    most_tries: f64,
    /// After this many children the list starts again, and each further try may be a child.
    second_pass_after: Option<usize>,
    /// At least this many children are chosen together, so that few good ones are passed over.
    pub least_choice: usize,
    /// Whether a child must leave room for another object.
    pub spares_room: bool,
    /// A success counts for more the more tails it gains, up to this many.
    pub most_credited_gain: f64,
    /// The tail of the children's lives, as a multiple of the rule's usual one.
    pub tail_factor: f64,
}

impl Pace {
    /// The tries that a parent's first `children` are chosen from, in all.
    pub fn tries_for(self, children: usize) -> usize {
        let chosen = children.min(self.second_pass_after.unwrap_or(usize::MAX));
        self.tries_to_choose(chosen) + (children - chosen)
    }

    /// The tries that the first `children` of a first pass are chosen from.
    fn tries_to_choose(self, children: usize) -> usize {
        let children = children as f64;
        let rising = children.min((self.most_tries - self.first_tries) / self.more_tries);
        let while_rising = rising * (self.first_tries + self.more_tries * rising / 2.0);
        let afterwards = (children - rising) * self.most_tries;
        (while_rising + afterwards) as usize
    }

    /// Whether a parent that has had so many children has started its list again.
    pub fn is_in_second_pass(self, children: u64) -> bool {
        self.second_pass_after
            .is_some_and(|last| children >= last as u64)
    }
}

impl Tuning {
    pub fn breeding(&self) -> Pace {
        Pace {
            visit_penalty: self.breeding_penalty,
            first_tries: self.first_tries_per_child,
            more_tries: 0.5,
            most_tries: self.most_tries_per_child,
            second_pass_after: match self.passes {
                Passes::One => None,
                Passes::Two => Some(FIRST_PASS_CHILDREN),
            },
            least_choice: 4,
            spares_room: true,
            most_credited_gain: self.breeding_most_gain,
            tail_factor: self.breeding_tail_factor,
        }
    }

    pub fn finishing(&self) -> Pace {
        Pace {
            visit_penalty: self.finishing_penalty,
            first_tries: self.finishing_tries_per_child,
            more_tries: 0.0,
            most_tries: self.finishing_tries_per_child,
            second_pass_after: None,
            least_choice: 1,
            spares_room: false,
            most_credited_gain: 1.5,
            tail_factor: self.finishing_tail_factor,
        }
    }
}
