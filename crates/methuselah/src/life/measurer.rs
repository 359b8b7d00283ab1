use super::engine::{DEFAULT_MAX_GENERATIONS, Engine, Setting, unobserved};
use super::measurement::Measurement;
use crate::error::Error;
use crate::pattern::{Pattern, Rule, Universe};

/// Finds the exact lifespan and figures of patterns. Keep one for each thread: it reuses its memory.
///
/// ```
/// use methuselah::{Measurer, Pattern, Rule, Universe};
///
/// let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
/// let life = Measurer::new(Rule::LIFE, Universe::Plane)?.measure(&r_pentomino)?;
/// assert_eq!(life.lifespan(), Some(1103));
/// assert_eq!(life.ships(), Some(6));
/// # Ok::<(), methuselah::Error>(())
/// ```
pub struct Measurer(Engine);

impl Measurer {
    /// The generation limit unless another is set.
    pub const DEFAULT_MAX_GENERATIONS: u64 = DEFAULT_MAX_GENERATIONS;

    /// Fails if a side of the universe is out of range.
    pub fn new(rule: Rule, universe: Universe) -> Result<Self, Error> {
        Ok(Self(Engine::new(Setting::new(rule, universe)?)))
    }

    /// A pattern that is not seen to settle within this many generations is undecided.
    #[must_use]
    pub fn max_generations(mut self, limit: u64) -> Self {
        self.0.set_max_generations(limit);
        self
    }

    /// Fails if the pattern does not fit the universe.
    pub fn measure(&mut self, pattern: &Pattern) -> Result<Measurement, Error> {
        self.0.setting.universe.check_fit(pattern)?;
        Ok(unobserved(|observer| self.0.measure(pattern.cells(), observer)))
    }

    /// The apgcode and count of each kind of object that is left, ships included, commonest first.
    ///
    /// It is empty unless the pattern settles. An object that depends on the edges of its grid is
    /// listed as `unidentified`. Fails if the pattern does not fit the universe.
    pub fn census(&mut self, pattern: &Pattern) -> Result<Vec<(String, u64)>, Error> {
        self.0.setting.universe.check_fit(pattern)?;
        let fate = unobserved(|observer| self.0.fate(pattern.cells(), observer));
        Ok(self.0.census(&fate).unwrap_or_default())
    }
}

impl std::fmt::Debug for Measurer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Measurer").field("universe", &self.0.setting.universe).finish_non_exhaustive()
    }
}
