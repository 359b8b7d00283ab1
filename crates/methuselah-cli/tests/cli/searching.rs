use crate::common::stdout;
use crate::{ACORN, Desk, STRATEGIES};

#[test]
fn a_search_prints_its_winner_and_can_be_quiet() {
    let desk = Desk::new();
    let output = desk
        .command("search --evaluations 300 --seed 77 --quiet")
        .output()
        .unwrap();
    assert!(output.stderr.is_empty());
    let text = stdout(output);
    let folder = std::fs::read_dir(desk.path("runs"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    assert!(
        text.contains("with seed 77")
            && text.contains(&std::fs::read_to_string(folder.join("best.rle")).unwrap())
    );
    for name in [
        "history.csv",
        "report.html",
        "run.db",
        "score.svg",
        "population.svg",
        "lifespan.svg",
        "top/01.rle",
        "by-cells",
    ] {
        assert!(folder.join(name).exists(), "{name}");
    }
}

#[test]
fn the_winner_file_has_the_figures_that_were_reported() {
    let desk = Desk::new();
    for (strategy, universe) in STRATEGIES.iter().flat_map(|strategy| {
        ["plane", "walls:41x30", "torus:40x31"].map(|universe| (strategy, universe))
    }) {
        let folder = format!("{strategy}-{}", &universe[..5]);
        let summary = desk.json(&format!(
            "search --strategy {strategy} --universe {universe} --evaluations 2000 --seed 3 --out {folder}"
        ));
        let again = desk.json(&format!("measure {folder}/best.rle"));
        for field in ["lifespan", "total_cells", "period", "rle", "universe"] {
            assert_eq!(summary["best"][field], again[field], "{field} of {folder}");
        }
    }
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    for strategy in STRATEGIES {
        let on = |threads, set| {
            let desk = Desk::new();
            let mut search = desk.command(&format!("search --strategy {strategy} --population 100 --max-generations 1200 --evaluations 1200 --seed 1 --threads {threads} --out run"));
            stdout(search.env("METHUSELAH_SIMD", set).output().unwrap());
            [desk.read("run/best.rle"), desk.read("run/history.csv")]
        };
        assert_eq!(on(1, ""), on(2, "portable"), "{strategy}");
    }
}

#[test]
fn a_starting_pattern_is_never_lost() {
    let desk = Desk::new();
    desk.write("acorn.rle", ACORN);
    let summary = desk
        .json("search --from acorn.rle --objective lifespan --evaluations 5 --seed 1 --out run");
    assert!(summary["best"]["lifespan"].as_u64() >= Some(5206));
    desk.refuses(
        "search --from acorn.rle --box 5 --strategy random",
        1,
        "does not fit the box",
    );
}

#[test]
fn bad_usage_is_refused_by_cause_and_leaves_nothing() {
    let desk = Desk::new();
    for (options, cause) in [
        ("--box 0", "each side"),
        ("--box 600", "limit of 512"),
        ("--box 20 --universe walls:10x10", "does not fit"),
        ("--strategy classic --max-cells 9", "max-cells"),
        ("--strategy random --mutation 0.1", "classic"),
        ("--density NaN", "probability"),
        ("--population 2000000", "limit"),
        ("--rule B03/S23", "B0"),
        ("--time soon", "90s"),
    ] {
        desk.refuses(&format!("search {options}"), 2, cause);
    }
    assert!(!desk.path("runs").exists());
}

#[cfg(not(feature = "cluster"))]
#[test]
fn a_build_without_the_cluster_says_how_to_get_it() {
    Desk::new().refuses(
        "search --cluster nats://127.0.0.1:4222",
        1,
        "--features cluster",
    );
}

#[test]
fn every_result_names_its_strategy_and_a_population_means_the_textbook() {
    for (options, strategy) in [
        ("", "evolve"),
        ("--population 20", "classic"),
        ("--crossover-rate 0.7", "classic"),
        ("--population 20 --strategy evolve", "evolve"),
        ("--population 20 --strategy random", "random"),
    ] {
        let desk = Desk::new();
        let text = desk.run(&format!(
            "search {options} --box 6 --evaluations 40 --out run"
        ));
        assert!(
            text.starts_with(&format!("The strategy was {strategy} (")),
            "{text}"
        );
        assert_eq!(desk.json("resume run")["strategy"], strategy);
    }
}

#[test]
fn the_result_says_which_number_for_crossover_is_which() {
    let desk = Desk::new();
    let text =
        desk.run("search --crossover 0.8 --crossover-rate 0.6 --box 6 --evaluations 40 --out run");
    assert!(
        text.contains("crossed with probability 0.6 (--crossover-rate)"),
        "{text}"
    );
    assert!(
        text.contains("second parent with probability 0.8 (--crossover)"),
        "{text}"
    );
    assert!(
        desk.read("run/best.rle")
            .contains("--crossover 0.8 --crossover-rate 0.6")
    );
}

#[test]
fn a_search_warns_if_many_candidates_reach_the_generation_limit() {
    for strategy in STRATEGIES {
        let search = format!("search --strategy {strategy} --evaluations 600 --seed 1");
        let log = Desk::new().log(&format!("{search} --max-generations 100"));
        let warning = "got no score, because they had not settled by the limit of 100 generations";
        assert_eq!(log.matches(warning).count(), 1, "{strategy}: {log}");
        assert!(!Desk::new().log(&search).contains("warning"), "{strategy}");
    }
}

#[test]
fn final_cells_under_a_generation_limit_are_told_from_the_population_at_that_generation() {
    let desk = Desk::new();
    let log =
        desk.log("search --objective final-cells --max-generations 1000 --box 3 --evaluations 1");
    assert!(
        log.contains("not in generation 1000") && log.contains("'cells_at(1000)'"),
        "{log}"
    );
}

#[test]
fn a_search_by_cells_at_makes_up_no_lifespans_for_its_history() {
    let desk = Desk::new();
    let summary = desk
        .json("search --fitness cells_at(100) --population 30 --generations 3 --seed 1 --out run");
    desk.write("later.rle", desk.run("convert run --generation 100"));
    assert_eq!(
        summary["score"],
        desk.json("measure later.rle")["initial_cells"]
    );
    assert_eq!(
        summary["best"]["lifespan"],
        desk.json("measure run")["lifespan"]
    );
    desk.run("resume run --generations 4");
    let history = desk.read("run/history.csv");
    assert!(
        history.contains("\n3,90,,,,,,,0.") && history.contains("\n4,120,,,,,,,0."),
        "{history}"
    );
}

#[test]
fn a_pattern_that_is_shrunk_is_not_said_to_be_unbeaten() {
    let desk = Desk::new();
    // The cell far below the acorn dies at once.
    desk.write("acorn.rle", "bo$3bo$2o2b3o20$o!");
    let text =
        desk.run("search --from acorn.rle --objective lifespan --box 8 --generations 1 --seed 1");
    assert!(
        text.contains("it is 15 cells too tall for the 8×8 box (--box). The search found a form of it that fits"),
        "{text}"
    );
    assert!(
        text.contains("It ends as its starting pattern does.") && !text.contains("improve on"),
        "{text}"
    );
}

#[test]
fn the_smallest_form_that_is_still_past_the_limits_is_told_and_kept() {
    let desk = Desk::new();
    // An acorn, and a block whose three-cell precursor is all that shrinking can gain for certain.
    desk.write("start.rle", "bo$3bo$2o2b3o20$40b2o$40b2o!");
    let text = desk
        .run("search --from start.rle --box 64 --max-cells 4 --generations 3 --seed 1 --out run");
    let form = desk.json("measure run/smallest.rle");
    assert!(form["initial_cells"].as_u64() < Some(11), "{form}");
    assert_eq!(
        form["fingerprint"],
        desk.json("measure start.rle")["fingerprint"]
    );
    let told = format!(
        "The form that came nearest to fitting has {} cells",
        form["initial_cells"]
    );
    assert!(
        text.contains(&told) && text.contains("smallest.rle"),
        "{text}"
    );
}

#[test]
fn a_find_that_would_win_but_is_not_packed_is_told_and_kept() {
    let desk = Desk::new();
    desk.refuses("search --from bo$3bo$2o2b3o!", 1, "save it in a file");
    desk.write("acorn.rle", "bo$3bo$2o2b3o!");
    let text = desk.run(
        "search --from acorn.rle --objective lifespan --box 3 --generations 1 --seed 1 --out run",
    );
    assert!(
        text.contains("set aside 1 pattern")
            && text.contains("unpacked.rle")
            && text
                .contains("scores 5,206, and would win if it fitted. The search has not yet found"),
        "{text}"
    );
    assert_eq!(desk.json("measure run/unpacked.rle")["lifespan"], 5206);

    let summary = desk.json("resume run --generations 40");
    let given_up = serde_json::json!([{"score": 5206, "rle": "bo$3bo$2o2b3o!", "pending": false}]);
    assert_eq!(summary["unpacked"], given_up);
    assert!(desk.read("run/unpacked.rle").contains("no way to pack it"));
}
