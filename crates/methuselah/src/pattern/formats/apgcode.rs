//! Reads and writes apgcodes, which are Catagolue's names for objects, such as `xq4_153` for the glider.
//!
//! After the underscore, a code draws its object in strips that are five cells high. Each of the
//! characters `0` to `v` is one column of a strip, as a number in base 32 whose lowest bit is the top
//! cell. `w` is two blank columns, and `x` is three. `y` and the character after it are 4 to 39 blank
//! columns. `z` begins the next strip.

use super::draft::{Draft, lines};
use crate::error::{Error, excerpt};
use crate::pattern::Pattern;

const STRIP_HEIGHT: i64 = 5;
/// The characters `0` to `z` are the digits of this base.
const BASE: u32 = 36;
/// A `y` stands for at least this many blank columns.
const FEWEST_BLANKS_OF_Y: usize = 4;
const MOST_BLANKS_OF_Y: usize = FEWEST_BLANKS_OF_Y + BASE as usize - 1;

#[derive(Default)]
struct Code<'a> {
    /// The letters at the start, such as `xs` for a still life.
    kind: &'a str,
    /// What follows the first underscore.
    drawing: &'a str,
}

impl<'a> Code<'a> {
    fn of(word: &'a str) -> Option<Self> {
        let (prefix, drawing) = word.split_once('_')?;
        let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
        let has_number = kind != prefix;
        let is_known = match kind {
            "ov" | "zz" => true,
            "xs" | "xp" | "xq" | "yl" | "methuselah" | "messless" | "megasized" => has_number,
            _ => false,
        };
        is_known.then_some(Self { kind, drawing })
    }
}

pub(super) fn is_code(word: &str) -> bool {
    Code::of(word).is_some()
}

pub(super) fn decode(word: &str, draft: &mut Draft) -> Result<(), String> {
    let Code { kind, drawing } = Code::of(word).unwrap_or_default();
    if !kind.starts_with('x') {
        return Err(format!(
            "an apgcode that starts with {kind} is only a label, and encodes no cells; use the \
             pattern's RLE"
        ));
    }
    let damaged = || format!("the apgcode {} is damaged or cut short", excerpt(word));
    let value = |c: Option<char>| c.and_then(|c| c.to_digit(BASE)).ok_or_else(damaged);
    let mut chars = drawing.chars();
    let mut x = 0;
    let mut strip_top = 0;
    while let Some(c) = chars.next() {
        match c.to_ascii_lowercase() {
            'w' => x += 2,
            'x' => x += 3,
            'y' => x += FEWEST_BLANKS_OF_Y as i64 + i64::from(value(chars.next())?),
            'z' => {
                x = 0;
                strip_top += STRIP_HEIGHT;
            }
            _ => {
                let column = value(Some(c))?;
                for row in (0..STRIP_HEIGHT).filter(|row| column >> row & 1 == 1) {
                    draft.add((x, strip_top + row))?;
                }
                x += 1;
            }
        }
    }
    // The number of a still life is its population.
    let is_miscounted = kind == "xs" && !word.starts_with(&format!("xs{}_", draft.cells.len()));
    if drawing.is_empty() || is_miscounted {
        return Err(damaged());
    }
    Ok(())
}

/// Reads a text that has one code, and otherwise only comments.
pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), Error> {
    let mut content = lines(text).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    if let Some((number, code)) = content.next() {
        decode(code, draft).map_err(|cause| Error::at_line(number, cause))?;
    }
    if let Some((number, _)) = content.next() {
        let cause = "more text follows the apgcode; put each code in a file of its own";
        return Err(Error::at_line(number, cause));
    }
    Ok(())
}

fn digit(value: usize) -> char {
    char::from_digit(value as u32, BASE).expect("a column or a count of blanks is one digit")
}

fn encode_blanks(mut blanks: usize, text: &mut String) {
    while blanks > MOST_BLANKS_OF_Y {
        text.push_str("yz");
        blanks -= MOST_BLANKS_OF_Y;
    }
    match blanks {
        0 => {}
        1 => text.push('0'),
        2 => text.push('w'),
        3 => text.push('x'),
        _ => text.extend(['y', digit(blanks - FEWEST_BLANKS_OF_Y)]),
    }
}

/// The part of a code after the underscore, for a small pattern as it stands.
pub(crate) fn encode(pattern: &Pattern) -> String {
    let strip_count = pattern.height().div_ceil(STRIP_HEIGHT as u64) as usize;
    let mut strips = vec![vec![0; pattern.width() as usize]; strip_count];
    for (x, y) in pattern.placed((0, 0)).iter() {
        strips[(y / STRIP_HEIGHT) as usize][x as usize] |= 1 << (y % STRIP_HEIGHT);
    }
    let mut text = String::new();
    for (place, columns) in strips.iter().enumerate() {
        if place > 0 {
            text.push('z');
        }
        // Blank columns at the end of a strip are left out.
        let mut blanks = 0;
        for &column in columns {
            if column == 0 {
                blanks += 1;
                continue;
            }
            encode_blanks(blanks, &mut text);
            blanks = 0;
            text.push(digit(column));
        }
    }
    text
}
