//! A comparison as text for people: a heading, a table with its key, and the verdict.

use super::combinations::Choice;
use super::results::{Comparison, Summary};
use super::statistics::{SIGNIFICANCE, Sample};
use super::trial::Trial;
use crate::text::{Number, count, plain, table};
use methuselah::Measurement;
use std::path::Path;

/// This stands where a figure is missing.
const MISSING: &str = "none";

/// A figure with so many decimals.
pub(super) fn fixed(figure: Option<f64>, decimals: usize) -> String {
    figure.map_or(MISSING.into(), |figure| format!("{figure:.decimals$}"))
}

fn score(figure: Option<f64>) -> String {
    figure.map_or(MISSING.into(), |figure| Number(figure).to_string())
}

/// The median of an even number of whole scores may end in .5, which is only noise in a large one.
pub(super) fn median_text(sample: &Sample) -> String {
    let median = sample.median();
    match median {
        Some(large) if large.abs() >= 1000.0 => score(Some(large.round_ties_even())),
        _ => score(median),
    }
}

pub(super) fn interval_text(sample: &Sample) -> String {
    format!("{} to {}", score(sample.low()), score(sample.high()))
}

fn p_text(summary: &Summary) -> String {
    match summary.standing.p() {
        None => "-".into(),
        Some(..0.001) => "<0.001".into(),
        Some(p) => format!("{p:.3}"),
    }
}

struct Column {
    heading: &'static str,
    cell: fn(&Summary) -> String,
}

const MEDIAN_KEY: &str = "\
median: the middle result of the row's searches. The interval is the range in which the true median probably lies.
";

const P_COLUMN: Column = Column {
    heading: "p",
    cell: p_text,
};

/// These show how the searches went. They suit searches that had one goal.
const SEARCH_COLUMNS: [Column; 3] = [
    Column {
        heading: "final mean cells",
        cell: |summary| {
            let arm = summary.arm;
            fixed(arm.median(|trial| trial.last.progress.mean_total_cells), 0)
        },
    },
    Column {
        heading: "final diversity",
        cell: |summary| fixed(summary.arm.median(|trial| trial.last.progress.diversity), 3),
    },
    Column {
        heading: "last gain",
        cell: |summary| fixed(summary.arm.median(|trial| Some(trial.last_gain as f64)), 0),
    },
];
const SEARCH_KEY: &str = "\
final mean cells: the mean of the candidates' total cells in the last search generation.
final diversity: how much those candidates differ, from 0 (all the same) to about 0.5 (random).
last gain: the search generation in which the best score last improved.
";

/// These show what kind of pattern won. They suit searches whose goals differed.
const WINNER_COLUMNS: [Column; 4] = [
    Column {
        heading: "lifespan",
        cell: |summary| fixed(summary.arm.winners_median(Measurement::lifespan), 0),
    },
    Column {
        heading: "peak cells",
        cell: |summary| fixed(summary.arm.winners_median(Measurement::peak_cells), 0),
    },
    Column {
        heading: "total cells",
        cell: |summary| fixed(summary.arm.winners_median(Measurement::total_cells), 0),
    },
    Column {
        heading: "initial cells",
        cell: |summary| {
            let initial_cells = |life: &Measurement| Some(life.initial_cells());
            fixed(summary.arm.winners_median(initial_cells), 0)
        },
    },
];
const WINNER_KEY: &str = "The last four columns describe the winners, which are the best patterns \
    of the searches. Each is a median.\n";

const CROSSOVER_KEY: &str = "\
A number for crossover is the chance that each cell of a child comes from its second parent.
The chance that a pair is crossed at all, which many courses call the crossover rate, is --crossover-rate.
";

impl Comparison {
    /// The whole text. `folder` is where the comparison has been written, if it has.
    pub fn text(&self, folder: Option<&Path>) -> String {
        let summaries = self.summaries();
        let mut text = format!(
            "{}\n{}\n{}\n{}\n",
            self.heading(),
            self.table(&summaries),
            self.key(&summaries),
            plain(self.verdict(&summaries))
        );
        if let Some(folder) = folder {
            text += &format!("The table and charts are in {}.\n", plain(folder.display()));
        }
        text
    }

