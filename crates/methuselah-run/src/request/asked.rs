//! A search as a user asks for it, and whether its options make sense together.

use crate::input::Laws;
use crate::options::heading::STARTS;
use crate::options::{Choices, Role};
use crate::usage;
use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use methuselah::variation::{self, Variation};
use methuselah::{Objective, Selection, Strategy};
use std::path::PathBuf;

#[derive(Clone)]
pub enum StartingPattern {
    /// A pattern file or a run folder.
    Path(PathBuf),
    /// The text of a pattern, with what messages call it.
    Text { label: String, text: String },
}

#[derive(clap::Args, Clone, Default)]
pub struct Request {
    #[command(flatten)]
    pub choices: Choices,
    /// Start from the patterns in these files or run folders
    ///
    /// The result is never worse than the best starting pattern that fits --box and --max-cells. If a
    /// starting pattern is too large, evolve looks for a smaller form of it. A run folder, or its
    /// parents.rle, also supplies that run's objective, box, rule, limits and --only-new, unless you
    /// give other values.
    #[arg(help_heading = STARTS)]
    #[arg(long, value_name = "FILE", num_args = 1.., value_parser = PathBufValueParser::new().map(StartingPattern::Path))]
    pub from: Vec<StartingPattern>,
    /// Name pattern files, folders or runs that you already know. The result then says if a pattern
    /// ends in the same way as one of them
    #[arg(long, value_name = "FILE|DIR", num_args = 1.., help_heading = STARTS)]
    pub known: Vec<PathBuf>,
    /// Give no score to a pattern that ends in the same way as a famous methuselah or a pattern of
    /// --known
    #[arg(long, help_heading = STARTS)]
    pub only_new: bool,
    /// Switch off the --only-new that a run given to --from would otherwise pass on
    #[arg(long, conflicts_with = "only_new", help_heading = STARTS)]
    pub allow_known: bool,
    /// Whether every chromosome is logged. A log belongs to a run, so a comparison has no such flag.
    #[arg(skip)]
    pub log_population: bool,
    /// The user's own Python functions.
    #[arg(skip)]
    pub variation: Variation,
}

/// An option that was given, and that only one strategy has.
struct StrategyOption {
    flag: &'static str,
    strategy: Strategy,
}

impl Request {
    fn strategy_options(&self) -> Vec<StrategyOption> {
        let mut options = Vec::new();
        for (flag, role) in self.choices.given() {
            if let Role::Of(strategy) = role {
                options.push(StrategyOption { flag, strategy });
            }
        }
        if self.log_population {
            options.push(StrategyOption {
                flag: "log-population",
                strategy: Strategy::Classic,
            });
        }
        options
    }

    /// The strategy that was named, or else the one that the other options belong to.
    ///
    /// Every strategy but `exhaustive` has a population. Yet someone who gives one without
    /// naming a strategy means the textbook algorithm.
    pub fn chosen_strategy(&self) -> Strategy {
        let options = self.strategy_options();
        let has_classic_option = options
            .iter()
            .any(|option| option.strategy == Strategy::Classic);
        let is_textbook =
            has_classic_option || self.choices.population.is_some() || !self.variation.is_empty();
        match self.choices.strategy {
            Some(named) => named,
            None if is_textbook => Strategy::Classic,
            None => Strategy::Evolve,
        }
    }

    /// Whether a formula or a Python function was given for the fitness.
    pub(super) fn has_fitness(&self) -> bool {
        self.choices.fitness.is_some() || self.variation.name(variation::Role::Fitness).is_some()
    }

    /// Whether the user has said what to maximise.
    pub(super) fn has_goal(&self) -> bool {
        self.choices.objective.is_some() || self.has_fitness()
    }

    pub(super) fn laws(&self) -> Laws {
        Laws {
            rule: self.choices.rule,
            universe: self.choices.universe,
        }
    }

    /// Refuses an option that would have no effect, so that nobody thinks that it had one.
    pub fn refuse_unused(&self) -> Result<()> {
        let chosen = self.chosen_strategy();
        for StrategyOption { flag, strategy } in self.strategy_options() {
            if strategy != chosen {
                return usage(format!(
                    "options such as --{flag} belong to the {strategy} strategy, not to {chosen}; \
                     use --strategy {strategy}"
                ));
            }
        }
        let choices = &self.choices;
        if choices.tournament_size.is_some() && choices.selection != Some(Selection::Tournament) {
            return usage("--tournament-size needs --selection tournament");
        }
        if choices.truncation.is_some() && choices.selection != Some(Selection::Truncation) {
            return usage("--truncation needs --selection truncation");
        }
        let has_other_objective = !matches!(choices.objective, None | Some(Objective::Diehard));
        if self.has_fitness() && has_other_objective {
            return usage(
                "--fitness takes the place of --objective; give only one of them (the exception is \
                 --objective diehard, with which the formula scores only patterns that die out)",
            );
        }
        Ok(())
    }
}
