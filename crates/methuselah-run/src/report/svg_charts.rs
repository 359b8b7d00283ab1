//! The charts that a run folder holds as SVG files.

use super::study::Study;
use crate::chart::{Chart, Series};
use crate::store::{History, Row};
use crate::wording::goal;
use anyhow::Result;
use methuselah::SearchOptions;
use serde_json::{Value, json};

/// A chart has about this many of the history's rows, which is more than it has pixels across.
pub(super) const CHART_ROWS: u64 = 1000;

const BEST_SO_FAR: &str = "best so far";

/// One column of the history as a line. Rows in which the column is empty are left out.
fn series(rows: &[Value], name: &str, column: &str) -> Series {
    let is_best_so_far = name == BEST_SO_FAR;
    let mut line = Vec::new();
    for row in rows {
        // A generation that was cut short says nothing of its population, but it may have found a new best.
        if row["complete"] != 1 && !is_best_so_far {
            continue;
        }
        if let Some(generation) = row["generation"].as_f64()
            && let Some(value) = row[column].as_f64()
        {
            line.push((generation, value));
        }
    }
    Series {
        name: name.into(),
        line,
        is_backdrop: is_best_so_far,
        ..Series::default()
    }
}

fn best_mean_and_worst(rows: &[Value], figure: &str) -> Vec<Series> {
    ["best", "mean", "worst"]
        .into_iter()
        .map(|name| series(rows, name, &format!("{name}_{figure}")))
        .collect()
}

fn by_generation(label: &str, series: Vec<Series>) -> Result<String> {
    let chart = Chart {
        title: format!("{label} in each search generation"),
        x_label: "Search generation",
        y_label: label,
        series,
    };
    chart.svg()
}

/// Each row with its columns by name, as `history.csv` and the page have them.
fn by_column_name(history: &[Row]) -> Vec<Value> {
    history.iter().map(|row| json!(row)).collect()
}

fn fitness_chart(rows: &[Value], options: &SearchOptions) -> Result<String> {
    let mut lines = best_mean_and_worst(rows, "score");
    lines.push(series(rows, BEST_SO_FAR, "best_so_far"));
    by_generation(&format!("Fitness ({})", goal(options)), lines)
}

/// The chart of `score.svg`, for a search that may have no folder.
pub fn score_chart(history: &History, options: &SearchOptions) -> Result<String> {
    fitness_chart(&by_column_name(&history.sample(CHART_ROWS)), options)
}

/// Returns `None` if the search does not measure that figure, as when its formula needs no lifespan.
fn figure_chart(rows: &[Value], label: &str, figure: &str) -> Option<Result<String>> {
    let column = format!("best_{figure}");
    let is_unmeasured = !rows.is_empty() && rows.iter().all(|row| row[&column].is_null());
    if is_unmeasured {
        return None;
    }
    Some(by_generation(label, best_mean_and_worst(rows, figure)))
}

fn population_chart(study: Option<&Study>) -> Result<String> {
    let populations = study.and_then(|study| study.populations.as_ref());
    let title = match populations {
        Some(_) => "The winner's population in each generation of its life",
        None => "This chart was skipped to save time. To draw it, run methuselah report",
    };
    let live_cells = Series {
        name: "live cells".into(),
        line: populations.cloned().unwrap_or_default(),
        ..Series::default()
    };
    let chart = Chart {
        title: title.into(),
        x_label: "Generation of Life",
        y_label: "Live cells",
        series: vec![live_cells],
    };
    chart.svg()
}

/// The charts in the order of their file names in `store::CHARTS`. One that would have no data is `None`.
pub(super) fn all(
    history: &[Row],
    options: &SearchOptions,
    study: Option<&Study>,
) -> [Option<Result<String>>; 5] {
    let rows = by_column_name(history);
    let diversity = series(&rows, "diversity", "diversity");
    [
        Some(fitness_chart(&rows, options)),
        figure_chart(&rows, "Total cells", "total_cells"),
        figure_chart(&rows, "Lifespan", "lifespan"),
        Some(by_generation("Diversity", vec![diversity])),
        Some(population_chart(study)),
    ]
}
