//! Options that have been checked, and the limits that they put on a candidate.

use super::find::Operator;
use super::options::{Objective, SearchOptions, Strategy};
use super::rng::Rng;
use crate::error::Error;
use crate::life::{Measurement, Setting};
use crate::pattern::{Pattern, Rect};

const MAX_BOX_SIDE: u32 = 512;
const MAX_POPULATION: usize = 1_000_000;
/// Population × box area. Two generations of this many cells take about 500 MB.
const MAX_POPULATION_CELLS: usize = 1 << 24;

pub(super) struct Problem {
    pub options: SearchOptions,
    /// The box, in the centre of the universe.
    pub frame: Rect,
    pub population: usize,
    pub max_cells: usize,
    pub setting: Setting,
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Options(message())) }
}

impl Problem {
    pub fn new(options: SearchOptions) -> Result<Self, Error> {
        let SearchOptions { strategy, universe, box_size: (width, height), .. } = options;
        let mut setting = Setting::new(options.rule, universe)?;
        require(width.min(height) >= 1 && width.max(height) <= MAX_BOX_SIDE, || {
            format!("box {width}x{height}: each side must be from 1 to the limit of {MAX_BOX_SIDE}")
        })?;
        let frame = Rect::centred(width.into(), height.into());
        require(universe.grid().is_none_or(|grid| grid.encloses(frame)), || {
            format!("the box {width}x{height} does not fit {universe}; use a smaller box or a larger universe")
        })?;
        let most = MAX_POPULATION.min(MAX_POPULATION_CELLS / frame.area());
        let usual = if strategy == Strategy::Random { 4000.min(most / 8) } else { 200.min(most) };
        let population = options.population.map_or(usual, |population| population as usize);
        require((1..=most).contains(&population), || {
            format!("population must be from 1 to the limit of {most} for this box")
        })?;
        let density = options.density.unwrap_or(0.5);
        for (name, chance) in [("density", density), ("mutation", options.mutation), ("crossover", options.crossover)] {
            require((0.0..=1.0).contains(&chance), || {
                format!("{name} is {chance}, but a probability must be from 0 to 1")
            })?;
        }
        require(options.truncation > 0.0 && options.truncation <= 1.0, || {
            "truncation must be above 0, and at most 1".into()
        })?;
        require((1..=1000).contains(&options.tournament_size), || "tournament-size must be from 1 to 1000".into())?;
        require((options.elite as usize) < population, || {
            format!("elite must be less than the population, {population}")
        })?;
        require(options.max_cells != Some(0), || "max-cells must be at least 1".into())?;
        require(options.patience != Some(0), || "patience must be at least 1".into())?;
        require(strategy != Strategy::Classic || options.max_cells.is_none(), || {
            "the classic strategy cannot honour max-cells, since its children take any number of cells; use evolve or random".into()
        })?;
        require(
            [Operator::Core, Operator::Pieces, Operator::Soup].iter().any(|source| !options.without.contains(source)),
            || "evolve needs a source of fresh patterns; keep core, pieces or soup".into(),
        )?;
        setting.max_generations = options.max_generations;
        // Far above any methuselah of the box, and low enough that an explosive rule cannot stall a search.
        let headroom =
            if options.objective == Objective::Diehard && strategy == Strategy::Evolve { 400 } else { 60_000 };
        setting.max_population = headroom + frame.area() as u64;
        let max_cells = options.max_cells.map_or(frame.area(), |cells| cells.min(frame.area() as u64) as usize);
        let problem = Self { options, frame, population, max_cells, setting };
        problem.options.from.iter().try_for_each(|pattern| problem.check(pattern))?;
        Ok(problem)
    }

    /// The random stream for one job, named by its generation and its place there.
    pub fn rng<const N: usize>(&self, job: [u64; N]) -> Rng {
        Rng::new([self.options.seed, self.options.island].into_iter().chain(job))
    }

    pub fn score(&self, measurement: &Measurement) -> Option<u64> {
        self.options.objective.score(measurement)
    }

    /// Why a pattern from outside the search breaks its limits, if it does.
    pub fn check(&self, pattern: &Pattern) -> Result<(), Error> {
        let (width, height) = self.options.box_size;
        let fault = if pattern.width() > width.into() || pattern.height() > height.into() {
            format!(
                "the {}x{} pattern does not fit the box {width}x{height}; use a larger box",
                pattern.width(),
                pattern.height()
            )
        } else if pattern.cells().len() > self.max_cells {
            format!("the pattern has {} cells, and max-cells is {}; raise it", pattern.population(), self.max_cells)
        } else {
            return self.options.universe.check_fit(pattern);
        };
        Err(Error::Pattern(fault))
    }

    /// Where a child of this pattern may have cells. The box limits size and not position.
    pub fn room(&self, pattern: &Pattern) -> Rect {
        let Some(bounds) = pattern.bounds() else { return self.frame };
        let (spare_width, spare_height) = (self.frame.width() - bounds.width(), self.frame.height() - bounds.height());
        let (left, top) = (bounds.left - spare_width, bounds.top - spare_height);
        let room = Rect { left, top, right: bounds.right + spare_width, bottom: bounds.bottom + spare_height };
        self.options.universe.grid().and_then(|grid| grid.overlap(room)).unwrap_or(room)
    }

    /// Whether a child, made within its parent's room, keeps to the limits.
    pub fn allows(&self, child: &Pattern) -> bool {
        let fits = |bounds: Rect| bounds.width() <= self.frame.width() && bounds.height() <= self.frame.height();
        child.cells().len() <= self.max_cells && child.bounds().is_some_and(fits)
    }

    /// A random pattern in `area`, thinned at random to the cell limit.
    pub fn soup(&self, area: Rect, usual_density: f64, rng: &mut Rng) -> Pattern {
        let mut cells = rng.soup(area, self.options.density.unwrap_or(usual_density));
        while cells.len() > self.max_cells {
            cells.swap_remove(rng.below(cells.len()));
        }
        Pattern::of(cells)
    }
}
