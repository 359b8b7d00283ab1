//! Measuring and converting single patterns.

use crate::common::stdout;
use crate::{ACORN, Desk};
use serde_json::{Value, json};
use std::io::Read;

#[test]
fn measure_gives_every_field() {
    let life = Desk::new().json(&format!("measure --rle {ACORN} --census"));
    let expected = json!({
        "outcome": "settled", "lifespan": 5206, "period": 2, "initial_cells": 7, "final_cells": 633,
        "peak_cells": 1057, "peak_generation": 4408, "ships": 13, "rle": ACORN, "width": 7, "height": 3,
        "rule": "B3/S23", "universe": "plane", "relative_of": "acorn",
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(life[field], *value, "{field}");
    }
    assert_eq!(
        life["census"][0],
        json!({ "apgcode": "xp2_7", "name": "blinker", "count": 41 })
    );
}

#[test]
fn the_readable_output_has_ratios_and_names_a_relative() {
    // Bunnies, whose history is that of rabbits.
    let text = Desk::new().run("measure --rle o5bo$2bo3bo$2bo2bobo$bobo!");
    for words in [
        "17,332 generations until it settles",
        "1925.8 generations per starting cell (L/I)",
        "193.8 final cells per starting cell (F/I)",
        "0.101 final cells per generation (F/L)",
        "it ends in the same way as rabbits",
    ] {
        assert!(text.contains(words), "{words}: {text}");
    }
    // A block has a lifespan of 0, by which nothing can be divided.
    let text = Desk::new().run("measure --rle 2o$2o!");
    assert!(text.contains("(F/I)") && !text.contains("(F/L)"), "{text}");
}

#[test]
fn growth_and_limits_give_nulls() {
    let desk = Desk::new();
    let growing = desk.json("measure --rle 3obo$o$3b2o$b2obo$obobo!");
    assert_eq!(growing["outcome"], "growing");
    assert_eq!(growing["lifespan"], Value::Null);
    let undecided = desk.json(&format!("measure --rle {ACORN} --max-generations 100"));
    assert_eq!(undecided["outcome"], "undecided");
    assert_eq!(undecided["limit"], "generations");
}

#[test]
fn one_bad_input_does_not_stop_a_batch() {
    let desk = Desk::new();
    desk.write("good.csv", "0,1,1\n1,1,0\n0,1,0\n");
    desk.write("bad.rle", "<html>Not found</html>");
    desk.write("lines.txt", format!("{ACORN}\r\n\r\n3o?!\r\n2o$2o!\r\n"));
    let output = desk.refuses(
        "measure bad.rle good.csv missing.rle --lines lines.txt --json",
        1,
        "lines.txt, line 3",
    );
    let lifespan = |line: &str| line.parse::<Value>().unwrap()["lifespan"].as_u64().unwrap();
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(lifespan)
            .eq([1103, 5206, 0])
    );
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(
        errors.contains("bad.rle") && errors.contains("missing.rle"),
        "{errors}"
    );
}

#[test]
fn a_pattern_that_does_not_fit_is_refused() {
    Desk::new().refuses(
        &format!("measure --rle {ACORN} --universe walls:6x6"),
        1,
        "does not fit",
    );
}

#[test]
fn convert_keeps_the_cells_in_every_format() {
    let desk = Desk::new();
    desk.write("acorn", ACORN);
    for format in ["rle", "cells", "life106"] {
        desk.write(
            "converted",
            desk.run(&format!("convert acorn --to {format}")),
        );
        assert_eq!(desk.json("measure converted")["rle"], ACORN);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    desk.write("blocks.txt", "2o$2o!\n".repeat(20_000));
    let mut child = desk
        .command("measure --json --lines blocks.txt")
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn every_command_has_an_example_and_completions() {
    let desk = Desk::new();
    let script = stdout(desk.command("completions bash").output().unwrap());
    for command in
        "search resume runs measure records convert report render compare hunt completions"
            .split(' ')
    {
        assert!(
            desk.run(&format!("{command} --help"))
                .contains(&format!("\n  methuselah {command} ")),
            "{command}"
        );
        assert!(script.contains(command));
    }
}

#[test]
fn convert_keeps_the_comments_of_a_second_pattern_off_the_first() {
    let desk = Desk::new();
    let first = "#C Lifespan 0.\nx = 3, y = 1, rule = B3/S23\n3o!\n";
    let second = "#C Lifespan 1103.\nx = 3, y = 3, rule = B3/S23\nb2o$2o$bo!\n";
    desk.write("two.rle", format!("{first}{second}"));
    assert_eq!(desk.run("convert two.rle"), first);

    desk.write("one.rle", format!("{first}#C A blinker.\n"));
    assert!(desk.run("convert one.rle").contains("#C A blinker."));
}

#[test]
fn measure_shows_the_text_that_it_was_given_and_does_not_say_that_a_glider_stands_still() {
    let text = Desk::new().run("measure --rle bo$2bo$3o!");
    assert!(text.starts_with("--rle 'bo$2bo$3o!'\n"), "{text}");
    assert!(
        text.contains("settled, static apart from 1 escaping spaceship\n"),
        "{text}"
    );
}

#[test]
fn an_error_in_one_of_several_patterns_names_one_line() {
    let desk = Desk::new();
    desk.write("two.rle", "x = 1, y = 1\no!\nx = 3, y = 1\n3o?!\n");
    let output = desk.command("measure two.rle").output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(
        error.starts_with("error: two.rle: line 4: `?` is not RLE"),
        "{error}"
    );
}

#[test]
fn convert_writes_the_format_that_the_name_of_the_file_suggests() {
    let desk = Desk::new();
    desk.write("row.rle", "obo!");
    let rle = "x = 3, y = 1, rule = B3/S23\nobo!\n";
    for (name, options, expected) in [
        ("a.csv", "", "1,0,1\n"),
        ("b.CELLS", "", "O.O\n"),
        ("c.txt", "", rle),
        ("d.csv", " --to rle", rle),
    ] {
        desk.run(&format!("convert row.rle --out {name}{options}"));
        assert_eq!(desk.read(name), expected, "{name}");
    }
}
