//! A search as a user asks for it, with the defaults and refusals that every front end shares.

use crate::input::{self, Laws};
use crate::text::Number;
use crate::winner::Source;
use crate::{UsageError, store, usage};
use anyhow::{Context, Result};
use methuselah::{Formula, Objective, Operator, Outcome, Search, SearchOptions, Selection, Strategy, Symmetry};
use std::path::PathBuf;

const USUAL_SIDE: u64 = 16;
const MAX_SIDE: u32 = 512;

/// The options of the classic strategy. Giving any of them selects it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ClassicRequest {
    pub mutation: Option<f64>,
    pub crossover: Option<f64>,
    pub selection: Option<Selection>,
    pub tournament_size: Option<u32>,
    pub truncation: Option<f64>,
    pub elite: Option<u32>,
    pub log_population: bool,
}

/// A pattern to start from: a file or a run folder, or the text of one with a name for it.
#[derive(Clone)]
pub enum Start {
    Path(PathBuf),
    Text { label: String, text: String },
}

/// Each is `None` or empty unless the user gave it.
#[derive(Clone, Default)]
pub struct Request {
    pub strategy: Option<Strategy>,
    pub objective: Option<Objective>,
    pub fitness: Option<Formula>,
    pub box_size: Option<(u32, u32)>,
    pub max_cells: Option<u64>,
    pub symmetry: Option<Symmetry>,
    pub laws: Laws,
    pub from: Vec<Start>,
    pub descendants_only: bool,
    pub density: Option<f64>,
    pub population: Option<u32>,
    pub patience: Option<u64>,
    pub max_generations: Option<u64>,
    pub seed: Option<u64>,
    pub without: Vec<Operator>,
    pub classic: ClassicRequest,
}

/// A request with its files read and its defaults filled in.
#[derive(Clone)]
pub struct Resolved {
    pub options: SearchOptions,
    /// One for each starting pattern.
    pub sources: Vec<Source>,
    pub warnings: Vec<String>,
}

/// One side, or the width and the height.
pub fn parse_box(text: &str) -> Result<(u32, u32), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    width.parse().ok().zip(height.parse().ok()).ok_or("write one side, such as 16, or both, such as 20x10")
}

pub fn random_number() -> Result<u64> {
    getrandom::u32()
        .map(u64::from)
        .map_err(|error| anyhow::anyhow!("cannot get a random number from the system: {error}"))
}

impl Request {
    pub fn chosen_strategy(&self) -> Strategy {
        self.strategy.unwrap_or(if self.classic == ClassicRequest::default() {
            Strategy::Evolve
        } else {
            Strategy::Classic
        })
    }

    /// An option that would have no effect is refused, so that nobody thinks that it had one.
    pub fn refuse_unused(&self) -> Result<()> {
        let (strategy, classic) = (self.chosen_strategy(), self.classic);
        if strategy != Strategy::Classic && classic != ClassicRequest::default() {
            usage(format!(
                "--mutation, --crossover, --selection, --elite and --log-population belong to the classic strategy, not to {strategy}; use --strategy classic"
            ))
        } else if strategy != Strategy::Evolve && !self.without.is_empty() {
            usage(format!("--without belongs to the evolve strategy, not to {strategy}"))
        } else if classic.tournament_size.is_some() && classic.selection != Some(Selection::Tournament) {
            usage("--tournament-size needs --selection tournament")
        } else if classic.truncation.is_some() && classic.selection != Some(Selection::Truncation) {
            usage("--truncation needs --selection truncation")
        } else if self.objective.is_some() && self.fitness.is_some() {
            usage("--fitness takes the place of --objective; give only one of them")
        } else {
            Ok(())
        }
    }

    /// Reads the starting patterns. The first may supply the rule and universe, and the first run what it scored by.
    fn read_starts(&self) -> Result<Resolved> {
        let mut resolved = Resolved { options: SearchOptions::default(), sources: Vec::new(), warnings: Vec::new() };
        let (Resolved { options, sources, warnings }, mut laws, mut first_run) = (&mut resolved, self.laws, None);
        // `runs/*` also gives the folders of `compare`.
        let is_other_folder =
            |start: &Start| matches!(start, Start::Path(path) if path.is_dir() && !store::is_run(path));
        for start in &self.from {
            let (path, contents) = match start {
                Start::Path(path) if is_other_folder(start) && !self.from.iter().all(is_other_folder) => {
                    warnings.push(format!("{}: the folder holds no run, and is left out", input::label(path)));
                    continue;
                }
                Start::Path(path) => (path.clone(), input::read_all(path, self.laws)),
                Start::Text { label, text } => (
                    label.into(),
                    self.laws.read(text.as_bytes()).map(|file| input::Contents { files: vec![file], run: None }),
                ),
            };
            let contents = contents.with_context(|| input::label(&path))?;
            for file in &contents.files {
                let (input, source) =
                    input::starting_pattern(file, &path, laws).with_context(|| input::label(&path))?;
                laws = Laws { rule: Some(input.rule), universe: Some(input.universe) };
                warnings.extend(input.warnings.iter().map(|warning| format!("{}: {warning}", input::label(&path))));
                options.from.push(input.pattern);
                sources.push(source);
            }
            first_run = first_run.or(contents.run);
        }
        warnings.dedup();
        (options.rule, options.universe) = (laws.rule.unwrap_or_default(), laws.universe.unwrap_or_default());
        (options.objective, options.fitness) = match first_run {
            Some(run) if self.objective.is_none() && self.fitness.is_none() => (run.objective, run.fitness),
            _ => (self.objective.unwrap_or(options.objective), self.fitness.clone()),
        };
        Ok(resolved)
    }

