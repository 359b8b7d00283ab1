use super::super::objects::{Object, Shape};
use super::super::population::Cursor;
use super::super::setup::{Part, Setup};
use super::super::tuning::Pace;
use super::site::Site;
use crate::pattern::Cell;
use crate::search::rng::Rng;
use std::borrow::Cow;
use std::ops::Range;

/// What one child adds to its parent. It lies in the room, touches the front, and has period 1 or 2.
#[derive(Clone, Debug)]
pub enum Change {
    Object(Object),
    /// A shape and its corner, which is quicker to make and to preview.
    Placed(Shape, Cell),
}

impl Change {
    pub fn object(&self) -> Cow<'_, Object> {
        match self {
            Self::Object(object) => Cow::Borrowed(object),
            Self::Placed(shape, corner) => Cow::Owned(shape.at(*corner)),
        }
    }
}

/// One parent's late changes, in a fixed order and without repeats.
pub trait ChangeList: Part {
    /// Those with the `numbers`, as far as there are any. The `cursor` is as the call for the numbers just before
    /// them left it, perhaps in another process. The same numbers may be asked for again after a stop.
    fn take(&self, numbers: Range<usize>, cursor: &mut Cursor, site: &Site, setup: Setup) -> Vec<Change>;

    /// About how much memory it holds.
    fn bytes(&self) -> usize;
}

/// Makes a parent's list. The random stream is that parent's own.
pub type ChangeKind = fn(&Site, Pace, Rng, Setup) -> Box<dyn ChangeList>;
