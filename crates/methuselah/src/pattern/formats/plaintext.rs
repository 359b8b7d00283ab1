//! Reads and writes pictures made of characters: LifeWiki's `.cells`, and what programs print.

use super::draft::{Draft, MAX_BYTES, Placement, lines, strip_prefix_any_case};
use crate::error::{Error, excerpt};
use crate::pattern::{Cell, Pattern, Rect};

const LIVE_MARKS: &str = "O*oXx#@█■●";
const DEAD_MARKS: &str = ".·_-□";
/// This is put before a comment that would otherwise be read as the name or the rule.
const ESCAPE: &str = "!";

fn is_live(c: char) -> bool {
    LIVE_MARKS.contains(c)
}

fn is_dead(c: char) -> bool {
    DEAD_MARKS.contains(c)
}

fn is_mark(c: char) -> bool {
    is_live(c) || is_dead(c)
}

/// Whether a line has nothing but marks and spaces.
pub(super) fn is_row(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || is_mark(c))
}

/// Whether a line is one character five or more times, as a program rules off its output.
fn is_ruling(line: &str) -> bool {
    let fifth = line.chars().nth(4);
    fifth.is_some_and(|fifth| line.chars().all(|c| c == fifth))
}

/// Whether a line has a word of three letters or more. A line with `$` is more likely RLE.
fn has_word(line: &str) -> bool {
    let is_word = |word: &str| word.chars().count() > 2 && !word.chars().all(is_mark);
    !line.contains('$') && line.split(|c: char| !c.is_alphabetic()).any(is_word)
}

/// Whether a line may give the size of the picture, as `7x3` does.
fn is_size(line: &str) -> bool {
    const LONGEST_SIZE: usize = "65535x65535".len();

    let is_side = |word: &str| word.is_empty() || word.parse::<u16>().is_ok();
    line.len() <= LONGEST_SIZE && line.split([' ', ',', 'x', '×']).all(is_side)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Blank,
    /// A comment or a ruling.
    Comment,
    Row,
    /// A title, a caption or a damaged row.
    Other,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    kind: Kind,
    number: usize,
    /// It is not trimmed, since spaces may be dead cells.
    text: &'a str,
}

/// A text, with what it shows about the two marks that have a second meaning.
#[derive(Clone, Copy)]
struct Picture<'a> {
    text: &'a str,
    /// Whether `#` is a live cell, so that a row may start with it.
    draws_with_hash: bool,
    /// Whether `-` or `_` is a dead cell, so that a line of them is a row.
    draws_with_dashes: bool,
}

impl<'a> Picture<'a> {
    fn new(text: &'a str) -> Self {
        let rows = || {
            lines(text)
                .map(|(_, line)| line)
                .filter(|line| is_row(line))
        };
        let sure_rows = || rows().filter(|row| !row.starts_with('#'));
        let has_other_live_mark = sure_rows().any(|row| row.contains(is_live));
        Self {
            text,
            draws_with_hash: !has_other_live_mark || sure_rows().any(|row| row.contains('#')),
            draws_with_dashes: rows().any(|row| row.contains(['-', '_']) && row.contains(is_live)),
        }
    }

    fn kind_of(self, line: &str) -> Kind {
        let is_hash_comment = line.starts_with('#') && !(self.draws_with_hash && is_row(line));
        let may_be_ruling =
            line.starts_with('=') || (line.starts_with(['-', '_']) && !self.draws_with_dashes);
        if line.is_empty() {
            Kind::Blank
        } else if line.starts_with('!') || is_hash_comment || (may_be_ruling && is_ruling(line)) {
            Kind::Comment
        } else if is_row(line) {
            Kind::Row
        } else {
            Kind::Other
        }
    }

