//! Lists of lists, as Python, numpy and JSON print them. They are read as data, and never run.

use super::draft::{Draft, Placement};
use super::table::{bad_value, cell_value, is_bit_string, refuse_elision};
use crate::error::Error;
use crate::pattern::Rect;

/// A line number, and a bracket or the text between brackets, commas and spaces.
type Token<'a> = (usize, &'a str);

fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    (1..).zip(text.lines()).flat_map(|(number, line)| {
        let mut rest = line.split('#').next().unwrap_or_default();
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches([' ', '\t', ',']);
            let end = rest.find(['[', ']', '(', ')', ' ', '\t', ',']).map_or(rest.len(), |end| end.max(1));
            let token;
            (token, rest) = rest.split_at(end);
            (!token.is_empty()).then_some((number, token))
        })
    })
}

fn opens(token: &str) -> bool {
    matches!(token, "[" | "(")
}

fn closes(token: &str) -> bool {
    matches!(token, "]" | ")")
}

fn unquote(token: &str) -> &str {
    token.trim_matches(['"', '\''])
}

/// A title such as "Acorn (7 cells)" above a table does not count.
pub(super) fn has_list(text: &str) -> bool {
    let mut triples = tokens(text).zip(tokens(text).skip(1)).zip(tokens(text).skip(2));
    triples.any(|(((_, first), (_, second)), (_, third))| {
        let is_value = |token| cell_value(unquote(token)).is_some() || is_bit_string(unquote(token));
        opens(first) && (opens(second) || (is_value(second) && (is_value(third) || first == "[")))
    })
}

/// Collects equally long rows.
struct Rows<'a> {
    draft: &'a mut Draft,
    width: Option<i64>,
    at: (i64, i64),
}

impl Rows<'_> {
    fn put(&mut self, alive: bool, line: usize) -> Result<(), Error> {
        if alive {
            self.draft.add(self.at).map_err(|cause| Error::at_line(line, cause))?;
        }
        self.at.0 += 1;
        Ok(())
    }

    fn end_row(&mut self, line: usize) -> Result<(), Error> {
        let (length, width) = (self.at.0, *self.width.get_or_insert(self.at.0));
        self.at = (0, self.at.1 + 1);
        let uneven =
            || Error::at_line(line, format!("this row has {length} cells and the first has {width}; make them equal"));
        if length == width { Ok(()) } else { Err(uneven()) }
    }

    /// Reads up to the bracket that closes a list of cells, or of strings that are each a row.
    fn read_list<'t>(&mut self, tokens: &mut impl Iterator<Item = Token<'t>>) -> Result<(), Error> {
        for (line, token) in tokens {
            if closes(token) {
                return if self.at.0 > 0 || self.width.is_none() { self.end_row(line) } else { Ok(()) };
            } else if opens(token) {
                return Err(Error::at_line(line, "list nesting is over the limit of 2 levels; give one list of rows"));
            } else if token != unquote(token) && is_bit_string(unquote(token)) {
                unquote(token).chars().try_for_each(|digit| self.put(digit == '1', line))?;
                self.end_row(line)?;
            } else {
                self.put(cell_value(unquote(token)).ok_or_else(|| bad_value(line, token))?, line)?;
            }
        }
        Err(truncated())
    }

    fn read_lists<'t>(&mut self, tokens: &mut impl Iterator<Item = Token<'t>>) -> Result<(), Error> {
        loop {
            match tokens.next().ok_or_else(truncated)? {
                (_, token) if opens(token) => self.read_list(tokens)?,
                (_, token) if closes(token) => return Ok(()),
                (line, _) => {
                    return Err(Error::at_line(line, "a value stands between the rows; give one list of rows"));
                }
            }
        }
    }
}

fn truncated() -> Error {
    Error::Pattern("the text ends inside a list, so it is truncated; get the whole grid".into())
}

/// The tokens, less the brackets of calls such as `np.array(...)`.
fn data(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    let (mut after_name, mut depth, mut calls) = (false, 0u32, 0u64);
    tokens(text).filter(move |&(_, token)| {
        let is_call = token == "(" && after_name;
        after_name = token.ends_with(|c: char| c.is_ascii_alphabetic()) && cell_value(token).is_none();
        if opens(token) {
            (depth, calls) = (depth.saturating_add(1), calls << 1 | u64::from(is_call));
        } else if closes(token) && depth > 0 {
            let closes_call = calls & 1 == 1;
            (depth, calls) = (depth - 1, calls >> 1);
            return !closes_call;
        }
        !is_call
    })
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), Error> {
    refuse_elision(text)?;
    // Beside a list of lists, a flat list is something else, such as the grid's size.
    let has_outer = data(text).zip(data(text).skip(1)).any(|((_, first), (_, second))| opens(first) && opens(second));
    let (mut rows, mut tokens) = (Rows { draft, width: None, at: (0, 0) }, data(text).peekable());
    while let Some((line, _)) = tokens.find(|&(_, token)| opens(token)) {
        if !has_outer {
            rows.read_list(&mut tokens)?;
        } else if tokens.peek().is_some_and(|&(_, token)| opens(token)) {
            if rows.width.is_some() {
                return Err(Error::at_line(line, "a second grid starts here; give one grid to a file"));
            }
            rows.read_lists(&mut tokens)?;
        }
    }
    let Some(width) = rows.width else {
        return Err(Error::Pattern("no list of 0 and 1 values was found; give one list of rows".into()));
    };
    if rows.at.1 == 1 {
        rows.draft.warn("the list has a single row; a flattened grid must be reshaped first");
    }
    rows.draft.placement = Placement::Board(Rect::new((0, 0), width, rows.at.1));
    Ok(())
}
