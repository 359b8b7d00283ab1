use crate::comparison::{self, Arm, Effort, Trial};
use crate::threads::Threads;
use crate::{signals, terminal};
use anyhow::{Result, bail};
use clap::{Args as _, FromArgMatches};
use cpu_time::ProcessTime;
use methuselah::Strategy;
use methuselah_run::clock::Clock;
use methuselah_run::limits::Limits;
use methuselah_run::request::{Request, Resolved, goal, random_number};
use methuselah_run::text::plain;
use methuselah_run::{UsageError, files, usage, wording};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// What each search gets if no budget is given: the first if evaluations are alike, and otherwise the second.
const USUAL_EVALUATIONS: u64 = 10_000;
const USUAL_CPU_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// The search option to vary, and its values, such as mutation=0.005,0.02,0.1
    #[arg(long, value_name = "OPTION=A,B,...")]
    vary: String,
    /// Searches for each value, with seeds that count up from --seed. With no budget, each has 10000 evaluations, or 1 s of CPU time if the values differ in what an evaluation costs
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=100))]
    repeats: u64,
    /// The folder for the table and charts [default: runs/compare-<date and time>]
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

/// The search options with one of them set, by the same parser as on the command line.
fn varied(base: &Request, option: &str, value: &str) -> Result<Request> {
    let mut args = base.clone();
    // Lists have no value that means none, and a comparison wants one as its baseline.
    if !(value == "none" && matches!(option, "without" | "from")) {
        let command = Request::augment_args_for_update(
            clap::Command::new("compare").no_binary_name(true).disable_help_flag(true),
        );
        let updated = command
            .try_get_matches_from([format!("--{option}={value}")])
            .and_then(|matches| args.update_from_arg_matches(&matches));
        updated.map_err(|error| {
            let cause = error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned();
            UsageError(format!("--vary {option}: {cause}; vary an option of the search itself, as listed by `methuselah compare --help`"))
        })?;
    }
    Ok(args)
}

/// The values in a list, which may be formulas with commas of their own inside brackets.
fn split_values(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth <= 0
    };
    list.split(is_separator).map(str::trim).collect()
}

/// An option of one selection may stand beside others that vary, as long as one of them uses it.
fn refuse_unused(requests: &[Request], option: &str) -> Result<()> {
    let mut verdicts = requests.iter().map(Request::refuse_unused);
    if option == "selection" && verdicts.clone().any(|verdict| verdict.is_ok()) {
        Ok(())
    } else {
        verdicts.try_for_each(|verdict| verdict)
    }
}

/// Whether an evaluation is the same work in all of them: one whole life of a start of one kind. `evolve` also counts
/// previews, and children that share most of a life, in shares that any option can change.
fn have_like_evaluations(settings: &[Resolved]) -> bool {
    let kind = |Resolved { options, .. }: &Resolved| (wording::problem(options)[1..].to_vec(), options.density);
    settings.iter().all(|setting| setting.options.strategy != Strategy::Evolve && kind(setting) == kind(&settings[0]))
}

/// `None` if it was interrupted.
fn trial(setting: &Resolved, effort: Effort, interrupted: &Arc<AtomicBool>) -> Result<Option<Trial>> {
    let (clock, cpu_start) = (Clock::start(effort.limits.time, interrupted.clone()), ProcessTime::now());
    let threads = rayon::current_num_threads() as u32;
    // The wall clock is much cheaper to ask, and shows when the other cannot have run out yet.
    let is_spent = |time| clock.elapsed() * threads >= time && cpu_start.elapsed() >= time;
    let stop = || clock.is_up() || effort.cpu_time.is_some_and(is_spent);
    let (mut trial, mut search) = (Trial::new(setting.options.seed), setting.start(stop)?);
    while let Some(generation) = search.step(effort.limits.budget(), stop) {
        let time = if effort.cpu_time.is_some() { cpu_start.elapsed() } else { clock.elapsed() };
        trial.record(&generation, time.as_secs_f64());
    }
    trial.finish(search.best());
    Ok(Some(trial).filter(|_| !clock.is_interrupted()))
}

