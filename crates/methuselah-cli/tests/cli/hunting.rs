//! What a pattern hunter does between a first search and a post.

use crate::common::{stdout, wait_until};
use crate::{ACORN, Desk, STRATEGIES};
use rusqlite::Connection;
use serde_json::{Value, json};

#[test]
fn without_a_terminal_a_search_logs_its_seed_and_each_new_best() {
    let desk = Desk::new();
    let log =
        desk.log("search --strategy random --population 20 --evaluations 600 --objective lifespan --seed 77 --out run");
    let mut bests: Vec<String> = desk
        .read("run/history.csv")
        .lines()
        .skip(1)
        .map(|row| row.split(',').nth(9).unwrap().into())
        .collect();
    bests.dedup();
    assert!(
        log.starts_with("Searching with seed 77")
            && log.lines().count() == 1 + bests.len()
            && bests.len() > 1,
        "{log}"
    );
    assert!(
        log.lines()
            .skip(1)
            .zip(bests)
            .all(|(line, best)| line.contains(&format!("new best lifespan {best},"))),
        "{log}"
    );
}

#[test]
fn a_run_folder_stands_for_its_finds() {
    let desk = Desk::new();
    let runs = [1, 2].map(|seed| {
        desk.json(&format!(
            "search --objective lifespan --box 12 --evaluations 2000 --seed {seed} --out {seed}"
        ))
    });
    assert_eq!(desk.json("measure 1")["lifespan"], runs[0]["score"]);
    assert_eq!(desk.run("convert 1"), desk.read("1/best.rle"));
    desk.run("render 1 --frames 2 --out 1.gif");
    let merged = desk.json("search --from 1 2 --box 20 --evaluations 10 --out merged");
    assert_eq!(
        merged["starting_score"].as_u64(),
        runs.iter().map(|run| run["score"].as_u64()).max().unwrap()
    );
    assert_eq!(merged["score"], merged["best"]["lifespan"]);
    let files = |folder| std::fs::read_dir(desk.path(folder)).unwrap().count();
    assert!(files("1/top") > 1);
    assert_eq!(files("merged/from"), files("1/top") + files("2/top"));
    desk.refuses("measure merged/top", 1, "there is no run");
    desk.refuses("search --from merged/top", 1, "there is no run");
    let among_others = desk
        .command("search --from merged/top 1 --evaluations 1 --out again")
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&among_others.stderr)
            .contains("merged/top: the folder holds no run")
    );
    assert_eq!(files("again/from"), files("1/top"));
}

#[test]
fn a_winner_tells_how_it_was_made_and_whom_it_descends_from() {
    let desk = Desk::new();
    desk.write("seed.rle", format!("#N Oak seed\n{ACORN}"));
    let search = "search --from seed.rle --descendants-only --objective lifespan --box 40 --seed 1";
    let text = desk.run(&format!("{search} --evaluations 3000 --out first"));
    assert!(
        text.contains("The starting pattern scores 5,206, and the search improved on that by"),
        "{text}"
    );
    let winner = desk.read("first/best.rle");
    assert!(
        winner.contains(concat!(
            "#C Evolved by methuselah ",
            env!("CARGO_PKG_VERSION")
        )),
        "{winner}"
    );
    assert!(
        winner.contains("#C Descends from Oak seed (seed.rle)."),
        "{winner}"
    );
    assert!(
        winner.contains("#C It does not end as its starting pattern does."),
        "{winner}"
    );

    desk.run(
        "search --from first --descendants-only --box 60 --evaluations 30000 --seed 1 --out second",
    );
    assert!(
        desk.read("second/best.rle")
            .contains("#C Descends from first.\n#C Descends from Oak seed (seed.rle).")
    );
    let unbeaten = desk.json(&format!("{search} --evaluations 1"));
    assert_eq!(
        (&unbeaten["starting_score"], &unbeaten["improved"]),
        (&json!(5206), &json!(false))
    );
    desk.run("search --strategy random --evaluations 5 --out soup");
    assert!(
        desk.read("soup/best.rle")
            .contains("#C A random soup, found by methuselah")
    );
}

#[test]
fn a_starting_pattern_that_cannot_win_gets_a_warning() {
    let desk = Desk::new();
    desk.write("acorn.rle", ACORN);
    for (options, cause) in [
        ("--max-generations 1000", "cannot win"),
        ("--objective diehard", "leaves cells"),
        (
            "--max-cells 6",
            "the pattern has 1 live cell more than --max-cells 6 allows, so the search looks for a \
             form of it that fits",
        ),
        (
            "--box 5",
            "the pattern is 2 cells too wide for the 5×5 box (--box), so the search",
        ),
        (
            "--box 7x2",
            "the pattern is 1 cell too tall for the 7×2 box (--box), so the search",
        ),
        (
            "--box 6x2 --max-cells 5",
            "is 1 cell too wide and 1 cell too tall for the 6×2 box (--box), and has 2 live cells \
             more than --max-cells 5 allows",
        ),
    ] {
        assert!(
            desk.log(&format!(
                "search --from acorn.rle {options} --evaluations 2"
            ))
            .contains(cause),
            "{options}"
        );
    }
}