    fn lines(self) -> impl Iterator<Item = Line<'a>> {
        self.text.lines().zip(1..).map(move |(text, number)| Line {
            kind: self.kind_of(text.trim()),
            number,
            text,
        })
    }

    fn lines_of(self, kind: Kind) -> impl Iterator<Item = Line<'a>> {
        self.lines().filter(move |line| line.kind == kind)
    }

    /// The rows of cells, trimmed.
    fn rows(self) -> impl Iterator<Item = &'a str> {
        self.lines_of(Kind::Row).map(|line| line.text.trim())
    }

    /// Whether dead cells have a mark of their own, so that spaces are only layout.
    fn marks_dead_cells(self) -> bool {
        let shows_it =
            |row: &str| row.contains(is_dead) && (row.contains(is_live) || row.contains(' '));
        self.rows().any(shows_it)
    }

    /// Of two marks for live cells, one is more likely to be for dead cells, or for a frame.
    fn check_marks(self, draft: &mut Draft) -> Result<(), Error> {
        let is_used = |&mark: &char| self.rows().any(|row| row.contains(mark));
        let live_marks: Vec<char> = LIVE_MARKS.chars().filter(is_used).collect();
        let [one, other, ..] = live_marks[..] else {
            return Ok(());
        };
        let has_dead_mark = self.rows().any(|row| row.contains(is_dead));
        if live_marks.contains(&'#') || !has_dead_mark {
            return Err(Error::Pattern(format!(
                "the picture has both `{one}` and `{other}`, and either may mean a live cell; write \
                 O for a live one, and . for a dead one"
            )));
        }
        draft.warn(&format!(
            "both `{one}` and `{other}` were read as live cells"
        ));
        Ok(())
    }

    /// Whether any row has spaces other than one between each two cells.
    fn has_uneven_spaces(self) -> bool {
        let is_spaced_out = |row: &str| {
            let mut parts = row.split_whitespace();
            parts.all(|part| part.chars().count() == 1)
        };
        self.rows().any(|row| row.contains(' ')) && !self.rows().all(is_spaced_out)
    }
}

/// Whether the text has rows, and besides those only comments, titles and captions.
pub(super) fn is_picture(text: &str) -> bool {
    /// A size stands on one of this many lines at the top.
    const SIZE_LINES: usize = 3;

    let picture = Picture::new(text);
    let Some(first_row) = picture.lines_of(Kind::Row).next() else {
        return false;
    };
    if picture.lines_of(Kind::Other).next().is_none() {
        return true;
    }
    let is_title = |line: Line| {
        let is_at_top = line.number < first_row.number && line.number <= SIZE_LINES;
        has_word(line.text) || (is_at_top && is_size(line.text.trim()))
    };
    let is_sure_row = |row: &str| row.contains(is_live) && !is_ruling(row);
    picture.lines_of(Kind::Other).all(is_title) && picture.rows().any(is_sure_row)
}

/// Adds a row whose first cell is at `start`, and returns its length.
pub(super) fn read_row(
    row: impl Iterator<Item = char>,
    start: Cell,
    draft: &mut Draft,
) -> Result<i64, String> {
    let (left, y) = start;
    let mut length = 0;
    for c in row {
        if is_live(c) {
            draft.add((left + length, y))?;
        } else if c != ' ' && !is_dead(c) {
            return Err(format!(
                "`{}` is not a cell; write O or * for a live one, and . for a dead one",
                excerpt(&c.to_string())
            ));
        }
        length += 1;
    }
    Ok(length)
}

/// Whether the cells look as if each was printed two characters wide, so that it looks square: either
/// twice, or with a space after it.
fn seems_double_width(cells: &[Cell], are_spaces_dead: bool) -> bool {
    let [(first_x, _), _, _, ..] = *cells else {
        return false;
    };
    let is_in_step = |&(x, _): &Cell| (x - first_x) % 2 == 0;
    let is_twin = |two: &[Cell]| matches!(*two, [(x, y), next] if next == (x + 1, y));
    let are_doubled = cells.chunks(2).all(is_twin) && cells.iter().step_by(2).all(is_in_step);
    let are_spaced = are_spaces_dead && cells.iter().all(is_in_step);
    // A block is doubled too, and so is any other pattern that is two cells wide.
    let is_wide = cells.iter().any(|&(x, _)| x < first_x || x > first_x + 1);
    is_wide && (are_doubled || are_spaced)
}

fn read_comment(line: Line, draft: &mut Draft) -> Result<(), Error> {
    let text = line.text.trim();
    let comment = text.strip_prefix(['!', '#']).unwrap_or(text).trim();
    if let Some(name) = strip_prefix_any_case(comment, "Name:") {
        draft.name = Some(name.trim().into());
    } else if let Some(rule) = strip_prefix_any_case(comment, "Rule:") {
        draft.set_rule(rule, line.number)?;
    } else if !is_ruling(text) {
        draft.comment(comment.strip_prefix(ESCAPE).unwrap_or(comment));
    }
    Ok(())
}

