//! Says what can fairly be concluded from a comparison.

use super::combinations::{Combination, Contrast, contrasts};
use super::results::{Comparison, Standing, Summary};
use super::statistics::{SIGNIFICANCE, least_p};

/// One item alone, or several in brackets, so that a list of combinations can be read.
fn grouped(items: &[&str]) -> String {
    match items {
        [only] => (*only).into(),
        several => format!("({})", several.join(", ")),
    }
}

/// The values of the arms whose standing passes a test, with commas between.
fn values_where(summaries: &[Summary], test: impl Fn(Standing) -> bool) -> String {
    let chosen = summaries.iter().filter(|summary| test(summary.standing));
    let values = chosen.map(|summary| grouped(&summary.arm.combination.values()));
    values.collect::<Vec<_>>().join(", ")
}

/// Whether two values gave the very same searches. Some options matter only to some problems, or
/// only once a search has got far enough, so this cannot always be known beforehand.
fn had_no_effect(contrast: &Contrast, summaries: &[Summary]) -> bool {
    contrast.pairs.iter().all(|pair| {
        let [first, second] = pair.map(|place| &summaries[place]);
        let mut trials = first.arm.trials.iter().zip(&second.arm.trials);
        // Under a budget of time, a value can take the same path faster, and so get further.
        let stand_alike = first.standing.is_beaten() == second.standing.is_beaten();
        stand_alike && trials.all(|(one, other)| one.took_same_path(other))
    })
}

impl Comparison {
    pub(super) fn verdict(&self, summaries: &[Summary]) -> String {
        let has_no_figure = |summary: &Summary| summary.sample.missing() == self.repeats();
        if summaries.iter().all(has_no_figure) {
            return self.why_nothing_is_compared();
        }
        let combinations: Vec<&Combination> =
            self.arms.iter().map(|arm| &arm.combination).collect();
        let contrasts = contrasts(&combinations);
        let idle: Vec<&Contrast> = contrasts
            .iter()
            .filter(|contrast| had_no_effect(contrast, summaries))
            .collect();
        if idle.len() == contrasts.len() {
            return format!(
                "There is no verdict: the choice of {} had no effect here, because on every seed \
                 the searches took the same steps. Other values or a larger budget may show an \
                 effect.",
                self.options().join(" and ")
            );
        }
        let mut verdict = if self.is_comparable() {
            self.ranking(summaries)
        } else {
            "Each fitness has its own scale, so their scores cannot be compared. To get a verdict, \
             choose one figure by which to compare the winners, such as --judge-by lifespan."
                .into()
        };
        if let Some(contrast) = idle.first() {
            verdict += &format!(
                " The choice between {} {} and {} had no effect here, because on every seed their \
                 searches took the same steps.",
                contrast.option, contrast.first, contrast.second
            );
        }
        verdict
    }

    fn why_nothing_is_compared(&self) -> String {
        let mut trials = self.arms.iter().flat_map(|arm| &arm.trials);
        match &self.judge {
            Some(judge) if trials.any(|trial| trial.winner.is_some()) => format!(
                "There is no verdict: no winner has a value of {judge}. Give --judge-by another figure."
            ),
            _ => {
                "There is no verdict: no search found a pattern that got a score. To see why, run \
                `methuselah search` once with these options."
                    .into()
            }
        }
    }

    /// Says which arms the leader has beaten, and which may be as good.
    fn ranking(&self, summaries: &[Summary]) -> String {
        let figure = self.figure_name();
        let option = grouped(&self.options());
        let leader = values_where(summaries, |standing| standing == Standing::Leader);
        let beaten = values_where(summaries, Standing::is_beaten);
        let level = values_where(summaries, |standing| {
            standing != Standing::Leader && !standing.is_beaten()
        });
        if beaten.is_empty() {
            return match self.repeats_needed() {
                Some(repeats) => format!(
                    "The data show no difference, but so few repeats could hardly show one; use --repeats {repeats}."
                ),
                None => format!(
                    "The data show no difference in the {figure}: chance alone could put {option} {leader} ahead."
                ),
            };
        }
        let lead = format!("The {figure} is higher with {option} {leader} than with {beaten}.");
        if level.is_empty() {
            lead
        } else {
            format!("{lead} The data show no difference between {leader} and {level}.")
        }
    }

    /// The repeats to ask for, if those that were run could hardly tell one arm from another.
    fn repeats_needed(&self) -> Option<usize> {
        // With this many repeats, a difference shows only if one arm's worst beats another's best.
        // A few more leave room for an overlap.
        let fewest = (1..).find(|&size| self.pairs() as f64 * least_p(size) < SIGNIFICANCE)?;
        (self.repeats() < fewest + 2).then_some((fewest + 3).max(10))
    }
}
