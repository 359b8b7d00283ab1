//! The options of a search: from the command line to the library's, and back again.

use crate::cli::{Laws, UsageError, usage};
use crate::input::Input;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use methuselah::{Budget, Objective, Operator, Search, SearchOptions, Selection, Strategy};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = methuselah::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn box_size(text: &str) -> Result<(u32, u32), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    width.parse().ok().zip(height.parse().ok()).ok_or("write one side, such as 16, or both, such as 20x10")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .filter(|time| !time.is_zero())
        .ok_or("write a time such as 90s, 20m, 8h or 2d")
}

/// The first of these that is reached ends a run.
#[derive(clap::Args, Clone, Copy, Default, PartialEq)]
#[command(next_help_heading = "Budget (the first that is reached ends the run)")]
pub struct Limits {
    /// Time from this start, such as 90s, 20m or 2d
    #[arg(long, value_name = "T", value_parser = duration)]
    pub time: Option<Duration>,
    /// Candidates evaluated, in total for the run
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=i64::MAX as u64))]
    pub evaluations: Option<u64>,
    /// Search generations, in total for the run
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=i64::MAX as u64))]
    pub generations: Option<u64>,
}

impl Limits {
    pub const USUAL_TIME: Duration = Duration::from_secs(30);

    pub fn budget(self) -> Budget {
        Budget::new(self.evaluations, self.generations)
    }

    /// These limits, or `fallback` if there are none.
    pub fn or(self, fallback: Self) -> Self {
        if self == Self::default() { fallback } else { self }
    }

    pub fn or_usual_time(self) -> Self {
        self.or(Self { time: Some(Self::USUAL_TIME), ..Self::default() })
    }
}

#[derive(clap::Args, Clone)]
pub struct SearchArgs {
    /// How candidates are proposed [default: evolve, or classic if one of its own options is given]
    #[arg(long, value_name = "S", value_parser = one_of::<Strategy>(&["evolve", "classic", "random"]))]
    pub strategy: Option<Strategy>,
    /// What to maximise [default: total-cells]
    #[arg(long, value_name = "O", value_parser = one_of::<Objective>(&["total-cells", "lifespan", "peak-cells", "final-cells", "diehard"]))]
    objective: Option<Objective>,
    /// The size that a starting pattern must fit, up to 512 [default: 16, or what --from and the grid need]
    #[arg(long = "box", value_name = "N|WxH", value_parser = box_size)]
    box_size: Option<(u32, u32)>,
    /// The most live cells that a starting pattern may have (not with classic)
    #[arg(long, value_name = "N")]
    max_cells: Option<u64>,
    #[command(flatten)]
    laws: Laws,
    /// A pattern file to start from; may be repeated. The result is never worse than these
    #[arg(long, value_name = "FILE")]
    from: Vec<PathBuf>,
    /// The chance that a cell of a fresh soup is alive [default: 0.5; 0.4 in evolve's small cores]
    #[arg(long, value_name = "P")]
    density: Option<f64>,
    /// Chromosomes (classic), lines kept (evolve) or soups in a generation (random) [default: 200; up to 4000 for random]
    #[arg(long, value_name = "N")]
    population: Option<u32>,
    /// Stop after this many search generations without a better score
    #[arg(long, value_name = "N")]
    pub patience: Option<u64>,
    /// Give up on a candidate that has not settled by this generation [default: 500000]
    #[arg(long, value_name = "N")]
    max_generations: Option<u64>,
    /// The same seed, options and count budget give the same results [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Leave an operator out of evolve, to see what it contributes; may be repeated
    #[arg(long, value_name = "OPERATOR", value_parser = one_of::<Operator>(&["soup", "core", "pieces", "crossover", "mutation", "decoration", "reshape", "prune", "predecessor"]))]
    without: Vec<Operator>,
    #[command(flatten)]
    classic: ClassicArgs,
}

#[derive(clap::Args, Clone, Copy, Default, PartialEq)]
#[command(next_help_heading = "Classic algorithm")]
struct ClassicArgs {
    /// The chance that each cell of a child flips [default: 0.02]
    #[arg(long, value_name = "P")]
    mutation: Option<f64>,
    /// The chance that each cell of a child comes from its second parent [default: 0.5]
    #[arg(long, value_name = "P")]
    crossover: Option<f64>,
    /// How parents are drawn [default: roulette]
    #[arg(long, value_name = "S", value_parser = one_of::<Selection>(&["roulette", "rank", "tournament", "truncation"]))]
    selection: Option<Selection>,
    /// Entrants in a tournament [default: 3]
    #[arg(long, value_name = "N")]
    tournament_size: Option<u32>,
    /// The part of the population that breeds under truncation [default: 0.2]
    #[arg(long, value_name = "P")]
    truncation: Option<f64>,
    /// How many of the fittest pass unchanged to the next generation [default: 0]
    #[arg(long, value_name = "N")]
    elite: Option<u32>,
}

