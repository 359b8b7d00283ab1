//! The figures of each search generation, thinned so that a week's run stays small.

use methuselah::Generation;
use serde::Serialize;

/// Every generation up to this one has a row.
const COMPLETE_UNTIL: u64 = 100_000;

#[derive(Clone, Copy, Serialize)]
pub struct Row {
    pub generation: u64,
    pub evaluations: u64,
    pub best_total_cells: u64,
    pub mean_total_cells: f64,
    pub worst_total_cells: u64,
    pub best_lifespan: u64,
    pub mean_lifespan: f64,
    pub worst_lifespan: u64,
    pub diversity: f64,
    pub best_so_far: Option<u64>,
}

impl From<&Generation> for Row {
    fn from(summary: &Generation) -> Self {
        let rounded = |value: f64, scale: f64| (value * scale).round() / scale;
        Self {
            generation: summary.number,
            evaluations: summary.evaluations,
            best_total_cells: summary.best_total_cells,
            mean_total_cells: rounded(summary.mean_total_cells, 100.0),
            worst_total_cells: summary.worst_total_cells,
            best_lifespan: summary.best_lifespan,
            mean_lifespan: rounded(summary.mean_lifespan, 100.0),
            worst_lifespan: summary.worst_lifespan,
            diversity: rounded(summary.diversity, 10_000.0),
            best_so_far: summary.best_score,
        }
    }
}

const HEADER: &str = "generation,evaluations,best_total_cells,mean_total_cells,worst_total_cells,\
                      best_lifespan,mean_lifespan,worst_lifespan,diversity,best_so_far\n";

#[derive(Default)]
pub struct History {
    rows: Vec<Row>,
    /// The rows before this one are in the database as they stand.
    pub(super) saved: usize,
    /// The text of the first `written` rows, which can no longer change.
    text: Vec<u8>,
    written: usize,
}

fn csv(rows: &[Row], text: &mut Vec<u8>) {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(text);
    rows.iter().try_for_each(|row| writer.serialize(row)).expect("numbers can be written to memory");
}

impl History {
    pub(super) fn stored(rows: Vec<Row>) -> Self {
        Self { saved: rows.len(), rows, ..Self::default() }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The last row stays only until the next comes if it was cut short, or is one that thinning drops.
    /// So the rows do not depend on when a run was stopped.
    pub fn push(&mut self, row: Row) {
        let is_temporary = match self.rows.as_slice() {
            [.., last] if last.generation == row.generation => true,
            [.., before, last] if last.generation > COMPLETE_UNTIL => {
                last.best_so_far == before.best_so_far && last.generation % 10u64.pow(last.generation.ilog10() - 3) != 0
            }
            _ => false,
        };
        self.rows.truncate(self.rows.len() - usize::from(is_temporary));
        self.saved = self.saved.min(self.rows.len());
        self.rows.push(row);
    }

    pub(super) fn csv(&mut self) -> Vec<u8> {
        let lasting = self.rows.len().saturating_sub(1);
        csv(&self.rows[self.written..lasting], &mut self.text);
        self.written = lasting;
        let mut text = [HEADER.as_bytes(), &self.text].concat();
        csv(&self.rows[lasting..], &mut text);
        text
    }

    /// About `count` rows for a chart: an even sample, every new record, and the last.
    pub fn sample(&self, count: u64) -> Vec<Row> {
        let Some(last) = self.rows.last() else { return Vec::new() };
        let (stride, mut sample) = (last.generation.div_ceil(count), Vec::<Row>::new());
        for row in &self.rows {
            let is_news =
                |before: &Row| row.generation >= before.generation + stride || row.best_so_far != before.best_so_far;
            if sample.last().is_none_or(is_news) || row.generation == last.generation {
                sample.push(*row);
            }
        }
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(generation: u64, best: u64) -> Row {
        Row {
            generation,
            evaluations: generation,
            best_total_cells: 0,
            mean_total_cells: 0.5,
            worst_total_cells: 0,
            best_lifespan: 0,
            mean_lifespan: 0.0,
            worst_lifespan: 0,
            diversity: 0.0,
            best_so_far: Some(best),
        }
    }

    #[test]
    fn a_long_history_is_thinned_but_keeps_records_and_its_last_row() {
        let mut history = History::default();
        (1..=2_000_003).for_each(|generation| history.push(row(generation, u64::from(generation >= 1_234_567))));
        let kept = |generation| history.rows().iter().any(|row| row.generation == generation);
        assert_eq!(history.rows().len(), 100_000 + 9000 + 1000 + 2);
        assert!(kept(99_999) && kept(1_234_567) && kept(2_000_003) && !kept(100_001));
    }

    #[test]
    fn a_generation_that_is_run_again_replaces_its_row() {
        let mut history = History::default();
        history.push(row(1, 5));
        history.csv();
        history.push(row(1, 8));
        assert_eq!(String::from_utf8(history.csv()).unwrap(), format!("{HEADER}1,1,0,0.5,0,0,0.0,0,0.0,8\n"));
    }
}
