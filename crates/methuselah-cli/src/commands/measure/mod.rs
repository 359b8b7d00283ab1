//! `methuselah measure`: the figures of any number of patterns, measured on all threads.

mod jobs;
mod listing;
mod style;

use crate::terminal;
use crate::threads::Threads;
use anyhow::{Context, Result};
use jobs::{Content, Job};
use listing::{Entry, Listing};
use methuselah::{Formula, Measurer};
use methuselah_run::figures::Figures;
use methuselah_run::input::{Input, KeptMeasurer, Laws};
use methuselah_run::known::Known;
use methuselah_run::usage;
use rayon::prelude::*;
use std::cell::RefCell;
use std::io::IsTerminal;
use std::path::PathBuf;
use style::{Answer, Style};

/// A batch has at most this many patterns for each thread, so that memory stays level.
const BATCH_PER_THREAD: usize = 1000;
/// A batch ends early once its patterns hold this many bytes.
const BATCH_BYTES: usize = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Pattern files, run folders (for their best patterns), or - for standard input. A file may
    /// hold many patterns
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Give a pattern as RLE text, in single quotes. You may repeat this option
    #[arg(long, value_name = "TEXT")]
    rle: Vec<String>,
    /// Read a file that has one pattern on each line, as RLE without a header. Give - for standard
    /// input. You may repeat this option
    #[arg(long, value_name = "FILE")]
    lines: Vec<PathBuf>,
    #[command(flatten)]
    laws: Laws,
    /// Give up on a pattern that has not settled after this many generations, and call it undecided
    #[arg(long, value_name = "N", default_value_t = Measurer::DEFAULT_MAX_GENERATIONS)]
    max_generations: u64,
    #[command(flatten)]
    threads: Threads,
    /// List the objects that each pattern leaves, such as blocks, blinkers and gliders
    #[arg(long)]
    census: bool,
    /// Print the MCPS (minimum covering polyplet size): the size of the smallest connected shape
    /// that covers the pattern. LifeWiki ranks small methuselahs by it
    #[arg(long)]
    mcps: bool,
    /// Name pattern files, folders or runs that you already know. The result then says if a pattern
    /// ends in the same way as one of them
    #[arg(long, value_name = "FILE|DIR", num_args = 1..)]
    known: Vec<PathBuf>,
    /// Sort the results, highest first, by a figure such as lifespan or by a formula such as
    /// 'lifespan / initial_cells' or 'cells_at(100)'
    #[arg(long, value_name = "FIELD|FORMULA", allow_hyphen_values = true)]
    sort: Option<Formula>,
    /// Print only the N highest results, by --sort or else by lifespan
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    top: Option<u64>,
    /// Print one line of JSON for each pattern
    #[arg(long)]
    json: bool,
    /// Print a CSV table for a spreadsheet, with one row for each pattern
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

thread_local! {
    static MEASURER: RefCell<Option<KeptMeasurer>> = const { RefCell::new(None) };
}

struct Measured<'a> {
    answer: Answer<'a>,
    /// The value of `--sort`, or else the lifespan.
    value: Option<f64>,
}

fn measure<'a>(source: &'a str, input: Input, args: &Args, known: &Known) -> Result<Measured<'a>> {
    let pattern = &input.pattern;
    MEASURER.with_borrow_mut(|kept| {
        let kept = kept.get_or_insert_with(|| KeptMeasurer::new(args.max_generations));
        let measurer = kept.for_input(&input)?;
        let life = measurer.measure(pattern)?;
        let mut figures = Figures::new(pattern, &life, input.rule, input.universe, known)
            .with_generation_limit(args.max_generations);
        if args.mcps {
            figures = figures.with_mcps(pattern);
        }
        if args.census && life.lifespan().is_some() {
            figures = figures.with_census(measurer.census(pattern)?);
        }
        let value = match &args.sort {
            Some(formula) => {
                formula.score_under(pattern, &life, input.rule, input.universe, || false)?
            }
            None => life.lifespan().map(|lifespan| lifespan as f64),
        };
        let answer = Answer {
            figures,
            source,
            name: input.name.clone(),
        };
        Ok(Measured { answer, value })
    })
}