#[test]
fn runs_lists_each_run_and_whether_it_is_running() {
    let desk = Desk::new();
    assert_eq!(desk.run("runs"), "");
    let done = desk.json(
        "search --objective lifespan --box 9 --symmetry D2_+1 --evaluations 500 --out runs/done",
    );
    let _going = desk.start("search --time 1h --threads 1 --quiet --out runs/going");
    wait_until("it has started", || {
        desk.path("runs/going/history.csv").exists()
    });
    std::fs::create_dir(desk.path("runs/other")).unwrap();
    let runs: Vec<Value> = desk
        .run("runs --json")
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    assert!(
        runs.iter()
            .map(|run| (run["run"].as_str().unwrap(), run["running"] == true))
            .eq([("runs/done", false), ("runs/going", true)])
    );
    assert_eq!(
        (&runs[0]["score"], &runs[0]["evaluations"]),
        (&done["score"], &json!(500))
    );
    assert!(
        desk.run("runs runs/done")
            .contains("lifespan, box 9x9, D2_+1")
    );
    let output = desk.refuses("runs missing runs/done", 1, "missing");
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .contains("runs/done")
    );
}

#[test]
fn every_parent_that_a_stored_find_names_is_stored() {
    for strategy in STRATEGIES {
        let desk = Desk::new();
        desk.run(&format!(
            "search --strategy {strategy} --population 30 --generations 70 --seed 1 --out run"
        ));
        let database = Connection::open(desk.path("run/run.db")).unwrap();
        let count = |condition| {
            database
                .query_one(
                    &format!("SELECT count(*) FROM finds WHERE {condition}"),
                    [],
                    |row| row.get::<_, i64>(0),
                )
                .unwrap()
        };
        assert_eq!(
            count(
                "parent NOT IN (SELECT id FROM finds) OR other_parent NOT IN (SELECT id FROM finds)"
            ),
            0
        );
        assert_eq!(
            count(
                "(top_rank OR best_for_cells) AND operator = 'crossover' AND (parent + other_parent) IS NULL"
            ),
            0
        );
    }
}

#[test]
fn a_relative_is_named_only_by_a_long_ending_or_a_like_life() {
    let desk = Desk::new();
    let relative = |rle: &str| desk.json(&format!("measure --rle {rle}"));
    assert_eq!(
        relative("2bo$2o$bo$o2bo$4bo$bo2bo$2bobo$bo!")["relative_of"],
        "23334M"
    );
    assert_eq!(relative("6bo$2o$bo3b3o!")["relative_of"], "die hard");
    // A soup whose last 64 generations have the populations of die hard's.
    let longer = relative("3ob2o$o3b3o$obo2b2o$2o$b3o2bo$b3ob2o$2bob2o!");
    assert_eq!(
        (&longer["lifespan"], &longer["relative_of"]),
        (&json!(166), &Value::Null)
    );
}

#[test]
fn mcps_is_given_when_it_is_asked_for() {
    let desk = Desk::new();
    assert_eq!(
        desk.json(&format!("measure --rle {ACORN} --mcps"))["mcps"],
        8
    );
    assert_eq!(
        desk.json(&format!("measure --rle {}! --mcps", "o2b".repeat(15)))
            .get("mcps"),
        Some(&Value::Null)
    );
    assert!(
        stdout(
            desk.command(&format!("measure --rle {ACORN} --mcps"))
                .output()
                .unwrap()
        )
        .contains("MCPS         8")
    );
}

#[test]
fn compare_refuses_an_option_that_some_of_its_searches_would_ignore() {
    let desk = Desk::new();
    desk.refuses(
        "compare --strategy evolve --vary selection=roulette,rank",
        2,
        "belong to the classic strategy",
    );
    desk.refuses(
        "compare --vary strategy=evolve,random --elite 3",
        2,
        "belong to the classic strategy",
    );
    desk.refuses(
        "compare --vary selection=roulette,rank --truncation 0.5",
        2,
        "needs --selection truncation",
    );
    desk.run(
        "compare --vary selection=roulette,truncation --truncation 0.5 --evaluations 5 --repeats 1",
    );
}
