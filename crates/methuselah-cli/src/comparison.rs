//! The results of `compare`, and what can fairly be said about them.

use crate::chart::{Chart, Series};
use crate::figures::count;
use crate::search_args::Limits;
use crate::statistics::{median, median_interval, rank_test, sorted};
use crate::{store, terminal};
use anyhow::Result;
use methuselah::{Generation, Objective};
use serde::Serialize;
use std::path::Path;

pub const FILES: [&str; 3] = ["compare.csv", "best-so-far.svg", "diversity.svg"];
const SIGNIFICANCE: f64 = 0.05;

#[derive(Clone, Copy, Default)]
struct Point {
    evaluations: f64,
    seconds: f64,
    best: f64,
    diversity: f64,
}

/// One search.
#[derive(Default)]
pub struct Trial {
    seed: u64,
    /// At each gain, and otherwise at intervals that widen.
    points: Vec<Point>,
    last: Point,
    generations: u64,
    last_gain: u64,
    mean_total_cells: f64,
    mean_lifespan: f64,
}

impl Trial {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn evaluations(&self) -> u64 {
        self.last.evaluations as u64
    }

    pub fn record(&mut self, generation: &Generation, seconds: f64) {
        let (best, evaluations) = (generation.best_score.unwrap_or(0) as f64, generation.evaluations as f64);
        let gained = best > self.last.best;
        self.last = Point { evaluations, seconds, best, diversity: self.last.diversity };
        // A generation that was cut short may be too small to say anything about its population.
        if generation.is_complete || self.generations == 0 {
            (self.last.diversity, self.mean_total_cells, self.mean_lifespan) =
                (generation.diversity, generation.mean_total_cells, generation.mean_lifespan);
        }
        self.generations = generation.number;
        self.last_gain = if gained { generation.number } else { self.last_gain };
        if gained || self.points.last().is_none_or(|point| evaluations > point.evaluations * 1.005) {
            self.points.push(self.last);
        }
    }
}

/// All the searches for one value. There is at least one, and as many as in any other arm.
pub struct Arm {
    pub value: String,
    pub trials: Vec<Trial>,
}

impl Arm {
    fn sorted(&self, figure: impl Fn(&Trial) -> f64) -> Vec<f64> {
        sorted(self.trials.iter().map(figure))
    }

    fn scores(&self) -> Vec<f64> {
        self.sorted(|trial| trial.last.best)
    }
}

#[derive(Serialize)]
struct Summary<'a> {
    value: &'a str,
    median: f64,
    low: f64,
    high: f64,
    /// Against the value with the highest median, allowing for every pair that might have been picked.
    p: Option<f64>,
    final_diversity: f64,
    final_mean_total_cells: f64,
    last_gain: f64,
}

pub struct Comparison {
    pub option: String,
    pub objective: Objective,
    pub limits: Limits,
    pub arms: Vec<Arm>,
}

impl Comparison {
    fn repeats(&self) -> usize {
        self.arms[0].trials.len()
    }

