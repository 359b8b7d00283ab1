//! Patterns from files and from standard input.

use crate::cli::Laws;
use anyhow::{Context, Result};
use methuselah::{Pattern, PatternFile, Rule, Universe};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// A pattern, placed in the universe that it is to run in.
pub struct Input {
    pub pattern: Pattern,
    pub rule: Rule,
    pub universe: Universe,
    pub name: Option<String>,
    pub warnings: Vec<String>,
}

pub fn label(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path).context("cannot open it")?)
    })
}

/// Errors do not name the file, which the caller does.
pub fn read_file(path: &Path) -> Result<PatternFile> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the reader to refuse it by name.
    open(path)?.take(PatternFile::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).context("cannot read it")?;
    Ok(PatternFile::read(&bytes)?)
}

impl Input {
    /// The options take precedence over the file.
    pub fn new(file: &PatternFile, laws: Laws) -> Result<Self> {
        let rule = laws.rule.or(file.rule()).unwrap_or_default();
        let universe = laws.universe.or(file.universe()).unwrap_or_default();
        let mut warnings = file.warnings().to_vec();
        warnings.extend(
            file.rule()
                .filter(|&own| own != rule)
                .map(|own| format!("its own rule is {own}, but it is run under {rule}")),
        );
        warnings.extend(
            file.universe()
                .filter(|&own| own != universe)
                .map(|own| format!("its own universe is {own}, but it is run in {universe}")),
        );
        Ok(Self { pattern: file.pattern(universe)?, rule, universe, name: file.name().map(Into::into), warnings })
    }

    /// Reads a file, and prints its warnings.
    pub fn load(path: &Path, laws: Laws) -> Result<Self> {
        let input = read_file(path).and_then(|file| Self::new(&file, laws)).with_context(|| label(path))?;
        input.warnings.iter().for_each(|warning| crate::terminal::warn(format_args!("{}: {warning}", label(path))));
        Ok(input)
    }
}

/// The lines of a text of any length, which may be gzipped or in UTF-16. They end after an error.
pub fn lines(path: &Path) -> Result<impl Iterator<Item = Result<String>> + use<>> {
    let mut raw = BufReader::new(open(path)?);
    let is_gzip = raw.fill_buf().context("cannot read it")?.starts_with(b"\x1f\x8b");
    let bytes: Box<dyn Read> = if is_gzip { Box::new(flate2::read::MultiGzDecoder::new(raw)) } else { Box::new(raw) };
    let mut text = Some(BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes)));
    let next_line = move || {
        let (mut line, mut reader) = (Vec::new(), text.take()?);
        match reader.by_ref().take(PatternFile::MAX_BYTES as u64 + 1).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(length) if length > PatternFile::MAX_BYTES => {
                Some(Err(anyhow::anyhow!("the line is over the size limit of {} MiB", PatternFile::MAX_BYTES >> 20)))
            }
            Ok(_) => {
                text = Some(reader);
                Some(Ok(String::from_utf8_lossy(&line).into_owned()))
            }
            Err(error) => {
                Some(Err(error).context(if is_gzip { "cannot unpack the gzip data" } else { "cannot read it" }))
            }
        }
    };
    // A carriage return on its own also ends a line.
    Ok(std::iter::from_fn(next_line).flat_map(|line| match line {
        Ok(line) => line.trim_end().split('\r').map(|part| Ok(part.trim().to_owned())).collect(),
        Err(error) => vec![Err(error)],
    }))
}
