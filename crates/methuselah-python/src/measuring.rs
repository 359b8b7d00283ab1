//! `measure` and `measure_many`.

use crate::answer::Answer;
use crate::caller::Caller;
use crate::control::{Control, Stop, run_here};
use crate::patterns::{Conditions, Given};
use anyhow::{Context, Result};
use methuselah::Stopped;
use methuselah_run::figures::Figures;
use methuselah_run::input::{KeptMeasurer, Laws};
use methuselah_run::known::Known;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use std::sync::atomic::{AtomicUsize, Ordering};

/// The fields of `measure --json` that are not numbers. An object among them is passed as JSON.
const TEXT_FIELDS: [&str; 9] = [
    "outcome",
    "rle",
    "rule",
    "universe",
    "limit",
    "relative_of",
    "fingerprint",
    "best_known",
    "best_known_by_cells",
];

/// The fields of `measure --json`, in their order.
type Fields = Map<String, Value>;

/// Measures one pattern after another, in one thread.
struct Worker<'a> {
    measurer: KeptMeasurer,
    laws: Laws,
    stop: Stop<'a>,
}

impl<'a> Worker<'a> {
    fn new(laws: Laws, max_generations: u64, stop: Stop<'a>) -> Self {
        Self {
            measurer: KeptMeasurer::new(max_generations),
            laws,
            stop,
        }
    }

    fn measure(&mut self, given: &Given) -> Result<Answer<Fields>> {
        let input = given.read(self.laws)?;
        let life = self
            .measurer
            .for_input(&input)?
            .measure_unless(&input.pattern, self.stop)?
            .ok_or(Stopped)?;
        let known = Known::default();
        let figures = Figures::new(&input.pattern, &life, input.rule, input.universe, &known);
        let Value::Object(fields) = json!(figures) else {
            unreachable!("figures are a struct")
        };
        Ok(Answer {
            result: fields,
            warnings: input.warnings,
        })
    }
}

/// The result is the fields of `measure --json`, as JSON.
#[pyfunction]
pub fn measure(python: Python, given: Given, conditions: Conditions) -> PyResult<Answer<String>> {
    let laws = conditions.laws()?;
    let work = |stop: Stop| Worker::new(laws, conditions.max_generations(), stop).measure(&given);
    let answer = match given {
        // A path may name a run folder, and opening one of those needs a pool of threads.
        Given::Path(_) => {
            Control::one_thread().run(python, |caller| work(&|| caller.is_interrupted()))?
        }
        // Starting a thread would take longer than measuring a small pattern.
        Given::Board { .. } | Given::Text(_) => run_here(python, work)?,
    };
    Ok(Answer {
        result: Value::Object(answer.result).to_string(),
        warnings: answer.warnings,
    })
}

/// One pattern's fields without their names, since millions of rows may be held at once.
struct Row {
    /// A figure that is unknown is NaN.
    numbers: Vec<f64>,
    texts: Vec<Option<String>>,
    warnings: Vec<String>,
}

impl Row {
    fn new(answer: Answer<Fields>) -> Self {
        let mut row = Self {
            numbers: Vec::with_capacity(answer.result.len()),
            texts: Vec::with_capacity(TEXT_FIELDS.len()),
            warnings: answer.warnings,
        };
        for (name, value) in answer.result {
            match value {
                Value::String(text) => row.texts.push(Some(text)),
                Value::Object(_) => row.texts.push(Some(value.to_string())),
                _ if TEXT_FIELDS.contains(&name.as_str()) => row.texts.push(None),
                number => row.numbers.push(number.as_f64().unwrap_or(f64::NAN)),
            }
        }
        row
    }
}

/// Each thread takes the next pattern that is left, so that one long life holds up no others.
/// The error is that of the first bad pattern.
fn measure_rows(
    patterns: &[Given],
    laws: Laws,
    max_generations: u64,
    caller: &Caller,
) -> Result<Vec<Row>> {
    let next = AtomicUsize::new(0);
    let work_of_one_thread = |_| {
        let stop = || caller.is_interrupted();
        let mut worker = Worker::new(laws, max_generations, &stop);
        let mut rows = Vec::new();
        loop {
            let place = next.fetch_add(1, Ordering::Relaxed);
            let Some(given) = patterns.get(place) else {
                return rows;
            };
            caller.show(|| format!("measuring pattern {} of {}", place + 1, patterns.len()));
            let row = worker.measure(given).map(Row::new);
            if row.is_err() {
                next.store(patterns.len(), Ordering::Relaxed);
            }
            rows.push((place, row.with_context(|| format!("pattern {place}"))));
        }
    };
    let mut rows: Vec<_> = (0..rayon::current_num_threads())
        .into_par_iter()
        .flat_map_iter(work_of_one_thread)
        .collect();
    rows.sort_by_key(|&(place, _)| place);
    rows.into_iter().map(|(_, row)| row).collect()
}

/// For each field, a list of texts or the bytes of an array of floats.
fn columns<'py>(
    python: Python<'py>,
    names: &[String],
    rows: &[Row],
) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(python);
    let is_text = |name: &&String| TEXT_FIELDS.contains(&name.as_str());
    let (text_names, number_names): (Vec<_>, Vec<_>) = names.iter().partition(is_text);
    for (place, name) in number_names.into_iter().enumerate() {
        let numbers = rows.iter().map(|row| row.numbers[place]);
        let bytes: Vec<u8> = numbers.flat_map(f64::to_ne_bytes).collect();
        columns.set_item(name, PyBytes::new(python, &bytes))?;
    }
    for (place, name) in text_names.into_iter().enumerate() {
        let texts: Vec<_> = rows.iter().map(|row| row.texts[place].as_deref()).collect();
        columns.set_item(name, texts)?;
    }
    Ok(columns)
}

/// The result is a dict of `columns`.
#[pyfunction]
pub fn measure_many(
    python: Python<'_>,
    patterns: Vec<Given>,
    conditions: Conditions,
    control: Control,
) -> PyResult<Answer<Bound<'_, PyDict>>> {
    let laws = conditions.laws()?;
    let max_generations = conditions.max_generations();
    let mut names = Vec::new();
    let rows = control.run(python, |caller| {
        // An empty pattern gives the names of the fields, even if there is no other.
        let empty = Given::Text("!".into());
        let example = Worker::new(laws, max_generations, &|| false).measure(&empty)?;
        names.extend(example.result.keys().cloned());
        measure_rows(&patterns, laws, max_generations, caller)
    })?;
    let mut warnings = Vec::new();
    for (place, row) in rows.iter().enumerate() {
        for warning in &row.warnings {
            warnings.push(format!("pattern {place}: {warning}"));
        }
    }
    Ok(Answer {
        result: columns(python, &names, &rows)?,
        warnings,
    })
}
