//! What the user is told of the finds that stick out of the box, and have not been packed.

use crate::store::{Run, UNPACKED};
use crate::text::{Number, count, plain};
use methuselah::{Find, Operator, Search, Unpacked};
use serde_json::{Value, json};

/// The best of them, if it would be the winner.
pub(crate) fn leader(search: &Search) -> Option<&Unpacked> {
    let best = search.best().and_then(Find::score);
    let first = search.unpacked().first();
    first.filter(|first| first.find.score() > best)
}

/// Sentences that say where they are kept, and whether one would win.
pub fn sentences(search: &Search, run: &Run) -> Vec<String> {
    let all = search.unpacked();
    if all.is_empty() {
        return Vec::new();
    }
    let mut sentences = vec![format!(
        "The search set aside {} that scored well but did not fit the box. Such a pattern cannot \
         win, but it is saved in {}.",
        count(all.len() as u64, "pattern"),
        plain(run.path().join(UNPACKED).display()),
    )];
    if let Some(leader) = leader(search)
        && let Some(score) = leader.find.score()
    {
        let outlook = match leader.is_pending {
            true => {
                "The search has not yet found a form of it that fits, and there may be none. \
                 `methuselah resume` keeps trying"
            }
            false => "The search found no form of it that fits",
        };
        let score = Number(score).with_separators();
        let subject = match leader.find.operator() {
            Operator::Given => "The best pattern in that file is a starting pattern. It",
            _ => "The best pattern in that file",
        };
        sentences.push(format!(
            "{subject} scores {score}, and would win if it fitted. {outlook}."
        ));
    }
    sentences
}

/// One object for each, with the best first.
pub fn to_json(search: &Search) -> Vec<Value> {
    let object = |unpacked: &Unpacked| {
        json!({
            "score": unpacked.find.score().map(Number),
            "rle": unpacked.find.pattern().to_string(),
            "pending": unpacked.is_pending,
        })
    };
    search.unpacked().iter().map(object).collect()
}
