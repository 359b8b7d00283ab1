//! Follows the brackets of a text, and collects its rows of numbers.
//!
//! It knows no language in particular. Every kind of bracket is a list, a call such as
//! `np.array(...)` stands for what is in it, and `key: value` or `key = value` is a field.

use super::super::coordinates::{Axis, is_state_name};
use super::super::draft::{Draft, MAX_CELLS};
use super::super::values::{is_bit_string, not_a_cell, state};
use super::tokens::{Token, tokens};
use crate::error::Error;
use std::iter::Peekable;

const MAX_DEPTH: usize = 8;
const MAX_LISTS: usize = 2 * MAX_CELLS;

/// A list of numbers. It may be a row of a grid, the coordinates of a cell, or a whole flat grid.
#[derive(Default)]
pub(super) struct Row<'a> {
    pub line: usize,
    pub values: Vec<i64>,
    /// The places in `values` before which a semicolon or a line end stands.
    pub breaks: Vec<usize>,
    /// Whether the values are surely the coordinates of a cell, as when they are named x and y.
    pub is_cell: bool,
    /// The first token that is no number.
    pub first_fault: Option<Token<'a>>,
}

/// All the rows of a text.
#[derive(Default)]
pub(super) struct Lists<'a> {
    /// The lists of rows.
    pub grids: Vec<Vec<Row<'a>>>,
    /// The rows that are in no such list.
    pub loose_rows: Vec<Row<'a>>,
}

/// What a token, or a pair of brackets, stands for in the list round it.
enum Item<'a> {
    Value(Token<'a>),
    Row(Row<'a>),
    Nothing,
}

/// What stands between two brackets.
#[derive(Default)]
struct List<'a> {
    /// The values that are directly in it.
    own: Row<'a>,
    last_value: Token<'a>,
    /// The rows that are directly in it.
    rows: Vec<Row<'a>>,
    /// Its field that is named as the x axis.
    x: Option<i64>,
    /// Its field that is named as the y axis.
    y: Option<i64>,
    /// Whether it has a field which says that its cell is dead.
    is_dead: bool,
}

impl<'a> List<'a> {
    fn push_value(&mut self, token: Token<'a>) {
        let is_quoted = token.text != token.unquoted();
        if is_quoted && is_bit_string(token.unquoted()) {
            let digits = token.unquoted().chars();
            self.rows.push(Row {
                line: token.line,
                values: digits.map(|digit| i64::from(digit == '1')).collect(),
                ..Row::default()
            });
            return;
        }
        let own = &mut self.own;
        let is_break = token.text == ";" || token.line > self.last_value.line;
        if is_break && own.values.len() > own.breaks.last().copied().unwrap_or(0) {
            own.breaks.push(own.values.len());
        }
        match token.value() {
            Some(value) => own.values.push(value),
            None if token.text == ";" || own.first_fault.is_some() => {}
            None => own.first_fault = Some(token),
        }
        self.last_value = token;
    }

    /// Takes `key: value`, where both are plain values.
    fn push_field(&mut self, key: Token, value: Token, draft: &mut Draft) -> Result<(), Error> {
        let name = key.unquoted().to_lowercase();
        if let Some(pair) = key.quoted_pair() {
            let Some(is_alive) = state(value.unquoted()) else {
                return Err(not_a_cell(value.line, value.text));
            };
            if is_alive {
                self.rows.push(Row {
                    line: value.line,
                    values: pair.into(),
                    is_cell: true,
                    ..Row::default()
                });
            }
        } else if name == "rule" {
            draft.set_rule(value.unquoted(), value.line)?;
        } else if is_state_name(&name) {
            self.is_dead = value.means_dead();
        } else if Axis::named(&name) == Some(Axis::X) {
            self.x = value.value();
        } else if Axis::named(&name) == Some(Axis::Y) {
            self.y = value.value();
        }
        Ok(())
    }

