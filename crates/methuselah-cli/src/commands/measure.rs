use crate::terminal;
use crate::threads::Threads;
use anyhow::{Context, Result, anyhow};
use methuselah::{Measurer, PatternFile, Rule, Universe};
use methuselah_run::figures::Figures;
use methuselah_run::input::{self, Input, Laws};
use methuselah_run::text::{json_line, plain};
use methuselah_run::usage;
use rayon::prelude::*;
use serde::Serialize;
use std::cell::RefCell;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Patterns are measured and printed in batches of this many for each thread, so memory stays flat.
const BATCH: usize = 1000;
const BATCH_BYTES: usize = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Pattern files in any format, run folders, or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A pattern given here as RLE; put it in single quotes. May be repeated
    #[arg(long, value_name = "TEXT")]
    rle: Vec<String>,
    /// A file with one bare RLE on each line, or - for standard input. May be repeated
    #[arg(long, value_name = "FILE")]
    lines: Vec<PathBuf>,
    #[command(flatten)]
    laws: Laws,
    /// Call a pattern undecided if it has not settled by this generation
    #[arg(long, value_name = "N", default_value_t = Measurer::DEFAULT_MAX_GENERATIONS)]
    max_generations: u64,
    #[command(flatten)]
    threads: Threads,
    /// List the objects that are left, ships included
    #[arg(long)]
    census: bool,
    /// Give the minimum covering polyplet size, by which LifeWiki ranks small methuselahs
    #[arg(long)]
    mcps: bool,
    /// Print one JSON object on each line
    #[arg(long)]
    json: bool,
}

enum Job {
    File(PathBuf),
    Text(String),
    Line(Result<String>),
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    figures: Figures,
    source: &'a str,
    name: Option<String>,
}

thread_local! {
    static MEASURER: RefCell<Option<((Rule, Universe), Measurer)>> = const { RefCell::new(None) };
}

fn read(job: Job, laws: Laws) -> Result<Input> {
    match job {
        Job::File(path) => Input::new(&input::read_file(&path, laws)?, laws),
        Job::Text(text) => Input::new(&laws.read(text.as_bytes())?, laws),
        Job::Line(line) => Input::new(&PatternFile::from_bare_rle(&line?)?, laws),
    }
}

/// The text to print, and the warnings.
fn answer(source: &str, job: Job, args: &Args) -> Result<(String, Vec<String>)> {
    let Input { pattern, rule, universe, name, warnings } = read(job, args.laws)?;
    let figures = MEASURER.with_borrow_mut(|kept| {
        let measurer = match kept {
            Some((laws, measurer)) if *laws == (rule, universe) => measurer,
            _ => {
                &mut kept
                    .insert(((rule, universe), Measurer::new(rule, universe)?.max_generations(args.max_generations)))
                    .1
            }
        };
        let life = measurer.measure(&pattern)?;
        let figures = Figures::new(&pattern, &life, rule, universe);
        let figures = if args.mcps { figures.with_mcps(&pattern) } else { figures };
        anyhow::Ok(if args.census && life.lifespan().is_some() {
            figures.with_census(measurer.census(&pattern)?)
        } else {
            figures
        })
    })?;
    let text = match name {
        _ if args.json => json_line(&Answer { figures, source, name }),
        Some(name) => format!("{}\n{}", plain(format_args!("{source}: {name}")), figures.text()),
        None => format!("{}\n{}", plain(source), figures.text()),
    };
    Ok((text, warnings))
}

fn line_jobs(path: &Path) -> Box<dyn Iterator<Item = (String, Job)>> {
    let label = input::label(path);
    let lines = match input::open(path) {
        Ok(bytes) => PatternFile::lines(bytes).map(|line| line.map_err(anyhow::Error::new)),
        Err(error) => return Box::new(std::iter::once((label, Job::Line(Err(error))))),
    };
    let mut patterns = (1..)
        .zip(lines)
        .filter(|(_, line)| !line.as_ref().is_ok_and(|line| line.is_empty() || line.starts_with('#')))
        .peekable();
    if patterns.peek().is_none() {
        return Box::new(std::iter::once((
            label,
            Job::Line(Err(anyhow!("it is empty; give one bare RLE on each line"))),
        )));
    }
    Box::new(patterns.map(move |(number, line): (u64, _)| (format!("{label}, line {number}"), Job::Line(line))))
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut files = args.files.clone();
    if files.is_empty() && args.rle.is_empty() && args.lines.is_empty() {
        if std::io::stdin().is_terminal() {
            return usage("give a pattern file, --rle TEXT or --lines FILE");
        }
        files.push("-".into());
    }
    args.threads.start()?;
    let files = files.into_iter().map(|path| (input::label(&path), Job::File(path)));
    let texts = args.rle.iter().map(|text| ("--rle".into(), Job::Text(text.clone())));
    let (mut jobs, mut status) =
        (files.chain(texts).chain(args.lines.iter().flat_map(|path| line_jobs(path))).peekable(), ExitCode::SUCCESS);
    while jobs.peek().is_some() {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some((source, job)) =
            jobs.next_if(|_| batch.len() < BATCH * rayon::current_num_threads() && bytes < BATCH_BYTES)
        {
            // A file's size is not known yet, so it is taken to be large.
            bytes += if let Job::Line(Ok(line)) = &job {
                line.len()
            } else {
                BATCH_BYTES / 16 / rayon::current_num_threads()
            };
            batch.push((source, job));
        }
        let answers: Vec<_> =
            batch.into_par_iter().with_max_len(1).map(|(source, job)| (answer(&source, job, args), source)).collect();
        let mut text = String::new();
        for (answer, source) in answers {
            match answer.with_context(|| source.clone()) {
                Ok((lines, warnings)) => {
                    warnings.iter().for_each(|warning| terminal::warn(format_args!("{source}: {warning}")));
                    text += &lines;
                }
                Err(error) => {
                    terminal::error(&error);
                    status = ExitCode::FAILURE;
                }
            }
        }
        terminal::print(&text)?;
    }
    Ok(status)
}
