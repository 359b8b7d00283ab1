//! From the files, folders and runs of `--known` to their lives.

use super::cache::{self, Cache, Measured};
use super::list::{FILE, KnownFile, KnownLife, KnownPattern};
use super::relatives::Known;
use crate::input::{self, Input, KeptMeasurer, Labelled, Laws};
use crate::store;
use anyhow::{Context, Result, anyhow, bail};
use methuselah::{CurveMarks, Find, KnownEnding, Measurer, PatternFile, SearchOptions, Stopped};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Patterns are measured and remembered this many at a time, or fewer once they have that many cells.
const BATCH: usize = 2000;
const BATCH_CELLS: u64 = 1_000_000;
/// A run's find is run again for its marks only if it lives for less than this. A longer life is
/// slow to run, and its ash and its lifespan tell it well enough.
const LONGEST_MARKED_FIND: u64 = 10_000;

type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// A pattern that has been read, and has yet to be measured.
struct Waiting {
    name: String,
    input: Input,
}

struct Reader<'a> {
    /// The laws of a pattern that names none.
    usual: Laws,
    max_generations: u64,
    stop: Stop<'a>,
    cache: Cache,
    waiting: Vec<Waiting>,
    waiting_cells: u64,
    /// How many patterns, runs and lists of endings have been read.
    count: usize,
    patterns: Vec<KnownPattern>,
    warnings: Vec<String>,
}

/// What a folder holds, in order, but for what is hidden. A link to a folder is left out, since
/// it may lead in a circle.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder)
        .context("cannot read the folder")?
        .flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<PathBuf> = shown.map(|entry| entry.path()).collect();
    paths.retain(|path| path.is_file() || (path.is_dir() && !path.is_symlink()));
    paths.sort();
    Ok(paths)
}

/// The lives in a run's `known.json`, if the path is one.
fn stored_lives(path: &Path) -> Option<Vec<KnownPattern>> {
    let bytes = path.ends_with(FILE).then(|| std::fs::read(path))?.ok()?;
    Some(
        serde_json::from_slice::<KnownFile>(&bytes)
            .ok()?
            .known_endings,
    )
}

fn measure(input: &Input, measurer: &mut KeptMeasurer, stop: Stop) -> Result<Measured, Stopped> {
    if stop() {
        return Err(Stopped);
    }
    // Reading has checked the laws and the pattern's fit, so neither can fail here.
    let Ok(Ok(life)) = measurer
        .for_input(input)
        .map(|measurer| measurer.measure_unless(&input.pattern, stop))
    else {
        return Ok(None);
    };
    let life = life.ok_or(Stopped)?;
    let marks = CurveMarks::of(&input.pattern, &life, input.rule, input.universe, stop)?;
    Ok(KnownEnding::of(&life).map(|ending| KnownLife { ending, marks }))
}

/// A run has the figures of its finds, so they are not measured again.
fn life_of_find(find: &Find, options: &SearchOptions, stop: Stop) -> Result<Measured, Stopped> {
    let Some(ending) = KnownEnding::of(find.measurement()) else {
        return Ok(None);
    };
    let marks = match ending.lifespan {
        _ if stop() => return Err(Stopped),
        ..LONGEST_MARKED_FIND => CurveMarks::of(
            find.pattern(),
            find.measurement(),
            options.rule,
            options.universe,
            stop,
        )?,
        _ => None,
    };
    Ok(Some(KnownLife { ending, marks }))
}

