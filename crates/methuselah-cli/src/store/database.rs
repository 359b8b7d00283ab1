//! `run.db`, the one file that a run cannot do without. Each save is one transaction.

use super::Record;
use super::history::{History, Row};
use crate::search_args::Limits;
use anyhow::{Context, Result, bail};
use methuselah::{Find, Search};
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior, params};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const FORMAT_VERSION: i64 = 1;
/// "MTHS"
const APPLICATION_ID: i64 = 0x4d54_4853;
const DAMAGED: &str =
    "the database is damaged, and was left as it is; restore a copy, or start a new search --from the run's best.rle";

/// A find, its place in the top list, and whether it is the best for its cell count.
type Listing = (Find, Option<i64>, bool);

pub struct Database {
    connection: Connection,
    /// The `finds` table, once this process has written it.
    listed: Option<BTreeMap<u64, Listing>>,
}

fn listings(search: &Search) -> BTreeMap<u64, Listing> {
    let mut listings = BTreeMap::new();
    for find in search.top().chain(search.best_by_cells()).flat_map(|find| search.ancestry(find).chain([find])) {
        listings.entry(find.id()).or_insert_with(|| (find.clone(), None, false));
    }
    search
        .top()
        .zip(1..)
        .for_each(|(find, rank)| _ = listings.entry(find.id()).and_modify(|listing| listing.1 = Some(rank)));
    search.best_by_cells().for_each(|find| _ = listings.entry(find.id()).and_modify(|listing| listing.2 = true));
    listings
}

/// SQLite's integers are signed. No count comes near the difference.
fn signed(value: u64) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}

fn insert_find(transaction: &Transaction, (find, rank, best_for_cells): &Listing) -> rusqlite::Result<usize> {
    let (life, (x, y), parent) =
        (find.measurement(), find.pattern().position(), |place| find.parents().get(place).copied().map(signed));
    transaction
        .prepare_cached("REPLACE INTO finds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            signed(find.id()),
            rank,
            best_for_cells,
            signed(find.generation()),
            find.operator().to_string(),
            parent(0),
            parent(1),
            find.pattern().to_string(),
            x,
            y,
            life.outcome().to_string(),
            life.lifespan().map(signed),
            life.period().map(signed),
            signed(life.initial_cells()),
            life.final_cells().map(signed),
            life.peak_cells().map(signed),
            life.peak_generation().map(signed),
            life.total_cells().map(signed),
            life.ships().map(signed),
        ])
}

fn insert_row(transaction: &Transaction, row: &Row) -> rusqlite::Result<usize> {
    transaction.prepare_cached("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(params![
        signed(row.generation),
        signed(row.evaluations),
        signed(row.best_total_cells),
        row.mean_total_cells,
        signed(row.worst_total_cells),
        signed(row.best_lifespan),
        row.mean_lifespan,
        signed(row.worst_lifespan),
        row.diversity,
        row.best_so_far.map(signed),
    ])
}

fn read_row(row: &rusqlite::Row) -> rusqlite::Result<Row> {
    let count = |column| row.get(column).map(i64::unsigned_abs);
    Ok(Row {
        generation: count(0)?,
        evaluations: count(1)?,
        best_total_cells: count(2)?,
        mean_total_cells: row.get(3)?,
        worst_total_cells: count(4)?,
        best_lifespan: count(5)?,
        mean_lifespan: row.get(6)?,
        worst_lifespan: count(7)?,
        diversity: row.get(8)?,
        best_so_far: row.get::<_, Option<i64>>(9)?.map(i64::unsigned_abs),
    })
}

fn read_record(row: &rusqlite::Row) -> rusqlite::Result<Record> {
    let count = |column| row.get::<_, Option<i64>>(column).map(|count| count.map(i64::unsigned_abs));
    let time =
        row.get::<_, Option<f64>>("budget_seconds")?.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let limits = Limits { time, evaluations: count("budget_evaluations")?, generations: count("budget_generations")? };
    Ok(Record { limits, seconds: row.get("seconds")?, cluster: row.get("cluster")? })
}

/// What to do about a failure to read.
fn diagnosis(error: rusqlite::Error) -> anyhow::Error {
    use rusqlite::ErrorCode::{CannotOpen, DatabaseBusy, PermissionDenied, ReadOnly};
    let advice = match error.sqlite_error_code() {
        Some(DatabaseBusy) => "another program is using the database; close it and try again",
        Some(CannotOpen | PermissionDenied | ReadOnly) => {
            "the database cannot be opened; check the permissions of its folder"
        }
        _ => DAMAGED,
    };
    anyhow::anyhow!("{advice} ({error})")
}

