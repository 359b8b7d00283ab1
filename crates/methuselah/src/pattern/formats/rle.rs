//! Run-length encoding, with Golly's extensions.

use super::draft::{
    Draft, MAX_CELLS, MAX_COORDINATE, Placement, coordinates, lines, strip_prefix_any_case, too_far, too_many_cells,
};
use crate::error::{Error, excerpt};
use crate::pattern::{Cell, Pattern, Rect};
use std::fmt::Write;

/// The number after `name =`, and what follows it.
fn field<'a>(text: &'a str, name: &str) -> Option<(i64, &'a str)> {
    let value = strip_prefix_any_case(text, name)?.trim_start().strip_prefix('=')?.trim_start();
    let rest = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let number = &value[..value.len() - rest.len()];
    (!number.is_empty()).then(|| (number.parse().unwrap_or(0), rest.trim_start_matches([',', ' ', '\t'])))
}

fn header(line: &str) -> Option<(i64, i64, &str)> {
    let (width, rest) = field(line, "x")?;
    let (height, rest) = field(rest, "y")?;
    Some((width, height, rest))
}

pub(super) fn is_header(line: &str) -> bool {
    header(line).is_some()
}

/// Whether the text starts with cell data.
pub(super) fn is_bare(text: &str) -> bool {
    let mut data = lines(text).filter(|(_, line)| !line.starts_with('#')).flat_map(|(_, line)| line.chars());
    let mut runs = data.clone().take_while(|&c| c != '!');
    let is_run = |c: char| c.is_ascii_digit() || "bo$ \t".contains(c);
    let first_line =
        lines(text).map(|(_, line)| line).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    (runs.clone().all(is_run) && runs.any(|c| "bo$".contains(c)))
        || (first_line.contains(['$', '!'])
            && !first_line.starts_with('!')
            && first_line.starts_with(|c| is_run(c) || ".Axy".contains(c))
            && !first_line.contains([' ', ',', ';', '\t']))
        || (data.next() == Some('!') && data.next().is_none())
}

/// Reads runs across any number of lines.
#[derive(Default)]
struct Runs {
    origin: Cell,
    at: Cell,
    count: Option<i64>,
    closed: bool,
}

impl Runs {
    fn read(&mut self, line: &str, draft: &mut Draft) -> Result<(), String> {
        for c in line.chars() {
            let alive = match c {
                '0'..='9' => {
                    let count = self.count.unwrap_or(0) * 10 + i64::from(c as u8 - b'0');
                    if count > 2 * MAX_COORDINATE {
                        return Err(format!("a run count is too large: {}", too_far()));
                    }
                    self.count = Some(count);
                    continue;
                }
                ' ' | '\t' => continue,
                '!' if self.count.is_some() => {
                    return Err("the data ends with a count that has no b, o or $ after it".into());
                }
                '!' => {
                    self.closed = true;
                    return Ok(());
                }
                'b' | '.' | '$' => false,
                'o' | 'x' | 'y' | 'z' => true,
                'A'..='X' => draft.is_alive(u64::from(c as u8 - b'A') + 1)?,
                _ => {
                    return Err(format!(
                        "`{}` is not RLE; cell data holds counts, b, o, $ and a closing !",
                        excerpt(&c.to_string())
                    ));
                }
            };
            let (count, (x, y)) = (self.count.take().unwrap_or(1), self.at);
            if count == 0 {
                return Err("a run count is 0; counts start at 1".into());
            }
            if alive && count > MAX_CELLS as i64 {
                return Err(format!("with a run count of {count}, {}", too_many_cells()));
            }
            if alive {
                (x..x + count).try_for_each(|x| draft.add((self.origin.0 + x, self.origin.1 + y)))?;
            }
            self.at = if c == '$' { (0, y + count) } else { (x + count, y) };
            if self.at.0.max(self.at.1) > 4 * MAX_COORDINATE {
                return Err(too_far());
            }
        }
        Ok(())
    }

    fn check_end(&self) -> Result<(), String> {
        self.count
            .map_or(Ok(()), |_| Err("the data ends after a count, so it is truncated; get the whole pattern".into()))
    }
}

