//! The parents, their niches, and what is remembered of their children.

mod cursor;
mod curve;
mod histories;
mod job_log;
mod niches;
mod parent;
mod recent;

pub use cursor::Cursor;
pub use curve::PopulationCurve;
pub use histories::Histories;
pub use job_log::{Effort, JobLog};
pub use niches::{Niche, NicheId, Niches};
pub use parent::{Descent, Parent, Promise, Yield};
