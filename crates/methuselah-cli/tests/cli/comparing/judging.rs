//! `--judge-by`, and comparisons of searches whose scores are not alike.

use super::SMALL;
use crate::Desk;
use serde_json::Value;

const TEXTBOOK: &str = "--population 20 --generations 3";

fn verdict(result: &Value) -> &str {
    result["verdict"].as_str().unwrap()
}

#[test]
fn fitnesses_are_judged_by_a_figure_of_their_winners() {
    let desk = Desk::new();
    let command = format!(
        "compare --vary fitness=lifespan,-lifespan --judge-by lifespan/2 {SMALL} {TEXTBOOK} --repeats 6"
    );
    let result = desk.json(&format!("{command} --out judged"));
    assert_eq!(result["judge_by"], "lifespan/2");
    assert_eq!(
        verdict(&result),
        "The winners' lifespan/2 is higher with fitness lifespan than with -lifespan."
    );
    // Six seeds against six can be arranged in 924 ways.
    assert_eq!(result["values"][1]["p"], 2.0 / 924.0);

    let table = desk.read("judged/compare.csv");
    let mut rows = table.lines();
    assert!(rows.next().unwrap().ends_with(",diversity,judge_by,judged"));
    let mut halves = Vec::new();
    for (seed, row) in (1..=6).zip(rows) {
        let alone = desk.json(&format!(
            "search --fitness lifespan --universe walls:16x16 --box 5 {TEXTBOOK} --seed {seed} --out {seed}"
        ));
        let half = alone["best"]["lifespan"].as_f64().unwrap() / 2.0;
        assert!(row.ends_with(&format!(",lifespan/2,{half}")), "{row}");
        halves.push(half);
    }
    halves.sort_by(f64::total_cmp);
    let longest = &result["values"][0];
    assert_eq!(longest["median"], (halves[2] + halves[3]) / 2.0);
    assert_eq!(longest["low"], halves[0]);
    assert_eq!(longest["high"], halves[5]);
    assert_eq!(longest["median_score"], halves[2] + halves[3]);

    let chart = desk.read("judged/judged.svg");
    assert_eq!(chart.matches("<circle").count(), 12);
    let text = desk.run(&command);
    assert!(text.starts_with("The table compares the lifespan/2 of each search's winner."));
    assert!(text.contains("a budget of 3 search generations"), "{text}");
    assert!(text.contains(" 0.002 "), "{text}");
}

#[test]
fn objectives_and_any_other_option_can_be_judged() {
    let desk = Desk::new();
    let result = desk.json(&format!(
        "compare --vary objective=lifespan,final-cells --vary elite=0,1 --judge-by peak-cells {SMALL} {TEXTBOOK} --repeats 3 --out grid"
    ));
    let values = result["values"].as_array().unwrap();
    for value in values {
        assert!(value["median"].is_number() && value["median"] == value["peak_cells"]);
    }
    let with_p = values.iter().filter(|value| value["p"].is_number());
    assert_eq!(with_p.count(), 3);
    let chart = desk.read("grid/grid.svg");
    assert!(chart.contains("peak_cells") && chart.contains("highest"));

    let result = desk.json(&format!(
        "compare --vary elite=0,1 --judge-by lifespan {SMALL} {TEXTBOOK} --repeats 3"
    ));
    assert_eq!(result["objective"], "total-cells");
    let first = &result["values"][0];
    assert_eq!(first["median"], first["lifespan"]);
    assert_eq!(first["median_score"], first["total_cells"]);
}

#[test]
fn unlike_scores_get_no_verdict_and_no_common_axis() {
    let desk = Desk::new();
    for (goal, out) in [("lifespan", "a"), ("peak-cells", "b")] {
        desk.run(&format!(
            "search --objective {goal} {SMALL} {TEXTBOOK} --out {out}"
        ));
    }
    for (folder, varied) in [
        ("formulas", "fitness=lifespan,total_cells"),
        ("objectives", "objective=lifespan,total-cells"),
        // A run brings its own objective.
        ("starts", "from=a,b"),
    ] {
        let result = desk.json(&format!(
            "compare --vary {varied} {SMALL} {TEXTBOOK} --repeats 2 --out {folder}"
        ));
        assert!(verdict(&result).contains("--judge-by"), "{varied}");
        assert!(result["values"][0]["p"].is_null() && result["values"][1]["p"].is_null());
        let chart = desk.read(&format!("{folder}/best-so-far.svg"));
        assert_eq!(chart.matches("Candidates tried").count(), 2, "{varied}");
    }
}

