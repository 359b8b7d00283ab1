use crate::search::find::Find;
use crate::search::options::SearchOptions;
use crate::search::strategies::Algorithm;
use crate::search::tally::Tally;

/// All that changes while a search runs.
pub(in crate::search) struct Progress {
    pub algorithm: Box<dyn Algorithm>,
    pub tally: Tally,
    /// One for each pattern in `from`, in order. The strategy is given them once all are here.
    pub starting_finds: Vec<Find>,
    /// The tally with a generation that was cut short. Nothing builds on it: the generation is
    /// run again in full, so that stopping never changes where a search goes.
    pub provisional: Option<Tally>,
    /// The search generation after which the strategy last went on from the state of an older version.
    pub restarted_after: Option<u64>,
}

pub(in crate::search) struct Restored {
    pub options: SearchOptions,
    pub progress: Progress,
    /// What a strategy that begins afresh is to go on from.
    pub earlier_finds: Vec<Find>,
}
