//! The ways in which reading or saving `run.db` can fail, and the advice that a user gets for each.

use anyhow::anyhow;
use rusqlite::{ErrorCode, ffi};

pub(super) const DAMAGED: &str = "the database is damaged, and was left as it is; restore a copy, \
    or start a new search with --from and the run's best.rle";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    /// Another program holds the database.
    Busy,
    /// This user may not read or write the database or its folder.
    Forbidden,
    /// The disk is full, or has failed.
    Disk,
    /// The file is not as a save left it. Every other error of SQLite counts as this.
    Damage,
    /// The error is not SQLite's, and its own message says what to do.
    Other,
}

impl Failure {
    pub fn of(error: &anyhow::Error) -> Self {
        let Some(error) = error.downcast_ref::<rusqlite::Error>() else {
            return Self::Other;
        };
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::CannotOpen | ErrorCode::PermissionDenied | ErrorCode::ReadOnly) => {
                Self::Forbidden
            }
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Self::Disk,
            _ => Self::Damage,
        }
    }
}

/// The error as one message. If the error is SQLite's, the message says what to do about it.
pub(super) fn diagnosed(error: anyhow::Error) -> anyhow::Error {
    let advice = match Failure::of(&error) {
        Failure::Busy => "another program is writing to the database; close it and try again",
        Failure::Forbidden => "the database cannot be opened; check the permissions of its folder",
        Failure::Disk => "the disk failed to read or write; check that the disk has space",
        Failure::Damage => DAMAGED,
        Failure::Other => return anyhow!("{error:#}"),
    };
    anyhow!("{advice} ({error})")
}

/// An error for damage that our own checks have found. It has the form of SQLite's error for a
/// corrupt file, so that both are handled alike.
pub(super) fn damage(what: &str) -> rusqlite::Error {
    let corrupt = ffi::Error::new(ffi::SQLITE_CORRUPT);
    rusqlite::Error::SqliteFailure(corrupt, Some(what.into()))
}
