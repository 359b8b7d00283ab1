//! Searches that start from runs and files.

use crate::common::stdout;
use crate::{ACORN, Desk};
use serde_json::json;
use std::process::Stdio;

fn small_runs(desk: &Desk, options: &str, seeds: [u64; 2]) {
    for seed in seeds {
        desk.run(&format!(
            "search --strategy random {options} --evaluations 6 --seed {seed} --out {seed}"
        ));
    }
}

#[test]
fn a_run_gives_its_whole_problem_unless_an_option_changes_it() {
    let desk = Desk::new();
    small_runs(
        &desk,
        "--max-cells 8 --box 12 --symmetry C2_4 --max-generations 9000 --objective peak-cells",
        [1, 2],
    );
    let problem = |options: &str, out: &str| {
        desk.run(&format!(
            "search --from 1 2 {options} --evaluations 1 --out {out}"
        ));
        let run = desk.json(&format!("runs {out}"));
        json!([
            run["box"],
            run["max_cells"],
            run["symmetry"],
            run["objective"]
        ])
    };
    assert_eq!(
        problem("", "same"),
        json!([[12, 12], 8, "C2_4", "peak-cells"])
    );
    assert!(
        desk.read("same/report.html")
            .contains("--max-generations 9000")
    );
    assert_eq!(
        problem("--box 20 --symmetry C1", "wider"),
        json!([[20, 20], 8, "C1", "peak-cells"])
    );
    desk.refuses(
        "search --from 1 --strategy classic",
        2,
        "--max-cells 144 lifts the limit",
    );
    assert_eq!(
        problem("--strategy classic --max-cells 144", "free"),
        json!([[12, 12], null, "C2_4", "peak-cells"])
    );
    desk.refuses(
        "search --from 1 wider",
        1,
        "it has box 20x20, not box 12x12, and symmetry C1, not symmetry C2_4",
    );
    desk.run("search --from 1 wider --box 20 --symmetry C1 --evaluations 1");
}

#[test]
fn a_run_without_a_winner_is_left_out_from_among_others() {
    let desk = Desk::new();
    small_runs(&desk, "--box 6", [1, 2]);
    desk.run("search --objective diehard --strategy random --density 1 --box 2 --evaluations 2 --out barren");
    assert!(
        desk.log("search --from 1 barren 2 --evaluations 1")
            .contains("barren: the run has no winner yet")
    );
    desk.refuses("search --from barren", 1, "no winner yet");
}

#[test]
fn the_command_in_a_winner_repeats_it_in_the_runs_folder() {
    let desk = Desk::new();
    small_runs(&desk, "--box 5 --objective lifespan", [1, 2]);
    for (from, out) in [("1", "run"), ("1/best.rle 2/best.rle", "files")] {
        let found = desk
            .json(&format!("search --from {from} --descendants-only --box 24 --evaluations 900 --seed 1 --out {out}"));
        let winner = desk.read(&format!("{out}/best.rle"));
        let command = winner
            .lines()
            .find_map(|line| line.strip_prefix("#C Command: methuselah "))
            .unwrap();
        let again = desk
            .command(&format!("{command} --json"))
            .current_dir(desk.path(out))
            .output()
            .unwrap();
        assert_eq!(
            stdout(again).parse::<serde_json::Value>().unwrap()["best"],
            found["best"]
        );
    }
}

#[test]
fn a_winner_keeps_its_credit_through_merges() {
    let desk = Desk::new();
    desk.run("search --box 12 --evaluations 2000 --seed 1 --out first");
    desk.run("search --from first --evaluations 1 --seed 1 --out second");
    desk.run("search --from second --evaluations 1 --seed 1 --out third");
    let first = desk.read("first/best.rle");
    let taken = "#C Taken unchanged from second, as a starting pattern of a search.\n";
    assert!(first.contains("#C Command: "), "{first}");
    assert_eq!(desk.read("third/best.rle").replace(taken, ""), first);

    desk.write(
        "old.rle",
        format!("#O Its finder\n#C Command: methuselah search --from from/1.rle\n{ACORN}"),
    );
    desk.run("search --from old.rle --evaluations 1 --seed 1 --out old");
    assert!(
        desk.read("old/best.rle")
            .contains("#C Its finder\n#C Command (not repeatable): ")
    );
}

