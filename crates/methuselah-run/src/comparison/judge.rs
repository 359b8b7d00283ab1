//! The figure of each winner by which `--judge-by` compares the values.

use crate::usage;
use anyhow::Result;
use methuselah::{Find, Formula, SearchOptions, Stopped};
use std::fmt;

/// A formula for each search's winner. The name of a field is the simplest formula.
pub(super) struct Judge {
    formula: Formula,
}

impl Judge {
    pub fn new(text: &str) -> Result<Self> {
        // A user may well spell a field as `--objective` does, with a hyphen.
        let text = match text.trim() {
            name @ ("total-cells" | "peak-cells" | "final-cells") => name.replace('-', "_"),
            formula => formula.into(),
        };
        match text.parse() {
            Ok(formula) => Ok(Self { formula }),
            Err(error) => usage(format!("--judge-by: {error}")),
        }
    }

    /// Refuses a figure that no winner of this search could have.
    pub fn check(&self, options: &SearchOptions) -> Result<()> {
        let universe = options.universe;
        if self.formula.uses("ships") && universe.size().is_some() {
            return usage(format!(
                "--judge-by uses ships, but none escape from {universe}; take ships out of the \
                 formula, or use the plane"
            ));
        }
        Ok(())
    }

    /// The figure of a search's winner. It is missing if the formula has no finite value for it.
    pub fn value(
        &self,
        winner: &Find,
        options: &SearchOptions,
        stop: impl Fn() -> bool,
    ) -> Result<Option<f64>, Stopped> {
        self.formula.score_under(
            winner.pattern(),
            winner.measurement(),
            options.rule,
            options.universe,
            stop,
        )
    }
}

impl fmt::Display for Judge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.formula.fmt(f)
    }
}