    fn summaries(&self) -> Vec<Summary<'_>> {
        let (dropped, count) = (median_interval(self.repeats()).0, self.arms.len());
        let leader = self
            .arms
            .iter()
            .max_by(|a, b| median(&a.scores()).total_cmp(&median(&b.scores())))
            .unwrap_or(&self.arms[0]);
        let pairs = (count * (count - 1) / 2) as f64;
        (self.arms.iter().map(|arm| (arm, arm.scores())))
            .map(|(arm, scores)| Summary {
                value: &arm.value,
                median: median(&scores),
                low: scores[dropped],
                high: scores[scores.len() - 1 - dropped],
                p: (arm.value != leader.value).then(|| (pairs * rank_test(&scores, &leader.scores())).min(1.0)),
                final_diversity: median(&arm.sorted(|trial| trial.last.diversity)),
                final_mean_total_cells: median(&arm.sorted(|trial| trial.mean_total_cells)),
                last_gain: median(&arm.sorted(|trial| trial.last_gain as f64)),
            })
            .collect()
    }

    fn verdict(&self, summaries: &[Summary]) -> String {
        let values = |test: fn(Option<f64>) -> bool| {
            summaries
                .iter()
                .filter(|summary| test(summary.p))
                .map(|summary| summary.value)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let (leader, beaten, level) = (
            values(|p| p.is_none()),
            values(|p| p.is_some_and(|p| p < SIGNIFICANCE)),
            values(|p| p >= Some(SIGNIFICANCE)),
        );
        let option = &self.option;
        match (beaten.is_empty(), level.is_empty()) {
            (true, _) if self.repeats() < 6 => {
                "The data show no difference, but so few repeats could hardly show one; use --repeats 10.".into()
            }
            (true, _) => format!(
                "The data show no difference in the best score: chance alone could put {option} {leader} ahead."
            ),
            (false, true) => format!("The best score is higher with {option} {leader} than with {beaten}."),
            (false, false) => format!(
                "The best score is higher with {option} {leader} than with {beaten}. The data show no difference between {leader} and {level}."
            ),
        }
    }

    pub fn text(&self, folder: &Path) -> String {
        let (summaries, confidence) = (self.summaries(), median_interval(self.repeats()).1);
        let interval = format!("{:.0}% interval", (confidence * 100.0).floor());
        let mut rows = vec![
            [&self.option, "median best", &interval, "p", "final mean cells", "final diversity", "last gain"]
                .map(String::from)
                .to_vec(),
        ];
        rows.extend(summaries.iter().map(|summary| {
            vec![
                terminal::plain(summary.value),
                format!("{:.0}", summary.median),
                format!("{} to {}", summary.low, summary.high),
                summary.p.map_or("-".into(), |p| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }),
                format!("{:.0}", summary.final_mean_total_cells),
                format!("{:.3}", summary.final_diversity),
                format!("{:.0}", summary.last_gain),
            ]
        }));
        let Limits { time, evaluations, generations } = self.limits;
        let time = time.map(|time| humantime::format_duration(time).to_string());
        let budgets: Vec<String> =
            [time, evaluations.map(|n| count(n, "evaluation")), generations.map(|n| count(n, "generation"))]
                .into_iter()
                .flatten()
                .collect();
        format!(
            "Best {} after {}, over {} from {}.\n\n{}\n{}\nThe table and charts are in {}.\n",
            self.objective,
            budgets.join(" or "),
            count(self.repeats() as u64, "seed"),
            self.arms[0].trials[0].seed,
            terminal::table(&rows),
            terminal::plain(self.verdict(&summaries)),
            terminal::plain(folder.display())
        )
    }

    pub fn json(&self, folder: &Path) -> String {
        let summaries = self.summaries();
        let summary = serde_json::json!({
            "option": self.option,
            "objective": self.objective,
            "repeats": self.repeats(),
            "seed": self.arms[0].trials[0].seed,
            "confidence": median_interval(self.repeats()).1,
            "values": summaries,
            "verdict": self.verdict(&summaries),
            "folder": folder.display().to_string(),
        });
        format!("{summary}\n")
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(
            "option value seed best evaluations generations last_gain mean_total_cells mean_lifespan diversity"
                .split(' '),
        )?;
        for (arm, trial) in self.arms.iter().flat_map(|arm| arm.trials.iter().map(move |trial| (arm, trial))) {
            // A spreadsheet would run such a value, which can be a file's name, as a formula.
            let value =
                if arm.value.starts_with(['=', '+', '-', '@']) { format!("'{}", arm.value) } else { arm.value.clone() };
            let Trial { seed, last, generations, last_gain, mean_total_cells, mean_lifespan, .. } = *trial;
            let means =
                (format!("{mean_total_cells:.2}"), format!("{mean_lifespan:.2}"), format!("{:.4}", last.diversity));
            table.serialize((
                &self.option,
                value,
                seed,
                last.best as u64,
                last.evaluations as u64,
                generations,
                last_gain,
                means,
            ))?;
        }
        Ok(table.into_inner()?)
    }

    /// Each value's median against effort, with a band for its confidence interval.
    fn chart(&self, title: String, y_label: &str, figure: fn(&Point) -> f64) -> Result<String> {
        let by_time = self.limits.evaluations.or(self.limits.generations).is_none();
        let effort = |point: &Point| if by_time { point.seconds } else { point.evaluations };
        let end = self.arms.iter().flat_map(|arm| &arm.trials).map(|trial| effort(&trial.last)).fold(0.0, f64::max);
        let dropped = median_interval(self.repeats()).0;
        let series = self.arms.iter().map(|arm| {
            let mut series = Series { name: format!("{} {}", self.option, arm.value), ..Series::default() };
            for x in (1..=200).map(|step| end * f64::from(step) / 200.0) {
                let reached = |trial: &Trial| {
                    trial.points.iter().chain([&trial.last]).rfind(|&point| effort(point) <= x).map(figure)
                };
                if let Some(values) = arm
                    .trials
                    .iter()
                    .map(reached)
                    .collect::<Option<Vec<f64>>>()
                    .map(|values| sorted(values.into_iter()))
                {
                    series.line.push((x, median(&values)));
                    series.band.push((x, values[dropped], values[values.len() - 1 - dropped]));
                }
            }
            series
        });
        Chart {
            title,
            x_label: if by_time { "Seconds" } else { "Candidates evaluated" },
            y_label,
            logarithmic: false,
            series: series.collect(),
        }
        .svg()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let method = format!("median of {}, with its confidence interval", count(self.repeats() as u64, "seed"));
        let best = self.chart(format!("Best so far: {method}"), &self.objective.to_string(), |point| point.best)?;
        let diversity = self.chart(format!("Diversity: {method}"), "Diversity", |point| point.diversity)?;
        FILES
            .iter()
            .zip([self.csv()?, best.into(), diversity.into()])
            .try_for_each(|(name, bytes)| store::write_whole(&folder.join(name), bytes))
    }
}
