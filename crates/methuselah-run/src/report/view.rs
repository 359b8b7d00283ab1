//! A copy of all that the page shows. Taking one is cheap, so the search does it; turning it into JSON is not.

use super::algorithm;
use super::data::{LogExtent, RunData, Yardstick};
use super::ending::{self, Status};
use super::finds::Finds;
use super::study::{Study, unsettled_length};
use super::svg_charts::CHART_ROWS;
use crate::figures::Figures;
use crate::known::Known;
use crate::options::flags;
use crate::records::{self, BoxSize, Published};
use crate::store::population::selection::{Selection, SelectionSample};
use crate::store::{Gains, Row, Run};
use crate::{command, starts, wording};
use methuselah::{Find, Limit, Outcome, Search, SearchOptions};
use serde_json::Value;
use std::path::PathBuf;
use std::time::Instant;

/// The sentences that the page shows as they are. The terminal prints most of them too.
struct Sentences {
    ending: Option<String>,
    last_gain: Option<String>,
    proof: Option<String>,
    start_verdict: Vec<String>,
    warning: Option<String>,
    /// Why nothing ranks, which is shown only if that is so.
    remedy: String,
}

/// What only a page that is being served shows.
#[derive(Default)]
struct Serving {
    outlook: Option<String>,
    resume_command: Option<String>,
}

pub struct View {
    pub status: Status,
    badge: &'static str,
    folder: PathBuf,
    pub(super) options: SearchOptions,
    /// The command that repeats the run, as far as one can.
    command: String,
    is_repeatable: bool,
    known: Known,
    evaluations: u64,
    generations: u64,
    seconds: f64,
    gains: Gains,
    pub(super) history: Vec<Row>,
    sentences: Sentences,
    serving: Serving,
    finds: Finds,
    selection: Option<Selection>,
    selection_log: Option<SelectionSample>,
}

fn latest_selection(search: &Search, run: &Run) -> Option<Selection> {
    let last_complete = run.history().rows().iter().rfind(|row| row.complete == 1)?;
    Selection::latest(last_complete.generation, search)
}

/// A warning that many chromosomes of a classic search's last generation reached the limit, and so did not rank.
/// A run stores no other candidates to count.
fn unranked_warning(search: &Search) -> Option<String> {
    let population = search.population();
    let mut unsettled = 0;
    for member in &population {
        let outcome = member.find.measurement().outcome();
        if outcome == Outcome::Undecided(Limit::Generations) && member.find.score().is_none() {
            unsettled += 1;
        }
    }
    let warning = wording::unranked_warning(unsettled, population.len() as u64, search.options())?;
    Some(format!("In the last search generation, {warning}."))
}

/// The published patterns in a winner's categories, unless the search is for something that no list has.
fn published(winner: &Find, options: &SearchOptions) -> Option<Published> {
    let box_size = BoxSize::searched(options);
    let life = winner.measurement();
    records::is_compared(options)
        .then(|| Published::beside(life, box_size, options.rule, options.universe))
}

fn yardsticks(published: Published) -> Vec<Yardstick> {
    let mut yardsticks = Vec::new();
    for record in [published.by_box, published.by_cells].into_iter().flatten() {
        let mut start = format!("{} cells", record.cells);
        if let Some(width) = record.width
            && let Some(height) = record.height
        {
            start += &format!(", {width}×{height}");
        }
        yardsticks.push((record.name.as_str(), record.lifespan, start));
    }
    yardsticks.dedup();
    yardsticks
}

impl View {
    pub fn new(search: &Search, run: &Run, status: Status) -> Self {
        let provenance = run.provenance(search);
        let folder = run.path().canonicalize().unwrap_or(run.path().into());
        // The page may be read anywhere, so its command names the run's files by their whole paths.
        let mut files = provenance.files();
        for (_, name) in &mut files {
            *name = folder.join(&name).display().to_string();
        }
        let sentences = Sentences {
            ending: ending::reason(&status, search, run),
            last_gain: wording::last_gain(search, &run.record, run.history()),
            proof: wording::proof(search),
            start_verdict: [
                starts::verdict(search, run),
                crate::unpacked::sentences(search, run),
            ]
            .concat(),
            warning: unranked_warning(search),
            remedy: wording::why_nothing_ranks(search).to_string(),
        };
        Self {
            badge: ending::badge(&status, search),
            status,
            folder,
            options: search.options().clone(),
            command: command::line(search.options(), files, search.evaluations()),
            is_repeatable: provenance.is_repeatable(),
            known: run.record.known.clone(),
            evaluations: search.evaluations(),
            generations: search.generations(),
            seconds: run.record.seconds,
            gains: run.record.gains.clone(),
            history: run.history().sample(CHART_ROWS),
            sentences,
            serving: Serving::default(),
            finds: Finds::new(search, provenance),
            selection: latest_selection(search, run),
            selection_log: run.population_log().map(|log| log.selections().clone()),
        }
    }

