//! Pattern files as people save them.

use flate2::{Compression, write::GzEncoder};
use methuselah::{Format, Pattern, PatternFile, Rule, Universe};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::io::Write;

const ACORN: &str = "bo$3bo$2o2b3o!";

fn cells(bytes: impl AsRef<[u8]>) -> String {
    let read = PatternFile::read(bytes.as_ref()).and_then(|file| file.pattern(Universe::Plane));
    read.map_or_else(|error| error.to_string(), |pattern| pattern.to_string())
}

fn samples() -> Vec<(Vec<u8>, Vec<&'static str>)> {
    let cases =
        include_str!("data/formats/expected.tsv").lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    cases
        .map(|case| {
            (std::fs::read(format!("{}/tests/data/formats/{}", env!("CARGO_MANIFEST_DIR"), case[0])).unwrap(), case)
        })
        .collect()
}

#[test]
fn every_sample_is_read_or_refused_by_cause() {
    for (bytes, case) in samples() {
        let expected = case[6].split(" ; ").next().unwrap().split_once(": ").unwrap().1;
        if case[1] == "ok" {
            assert_eq!(cells(&bytes), expected, "{}", case[0]);
            assert!(
                PatternFile::read(&bytes)
                    .unwrap()
                    .write(Format::Rle)
                    .unwrap()
                    .contains(&format!("rule = {}\n", case[5])),
                "{}",
                case[0]
            );
        } else {
            let message = PatternFile::read(&bytes).unwrap_err().to_string().to_lowercase();
            let is_named = |part: &str| part.split(" or ").any(|word| message.contains(word));
            assert!(expected.to_lowercase().split(" and ").all(is_named), "{}: {message}", case[0]);
        }
    }
}

#[test]
fn other_ways_of_saving_give_the_same_cells() {
    for text in [
        "x = 7, y = 3\rbo$3bo$\r2o2b3o!\r",
        "x = 7, y = 3, rule = B3/S23 bo$3bo$2o2b3o!",
        "Code: Select all\nx\u{a0}=\u{a0}7, y = 3, rule = S23/B3\nbo$3bo$2o2b3o!",
        "Try this:\n```rle\nbo$3bo$2o2b3o!\n```\n",
        "> x = 7, y = 3\n> bo$3bo$2o2b3o!\n",
        ".#.....\n...#...\n##..###\n",
        "  . O\n  . . . O\n  O O . . O O O\n",
        " O\n   O\nOO  OOO\n",
        "0,1,0,0,0,0,0\r\r\n0,0,0,1,0,0,0\r\r\n1,1,0,0,1,1,1\r\r\n",
        "0,1,2,3,4,5,6\n0,1,0,0,0,0,0\n0,0,0,1,0,0,0\n1,1,0,0,1,1,1\n",
        "\"\",\"A\",\"B\",\"C\",\"D\",\"E\",\"F\",\"G\"\n\"1\",0,1,0,0,0,0,0\n\"2\",0,0,0,1,0,0,0\n\"3\",1,1,0,0,1,1,1\n",
        "   0  1  2  3  4  5  6\n0  0  1  0  0  0  0  0\n1  0  0  0  1  0  0  0\n2  1  1  0  0  1  1  1\n",
        "sep=;\nAcorn (7 cells), saved 2024;;\n\n0,0;1,0;0;0;0;0;0\n0;0;0;1;0;0;0\n1;1;0;0;1;1;1\n",
        "\t1\t\t\t\t\t\n\t\t\t1\t\t\t\n1\t1\t\t\t1\t1\t1\n",
        "FALSE,TRUE,,,,,\n,,,TRUE,,,\nTRUE,TRUE,,,TRUE,TRUE,TRUE\n",
        "np.array([[0., 1., 0., 0., 0., 0., 0.],\n [0., 0., 0., 1., 0., 0., 0.],\n [1., 1., 0., 0., 1., 1., 1.]], dtype=np.float32)",
        "{\"size\": [7, 3], \"grid\": [[0,1,0,0,0,0,0],[0,0,0,1,0,0,0],[1,1,0,0,1,1,1]]}",
        "[\"0100000\", \"0001000\", \"1100111\"]",
        "((0,1,0,0,0,0,0),(0,0,0,1,0,0,0),(1,1,0,0,1,1,1))",
        "[0, 1, 0, 0, 0, 0, 0]\n[0, 0, 0, 1, 0, 0, 0]\n[1, 1, 0, 0, 1, 1, 1]\n",
        "#Life 1.05\n#P\n.*\n...*\n**..***\n",
    ] {
        assert_eq!(cells(text), ACORN, "{text:?}");
        assert_eq!(
            cells([0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_be_bytes).collect::<Vec<_>>()),
            ACORN,
            "{text:?} in UTF-16"
        );
    }
    assert_eq!(cells(",0,1\n0,1,1\n1,1,1\n"), "2o$2o!");
}

