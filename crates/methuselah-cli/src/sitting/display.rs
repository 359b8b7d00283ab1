//! What happens between the steps of a search: the progress line or the log, the live page, and a hunt's exchanges.

use crate::cluster::Island;
use crate::dashboard::Dashboard;
use crate::terminal;
use indicatif::ProgressBar;
use methuselah::{Find, Generation, Search};
use methuselah_run::clock::Clock;
use methuselah_run::progress::Progress;
use methuselah_run::session::FrontEnd;
use methuselah_run::store::Run;
use methuselah_run::text::{Number, count_in_digits};
use methuselah_run::wording::goal;
use std::time::{Duration, Instant};

/// The progress line and the live page are brought up to date this often.
const SHOW_EVERY: Duration = Duration::from_millis(500);
/// The log gives a search's outlook after this long, and then ever more seldom.
const FIRST_OUTLOOK: Duration = Duration::from_secs(1);

/// Takes the place of the progress line where standard error is not a terminal.
struct Log {
    /// The best score that the user has been told of.
    best_score: Option<f64>,
    next_outlook: Instant,
}

impl Log {
    fn note_new_best(&mut self, search: &Search, run: &Run, generation: &Generation) {
        let Some(best) = search.best() else {
            return;
        };
        let is_new = |&score: &f64| Some(score) > self.best_score;
        let Some(score) = generation.score_so_far.filter(is_new) else {
            return;
        };
        self.best_score = Some(score);
        terminal::note(format_args!(
            "{:.1} s: new best {} {}, from {}, after {}",
            run.record.seconds,
            goal(search.options()),
            Number(score),
            count_in_digits(best.pattern().population(), "cell"),
            count_in_digits(generation.evaluations, "candidate")
        ));
    }

    /// `seconds` is the time that the run has searched. The wait for the next note is a quarter of that.
    fn note_outlook(&mut self, outlook: &str, seconds: f64) {
        let now = Instant::now();
        if now >= self.next_outlook {
            self.next_outlook = now + FIRST_OUTLOOK.max(Duration::from_secs_f64(seconds / 4.0));
            terminal::note(format_args!("{seconds:.1} s: {outlook}"));
        }
    }
}

pub struct Display<'a> {
    island: Option<&'a mut Island>,
    dashboard: Option<&'a Dashboard>,
    line: ProgressBar,
    log: Option<Log>,
    progress: Progress,
    next_show: Instant,
}

impl<'a> Display<'a> {
    /// A display that `is_quiet` has neither a progress line nor a log.
    pub fn start(
        search: &Search,
        run: &Run,
        island: Option<&'a mut Island>,
        dashboard: Option<&'a Dashboard>,
        is_quiet: bool,
    ) -> Self {
        let line = if is_quiet {
            ProgressBar::hidden()
        } else {
            terminal::progress_line()
        };
        line.set_message("starting");
        let needs_log = line.is_hidden() && !is_quiet;
        let log = Log {
            best_score: search.best().and_then(Find::score),
            next_outlook: Instant::now() + FIRST_OUTLOOK,
        };
        Self {
            island,
            dashboard,
            line,
            log: needs_log.then_some(log),
            progress: Progress::start(search, &run.record),
            next_show: Instant::now(),
        }
    }

    /// Takes the progress line off the terminal.
    pub fn finish(self) {
        self.line.finish_and_clear();
    }

    fn show(&mut self, search: &Search, run: &Run) {
        self.line
            .set_message(self.progress.line(search, &run.record));
        let outlook = self.progress.outlook(search);
        if let Some(log) = &mut self.log
            && let Some(outlook) = &outlook
        {
            log.note_outlook(outlook, run.record.seconds);
        }
        if let Some(dashboard) = self.dashboard {
            dashboard.show(search, run, outlook);
        }
    }
}

impl FrontEnd for Display<'_> {
    fn before_step(&mut self, search: &mut Search, clock: &Clock) {
        let Some(island) = &mut self.island else {
            return;
        };
        for news in island.exchange(search, clock) {
            self.line.suspend(|| terminal::note(news));
        }
    }

    fn after_step(&mut self, search: &Search, run: &Run, generation: &Generation) {
        if let Some(log) = &mut self.log {
            log.note_new_best(search, run, generation);
        }
        let now = Instant::now();
        if now >= self.next_show {
            self.next_show = now + SHOW_EVERY;
            self.show(search, run);
        }
    }

    fn warn(&mut self, warning: &str) {
        self.line.suspend(|| terminal::warn(warning));
    }
}
