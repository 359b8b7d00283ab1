//! What released versions promised: their seeded results, their flags and JSON fields, and that
//! their runs open whole.
//!
//! Releases 0.1.0, 0.1.1 and 0.2.0 made the files that these tests read. They must never be made again.

use crate::{ACORN, Desk, STRATEGIES};
use flate2::read::GzDecoder;
use rusqlite::Connection;
use rusqlite::types::FromSql;
use serde_json::Value;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The first release wrote this many columns in `history.csv`. Later ones add theirs after these.
const FIRST_HISTORY_COLUMNS: usize = 10;

fn data_path(name: &str) -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.join("tests/data").join(name)
}

/// The text of a file that a release made.
fn released(name: &str) -> String {
    fs::read_to_string(data_path(name)).unwrap()
}

/// A desk that is itself the folder of a run of format version 1.
fn with_run_of_version_1(strategy: &str) -> Desk {
    let desk = Desk::new();
    let database = fs::read(data_path(&format!("version-1/{strategy}/run.db"))).unwrap();
    desk.write("run.db", database);
    desk
}

/// A desk that is itself the folder of a run of a later format version. Those are kept compressed.
fn with_run(folder: &str) -> Desk {
    let desk = Desk::new();
    let compressed = File::open(data_path(&format!("{folder}/run.db.gz"))).unwrap();
    let mut database = File::create(desk.path("run.db")).unwrap();
    std::io::copy(&mut GzDecoder::new(compressed), &mut database).unwrap();
    desk
}

/// Saves the run in today's format, and writes its files. The budget is spent, so nothing is searched.
fn migrate(desk: &Desk) {
    desk.run("resume . --evaluations 1");
}

/// The one value that a query of the run's database gives.
fn query<T: FromSql>(desk: &Desk, sql: &str) -> T {
    let database = Connection::open(desk.path("run.db")).unwrap();
    database.query_one(sql, [], |row| row.get(0)).unwrap()
}

/// One line for each of the best finds in the run's database.
fn finds(desk: &Desk) -> String {
    let sql = "SELECT concat_ws(' ', id, generation, operator, x, y, rle, lifespan, total_cells)
        FROM finds
        WHERE top_rank OR best_for_cells
        ORDER BY top_rank IS NULL, top_rank, initial_cells";
    let database = Connection::open(desk.path("run.db")).unwrap();
    let mut statement = database.prepare(sql).unwrap();
    let lines = statement.query_map([], |row| row.get::<_, String>(0));
    lines.unwrap().map(|line| line.unwrap() + "\n").collect()
}

/// The run's `history.csv`, with only the columns that the first release had.
fn history_as_first_released(desk: &Desk) -> String {
    let mut text = String::new();
    for row in desk.read("history.csv").lines() {
        let cells: Vec<&str> = row.split(',').take(FIRST_HISTORY_COLUMNS).collect();
        text += &cells.join(",");
        text.push('\n');
    }
    text
}

/// The latest search generation that has made a parent in any of evolve's niches.
fn latest_parent(desk: &Desk) -> i64 {
    let sql = "SELECT max(parent.value ->> 'generation')
        FROM checkpoint,
            json_each(state, '$[2].strategy.niches.niches') niche,
            json_each(niche.value, '$.parents') parent";
    query(desk, sql)
}

/// Each golden file has a command, the history that the command gave, and its finds.
#[test]
fn classic_and_random_keep_their_seeded_results() {
    let entries: Vec<_> = fs::read_dir(data_path("golden")).unwrap().collect();
    assert_eq!(entries.len(), 12);
    for entry in entries {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let expected = released(&format!("golden/{name}"));
        let command = expected.lines().next().unwrap();
        let desk = match name.strip_suffix("-resumed.txt") {
            Some(strategy) => {
                let desk = with_run_of_version_1(strategy);
                desk.run(&format!("{command} ."));
                desk
            }
            None => {
                let desk = Desk::new();
                desk.write("acorn.rle", ACORN);
                desk.run(&format!("{command} --out ."));
                desk
            }
        };
        let history = history_as_first_released(&desk);
        let found = format!("{command}\n\n{history}\n{}", finds(&desk));
        assert_eq!(found, expected, "{name}");
    }
}

