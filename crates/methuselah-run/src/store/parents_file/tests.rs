//! A hunt's file comes back whole from a forum post, or the search is told what it has lost.

use crate::clock::Clock;
use crate::request::{Request, Resolved, StartingPattern};
use crate::store::{History, Provenance, Record};
use anyhow::Result;
use methuselah::{Budget, Search, SearchOptions, Universe};
use std::sync::LazyLock;

/// A hunt on a grid, where a pattern's place counts, with a problem that takes several lines.
static HUNT: LazyLock<String> = LazyLock::new(|| {
    let mut options = SearchOptions::default();
    options.fitness = Some("lifespan+peak_cells/2".parse().unwrap());
    options.universe = Universe::Walls(40, 30);
    options.box_size = (12, 11);
    options.max_cells = Some(25);
    options.max_generations = 9000;
    let mut search = Search::new(options).unwrap();
    let budget = Budget::new(Some(2000), None);
    while search.step(budget, || false).is_some() {}
    let run = Provenance {
        search: &search,
        record: &Record::default(),
        history: &History::default(),
    };
    super::text(run).unwrap().unwrap()
});

/// A file of release 0.2.0, by its path in the repository.
fn released(path: &str) -> String {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    std::fs::read_to_string(root.join(path)).unwrap()
}

fn resolve(text: &str) -> Result<Resolved> {
    let mut request = Request::default();
    request.choices.seed = Some(1);
    request.from = vec![StartingPattern::Text {
        label: "post".into(),
        text: text.into(),
    }];
    request.resolve(&Clock::start(None, Default::default()))
}

/// The error, or else the warnings.
fn complaints(text: &str) -> String {
    match resolve(text) {
        Ok(resolved) => resolved.warnings.join("\n"),
        Err(error) => format!("{error:#}"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wrapping {
    /// As `fold` does.
    Anywhere,
    /// As `fold -s` does.
    AfterSpaces,
    /// As an editor does.
    InPlaceOfSpaces,
}

fn wrapped(text: &str, width: usize, wrapping: Wrapping) -> String {
    let mut lines = Vec::new();
    for mut rest in text.lines() {
        while rest.len() > width {
            let end = match rest[..width].rfind(' ') {
                Some(space) if wrapping != Wrapping::Anywhere => space + 1,
                _ => width,
            };
            let (line, later) = rest.split_at(end);
            let drops_space = wrapping == Wrapping::InPlaceOfSpaces;
            lines.push(if drops_space { line.trim_end() } else { line });
            rest = later;
        }
        lines.push(rest);
    }
    lines.join("\n") + "\n"
}

/// The text as forums and mail programs present it.
fn posts(text: &str) -> [String; 4] {
    let quoted: String = text.lines().map(|line| format!("> {line}\r\n")).collect();
    let with_remarks = text.replace("!\n", "!\nAnd here, I think, is another:\n\n");
    [
        text.to_owned(),
        format!("On Monday you wrote:\r\n{quoted}Thanks!"),
        format!("My hunt: [code]{}[/code] Go on!", with_remarks.trim_end()),
        format!("```\n{}```", text.replace('\n', "\n\n")),
    ]
}

fn assert_survives(text: &str, widths: &[usize]) {
    let intact = resolve(text).unwrap().options;
    assert_eq!(intact.bookmarks.len(), text.matches("#C Parent: ").count());
    assert!(!intact.bookmarks.is_empty());
    let wrappings = [
        Wrapping::Anywhere,
        Wrapping::AfterSpaces,
        Wrapping::InPlaceOfSpaces,
    ];
    for &width in widths {
        for wrapping in wrappings {
            for post in posts(&wrapped(text, width, wrapping)) {
                let start = &post[..1000];
                let resolved = resolve(&post).unwrap_or_else(|error| panic!("{error:#}\n{start}"));
                assert_eq!(resolved.warnings, [""; 0], "{start}");
                assert!(resolved.options == intact, "{start}");
            }
        }
    }
}

#[test]
fn a_hunt_survives_any_wrapping_and_quoting() {
    assert!(HUNT.lines().all(|line| line.len() <= 70));
    let options = resolve(&HUNT).unwrap().options;
    assert_eq!(options.box_size, (12, 11));
    assert_eq!(options.max_cells, Some(25));
    assert_eq!(options.max_generations, 9000);
    assert_survives(&HUNT, &[40, 47, 53, 60, 65, 69, 80]);
}

#[test]
fn the_hunts_of_an_earlier_release_survive_too() {
    assert_survives(&released("docs/hunts/box16.rle"), &[40, 51, 60, 72, 80]);
    assert_survives(&released("docs/hunts/box12.rle"), &[76]);
    let widened = "crates/methuselah-cli/tests/data/version-3/widened/parents.rle";
    assert_survives(&released(widened), &[64, 80]);
}

#[test]
fn no_line_that_counts_is_lost_in_silence() {
    let intact = resolve(&HUNT).unwrap().options;
    let lines: Vec<&str> = HUNT.lines().collect();
    for lost in 0..lines.len().min(60) {
        let without_one = [&lines[..lost], &lines[lost + 1..]].concat().join("\n");
        if let Ok(resolved) = resolve(&without_one) {
            let is_told = !resolved.warnings.is_empty();
            assert!(is_told || resolved.options == intact, "{}", lines[lost]);
        }
    }
}

#[test]
fn the_message_names_what_was_lost() {
    let last_parent = HUNT.rfind("#CXRLE").unwrap();
    let first_parent = HUNT[..HUNT.find("#C Parent: ").unwrap()].rfind("#CXRLE");
    let old = released("docs/hunts/box12.rle");
    let cases = [
        (HUNT[..last_parent].to_owned(), "lost 1 of the hunt's"),
        (
            HUNT[first_parent.unwrap()..].to_owned(),
            "has lost the Problem comment",
        ),
        (
            HUNT.replacen("Parent: ", "Parent: 1", 1),
            "1 damaged parent",
        ),
        (HUNT.replacen("o!", "2o!", 1), "of the hunt's 3 best finds"),
        (HUNT.replace("12x11", "12x1"), "Problem comment is damaged"),
        (old.replacen("]]]]\n", "]\n", 2), "2 damaged parents"),
        (
            old.replacen(" --rule B3/S23", "", 1),
            "Problem comment is damaged",
        ),
    ];
    for (text, loss) in cases {
        let message = complaints(&text);
        assert!(message.contains(loss), "{message} does not say {loss}");
    }
}

#[test]
fn hunts_in_one_file_must_have_one_problem() {
    let one = resolve(&HUNT).unwrap().options;
    let two = resolve(&HUNT.repeat(2)).unwrap();
    assert_eq!(two.options.bookmarks.len(), 2 * one.bookmarks.len());
    assert_eq!(two.warnings, [""; 0]);

    let unlike = released("docs/hunts/box16.rle") + &released("docs/hunts/box17.rle");
    let message = complaints(&unlike);
    let expected =
        "post, line 750 did not search for the same thing as post, line 5: it has box 17x17";
    assert!(message.starts_with(expected), "{message}");
}

#[test]
fn an_earlier_release_tells_of_only_new_in_its_commands() {
    let old = released("docs/hunts/box12.rle");
    assert!(resolve(&old).unwrap().options.excluded.is_empty());
    let only_new = old.replace("--seed 1", "--seed 1 --only-new --known known.json");
    let resolved = resolve(&only_new).unwrap();
    assert!(!resolved.options.excluded.is_empty());
    assert!(resolved.warnings[0].contains("known.json"));
}
