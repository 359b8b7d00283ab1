//! Reads coordinates from a table whose heading names its columns.

use super::super::draft::Draft;
use super::super::values::{DELIMITERS, state, whole_number};
use super::pairs::{Axis, Pair, is_state_name};
use super::rows::{Row, fields, words};
use crate::error::{Error, excerpt};
use rustc_hash::FxHashSet;

/// A line that names the columns, of which one is x and one is y.
pub(super) struct Heading<'a> {
    /// With none, spaces divide the fields.
    delimiter: Option<char>,
    names: Vec<&'a str>,
    x_column: usize,
    y_column: usize,
}

/// A column that may say which cells are alive, although its name does not show that.
struct Suspect {
    column: usize,
    has_dead_cell: bool,
}

impl<'a> Heading<'a> {
    /// Gives `None` unless the line names both axes, and suits the first row.
    pub fn of(line: &'a str, first_row: &str) -> Option<Self> {
        let line = line.trim_start_matches(['#', '/']).trim_start_matches(' ');
        let is_in_both = |&mark: &char| line.contains(mark) && first_row.contains(mark);
        let delimiter = DELIMITERS.into_iter().find(is_in_both);
        let names = match delimiter {
            Some(_) => fields(line, delimiter),
            None => words(line).collect(),
        };
        let column_of = |axis| {
            names
                .iter()
                .position(|name| Axis::named(name) == Some(axis))
        };
        let x_column = column_of(Axis::X)?;
        let y_column = column_of(Axis::Y)?;

        let row_length = fields(first_row, delimiter).len();
        let is_sentence =
            delimiter.is_none() && names.len() > 2 && words(first_row).count() < names.len();
        let has_number = names.iter().any(|name| whole_number(name).is_some());
        // Two names above a count, or above pairs that are divided otherwise, give only their order.
        let is_only_order = names.len() == 2 && row_length <= 1;
        if is_sentence || has_number || is_only_order || names.len() > row_length + 1 {
            return None;
        }
        Some(Self {
            delimiter,
            names,
            x_column,
            y_column,
        })
    }

    /// Whether each row begins with a rising label that the heading has no name for, as the rows of
    /// pandas and R do.
    fn has_row_labels(&self, rows: &[Row]) -> bool {
        let has_extra_field =
            |row: &Row| fields(row.text, self.delimiter).len() == self.names.len() + 1;
        let label = |row: &Row| whole_number(fields(row.text, self.delimiter)[0]);
        rows.iter().all(has_extra_field) && rows.is_sorted_by(|a, b| label(a) < label(b))
    }

    /// Every column but the axes, unless one is named as the state.
    fn suspects(&self) -> Vec<Suspect> {
        if self.names.iter().any(|name| is_state_name(name)) {
            return Vec::new();
        }
        let columns = 0..self.names.len();
        let others = columns.filter(|&column| column != self.x_column && column != self.y_column);
        let suspect = |column| Suspect {
            column,
            has_dead_cell: false,
        };
        others.map(suspect).collect()
    }

    /// The live cells of the rows below the heading.
    pub fn read(&self, rows: &[Row], draft: &mut Draft) -> Result<Vec<Pair>, Error> {
        let state_column = self.names.iter().position(|name| is_state_name(name));
        let label_count = usize::from(self.has_row_labels(rows));
        let has_only_axes = self.names.len() == 2;
        let mut suspects = self.suspects();
        let mut seen = FxHashSet::default();
        let mut pairs = Vec::new();
        for row in rows {
            let fields = &fields(row.text, self.delimiter)[label_count..];
            let field = |column: usize| fields.get(column).copied().unwrap_or_default();
            let pair = row.pair(field(self.x_column), field(self.y_column))?;
            if has_only_axes && fields.iter().skip(2).any(|field| !field.is_empty()) {
                return Err(row.error(
                    "this row has more fields than the heading has names; give each column a name",
                ));
            }
            if !has_only_axes && !seen.insert((pair.x, pair.y)) {
                return Err(row.error(
                    "these coordinates appear twice, so the file may hold several boards; put each \
                     board in a file of its own",
                ));
            }
            let is_alive = match state_column {
                Some(column) => row.is_alive(field(column))?,
                None => true,
            };
            if is_alive {
                pairs.push(pair);
            }
            suspects.retain(|suspect| state(field(suspect.column)).is_some());
            for suspect in &mut suspects {
                suspect.has_dead_cell |= state(field(suspect.column)) == Some(false);
            }
        }
        if let Some(suspect) = suspects.iter().find(|suspect| suspect.has_dead_cell) {
            let name = excerpt(self.names[suspect.column]);
            draft.warn(&format!(
                "the column `{name}` was ignored; if it says which cells are alive, name it state"
            ));
        }
        Ok(pairs)
    }
}
