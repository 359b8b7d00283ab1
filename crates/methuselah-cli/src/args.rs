//! The options that several commands share.

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use methuselah::{Formula, Objective, Operator, Rule, Selection, Strategy, Symmetry, Universe};
use methuselah_run::input::Laws;
use methuselah_run::limits::{Limits, parse_time};
use methuselah_run::request::{ClassicRequest, Request, Start, parse_box, parse_crossover, parse_probability};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = methuselah::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

#[derive(clap::Args, Clone, Copy)]
pub struct LawArgs {
    /// plane, walls:WxH or torus:WxH [default: the pattern file's, or plane]
    #[arg(long, value_name = "U")]
    universe: Option<Universe>,
    /// A two-state rule without B0 [default: the pattern file's, or B3/S23]
    #[arg(long, value_name = "R")]
    rule: Option<Rule>,
}

impl LawArgs {
    pub fn get(self) -> Laws {
        Laws { rule: self.rule, universe: self.universe }
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct Threads {
    /// Threads to use. Results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// The calling thread becomes one of the workers, so that no hand-over delays a short generation.
    pub fn start(self) -> Result<()> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).use_current_thread();
        pool.build_global().context("cannot start the threads; try fewer with --threads")
    }
}

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Budget (the first that is reached ends the run)")]
pub struct LimitArgs {
    /// Time from this start, such as 90s, 20m or 2d
    #[arg(long, value_name = "T", value_parser = parse_time)]
    time: Option<Duration>,
    /// Candidates evaluated, in total for the run
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=i64::MAX as u64))]
    evaluations: Option<u64>,
    /// Search generations, in total for the run
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=i64::MAX as u64))]
    generations: Option<u64>,
}

impl LimitArgs {
    pub fn get(self) -> Limits {
        Limits { time: self.time, evaluations: self.evaluations, generations: self.generations }
    }
}

#[derive(clap::Args, Clone)]
pub struct SearchArgs {
    /// How candidates are proposed [default: evolve, or classic if one of its own options is given]
    #[arg(long, value_name = "S", value_parser = one_of::<Strategy>(Strategy::NAMES))]
    strategy: Option<Strategy>,
    /// What to maximise [default: total-cells, or that of a run given to --from]
    #[arg(long, value_name = "O", value_parser = one_of::<Objective>(Objective::NAMES))]
    objective: Option<Objective>,
    /// A formula to maximise instead, over the fields of `measure --json` and mcps, such as 'lifespan * sqrt(peak_cells)'
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    fitness: Option<Formula>,
    /// The size that a starting pattern must fit, up to 512 [default: 16, or what --from and the grid need]
    #[arg(long = "box", value_name = "N|WxH", value_parser = parse_box)]
    box_size: Option<(u32, u32)>,
    /// The most live cells that a starting pattern may have (not with classic)
    #[arg(long, value_name = "N")]
    max_cells: Option<u64>,
    /// The symmetry of every starting pattern, by Catagolue's name [default: C1, which is none]
    #[arg(long, value_name = "NAME", value_parser = one_of::<Symmetry>(Symmetry::NAMES))]
    symmetry: Option<Symmetry>,
    #[command(flatten)]
    laws: LawArgs,
    /// Pattern files or run folders to start from. A run also gives its problem, limits included. The result is never worse than those that keep to --box and
    /// --max-cells, and evolve looks for smaller forms of the others
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Spend all work on the patterns of --from and their descendants
    #[arg(long)]
    descendants_only: bool,
    /// The chance that a cell of a fresh soup is alive [default: 0.5; 0.4 in evolve's small cores]
    #[arg(long, value_name = "P", value_parser = parse_probability)]
    density: Option<f64>,
    /// Chromosomes (classic, 200), soups in a generation (random, up to 4000), or the most parents in a niche (evolve)
    #[arg(long, value_name = "N")]
    population: Option<u32>,
    /// Stop after this many search generations without a better score
    #[arg(long, value_name = "N")]
    patience: Option<u64>,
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

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Classic algorithm")]
struct ClassicArgs {
    /// The chance that each cell of a child flips [default: 0.02]
    #[arg(long, value_name = "P", value_parser = parse_probability)]
    mutation: Option<f64>,
    /// The chance that each cell of a child comes from its second parent [default: 0.5]
    #[arg(long, value_name = "P", value_parser = parse_crossover)]
    crossover: Option<f64>,
    /// How parents are drawn [default: roulette]
    #[arg(long, value_name = "S", value_parser = one_of::<Selection>(Selection::NAMES))]
    selection: Option<Selection>,
    /// Entrants in a tournament [default: 3]
    #[arg(long, value_name = "N")]
    tournament_size: Option<u32>,
    /// The part of the population that breeds under truncation [default: 0.2]
    #[arg(long, value_name = "P", value_parser = parse_probability)]
    truncation: Option<f64>,
    /// How many of the fittest pass unchanged to the next generation [default: 0]
    #[arg(long, value_name = "N")]
    elite: Option<u32>,
}

impl SearchArgs {
    pub fn request(&self) -> Request {
        let ClassicArgs { mutation, crossover, selection, tournament_size, truncation, elite } = self.classic;
        Request {
            strategy: self.strategy,
            objective: self.objective,
            fitness: self.fitness.clone(),
            box_size: self.box_size,
            max_cells: self.max_cells,
            symmetry: self.symmetry,
            laws: self.laws.get(),
            from: self.from.iter().cloned().map(Start::Path).collect(),
            descendants_only: self.descendants_only,
            density: self.density,
            population: self.population,
            patience: self.patience,
            max_generations: self.max_generations,
            seed: self.seed,
            without: self.without.clone(),
            classic: ClassicRequest {
                mutation,
                crossover,
                selection,
                tournament_size,
                truncation,
                elite,
                log_population: false,
            },
        }
    }
}
