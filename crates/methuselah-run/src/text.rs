//! Numbers and users' text, in the forms in which they are shown.

use serde::{Deserialize, Serialize, Serializer};
use std::fmt::{self, Display};

/// Text from a file or a network, made safe to show. Each character that could steer a terminal or
/// break XML becomes a question mark.
pub fn plain(text: impl Display) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.to_string().replace(is_unsafe, "?")
}

fn noun_for(number: u64, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{noun}{ending}")
}

/// A number with its noun, such as "1 cell" or "1,103 generations".
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {}", with_separators(number), noun_for(number, noun))
}

/// As [`count`], but in plain digits, for a line that a program may read.
pub fn count_in_digits(number: u64, noun: &str) -> String {
    format!("{number} {}", noun_for(number, noun))
}

/// A whole number with commas between its thousands, such as 52,514.
pub fn with_separators(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_separators(number / 1000), number % 1000),
    }
}

/// A fraction as a percentage with one decimal. It is rounded down, so that only the whole is 100%.
pub(crate) fn percent(fraction: f64) -> String {
    let tenths = (fraction * 1000.0).floor();
    format!("{:.1}%", tenths / 10.0)
}

/// A time in its two largest units, such as "3 min 20 s" or "2 d 5 h". One under a minute is
/// written as "4.2 s", and one that would then be "0.0 s" as "0.015 s".
pub fn duration(seconds: f64) -> String {
    let whole_seconds = seconds as u64;
    let minutes = whole_seconds / 60;
    let hours = minutes / 60;
    let days = hours / 24;
    if days > 0 {
        format!("{days} d {} h", hours % 24)
    } else if hours > 0 {
        format!("{hours} h {} min", minutes % 60)
    } else if minutes > 0 {
        format!("{minutes} min {} s", whole_seconds % 60)
    } else if seconds < 0.05 {
        format!("{seconds:.3} s")
    } else {
        format!("{seconds:.1} s")
    }
}

/// The number of evaluations in a second. A time under a millisecond counts as a millisecond.
pub fn rate(evaluations: u64, seconds: f64) -> u64 {
    (evaluations as f64 / seconds.max(0.001)).round() as u64
}

/// A user's text for a cell of a spreadsheet. Text that a spreadsheet would run as a formula gets
/// an apostrophe in front, which keeps it text.
pub fn spreadsheet_text(text: &str) -> String {
    let text = plain(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}

/// The rows as lines of text whose columns line up. The first `left_aligned` columns are aligned
/// to the left, and the others to the right.
pub fn table(rows: &[Vec<String>], left_aligned: usize) -> String {
    let widths = column_widths(rows);
    let mut text = String::new();
    for row in rows {
        let mut cells = Vec::new();
        for (column, cell) in row.iter().enumerate() {
            let width = widths[column];
            if column < left_aligned {
                cells.push(format!("{cell:<width$}"));
            } else {
                cells.push(format!("{cell:>width$}"));
            }
        }
        text += &cells.join("  ");
        text.push('\n');
    }
    text
}

/// The number of characters in the longest cell of each column. Rows may differ in length.
fn column_widths(rows: &[Vec<String>]) -> Vec<usize> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; columns];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    widths
}

/// A value as one line of JSON. JSON allows some control characters to stand as they are. Those are
/// escaped too, since a terminal would obey them.
pub fn json_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("results are plain data");
    if !json.contains(char::is_control) {
        return json + "\n";
    }
    let mut line = String::new();
    for character in json.chars() {
        if character.is_control() {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line + "\n"
}

/// A score. Most scores are counts, and so one that is whole is written without a point.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
pub struct Number(pub f64);

impl Number {
    /// Below this, which is just under 2^53, an `f64` holds every whole number exactly.
    const EXACT_LIMIT: f64 = 9e15;

    fn as_whole(self) -> Option<i64> {
        let Self(value) = self;
        let is_whole = value.fract() == 0.0 && value.abs() < Self::EXACT_LIMIT;
        is_whole.then_some(value as i64)
    }

    /// As it is displayed, but with commas between the thousands of a whole number.
    pub fn with_separators(self) -> String {
        match self.as_whole() {
            Some(whole @ 0..) => with_separators(whole.unsigned_abs()),
            Some(whole) => format!("-{}", with_separators(whole.unsigned_abs())),
            None => self.to_string(),
        }
    }
}

/// Files get the exact value.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(value) = *self;
        match self.as_whole() {
            Some(whole) => serializer.serialize_i64(whole),
            None => serializer.serialize_f64(value),
        }
    }
}

/// People get about seven significant figures, with an exponent if the value is very small or large.
impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(whole) = self.as_whole() {
            return whole.fmt(f);
        }
        let Self(value) = *self;
        if !(1e-4..1e15).contains(&value.abs()) {
            return f.pad(&format!("{value:.6e}"));
        }
        let exponent = value.abs().log10().floor() as i64;
        let decimals = (6 - exponent).max(1) as usize;
        let text = format!("{value:.decimals$}");
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::duration;

    #[test]
    fn a_short_time_is_not_written_as_none() {
        assert_eq!(duration(0.015), "0.015 s");
        assert_eq!(duration(4.24), "4.2 s");
    }
}
