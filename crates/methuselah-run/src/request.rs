//! A search as a user asks for it, with the defaults and refusals that every front end shares.

use crate::input::{self, Contents, Input, Laws};
use crate::store::Source;
use crate::text::Number;
use crate::{UsageError, store, usage, wording};
use anyhow::{Context, Result, bail};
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

/// Its range is checked with the other options.
pub fn parse_probability(text: &str) -> Result<f64, &'static str> {
    text.parse().map_err(|_| "write a probability from 0 to 1, with a point, such as 0.02")
}

pub fn parse_crossover(text: &str) -> Result<f64, &'static str> {
    text.parse().map_err(
        |_| "crossover is uniform, so write the probability that each cell comes from the second parent, such as 0.5",
    )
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

    /// What each of the starts holds. Among several, a folder that has no find is left out.
    fn read_starts(&self, warnings: &mut Vec<String>) -> Result<Vec<(PathBuf, Contents)>> {
        let (mut starts, mut left_out) = (Vec::new(), Vec::new());
        for start in &self.from {
            let (path, contents) = match start {
                // `runs/*` also gives the folders of `compare`.
                Start::Path(path) if path.is_dir() && !store::is_run(path) => {
                    left_out.push((path, "the folder holds no run"));
                    continue;
                }
                Start::Path(path) => (path.clone(), input::read_all(path, self.laws)),
                Start::Text { label, text } => (
                    label.into(),
                    self.laws.read(text.as_bytes()).map(|file| Contents { files: vec![file], run: None }),
                ),
            };
            match (contents.with_context(|| input::label(&path))?, start) {
                (contents, Start::Path(path)) if contents.files.is_empty() => {
                    left_out.push((path, "the run has no winner yet"));
                }
                (contents, _) => starts.push((path, contents)),
            }
        }
        if let Some((path, _)) = left_out.first().filter(|_| starts.is_empty()) {
            input::read_file(path, self.laws).with_context(|| input::label(path))?;
        }
        warnings.extend(left_out.iter().map(|(path, why)| format!("{}: {why}, and is left out", input::label(path))));
        Ok(starts)
    }

    /// A run's problem, with what the user has chosen in its place.
    fn problem_over(&self, run: &SearchOptions) -> SearchOptions {
        let mut options = SearchOptions::default();
        options.rule = self.laws.rule.unwrap_or(run.rule);
        options.universe = self.laws.universe.unwrap_or(run.universe);
        options.box_size = self.box_size.unwrap_or(run.box_size);
        options.max_cells = self.max_cells.or(run.max_cells);
        options.symmetry = self.symmetry.unwrap_or(run.symmetry);
        options.max_generations = self.max_generations.unwrap_or(run.max_generations);
        (options.objective, options.fitness) = match (self.objective, &self.fitness) {
            (None, None) => (run.objective, run.fitness.clone()),
            (objective, fitness) => (objective.unwrap_or(options.objective), fitness.clone()),
        };
        options
    }

    /// The problem of the runs among the starts, if there are any. They must agree in all that no option settles.
    fn problem_of_runs(&self, starts: &[(PathBuf, Contents)]) -> Result<Option<SearchOptions>> {
        let mut runs = starts.iter().filter_map(|(path, start)| Some((path, self.problem_over(start.run.as_ref()?))));
        let Some((first_path, mut first)) = runs.next() else { return Ok(None) };
        for (path, other) in runs {
            let parts = wording::problem(&first).into_iter().zip(wording::problem(&other));
            let differences: Vec<String> =
                parts.filter(|(own, other)| own != other).map(|(own, other)| format!("{other}, not {own}")).collect();
            if !differences.is_empty() {
                let (path, first_path, differences) =
                    (path.display(), first_path.display(), differences.join(", and "));
                bail!(
                    "{path} is a run of another problem than {first_path}: it has {differences}; give the options that you want"
                );
            }
        }
        // This is how a run's cell limit is lifted.
        first.max_cells.take_if(|cells| *cells >= u64::from(first.box_size.0) * u64::from(first.box_size.1));
        Ok(Some(first))
    }

    /// Reads the starting patterns. Runs among them give the problem; without any, the first file gives the laws.
    pub fn resolve(&self) -> Result<Resolved> {
        let (mut warnings, mut sources, mut from) = (Vec::new(), Vec::new(), Vec::new());
        let starts = self.read_starts(&mut warnings)?;
        let inherited = self.problem_of_runs(&starts)?;
        let mut laws =
            inherited.as_ref().map_or(self.laws, |run| Laws { rule: Some(run.rule), universe: Some(run.universe) });
        for (path, file) in starts.iter().flat_map(|(path, start)| start.files.iter().map(move |file| (path, file))) {
            let input = Input::new(file, laws).with_context(|| input::label(path))?;
            laws = Laws { rule: Some(input.rule), universe: Some(input.universe) };
            warnings.extend(input.warnings.iter().map(|warning| format!("{}: {warning}", input::label(path))));
            from.push(input.pattern);
            sources.push(Source::of(file, path));
        }
        warnings.dedup();
        let mut options = inherited.unwrap_or_else(|| {
            let mut usual = SearchOptions::default();
            (usual.rule, usual.universe) = (laws.rule.unwrap_or_default(), laws.universe.unwrap_or_default());
            let (grid_width, grid_height) = usual.universe.size().unwrap_or((MAX_SIDE, MAX_SIDE));
            let sides = from.iter().map(|pattern| pattern.width().max(pattern.height()));
            let side = sides.fold(USUAL_SIDE, u64::max).min(MAX_SIDE.into()) as u32;
            usual.box_size = (side.min(grid_width), side.min(grid_height));
            self.problem_over(&usual)
        });
        let classic = self.classic;
        (options.from, options.strategy) = (from, self.chosen_strategy());
        if let (Strategy::Classic, None, Some(cells)) = (options.strategy, self.max_cells, options.max_cells) {
            let area = options.box_size.0.saturating_mul(options.box_size.1);
            return usage(format!(
                "the run of --from has max-cells {cells}, which the classic strategy cannot keep to; --max-cells {area} lifts it"
            ));
        }
        options.mutation = classic.mutation.unwrap_or(options.mutation);
        options.crossover = classic.crossover.unwrap_or(options.crossover);
        options.selection = classic.selection.unwrap_or(options.selection);
        options.tournament_size = classic.tournament_size.unwrap_or(options.tournament_size);
        options.truncation = classic.truncation.unwrap_or(options.truncation);
        options.elite = classic.elite.unwrap_or(options.elite);
        (options.density, options.population) = (self.density, self.population);
        (options.patience, options.without) = (self.patience, self.without.clone());
        options.descendants_only = self.descendants_only;
        options.seed = self.seed.map_or_else(random_number, Ok)?;
        Ok(Resolved { options, sources, warnings })
    }
}

