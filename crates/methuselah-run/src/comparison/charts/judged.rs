//! The chart of `--judge-by`: a row for each arm, with its winners, their median and its interval.

use super::subtitle::subtitle;
use crate::chart::{Axis, GRID_COLOUR, LABEL_SIZE, MARGIN, Name, Title, colour, draw_svg};
use crate::comparison::results::{Comparison, Summary};
use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

// These are in pixels.
const PLOT_WIDTH: i32 = 640;
const LEAST_ROW_HEIGHT: i32 = 48;
const AXIS_HEIGHT: i32 = 48;

/// The arm's title. It also counts the missing values, which have no place on the axis.
fn row_name(summary: &Summary) -> Name {
    let title = summary.arm.combination.title();
    match summary.sample.missing() {
        0 => Name::new(&title),
        missing => Name::new(&format!("{title} ({missing} with no value)")),
    }
}

pub fn judged(comparison: &Comparison) -> Result<String> {
    let summaries = comparison.summaries();
    let names: Vec<Name> = summaries.iter().map(row_name).collect();
    let names_width = MARGIN + names.iter().map(Name::width).max().unwrap_or(0);
    let row_heights = names.iter().map(|name| name.height() + MARGIN);
    let row_height = row_heights.fold(LEAST_ROW_HEIGHT, i32::max);
    let width = names_width + PLOT_WIDTH;
    let figure = comparison.figure_name();
    let title = format!("The {figure}\n{}", subtitle(comparison, true));
    let title = Title::new(&title, width);
    let height = title.height() + row_height * names.len() as i32 + AXIS_HEIGHT + 2 * MARGIN;

    let trials = comparison.arms.iter().flat_map(|arm| &arm.trials);
    let values: Vec<f64> = trials.filter_map(|trial| trial.judged).collect();
    let axis = Axis::around(&values, 1.05);
    let rows = names.len() as f64;

    draw_svg(width, height, |whole| {
        let (names_area, plot_area) = title.draw(whole)?.split_horizontally(names_width);
        let mut plot = ChartBuilder::on(&plot_area)
            .margin(MARGIN)
            .margin_right(2 * MARGIN)
            .x_label_area_size(AXIS_HEIGHT)
            .build_cartesian_2d(axis.range.clone(), 0.0..rows)?;
        plot.configure_mesh()
            .disable_y_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID_COLOUR)
            .label_style(("sans-serif", LABEL_SIZE))
            .x_desc("Each dot is one search's winner. The line is their median.")
            .x_labels(8)
            .x_label_formatter(&|&x| axis.label(x))
            .draw()?;
        for (place, Summary { arm, sample, .. }) in summaries.iter().enumerate() {
            let name_y = MARGIN + row_height * place as i32 + row_height / 2;
            names[place].draw(&names_area, (names_width, name_y), HPos::Right)?;

            let middle = rows - place as f64 - 0.5;
            let top = middle + 0.3;
            let bottom = middle - 0.3;
            if let Some(high) = sample.high() {
                // A missing value is lower than any number, so the band then runs off the axis.
                let left = sample
                    .low()
                    .map_or(axis.range.start, |low| axis.position(low));
                let corners = [(left, top), (axis.position(high), bottom)];
                plot.draw_series([Rectangle::new(corners, colour(place).mix(0.2).filled())])?;
            }
            for value in arm.trials.iter().filter_map(|trial| trial.judged) {
                let centre = (axis.position(value), middle);
                plot.draw_series([Circle::new(centre, 4, colour(place).mix(0.6).filled())])?;
            }
            if let Some(median) = sample.median() {
                let x = axis.position(median);
                let line = PathElement::new([(x, top), (x, bottom)], BLACK.stroke_width(2));
                plot.draw_series([line])?;
            }
        }
        Ok(())
    })
}
