//! The classic algorithm's settings in plain words, for a reader who knows none of its options.

use crate::options::function;
use crate::text::{Number, count};
use methuselah::variation::Role;
use methuselah::{Crossover, SearchOptions, Selection, Strategy};
use serde::Serialize;

/// One step of the classic algorithm, as this run has set it.
#[derive(Serialize)]
pub(super) struct Setting {
    name: &'static str,
    value: String,
    meaning: String,
}

fn percent(chance: f64) -> String {
    format!("{}%", Number(100.0 * chance))
}

/// The setting of a step that the user's own Python function carries out, if one does.
fn own_function(name: &'static str, role: Role, options: &SearchOptions) -> Option<Setting> {
    Some(Setting {
        name,
        value: function(options, role)?,
        meaning: "A Python function of your own does this.".into(),
    })
}

fn population(size: usize, options: &SearchOptions) -> Setting {
    let (width, height) = options.box_size;
    Setting {
        name: "Population",
        value: count(size as u64, "chromosome"),
        meaning: format!(
            "Each chromosome is one candidate pattern: a box of {width}×{height} cells, each alive or dead."
        ),
    }
}

fn selection(options: &SearchOptions) -> Setting {
    let meaning = match options.selection {
        Selection::Rank => {
            "A chromosome's chance of becoming a parent is in proportion to its rank. The weakest has rank 1.".into()
        }
        Selection::Tournament => format!(
            "Each parent is the fittest of {} that are drawn at random.",
            count(options.tournament_size.into(), "chromosome")
        ),
        Selection::Truncation => format!(
            "Parents come only from the fittest {} of the chromosomes, which all have the same chance.",
            percent(options.truncation)
        ),
        _ => "A chromosome's chance of becoming a parent is in proportion to its fitness, so a \
            weak one still has a chance.".into(),
    };
    Setting {
        name: "Selection",
        value: options.selection.to_string(),
        meaning,
    }
}

fn crossover(options: &SearchOptions) -> Setting {
    let meaning = match options.crossover_kind {
        Crossover::OnePoint => "The box is cut at a random cell. The child takes the cells before \
            the cut from its first parent, and the rest from its second."
            .into(),
        Crossover::TwoPoint => {
            "The box is cut at two random cells. The child takes the cells between the cuts from \
             its second parent, and the rest from its first."
                .into()
        }
        Crossover::Block => "The child takes the cells in a random rectangle from its second \
            parent, and the rest from its first."
            .into(),
        _ => format!(
            "Each cell of a child comes from its second parent with a chance of {}.",
            percent(options.crossover)
        ),
    };
    Setting {
        name: "Crossover",
        value: options.crossover_kind.to_string(),
        meaning,
    }
}

/// It is left out at the usual rate, at which every pair is crossed.
fn crossover_rate(options: &SearchOptions) -> Option<Setting> {
    (options.crossover_rate < 1.0).then(|| Setting {
        name: "Crossover rate",
        value: percent(options.crossover_rate),
        meaning: "This is the chance that a pair of parents is crossed at all. \
                  Otherwise the child is a copy of its first parent."
            .into(),
    })
}

fn mutation(options: &SearchOptions) -> Setting {
    Setting {
        name: "Mutation",
        value: percent(options.mutation),
        meaning: "This is the chance that each cell of a child then flips, from dead to alive or \
            from alive to dead."
            .into(),
    }
}

fn elitism(options: &SearchOptions) -> Setting {
    if options.elite == 0 {
        return Setting {
            name: "Elitism",
            value: "none".into(),
            meaning: "Children replace all their parents, so the best fitness can fall. \
                      The winner is the best chromosome of any search generation."
                .into(),
        };
    }
    Setting {
        name: "Elitism",
        value: count(options.elite.into(), "chromosome"),
        meaning: "This many of the fittest are copied unchanged into the next search generation, \
                  so the best fitness never falls."
            .into(),
    }
}

/// The settings of a classic search, in the order in which a generation uses them. Other strategies have none.
///
/// `size` is the number of chromosomes, if it is known yet.
pub(super) fn settings(options: &SearchOptions, size: Option<usize>) -> Vec<Setting> {
    if options.strategy != Strategy::Classic {
        return Vec::new();
    }
    let mut settings = Vec::new();
    if let Some(size) = size.or(options.population.map(|size| size as usize)) {
        settings.push(population(size, options));
    }
    settings
        .push(own_function("Selection", Role::Selection, options).unwrap_or(selection(options)));
    if let Some(rate) = crossover_rate(options) {
        settings.push(rate);
    }
    settings
        .push(own_function("Crossover", Role::Crossover, options).unwrap_or(crossover(options)));
    settings.push(own_function("Mutation", Role::Mutation, options).unwrap_or(mutation(options)));
    settings.push(elitism(options));
    settings
}
