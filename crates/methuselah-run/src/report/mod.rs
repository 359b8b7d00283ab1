//! The page and the charts that show a run.

mod breeding;
mod changes;
mod view;

use crate::chart::{Chart, Series};
use crate::files::write_whole;
use crate::store::{CHARTS, History, PAGE, Row, Run};
use anyhow::Result;
use serde_json::Value;
use std::time::{Duration, Instant};

pub use changes::changes;
pub use view::{KnownCensus, Status, View};

macro_rules! web {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../web/", $file)), "\n"),*) };
}

const STYLE: &str = web!("vendor/uPlot.min.css", "style.css");
const SCRIPT: &str = web!(
    "life.js",
    "timeline.js",
    "camera.js",
    "dom.js",
    "charts.js",
    "player.js",
    "cards.js",
    "making.js",
    "breeding.js",
    "live.js",
    "page.js"
);

/// One file that needs nothing else. `data` is a view as JSON. A page that `is_served` follows its server.
pub fn page(data: &Value, is_served: bool) -> String {
    let chart_library = concat!("/*\n", web!("vendor/uPlot.LICENSE"), "*/\n", web!("vendor/uPlot.iife.min.js"));
    // The data goes in last, and with no `<`, so that nothing in it can be taken for markup or for a slot.
    web!("index.html")
        .replace("/*STYLE*/", STYLE)
        .replace("/*CHART_LIBRARY*/", chart_library)
        .replace("/*SCRIPT*/", SCRIPT)
        .replace("/*SERVED*/", if is_served { "yes" } else { "" })
        .replace("/*DATA*/", &data.to_string().replace('<', "\\u003c"))
}

type Column = (&'static str, fn(&Row) -> Option<f64>);

const SCORE: [Column; 4] = [
    ("best", |row| Some(row.best_score?.0)),
    ("mean", |row| row.mean_score),
    ("worst", |row| Some(row.worst_score?.0)),
    ("best so far", |row| Some(row.best_so_far?.0)),
];
const TOTAL_CELLS: [Column; 3] = [
    ("best", |row| Some(row.best_total_cells as f64)),
    ("mean", |row| Some(row.mean_total_cells)),
    ("worst", |row| Some(row.worst_total_cells as f64)),
];
const LIFESPAN: [Column; 3] = [
    ("best", |row| Some(row.best_lifespan as f64)),
    ("mean", |row| Some(row.mean_lifespan)),
    ("worst", |row| Some(row.worst_lifespan as f64)),
];

/// A generation that was cut short says nothing of its population, so it has only the best so far.
fn history_chart(history: &[Row], what: &str, columns: &[Column]) -> Result<String> {
    let series = |&(name, value): &Column| {
        let rows = history.iter().filter(|row| row.complete == 1 || name == "best so far");
        Series {
            name: name.into(),
            line: rows.filter_map(|row| Some((row.generation as f64, value(row)?))).collect(),
            band: Vec::new(),
        }
    };
    let title = format!("{what} in each search generation");
    Chart { title, x_label: "Search generation", y_label: what, series: columns.iter().map(series).collect() }.svg()
}

pub fn score_chart(history: &History) -> Result<String> {
    history_chart(&history.sample(view::CHART_ROWS), "Score", &SCORE)
}

fn population_chart(view: &View, deadline: Instant) -> Result<String> {
    let populations = view.winner_populations(deadline);
    let title = if populations.is_some() {
        "The winner's population"
    } else {
        "Skipped to save time; `methuselah report` draws it"
    };
    let line = populations.into_iter().flatten().map(|(generation, cells)| (generation as f64, cells as f64));
    let series = vec![Series { name: "live cells".into(), line: line.collect(), band: Vec::new() }];
    Chart { title: title.into(), x_label: "Generation", y_label: "Live cells", series }.svg()
}

/// What needs the winner to be run again is skipped, with a note in its place, if it takes longer than `patience`.
/// Returns why any files could not be written.
pub fn write(view: &View, run: &Run, patience: Duration) -> Vec<anyhow::Error> {
    let deadline = Instant::now() + patience;
    let (population, page) =
        rayon::join(|| population_chart(view, deadline), || page(&view.json(&mut None, deadline), false));
    let charts = [
        history_chart(&view.history, "Score", &SCORE),
        history_chart(&view.history, "Total cells", &TOTAL_CELLS),
        history_chart(&view.history, "Lifespan", &LIFESPAN),
        history_chart(&view.history, "Diversity", &[("diversity", |row| row.diversity)]),
        population,
    ];
    let files = [(PAGE, Ok(page))].into_iter().chain(CHARTS.into_iter().zip(charts));
    files.filter_map(|(name, text)| text.and_then(|text| write_whole(&run.path().join(name), text)).err()).collect()
}