/// Each line of the file has a command, and then all its flags.
#[test]
fn every_released_flag_is_still_offered() {
    for line in released("version-1/flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = Desk::new().run(&format!("{command} --help"));
        for flag in flags.split(' ') {
            let is_offered = help.split_whitespace().any(|word| word == flag);
            assert!(is_offered, "{command} {flag}");
        }
    }
}

/// Checks that `found` has every value that `released` has, except for times. It may have more.
fn assert_includes(found: &Value, released: &Value, place: &str) {
    match released {
        Value::Object(fields) => {
            for (name, released_value) in fields {
                if name == "seconds" {
                    continue;
                }
                let Some(found_value) = found.get(name) else {
                    panic!("{place} has no {name}");
                };
                assert_includes(found_value, released_value, name);
            }
        }
        Value::Array(items) => {
            for (index, released_item) in items.iter().enumerate() {
                assert_includes(&found[index], released_item, place);
            }
        }
        _ => assert_eq!(found, released, "{place}"),
    }
}

/// The file has the JSON that each of some commands printed.
#[test]
fn every_released_json_field_keeps_its_value() {
    let answers: Value = released("version-1/answers.json").parse().unwrap();
    let desk = Desk::new();
    desk.write("acorn.rle", ACORN);
    for (command, answer) in answers.as_object().unwrap() {
        assert_includes(&desk.json(command), answer, command);
    }
}

fn without_comments(rle: &str) -> Vec<&str> {
    let is_comment = |line: &str| line.starts_with("#C ");
    rle.lines().filter(|line| !is_comment(line)).collect()
}

#[test]
fn runs_of_format_version_1_open_whole_and_go_on() {
    for strategy in STRATEGIES {
        let desk = with_run_of_version_1(strategy);
        let stored_finds = finds(&desk);
        desk.run("report .");
        let history = released(&format!("version-1/{strategy}/history.csv"));
        assert_eq!(history_as_first_released(&desk), history);
        let best = released(&format!("version-1/{strategy}/best.rle"));
        assert_eq!(
            without_comments(&desk.read("best.rle")),
            without_comments(&best)
        );
        migrate(&desk);
        assert_eq!(finds(&desk), stored_finds);

        let stored_best = desk.json("measure best.rle");
        let summary = desk.json("resume . --evaluations 5000");
        assert_eq!(summary["evaluations"], 5000);
        assert!(summary["best"]["total_cells"].as_u64() >= stored_best["total_cells"].as_u64());
    }
}

#[test]
fn reading_an_older_run_does_not_change_it() {
    let desk = with_run_of_version_1("evolve");
    let stored = fs::read(desk.path("run.db")).unwrap();
    desk.run("runs . --json");
    desk.run("measure .");
    assert!(fs::read(desk.path("run.db")).unwrap() == stored);
}

#[test]
fn an_evolve_run_of_version_1_says_once_that_it_goes_on_from_its_finds() {
    let desk = with_run_of_version_1("evolve");
    let first_log = desk.log("resume . --evaluations 20000");
    assert!(first_log.contains("continues from its stored finds"));
    let second_log = desk.log("resume . --evaluations 21000");
    assert!(!second_log.contains("stored finds"));

    // The stored run ended in the middle of its third generation.
    let stored_finds: i64 = query(&desk, "SELECT count(*) FROM finds WHERE generation <= 3");
    assert!(stored_finds > 0, "none of the stored finds is left");
    let history = desk.read("history.csv");
    let third_row = history.lines().nth(3).unwrap();
    assert!(third_row.ends_with(",0"), "it is shown as complete");
}

/// Migrates a run of format version 2 or later, and checks that it has all that it had.
fn assert_opens_whole(desk: &Desk, folder: &str) {
    let stored_finds = finds(desk);
    migrate(desk);
    assert_eq!(finds(desk), stored_finds, "{folder}");
    let history = released(&format!("{folder}/history.csv"));
    assert_eq!(desk.read("history.csv"), history, "{folder}");
    desk.write("released.rle", released(&format!("{folder}/best.rle")));
    assert_eq!(
        desk.json("measure best.rle")["rle"],
        desk.json("measure released.rle")["rle"],
        "{folder}"
    );
}

