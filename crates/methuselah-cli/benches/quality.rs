//! How good the finds are. Seeds count up from 1, and every search starts from random patterns.

mod common;

use common::{number, run_parts, searches, spread};

fn row(objective: &str, options: &str, seeds: u32) {
    let best = |seed| {
        let [summary] = searches([&format!("--threads 2 --objective {objective} {options} --seed {seed}")]);
        let figure = if objective == "total-cells" { "total_cells" } else { "lifespan" };
        number(&summary["best"][figure])
    };
    println!("{objective} {options}: {}", spread((1..=seeds).map(best), 0));
}

fn boxes() {
    for side in [16, 32, 64] {
        row("lifespan", &format!("--box {side} --time 60s"), 5);
    }
}

fn few_cells() {
    for cells in [7, 8, 9] {
        row("lifespan", &format!("--box 8 --max-cells {cells} --time 30s"), 3);
    }
}

fn baselines() {
    let problems = [
        ("lifespan", "--box 16"),
        ("total-cells", "--box 16"),
        ("diehard", "--box 16"),
        ("total-cells", "--box 16 --universe walls:80x60"),
        ("total-cells", "--box 7 --universe walls:80x60"),
    ];
    for (objective, options) in problems {
        for strategy in ["evolve", "random", "classic"] {
            row(objective, &format!("{options} --strategy {strategy} --time 4s"), 7);
        }
    }
}

fn operators() {
    row("lifespan", "--box 32 --time 4s", 9);
    let left_out = [
        "decoration",
        "reshape",
        "core",
        "soup --without pieces",
        "mutation --without crossover",
        "prune --without predecessor",
    ];
    for operators in left_out {
        row("lifespan", &format!("--box 32 --time 4s --without {operators}"), 9);
    }
}

fn main() {
    run_parts(&[("boxes", boxes), ("few-cells", few_cells), ("baselines", baselines), ("operators", operators)]);
}
