//! `compare`, and the figures that a student reads.

mod judging;
mod strategies;

use crate::Desk;

/// The options of searches that take a few milliseconds each.
const SMALL: &str = "--universe walls:16x16 --box 5 --seed 1 --threads 1";

#[test]
fn values_whose_evaluations_differ_in_cost_get_equal_cpu_time() {
    let desk = Desk::new();
    let text =
        desk.run("compare --vary strategy=evolve,random --repeats 1 --threads 1 --out timed");
    assert!(
        text.contains("a budget of 1 s of CPU time") && text.contains("equal CPU time"),
        "{text}"
    );
    assert!(
        desk.read("timed/best-so-far.svg")
            .contains("CPU time (seconds)")
    );
    let log = desk.log("compare --vary strategy=evolve,random --repeats 1 --evaluations 10");
    assert!(
        log.contains("unfair, because a candidate takes more work"),
        "{log}"
    );
    let alike =
        desk.run("compare --vary strategy=classic,random --repeats 1 --box 2 --universe walls:4x4");
    assert!(alike.contains("a budget of 10,000 candidates"), "{alike}");
}

#[test]
fn a_number_for_crossover_is_said_to_be_the_chance_for_each_cell() {
    let desk = Desk::new();
    let options = format!("{SMALL} --population 10 --generations 3 --repeats 2");
    let text = desk.run(&format!(
        "compare --vary crossover=0.5,0.8 {options} --out numbers"
    ));
    assert!(text.contains("the chance that each cell of a child comes from its second parent"));
    assert!(text.contains("--crossover-rate"), "{text}");
    let chart = desk.read("numbers/best-so-far.svg");
    assert!(chart.contains("crossover 0.8 per cell"));
    let text = desk.run(&format!(
        "compare --vary crossover=block,one-point {options}"
    ));
    assert!(!text.contains("--crossover-rate"), "{text}");
}

#[test]
fn one_warning_tells_of_the_candidates_that_reached_the_generation_limit() {
    let desk = Desk::new();
    let options = format!("{SMALL} --population 20 --generations 2 --repeats 3");
    let log = desk.log(&format!(
        "compare --vary max-generations=5,10,10000 {options}"
    ));
    assert_eq!(log.matches("got no score").count(), 1, "{log}");
    for part in [
        "with max-generations 5, ",
        " of 120 candidates",
        "1 other row",
    ] {
        assert!(log.contains(part), "{log}");
    }
    assert_eq!(desk.log(&format!("compare --vary elite=0,1 {options}")), "");
}

#[test]
fn a_switch_holds_for_every_value_and_can_itself_vary() {
    let desk = Desk::new();
    desk.write("r.rle", "b2o$2o$bo!");
    let options = format!("{SMALL} --population 10 --generations 2 --from r.rle");
    let searched = desk.json(&format!(
        "search --mutation 0.1 --descendants-only {options}"
    ));
    let held = desk.json(&format!(
        "compare --vary mutation=0.01,0.1 --descendants-only --repeats 1 {options}"
    ));
    let varied = desk.json(&format!(
        "compare --vary descendants-only=false,true --mutation 0.1 --repeats 1 {options}"
    ));
    let score = searched["score"].as_f64();
    assert_eq!(held["values"][1]["median"].as_f64(), score);
    assert_eq!(varied["values"][1]["median"].as_f64(), score);
    assert_ne!(varied["values"][0]["median"].as_f64(), score);
}

#[test]
fn a_name_that_xml_forbids_stays_out_of_the_charts() {
    let desk = Desk::new();
    desk.write("a\u{ffff}.rle", "3o!");
    desk.run("compare --vary from=a\u{ffff}.rle,none --repeats 1 --evaluations 5 --out run");
    assert!(desk.read("run/best-so-far.svg").contains("from a?.rle"));
}

#[test]
fn diversity_is_empty_where_it_was_not_sampled() {
    let desk = Desk::new();
    desk.run("search --generations 15 --seed 1 --out run");
    let history = desk.read("run/history.csv");
    let diversity: Vec<&str> = history
        .lines()
        .map(|row| row.split(',').nth(8).unwrap())
        .collect();
    assert!(
        diversity.contains(&"") && !diversity.contains(&"0.0"),
        "{diversity:?}"
    );
}

#[test]
fn a_word_in_place_of_a_probability_is_refused_with_what_to_write() {
    Desk::new().refuses(
        "search --crossover two-parent",
        2,
        "write one-point, two-point or block",
    );
    Desk::new().refuses("search --mutation 2%", 2, "a probability from 0 to 1");
}

#[test]
fn several_options_run_as_a_grid_whose_verdict_allows_for_every_pair() {
    let desk = Desk::new();
    let grid = "compare --vary crossover=0.5,one-point,block --vary population=2,40 --universe walls:16x16 --box 5 --generations 3 --seed 1";
    let result = desk.json(&format!("{grid} --out grid"));
    let values = result["values"].as_array().unwrap();
    let names: Vec<&str> = values
        .iter()
        .map(|value| value["value"].as_str().unwrap())
        .collect();
    assert_eq!(
        names,
        [
            "0.5, 2",
            "0.5, 40",
            "one-point, 2",
            "one-point, 40",
            "block, 2",
            "block, 40"
        ]
    );
    assert_eq!(
        values[3]["settings"],
        serde_json::json!({ "crossover": "one-point", "population": "40" })
    );
    // Ten seeds against ten can be arranged in 184,756 ways, and six combinations make 15 pairs.
    let least = values
        .iter()
        .filter_map(|value| value["p"].as_f64())
        .fold(1.0, f64::min);
    assert!(
        (15.0 * 2.0 / 184_756.0 - 1e-12..0.05).contains(&least),
        "{least}"
    );
    assert!(
        result["verdict"]
            .as_str()
            .unwrap()
            .starts_with("The best score is higher with (crossover, population) (")
    );

    let alone = desk.json(
        "search --crossover block --population 40 --universe walls:16x16 --box 5 --generations 3 --seed 1 --out one",
    );
    let table = desk.read("grid/compare.csv");
    assert!(table.starts_with("option,value,seed,best,") && table.lines().count() == 61);
    assert!(
        table
            .lines()
            .any(|row| row.contains(&format!("40\",1,{},", alone["score"]))
                && row.ends_with(",block,40")),
        "{table}"
    );
    assert!(desk.read("one/best.rle").contains("--crossover block"));
    assert!(
        ["crossover one-point", "population 40", "highest"]
            .iter()
            .all(|text| desk.read("grid/grid.svg").contains(text))
    );
    assert!(
        desk.run(&format!("{grid} --repeats 4"))
            .contains("so few repeats could hardly show one")
    );
    desk.refuses(
        "compare --vary elite=0,1 --vary elite=2,3",
        2,
        "varied twice",
    );
    desk.refuses(
        &format!(
            "compare{}",
            ["elite", "population", "box", "patience"]
                .map(|option| format!(" --vary {option}=1,2,3,4"))
                .concat()
        ),
        2,
        "256 combinations",
    );
}
