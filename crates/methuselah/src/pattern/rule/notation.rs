//! Reading and writing a rule in Golly's B/S notation.

use super::letters::{Transition, transitions};
use super::names::{nearest_name, notation_of};
use super::table::{BLOCKS, Rule};
use crate::error::{Error, excerpt};
use std::{fmt, str::FromStr};

/// The two halves of a rule as they are written, without their letters B and S.
struct Halves<'a> {
    birth: &'a str,
    survival: &'a str,
}

impl<'a> Halves<'a> {
    /// Divides `b3/s23`, `b3s23`, `s23/b3` or `23/3`. As in Golly, one of the letters is enough.
    fn of(text: &'a str) -> Option<Self> {
        let second_letter = text.get(1..).and_then(|rest| rest.find(['b', 's']));
        let (first, second) = if let Some(parts) = text.split_once(['/', '_']) {
            parts
        } else if let Some(place) = second_letter {
            text.split_at(place + 1)
        } else if text.starts_with(['b', 's']) {
            (text, "")
        } else {
            return None;
        };
        // With no letter at all, survival comes first.
        let is_birth_first = first.starts_with('b') || second.starts_with('s');
        let birth = if is_birth_first { first } else { second };
        let survival = if is_birth_first { second } else { first };
        Some(Self {
            birth: birth.strip_prefix('b').unwrap_or(birth),
            survival: survival.strip_prefix('s').unwrap_or(survival),
        })
    }

    /// Hensel's letters only ever follow a count, which tells them from the letters of a name.
    fn start_with_counts(&self) -> bool {
        let starts_with_count = |half: &str| half.chars().next().is_none_or(|c| c.is_ascii_digit());
        starts_with_count(self.birth) && starts_with_count(self.survival)
    }

    /// An error is the cause, in words.
    fn rule(&self) -> Result<Rule, String> {
        let mut lives = [false; BLOCKS as usize];
        for (half, is_alive) in [(self.birth, false), (self.survival, true)] {
            for transition in read_half(half, is_alive)? {
                for block in transition.blocks() {
                    lives[usize::from(block)] = true;
                }
            }
        }
        Ok(Rule::from_fn(|block| lives[usize::from(block)]))
    }
}

fn letter_of_half(is_alive: bool) -> char {
    if is_alive { 'S' } else { 'B' }
}

/// What a half says about one count of neighbours.
struct Mention {
    /// Whether the count is meant with all its letters but these. If not, it is meant with only these.
    excludes: bool,
    letters: String,
}

/// Fails unless a count has this letter.
fn check_letter(letter: char, is_alive: bool, count: u32) -> Result<(), String> {
    let of_count = transitions(is_alive, count);
    let valid: String = of_count.iter().filter_map(|one| one.letter).collect();
    if valid.contains(letter) {
        return Ok(());
    }
    let place = format!("{}{count}", letter_of_half(is_alive));
    let shown = excerpt(&letter.to_string());
    Err(match letter {
        '-' => format!("a minus sign must come straight after its count, as in {place}-c"),
        _ if valid.is_empty() => format!("`{shown}` cannot follow {place}, which has no letters"),
        _ => format!("`{shown}` is not a letter of {place}, whose letters are {valid}"),
    })
}

/// The transitions that a half such as `2-i34q` lists. As in Golly, a count may come several times.
fn read_half(half: &str, is_alive: bool) -> Result<Vec<Transition>, String> {
    let mut mentions: [Option<Mention>; 9] = Default::default();
    let mut characters = half.chars().peekable();
    while let Some(digit) = characters.next() {
        let Some(count) = digit.to_digit(10) else {
            let shown = excerpt(&digit.to_string());
            return Err(format!("`{shown}` must follow a count of neighbours"));
        };
        let Some(mention) = mentions.get_mut(count as usize) else {
            return Err("neighbour counts run from 0 to 8".into());
        };
        let has_minus = characters.next_if_eq(&'-').is_some();
        let mut letters = String::new();
        while let Some(letter) = characters.next_if(|c| !c.is_ascii_digit()) {
            check_letter(letter, is_alive, count)?;
            letters.push(letter);
        }
        let excludes = has_minus || letters.is_empty();
        match mention {
            None => *mention = Some(Mention { excludes, letters }),
            Some(earlier) if earlier.excludes == excludes || letters.is_empty() => {
                earlier.letters.push_str(&letters);
            }
            Some(_) => {
                let half = letter_of_half(is_alive);
                return Err(format!("{half}{count} is given twice, in ways that differ"));
            }
        }
    }

    let mut listed = Vec::new();
    for (mention, count) in mentions.iter().zip(0..) {
        let Some(Mention { excludes, letters }) = mention else {
            continue;
        };
        for transition in transitions(is_alive, count) {
            let is_named = transition.letter.is_some_and(|one| letters.contains(one));
            if is_named != *excludes {
                listed.push(transition);
            }
        }
    }
    Ok(listed)
}

