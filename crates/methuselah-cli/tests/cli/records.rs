//! Published figures beside a find: by category, and with no verdict.

mod gallery;

use crate::{ACORN, Desk};
use serde_json::{Value, json};

const RABBITS: &str = "o3b3o$3o2bo$bo!";
const DIE_HARD: &str = "6bo$2o$bo3b3o!";
const BOOK: &str =
    "Johnston and Greene, Conway's Game of Life: Mathematics and Construction (2022)";
const NO_LIST: &str = "no list for a box larger than 20×20. Patterns built on switch engines";

/// The published lifespans of a life's box and of its cells.
fn published(life: &Value) -> [Option<u64>; 2] {
    ["best_known", "best_known_by_cells"].map(|field| life.get(field).unwrap()["lifespan"].as_u64())
}

fn published_for(options: &str) -> [Option<u64>; 2] {
    published(&Desk::new().json(&format!("measure --rle {options}")))
}

#[test]
fn a_measured_pattern_has_the_figures_of_its_smallest_square_and_of_its_cells() {
    let acorn = Desk::new().json(&format!("measure --rle {ACORN}"));
    assert_eq!(
        acorn["best_known_by_cells"],
        json!({ "lifespan": 5206, "name": "acorn", "source": BOOK })
    );
    assert_eq!(acorn["best_known"]["name"], "bunnies 11");
    assert_eq!(published_for(RABBITS), [Some(17_465), Some(17_410)]);
    assert_eq!(
        published_for("b2o$o$o$o13$7b2o$7bo!"),
        [Some(52_514), Some(14_321)]
    );
    assert_eq!(published_for(DIE_HARD), [Some(229), Some(130)]);
}

#[test]
fn there_is_no_figure_by_cells_where_we_have_read_no_list() {
    let four_blocks = "2o2b2o$2o2b2o3$2o2b2o$2o2b2o";
    assert_eq!(published_for(&format!("{four_blocks}!"))[1], Some(47_487));
    assert_eq!(published_for(&format!("{four_blocks}3$o!"))[1], None);
    let dots = |count| format!("{}!", "o2b".repeat(count));
    assert_eq!(published_for(&dots(10)), [Some(1398), Some(270)]);
    assert_eq!(published_for(&dots(11)), [Some(1398), None]);
}

#[test]
fn no_figure_applies_to_other_laws_to_tiny_patterns_or_to_lives_that_do_not_end() {
    for options in [
        format!("{ACORN} --rule B36/S23"),
        format!("{ACORN} --universe walls:99x99"),
        "2o$2o!".into(),
        "3obo$o$3b2o$b2obo$obobo!".into(),
    ] {
        assert_eq!(published_for(&options), [None, None], "{options}");
    }
}

#[test]
fn a_find_has_the_figure_of_the_box_that_was_searched() {
    let desk = Desk::new();
    desk.write("small.rle", DIE_HARD);
    let search = "search --from small.rle --objective diehard --evaluations 1 --seed 1";
    assert_eq!(
        published(&desk.json(search)["best"]),
        [Some(1398), Some(130)]
    );
    let text = desk.run(search);
    assert!(
        text.contains(
            "published diehard that we know within a box of 16×16 lasts 1,398 generations"
        ),
        "{text}"
    );
    // A published pattern may be turned to fit.
    desk.write("upright.rle", "o$o$o!");
    let upright =
        desk.json("search --from upright.rle --objective lifespan --box 6x9 --evaluations 1");
    assert_eq!(upright["best"]["best_known"]["name"], "Lidka predecessor");
}

#[test]
fn the_text_gives_the_category_and_the_source_and_no_verdict() {
    let text = Desk::new().run(&format!("measure --rle {RABBITS}"));
    let by_cells = format!(
        "published life that we know from 9 cells or fewer lasts 17,410 generations (bunnies 9).\n{:15}Source: {BOOK}.",
        ""
    );
    assert!(
        text.contains(&by_cells) && text.contains("longer lives may have been published"),
        "{text}"
    );
    for verdict in [
        "more than",
        "longer than",
        "as long as",
        "%",
        "beat",
        NO_LIST,
    ] {
        assert!(!text.contains(verdict), "{text}");
    }
}

#[test]
fn a_relative_of_a_published_pattern_is_told_why_their_lifespans_differ() {
    // This becomes the R-pentomino after one generation, and so lives one generation longer.
    const PREDECESSOR: &str = "o$oo$obo!";
    const EXPLANATION: &str = "is a relative of R-pentomino: the two share one history.";
    let desk = Desk::new();
    desk.write("earlier.rle", PREDECESSOR);
    let text = desk.run("measure earlier.rle");
    for words in ["1,104 generations", "lasts 1,103 generations", EXPLANATION] {
        assert!(text.contains(words), "{words}: {text}");
    }
    let text = desk.run(
        "search --from earlier.rle --descendants-only --strategy classic \
        --mutation 0 --objective lifespan --box 4 --evaluations 1 --out run",
    );
    assert!(text.contains(EXPLANATION), "{text}");
    assert!(desk.read("run/report.html").contains(EXPLANATION));

    // Rabbits is a relative of the pattern that is shown for its cells, but not of that for its box.
    let text = desk.run(&format!("measure --rle {RABBITS}"));
    assert_eq!(
        text.matches("shown here is a relative of").count(),
        1,
        "{text}"
    );
    assert!(text.contains("is a relative of bunnies 9:"), "{text}");
    // The acorn is itself the pattern that is shown for its cells.
    let text = desk.run(&format!("measure --rle {ACORN}"));
    assert!(!text.contains("share one history"), "{text}");
}

#[test]
fn a_life_from_a_box_over_20_says_that_there_is_no_list() {
    let found_in = |side| {
        Desk::new().run(&format!(
            "search --objective lifespan --box {side} --evaluations 300 --seed 1"
        ))
    };
    assert!(found_in(21).contains(NO_LIST));
    assert!(!found_in(20).contains(NO_LIST));
    assert!(
        Desk::new()
            .run("measure --rle 2o19b2o$2o19b2o!")
            .contains(NO_LIST)
    );
}

#[test]
fn a_search_for_anything_but_a_plain_lifespan_is_not_compared() {
    let is_compared = |options| {
        let desk = Desk::new();
        let text = desk.run(&format!(
            "search {options} --box 8 --evaluations 300 --seed 1 --out run"
        ));
        let is_in_text = text.contains("published");
        assert_eq!(
            desk.read("run/report.html").contains("that we know within"),
            is_in_text,
            "{options}"
        );
        is_in_text
    };
    assert!(is_compared("--objective lifespan"));
    for options in [
        "--objective total-cells",
        "--fitness lifespan/initial_cells",
        "--objective lifespan --symmetry C2_4",
    ] {
        assert!(!is_compared(options), "{options}");
    }
}

#[test]
fn records_lists_the_table_without_its_cells() {
    let desk = Desk::new();
    let table = desk.run("records");
    for words in [
        "longer lives may have been published",
        "52514",
        "Life on the plane",
        "Gotts",
    ] {
        assert!(table.contains(words), "{table}");
    }
    let records: Vec<Value> = desk
        .run("records --json")
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let longest = records
        .iter()
        .max_by_key(|record| record["lifespan"].as_u64())
        .unwrap();
    assert!(
        longest["cells"] == 98 && longest.get("rle").is_none(),
        "{longest}"
    );
}
