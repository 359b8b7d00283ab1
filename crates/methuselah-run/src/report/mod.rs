//! The page and the charts that show a run.
//!
//! A [`View`] is a copy of all that is shown, taken between two steps of the search. It becomes the JSON that the
//! scripts in `web/` draw. A [`Study`] adds what can only be learnt by running the winner again.

mod algorithm;
mod changes;
mod data;
mod ending;
mod finds;
mod page;
mod story;
mod study;
mod svg_charts;
mod view;

use crate::files::write_whole;
use crate::store::{CHARTS, PAGE, Run};

pub use changes::changes;
pub use ending::Status;
pub use page::page;
pub use study::Study;
pub use svg_charts::score_chart;
pub use view::View;

/// Writes the page and the charts into the run's folder, and returns why any of them could not be written.
///
/// Whatever the `study` lacks has a note in its place. A chart with nothing to show is not written.
pub fn write(view: &View, study: Option<&Study>, run: &Run) -> Vec<anyhow::Error> {
    let mut files = vec![(PAGE, Ok(page(&view.json(study), false)))];
    if view.winner().is_some() {
        let charts = svg_charts::all(&view.history, &view.options, study);
        for (name, chart) in CHARTS.into_iter().zip(charts) {
            if let Some(chart) = chart {
                files.push((name, chart));
            }
        }
    }

    let mut failures = Vec::new();
    for (name, text) in files {
        if let Err(error) = text.and_then(|text| write_whole(&run.path().join(name), text)) {
            failures.push(error);
        }
    }
    failures
}
