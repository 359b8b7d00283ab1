//! Settles the rule and the universe that a pattern is to run under, and places it there.

use anyhow::Result;
use methuselah::{Pattern, PatternFile, Rule, Universe};

/// The rule and the universe that the user has chosen. Each takes precedence over a file's own.
#[derive(clap::Args, Clone, Copy, Default, PartialEq)]
pub struct Laws {
    /// Choose where the pattern runs: on the endless plane, on a grid with dead edges (walls:WxH), or
    /// on a grid that wraps around (torus:WxH) [default: what the pattern file says, or plane]
    #[arg(long, value_name = "UNIVERSE")]
    pub universe: Option<Universe>,
    /// Choose the rule, in B/S notation (B36/S23, B3/S2-i34q) or by name (HighLife). Rules with B0
    /// are not supported [default: what the pattern file says, or B3/S23, which is Conway's Life]
    #[arg(long, value_name = "RULE")]
    pub rule: Option<Rule>,
}

impl Laws {
    /// Laws that leave nothing to a file.
    pub fn fixed(rule: Rule, universe: Universe) -> Self {
        Self {
            rule: Some(rule),
            universe: Some(universe),
        }
    }

    /// Reads the first pattern of a text that is to run under these laws.
    pub fn read(self, bytes: &[u8]) -> Result<PatternFile> {
        let file = PatternFile::read_overriding(bytes, self.rule, self.universe)?;
        Ok(file)
    }
}

/// A pattern, placed in the universe that it is to run in.
pub struct Input {
    pub pattern: Pattern,
    pub rule: Rule,
    pub universe: Universe,
    pub name: Option<String>,
    pub warnings: Vec<String>,
}

impl Input {
    /// Fails if the pattern does not fit the universe.
    pub fn new(file: &PatternFile, laws: Laws) -> Result<Self> {
        let rule = laws.rule.or(file.rule()).unwrap_or_default();
        let universe = laws.universe.or(file.universe()).unwrap_or_default();
        let mut warnings = file.warnings().to_vec();
        if let Some(own) = file.rule()
            && own != rule
        {
            warnings.push(format!(
                "the pattern's own rule is {own}, but it is run under {rule}"
            ));
        }
        if let Some(own) = file.universe()
            && own != universe
        {
            warnings.push(format!(
                "the pattern's own universe is {own}, but it is run in {universe}"
            ));
        }
        if let Some(doubt) = file.placement_warning(universe) {
            warnings.push(doubt.into());
        }
        Ok(Self {
            pattern: file.pattern(universe)?,
            rule,
            universe,
            name: file.name().map(Into::into),
            warnings,
        })
    }
}