    /// What the list stands for, now that it has closed. A list of rows goes to `grids`.
    fn into_item(self, is_call: bool, grids: &mut Vec<Vec<Row<'a>>>) -> Result<Item<'a>, Error> {
        let Self { own, mut rows, .. } = self;
        if let (Some(x), Some(y)) = (self.x, self.y) {
            let cell = Row {
                values: vec![x, y],
                is_cell: true,
                ..own
            };
            return Ok(if self.is_dead {
                Item::Nothing
            } else {
                Item::Row(cell)
            });
        }
        if rows.is_empty() {
            return Ok(match own.values.len() {
                0 => Item::Nothing,
                // It is a number in a wrapper, such as `np.int64(3)`.
                1 if is_call => Item::Value(self.last_value),
                _ => Item::Row(own),
            });
        }
        // A pair may stand with its state, as in `((3, 2), True)`.
        let has_one_pair = rows.len() == 1 && rows[0].values.len() == 2;
        match own.values[..] {
            [0] if has_one_pair => Ok(Item::Nothing),
            [1] if has_one_pair => Ok(Item::Row(Row {
                is_cell: true,
                ..rows.remove(0)
            })),
            _ if is_call && rows.len() == 1 => Ok(Item::Row(rows.remove(0))),
            [] => {
                grids.push(rows);
                Ok(Item::Nothing)
            }
            _ => Err(Error::at_line(
                own.line,
                "there is a value between the rows; give one list of rows",
            )),
        }
    }
}

struct Parser<'a, 'd, Tokens: Iterator> {
    tokens: Peekable<Tokens>,
    draft: &'d mut Draft,
    found: Lists<'a>,
    list_count: usize,
}

impl<'a, Tokens: Iterator<Item = Token<'a>>> Parser<'a, '_, Tokens> {
    /// Reads the item that starts with `token`, which is inside `depth` brackets.
    fn item(&mut self, token: Token<'a>, depth: usize) -> Result<Item<'a>, Error> {
        let is_name =
            token.text.starts_with(|c: char| c.is_ascii_alphabetic()) && token.value().is_none();
        let opens_call = |next: &Token| next.text == "(" && next.line == token.line;
        let is_call = is_name && self.tokens.next_if(opens_call).is_some();
        if !is_call && !token.opens() {
            return Ok(Item::Value(token));
        }
        if depth == MAX_DEPTH {
            let cause = format!("list nesting is over the limit of {MAX_DEPTH} levels");
            return Err(Error::at_line(token.line, cause));
        }
        let list = self.list(token.line, depth + 1)?;
        self.list_count += 1;
        if self.list_count > MAX_LISTS {
            let cause = "the number of rows is over the limit";
            return Err(Error::at_line(token.line, cause));
        }
        list.into_item(is_call, &mut self.found.grids)
    }

    /// Reads the value of a field, if `:` or `=` comes next.
    fn field_value(&mut self, depth: usize) -> Result<Option<Item<'a>>, Error> {
        let is_assignment = |next: &Token| matches!(next.text, ":" | "=");
        if self.tokens.next_if(is_assignment).is_none() {
            return Ok(None);
        }
        match self.tokens.next() {
            Some(token) => self.item(token, depth).map(Some),
            None => Ok(None),
        }
    }

    /// Reads up to the closing bracket. At depth 0 there is none, and it reads to the end.
    fn list(&mut self, line: usize, depth: usize) -> Result<List<'a>, Error> {
        let is_in_brackets = depth > 0;
        let mut list = List::default();
        list.own.line = line;
        while let Some(token) = self.tokens.next() {
            if token.closes() && is_in_brackets {
                return Ok(list);
            }
            let item = self.item(token, depth)?;
            let field_value = self.field_value(depth)?;
            let loose_rows = &mut self.found.loose_rows;
            match (item, field_value) {
                (Item::Value(key), Some(Item::Value(value))) => {
                    list.push_field(key, value, self.draft)?;
                }
                (_, Some(Item::Row(row))) => loose_rows.push(row),
                // This is a dead cell in a dictionary from coordinates to states.
                (Item::Row(_), Some(Item::Value(value))) if value.means_dead() => {}
                (Item::Row(row), _) if is_in_brackets => list.rows.push(row),
                (Item::Row(row), _) => loose_rows.push(row),
                (Item::Value(value), None) if is_in_brackets => list.push_value(value),
                // This is the state of the pair before it, as in `(3, 2), False`.
                (Item::Value(value), None) if value.means_dead() => {
                    loose_rows.pop_if(|row| row.line == value.line && row.values.len() == 2);
                }
                _ => {}
            }
        }
        if is_in_brackets {
            return Err(Error::Pattern(
                "the text ends inside a list, so it is truncated; get the whole grid".into(),
            ));
        }
        Ok(list)
    }
}

/// Collects the rows of a text. Any field `rule` goes to the draft.
pub(super) fn parse<'a>(text: &'a str, draft: &mut Draft) -> Result<Lists<'a>, Error> {
    let mut parser = Parser {
        tokens: tokens(text).peekable(),
        draft,
        found: Lists::default(),
        list_count: 0,
    };
    parser.list(1, 0)?;
    Ok(parser.found)
}
