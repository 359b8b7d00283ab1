//! Putting together the parts that suit a problem: its goal, its sources and its filters.

use super::changes::Repertoire;
use super::filters::{Filter, KnownHistory, LostRoom};
use super::goals::{Diehard, Goal, LongLife};
use super::objects::{REACH, RuleSample, Starts};
use super::population::NicheId;
use super::profile::{Profile, suits_previewed_roots};
use super::setup::Setup;
use super::siting::Siting;
use super::sources::{Core, Mutation, Pieces, Predecessor};
use super::sources::{Soup, Source};
use super::tuning::{ClusterSource, Mix, Roots, Soups};
use crate::error::Error;
use crate::pattern::{Rect, Universe};
use crate::search::options::{Operator, SearchOptions};
use crate::search::problem::{Problem, require};
use crate::search::symmetry::Symmetry;

/// How the parents of a niche have children.
pub struct Brood {
    pub repertoire: Repertoire,
    /// Whether the children are chosen by previews.
    pub has_previews: bool,
    pub filters: &'static [Filter],
}

/// A source whose candidates are run for their own scores.
pub struct Supply {
    pub source: Box<dyn Source>,
    /// The least fraction of the work that it gets.
    pub least_quota: f64,
    /// It saves up this much work before it has a job.
    pub savings: f64,
    /// False if the options leave it out.
    pub is_used: bool,
    /// Whether its candidates are the soups of the `random` strategy, in their order.
    pub follows_random: bool,
}

/// Where roots come from.
pub enum RootSource {
    /// Each root is the source's own pattern.
    Plain(Box<dyn Source>),
    /// Each root is a small soup that is still active after a preview, and has spared the room.
    Previewed,
}

pub struct Recipe {
    pub profile: Profile,
    pub sample: RuleSample,
    pub goal: Box<dyn Goal>,
    /// A stored run knows these by their places, so a new one goes last.
    pub supplies: Vec<Supply>,

    /// Whether there is anything for roots and niches to do.
    pub has_sweep: bool,
    /// Whether parents are given late changes.
    pub can_breed: bool,
    /// The roots until the top list is full. They have no previews, since any root may be a find,
    /// and even a small budget must end with some.
    pub first_roots: Option<RootSource>,
    /// The roots from then on.
    pub roots: Option<RootSource>,
    /// The roots that vary the starting patterns.
    pub given_roots: Option<RootSource>,
    pub root_filters: &'static [Filter],
    /// The filters for a find from outside, which is run to see where it could be a parent.
    pub arrival_filters: &'static [Filter],
    pub breeding: Brood,
    pub finishing: Brood,

    /// The cells that can be room, if not all can.
    pub room_limit: Option<Rect>,
}

fn is_used(source: &dyn Source, options: &SearchOptions) -> bool {
    !options.without.contains(&source.operator())
        && (source.varies_finds() || !options.descendants_only)
}

fn supplies_for(options: &SearchOptions, mix: &Mix) -> Vec<Supply> {
    let pieces = match options.symmetry {
        Symmetry::C1 => Pieces::Centred,
        _ => Pieces::Symmetric,
    };
    let supply = |source: Box<dyn Source>, least_quota| Supply {
        is_used: is_used(&*source, options),
        source,
        least_quota,
        savings: mix.least_job / 4.0,
        follows_random: false,
    };
    vec![
        Supply {
            follows_random: mix.soups == Soups::AsRandomDoes,
            ..supply(Box::new(Soup), mix.soup_quota)
        },
        supply(Box::new(pieces), mix.pieces_quota),
        supply(Box::new(Mutation), mix.mutation_quota),
        Supply {
            savings: mix.predecessor_savings,
            ..supply(Box::new(Predecessor), mix.predecessor_quota)
        },
    ]
}

/// The source as one of roots, if the options allow it.
fn plain_roots(source: impl Source + 'static, options: &SearchOptions) -> Option<RootSource> {
    is_used(&source, options).then(|| RootSource::Plain(Box::new(source)))
}

fn clusters_as_roots(options: &SearchOptions) -> Option<RootSource> {
    match options.symmetry {
        Symmetry::C1 => plain_roots(Pieces::AsRoots, options),
        _ => plain_roots(Pieces::Symmetric, options),
    }
}

fn first_roots_for(options: &SearchOptions) -> Option<RootSource> {
    plain_roots(Core, options).or_else(|| clusters_as_roots(options))
}

