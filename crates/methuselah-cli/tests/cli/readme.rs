//! The README's first command prints what the README shows.

use crate::Desk;

const README: &str = include_str!("../../../../README.md");

fn blocks(language: &str) -> Vec<&'static str> {
    let opening = format!("```{language}\n");
    let rests = README.split(&opening).skip(1);
    rests
        .map(|rest| rest.split("```").next().unwrap())
        .collect()
}

/// The letters of a line's first word, such as `Strategy` or `lifespan`.
fn label(line: &str) -> Option<&str> {
    line.split_whitespace()
        .next()
        .filter(|word| word.chars().all(char::is_alphabetic))
}

#[test]
#[ignore = "searches for the ten seconds that the README gives it"]
fn the_first_command_runs_as_written_and_prints_what_is_shown() {
    let arguments = blocks("sh")[0]
        .strip_prefix("cargo run --release -- ")
        .unwrap();
    let printed = Desk::new().run(arguments);
    let shown: Vec<&str> = blocks("text")[0].lines().filter_map(label).collect();
    assert!(shown.contains(&"lifespan"));
    for word in shown {
        assert!(
            printed.lines().any(|line| label(line) == Some(word)),
            "no {word} in {printed}"
        );
    }
}
