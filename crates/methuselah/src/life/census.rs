//! Naming what is left at the end.

use super::engine::{Engine, Fate};
use super::settle::{Cycle, MAX_PERIOD, Mover, separate};
use super::tiles::{View, World};
use crate::pattern::{Cell, Pattern, Universe, apgcode};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What stands for an object that needs the walls or the wrapping of its grid.
const UNNAMED: &str = "unidentified";
/// Objects wider than this have no code of their own, as in apgsearch.
const MAX_CODED_SIDE: u64 = 40;

fn code(cells: &[Cell], like: &World) -> String {
    let Some(cycle) = Cycle::find(like, cells, MAX_PERIOD as u64) else { return UNNAMED.into() };
    let prefix = match (cycle.period, cycle.ships) {
        (1, 0) => format!("s{}", cells.len()),
        (period, 0) => format!("p{period}"),
        (period, _) => format!("q{period}"),
    };
    let mover = Mover::new(Arc::new(cycle), (0, 0), 0);
    let phases = (0..mover.cycle.period).map(|generation| Pattern::of(mover.cells(generation, like)));
    let small = phases.filter(|phase| phase.width().max(phase.height()) <= MAX_CODED_SIDE);
    let codes = small.flat_map(|phase| (0..8).map(move |way| apgcode::encode(&phase.turned(way))));
    match codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))) {
        Some(body) => format!("x{prefix}_{body}"),
        None => format!("ov_{prefix}"),
    }
}

/// Moves the cells on one side of the widest gap across the seam, which makes an object whole.
fn unwrap_axis(cells: &mut [Cell], size: i64, axis: fn(&mut Cell) -> &mut i64) {
    let mut places: Vec<i64> = cells.iter_mut().map(|cell| *axis(cell)).collect();
    places.sort_unstable();
    places.push(places[0] + size);
    if let Some(gap) = places.windows(2).max_by_key(|pair| pair[1] - pair[0]) {
        cells.iter_mut().map(axis).filter(|place| **place <= gap[0]).for_each(|place| *place += size);
    }
}

impl Engine {
    /// The apgcode and count of each kind of object left, commonest first.
    pub(super) fn census(&self, fate: &Fate) -> Option<Vec<(String, u64)>> {
        let Fate::Settled { period, ending, .. } = fate else { return None };
        let world = &self.state.world;
        let parts: Vec<(Vec<Cell>, u64)> = match ending {
            Some(ending) => (ending.movers.iter().map(|mover| (mover.cells(0, world).collect(), mover.cycle.period)))
                .chain([(ending.ash[0].cells().collect(), 2)])
                .collect(),
            // Enough generations to link the parts of any likely object, without stalling on a full grid.
            None => {
                let affordable = (4_000_000 / u64::from(world.population().max(1))).clamp(2, MAX_PERIOD as u64);
                vec![(world.cell_set(View::Now).cells().collect(), affordable.min(*period))]
            }
        };
        let (mut codes, mut counts) = (BTreeMap::new(), BTreeMap::<String, u64>::new());
        for mut object in
            parts.iter().flat_map(|(cells, period)| separate(cells, *period, world.rule, self.setting.universe))
        {
            if let Universe::Torus(width, height) = self.setting.universe {
                unwrap_axis(&mut object, width.into(), |cell| &mut cell.0);
                unwrap_axis(&mut object, height.into(), |cell| &mut cell.1);
            }
            let shape = Pattern::of(object).centred().cells().to_vec();
            *counts.entry(codes.entry(shape).or_insert_with_key(|shape| code(shape, world)).clone()).or_default() += 1;
        }
        let mut census: Vec<_> = counts.into_iter().collect();
        census.sort_by_key(|entry| std::cmp::Reverse(entry.1));
        Some(census)
    }
}
