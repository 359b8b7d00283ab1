//! What the page shows. Taking a view is cheap; the work is in turning it into JSON.

use crate::figures::{self, Figures, Object};
use crate::search_args;
use crate::store::{self, Row, Run};
use methuselah::{Find, Measurer, Pattern, Search, SearchOptions};
use serde_json::{Value, json};
use std::path::PathBuf;

const CHART_ROWS: u64 = 1000;
/// The finds by cell count are cut off after this many cells in all, to keep the page small.
const ARCHIVE_CELLS: u64 = 200_000;

/// The census of the last winner, which takes a run of the pattern to find.
pub type KnownCensus = Option<(Pattern, Vec<Object>)>;

pub struct View {
    pub is_live: bool,
    pub history: Vec<Row>,
    folder: PathBuf,
    options: SearchOptions,
    evaluations: u64,
    generations: u64,
    seconds: f64,
    top: Vec<Find>,
    by_cells: Vec<Find>,
    ancestry: Vec<Find>,
}

fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

impl View {
    pub fn new(search: &Search, run: &Run, is_live: bool) -> Self {
        let mut cells = 0;
        let within_limit = |find: &&Find| {
            cells += find.pattern().population();
            cells <= ARCHIVE_CELLS
        };
        Self {
            is_live,
            history: run.history.sample(CHART_ROWS),
            folder: run.path().into(),
            options: search.options().clone(),
            evaluations: search.evaluations(),
            generations: search.generations(),
            seconds: run.record.seconds,
            top: search.top().cloned().collect(),
            by_cells: search.best_by_cells().take_while(within_limit).cloned().collect(),
            ancestry: search.best().into_iter().flat_map(|best| search.ancestry(best).chain([best])).cloned().collect(),
        }
    }

    fn finds(&self, finds: &[Find]) -> Value {
        let describe = |find: &Find| {
            json!({
                "id": find.id(),
                "generation": find.generation(),
                "operator": find.operator(),
                "parents": find.parents(),
                "score": self.options.objective.score(find.measurement()),
                "figures": Figures::of_find(find, &self.options),
                "file": store::find_file(find, &self.options).ok(),
            })
        };
        finds.iter().map(describe).collect()
    }

    fn census<'a>(&self, known: &'a mut KnownCensus) -> Option<&'a [Object]> {
        let (winner, SearchOptions { rule, universe, max_generations, .. }) =
            (self.top.first()?.pattern(), &self.options);
        if known.as_ref().is_none_or(|known| known.0 != *winner) {
            let census = Measurer::new(*rule, *universe)
                .and_then(|measurer| measurer.max_generations(*max_generations).census(winner));
            *known = Some((winner.clone(), figures::named(census.ok()?, *rule)));
        }
        known.as_ref().map(|known| known.1.as_slice())
    }

    pub fn json(&self, census: &mut KnownCensus) -> String {
        let mut flags = search_args::flags(&self.options);
        flags.extend(
            store::from_paths(&self.folder, &self.options).iter().map(|path| ("from", path.display().to_string())),
        );
        // A count, whatever ended the run, because a time would not stop at the same place.
        let words = flags.iter().map(|(flag, value)| format!("--{flag} {}", shell_word(value)));
        let command = format!(
            "methuselah search {} --evaluations {}",
            words.collect::<Vec<_>>().join(" "),
            self.evaluations.max(1)
        );
        flags.extend(self.options.patience.map(|patience| ("patience", patience.to_string())));
        let mut ancestry = self.ancestry.clone();
        ancestry.sort_by_key(Find::id);
        let title = self.folder.file_name().unwrap_or(self.folder.as_os_str()).to_string_lossy();
        let view = json!({
            "title": title,
            "live": self.is_live,
            "island": self.options.island != 0,
            "objective": self.options.objective,
            "options": flags,
            "command": command,
            "evaluations": self.evaluations,
            "generations": self.generations,
            "seconds": self.seconds,
            "history": self.history,
            "top": self.finds(&self.top),
            "byCells": self.finds(&self.by_cells),
            "ancestry": self.finds(&ancestry),
            "census": self.census(census).unwrap_or_default(),
        });
        view.to_string()
    }
}
