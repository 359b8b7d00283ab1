//! Reads coordinates that have no heading. Titles, settings and their count may stand above them.

use super::super::draft::Draft;
use super::super::values::{is_spreadsheet_error, state, whole_number};
use super::pairs::{Pair, are_coordinates};
use super::rows::{Row, fields, words};
use crate::error::{Error, excerpt};

/// What each row of the list has.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Pair,
    PairAndState,
}

impl Shape {
    fn of(row: &Row) -> Option<Self> {
        let mut words = words(row.text);
        whole_number(words.next()?)?;
        whole_number(words.next()?)?;
        match (words.next(), words.next()) {
            (None, _) => Some(Self::Pair),
            (Some(third), None) if state(third).is_some() => Some(Self::PairAndState),
            _ => None,
        }
    }

    fn commonest_in(rows: &[Row]) -> Self {
        let count = |shape: Self| rows.iter().filter(|row| shape.fits(row)).count();
        if count(Self::PairAndState) > count(Self::Pair) {
            Self::PairAndState
        } else {
            Self::Pair
        }
    }

    fn fits(self, row: &Row) -> bool {
        Self::of(row) == Some(self)
    }

    fn field_count(self) -> usize {
        match self {
            Self::Pair => 2,
            Self::PairAndState => 3,
        }
    }
}

/// The number of a row that has nothing else.
fn lone_number(row: &Row) -> Option<i64> {
    whole_number(row.text.trim_end_matches([',', ';']))
}

fn first_pair_of(row: &Row) -> Result<Pair, Error> {
    let mut words = words(row.text);
    let x = words.next().unwrap_or_default();
    let y = words.next().unwrap_or_default();
    row.pair(x, y)
}

/// The rows of a text, divided into the list and what stands above it.
struct List<'a> {
    shape: Shape,
    above: &'a [Row<'a>],
    rows: &'a [Row<'a>],
    /// Whether the last line above is the count of the rows, which shows where the list begins.
    is_counted: bool,
}