#[test]
fn a_search_with_no_winner_is_behind_every_search_that_has_one() {
    let desk = Desk::new();
    // A box with no cell scores 1/0, so nothing ranks. Every other score is below 0.
    let command = format!(
        "compare --vary density=0,0.5 --fitness=-1/initial_cells --strategy random {SMALL} --evaluations 10 --repeats 6"
    );
    let result = desk.json(&format!("{command} --out empty"));
    let empty = &result["values"][0];
    assert_eq!(empty["missing"], 6);
    for field in ["median", "low", "high", "lifespan"] {
        assert_eq!(empty.get(field), Some(&Value::Null), "{field}");
    }
    assert!(verdict(&result).contains("higher with density 0.5 than with 0."));
    assert!(
        desk.read("empty/compare.csv")
            .contains("\ndensity,0,1,,10,")
    );
    let text = desk.run(&command);
    assert!(text.contains("lower than any number: 6 of 6 with density 0."));
}

#[test]
fn a_figure_that_no_winner_can_have_is_not_judged() {
    let desk = Desk::new();
    let command = format!("compare --vary elite=0,1 {SMALL} {TEXTBOOK} --repeats 2 --judge-by");
    desk.refuses(&format!("{command} ships"), 2, "none escape");
    desk.refuses(&format!("{command} speed"), 2, "--judge-by: the formula");
    let result = desk.json(&format!("{command} 1/0"));
    assert!(verdict(&result).contains("no winner has a value of 1/0"));
}

#[test]
fn a_winner_can_be_judged_by_its_cells_in_some_generation() {
    let desk = Desk::new();
    let options = format!("{SMALL} {TEXTBOOK}");
    let result = desk.json(&format!(
        "compare --vary fitness=lifespan,cells_at(30) --judge-by cells_at(30) {options} --repeats 1"
    ));
    desk.run(&format!("search --fitness lifespan {options} --out alone"));
    let board = desk.run("convert alone --to csv --generation 30");
    let values = &result["values"];
    assert_eq!(values[0]["median"], board.matches('1').count() as f64);
    assert!(values[1]["median"].is_number());
    assert_eq!(values[1]["median"], values[1]["median_score"]);
}

#[test]
fn a_life_that_was_not_run_to_its_end_has_no_made_up_figures() {
    let desk = Desk::new();
    // Under this rule a pattern explodes, so only cells_at can rank it.
    let options = "--rule B2/S --box 5 --max-generations 30 --population 10 --generations 2 --repeats 2 --seed 1";
    let command = format!("compare --vary fitness=cells_at(10),cells_at(20) {options}");
    let result = desk.json(&format!("{command} --out unsettled"));
    let first = &result["values"][0];
    assert!(first["median"].as_f64() > Some(0.0));
    for field in ["lifespan", "total_cells", "final_mean_total_cells"] {
        assert_eq!(first.get(field), Some(&Value::Null), "{field}");
    }
    let table = desk.read("unsettled/compare.csv");
    let row: Vec<&str> = table.lines().nth(1).unwrap().split(',').collect();
    assert_eq!(row[7..9], ["", ""], "the two means");
    assert!(
        desk.run(&command)
            .contains("has not settled has no lifespan")
    );

    let judged = desk.json(&format!("{command} --judge-by lifespan"));
    assert_eq!(judged["values"][0]["missing"], 2);
    let text = desk.run(&format!(
        "compare --vary elite=0,1 --fitness cells_at(10) {options}"
    ));
    assert!(text.contains("there is no mean of total cells"), "{text}");
}
