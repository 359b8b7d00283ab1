//! One sitting of a run: the loop that steps a search and saves it.

use crate::clock::Clock;
use crate::limits::Limits;
use crate::report::{self, Status, Study, View};
use crate::store::Run;
use crate::text::count;
use crate::{gpu, wording};
use anyhow::Result;
use methuselah::{Budget, Find, Generation, Operator, Search};
use std::time::{Duration, Instant};

const SAVE_EVERY: Duration = Duration::from_secs(2);
/// The wait after a save is at least this many times what the save took, up to the longest wait.
const SAVE_COST_RATIO: u32 = 70;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// What a report may spend on running the winner again, so that a search ends soon after it is told to.
const REPORT_TIME: Duration = Duration::from_secs(1);

/// What a front end does between search generations.
pub trait FrontEnd {
    fn before_step(&mut self, _search: &mut Search, _clock: &Clock) {}

    fn after_step(&mut self, _search: &Search, _run: &Run, _generation: &Generation) {}

    fn warn(&mut self, warning: &str);
}

/// One warning for any number of files that could not be written. The `outlook` says what follows.
fn unwritten(failures: &[anyhow::Error], outlook: &str) -> Option<String> {
    let (first, others) = failures.split_first()?;
    Some(match others.len() {
        0 => format!("{first:#}. {outlook}"),
        others => format!(
            "{first:#}, and {}. {outlook}",
            count(others as u64, "other file")
        ),
    })
}

/// What the user should be told as a run goes on.
pub struct News {
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

/// Gets a run that has been opened ready to go on, with new `limits` if there are any.
pub fn reopen(
    search: &mut Search,
    run: &mut Run,
    limits: Limits,
    clock: &mut Clock,
) -> Result<News> {
    let stored = run.record.limits;
    run.record.limits = limits.for_resumed(stored, search);
    clock.time = run.record.limits.time;
    let warnings = run.reconcile(search, &|| clock.is_up())?;
    let has_new_budget = limits.time.is_some() || run.record.limits != stored;
    if has_new_budget && search.is_finished(Budget::default()) {
        search.renew_patience();
    }
    let mut notes = Vec::new();
    if search
        .coverage()
        .is_some_and(|coverage| coverage.covered == coverage.patterns)
    {
        notes.push("The run has already covered every pattern.".into());
    } else if search.is_finished(run.record.limits.budget()) {
        let remedy = "To extend it, give --time, or a larger --evaluations or --generations.";
        notes.push(format!("The run has already spent this budget. {remedy}"));
    }
    if search.restarted_after() == Some(search.generations()) {
        notes.push(format!(
            "This run was made by an older version of {}. It continues from its stored finds and \
             parents with the present version, so no single command repeats it.",
            search.options().strategy
        ));
    }
    Ok(News { warnings, notes })
}

/// Saves a run now and then, and seldom enough that saving takes little of its time.
struct Saver {
    next: Instant,
    /// Whether the last save left files unwritten. The user is warned only when that begins.
    is_failing: bool,
}

impl Saver {
    fn save(&mut self, search: &Search, run: &mut Run, front_end: &mut dyn FrontEnd) -> Result<()> {
        let start = Instant::now();
        if let Some(warning) = run.save_unless_busy(search)? {
            front_end.warn(warning);
        }
        let failures = run.write_files(search);
        let warning = unwritten(
            &failures,
            "The search continues, and will try again each time that it saves",
        );
        if let Some(warning) = warning.filter(|_| !self.is_failing) {
            front_end.warn(&warning);
        }
        self.is_failing = !failures.is_empty();
        self.next = start + (start.elapsed() * SAVE_COST_RATIO).clamp(SAVE_EVERY, LONGEST_WAIT);
        Ok(())
    }
}

/// Notes each rise of the best score in the run's record.
struct Rises {
    best: Option<f64>,
}

impl Rises {
    fn new(search: &Search, run: &Run) -> Self {
        // An older run does not say when it found the best that it has.
        let stored_best = search
            .best()
            .and_then(Find::score)
            .filter(|_| run.record.seconds > 0.0);
        Self {
            best: run.record.gains.last_score().or(stored_best),
        }
    }

