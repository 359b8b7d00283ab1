//! Settles what a search looks for, from the user's options and the runs that it goes on from.

use super::asked::Request;
use super::starting_patterns::Earlier;
use crate::input::Laws;
use crate::{options, usage, wording};
use anyhow::{Result, bail};
use methuselah::variation::Role;
use methuselah::{Objective, Pattern, SearchOptions};

/// The side of the box, unless a starting pattern needs more or the grid has less.
const USUAL_SIDE: u64 = 16;
const MAX_SIDE: u32 = 512;

/// The problem of `base`, with what the user has chosen in its place.
fn chosen_over(base: &SearchOptions, request: &Request) -> SearchOptions {
    let mut options = request.choices.over(base);
    // An objective and a fitness take each other's place, except that a diehard may have a fitness.
    if request.has_goal() {
        options.fitness.clone_from(&request.choices.fitness);
    }
    let has_fitness = options.fitness.is_some() || request.has_fitness();
    if has_fitness && options.objective != Objective::Diehard {
        options.objective = SearchOptions::default().objective;
    }
    options
}

/// A Python function cannot be stored with a run, so the user must say what to maximise.
fn refuse_lost_function(earlier: &[Earlier], request: &Request) -> Result<()> {
    for Earlier { label, problem, .. } in earlier {
        if let Some(name) = options::function(&problem.options, Role::Fitness)
            && !request.has_goal()
        {
            return usage(format!(
                "{label} is a run whose fitness was the Python function {name}; give that function \
                 again, or give --objective or --fitness"
            ));
        }
    }
    Ok(())
}

/// The problem of the earlier runs and hunts, if there are any. They must agree in all that no
/// option settles.
pub(super) fn inherited(earlier: &[Earlier], request: &Request) -> Result<Option<SearchOptions>> {
    refuse_lost_function(earlier, request)?;
    let Some((first, others)) = earlier.split_first() else {
        return Ok(None);
    };
    let mut options = chosen_over(&first.problem.options, request);
    for other in others {
        let other_options = chosen_over(&other.problem.options, request);
        if let Some(differences) = wording::differences(&other_options, &options) {
            bail!(
                "{} did not search for the same thing as {}: it has {differences}; give options to say which you want",
                other.label,
                first.label
            );
        }
    }
    // A limit that is as large as the box is none. That is how a user lifts a run's limit.
    let (width, height) = options.box_size;
    let area = u64::from(width) * u64::from(height);
    options.max_cells = options.max_cells.filter(|&cells| cells < area);
    options.max_mcps = options.max_mcps.filter(|&cells| cells < area);
    Ok(Some(options))
}

/// The problem of a search that goes on from no run. Its box holds each of the starting patterns.
pub(super) fn fresh(patterns: &[Pattern], laws: Laws, request: &Request) -> SearchOptions {
    let mut usual = SearchOptions::default();
    usual.rule = laws.rule.unwrap_or_default();
    usual.universe = laws.universe.unwrap_or_default();
    let mut side = USUAL_SIDE;
    for pattern in patterns {
        side = side.max(pattern.width()).max(pattern.height());
    }
    let side = side.min(MAX_SIDE.into()) as u32;
    usual.box_size = match usual.universe.size() {
        Some((width, height)) => (side.min(width), side.min(height)),
        None => (side, side),
    };
    chosen_over(&usual, request)
}
