//! Explanations that the terminal, the page and Python share, so that each is written once.

mod method;
mod outcome;
mod problem;

pub use method::{classic_settings, functions, operator, strategy};
pub use outcome::{
    last_gain, near_generation_limit, proof, undecided, unranked_warning, why_nothing_ranks,
};
pub use problem::{differences, goal, problem, purpose, score_meaning};
pub(crate) use problem::{excess, final_cells_warning, fits};
