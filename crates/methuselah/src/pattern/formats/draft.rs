//! What a reader collects, and the limits that every reader shares.

use crate::error::Error;
use crate::pattern::{Cell, Rect, Rule, Universe};

pub(super) const MAX_BYTES: usize = 64 << 20;
pub(super) const MAX_CELLS: usize = 4_000_000;
pub(super) const MAX_COORDINATE: i64 = 1_000_000_000_000;
/// More comment lines than this are skipped.
const MAX_COMMENTS: usize = 10_000;

/// What decides where a pattern starts on a bounded grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Its bounding box is centred.
    #[default]
    Centred,
    /// The box in an RLE header is centred, as in Golly, if it holds the cells and fits the grid.
    Header(Rect),
    /// A table or picture as large as the grid is the grid.
    Board(Rect),
    /// The file gives the coordinates.
    Fixed,
}

#[derive(Default)]
pub(crate) struct Draft {
    pub cells: Vec<Cell>,
    pub rule: Option<Rule>,
    pub universe: Option<Universe>,
    /// Whether the cells have LifeHistory's seven states.
    pub has_history: bool,
    pub placement: Placement,
    pub name: Option<String>,
    pub comments: Vec<String>,
    pub warnings: Vec<String>,
}

pub(super) fn too_many_cells() -> String {
    format!("the population is over the limit of {MAX_CELLS} cells")
}

pub(super) fn too_far() -> String {
    format!("the pattern's box reaches past the limit of {MAX_COORDINATE} cells from the origin")
}

impl Draft {
    pub fn add(&mut self, cell: Cell) -> Result<(), String> {
        if !Rect::at((0, 0)).grown(MAX_COORDINATE).contains(cell) {
            return Err(too_far());
        }
        if self.cells.len() == MAX_CELLS {
            return Err(too_many_cells());
        }
        self.cells.push(cell);
        Ok(())
    }

    /// Takes a rule as Golly writes it, with any grid suffix.
    pub fn set_rule(&mut self, text: &str, line: usize) -> Result<(), Error> {
        let (rule, suffix) = text.split_once(':').map_or((text, None), |(rule, suffix)| (rule, Some(suffix)));
        let plain = rule.trim().to_ascii_lowercase().strip_suffix("history").map(str::len);
        self.has_history = plain.is_some();
        let rule = &rule.trim()[..plain.unwrap_or(rule.trim().len())];
        self.rule = Some(rule.parse().map_err(|error| Error::at_line(line, error))?);
        self.universe = suffix.map(Universe::from_suffix).transpose().map_err(|error| Error::at_line(line, error))?;
        Ok(())
    }

    /// Whether a numbered state counts as alive.
    pub fn is_alive(&self, state: u64) -> Result<bool, String> {
        match (state, self.has_history) {
            (0 | 1, _) | (2..=5, true) => Ok(state % 2 == 1),
            (6, true) => {
                Err("LifeHistory boundary cells (F) block births, so the pattern does not follow Life; remove them"
                    .into())
            }
            _ => Err(format!("a cell has state {state}, which this rule does not have; check the rule")),
        }
    }

    pub fn comment(&mut self, text: &str) {
        if self.comments.len() < MAX_COMMENTS {
            self.comments.push(text.trim().into());
        }
    }

    pub fn warn(&mut self, text: &str) {
        if !self.warnings.iter().any(|warning| warning == text) {
            self.warnings.push(text.into());
        }
    }
}

/// Each line with its number, trimmed.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim))
}

pub(super) fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// Two whole numbers, separated by spaces or a comma.
pub(super) fn coordinates(text: &str) -> Result<Cell, String> {
    let wrong = || format!("`{}` is not two whole numbers, x and y", crate::error::excerpt(text));
    let number = |word: &str| match word.parse::<i64>() {
        Ok(value) if value.unsigned_abs() <= MAX_COORDINATE as u64 => Ok(value),
        _ if word.len() > 12 && word.bytes().skip(1).all(|byte| byte.is_ascii_digit()) => Err(too_far()),
        _ => Err(wrong()),
    };
    let mut words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    match (words.next(), words.next(), words.next()) {
        (Some(x), Some(y), None) => Ok((number(x)?, number(y)?)),
        _ => Err(wrong()),
    }
}
