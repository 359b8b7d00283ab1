//! Writes `parents.rle`: a hunt in one small pattern file, from which `--from` goes on.
//!
//! It has the best few finds, and then the best parents. The comments of its first pattern give the
//! problem, and say how many patterns there are. No line is long enough for a forum to wrap it.

mod reading;
#[cfg(test)]
mod tests;

use super::provenance::comments::{self, CONTENTS, FIND, HUNT, KNOWN, PROBLEM, with_check};
use super::provenance::{Provenance, bare_file, find_comments, written};
use crate::text::count_in_digits;
use crate::{command, known};
use anyhow::Result;
use methuselah::PatternFile;

pub(crate) use reading::{Hunt, HuntReader};

pub(super) const PARENTS: &str = "parents.rle";
/// The file has this many of the best finds.
const FINDS: usize = 3;

/// A pattern of the file, with comments that have not been wrapped yet.
struct Entry {
    file: PatternFile,
    comments: Vec<String>,
}

/// The comments that tell of the whole hunt.
fn heading(run: Provenance, finds: usize, parents: usize) -> Vec<String> {
    let problem = command::problem(run.search.options());
    let finds = count_in_digits(finds as u64, "find");
    let parents = count_in_digits(parents as u64, "parent");
    let mut heading = vec![
        format!(
            "{HUNT}, and then its best parents. `methuselah search --from` this file goes on with it."
        ),
        with_check(PROBLEM, &problem, ""),
        with_check(CONTENTS, &format!("{finds} and {parents}"), ""),
    ];
    // The known endings would not fit a forum post, and their names are paths on the user's disk.
    if run.excludes_own_known()
        && let Some(endings) = run.record.known.to_json()
    {
        let text = format!("the endings in the run's {}", known::FILE);
        heading.push(with_check(KNOWN, &text, &endings));
    }
    heading
}

/// The text of the file. There is none if the search has no parents to pass on.
pub(super) fn text(run: Provenance) -> Option<Result<String>> {
    let options = run.search.options();
    let parents = run.search.best_parents();
    if parents.is_empty() {
        return None;
    }
    let mut entries = Vec::new();
    for (find, rank) in run.search.top().zip(1..=FINDS) {
        let file = bare_file(find.pattern(), options);
        let mut comments = find_comments(find, Some(run));
        let cells = comments::cells_of(&file);
        comments.push(with_check(FIND, &rank.to_string(), &cells));
        entries.push(Entry { file, comments });
    }
    let heading = heading(run, entries.len(), parents.len());
    for (pattern, bookmark) in &parents {
        let file = bare_file(pattern, options);
        let comments = vec![comments::bookmark(bookmark, &file)];
        entries.push(Entry { file, comments });
    }
    entries[0].comments.splice(..0, heading);
    Some(entries.into_iter().map(Entry::into_rle).collect())
}

impl Entry {
    fn into_rle(self) -> Result<String> {
        let mut lines = Vec::new();
        for comment in &self.comments {
            lines.extend(comments::wrapped(comment));
        }
        written(self.file, &lines)
    }
}
