//! The results of `compare`, and what can fairly be said about them.

use crate::statistics::{median, median_interval, rank_test, sorted};
use crate::terminal;
use anyhow::Result;
use methuselah::{Find, Generation, Measurement};
use methuselah_run::chart::{Chart, Series};
use methuselah_run::files;
use methuselah_run::limits::Limits;
use methuselah_run::text::{Number, count, json_line, plain, spreadsheet_text};
use serde::Serialize;
use std::path::Path;
use std::time::Duration;

pub const FILES: [&str; 3] = ["compare.csv", "best-so-far.svg", "diversity.svg"];
const SIGNIFICANCE: f64 = 0.05;
const KEY: &str = "
p: the chance that luck alone leaves a value so far behind the leader. Final mean cells: the mean of total cells in the
last generation. Diversity: 0 for clones, and 0.5 for random soups. Last gain: the generation of the last new best.
";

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
    winner: Option<Measurement>,
}

impl Trial {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn evaluations(&self) -> u64 {
        self.last.evaluations as u64
    }

    /// A starting pattern may be the winner before any generation has run.
    pub fn finish(&mut self, best: Option<&Find>) {
        self.winner = best.map(|best| *best.measurement());
        self.last.best = best.and_then(Find::score).unwrap_or(0.0);
    }

