//! `run.db`, the one file that a run cannot do without. Each save is one transaction.

use super::find_rows::{FindRow, find_rows};
use super::history::History;
use super::population::PopulationLog;
use super::record::{Logs, Record};
use super::tables::{insert, select, select_one};
use crate::limits::Limits;
use crate::text::Number;
use anyhow::{Context, Result, bail};
use methuselah::{Search, SearchOptions};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

/// Number n, counted from 0, makes format version n + 1 out of version n. A released one never changes.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];
const FORMAT_VERSION: i64 = MIGRATIONS.len() as i64;
/// "MTHS"
const APPLICATION_ID: i64 = 0x4d54_4853;
const DAMAGED: &str =
    "the database is damaged, and was left as it is; restore a copy, or start a new search --from the run's best.rle";

#[derive(Serialize, Deserialize)]
struct RunRow {
    options: String,
    evaluations: u64,
    generations: u64,
    seconds: f64,
    budget_seconds: Option<f64>,
    budget_evaluations: Option<u64>,
    budget_generations: Option<u64>,
    cluster: Option<String>,
    sources: String,
    log_population: u8,
}

#[derive(Serialize, Deserialize)]
struct CheckpointRow {
    state: String,
    crc32: u32,
}

/// What can be told of a run without restoring its search.
pub struct Overview {
    pub options: SearchOptions,
    pub score: Option<Number>,
    pub evaluations: u64,
    pub generations: u64,
    pub seconds: f64,
}

pub(super) struct Database {
    connection: Connection,
    /// The `finds` table, once this process has written it.
    written_finds: Option<BTreeMap<u64, FindRow>>,
}

/// What to do about a failure to read.
fn diagnosis(error: rusqlite::Error) -> anyhow::Error {
    use rusqlite::ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, PermissionDenied, ReadOnly, SystemIoFailure};
    let advice = match error.sqlite_error_code() {
        Some(DatabaseBusy) => "another program is writing to the database; close it and try again",
        Some(CannotOpen | PermissionDenied | ReadOnly) => {
            "the database cannot be opened; check the permissions of its folder"
        }
        Some(DiskFull | SystemIoFailure) => {
            "the disk failed to read or write; check that the disk has space, and try again"
        }
        _ => DAMAGED,
    };
    anyhow::anyhow!("{advice} ({error})")
}

fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

/// Brings the tables up to date, within the caller's transaction.
fn migrate(connection: &Connection) -> rusqlite::Result<()> {
    for (migration, version) in MIGRATIONS.iter().zip(1..).skip(pragma(connection, "user_version")? as usize) {
        connection.execute_batch(migration)?;
        connection.pragma_update(None, "user_version", version)?;
    }
    Ok(())
}

impl Database {
    /// The file must be empty. It gets its tables at the first save.
    pub fn create(path: &Path) -> rusqlite::Result<Self> {
        let connection = Connection::open(std::path::absolute(path).unwrap_or(path.into()))?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        Ok(Self { connection, written_finds: None })
    }

    pub fn open(path: &Path) -> Result<Self> {
        // An absolute path, so that a folder named `file:…` is not taken for a URI.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(std::path::absolute(path)?, flags).map_err(diagnosis)?;
        let stamp = |name| pragma(&connection, name).map_err(diagnosis);
        match (stamp("application_id")?, stamp("user_version")?) {
            (APPLICATION_ID, 1..=FORMAT_VERSION) => Ok(Self { connection, written_finds: None }),
            (APPLICATION_ID, version) if version > FORMAT_VERSION => {
                bail!(
                    "the run has format version {version}, and this program knows only up to version {FORMAT_VERSION}; install a newer methuselah"
                )
            }
            _ => bail!("it is not a run's database, or else {DAMAGED}"),
        }
    }

    /// With a write-ahead log, readers and a save never wait for each other. Without, the database is one file.
    /// The change is skipped if a reader is in the way.
    pub fn use_write_ahead_log(&self, wanted: bool) {
        if self.connection.busy_timeout(Duration::from_millis(100)).is_ok() {
            _ = self.connection.pragma_update(None, "journal_mode", if wanted { "wal" } else { "delete" });
        }
    }

    /// The columns that this reads are the same in every version.
    pub fn overview(&self) -> Result<Overview> {
        #[derive(Deserialize)]
        struct Columns {
            options: String,
            score: Option<Number>,
            evaluations: u64,
            generations: u64,
            seconds: f64,
        }
        let query = "SELECT *, (SELECT best_so_far FROM history ORDER BY generation DESC LIMIT 1) AS score FROM run";
        let Columns { options, score, evaluations, generations, seconds } =
            select_one(&self.connection, query).map_err(diagnosis)?;
        Ok(Overview {
            options: serde_json::from_str(&options).context(DAMAGED)?,
            score,
            evaluations,
            generations,
            seconds,
        })
    }

