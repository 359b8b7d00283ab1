//! How a search looks for patterns, in words.

use methuselah::variation::Role;
use methuselah::{Crossover, Operator, SearchOptions, Strategy};

/// The strategy's name, with what it is.
pub fn strategy(strategy: Strategy) -> String {
    let meaning = match strategy {
        Strategy::Classic => "the textbook genetic algorithm",
        Strategy::Random => "unrelated random patterns",
        Strategy::Exhaustive => "every pattern in turn",
        _ => "this program's own genetic algorithm",
    };
    format!("{strategy} ({meaning})")
}

/// How the classic algorithm crosses parents. Courses give a number for crossover in two senses,
/// so the sentence says which is which. There is none for another strategy.
pub fn classic_settings(options: &SearchOptions) -> Option<String> {
    if options.strategy != Strategy::Classic {
        return None;
    }
    let how = match (
        options.variation.name(Role::Crossover),
        options.crossover_kind,
    ) {
        (Some(name), _) => format!("The function {name} then makes the child"),
        (None, Crossover::Uniform) => format!(
            "Each cell then comes from the second parent with probability {} (--crossover)",
            options.crossover
        ),
        (None, kind) => format!("The kind of crossover is {kind} (--crossover)"),
    };
    let rate = options.crossover_rate;
    Some(format!(
        "A pair of parents is crossed with probability {rate} (--crossover-rate). {how}."
    ))
}

/// What this operator makes. The words follow the operator's name and a colon.
pub fn operator(operator: Operator) -> &'static str {
    match operator {
        Operator::Given => "a pattern that the search started from",
        Operator::Migrant => "a pattern that another machine of the shared hunt found",
        Operator::Soup => "random cells that fill the whole box",
        Operator::Enumeration => "the search tried the patterns of the box one by one",
        Operator::Packing => {
            "its parent was too large for the box, so the part outside was replaced by cells inside that grow into it"
        }
        Operator::Core => "random cells that fill a small part of the box",
        Operator::Pieces => "a few small clusters of random cells",
        Operator::Crossover => "a mix of the cells of two parents, which was then mutated",
        Operator::Mutation => "its parent with a few cells flipped",
        Operator::Decoration => {
            "a late change, which is its parent plus one or more small objects that the pattern runs into late in its life"
        }
        Operator::Reshape => {
            "its parent with a few cells changed, which makes a difference only late in its life"
        }
        Operator::Prune => "its parent, shrunk to fewer cells or to a smaller box",
        Operator::Predecessor => "a pattern that turns into its parent as Life runs",
        Operator::Recovered => {
            "a find that the run's database had lost, and that was read back from its pattern files"
        }
        _ => "",
    }
}

/// The user's own functions that a search has, each after its role. `None` if it has none.
pub fn functions(options: &SearchOptions) -> Option<String> {
    let roles = &options.variation.roles;
    let named: Vec<String> = roles
        .iter()
        .map(|(role, identity)| format!("{role}={}", identity.name))
        .collect();
    (!named.is_empty()).then(|| named.join(", "))
}
