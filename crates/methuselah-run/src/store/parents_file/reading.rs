//! Reads back what the comments of `parents.rle` say, and notices what the file has lost on its way.
//!
//! A file may have any number of hunts, with other patterns among them.

use super::super::provenance::comments::{
    self, BOOKMARK, COMMAND, CONTENTS, Checked, FIND, KNOWN, PROBLEM, SPENT_COMMAND, UNCHANGED,
};
use crate::command::{self, Problem};
use crate::known::Known;
use crate::text::count;
use anyhow::{Context, Result};
use methuselah::PatternFile;
use serde::de::IgnoredAny;

/// What a file says of one hunt.
pub(crate) struct Hunt {
    /// The line of its first pattern, if the file has several.
    pub line: Option<usize>,
    pub problem: Problem,
    /// Whether its `--only-new` had known patterns of the user's own, which are not in the file.
    pub had_own_known: bool,
    /// The comment whose check tells those patterns from any others.
    known_comment: Option<String>,
    /// Whether release 0.2.0 wrote it, so that it has no checks.
    is_unchecked: bool,
}

impl Hunt {
    /// Whether these are surely the known patterns that the hunt had.
    pub fn had(&self, known: &Known) -> bool {
        let comment = self.known_comment.as_deref().unwrap_or_default();
        let endings = known.to_json().unwrap_or_default();
        matches!(Checked::new(comment, &endings), Checked::Intact(_))
    }

    /// Release 0.2.0 left `--only-new` out of the problem, but has it in the commands of the finds.
    fn learn_from_command(&mut self, comments: &[String]) {
        let is_of_another_run = comments::find(comments, UNCHANGED).is_some();
        let command = comments::find(comments, COMMAND).or(comments::find(comments, SPENT_COMMAND));
        let words = comments::without_spaces(command.unwrap_or_default());
        if self.is_unchecked && !is_of_another_run && words.contains("--only-new") {
            self.problem.only_new = true;
            self.had_own_known |= words.contains("--known");
        }
    }
}

#[derive(Default)]
struct Counts {
    finds: u64,
    parents: u64,
}

/// Takes the patterns of one file, in their order.
#[derive(Default)]
pub(crate) struct HuntReader {
    pub hunts: Vec<Hunt>,
    /// Whether any pattern belongs to a hunt whose problem is not above it.
    pub has_lost_problem: bool,
    /// What the hunts say that they have.
    promised: Counts,
    /// The patterns whose checks hold.
    intact: Counts,
    damaged_parents: u64,
    first_damaged_line: Option<usize>,
}

/// The bookmark of release 0.2.0 at the start of a text. That is a list in JSON, so it is whole if
/// its brackets close.
fn unchecked_bookmark(text: &str) -> Option<String> {
    let mut text = comments::without_spaces(text);
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    text.truncate(values.byte_offset());
    text.starts_with('[').then_some(text)
}

impl HuntReader {
    /// Takes the pattern on some line, and returns its bookmark if it is an intact parent.
    ///
    /// Fails if the pattern begins a hunt whose problem is damaged, since a search would then look
    /// for something else.
    pub fn take(&mut self, file: &PatternFile, line: Option<usize>) -> Result<Option<String>> {
        let comments = comments::of(file);
        self.take_heading(&comments, line)?;
        if let Some(hunt) = self.hunts.last_mut() {
            hunt.learn_from_command(&comments);
        }
        if let Some(comment) = comments::find(&comments, FIND)
            && let Checked::Intact(_) = Checked::new(comment, &comments::cells_of(file))
        {
            self.intact.finds += 1;
            self.has_lost_problem |= self.hunts.is_empty();
        }
        let Some(comment) = comments::find(&comments, BOOKMARK) else {
            return Ok(None);
        };
        let bookmark = match Checked::new(comment, &comments::cells_of(file)) {
            Checked::Intact(text) => {
                self.intact.parents += 1;
                Some(comments::unescaped_bookmark(text))
            }
            // Anyone may write a comment that begins with the same word.
            Checked::Unchecked(text) if self.hunts.is_empty() && !text.starts_with('[') => {
                return Ok(None);
            }
            Checked::Unchecked(text) => unchecked_bookmark(text),
            Checked::Damaged => None,
        };
        self.has_lost_problem |= self.hunts.is_empty();
        if bookmark.is_none() {
            self.damaged_parents += 1;
            self.first_damaged_line = self.first_damaged_line.or(line);
        }
        Ok(bookmark)
    }

    fn take_heading(&mut self, comments: &[String], line: Option<usize>) -> Result<()> {
        let has_contents = self.take_contents(comments);
        let Some(comment) = comments::find(comments, PROBLEM) else {
            self.has_lost_problem |= has_contents;
            return Ok(());
        };
        // Anyone may write a comment that begins with the same word.
        if !comment.starts_with('-') && !has_contents {
            return Ok(());
        }
        let words = match Checked::new(comment, "") {
            Checked::Intact(words) => Some(words),
            Checked::Unchecked(words) if !has_contents => Some(words),
            _ => None,
        };
        let problem = words.and_then(|words| command::parse_problem(&command::unwrapped(words)));
        let problem = problem.context(
            "its Problem comment is damaged, or is from a newer release; get the file again, or \
             remove that comment and give the problem as options",
        )?;
        let known_comment = comments::find(comments, KNOWN).filter(|_| problem.only_new);
        self.hunts.push(Hunt {
            line,
            problem,
            had_own_known: known_comment.is_some(),
            known_comment: known_comment.map(Into::into),
            is_unchecked: !has_contents,
        });
        Ok(())
    }

    /// Reads a comment such as "3 finds and 240 parents". Returns whether there is one.
    fn take_contents(&mut self, comments: &[String]) -> bool {
        let comment = comments::find(comments, CONTENTS).unwrap_or_default();
        let Checked::Intact(text) = Checked::new(comment, "") else {
            return false;
        };
        let text = comments::without_spaces(text);
        let digits = text.split(|c: char| !c.is_ascii_digit());
        let mut numbers = digits.filter_map(|digits| digits.parse::<u32>().ok());
        self.promised.finds += u64::from(numbers.next().unwrap_or(0));
        self.promised.parents += u64::from(numbers.next().unwrap_or(0));
        true
    }

    /// What the file has lost, once all its patterns have been taken.
    pub fn losses(&self) -> Vec<String> {
        const REMEDY: &str = "get the whole file again";

        let mut losses = Vec::new();
        let lost_finds = self.promised.finds.saturating_sub(self.intact.finds);
        if lost_finds > 0 {
            let finds = count(self.promised.finds, "best find");
            losses.push(format!(
                "it has lost or damaged {lost_finds} of the hunt's {finds}; {REMEDY}"
            ));
        }
        if self.damaged_parents > 0 {
            let parents = count(self.damaged_parents, "damaged parent");
            let place = match self.first_damaged_line {
                Some(line) => format!(", starting at line {line}"),
                None => String::new(),
            };
            losses.push(format!(
                "it has {parents}{place}. The search can start from a damaged parent, but has lost \
                 its bookmark, which records the work already done on it; {REMEDY}"
            ));
        }
        let present_parents = self.intact.parents + self.damaged_parents;
        let lost_parents = self.promised.parents.saturating_sub(present_parents);
        if lost_parents > 0 {
            let parents = count(self.promised.parents, "parent");
            losses.push(format!(
                "it has lost {lost_parents} of the hunt's {parents}, or their bookmarks, so it may \
                 be cut short; {REMEDY}"
            ));
        }
        losses
    }
}
