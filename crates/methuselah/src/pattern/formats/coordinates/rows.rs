//! Divides a list of coordinates into its lines, and those into their fields.

use super::super::values::{
    DELIMITERS, is_spreadsheet_error, split_outside_quotes, state, whole_number,
};
use super::pairs::Pair;
use crate::error::{Error, excerpt};

/// The marks that may stand round a field, and are no part of it.
const WRAPPERS: [char; 7] = ['"', '\'', '(', ')', '[', ']', ' '];

/// A line that is neither blank nor a ruling.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub line: usize,
    pub text: &'a str,
}

impl Row<'_> {
    pub fn has_number(&self) -> bool {
        words(self.text).any(|word| whole_number(word).is_some())
    }

    /// Reads two of the row's fields as coordinates.
    pub fn pair(&self, x: &str, y: &str) -> Result<Pair, Error> {
        Ok(Pair {
            line: self.line,
            x: self.coordinate(x)?,
            y: self.coordinate(y)?,
        })
    }

    fn coordinate(&self, field: &str) -> Result<i64, Error> {
        whole_number(field).ok_or_else(|| {
            let what = match field {
                "" => "an empty field".into(),
                _ => format!("`{}`", excerpt(field)),
            };
            self.error(&format!(
                "{what} is not a whole number, which each coordinate must be; correct the line, or remove it"
            ))
        })
    }

    /// Reads one of the row's fields as the state of its cell.
    pub fn is_alive(&self, field: &str) -> Result<bool, Error> {
        state(field).ok_or_else(|| {
            self.error(&format!(
                "`{}` is not a state; write 1 for a live cell, and 0 for a dead one",
                excerpt(field)
            ))
        })
    }

    pub fn error(&self, cause: &str) -> Error {
        Error::at_line(self.line, cause)
    }
}

/// Each line keeps any tabs at its ends, since those stand for empty fields.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = Row<'_>> + Clone {
    let is_ruling = |word: &str| word.chars().all(|c| "-=+".contains(c));
    let rows = text.lines().zip(1..).map(|(text, line)| Row {
        line,
        text: text.trim_matches(' '),
    });
    rows.filter(move |row| !words(row.text).all(is_ruling))
}

/// What stands between any of the marks that can divide numbers.
pub(in super::super) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let divides = |c| DELIMITERS.contains(&c) || WRAPPERS.contains(&c) || c == ':';
    line.split(divides).filter(|word| !word.is_empty())
}

/// The fields between one `delimiter` and the next, empty ones included. With no delimiter, spaces
/// divide the fields.
pub(super) fn fields(line: &str, delimiter: Option<char>) -> Vec<&str> {
    let divides = |c: char| match delimiter {
        Some(delimiter) => c == delimiter,
        None => c.is_whitespace(),
    };
    split_outside_quotes(line, divides)
        .filter(|field| delimiter.is_some() || !field.is_empty())
        .map(|field| field.trim_matches(WRAPPERS))
        .collect()
}

/// A row that starts with a spreadsheet's error, such as `#N/A`, is not a comment.
pub(super) fn is_comment(line: &str) -> bool {
    let is_value = |word| is_spreadsheet_error(word) || whole_number(word).is_some();
    let is_damaged_row = match line.split_once(DELIMITERS) {
        Some((first, _)) => is_spreadsheet_error(first.trim()) && !first.trim().contains(' '),
        None => {
            words(line).next().is_some_and(is_spreadsheet_error)
                && words(line).count() > 1
                && words(line).all(is_value)
        }
    };
    (line.starts_with('#') && !is_damaged_row) || line.starts_with("//")
}
