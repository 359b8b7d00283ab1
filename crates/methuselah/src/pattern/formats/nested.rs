//! Reads lists in brackets, of rows or of coordinates, as Python, numpy, JSON, MATLAB, Java and C
//! write them. They are read as data, and never run.

mod parser;
mod tokens;

use super::coordinates::{self, Pair};
use super::draft::{Draft, Placement};
use super::values::{flat_list, not_a_cell, refuse_elision, warn_if_flat};
use crate::error::Error;
use crate::pattern::Rect;
use parser::{Lists, Row};

pub(super) use tokens::has_list;

/// The rows of one flat list. It has several if semicolons or line ends divide it into equal parts.
fn laid_out(list: Row) -> Vec<Row> {
    let length = list.values.len();
    let Some(&width) = list.breaks.first() else {
        return vec![list];
    };
    let inner_breaks = list.breaks.iter().copied().filter(|&end| end < length);
    let is_even = length.is_multiple_of(width) && inner_breaks.eq((width..length).step_by(width));
    if !is_even {
        return vec![list];
    }
    let row_of = |values: &[i64]| Row {
        values: values.into(),
        breaks: Vec::new(),
        ..list
    };
    list.values.chunks(width).map(row_of).collect()
}

/// The one list of rows that is the pattern.
fn rows_of_pattern(lists: Lists<'_>) -> Result<Vec<Row<'_>>, Error> {
    let Lists {
        mut grids,
        mut loose_rows,
    } = lists;
    if let Some(second) = grids.get(1) {
        let cause = "a second grid starts here; put each grid in a file of its own";
        return Err(Error::at_line(second[0].line, cause));
    }
    // Beside a list of lists, a flat list is something else, such as the size of the grid.
    if let Some(grid) = grids.pop() {
        return Ok(grid);
    }
    match loose_rows.len() {
        0 => Err(Error::Pattern(
            "no list of cells was found; give one list of rows or of pairs".into(),
        )),
        1 => Ok(laid_out(loose_rows.remove(0))),
        _ => Ok(loose_rows),
    }
}

/// The live cells, if each row is a pair of coordinates, or each is a pair and its state.
fn as_coordinates(rows: &[Row], draft: &mut Draft) -> Option<Vec<Pair>> {
    let width = rows[0].values.len();
    let mut all = Vec::new();
    let mut alive = Vec::new();
    for row in rows {
        let ([x, y] | [x, y, 0 | 1]) = row.values[..] else {
            return None;
        };
        if row.values.len() != width {
            return None;
        }
        let line = row.line;
        let pair = Pair { line, x, y };
        all.push(pair);
        if row.values.get(2) != Some(&0) {
            alive.push(pair);
        }
    }
    let are_coordinates = if width == 2 {
        rows[0].is_cell || coordinates::are_coordinates(&all, draft)
    } else {
        all.len() > 3 && !all.iter().all(Pair::is_binary)
    };
    are_coordinates.then_some(alive)
}

fn add_grid(rows: &[Row], draft: &mut Draft) -> Result<(), Error> {
    let width = rows[0].values.len();
    for (row, y) in rows.iter().zip(0..) {
        let length = row.values.len();
        if length != width {
            let cause = format!(
                "this row has {length} cells and the first has {width}; give every row the same length"
            );
            return Err(Error::at_line(row.line, cause));
        }
        for (value, x) in row.values.iter().zip(0..) {
            match value {
                0 => {}
                1 => draft.add_on_line((x, y), row.line)?,
                _ if rows.len() == 1 => return Err(flat_list(row.line)),
                _ => return Err(not_a_cell(row.line, &value.to_string())),
            }
        }
    }
    let board = Rect::new((0, 0), width as i64, rows.len() as i64);
    warn_if_flat(board, draft);
    draft.placement = Placement::Board(board);
    Ok(())
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), Error> {
    refuse_elision(text)?;
    let rows = rows_of_pattern(parser::parse(text, draft)?)?;
    if let Some(token) = rows.iter().find_map(|row| row.first_fault) {
        return Err(not_a_cell(token.line, token.text));
    }
    match as_coordinates(&rows, draft) {
        Some(pairs) => coordinates::add_all(&pairs, draft),
        None => add_grid(&rows, draft),
    }
}