/// A job that has been done.
struct Done {
    entry: Entry,
    warnings: Vec<String>,
}

/// Errors and warnings name the pattern's place.
fn work_on(job: Job, args: &Args, known: &Known, style: &Style) -> Result<Done> {
    let Job { label, content } = job;
    let input = content
        .into_input(args.laws)
        .with_context(|| label.clone())?;
    let labelled = |warning| format!("{label}: {warning}");
    let warnings = input.warnings.iter().map(labelled).collect();
    let measured = measure(&label, input, args, known).with_context(|| label.clone())?;
    let entry = Entry {
        text: style.text(&measured.answer),
        value: measured.value,
    };
    Ok(Done { entry, warnings })
}

/// The next jobs. There are none when all have been taken.
fn next_batch(jobs: &mut impl Iterator<Item = Job>) -> Vec<Job> {
    let most_jobs = BATCH_PER_THREAD * rayon::current_num_threads();
    let mut batch = Vec::new();
    let mut bytes = 0;
    for job in jobs {
        bytes += job.content.bytes();
        batch.push(job);
        if batch.len() == most_jobs || bytes >= BATCH_BYTES {
            break;
        }
    }
    batch
}

impl Args {
    /// The files to read. With no pattern given at all, that is standard input.
    fn files_to_read(&self) -> Result<Vec<PathBuf>> {
        if !self.files.is_empty() || !self.rle.is_empty() || !self.lines.is_empty() {
            return Ok(self.files.clone());
        }
        if !std::io::stdin().is_terminal() {
            return Ok(vec!["-".into()]);
        }
        let hint = if self.known.is_empty() {
            ""
        } else {
            ", and put it before --known, which takes every file name that follows it"
        };
        usage(format!(
            "there is no pattern to measure; give a pattern file, --rle TEXT or --lines FILE{hint}"
        ))
    }

    fn read_known(&self) -> Result<Known> {
        if self.known.is_empty() {
            return Ok(Known::default());
        }
        let read = || Known::read(&self.known, self.laws, self.max_generations, &|| false);
        let (known, warnings) = terminal::showing("measuring the known patterns", read)?;
        for warning in warnings {
            terminal::warn(warning);
        }
        Ok(known)
    }

    fn style(&self) -> Result<Style> {
        if self.json {
            return Ok(Style::Json);
        }
        if !self.csv {
            return Ok(Style::Text);
        }
        // The answer for the empty pattern has every field that was asked for.
        let empty = Content::Line("!".into()).into_input(Laws::default())?;
        let example = measure("", empty, self, &Known::default())?;
        Ok(Style::csv_like(&example.answer))
    }

    fn listing(&self) -> Listing {
        match self.top {
            Some(count) => Listing::highest(count),
            None if self.sort.is_some() => Listing::highest(u64::MAX),
            None => Listing::AsTheyCome,
        }
    }
}

/// Returns the exit status. A bad pattern makes that a failure, but the others are still measured.
pub fn run(args: &Args) -> Result<u8> {
    let files = args.files_to_read()?;
    args.threads.start()?;
    let known = args.read_known()?;
    let style = args.style()?;
    terminal::print(&style.heading())?;

    let mut listing = args.listing();
    let mut jobs = jobs::all(&files, &args.rle, &args.lines, args.laws).fuse();
    let mut status = crate::status::SUCCESS;
    loop {
        let batch = next_batch(&mut jobs);
        if batch.is_empty() {
            break;
        }
        // Lives differ so much in length that each must be a task of its own.
        let tasks = batch.into_par_iter().with_max_len(1);
        let outcomes: Vec<Result<Done>> = tasks
            .map(|job| work_on(job, args, &known, &style))
            .collect();
        let mut entries = Vec::new();
        for outcome in outcomes {
            match outcome {
                Ok(done) => {
                    for warning in done.warnings {
                        terminal::warn(warning);
                    }
                    entries.push(done.entry);
                }
                Err(error) => {
                    terminal::error(&error);
                    status = crate::status::FAILURE;
                }
            }
        }
        listing.add(entries)?;
    }
    listing.end()?;
    Ok(status)
}
