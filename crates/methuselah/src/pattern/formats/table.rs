//! Reads and writes grids of 0 and 1, as spreadsheets, pandas and `numpy.savetxt` have them.

mod layout;
mod separator;

use super::coordinates;
use super::draft::{Draft, MAX_BYTES, Placement, lines};
use super::values::{
    cell_value, flat_list, not_a_cell, refuse_elision, warn_if_flat, whole_number,
};
use crate::error::Error;
use crate::pattern::{Pattern, Rect};
use layout::{Table, is_comment};

/// The numbers of a line that may give the size of the board, such as `80 60`.
fn sides_in(line: &str) -> Option<Vec<i64>> {
    /// A program may print a third number beside the size.
    const MOST_NUMBERS: usize = 3;

    let words = line.split([' ', ',', ';', '\t']);
    let mut sides = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        if word.starts_with('0') || sides.len() == MOST_NUMBERS {
            return None;
        }
        sides.push(i64::from(word.parse::<u16>().ok()?));
    }
    sides.iter().any(|&side| side > 1).then_some(sides)
}

/// The text with its first one or two lines of numbers as comments, if those give the size of the
/// grid below them.
fn without_size(text: &str) -> Option<String> {
    let is_numbers =
        |line: &str| !line.is_empty() && !line.contains(char::is_alphabetic) && !is_comment(line);
    let mut sides = Vec::new();
    let mut size_lines = Vec::new();
    for (number, line) in lines(text).filter(|(_, line)| is_numbers(line)).take(2) {
        sides.extend(sides_in(line)?);
        size_lines.push(number);

        let mut rest = String::new();
        for (line, number) in text.lines().zip(1..) {
            rest.push_str(if size_lines.contains(&number) {
                "#"
            } else {
                line
            });
            rest.push('\n');
        }
        let mut trial = Draft::default();
        if read_grid(&rest, &mut trial).is_ok()
            && let Placement::Board(board) = trial.placement
            && sides.contains(&board.width())
            && sides.contains(&board.height())
        {
            return Some(rest);
        }
    }
    None
}

/// Reads a grid, or a list of coordinates, which is also a table of numbers.
pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), Error> {
    refuse_elision(text)?;
    if let Some(grid) = without_size(text) {
        return read_grid(&grid, draft);
    }
    if coordinates::read_lines(text, draft)? {
        return Ok(());
    }
    read_grid(text, draft)
}

/// Whether a line has nothing at all, not even empty fields.
fn is_gap(line: &str) -> bool {
    line.trim_matches(' ').is_empty()
}

/// Refuses a table that is one long row of whole numbers, not all of which are 0 and 1.
fn refuse_flat_list(table: &Table, first_line: usize) -> Result<(), Error> {
    let mut rows = table.rows(first_line).filter(|(_, line)| !is_gap(line));
    let (Some((number, line)), None) = (rows.next(), rows.next()) else {
        return Ok(());
    };
    let fields = || table.filled_fields(line);
    let is_flat_list = fields().count() > 3
        && fields().all(|field| whole_number(field).is_some())
        && fields().any(|field| cell_value(field).is_none());
    if is_flat_list {
        return Err(flat_list(number));
    }
    Ok(())
}

fn read_grid(text: &str, draft: &mut Draft) -> Result<(), Error> {
    let table = Table::new(text);
    let Some(start) = table.start() else {
        return Err(Error::Pattern(
            "no pattern was found; the formats are RLE, plaintext, Life 1.05 and 1.06, macrocell, \
             apgcode, rows of 0 and 1, and lists of coordinates"
                .into(),
        ));
    };
    refuse_flat_list(&table, start.line)?;
    let rows = || table.rows(start.line).map(|(_, line)| line);
    let mut neighbours = rows().zip(rows().skip(1));
    let is_double_spaced = neighbours.all(|(above, below)| is_gap(above) || is_gap(below));
    let mut fields = rows().flat_map(|line| table.filled_fields(line));
    let has_zeros = fields.any(|field| cell_value(field) == Some(false));

    let mut width = 0;
    let mut y = 0;
    for (number, line) in table.rows(start.line) {
        if is_gap(line) {
            if has_zeros && !is_double_spaced {
                draft.warn("blank lines inside the grid were skipped; write a dead row as zeros");
            } else if !is_double_spaced {
                // Where dead cells are left empty, a blank line is how a dead row looks.
                y += 1;
            }
            continue;
        }
        let cells = table.fields(line).skip(usize::from(start.has_row_labels));
        let length = add_row(cells, y, number, draft)?;
        if has_zeros && y > 0 && length != width {
            draft.warn(
                "the rows differ in length, so the file may be cut short; missing cells were \
                 taken as dead",
            );
        }
        width = width.max(length);
        y += 1;
    }
    let board = Rect::new((0, 0), width, y);
    warn_if_flat(board, draft);
    draft.placement = Placement::Board(board);
    Ok(())
}

/// Adds the live cells of row `y`, and returns its length. An empty field is a dead cell.
fn add_row<'a>(
    fields: impl Iterator<Item = &'a str>,
    y: i64,
    line: usize,
    draft: &mut Draft,
) -> Result<i64, Error> {
    let mut x = 0;
    for field in fields {
        match cell_value(field) {
            Some(true) => draft.add_on_line((x, y), line)?,
            None if !field.is_empty() => return Err(not_a_cell(line, field)),
            _ => {}
        }
        x += 1;
    }
    Ok(x)
}

/// Writes the whole `grid`, or without one the pattern's bounding box.
pub(super) fn write(pattern: &Pattern, grid: Option<Rect>) -> Result<String, Error> {
    /// A cell takes a digit, and a comma or a line end.
    const BYTES_PER_CELL: i64 = 2;

    let area = grid.or(pattern.bounds()).unwrap_or(Rect::at((0, 0)));
    if area.width().saturating_mul(area.height()) > MAX_BYTES as i64 / BYTES_PER_CELL {
        return Err(Error::Pattern(format!(
            "as CSV, this {}x{} box is over the size limit of {} MiB; use RLE or Life 1.06",
            area.width(),
            area.height(),
            MAX_BYTES >> 20
        )));
    }
    let mut live_cells = pattern.iter().peekable();
    let mut text = String::new();
    for (x, y) in area.cells() {
        let is_alive = live_cells.next_if_eq(&(x, y)).is_some();
        text.push(if is_alive { '1' } else { '0' });
        text.push(if x == area.right { '\n' } else { ',' });
    }
    Ok(text)
}
