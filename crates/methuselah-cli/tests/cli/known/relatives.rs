//! A relative is really a relative, and a true predecessor or successor is named.

use super::DIE_HARD;
use crate::Desk;
use serde_json::Value;

const NOT_WILMA: &str = include_str!("../../data/patterns/not-wilma.rle");
const DIEHARD_428: &str = include_str!("../../../../../docs/gallery/diehard-12-cells-428.rle");
const DIEHARD_301: &str = include_str!("../../../../../docs/gallery/diehard-10-cells-301.rle");
const DIEHARD_259: &str = include_str!("../../../../../docs/gallery/proved-diehard-5x5-259.rle");
const DIEHARD_1133: &str = include_str!("../../../../../docs/gallery/diehard16-1133.rle");

fn later(pattern: &str, generation: u64) -> String {
    let desk = Desk::new();
    desk.write("start.rle", pattern);
    desk.run(&format!("convert start.rle --generation {generation}"))
}

/// The `relative_of` of a pattern, when one other is known.
fn relative(pattern: &str, known: &str) -> Value {
    let desk = Desk::new();
    desk.write("pattern.rle", pattern);
    desk.write("known.rle", known);
    desk.json("measure pattern.rle --known known.rle")["relative_of"].clone()
}

#[test]
fn a_soup_that_only_ends_as_wilma_does_is_no_relative_and_can_rank_as_new() {
    let desk = Desk::new();
    desk.write("soup.rle", NOT_WILMA);
    assert_eq!(desk.json("measure soup.rle")["relative_of"], Value::Null);
    let search = "search --from soup.rle --only-new --objective lifespan --evaluations 1 --seed 1";
    assert_eq!(desk.json(search)["score"], 4935);
}

#[test]
fn a_life_that_leaves_one_blinker_is_no_relative_of_a_blinker() {
    let leaves_a_blinker = concat!(
        "o3bo2b2ob2o$bob3o2bo5b2o$2obob2o2b2o2bo$2obobob2o2b2o2bo$o3b2o2b3obo$o2bob3obobo",
        "2b2o$4b2o2bo5b2o$bo5b2o2b2o2bo$bobobo2bo4bobo$obo3b2obo4b2o$2obo4bobo$2ob2o2bo2b",
        "3o2bo$b4obobo2bo3bo$bo3b2ob2obo2bo$bo3bo2b5o2bo$bob2obobob3ob2o!"
    );
    let life = Desk::new().json(&format!("measure --rle {leaves_a_blinker}"));
    assert!(
        life["lifespan"].as_u64() > Some(200) && life["final_cells"] == 3,
        "{life}"
    );
    assert_eq!(relative(leaves_a_blinker, "3o!"), Value::Null);
    assert_eq!(relative("3o!", leaves_a_blinker), Value::Null);
    assert_eq!(relative("o$o$o!", "3o!"), "known.rle");
}

#[test]
fn the_predecessors_and_successors_of_a_diehard_are_named() {
    // The second life's fingerprint covers 512 generations, and that of its late successors only 64.
    for (diehard, generations) in [
        (DIEHARD_428, [1, 13, 150, 250]),
        (DIEHARD_1133, [1, 90, 500, 800]),
    ] {
        for generation in generations {
            let successor = later(diehard, generation);
            assert_eq!(
                relative(&successor, diehard),
                "known.rle",
                "{generation} generations on"
            );
            assert_eq!(
                relative(diehard, &successor),
                "known.rle",
                "{generation} generations back"
            );
        }
    }
    assert_eq!(relative(&later(DIE_HARD, 60), "2o$2o!"), "die hard");
}

#[test]
fn a_successor_of_a_short_life_is_named_until_only_a_common_ending_is_left() {
    // It dies after 45 generations.
    let z_hexomino = "2o$bo$bo$b2o!";
    assert_eq!(relative(&later(z_hexomino, 20), "2o$2o!"), "the Z-hexomino");
    assert_eq!(relative(&later(z_hexomino, 40), "2o$2o!"), Value::Null);
}

#[test]
fn diehards_that_only_share_a_fingerprint_are_no_relatives() {
    let desk = Desk::new();
    let diehards = [DIEHARD_428, DIEHARD_301, DIEHARD_259];
    for one in diehards {
        desk.write("one.rle", one);
        assert_eq!(
            desk.json("measure one.rle")["fingerprint"],
            "curve-7fa1f5cb8c02660f"
        );
        for other in diehards
            .into_iter()
            .filter(|&other| other != one)
            .chain([DIE_HARD])
        {
            assert_eq!(relative(one, other), Value::Null);
        }
    }
}

#[test]
fn only_new_bars_the_successor_of_a_known_diehard() {
    let desk = Desk::new();
    desk.write("known.rle", DIEHARD_428);
    desk.write("successor.rle", later(DIEHARD_428, 13));
    desk.write("other.rle", DIEHARD_301);
    let search = "search --objective diehard --from successor.rle other.rle --known known.rle --evaluations 1";
    assert_eq!(desk.json(search)["score"], 415);
    assert_eq!(desk.json(&format!("{search} --only-new"))["score"], 301);
}

#[test]
fn the_endings_that_release_0_2_stored_still_name_their_relatives() {
    let desk = Desk::new();
    let stored = r#"{"known_endings":[{"name":"mine","rule":"B3/S23","lifespan":428,
        "fingerprint":9196902168643397135,"ash_fingerprint":null}]}"#;
    desk.write("known.json", stored);
    desk.write("successor.rle", later(DIEHARD_428, 13));
    assert_eq!(
        desk.json("measure successor.rle --known known.json")["relative_of"],
        "mine"
    );
}

#[test]
fn a_glider_that_flies_far_to_hit_a_block_is_no_relative_of_a_diehard_that_ends_so() {
    let life = Desk::new().json("measure --rle bo$2bo$3o20$21b2o$21b2o!");
    assert_eq!(life["lifespan"], 76);
    assert_eq!(life["relative_of"], Value::Null);
}
