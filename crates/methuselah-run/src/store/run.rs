//! An open run: how it is created or opened, saved, and written out as files.

use super::database::{Database, Saving};
use super::failure::{Failure, diagnosed};
use super::find_files::FindFiles;
use super::folder::{self, DATABASE, HISTORY, PAGE, POPULATION, is_run};
use super::history::{History, Row};
use super::loading;
use super::lock::Lock;
use super::parents_file::{self, PARENTS};
use super::population::{self, PopulationLog};
use super::provenance::Provenance;
use super::record::{Logs, Record};
use super::recovery;
use super::stale_log::{self, LogState};
use crate::files::{CANNOT_WRITE, make_folder, write_whole};
use crate::known;
use anyhow::{Context, Result, anyhow, bail};
use methuselah::{Generation, Search};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How long a save that must succeed waits for another program that holds the database.
const LONG_WAIT: Duration = Duration::from_secs(30);
/// How long a save waits if a later one can take its place.
const SHORT_WAIT: Duration = Duration::from_millis(100);

/// A run folder that is open, with all that it stores besides the search itself.
pub struct Run {
    folder: PathBuf,
    database: Database,
    /// The pattern files. This is `None` until they have been checked against the database, and
    /// until then none of them is replaced.
    find_files: Option<FindFiles>,
    log_state: LogState,
    /// This is `None` if the run was opened only to be read, or if another process has the lock.
    lock: Option<Lock>,
    pub record: Record,
    logs: Logs,
}

fn in_use(folder: &Path) -> String {
    format!(
        "the run in {} is in use by another process; stop that process first",
        folder.display()
    )
}

impl Run {
    /// Fails if a new run in this folder would replace anything.
    pub fn check_free(folder: &Path) -> Result<()> {
        folder::check_free(folder)
    }

    /// Starts a new run, and writes its database. The other files wait for `write_files`.
    pub fn create(folder: &Path, search: &Search, record: Record, saving: Saving) -> Result<Self> {
        make_folder(folder)?;
        // The lock comes before the check. Otherwise two searches could both find the folder free.
        let lock = folder::try_lock(folder)?.with_context(|| in_use(folder))?;
        folder::check_free(folder)?;

        let mut logs = Logs {
            history: History::default(),
            population: record.log_population.then(|| PopulationLog::stored(&[])),
        };
        let path = folder.join(DATABASE);
        let mut database = Database::at(path.clone(), saving);
        if let Err(error) = database.save(search, &record, &mut logs, Duration::ZERO) {
            bail!("cannot write {}; {CANNOT_WRITE}: {error}", path.display());
        }
        Ok(Self {
            folder: folder.into(),
            database,
            find_files: Some(FindFiles::default()),
            log_state: LogState::Sound,
            lock: Some(lock),
            record,
            logs,
        })
    }

    /// Opens a run, even if another process is searching in it. Call `reconcile` before saving it.
    pub fn open(folder: &Path, saving: Saving) -> Result<(Self, Search)> {
        // The lock comes before the reading, so that no other process saves in between. A folder
        // that is no run is spared the lock's file, and is refused by the reading.
        let lock = if is_run(folder) {
            folder::try_lock(folder)?
        } else {
            None
        };
        let (mut run, search) = Self::open_to_read(folder)?;
        run.lock = lock;
        run.database = Database::at(folder.join(DATABASE), saving);
        Ok((run, search))
    }

    /// Reads a run as it was last saved. This takes no lock, and changes nothing in the folder.
    pub fn open_to_read(folder: &Path) -> Result<(Self, Search)> {
        let reading = loading::load(folder)?;
        let stored = reading.contents;
        let run = Self {
            folder: folder.into(),
            database: Database::at(folder.join(DATABASE), Saving::InPlace),
            find_files: None,
            log_state: reading.log_state,
            lock: None,
            record: stored.record,
            logs: stored.logs,
        };
        Ok((run, stored.search))
    }

