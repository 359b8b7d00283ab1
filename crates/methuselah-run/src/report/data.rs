//! The page's data. `web/data.d.ts` describes each field, and a test holds the two together. Programs read these from the
//! live page's `/events`, so none may be renamed or removed.

use super::breeding::Selection;
use super::late_changes::LateChange;
use super::study::Replay;
use crate::figures::{CensusEntry, Figures};
use crate::records::Record;
use crate::store::{Gains, Row};
use crate::text::Number;
use methuselah::Operator;
use serde::Serialize;
use std::collections::BTreeMap;

/// A long list gives only the id of a change that is in the run's table as it stands, which keeps the page small.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Change {
    Whole(LateChange),
    Listed(u64),
}

#[derive(Serialize)]
pub(super) struct FindData<'a> {
    pub id: u64,
    pub generation: u64,
    pub operator: Operator,
    pub meaning: &'static str,
    pub parents: &'a [u64],
    pub score: Option<Number>,
    pub figures: Figures,
    pub file: Option<&'a str>,
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunData<'a> {
    pub title: String,
    pub identity: u32,
    pub live: bool,
    pub status: &'static str,
    pub error: Option<&'a str>,
    pub island: bool,
    pub repeatable: bool,
    pub objective: String,
    pub purpose: String,
    pub functions: Option<String>,
    pub proof: Option<&'a str>,
    pub remedy: &'static str,
    pub best_known: Option<&'static Record>,
    pub yardsticks: Vec<(&'static str, u64, String)>,
    pub caveat: &'static str,
    pub options: Vec<(&'static str, String)>,
    #[serde(rename = "box")]
    pub box_size: (u32, u32),
    pub command: String,
    pub evaluations: u64,
    pub generations: u64,
    pub seconds: f64,
    pub gains: &'a Gains,
    pub history: &'a [Row],
    pub top: Vec<FindData<'a>>,
    pub by_cells: Vec<FindData<'a>>,
    pub cell_counts: usize,
    pub ancestry: Vec<FindData<'a>>,
    pub parents: Vec<FindData<'a>>,
    pub late_changes: &'a BTreeMap<u64, LateChange>,
    pub selection: Option<&'a Selection>,
    pub census: &'a [CensusEntry],
    pub census_skipped: bool,
    pub replay: Option<&'a Replay>,
}