#[test]
fn shrinking_says_whether_the_ending_was_kept_and_heeds_without() {
    let desk = Desk::new();
    desk.write("acorn.rle", ACORN);
    let search = "search --from acorn.rle --descendants-only --objective lifespan --box 6 --generations 1 --seed 1";
    let text = desk.run(&format!("{search} --without predecessor"));
    assert!(
        text.contains("The best pattern scores 5,205.")
            && text.contains("It ends as its starting pattern does."),
        "{text}"
    );
    // A predecessor outlives the acorn, which then need not be packed.
    let text = desk.run(&format!("{search} --without prune"));
    assert!(
        text.contains("made by      predecessor") && !text.contains("unpacked"),
        "{text}"
    );
    let log = desk.log(
        &format!(
            "{search} --without prune --without predecessor --without packing --generations 3"
        )
        .replace("--generations 1", ""),
    );
    assert!(
        log.contains("cannot be shrunk") && log.contains("no form of the starting pattern"),
        "{log}"
    );
}

#[test]
fn a_score_that_depends_on_the_place_is_that_of_the_winners_file() {
    let desk = Desk::new();
    let score = desk.json("search --fitness lifespan+1000*x+y --evaluations 50 --seed 1 --out run")
        ["score"]
        .as_i64();
    let life = desk.json("measure run/best.rle");
    let [lifespan, x, y] = ["lifespan", "x", "y"].map(|field| life[field].as_i64().unwrap());
    assert!(score == Some(lifespan + 1000 * x + y) && (x, y) != (0, 0));
}

#[test]
fn the_programs_own_json_is_a_pattern_file() {
    let desk = Desk::new();
    let laws = "--rule B36/S23 --universe walls:30x20";
    desk.write(
        "search.json",
        desk.run(&format!(
            "search {laws} --box 6 --evaluations 200 --seed 1 --json --out run"
        )),
    );
    desk.write("measure.json", desk.run("measure run --census --json"));
    let cells = |file: &str| desk.run(&format!("convert {file} --to life106"));
    assert!(cells("search.json") == cells("run") && cells("measure.json") == cells("run"));
    desk.run("convert search.json --to life106 --out cells.txt");
    assert_eq!(desk.read("cells.txt"), cells("run"));
    desk.refuses("convert run --out cells.txt", 1, "already exists");
}

#[test]
fn a_run_keeps_only_new_and_its_own_known_patterns() {
    let desk = Desk::new();
    let search = "search --objective lifespan --box 12 --evaluations 1500 --seed 1 --only-new";
    desk.run(&format!("{search} --out first"));
    desk.run(&format!("{search} --known first --out second"));
    // This and the first winner are known, so they rank only if that is forgotten.
    desk.write("famous.rle", "b2o$2o$bo!");
    let go_on = "first/best.rle famous.rle --evaluations 1 --seed 1";
    for run in ["second", "second/parents.rle"] {
        let log = desk.log(&format!("search --from {run} {go_on}"));
        assert!(log.contains("best.rle: the pattern is known"), "{log}");
        assert!(log.contains("famous.rle: the pattern is known"), "{log}");
        let lifted = desk.log(&format!("search --from {run} {go_on} --allow-known"));
        assert!(!lifted.contains("the pattern is known"), "{lifted}");
    }

    desk.write("posted.rle", desk.read("second/parents.rle"));
    let log = desk.log(&format!("search --from posted.rle {go_on}"));
    assert!(log.contains("famous.rle: the pattern is known"), "{log}");
    assert!(log.contains("give the run's known.json"), "{log}");
    let log = desk.log(&format!(
        "search --from posted.rle {go_on} --known second/known.json"
    ));
    assert!(log.contains("best.rle: the pattern is known"), "{log}");
    assert!(!log.contains("give the run's known.json"), "{log}");
}

#[test]
fn classic_says_how_to_lift_an_inherited_limit_on_the_mcps() {
    let desk = Desk::new();
    desk.run("search --box 4 --max-mcps 9 --evaluations 200 --seed 1 --out run");
    desk.refuses(
        "search --from run --strategy classic",
        2,
        "--max-mcps 16 lifts the limit",
    );
}

#[test]
fn the_time_ends_a_search_whose_input_never_comes() {
    let desk = Desk::new();
    for option in ["--from", "--known"] {
        let mut command = desk.command(&format!("search {option} - --time 1ms"));
        let mut search = command.stdin(Stdio::piped()).spawn().unwrap();
        let _silent_pipe = search.stdin.take();
        let output = search.wait_with_output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains("give a longer --time"), "{message}");
    }
}