    pub fn resolve(&self) -> Result<Resolved> {
        let mut resolved = self.read_starts()?;
        let (options, classic) = (&mut resolved.options, self.classic);
        let (grid_width, grid_height) = options.universe.size().unwrap_or((MAX_SIDE, MAX_SIDE));
        let sides = options.from.iter().map(|pattern| pattern.width().max(pattern.height()));
        let side = sides.fold(USUAL_SIDE, u64::max).min(MAX_SIDE.into()) as u32;
        options.box_size = self.box_size.unwrap_or((side.min(grid_width), side.min(grid_height)));
        options.strategy = self.chosen_strategy();
        options.symmetry = self.symmetry.unwrap_or(options.symmetry);
        options.max_generations = self.max_generations.unwrap_or(options.max_generations);
        options.mutation = classic.mutation.unwrap_or(options.mutation);
        options.crossover = classic.crossover.unwrap_or(options.crossover);
        options.selection = classic.selection.unwrap_or(options.selection);
        options.tournament_size = classic.tournament_size.unwrap_or(options.tournament_size);
        options.truncation = classic.truncation.unwrap_or(options.truncation);
        options.elite = classic.elite.unwrap_or(options.elite);
        (options.max_cells, options.density, options.population) = (self.max_cells, self.density, self.population);
        (options.patience, options.without) = (self.patience, self.without.clone());
        options.descendants_only = self.descendants_only;
        options.seed = self.seed.map_or_else(random_number, Ok)?;
        Ok(resolved)
    }
}

impl Resolved {
    /// Bad options are bad usage, but a pattern that does not suit them is bad input.
    pub fn start(&self) -> Result<Search> {
        Search::new(self.options.clone()).map_err(|error| match error {
            methuselah::Error::Options(message) => UsageError(message).into(),
            other => anyhow::Error::new(other).context("--from"),
        })
    }

    /// The warnings of reading, and one for each starting pattern that cannot win as it stands.
    pub fn warnings(&self, search: &Search) -> Vec<String> {
        let ((width, height), mut warnings) = (self.options.box_size, self.warnings.clone());
        for (find, source) in search.starting_finds().iter().zip(&self.sources) {
            let pattern = find.pattern();
            let is_too_large = pattern.width() > width.into()
                || pattern.height() > height.into()
                || Some(pattern.population()) > self.options.max_cells.or(Some(u64::MAX));
            let cause = match (find.score(), find.measurement().outcome()) {
                (Some(_), _) if is_too_large => {
                    "is past --box or --max-cells, so the search looks for a form of it that fits".into()
                }
                (Some(_), _) => continue,
                (None, Outcome::Undecided(limit)) => {
                    format!("cannot rank, since it is undecided at the {limit} limit; see --max-generations")
                }
                (None, Outcome::Growing) => "cannot rank, since it grows for ever".into(),
                (None, _) if self.options.fitness.is_some() => {
                    "cannot rank, since the formula has no finite value for it".into()
                }
                (None, _) => "cannot rank as a diehard, since it leaves cells".to_owned(),
            };
            warnings.push(format!("{}: the pattern {cause}", source.file));
        }
        warnings.dedup();
        warnings
    }
}

/// The best score of the starting patterns, and whether the search has beaten it.
pub fn starting_score(search: &Search) -> Option<(Number, bool)> {
    let start = search.starting_finds().iter().filter_map(|find| find.score()).reduce(f64::max)?;
    Some((Number(start), search.best().and_then(|best| best.score()) > Some(start)))
}

/// What the search maximises, in the user's words.
pub fn goal(options: &SearchOptions) -> String {
    options.fitness.as_ref().map_or_else(|| options.objective.to_string(), ToString::to_string)
}
