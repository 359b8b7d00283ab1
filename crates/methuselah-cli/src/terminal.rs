//! Writing to the terminal. Results go to standard output, and everything else to standard error.

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use methuselah::Pattern;
use methuselah_run::text::plain;
use std::fmt::{self, Display};
use std::io::{ErrorKind, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// The reader of standard output has gone, as with `| head`. That is no failure.
#[derive(Debug)]
pub struct PipeClosed;

impl Display for PipeClosed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output is closed")
    }
}

impl std::error::Error for PipeClosed {}

/// Writes a result to standard output. It fails with [`PipeClosed`] if nobody reads that any more.
pub fn print(text: &str) -> Result<()> {
    let mut output = std::io::stdout().lock();
    let written = output.write_all(text.as_bytes());
    match written.and_then(|()| output.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(PipeClosed.into()),
        other => other.context("cannot write to standard output"),
    }
}

/// A line that is redrawn on a terminal, and not shown anywhere else.
pub fn progress_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed_precise}  {wide_msg}")
        .expect("the template is valid");
    let line = ProgressBar::new_spinner().with_style(style);
    if !line.is_hidden() {
        line.enable_steady_tick(Duration::from_millis(150));
    }
    line
}

/// Does some work, and says what is being done. A terminal shows that at once, and a log only if the work takes long.
pub fn showing<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    const LONG: Duration = Duration::from_millis(500);
    let line = progress_line().with_message(doing.to_owned());
    let is_logged = line.is_hidden();
    // Nothing is sent over this channel. It closes when the work ends, even by a panic.
    let (working, ended) = mpsc::channel::<()>();
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            if is_logged && ended.recv_timeout(LONG) == Err(RecvTimeoutError::Timeout) {
                note(format_args!("Still {doing}."));
            }
        });
        let _until_the_end = working;
        work()
    });
    line.finish_and_clear();
    result
}

/// Writes a line to standard error. A failure is ignored, because there is nowhere left to report it.
pub fn note(text: impl Display) {
    _ = writeln!(std::io::stderr(), "{}", plain(text));
}

pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

pub fn error(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

/// Draws a pattern in a frame, with two rows of cells to a line. A large pattern is shrunk to fit.
pub fn picture(pattern: &Pattern) -> String {
    /// A picture has at most this many dots along each side.
    const MAX_SIDE: u64 = 64;
    /// The index of a character has bit 0 for its upper dot, and bit 1 for its lower dot.
    const CHARACTERS: [char; 4] = [' ', '▀', '▄', '█'];

    let longer_side = pattern.width().max(pattern.height());
    let cells_per_dot = longer_side.div_ceil(MAX_SIDE).max(1);
    let width = pattern.width().div_ceil(cells_per_dot) as usize;
    let height = pattern.height().div_ceil(2 * cells_per_dot) as usize;
    let mut lines = vec![vec![0; width]; height];
    let (left, top) = pattern.position();
    for (x, y) in pattern.iter() {
        let column = ((x - left) as u64 / cells_per_dot) as usize;
        let row = ((y - top) as u64 / cells_per_dot) as usize;
        lines[row / 2][column] |= 1 << (row % 2);
    }

    let border = "─".repeat(width + 2);
    let mut picture = format!("  ┌{border}┐\n");
    for line in lines {
        let dots: String = line.into_iter().map(|index| CHARACTERS[index]).collect();
        picture += &format!("  │ {dots} │\n");
    }
    picture += &format!("  └{border}┘");
    if cells_per_dot > 1 {
        picture += &format!(" (each dot is {cells_per_dot}×{cells_per_dot} cells)");
    }
    picture + "\n"
}
