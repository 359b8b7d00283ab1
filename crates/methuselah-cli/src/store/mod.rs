//! The run folder. `docs/runs.md` describes its files.

mod database;
mod files;
mod history;

use crate::search_args::Limits;
use anyhow::{Context, Result, bail};
use database::Database;
use files::{BEST, BY_CELLS, CANNOT_WRITE, FROM, FindFiles, TOP};
use history::History;
use methuselah::Search;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use files::{dated_folder, find_file, from_paths, make_folder, write_whole};
pub use history::Row;

const DATABASE: &str = "run.db";
const HISTORY: &str = "history.csv";

/// What a run stores besides its search and history.
pub struct Record {
    pub limits: Limits,
    /// Time spent searching, over all sittings.
    pub seconds: f64,
    /// The hunt's address, without credentials.
    pub cluster: Option<String>,
}

pub struct Run {
    folder: PathBuf,
    database: Database,
    finds: FindFiles,
    /// The system releases it however the process ends. `None` if another process is running the search.
    lock: Option<File>,
    pub record: Record,
    pub history: History,
}

fn try_lock(folder: &Path) -> Result<Option<File>> {
    let cannot = || format!("cannot write in {}; {CANNOT_WRITE}", folder.display());
    let file =
        File::options().create(true).write(true).truncate(false).open(folder.join(".lock")).with_context(cannot)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error).with_context(cannot),
    }
}

fn in_use(folder: &Path) -> String {
    format!("the run in {} is in use by another process; stop that one first", folder.display())
}

impl Run {
    /// Fails if a search there would replace anything.
    pub fn check_free(folder: &Path) -> Result<()> {
        let mut ours = [DATABASE, BEST, HISTORY, TOP, BY_CELLS, FROM].into_iter().chain(crate::report::FILES);
        match ours.find(|name| folder.join(name).symlink_metadata().is_ok()) {
            Some(DATABASE) => bail!(
                "a run already exists in {}; continue it with `methuselah resume`, or choose another --out",
                folder.display()
            ),
            Some(name) => {
                bail!("{} already exists, and would be overwritten; choose another --out", folder.join(name).display())
            }
            None => Ok(()),
        }
    }

    pub fn create(folder: &Path, search: &Search, record: Record) -> Result<Self> {
        make_folder(folder)?;
        let lock = try_lock(folder)?.with_context(|| in_use(folder))?;
        Self::check_free(folder)?;
        // It gets its name only when it is whole, so there is either a run to resume or none at all.
        let (part, path, mut history) = (folder.join(".run.db.part"), folder.join(DATABASE), History::default());
        let clear = || [".run.db.part", ".run.db.part-journal"].map(|name| fs::remove_file(folder.join(name)));
        _ = clear();
        let made = Database::create(&part).and_then(|mut database| database.save(search, &record, &mut history));
        (made.map_err(|error| anyhow::anyhow!("{error}")).and_then(|()| Ok(fs::rename(&part, &path)?)))
            .inspect_err(|_| _ = clear())
            .with_context(|| format!("cannot write {}; {CANNOT_WRITE}", path.display()))?;
        let database = Database::open(&path).with_context(|| path.display().to_string())?;
        let mut run =
            Self { folder: folder.into(), database, finds: FindFiles::default(), lock: Some(lock), record, history };
        run.write_files(search)?;
        Ok(run)
    }

    /// Opens a run even if another process is searching in it. See `require_lock`.
    pub fn open(folder: &Path) -> Result<(Self, Search)> {
        let path = folder.join(DATABASE);
        if !path.try_exists().unwrap_or(folder.is_dir()) {
            bail!(
                "there is no run in {}: {DATABASE} is missing; give the folder that `methuselah search` wrote",
                folder.display()
            );
        }
        let lock = try_lock(folder)?;
        let mut database = Database::open(&path).with_context(|| path.display().to_string())?;
        let (search, record, history) = database.load().with_context(|| path.display().to_string())?;
        Ok((Self { folder: folder.into(), database, finds: FindFiles::default(), lock, record, history }, search))
    }

    pub fn require_lock(&self) -> Result<()> {
        self.lock.as_ref().map(drop).with_context(|| in_use(&self.folder))
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    fn checkpoint(&mut self, search: &Search, patience: Duration) -> rusqlite::Result<()> {
        self.database.set_patience(patience)?;
        self.database.save(search, &self.record, &mut self.history)
    }

    fn unsaved(&self, error: &rusqlite::Error) -> anyhow::Error {
        let path = self.folder.join(DATABASE);
        anyhow::anyhow!(
            "cannot save to {}: {error}; {CANNOT_WRITE}, then `methuselah resume` goes on from the last checkpoint",
            path.display()
        )
    }

    pub fn save(&mut self, search: &Search) -> Result<()> {
        self.checkpoint(search, Duration::from_secs(30)).map_err(|error| self.unsaved(&error))?;
        self.write_files(search)
    }

    /// Somebody's long query must not end a search, so a busy database only gives a warning.
    pub fn save_unless_busy(&mut self, search: &Search) -> Result<Option<&'static str>> {
        let warning = match self.checkpoint(search, Duration::from_millis(100)) {
            Ok(()) => None,
            Err(error) if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseBusy) => {
                Some("another program is reading run.db, so this checkpoint was put off")
            }
            Err(error) => return Err(self.unsaved(&error)),
        };
        self.write_files(search).map(|()| warning)
    }

    /// Everything here can be made again from the database.
    pub fn write_files(&mut self, search: &Search) -> Result<()> {
        self.finds.update(&self.folder, search)?;
        write_whole(&self.folder.join(HISTORY), self.history.csv())?;
        if from_paths(&self.folder, search.options()).iter().all(|path| path.exists()) {
            return Ok(());
        }
        files::write_from(&self.folder, search.options())
    }
}
