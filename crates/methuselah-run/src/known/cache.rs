//! What has been measured of known patterns, kept between starts in the user's cache folder.

use super::list::KnownLife;
use crate::files::make_folder;
use crate::input::Input;
use anyhow::Result;
use etcetera::BaseStrategy;
use methuselah::Universe;
use rusqlite::{Connection, ErrorCode, OptionalExtension};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A release that measures any pattern otherwise must use another name.
const NAME: &str = "endings-1.db";

/// What measuring a pattern has shown. It is `None` for a life that does not end.
pub(super) type Measured = Option<KnownLife>;

/// All that a measurement depends on. It holds the cells themselves, so no hash can mislead.
pub(super) fn key(input: &Input, max_generations: u64) -> String {
    let Input {
        pattern,
        rule,
        universe,
        ..
    } = input;
    let (x, y) = if *universe == Universe::Plane {
        (0, 0)
    } else {
        pattern.position()
    };
    format!("{rule} {universe} {max_generations} {x} {y} {pattern}")
}

/// A failure never ends the work, since without the cache the patterns are only measured again.
#[derive(Default)]
pub(super) struct Cache {
    path: PathBuf,
    /// `None` once it has failed.
    connection: Option<Connection>,
    pub warnings: Vec<String>,
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_millis(500))?;
    connection.execute_batch(
        "CREATE TABLE IF NOT EXISTS endings (start TEXT PRIMARY KEY, ending TEXT NOT NULL)",
    )?;
    Ok(connection)
}

fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
}

fn folder() -> Result<PathBuf> {
    let folder = etcetera::choose_base_strategy()?
        .cache_dir()
        .join("methuselah");
    make_folder(&folder)?;
    Ok(folder)
}

impl Cache {
    pub fn open() -> Self {
        let mut cache = Self::default();
        match folder() {
            Ok(folder) => {
                cache.path = folder.join(NAME);
                match connect(&cache.path) {
                    Ok(connection) => cache.connection = Some(connection),
                    Err(error) => cache.fail(&error),
                }
            }
            Err(error) => cache.give_up(format_args!("{error:#}")),
        }
        cache
    }

    fn give_up(&mut self, cause: impl std::fmt::Display) {
        self.warnings.push(format!(
            "the patterns of --known will have to be measured again next time: {cause}"
        ));
    }

    /// A damaged file is replaced, so that the next start does not meet it again.
    fn fail(&mut self, error: &rusqlite::Error) {
        self.connection = None;
        let path = self.path.display().to_string();
        if is_damage(error) && std::fs::remove_file(&self.path).is_ok() {
            self.connection = connect(&self.path).ok();
            self.warnings.push(format!(
                "{path} was damaged, and has been replaced; nothing is lost, because it is only a cache for --known"
            ));
        } else {
            self.give_up(format_args!(
                "cannot use the cache {path}, which you can safely delete: {error}"
            ));
        }
    }

    /// Does the work in one transaction. `None` if that has failed.
    fn transaction<T>(
        &mut self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Option<T> {
        let result = self.connection.as_mut()?.transaction().and_then(|tables| {
            let result = work(&tables)?;
            tables.commit()?;
            Ok(result)
        });
        result.map_err(|error| self.fail(&error)).ok()
    }

    /// For each key, what is remembered of it, if anything is.
    pub fn get(&mut self, keys: &[String]) -> Vec<Option<Measured>> {
        // Release 0.2 remembered a life without its marks.
        let is_whole =
            |measured: &Measured| measured.as_ref().is_none_or(|life| life.marks.is_some());
        let remembered = self.transaction(|tables| {
            let mut query = tables.prepare("SELECT ending FROM endings WHERE start = ?")?;
            let mut remembered = Vec::new();
            for key in keys {
                let text: Option<String> = query.query_one([key], |row| row.get(0)).optional()?;
                remembered.push(
                    text.and_then(|text| serde_json::from_str(&text).ok())
                        .filter(is_whole),
                );
            }
            Ok(remembered)
        });
        remembered.unwrap_or_else(|| vec![None; keys.len()])
    }

    pub fn put(&mut self, lives: &[(&str, &Measured)]) {
        self.transaction(|tables| {
            let mut statement = tables.prepare("REPLACE INTO endings VALUES (?, ?)")?;
            for &(key, life) in lives {
                statement.execute([key, &serde_json::json!(life).to_string()])?;
            }
            Ok(())
        });
    }
}
