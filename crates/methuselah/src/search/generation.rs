use super::find::Find;
use crate::life::Measurement;
use crate::pattern::{Cell, Pattern, Rect};

/// Diversity is taken over an even sample of at most this many candidates.
const DIVERSITY_SAMPLE: usize = 1000;

/// The figures of one search generation's candidates. One that grows or is undecided counts as 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generation {
    /// Counted from 1.
    pub number: u64,
    /// Candidates evaluated by the whole search so far.
    pub evaluations: u64,
    /// False if the budget or a stop cut it short. A search that goes on runs it again in full.
    pub is_complete: bool,
    /// The best score of the whole search so far.
    pub best_score: Option<u64>,
    /// The largest `total_cells`.
    pub best_total_cells: u64,
    /// The mean `total_cells`.
    pub mean_total_cells: f64,
    /// The smallest `total_cells`.
    pub worst_total_cells: u64,
    /// The longest lifespan.
    pub best_lifespan: u64,
    /// The mean lifespan.
    pub mean_lifespan: f64,
    /// The shortest lifespan.
    pub worst_lifespan: u64,
    /// The cells in which two candidates differ, over the cells that they have, summed over all pairs.
    /// It is 0 for clones, about ½ for soups of density ½, and 1 if no two share a cell.
    pub diversity: f64,
}

fn spread(finds: &[Find], figure: fn(&Measurement) -> Option<u64>) -> (u64, f64, u64) {
    let values = finds.iter().map(|find| figure(&find.measurement).unwrap_or(0));
    let (best, sum, worst) = values.fold((0, 0u128, u64::MAX), |(best, sum, worst), value| {
        (best.max(value), sum + u128::from(value), worst.min(value))
    });
    (best, sum as f64 / finds.len() as f64, worst)
}

fn diversity(finds: &[Find], frame: Rect) -> f64 {
    let sample: Vec<&Pattern> =
        finds.iter().step_by(finds.len().div_ceil(DIVERSITY_SAMPLE)).map(Find::pattern).collect();
    // Cells outside the box wrap into it. No pattern is larger than the box, so none overlaps itself.
    let wrap = |(x, y): Cell| if frame.contains((x, y)) { (x, y) } else { frame.wrap((x, y)) };
    let mut counts = vec![0u64; frame.area()];
    sample.iter().flat_map(|pattern| pattern.iter()).for_each(|cell| counts[frame.index(wrap(cell))] += 1);
    let size = sample.len() as u64;
    let differing: u64 = counts.iter().map(|count| count * (size - count)).sum();
    differing as f64 / ((size - 1) * counts.iter().sum::<u64>()).max(1) as f64
}

impl Generation {
    /// `finds` is not empty. The caller fills in what concerns the whole search.
    pub(super) fn of(number: u64, finds: &[Find], frame: Rect) -> Self {
        let (best_total_cells, mean_total_cells, worst_total_cells) = spread(finds, Measurement::total_cells);
        let (best_lifespan, mean_lifespan, worst_lifespan) = spread(finds, Measurement::lifespan);
        Self {
            number,
            evaluations: 0,
            is_complete: true,
            best_score: None,
            best_total_cells,
            mean_total_cells,
            worst_total_cells,
            best_lifespan,
            mean_lifespan,
            worst_lifespan,
            diversity: diversity(finds, frame),
        }
    }
}