impl Reader<'_> {
    fn warn(&mut self, place: &str, error: &anyhow::Error) {
        self.warnings.push(format!("{place}: {error:#}"));
    }

    /// What has been measured is remembered even after a stop.
    fn measure_waiting(&mut self) -> Result<(), Stopped> {
        let waiting = std::mem::take(&mut self.waiting);
        self.waiting_cells = 0;
        let Self {
            max_generations,
            stop,
            ..
        } = *self;
        let keys: Vec<String> = waiting
            .iter()
            .map(|one| cache::key(&one.input, max_generations))
            .collect();
        let remembered = self.cache.get(&keys);
        let life = |measurer: &mut KeptMeasurer, place: usize| match &remembered[place] {
            Some(measured) => Ok(measured.clone()),
            None => measure(&waiting[place].input, measurer, stop),
        };
        let places = (0..waiting.len()).into_par_iter().with_max_len(4);
        let lives: Vec<_> = places
            .map_init(|| KeptMeasurer::new(max_generations), life)
            .collect();

        let mut fresh = Vec::new();
        for (place, life) in lives.iter().enumerate() {
            if let (None, Ok(life)) = (&remembered[place], life) {
                fresh.push((keys[place].as_str(), life));
            }
        }
        self.cache.put(&fresh);
        for (Waiting { name, input }, life) in waiting.into_iter().zip(lives) {
            if let Some(life) = life? {
                self.patterns.push(KnownPattern {
                    name,
                    rule: input.rule,
                    life,
                });
            }
        }
        Ok(())
    }

    fn input(&self, file: &PatternFile) -> Result<Input> {
        let laws = Laws {
            rule: file.rule().or(self.usual.rule),
            universe: file.universe().or(self.usual.universe),
        };
        Input::new(file, laws)
    }

    /// A run stands for its top finds, and its best for each number of cells.
    fn read_run(&mut self, folder: &Path) -> Result<(), Stopped> {
        let label = input::label(folder);
        let search = match store::Run::open_to_read(folder) {
            Ok((_, search)) => search,
            Err(error) => {
                self.warn(&label, &error);
                return Ok(());
            }
        };
        let mut finds = Vec::new();
        for (find, rank) in search.top().zip(1..) {
            finds.push((format!("{label}, find {rank}"), find));
        }
        for find in search.best_by_cells() {
            finds.push((
                format!("{label}, its best of {} cells", find.pattern().population()),
                find,
            ));
        }
        let options = search.options();
        let stop = self.stop;
        let lives: Vec<_> = finds
            .par_iter()
            .map(|(_, find)| life_of_find(find, options, stop))
            .collect();
        for ((name, _), life) in finds.into_iter().zip(lives) {
            if let Some(life) = life? {
                self.patterns.push(KnownPattern {
                    name,
                    rule: options.rule,
                    life,
                });
            }
        }
        self.count += 1;
        Ok(())
    }

    fn read_patterns(&mut self, path: &Path) -> Result<(), Stopped> {
        for pattern in input::read_each_unless(path, Laws::default(), self.stop) {
            let Labelled { label, file } = pattern?;
            let input = match file.and_then(|file| self.input(&file)) {
                Ok(input) => input,
                Err(error) => {
                    self.warn(&label, &error);
                    continue;
                }
            };
            let name = match &input.name {
                Some(name) => format!("{name} ({label})"),
                None => label,
            };
            self.count += 1;
            self.waiting_cells += input.pattern.population();
            self.waiting.push(Waiting { name, input });
            if self.waiting.len() >= BATCH || self.waiting_cells >= BATCH_CELLS {
                self.measure_waiting()?;
            }
        }
        Ok(())
    }

    /// What is bad gets a warning, and the rest is read.
    fn read(&mut self, path: &Path) -> Result<(), Stopped> {
        if (self.stop)() {
            return Err(Stopped);
        }
        if path.is_dir() && store::is_run(path) {
            self.read_run(path)?;
        } else if path.is_dir() {
            match entries(path) {
                Ok(paths) => paths.iter().try_for_each(|path| self.read(path))?,
                Err(error) => self.warn(&input::label(path), &error),
            }
        } else if let Some(patterns) = stored_lives(path) {
            self.patterns.extend(patterns);
            self.count += 1;
        } else {
            self.read_patterns(path)?;
        }
        Ok(())
    }
}

fn stopped(_: Stopped) -> anyhow::Error {
    anyhow!(
        "stopped while measuring the patterns of --known; the patterns measured so far are \
         remembered, so run the command again, or give a longer --time"
    )
}

impl Known {
    /// Also gives the warnings. A pattern that names no laws is run under the `usual` ones. A file
    /// from which nothing can be read is an error, since its name was most likely mistyped.
    pub fn read(
        paths: &[PathBuf],
        usual: Laws,
        max_generations: u64,
        stop: Stop,
    ) -> Result<(Self, Vec<String>)> {
        if paths.is_empty() {
            return Ok(Default::default());
        }
        let mut reader = Reader {
            usual,
            max_generations: max_generations.max(Measurer::DEFAULT_MAX_GENERATIONS),
            stop,
            cache: Cache::open(),
            waiting: Vec::new(),
            waiting_cells: 0,
            count: 0,
            patterns: Vec::new(),
            warnings: Vec::new(),
        };
        for path in paths {
            let count_before = reader.count;
            let warnings_before = reader.warnings.len();
            reader.read(path).map_err(stopped)?;
            if reader.count > count_before {
                continue;
            }
            if let Some(cause) = reader
                .warnings
                .get(warnings_before)
                .filter(|_| !path.is_dir())
            {
                bail!("--known {cause}");
            }
            let label = input::label(path);
            reader
                .warnings
                .push(format!("--known {label}: it holds no pattern and no run"));
        }
        reader.measure_waiting().map_err(stopped)?;
        reader.warnings.append(&mut reader.cache.warnings);
        Ok((Self::new(reader.patterns), reader.warnings))
    }
}
