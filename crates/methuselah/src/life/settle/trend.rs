//! Hints from the population curve. They say when a closer look is worthwhile, and spot growth.

/// The longest period that is looked for.
pub(crate) const MAX_PERIOD: usize = 4096;
/// Growth must have been exactly regular for this long. Passing switch engines last far less.
const REGULAR_SPAN: usize = 6000;
/// Growth that is steady but not regular is judged only from this generation on.
const IRREGULAR_FROM: usize = 49_152;

/// Whether each of the last `span` populations is `gain` more than the one `period` before it.
fn rises_by(populations: &[u32], gain: u32, period: usize, span: usize) -> bool {
    populations.len() >= span + period
        && (populations.len() - span..populations.len())
            .rev()
            .all(|at| populations[at] == populations[at - period] + gain)
}

pub(crate) fn repeats(populations: &[u32], period: usize, span: usize) -> bool {
    rises_by(populations, 0, period, span)
}

pub(crate) fn period(populations: &[u32], longest: usize) -> Option<usize> {
    let (&last, earlier) = populations.split_last()?;
    let mut same =
        earlier.iter().rev().take(longest.min(populations.len() / 3)).zip(1..).filter(|&(&cells, _)| cells == last);
    same.find_map(|(_, period)| repeats(populations, period, (2 * period).max(24)).then_some(period))
}

pub(crate) fn is_growing(populations: &[u32]) -> bool {
    let last = populations.len() - 1;
    let regular = |period: usize| {
        let gain = populations[last].saturating_sub(populations[last - period]);
        gain > 0 && rises_by(populations, gain, period, (3 * period).max(REGULAR_SPAN))
    };
    (last >= REGULAR_SPAN && (1..=MAX_PERIOD).any(regular))
        || (last >= IRREGULAR_FROM && last.is_multiple_of(IRREGULAR_FROM / 3) && climbs_evenly(populations))
}

/// Whether the population rose by much the same amount in each of 20 stretches. Chaos is far rougher.
fn climbs_evenly(populations: &[u32]) -> bool {
    let stretches = populations.rchunks_exact(populations.len() / 28).take(21);
    let sums: Vec<i64> = stretches.map(|stretch| stretch.iter().map(|&cells| i64::from(cells)).sum()).collect();
    let mean = (sums[0] - sums[20]) / 20;
    mean > (populations.len() / 28) as i64
        && sums.windows(2).all(|pair| (mean / 2..=mean * 3 / 2).contains(&(pair[0] - pair[1])))
}
