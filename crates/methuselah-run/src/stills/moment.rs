//! The generation that a still shows, as a user names it.

use anyhow::{Context, Result};
use methuselah::Measurement;
use std::str::FromStr;

/// A still is made by running the pattern that far, so a later one would take too long.
const LAST_GENERATION: u64 = 10_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Start,
    /// The first generation with the most cells.
    Peak,
    /// The generation in which the pattern settles or dies.
    End,
    Generation(u64),
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            "start" => Ok(Self::Start),
            "peak" => Ok(Self::Peak),
            "end" => Ok(Self::End),
            number => match number.parse() {
                Ok(generation @ ..=LAST_GENERATION) => Ok(Self::Generation(generation)),
                _ => Err(format!(
                    "write start, peak, end, or a generation up to {LAST_GENERATION}"
                )),
            },
        }
    }
}

impl Moment {
    /// Whether the pattern must be measured before the generation is known.
    pub fn needs_life(self) -> bool {
        matches!(self, Self::Peak | Self::End)
    }

    pub(super) fn generation(self, life: Option<&Measurement>) -> Result<u64> {
        let generation = match self {
            Self::Start => Some(0),
            Self::Peak => life.and_then(Measurement::peak_generation),
            Self::End => life.and_then(Measurement::lifespan),
            Self::Generation(generation) => Some(generation),
        };
        generation.context(
            "the pattern does not settle, so it has no peak or end; give generation numbers to --at",
        )
    }

    pub(super) fn title(self, generation: u64) -> String {
        match self {
            Self::Start => format!("Start: generation {generation}"),
            Self::Peak => format!("Peak: generation {generation}"),
            Self::End => format!("End: generation {generation}"),
            Self::Generation(_) => format!("Generation {generation}"),
        }
    }
}
