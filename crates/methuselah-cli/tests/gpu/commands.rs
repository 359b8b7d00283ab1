//! `--gpu` on the command line.

use crate::common::{Desk, Running, stdout, wait_until};
use crate::devices::wanted;
use serde_json::Value;
use std::process::{Command, Output};

const SOUPS: &str = "search --strategy random --box 6 --objective lifespan --seed 1";

fn on(device: &str, desk: &Desk, words: &str) -> Command {
    let mut command = desk.command(words);
    command.env("METHUSELAH_GPU", device);
    command
}

fn with_gpu(desk: &Desk, words: &str) -> Output {
    on(&wanted(), desk, words).output().unwrap()
}

fn json(output: Output) -> Value {
    stdout(output).parse().unwrap()
}

fn log(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

#[test]
fn a_search_that_the_gpu_does_not_serve_is_refused_with_the_cause() {
    let desk = Desk::new();
    let causes = [
        ("--strategy classic", "this search uses classic"),
        (
            "--strategy exhaustive --box 3",
            "this search uses exhaustive",
        ),
        ("--universe torus:40x40", "on torus:40x40"),
        ("--objective diehard", "for diehards"),
        ("--fitness lifespan", "formula"),
        ("--max-mcps 12", "max-mcps"),
    ];
    for (words, cause) in causes {
        desk.refuses(&format!("search --gpu --out run {words}"), 2, cause);
    }
    desk.refuses(
        "compare --gpu --vary box=8,9 --out run",
        2,
        "leave out --gpu",
    );
    assert!(!desk.path("run").exists());

    desk.run("search --population 5 --box 4 --generations 1 --out run");
    desk.refuses("resume run --gpu", 2, "this search uses classic");
    desk.refuses("resume run --gpu --no-gpu", 2, "cannot be used with");
}

#[test]
fn without_its_device_a_search_is_refused_and_nothing_is_changed() {
    let desk = Desk::new();
    let refused = |words: &str, remedy: &str| {
        let output = on("no such card", &desk, words).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        let message = log(&output);
        assert!(
            message.contains("no GPU") && message.contains(remedy),
            "{message}"
        );
    };
    refused(&format!("{SOUPS} --gpu --out run"), "leave out --gpu");
    assert!(!desk.path("run").exists());

    let summary = desk.json(&format!("{SOUPS} --evaluations 50 --out run"));
    assert_eq!(summary.get("gpu"), Some(&Value::Null));
    let stored = std::fs::read(desk.path("run/run.db")).unwrap();
    refused("resume run --gpu --evaluations 100", "--no-gpu");
    assert!(std::fs::read(desk.path("run/run.db")).unwrap() == stored);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_software_driver_is_taken_only_by_name() {
    let desk = Desk::new();
    let words = format!("{SOUPS} --gpu --evaluations 10 --json");
    let output = on("", &desk, &words).output().unwrap();
    if output.status.success() {
        // This machine has a real card.
        assert!(!json(output)["gpu"].as_str().unwrap().contains("llvmpipe"));
    } else {
        assert!(log(&output).contains("only the software driver"));
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_run_keeps_its_gpu_and_its_command_repeats_it() {
    let desk = Desk::new();
    let words = format!("{SOUPS} --gpu --evaluations 300 --out run --json");
    let output = with_gpu(&desk, &words);
    let messages = log(&output);
    let name = json(output)["gpu"].as_str().unwrap().to_owned();
    assert!(name.to_lowercase().contains(&wanted().to_lowercase()));
    assert!(
        messages.contains(&format!("The GPU is {name}.")),
        "{messages}"
    );

    let resumed = json(with_gpu(&desk, "resume run --evaluations 900 --json"));
    assert_eq!(resumed["gpu"], name);
    let whole = format!("{SOUPS} --gpu --evaluations 900 --out whole --threads 1 --json");
    assert_eq!(json(with_gpu(&desk, &whole))["best"], resumed["best"]);
    assert_eq!(desk.read("run/history.csv"), desk.read("whole/history.csv"));
    let best = desk.read("run/best.rle");
    assert!(
        best.contains("Command: ") && best.contains("--gpu"),
        "{best}"
    );
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_run_moves_to_a_gpu_and_back_and_loses_nothing() {
    let desk = Desk::new();
    let mut last = desk.json("search --objective lifespan --seed 1 --evaluations 500 --out run");
    for (flag, evaluations) in [("--gpu", 1200), ("--no-gpu", 2000)] {
        let words = format!("resume run {flag} --evaluations {evaluations} --json");
        let output = with_gpu(&desk, &words);
        assert!(log(&output).contains("no single command repeats it"));
        let summary = json(output);
        assert_eq!(summary["gpu"].is_string(), flag == "--gpu");
        assert_eq!(summary["evaluations"], evaluations);
        assert!(summary["score"].as_u64() >= last["score"].as_u64());
        last = summary;
    }
    assert!(
        desk.read("run/best.rle")
            .contains("Command (not repeatable)")
    );
    let history = desk.read("run/history.csv");
    let numbers = history
        .lines()
        .skip(1)
        .map(|row| row.split(',').next().unwrap());
    let numbers: Vec<u64> = numbers.map(|number| number.parse().unwrap()).collect();
    assert_eq!(
        numbers,
        Vec::from_iter(1..=last["generations"].as_u64().unwrap())
    );
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn ctrl_c_ends_a_step_that_the_device_is_far_from_through() {
    let desk = Desk::new();
    let words = "search --strategy random --gpu --population 60000 --time 1h --out run --json";
    let mut command = on(&wanted(), &desk, words);
    let search = Running(Some(command.spawn().unwrap()));
    wait_until("the search has begun", || {
        desk.path("run/history.csv").exists()
    });
    assert!(search.stop("INT")["gpu"].is_string());
}
