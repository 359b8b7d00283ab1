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

/// A line without its figures, which differ from one search to the next.
fn wording(line: &str) -> String {
    line.replace(|sign: char| sign.is_ascii_digit() || sign == ',', "")
}

#[test]
#[ignore = "searches for the ten seconds that the README gives it"]
fn the_first_command_runs_as_written_and_prints_what_is_shown() {
    let arguments = blocks("sh")[0]
        .strip_prefix("cargo run --release -- ")
        .unwrap();
    let printed = Desk::new().run(arguments);
    let shown = blocks("text")[0];
    assert!(shown.contains("lifespan"));
    for shown_line in shown.lines() {
        let is_alike = |line: &str| wording(line) == wording(shown_line);
        assert!(
            printed.lines().any(is_alike),
            "no line like {shown_line} in {printed}"
        );
    }
}
