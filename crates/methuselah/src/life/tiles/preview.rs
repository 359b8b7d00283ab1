//! Running one window of 32×32 cells by itself, in vector registers. That is many times quicker than a world, and right
//! only until something crosses the window's rim. So it serves to choose what to run, and never gives a figure.
//!
//! Column c of a window is bit c of its rows.

use super::logic::{LifeLogic, Logic, TableLogic};
use super::tile::Rows;
use super::{narrow, simd::is_wide, wide};
use crate::pattern::Rule;
use fearless_simd::{Level, Simd, dispatch};

pub(crate) const WINDOW_SIDE: i64 = 32;

/// All but the rim, which is the two outer rings of cells.
#[inline(always)]
fn inside() -> Rows {
    Rows::from_fn(|row| if (2..30).contains(&row) { u32::MAX >> 4 << 2 } else { 0 })
}

pub(crate) struct Preview {
    level: Level,
    rule: Rule,
    pub cells: Rows,
    /// Every cell inside the rim that has been alive.
    ever_alive: Rows,
    /// How many cells inside the rim differ from two generations before.
    pub changes: u32,
}

impl Preview {
    pub fn new(level: Level, rule: Rule, cells: Rows) -> Self {
        Self { level, rule, cells, ever_alive: cells.zip(&inside(), |cells, inside| cells & inside), changes: 0 }
    }

    /// Runs two generations for each of `rims`, and takes the rim from it after them.
    pub fn advance(&mut self, rims: &[Rows]) {
        match self.rule {
            Rule::LIFE => dispatch!(self.level, simd => self.advance_by(simd, LifeLogic, rims)),
            rule => dispatch!(self.level, simd => self.advance_by(simd, TableLogic::new(rule), rims)),
        }
    }

    #[inline(always)]
    fn advance_by<S: Simd>(&mut self, simd: S, logic: impl Logic, rims: &[Rows]) {
        let [cells, older, ever_alive] = if is_wide::<S>() {
            wide::run_alone(simd, logic, &self.cells, &self.ever_alive, &inside(), rims)
        } else {
            narrow::run_alone(simd, logic, &self.cells, &self.ever_alive, &inside(), rims)
        };
        self.cells = cells;
        self.ever_alive = ever_alive.zip(&inside(), |alive, inside| alive & inside);
        let changed = cells.zip(&older, |now, before| now ^ before);
        self.changes = changed.zip(&inside(), |changed, inside| changed & inside).population();
    }

    /// How many cells of `area` are within two of one that has been alive, other than along a diagonal.
    pub fn reached_in(&self, area: &Rows) -> u32 {
        dispatch!(self.level, _ => {
            let near = self.ever_alive.with_neighbours();
            let reached = near.with_sides().zip(&near.with_above_and_below(), |a, b| a | b);
            reached.zip(area, |reached, area| reached & area).population()
        })
    }
}