impl Resolved {
    /// Bad options are bad usage, but a pattern that does not suit them is bad input.
    pub fn start(&self, stop: impl Fn() -> bool + Sync) -> Result<Search> {
        Search::new_unless(self.options.clone(), stop).map_err(|error| match error {
            methuselah::Error::Options(message) => UsageError(message).into(),
            other => anyhow::Error::new(other).context("--from"),
        })
    }

    /// The warnings of reading, and one for each starting pattern that cannot win as it stands.
    pub fn warnings(&self, search: &Search) -> Vec<String> {
        let mut warnings = self.warnings.clone();
        let can_shrink = [Operator::Prune, Operator::Predecessor].iter().any(|way| !self.options.without.contains(way));
        for find in search.starting_finds() {
            let source = &self.sources[find.origin().unwrap_or(0)];
            let is_too_large = !wording::fits(find.pattern(), &self.options);
            let cause = match (find.score(), find.measurement().outcome()) {
                (Some(_), _) if is_too_large && can_shrink => {
                    "is past --box or --max-cells, so the search looks for a form of it that fits".into()
                }
                _ if is_too_large && !can_shrink => {
                    "is past --box or --max-cells, and cannot be shrunk without prune and predecessor".into()
                }
                _ if find.measurement().was_still_growing() => {
                    "cannot rank, since it was still growing at the generation limit".into()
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