pub fn run(args: &Args) -> Result<()> {
    let (option, values) = args.vary.split_once('=').unwrap_or_default();
    let (option, values) = (option.trim_start_matches('-').replace('_', "-"), split_values(values));
    if values.len() < 2 || (1..values.len()).any(|place| values[..place].contains(&values[place])) {
        return usage("--vary needs an option and two or more different values, such as --vary mutation=0.005,0.02");
    } else if matches!(option.as_str(), "seed" | "objective") {
        return usage(format!("--vary {option} would not compare like with like; vary another option"));
    }
    let mut base = args.search.clone();
    let first_seed = base.choices.seed.map_or_else(random_number, Ok)?;
    base.choices.seed = Some(first_seed);
    args.threads.start()?;
    let requests: Vec<Request> = values.iter().map(|value| varied(&base, &option, value)).collect::<Result<_>>()?;
    refuse_unused(&requests, &option)?;
    let no_hurry = Clock::start(None, Arc::default());
    let settings: Vec<Resolved> = requests.iter().map(|request| request.resolve(&no_hurry)).collect::<Result<_>>()?;
    let first_look = Clock::start(Some(USUAL_CPU_TIME), Arc::default());
    let warnings = settings.iter().map(|setting| Ok(setting.warnings(&setting.start(|| first_look.is_up())?)));
    let mut warnings = warnings.collect::<Result<Vec<_>>>()?.concat();
    warnings.dedup();
    warnings.iter().for_each(terminal::warn);
    let (limits, are_alike) = (args.limits, have_like_evaluations(&settings));
    let effort = match are_alike {
        false if limits == Limits::default() => Effort { limits, cpu_time: Some(USUAL_CPU_TIME) },
        _ => Effort { limits: limits.or(Limits { evaluations: Some(USUAL_EVALUATIONS), ..limits }), cpu_time: None },
    };
    let folder = args.out.clone().map_or_else(|| files::dated_folder("compare-"), Ok)?;
    if let Some(path) = comparison::FILES.iter().map(|name| folder.join(name)).find(|path| path.exists()) {
        bail!("{} already exists, and would be overwritten; choose another --out", path.display());
    }
    files::make_folder(&folder)?;
    files::check_writable(&folder.join(comparison::FILES[0]))?;

    let (interrupted, line) = (signals::interrupt_flag()?, terminal::progress_line());
    let mut arms: Vec<Arm> = values.iter().map(|&value| Arm { value: value.into(), trials: Vec::new() }).collect();
    // The values take turns, so that a change in the machine's load falls on all alike.
    for repeat in 0..args.repeats {
        let round = settings.iter().zip(&values).map(|(setting, value)| {
            line.set_message(plain(format_args!("repeat {} of {}: {option} {value}", repeat + 1, args.repeats)));
            let mut setting = setting.clone();
            setting.options.seed = first_seed.wrapping_add(repeat);
            trial(&setting, effort, &interrupted)
        });
        let Some(round) = round.collect::<Result<Option<Vec<Trial>>>>()? else { break };
        arms.iter_mut().zip(round).for_each(|(arm, trial)| arm.trials.push(trial));
    }
    line.finish_and_clear();
    if arms[0].trials.is_empty() {
        bail!("stopped before every value had been run once, so there is nothing to compare");
    }
    let is_unequal = arms.iter().any(|arm| arm.trials[0].evaluations() != arms[0].trials[0].evaluations());
    if !are_alike && limits.evaluations.or(limits.generations).is_some() {
        terminal::warn(
            "these values differ in what an evaluation costs, so equal counts were not equal effort; give no budget for equal CPU time, or give --time",
        );
    } else if is_unequal && limits.generations.is_some() && limits.time.is_none() && limits.evaluations.is_none() {
        terminal::warn("equal generations were not equal effort here; --evaluations or --time would be fairer");
    }
    let comparison = comparison::Comparison {
        goal: (option != "fitness").then(|| goal(&settings[0].options)),
        option,
        effort,
        arms,
    };
    let written = comparison.write(&folder);
    // The table is printed even if it could not be saved, since the searches may have taken long.
    let saved = written.is_ok().then_some(folder.as_path());
    written.and(terminal::print(&if args.json { comparison.json(saved) } else { comparison.text(saved) }))
}
