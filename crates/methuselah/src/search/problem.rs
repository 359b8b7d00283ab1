//! Options that have been checked, and the limits that they put on a candidate.

use super::fitness::{Fitness, Stop};
use super::formula::Formula;
use super::options::{Objective, SearchOptions, Strategy};
use super::rng::Rng;
use super::symmetry::Frame;
use crate::error::{Error, Stopped};
use crate::life::Setting;
use crate::pattern::{Pattern, Rect};

const MAX_BOX_SIDE: u32 = 512;
const USUAL_DENSITY: f64 = 0.5;
/// A candidate on the plane is given up at this many cells more than its box holds. That is far above any methuselah
/// of the box, and low enough that an explosive rule cannot stall a search.
const HEADROOM: u64 = 60_000;
const MAX_POPULATION: usize = 1_000_000;
/// The limit on the population times the area of the box. Two generations of this many cells take
/// about 500 MB.
const MAX_POPULATION_CELLS: usize = 1 << 24;

pub(super) struct Problem {
    pub options: SearchOptions,
    /// The box, in the centre of the universe.
    pub frame: Frame,
    pub fitness: Fitness,
    /// The population that was given, or else the strategy's usual one.
    pub population: usize,
    /// The most cells that a pattern can have under all the limits, that of the box included.
    pub max_cells: usize,
    pub setting: Setting,
}

pub(super) fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(Error::Options(message()))
    }
}

/// The largest part of the box that the symmetry can use.
fn frame_of(options: &SearchOptions) -> Result<Frame, Error> {
    let SearchOptions {
        universe,
        symmetry,
        box_size: (width, height),
        ..
    } = *options;
    require(
        width.min(height) >= 1 && width.max(height) <= MAX_BOX_SIDE,
        || format!("box {width}x{height}: each side must be from 1 to the limit of {MAX_BOX_SIDE}"),
    )?;
    let whole = Rect::centred(width.into(), height.into());
    require(
        universe.grid().is_none_or(|grid| grid.encloses(whole)),
        || {
            format!(
                "the box {width}x{height} does not fit {universe}; use a smaller box or a larger universe"
            )
        },
    )?;
    let (usable_width, usable_height) = symmetry.largest_within(width.into(), height.into());
    require(usable_width.min(usable_height) >= 1, || {
        format!("the box {width}x{height} is too small for the symmetry {symmetry}")
    })?;
    Ok(Frame {
        area: Rect::centred(usable_width, usable_height),
        symmetry,
    })
}

/// Checks the options that say how to search.
fn check_method(options: &SearchOptions, population: usize) -> Result<(), Error> {
    let chances = [
        ("density", options.density.unwrap_or(USUAL_DENSITY)),
        ("mutation", options.mutation),
        ("crossover", options.crossover),
        ("crossover-rate", options.crossover_rate),
    ];
    for (name, chance) in chances {
        require((0.0..=1.0).contains(&chance), || {
            format!("{name} is {chance}, but a probability must be from 0 to 1")
        })?;
    }
    require(
        options.truncation > 0.0 && options.truncation <= 1.0,
        || "truncation must be above 0, and at most 1".into(),
    )?;
    require((1..=1000).contains(&options.tournament_size), || {
        "tournament-size must be from 1 to 1000".into()
    })?;
    require((options.elite as usize) < population, || {
        format!("elite must be less than the search's population, which is {population}")
    })?;
    require(
        options.variation.is_empty() || options.strategy == Strategy::Classic,
        || {
            format!(
                "only the classic strategy takes functions of your own, and this search uses {}",
                options.strategy
            )
        },
    )?;
    require(options.patience != Some(0), || {
        "patience must be at least 1".into()
    })?;
    let has_a_start = options.from.iter().any(|pattern| pattern.population() > 0);
    require(has_a_start || !options.descendants_only, || {
        "descendants-only needs a pattern to start from; give one with from".into()
    })
}

/// Refuses a formula that no pattern could have a value for.
fn check_formula(formula: &Formula, options: &SearchOptions) -> Result<(), Error> {
    let SearchOptions {
        universe,
        max_generations,
        ..
    } = *options;
    require(universe.grid().is_none() || !formula.uses("ships"), || {
        format!(
            "the formula uses ships, but none escape from {universe}; take ships out of the formula, or use the plane"
        )
    })?;
    let last = formula.generations().last().copied().unwrap_or(0);
    require(last <= max_generations, || {
        format!(
            "the formula has cells_at({last}), which is past max-generations {max_generations}; raise max-generations"
        )
    })
}

/// Refuses a search that a GPU does not serve. A device sees only how long a life on the plane is.
fn check_gpu(options: &SearchOptions) -> Result<(), Error> {
    let strategy = options.strategy;
    let cause = if !matches!(strategy, Strategy::Evolve | Strategy::Random) {
        format!("the strategies evolve and random, and this search uses {strategy}")
    } else if options.universe.grid().is_some() {
        format!(
            "searches on the plane, and this search is on {}",
            options.universe
        )
    } else if options.objective == Objective::Diehard {
        "searches for long lives that settle, and this search is for diehards".into()
    } else if options.fitness.is_some() {
        "searches for long lives, and this search maximises a formula".into()
    } else if options.max_mcps.is_some() {
        "searches with no limit on the MCPS, and this search has max-mcps".into()
    } else {
        return Ok(());
    };
    Err(Error::Options(format!(
        "the GPU supports only {cause}; leave out --gpu"
    )))
}

