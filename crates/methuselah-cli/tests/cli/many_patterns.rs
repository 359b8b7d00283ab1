//! Files of many patterns: measuring, sorting and starting from them.

use crate::{ACORN, Desk};
use serde_json::Value;
use std::collections::HashMap;

const GROWING: &str = "3obo$o$3b2o$b2obo$obobo!";

fn with_list() -> Desk {
    let desk = Desk::new();
    let named = "#N =1+1, \"R\"\nx = 3, y = 3, rule = B3/S23\nb2o$2o$bo!";
    desk.write(
        "list.txt",
        format!("{GROWING}\n2o$2o!\n[code]{named}[/code]\nxp2_7\n{ACORN}"),
    );
    desk
}

fn field(lines: &str, name: &str) -> Vec<String> {
    lines
        .lines()
        .map(|line| {
            line.parse::<Value>().unwrap()[name]
                .to_string()
                .replace('"', "")
        })
        .collect()
}

#[test]
fn every_pattern_is_measured_and_the_highest_come_first() {
    let desk = with_list();
    let lifespans = |options: &str| {
        field(
            &desk.run(&format!("measure list.txt --json {options}")),
            "lifespan",
        )
    };
    assert_eq!(lifespans(""), ["null", "0", "1103", "0", "5206"]);
    assert_eq!(
        lifespans("--sort lifespan"),
        ["5206", "1103", "0", "0", "null"]
    );
    assert_eq!(lifespans("--top 2"), ["5206", "1103"]);
    let smallest = desk.run("measure list.txt --json --sort -initial_cells --top 2");
    assert_eq!(
        field(&smallest, "source"),
        ["list.txt, line 6", "list.txt, line 2"]
    );
    desk.refuses("measure list.txt --sort lifespam", 2, "lifespam");
}

#[test]
fn the_top_of_a_long_file_is_that_of_its_whole_sorting() {
    let desk = Desk::new();
    desk.write(
        "rows.txt",
        (0..5000)
            .map(|place| format!("{}o!\n", 1 + place * 7 % 13))
            .collect::<String>(),
    );
    let all = desk.run("measure rows.txt --json --sort peak_cells");
    let top = desk.run("measure rows.txt --json --sort peak_cells --top 500 --threads 1");
    assert!(top.lines().count() == 500 && all.starts_with(&top));
}

#[test]
fn a_bad_pattern_is_named_and_the_rest_are_measured() {
    let desk = Desk::new();
    desk.write("list.txt", "3o!\n2o$2?!\n2o$2o!");
    let output = desk.refuses("measure list.txt --json", 1, "list.txt: line 2");
    assert_eq!(
        field(&String::from_utf8(output.stdout).unwrap(), "rle"),
        ["3o!", "2o$2o!"]
    );
    desk.refuses("search --from list.txt", 1, "line 2");
}

#[test]
fn a_table_has_the_fields_of_the_json_and_its_names_stay_text() {
    let desk = with_list();
    let text = desk.run("measure list.txt --csv --census --mcps");
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let fields = desk.json(&format!("measure --rle {ACORN} --census --mcps"));
    assert!(
        table
            .headers()
            .unwrap()
            .iter()
            .eq(fields.as_object().unwrap().keys())
    );
    let rows: Vec<HashMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    assert_eq!(
        [&rows[0]["lifespan"], &rows[2]["name"], &rows[4]["mcps"]],
        ["", "'=1+1, \"R\"", "8"]
    );
    assert_eq!(
        rows[4]["best_known"].parse::<Value>().unwrap(),
        fields["best_known"]
    );
}

#[test]
fn a_search_starts_from_every_pattern_of_a_file() {
    let desk = with_list();
    assert_eq!(
        desk.json("search --from list.txt --objective lifespan --evaluations 1 --out run")["score"],
        5206
    );
    assert_eq!(std::fs::read_dir(desk.path("run/from")).unwrap().count(), 5);
    assert!(desk.read("run/best.rle").contains("list.txt, line 7"));
}

#[test]
fn a_formula_counts_cells_under_the_patterns_own_rule_and_universe() {
    let desk = Desk::new();
    // After one generation these have 1, 3 and 4 cells.
    desk.write(
        "list.csv",
        "rle,rule,universe\n3o!,B3/S23,walls:3x1\n3o!,B3/S23,plane\n3o!,B2/S,plane\n",
    );
    let sorted = desk.run("measure list.csv --json --sort cells_at(1)");
    assert_eq!(
        field(&sorted, "source"),
        ["list.csv, line 4", "list.csv, line 3", "list.csv, line 2"]
    );
}

#[test]
fn what_measure_writes_is_measured_the_same_again() {
    let desk = Desk::new();
    desk.write(
        "list.rle",
        "#CXRLE Pos=4,-6\n#N =kept, \"here\"\nx = 4, y = 3, rule = B3/S23:P24,18\n2b2o$3o$bo!\n\
         #CXRLE Pos=-5,1\nx = 3, y = 3, rule = B36/S23:T12,10\nb2o$2o$bo!\n",
    );
    let figures = |file: &str| {
        let lines = desk.run(&format!("measure {file} --json"));
        let names = ["name", "rle", "rule", "universe", "x", "y", "lifespan"];
        names.map(|name| field(&lines, name))
    };
    let first = figures("list.rle");
    assert_eq!(first[6][0], "122");
    for style in ["--csv", "--json", "--csv --census"] {
        desk.write("again", desk.run(&format!("measure list.rle {style}")));
        assert_eq!(figures("again"), first, "{style}");
    }
}

#[test]
fn each_chromosome_of_a_log_has_its_fitness_again() {
    let desk = Desk::new();
    desk.run(
        "search --universe walls:20x20 --box 7 --density 0.2 --population 30 --generations 2 \
         --log-population --seed 1 --out run",
    );
    let log = desk.read("run/population.csv");
    let mut table = csv::Reader::from_reader(log.as_bytes());
    let rows = table.deserialize::<HashMap<String, String>>();
    let fitnesses: Vec<String> = rows.map(|row| row.unwrap()["fitness"].clone()).collect();
    let lines = desk.run("measure run/population.csv --universe walls:20x20 --json");
    assert_eq!(field(&lines, "total_cells"), fitnesses);
}
