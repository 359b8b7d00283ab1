//! Where a file's cells start on a bounded grid.

use crate::pattern::{Cell, Pattern, Rect};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Placement {
    /// The bounding box of the cells is centred.
    #[default]
    Centred,
    /// This board is centred with its dead margins, as Golly centres the box in an RLE header.
    Board(Rect),
    /// This board is centred, although its RLE header gives no size.
    Sizeless(Rect),
    /// The file gives Golly's coordinates, and the cells must fit there.
    Fixed,
    /// The cells are fixed by a line that Golly would ignore.
    FixedUnlikeGolly,
    /// The file gives Golly's coordinates, but it may have been meant for the plane.
    Preferred,
    /// The file lists coordinates, most likely from the top-left cell of a program's own grid.
    Listed,
}

/// Cells in their place on a grid, which they may still not fit.
pub(super) struct Placed {
    pub pattern: Pattern,
    /// A doubt about that place.
    pub warning: Option<&'static str>,
}

const SIZELESS: &str = "the header gives no size, so the pattern was centred; Golly would put it in the \
                        grid's top-left corner";
const UNLIKE_GOLLY: &str = "the pattern was placed by its #CXRLE Pos line, but Golly ignores that \
    line unless it comes first";
const FROM_CORNER: &str = "the coordinates were counted from 0 at the grid's top-left cell";
const FROM_CENTRE: &str = "the coordinates were counted from the grid's centre, as in Golly";
const CENTRED_INSTEAD: &str = "the pattern would not fit the grid with its margins or at its own \
                               coordinates, so its cells were centred";

impl Placement {
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::Fixed | Self::FixedUnlikeGolly)
    }

    pub fn place(self, cells: &Pattern, grid: Rect) -> Placed {
        let placed = |pattern, warning| Placed { pattern, warning };
        let if_it_fits = |offset: Cell, warning| {
            let moved = cells.moved(offset);
            let fits = moved.bounds().is_none_or(|bounds| grid.encloses(bounds));
            fits.then(|| placed(moved, warning))
        };
        let centring = |board: Rect| Rect::centred(board.width(), board.height()).corner();
        let as_meant = match self {
            Self::Centred => Some(placed(cells.centred(), None)),
            Self::Board(board) => if_it_fits(centring(board), None),
            Self::Sizeless(board) => if_it_fits(centring(board), Some(SIZELESS)),
            Self::Fixed => Some(placed(cells.clone(), None)),
            Self::FixedUnlikeGolly => Some(placed(cells.clone(), Some(UNLIKE_GOLLY))),
            Self::Preferred => if_it_fits((0, 0), None),
            Self::Listed => if_it_fits(grid.corner(), Some(FROM_CORNER))
                .or_else(|| if_it_fits((0, 0), Some(FROM_CENTRE))),
        };
        as_meant.unwrap_or_else(|| placed(cells.centred(), Some(CENTRED_INSTEAD)))
    }
}
