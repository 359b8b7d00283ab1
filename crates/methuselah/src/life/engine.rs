//! One thread's reusable machinery for finding a pattern's fate.

use super::lookout::Lookout;
use super::measurement::{Limit, Measurement, Outcome};
use super::settle::{Catalogue, Ending, Hashes, ReplayPoints};
use super::state::{LEG, State};
use super::tiles::World;
use crate::pattern::{Cell, Rule, Universe};
use fearless_simd::Level;

/// About 40 MB of tiles, of which a run holds up to five copies. It covers 100 million cells.
pub(crate) const MAX_TILES: usize = 125_000;

pub(crate) enum Fate {
    Settled { lifespan: u64, period: u64, ending: Option<Ending> },
    Growing,
    Undecided(Limit),
}

/// The laws that a pattern runs under, and when to give up on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting {
    pub level: Level,
    pub rule: Rule,
    pub universe: Universe,
    pub max_generations: u64,
    /// Applies on the plane only. A pattern may always grow to twice its starting size.
    pub max_population: u64,
}

pub(crate) struct Engine {
    pub(crate) universe: Universe,
    pub(crate) max_generations: u64,
    max_population: u64,
    pub(crate) state: State,
    /// One for each generation from 0 to the state's own.
    pub(crate) populations: Vec<u32>,
    pub(crate) replay_points: ReplayPoints,
    pub(crate) scratch: State,
    pub(crate) catalogue: Catalogue,
    pub(crate) hashes: Hashes,
    pub(crate) lookout: Lookout,
    pub(crate) is_screening: bool,
    work_at_start: u64,
}

impl Engine {
    pub fn new(setting: Setting) -> Self {
        let state = State::new(World::new(setting.level, setting.rule, setting.universe));
        Self {
            universe: setting.universe,
            max_generations: setting.max_generations,
            max_population: setting.max_population,
            replay_points: ReplayPoints::new(&state),
            scratch: state.clone(),
            state,
            populations: Vec::new(),
            catalogue: Catalogue::default(),
            hashes: Hashes::default(),
            lookout: Lookout::default(),
            is_screening: false,
            work_at_start: 0,
        }
    }

    /// The cells must be distinct and inside the universe.
    pub fn measure(&mut self, cells: &[Cell]) -> Measurement {
        let fate = self.fate(cells);
        self.describe(&fate)
    }

    /// Bounds on `measure`, for less work: the life is proved to end, but its end is not run again to find the
    /// very generation. Returns an estimate without a fingerprint, and figures that the exact ones cannot exceed.
    /// The estimate is right wherever a periodic population gives the lifespan, and never longer than the truth.
    pub fn screen(&mut self, cells: &[Cell]) -> (Measurement, Option<Measurement>) {
        self.is_screening = self.universe == Universe::Plane;
        let fate = self.fate(cells);
        match (std::mem::take(&mut self.is_screening), &fate) {
            (true, Fate::Settled { .. }) if self.state.generation > self.max_generations => (self.measure(cells), None),
            (true, Fate::Settled { lifespan, period, .. }) => {
                let (life, rest) = self.populations.split_at(*lifespan as usize + 1);
                let estimate = Measurement::without_fingerprint(life, *period, None);
                (estimate, Some(estimate.at_most_with(rest)))
            }
            _ => (self.describe(&fate), None),
        }
    }

    /// Tile updates since the last pattern was loaded or resumed.
    pub fn work(&self) -> u64 {
        self.state.world.work - self.work_at_start
    }

    /// Those of the last run, from generation 0.
    pub fn populations(&self) -> &[u32] {
        &self.populations
    }

    /// Returns false if the cells are spread over too many tiles.
    pub(crate) fn load(&mut self, cells: &[Cell]) -> bool {
        self.state.clear();
        self.work_at_start = 0;
        self.populations.clear();
        self.populations.push(cells.len() as u32);
        cells.chunks(4096).all(|some| {
            self.state.world.toggle(some.iter().copied());
            self.state.world.tile_count() <= MAX_TILES
        })
    }

    pub(crate) fn fate(&mut self, cells: &[Cell]) -> Fate {
        if !self.load(cells) {
            return Fate::Undecided(Limit::Area);
        }
        self.run().expect("a run from generation 0 can replay all of it")
    }

    /// Continues from the present state and populations.
    pub(crate) fn run(&mut self) -> Option<Fate> {
        self.work_at_start = self.state.world.work;
        if !self.is_screening {
            self.replay_points.start(&self.state);
        }
        let fate = if self.universe == Universe::Plane { self.run_on_plane() } else { self.run_on_grid() }?;
        let too_late = matches!(fate, Fate::Settled { lifespan, .. } if lifespan > self.max_generations);
        Some(if too_late { Fate::Undecided(Limit::Generations) } else { fate })
    }

    pub(crate) fn advance_to(&mut self, generation: u64) {
        self.state.advance_to(generation, |populations| self.populations.extend_from_slice(populations));
        if generation.is_multiple_of(2 * LEG) {
            self.lookout.look(&self.state.world, generation);
        }
    }

    pub(crate) fn size_limit(&self) -> Option<Limit> {
        let most = self.max_population.max(2 * u64::from(self.populations[0]));
        if self.populations.last().is_some_and(|&cells| u64::from(cells) > most) {
            return Some(Limit::Population);
        }
        (self.state.world.tile_count() > MAX_TILES).then_some(Limit::Area)
    }

    pub(crate) fn describe(&self, fate: &Fate) -> Measurement {
        match fate {
            Fate::Settled { lifespan, period, ending } => Measurement::of_life(
                &self.populations[..=*lifespan as usize],
                *period,
                ending.as_ref().map(Ending::ships),
            ),
            Fate::Growing => Measurement::unfinished(self.populations[0], Outcome::Growing),
            Fate::Undecided(limit) => Measurement::unfinished(self.populations[0], Outcome::Undecided(*limit)),
        }
    }
}
