//! `methuselah records`: the table of published patterns.

use crate::terminal;
use anyhow::Result;
use methuselah::Outcome;
use methuselah_run::records::{CAVEAT, RECORDS, Record};
use methuselah_run::text::{json_line, table};

const HEADING: [&str; 6] = ["kind", "name", "source", "cells", "box", "lifespan"];
/// The first columns are text, and are set to the left.
const TEXT_COLUMNS: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Print one line of JSON for each pattern
    #[arg(long)]
    json: bool,
}

fn row(record: &Record) -> Vec<String> {
    let kind = if record.outcome == Outcome::Died {
        "dies"
    } else {
        "settles"
    };
    let size = match record.width.zip(record.height) {
        Some((width, height)) => format!("{width}x{height}"),
        None => "unknown".into(),
    };
    vec![
        kind.into(),
        record.name.clone(),
        record.source.clone(),
        record.cells.to_string(),
        size,
        record.lifespan.to_string(),
    ]
}

pub fn run(args: &Args) -> Result<()> {
    if args.json {
        return terminal::print(&RECORDS.iter().map(json_line).collect::<String>());
    }
    let mut rows = vec![HEADING.map(String::from).to_vec()];
    rows.extend(RECORDS.iter().map(row));
    terminal::print(&format!(
        "These are the long-lived patterns that we know to be published, for Life on the plane.\n\
         The cells and the box are those that a pattern starts with. Its lifespan is in generations.\n\n\
         {}\n{CAVEAT}\n\
         The list leaves out patterns that are built on switch engines, which last for millions of generations.\n",
        table(&rows, TEXT_COLUMNS)
    ))
}
