use crate::{ACORN, Desk};

#[test]
fn a_gif_has_the_size_and_frames_asked_for() {
    let desk = Desk::new();
    desk.write("acorn.rle", ACORN);
    desk.run("render acorn.rle --out acorn.gif --frames 12 --width 320");
    let mut gif = gif::DecodeOptions::new().read_info(std::fs::File::open(desk.path("acorn.gif")).unwrap()).unwrap();
    assert_eq!(gif.width(), 320);
    assert_eq!(std::iter::from_fn(|| gif.read_next_frame().unwrap().map(drop)).count(), 12);
    desk.refuses("render acorn.rle --out acorn.rle", 2, ".gif");
    assert_eq!(desk.read("acorn.rle"), ACORN);
}

#[test]
fn compare_tells_a_difference_from_none() {
    let desk = Desk::new();
    let options = "--strategy random --universe walls:30x30 --box 7 --evaluations 100 --repeats 8 --seed 1";
    let clear = desk.run(&format!("compare --vary density=0.03,0.5 {options} --out clear"));
    assert!(clear.contains("higher with density 0.5 than with 0.03"), "{clear}");
    assert_eq!(desk.read("clear/compare.csv").lines().count(), 1 + 2 * 8);
    assert!(desk.read("clear/best-so-far.svg").contains("density 0.03"));
    let level = desk.run(&format!("compare --vary density=0.49,0.51 {options} --out level"));
    assert!(level.contains("The data show no difference"), "{level}");
    desk.refuses(&format!("compare --vary density=0.1,0.2 {options} --out level"), 1, "already exists");
    desk.refuses("compare --vary colour=red,blue", 2, "colour");
}

#[test]
fn compare_runs_the_same_searches_as_search() {
    let desk = Desk::new();
    let options = "--universe walls:30x30 --box 7 --population 20 --generations 5 --seed 9";
    let compared = desk.json(&format!("compare --vary mutation=0.01,0.2 --repeats 1 {options}"));
    let searched = desk.json(&format!("search --mutation 0.2 {options}"));
    assert_eq!(compared["values"][1]["median"].as_f64(), searched["best"]["total_cells"].as_f64());
}

#[test]
fn a_value_is_never_a_formula_or_markup() {
    let desk = Desk::new();
    desk.write("=1+<b>", ACORN);
    desk.run("compare --vary from=none,=1+<b> --evaluations 5 --repeats 1 --seed 1 --out table");
    assert!(desk.read("table/compare.csv").contains(",'=1+<b>,"));
    assert!(!desk.read("table/best-so-far.svg").contains("<b>"));
}
