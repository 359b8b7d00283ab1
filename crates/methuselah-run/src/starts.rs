//! What a search has made of the starting patterns that it was given with `--from`.

use crate::known::{Known, are_relatives};
use crate::store::{Run, SMALLEST, Source, smallest_forms};
use crate::text::{Number, count, plain};
use crate::wording;
use methuselah::{Find, Objective, Operator, Outcome, Pattern, Search};

/// The starting patterns without the parents of a hunt, which are not there for their scores.
fn own_starts(search: &Search) -> impl Iterator<Item = &Find> {
    let bookmarks = &search.options().bookmarks;
    let is_parent = |find: &Find| {
        find.origin()
            .is_some_and(|place| bookmarks.contains_key(&place))
    };
    search
        .starting_finds()
        .iter()
        .filter(move |find| !is_parent(find))
}

/// How the best score of the starting patterns has fared.
pub struct StartingScore {
    pub score: Number,
    pub is_beaten: bool,
}

/// The starting pattern with the highest score. A hunt's parent counts only if it is the winner.
fn best_start(search: &Search) -> Option<&Find> {
    let given_winner = search
        .best()
        .filter(|best| best.operator() == Operator::Given);
    let mut best: Option<&Find> = None;
    for start in given_winner.into_iter().chain(own_starts(search)) {
        if start.score() > best.and_then(Find::score) {
            best = Some(start);
        }
    }
    best
}

/// `None` if no starting pattern ranks.
pub fn starting_score(search: &Search) -> Option<StartingScore> {
    let score = best_start(search)?.score()?;
    let is_beaten = search.best().and_then(Find::score) > Some(score);
    Some(StartingScore {
        score: Number(score),
        is_beaten,
    })
}

fn size_of(pattern: &Pattern) -> String {
    format!(
        "{} in {}×{}",
        count(pattern.population(), "cell"),
        pattern.width(),
        pattern.height()
    )
}

fn write(score: f64) -> String {
    Number(score).with_separators()
}

/// How the best starting pattern has fared against the winner.
fn against_winner(start: &Find, search: &Search) -> Option<String> {
    let options = search.options();
    let whose = if options.from.len() == 1 {
        "The starting pattern"
    } else {
        "The best starting pattern"
    };
    let own_score = start.score()?;
    let opening = format!("{whose} scores {}", write(own_score));
    let best = search.best();
    let gain = best.and_then(Find::score).map(|score| score - own_score);
    let Some(excess) = wording::excess(start.pattern(), options) else {
        return Some(match gain {
            Some(gain) if gain > 0.0 => {
                format!(
                    "{opening}, and the search improved on that by {}.",
                    write(gain)
                )
            }
            _ => format!("{opening}, and the search did not improve on it."),
        });
    };
    let opening = format!("{opening}, but it {excess}.");
    let Some((best, gain)) = best.zip(gain) else {
        return Some(opening);
    };
    let score = match gain {
        0.0 => "the same".into(),
        ..0.0 => format!("{} less", write(-gain)),
        _ => format!("{} more", write(gain)),
    };
    Some(if are_relatives(start, best, options) {
        format!(
            "{opening} The search found a form of it that fits, with {}, which scores {score}.",
            size_of(best.pattern())
        )
    } else {
        format!("{opening} The best pattern that fits scores {score}.")
    })
}

fn origin_of_winner(search: &Search, run: &Run) -> Option<String> {
    let best = search.best()?;
    let Some(place) = best.origin() else {
        return Some("The winner does not descend from a starting pattern.".into());
    };
    let provenance = run.provenance(search);
    let source = plain(provenance.source_title(place));
    if best.operator() == Operator::Given {
        return Some(format!("The winner is taken unchanged from {source}."));
    }
    let ending = provenance.ending_against_start(best).unwrap_or_default();
    Some(
        format!("The winner descends from {source}. {ending}")
            .trim_end()
            .into(),
    )
}

/// How near shrinking has come, if it has not brought the pattern within the limits.
fn nearest_form(start: &Find, search: &Search, run: &Run) -> Option<String> {
    let (_, form) = smallest_forms(search).find(|&(place, _)| Some(place) == start.origin())?;
    Some(format!(
        "The form that came nearest to fitting has {}, which is still too large. It is saved in {}.",
        size_of(form),
        plain(run.path().join(SMALLEST).display())
    ))
}

/// Sentences on what has come of the starting patterns: whether the best was beaten or shrunk, and
/// where the winner came from. There are none for a search without starting patterns.
pub fn verdict(search: &Search, run: &Run) -> Vec<String> {
    if search.options().from.is_empty() {
        return Vec::new();
    }
    let start = best_start(search);
    let sentences = [
        start.and_then(|start| against_winner(start, search)),
        start.and_then(|start| nearest_form(start, search, run)),
        origin_of_winner(search, run),
    ];
    sentences.into_iter().flatten().collect()
}

/// Why a starting pattern cannot win as it stands. The words follow "the pattern".
fn handicap(find: &Find, search: &Search, known: &Known) -> Option<String> {
    let options = search.options();
    let life = find.measurement();
    let excess = wording::excess(find.pattern(), options);
    let can_shrink = [Operator::Prune, Operator::Predecessor, Operator::Packing]
        .iter()
        .any(|way| !options.without.contains(way));
    let is_excluded =
        !options.excluded.is_empty() && known.relative_of_find(find, options).is_some();
    if let Some(excess) = excess {
        if !can_shrink {
            return Some(format!(
                "{excess}, and cannot be shrunk, because --without has switched off prune, predecessor and packing"
            ));
        }
        if find.score().is_some() {
            return Some(format!(
                "{excess}, so the search looks for a form of it that fits"
            ));
        }
    }
    let cause = match (find.score(), life.outcome()) {
        (Some(_), _) => return None,
        _ if life.was_still_growing() => {
            "cannot win, because it was still growing at the generation limit"
        }
        (None, Outcome::Undecided(limit)) => &format!(
            "cannot win, because it reached the {limit} limit before it settled; see --max-generations"
        ),
        (None, Outcome::Growing) => "cannot win, because it grows for ever",
        (None, _) if is_excluded => "is known, so with --only-new only its descendants can win",
        (None, Outcome::Settled) if options.objective == Objective::Diehard => {
            "cannot win as a diehard, because it leaves cells"
        }
        (None, _) if options.max_mcps.is_some() && options.fitness.is_none() => {
            "has a larger MCPS than --max-mcps allows, so only its descendants can win"
        }
        (None, _) if options.max_mcps.is_some() => {
            "cannot win, because it has a larger MCPS than --max-mcps allows, or the formula has no finite value for it"
        }
        (None, _) => "cannot win, because the formula has no finite value for it",
    };
    Some(cause.into())
}

/// One warning for each starting pattern that cannot win as it stands.
pub(crate) fn warnings(search: &Search, sources: &[Source], known: &Known) -> Vec<String> {
    let warning = |find: &Find| {
        let cause = handicap(find, search, known)?;
        let source = &sources[find.origin()?];
        Some(format!("{}: the pattern {cause}", source.file))
    };
    own_starts(search).filter_map(warning).collect()
}
