//! Draws one frame of an animation: the cells on a stage, and under that a panel with a caption
//! and the population curve.

use super::camera::{Shot, Stage};
use super::canvas::{Canvas, Line, Rectangle};
use embedded_graphics::text::Alignment;
use methuselah::{Pattern, Universe};
use methuselah_run::stills::{Cell, Extent};

/// The red, green and blue of each colour below.
pub const PALETTE: [[u8; 3]; 7] = [
    [13, 19, 28],
    [24, 33, 46],
    [52, 68, 90],
    [104, 162, 214],
    [255, 209, 102],
    [230, 237, 245],
    [0, 0, 0],
];
const BACKGROUND: u8 = 0;
const PANEL: u8 = 1;
/// For walls, and for the part of the curve that is still to come.
const DIM: u8 = 2;
/// For cells that were alive in the frame before, and for the part of the curve that is past.
const RESTING: u8 = 3;
/// For cells that were not alive in the frame before.
const FRESH: u8 = 4;
const CAPTION: u8 = 5;
/// It is transparent, so that the frame before shows through.
pub const UNCHANGED: u8 = 6;

// These four are in pixels.
const PANEL_HEIGHT: i64 = 60;
const CURVE_HEIGHT: u64 = 32;
const CAPTION_MARGIN: i64 = 8;
const CAPTION_BASELINE: i64 = 17;

/// Each of the `cells`, with a colour that says whether it is among the `earlier` ones.
fn coloured(cells: &Pattern, earlier: &Pattern) -> impl Iterator<Item = (Cell, u8)> {
    // Both patterns are in reading order, so one pass over each finds the cells that they share.
    let mut earlier = earlier.iter().peekable();
    cells.iter().map(move |(x, y)| {
        let comes_before = |&(other_x, other_y): &Cell| (other_y, other_x) < (y, x);
        while earlier.next_if(comes_before).is_some() {}
        let was_alive = earlier.peek() == Some(&(x, y));
        ((x, y), if was_alive { RESTING } else { FRESH })
    })
}

/// What all the frames of an animation share.
pub struct Frame {
    width: i64,
    stage_height: i64,
    universe: Universe,
    last_generation: u64,
    /// Populations at even intervals, from the first generation to the last.
    curve: Vec<u64>,
}

impl Frame {
    pub fn new(width: u16, universe: Universe, last_generation: u64, curve: Vec<u64>) -> Self {
        Self {
            width: width.into(),
            stage_height: i64::from(width) * 3 / 4,
            universe,
            last_generation,
            curve,
        }
    }

    pub fn height(&self) -> u16 {
        (self.stage_height + PANEL_HEIGHT) as u16
    }

    pub fn stage(&self) -> Stage {
        Stage {
            width: self.width as f64,
            height: self.stage_height as f64,
        }
    }

    /// Returns the pixels. `earlier` has the cells of the frame before.
    pub fn draw(&self, generation: u64, cells: &Pattern, earlier: &Pattern, shot: Shot) -> Vec<u8> {
        let mut canvas = self.empty_universe(shot);
        let gap = i64::from(shot.scale >= 4.0);
        let side = (shot.scale as i64 - gap).max(1);
        for ((x, y), colour) in coloured(cells, earlier) {
            let corner = shot.pixel(x as f64, y as f64);
            canvas.fill(Rectangle::new(corner, side, side), colour);
        }
        let panel = Rectangle::new((0, self.stage_height), self.width, PANEL_HEIGHT);
        canvas.fill(panel, PANEL);
        self.draw_curve(&mut canvas, generation);
        self.draw_caption(&mut canvas, generation, cells.population());
        canvas.pixels
    }

    /// All beyond walls is filled in, and so only the edge of a torus is seen to be dashed.
    fn empty_universe(&self, shot: Shot) -> Canvas {
        let outside = match self.universe {
            Universe::Walls(..) => DIM,
            _ => BACKGROUND,
        };
        let mut canvas = Canvas::new(self.width, self.height().into(), outside);
        if let Some(grid) = Extent::of_grid(self.universe) {
            let (left, top) = shot.pixel(grid.left, grid.top);
            let (right, bottom) = shot.pixel(grid.right, grid.bottom);
            let area = Rectangle::new((left, top), right - left, bottom - top);
            canvas.fill(area, BACKGROUND);
            canvas.outline(area, Line::Dashed, DIM);
        }
        canvas
    }

    fn draw_curve(&self, canvas: &mut Canvas, generation: u64) {
        let bottom = i64::from(self.height());
        let peak = self.curve.iter().copied().fold(1, u64::max);
        for x in 0..self.width {
            let cells = self.curve[x as usize * self.curve.len() / self.width as usize];
            let height = (cells * CURVE_HEIGHT).div_ceil(peak) as i64;
            let generation_at_x = x as u64 * (self.last_generation + 1) / self.width as u64;
            let colour = if generation_at_x <= generation {
                RESTING
            } else {
                DIM
            };
            canvas.fill(Rectangle::new((x, bottom - height), 1, height), colour);
        }
    }

    fn draw_caption(&self, canvas: &mut Canvas, generation: u64, population: u64) {
        let baseline = self.stage_height + CAPTION_BASELINE;
        canvas.write(
            &format!("generation {generation}"),
            (CAPTION_MARGIN, baseline),
            Alignment::Left,
            CAPTION,
        );
        canvas.write(
            &format!("population {population}"),
            (self.width - CAPTION_MARGIN, baseline),
            Alignment::Right,
            CAPTION,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use methuselah::{Rule, Simulation};

    #[test]
    fn a_cell_rests_just_if_a_plain_search_finds_it_in_the_frame_before() {
        let acorn = "bo$3bo$2o2b3o!".parse().unwrap();
        let mut simulation = Simulation::new(&acorn, Rule::LIFE, Universe::Plane).unwrap();
        let mut earlier = Pattern::default();
        for step in 0..30 {
            simulation.advance(step).unwrap();
            let cells = simulation.pattern();
            let plainly = cells.iter().map(|cell| {
                let was_alive = earlier.iter().any(|other| other == cell);
                (cell, if was_alive { RESTING } else { FRESH })
            });
            assert!(coloured(&cells, &earlier).eq(plainly));
            earlier = cells;
        }
    }
}