impl Problem {
    /// `usual_population` is given the largest population that the box allows.
    pub fn new(
        options: SearchOptions,
        usual_population: fn(usize) -> usize,
    ) -> Result<Self, Error> {
        let mut setting = Setting::new(options.rule, options.universe)?;
        let frame = frame_of(&options)?;
        let area = frame.area.area();
        setting.max_generations = options.max_generations;
        setting.max_population = HEADROOM + area as u64;

        let most = MAX_POPULATION.min(MAX_POPULATION_CELLS / area);
        let population = options
            .population
            .map_or(usual_population(most), |population| population as usize);
        require((1..=most).contains(&population), || {
            format!("population must be from 1 to the limit of {most} for this box")
        })?;
        check_method(&options, population)?;
        if options.gpu {
            check_gpu(&options)?;
        }
        if let Some(formula) = &options.fitness {
            check_formula(formula, &options)?;
        }
        require(options.max_cells != Some(0), || {
            "max-cells must be at least 1".into()
        })?;
        require(options.max_mcps != Some(0), || {
            "max-mcps must be at least 1".into()
        })?;
        // A pattern's MCPS counts its own cells too.
        let limits = [options.max_cells, options.max_mcps];
        let max_cells = limits.into_iter().flatten().fold(area as u64, u64::min) as usize;
        Ok(Self {
            fitness: Fitness::new(&options),
            options,
            frame,
            population,
            max_cells,
            setting,
        })
    }

    /// One of the search's random streams, named by a path of numbers.
    pub fn rng<const N: usize>(&self, path: [u64; N]) -> Rng {
        Rng::new(
            [self.options.seed, self.options.island]
                .into_iter()
                .chain(path),
        )
    }

    pub fn job_rng(&self, generation: u64, job: usize) -> Rng {
        self.rng([generation, job as u64])
    }

    /// Why a pattern from outside the search is past `max_mcps`, if it is.
    pub fn check_mcps(&self, pattern: &Pattern, stop: Stop) -> Result<Result<(), Error>, Stopped> {
        Ok(match self.options.max_mcps {
            Some(most) if !self.fitness.is_within_mcps(pattern, stop)? => {
                Err(Error::Pattern(format!(
                    "the pattern's MCPS is over {most}, the limit that max-mcps sets; raise the \
                     limit, or use the evolve strategy"
                )))
            }
            _ => Ok(()),
        })
    }

    /// Why a pattern from outside the search breaks its other limits, if it does.
    pub fn check(&self, pattern: &Pattern) -> Result<(), Error> {
        const REMEDY: &str = "or use the evolve strategy, which shrinks it";
        let (width, height) = self.options.box_size;
        if pattern.width() > width.into() || pattern.height() > height.into() {
            let size = format!("{}x{}", pattern.width(), pattern.height());
            return Err(Error::Pattern(format!(
                "the {size} pattern does not fit the box {width}x{height}; use a larger box, {REMEDY}"
            )));
        }
        let cells = pattern.population();
        if let Some(most) = self.options.max_cells.filter(|&most| cells > most) {
            return Err(Error::Pattern(format!(
                "the pattern has {cells} cells, and max-cells is {most}; raise the limit, {REMEDY}"
            )));
        }
        self.check_kind(pattern)
    }

    /// The checks that no shrinking could satisfy.
    pub fn check_kind(&self, pattern: &Pattern) -> Result<(), Error> {
        let symmetry = self.options.symmetry;
        if !symmetry.holds_for(pattern) {
            return Err(Error::Pattern(format!(
                "the pattern does not have the symmetry {symmetry} in its present orientation; \
                 rotate it, or search without a symmetry"
            )));
        }
        self.options.universe.check_fit(pattern)
    }

    /// Where a child of this pattern may have cells. The box limits size and not position.
    pub fn reach(&self, pattern: &Pattern) -> Rect {
        let Some(bounds) = pattern.bounds() else {
            return self.frame.area;
        };
        let reach = self.frame.reach(bounds);
        self.options
            .universe
            .grid()
            .and_then(|grid| grid.overlap(reach))
            .unwrap_or(reach)
    }

    /// Whether a pattern has cells, and keeps to the limits on its size.
    pub fn allows(&self, pattern: &Pattern) -> bool {
        let area = self.frame.area;
        let grid = self.options.universe.grid();
        let fits = |bounds: Rect| {
            bounds.width() <= area.width()
                && bounds.height() <= area.height()
                && grid.is_none_or(|grid| grid.encloses(bounds))
        };
        pattern.cells().len() <= self.max_cells && pattern.bounds().is_some_and(fits)
    }

    /// Whether the limits [allow](Self::allows) a pattern, and it has the symmetry.
    pub fn admits(&self, pattern: &Pattern) -> bool {
        self.allows(pattern) && self.options.symmetry.holds_for(pattern)
    }

    /// Whether a [soup](Self::soup) is just one random bit for each cell of the box.
    pub fn has_even_soups(&self) -> bool {
        self.options.density.unwrap_or(USUAL_DENSITY) == 0.5
            && self.frame.symmetry.order() == 1
            && self.max_cells == self.frame.area.area()
    }

    /// Random cells over the whole box.
    pub fn soup(&self, rng: &mut Rng) -> Pattern {
        let density = self.options.density.unwrap_or(USUAL_DENSITY);
        self.frame
            .soup(self.frame.area, density, self.max_cells, rng)
    }
}
