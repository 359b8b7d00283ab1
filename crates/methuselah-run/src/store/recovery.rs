//! Taking back finds from the pattern files of a run that has been opened.
//!
//! The files can be newer than the database: its last save may have failed, or the user may have
//! put back an older copy. Writing the files afresh would then destroy the only copy of a find. So
//! each file is checked first, and becomes replaceable only when one of these is true:
//!
//! - The search has the file's pattern, or a find that is as good.
//! - The search has measured the pattern, and has taken it in.
//! - The file cannot hold a find of this run, and a copy of it is safe in `set-aside/`.

use super::find_files::FindFiles;
use super::folder::{BEST, BY_CELLS, SET_ASIDE, TOP};
use super::provenance::{self, as_shown};
use super::record::Recovered;
use crate::files::{make_folder, write_whole};
use crate::text::count;
use anyhow::Result;
use methuselah::{Pattern, PatternFile, Search, SearchOptions, Stopped};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The result of checking a run's pattern files.
#[derive(Default)]
pub(super) struct Checked {
    pub files: FindFiles,
    /// The finds that the search has taken in. They must be saved before any file is replaced.
    pub recovered: Vec<Recovered>,
    /// What the user should be told.
    pub news: Vec<String>,
}

/// What a file in the place of a find turns out to hold.
enum Holding {
    /// It holds nothing that the run lacks.
    NothingNew,
    /// It holds a find that the search lacked, and now has.
    Recovered(Recovered),
    /// It cannot hold a find of this run. It is no pattern, has another rule or universe, or breaks
    /// the limits.
    Foreign,
}

/// Checks every file that has the name of a find, and gives the search each find that it lacks.
pub(super) fn check_files(
    folder: &Path,
    search: &mut Search,
    stop: &(dyn Fn() -> bool + Sync),
) -> Checked {
    let mut checker = Checker::new(folder, search, stop);
    for path in find_paths(folder) {
        checker.check(path);
    }
    checker.finish()
}

struct Checker<'a> {
    folder: &'a Path,
    search: &'a mut Search,
    stop: &'a (dyn Fn() -> bool + Sync),
    /// The patterns that the search has, or has been offered. They need not be measured again.
    seen: HashSet<Pattern>,
    checked: Checked,
}

impl<'a> Checker<'a> {
    fn new(folder: &'a Path, search: &'a mut Search, stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        let finds = search.top().chain(search.best_by_cells());
        let seen = finds
            .map(|find| as_shown(find.pattern(), search.options()))
            .collect();
        Self {
            folder,
            search,
            stop,
            seen,
            checked: Checked::default(),
        }
    }

    fn check(&mut self, path: PathBuf) {
        match self.keep_contents(&path) {
            Ok(bytes) => {
                self.checked.files.replaceable.insert(path, bytes);
            }
            Err(_) => {
                self.checked.files.unchecked.insert(path);
            }
        }
    }

    /// Makes sure that replacing the file would lose nothing, and returns its bytes. Fails if the
    /// file cannot be read, cannot be set aside, or is not measured before a stop.
    fn keep_contents(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = fs::read(path)?;
        match self.offer_to_search(&bytes)? {
            Holding::NothingNew => {}
            Holding::Recovered(find) => self.checked.recovered.push(find),
            Holding::Foreign => {
                let copy = set_aside(self.folder, &bytes)?;
                self.checked.news.push(format!(
                    "{} held no find of this run, so it was moved to {}",
                    path.display(),
                    copy.display()
                ));
            }
        }
        Ok(bytes)
    }

    fn offer_to_search(&mut self, bytes: &[u8]) -> Result<Holding, Stopped> {
        // A power cut can leave a new file empty.
        if bytes.is_empty() {
            return Ok(Holding::NothingNew);
        }
        let Ok(file) = PatternFile::read(bytes) else {
            return Ok(Holding::Foreign);
        };
        let Some(pattern) = pattern_in(&file, self.search.options()) else {
            return Ok(Holding::Foreign);
        };
        if self.seen.contains(&pattern) {
            return Ok(Holding::NothingNew);
        }
        let holding = match self.search.recover(pattern.clone(), self.stop) {
            Ok(Some(id)) => Holding::Recovered(Recovered {
                id,
                generation: self.search.generations(),
                credits: provenance::credits(&file),
            }),
            // The search also declines a pattern that it had no time to measure.
            Ok(None) if (self.stop)() => return Err(Stopped),
            Ok(None) => Holding::NothingNew,
            Err(_) => return Ok(Holding::Foreign),
        };
        self.seen.insert(pattern);
        Ok(holding)
    }

    /// Adds the news that sums up all the files.
    fn finish(self) -> Checked {
        let mut checked = self.checked;
        if !checked.recovered.is_empty() {
            let finds = count(checked.recovered.len() as u64, "find");
            checked.news.push(format!(
                "the pattern files held {finds} that run.db lacked, which can happen after a crash \
                 or when run.db is an older copy; nothing is lost, because the run has read the \
                 files back"
            ));
        }
        if !checked.files.unchecked.is_empty() {
            let files = count(checked.files.unchecked.len() as u64, "pattern file");
            checked.news.push(format!(
                "{files} could not be checked against run.db, and will not be replaced this time"
            ));
        }
        checked
    }
}

/// The files that have the names of finds. The best come first, in case the time runs out.
fn find_paths(folder: &Path) -> Vec<PathBuf> {
    let mut paths = vec![folder.join(BEST)];
    paths.extend(numbered_files(&folder.join(TOP)));
    paths.extend(numbered_files(&folder.join(BY_CELLS)));
    paths.retain(|path| path.is_file());
    paths
}

/// The files of a folder that have names such as `01.rle`, in order. Any other file is the user's.
fn numbered_files(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    for entry in entries.flatten() {
        if entry.file_name().to_str().is_some_and(is_numbered) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    paths
}

fn is_numbered(name: &str) -> bool {
    let Some(number) = name.strip_suffix(".rle") else {
        return false;
    };
    number.len() >= 2 && number.bytes().all(|byte| byte.is_ascii_digit())
}

/// The file's pattern, unless it has another rule or universe than the search.
fn pattern_in(file: &PatternFile, options: &SearchOptions) -> Option<Pattern> {
    let rule = file.rule().unwrap_or_default();
    let universe = file.universe().unwrap_or_default();
    if rule != options.rule || universe != options.universe {
        return None;
    }
    file.pattern(universe).ok()
}

/// Keeps a copy of a file, and returns the copy's path. The copy is named by its checksum, so that
/// it does not replace an earlier copy of some other file.
fn set_aside(folder: &Path, bytes: &[u8]) -> Result<PathBuf> {
    let aside = folder.join(SET_ASIDE);
    make_folder(&aside)?;
    let path = aside.join(format!("{:08x}.rle", crc32fast::hash(bytes)));
    write_whole(&path, bytes)?;
    Ok(path)
}
