//! The names in a run folder, and the checks that come before anything is written there.

use super::lock::Lock;
use super::parents_file::PARENTS;
use super::provenance::FROM;
use crate::files::remove_drafts;
use crate::known;
use anyhow::{Result, bail};
use std::path::Path;

pub(super) const DATABASE: &str = "run.db";
pub(super) const HISTORY: &str = "history.csv";
pub(super) const POPULATION: &str = "population.csv";
pub const BEST: &str = "best.rle";
/// The folder of the best finds, which are named by their ranks.
pub(super) const TOP: &str = "top";
/// The folder of the best find for each number of starting cells.
pub(super) const BY_CELLS: &str = "by-cells";
/// The patterns of an exhaustive search that did not end within the limits.
pub const UNDECIDED: &str = "undecided.rle";
/// The smallest forms that shrinking has reached of the starting patterns.
pub(crate) const SMALLEST: &str = "smallest.rle";
/// The finds that would be in the top list, if they could be packed into the box.
pub(crate) const UNPACKED: &str = "unpacked.rle";
/// The folder for each pattern that stood in the place of a find, and cannot be one of this run.
pub(super) const SET_ASIDE: &str = "set-aside";
pub(crate) const PAGE: &str = "report.html";
pub(crate) const CHARTS: [&str; 5] = [
    "score.svg",
    "total-cells.svg",
    "lifespan.svg",
    "diversity.svg",
    "population.svg",
];

/// Whether the folder holds a run. A folder that may not be looked into counts as one, so that the
/// user gets the error of opening it, and is not told that the run is missing.
pub fn is_run(folder: &Path) -> bool {
    let has_database = folder.join(DATABASE).try_exists();
    has_database.unwrap_or_else(|_| folder.is_dir())
}

/// Fails if a new run in this folder would replace anything.
pub(super) fn check_free(folder: &Path) -> Result<()> {
    // A link counts even if it leads nowhere.
    let is_taken = |name: &str| folder.join(name).symlink_metadata().is_ok();
    if is_taken(DATABASE) {
        bail!(
            "a run already exists in {}; continue it with `methuselah resume`, or choose another --out",
            folder.display()
        );
    }
    let other_names = [
        BEST,
        HISTORY,
        POPULATION,
        TOP,
        BY_CELLS,
        FROM,
        PARENTS,
        UNDECIDED,
        SMALLEST,
        UNPACKED,
        known::FILE,
        PAGE,
    ];
    for name in other_names.into_iter().chain(CHARTS) {
        if is_taken(name) {
            bail!(
                "{} already exists, and would be overwritten; choose another --out",
                folder.join(name).display()
            );
        }
    }
    Ok(())
}

/// Takes the folder's lock, or returns `None` if another process has it.
///
/// With the lock taken, no other process is writing a file here. So any draft that lies in the
/// folder was left by a crash, and is removed.
pub(super) fn try_lock(folder: &Path) -> Result<Option<Lock>> {
    let Some(lock) = Lock::try_take(folder)? else {
        return Ok(None);
    };
    remove_drafts(folder);
    for name in [TOP, BY_CELLS, FROM] {
        remove_drafts(&folder.join(name));
    }
    Ok(Some(lock))
}
