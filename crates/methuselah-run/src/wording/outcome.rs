//! How a search has fared, in words.

use super::problem::fits;
use crate::store::{History, Record};
use crate::text::{count, duration, percent, with_separators};
use methuselah::variation::Role;
use methuselah::{Objective, Pattern, Search, SearchOptions, Strategy};

/// The user is warned once this many candidates have reached the generation limit, if they are
/// at least that part of all.
const MANY_UNSETTLED: u64 = 5;
const MANY_UNSETTLED_PARTS: u64 = 20;

/// The likely reason that a search has no winner, and its remedy.
pub fn why_nothing_ranks(search: &Search) -> &'static str {
    let options = search.options();
    let is_shrinking =
        options.descendants_only && !options.from.iter().any(|pattern| fits(pattern, options));
    match (&options.fitness, options.objective) {
        _ if search.evaluations() == 0 => {
            "the search was stopped before it had scored a candidate; give it more time"
        }
        _ if is_shrinking => {
            "the search has found no form of the starting pattern that is small enough; give it \
             more time, or a larger --box or --max-cells"
        }
        _ if !options.excluded.is_empty() => {
            "no candidate that got a score was new; try a larger budget or box, or leave out --only-new"
        }
        _ if options.variation.name(Role::Fitness).is_some() => {
            "no candidate got a score: the fitness function returned no number for any pattern \
             that settled or died; check the function, or try a larger budget"
        }
        _ if options.max_mcps.is_some() && options.strategy == Strategy::Random => {
            "no candidate got a score: random patterns seldom keep to --max-mcps; try a smaller \
             box, or the evolve strategy"
        }
        (Some(formula), objective)
            if formula.ranks_unsettled() && objective != Objective::Diehard =>
        {
            "no candidate got a score: the formula never had a finite value; check it for a division by 0"
        }
        (Some(_), objective) if objective != Objective::Diehard => {
            "no candidate got a score: none settled with a finite value of the formula; check the \
             formula for a division by 0, or try a larger budget"
        }
        (_, Objective::Diehard) => {
            "no candidate got a score: none died out; try a larger budget, a lower density or another rule"
        }
        _ => {
            "no candidate got a score: none settled within the limits; try a larger budget or \
             --max-generations, or another rule"
        }
    }
}

/// What an exhaustive search has shown so far. `None` for any other strategy.
pub fn proof(search: &Search) -> Option<String> {
    let coverage = search.coverage()?;
    let all = count(coverage.patterns, "pattern");
    if coverage.covered < coverage.patterns {
        let part = percent(search.evaluations() as f64 / coverage.patterns as f64);
        return Some(format!(
            "The search has covered {part} of the {all}, so nothing is proved yet."
        ));
    }
    let undecided = count(coverage.undecided, "pattern");
    Some(if coverage.is_proof() {
        format!("The search has covered all {all}, so it has proved that no pattern scores higher.")
    } else if coverage.has_winner {
        format!(
            "The search has covered all {all}, but it could not score {undecided} within its \
             limits, so the best is not proved."
        )
    } else if coverage.undecided > 0 {
        format!(
            "The search has covered all {all}, and none of them got a score. It could not score \
             {undecided} within its limits."
        )
    } else {
        format!("The search has covered all {all}, and none of them got a score.")
    })
}

/// The first of the patterns that an exhaustive search left undecided, as bare RLE.
pub fn undecided(search: &Search) -> Option<Vec<String>> {
    let patterns = search.coverage()?.first_undecided;
    Some(patterns.iter().map(Pattern::to_string).collect())
}

/// When the best score last rose: the generation for the classic algorithm, and otherwise the time.
/// `None` if it has never risen, as when a starting pattern is still the best.
pub fn last_gain(search: &Search, record: &Record, history: &History) -> Option<String> {
    let generation = history.last_gain(search)?;
    if search.options().strategy == Strategy::Classic {
        let all = with_separators(search.generations());
        let generation = with_separators(generation);
        return Some(format!(
            "The best score last improved in search generation {generation} of {all}."
        ));
    }
    let when = duration(record.gains.last_seconds()?);
    // So short a time is not worth a mention.
    Some(
        match record.seconds_since_gain().filter(|&since| since >= 0.05) {
            Some(since) => format!(
                "The best score last improved after {when}. The search has run for {} since then.",
                duration(since)
            ),
            None => format!("The best score last improved after {when}."),
        },
    )
}

/// A warning that many of the `measured` candidates were `unsettled` at the generation limit.
/// The winner is then only the best of those that settle early.
pub fn unranked_warning(unsettled: u64, measured: u64, options: &SearchOptions) -> Option<String> {
    let limit = options.max_generations;
    // Under the usual limit, `evolve` gives a candidate up long before that.
    let is_own_limit =
        options.strategy == Strategy::Evolve && limit >= SearchOptions::default().max_generations;
    if is_own_limit || unsettled < MANY_UNSETTLED.max(measured / MANY_UNSETTLED_PARTS) {
        return None;
    }
    Some(format!(
        "{} of {} candidates got no score, because they had not settled by the limit of {limit} \
         generations; raise --max-generations to let them settle, or score the live cells in that \
         generation with --fitness 'cells_at({limit})'",
        with_separators(unsettled),
        with_separators(measured),
    ))
}

/// A warning that the best lifespan is near the usual generation limit. A user who has chosen the
/// limit knows of it, but one who has not would only see the search stall.
pub fn near_generation_limit(lifespan: u64, options: &SearchOptions) -> Option<String> {
    let limit = options.max_generations;
    if limit != SearchOptions::default().max_generations || lifespan < limit / 10 * 9 {
        return None;
    }
    Some(format!(
        "the best lifespan is near the limit of {limit} generations, at which the search gives up \
         on a pattern; to find longer lives, use `methuselah search --from RUN --max-generations \
         {}`",
        4 * limit
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_life_near_the_usual_limit_gets_a_warning() {
        let mut options = SearchOptions::default();
        assert_eq!(near_generation_limit(449_999, &options), None);
        assert!(
            near_generation_limit(450_000, &options)
                .unwrap()
                .contains("--max-generations 2000000")
        );
        options.max_generations = 460_000;
        assert_eq!(near_generation_limit(450_000, &options), None);
    }

    #[test]
    fn only_many_unsettled_candidates_get_a_warning() {
        let mut options = SearchOptions::default();
        assert_eq!(unranked_warning(500, 1000, &options), None);
        options.strategy = Strategy::Classic;
        assert_eq!(unranked_warning(49, 1000, &options), None);
        assert_eq!(unranked_warning(1, 2, &options), None);
        let warning = unranked_warning(50, 1000, &options).unwrap();
        assert!(warning.starts_with("50 of 1,000 candidates got no score"));
    }
}
