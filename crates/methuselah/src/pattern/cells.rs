use super::Rect;
use super::formats::{Draft, rle};
use crate::error::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, str::FromStr, sync::Arc};

/// A column and a row. Rows count downwards.
pub(crate) type Cell = (i64, i64);

/// A set of live cells, each an (x, y) with y growing downwards.
///
/// It parses from bare RLE, which it centres on the origin as Golly does on a grid, and prints as
/// bare RLE. [`PatternFile`](crate::PatternFile) reads whole files in any format.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// Distinct, and in reading order.
    cells: Arc<[Cell]>,
}

/// One of the eight rotations and reflections about the origin.
pub(crate) fn turn((x, y): Cell, way: u64) -> Cell {
    let (x, y) = (if way & 1 == 0 { x } else { -x }, if way & 2 == 0 { y } else { -y });
    if way & 4 == 0 { (x, y) } else { (y, x) }
}

impl Pattern {
    /// Fails past the limits of 4 million cells, or of 10¹² from the origin.
    pub fn new(cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self, Error> {
        let mut draft = Draft::default();
        cells.into_iter().try_for_each(|cell| draft.add(cell)).map_err(Error::Pattern)?;
        Ok(Self::of(draft.cells))
    }

    pub(crate) fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells: Vec<Cell> = cells.into_iter().collect();
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells.dedup();
        Self { cells: cells.into() }
    }

    /// The live cells, in reading order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (i64, i64)> + '_ {
        self.cells.iter().copied()
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.cells.len() as u64
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        Rect::around(&self.cells)
    }

    /// The top-left corner of the bounding box; the origin if there are no cells.
    pub fn position(&self) -> (i64, i64) {
        self.bounds().map_or((0, 0), Rect::corner)
    }

    /// The width of the bounding box.
    pub fn width(&self) -> u64 {
        self.bounds().map_or(0, |bounds| bounds.width() as u64)
    }

    /// The height of the bounding box.
    pub fn height(&self) -> u64 {
        self.bounds().map_or(0, |bounds| bounds.height() as u64)
    }

    pub(crate) fn contains(&self, (x, y): Cell) -> bool {
        self.cells.binary_search_by_key(&(y, x), |&(x, y)| (y, x)).is_ok()
    }

    pub(crate) fn moved(&self, (dx, dy): Cell) -> Self {
        Self { cells: self.cells.iter().map(|&(x, y)| (x + dx, y + dy)).collect() }
    }

    /// With the corner of its bounding box at `corner`.
    pub(crate) fn placed(&self, corner: Cell) -> Self {
        let (left, top) = self.position();
        self.moved((corner.0 - left, corner.1 - top))
    }

    pub(crate) fn centred(&self) -> Self {
        self.placed(self.bounds().map_or((0, 0), |bounds| Rect::centred(bounds.width(), bounds.height()).corner()))
    }

    pub(crate) fn turned(&self, way: u64) -> Self {
        Self::of(self.iter().map(|cell| turn(cell, way)))
    }

    pub(crate) fn flipped(&self, cells: &[Cell]) -> Self {
        let kept = self.iter().filter(|cell| !cells.contains(cell));
        Self::of(kept.chain(cells.iter().copied().filter(|&cell| !self.contains(cell))))
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(rle::read_bare(text)?.centred())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&rle::body(self, usize::MAX))
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} at {:?}", self.position())
    }
}

/// Stored as `[x, y, "bare RLE"]`.
impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (x, y) = self.position();
        (x, y, self.to_string()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (left, top, text) = <(i64, i64, String)>::deserialize(deserializer)?;
        let cells = rle::read_bare(&text).map_err(de::Error::custom)?;
        Self::new(cells.iter().map(|(x, y)| (x.saturating_add(left), y.saturating_add(top)))).map_err(de::Error::custom)
    }
}