/// The refusal of a rule in lower case that belongs to another family, if that can be told.
fn other_family(text: &str) -> Option<&'static str> {
    /// The shortest rule in Golly's MAP notation has this many characters.
    const SHORTEST_MAP: usize = 9;

    let has_count_after = |letter: char| {
        let rest = text.strip_prefix(letter);
        rest.is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    let is_notation = Halves::of(text).is_some_and(|halves| halves.start_with_counts());
    if text.starts_with("map") && text.len() >= SHORTEST_MAP && !text.ends_with("life") {
        Some("MAP rules, which need not be isotropic, are not supported")
    } else if text.matches('/').count() == 2 || has_count_after('g') {
        Some("Generations rules, with more than two states, are not supported")
    } else if text.matches(',').count() >= 3 || has_count_after('r') {
        Some(
            "Larger than Life rules, whose range goes past the eight neighbours, are not supported",
        )
    } else if has_count_after('w') {
        Some("Wolfram's one-dimensional rules are not supported")
    } else if is_notation && text.ends_with(['h', 'v']) {
        Some("hexagonal and von Neumann neighbourhoods are not supported")
    } else {
        None
    }
}

/// The refusal of a name in lower case that no known rule has.
fn unknown_name(name: &str) -> String {
    match nearest_name(name) {
        Some(nearest) => format!("the name is unknown (did you mean {nearest}?)"),
        None => "the name is unknown".into(),
    }
}

/// Reads a rule in lower case and without spaces. An error is the cause, in words.
fn read(text: &str) -> Result<Rule, String> {
    let text = notation_of(text).unwrap_or(text);
    if let Some(cause) = other_family(text) {
        return Err(cause.into());
    }
    let mut words = text.split(|c: char| !c.is_alphabetic());
    let may_be_name = !text.contains('/') && words.any(|letters| letters.len() > 2);
    let rule = match Halves::of(text) {
        Some(halves) if halves.start_with_counts() || !may_be_name => halves.rule()?,
        _ if may_be_name => return Err(unknown_name(text)),
        _ => return Err("this is not a two-state birth and survival rule".into()),
    };
    if rule.next(0) {
        return Err("B0 rules fill the whole plane and are not supported".into());
    }
    Ok(rule)
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Error> {
        let text: String = written.to_lowercase().split_whitespace().collect();
        read(&text).map_err(|cause| {
            let written = excerpt(written);
            Error::Options(format!(
                "rule {written}: {cause}; write the rule in B/S notation, such as B3/S23 (Life) or B3/S2-i34q"
            ))
        })
    }
}

/// Writes one count of a half, unless no cell lives by it. As in Golly, the letters that are left out are written only
/// if that is shorter.
fn write_count(rule: &Rule, is_alive: bool, count: u32, f: &mut fmt::Formatter) -> fmt::Result {
    let (living, dying): (Vec<_>, Vec<_>) = transitions(is_alive, count)
        .into_iter()
        .partition(|transition| rule.next(transition.example));
    let letters = |list: &[Transition]| String::from_iter(list.iter().filter_map(|one| one.letter));
    if living.is_empty() {
        Ok(())
    } else if dying.is_empty() {
        write!(f, "{count}")
    } else if dying.len() + 1 < living.len() {
        write!(f, "{count}-{}", letters(&dying))
    } else {
        write!(f, "{count}{}", letters(&living))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (heading, is_alive) in [("B", false), ("/S", true)] {
            f.write_str(heading)?;
            for count in 0..=8 {
                write_count(self, is_alive, count, f)?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

stored_as_text!(Rule);