    fn heading(&self) -> String {
        let goal = plain(self.goal().as_deref().unwrap_or("score"));
        let figure = match &self.judge {
            Some(judge) => format!("the {} of each search's winner", plain(judge)),
            None => format!("the best {goal} that each search found"),
        };
        let budget = self.effort.description();
        let seeds = count(self.repeats() as u64, "seed");
        let first_seed = self.first_seed();
        let mut heading = format!(
            "The table compares {figure}.\n\
             Each row ran on {seeds}, starting from seed {first_seed}. Each search had a budget of {budget}.\n"
        );
        match self.strategy() {
            Some(strategy) if self.judge.is_some() && self.goal().is_some() => {
                heading +=
                    &format!("Every search ran the {strategy} strategy, and maximised {goal}.\n");
            }
            Some(strategy) => heading += &format!("Every search ran the {strategy} strategy.\n"),
            None => {}
        }
        if self.effort.cpu_time.is_some() {
            heading += "The searches had equal CPU time, because a candidate takes more work in \
                some rows than in others.\n\
                        The figures will therefore not repeat exactly.\n";
        }
        heading
    }

    /// The columns that follow the median and its interval.
    fn further_columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        if self.is_comparable() {
            columns.push(P_COLUMN);
        }
        match self.goal() {
            Some(_) => columns.extend(SEARCH_COLUMNS),
            None => columns.extend(WINNER_COLUMNS),
        }
        columns
    }

    fn table(&self, summaries: &[Summary]) -> String {
        let columns = self.further_columns();
        let mut headings: Vec<String> = self.options().into_iter().map(plain).collect();
        headings.push(match self.judge {
            Some(_) => "median".into(),
            None => "median best".into(),
        });
        let percent = (self.confidence() * 100.0).floor();
        headings.push(format!("{percent:.0}% interval"));
        headings.extend(columns.iter().map(|column| column.heading.into()));

        let mut rows = vec![headings];
        for summary in summaries {
            let values = summary.arm.combination.values();
            let mut row: Vec<String> = values.into_iter().map(plain).collect();
            row.push(median_text(&summary.sample));
            row.push(interval_text(&summary.sample));
            row.extend(columns.iter().map(|column| (column.cell)(summary)));
            rows.push(row);
        }
        table(&rows, self.options().len())
    }

    /// Explains the columns, and whatever else in the table could be misread.
    fn key(&self, summaries: &[Summary]) -> String {
        let mut key = String::from(MEDIAN_KEY);
        if self.is_comparable() {
            key += &format!(
                "p: the chance that luck alone would leave a row this far behind the best row. \
                 Below {SIGNIFICANCE}, the gap counts as real.\n"
            );
            if self.pairs() > 1 {
                let pairs = self.pairs();
                key += &format!(
                    "   It allows for the {pairs} pairs of rows that could be compared (Bonferroni's correction).\n"
                );
            }
        }
        key += match self.goal() {
            Some(_) => SEARCH_KEY,
            None => WINNER_KEY,
        };
        key += self.missing_lives();
        let mut choices = self.arms.iter().flat_map(|arm| &arm.combination.choices);
        if choices.any(Choice::is_crossover_chance) || self.options().contains(&"crossover-rate") {
            key += CROSSOVER_KEY;
        }
        key + &self.missing_figures(summaries)
    }

    /// Explains the figures of a whole life that are missing because a fitness scored only its start.
    fn missing_lives(&self) -> &'static str {
        let mut trials = self.arms.iter().flat_map(|arm| &arm.trials);
        let lacks_means =
            |trial: &Trial| trial.generations > 0 && trial.last.progress.mean_total_cells.is_none();
        let has_unsettled_winner =
            |trial: &Trial| trial.winner.is_some_and(|life| life.lifespan().is_none());
        match self.goal() {
            Some(_) if trials.any(lacks_means) => {
                "With this fitness, a candidate is run only up to the generation in cells_at, so \
                 there is no mean of total cells.\n"
            }
            None if trials.any(has_unsettled_winner) => {
                "A winner that has not settled has no lifespan, peak or total, and counts as lower than any that has.\n"
            }
            _ => "",
        }
    }

    /// Counts the trials that lack the figure which is compared, and says what they count as.
    fn missing_figures(&self, summaries: &[Summary]) -> String {
        let mut counts = Vec::new();
        for Summary { arm, sample, .. } in summaries {
            if sample.missing() > 0 {
                let title = plain(arm.combination.title());
                let missing = sample.missing();
                counts.push(format!("{missing} of {} with {title}", self.repeats()));
            }
        }
        if counts.is_empty() {
            return String::new();
        }
        let lack = match &self.judge {
            Some(judge) => format!("no winner, or whose winner has no {},", plain(judge)),
            None => "no winner".into(),
        };
        format!(
            "A search with {lack} counts as \"{MISSING}\", which is lower than any number: {}.\n",
            counts.join("; ")
        )
    }
}
