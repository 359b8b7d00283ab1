//! The run folder. `docs/runs.md` describes its files.

mod database;
mod find_files;
mod find_rows;
mod history;
mod population;
mod record;
mod tables;

use crate::files::{CANNOT_WRITE, draft_for, make_folder, remove_drafts, write_whole};
use crate::winner::Provenance;
use anyhow::{Context, Result, bail};
use database::Database;
use find_files::{BEST, BY_CELLS, FROM, FindFiles, TOP};
use methuselah::{Generation, Search};
use population::PopulationLog;
use record::Logs;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use database::Overview;
pub use find_files::from_paths;
pub use history::{History, Row};
pub use record::Record;

const DATABASE: &str = "run.db";
const HISTORY: &str = "history.csv";
const POPULATION: &str = "population.csv";
const LOCK: &str = ".lock";
pub(crate) const PAGE: &str = "report.html";
pub(crate) const CHARTS: [&str; 5] =
    ["score.svg", "total-cells.svg", "lifespan.svg", "diversity.svg", "population.svg"];

/// A run that this process may write.
pub struct Run {
    folder: PathBuf,
    database: Database,
    finds: FindFiles,
    /// The system releases it however the process ends. `None` if another process is running the search.
    lock: Option<File>,
    pub record: Record,
    logs: Logs,
}

/// A run as it was last saved.
pub struct Stored {
    pub search: Search,
    record: Record,
    history: History,
}

impl Stored {
    pub fn provenance(&self) -> Provenance<'_> {
        Provenance { search: &self.search, record: &self.record, history: &self.history }
    }
}

pub fn is_run(folder: &Path) -> bool {
    folder.join(DATABASE).try_exists().unwrap_or(folder.is_dir())
}

fn with_database<T>(folder: &Path, work: impl FnOnce(Database) -> Result<T>) -> Result<T> {
    if !is_run(folder) {
        bail!(
            "there is no run in {}: {DATABASE} is missing; give the folder that `methuselah search` wrote",
            folder.display()
        );
    }
    let path = folder.join(DATABASE);
    Database::open(&path).and_then(work).with_context(|| path.display().to_string())
}

/// Reads a run, and changes nothing in it.
pub fn read(folder: &Path) -> Result<Stored> {
    let (search, record, logs) = with_database(folder, |mut database| database.load())?;
    Ok(Stored { search, record, history: logs.history })
}

pub fn overview(folder: &Path) -> Result<Overview> {
    with_database(folder, |database| database.overview())
}