    /// An older version is migrated in a copy, so that reading changes nothing.
    pub fn load(&mut self) -> Result<(Search, Record, Logs)> {
        let read = |stored: &mut Connection| {
            let mut copy = Connection::open_in_memory()?;
            let is_old = pragma(stored, "user_version")? < FORMAT_VERSION;
            if is_old {
                rusqlite::backup::Backup::new(stored, &mut copy)?.run_to_completion(
                    i32::MAX,
                    Duration::from_millis(50),
                    None,
                )?;
                migrate(&copy)?;
            }
            let tables = if is_old { copy.transaction()? } else { stored.transaction()? };
            let health: String = tables.pragma_query_value(None, "quick_check", |row| row.get(0))?;
            let checkpoint: CheckpointRow = select_one(&tables, "SELECT * FROM checkpoint")?;
            let run: RunRow = select_one(&tables, "SELECT * FROM run")?;
            let history = History::stored(select(&tables, "SELECT * FROM history ORDER BY generation")?);
            let population = PopulationLog::stored(&select(&tables, "SELECT * FROM population ORDER BY rowid")?);
            let logs = Logs { history, population: (run.log_population != 0).then_some(population) };
            Ok((
                health == "ok" && crc32fast::hash(checkpoint.state.as_bytes()) == checkpoint.crc32,
                checkpoint.state,
                run,
                logs,
            ))
        };
        let (is_sound, state, run, logs) = read(&mut self.connection).map_err(diagnosis)?;
        if !is_sound {
            bail!(DAMAGED);
        }
        let search = Search::restore(&state).context("cannot restore the search")?;
        if logs.history.rows().last().map_or(0, |row| row.generation) != search.generations() {
            bail!(DAMAGED);
        }
        let time = run.budget_seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let record = Record {
            limits: Limits { time, evaluations: run.budget_evaluations, generations: run.budget_generations },
            seconds: run.seconds,
            cluster: run.cluster,
            sources: serde_json::from_str(&run.sources).context(DAMAGED)?,
            log_population: logs.population.is_some(),
        };
        Ok((search, record, logs))
    }

    /// `patience` is how long it waits for another program that holds the database.
    pub fn save(
        &mut self,
        search: &Search,
        record: &Record,
        logs: &mut Logs,
        patience: Duration,
    ) -> rusqlite::Result<()> {
        let (state, finds) = rayon::join(|| search.checkpoint(), || find_rows(search));
        let run = RunRow {
            options: serde_json::json!(search.options()).to_string(),
            evaluations: search.evaluations(),
            generations: search.generations(),
            seconds: record.seconds,
            budget_seconds: record.limits.time.map(|time| time.as_secs_f64()),
            budget_evaluations: record.limits.evaluations,
            budget_generations: record.limits.generations,
            cluster: record.cluster.clone(),
            sources: serde_json::json!(record.sources).to_string(),
            log_population: record.log_population.into(),
        };
        self.connection.busy_timeout(patience)?;
        let tables = self.connection.transaction_with_behavior(TransactionBehavior::Exclusive)?;
        migrate(&tables)?;
        tables.execute_batch("DELETE FROM run; DELETE FROM checkpoint;")?;
        insert(&tables, "run", [run])?;
        insert(&tables, "checkpoint", [CheckpointRow { crc32: crc32fast::hash(state.as_bytes()), state }])?;

        let (kept, fresh) = logs.history.rows().split_at(logs.history.saved);
        tables.execute(
            "DELETE FROM history WHERE generation > ?",
            [kept.last().map_or(0, |row| row.generation as i64)],
        )?;
        insert(&tables, "history", fresh)?;
        insert(&tables, "population", logs.population.iter().flat_map(|log| &log.unsaved))?;

        match &self.written_finds {
            None => tables.execute_batch("DELETE FROM finds")?,
            Some(written) => {
                for id in written.keys().filter(|id| !finds.contains_key(id)) {
                    tables.prepare_cached("DELETE FROM finds WHERE id = ?")?.execute([*id as i64])?;
                }
            }
        }
        let is_written = |id, row| self.written_finds.as_ref().is_some_and(|written| written.get(id) == Some(row));
        insert(&tables, "finds", finds.iter().filter(|&(id, row)| !is_written(id, row)).map(|(_, row)| row))?;
        tables.commit()?;
        (self.written_finds, logs.history.saved) = (Some(finds), logs.history.rows().len());
        logs.population.iter_mut().for_each(|log| log.unsaved.clear());
        Ok(())
    }
}
