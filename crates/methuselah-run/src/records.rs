//! The best published patterns that we could source, from `data/records.tsv`.
//!
//! The table is incomplete, and always will be. So a published figure is only ever shown beside a
//! find, with its category and its source, and nothing here says which of the two is the better.
//! The table has no cells, so no search can start from one of its patterns.

use crate::text::count;
use methuselah::{Measurement, Objective, Outcome, Rule, SearchOptions, Symmetry, Universe};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// What must be said wherever a published figure is shown.
pub const CAVEAT: &str =
    "Our list of published patterns is incomplete, so longer lives may have been published.";
const NO_LIST: &str = "We know of no list for a box larger than 20×20. \
    Patterns built on switch engines last for millions of generations.";

/// The longest side of a box for which lists are kept.
const LARGEST_LISTED_BOX: u64 = 20;
/// We have read no list of lives, or of diehards, that start from more cells than these.
const MOST_LISTED_CELLS: u64 = 16;
const MOST_LISTED_DYING_CELLS: u64 = 10;

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub outcome: Outcome,
    pub cells: u64,
    /// The width and the height are missing where we have only the figure, and not the pattern.
    pub width: Option<u64>,
    pub height: Option<u64>,
    pub lifespan: u64,
    pub name: String,
    /// It has its year in brackets, where that is known.
    pub source: String,
    /// The `relative_of` that `measure` gives for the pattern: its family's name in `data/famous.json`.
    #[serde(skip_serializing)]
    pub family: Option<String>,
}

pub static RECORDS: LazyLock<Vec<Record>> = LazyLock::new(|| {
    let table = include_bytes!("../data/records.tsv").as_slice();
    let rows = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .from_reader(table)
        .into_deserialize();
    rows.collect::<Result<_, _>>()
        .expect("a test reads the table")
});

/// The width and height that a pattern must fit, either way round.
#[derive(Clone, Copy)]
pub struct BoxSize {
    pub width: u64,
    pub height: u64,
}

impl BoxSize {
    pub fn searched(options: &SearchOptions) -> Self {
        let (width, height) = options.box_size;
        Self {
            width: width.into(),
            height: height.into(),
        }
    }

    fn holds(self, record: &Record) -> bool {
        let (Some(width), Some(height)) = (record.width, record.height) else {
            return false;
        };
        (width <= self.width && height <= self.height)
            || (height <= self.width && width <= self.height)
    }
}

impl Record {
    fn has_year(&self) -> bool {
        let is_year = |text: &str| {
            text.split_once(')')
                .is_some_and(|(year, _)| year.parse::<u32>().is_ok())
        };
        self.source.split('(').any(is_year)
    }

    fn source_sentence(&self) -> String {
        let date = if self.has_year() {
            ""
        } else {
            " (year unknown)"
        };
        format!("Source: {}{date}.", self.source)
    }
}

/// The longest published lives in the categories of one life. Both end as it does, by settling or
/// by dying.
#[derive(Clone, Copy)]
pub struct Published {
    /// The longest that fits the box, whatever its cells.
    pub by_box: Option<&'static Record>,
    /// The longest from no more cells, in any box.
    pub by_cells: Option<&'static Record>,
    box_size: BoxSize,
    cells: u64,
    outcome: Outcome,
    lifespan: Option<u64>,
}

impl Published {
    /// The table is only for Life on the plane.
    pub fn beside(life: &Measurement, box_size: BoxSize, rule: Rule, universe: Universe) -> Self {
        let outcome = life.outcome();
        let cells = life.initial_cells();
        let applies = rule == Rule::LIFE && universe == Universe::Plane;
        let longest = |is_in_category: &dyn Fn(&Record) -> bool| {
            let of_its_kind = RECORDS
                .iter()
                .filter(|record| applies && record.outcome == outcome);
            of_its_kind
                .filter(|record| is_in_category(record))
                .max_by_key(|record| record.lifespan)
        };
        let most_cells = if outcome == Outcome::Died {
            MOST_LISTED_DYING_CELLS
        } else {
            MOST_LISTED_CELLS
        };
        Self {
            by_box: longest(&|record| box_size.holds(record)),
            by_cells: longest(&|record| record.cells <= cells && cells <= most_cells),
            box_size,
            cells,
            outcome,
            lifespan: life.lifespan(),
        }
    }