pub fn random_number() -> Result<u64> {
    getrandom::u32()
        .map(u64::from)
        .map_err(|error| anyhow::anyhow!("cannot get a random number from the system: {error}"))
}

/// Bad options are bad usage, but a pattern that does not suit them is bad input.
pub fn start(options: SearchOptions) -> Result<Search> {
    Search::new(options).map_err(|error| match error {
        methuselah::Error::Options(message) => UsageError(message).into(),
        other => anyhow::Error::new(other).context("--from"),
    })
}

impl SearchArgs {
    fn chosen_strategy(&self) -> Strategy {
        self.strategy.unwrap_or(if self.classic == ClassicArgs::default() {
            Strategy::Evolve
        } else {
            Strategy::Classic
        })
    }

    /// An option that would have no effect is refused, so that nobody thinks that it had one.
    pub fn refuse_unused(&self) -> Result<()> {
        let (strategy, ClassicArgs { selection, tournament_size, truncation, .. }) =
            (self.chosen_strategy(), self.classic);
        if strategy != Strategy::Classic && self.classic != ClassicArgs::default() {
            usage(format!(
                "--mutation, --crossover, --selection and --elite belong to the classic strategy, not to {strategy}; use --strategy classic"
            ))
        } else if strategy != Strategy::Evolve && !self.without.is_empty() {
            usage(format!("--without belongs to the evolve strategy, not to {strategy}"))
        } else if tournament_size.is_some() && selection != Some(Selection::Tournament) {
            usage("--tournament-size needs --selection tournament")
        } else if truncation.is_some() && selection != Some(Selection::Truncation) {
            usage("--truncation needs --selection truncation")
        } else {
            Ok(())
        }
    }

    /// Reads the starting patterns, the first of which may supply the rule and universe.
    pub fn options(&self) -> Result<SearchOptions> {
        let (mut options, mut laws, classic) = (SearchOptions::default(), self.laws, self.classic);
        for path in &self.from {
            let input = Input::load(path, laws)?;
            laws = Laws { rule: Some(input.rule), universe: Some(input.universe) };
            options.from.push(input.pattern);
        }
        (options.rule, options.universe) = (laws.rule.unwrap_or_default(), laws.universe.unwrap_or_default());
        let (grid_width, grid_height) = options.universe.size().unwrap_or((512, 512));
        let side =
            options.from.iter().map(|pattern| pattern.width().max(pattern.height())).fold(16, u64::max).min(512) as u32;
        options.box_size = self.box_size.unwrap_or((side.min(grid_width), side.min(grid_height)));
        options.strategy = self.chosen_strategy();
        options.objective = self.objective.unwrap_or(options.objective);
        options.max_generations = self.max_generations.unwrap_or(options.max_generations);
        options.mutation = classic.mutation.unwrap_or(options.mutation);
        options.crossover = classic.crossover.unwrap_or(options.crossover);
        options.selection = classic.selection.unwrap_or(options.selection);
        options.tournament_size = classic.tournament_size.unwrap_or(options.tournament_size);
        options.truncation = classic.truncation.unwrap_or(options.truncation);
        options.elite = classic.elite.unwrap_or(options.elite);
        (options.max_cells, options.density, options.population) = (self.max_cells, self.density, self.population);
        (options.patience, options.without) = (self.patience, self.without.clone());
        options.seed = self.seed.map_or_else(random_number, Ok)?;
        Ok(options)
    }
}

/// The flags, and their values, that decide what a search finds. Starting patterns are left to the caller.
pub fn flags(options: &SearchOptions) -> Vec<(&'static str, String)> {
    let (classic, usual) = (options.strategy == Strategy::Classic, SearchOptions::default());
    let when = |applies: bool, value: &dyn ToString| applies.then(|| value.to_string());
    let flags = [
        ("strategy", when(true, &options.strategy)),
        ("objective", when(true, &options.objective)),
        ("box", Some(format!("{}x{}", options.box_size.0, options.box_size.1))),
        ("universe", when(true, &options.universe)),
        ("rule", when(true, &options.rule)),
        ("max-cells", options.max_cells.map(|cells| cells.to_string())),
        ("max-generations", when(options.max_generations != usual.max_generations, &options.max_generations)),
        ("density", options.density.map(|density| density.to_string())),
        ("population", options.population.map(|population| population.to_string())),
        ("mutation", when(classic, &options.mutation)),
        ("crossover", when(classic, &options.crossover)),
        ("selection", when(classic, &options.selection)),
        ("tournament-size", when(classic && options.selection == Selection::Tournament, &options.tournament_size)),
        ("truncation", when(classic && options.selection == Selection::Truncation, &options.truncation)),
        ("elite", when(classic, &options.elite)),
    ];
    let without = options.without.iter().map(|operator| ("without", operator.to_string()));
    flags
        .into_iter()
        .filter_map(|(flag, value)| Some((flag, value?)))
        .chain(without)
        .chain([("seed", options.seed.to_string())])
        .collect()
}
