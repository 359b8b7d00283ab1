//! Shall I go on? The time run, the rate, and when the best last rose.

use crate::Desk;
use rusqlite::Connection;

fn gains(desk: &Desk) -> Vec<(f64, f64)> {
    let text = Connection::open(desk.path("run/run.db"))
        .unwrap()
        .query_one("SELECT gains FROM run", [], |row| row.get::<_, String>(0));
    serde_json::from_str(&text.unwrap()).unwrap()
}

#[test]
fn each_rise_of_the_best_is_kept_with_its_time_across_resumes() {
    let desk = Desk::new();
    let first =
        desk.json("search --strategy random --population 10 --generations 3 --objective lifespan --seed 1 --out run");
    let unchanged = desk.json("resume run --generations 3");
    assert!(
        first["last_gain_seconds"].is_number()
            && unchanged["last_gain_seconds"] == first["last_gain_seconds"]
    );

    let later = desk.json("resume run --generations 200");
    assert!(later["last_gain_seconds"].as_f64() > first["seconds"].as_f64());
    assert!(later["last_gain_seconds"].as_f64() <= later["seconds"].as_f64());
    assert_eq!(
        desk.json("runs run")["last_gain_seconds"],
        later["last_gain_seconds"]
    );
    let mut bests: Vec<f64> = desk
        .read("run/history.csv")
        .lines()
        .skip(1)
        .map(|row| row.split(',').nth(9).unwrap().parse().unwrap())
        .collect();
    bests.dedup();
    assert!(gains(&desk).iter().map(|gain| gain.1).eq(bests) && gains(&desk).is_sorted());

    let text = desk.run("resume run --generations 201");
    assert!(
        text.contains(" a second.") && text.contains("The best score last improved after "),
        "{text}"
    );
    assert!(
        desk.run("runs run").contains("per second")
            && desk.run("runs run").contains("last improved")
    );
}

#[test]
fn a_run_with_no_winner_has_no_gain_and_no_charts() {
    let desk = Desk::new();
    let summary =
        desk.json("search --objective diehard --strategy random --density 1 --box 2 --evaluations 5 --out run");
    assert!(summary["last_gain_seconds"].is_null() && desk.path("run/report.html").exists());
    assert!(!desk.path("run/score.svg").exists());
}

#[test]
fn a_classic_run_says_in_which_generation_its_best_last_rose() {
    let desk = Desk::new();
    let search = "search --universe walls:80x60 --box 7 --population 100 --generations 10 --seed 1";
    assert!(
        desk.run(search)
            .contains("The best score last improved in search generation 2 of 10.")
    );
    assert_eq!(desk.json(search)["last_gain_generation"], 2);
}

#[test]
fn a_starting_pattern_is_no_gain_and_the_result_says_where_it_came_from() {
    let desk = Desk::new();
    desk.write("acorn.rle", format!("#N Oak seed\n{}", crate::ACORN));
    let search = "search --from acorn.rle --objective lifespan --evaluations 5 --seed 1";
    let text = desk.run(search);
    assert!(
        text.contains("The starting pattern scores 5,206, and the search did not improve on it."),
        "{text}"
    );
    assert!(
        text.contains("The winner is taken unchanged from Oak seed (acorn.rle)."),
        "{text}"
    );
    assert!(!text.contains("last improved"), "{text}");
    let summary = desk.json(search);
    assert!(summary["last_gain_seconds"].is_null() && summary["last_gain_generation"].is_null());
}
