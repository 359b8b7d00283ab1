//! Reads RLE (run-length encoding) with Golly's extensions: its comments, its header, and the lines
//! that hold its runs.

use super::draft::{Draft, MAX_COORDINATE, Placement, coordinates, lines, strip_prefix_any_case};
use super::runs::Runs;
use crate::error::Error;
use crate::pattern::Rect;

pub(super) const SEVERAL: &str = "there are several patterns, and only the first was read";

/// The tags of the lines that are free text: comments, the author and a description.
const COMMENT_TAGS: [&str; 4] = ["#C", "#c", "#O", "#D"];

/// A line such as `x = 3, y = 3, rule = B3/S23`.
struct Header<'a> {
    width: i64,
    height: i64,
    /// What follows the size.
    rest: &'a str,
}

/// Takes `name = number` from the start of the text. A number that cannot be a size gives 0.
fn take_field(text: &mut &str, name: &str) -> Option<i64> {
    let after_name = strip_prefix_any_case(text, name)?.trim_start();
    let value = after_name.strip_prefix('=')?.trim_start();
    let rest = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let number = &value[..value.len() - rest.len()];
    if number.is_empty() {
        return None;
    }
    *text = rest.trim_start_matches([',', ' ', '\t']);
    Some(number.parse().unwrap_or(0))
}

impl<'a> Header<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let mut rest = line;
        let width = take_field(&mut rest, "x")?;
        let height = take_field(&mut rest, "y")?;
        Some(Self {
            width,
            height,
            rest,
        })
    }

    /// Reads the rule, if there is one. Returns any cell data that was pasted onto the same line.
    fn read_rule(&self, line_number: usize, draft: &mut Draft) -> Result<&'a str, Error> {
        let Some(after_name) = strip_prefix_any_case(self.rest, "rule") else {
            return Ok(self.rest);
        };
        let mut rule = after_name.trim_start_matches([' ', '\t', '=']);
        let mut data = "";
        if let Some((first_word, rest)) = rule.split_once(' ')
            && rest.contains(['$', '!'])
        {
            rule = first_word;
            data = rest;
        }
        draft.set_rule(rule.trim_end_matches([',', ';']), line_number)?;
        Ok(data)
    }

    fn board(&self) -> Option<Rect> {
        let is_side = |side| (1..=MAX_COORDINATE).contains(&side);
        let has_size = is_side(self.width) && is_side(self.height);
        has_size.then(|| Rect::new((0, 0), self.width, self.height))
    }
}

pub(super) fn is_header(line: &str) -> bool {
    Header::of(line).is_some()
}

pub(super) fn is_header_with_rule(line: &str) -> bool {
    Header::of(line).is_some_and(|header| strip_prefix_any_case(header.rest, "rule").is_some())
}

/// Whether the text starts with cell data, after any comments.
pub(super) fn is_bare(text: &str) -> bool {
    let data_lines = lines(text)
        .map(|(_, line)| line)
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let data = data_lines.clone().flat_map(str::chars);
    let is_run_character = |c: char| c.is_ascii_digit() || "bo$ \t".contains(c);

    let mut runs = data.clone().take_while(|&c| c != '!');
    let is_sound = runs.clone().all(is_run_character) && runs.any(|c| "bo$".contains(c));

    // Damaged data, and data with other letters for its states, must still reach this reader.
    let first_line = data_lines.clone().next().unwrap_or_default();
    let looks_like_data = first_line.contains(['$', '!'])
        && first_line.starts_with(|c| is_run_character(c) || ".Axy".contains(c))
        && !first_line.contains([' ', ',', ';', '\t']);

    let is_empty_pattern = data.eq(['!']);
    is_sound || looks_like_data || is_empty_pattern
}

fn starts_pattern(line: &str) -> bool {
    is_header(line) || (line.contains(['o', '$']) && line.contains(['$', '!']) && is_bare(line))
}

/// Reads cell data that has no comments and no header.
pub(super) fn read_data(text: &str) -> Result<Draft, Error> {
    if text.trim().is_empty() {
        return Err(Error::Pattern(
            "the RLE is empty; a pattern with no cells is written `!`".into(),
        ));
    }
    let mut draft = Draft::default();
    let mut runs = Runs::default();
    for line in text.lines() {
        let after_pattern = if runs.is_closed {
            line
        } else {
            runs.read(line, &mut draft).map_err(Error::Pattern)?
        };
        if starts_pattern(after_pattern.trim()) {
            draft.warn(SEVERAL);
        }
    }
    runs.finish(&mut draft).map_err(Error::Pattern)?;
    draft.placement = Placement::Board(runs.board());
    Ok(draft)
}

fn comment_text(line: &str) -> Option<&str> {
    let mut tags = COMMENT_TAGS.iter().chain(&["# "]);
    tags.find_map(|tag| line.strip_prefix(tag))
}

/// Whether a line is a name or a comment, which a line without `#` may continue. Forums and mail
/// programs wrap long lines so.
pub(super) fn may_be_wrapped(line: &str) -> bool {
    /// Words below a name that is shorter than this are a remark, and no part of the name.
    const SHORTEST_WRAPPED_NAME: usize = 30;

    if line.starts_with("#N ") {
        return line.len() >= SHORTEST_WRAPPED_NAME;
    }
    COMMENT_TAGS.iter().any(|tag| line.starts_with(tag)) && !line.starts_with("#CXRLE")
}

