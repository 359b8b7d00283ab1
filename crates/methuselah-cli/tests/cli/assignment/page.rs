//! Checks the figures in the sentences of `docs/assignment.md`. Its blocks of output are checked by
//! `python/tests/test_examples.py`.

use super::rows::Row;
use crate::Desk;
use crate::common::stdout;
use methuselah_run::text::with_separators;
use std::process::Command;

const PAGE: &str = include_str!("../../../../../docs/assignment.md");

/// Runs the page's commands that write the files which its sentences describe.
fn make_the_files(desk: &Desk) {
    let is_needed = |block: &&str| block.contains(" search ") || block.contains(" convert ");
    let shell_blocks = PAGE
        .split("```")
        .filter_map(|part| part.strip_prefix("sh\n"));
    for block in shell_blocks.filter(is_needed) {
        let script = format!("set -e; methuselah() {{ \"$METHUSELAH\" \"$@\"; }}\n{block}");
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &script])
            .current_dir(desk.path(""))
            .env("METHUSELAH", env!("CARGO_BIN_EXE_methuselah"))
            .env("XDG_CACHE_HOME", desk.path(".cache"));
        stdout(shell.output().unwrap());
    }
}

/// Checks that the page has these words, wherever its lines break.
#[track_caller]
fn assert_says(words: &str) {
    let page = PAGE.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(page.contains(words), "the page does not say: {words}");
}

/// A figure as the page's sentences write it, such as 520,921.
fn written(figure: f64) -> String {
    with_separators(figure.round() as u64)
}

fn fitness(chromosome: &Row) -> f64 {
    chromosome.number("fitness")
}

/// The first of the fittest. Any later ones are its copies.
fn fittest<'a>(chromosomes: impl Iterator<Item = &'a Row<'a>>) -> &'a Row<'a> {
    let fitter_first = |one: &&Row, other: &&Row| fitness(other).total_cmp(&fitness(one));
    chromosomes.min_by(fitter_first).unwrap()
}

fn check_the_story_of_the_winner(chromosomes: &[Row]) {
    let winner = fittest(chromosomes.iter());
    let [first_parent, second_parent] = winner.parents().map(|id| {
        let parent = chromosomes.iter().find(|row| row.text("id") == id);
        written(fitness(parent.unwrap()))
    });
    assert_says(&format!(
        "It scores {}, but its parents scored only {first_parent} and {second_parent}.",
        written(fitness(winner))
    ));
    let is_child = |row: &&Row| row.parents().contains(&winner.text("id"));
    assert_says(&format!(
        "The winner had {} children, none of them was an exact copy, and the best of them scored {}.",
        chromosomes.iter().filter(is_child).count(),
        written(fitness(fittest(chromosomes.iter().filter(is_child))))
    ));
}

fn check_the_story_of_the_takeover(chromosomes: &[Row], history: &[Row]) {
    let generation = |number: f64| {
        let is_member = move |row: &&Row| row.number("generation") == number;
        chromosomes.iter().filter(is_member)
    };
    let founder = fittest(generation(4.0));
    let score = fitness(founder);
    assert_says(&format!(
        "Search generation 4 had another lucky child, which scored {}.",
        written(score)
    ));
    let copy = fittest(generation(5.0));
    assert_eq!(copy.text("rle"), founder.text("rle"));
    assert_eq!(copy.parents(), [founder.text("id"); 2]);
    assert_says(&format!(
        "By search generation 9, {} of the 100 chromosomes had that score.",
        generation(9.0).filter(|row| fitness(row) == score).count()
    ));
    let is_flat = |row: &Row| row.number("best_score") == score;
    assert!(history[3..].iter().all(is_flat));
    assert_says(&format!(
        "falls from {:.2} to {:.2} in those nine search generations",
        history[0].number("diversity"),
        history[8].number("diversity")
    ));
}

fn check_the_table_of_remedies(desk: &Desk) {
    for run in ["homework", "elite", "tournament"] {
        let table = desk.read(&format!("{run}/history.csv"));
        let history = Row::all(&table);
        let last = history.last().unwrap();
        let best = last.number("best_so_far");
        let first_with_best = history.iter().find(|row| row.number("best_score") == best);
        assert_says(&format!(
            "| `{run}` | {} | {} | {} | {:.2} |",
            written(best),
            first_with_best.unwrap().text("generation"),
            written(last.number("mean_score")),
            last.number("diversity")
        ));
    }
}

/// The page's simulator has the winner's rows in its code, and puts them in column 37 and row 27.
fn check_the_exported_board(desk: &Desk) {
    let board = desk.read("board.csv").replace(',', "");
    let rows: Vec<&str> = board.lines().map(|row| &row[37..44]).collect();
    assert_says(&format!("WINNER = {:?}", &rows[27..34]));
}

#[test]
#[ignore = "needs a POSIX shell"]
fn the_figures_in_its_sentences_are_true() {
    let desk = Desk::new();
    make_the_files(&desk);
    let population_table = desk.read("homework/population.csv");
    let history_table = desk.read("homework/history.csv");
    let chromosomes = Row::all(&population_table);
    check_the_story_of_the_winner(&chromosomes);
    check_the_story_of_the_takeover(&chromosomes, &Row::all(&history_table));
    check_the_table_of_remedies(&desk);
    check_the_exported_board(&desk);
}
