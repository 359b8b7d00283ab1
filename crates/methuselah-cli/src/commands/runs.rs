//! `methuselah runs`: a list of run folders, as a table or as JSON.

use crate::{status, terminal};
use anyhow::{Context, Result, bail};
use methuselah::{Objective, Rule, Strategy, Symmetry, Universe};
use methuselah_run::options;
use methuselah_run::store;
use methuselah_run::text::{self, Number, duration, json_line, plain, rate};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Where `search` puts its runs if it is given no `--out`.
const DEFAULT_FOLDER: &str = "runs";

/// The headings of the table, in the order of `Entry::row`.
const HEADINGS: [&str; 9] = [
    "run",
    "searched for",
    "strategy",
    "best score",
    "candidates",
    "per second",
    "time",
    "last improved after",
    "state",
];
/// The first columns hold words, and so are aligned to the left.
const LEFT_ALIGNED_COLUMNS: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// The run folders to list, or folders that hold run folders [default: runs]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Print one line of JSON for each run
    #[arg(long)]
    json: bool,
}

/// What is told of one run. Scripts depend on these fields, so none may be renamed or removed.
#[derive(Serialize)]
struct Entry {
    /// The path of the run's folder.
    run: String,
    score: Option<Number>,
    running: bool,
    strategy: Strategy,
    /// This is `None` if a fitness takes the objective's place.
    objective: Option<Objective>,
    fitness: Option<String>,
    #[serde(rename = "box")]
    box_size: (u32, u32),
    max_cells: Option<u64>,
    max_mcps: Option<u64>,
    symmetry: Symmetry,
    rule: Rule,
    universe: Universe,
    seed: u64,
    evaluations: u64,
    generations: u64,
    seconds: f64,
    last_gain_seconds: Option<f64>,
}

impl Entry {
    fn read(folder: &Path) -> Result<Self> {
        let overview = store::overview(folder)?;
        let search = &overview.options;
        Ok(Self {
            run: folder.display().to_string(),
            score: overview.score,
            running: store::is_running(folder),
            strategy: search.strategy,
            objective: options::objective(search),
            fitness: options::fitness(search),
            box_size: search.box_size,
            max_cells: search.max_cells,
            max_mcps: search.max_mcps,
            symmetry: search.symmetry,
            rule: search.rule,
            universe: search.universe,
            seed: search.seed,
            evaluations: overview.evaluations,
            generations: overview.generations,
            seconds: (overview.seconds * 1000.0).round() / 1000.0,
            last_gain_seconds: overview.last_gain_seconds,
        })
    }

    /// What the run seeks, in a few words. Its symmetry, rule and universe are named only if they
    /// are not the default ones.
    fn problem(&self) -> String {
        let mut parts = Vec::new();
        if let Some(objective) = self.objective {
            parts.push(objective.to_string());
        }
        if let Some(fitness) = &self.fitness {
            parts.push(plain(fitness));
        }
        let (width, height) = self.box_size;
        parts.push(format!("box {width}x{height}"));
        if let Some(cells) = self.max_cells {
            parts.push(format!("up to {cells} cells"));
        }
        if let Some(cells) = self.max_mcps {
            parts.push(format!("MCPS up to {cells}"));
        }
        if self.symmetry != Symmetry::C1 {
            parts.push(self.symmetry.to_string());
        }
        if self.rule != Rule::LIFE {
            parts.push(self.rule.to_string());
        }
        if self.universe != Universe::Plane {
            parts.push(self.universe.to_string());
        }
        parts.join(", ")
    }

    fn row(&self) -> Vec<String> {
        let state = if self.running { "running" } else { "stopped" };
        vec![
            plain(&self.run),
            self.problem(),
            self.strategy.to_string(),
            self.score.map_or("-".into(), |score| score.to_string()),
            self.evaluations.to_string(),
            rate(self.evaluations, self.seconds).to_string(),
            duration(self.seconds),
            self.last_gain_seconds.map_or("-".into(), duration),
            state.into(),
        ]
    }
}

/// The folder itself if it is a run, and otherwise the runs in it, in the order of their names.
fn runs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    if store::is_run(folder) {
        return Ok(vec![folder.into()]);
    }
    if folder.is_file() {
        bail!(
            "{} is a file; give a run folder, or a folder that holds run folders",
            folder.display()
        );
    }
    let entries = std::fs::read_dir(folder)
        .with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let mut runs: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| store::is_run(path))
        .collect();
    runs.sort();
    Ok(runs)
}

/// The entry or the error of each run in the folder. If the folder cannot be listed, that is the
/// one error.
fn entries_in(folder: &Path) -> Vec<Result<Entry>> {
    match runs_in(folder) {
        Ok(runs) => runs.iter().map(|run| Entry::read(run)).collect(),
        Err(error) => vec![Err(error)],
    }
}

fn table(entries: &[Entry]) -> String {
    let mut rows = vec![HEADINGS.map(String::from).to_vec()];
    rows.extend(entries.iter().map(Entry::row));
    text::table(&rows, LEFT_ALIGNED_COLUMNS)
}

/// Returns the exit status. A run that cannot be read makes that a failure, but the others are
/// still listed.
pub fn run(args: &Args) -> Result<u8> {
    let mut folders = args.folders.clone();
    // It is no error if the default folder is missing: the user has made no run yet.
    if folders.is_empty() && Path::new(DEFAULT_FOLDER).exists() {
        folders.push(DEFAULT_FOLDER.into());
    }

    let mut entries = Vec::new();
    let mut exit_status = status::SUCCESS;
    for entry in folders.iter().flat_map(|folder| entries_in(folder)) {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(error) => {
                terminal::error(&error);
                exit_status = status::FAILURE;
            }
        }
    }

    if entries.is_empty() {
        terminal::note("No run was found. `methuselah search` makes one.");
    } else if args.json {
        let lines: String = entries.iter().map(json_line).collect();
        terminal::print(&lines)?;
    } else {
        terminal::print(&table(&entries))?;
    }
    Ok(exit_status)
}
