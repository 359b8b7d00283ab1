//! Reading and writing rules.

use methuselah::Rule;

#[test]
fn a_rule_is_written_in_gollys_canonical_form() {
    for (written, canonical) in [
        ("b3s2-i34q", "B3/S2-i34q"),
        ("B3_S4q32aceKN", "B3/S2-i34q"),
        ("2-i34q/3", "B3/S2-i34q"),
        ("S12/B2cekin", "B2-a/S12"),
        ("B2-aik/S1-c", "B2cen/S1e"),
        ("B3-aceij/S3aceijk", "B3knqry/S3-nqry"),
        ("B4-acenqr/S4zywtrqnk", "B4ijktwyz/S4-aceij"),
        ("B2a32c/S2-a2-c", "B2ac3/S2-ac"),
        ("B32-aceikn/S23-", "B3/S23"),
        ("B33/S232", "B3/S23"),
        ("tlife", "B3/S2-i34q"),
        ("Pedestrian Life", "B38/S23"),
        ("LeapLife", "B2n3/S23-q"),
        ("Just Friends", "B2-a/S12"),
    ] {
        let rule: Rule = written.parse().unwrap();
        assert_eq!(rule.to_string(), canonical, "{written}");
        assert_eq!(canonical.parse(), Ok(rule));
        let stored = serde_json::to_string(&rule).unwrap();
        assert_eq!(stored, format!("\"{canonical}\""));
        assert_eq!(serde_json::from_str::<Rule>(&stored).unwrap(), rule);
    }
}

#[test]
fn a_rule_with_all_the_letters_is_the_totalistic_one() {
    assert_eq!("B3aceijknqry/S23".parse(), Ok(Rule::LIFE));
}

#[test]
fn a_mistyped_name_gets_the_nearest_known_one() {
    let message = |name: &str| name.parse::<Rule>().unwrap_err().to_string();
    for (name, nearest) in [
        ("hihglife", "highlife"),
        ("High Lief", "highlife"),
        ("Lfie", "life"),
        ("Day & Nigth", "daynight"),
        ("seed", "seeds"),
        ("thighlif", "thighlife"),
    ] {
        let message = message(name);
        assert!(
            message.contains(&format!("(did you mean {nearest}?)")),
            "{message}"
        );
    }
    for name in ["Banks-II", "WireWorld", "Bricks"] {
        assert!(!message(name).contains("did you mean"), "{name}");
    }
}

#[test]
fn a_rule_that_is_refused_gets_its_true_cause() {
    for (rule, cause) in [
        ("MapleLife", "the name is unknown"),
        ("Bricks", "the name is unknown"),
        (
            "B3/S2-j34q",
            "`j` is not a letter of S2, whose letters are aceikn",
        ),
        ("B3t/S23", "`t` is not a letter of B3"),
        ("b36xs23", "`x` is not a letter of B6"),
        ("B3/S2?", "`?` is not a letter of S2"),
        ("B38c/S23", "`c` cannot follow B8"),
        ("Ba3/S23", "`a` must follow a count"),
        (
            "B3/S2a-i",
            "a minus sign must come straight after its count",
        ),
        ("B3/S2a2-i", "S2 is given twice"),
        ("B02a/S23", "B0"),
        ("B39/S23", "from 0 to 8"),
        ("345/2/4", "Generations"),
        ("2-i34q/3/4", "Generations"),
        ("g4b2-as12", "Generations"),
        ("R2,C0,M0,S5..8,B6..7,NM", "Larger than Life"),
        ("B2o/S2m34H", "hexagonal"),
        ("B2/S013V", "von Neumann"),
        ("MAPAAD//w", "MAP rules"),
        ("W110", "one-dimensional"),
        ("323", "not a two-state birth and survival rule"),
    ] {
        let message = rule.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
