//! What a `Measurement` works out only when it is asked. Each function is given the pattern's
//! start as a whole RLE file. A fitness function may call these for every candidate, so they run
//! in the caller's own thread.

use crate::answer::Answer;
use crate::control::{Stop, run_here};
use crate::keywords::parse_options;
use crate::patterns::read_text;
use anyhow::Result;
use methuselah::{Measurer, Simulation, Stopped};
use methuselah_cli::render::{Picture, Subject};
use methuselah_run::figures;
use methuselah_run::input::{Input, Laws};
use methuselah_run::stills::{self, Moment};
use pyo3::prelude::*;
use std::cell::Cell;
use std::path::PathBuf;

/// The width of each still in a notebook, in pixels.
const STILL_WIDTH: u32 = 280;

fn read(rle: &str) -> Result<Input> {
    read_text(rle, Laws::default())
}

/// A pattern that has been run for some generations.
struct Replay {
    rle: String,
    simulation: Simulation,
}

thread_local! {
    /// The next call goes on from this replay if it can. Without it, a loop over the generations
    /// of a life would run the life from its start for each of them.
    static LAST_REPLAY: Cell<Option<Replay>> = const { Cell::new(None) };
}

impl Replay {
    /// A replay is kept only up to this many generations and live cells, to bound its memory.
    const MOST_KEPT: u64 = 1_000_000;

    fn start(rle: &str) -> Result<Self> {
        let input = read(rle)?;
        Ok(Self {
            rle: rle.into(),
            simulation: Simulation::new(&input.pattern, input.rule, input.universe)?,
        })
    }

    /// This thread's last replay if that is of the same pattern, and otherwise a new one.
    fn of(rle: &str) -> Result<Self> {
        match LAST_REPLAY.take() {
            Some(last) if last.rle == rle => Ok(last),
            _ => Self::start(rle),
        }
    }

    fn generation(&self) -> u64 {
        self.simulation.populations().len() as u64 - 1
    }

    /// Runs on to a generation, unless the replay is already there or past it.
    fn reach(&mut self, generation: u64, stop: Stop) -> Result<()> {
        let still_to_run = generation.saturating_sub(self.generation());
        stills::advance(&mut self.simulation, still_to_run, stop)
    }

    fn population_at(&self, generation: u64) -> u64 {
        let mut populations = self.simulation.populations();
        let population = populations.nth(generation as usize);
        population.expect("the replay has reached the generation")
    }

    fn keep_for_next_call(self) {
        let generation = self.generation();
        if generation <= Self::MOST_KEPT && self.population_at(generation) <= Self::MOST_KEPT {
            LAST_REPLAY.set(Some(self));
        }
    }
}

/// The number of live cells in each generation from 0 to `last`.
#[pyfunction]
pub fn populations(python: Python, rle: &str, last: u64) -> PyResult<Vec<u64>> {
    run_here(python, |stop| {
        let mut replay = Replay::start(rle)?;
        replay.reach(last, stop)?;
        Ok(replay.simulation.populations().collect())
    })
}

#[pyfunction]
pub fn population_at(python: Python, rle: &str, generation: u64) -> PyResult<u64> {
    run_here(python, |stop| {
        let mut replay = Replay::of(rle)?;
        replay.reach(generation, stop)?;
        let population = replay.population_at(generation);
        replay.keep_for_next_call();
        Ok(population)
    })
}

/// The x and y of each live cell in a generation.
#[pyfunction]
pub fn places_at(python: Python, rle: &str, generation: u64) -> PyResult<Vec<(i64, i64)>> {
    run_here(python, |stop| {
        let mut replay = Replay::of(rle)?;
        if replay.generation() > generation {
            replay = Replay::start(rle)?;
        }
        replay.reach(generation, stop)?;
        let places = replay.simulation.pattern().iter().collect();
        replay.keep_for_next_call();
        Ok(places)
    })
}

/// The objects that are left, as JSON.
#[pyfunction]
pub fn census(python: Python, rle: &str, max_generations: u64) -> PyResult<String> {
    run_here(python, |stop| {
        let input = read(rle)?;
        let census = Measurer::new(input.rule, input.universe)?
            .max_generations(max_generations)
            .census_unless(&input.pattern, stop)?
            .ok_or(Stopped)?;
        Ok(serde_json::to_string(&figures::named(census))?)
    })
}

#[pyfunction]
pub fn mcps(python: Python, rle: &str) -> PyResult<Option<u64>> {
    run_here(python, |stop| Ok(read(rle)?.pattern.mcps_unless(stop)?))
}

/// SVG for a notebook. It shows the start and, if the pattern `has_end`, the peak and the end.
#[pyfunction]
pub fn overview(
    python: Python,
    rle: &str,
    has_end: bool,
    max_generations: u64,
) -> PyResult<String> {
    let moments: &[Moment] = if has_end {
        &[Moment::Start, Moment::Peak, Moment::End]
    } else {
        &[Moment::Start]
    };
    run_here(python, |stop| {
        let subject = Subject {
            input: &read(rle)?,
            max_generations,
            stop,
        };
        let width = STILL_WIDTH * moments.len() as u32;
        Ok(subject.stills(moments, width)?.svg())
    })
}

/// Writes a picture. The `options` are those of the `render` command.
#[pyfunction]
pub fn render(
    python: Python,
    rle: &str,
    path: PathBuf,
    options: Vec<String>,
    max_generations: u64,
) -> PyResult<Answer<()>> {
    let picture: Picture = parse_options(options)?;
    run_here(python, |stop| {
        picture.check(&path)?;
        let subject = Subject {
            input: &read(rle)?,
            max_generations,
            stop,
        };
        let mut warnings = Vec::new();
        picture.write(&subject, &path, &mut |warning| warnings.push(warning))?;
        Ok(Answer {
            result: (),
            warnings,
        })
    })
}
