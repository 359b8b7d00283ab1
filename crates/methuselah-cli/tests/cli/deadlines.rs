//! Work that would take hours, or for ever, if it did not hear that the time is up.

use crate::common::ARK;
use crate::{ACORN, Desk};

const FOR_EVER: &str = "--max-generations 4000000000";

#[test]
fn the_time_holds_and_counts_while_starting_patterns_are_measured() {
    let desk = Desk::new();
    desk.write("ark.rle", ARK);
    desk.write("acorn.rle", ACORN);
    let log = desk.log(&format!(
        "search --from acorn.rle ark.rle {FOR_EVER} --time 1s --threads 1 --out run"
    ));
    assert!(
        log.contains("Still measuring 2 starting patterns")
            && log.contains("before it had measured"),
        "{log}"
    );
    let run = desk.json("runs run");
    assert!(
        run["evaluations"] == 0 && run["seconds"].as_f64() >= Some(1.0),
        "{run}"
    );
}

#[test]
fn a_search_that_is_stopped_before_its_starts_are_measured_goes_on_as_if_it_had_not_been() {
    let desk = Desk::new();
    desk.write("acorn.rle", ACORN);
    let search = "search --from acorn.rle --seed 1";
    assert!(
        desk.log(&format!("{search} --time 1ns --out stopped"))
            .contains("before it had scored a candidate")
    );
    desk.run("resume stopped --evaluations 300");
    desk.run(&format!("{search} --evaluations 300 --out alone"));
    assert_eq!(
        desk.read("stopped/history.csv"),
        desk.read("alone/history.csv")
    );
}

#[test]
fn the_time_holds_while_a_pattern_is_read() {
    let desk = Desk::new();
    let mut search = desk.command("search --from - --time 0.1 --out run");
    let mut search = search.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let _open_pipe = search.stdin.take();
    let log = String::from_utf8(search.wait_with_output().unwrap().stderr).unwrap();
    assert!(
        log.contains("the time ran out while reading") && !desk.path("run").exists(),
        "{log}"
    );
}

#[test]
fn a_pattern_that_keeps_growing_is_not_sent_to_a_higher_limit() {
    let desk = Desk::new();
    let ark = desk.run(&format!("measure --rle {ARK} --max-generations 60000"));
    assert!(
        ark.contains("still growing at the limit of 60,000 generations"),
        "{ark}"
    );
    assert!(ark.contains("grows for ever has no lifespan, but"), "{ark}");
    let acorn = desk.run(&format!("measure --rle {ACORN} --max-generations 1000"));
    assert!(
        acorn.contains("the limit of 1,000 generations; raise the limit"),
        "{acorn}"
    );
}

#[test]
fn a_resume_whose_time_is_shorter_than_one_step_says_so() {
    let desk = Desk::new();
    desk.run("search --evaluations 300 --seed 1 --out run");
    let log = desk.log("resume run --time 1ns");
    assert!(
        log.contains("the time ran out before the search had finished one step"),
        "{log}"
    );
    assert!(
        !desk
            .log("resume run --time 1h --evaluations 3000")
            .contains("shorter")
    );
}

#[test]
fn a_stream_of_gliders_that_is_eaten_far_away_has_its_exact_lifespan() {
    let desk = Desk::new();
    let gun = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o";
    let lifespan = |distance: u64| {
        let down = distance - 8;
        let across = distance + 14;
        let eater = format!("{down}${across}b2o${across}bobo${0}bo${0}b2o!", across + 2);
        desk.json(&format!("measure --rle {gun}{eater}"))["lifespan"]
            .as_u64()
            .unwrap()
    };
    // A glider takes four generations for each cell.
    assert_eq!(lifespan(3000), lifespan(60) + 4 * 2940);
}
