//! The figures of a measured pattern, as labelled lines for the terminal.

use super::fields::{CensusEntry, Figures, Mcps};
use crate::text::{count, plain, with_separators};
use methuselah::{Limit, Measurement, Outcome, Pattern, Universe};
use std::fmt::Display;

/// One line, with its value in the same column as those of the other figures.
pub fn line(label: &str, value: impl Display) -> String {
    format!("  {label:<12} {value}\n")
}

#[derive(Default)]
struct Lines(String);

impl Lines {
    fn add(&mut self, label: &str, value: impl Display) {
        self.0 += &line(label, value);
    }

    /// Only the first of the values has the label.
    fn add_all(&mut self, mut label: &str, values: impl IntoIterator<Item = String>) {
        for value in values {
            self.add(std::mem::take(&mut label), value);
        }
    }

    /// The lines that only a life which ends has.
    fn add_life(&mut self, life: &Measurement) -> Option<()> {
        let lifespan = life.lifespan()?;
        let initial = life.initial_cells();
        let last = life.final_cells()?;
        let peak = with_separators(life.peak_cells()?);
        let peak_generation = with_separators(life.peak_generation()?);
        let total = with_separators(life.total_cells()?);
        let end = match life.outcome() {
            Outcome::Died => "dies out",
            _ => "settles",
        };
        self.add(
            "lifespan",
            format!("{} until it {end}", count(lifespan, "generation")),
        );
        self.add(
            "live cells",
            format!(
                "{} at the end, and {peak} at the peak in generation {peak_generation}",
                with_separators(last)
            ),
        );
        self.add(
            "total cells",
            format!(
                "{total} (the live cells of generations 0 to {}, added up)",
                with_separators(lifespan)
            ),
        );
        // The short names are those that LifeWiki uses.
        let ratios = [
            ratio(lifespan, initial, 1, "generations per starting cell (L/I)"),
            ratio(last, initial, 1, "final cells per starting cell (F/I)"),
            ratio(last, lifespan, 3, "final cells per generation (F/L)"),
        ];
        self.add_all("ratios", ratios.into_iter().flatten());
        Some(())
    }
}

/// A ratio with so many decimals, and its unit. It is `None` if it would divide by 0.
fn ratio(above: u64, below: u64, decimals: usize, unit: &str) -> Option<String> {
    (below > 0).then(|| format!("{:.decimals$} {unit}", above as f64 / below as f64))
}

/// Where a pattern runs. The words follow its rule.
fn universe_text(universe: Universe) -> String {
    match universe {
        Universe::Plane => "on the endless plane".into(),
        grid => format!("on the grid {grid}"),
    }
}

fn mcps_text(mcps: Mcps) -> String {
    match mcps {
        Mcps::Found(size) => {
            format!("{size} (the size of the smallest connected shape that covers the pattern)")
        }
        Mcps::PastTheLimits => format!(
            "unknown: the program computes it only for a pattern of at most {} separate pieces, in \
             a box of at most {} cells",
            Pattern::MCPS_PIECES,
            Pattern::MCPS_AREA
        ),
    }
}

fn settled_text(life: &Measurement) -> String {
    let first = life.lifespan().unwrap_or(0);
    let period = life.period().unwrap_or(1);
    if let (1, Some(ships @ 1..)) = (period, life.ships()) {
        return format!(
            "settled, static apart from {}",
            count(ships, "escaping spaceship")
        );
    }
    let kind = match period {
        1 => "static".into(),
        _ => format!("repeats with period {period}"),
    };
    let equal = match first.checked_add(period) {
        Some(repeat) => format!(
            ": generation {} equals generation {}",
            with_separators(repeat),
            with_separators(first)
        ),
        None => String::new(),
    };
    let ships = match life.ships() {
        Some(ships @ 1..) => format!(", apart from {}", count(ships, "escaping spaceship")),
        _ => String::new(),
    };
    format!("settled, {kind}{equal}{ships}")
}

fn census_text(
    CensusEntry {
        apgcode,
        name,
        count,
    }: &CensusEntry,
) -> String {
    let line = format!("{count:>5}  {apgcode:<20} {}", name.unwrap_or_default());
    line.trim_end().into()
}

impl Figures {
    fn outcome_text(&self) -> String {
        let life = &self.life;
        let generation_limit = match self.generation_limit {
            Some(limit) => format!("the limit of {}", count(limit, "generation")),
            None => "the generation limit".into(),
        };
        match life.outcome() {
            _ if life.was_still_growing() => format!(
                "undecided: it was still growing at {generation_limit}. A pattern that grows for \
                 ever has no lifespan, but `methuselah render` shows how it grows"
            ),
            Outcome::Undecided(Limit::Generations) => {
                format!("undecided: it had not settled by {generation_limit}; raise the limit with --max-generations")
            }
            Outcome::Undecided(Limit::Replicator) => {
                "undecided: it has made a replicator, an object that will most likely copy itself for ever"
                    .into()
            }
            Outcome::Undecided(limit) => format!("undecided: it reached this program's {limit} \
                limit before it settled"),
            Outcome::Growing => "growing: it grows for ever, as a glider gun or a switch engine \
                does, so it has no lifespan".into(),
            Outcome::Died => format!(
                "died: generation {} is empty, and so static", with_separators(life.lifespan().unwrap_or(0))
            ),
            _ => settled_text(life),
        }
    }

    fn published_sentences(&self) -> Vec<Vec<String>> {
        match self.published {
            Some(published) => published.paragraphs(self.relative_of.as_deref()),
            None => Vec::new(),
        }
    }

    /// What the report says of the published patterns in this pattern's categories.
    pub(crate) fn published_paragraphs(&self) -> Vec<String> {
        let paragraphs = self.published_sentences().into_iter();
        paragraphs.map(|sentences| sentences.join(" ")).collect()
    }

    /// Indented lines for people to read.
    pub fn text(&self) -> String {
        let Self {
            width,
            height,
            rule,
            universe,
            ..
        } = *self;
        let cells = count(self.life.initial_cells(), "live cell");
        let universe = universe_text(universe);
        let mut lines = Lines::default();
        lines.add(
            "start",
            format!("{cells} in a box of {width}×{height}, under the rule {rule}, {universe}"),
        );
        lines.add_all("MCPS", self.mcps.map(mcps_text));
        lines.add("outcome", self.outcome_text());
        lines.add_life(&self.life);
        lines.add_all("published", self.published_sentences().concat());
        if let Some(name) = &self.relative_of {
            let name = plain(name);
            lines.add(
                "known",
                format!(
                    "it ends in the same way as {name}, so it is that pattern or a relative of it"
                ),
            );
        }
        if let Some(fingerprint) = &self.fingerprint {
            lines.add(
                "fingerprint",
                format!("{fingerprint} (a code for how the pattern ends)"),
            );
        }
        lines.add_all("census", self.census.iter().flatten().map(census_text));
        lines.0
    }
}
