//! Telling at little cost which candidates of a step are worth running.
//!
//! The search puts all of a step's questions to a [`Screen`] at once, and gets plain answers back.
//! A screen only chooses what to run, and never gives a figure, so a wrong answer can cost a find
//! but never falsify one.
//!
//! The [`Processor`] answers by *previews*, each of which runs a window of 32×32 cells in vector
//! registers. Each kind of preview has a file. The [`Card`] has a GPU run the same previews. A GPU
//! then also follows the survivors to their ends, and the engine runs only the best of those.

mod card;
mod deaths;
mod following;
mod interface;
mod late_changes;
mod preview;
mod processor;
mod roots;

pub use card::Card;
#[cfg(test)]
pub use deaths::preview_death;
pub use deaths::{Fate, Forecast};
pub use following::{Enrolment, Sent, scene_of, terms_for};
pub use interface::{Answer, Followed, Pass, Question, Screen, Seen};
pub use late_changes::{Likeness, Window};
#[cfg(test)]
pub use preview::GENERATIONS as PREVIEW_GENERATIONS;
pub use processor::Processor;
pub use roots::{RootSoup, draw_most_lost};
