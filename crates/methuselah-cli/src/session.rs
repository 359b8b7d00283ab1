//! One sitting of a run: the loop that steps a search, saves it and shows it.

use crate::cluster::Island;
use crate::figures::{Figures, count};
use crate::report::{self, Dashboard, View};
use crate::store::{Run, find_file};
use crate::terminal;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use methuselah::{Search, Strategy};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const SAVE_EVERY: Duration = Duration::from_secs(2);
/// The wait after a save is at least this many times what the save took.
const SAVE_COST_RATIO: u32 = 70;
const SHOW_EVERY: Duration = Duration::from_millis(500);

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Output")]
pub struct Display {
    /// Serve a live report on this machine only, and print its address
    #[arg(long)]
    watch: bool,
    /// The port for --watch [default: any free one]
    #[arg(long, value_name = "N", requires = "watch")]
    port: Option<u16>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// A flag that Ctrl-C or SIGTERM sets. A second Ctrl-C ends the process at once.
pub fn interrupt_flag() -> Result<Arc<AtomicBool>> {
    let (flag, pressed) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    signal_hook::flag::register_conditional_shutdown(SIGINT, 130, pressed.clone())
        .and_then(|_| signal_hook::flag::register(SIGINT, pressed))
        .and_then(|_| signal_hook::flag::register(SIGINT, flag.clone()))
        .and_then(|_| signal_hook::flag::register(SIGTERM, flag.clone()))
        .context("cannot catch Ctrl-C")?;
    Ok(flag)
}

/// A line that is redrawn on a terminal, and not shown anywhere else.
pub fn progress_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed_precise}  {wide_msg}").expect("the template is valid");
    let line = ProgressBar::new_spinner().with_style(style);
    if !line.is_hidden() {
        line.enable_steady_tick(Duration::from_millis(150));
    }
    line
}

/// What a sitting needs before its run folder is touched, so that a failure here leaves nothing behind.
pub struct Session {
    interrupted: Arc<AtomicBool>,
    dashboard: Option<Dashboard>,
    island: Option<Island>,
    json: bool,
}

impl Session {
    pub fn new(display: &Display, island: Option<Island>) -> Result<Self> {
        let dashboard = display.watch.then(|| Dashboard::start(display.port.unwrap_or(0))).transpose()?;
        Ok(Self { interrupted: interrupt_flag()?, dashboard, island, json: display.json })
    }

    pub fn run(mut self, mut search: Search, mut run: Run) -> Result<()> {
        let line = progress_line();
        if !line.is_hidden() {
            line.suspend(|| {
                terminal::note(format_args!(
                    "Seed {}. Ctrl-C stops the search and keeps its results.",
                    search.options().seed
                ))
            });
        }
        if let Some(dashboard) = &self.dashboard {
            dashboard.show(View::new(&search, &run, true));
            line.suspend(|| terminal::note(format_args!("Watch at {}", dashboard.address())));
        }
        let searched = self.search(&mut search, &mut run, &line);
        line.finish_and_clear();
        let migration = self.island.take().map(|island| island.leave(&search));
        let view = View::new(&search, &run, false);
        let saved = searched.and_then(|()| run.save(&search)).and_then(|()| report::write(&view, &run));
        if let Some(dashboard) = self.dashboard {
            dashboard.finish(view);
        }
        // The winner is printed even if it could not be saved, since it may exist nowhere else.
        let text = if self.json {
            summary_json(&search, &run, migration)
        } else {
            summary_text(&search, &run, migration, saved.is_ok())?
        };
        if search.best().is_none() {
            terminal::warn(
                "no candidate could rank: none settled or, for a diehard, none died; try a larger budget or another rule",
            );
        }
        saved.and(terminal::print(&text))
    }

    fn search(&mut self, search: &mut Search, run: &mut Run, line: &ProgressBar) -> Result<()> {
        let (start, limits, earlier_seconds, earlier_evaluations) =
            (Instant::now(), run.record.limits, run.record.seconds, search.evaluations());
        let stop =
            || self.interrupted.load(Ordering::Relaxed) || limits.time.is_some_and(|time| start.elapsed() >= time);
        let (mut next_save, mut next_show) = (start + SAVE_EVERY, start);
        loop {
            if let Some(island) = &mut self.island {
                island.exchange(search).iter().for_each(|news| line.suspend(|| terminal::note(news)));
            }
            let generation = search.step(limits.budget(), stop);
            let now = Instant::now();
            run.record.seconds = earlier_seconds + (now - start).as_secs_f64();
            let Some(generation) = generation else { return Ok(()) };
            run.history.push((&generation).into());
            if now >= next_save {
                if let Some(warning) = run.save_unless_busy(search)? {
                    line.suspend(|| terminal::warn(warning));
                }
                next_save = now + SAVE_EVERY.max(now.elapsed() * SAVE_COST_RATIO).min(Duration::from_secs(120));
            }
            if now >= next_show {
                next_show = now + SHOW_EVERY;
                let rate = (search.evaluations() - earlier_evaluations) as f64 / (now - start).as_secs_f64();
                let best = generation.best_score.map_or("none yet".into(), |score| score.to_string());
                let (objective, number) = (search.options().objective, generation.number);
                line.set_message(format!(
                    "best {objective} {best}  generation {number}  {} candidates ({rate:.0}/s)",
                    generation.evaluations
                ));
                if let Some(dashboard) = &self.dashboard {
                    dashboard.show(View::new(search, run, true));
                }
            }
        }
    }
}

fn summary_json(search: &Search, run: &Run, migration: Option<crate::cluster::Migration>) -> String {
    let mut summary = serde_json::json!({
        "best": search.best().map(|best| Figures::of_find(best, search.options())),
        "evaluations": search.evaluations(),
        "generations": search.generations(),
        "seconds": (run.record.seconds * 1000.0).round() / 1000.0,
        "seed": search.options().seed,
        "run": run.path().display().to_string(),
    });
    if let Some(migration) = migration {
        summary["cluster"] = serde_json::json!(migration);
    }
    format!("{summary}\n")
}

fn summary_text(
    search: &Search,
    run: &Run,
    migration: Option<crate::cluster::Migration>,
    saved: bool,
) -> Result<String> {
    let options = search.options();
    let strategy = if options.strategy == Strategy::Random {
        "random soups".into()
    } else {
        format!("the {} strategy", options.strategy)
    };
    let mut text = format!(
        "Searched {} in {} of {strategy}, in {:.1} s. Seed {}.\n",
        count(search.evaluations(), "candidate"),
        count(search.generations(), "generation"),
        run.record.seconds,
        options.seed
    );
    text.extend(migration.map(|migration| format!("{migration}\n")));
    if let Some(best) = search.best() {
        let (picture, figures) = (terminal::picture(best.pattern()), Figures::of_find(best, options).text());
        text += &format!("\nBest by {}:\n{picture}{figures}\n{}", options.objective, find_file(best, options)?);
    }
    if saved {
        text += &format!("\nOpen {} to watch it.\n", terminal::plain(run.path().join(report::PAGE).display()));
    }
    Ok(text)
}
