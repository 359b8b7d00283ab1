//! The `render` command.

use crate::render::{Picture, Subject};
use crate::terminal;
use anyhow::{Context, Result};
use methuselah::Measurer;
use methuselah_run::input::{Input, Laws};
use methuselah_run::text::plain;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A pattern file, a run folder (for its best pattern), or - for standard input
    #[arg(required_unless_present = "rle")]
    file: Option<PathBuf>,
    /// Give the pattern as RLE text instead of a file. Put the text in single quotes
    #[arg(long, value_name = "TEXT", conflicts_with = "file")]
    rle: Option<String>,
    /// Write this file. A name that ends in .gif gives an animation, and .png or .svg gives still
    /// pictures
    #[arg(long, value_name = "NAME")]
    out: PathBuf,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    laws: Laws,
}

fn read(args: &Args) -> Result<Input> {
    if let Some(path) = &args.file {
        return Input::load(path, args.laws);
    }
    let text = args.rle.as_deref().unwrap_or_default();
    let file = args.laws.read(text.as_bytes()).context("--rle")?;
    Input::new(&file, args.laws).context("--rle")
}

pub fn run(args: &Args) -> Result<()> {
    args.picture.check(&args.out)?;
    let input = read(args)?;
    for warning in &input.warnings {
        terminal::warn(warning);
    }
    let subject = Subject {
        input: &input,
        max_generations: Measurer::DEFAULT_MAX_GENERATIONS,
        // There is nothing to save, so Ctrl-C simply ends the process.
        stop: &|| false,
    };
    args.picture
        .write(&subject, &args.out, &mut terminal::warn)?;
    terminal::print(&format!("{}\n", plain(args.out.display())))
}
