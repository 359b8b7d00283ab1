use super::history::History;
use super::population::PopulationLog;
use crate::limits::Limits;
use crate::winner::Source;

/// What a run stores besides its search and its logs.
#[derive(Default)]
pub struct Record {
    pub limits: Limits,
    /// Time spent searching, over all sittings.
    pub seconds: f64,
    /// The hunt's address, without credentials.
    pub cluster: Option<String>,
    /// One for each starting pattern, or none in a run of format version 1.
    pub sources: Vec<Source>,
    pub log_population: bool,
}

/// What grows with each search generation.
pub struct Logs {
    pub history: History,
    pub population: Option<PopulationLog>,
}
