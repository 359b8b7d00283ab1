//! From a search's options back to the command that gives them.

use methuselah::{SearchOptions, Selection, Strategy, Symmetry};

/// The flags, and their values, that decide what a search finds. Starting patterns are left to the caller.
pub fn flags(options: &SearchOptions) -> Vec<(&'static str, String)> {
    let (classic, usual) = (options.strategy == Strategy::Classic, SearchOptions::default());
    let when = |applies: bool, value: &dyn ToString| applies.then(|| value.to_string());
    let flags = [
        ("strategy", when(true, &options.strategy)),
        ("objective", when(options.fitness.is_none(), &options.objective)),
        ("fitness", options.fitness.as_ref().map(ToString::to_string)),
        ("box", Some(format!("{}x{}", options.box_size.0, options.box_size.1))),
        ("universe", when(true, &options.universe)),
        ("rule", when(true, &options.rule)),
        ("symmetry", when(options.symmetry != Symmetry::C1, &options.symmetry)),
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
        ("descendants-only", when(options.descendants_only, &"")),
    ];
    let without = options.without.iter().map(|operator| ("without", operator.to_string()));
    let given = flags.into_iter().filter_map(|(flag, value)| Some((flag, value?)));
    given.chain(without).chain([("seed", options.seed.to_string())]).collect()
}

/// For a POSIX shell. It ends by a count, whatever ended the run, because a time would not stop at the same place.
pub fn line(options: &SearchOptions, from: &[String], evaluations: u64) -> String {
    let from = from.iter().map(|path| ("from", path.clone()));
    let all = flags(options).into_iter().chain(from).chain([("evaluations", evaluations.max(1).to_string())]);
    let word = |(flag, value): (&str, String)| {
        let quoted = shlex::try_quote(&value).unwrap_or_default();
        match value.chars().next() {
            None => format!(" --{flag}"),
            Some('-') => format!(" --{flag}={quoted}"),
            Some(_) => format!(" --{flag} {quoted}"),
        }
    };
    std::iter::once("methuselah search".into()).chain(all.map(word)).collect()
}
