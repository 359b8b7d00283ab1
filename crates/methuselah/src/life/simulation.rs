//! The public way to run a pattern and look at its cells.

use super::engine::{Engine, Setting};
use super::measurement::Limit;
use crate::error::Error;
use crate::pattern::{Pattern, Rule, Universe};

/// A pattern that is run forwards to be looked at.
///
/// ```
/// use methuselah::{Rule, Simulation, Universe};
///
/// let mut simulation = Simulation::new(&"b2o$2o$bo!".parse()?, Rule::LIFE, Universe::Plane)?;
/// simulation.advance(1103)?;
/// assert_eq!(simulation.pattern().population(), 116);
/// # Ok::<(), methuselah::Error>(())
/// ```
pub struct Simulation {
    engine: Engine,
    /// If this is odd, the engine is one generation ahead.
    generation: u64,
}

fn past_limit(limit: Limit, generation: u64) -> Error {
    Error::Pattern(format!(
        "by generation {generation} the pattern has outgrown this program's {limit} limit; run it for fewer generations"
    ))
}

impl Simulation {
    /// Starts at generation 0. Fails if the pattern does not fit the universe.
    pub fn new(pattern: &Pattern, rule: Rule, universe: Universe) -> Result<Self, Error> {
        let mut engine = Engine::new(Setting::new(rule, universe)?);
        universe.check_fit(pattern)?;
        if !engine.load(pattern.cells()) {
            return Err(past_limit(Limit::Area, 0));
        }
        Ok(Self {
            engine,
            generation: 0,
        })
    }

    /// Runs further. Fails, part of the way there, if the pattern outgrows the limits of a measurement.
    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        let target = self.generation.saturating_add(generations);
        while self.engine.generation() < target {
            if let Err(limit) = self.engine.advance_towards(target) {
                self.generation = self.engine.generation();
                return Err(past_limit(limit, self.generation));
            }
        }
        self.generation = target;
        Ok(())
    }

    /// The population of every generation from 0 to the present one.
    pub fn populations(&self) -> impl ExactSizeIterator<Item = u64> + '_ {
        self.engine.populations()[..=self.generation as usize]
            .iter()
            .map(|&cells| cells.into())
    }

    /// The present cells.
    pub fn pattern(&self) -> Pattern {
        Pattern::of(self.engine.state.cell_set(self.generation).cells())
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Simulation")
            .field("generation", &self.generation)
            .finish_non_exhaustive()
    }
}
