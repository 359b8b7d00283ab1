//! The `compare` command.

use crate::threads::Threads;
use crate::{signals, terminal};
use anyhow::Result;
use clap::{Arg, ArgAction, Args as _, FromArgMatches};
use methuselah_run::comparison::{Plan, Varied, combinations, split_values};
use methuselah_run::limits::Limits;
use methuselah_run::request::Request;
use methuselah_run::text::{json_line, plain};
use methuselah_run::{files, usage};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Name a search option and the values to compare, such as mutation=0.005,0.02,0.1. If you
    /// repeat --vary, every combination of the values is run
    #[arg(long, value_name = "OPTION=A,B,...", required = true)]
    vary: Vec<String>,
    /// Compare this figure of each search's best pattern instead of its score, such as lifespan or
    /// 'cells_at(100)'. You need this to compare different fitness formulas or objectives
    #[arg(long, value_name = "FIELD|FORMULA", allow_hyphen_values = true)]
    judge_by: Option<String>,
    /// Run this many searches for each value, with seeds that count up from --seed
    ///
    /// If you give no budget, each search tries 10000 candidates. If a candidate takes more work
    /// under one value than under another, each search gets 1 second of CPU time instead.
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=100))]
    repeats: u64,
    /// Save the table and the charts in this folder [default: runs/compare-<date and time>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    search: Request,
    #[command(flatten)]
    limits: Limits,
}

fn parse_varied(text: &str) -> Varied {
    let (option, values) = text.split_once('=').unwrap_or_default();
    let option = option.trim_start_matches('-').replace('_', "-");
    (option, split_values(values))
}

/// Makes a switch take `true` or `false`. The parser would otherwise turn off each switch that an
/// update does not name, such as `--only-new`.
fn taking_a_value(option: Arg) -> Arg {
    if option.get_action().takes_values() {
        option
    } else {
        option.action(ArgAction::Set)
    }
}

/// Sets one of the search options, by the same parser as on the command line.
fn set_option(request: &mut Request, option: &str, value: &str) -> Result<()> {
    // A list has no value that means an empty one, and a comparison wants that as its baseline.
    match (option, value) {
        ("without", "none") => request.choices.without.clear(),
        ("from", "none") => request.from.clear(),
        _ => {
            let parser = clap::Command::new("compare")
                .no_binary_name(true)
                .disable_help_flag(true);
            let updated = Request::augment_args_for_update(parser)
                .mut_args(taking_a_value)
                .try_get_matches_from([format!("--{option}={value}")])
                .and_then(|matches| request.update_from_arg_matches(&matches));
            if let Err(error) = updated {
                let message = error.to_string();
                let first_line = message.lines().next().unwrap_or_default();
                let cause = first_line.trim_start_matches("error: ");
                return usage(format!(
                    "--vary {option}: {cause}; `methuselah compare --help` lists the options of a search and their values"
                ));
            }
        }
    }
    Ok(())
}

/// The search of each combination: the `common` one, with the varied options set.
fn requests(common: &Request, varied: &[Varied]) -> Result<Vec<Request>> {
    let mut requests = Vec::new();
    for places in combinations(varied)? {
        let mut request = common.clone();
        for ((option, values), place) in varied.iter().zip(places) {
            set_option(&mut request, option, &values[place])?;
        }
        requests.push(request);
    }
    Ok(requests)
}

pub fn run(args: &Args) -> Result<()> {
    let varied: Vec<Varied> = args.vary.iter().map(|text| parse_varied(text)).collect();
    let requests = requests(&args.search, &varied)?;
    args.threads.start()?;
    let mut plan = Plan::new(varied, &requests, args.limits)?;
    if let Some(figure) = &args.judge_by {
        plan.judge_by(figure)?;
    }
    for warning in &plan.warnings {
        terminal::warn(warning);
    }
    let folder = match &args.out {
        Some(folder) => folder.clone(),
        None => files::dated_folder("compare-")?,
    };
    Plan::prepare_folder(&folder)?;

    let interrupted = signals::interrupt_flag()?;
    let progress_line = terminal::progress_line();
    let show = |doing| progress_line.set_message(plain(doing));
    let comparison = plan.run(args.repeats, &interrupted, show);
    progress_line.finish_and_clear();
    let comparison = comparison?;
    for warning in comparison.warnings() {
        terminal::warn(warning);
    }

    // The table is printed even if it could not be saved, since the searches may have taken long.
    let written = comparison.write(&folder);
    let saved_in = written.is_ok().then_some(folder.as_path());
    let output = if args.json {
        json_line(&comparison.json(saved_in))
    } else {
        comparison.text(saved_in)
    };
    written.and(terminal::print(&output))
}
