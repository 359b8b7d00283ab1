//! The run folder, which keeps a search from one sitting to the next. A *sitting* is the work of
//! one `search` or `resume` command. `docs/runs.md` describes the folder's files.
//!
//! Two rules keep a user's work safe:
//!
//! - The database, `run.db`, holds everything, and each save changes it wholly or not at all. The
//!   other files are made from it.
//! - The pattern files may still be newer than the database, as when an older copy of the database
//!   is put back. So none is replaced until the run is known to have the find that it holds.
//!
//! Start reading at [`Run`].

mod connection;
mod database;
mod failure;
mod find_files;
mod find_rows;
mod find_texts;
mod folder;
mod history;
mod loading;
mod lock;
mod parents_file;
pub(crate) mod population;
mod provenance;
mod record;
mod recovery;
mod run;
mod schema;
mod stale_log;
mod tables;

pub use database::Saving;
pub(crate) use find_texts::smallest_forms;
pub use folder::{BEST, UNDECIDED, is_run};
pub(crate) use folder::{CHARTS, PAGE, SMALLEST, UNPACKED};
pub use history::{History, Row};
pub use loading::{Overview, overview};
pub use lock::is_running;
pub(crate) use parents_file::{Hunt, HuntReader};
pub use population::PopulationLog;
pub use provenance::{Provenance, as_shown, find_file};
pub use record::{Gains, Record, Source};
pub use run::Run;