fn roots_for(problem: &Problem, mix: &Mix) -> Option<RootSource> {
    let options = &problem.options;
    if suits_previewed_roots(problem) && is_used(&Core, options) {
        Some(RootSource::Previewed)
    } else if mix.clusters == ClusterSource::Listed && options.symmetry == Symmetry::C1 {
        clusters_as_roots(options)
    } else {
        first_roots_for(options)
    }
}

/// No reach is followed across the seam of a torus, so there the room keeps away from it.
fn room_limit_for(universe: Universe) -> Option<Rect> {
    let grid = universe.grid()?;
    match universe {
        Universe::Torus(..) => Some(grid.grown(-REACH)),
        _ => Some(grid),
    }
}

/// Refuses options that would leave nothing to work with.
pub fn check(options: &SearchOptions) -> Result<(), Error> {
    if options.descendants_only {
        return require(is_used(&Mutation, options), || {
            "with descendants-only, evolve cannot do without mutation, because nothing else makes new patterns \
             once no more objects can be added to a parent".into()
        });
    }
    let has_fresh = supplies_for(options, &Mix::CHAINS)
        .iter()
        .any(|supply| supply.is_used && !supply.source.varies_finds());
    require(has_fresh || is_used(&Core, options), || {
        "evolve needs a way to make new random patterns; keep at least one of core, pieces and soup"
            .into()
    })
}

impl Recipe {
    pub fn new(problem: &Problem, profile: Profile) -> Self {
        let recipe = Self::for_long_lives(problem, profile);
        if problem.fitness.must_die {
            recipe.for_diehards()
        } else {
            recipe
        }
    }

    fn for_long_lives(problem: &Problem, profile: Profile) -> Self {
        let options = &problem.options;
        let starts = match profile.siting {
            Siting::Floating => Starts::FromPrecursors,
            _ => Starts::Whole,
        };
        let sample = RuleSample::of(problem, profile.tuning.objects.common_kinds(), starts);
        let is_left_out = |operator| options.without.contains(&operator);
        let can_breed = !problem.fitness.ranks_unsettled()
            && sample.library.has_common_objects()
            && !is_left_out(Operator::Decoration);
        // Without late changes a sweep is only its roots, which any other source does better than.
        let needs_roots = is_left_out(Operator::Soup) && is_left_out(Operator::Pieces);
        Self {
            goal: Box::new(LongLife::new(problem)),
            supplies: supplies_for(options, &profile.mix),
            has_sweep: can_breed || needs_roots,
            can_breed,
            first_roots: first_roots_for(options),
            roots: roots_for(problem, &profile.mix),
            given_roots: plain_roots(Mutation, options),
            root_filters: match profile.tuning.roots {
                Roots::SparingCells => &[
                    Filter::KnownHistory(KnownHistory::UnlessFromFewerCells),
                    Filter::RegularGrowth,
                ],
                _ => &[Filter::LostRoom(LostRoom::OfItsOwn), Filter::RegularGrowth],
            },
            arrival_filters: &[Filter::LostRoom(LostRoom::AllOfIt)],
            breeding: Brood {
                repertoire: Repertoire::Library,
                has_previews: true,
                filters: &[
                    Filter::LostRoom(LostRoom::OfItsParent),
                    Filter::RegularGrowth,
                ],
            },
            finishing: Brood {
                repertoire: Repertoire::CommonObjects,
                has_previews: false,
                filters: &[
                    Filter::KnownHistory(KnownHistory::Always),
                    Filter::RegularGrowth,
                ],
            },
            room_limit: room_limit_for(options.universe),
            profile,
            sample,
        }
    }

    /// The goal of diehards drops most children by itself, so they need few filters.
    fn for_diehards(self) -> Self {
        Self {
            goal: Box::new(Diehard),
            root_filters: &[],
            arrival_filters: &[],
            breeding: Brood {
                filters: &[Filter::LostRoom(LostRoom::OfItsParent)],
                ..self.breeding
            },
            // A preview covers much of so short a life, so finishing children are worth one too.
            finishing: Brood {
                repertoire: Repertoire::Library,
                has_previews: true,
                filters: &[],
            },
            ..self
        }
    }

    pub fn setup<'a>(&'a self, problem: &'a Problem) -> Setup<'a> {
        Setup {
            problem,
            tuning: &self.profile.tuning,
            mix: &self.profile.mix,
            siting: self.profile.siting,
            sample: &self.sample,
            clusters: None,
        }
    }

    pub fn brood(&self, niche: NicheId) -> &Brood {
        match niche {
            NicheId::Finishing => &self.finishing,
            NicheId::Breeding(_) => &self.breeding,
        }
    }
}
