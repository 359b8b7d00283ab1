//! Whether a run is going on, why it has ended, and how to go on with it.

use crate::store::Run;
use crate::text::{count, duration};
use methuselah::{Budget, Search};

/// How a sitting stands.
#[derive(Clone, PartialEq)]
pub enum Status {
    Running,
    /// The run is as it was last saved, and nothing is known of why it ended.
    Saved,
    /// The user stopped it before its budget was spent.
    Stopped,
    /// Its budget is spent, or it has no pattern left to try.
    Finished,
    /// It ended with this error.
    Failed(String),
}

fn has_patterns_left(search: &Search) -> bool {
    let coverage = search.coverage();
    coverage.is_some_and(|coverage| coverage.covered < coverage.patterns)
}

fn has_tried_every_pattern(search: &Search) -> bool {
    search.coverage().is_some() && !has_patterns_left(search)
}

/// The word on the page's badge. An exhaustive search is finished only when it has tried every pattern.
pub(super) fn badge(status: &Status, search: &Search) -> &'static str {
    match status {
        Status::Running => "live",
        Status::Saved => "",
        Status::Stopped => "stopped",
        Status::Finished if has_patterns_left(search) => "stopped",
        Status::Finished => "finished",
        Status::Failed(_) => "failed",
    }
}

/// The limit that a finished search has reached. The words follow "because".
fn limit_reached(search: &Search, run: &Run) -> String {
    let limits = run.record.limits;
    let has_spent = |budget| search.is_finished(budget);
    if has_tried_every_pattern(search) {
        return "it has tried every pattern".into();
    }
    // With no budget, only patience can end a search.
    if let Some(patience) = search.options().patience
        && has_spent(Budget::default())
    {
        let wait = count(patience, "search generation");
        return format!("its best score had not improved for {wait}");
    }
    if let Some(evaluations) = limits.evaluations
        && has_spent(Budget::new(Some(evaluations), None))
    {
        let budget = count(evaluations, "candidate");
        return format!("its budget of {budget} was spent");
    }
    if let Some(generations) = limits.generations
        && has_spent(Budget::new(None, Some(generations)))
    {
        let budget = count(generations, "search generation");
        return format!("its budget of {budget} was spent");
    }
    match limits.time {
        Some(time) => format!("its time of {} was up", duration(time.as_secs_f64())),
        None => "it had nothing left to do".into(),
    }
}

/// Why the search has ended, as a sentence. A failure has its error instead.
pub(super) fn reason(status: &Status, search: &Search, run: &Run) -> Option<String> {
    match status {
        Status::Stopped => Some("The search was stopped, by Ctrl-C or by a signal.".into()),
        Status::Finished => {
            let limit = limit_reached(search, run);
            Some(format!("The search ended because {limit}."))
        }
        Status::Running | Status::Saved | Status::Failed(_) => None,
    }
}

/// The command that goes on with the run and serves it again, unless nothing is left to do.
///
/// `port` is needed only if the page is not served on the port that follows from the run's folder.
pub(super) fn resume_command(
    status: &Status,
    search: &Search,
    run: &Run,
    port: Option<u16>,
) -> Option<String> {
    if has_tried_every_pattern(search) {
        return None;
    }
    let folder = run.path().to_string_lossy();
    let folder = shlex::try_quote(&folder).ok()?;
    let mut command = format!("methuselah resume {folder} --watch");
    if let Some(port) = port {
        command += &format!(" --port {port}");
    }
    // A budget that is spent needs a new one. An exhaustive search goes on to its end without.
    if *status == Status::Finished && search.coverage().is_none() {
        command += " --time 1m";
    }
    Some(command)
}