/// The line from its first tag on, if it has one. A pasted file may begin after other words.
pub(super) fn from_tag(line: &str) -> Option<&str> {
    if line.starts_with('#') {
        return Some(line);
    }
    let tags = [" #CXRLE ", " #N ", " #O ", " #C "];
    let space = tags.iter().filter_map(|tag| line.find(tag)).min()?;
    Some(&line[space + 1..])
}

/// Reads what follows `#CXRLE`, such as `Pos=-3,2 Gen=100`.
fn read_extension(fields: &str, runs: &mut Runs, draft: &mut Draft) -> Result<(), String> {
    let value_of = |name: &str| {
        let (_, after_name) = fields.split_once(name)?;
        Some(after_name.trim_start_matches([' ', '=']))
    };
    if let Some(value) = value_of("Pos") {
        let position = value.split(char::is_alphabetic).next().unwrap_or_default();
        runs.origin = coordinates(position)?;
        let is_first_line = draft.name.is_none() && draft.comments.is_empty();
        draft.placement = if is_first_line {
            Placement::Fixed
        } else {
            Placement::FixedUnlikeGolly
        };
    }
    if let Some(value) = value_of("Gen") {
        let digits: String = value.chars().take_while(char::is_ascii_digit).collect();
        draft.generation = Some(digits).filter(|digits| !digits.is_empty());
    }
    Ok(())
}

/// Reads a line that starts with `#`. Once the cells have begun, only a comment still counts.
fn read_tagged_line(
    line: &str,
    number: usize,
    runs: &mut Runs,
    draft: &mut Draft,
) -> Result<(), Error> {
    if !runs.has_begun() {
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            return read_extension(fields, runs, draft)
                .map_err(|cause| Error::at_line(number, cause));
        }
        if let Some(rule) = line.strip_prefix("#r ") {
            return draft.set_rule(rule, number);
        }
        if let Some(name) = line.strip_prefix("#N ") {
            draft.name = Some(name.trim().replace('\n', " "));
        }
    }
    if let Some(text) = comment_text(line) {
        draft.comment(text);
    }
    Ok(())
}

/// Reads the lines above a header, and joins the lines of each wrapped comment.
///
/// A line that ends in a space was broken between two words. Any other may have been broken inside
/// a word, so a `\n` stays in its place, for the caller who knows what the comment means.
fn read_preamble(preamble: &str, runs: &mut Runs, draft: &mut Draft) -> Result<(), Error> {
    let trimmed = preamble.lines().map(str::trim_start);
    let from_tags = trimmed.map(|line| from_tag(line).unwrap_or(line));
    let numbered = (draft.lines_before + 1..).zip(from_tags);
    let mut lines = numbered.filter(|(_, line)| !line.is_empty()).peekable();
    while let Some((number, line)) = lines.next() {
        let mut joined = line.to_owned();
        if may_be_wrapped(line) {
            while let Some((_, rest)) = lines.next_if(|(_, next)| !next.starts_with('#')) {
                if !joined.ends_with(' ') {
                    joined.push('\n');
                }
                joined.push_str(rest);
            }
        }
        read_tagged_line(joined.trim_end(), number, runs, draft)?;
    }
    Ok(())
}

/// Reads what follows the closing `!`. That is comment on this pattern, unless a further pattern
/// follows, whose comment it then is.
fn read_trailer<'a>(lines: impl Iterator<Item = &'a str> + Clone, draft: &mut Draft) {
    let lines = lines.map(str::trim).filter(|line| !line.is_empty());
    if lines.clone().any(starts_pattern) {
        draft.warn(SEVERAL);
        return;
    }
    for line in lines {
        match comment_text(line) {
            Some(text) => draft.comment(text),
            None if !line.starts_with('#') => draft.comment(line),
            None => {}
        }
    }
}

/// The lines above the first header. There are none if the text has no header.
fn preamble_of(text: &str) -> &str {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        if is_header(line.trim()) {
            return &text[..length];
        }
        length += line.len();
    }
    ""
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), Error> {
    let mut runs = Runs::default();
    let preamble = preamble_of(text);
    read_preamble(preamble, &mut runs, draft)?;

    let first_number = draft.lines_before + preamble.lines().count() + 1;
    let body = &text[preamble.len()..];
    let header = Header::of(body.lines().next().unwrap_or_default().trim());
    let mut body_lines = (first_number..).zip(body.lines().map(str::trim));
    let mut last_data_line = first_number;
    while let Some((number, line)) = body_lines.next() {
        let data = match &header {
            Some(header) if number == first_number => header.read_rule(number, draft)?,
            _ if line.is_empty() => continue,
            _ if line.starts_with('#') => {
                read_tagged_line(line, number, &mut runs, draft)?;
                continue;
            }
            _ => line,
        };
        last_data_line = number;
        let rest = runs
            .read(data, draft)
            .map_err(|cause| Error::at_line(number, cause))?;
        if runs.is_closed {
            let later_lines = body_lines.map(|(_, line)| line);
            read_trailer(std::iter::once(rest).chain(later_lines), draft);
            break;
        }
    }

    runs.finish(draft)
        .map_err(|cause| Error::at_line(last_data_line, cause))?;
    if !runs.is_closed && !runs.has_begun() {
        return Err(Error::at_line(
            last_data_line,
            "the file ends before any cell data, so it is truncated; get the whole pattern",
        ));
    }
    if !draft.placement.is_fixed() {
        draft.placement = match header.map(|header| header.board()) {
            Some(Some(board)) => Placement::Board(board),
            Some(None) => Placement::Sizeless(runs.board()),
            None => Placement::Board(runs.board()),
        };
    }
    Ok(())
}
