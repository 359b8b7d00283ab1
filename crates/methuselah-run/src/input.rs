//! Reads patterns from files, from standard input and from run folders.

mod kept_measurer;
mod placed;

use crate::store::{Run, find_file};
use anyhow::{Context, Result};
use methuselah::{PatternFile, Search, Stopped};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

pub use kept_measurer::KeptMeasurer;
pub use placed::{Input, Laws};

pub(crate) const NO_WINNER: &str =
    "the run has no winner yet; continue it with `methuselah resume`";

/// A pattern as it was read, or the reason why it could not be.
pub struct Labelled {
    /// Where the pattern stands, for messages: its file, and its line if the file has several.
    pub label: String,
    pub file: Result<PatternFile>,
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call a path.
pub fn label(path: &Path) -> String {
    if is_standard_input(path) {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// What messages call a pattern on some line of the text that has the `label`.
pub fn at_line(label: &str, line: Option<usize>) -> String {
    match line {
        Some(line) => format!("{label}, line {line}"),
        None => label.into(),
    }
}

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_standard_input(path) {
        return Ok(Box::new(std::io::stdin()));
    }
    // RLE ends with this mark, and hardly any file's name does.
    let cause = match path.to_string_lossy().ends_with('!') {
        true => {
            "cannot open it (a file name is needed here; if this is RLE text, give it to `measure` or `render` with --rle, or save it in a file first)"
        }
        false => "cannot open it",
    };
    Ok(Box::new(File::open(path).context(cause)?))
}

/// The top finds of a run, best first, with the comments that their files have.
pub(crate) fn top_finds<'a>(
    run: &'a Run,
    search: &'a Search,
) -> impl Iterator<Item = Result<PatternFile>> + 'a {
    search.top().map(move |find| {
        let text = find_file(find, search.options(), Some(run.provenance(search)))?;
        Ok(PatternFile::read(text.as_bytes())?)
    })
}

/// A file's first pattern, or a run's winner. The caller must add the path to any error.
pub fn read_file(path: &Path, laws: Laws) -> Result<PatternFile> {
    if path.is_dir() {
        let (run, search) = Run::open_to_read(path)?;
        return top_finds(&run, &search).next().context(NO_WINNER)?;
    }
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the reader to refuse it by name.
    open(path)?
        .take(PatternFile::MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .context("cannot read it")?;
    laws.read(&bytes)
}

/// Each pattern of a text that has the `label`.
pub fn read_text<'a>(
    label: String,
    bytes: impl Read + 'a,
    laws: Laws,
) -> impl Iterator<Item = Labelled> + 'a {
    let patterns = PatternFile::read_each(bytes, laws.rule, laws.universe);
    patterns.map(move |(first_line, file)| {
        // Most errors name the very line that is wrong, and a second number would only confuse.
        let names_a_line = |error: &methuselah::Error| error.to_string().starts_with("line ");
        let line = first_line.filter(|_| !file.as_ref().is_err_and(names_a_line));
        Labelled {
            label: at_line(&label, line),
            file: file.map_err(Into::into),
        }
    })
}

/// Each pattern of a file, or a run's winner.
pub fn read_each(path: &Path, laws: Laws) -> Box<dyn Iterator<Item = Labelled>> {
    let label = label(path);
    let file = if path.is_dir() {
        read_file(path, laws)
    } else {
        match open(path) {
            Ok(bytes) => return Box::new(read_text(label, bytes, laws)),
            Err(error) => Err(error),
        }
    };
    Box::new(std::iter::once(Labelled { label, file }))
}

/// Each pattern of a file, or a run's winner, until `stop` is true.
///
/// Another thread does the reading, so a stop is heard even while a pipe is silent, or while a
/// long text gives no pattern.
pub fn read_each_unless<'a>(
    path: &Path,
    laws: Laws,
    stop: &'a dyn Fn() -> bool,
) -> impl Iterator<Item = Result<Labelled, Stopped>> + use<'a> {
    /// The thread reads at most this many patterns ahead, which bounds the memory.
    const READ_AHEAD: usize = 16;
    const STOP_INTERVAL: Duration = Duration::from_millis(20);

    let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
    let path = path.to_owned();
    std::thread::spawn(move || {
        for pattern in read_each(&path, laws) {
            if sender.send(pattern).is_err() {
                return;
            }
        }
    });
    std::iter::from_fn(move || {
        while !stop() {
            match receiver.recv_timeout(STOP_INTERVAL) {
                Ok(pattern) => return Some(Ok(pattern)),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Some(Err(Stopped))
    })
}

impl Input {
    /// A file's first pattern, or a run's winner. Errors and warnings name the path.
    pub fn load(path: &Path, laws: Laws) -> Result<Self> {
        let label = label(path);
        let input = read_file(path, laws).and_then(|file| Self::new(&file, laws));
        let mut input = input.with_context(|| label.clone())?;
        for warning in &mut input.warnings {
            *warning = format!("{label}: {warning}");
        }
        Ok(input)
    }
}
