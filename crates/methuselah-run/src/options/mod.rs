//! The options of a search, as a user gives them and as a command repeats them.
//!
//! Each option is declared once, in `table.rs`. That one declaration serves the command line,
//! Python, the command that a run stores, and what `--from` takes over from an earlier run.

mod declaration;
mod functions;
pub mod heading;
mod parsers;
mod table;

use methuselah::SearchOptions;
use table::DECLARATIONS;

pub use declaration::Role;
pub(crate) use functions::function;
pub use functions::{fitness, objective};
pub use parsers::CrossoverChoice;
pub use table::Choices;

impl Choices {
    /// The flag and the role of each option that the user gave.
    pub fn given(&self) -> Vec<(&'static str, Role)> {
        DECLARATIONS
            .iter()
            .filter(|option| (option.is_given)(self))
            .map(|option| (option.flag, option.role))
            .collect()
    }

    /// The options of a search with these choices. Where the user chose nothing, the problem is
    /// that of `base`, and the method is the default one.
    pub fn over(&self, base: &SearchOptions) -> SearchOptions {
        let mut options = SearchOptions::default();
        for option in DECLARATIONS {
            if (option.is_given)(self) {
                (option.apply)(self, &mut options);
            } else if option.role == Role::Problem {
                (option.inherit)(base, &mut options);
            }
        }
        // This is the one option that sets a second field.
        if let Some(crossover) = self.crossover {
            options.crossover_kind = crossover.kind;
        }
        options
    }
}

/// Each flag of a command that repeats the search, with its value, if its role is wanted.
fn flags_by_role(
    options: &SearchOptions,
    is_wanted: impl Fn(Role) -> bool,
) -> Vec<(&'static str, String)> {
    let mut flags = Vec::new();
    for option in DECLARATIONS {
        if is_wanted(option.role) {
            for value in (option.in_command)(options) {
                flags.push((option.flag, value));
            }
        }
    }
    flags
}

/// The flags that decide what a search finds, each with its value. The value of a switch is empty.
/// Flags that name files are left to the caller.
pub fn flags(options: &SearchOptions) -> Vec<(&'static str, String)> {
    let mut flags = flags_by_role(options, |role| role.applies_to(options.strategy));
    if !options.excluded.is_empty() {
        flags.push(("only-new", String::new()));
    }
    flags
}

/// The flags that say what a search seeks, each with its value.
pub(crate) fn problem_flags(options: &SearchOptions) -> Vec<(&'static str, String)> {
    flags_by_role(options, |role| role == Role::Problem)
}
