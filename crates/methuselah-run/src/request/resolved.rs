//! Reads the files of a request and fills in its defaults, so that its search can start.

use super::asked::Request;
use super::problem;
use super::starting_patterns::{Earlier, Starts};
use crate::clock::Clock;
use crate::input::{Input, Laws};
use crate::known::Known;
use crate::store::Source;
use crate::{UsageError, starts, usage};
use anyhow::{Context, Result, anyhow};
use methuselah::{Search, SearchOptions, Strategy};
use std::collections::BTreeMap;

/// A request with its files read and its defaults filled in.
#[derive(Clone)]
pub struct Resolved {
    pub options: SearchOptions,
    /// Where each of the starting patterns came from.
    pub sources: Vec<Source>,
    pub known: Known,
    pub warnings: Vec<String>,
}

/// A number of 32 bits from the system, which is short enough to type as a seed.
pub fn random_number() -> Result<u64> {
    match getrandom::u32() {
        Ok(number) => Ok(number.into()),
        Err(error) => Err(anyhow!(
            "cannot get a random number from the system: {error}"
        )),
    }
}

impl Request {
    /// Reads all that the request names, and measures the known patterns, unless the clock runs out.
    pub fn resolve(&self, clock: &Clock) -> Result<Resolved> {
        let request = self.clone();
        let (mut resolved, earlier) =
            clock.wait_for("reading the starting patterns", move || {
                let mut starts = Starts::read(&request)?;
                let resolved = request.resolve_starts(&mut starts)?;
                Ok((resolved, starts.earlier))
            })?;

        let options = &resolved.options;
        let laws = Laws::fixed(options.rule, options.universe);
        let stop = || clock.is_overdue();
        let (known, warnings) = Known::read(&self.known, laws, options.max_generations, &stop)?;
        resolved.known = known;
        resolved.warnings.extend(warnings);
        self.exclude_known(&earlier, &mut resolved)?;
        Ok(resolved)
    }

    /// Takes the patterns and the warnings out of `starts`. The runs among them give the problem.
    /// If there are none, the first pattern gives the rule and the universe.
    fn resolve_starts(&self, starts: &mut Starts) -> Result<Resolved> {
        let inherited = problem::inherited(&starts.earlier, self)?;
        let mut laws = match &inherited {
            Some(options) => Laws::fixed(options.rule, options.universe),
            None => self.laws(),
        };
        let mut warnings = std::mem::take(&mut starts.warnings);
        let mut patterns = Vec::new();
        let mut sources = Vec::new();
        let mut bookmarks = BTreeMap::new();
        for start in starts.patterns.drain(..) {
            let input = Input::new(&start.file, laws).with_context(|| start.label.clone())?;
            laws = Laws::fixed(input.rule, input.universe);
            for warning in input.warnings {
                warnings.push(format!("{}: {warning}", start.label));
            }
            if let Some(bookmark) = start.bookmark {
                bookmarks.insert(patterns.len(), bookmark);
            }
            patterns.push(input.pattern);
            sources.push(start.source);
        }
        // All the finds of a run have one label.
        warnings.dedup();

        let mut options = inherited.unwrap_or_else(|| problem::fresh(&patterns, laws, self));
        options.from = patterns;
        options.bookmarks = bookmarks;
        options.strategy = self.chosen_strategy();
        options.variation = self.variation.clone();
        options.seed = match self.choices.seed {
            Some(seed) => seed,
            None => random_number()?,
        };
        self.refuse_inherited_cell_limit(&options)?;
        Ok(Resolved {
            options,
            sources,
            known: Known::default(),
            warnings,
        })
    }

    /// The library would refuse the limit too, but could not say where it came from.
    fn refuse_inherited_cell_limit(&self, options: &SearchOptions) -> Result<()> {
        if options.strategy != Strategy::Classic {
            return Ok(());
        }
        let (width, height) = options.box_size;
        let area = width.saturating_mul(height);
        let refusal = |flag: &str, limit: u64| {
            usage(format!(
                "the run given to --from has {flag} {limit}, which the classic strategy cannot \
                 keep to; --{flag} {area} lifts the limit"
            ))
        };
        if let Some(limit) = options.max_cells
            && self.choices.max_cells.is_none()
        {
            return refusal("max-cells", limit);
        }
        if let Some(limit) = options.max_mcps
            && self.choices.max_mcps.is_none()
        {
            return refusal("max-mcps", limit);
        }
        Ok(())
    }

    /// Keeps the known patterns from ranking, if the user or any earlier run has asked for that.
    fn exclude_known(&self, earlier: &[Earlier], resolved: &mut Resolved) -> Result<()> {
        if self.allow_known {
            return Ok(());
        }
        let only_new_runs = || earlier.iter().filter(|run| run.problem.only_new);
        let first_only_new = only_new_runs().next();
        if !self.only_new && first_only_new.is_none() {
            return Ok(());
        }
        for run in only_new_runs() {
            resolved.known = resolved.known.joined(&run.known);
        }
        let rule = resolved.options.rule;
        resolved.known.exclude_from(&mut resolved.options);

        let is_in_vain = resolved.options.excluded.is_empty();
        let in_vain = format!(
            "--only-new would change nothing, because the program knows no patterns under the rule \
             {rule}; give some with --known"
        );
        let Some(Earlier { label, .. }) = first_only_new.filter(|_| !self.only_new) else {
            return if is_in_vain { usage(in_vain) } else { Ok(()) };
        };
        if is_in_vain {
            resolved.warnings.push(format!("{label}: its {in_vain}"));
        } else if let Some(other) = earlier.iter().find(|run| !run.problem.only_new) {
            resolved.warnings.push(format!(
                "{label} used --only-new, but {} did not; this search uses it, unless you give --allow-known",
                other.label
            ));
        }
        Ok(())
    }
}

impl Resolved {
    /// Bad options are bad usage, but a pattern that does not suit them is bad input.
    pub fn start(&self, stop: impl Fn() -> bool + Sync) -> Result<Search> {
        Search::new_unless(self.options.clone(), stop).map_err(|error| match error {
            methuselah::Error::Options(message) => UsageError(message).into(),
            other => anyhow::Error::new(other).context("--from"),
        })
    }

    /// The warnings of reading, and one for each starting pattern that cannot win as it stands.
    pub fn warnings(&self, search: &Search) -> Vec<String> {
        let mut warnings = self.warnings.clone();
        warnings.extend(starts::warnings(search, &self.sources, &self.known));
        warnings.dedup();
        warnings
    }
}
