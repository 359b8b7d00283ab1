//! What the page shows. Taking a view is cheap; the work is in turning it into JSON.

use super::breeding::{self, Selection};
use crate::figures::{self, CensusEntry, Figures};
use crate::options::flags;
use crate::store::find_file;
use crate::store::{self, Row, Run};
use crate::text::Number;
use crate::{command, known_patterns, request, wording};
use methuselah::{Find, Measurer, Objective, Operator, Pattern, Search, SearchOptions, Simulation};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Instant;

pub(super) const CHART_ROWS: u64 = 1000;
/// The finds by cell count, and the ancestors, are each cut off after this many cells, to keep the page small.
const LIST_CELLS: u64 = 200_000;
/// One step of a census cannot be interrupted, and past this many cells it would take too long.
const CENSUS_CELLS: u64 = 100_000;

/// The census of the last winner, which takes a run of the pattern to find. It is `None` if it was skipped.
pub type KnownCensus = Option<(Pattern, Option<Vec<CensusEntry>>)>;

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
    is_repeatable: bool,
    remedy: &'static str,
    top: Vec<Shown>,
    /// For each top find: itself, and then its ancestors.
    lines: Vec<Vec<Find>>,
    by_cells: Vec<Shown>,
    cell_counts: usize,
    /// The winner comes last.
    ancestry: Vec<Shown>,
    parents: Vec<Shown>,
    selection: Option<Selection>,
}

fn within_limit<'a>(finds: impl Iterator<Item = &'a Find>) -> impl Iterator<Item = &'a Find> {
    let mut cells = 0;
    finds.take_while(move |find| {
        let is_within = cells < LIST_CELLS;
        cells += find.pattern().population();
        is_within
    })
}

/// The objects that a line of descent has added, the earliest first.
fn late_changes(line: &[Find]) -> Vec<Value> {
    let change = |pair: &[Find]| {
        let (child, parent): (&Find, HashSet<_>) = (&pair[0], pair[1].pattern().iter().collect());
        Some(json!({
            "id": child.id(),
            "untouchedUntil": child.diverges_at().filter(|_| child.operator() == Operator::Decoration)?,
            "cells": child.pattern().iter().filter(|cell| !parent.contains(cell)).collect::<Vec<_>>(),
            "before": pair[1].measurement().lifespan(),
            "after": child.measurement().lifespan(),
        }))
    };
    let mut changes: Vec<Value> = line.windows(2).map_while(change).collect();
    changes.reverse();
    changes
}

impl View {
    pub fn new(search: &Search, run: &Run, status: Status) -> Self {
        let shown = |find: &Find| (find.clone(), find_file(find, search.options(), Some(run.provenance(search))).ok());
        let lines: Vec<Vec<Find>> =
            search.top().map(|find| [find].into_iter().chain(search.ancestry(find)).cloned().collect()).collect();
        let mut ancestry: Vec<Shown> = within_limit(lines.iter().take(1).flatten()).map(shown).collect();
        ancestry.reverse();
        Self {
            status,
            history: run.history().sample(CHART_ROWS),
            folder: run.path().canonicalize().unwrap_or(run.path().into()),
            options: search.options().clone(),
            evaluations: search.evaluations(),
            generations: search.generations(),
            seconds: run.record.seconds,
            is_repeatable: run.provenance(search).is_repeatable(),
            remedy: wording::why_nothing_ranks(search),
            top: search.top().map(shown).collect(),
            lines,
            by_cells: within_limit(search.best_by_cells()).map(shown).collect(),
            cell_counts: search.best_by_cells().count(),
            ancestry,
            parents: search.best().into_iter().flat_map(|best| search.parents(best)).map(shown).collect(),
            selection: breeding::selection(search, run.history()),
        }
    }

    fn finds(&self, finds: &[Shown]) -> Vec<Value> {
        let describe = |(find, file): &Shown| {
            json!({
                "id": find.id(),
                "generation": find.generation(),
                "operator": find.operator(),
                "meaning": wording::operator(find.operator()),
                "parents": find.parents(),
                "score": find.score().map(Number),
                "figures": Figures::of_find(find, &self.options),
                "file": file,
            })
        };
        finds.iter().map(describe).collect()
    }