pub(crate) fn read_bare(text: &str) -> Result<Pattern, Error> {
    if text.trim().is_empty() {
        return Err(Error::Pattern("the RLE is empty; a pattern with no cells is written `!`".into()));
    }
    let (mut draft, mut runs) = (Draft::default(), Runs::default());
    for line in text.lines() {
        if !runs.closed {
            runs.read(line, &mut draft).map_err(Error::Pattern)?;
        }
    }
    runs.check_end().map_err(Error::Pattern)?;
    Ok(Pattern::of(draft.cells))
}

fn read_comment(line: &str, number: usize, runs: &mut Runs, draft: &mut Draft) -> Result<(), Error> {
    if let Some(fields) = line.strip_prefix("#CXRLE") {
        if let Some((_, position)) = fields.split_once("Pos") {
            let position =
                position.split(char::is_alphabetic).next().unwrap_or_default().trim_start_matches([' ', '=']);
            runs.origin = coordinates(position).map_err(|cause| Error::at_line(number, cause))?;
            draft.placement = Placement::Fixed;
        }
    } else if let Some(rule) = line.strip_prefix("#r ") {
        draft.set_rule(rule, number)?;
    } else if let Some(name) = line.strip_prefix("#N ") {
        draft.name = Some(name.trim().into());
    } else if let Some(text) = ["#C", "#c", "#O", "#D", "# "].iter().find_map(|tag| line.strip_prefix(tag)) {
        draft.comment(text);
    }
    Ok(())
}

/// Reads what follows the size in a header. Returns any cell data that was pasted onto the same line.
fn read_rule<'a>(rest: &'a str, number: usize, draft: &mut Draft) -> Result<&'a str, Error> {
    let Some(rule) = strip_prefix_any_case(rest, "rule") else { return Ok(rest) };
    let rule = rule.trim_start_matches([' ', '\t', '=']);
    let (rule, data) = rule.split_once(' ').filter(|(_, data)| data.contains(['$', '!'])).unwrap_or((rule, ""));
    draft.set_rule(rule.trim_end_matches([',', ';']), number)?;
    Ok(data)
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), Error> {
    let header_line = lines(text).find(|(_, line)| is_header(line)).map_or(0, |(number, _)| number);
    let (mut runs, mut last) = (Runs::default(), 1);
    for (number, line) in lines(text) {
        let mut data = line;
        if runs.closed {
            if is_header(line) {
                draft.warn("there are several patterns, and only the first was read");
            }
            continue;
        } else if line.starts_with('#') {
            if draft.cells.is_empty() {
                read_comment(line, number, &mut runs, draft)?;
            }
            continue;
        } else if number < header_line || line.is_empty() {
            continue;
        } else if let Some((width, height, rest)) = header(line).filter(|_| number == header_line) {
            if draft.placement != Placement::Fixed
                && [width, height].iter().all(|side| (1..=MAX_COORDINATE).contains(side))
            {
                draft.placement = Placement::Header(Rect::new((0, 0), width, height));
            }
            data = read_rule(rest, number, draft)?;
        }
        runs.read(data, draft).map_err(|cause| Error::at_line(number, cause))?;
        last = number;
    }
    runs.check_end().map_err(|cause| Error::at_line(last, cause))?;
    if !runs.closed && runs.at == (0, 0) {
        return Err(Error::at_line(
            last,
            "the file ends before any cell data, so it is truncated; get the whole pattern",
        ));
    }
    if !runs.closed {
        draft.warn("the RLE has no closing `!`, so it may be cut short");
    }
    Ok(())
}

/// The cell data, in lines of at most `line_length` characters.
pub(crate) fn body(pattern: &Pattern, line_length: usize) -> String {
    let (mut text, mut line_start) = (String::new(), 0);
    let mut put = |count: i64, tag: char| {
        let start = text.len();
        match count {
            0 => return,
            1 => {}
            2..=9 => text.push(char::from(b'0' + count as u8)),
            _ => write!(text, "{count}").expect("a String takes any text"),
        }
        text.push(tag);
        if text.len() - line_start > line_length {
            text.insert(start, '\n');
            line_start = start + 1;
        }
    };
    let (left, top) = pattern.position();
    let mut at = (left, top);
    for run in pattern.cells().chunk_by(|a, b| (a.0 + 1, a.1) == *b) {
        let (x, y) = run[0];
        put(y - at.1, '$');
        put(x - if y == at.1 { at.0 } else { left }, 'b');
        put(run.len() as i64, 'o');
        at = (x + run.len() as i64, y);
    }
    put(1, '!');
    text
}
