//! The patterns that `measure` is given, in the order in which they are read.

use anyhow::{Error, Result, anyhow};
use methuselah::PatternFile;
use methuselah_run::input::{self, Input, Labelled, Laws};
use std::path::{Path, PathBuf};

/// One pattern to measure.
pub struct Job {
    /// Where the pattern stands, which is the field `source` of the answer.
    pub label: String,
    pub content: Content,
}

pub enum Content {
    Read(Input),
    /// Bare RLE, which is left for the measuring threads to read.
    Line(String),
    Bad(Error),
}

impl Content {
    pub fn into_input(self, laws: Laws) -> Result<Input> {
        match self {
            Self::Read(input) => Ok(input),
            Self::Line(line) => Input::new(&PatternFile::from_bare_rle(&line)?, laws),
            Self::Bad(error) => Err(error),
        }
    }

    /// About how many bytes of memory it holds.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Read(input) => input.pattern.iter().len() * size_of::<(i64, i64)>(),
            Self::Line(line) => line.len(),
            Self::Bad(_) => 0,
        }
    }
}

impl Job {
    fn of(Labelled { label, file }: Labelled, laws: Laws) -> Self {
        let content = match file.and_then(|file| Input::new(&file, laws)) {
            Ok(input) => Content::Read(input),
            Err(error) => Content::Bad(error),
        };
        Self { label, content }
    }
}

/// A job for each line of a file that is neither blank nor a comment.
fn lines_of(path: &Path) -> Box<dyn Iterator<Item = Job>> {
    let failure = |error| {
        Box::new(std::iter::once(Job {
            label: input::label(path),
            content: Content::Bad(error),
        }))
    };
    let lines = match input::open(path) {
        Ok(bytes) => PatternFile::lines(bytes),
        Err(error) => return failure(error),
    };
    let file_label = input::label(path);
    let job_of = move |(line, number): (Result<String, methuselah::Error>, usize)| {
        let content = match line {
            Ok(line) if line.is_empty() || line.starts_with('#') => return None,
            Ok(line) => Content::Line(line),
            Err(error) => Content::Bad(error.into()),
        };
        let label = input::at_line(&file_label, Some(number));
        Some(Job { label, content })
    };
    let mut jobs = lines.zip(1..).filter_map(job_of).peekable();
    if jobs.peek().is_none() {
        return failure(anyhow!(
            "the file is empty; put one pattern on each line, as RLE without a header"
        ));
    }
    Box::new(jobs)
}

/// The patterns of the files, then of the texts of `--rle`, and then of the files of `--lines`.
pub fn all<'a>(
    files: &'a [PathBuf],
    texts: &'a [String],
    line_files: &'a [PathBuf],
    laws: Laws,
) -> impl Iterator<Item = Job> + 'a {
    let of_files = files
        .iter()
        .flat_map(move |path| input::read_each(path, laws));
    let of_texts = texts
        .iter()
        .flat_map(move |text| input::read_text("--rle".into(), text.as_bytes(), laws));
    let of_lines = line_files.iter().flat_map(|path| lines_of(path));
    let read = of_files.chain(of_texts);
    read.map(move |pattern| Job::of(pattern, laws))
        .chain(of_lines)
}