#[test]
fn what_is_past_a_limit_or_unclear_is_refused_by_name() {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&[b'.'; 1 << 20]).unwrap();
    let doubling = |levels| {
        (4..levels).fold("[M2]\n*$\n".to_owned(), |text, level| text + &format!("{level} {0} {0} {0} {0}\n", level - 3))
    };
    let cases = [
        (ACORN.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(), "UTF-16 without a byte order mark"),
        (b"O\xb7O\n\xb7OO\n".into(), "not UTF-8"),
        (vec![b'.'; PatternFile::MAX_BYTES + 1], "size limit"),
        (gzip.finish().unwrap().repeat(65), "unpacked gzip"),
        (doubling(60).into(), "macrocell expands"),
        (doubling(200).into(), "nesting"),
        ("[".repeat(100_000).into(), "nesting"),
        (b"4000001o!".into(), "population"),
        (b"o1999999999999bo!".into(), "box"),
        (b"x = 1, y = 1, rule = B3/S23:T5000,10\no!".into(), "4096"),
        (b"[[0,1],[1,1,0]]".into(), "line 1"),
        (b"[[0,1],[1,1]]\n[[0,1],[1,0]]".into(), "second grid"),
        (b"xs4_3".into(), "cut short"),
    ];
    for (bytes, cause) in cases {
        assert!(cells(&bytes).contains(cause), "{} does not name {cause}", cells(&bytes));
    }
}

#[test]
fn a_pattern_on_a_grid_starts_where_golly_puts_it() {
    let position = |text: &str| {
        PatternFile::read(text.as_bytes()).unwrap().pattern(Universe::Walls(10, 8)).map(|pattern| pattern.position())
    };
    assert_eq!(position("x = 3, y = 1\n3o!"), Ok((-1, 0)));
    assert_eq!(position("x = 10, y = 8\n$3o!"), Ok((-5, -3)));
    assert_eq!(position("#CXRLE Pos=2,3\nx = 3, y = 1\n3o!"), Ok((2, 3)));
    assert!(position("#CXRLE Pos=3,3\nx = 3, y = 1\n3o!").is_err());
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn writing_and_reading_is_the_identity(cells in prop::collection::vec((-3..40i64, -9..4i64), 0..90), stretch in prop::sample::select(vec![1, 1, 1_000_000_007]), comment in ".*") {
        let (pattern, rule) = (Pattern::new(cells.into_iter().map(|(x, y)| (x * stretch, y))).unwrap(), "B36/S23".parse::<Rule>().unwrap());
        let file = PatternFile::new(pattern.clone(), rule, Universe::Plane).with_comment(&format!("Note {comment}"));
        let again = |format| PatternFile::read(file.write(format).unwrap().as_bytes()).unwrap();
        prop_assert_eq!(again(Format::Rle).rule(), Some(rule));
        prop_assert_eq!(again(Format::Rle).pattern(Universe::Plane), Ok(pattern.clone()));
        prop_assert_eq!(again(Format::Life106).pattern(Universe::Plane), Ok(pattern.clone()));
        if stretch == 1 {
            prop_assert_eq!(again(Format::Plaintext).pattern(Universe::Plane).unwrap().to_string(), pattern.to_string());
        }
    }

    /// Whatever is read must also be sound enough to write and read again.
    #[test]
    fn no_bytes_make_a_reader_panic(sample in prop::sample::select(samples()), edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, prop_oneof![prop::collection::vec(any::<u8>(), 0..3), "[-0-9bo$!#\\[\\](),;\n .*\"xyzPRé`]{0,4}".prop_map(String::into_bytes)]), 1..5)) {
        let mut bytes = sample.0;
        for (place, removed, added) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), added);
        }
        if let Ok(text) = PatternFile::read(&bytes).and_then(|file| file.write(Format::Rle)) {
            prop_assert_eq!(cells(text), cells(bytes));
        }
    }
}