/// Reads the comments and the rows, and returns the board that the rows cover, if there are any.
fn read_lines(picture: Picture, draft: &mut Draft) -> Result<Option<Rect>, Error> {
    let skips_spaces = picture.marks_dead_cells();
    let mut board: Option<Rect> = None;
    let mut y = 0;
    let mut first_caption = None;
    for line in picture.lines() {
        let has_begun = board.is_some();
        let is_text = || has_word(line.text) || (!has_begun && is_size(line.text.trim()));
        match line.kind {
            // Below the first row, a blank line is a dead row.
            Kind::Blank => y += i64::from(has_begun),
            Kind::Comment => read_comment(line, draft)?,
            Kind::Other if is_text() => {
                if has_begun && first_caption.is_none() {
                    first_caption = Some(line.number);
                }
                read_comment(line, draft)?;
            }
            Kind::Row | Kind::Other => {
                if let Some(caption) = first_caption {
                    let cause =
                        "there is text between the rows; put each picture in a file of its own";
                    return Err(Error::at_line(caption, cause));
                }
                let characters = line.text.trim_end_matches('\t').chars();
                let cells = characters.filter(|c| !(skips_spaces && c.is_whitespace()));
                let length = read_row(cells, (0, y), draft)
                    .map_err(|cause| Error::at_line(line.number, cause))?;
                y += 1;
                let width = board.map_or(0, Rect::width).max(length);
                board = Some(Rect::new((0, 0), width, y));
            }
        }
    }
    Ok(board)
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), Error> {
    let picture = Picture::new(text);
    picture.check_marks(draft)?;
    let marks_dead_cells = picture.marks_dead_cells();
    if marks_dead_cells && picture.has_uneven_spaces() {
        draft.warn("spaces inside the rows were skipped; write . for each dead cell");
    }
    let Some(board) = read_lines(picture, draft)? else {
        return Err(Error::Pattern(
            "there are only comments, and no rows of cells; the file may be truncated".into(),
        ));
    };
    let is_from_lifewiki = picture
        .rows()
        .any(|row| row.contains('O') && row.contains('.'));
    if !is_from_lifewiki && seems_double_width(&draft.cells, !marks_dead_cells) {
        draft.warn(
            "each character was read as a cell, but the picture may have two characters for each \
             cell; if so, remove every second character",
        );
    }
    draft.placement = Placement::Board(board);
    Ok(())
}

/// A comment as it is written after `!`, so that it is not taken for the name or the rule.
pub(super) fn escaped(comment: &str) -> String {
    let begins_with = |start| strip_prefix_any_case(comment.trim_start(), start).is_some();
    if ["Name:", "Rule:", ESCAPE].into_iter().any(begins_with) {
        format!("{ESCAPE}{comment}")
    } else {
        comment.to_owned()
    }
}

fn write_whole_grid(pattern: &Pattern, grid: Rect) -> String {
    let mut text = String::new();
    for (x, y) in grid.cells() {
        text.push(if pattern.contains((x, y)) { 'O' } else { '.' });
        if x == grid.right {
            text.push('\n');
        }
    }
    text
}

/// Writes the rows of a pattern, each up to its last live cell.
///
/// A picture is centred when it is read. So on a grid, a pattern that stands elsewhere is written
/// with the whole grid round it.
pub(super) fn write(pattern: &Pattern, grid: Option<Rect>) -> Result<String, Error> {
    if let Some(grid) = grid
        && pattern.centred() != *pattern
    {
        return Ok(write_whole_grid(pattern, grid));
    }
    if pattern.population() == 0 {
        return Ok(".\n".into());
    }
    let (left, top) = pattern.position();
    let rows = pattern.cells().chunk_by(|(_, y), (_, next_y)| y == next_y);
    // Every row takes two bytes, and one more for each cell before its last live one.
    let mut bytes = 2 * pattern.height();
    for row in rows.clone() {
        let (last_x, _) = row[row.len() - 1];
        bytes += (last_x - left) as u64;
    }
    if bytes > MAX_BYTES as u64 {
        return Err(Error::Pattern(format!(
            "as plaintext, this {}x{} box is over the size limit of {} MiB; use RLE or Life 1.06",
            pattern.width(),
            pattern.height(),
            MAX_BYTES >> 20
        )));
    }

    let mut text = String::new();
    let mut next_y = top;
    for row in rows {
        let (_, y) = row[0];
        text += &".\n".repeat((y - next_y) as usize);
        let mut next_x = left;
        for &(x, _) in row {
            text.extend(std::iter::repeat_n('.', (x - next_x) as usize));
            text.push('O');
            next_x = x + 1;
        }
        text.push('\n');
        next_y = y + 1;
    }
    Ok(text)
}