    /// Makes an opened run safe to write, by dealing with all that the folder holds and the
    /// database lacks. Returns what the user should be told.
    pub fn reconcile(
        &mut self,
        search: &mut Search,
        stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<String>> {
        self.require_lock()?;
        let mut news = Vec::new();
        // A stale log must go before the first save, since SQLite would apply it to the database.
        if self.log_state == LogState::Stale {
            news.push(self.set_stale_log_aside()?);
        }

        let checked = recovery::check_files(&self.folder, search, stop);
        self.find_files = Some(checked.files);
        news.extend(checked.news);
        // The files of the recovered finds may be replaced from now on. So the database must have
        // those finds first, or a crash could leave them in neither place.
        if !checked.recovered.is_empty() {
            self.record.recovered.extend(checked.recovered);
            self.save(search)?;
            self.close();
        }
        Ok(news)
    }

    /// Returns what the user should be told.
    fn set_stale_log_aside(&mut self) -> Result<String> {
        let new_path = stale_log::set_aside(&self.folder.join(DATABASE)).with_context(|| {
            format!("cannot write in {}; {CANNOT_WRITE}", self.folder.display())
        })?;
        self.log_state = LogState::Sound;
        Ok(format!(
            "{DATABASE}-wal does not belong to this {DATABASE}, so it was moved to {}",
            new_path.display()
        ))
    }

    /// Fails unless this process is the one that may write the run.
    pub fn require_lock(&self) -> Result<()> {
        if self.lock.is_none() {
            bail!(in_use(&self.folder));
        }
        Ok(())
    }

    /// The path of the run's folder.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The path of the run's HTML report.
    pub fn page(&self) -> PathBuf {
        self.folder.join(PAGE)
    }

    pub fn history(&self) -> &History {
        &self.logs.history
    }

    /// The log of every chromosome, if the run keeps one.
    pub fn population_log(&self) -> Option<&PopulationLog> {
        self.logs.population.as_ref()
    }

    pub fn history_csv(&mut self) -> Vec<u8> {
        self.logs.history.csv()
    }

    pub fn provenance<'a>(&'a self, search: &'a Search) -> Provenance<'a> {
        Provenance {
            search,
            record: &self.record,
            history: &self.logs.history,
        }
    }

    /// Logs a search generation. Returns a warning if that has filled the log of chromosomes.
    pub(crate) fn add(&mut self, generation: &Generation, search: &Search) -> Option<String> {
        self.logs.history.push(Row::from(generation));
        if !generation.is_complete {
            return None;
        }
        let log = self.logs.population.as_mut()?;
        let number = generation.number;
        let has_filled_up = log.add(number, search);
        if !has_filled_up {
            return None;
        }
        let megabytes = population::MAX_BYTES / 1_000_000;
        Some(format!(
            "{POPULATION} has reached its limit of {megabytes} MB, so it ends with search generation {number}"
        ))
    }

    /// Saves the run to its database. It waits long for another program that holds the database.
    pub fn save(&mut self, search: &Search) -> Result<()> {
        self.database
            .save(search, &self.record, &mut self.logs, LONG_WAIT)
            .map_err(|error| self.cannot_save(error))
    }

    /// Saves the run in the middle of a search. Another program must not be able to end a search,
    /// so if one holds the database, this returns a warning and leaves the work to the next save.
    pub(crate) fn save_unless_busy(&mut self, search: &Search) -> Result<Option<&'static str>> {
        let saved = self
            .database
            .save(search, &self.record, &mut self.logs, SHORT_WAIT);
        match saved {
            Ok(()) => Ok(None),
            Err(error) if Failure::of(&error) == Failure::Busy => Ok(Some(
                "another program holds run.db, so the run could not be saved just now; the search will try again",
            )),
            Err(error) => Err(self.cannot_save(error)),
        }
    }

    fn cannot_save(&self, error: anyhow::Error) -> anyhow::Error {
        anyhow!(
            "cannot save to {}: {}; `methuselah resume` continues from the last successful save",
            self.folder.join(DATABASE).display(),
            diagnosed(error)
        )
    }

