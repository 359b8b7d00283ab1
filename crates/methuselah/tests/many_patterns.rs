//! Several patterns in one text, as hunters paste them.

use methuselah::{PatternFile, Universe};
use std::cell::Cell;
use std::io::Read;

/// A pattern's name, rule and cells, as far as its file has them.
fn describe(file: &PatternFile) -> String {
    let name = file.name().map(str::to_owned);
    let rule = file.rule().map(|rule| rule.to_string());
    let cells = file.pattern(Universe::Plane).unwrap().to_string();
    let parts: Vec<String> = [name, rule, Some(cells)].into_iter().flatten().collect();
    parts.join(" ")
}

/// Each pattern's line, with its description or its error.
fn read(text: &str) -> Vec<String> {
    let mut all = Vec::new();
    for (line, file) in PatternFile::read_each(text.as_bytes(), None, None) {
        let what = match file {
            Ok(file) => describe(&file),
            Err(error) => error.to_string(),
        };
        all.push(format!("{}: {what}", line.unwrap_or(0)));
    }
    all
}

fn files(text: &str) -> Vec<PatternFile> {
    let each = PatternFile::read_each(text.as_bytes(), None, None);
    each.map(|(_, file)| file.unwrap()).collect()
}

#[test]
fn a_forum_post_gives_each_pattern_with_its_own_name_and_rule() {
    let post = "Hello! Here are some, from x = 3, y = 3 up:\n[code]#N First\nx = 3, y = 3, rule = B3/S23\nb2o$2o$\nbo![/code]\n\
                Code: Select all\n> #N Second\n> x = 3, y = 1, rule = B36/S23\n> 3o!\nAnd `2o$2o!` or 17 bo$obo$bo!\n\
                ```\nx = 4, y = 1, rule = Life 4o!\n```\nThanks!";
    let expected = [
        "3: First B3/S23 b2o$2o$bo!",
        "8: Second B36/S23 3o!",
        "10: 2o$2o!",
        "10: bo$obo$bo!",
        "12: B3/S23 4o!",
    ];
    assert_eq!(read(post), expected);
    assert_eq!(
        read(&format!("\u{feff}{}", post.replace('\n', "\r\n"))),
        expected
    );
}

#[test]
fn lists_of_every_kind_are_cut_into_their_patterns() {
    assert_eq!(
        read("o!\n\n2o$\n2o!\n3o! 1103"),
        ["1: o!", "3: 2o$2o!", "5: 3o!"]
    );
    assert_eq!(
        read("\"apgcode\",\"occurrences\"\n\"xs4_33\",\"9\"\nxp2_7"),
        ["2: 2o$2o!", "3: o$o$o!"]
    );
    assert_eq!(
        read("rle,rule\n3o!,B36/S23\n4o!,B3/S23"),
        ["2: B36/S23 3o!", "3: B3/S23 4o!"]
    );
    assert_eq!(
        read("!Name: A\n.O\nO.\n!Name: B\n!Not 3o$o!\nOOO"),
        ["1: A bo$o!", "4: B 3o!"]
    );
    assert_eq!(read("xs4_33, xp2_7\n100!"), ["1: 2o$2o!", "1: o$o$o!"]);
    assert_eq!(
        read("Rule: B36/S23\n3o!\nfor 1103 b2o$2o$\nbo!"),
        ["2: B36/S23 3o!", "3: B36/S23 b2o$2o$bo!"]
    );
    let objects = [
        r#"{"rle":"3o!","rule":"B36/S23"}"#,
        r#"{"rle":"4o!","name":"Four"}"#,
    ];
    assert_eq!(read(&objects.join("\n")), ["1: B36/S23 3o!", "2: Four 4o!"]);
    assert_eq!(
        read(&format!("[\n{}\n]", objects.join(",").replace(',', ",\n"))),
        ["0: B36/S23 3o!", "0: Four 4o!"]
    );
}

