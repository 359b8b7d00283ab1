//! Live cells as pairs of numbers, as programs print them.

use super::draft::{Draft, Placement, lines};
use crate::error::Error;
use crate::pattern::Cell;

/// A pair, with the number of its line.
pub(super) type Pair = (usize, Cell);

/// 0 for the name of a column, and 1 for that of a row.
pub(super) fn axis(name: &str) -> Option<usize> {
    let names = [["x", "col", "column"], ["y", "row", "line"]];
    names.iter().position(|names| names.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// Also as numpy and spreadsheets write one, such as `3.` or `3.0e+00`.
pub(super) fn whole_number(text: &str) -> Option<i64> {
    let exact = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    text.parse().ok().or_else(|| text.parse().ok().filter(exact).map(|number| number as i64))
}

/// Whether unnamed pairs are coordinates, and not a grid that is two cells wide.
pub(super) fn are_coordinates(pairs: &[Pair], draft: &mut Draft) -> bool {
    let is_binary = pairs.iter().all(|&(_, (x, y))| (0..=1).contains(&(x | y)));
    let is_repeated = |place: usize| pairs[..place].iter().any(|earlier| earlier.1 == pairs[place].1);
    if is_binary && (3..=4).contains(&pairs.len()) && !(1..pairs.len()).any(is_repeated) {
        draft
            .warn("these pairs of 0 and 1 were read as the rows of a grid; if they are coordinates, name them x and y");
    }
    !is_binary
}

pub(super) fn add(pairs: &[Pair], draft: &mut Draft) -> Result<(), Error> {
    draft.placement = Placement::Listed;
    pairs.iter().try_for_each(|&(line, cell)| draft.add(cell).map_err(|cause| Error::at_line(line, cause)))
}

fn fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split([' ', '\t', ',', ';', '|'])
        .map(|field| field.trim_matches(['"', '\'']))
        .filter(|field| !field.is_empty())
}

/// Reads a pair from each line, under any titles, names of columns and count. Returns false, and reads nothing, if the
/// text is something else.
pub(super) fn read_lines(text: &str, draft: &mut Draft) -> Result<bool, Error> {
    let (mut pairs, mut axes, mut count) = (Vec::new(), Vec::new(), None);
    for (number, line) in lines(text).filter(|(_, line)| fields(line).next().is_some()) {
        let numbers: Option<Vec<i64>> = fields(line).take(4).map(whole_number).collect();
        match (numbers.as_deref(), line.strip_prefix('#')) {
            // After the names, a third number is the label that pandas gives to each row.
            (Some(&[a, b]), _) => pairs.push((number, if axes == [1, 0] { (b, a) } else { (a, b) })),
            (Some(&[_, a, b]), _) if axes.len() == 2 => {
                pairs.push((number, if axes[0] == 1 { (b, a) } else { (a, b) }))
            }
            // Only the size of the board can stand before the count.
            (Some(&[cells]), _) if count.is_none() && pairs.len() <= 1 => (count, pairs) = (Some(cells), Vec::new()),
            (None, comment) if pairs.is_empty() => {
                let names: Option<Vec<usize>> = fields(comment.unwrap_or(line)).map(axis).collect();
                axes = names.filter(|names| names == &[0, 1] || names == &[1, 0]).unwrap_or(axes);
            }
            (None, Some(_)) => {}
            _ => return Ok(false),
        }
    }
    let is_table = lines(text)
        .any(|(_, line)| fields(line).any(|field| field.len() > 1 && field.starts_with('0') && !field.contains('.')));
    let is_counted = count.is_none_or(|count| count == pairs.len() as i64);
    if pairs.is_empty() || is_table || !is_counted || (axes.is_empty() && !are_coordinates(&pairs, draft)) {
        return Ok(false);
    }
    let (line, (width, height)) = pairs[0];
    let is_inside = |&(_, (x, y)): &Pair| (0..width).contains(&x) && (0..height).contains(&y);
    if axes.is_empty() && count.is_none() && pairs.len() > 2 && pairs[1..].iter().all(is_inside) {
        draft.warn(&format!("line {line} was read as a cell; if it is the size of the board, remove it"));
    }
    add(&pairs, draft).map(|()| true)
}