    pub fn record(&mut self, generation: &Generation, seconds: f64) {
        let (best, evaluations) = (generation.score_so_far.unwrap_or(0.0), generation.evaluations as f64);
        let gained = best != self.last.best;
        self.last = Point { evaluations, seconds, best, diversity: self.last.diversity };
        // A generation that was cut short may be too small to say anything about its population.
        if generation.is_complete || self.generations == 0 {
            (self.mean_total_cells, self.mean_lifespan) = (generation.mean_total_cells, generation.mean_lifespan);
            self.last.diversity = if generation.has_diversity { generation.diversity } else { self.last.diversity };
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

    fn median_winner(&self, figure: fn(&Measurement) -> Option<u64>) -> f64 {
        median(&self.sorted(|trial| trial.winner.as_ref().and_then(figure).unwrap_or(0) as f64))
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
    /// Medians of the winners' figures.
    lifespan: f64,
    peak_cells: f64,
    total_cells: f64,
    initial_cells: f64,
}

/// What each search is given.
#[derive(Clone, Copy)]
pub struct Effort {
    pub limits: Limits,
    /// Over all threads.
    pub cpu_time: Option<Duration>,
}

pub struct Comparison {
    pub option: String,
    /// What the searches maximise. `None` if that is what varies, so that their scores cannot be compared.
    pub goal: Option<String>,
    pub effort: Effort,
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
                p: (arm.value != leader.value && self.goal.is_some())
                    .then(|| (pairs * rank_test(&scores, &leader.scores())).min(1.0)),
                final_diversity: median(&arm.sorted(|trial| trial.last.diversity)),
                final_mean_total_cells: median(&arm.sorted(|trial| trial.mean_total_cells)),
                last_gain: median(&arm.sorted(|trial| trial.last_gain as f64)),
                lifespan: arm.median_winner(Measurement::lifespan),
                peak_cells: arm.median_winner(Measurement::peak_cells),
                total_cells: arm.median_winner(Measurement::total_cells),
                initial_cells: arm.median_winner(|life| Some(life.initial_cells())),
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
            _ if self.goal.is_none() => {
                "Each formula has its own scale, so compare the winners' figures, which are medians too.".into()
            }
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

    pub fn text(&self, folder: Option<&Path>) -> String {
        let (summaries, confidence) = (self.summaries(), median_interval(self.repeats()).1);
        let interval = format!("{:.0}% interval", (confidence * 100.0).floor());
        let others: &[&str] = match self.goal {
            Some(_) => &["p", "final mean cells", "final diversity", "last gain"],
            None => &["lifespan", "peak cells", "total cells", "initial cells"],
        };
        let mut rows = vec![
            [self.option.as_str(), "median best", &interval].iter().chain(others).map(ToString::to_string).collect(),
        ];
        rows.extend(summaries.iter().map(|summary| {
            let best =
                Number(if summary.median.abs() < 1000.0 { summary.median } else { summary.median.round_ties_even() });
            let others = match self.goal {
                Some(_) => [
                    summary.p.map_or("-".into(), |p| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }),
                    format!("{:.0}", summary.final_mean_total_cells),
                    format!("{:.3}", summary.final_diversity),
                    format!("{:.0}", summary.last_gain),
                ],
                None => [summary.lifespan, summary.peak_cells, summary.total_cells, summary.initial_cells]
                    .map(|figure| format!("{figure:.0}")),
            };
            let range = format!("{} to {}", Number(summary.low), Number(summary.high));
            [plain(summary.value), best.to_string(), range].into_iter().chain(others).collect()
        }));
        let Limits { time, evaluations, generations } = self.effort.limits;
        let time = time.map(|time| humantime::format_duration(time).to_string());
        let cpu_time = self.effort.cpu_time.map(|time| format!("{} s of CPU time each", time.as_secs_f64()));
        let reason = cpu_time.as_ref().map_or("", |_| {
            "\nThe values differ in what an evaluation costs, so they had equal CPU time, and the figures will not repeat exactly."
        });
        let budgets: Vec<String> =
            [time, cpu_time, evaluations.map(|n| count(n, "evaluation")), generations.map(|n| count(n, "generation"))]
                .into_iter()
                .flatten()
                .collect();
        format!(
            "Best {} after {}, over {} from {}.{reason}\n\n{}\n{}\n{}",
            self.goal.as_deref().unwrap_or("score"),
            budgets.join(" or "),
            count(self.repeats() as u64, "seed"),
            self.arms[0].trials[0].seed,
            terminal::table(&rows, 1) + if self.goal.is_some() { KEY } else { "" },
            plain(self.verdict(&summaries)),
            folder
                .map_or(String::new(), |folder| format!("The table and charts are in {}.\n", plain(folder.display())))
        )
    }

    pub fn json(&self, folder: Option<&Path>) -> String {
        let summaries = self.summaries();
        let summary = serde_json::json!({
            "option": self.option,
            "objective": self.goal.as_deref().unwrap_or("fitness"),
            "repeats": self.repeats(),
            "seed": self.arms[0].trials[0].seed,
            "cpu_seconds": self.effort.cpu_time.map(|time| time.as_secs_f64()),
            "confidence": median_interval(self.repeats()).1,
            "values": summaries,
            "verdict": self.verdict(&summaries),
            "folder": folder.map(|folder| folder.display().to_string()),
        });
        json_line(&summary)
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(
            "option value seed best evaluations generations last_gain mean_total_cells mean_lifespan diversity"
                .split(' '),
        )?;
        for (arm, trial) in self.arms.iter().flat_map(|arm| arm.trials.iter().map(move |trial| (arm, trial))) {
            let value = spreadsheet_text(&arm.value);
            let Trial { seed, last, generations, last_gain, mean_total_cells, mean_lifespan, .. } = *trial;
            let means =
                (format!("{mean_total_cells:.2}"), format!("{mean_lifespan:.2}"), format!("{:.4}", last.diversity));
            table.serialize((
                &self.option,
                value,
                seed,
                Number(last.best),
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
        let by_time = self.effort.limits.evaluations.or(self.effort.limits.generations).is_none();
        let effort = |point: &Point| if by_time { point.seconds } else { point.evaluations };
        let dropped = median_interval(self.repeats()).0;
        let series = self.arms.iter().map(|arm| {
            let mut series = Series { name: format!("{} {}", self.option, arm.value), ..Series::default() };
            // A line ends where the first of its searches did.
            let own_end = arm.sorted(|trial| effort(&trial.last))[0];
            for x in (1..=200).map(|step| own_end * f64::from(step) / 200.0) {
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
            x_label: match self.effort.cpu_time {
                Some(_) => "CPU seconds",
                None if by_time => "Seconds",
                None => "Candidates evaluated",
            },
            y_label,
            series: series.collect(),
        }
        .svg()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let method = format!("median of {}, with its confidence interval", count(self.repeats() as u64, "seed"));
        let best =
            self.chart(format!("Best so far: {method}"), self.goal.as_deref().unwrap_or("score"), |point| point.best)?;
        let diversity = self.chart(format!("Diversity: {method}"), "Diversity", |point| point.diversity)?;
        FILES
            .iter()
            .zip([self.csv()?, best.into(), diversity.into()])
            .try_for_each(|(name, bytes)| files::write_whole(&folder.join(name), bytes))
    }
}