    fn note(&mut self, search: &Search, run: &mut Run) {
        let Some(best) = search.best().filter(|best| best.score() > self.best) else {
            return;
        };
        self.best = best.score();
        // A starting pattern is no gain of the search.
        if let Some(score) = self.best.filter(|_| best.operator() != Operator::Given) {
            run.record.gains.add(run.record.seconds, score);
        }
    }
}

/// Warns, once in a sitting, when the generation limit decides what the search finds.
#[derive(Default)]
struct LimitWatch {
    measured: u64,
    unsettled: u64,
    has_warned: bool,
}

impl LimitWatch {
    fn warning(&mut self, search: &Search, generation: &Generation) -> Option<String> {
        if self.has_warned {
            return None;
        }
        self.measured += generation.measured;
        self.unsettled += generation.unsettled;
        let options = search.options();
        let lifespan = search.best().and_then(|best| best.measurement().lifespan());
        let warning = lifespan
            .and_then(|lifespan| wording::near_generation_limit(lifespan, options))
            .or_else(|| wording::unranked_warning(self.unsettled, self.measured, options));
        self.has_warned = warning.is_some();
        warning
    }
}

/// Why a sitting that has ended got less far than the user will expect, if it did.
fn shortfall(search: &Search, has_stalled: bool) -> Option<String> {
    let unmeasured = search.options().from.len() - search.starting_finds().len();
    if unmeasured > 0 {
        let patterns = count(unmeasured as u64, "starting pattern");
        return Some(format!(
            "the search ended before it had measured {patterns}; continue it with `methuselah resume`"
        ));
    }
    has_stalled.then(|| {
        "the run has made no progress, because the time ran out before the search had finished one \
         step, and an unfinished step must start again; give a longer --time, or more --threads"
            .into()
    })
}

/// Searches until the run's limits are reached or the clock is up, and saves now and then. Only a
/// failure to save the database, or of the GPU, ends it early.
pub fn search(
    search: &mut Search,
    run: &mut Run,
    clock: &Clock,
    front_end: &mut dyn FrontEnd,
) -> Result<()> {
    let budget = run.record.limits.budget();
    let earlier_seconds = run.record.seconds;
    let mut rises = Rises::new(search, run);
    let mut limit_watch = LimitWatch::default();
    let mut saver = Saver {
        next: Instant::now(),
        is_failing: false,
    };
    if let Some(warning) = wording::final_cells_warning(search.options()) {
        front_end.warn(&warning);
    }
    if !clock.is_up() {
        saver.save(search, run, front_end)?;
        // The first save writes every file, and so says little of how long the next will take.
        saver.next = saver.next.min(Instant::now() + SAVE_EVERY);
    }
    rises.note(search, run);
    let mut has_finished_a_step = false;
    loop {
        front_end.before_step(search, clock);
        let generation = search.step(budget, || clock.is_up());
        run.record.seconds = earlier_seconds + clock.elapsed().as_secs_f64();
        rises.note(search, run);
        let Some(generation) = generation else {
            break;
        };
        has_finished_a_step |= generation.is_complete;
        let warnings = [
            limit_watch.warning(search, &generation),
            run.add(&generation, search),
        ];
        for warning in warnings.iter().flatten() {
            front_end.warn(warning);
        }
        if Instant::now() >= saver.next && !clock.is_up() {
            saver.save(search, run, front_end)?;
        }
        front_end.after_step(search, run, &generation);
    }
    gpu::check(search)?;
    let is_out_of_time = clock.is_up() && !clock.is_interrupted() && !search.is_finished(budget);
    let has_stalled = earlier_seconds > 0.0 && is_out_of_time && !has_finished_a_step;
    if let Some(warning) = shortfall(search, has_stalled) {
        front_end.warn(&warning);
    }
    Ok(())
}

/// The end of a sitting.
pub struct Conclusion {
    /// There is one if any file could not be written.
    pub warning: Option<String>,
    pub study: Option<Study>,
}

/// Saves the run for the last time in this sitting, and writes its files and its report.
pub fn conclude(search: &Search, run: &mut Run, status: Status) -> Result<Conclusion> {
    let view = View::new(search, run, status);
    let deadline = Instant::now() + REPORT_TIME;
    let mut failures = Vec::new();
    // Saving mostly waits for the disk, so the winner is run again meanwhile.
    let study = std::thread::scope(|scope| {
        let study = scope.spawn(|| view.study(deadline));
        let saved = run.save(search);
        // The files are written even if that failed: the next sitting takes the finds back from them.
        failures = run.write_files(search);
        saved.map(|()| study.join().ok().flatten())
    })?;
    run.close();
    failures.extend(report::write(&view, study.as_ref(), run));
    let warning = unwritten(
        &failures,
        "The run is saved, and `methuselah report` will write its files again",
    );
    Ok(Conclusion { warning, study })
}
