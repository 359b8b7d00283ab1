//! Starts, resumes, opens and copies a run in its folder. A run goes back to Python as JSON.

use crate::answer::Answer;
use crate::caller::Caller;
use crate::control::Control;
use crate::description::describe;
use crate::keywords::Keywords;
use crate::variation::OwnVariation;
use anyhow::{Context, Result, ensure};
use methuselah::{Generation, Search};
use methuselah_run::clock::Clock;
use methuselah_run::progress::Progress;
use methuselah_run::report::Status;
use methuselah_run::session::{self, FrontEnd};
use methuselah_run::store::{self, Record, Row, Run, Saving};
use methuselah_run::{files, gpu, wording};
use pyo3::prelude::*;
use serde_json::json;
use std::path::PathBuf;
use std::time::Duration;

/// Python has its own copy of SQLite, which on Unix cannot see this one's locks. On Windows it
/// can, and there a file that is being read cannot be replaced.
const SAVING: Saving = if cfg!(windows) {
    Saving::InPlace
} else {
    Saving::ByReplacing
};

/// The one file that a run cannot do without.
pub const DATABASE: &str = "run.db";

/// One call's share of a run.
struct Sitting<'a> {
    caller: &'a Caller,
    variation: &'a OwnVariation,
    progress: Progress,
    warnings: Vec<String>,
}

impl FrontEnd for Sitting<'_> {
    fn before_step(&mut self, search: &mut Search, _clock: &Clock) {
        self.variation.update_identities(search);
    }

    fn after_step(&mut self, search: &Search, run: &Run, generation: &Generation) {
        self.caller.show(|| self.progress.line(search, &run.record));
        let row = || json!(Row::from(generation)).to_string();
        self.variation.tell(row, self.caller);
    }

    fn warn(&mut self, warning: &str) {
        self.warnings.push(warning.into());
    }
}

/// Searches until the run ends or is stopped, and saves it even if a function or the GPU has failed.
fn sit(
    mut search: Search,
    mut run: Run,
    warnings: Vec<String>,
    variation: &OwnVariation,
    caller: &Caller,
    clock: &Clock,
) -> Result<Answer<String>> {
    let mut sitting = Sitting {
        caller,
        variation,
        progress: Progress::start(&search, &run.record),
        warnings,
    };
    let searched = session::search(&mut search, &mut run, clock, &mut sitting);
    if let Err(error) = &searched
        && error.is::<gpu::Lost>()
    {
        session::conclude(&search, &mut run, Status::Failed(error.to_string()))?;
    }
    searched?;
    let status = match caller.failure.get() {
        Some(error) => Status::Failed(error.clone()),
        None if clock.is_interrupted() => Status::Stopped,
        None => Status::Finished,
    };
    if let Some(warning) = session::conclude(&search, &mut run, status)?.warning {
        sitting.warnings.push(warning);
    }
    if search.best().is_none() {
        sitting.warn(wording::why_nothing_ranks(&search));
    }
    Ok(Answer {
        result: describe(&search, &mut run)?,
        warnings: sitting.warnings,
    })
}

#[pyfunction]
pub fn search(
    python: Python,
    keywords: Keywords,
    folder: PathBuf,
    control: Control,
) -> PyResult<Answer<String>> {
    let wanted = keywords.parse()?;
    let request = &wanted.request;
    let variation = &wanted.variation;
    let limits = wanted.limits.for_new(&request.choices);
    control.run(python, |caller| {
        let clock = Clock::start(limits.time, caller.interrupted.clone());
        request.refuse_unused()?;
        Run::check_free(&folder)?;
        let mut resolved = request.resolve(&clock)?;
        let functions = variation.functions(&resolved.options, &resolved.known, caller, &clock);
        resolved.options.variation.functions = Some(functions);
        let mut search = resolved.start(|| clock.is_up())?;
        gpu::attach(&mut search, &clock)?;
        let warnings = resolved.warnings(&search);
        let record = Record {
            limits,
            sources: resolved.sources,
            known: resolved.known,
            log_population: request.log_population,
            ..Record::default()
        };
        let run = Run::create(&folder, &search, record, SAVING)?;
        sit(search, run, warnings, variation, caller, &clock)
    })
}

/// Of the keywords, only the budget and the functions count. Unless `wants_gpu` says otherwise, the
/// run stays on a GPU or on the processor.
#[pyfunction]
pub fn resume(
    python: Python,
    wants_gpu: Option<bool>,
    keywords: Keywords,
    folder: PathBuf,
    control: Control,
) -> PyResult<Answer<String>> {
    let wanted = keywords.parse()?;
    let variation = &wanted.variation;
    control.run(python, |caller| {
        let mut clock = Clock::start(wanted.limits.time, caller.interrupted.clone());
        let (mut run, mut search) = Run::open(&folder, SAVING)?;
        run.require_lock()?;
        clock.time = wanted.limits.for_resumed(run.record.limits, &search).time;

        let known = &run.record.known;
        if !variation.check_against(&search, known, caller, &clock)? {
            let warning = "the time ran out while the functions were being checked against the run, which is as it was; give a longer --time";
            return Ok(Answer {
                result: describe(&search, &mut run)?,
                warnings: vec![warning.into()],
            });
        }
        let mut restored = search.options().variation.clone();
        restored.functions = Some(variation.functions(search.options(), known, caller, &clock));
        search.set_variation(restored);

        let moved = gpu::reattach(&mut search, wants_gpu, &clock)?;
        let news = session::reopen(&mut search, &mut run, wanted.limits, &mut clock)?;
        let mut warnings = [news.warnings, news.notes].concat();
        warnings.extend(moved);
        if run.record.cluster.is_some() {
            warnings.push(
                "this run was part of a shared hunt, which Python cannot join, so it continues alone".into(),
            );
        }
        sit(search, run, warnings, variation, caller, &clock)
    })
}

/// Waits for any driver that a search has left at work, so that Python can exit safely.
#[pyfunction]
pub fn wait_for_gpu(python: Python) -> PyResult<()> {
    while gpu::is_starting() {
        python.detach(|| std::thread::sleep(Duration::from_millis(20)));
        python.check_signals()?;
    }
    Ok(())
}

#[pyfunction]
pub fn load(python: Python, folder: PathBuf) -> PyResult<String> {
    Control::default().run(python, |_| {
        let (mut run, search) = Run::open_to_read(&folder)?;
        describe(&search, &mut run)
    })
}

/// Copies a run's database to another folder, and writes all the run's other files there from it.
#[pyfunction]
pub fn save(python: Python, source: PathBuf, folder: PathBuf) -> PyResult<Answer<()>> {
    Control::default().run(python, |caller| {
        Run::check_free(&folder)?;
        ensure!(
            !store::is_running(&source),
            "the run in {} is still searching; save it when it has stopped",
            source.display()
        );
        let source = source.join(DATABASE);
        let database =
            std::fs::read(&source).with_context(|| format!("cannot read {}", source.display()))?;
        files::make_folder(&folder)?;
        files::write_whole(&folder.join(DATABASE), database)?;

        let (mut run, mut search) = Run::open(&folder, SAVING)?;
        let mut warnings = run.reconcile(&mut search, &|| caller.is_interrupted())?;
        let status = if search.is_finished(run.record.limits.budget()) {
            Status::Finished
        } else {
            Status::Saved
        };
        if let Some(warning) = session::conclude(&search, &mut run, status)?.warning {
            warnings.push(warning);
        }
        Ok(Answer {
            result: (),
            warnings,
        })
    })
}