#[test]
fn runs_of_format_versions_2_and_3_go_on_exactly_as_their_release_did() {
    for (folder, evaluations) in [
        ("version-2/classic", 600),
        ("version-2/random", 600),
        ("version-3/classic", 600),
        ("version-3/random", 600),
        ("version-3/exhaustive", 9000),
    ] {
        let desk = with_run(folder);
        assert_opens_whole(&desk, folder);
        desk.run(&format!("resume . --evaluations {evaluations}"));
        let history = released(&format!("{folder}/history-resumed.csv"));
        assert_eq!(desk.read("history.csv"), history, "{folder}");
    }
}

/// Gives a run of evolve two more generations, and checks that it loses none of its score. `stored`
/// is what `methuselah runs` said of it before it was migrated.
fn assert_goes_on(desk: &Desk, stored: &Value, folder: &str) {
    let generations = stored["generations"].as_u64().unwrap() + 2;
    let summary = desk.json(&format!("resume . --generations {generations}"));
    assert_eq!(summary["generations"], generations, "{folder}");
    assert!(
        summary["score"].as_u64() >= stored["score"].as_u64(),
        "{folder}"
    );
}

/// The run should still have a parent that is nearly as late as the latest that was stored.
fn assert_keeps_late_parents(desk: &Desk, latest_stored: i64, folder: &str) {
    let latest = latest_parent(desk);
    assert!(
        latest >= latest_stored * 9 / 10,
        "{folder}: {latest} of {latest_stored}"
    );
}

#[test]
fn evolve_runs_of_format_version_2_open_whole_and_go_on() {
    for name in ["wide-box", "small-box", "diehard", "shrinking"] {
        let folder = format!("version-2/{name}");
        let desk = with_run(&folder);
        let stored = desk.json("runs .");
        assert_opens_whole(&desk, &folder);
        assert_goes_on(&desk, &stored, &folder);
    }
}

#[test]
fn a_later_evolve_goes_on_from_the_parents_of_version_2() {
    for name in ["wide-box", "small-box", "diehard"] {
        let folder = format!("version-2/{name}");
        let desk = with_run(&folder);
        let latest_stored = latest_parent(&desk);
        let generations = desk.json("runs .")["generations"].as_u64().unwrap() + 2;

        let log = desk.log(&format!("resume . --generations {generations}"));
        assert!(log.contains("finds and parents"), "{log}");
        assert_keeps_late_parents(&desk, latest_stored, &folder);
        assert!(desk.read("best.rle").contains("(not repeatable)"));
    }
}

#[test]
fn an_older_winner_has_its_fingerprint_and_no_made_up_time() {
    let desk = with_run("version-2/wide-box");
    let summary = desk.json("resume . --evaluations 1");
    let fingerprint = &summary["best"]["fingerprint"];
    assert!(fingerprint.is_string());
    assert_eq!(*fingerprint, desk.json("measure best.rle")["fingerprint"]);
    assert!(summary["last_gain_seconds"].is_null());
}

#[test]
fn a_shrinking_of_version_2_goes_on_with_its_forms() {
    let desk = with_run("version-2/shrinking");
    let sql = "SELECT state -> '$[2].strategy.shrinking' FROM checkpoint";
    let stored: String = query(&desk, sql);
    assert!(stored.contains("\"steps\":2"), "{stored}");
    migrate(&desk);
    assert_eq!(query::<String>(&desk, sql), stored);
}

#[test]
fn evolve_runs_of_format_version_3_open_whole_and_go_on_from_their_parents() {
    for name in ["wide-box", "diehard", "widened"] {
        let folder = format!("version-3/{name}");
        let desk = with_run(&folder);
        let stored = desk.json("runs .");
        let latest_stored = latest_parent(&desk);
        assert_opens_whole(&desk, &folder);
        assert_goes_on(&desk, &stored, &folder);
        assert_keeps_late_parents(&desk, latest_stored, &folder);
    }
}
