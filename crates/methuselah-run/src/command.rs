//! From a search's options back to the command that gives them.

use crate::options::flags;
use methuselah::SearchOptions;

/// For a POSIX shell. `files` has the flags that name some. It ends by a count, whatever ended the run, because a time would not stop at the same place.
pub fn line(options: &SearchOptions, files: Vec<(&'static str, String)>, evaluations: u64) -> String {
    let all = flags(options).into_iter().chain(files).chain([("evaluations", evaluations.max(1).to_string())]);
    let word = |(flag, value): (&str, String)| {
        let quoted = shlex::try_quote(&value).unwrap_or_default();
        match value.chars().next() {
            None => format!(" --{flag}"),
            Some('-') => format!(" --{flag}={quoted}"),
            Some(_) => format!(" --{flag} {quoted}"),
        }
    };
    std::iter::once("methuselah search".into()).chain(all.map(word)).collect()
}
