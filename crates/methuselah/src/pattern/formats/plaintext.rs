//! Pictures made of characters: LifeWiki's `.cells`, and what programs print.

use super::draft::{Draft, MAX_BYTES, Placement, lines, strip_prefix_any_case};
use crate::error::{Error, excerpt};
use crate::pattern::{Cell, Pattern, Rect};

const ALIVE: &str = "O*oXx#@█■●";
const DEAD: &str = ".·_-□";

/// `#` starts a comment, unless the line is a row of a picture that is drawn with it.
fn is_comment(line: &str, draws_with_hash: bool) -> bool {
    line.starts_with('!') || (line.starts_with('#') && !(draws_with_hash && is_row(line)))
}

fn is_row(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || ALIVE.contains(c) || DEAD.contains(c))
}

fn draws_with_hash(text: &str) -> bool {
    let mut rows = lines(text).filter(|(_, line)| is_row(line));
    rows.all(|(_, line)| line.chars().all(|c| c == '#' || !ALIVE.contains(c)))
        && lines(text).all(|(_, line)| is_row(line) || line.starts_with('!'))
}

pub(super) fn is_picture(text: &str) -> bool {
    let hash = draws_with_hash(text);
    let mut rows = lines(text).filter(|(_, line)| !line.is_empty() && !is_comment(line, hash)).peekable();
    rows.peek().is_some() && rows.all(|(_, line)| is_row(line))
}

/// Adds a row that starts at `start`, and returns its length.
pub(super) fn read_row(row: impl Iterator<Item = char>, start: Cell, draft: &mut Draft) -> Result<i64, String> {
    let mut length = 0;
    for c in row {
        if ALIVE.contains(c) {
            draft.add((start.0 + length, start.1))?;
        } else if c != ' ' && !DEAD.contains(c) {
            return Err(format!(
                "`{}` is not a cell; write O or * for a live one, and . for a dead one",
                excerpt(&c.to_string())
            ));
        }
        length += 1;
    }
    Ok(length)
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), Error> {
    let hash = draws_with_hash(text);
    // Where dead cells have a mark of their own, spaces are only layout.
    let marks_dead = lines(text).any(|(_, line)| !is_comment(line, hash) && line.contains(|c| DEAD.contains(c)));
    let (mut y, mut size) = (0, (0, 0));
    for (number, raw) in (1..).zip(text.lines()) {
        let line = raw.trim();
        if is_comment(line, hash) {
            let comment = line[1..].trim();
            if let Some(name) = strip_prefix_any_case(comment, "Name:") {
                draft.name = Some(name.trim().into());
            } else if let Some(rule) = strip_prefix_any_case(comment, "Rule:") {
                draft.set_rule(rule, number)?;
            } else {
                draft.comment(comment);
            }
        } else if !line.is_empty() {
            let row = raw.trim_end().chars().filter(|c| !(marks_dead && c.is_whitespace()));
            let length = read_row(row, (0, y), draft).map_err(|cause| Error::at_line(number, cause))?;
            y += 1;
            size = (size.0.max(length), y);
        } else if y > 0 {
            y += 1;
        }
    }
    if y == 0 {
        return Err(Error::Pattern("there are only comments, and no rows of cells; the file may be truncated".into()));
    }
    draft.placement = Placement::Board(Rect::new((0, 0), size.0, size.1));
    Ok(())
}

pub(super) fn body(pattern: &Pattern) -> Result<String, Error> {
    let (left, top) = pattern.position();
    let rows = pattern.cells().chunk_by(|a, b| a.1 == b.1);
    let bytes: u64 = rows.clone().map(|row| (row[row.len() - 1].0 - left) as u64).sum::<u64>() + 2 * pattern.height();
    if bytes > MAX_BYTES as u64 {
        return Err(Error::Pattern(format!(
            "as plaintext, this {}x{} box is over the size limit of {} MiB; use RLE or Life 1.06",
            pattern.width(),
            pattern.height(),
            MAX_BYTES >> 20
        )));
    }
    let (mut text, mut y) = (String::new(), top);
    for row in rows {
        text += &".\n".repeat((row[0].1 - y) as usize);
        let mut x = left;
        for cell in row {
            text.extend(std::iter::repeat_n('.', (cell.0 - x) as usize).chain(['O']));
            x = cell.0 + 1;
        }
        text.push('\n');
        y = row[0].1 + 1;
    }
    Ok(if text.is_empty() { ".\n".into() } else { text })
}
