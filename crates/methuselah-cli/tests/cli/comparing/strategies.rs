//! One comparison has one strategy, names it, and varies only what can have an effect on it.

use super::SMALL;
use crate::Desk;

#[test]
fn varying_the_population_runs_the_textbook_algorithm_and_says_so() {
    let desk = Desk::new();
    let command = format!("compare --vary population=4,40 {SMALL} --generations 3 --repeats 2");
    let result = desk.json(&command);
    assert_eq!(result["strategy"], "classic");
    assert_eq!(result["values"][0]["strategy"], "classic");
    assert_ne!(result["values"][0]["median"], result["values"][1]["median"]);

    let text = desk.run(&format!("{command} --vary elite=0,1 --out grid"));
    assert!(text.contains("Every search ran the classic strategy."));
    for chart in ["best-so-far", "diversity", "grid"] {
        let svg = desk.read(&format!("grid/{chart}.svg"));
        assert!(svg.contains("classic strategy"), "{chart}");
    }
}

#[test]
fn a_strategy_that_varies_is_named_for_each_value() {
    let desk = Desk::new();
    let options = format!("{SMALL} --evaluations 20 --repeats 1");
    let result = desk.json(&format!("compare --vary strategy=random,classic {options}"));
    assert_eq!(result.get("strategy"), Some(&serde_json::Value::Null));
    assert_eq!(result["values"][0]["strategy"], "random");
    assert_eq!(result["values"][1]["strategy"], "classic");
    let result = desk.json(&format!("compare --vary without=none,core {options}"));
    assert_eq!(result["strategy"], "evolve");
}

#[test]
fn options_of_two_strategies_are_refused_by_name() {
    let desk = Desk::new();
    for (options, rival) in [
        ("--vary without=none,core --elite 2", "--elite"),
        ("--vary without=none,core --population 20", "--population"),
        ("--vary mutation=0.1,0.2 --without core", "--mutation"),
    ] {
        let cause =
            format!("--without belongs to the evolve strategy, but {rival} selects classic");
        desk.refuses(&format!("compare {options}"), 2, &cause);
    }
    // One selection's own option is no excuse for another option that nothing uses.
    desk.refuses(
        "compare --vary selection=roulette,tournament --vary strategy=classic,random --tournament-size 2",
        2,
        "belong to the classic strategy",
    );
}

#[test]
fn values_that_can_have_no_effect_are_refused() {
    let desk = Desk::new();
    desk.write("a.rle", "3o!");
    desk.write("b.rle", "2o$2o!");
    for (options, cause) in [
        (
            "--vary population=20,100 --strategy random",
            "breeds nothing",
        ),
        ("--vary known=a.rle,b.rle", "add --only-new"),
        ("--vary box=5,7,7x7", "7 and 7x7 give the same search"),
        (
            "--vary crossover=0.5,block --crossover-rate 0",
            "no pair is crossed",
        ),
        ("--vary elite=0,1 --vary mutation=.1,0.10", ".1 and 0.10"),
        ("--vary tournament-size=2,5", "needs --selection tournament"),
    ] {
        desk.refuses(&format!("compare {options}"), 2, cause);
    }
    assert!(!desk.path("runs").exists());
    desk.run(&format!(
        "compare --vary selection=roulette,tournament --vary tournament-size=2,5 {SMALL} --evaluations 5 --repeats 1"
    ));
}

#[test]
fn searches_that_were_the_same_are_not_said_to_show_no_difference() {
    let desk = Desk::new();
    let verdict_of = |options: &str| {
        let result = desk.json(&format!("compare {options} {SMALL} --repeats 2"));
        result["verdict"].as_str().unwrap().to_owned()
    };
    for options in [
        // Nothing is bred in the first generation.
        "--vary mutation=0.01,0.5 --generations 1",
        // No niche of evolve holds so many parents yet.
        "--vary population=500,1000 --strategy evolve --evaluations 300",
    ] {
        let verdict = verdict_of(options);
        assert!(verdict.contains("had no effect here"), "{verdict}");
        assert!(!verdict.contains("no difference"), "{verdict}");
    }
    let verdict = verdict_of("--vary mutation=0.01,0.5 --generations 2");
    assert!(!verdict.contains("no effect"), "{verdict}");
}
