//! Tables with a pattern in each row, such as those of `measure --csv` and `population.csv`.

use super::draft::Draft;
use super::record::{Record, coordinate};
use super::values::{DELIMITERS, split_fields};
use super::{rle, words};
use crate::error::Error;
use std::collections::HashMap;

/// The columns that are read. Any others are ignored.
const COLUMNS: [&str; 7] = ["rle", "name", "rule", "universe", "x", "y", "fitness"];

/// The line that names the columns of a table, one of which is `rle`.
#[derive(Clone)]
pub(super) struct Heading {
    delimiter: char,
    column_count: usize,
    /// The index of each of the [`COLUMNS`] that the table has.
    indexes: HashMap<&'static str, usize>,
}

/// A field's text, without the quotes that CSV puts round it and doubles inside it.
fn unquoted(field: &str) -> String {
    let field = field.trim();
    match field.strip_prefix('"').and_then(|f| f.strip_suffix('"')) {
        Some(inside) => inside.replace("\"\"", "\"").trim().to_owned(),
        None => field.to_owned(),
    }
}

/// A name without the apostrophe that keeps a spreadsheet from running it as a formula.
fn unescaped(name: String) -> String {
    match name.strip_prefix('\'') {
        Some(rest) if rest.trim_start().starts_with(['=', '+', '-', '@']) => rest.to_owned(),
        _ => name,
    }
}

/// Whether a line opens a quoted field that goes on in the next, or closes such a field.
pub(super) fn has_odd_quotes(line: &str) -> bool {
    line.matches('"').count() % 2 == 1
}

/// Whether a line has only empty fields, or is the ruling under a heading in Markdown.
pub(super) fn is_empty_row(line: &str) -> bool {
    let is_layout = |c| DELIMITERS.contains(&c) || "\"-: ".contains(c);
    line.chars().all(is_layout)
}

impl Heading {
    pub fn of(line: &str) -> Option<Self> {
        let mut triples = line.as_bytes().windows(3);
        if !triples.any(|triple| triple.eq_ignore_ascii_case(b"rle")) || line.contains('!') {
            return None;
        }
        let line = line.trim_start_matches('#');
        DELIMITERS
            .into_iter()
            .find_map(|delimiter| Self::divided_by(delimiter, line))
    }

    fn divided_by(delimiter: char, line: &str) -> Option<Self> {
        let mut column_count = 0;
        let mut indexes = HashMap::new();
        for field in split_fields(line, delimiter) {
            let name = unquoted(field).to_ascii_lowercase();
            if let Some(column) = COLUMNS.into_iter().find(|&column| column == name) {
                indexes.entry(column).or_insert(column_count);
            }
            column_count += 1;
        }
        let is_table = column_count > 1 && indexes.contains_key("rle");
        is_table.then_some(Self {
            delimiter,
            column_count,
            indexes,
        })
    }

    /// Whether a line begins a row, sound or damaged.
    pub fn is_row(&self, line: &str) -> bool {
        if rle::is_header(line.trim()) {
            return false;
        }
        let fields = || split_fields(line, self.delimiter).map(unquoted);
        let field_count = fields().count();
        let opens_quotes = |field: String| field.starts_with('"');
        if has_odd_quotes(line) && fields().last().is_some_and(opens_quotes) {
            return true;
        }
        let Some(cells) = fields().nth(self.indexes["rle"]) else {
            return false;
        };
        let is_prose = cells.contains(' ') && !cells.contains(['$', '=']);
        (field_count == self.column_count && !is_prose)
            || (field_count > 1 && fields().any(|field| words::is_closed_rle(&field)))
    }

    /// Reads a row that begins on the given line.
    pub fn record(&self, row: &str, line: usize) -> Result<Record, Error> {
        let fields: Vec<&str> = split_fields(row, self.delimiter).collect();
        let is_filled = |field: &&str| !field.trim().is_empty();
        if fields.iter().skip(self.column_count).any(is_filled) {
            return Err(Error::at_line(
                line,
                "this row has more fields than the heading has names; give each column a name, and put quotes \
                 round a field that holds the separator",
            ));
        }
        let text = |column: &str| {
            let field = unquoted(fields.get(*self.indexes.get(column)?)?);
            Some(field).filter(|field| !field.is_empty())
        };
        let number = |column| coordinate(column, &text(column).unwrap_or_default(), line);
        let Some(pattern) = text("rle") else {
            let cause = "the column rle is empty; correct the row, or remove it";
            return Err(Error::at_line(line, cause));
        };
        let has_axes = self.indexes.contains_key("x") && self.indexes.contains_key("y");
        let position = if has_axes && (text("x").is_some() || text("y").is_some()) {
            Some((number("x")?, number("y")?))
        } else {
            None
        };
        Ok(Record {
            pattern,
            name: text("name").map(unescaped),
            rule: text("rule"),
            universe: text("universe"),
            position,
            has_fitness: self.indexes.contains_key("fitness"),
        })
    }
}

/// The first row of a table in the text, unless RLE with a header comes before that.
pub(super) fn first_record(text: &str, draft: &mut Draft) -> Result<Option<Record>, Error> {
    let mut heading: Option<Heading> = None;
    let mut rest = text;
    for (line, lines_before) in text.split_inclusive('\n').zip(0..) {
        if rle::is_header(line.trim()) {
            break;
        }
        match &heading {
            _ if is_empty_row(line.trim()) => {}
            Some(heading) if Heading::of(line).is_none() && heading.is_row(line) => {
                let mut rows = split_fields(rest, '\n');
                let first_row = rows.next().unwrap_or_default();
                if rows.any(|row| row.contains('!')) {
                    draft.warn(rle::SEVERAL);
                }
                draft.lines_before = lines_before;
                return heading.record(first_row, lines_before + 1).map(Some);
            }
            _ => heading = Heading::of(line),
        }
        rest = &rest[line.len()..];
    }
    Ok(None)
}
