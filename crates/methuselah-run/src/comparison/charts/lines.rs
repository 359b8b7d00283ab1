//! Charts of how the searches went, with a line for each arm.

use super::subtitle::subtitle;
use crate::chart::{Band, Chart, Series, stacked};
use crate::comparison::results::{Arm, Comparison};
use crate::comparison::statistics::Sample;
use crate::comparison::trial::{Point, Progress, Trial};
use anyhow::Result;

const POINTS_PER_LINE: u32 = 200;

type Figure = fn(&Progress) -> Option<f64>;

/// How much of its budget a search had spent at a point.
fn spent(comparison: &Comparison, point: &Point) -> f64 {
    if comparison.effort.is_counted() {
        point.progress.evaluations as f64
    } else {
        point.seconds
    }
}

fn x_label(comparison: &Comparison) -> &'static str {
    if comparison.effort.is_counted() {
        "Candidates tried"
    } else if comparison.effort.cpu_time.is_some() {
        "CPU time (seconds)"
    } else {
        "Time (seconds)"
    }
}

/// The bands of a grid's many lines would hide each other.
fn has_bands(comparison: &Comparison) -> bool {
    comparison.options().len() == 1
}

/// A figure of each of an arm's trials, once they had spent `x`. There is no sample until every
/// trial has run a generation.
fn sample_at(comparison: &Comparison, arm: &Arm, figure: Figure, x: f64) -> Option<Sample> {
    let mut values = Vec::new();
    for trial in &arm.trials {
        let mut points = trial.points.iter().chain([&trial.last]);
        let latest = points.rfind(|point| spent(comparison, point) <= x)?;
        values.push(figure(&latest.progress));
    }
    Some(Sample::new(values))
}

/// An arm's median against the budget spent. The line ends where the shortest of its trials did.
fn series(comparison: &Comparison, arm: &Arm, figure: Figure) -> Series {
    let mut series = Series {
        name: arm.combination.title(),
        ..Series::default()
    };
    let length = |trial: &Trial| spent(comparison, &trial.last);
    let end = arm.trials.iter().map(length).fold(f64::INFINITY, f64::min);
    for step in 1..=POINTS_PER_LINE {
        let mut x = end * (f64::from(step) / f64::from(POINTS_PER_LINE));
        if comparison.effort.is_counted() {
            x = x.floor();
        }
        let Some(sample) = sample_at(comparison, arm, figure, x) else {
            continue;
        };
        if let Some(median) = sample.median() {
            series.line.push((x, median));
        }
        if has_bands(comparison)
            && let Some(low) = sample.low()
            && let Some(high) = sample.high()
        {
            series.band.push(Band { x, low, high });
        }
    }
    series
}

/// The best score so far. Each goal has a chart of its own, because its scores have their own scale.
pub fn best_so_far(comparison: &Comparison) -> Result<String> {
    let mut goals = Vec::new();
    for goal in comparison.arms.iter().map(Arm::goal) {
        if !goals.contains(&goal) {
            goals.push(goal);
        }
    }
    let subtitle = subtitle(comparison, has_bands(comparison));
    let mut charts = Vec::new();
    for goal in &goals {
        let arms = comparison.arms.iter().filter(|arm| arm.goal() == *goal);
        let lines = arms.map(|arm| series(comparison, arm, |progress| progress.best));
        charts.push(Chart {
            title: format!("Best {goal} so far\n{subtitle}"),
            x_label: x_label(comparison),
            y_label: goal,
            series: lines.collect(),
        });
    }
    stacked(&charts)
}

pub fn diversity(comparison: &Comparison) -> Result<String> {
    let arms = comparison.arms.iter();
    let lines = arms.map(|arm| series(comparison, arm, |progress| progress.diversity));
    let chart = Chart {
        title: format!(
            "Diversity: how much the candidates differ\n{}",
            subtitle(comparison, has_bands(comparison))
        ),
        x_label: x_label(comparison),
        y_label: "Diversity (0 = all the same)",
        series: lines.collect(),
    };
    chart.svg()
}
