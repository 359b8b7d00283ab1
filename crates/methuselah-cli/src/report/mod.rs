//! The page and the charts that show a run.

mod dashboard;
mod view;

use crate::chart::{Chart, Series};
use crate::store::{Row, Run, write_whole};
use anyhow::Result;

pub use dashboard::Dashboard;
pub use view::View;

pub const PAGE: &str = "report.html";
pub const FILES: [&str; 4] = [PAGE, "total-cells.svg", "lifespan.svg", "diversity.svg"];

macro_rules! web {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../web/", $file)), "\n"),*) };
}

const STYLE: &str = web!("vendor/uPlot.min.css", "style.css");
const SCRIPT: &str = web!("life.js", "timeline.js", "camera.js", "dom.js", "charts.js", "player.js", "page.js");

/// One file that needs nothing else. `data` is a view as JSON.
fn page(data: &str) -> String {
    let chart_library = concat!("/*\n", web!("vendor/uPlot.LICENSE"), "*/\n", web!("vendor/uPlot.iife.min.js"));
    // The data goes in last, and with no `<`, so that nothing in it can be taken for markup or for a slot.
    web!("index.html")
        .replace("/*STYLE*/", STYLE)
        .replace("/*CHART_LIBRARY*/", chart_library)
        .replace("/*SCRIPT*/", SCRIPT)
        .replace("/*DATA*/", &data.replace('<', "\\u003c"))
}

type Column = (&'static str, fn(&Row) -> f64);

fn history_chart(history: &[Row], what: &str, columns: &[Column]) -> Result<String> {
    let series = |&(name, value): &Column| Series {
        name: name.into(),
        line: history.iter().map(|row| (row.generation as f64, value(row))).collect(),
        band: Vec::new(),
    };
    let (logarithmic, title) = (columns.len() > 1, format!("{what} in each search generation"));
    let y_label = if logarithmic { &format!("{what} (logarithmic)") } else { what };
    Chart { title, x_label: "Search generation", y_label, logarithmic, series: columns.iter().map(series).collect() }
        .svg()
}

pub fn write(view: &View, run: &Run) -> Result<()> {
    let total: [Column; 3] = [
        ("best", |row| row.best_total_cells as f64),
        ("mean", |row| row.mean_total_cells),
        ("worst", |row| row.worst_total_cells as f64),
    ];
    let lifespan: [Column; 3] = [
        ("best", |row| row.best_lifespan as f64),
        ("mean", |row| row.mean_lifespan),
        ("worst", |row| row.worst_lifespan as f64),
    ];
    let texts = [
        page(&view.json(&mut None)),
        history_chart(&view.history, "Total cells", &total)?,
        history_chart(&view.history, "Lifespan", &lifespan)?,
        history_chart(&view.history, "Diversity", &[("diversity", |row| row.diversity)])?,
    ];
    FILES.iter().zip(texts).try_for_each(|(name, text)| write_whole(&run.path().join(name), text))
}
