//! The RLE files of a run folder.

use crate::files::{make_folder, write_whole};
use crate::winner::{Provenance, find_file};
use anyhow::Result;
use methuselah::{Format, PatternFile, SearchOptions};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub(super) const BEST: &str = "best.rle";
pub(super) const TOP: &str = "top";
pub(super) const BY_CELLS: &str = "by-cells";
pub(super) const FROM: &str = "from";

/// The text of each file, as this process last saw it.
#[derive(Default)]
pub(super) struct FindFiles(BTreeMap<PathBuf, String>);

impl FindFiles {
    /// Writes only those that have changed.
    pub fn update(&mut self, folder: &Path, run: Provenance) -> Result<()> {
        let (search, options) = (run.search, run.search.options());
        let top = search.top().zip(1..).map(|(find, rank)| (folder.join(TOP).join(format!("{rank:02}.rle")), find));
        let by_cells = search
            .best_by_cells()
            .map(|find| (folder.join(BY_CELLS).join(format!("{:03}.rle", find.pattern().population())), find));
        let best = search.best().map(|find| (folder.join(BEST), find));
        let finds =
            top.chain(by_cells).chain(best).map(|(path, find)| Ok((path, find_file(find, options, Some(run))?)));
        let starts = from_paths(folder, options).into_iter().zip(&options.from).map(|(path, pattern)| {
            Ok((path, PatternFile::new(pattern.clone(), options.rule, options.universe).write(Format::Rle)?))
        });
        let current: BTreeMap<PathBuf, String> = finds.chain(starts).collect::<Result<_>>()?;
        let folders = [TOP, BY_CELLS].into_iter().chain((!options.from.is_empty()).then_some(FROM));
        folders.into_iter().try_for_each(|name| make_folder(&folder.join(name)))?;
        let is_written = |path: &PathBuf, text: &String| match self.0.get(path) {
            Some(written) => written == text,
            None => fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()),
        };
        // Side by side, since each waits for the disk.
        current
            .par_iter()
            .filter(|&(path, text)| !is_written(path, text))
            .try_for_each(|(path, text)| write_whole(path, text))?;
        // One that cannot be removed is only out of date.
        self.0.keys().filter(|&path| !current.contains_key(path)).for_each(|path| _ = fs::remove_file(path));
        self.0 = current;
        Ok(())
    }
}

/// Where the run keeps its own copy of each starting pattern.
pub fn from_paths(folder: &Path, options: &SearchOptions) -> Vec<PathBuf> {
    (1..=options.from.len()).map(|number| folder.join(FROM).join(format!("{number}.rle"))).collect()
}