    /// Leaves the database as one file, which is easy to copy. A later save opens it again.
    pub(crate) fn close(&mut self) {
        self.database.close();
    }

    /// Writes the pattern and CSV files, and returns an error for each that could not be written.
    ///
    /// One failure does not hold up the other files. Nor does it lose anything, since all of them
    /// can be made again from the database.
    pub fn write_files(&mut self, search: &Search) -> Vec<anyhow::Error> {
        let mut failures = self.write_find_files(search);
        let outcomes = [
            self.write_parents(search),
            self.write_history(),
            self.write_known(),
            self.write_population(),
        ];
        failures.extend(outcomes.into_iter().filter_map(Result::err));
        failures
    }

    fn write_find_files(&mut self, search: &Search) -> Vec<anyhow::Error> {
        let Some(find_files) = &mut self.find_files else {
            return Vec::new();
        };
        let provenance = Provenance {
            search,
            record: &self.record,
            history: &self.logs.history,
        };
        find_files.update(&self.folder, provenance)
    }

    fn write_parents(&self, search: &Search) -> Result<()> {
        match parents_file::text(self.provenance(search)) {
            Some(text) => write_whole(&self.folder.join(PARENTS), text?),
            None => Ok(()),
        }
    }

    fn write_history(&mut self) -> Result<()> {
        write_whole(&self.folder.join(HISTORY), self.logs.history.csv())
    }

    /// The known patterns do not change during a run, so their file is written only if it is missing.
    fn write_known(&self) -> Result<()> {
        let path = self.folder.join(known::FILE);
        if path.exists() {
            return Ok(());
        }
        match self.record.known.to_json() {
            Some(text) => write_whole(&path, text),
            None => Ok(()),
        }
    }

    /// The log of chromosomes can be large, so its file is written only if the log has grown.
    fn write_population(&mut self) -> Result<()> {
        let Some(log) = &mut self.logs.population else {
            return Ok(());
        };
        if log.written < log.csv().len() {
            write_whole(&self.folder.join(POPULATION), log.csv())?;
            log.written = log.csv().len();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use methuselah::{Budget, SearchOptions, Strategy};

    /// Searches up to this generation, and saves after each one.
    fn search_until(generation: u64, search: &mut Search, run: &mut Run) {
        let budget = Budget::new(None, Some(generation));
        while let Some(generation) = search.step(budget, || false) {
            run.add(&generation, search);
            run.save(search).unwrap();
        }
        run.close();
    }

    #[test]
    fn either_way_of_saving_keeps_the_whole_run_over_two_sittings() {
        let mut options = SearchOptions::default();
        options.strategy = Strategy::Classic;
        options.population = Some(10);
        options.box_size = (4, 4);

        for saving in [Saving::InPlace, Saving::ByReplacing] {
            let folder = tempfile::tempdir().unwrap();
            let folder = folder.path();
            let record = Record {
                log_population: true,
                ..Record::default()
            };
            let mut search = Search::new(options.clone()).unwrap();
            let mut run = Run::create(folder, &search, record, saving).unwrap();
            search_until(2, &mut search, &mut run);
            drop(run);

            let (mut run, mut search) = Run::open(folder, saving).unwrap();
            let news = run.reconcile(&mut search, &|| false).unwrap();
            assert!(news.is_empty(), "{news:?}");
            search_until(5, &mut search, &mut run);
            assert!(!folder.join("run.db-wal").exists());

            let (mut stored, stored_search) = Run::open_to_read(folder).unwrap();
            assert_eq!(stored.history().rows().len(), 5);
            assert_eq!(stored.history_csv(), run.history_csv());
            assert_eq!(stored_search.checkpoint(), search.checkpoint());
            let chromosomes = |run: &Run| run.population_log().unwrap().csv().to_vec();
            assert_eq!(chromosomes(&stored), chromosomes(&run));
        }
    }
}
