//! What `search` and `resume` print at the end.

use crate::cluster::Migration;
use crate::terminal;
use anyhow::Result;
use methuselah::{Find, Search};
use methuselah_run::figures::{self, Figures};
use methuselah_run::store::{BEST, Run, UNDECIDED, find_file};
use methuselah_run::text::{Number, count, duration, json_line, plain, rate, with_separators};
use methuselah_run::{progress, starts, unpacked, wording};
use serde_json::json;

/// Of the patterns that an exhaustive search has left undecided, the text lists this many.
const MOST_UNDECIDED_SHOWN: usize = 10;

pub fn json(search: &Search, run: &Run, migration: Option<Migration>) -> String {
    let options = search.options();
    let best = search.best();
    let mut summary = json!({
        "best": best.map(|best| Figures::of_winner(best, options, &run.record.known)),
        "score": best.and_then(Find::score).map(Number),
        "strategy": options.strategy,
        "gpu": search.gpu(),
        "evaluations": search.evaluations(),
        "generations": search.generations(),
        "seconds": (run.record.seconds * 1000.0).round() / 1000.0,
        "last_gain_seconds": run.record.gains.last_seconds(),
        "last_gain_generation": run.history().last_gain(search),
        "seed": options.seed,
        "run": run.path().display().to_string(),
    });
    if !options.from.is_empty() {
        let start = starts::starting_score(search);
        summary["starting_score"] = json!(start.as_ref().map(|start| start.score));
        summary["improved"] = start.map_or(best.is_some(), |start| start.is_beaten).into();
    }
    if !search.unpacked().is_empty() {
        summary["unpacked"] = unpacked::to_json(search).into();
    }
    if let Some(coverage) = search.coverage() {
        summary["covered"] = json!(progress::covered(search).map(Number));
        summary["proved"] = coverage.is_proof().into();
        summary["undecided_count"] = coverage.undecided.into();
        summary["undecided"] = wording::undecided(search).into();
    }
    if let Some(migration) = migration {
        summary["cluster"] = json!(migration);
    }
    json_line(&summary)
}

/// The lines on what was run, and for how long.
fn effort(search: &Search, run: &Run) -> Vec<String> {
    let options = search.options();
    let seconds = run.record.seconds;
    let mut lines = vec![format!(
        "The strategy was {}, with seed {}.",
        wording::strategy(options.strategy),
        options.seed
    )];
    lines.extend(
        search
            .gpu()
            .map(|name| format!("The GPU was {}.", plain(name))),
    );
    lines.extend(wording::classic_settings(options).map(plain));
    lines.push(format!(
        "The search tried {} in {}. That took {}, at {} candidates a second.",
        count(search.evaluations(), "candidate"),
        count(search.generations(), "search generation"),
        duration(seconds),
        with_separators(rate(search.evaluations(), seconds)),
    ));
    lines
}

fn undecided(search: &Search, run: &Run) -> Vec<String> {
    let patterns = wording::undecided(search).unwrap_or_default();
    let shown = patterns.iter().take(MOST_UNDECIDED_SHOWN);
    let mut lines: Vec<String> = shown.map(|rle| format!("  {rle}")).collect();
    if !patterns.is_empty() {
        lines.push(format!(
            "{} holds {}. With a higher --max-generations, some of them may settle.",
            plain(run.path().join(UNDECIDED).display()),
            count(patterns.len() as u64, "undecided pattern")
        ));
    }
    lines
}

/// The winner's picture, its figures, and its RLE.
fn winner(best: &Find, search: &Search, run: &Run) -> Result<String> {
    let options = search.options();
    let score = Number(best.score().unwrap_or(0.0)).with_separators();
    let meaning = wording::score_meaning(options);
    let operator = best.operator();
    let parts = [
        format!("\nThe best pattern scores {score}. The score is {meaning}.\n"),
        terminal::picture(best.pattern()),
        Figures::of_winner(best, options, &run.record.known).text(),
        figures::line(
            "made by",
            format!("{operator}: {}", wording::operator(operator)),
        ),
        "\nHere is the pattern as RLE text, which you can paste into Golly:\n".into(),
        find_file(best, options, Some(run.provenance(search)))?,
    ];
    Ok(parts.concat())
}

pub fn text(
    search: &Search,
    run: &Run,
    migration: Option<Migration>,
    is_saved: bool,
) -> Result<String> {
    let mut lines = effort(search, run);
    match wording::proof(search) {
        Some(proof) => {
            lines.push(proof);
            lines.extend(undecided(search, run));
        }
        None => lines.extend(wording::last_gain(search, &run.record, run.history())),
    }
    lines.extend(migration.map(|migration| migration.to_string()));
    lines.extend(starts::verdict(search, run));
    lines.extend(unpacked::sentences(search, run));
    let mut text = lines.join("\n") + "\n";
    if let Some(best) = search.best() {
        text += &winner(best, search, run)?;
    }
    if is_saved {
        let page = plain(run.page().display());
        text += &match search.best() {
            Some(_) => {
                let file = plain(run.path().join(BEST).display());
                format!(
                    "\nThe pattern is saved as {file}. To watch it, open {page} in a browser.\n"
                )
            }
            None => format!("\nThe report is {page}.\n"),
        };
    }
    Ok(text)
}
