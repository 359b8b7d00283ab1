//! One picture: the cells, and under them a caption and the population curve.

use super::camera::Shot;
use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_9X15};
use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Alignment, Text};
use methuselah::Pattern;
use std::collections::HashSet;
use std::convert::Infallible;

pub const PALETTE: [[u8; 3]; 7] =
    [[13, 19, 28], [24, 33, 46], [52, 68, 90], [104, 162, 214], [255, 209, 102], [230, 237, 245], [0, 0, 0]];
const BACKGROUND: u8 = 0;
const PANEL: u8 = 1;
const FUTURE: u8 = 2;
const RESTING: u8 = 3;
const FRESH: u8 = 4;
const CAPTION: u8 = 5;
pub const UNCHANGED: u8 = 6;

const PANEL_HEIGHT: i64 = 60;
const CURVE_HEIGHT: i64 = 32;

pub struct Frame {
    width: i64,
    stage_height: i64,
    populations: Vec<u64>,
    peak: u64,
    pixels: Vec<u8>,
}

impl Frame {
    pub fn new(width: u16, populations: Vec<u64>) -> Self {
        let (width, peak) = (i64::from(width), populations.iter().copied().fold(1, u64::max));
        Self { width, stage_height: width * 3 / 4, populations, peak, pixels: Vec::new() }
    }

    pub fn height(&self) -> u16 {
        (self.stage_height + PANEL_HEIGHT) as u16
    }

    /// The size of the part that shows cells.
    pub fn stage(&self) -> (f64, f64) {
        (self.width as f64, self.stage_height as f64)
    }

    fn fill(&mut self, (left, top): (i64, i64), (right, bottom): (i64, i64), colour: u8) {
        let (left, right) = (left.clamp(0, self.width) as usize, right.clamp(0, self.width) as usize);
        for y in top.max(0)..bottom.min(self.height().into()) {
            self.pixels[(y * self.width) as usize..][left..right].fill(colour);
        }
    }

    /// Cells that were not alive in the `earlier` frame stand out.
    pub fn draw(
        &mut self,
        generation: u64,
        cells: &Pattern,
        earlier: &Pattern,
        Shot { corner, scale, grid }: Shot,
    ) -> Vec<u8> {
        let pixel = |x: f64, y: f64| (((x - corner.0) * scale).round() as i64, ((y - corner.1) * scale).round() as i64);
        self.pixels =
            vec![if grid.is_some() { FUTURE } else { BACKGROUND }; self.width as usize * usize::from(self.height())];
        if let Some([left, top, right, bottom]) = grid {
            self.fill(pixel(left, top), pixel(right, bottom), BACKGROUND);
        }
        let (earlier, side): (HashSet<_>, _) =
            (earlier.iter().collect(), (scale as i64 - i64::from(scale >= 4.0)).max(1));
        for (x, y) in cells.iter() {
            let at = pixel(x as f64, y as f64);
            self.fill(at, (at.0 + side, at.1 + side), if earlier.contains(&(x, y)) { RESTING } else { FRESH });
        }
        self.draw_panel(generation);
        std::mem::take(&mut self.pixels)
    }

    fn draw_panel(&mut self, generation: u64) {
        let (width, top, bottom) = (self.width, self.stage_height, self.stage_height + PANEL_HEIGHT);
        self.fill((0, top), (width, bottom), PANEL);
        for x in 0..width {
            let at = (x as u64 * self.populations.len() as u64) / width as u64;
            let height = (self.populations[at as usize] * CURVE_HEIGHT as u64).div_ceil(self.peak) as i64;
            self.fill((x, bottom - height), (x + 1, bottom), if at <= generation { RESTING } else { FUTURE });
        }
        let population = self.populations[generation as usize];
        let captions = [
            (format!("generation {generation}"), 8, Alignment::Left),
            (format!("population {population}"), width - 8, Alignment::Right),
        ];
        for (text, x, alignment) in captions {
            let style = MonoTextStyle::new(&FONT_9X15, Gray8::new(CAPTION));
            let Ok(_) = Text::with_alignment(&text, Point::new(x as i32, top as i32 + 17), style, alignment).draw(self);
        }
    }
}

impl OriginDimensions for Frame {
    fn size(&self) -> Size {
        Size::new(self.width as u32, self.height().into())
    }
}

/// The "grey level" is an index into the palette.
impl DrawTarget for Frame {
    type Color = Gray8;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Gray8>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(Point { x, y }, colour) in pixels {
            self.fill((x.into(), y.into()), (i64::from(x) + 1, i64::from(y) + 1), colour.luma());
        }
        Ok(())
    }
}
