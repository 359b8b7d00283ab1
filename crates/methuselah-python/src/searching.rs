//! A search with its run folder, from keywords.

use crate::workers::{self, value_error};
use anyhow::{Context, Result, anyhow, ensure};
use methuselah::Find;
use methuselah_run::clock::Clock;
use methuselah_run::figures::Figures;
use methuselah_run::input::Laws;
use methuselah_run::limits::{Limits, parse_time};
use methuselah_run::report::{self, Status};
use methuselah_run::request::{ClassicRequest, Request, Start, parse_box, parse_crossover};
use methuselah_run::session::{self, FrontEnd};
use methuselah_run::store::{Record, Run, Saving};
use methuselah_run::text::Number;
use methuselah_run::wording;
use pyo3::prelude::*;
use serde_json::{Map, Value, json};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// Each keyword as the text that its option would have on the command line, or as a list of such.
struct Keywords(Map<String, Value>);

impl Keywords {
    fn all<T, E: Display>(&self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<Vec<T>> {
        let values = self.0.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        values.map(|text| parse(text).map_err(|error| anyhow!("{name}: {error}"))).collect()
    }

    fn one<T, E: Display>(&self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<Option<T>> {
        Ok(self.all(name, parse)?.pop())
    }

    fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        self.one(name, str::parse)
    }

    fn count<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.one(name, |text| text.parse().map_err(|_| format!("{text} is not a whole number from 0, or is too large")))
    }

    fn request(&self, from: Vec<Start>) -> Result<Request> {
        Ok(Request {
            strategy: self.get("strategy")?,
            objective: self.get("objective")?,
            fitness: self.get("fitness")?,
            box_size: self.one("box", parse_box)?,
            max_cells: self.count("max_cells")?,
            symmetry: self.get("symmetry")?,
            laws: Laws { rule: self.get("rule")?, universe: self.get("universe")? },
            from,
            descendants_only: self.get("descendants_only")?.unwrap_or(false),
            density: self.get("density")?,
            population: self.count("population")?,
            patience: self.count("patience")?,
            max_generations: self.count("max_generations")?,
            seed: self.count("seed")?,
            without: self.all("without", str::parse)?,
            classic: ClassicRequest {
                mutation: self.get("mutation")?,
                crossover: self.one("crossover", parse_crossover)?,
                selection: self.get("selection")?,
                tournament_size: self.count("tournament_size")?,
                truncation: self.get("truncation")?,
                elite: self.count("elite")?,
                log_population: self.get("log_population")?.unwrap_or(false),
            },
        })
    }

    fn limits(&self) -> Result<Limits> {
        let (evaluations, generations) = (self.count("evaluations")?, self.count("generations")?);
        let is_valid = |limit: &u64| (1..=i64::MAX as u64).contains(limit);
        ensure!(
            evaluations.iter().chain(&generations).all(is_valid),
            "evaluations and generations must be from 1 to 2^63 - 1"
        );
        Ok(Limits { time: self.one("time", parse_time)?, evaluations, generations })
    }
}

struct Warnings(Vec<String>);

impl FrontEnd for Warnings {
    fn warn(&mut self, warning: &str) {
        self.0.push(warning.into());
    }
}

#[derive(FromPyObject)]
pub enum StartingPattern {
    Text(String),
    Path(PathBuf),
}

fn run(request: &Request, limits: Limits, folder: &Path, clock: &Clock) -> Result<(String, Vec<String>)> {
    request.refuse_unused()?;
    Run::check_free(folder)?;
    let owned = request.clone();
    let resolved = clock.wait_for("reading the starting patterns", move || owned.resolve())?;
    let mut search = resolved.start(|| clock.is_up())?;
    let mut warnings = Warnings(resolved.warnings(&search));
    let log_population = request.classic.log_population;
    let mut run = Run::create(
        folder,
        &search,
        Record { limits, sources: resolved.sources, log_population, ..Record::default() },
        // Windows locks are seen by every copy of SQLite, and there a file that is being read cannot be replaced.
        if cfg!(windows) { Saving::InPlace } else { Saving::ByReplacing },
    )?;
    session::search(&mut search, &mut run, clock, &mut warnings)?;
    let status = if clock.is_interrupted() { Status::Stopped } else { Status::Finished };
    warnings.0.extend(session::conclude(&search, &mut run, status)?);
    let options = search.options();
    warnings.0.extend(search.best().is_none().then(|| wording::why_nothing_ranks(&search).into()));
    let described = |find: &Find| json!([Figures::of_find(find, options), find.score().map(Number)]);
    let result = json!({
        "top": search.top().map(described).collect::<Vec<_>>(),
        "evaluations": search.evaluations(),
        "generations": search.generations(),
        "history": String::from_utf8_lossy(&run.history_csv()),
        "chart": report::score_chart(run.history())?,
        "seconds": run.record.seconds,
        "seed": options.seed,
    });
    Ok((result.to_string(), warnings.0))
}

/// The result as JSON, and the warnings.
#[pyfunction]
pub fn search(
    python: Python,
    keywords: &str,
    from: Vec<StartingPattern>,
    folder: PathBuf,
    threads: Option<usize>,
    event: Option<Py<PyAny>>,
) -> PyResult<(String, Vec<String>)> {
    let keywords = Keywords(serde_json::from_str(keywords).context("the keywords").map_err(value_error)?);
    let start = |(start, place)| match start {
        StartingPattern::Text(text) => Start::Text { label: format!("from/{place}.rle"), text },
        StartingPattern::Path(path) => Start::Path(path),
    };
    let request = keywords.request(from.into_iter().zip(1..).map(start).collect()).map_err(value_error)?;
    let limits = keywords.limits().map_err(value_error)?.for_new(request.patience);
    workers::run_until(python, threads, event, |interrupted| {
        run(&request, limits, &folder, &Clock::start(limits.time, interrupted))
    })
}
