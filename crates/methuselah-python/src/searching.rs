//! A search with its run folder, from keywords.

use crate::workers::{self, Stop, value_error};
use anyhow::{Context, Result, anyhow, ensure};
use methuselah::Find;
use methuselah_run::figures::Figures;
use methuselah_run::input::Laws;
use methuselah_run::limits::{Limits, parse_time};
use methuselah_run::report::Status;
use methuselah_run::request::{ClassicRequest, Request, Start, parse_box};
use methuselah_run::session::{self, FrontEnd};
use methuselah_run::store::{Record, Run};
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
            descendants_only: self.0.contains_key("descendants_only"),
            density: self.get("density")?,
            population: self.count("population")?,
            patience: self.count("patience")?,
            max_generations: self.count("max_generations")?,
            seed: self.count("seed")?,
            without: self.all("without", str::parse)?,
            classic: ClassicRequest {
                mutation: self.get("mutation")?,
                crossover: self.get("crossover")?,
                selection: self.get("selection")?,
                tournament_size: self.count("tournament_size")?,
                truncation: self.get("truncation")?,
                elite: self.count("elite")?,
                log_population: self.0.contains_key("log_population"),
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

fn run(request: &Request, limits: Limits, folder: &Path, stop: Stop) -> Result<(String, Vec<String>)> {
    request.refuse_unused()?;
    Run::check_free(folder)?;
    let resolved = request.resolve()?;
    let mut search = resolved.start()?;
    let mut warnings = Warnings(resolved.warnings(&search));
    let (limits, log_population) = (limits.for_new(&search), request.classic.log_population);
    let mut run = Run::create(
        folder,
        &search,
        Record { limits, sources: resolved.sources, log_population, ..Record::default() },
    )?;
    session::search(&mut search, &mut run, stop, &mut warnings)?;
    session::conclude(&search, &mut run, if stop() { Status::Stopped } else { Status::Finished })?;
    let options = search.options();
    warnings.0.extend(search.best().is_none().then(|| wording::why_nothing_ranks(options).into()));
    let described = |find: &Find| json!([Figures::of_find(find, options), find.score().map(Number)]);
    let result = json!({
        "top": search.top().map(described).collect::<Vec<_>>(),
        "evaluations": search.evaluations(),
        "generations": search.generations(),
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
) -> PyResult<(String, Vec<String>)> {
    let keywords = Keywords(serde_json::from_str(keywords).context("the keywords").map_err(value_error)?);
    let start = |(start, place)| match start {
        StartingPattern::Text(text) => Start::Text { label: format!("from/{place}.rle"), text },
        StartingPattern::Path(path) => Start::Path(path),
    };
    let request = keywords.request(from.into_iter().zip(1..).map(start).collect()).map_err(value_error)?;
    let limits = keywords.limits().map_err(value_error)?;
    workers::run(python, threads, |stop| run(&request, limits, &folder, stop))
}