    fn census<'a>(&self, known: &'a mut KnownCensus, deadline: Instant) -> Option<&'a [CensusEntry]> {
        let (winner, SearchOptions { rule, universe, max_generations, .. }) = (&self.top.first()?.0, &self.options);
        if known.as_ref().is_none_or(|known| known.0 != *winner.pattern()) {
            let mut measurer = Measurer::new(*rule, *universe).ok()?.max_generations(*max_generations);
            let census = (winner.measurement().final_cells() <= Some(CENSUS_CELLS))
                .then(|| measurer.census_unless(winner.pattern(), || Instant::now() > deadline).ok()?);
            *known = Some((winner.pattern().clone(), census.flatten().map(figures::named)));
        }
        known.as_ref()?.1.as_deref()
    }

    /// The winner's population at up to about a thousand generations of its life, and at its peak. `None` if that
    /// could not be run by the deadline.
    pub(super) fn winner_populations(&self, deadline: Instant) -> Option<Vec<(u64, u64)>> {
        let Some((winner, _)) = self.top.first() else { return Some(Vec::new()) };
        let (lifespan, peak) = (winner.measurement().lifespan()?, winner.measurement().peak_generation()?);
        let mut simulation = Simulation::new(winner.pattern(), self.options.rule, self.options.universe).ok()?;
        for generation in (0..lifespan).step_by(64) {
            simulation.advance((lifespan - generation).min(64)).ok().filter(|()| Instant::now() < deadline)?;
        }
        let is_shown = |&(generation, _): &(u64, u64)| {
            generation % (lifespan / CHART_ROWS + 1) == 0 || [peak, lifespan].contains(&generation)
        };
        Some((0..).zip(simulation.populations()).filter(is_shown).collect())
    }

    /// The census is skipped if it is not done by the `deadline`. Programs read these fields from the live page's
    /// `/events`, so none may be renamed or removed.
    pub fn json(&self, census: &mut KnownCensus, deadline: Instant) -> Value {
        let options = &self.options;
        let from: Vec<String> =
            store::from_paths(&self.folder, options).iter().map(|path| path.display().to_string()).collect();
        let mut flags = flags(options);
        flags.extend(options.patience.map(|patience| ("patience", patience.to_string())));
        let mut top = self.finds(&self.top);
        top.iter_mut().zip(&self.lines).for_each(|(find, line)| find["changes"] = late_changes(line).into());
        let (status, error) = match &self.status {
            Status::Running => ("live", None),
            Status::Saved => ("", None),
            Status::Stopped => ("stopped", None),
            Status::Finished => ("finished", None),
            Status::Failed(error) => ("failed", Some(error)),
        };
        let (census, is_diehard) =
            (self.census(census, deadline), options.fitness.is_none() && options.objective == Objective::Diehard);
        json!({
            "title": self.folder.file_name().unwrap_or(self.folder.as_os_str()).to_string_lossy(),
            "identity": crc32fast::hash(format!("{:?} {flags:?} {}", self.folder, options.island).as_bytes()),
            "live": self.status == Status::Running,
            "status": status,
            "error": error,
            "island": options.island != 0,
            "repeatable": self.is_repeatable,
            "objective": request::goal(options),
            "purpose": wording::purpose(options),
            "remedy": self.remedy,
            "yardsticks": known_patterns::yardsticks(options.rule, options.universe, is_diehard),
            "options": flags,
            "box": options.box_size,
            "command": command::line(options, &from, self.evaluations),
            "evaluations": self.evaluations,
            "generations": self.generations,
            "seconds": self.seconds,
            "history": self.history,
            "top": top,
            "byCells": self.finds(&self.by_cells),
            "cellCounts": self.cell_counts,
            "ancestry": self.finds(&self.ancestry),
            "parents": self.finds(&self.parents),
            "selection": self.selection,
            "census": census.unwrap_or_default(),
            "censusSkipped": census.is_none(),
        })
    }
}
