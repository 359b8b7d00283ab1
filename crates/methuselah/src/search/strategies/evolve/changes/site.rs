use super::super::objects::{Object, Room, hash};
use crate::pattern::{Cell, Rect};
use crate::search::rng::Rng;
use crate::search::symmetry::Frame;

/// Where a parent's children may differ from it.
pub struct Site {
    pub frame: Frame,
    pub room: Room,
    /// The part of the box where activity arrives. A list that is to be previewed keeps to it.
    pub focus: Rect,
    /// The cells of the room there that activity is about to touch.
    pub front: Vec<Cell>,
    /// How many more the pattern may have.
    pub spare_cells: usize,
}

/// A cell in the middle of the largest cluster.
fn middle_of(cells: &[Cell]) -> Option<Cell> {
    const CLUSTER: i64 = 10;
    let spread =
        |&cell: &Cell| cells.iter().map(|&other| Rect::at(cell).distance(Rect::at(other)).min(CLUSTER)).sum::<i64>();
    cells.iter().copied().min_by_key(spread)
}

impl Site {
    /// The focus has sides of at most `focus_side`. Where the box is wider, it lies round the thickest of the `front`.
    pub fn new(frame: Frame, room: Room, mut front: Vec<Cell>, spare_cells: usize, focus_side: i64) -> Self {
        let area = frame.area;
        let is_wide = area.width().max(area.height()) > focus_side;
        let middle = is_wide.then(|| middle_of(&front)).flatten().unwrap_or(area.corner());
        let along = |first, side, middle: i64| {
            if side > focus_side { (middle - focus_side / 2, focus_side) } else { (first, side) }
        };
        let (left, width) = along(area.left, area.width(), middle.0);
        let (top, height) = along(area.top, area.height(), middle.1);
        let focus = Rect::new((left, top), width, height);
        front.retain(|&cell| focus.contains(cell));
        Self { frame, room, focus, front, spare_cells }
    }

    pub fn fits(&self, object: &Object, (across, down): Cell) -> bool {
        object.envelope().all(|(x, y)| self.room.contains((x + across, y + down)))
    }

    /// Each way for one of the objects to fit the room and touch the front, by its index and offset, in a random order.
    pub fn placements(&self, objects: &[Object], rng: &mut Rng) -> Vec<(usize, Cell)> {
        let mut placements = Vec::new();
        for (index, object) in objects.iter().enumerate().filter(|(_, object)| object.cells.len() <= self.spare_cells) {
            let first = placements.len();
            let offsets =
                self.front.iter().flat_map(|&(x, y)| object.envelope().map(move |cell| (x - cell.0, y - cell.1)));
            placements.extend(offsets.filter(|&offset| self.fits(object, offset)).map(|offset| (index, offset)));
            placements[first..].sort_unstable();
        }
        placements.dedup();
        rng.shuffle(&mut placements);
        placements
    }

    /// The object with its images, if they keep to the cell limit, and each lies in the room clear of the others.
    pub fn with_images(&self, object: Object) -> Option<Object> {
        let mut whole = object.clone();
        if self.frame.symmetry.order() > 1 {
            let mut seen = vec![(hash(object.envelope()), hash(object.cells.iter().copied()))];
            for way in 1..self.frame.symmetry.order() {
                let image = object.mapped(|cell| self.frame.images(cell).nth(way).unwrap_or(cell));
                let hashes = (hash(image.envelope()), hash(image.cells.iter().copied()));
                if seen.contains(&hashes) {
                    continue;
                }
                let is_clear = |cell| whole.envelope().all(|other| !Rect::at(cell).grown(2).contains(other));
                if !image.envelope().all(|cell| self.room.contains(cell) && is_clear(cell)) {
                    return None;
                }
                seen.push(hashes);
                whole.join(&image);
            }
        }
        (whole.cells.len() <= self.spare_cells).then_some(whole)
    }
}