#[test]
fn a_bad_pattern_is_named_by_its_line_and_the_rest_follow() {
    let all = read(
        "3o!\n#C Note\nx = 2, y = 2\n2o$\n2?!\nb?o$3o!\nmethuselah_25k\nx = 9, y = 9\n2o$\nx = 1, y = 1\no!",
    );
    let starts = [
        "1: 3o!",
        "3: line 5: `?`",
        "6: line 6: `?`",
        "8: 2o!",
        "10: o!",
    ];
    assert!(
        all.len() == 5
            && all
                .iter()
                .zip(starts)
                .all(|(one, start)| one.starts_with(start)),
        "{all:?}"
    );
}

#[test]
fn a_file_of_one_pattern_is_read_as_it_is_whole() {
    let folder =
        std::fs::read_dir(format!("{}/tests/data/formats", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for path in folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| !path.ends_with("expected.tsv"))
    {
        let bytes = std::fs::read(&path).unwrap();
        let each: Vec<_> = PatternFile::read_each(&bytes[..], None, None)
            .map(|(_, file)| file)
            .collect();
        match PatternFile::read(&bytes) {
            Ok(first)
                if first
                    .warnings()
                    .iter()
                    .any(|warning| warning.contains("only the first")) =>
            {
                assert!(
                    each.len() > 1 && each.iter().all(Result::is_ok),
                    "{path:?}: {each:?}"
                );
            }
            whole => assert_eq!(format!("{each:?}"), format!("{:?}", [whole]), "{path:?}"),
        }
    }
}

#[test]
fn an_endless_text_gives_its_patterns_as_they_come() {
    let endless = "3o!\n4o!\n".as_bytes().chain(std::io::repeat(b'\n'));
    assert_eq!(
        PatternFile::read_each(endless, None, None)
            .take(2)
            .filter(|(_, file)| file.is_ok())
            .count(),
        2
    );
}

/// Gives `start`, and then `repeated` for ever, and counts the bytes that it has given.
struct Endless<'a> {
    start: &'a str,
    repeated: &'a str,
    given: &'a Cell<usize>,
}

impl Read for Endless<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let given = self.given.get();
        let mut rest = match given.checked_sub(self.start.len()) {
            None => &self.start.as_bytes()[given..],
            Some(past_start) => &self.repeated.as_bytes()[past_start % self.repeated.len()..],
        };
        let length = rest.read(buffer)?;
        self.given.set(given + length);
        Ok(length)
    }
}

