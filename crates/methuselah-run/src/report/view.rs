//! What the page shows. Taking a view is cheap; the work is in turning it into JSON.

use crate::figures::{self, Figures, Object};
use crate::store::{self, Row, Run};
use crate::text::Number;
use crate::winner::find_file;
use crate::{command, request};
use methuselah::{Find, Measurer, Pattern, Search, SearchOptions, Simulation};
use serde_json::{Value, json};
use std::path::PathBuf;

const CHART_ROWS: u64 = 1000;
/// The finds by cell count are cut off after this many cells in all, to keep the page small.
const ARCHIVE_CELLS: u64 = 200_000;

/// The census of the last winner, which takes a run of the pattern to find.
pub type KnownCensus = Option<(Pattern, Vec<Object>)>;

#[derive(Clone, PartialEq)]
pub enum Status {
    Running,
    /// As it was last saved, with no word on why.
    Saved,
    /// By the user, before its budget was spent.
    Stopped,
    Finished,
    Failed(String),
}

/// A find with its RLE file.
type Shown = (Find, Option<String>);

pub struct View {
    pub status: Status,
    pub history: Vec<Row>,
    folder: PathBuf,
    options: SearchOptions,
    evaluations: u64,
    generations: u64,
    seconds: f64,
    top: Vec<Shown>,
    by_cells: Vec<Shown>,
    ancestry: Vec<Shown>,
}

impl View {
    pub fn new(search: &Search, run: &Run, status: Status) -> Self {
        let shown = |find: &Find| (find.clone(), find_file(find, search.options(), Some(run.provenance(search))).ok());
        let mut cells = 0;
        let within_limit = |find: &&Find| {
            cells += find.pattern().population();
            cells <= ARCHIVE_CELLS
        };
        Self {
            status,
            history: run.history().sample(CHART_ROWS),
            folder: run.path().canonicalize().unwrap_or(run.path().into()),
            options: search.options().clone(),
            evaluations: search.evaluations(),
            generations: search.generations(),
            seconds: run.record.seconds,
            top: search.top().map(shown).collect(),
            by_cells: search.best_by_cells().take_while(within_limit).map(shown).collect(),
            ancestry: search
                .best()
                .into_iter()
                .flat_map(|best| search.ancestry(best).chain([best]))
                .map(shown)
                .collect(),
        }
    }

    fn finds(&self, finds: &[Shown]) -> Value {
        let describe = |(find, file): &Shown| {
            json!({
                "id": find.id(),
                "generation": find.generation(),
                "operator": find.operator(),
                "parents": find.parents(),
                "score": find.score().map(Number),
                "figures": Figures::of_find(find, &self.options),
                "file": file,
            })
        };
        finds.iter().map(describe).collect()
    }

    fn census<'a>(&self, known: &'a mut KnownCensus) -> Option<&'a [Object]> {
        let (winner, SearchOptions { rule, universe, max_generations, .. }) =
            (self.top.first()?.0.pattern(), &self.options);
        if known.as_ref().is_none_or(|known| known.0 != *winner) {
            let census = Measurer::new(*rule, *universe)
                .and_then(|measurer| measurer.max_generations(*max_generations).census(winner));
            *known = Some((winner.clone(), figures::named(census.ok()?, *rule)));
        }
        known.as_ref().map(|known| known.1.as_slice())
    }

    /// The winner's population at up to about a thousand generations of its life, and at its peak.
    pub(super) fn winner_populations(&self) -> Vec<(u64, u64)> {
        let run = |winner: &Find| {
            let (life, mut simulation) = (
                winner.measurement(),
                Simulation::new(winner.pattern(), self.options.rule, self.options.universe).ok()?,
            );
            let (lifespan, peak) = (life.lifespan()?, life.peak_generation()?);
            simulation.advance(lifespan).ok()?;
            let is_shown = |&(generation, _): &(u64, u64)| {
                generation % (lifespan / CHART_ROWS + 1) == 0 || [peak, lifespan].contains(&generation)
            };
            Some((0..).zip(simulation.populations()).filter(is_shown).collect())
        };
        self.top.first().and_then(|winner| run(&winner.0)).unwrap_or_default()
    }

    pub fn json(&self, census: &mut KnownCensus) -> String {
        let from: Vec<String> =
            store::from_paths(&self.folder, &self.options).iter().map(|path| path.display().to_string()).collect();
        let (mut flags, command) =
            (command::flags(&self.options), command::line(&self.options, &from, self.evaluations));
        flags.extend(self.options.patience.map(|patience| ("patience", patience.to_string())));
        let mut ancestry = self.ancestry.clone();
        ancestry.sort_by_key(|shown| shown.0.id());
        let title = self.folder.file_name().unwrap_or(self.folder.as_os_str()).to_string_lossy();
        let view = json!({
            "title": title,
            "live": self.status == Status::Running,
            "island": self.options.island != 0,
            "objective": request::goal(&self.options),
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
