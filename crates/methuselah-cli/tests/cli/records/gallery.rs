//! Every figure that the gallery and the README give for one of our finds is the find's own.

use crate::Desk;
use methuselah_run::text::with_separators;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

const GALLERY: &str = include_str!("../../../../../docs/gallery.md");
const README: &str = include_str!("../../../../../README.md");

struct Exhibit {
    text: String,
    life: Value,
}

/// Each file of the gallery by its name, measured again.
fn exhibits() -> BTreeMap<String, Exhibit> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/gallery");
    let desk = Desk::new();
    let mut exhibits = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        let text = std::fs::read_to_string(entry.path()).unwrap();
        desk.write("exhibit.rle", &text);
        let life = desk.json("measure exhibit.rle");
        exhibits.insert(
            entry.file_name().into_string().unwrap(),
            Exhibit { text, life },
        );
    }
    exhibits
}

/// The text and the file of each link to the gallery's folder.
fn links(page: &str) -> Vec<(&str, &str)> {
    let targets = page.match_indices("gallery/").filter_map(|(place, _)| {
        let (text, _) = page[..place].rsplit_once('[')?.1.split_once("](")?;
        let (file, _) = page[place + "gallery/".len()..].split_once(')')?;
        file.ends_with(".rle").then_some((text, file))
    });
    targets.collect()
}

/// Checks the limit in a name such as `box16-53671.rle`, `proved-5x6-19559.rle` or `life-8-cells-11144.rle`.
fn assert_keeps_to_its_name(name: &str, life: &Value) {
    let figure = |field: &str| life[field].as_u64().unwrap();
    let numbers = name.split(|letter: char| !letter.is_ascii_digit());
    let numbers: Vec<u64> = numbers.filter_map(|digits| digits.parse().ok()).collect();
    let (&lifespan, limits) = numbers.split_last().unwrap();
    assert_eq!(lifespan, figure("lifespan"), "{name}");
    assert_eq!(
        life["outcome"] == "died",
        name.contains("diehard"),
        "{name}"
    );
    if name.contains("cells") {
        assert!(figure("initial_cells") <= limits[0], "{name}");
    } else {
        assert!(
            figure("width") <= limits[0] && figure("height") <= limits[limits.len() - 1],
            "{name}"
        );
    }
}

#[test]
fn each_claimed_lifespan_is_the_measured_one() {
    let exhibits = exhibits();
    assert!(exhibits.len() > 30);
    for (name, Exhibit { text, life }) in &exhibits {
        let claim = format!(
            "#C Lifespan {}, final population {}, total cells {}.",
            life["lifespan"], life["final_cells"], life["total_cells"]
        );
        assert!(text.contains(&claim), "{name} has {claim}");
        assert_keeps_to_its_name(name, life);
        assert!(
            links(GALLERY).iter().any(|(_, file)| file == name),
            "the gallery does not list {name}"
        );
    }
    assert!(
        links(README)
            .iter()
            .any(|&(_, file)| file == "box16-58500.rle")
    );
    for (text, file) in links(GALLERY).into_iter().chain(links(README)) {
        let lifespan = with_separators(exhibits[file].life["lifespan"].as_u64().unwrap());
        assert_eq!(
            text.trim_end_matches(" generations"),
            lifespan,
            "the link to {file}"
        );
    }
}

#[test]
fn the_pattern_of_nick_gotts_has_his_name_wherever_it_is_shown() {
    let pattern = include_str!("../../../../../docs/gallery/life-8-cells-11144.rle");
    assert!(pattern.contains("Nick Gotts"));
    let desk = Desk::new();
    desk.write("pattern.rle", pattern);
    assert_eq!(
        desk.json("measure pattern.rle")["relative_of"],
        "Gotts's 8-cell 11144"
    );
    for line in GALLERY
        .lines()
        .chain(README.lines())
        .filter(|line| line.contains("11,144"))
    {
        assert!(line.contains("Gotts"), "{line}");
    }
}

#[test]
fn no_find_is_marked_as_a_record() {
    let mut rows = GALLERY.lines().filter(|line| line.starts_with('|'));
    assert_eq!(rows.find(|row| row.contains("**")), None);
}