/// Whether some process holds the run.
pub fn is_running(folder: &Path) -> bool {
    File::open(folder.join(LOCK)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn try_lock(folder: &Path) -> Result<Option<File>> {
    /// `is_running` holds the lock for a moment.
    const ATTEMPTS: u32 = 5;
    let cannot = || format!("cannot write in {}; {CANNOT_WRITE}", folder.display());
    let file = File::options().create(true).write(true).truncate(false).open(folder.join(LOCK)).with_context(cannot)?;
    for _ in 0..ATTEMPTS {
        match file.try_lock() {
            Ok(()) => {
                ["", TOP, BY_CELLS, FROM].iter().for_each(|name| remove_drafts(&folder.join(name)));
                return Ok(Some(file));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            Err(TryLockError::Error(error)) => return Err(error).with_context(cannot),
        }
    }
    Ok(None)
}

fn in_use(folder: &Path) -> String {
    format!("the run in {} is in use by another process; stop that one first", folder.display())
}

impl Run {
    /// Fails if a search there would replace anything.
    pub fn check_free(folder: &Path) -> Result<()> {
        let mut ours = [DATABASE, BEST, HISTORY, POPULATION, TOP, BY_CELLS, FROM, PAGE].into_iter().chain(CHARTS);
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
        let population = record.log_population.then(|| PopulationLog::stored(&[]));
        let (path, mut logs) = (folder.join(DATABASE), Logs { history: History::default(), population });
        // It gets its name only when it is whole, so there is either a run to resume or none at all.
        let mut make = || {
            let draft = draft_for(&path)?.into_temp_path();
            let saved = Database::create(&draft)
                .and_then(|mut database| database.save(search, &record, &mut logs, Duration::ZERO));
            saved.map_err(|error| anyhow::anyhow!("{error}"))?;
            anyhow::Ok(draft.persist(&path)?)
        };
        make().with_context(|| format!("cannot write {}; {CANNOT_WRITE}", path.display()))?;
        let database = with_database(folder, Ok)?;
        database.use_write_ahead_log(true);
        let mut run =
            Self { folder: folder.into(), database, finds: FindFiles::default(), lock: Some(lock), record, logs };
        run.write_files(search)?;
        Ok(run)
    }

    /// Opens a run even if another process is searching in it. See `require_lock`.
    pub fn open(folder: &Path) -> Result<(Self, Search)> {
        let lock = if is_run(folder) { try_lock(folder)? } else { None };
        let (database, (search, record, logs)) =
            with_database(folder, |mut database| database.load().map(|loaded| (database, loaded)))?;
        Ok((Self { folder: folder.into(), database, finds: FindFiles::default(), lock, record, logs }, search))
    }

    pub fn require_lock(&self) -> Result<()> {
        self.lock.as_ref().map(drop).with_context(|| in_use(&self.folder))
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn page(&self) -> PathBuf {
        self.folder.join(PAGE)
    }

    pub fn history(&self) -> &History {
        &self.logs.history
    }

    pub fn provenance<'a>(&'a self, search: &'a Search) -> Provenance<'a> {
        Provenance { search, record: &self.record, history: &self.logs.history }
    }

    /// Logs a search generation. Returns anything that the user should be told.
    pub(crate) fn add(&mut self, generation: &Generation, search: &Search) -> Option<String> {
        self.logs.history.push(generation.into());
        let log = self.logs.population.as_mut().filter(|_| generation.is_complete)?;
        let (megabytes, number) = (population::MAX_BYTES / 1_000_000, generation.number);
        log.add(number, search).then(|| {
            format!("{POPULATION} has reached its limit of {megabytes} MB, so it ends with generation {number}")
        })
    }

    fn checkpoint(&mut self, search: &Search, patience: Duration) -> rusqlite::Result<()> {
        self.database.use_write_ahead_log(true);
        self.database.save(search, &self.record, &mut self.logs, patience)
    }

    fn unsaved(&self, error: &rusqlite::Error) -> anyhow::Error {
        let advice = if is_busy(error) { "close the other program that holds it" } else { CANNOT_WRITE };
        let path = self.folder.join(DATABASE);
        anyhow::anyhow!(
            "cannot save to {}: {error}; {advice}, then `methuselah resume` goes on from the last checkpoint",
            path.display()
        )
    }

    pub fn save(&mut self, search: &Search) -> Result<()> {
        self.checkpoint(search, Duration::from_secs(30)).map_err(|error| self.unsaved(&error))?;
        self.write_files(search)
    }

    /// Another program must not end a search, so a busy database only gives a warning.
    pub(crate) fn save_unless_busy(&mut self, search: &Search) -> Result<Option<&'static str>> {
        let warning = match self.checkpoint(search, Duration::from_millis(100)) {
            Ok(()) => None,
            Err(error) if is_busy(&error) => Some("another program holds run.db, so this checkpoint was put off"),
            Err(error) => return Err(self.unsaved(&error)),
        };
        self.write_files(search).map(|()| warning)
    }

    /// Leaves the database as one file, which can be copied alone and read from a read-only folder.
    pub(crate) fn close_log(&self) {
        self.database.use_write_ahead_log(false);
    }

    /// Everything here can be made again from the database.
    pub fn write_files(&mut self, search: &Search) -> Result<()> {
        self.finds.update(&self.folder, Provenance { search, record: &self.record, history: &self.logs.history })?;
        write_whole(&self.folder.join(HISTORY), self.logs.history.csv())?;
        if let Some(log) = self.logs.population.as_mut().filter(|log| log.written < log.csv().len()) {
            write_whole(&self.folder.join(POPULATION), log.csv())?;
            log.written = log.csv().len();
        }
        Ok(())
    }
}

fn is_busy(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseBusy)
}