    /// The sentences on one published pattern. The words of its `category` follow "published".
    fn paragraph(&self, record: &Record, category: &str, relative_of: Option<&str>) -> Vec<String> {
        let kind = if self.outcome == Outcome::Died {
            "diehard"
        } else {
            "life"
        };
        let name = &record.name;
        let lifespan = count(record.lifespan, "generation");
        let mut sentences = vec![
            format!(
                "The longest published {kind} that we know {category} lasts {lifespan} ({name})."
            ),
            record.source_sentence(),
        ];
        // Two figures that are one generation apart would otherwise look like a new record.
        let is_relative = relative_of.is_some() && relative_of == record.family.as_deref();
        if is_relative && self.lifespan != Some(record.lifespan) {
            sentences.push(format!(
                "The pattern shown here is a relative of {name}: the two share one history."
            ));
            sentences.push(
                "Their lifespans differ only because they enter that history at different points."
                    .into(),
            );
        }
        sentences
    }

    /// What the terminal and the report say, as paragraphs of sentences. There are none if no
    /// published figure applies. `relative_of` names the known pattern that the life is a relative of.
    pub fn paragraphs(&self, relative_of: Option<&str>) -> Vec<Vec<String>> {
        let BoxSize { width, height } = self.box_size;
        let mut paragraphs = Vec::new();
        if let Some(record) = self.by_box {
            let category = format!("within a box of {width}×{height}");
            paragraphs.push(self.paragraph(record, &category, relative_of));
        }
        if let Some(record) = self.by_cells {
            let category = format!("from {} or fewer", count(self.cells, "cell"));
            paragraphs.push(self.paragraph(record, &category, relative_of));
        }
        if paragraphs.is_empty() {
            return paragraphs;
        }
        paragraphs.push(vec![CAVEAT.into()]);
        if width.max(height) > LARGEST_LISTED_BOX {
            paragraphs.push(vec![NO_LIST.into()]);
        }
        paragraphs
    }
}

/// Whether a search seeks what the published lists are of: the longest life, with no symmetry.
pub fn is_compared(options: &SearchOptions) -> bool {
    let seeks_lifespan = match crate::options::fitness(options) {
        Some(fitness) => fitness == "lifespan",
        None => matches!(options.objective, Objective::Lifespan | Objective::Diehard),
    };
    seeks_lifespan && options.symmetry == Symmetry::C1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_record_whose_cells_we_have_read_names_a_famous_family() {
        let famous = include_str!("../data/famous.json");
        for record in RECORDS.iter().filter(|record| record.width.is_some()) {
            let family = record.family.as_ref().unwrap();
            assert!(
                famous.contains(&format!("\"name\":\"{family}\"")),
                "{family}"
            );
        }
    }

    #[test]
    fn every_record_has_a_life_that_ends_and_says_its_year_or_that_it_has_none() {
        assert!(RECORDS.len() > 40);
        for record in RECORDS.iter() {
            let name = &record.name;
            assert!(
                matches!(record.outcome, Outcome::Settled | Outcome::Died),
                "{name}"
            );
            let area = record
                .width
                .zip(record.height)
                .map(|(width, height)| width * height);
            assert!(
                record.lifespan > 0 && area.is_none_or(|area| record.cells <= area),
                "{name}"
            );
            let is_undated = name.starts_with("Gotts") || record.source.contains("undated");
            assert_eq!(
                record.source_sentence().contains("year unknown"),
                is_undated,
                "{name}"
            );
        }
    }
}
