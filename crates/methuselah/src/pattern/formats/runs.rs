//! The cell data of RLE: runs such as `3o` (three live cells), `2b` (two dead ones) and `$` (the end
//! of a row), up to a closing `!`.

use super::draft::{Draft, MAX_CELLS, MAX_COORDINATE, too_far, too_many_cells};
use crate::error::excerpt;
use crate::pattern::{Cell, Pattern, Rect};
use std::fmt::Write;

/// The letters `A` to `X` are the states 1 to 24. Each of `p` to `y` before one adds this many more.
const STATES_IN_A_LETTER: u64 = 24;

/// Reads runs across any number of lines. A line may end anywhere, even inside a count.
#[derive(Default)]
pub(super) struct Runs {
    /// Where the first cell of the first row goes.
    pub origin: Cell,
    /// Whether the closing `!` has been read.
    pub is_closed: bool,
    /// The column at which the next run begins, counted from the origin.
    x: i64,
    /// The row of the next run, counted from the origin.
    y: i64,
    /// The length of the longest row, with any dead cells at its end.
    width: i64,
    /// The digits that have been read since the last run.
    count: Option<i64>,
}

/// The state, from 1 to 24, that a capital letter stands for.
fn lettered_state(letter: char) -> Option<u64> {
    matches!(letter, 'A'..='X').then(|| letter as u64 - 'A' as u64 + 1)
}

impl Runs {
    /// Reads a line, and returns what follows the closing `!`.
    pub fn read<'a>(&mut self, line: &'a str, draft: &mut Draft) -> Result<&'a str, String> {
        let mut chars = line.chars();
        while let Some(c) = chars.next() {
            match c {
                '0'..='9' => self.add_digit(c)?,
                'b' | '.' => self.add_cells(false, draft)?,
                'o' => self.add_cells(true, draft)?,
                '$' => self.end_rows()?,
                ' ' | '\t' => {}
                '!' => {
                    if self.count.take().is_some() {
                        draft.warn("as in Golly, a count before the closing `!` was ignored; RLE writes a live cell as o and a dead cell as b");
                    }
                    self.is_closed = true;
                    return Ok(chars.as_str());
                }
                'z' => {
                    self.count = None;
                    draft.warn("as in Golly, the letter z was ignored");
                }
                // Before a capital, such a letter is part of a state. Alone, it is a live cell.
                'p'..='y' => match chars.clone().next().and_then(lettered_state) {
                    Some(low_part) => {
                        chars.next();
                        let state = STATES_IN_A_LETTER * (c as u64 - 'o' as u64) + low_part;
                        self.add_cells(draft.is_alive(state)?, draft)?;
                    }
                    None => self.add_cells(true, draft)?,
                },
                _ => {
                    let Some(state) = lettered_state(c) else {
                        return Err(format!(
                            "`{}` is not RLE; cell data holds counts, b, o, $ and a closing !",
                            excerpt(&c.to_string())
                        ));
                    };
                    self.add_cells(draft.is_alive(state)?, draft)?;
                }
            }
        }
        Ok("")
    }

    fn add_digit(&mut self, digit: char) -> Result<(), String> {
        let count = self.count.unwrap_or(0) * 10 + i64::from(digit as u8 - b'0');
        // The longest run goes from one limit to the other.
        if count > 2 * MAX_COORDINATE {
            return Err(format!("a run count is too large: {}", too_far()));
        }
        self.count = Some(count);
        Ok(())
    }

    fn take_count(&mut self) -> Result<i64, String> {
        match self.count.take() {
            Some(0) => Err("a run count is 0; counts start at 1".into()),
            count => Ok(count.unwrap_or(1)),
        }
    }

    fn add_cells(&mut self, are_alive: bool, draft: &mut Draft) -> Result<(), String> {
        let count = self.take_count()?;
        if are_alive {
            if count > MAX_CELLS as i64 {
                return Err(format!("with a run count of {count}, {}", too_many_cells()));
            }
            let (left, top) = self.origin;
            for x in self.x..self.x + count {
                draft.add((left + x, top + self.y))?;
            }
        }
        self.x += count;
        self.width = self.width.max(self.x);
        self.check_reach()
    }

    fn end_rows(&mut self) -> Result<(), String> {
        self.y += self.take_count()?;
        self.x = 0;
        self.check_reach()
    }

    /// Dead runs add no cells, so they have a limit of their own, which keeps sums from overflowing.
    fn check_reach(&self) -> Result<(), String> {
        if self.x.max(self.y) > 4 * MAX_COORDINATE {
            return Err(too_far());
        }
        Ok(())
    }

    /// Whether any run has been read.
    pub fn has_begun(&self) -> bool {
        self.x > 0 || self.y > 0
    }

    /// All that the runs cover, dead cells included.
    pub fn board(&self) -> Rect {
        let height = self.y + i64::from(self.x > 0);
        Rect::new((0, 0), self.width.max(1), height.max(1))
    }

    /// Refuses data that ends after a count, and warns of data that has no closing `!`.
    pub fn finish(&self, draft: &mut Draft) -> Result<(), String> {
        if self.count.is_some() {
            return Err(
                "the data ends after a count, so it is truncated; get the whole pattern".into(),
            );
        }
        if !self.is_closed {
            draft.warn("the RLE has no closing `!`, so it may be cut short");
        }
        Ok(())
    }
}

/// Writes runs in lines of a limited length. It never breaks a line inside a run.
struct Writer {
    text: String,
    line_length: usize,
    /// The byte at which the last line begins.
    line_start: usize,
}

impl Writer {
    fn put(&mut self, count: i64, tag: char) {
        let run_start = self.text.len();
        match count {
            0 => return,
            1 => {}
            // Most counts have one digit, and this is much quicker than formatting.
            2..=9 => self.text.push(char::from(b'0' + count as u8)),
            _ => write!(self.text, "{count}").expect("a String takes any text"),
        }
        self.text.push(tag);
        if self.text.len() - self.line_start > self.line_length {
            self.text.insert(run_start, '\n');
            self.line_start = run_start + 1;
        }
    }
}

/// The cell data of a pattern, in lines of at most `line_length` characters.
pub(super) fn write(pattern: &Pattern, line_length: usize) -> String {
    let mut writer = Writer {
        text: String::new(),
        line_length,
        line_start: 0,
    };
    let (left, top) = pattern.position();
    let mut next_x = left;
    let mut last_y = top;
    let are_neighbours = |&(x, y): &Cell, next: &Cell| (x + 1, y) == *next;
    for run in pattern.cells().chunk_by(are_neighbours) {
        let (x, y) = run[0];
        if y > last_y {
            writer.put(y - last_y, '$');
            next_x = left;
            last_y = y;
        }
        let length = run.len() as i64;
        writer.put(x - next_x, 'b');
        writer.put(length, 'o');
        next_x = x + length;
    }
    writer.put(1, '!');
    writer.text
}