impl Database {
    pub fn create(path: &Path) -> rusqlite::Result<Self> {
        let connection = Connection::open(std::path::absolute(path).unwrap_or(path.into()))?;
        let stamp = format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};");
        connection.execute_batch(&format!("BEGIN; {stamp} {} COMMIT;", include_str!("schema.sql")))?;
        Ok(Self { connection, listed: None })
    }

    pub fn open(path: &Path) -> Result<Self> {
        // An absolute path, so that a folder named `file:…` is not taken for a URI.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(std::path::absolute(path)?, flags).map_err(diagnosis)?;
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0)).map_err(diagnosis);
        match (pragma("application_id")?, pragma("user_version")?) {
            (APPLICATION_ID, FORMAT_VERSION) => Ok(Self { connection, listed: None }),
            (APPLICATION_ID, version) if version > FORMAT_VERSION => {
                bail!(
                    "the run has format version {version}, and this program knows only up to version {FORMAT_VERSION}; install a newer methuselah"
                )
            }
            _ => bail!("it is not a run's database, or else {DAMAGED}"),
        }
    }

    /// How long a save waits for a reader to finish.
    pub fn set_patience(&self, time: Duration) -> rusqlite::Result<()> {
        self.connection.busy_timeout(time)
    }

    pub fn load(&mut self) -> Result<(Search, Record, History)> {
        let read = |connection: &mut Connection| {
            let transaction = connection.transaction()?;
            let health: String = transaction.pragma_query_value(None, "quick_check", |row| row.get(0))?;
            let checkpoint: (String, u32) =
                transaction.query_one("SELECT state, crc32 FROM checkpoint", [], |row| row.try_into())?;
            let rows: rusqlite::Result<Vec<Row>> =
                transaction.prepare("SELECT * FROM history ORDER BY generation")?.query_map([], read_row)?.collect();
            Ok((health, checkpoint, transaction.query_one("SELECT * FROM run", [], read_record)?, rows?))
        };
        let (health, (state, crc), record, rows) = read(&mut self.connection).map_err(diagnosis)?;
        if health != "ok" || crc32fast::hash(state.as_bytes()) != crc {
            bail!(DAMAGED);
        }
        let search = Search::restore(&state).context("cannot restore the search")?;
        if rows.last().map_or(0, |row| row.generation) != search.generations() {
            bail!(DAMAGED);
        }
        Ok((search, record, History::stored(rows)))
    }

    pub fn save(&mut self, search: &Search, record: &Record, history: &mut History) -> rusqlite::Result<()> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Exclusive)?;
        let (state, listings, Limits { time, evaluations, generations }) =
            (search.checkpoint(), listings(search), record.limits);
        transaction.execute_batch("DELETE FROM run; DELETE FROM checkpoint;")?;
        transaction
            .execute("INSERT INTO checkpoint VALUES (?, ?)", params![state, crc32fast::hash(state.as_bytes())])?;
        transaction.execute(
            "INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                serde_json::json!(search.options()).to_string(),
                signed(search.evaluations()),
                signed(search.generations()),
                record.seconds,
                time.map(|time| time.as_secs_f64()),
                evaluations.map(signed),
                generations.map(signed),
                record.cluster,
            ],
        )?;
        let (kept, fresh) = history.rows().split_at(history.saved);
        transaction.execute(
            "DELETE FROM history WHERE generation > ?",
            [kept.last().map_or(0, |row| signed(row.generation))],
        )?;
        fresh.iter().try_for_each(|row| insert_row(&transaction, row).map(drop))?;
        match &self.listed {
            None => transaction.execute_batch("DELETE FROM finds")?,
            Some(listed) => {
                let mut dropped = listed.keys().filter(|id| !listings.contains_key(id));
                dropped.try_for_each(|&id| {
                    transaction.execute("DELETE FROM finds WHERE id = ?", [signed(id)]).map(drop)
                })?;
            }
        }
        let mut changed = listings
            .iter()
            .filter(|&(id, listing)| self.listed.as_ref().and_then(|listed| listed.get(id)) != Some(listing));
        changed.try_for_each(|(_, listing)| insert_find(&transaction, listing).map(drop))?;
        transaction.commit()?;
        (self.listed, history.saved) = (Some(listings), history.rows().len());
        Ok(())
    }
}