#[test]
fn a_list_of_any_length_is_held_only_a_little_at_a_time() {
    const COUNT: usize = 20_000;
    for (start, repeated) in [
        ("[", r#"{"rle": "3o!", "name": "é, \"]"}, "#),
        ("[\n", "  {\n    \"rle\": \"3o!\"\n  },\n"),
        ("[", r#""3o!","#),
        ("", "{\n  \"rle\": \"3o!\"\n}\n"),
        ("rle,rule\r", "3o!,B3/S23\r"),
    ] {
        let given = Cell::new(0);
        let text = Endless {
            start,
            repeated,
            given: &given,
        };
        let each = PatternFile::read_each(text, None, None).take(COUNT);
        let is_blinker = |file: &PatternFile| describe(file).ends_with("3o!");
        let blinkers = each.filter(|(_, file)| file.as_ref().is_ok_and(is_blinker));
        assert_eq!(blinkers.count(), COUNT, "{repeated}");
        let read_ahead = given.get().saturating_sub(COUNT * repeated.len());
        assert!(read_ahead < 100_000, "{repeated}: {read_ahead} bytes");
    }
}

#[test]
fn a_list_in_json_names_what_is_wrong_with_it() {
    let all = read(r#"[{"rle": "3o!"}, {"rle": "2o$?!"}, {"rle": "4o!"}, {"rle": "5"#);
    assert_eq!(all.len(), 4, "{all:?}");
    assert!(all[1].contains("item 2 of the list"), "{all:?}");
    assert!(all[3].contains("truncated"), "{all:?}");
    assert_eq!(read("[\"3o!\"]\nand then 4o!"), ["0: 3o!", "2: 4o!"]);
}

#[test]
fn no_pattern_of_a_line_is_lost() {
    assert_eq!(
        read("x = 3, y = 2\n3o$\no! 4o!5o! x = 6, y = 1, rule = B36/S23 6o! 7o!"),
        [
            "1: 3o$o!",
            "3: B36/S23 4o!",
            "3: B36/S23 5o!",
            "3: B36/S23 6o!",
            "3: 7o!"
        ]
    );
}

#[test]
fn a_row_of_a_table_keeps_its_name_rule_universe_and_place() {
    let tables = [
        "name,rle,rule,universe,x,y\n\"'=a, \"\"b\"\"\",3o!,B36/S23,walls:24x18,4,-6\n",
        "Saved today\r\n\r\nY;X;Universe;Rule;RLE;Name;\r\n-6.0;4.0;walls:24x18;B36/S23;3o!;\"=a, \"\"b\"\"\";\r\n",
        "\tname\trle\trule\tuniverse\tx\ty\n0\t=a, \"b\"\t3o!\tB36/S23\twalls:24x18\t4\t-6\n",
        "rle,name,universe,x,y\n\"x = 3, y = 1, rule = B36/S23\n3o!\",\"=a, \"\"b\"\"\",walls:24x18,4,-6\n",
    ];
    let grid = Universe::Walls(24, 18);
    for table in tables {
        let mut all = files(&table.repeat(2));
        assert_eq!(all.len(), 2, "{table}");
        all.extend(files(table));
        all.push(PatternFile::read(table.as_bytes()).unwrap());
        for file in all {
            assert_eq!(describe(&file), "=a, \"b\" B36/S23 3o!", "{table}");
            assert_eq!(file.universe(), Some(grid), "{table}");
            assert_eq!(file.pattern(grid).unwrap().position(), (4, -6), "{table}");
            assert_eq!(file.placement_warning(grid), None);
        }
    }
}

#[test]
fn x_and_y_are_the_place_unless_they_may_be_the_size() {
    let place = |text: &str| {
        let pattern = files(text)[0].pattern(Universe::Walls(20, 20));
        pattern.unwrap().position()
    };
    assert_eq!(place("rle,x,y\n3o!,4,-6"), (4, -6));
    assert_eq!(place(r#"{"rle": "3o!", "x": 4, "y": -6}"#), (4, -6));
    assert_eq!(place(r#"{"rle": "3o!", "x": "4", "y": -6.0}"#), (4, -6));
    assert_eq!(place("note,rle,x,y\n\"two\nlines\",3o!,4,-6"), (4, -6));
    assert_eq!(place("rle,fitness,x,y\n3o!,3,3,1"), (3, 1));
    assert_eq!(place("rle,x,y\n3o!,3,1"), (-1, 0));
}

#[test]
fn a_damaged_row_is_named_by_its_line() {
    let all = read(
        "rle,universe,x,y\n3o!,walls,0,0\n3o!,plane,#N/A,0\n,plane,0,0\na,b,3o!,plane,0,0\n4o!",
    );
    let causes = [
        "2: line 2: universe walls",
        "3: line 3: x is `#N/A`",
        "4: line 4: the column rle is empty",
        "5: line 5: this row has more fields",
        "6: 4o!",
    ];
    assert_eq!(all.len(), causes.len(), "{all:?}");
    for (one, cause) in all.iter().zip(causes) {
        assert!(one.starts_with(cause), "{one}");
    }
}

#[test]
fn a_wrapped_comment_is_joined_and_its_pattern_keeps_its_place() {
    let text = "Mine: #CXRLE Pos=2,3\n#N A blinker that has a very long \nname\n#C Broken between \nwords, and ins\nide one\n\
                x = 3, y = 1, rule = B3/S23:P20,20\n3o!\n";
    let all = files(&text.repeat(2));
    assert_eq!(all.len(), 2);
    for file in all.iter().chain(&files(text)) {
        assert_eq!(
            describe(file),
            "A blinker that has a very long name B3/S23 3o!"
        );
        assert_eq!(file.comments(), ["Broken between words, and ins\nide one"]);
        let pattern = file.pattern(Universe::Walls(20, 20)).unwrap();
        assert_eq!(pattern.position(), (2, 3));
    }
    let remarked = "#N Blinker\nCode: Select all\nx = 3, y = 1\n3o!";
    assert_eq!(read(remarked), ["0: Blinker 3o!"]);
}
