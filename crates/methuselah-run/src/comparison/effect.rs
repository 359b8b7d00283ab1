//! Refuses options and values that can have no effect, so that nobody concludes that they make no
//! difference.

use super::combinations::{Combination, Contrast, contrasts};
use crate::limits::Limits;
use crate::request::{Request, Resolved};
use crate::usage;
use anyhow::Result;
use methuselah::variation::Role;
use methuselah::{SearchOptions, Selection, Strategy};

/// Refuses an option that some of the searches would ignore.
///
/// If the selection varies, it is enough that one selection uses an option. So `--tournament-size`
/// may stand beside `--vary selection=roulette,tournament`.
pub(super) fn refuse_unused(requests: &[Request], varied_options: &[&str]) -> Result<()> {
    let selection_varies = varied_options.contains(&"selection");
    let is_varied = |selection: Selection| {
        let has_it = |request: &Request| request.choices.selection == Some(selection);
        selection_varies && requests.iter().any(has_it)
    };
    for request in requests {
        if request.choices.gpu {
            return usage(
                "a comparison runs many small searches side by side on the processor; leave out --gpu",
            );
        }
        let mut request = request.clone();
        if is_varied(Selection::Tournament) {
            request.choices.tournament_size = None;
        }
        if is_varied(Selection::Truncation) {
            request.choices.truncation = None;
        }
        request.refuse_unused()?;
    }
    Ok(())
}

/// The options without what the search would ignore.
fn effective(options: &SearchOptions, limits: Limits) -> SearchOptions {
    let mut options = options.clone();
    // Every soup of `random` is fresh, so its population only says how many make a generation.
    let counts_generations = limits.generations.is_some() || options.patience.is_some();
    if options.strategy == Strategy::Random && !counts_generations {
        options.population = None;
    }
    if options.crossover_rate == 0.0 {
        let usual = SearchOptions::default();
        options.crossover = usual.crossover;
        options.crossover_kind = usual.crossover_kind;
    }
    options
}

fn can_have_effect(contrast: &Contrast, settings: &[Resolved], limits: Limits) -> bool {
    let role = contrast.option.parse::<Role>().ok();
    contrast.pairs.iter().any(|pair| {
        let [first, second] = pair.map(|place| effective(&settings[place].options, limits));
        // The options hold a function's name, and two different functions may share one.
        let is_function = role.is_some_and(|role| first.variation.name(role).is_some());
        is_function || first != second
    })
}

/// Refuses two values of an option that give the same search, whatever the other options are.
/// There is a setting for each combination.
pub(super) fn refuse_idle_values(
    combinations: &[Combination],
    settings: &[Resolved],
    limits: Limits,
) -> Result<()> {
    let combinations: Vec<&Combination> = combinations.iter().collect();
    for contrast in contrasts(&combinations) {
        if can_have_effect(&contrast, settings, limits) {
            continue;
        }
        let Contrast {
            option,
            first,
            second,
            pairs,
        } = contrast;
        let [place, _] = pairs[0];
        let options = &settings[place].options;
        let strategy = options.strategy;
        let remedy = match option {
            "known" => "add --only-new, without which --known only labels the results",
            "crossover" if options.crossover_rate == 0.0 => {
                "with --crossover-rate 0 no pair is crossed, so raise the rate"
            }
            "population" if strategy == Strategy::Random => {
                "random breeds nothing, so the size of its population does not matter; use --strategy classic"
            }
            _ => "give values that differ, or vary another option",
        };
        return usage(format!(
            "--vary {option}: {first} and {second} give the same search under the {strategy} \
             strategy, so the choice can have no effect; {remedy}"
        ));
    }
    Ok(())
}
