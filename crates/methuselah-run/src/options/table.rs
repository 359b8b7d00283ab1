//! Every option of a search. `declaration.rs` explains the form of an entry.
//!
//! The order of the entries is their order under each heading of `--help`, and in the command that
//! a run stores.

use super::declaration::{Choice, Declaration, Role, search_options};
use super::functions::{fitness, function, objective};
use super::heading::{CLASSIC, METHOD, PROBLEM, STARTS};
use super::parsers::{CrossoverChoice, one_of, parse_box, parse_crossover, parse_probability};
use methuselah::variation;
use methuselah::{
    Crossover, Formula, Objective, Operator, Rule, SearchOptions, Selection, Strategy, Symmetry,
    Universe,
};

/// The operators that `--without` can name.
const OPERATORS: &[&str] = &[
    "soup",
    "core",
    "pieces",
    "mutation",
    "decoration",
    "prune",
    "predecessor",
    "packing",
];

search_options! {
    /// Choose the search algorithm
    /// [default: evolve, or classic if you give --population or an option of the classic strategy]
    ///
    /// evolve is this program's own genetic algorithm, and usually finds the longest lives. classic
    /// is the textbook genetic algorithm. random tries unrelated random patterns. exhaustive tries
    /// every pattern, and so needs a small --box or --max-cells.
    #[arg(help_heading = METHOD)]
    #[arg(value_name = "NAME", value_parser = one_of::<Strategy>(Strategy::NAMES))]
    strategy: Option<Strategy> {
        flag: "strategy",
        role: Role::Method,
        in_command: |options| always(options.strategy),
    }

    /// Choose the score that the search maximises
    /// [default: total-cells, or the objective of a run given to --from]
    ///
    /// total-cells adds up a pattern's live cells in every generation until it settles. lifespan is
    /// the number of generations until it settles. peak-cells is the most live cells that it has at
    /// once, and final-cells is the number that it has when it settles. diehard is the lifespan of a
    /// pattern that dies out completely.
    #[arg(help_heading = PROBLEM)]
    #[arg(value_name = "NAME", value_parser = one_of::<Objective>(Objective::NAMES))]
    objective: Option<Objective> {
        flag: "objective",
        role: Role::Problem,
        in_command: |options| if_set(objective(options)),
    }

    /// Score each pattern by your own formula instead, such as 'lifespan * sqrt(peak_cells)'
    ///
    /// A formula can use the numbers that `methuselah measure --json` prints, mcps, and cells_at(N),
    /// which is the number of live cells in generation N. With --objective diehard, only patterns
    /// that die out get a score.
    #[arg(value_name = "FORMULA", allow_hyphen_values = true, help_heading = PROBLEM)]
    fitness: Option<Formula> {
        flag: "fitness",
        role: Role::Problem,
        in_command: |options| if_set(fitness(options)),
    }

    /// Set the size of the box that every candidate starts in, up to 512 cells a side
    /// [default: 16, or larger to hold the patterns of --from, or smaller to fit the grid]
    #[arg(value_name = "N|WxH", value_parser = parse_box, help_heading = PROBLEM)]
    box_size: Option<(u32, u32)> {
        flag: "box",
        role: Role::Problem,
        in_command: |options| {
            let (width, height) = options.box_size;
            always(format!("{width}x{height}"))
        },
    }

    /// Choose where patterns run: on the endless plane, on a grid with dead edges (walls:WxH), or on
    /// a grid that wraps around (torus:WxH) [default: plane, or the universe of --from]
    #[arg(value_name = "UNIVERSE", help_heading = PROBLEM)]
    universe: Option<Universe> {
        flag: "universe",
        role: Role::Problem,
        in_command: |options| always(options.universe),
    }

    /// Choose the rule, in B/S notation (B36/S23, B3/S2-i34q) or by name (HighLife). Rules with B0
    /// are not supported [default: B3/S23, which is Conway's Life, or the rule of --from]
    #[arg(value_name = "RULE", help_heading = PROBLEM)]
    rule: Option<Rule> {
        flag: "rule",
        role: Role::Problem,
        in_command: |options| always(options.rule),
    }

    /// Try only patterns that have this symmetry. The names are those of Catagolue, the online census
    /// of Life [default: C1, which means no symmetry]
    #[arg(help_heading = PROBLEM)]
    #[arg(value_name = "NAME", value_parser = one_of::<Symmetry>(Symmetry::NAMES))]
    symmetry: Option<Symmetry> {
        flag: "symmetry",
        role: Role::Problem,
        in_command: |options| only_if(options.symmetry != Symmetry::C1, options.symmetry),
    }

    /// Limit the number of live cells that a candidate starts with. The classic strategy does not
    /// support this
    #[arg(value_name = "N", help_heading = PROBLEM)]
    max_cells: Option<u64> {
        flag: "max-cells",
        role: Role::Problem,
        in_command: |options| if_set(options.max_cells),
    }

    /// Limit the MCPS: the size of the smallest connected shape that covers the pattern. The classic
    /// strategy does not support this
    #[arg(value_name = "N", help_heading = PROBLEM)]
    max_mcps: Option<u64> {
        flag: "max-mcps",
        role: Role::Problem,
        in_command: |options| if_set(options.max_mcps),
    }

    /// Give up on a pattern that has not settled after this many generations of Life
    /// [default: 500000]
    #[arg(value_name = "N", help_heading = PROBLEM)]
    max_generations: Option<u64> {
        flag: "max-generations",
        role: Role::Problem,
        in_command: |options| {
            let default = SearchOptions::default().max_generations;
            only_if(options.max_generations != default, options.max_generations)
        },
    }

    /// Set the chance that each cell is alive in a new random pattern, which is called a soup
    /// [default: 0.5, or 0.4 in the small soups that evolve makes]
    #[arg(value_name = "P", value_parser = parse_probability, help_heading = METHOD)]
    density: Option<f64> {
        flag: "density",
        role: Role::Method,
        in_command: |options| if_set(options.density),
    }

    /// Set the size of the search's population. Without --strategy, this option selects classic
    /// [default: 200 for classic, and up to 4000 for random]
    ///
    /// For classic, N is the number of chromosomes (candidate patterns). For random, it is the number
    /// of soups in each search generation. For evolve, it limits the parents in each niche, which is
    /// a group of similar parents.
    #[arg(value_name = "N", help_heading = METHOD)]
    population: Option<u32> {
        flag: "population",
        role: Role::Method,
        in_command: |options| if_set(options.population),
    }

    /// Set the mutation rate: the chance that each cell of a child flips [default: 0.02]
    #[arg(value_name = "P", value_parser = parse_probability, help_heading = CLASSIC)]
    mutation: Option<f64> {
        flag: "mutation",
        role: Role::Of(Strategy::Classic),
        in_command: |options| function_or(options, variation::Role::Mutation, options.mutation),
    }

    /// Choose how a child's cells are taken from its two parents [default: 0.5]
    ///
    /// A number means uniform crossover, and is the chance that each cell comes from the second
    /// parent. one-point, two-point and block take one random part of the box from the second parent.
    /// For the chance that a pair is crossed at all, see --crossover-rate.
    #[arg(value_name = "P|one-point|two-point|block", value_parser = parse_crossover)]
    #[arg(help_heading = CLASSIC)]
    crossover: Option<CrossoverChoice> {
        flag: "crossover",
        role: Role::Of(Strategy::Classic),
        in_command: |options| match options.crossover_kind {
            Crossover::Uniform => {
                function_or(options, variation::Role::Crossover, options.crossover)
            }
            kind => always(kind),
        },
    }

    /// Set the chance that a pair of parents is crossed at all. If the pair is not crossed, the child
    /// is a mutated copy of its first parent [default: 1]
    #[arg(value_name = "P", value_parser = parse_probability, help_heading = CLASSIC)]
    crossover_rate: Option<f64> {
        flag: "crossover-rate",
        role: Role::Of(Strategy::Classic),
        in_command: |options| only_if(options.crossover_rate != 1.0, options.crossover_rate),
    }

    /// Choose how parents are selected [default: roulette]
    ///
    /// roulette draws a parent with a chance in proportion to its fitness, and rank in proportion to
    /// its rank. tournament takes the fittest of a few chromosomes that are drawn at random.
    /// truncation draws evenly from the fittest part of the population.
    #[arg(value_name = "NAME", value_parser = one_of::<Selection>(Selection::NAMES))]
    #[arg(help_heading = CLASSIC)]
    selection: Option<Selection> {
        flag: "selection",
        role: Role::Of(Strategy::Classic),
        in_command: |options| function_or(options, variation::Role::Selection, options.selection),
    }

    /// Set how many chromosomes compete in each tournament, with --selection tournament [default: 3]
    #[arg(value_name = "N", help_heading = CLASSIC)]
    tournament_size: Option<u32> {
        flag: "tournament-size",
        role: Role::Of(Strategy::Classic),
        in_command: |options| {
            only_if(options.selection == Selection::Tournament, options.tournament_size)
        },
    }

    /// Set the fraction of the population that may breed, with --selection truncation [default: 0.2]
    #[arg(value_name = "P", value_parser = parse_probability, help_heading = CLASSIC)]
    truncation: Option<f64> {
        flag: "truncation",
        role: Role::Of(Strategy::Classic),
        in_command: |options| {
            only_if(options.selection == Selection::Truncation, options.truncation)
        },
    }

    /// Copy this many of the fittest chromosomes unchanged into the next search generation
    /// [default: 0]
    #[arg(value_name = "N", help_heading = CLASSIC)]
    elite: Option<u32> {
        flag: "elite",
        role: Role::Of(Strategy::Classic),
        in_command: |options| always(options.elite),
    }

    /// Try only descendants of the patterns of --from, and no new random patterns
    #[arg(help_heading = STARTS)]
    descendants_only: bool {
        flag: "descendants-only",
        role: Role::Method,
        in_command: |options| switch(options.descendants_only),
    }

    /// Switch off one of the ways in which evolve makes candidates, to see what it contributes. You
    /// may repeat this option
    ///
    /// soup fills the box with random cells, core fills a small part of it, and pieces scatters a few
    /// small clusters. mutation flips a few cells of a parent. decoration adds a small object that
    /// the parent runs into late in its life. prune makes a parent smaller. predecessor finds a
    /// pattern that turns into the parent. packing fits a slightly too large pattern into the box.
    #[arg(help_heading = METHOD)]
    #[arg(value_name = "OPERATOR", value_parser = one_of::<Operator>(OPERATORS))]
    without: Vec<Operator> {
        flag: "without",
        role: Role::Of(Strategy::Evolve),
        in_command: |options| {
            // A stored run may name an operator that `evolve` no longer has.
            let names = options.without.iter().map(Operator::to_string);
            names.filter(|name| OPERATORS.contains(&name.as_str())).collect()
        },
    }

    /// Use a graphics card to pick out the candidates that are worth measuring
    ///
    /// This works with the strategies evolve and random, in searches for long lives on the plane. To
    /// choose among several cards, set METHUSELAH_GPU to a part of a card's name.
    #[arg(help_heading = METHOD)]
    gpu: bool {
        flag: "gpu",
        role: Role::Method,
        in_command: |options| switch(options.gpu),
    }

    /// Stop when the best score has not improved for this many search generations
    #[arg(value_name = "N", help_heading = METHOD)]
    patience: Option<u64> {
        flag: "patience",
        role: Role::Method,
        // Patience is a budget, and a command that repeats a search has a budget of its own.
        in_command: |_| Vec::new(),
    }

    /// Set the seed of the random numbers. Two searches with the same seed, the same options and the
    /// same --evaluations or --generations give the same results [default: a random seed]
    #[arg(value_name = "N", help_heading = METHOD)]
    seed: Option<u64> {
        flag: "seed",
        role: Role::Method,
        in_command: |options| always(options.seed),
    }
}

/// The command always has the flag, with this value.
fn always(value: impl ToString) -> Vec<String> {
    vec![value.to_string()]
}

/// The command has the flag, with this value, only if the condition holds.
fn only_if(condition: bool, value: impl ToString) -> Vec<String> {
    if condition { always(value) } else { Vec::new() }
}

/// The command has the flag only if there is a value.
fn if_set(value: Option<impl ToString>) -> Vec<String> {
    value.map_or_else(Vec::new, always)
}

/// The command has the flag, without any value, only if the switch is on.
fn switch(is_on: bool) -> Vec<String> {
    only_if(is_on, "")
}

/// The command names the user's own function for this role. Without one, it has the built-in value.
fn function_or(
    options: &SearchOptions,
    role: variation::Role,
    built_in: impl ToString,
) -> Vec<String> {
    match function(options, role) {
        Some(name) => always(name),
        None => always(built_in),
    }
}
