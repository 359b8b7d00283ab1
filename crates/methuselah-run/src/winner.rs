//! A find as RLE that Golly and the forums take as it is, with where it came from.

use crate::command;
use crate::known_patterns;
use crate::store::{History, Record};
use anyhow::Result;
use methuselah::{Find, Format, Operator, Pattern, PatternFile, Search, SearchOptions, Strategy};
use serde::{Deserialize, Serialize};
use std::path::Path;

const PROGRAM: &str = concat!("methuselah ", env!("CARGO_PKG_VERSION"));
const DESCENDS: &str = "Descends from ";
/// A credit goes back through at most this many searches.
const EARLIER_CREDITS: usize = 8;

/// What is known of a starting pattern, beyond its cells.
#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    /// The name of its file or run folder, without the rest of the path.
    pub file: String,
    pub name: Option<String>,
    /// Its own file's credits, if it came from an earlier search.
    pub credits: Vec<String>,
}

impl Source {
    pub(crate) fn of(file: &PatternFile, path: &Path) -> Self {
        let credits = file.comments().iter().filter(|comment| comment.starts_with(DESCENDS));
        Self {
            file: path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into(),
            name: file.name().map(Into::into),
            credits: credits.take(EARLIER_CREDITS).cloned().collect(),
        }
    }
}

/// What a run knows of how its finds were made.
#[derive(Clone, Copy)]
pub struct Provenance<'a> {
    pub search: &'a Search,
    pub record: &'a Record,
    pub history: &'a History,
}

impl Provenance<'_> {
    fn source_file(&self, place: usize) -> String {
        self.record.sources.get(place).map_or_else(|| format!("from/{}.rle", place + 1), |source| source.file.clone())
    }

    /// The starting pattern's name, by its own file or by how it ends, and then that file.
    pub fn source_title(&self, place: usize) -> String {
        let life = self.search.starting_finds().get(place).map(Find::measurement);
        let known = life.and_then(|life| known_patterns::relative(life, self.search.options().rule));
        match (self.record.sources.get(place).and_then(|source| source.name.as_ref()), known) {
            (Some(name), _) => format!("{name} ({})", self.source_file(place)),
            (None, Some(known)) => format!("{}, which ends as {known} does", self.source_file(place)),
            (None, None) => self.source_file(place),
        }
    }

    fn comments(&self, find: &Find) -> Vec<String> {
        let (options, mut comments) = (self.search.options(), Vec::new());
        let is_older = self.search.restarted_after().is_some_and(|last| find.generation() <= last);
        let program = if is_older { "an earlier release of methuselah" } else { PROGRAM };
        let is_soup = find.operator() == Operator::Soup || options.strategy == Strategy::Random;
        comments.push(match find.operator() {
            Operator::Given => format!("A starting pattern of a search by {program}, as it was given."),
            Operator::Migrant => format!("Found by another island of a hunt with {program}, and may be evolved."),
            _ if is_soup => format!("A random soup, found by {program}."),
            _ => format!("Evolved by {program}; not a random soup."),
        });
        if let Some(place) = find.origin() {
            comments.push(format!("{DESCENDS}{}.", self.source_title(place)));
            comments.extend(self.record.sources.get(place).into_iter().flat_map(|source| source.credits.clone()));
        }
        if let Some(evaluations) = self.history.evaluations_after(find.generation()).filter(|_| find.generation() > 0) {
            let mut files: Vec<String> = (0..options.from.len()).map(|place| self.source_file(place)).collect();
            files.dedup();
            let is_repeatable = options.island == 0 && self.search.restarted_after().is_none();
            let note = if is_repeatable { "" } else { " (not repeatable)" };
            comments.push(format!("Command{note}: {}", command::line(options, &files, evaluations)));
        }
        comments
    }
}

pub fn find_file(find: &Find, options: &SearchOptions, provenance: Option<Provenance>) -> Result<String> {
    let life = find.measurement();
    let figure = |value: Option<u64>| value.map_or("unknown".into(), |value| value.to_string());
    let (lifespan, last, total) = (figure(life.lifespan()), figure(life.final_cells()), figure(life.total_cells()));
    let (left, top) = if options.universe.size().is_some() { (0, 0) } else { find.pattern().position() };
    let pattern = Pattern::new(find.pattern().iter().map(|(x, y)| (x - left, y - top)))?;
    let file = PatternFile::new(pattern, options.rule, options.universe)
        .with_comment(&format!("Lifespan {lifespan}, final population {last}, total cells {total}."));
    let comments = provenance
        .map_or_else(|| vec![format!("From a hunt with {PROGRAM}, and may be evolved.")], |run| run.comments(find));
    Ok(comments.iter().fold(file, |file, comment| file.with_comment(comment)).write(Format::Rle)?)
}
