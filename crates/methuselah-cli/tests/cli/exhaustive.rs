//! `--strategy exhaustive`, and the limits that hunters of small patterns use.

use crate::Desk;

const SEARCH: &str = "search --strategy exhaustive --objective lifespan --seed 1";

#[test]
fn it_says_proved_only_once_it_has_covered_everything() {
    let desk = Desk::new();
    let part = desk.json(&format!("{SEARCH} --box 4 --evaluations 13107 --out run"));
    assert_eq!(
        (part["covered"].as_f64(), &part["proved"]),
        (Some(0.2), &false.into())
    );
    assert!(
        desk.read("run/report.html")
            .contains("nothing is proved yet")
    );
    let whole = desk.json("resume run");
    assert_eq!(
        [&whole["covered"], &whole["proved"], &whole["score"]],
        [&1.into(), &true.into(), &serde_json::json!(4616)]
    );
    assert!(
        desk.run(&format!("{SEARCH} --box 4 --threads 1 --out again"))
            .contains("all 65,535 patterns, so it has proved that no pattern scores higher")
    );
    assert_eq!(
        [desk.read("run/history.csv"), desk.read("run/best.rle")],
        [desk.read("again/history.csv"), desk.read("again/best.rle")]
    );
    assert!(
        desk.log("resume run")
            .contains("already covered every pattern")
    );
    assert!(desk.json("search --evaluations 5").get("proved").is_none());
}

#[test]
fn it_names_the_patterns_that_it_left_undecided() {
    let desk = Desk::new();
    let result = desk.json(&format!(
        "{SEARCH} --box 3 --max-generations 1000 --out run"
    ));
    assert_eq!(
        [&result["covered"], &result["proved"]],
        [&1.into(), &serde_json::json!(false)]
    );
    let lives = desk.run("measure run/undecided.rle --json");
    assert_eq!(
        lives.lines().count(),
        result["undecided"].as_array().unwrap().len()
    );
    assert!(
        lives.contains("\"lifespan\":1103") && result["undecided_count"] == lives.lines().count()
    );
    assert!(desk.run("resume run").contains("so the best is not proved"));
}

#[test]
fn without_a_winner_it_claims_no_proof() {
    let desk = Desk::new();
    let search = "search --strategy exhaustive --box 2 --fitness 1/0";
    let text = desk.run(&format!("{search} --out run"));
    assert!(
        text.contains("all 15 patterns, and none of them got a score") && !text.contains("proved"),
        "{text}"
    );
    assert!(!desk.read("run/report.html").contains("it has proved"));
    assert_eq!(desk.json(search)["proved"], false);
}

#[test]
fn what_it_cannot_do_is_refused() {
    let desk = Desk::new();
    desk.refuses("search --strategy exhaustive", 2, "would take years");
    desk.refuses(
        "search --strategy exhaustive --box 3 --density 0.3",
        2,
        "tries every pattern",
    );
    desk.refuses(
        "search --strategy exhaustive --box 3 --cluster nats://localhost",
        2,
        "without --cluster",
    );
    assert!(!desk.path("runs").exists());
}

#[test]
fn a_limit_on_mcps_and_a_diehards_fitness_are_part_of_the_problem() {
    let desk = Desk::new();
    let problem = "--objective diehard --fitness lifespan/mcps --max-mcps 6 --box 4";
    let result = desk.json(&format!("search --strategy exhaustive {problem} --out run"));
    let life = &result["best"];
    let mcps = desk.json("measure run --mcps")["mcps"].as_f64().unwrap();
    assert!(
        life["outcome"] == "died"
            && mcps <= 6.0
            && result["score"].as_f64() == Some(life["lifespan"].as_f64().unwrap() / mcps)
    );
    assert_eq!(
        desk.json("search --from run --evaluations 3000 --seed 1 --out more")["score"],
        result["score"]
    );
    let listed = desk.json("runs more");
    assert_eq!(
        [
            &listed["objective"],
            &listed["fitness"],
            &listed["max_mcps"]
        ],
        [
            &"diehard".into(),
            &"lifespan/mcps".into(),
            &serde_json::json!(6)
        ]
    );
    desk.refuses(
        "search --objective lifespan --fitness lifespan/mcps",
        2,
        "--objective diehard",
    );
}
