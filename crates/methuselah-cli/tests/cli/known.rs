//! Is it new? Fingerprints, `--known` and `--only-new`.

mod relatives;

use crate::{ACORN, Desk, STRATEGIES};
use rusqlite::Connection;
use serde_json::Value;

const DIE_HARD: &str = "6bo$2o$bo3b3o!";
/// No famous pattern ends as this does.
const SOUP: &str = "3o2bo$o2b2o$b3obo$2obo$o2b3o!";
const SEARCH: &str =
    "search --objective lifespan --box 4 --population 50 --evaluations 1500 --seed 1";

fn fingerprint(desk: &Desk, rle: &str, generation: u64) -> Value {
    desk.write("start.rle", rle);
    desk.write(
        "later.rle",
        desk.run(&format!("convert start.rle --generation {generation}")),
    );
    desk.json("measure later.rle")["fingerprint"].clone()
}

#[test]
fn a_fingerprint_stays_with_a_life_and_never_changes() {
    let desk = Desk::new();
    for generation in [0, 1, 600, 1102, 5000] {
        assert_eq!(
            fingerprint(&desk, "b2o$2o$bo!", generation),
            "ash-e33b7258245fa31a"
        );
    }
    for generation in [0, 41] {
        assert_eq!(
            fingerprint(&desk, DIE_HARD, generation),
            "curve-7fa1f5cb8c02660f"
        );
    }
    assert_ne!(
        fingerprint(&desk, "2o$2o!", 0),
        fingerprint(&desk, "bo$obo$bo!", 0)
    );
    assert_eq!(
        [
            fingerprint(&desk, "o!", 0),
            fingerprint(&desk, "3obo$o$3b2o$b2obo$obobo!", 0)
        ],
        [Value::Null, Value::Null]
    );
}

#[test]
fn a_relative_is_named_from_files_folders_and_runs_under_its_own_rule() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("mine/deep")).unwrap();
    desk.write(
        "mine/deep/list.txt",
        format!("3o!\n#N Mine\nx = 6, y = 5\n{SOUP}"),
    );
    desk.write("mine/notes.png", b"\x89PNG");
    desk.run("search --strategy random --evaluations 5 --seed 1 --out mine/run");
    desk.write("soup.rle", SOUP);
    desk.write("later.rle", desk.run("convert soup.rle --generation 7"));
    let relative =
        |words: &str| desk.json(&format!("measure {words} --known mine"))["relative_of"].clone();
    assert_eq!(relative("later.rle"), "Mine (mine/deep/list.txt, line 3)");
    assert_eq!(relative("mine/run/top/02.rle"), "mine/run, find 2");
    assert_eq!(
        [
            relative(&format!("--rle {ACORN}")),
            relative("--rle 2o$2o!")
        ],
        ["acorn".into(), Value::Null]
    );
    assert_eq!(
        desk.json("measure mine/run --rule B38/S23 --known mine/run")["relative_of"],
        Value::Null
    );
    assert!(
        desk.log("measure soup.rle --known mine")
            .contains("notes.png: this is a PNG")
    );
    desk.refuses(
        "measure soup.rle --known missing.rle",
        1,
        "--known missing.rle: cannot open it",
    );
}

#[test]
fn known_patterns_are_measured_once() {
    let desk = Desk::new();
    desk.write("known.rle", SOUP);
    let relative =
        || desk.json(&format!("measure --rle {SOUP} --known known.rle"))["relative_of"].clone();
    assert_eq!(relative(), "known.rle");
    // What is remembered is believed, so it was not measured again.
    let cache = desk.path(".cache/methuselah/endings-1.db");
    assert_eq!(
        Connection::open(&cache)
            .unwrap()
            .execute("UPDATE endings SET ending = 'null'", []),
        Ok(1)
    );
    assert_eq!(relative(), Value::Null);
    std::fs::write(
        cache,
        "This is no database, and it has more than enough text to show that.".repeat(9),
    )
    .unwrap();
    let measure = format!("measure --rle {SOUP} --known known.rle");
    assert!(desk.log(&measure).contains("endings-1.db was damaged"));
    assert_eq!(desk.log(&measure), "", "the damaged file has been replaced");
    assert_eq!(relative(), "known.rle");
}

#[test]
fn only_new_keeps_famous_and_known_endings_from_ranking() {
    for strategy in STRATEGIES {
        let desk = Desk::new();
        let search = format!("{SEARCH} --strategy {strategy}");
        let tiny = search.replace("--box 4", "--box 3");
        assert_eq!(desk.json(&tiny)["best"]["relative_of"], "the R-pentomino");
        assert_eq!(
            desk.json(&format!("{tiny} --only-new"))["best"]["relative_of"],
            Value::Null
        );
        let first = desk.json(&format!("{search} --only-new --out first"));
        let named = desk.json("search --from first/best.rle --known first/top --evaluations 1");
        assert!(named["best"]["relative_of"].is_string());

        desk.run(&format!("{search} --only-new --known first --out second").replace("1500", "300"));
        std::fs::rename(desk.path("first"), desk.path("moved")).unwrap();
        let second = desk.json("resume second --evaluations 1500");
        assert_ne!(second["best"]["fingerprint"], first["best"]["fingerprint"]);
        assert_eq!(
            desk.json("measure second --known moved")["relative_of"],
            Value::Null
        );

        let winner = desk.read("second/best.rle");
        let command = winner
            .lines()
            .find_map(|line| line.strip_prefix("#C Command: methuselah "))
            .unwrap();
        let again = desk
            .command(&format!("{command} --json"))
            .current_dir(desk.path("second"))
            .output()
            .unwrap();
        assert_eq!(
            crate::common::stdout(again).parse::<Value>().unwrap()["best"],
            second["best"]
        );
    }
}

#[test]
fn only_new_says_when_it_cannot_help() {
    let desk = Desk::new();
    desk.refuses(
        "search --only-new --rule B36/S23",
        2,
        "give some with --known",
    );
    desk.write("acorn.rle", ACORN);
    assert!(
        desk.log("search --from acorn.rle --only-new --evaluations 5")
            .contains("only its descendants can win")
    );
}
