//! Finds a pattern inside a sentence or a list of strings.
//!
//! Each function gives the plain text that a reader takes.

use super::draft::{Draft, Overrides};
use super::json::LARGEST_JSON;
use super::words::{self, is_closed_rle};
use super::{nested, plaintext, rle};
use crate::error::{Error, excerpt};
use crate::pattern::{Rule, Universe};

/// The text as RLE, if a header runs on from words or comments, and has cell data after it.
pub(super) fn run_on_rle(text: &str) -> Option<String> {
    let begins_header = |&at: &usize| {
        let (before, rest) = text.split_at(at);
        let starts_word = !before.ends_with(char::is_alphanumeric) || before.ends_with("\\n");
        starts_word && rle::is_header(rest)
    };
    let mut places = text.match_indices(['x', 'X']).map(|(at, _)| at);
    let (before, rest) = text.split_at(places.find(begins_header)?);
    // The RLE may have been copied out of a string in a program.
    let rest = rest.replace("\\r", "").replace("\\n", "\n");

    // Any rule will do here. One that is not supported is refused by name when the text is read.
    let mut trial = Draft::overridden_by(Overrides {
        rule: Some(Rule::LIFE),
        universe: Some(Universe::Plane),
    });
    let closing_mark = rest.find('!')?;
    rle::read(&rest[..=closing_mark], &mut trial).ok()?;
    let comments = before.replace(" #", "\n#");
    Some(format!("{comments}\n{rest}"))
}

/// Cell data with no header that stands among words or in quotes, under any rule that those name.
pub(super) fn rle_among_words(text: &str, draft: &mut Draft) -> Option<String> {
    if !text.contains('!') {
        return None;
    }
    let mut all_words = words::words(text);
    // The data may have been wrapped, so that its first parts look like words.
    let mut data = String::new();
    let last_part = loop {
        let word = all_words.next()?;
        if is_closed_rle(word) {
            break word;
        }
        let has_count_or_row = word.contains(|c: char| c.is_ascii_digit() || c == '$');
        if words::has_only_runs(word) && has_count_or_row && word.contains(['b', 'o', '$']) {
            data.push_str(word);
        } else {
            data.clear();
        }
    };
    if all_words.any(|word| is_closed_rle(word) && word != last_part) {
        draft.warn(rle::SEVERAL);
    }
    Some(words::rule_line(text) + &data + last_part)
}

/// Gathers the strings of a text into pictures. A picture is a list of rows.
#[derive(Default)]
struct Pictures<'a> {
    pictures: Vec<Vec<String>>,
    previous_string: &'a str,
    previous_is_row: bool,
}

impl<'a> Pictures<'a> {
    /// Takes a string, with the text between it and its neighbours. Fails if it stands where a row
    /// should, and is none.
    fn take(&mut self, before: &str, string: &'a str, after: &str) -> Result<(), String> {
        let row = string.trim_end_matches("\\n");
        let is_key = after.trim_start().starts_with(':');
        let is_row = !row.is_empty() && !is_key && plaintext::is_row(row);
        let is_joiner = |c: char| c.is_whitespace() || ",+[]".contains(c);
        let follows_row = self.previous_is_row && before.chars().all(is_joiner);
        // A row may also be a list of its cells.
        let is_next_cell = row.chars().count() == 1 && !before.contains(['[', '\n']);
        let is_in_same_list = self.previous_string.chars().count() > 1 && !before.contains(']');

        match self.pictures.last_mut() {
            Some(rows) if is_row && follows_row => match rows.last_mut() {
                Some(last_row) if is_next_cell => last_row.push_str(row),
                _ => rows.push(row.into()),
            },
            _ if is_row => self.pictures.push(vec![row.into()]),
            _ if follows_row && is_in_same_list && !is_key => {
                return Err(format!(
                    "`{}` is not a row of cells; write O for a live one, and . for a dead one",
                    excerpt(row)
                ));
            }
            _ => {}
        }
        self.previous_string = string;
        self.previous_is_row = is_row;
        Ok(())
    }
}

/// The picture whose rows are strings, one after another, as a program lists them.
pub(super) fn quoted_rows(text: &str, draft: &mut Draft) -> Result<Option<String>, Error> {
    let quote = if text.contains('"') { '"' } else { '\'' };
    if !text.contains(quote) || text.len() > LARGEST_JSON {
        return Ok(None);
    }
    // The parts at odd places are inside quotes.
    let parts: Vec<&str> = text.split(quote).collect();
    let mut gathered = Pictures::default();
    for place in (1..parts.len() - 1).step_by(2) {
        let string = parts[place];
        let is_rule = gathered.previous_string.eq_ignore_ascii_case("rule");
        if let Err(cause) = gathered.take(parts[place - 1], string, parts[place + 1]) {
            let lines_before = parts[..place].concat().matches('\n').count();
            return Err(Error::at_line(lines_before + 1, cause));
        }
        if is_rule {
            draft.set_rule(string.trim_end_matches("\\n"), 1)?;
        }
    }

    let mut pictures = gathered.pictures;
    pictures.retain(|rows| rows.len() > 1 || rows[0].chars().count() > 2);
    // Beside a list of numbers, a lone string of marks is something else.
    if pictures.iter().any(|rows| rows.len() == 1) && nested::has_list(text) {
        pictures.retain(|rows| rows.len() > 1);
    }
    match &pictures[..] {
        [] => Ok(None),
        [rows] => Ok(Some(rows.join("\n").replace(' ', ".") + "\n")),
        _ => Err(Error::Pattern(
            "there is a second list of rows; put each picture in a file of its own".into(),
        )),
    }
}