    /// A view for the live page, which also says how to go on once the search has ended.
    ///
    /// `port` is the one that `resume` must be given, if any. `outlook` is that of its progress.
    pub fn served(
        search: &Search,
        run: &Run,
        status: Status,
        port: Option<u16>,
        outlook: Option<String>,
    ) -> Self {
        let serving = Serving {
            outlook,
            resume_command: ending::resume_command(&status, search, run, port),
        };
        Self {
            serving,
            ..Self::new(search, run, status)
        }
    }

    pub(super) fn winner(&self) -> Option<&Find> {
        Some(&self.finds.top.first()?.find)
    }

    /// Runs the winner again, if there is one.
    pub fn study(&self, deadline: Instant) -> Option<Study> {
        Some(Study::of(self.winner()?, &self.options, deadline))
    }

    /// Whether the `study` is of this view's winner.
    pub fn is_subject_of(&self, study: &Study) -> bool {
        self.winner()
            .is_some_and(|winner| study.winner == *winner.pattern())
    }

    fn title(&self) -> String {
        let name = self.folder.file_name().unwrap_or(self.folder.as_os_str());
        name.to_string_lossy().into()
    }

    /// The options as the page lists them. Patience is among them, although a command that repeats the run omits it.
    fn flags(&self) -> Vec<(&'static str, String)> {
        let mut flags = flags(&self.options);
        if let Some(patience) = self.options.patience {
            flags.push(("patience", patience.to_string()));
        }
        flags
    }

    /// A number by which an open page tells another sitting of its run from another run on its port.
    fn identity(&self) -> u32 {
        let run = format!(
            "{:?} {:?} {}",
            self.folder,
            self.flags(),
            self.options.island
        );
        crc32fast::hash(run.as_bytes())
    }

    fn error(&self) -> Option<&str> {
        match &self.status {
            Status::Failed(error) => Some(error),
            _ => None,
        }
    }

    /// The page's data. A `study` of another winner is ignored.
    pub fn json(&self, study: Option<&Study>) -> Value {
        let options = &self.options;
        let study = study.filter(|study| self.is_subject_of(study));
        let census = study.and_then(|study| study.census.as_deref());
        let describer = self.finds.describer(options, &self.known);
        let published = self.winner().and_then(|winner| published(winner, options));
        let selection = self.selection.as_ref();
        let log = self.selection_log.as_ref();
        let data = RunData {
            title: self.title(),
            identity: self.identity(),
            live: self.status == Status::Running,
            status: self.badge,
            error: self.error(),
            ending: self.sentences.ending.as_deref(),
            resume_command: self.serving.resume_command.as_deref(),

            rule_table: options.rule.table(),
            objective: wording::goal(options),
            purpose: wording::purpose(options),
            strategy: options.strategy,
            strategy_in_words: wording::strategy(options.strategy),
            settings: algorithm::settings(options, selection.map(|selection| selection.size)),
            options: self.flags(),
            box_size: options.box_size,
            functions: wording::functions(options),
            island: options.island != 0,
            repeatable: self.is_repeatable,
            command: self.command.clone(),

            evaluations: self.evaluations,
            generations: self.generations,
            seconds: self.seconds,
            gains: &self.gains,
            last_gain: self.sentences.last_gain.as_deref(),
            proof: self.sentences.proof.as_deref(),
            outlook: self.serving.outlook.as_deref(),
            start_verdict: &self.sentences.start_verdict,
            warning: self.sentences.warning.as_deref(),
            remedy: &self.sentences.remedy,
            history: &self.history,

            published: self.winner().map_or(Vec::new(), |winner| {
                Figures::of_find(winner, options, &self.known).published_paragraphs()
            }),
            best_known: published.and_then(|published| published.by_box),
            yardsticks: published.map_or(Vec::new(), yardsticks),
            caveat: records::CAVEAT,

            top: describer.in_full(&self.finds.top),
            by_cells: describer.in_short(&self.finds.by_cells),
            cell_counts: self.finds.cell_counts,
            ancestry: describer.in_short(&self.finds.ancestry),
            parents: describer.in_short(&self.finds.parents),
            late_changes: &describer.late_changes,
            unsettled_length: unsettled_length(options),

            selection,
            selection_log: log.map_or(Vec::new(), SelectionSample::texts),
            log_extent: log.map(|log| LogExtent {
                stride: log.stride,
                last_logged: log.last_logged,
            }),

            census: census.unwrap_or_default(),
            census_skipped: census.is_none(),
            replay: study.map(|study| &study.replay),
        };
        serde_json::to_value(data).expect("a view is plain data")
    }
}
