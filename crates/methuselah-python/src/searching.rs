//! A search with its run folder, from keywords.

use crate::workers;
use anyhow::Result;
use clap::Parser;
use methuselah::Find;
use methuselah_run::clock::Clock;
use methuselah_run::figures::Figures;
use methuselah_run::limits::Limits;
use methuselah_run::report::{self, Status};
use methuselah_run::request::{Request, StartingPattern};
use methuselah_run::session::{self, FrontEnd};
use methuselah_run::store::{Record, Run, Saving};
use methuselah_run::text::Number;
use methuselah_run::wording;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;
use std::path::{Path, PathBuf};

/// The keywords, as the options that they stand for.
#[derive(clap::Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Keywords {
    #[command(flatten)]
    request: Request,
    #[arg(long)]
    log_population: bool,
    #[command(flatten)]
    limits: Limits,
}

/// Without the usage of a command line, which a Python user has not typed.
fn keyword_error(error: clap::Error) -> PyErr {
    let text = error.to_string();
    let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    PyValueError::new_err(cause.split_whitespace().collect::<Vec<_>>().join(" "))
}

struct Warnings(Vec<String>);

impl FrontEnd for Warnings {
    fn warn(&mut self, warning: &str) {
        self.0.push(warning.into());
    }
}

#[derive(FromPyObject)]
pub enum GivenPattern {
    Text(String),
    Path(PathBuf),
}

fn run(request: &Request, limits: Limits, folder: &Path, clock: &Clock) -> Result<(String, Vec<String>)> {
    request.refuse_unused()?;
    Run::check_free(folder)?;
    let resolved = request.resolve(clock)?;
    let mut search = resolved.start(|| clock.is_up())?;
    let mut warnings = Warnings(resolved.warnings(&search));
    let log_population = request.log_population;
    let mut run = Run::create(
        folder,
        &search,
        Record { limits, sources: resolved.sources, known: resolved.known, log_population, ..Record::default() },
        // Windows locks are seen by every copy of SQLite, and there a file that is being read cannot be replaced.
        if cfg!(windows) { Saving::InPlace } else { Saving::ByReplacing },
    )?;
    session::search(&mut search, &mut run, clock, &mut warnings)?;
    let status = if clock.is_interrupted() { Status::Stopped } else { Status::Finished };
    warnings.0.extend(session::conclude(&search, &mut run, status)?.warning);
    let options = search.options();
    warnings.0.extend(search.best().is_none().then(|| wording::why_nothing_ranks(&search).into()));
    let known = run.record.known.clone();
    let described = |find: &Find| json!([Figures::of_find(find, options, &known), find.score().map(Number)]);
    let result = json!({
        "top": search.top().map(described).collect::<Vec<_>>(),
        "evaluations": search.evaluations(),
        "generations": search.generations(),
        "history": String::from_utf8_lossy(&run.history_csv()),
        "chart": report::score_chart(run.history(), options)?,
        "seconds": run.record.seconds,
        "last_gain_seconds": run.record.gains.last_seconds(),
        "seed": options.seed,
    });
    Ok((result.to_string(), warnings.0))
}

/// The result as JSON, and the warnings.
#[pyfunction]
pub fn search(
    python: Python,
    keywords: Vec<String>,
    from: Vec<GivenPattern>,
    folder: PathBuf,
    threads: Option<usize>,
    event: Option<Py<PyAny>>,
) -> PyResult<(String, Vec<String>)> {
    let Keywords { request, log_population, limits } = Keywords::try_parse_from(keywords).map_err(keyword_error)?;
    let start = |(start, place)| match start {
        GivenPattern::Text(text) => StartingPattern::Text { label: format!("from/{place}.rle"), text },
        GivenPattern::Path(path) => StartingPattern::Path(path),
    };
    let request = Request { from: from.into_iter().zip(1..).map(start).collect(), log_population, ..request };
    let limits = limits.for_new(request.choices.patience);
    workers::run_until(python, threads, event, |interrupted| {
        run(&request, limits, &folder, &Clock::start(limits.time, interrupted))
    })
}
