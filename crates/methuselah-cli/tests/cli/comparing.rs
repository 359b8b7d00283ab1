//! `compare`, and the figures that a student reads.

use crate::Desk;

#[test]
fn values_whose_evaluations_differ_in_cost_get_equal_cpu_time() {
    let desk = Desk::new();
    let text = desk.run("compare --vary strategy=evolve,random --repeats 1 --threads 1 --out timed");
    assert!(text.contains("1 s of CPU time each") && text.contains("equal CPU time"), "{text}");
    assert!(desk.read("timed/best-so-far.svg").contains("CPU seconds"));
    let log = desk.log("compare --vary strategy=evolve,random --repeats 1 --evaluations 10");
    assert!(log.contains("equal counts were not equal effort"), "{log}");
    let alike = desk.run("compare --vary strategy=classic,random --repeats 1 --box 2 --universe walls:4x4");
    assert!(alike.contains("after 10000 evaluations"), "{alike}");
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
    let diversity: Vec<&str> = history.lines().map(|row| row.split(',').nth(8).unwrap()).collect();
    assert!(diversity.contains(&"") && !diversity.contains(&"0.0"), "{diversity:?}");
}

#[test]
fn a_word_in_place_of_a_probability_is_refused_with_what_to_write() {
    Desk::new().refuses("search --crossover two-parent", 2, "crossover is uniform");
    Desk::new().refuses("search --mutation 2%", 2, "a probability from 0 to 1");
}
