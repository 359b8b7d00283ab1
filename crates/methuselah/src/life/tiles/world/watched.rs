use crate::life::tiles::tile::Rows;
use crate::pattern::Rect;

/// The tiles that can be watched are the world's first, so these lists go by a tile's index.
#[derive(Clone, Default)]
pub(super) struct Watch {
    /// The watched cells that have not been reported.
    pub waiting: Vec<Rows>,
    /// Every step adds its two generations to these.
    pub alive: Vec<Rows>,
    pub area: Option<Rect>,
}

impl Watch {
    pub fn clear(&mut self) {
        self.waiting.clear();
        self.alive.clear();
        self.area = None;
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.waiting.clone_from(&other.waiting);
        self.alive.clone_from(&other.alive);
        self.area = other.area;
    }
}
