//! Reads what `--from` names: its patterns, and the problems of the runs and hunts among them.

use super::asked::{Request, StartingPattern};
use crate::command::Problem;
use crate::input::{self, NO_WINNER};
use crate::known::{self, Known};
use crate::store::{self, Hunt, HuntReader, Run, Source};
use anyhow::{Context, Result, bail};
use methuselah::PatternFile;
use std::io::Read;
use std::path::Path;

/// One starting pattern.
pub(super) struct Start {
    /// What messages call it.
    pub label: String,
    pub file: PatternFile,
    pub source: Source,
    /// The work that another hunt has done on it as a parent.
    pub bookmark: Option<String>,
}

/// A run, or a hunt in a file, that the new search goes on from.
pub(super) struct Earlier {
    /// What messages call it.
    pub label: String,
    pub problem: Problem,
    /// The user's own known patterns that its `--only-new` had.
    pub known: Known,
}

#[derive(Default)]
pub(super) struct Starts {
    pub patterns: Vec<Start>,
    pub earlier: Vec<Earlier>,
    pub warnings: Vec<String>,
}

impl Start {
    fn new(file: PatternFile, path: &Path, line: Option<usize>) -> Self {
        let file_name = path.file_name().unwrap_or(path.as_os_str());
        Self {
            label: input::at_line(&input::label(path), line),
            source: Source::of(&file, input::at_line(&file_name.to_string_lossy(), line)),
            file,
            bookmark: None,
        }
    }
}

/// The known patterns of a hunt, if its file still lies beside them, as in its run's folder.
fn known_beside(path: &Path, hunt: &Hunt) -> Option<Known> {
    let text = std::fs::read_to_string(path.with_file_name(known::FILE)).ok()?;
    Known::from_json(&text).ok().filter(|known| hunt.had(known))
}

impl Starts {
    /// Among several starts, a folder that has no find is left out with a warning.
    pub fn read(request: &Request) -> Result<Self> {
        let mut starts = Self::default();
        let mut first_left_out = None;
        for start in &request.from {
            let path = match start {
                StartingPattern::Path(path) => path,
                StartingPattern::Text { label, text } => {
                    let added = starts.add_text(Path::new(label), text.as_bytes(), request);
                    added.with_context(|| label.clone())?;
                    continue;
                }
            };
            let count_before = starts.patterns.len();
            starts
                .add_path(path, request)
                .with_context(|| input::label(path))?;
            if starts.patterns.len() == count_before {
                first_left_out.get_or_insert(path);
            }
        }
        if let Some(folder) = first_left_out
            && starts.patterns.is_empty()
        {
            // A folder that holds no run gets the error of opening one.
            Run::open_to_read(folder).with_context(|| input::label(folder))?;
            bail!("{}: {NO_WINNER}", input::label(folder));
        }
        Ok(starts)
    }

    fn warn(&mut self, path: &Path, warning: &str) {
        let label = input::label(path);
        self.warnings.push(format!("{label}: {warning}"));
    }

    fn add_path(&mut self, path: &Path, request: &Request) -> Result<()> {
        if !path.is_dir() {
            return self.add_text(path, input::open(path)?, request);
        }
        // `runs/*` also gives the folders of `compare`.
        if !store::is_run(path) {
            self.warn(path, "the folder holds no run, and is left out");
            return Ok(());
        }
        self.add_run(path)
    }

    fn add_run(&mut self, folder: &Path) -> Result<()> {
        let (run, search) = Run::open_to_read(folder)?;
        if search.best().is_none() {
            self.warn(folder, "the run has no winner yet, and is left out");
            return Ok(());
        }
        for file in input::top_finds(&run, &search) {
            self.patterns.push(Start::new(file?, folder, None));
        }
        let options = search.options().clone();
        let only_new = !options.excluded.is_empty();
        self.earlier.push(Earlier {
            label: input::label(folder),
            problem: Problem { options, only_new },
            known: run.record.known,
        });
        Ok(())
    }

    /// Fails if any pattern of the text is bad.
    fn add_text(&mut self, path: &Path, bytes: impl Read, request: &Request) -> Result<()> {
        let laws = request.laws();
        let mut reader = HuntReader::default();
        for (line, file) in PatternFile::read_each(bytes, laws.rule, laws.universe) {
            let start = file.map_err(anyhow::Error::new).and_then(|file| {
                Ok(Start {
                    bookmark: reader.take(&file, line)?,
                    ..Start::new(file, path, line)
                })
            });
            self.patterns.push(match line {
                Some(line) => start.with_context(|| format!("the pattern on line {line}"))?,
                None => start?,
            });
        }

        for loss in reader.losses() {
            self.warn(path, &loss);
        }
        // The command that repeats a run gives that run's parents, and the problem as options.
        let has_own_problem = request.has_goal() && request.choices.box_size.is_some();
        if reader.has_lost_problem && !has_own_problem {
            self.warn(
                path,
                "the file has a hunt's patterns, but it has lost the Problem comment above them, \
                 which gives the hunt's objective, box and limits; get the whole file again, or \
                 give those as options",
            );
        }
        for hunt in reader.hunts {
            self.add_hunt(hunt, path, request);
        }
        Ok(())
    }

    fn add_hunt(&mut self, hunt: Hunt, path: &Path, request: &Request) {
        let mut known = Known::default();
        if hunt.had_own_known && !request.allow_known {
            let is_given_again = request.known.iter().any(|path| path.ends_with(known::FILE));
            match known_beside(path, &hunt) {
                Some(own) => known = own,
                None if is_given_again => {}
                None => self.warn(
                    path,
                    &format!(
                        "its --only-new excluded known patterns that this file does not list, so \
                         their relatives can win again; give the run's {} with --known",
                        known::FILE
                    ),
                ),
            }
        }
        self.earlier.push(Earlier {
            label: input::at_line(&input::label(path), hunt.line),
            problem: hunt.problem,
            known,
        });
    }
}
