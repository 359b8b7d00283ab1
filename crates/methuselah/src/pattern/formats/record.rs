//! A pattern with named fields beside it, as in an object of JSON or in a row of a table.

use super::draft::{Draft, MAX_COORDINATE, Placement, too_far};
use super::values::whole_number;
use crate::error::{Error, excerpt};
use crate::pattern::{Cell, Rect};

pub(super) struct Record {
    /// The text of the pattern itself, which is most often bare RLE.
    pub pattern: String,
    pub name: Option<String>,
    pub rule: Option<String>,
    pub universe: Option<String>,
    /// The fields `x` and `y`.
    pub position: Option<Cell>,
    /// Whether there is a field `fitness`, as in a run's `population.csv`.
    pub has_fitness: bool,
}

/// Reads the text of the field `x` or `y`, which has the `name`.
pub(super) fn coordinate(name: &str, text: &str, line: usize) -> Result<i64, Error> {
    whole_number(text).ok_or_else(|| {
        let cause = match text {
            "" => format!("{name} is empty"),
            _ => format!("{name} is `{}`", excerpt(text)),
        };
        let remedy =
            "the position needs two whole numbers, so correct it, or leave out both x and y";
        Error::at_line(line, format!("{cause}; {remedy}"))
    })
}

impl Record {
    /// Gives the draft what it needs before the pattern's text is read. That text may name another
    /// rule or name, which then holds.
    pub fn prepare(&self, draft: &mut Draft) -> Result<(), Error> {
        if let Some(rule) = &self.rule {
            draft.set_rule(rule, draft.lines_before + 1)?;
        }
        draft.name.clone_from(&self.name);
        Ok(())
    }

    /// Puts the cells that have been read in the record's universe, and in their place.
    pub fn place(&self, draft: &mut Draft) -> Result<(), Error> {
        let line = draft.lines_before + 1;
        if let Some(universe) = &self.universe {
            draft.set_universe(universe, line)?;
        }
        let Some((x, y)) = self.position else {
            return Ok(());
        };
        if draft.placement.is_fixed() {
            return Ok(());
        }
        // This program writes the position as x and y, beside a universe or a fitness. Others may
        // mean the size by them, as the header of RLE does.
        let is_ours = self.universe.is_some() || self.has_fitness;
        let size = Rect::around(&draft.cells).map(|bounds| (bounds.width(), bounds.height()));
        if !is_ours && size == Some((x, y)) {
            return Ok(());
        }
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u64 {
            return Err(Error::at_line(line, too_far()));
        }
        for (column, row) in std::mem::take(&mut draft.cells) {
            draft.add_on_line((column + x, row + y), line)?;
        }
        draft.placement = if is_ours {
            Placement::Fixed
        } else {
            Placement::Preferred
        };
        Ok(())
    }
}