impl<'a> List<'a> {
    fn within(all: &'a [Row<'a>]) -> Option<Self> {
        /// Above a count, this many settings may look like pairs, as the size of the board does.
        const MOST_SETTINGS: usize = 2;

        let shape = Shape::commonest_in(all);
        let first_pair = all.iter().position(|row| shape.fits(row))?;
        let is_count = |&place: &usize| {
            let rows_below = (all.len() - 1 - place) as i64;
            rows_below > 0 && lone_number(&all[place]) == Some(rows_below)
        };
        let has_few_pairs_above = |&place: &usize| {
            all[..place].iter().filter(|row| shape.fits(row)).count() <= MOST_SETTINGS
        };
        let count_place = (0..all.len()).rfind(is_count).filter(has_few_pairs_above);
        let (above, rows) = all.split_at(count_place.map_or(first_pair, |place| place + 1));
        Some(Self {
            shape,
            above,
            rows,
            is_counted: count_place.is_some(),
        })
    }

    /// Whether the rows are more likely those of a grid of 0 and 1. `sound` has the pairs of the rows
    /// that fit the shape.
    fn is_like_a_grid(&self, sound: &[Pair]) -> bool {
        let is_mostly_other = 2 * sound.len() < self.rows.len();
        let is_row_of_cells =
            |word: &str| word.len() > 1 && word.starts_with('0') && !word.contains('.');
        let mut all_words = self.rows.iter().flat_map(|row| words(row.text));
        let has_rows_of_cells = all_words.any(is_row_of_cells);

        let is_three_wide = self.shape == Shape::PairAndState && sound.iter().all(Pair::is_binary);
        let is_two_wide_with_labels = self.shape == Shape::PairAndState
            && sound.iter().all(|pair| matches!(pair.y, 0 | 1))
            && sound.is_sorted_by(|a, b| a.x.checked_add(1) == Some(b.x));
        is_mostly_other || has_rows_of_cells || is_three_wide || is_two_wide_with_labels
    }

    /// The line just above the list, if that might be its first row.
    fn doubtful_title(&self) -> Option<&Row<'a>> {
        self.above.last().filter(|_| !self.is_counted)
    }

    /// Whether a line above the first pair is a damaged pair, and not a title or a setting.
    fn is_damaged_pair(&self, line: &str) -> bool {
        let is_name = |word: &str| {
            let lower = word.to_ascii_lowercase();
            let is_missing_value = matches!(lower.as_str(), "nan" | "null" | "none" | "inf");
            word.starts_with(char::is_alphabetic) && word.len() > 2 && !is_missing_value
        };
        let is_setting = line.contains(['=', ':', '×']) || words(line).any(is_name);
        let is_number = |word: &str| word.parse::<f64>().is_ok() || is_spreadsheet_error(word);
        let word_count = words(line).count();
        let has_every_field = word_count == self.shape.field_count();
        let has_empty_field = word_count + 1 == self.shape.field_count()
            && line.contains([',', ';'])
            && fields(line, None).len() == 1;
        !is_setting && words(line).any(is_number) && (has_every_field || has_empty_field)
    }

    /// Fails at the first damaged row.
    fn live_pairs(&self) -> Result<Vec<Pair>, Error> {
        let field_count = self.shape.field_count();
        let title = self.doubtful_title();
        let damaged_first = title.filter(|row| self.is_damaged_pair(row.text));
        let mut pairs = Vec::new();
        for row in damaged_first.into_iter().chain(self.rows) {
            let pair = first_pair_of(row)?;
            if words(row.text).count() != field_count {
                return Err(row.error(&format!(
                    "this line does not have {field_count} fields, as the other lines do; correct it"
                )));
            }
            let is_alive = match words(row.text).nth(2) {
                Some(state) => row.is_alive(state)?,
                None => true,
            };
            if is_alive {
                pairs.push(pair);
            }
        }
        Ok(pairs)
    }

    /// Checks what may be wrong with the start of a list that no count confirms.
    fn check_start(&self, sound: &[Pair], draft: &mut Draft) -> Result<(), Error> {
        if let Some(row) = self.above.iter().rfind(|row| lone_number(row).is_some()) {
            return Err(row.error(&format!(
                "{} is not the count of the {} coordinates below, so some cells may be missing; if \
                 no cell is missing, remove this line",
                excerpt(row.text),
                self.rows.len()
            )));
        }
        if let Some(title) = self.doubtful_title()
            && title.text.contains([',', ';'])
            && words(title.text).count() == self.shape.field_count()
            && title.has_number()
        {
            draft.warn(&format!(
                "line {} was taken for a title; if it is meant to be a cell, correct it",
                title.line
            ));
        }
        let first = sound[0];
        let is_inside_first =
            |pair: &Pair| (0..first.x).contains(&pair.x) && (0..first.y).contains(&pair.y);
        if self.shape == Shape::Pair && sound.len() > 2 && sound[1..].iter().all(is_inside_first) {
            draft.warn(&format!(
                "line {} was read as a cell; if it is the size of the board, remove it",
                first.line
            ));
        }
        Ok(())
    }
}

/// The live cells. Gives `None` if the rows are not a list of coordinates.
pub(super) fn read(rows: &[Row], draft: &mut Draft) -> Result<Option<Vec<Pair>>, Error> {
    let Some(list) = List::within(rows) else {
        return Ok(None);
    };
    let sound_rows = list.rows.iter().filter(|row| list.shape.fits(row));
    let sound: Vec<Pair> = sound_rows.map(first_pair_of).collect::<Result<_, _>>()?;
    if list.is_like_a_grid(&sound) || !are_coordinates(&sound, draft) {
        return Ok(None);
    }
    let pairs = list.live_pairs()?;
    if !list.is_counted {
        list.check_start(&sound, draft)?;
    }
    Ok(Some(pairs))
}
