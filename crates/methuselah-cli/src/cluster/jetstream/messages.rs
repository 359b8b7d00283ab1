//! What islands send each other: JSON objects with a format version.

use super::address::is_name;
use crate::cluster::Problem;
use methuselah::{Find, Pattern, SearchOptions};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
/// Enough for any pattern in the largest box.
pub const MAX_BYTES: usize = 300_000;

#[derive(Serialize, Deserialize)]
pub struct Versioned<T> {
    pub version: u32,
    #[serde(flatten)]
    body: T,
}

pub fn encode(body: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Versioned { version: VERSION, body }).expect("messages are plain data")
}

/// `None` for a message that is too large, malformed, or of another version.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let message: Versioned<T> = serde_json::from_slice(Some(bytes).filter(|bytes| bytes.len() <= MAX_BYTES)?).ok()?;
    (message.version == VERSION).then_some(message.body)
}

/// A pattern, and the score that its finder claims for it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub island: String,
    pub score: u64,
    /// Lets variants of one history be passed over without a run. A false one harms only its own claim.
    pub history: String,
    rle: String,
    x: i32,
    y: i32,
}

pub fn history_of(find: &Find) -> String {
    format!("{:016x}", find.measurement().fingerprint().unwrap_or(0))
}

impl Claim {
    pub fn new(island: &str, find: &Find, options: &SearchOptions) -> Self {
        // On the plane the position means nothing, and may be anywhere.
        let (x, y) = if options.universe.size().is_some() { find.pattern().position() } else { (0, 0) };
        let score = options.objective.score(find.measurement()).unwrap_or(0);
        Self {
            island: island.into(),
            score,
            history: history_of(find),
            rle: find.pattern().to_string(),
            x: x as i32,
            y: y as i32,
        }
    }

    /// Checks what can be checked without building the pattern, which a few bytes can make huge.
    pub fn decode(bytes: &[u8], problem: &Problem) -> Option<Self> {
        let claim: Self = decode(bytes)?;
        let (width, height) = (u64::from(problem.box_size.0), u64::from(problem.box_size.1));
        let mut counts = claim
            .rle
            .split(['b', 'o', '$', '!'])
            .map(|count| if count.is_empty() { Some(1) } else { count.parse::<u16>().ok() });
        let span = counts.try_fold(0, |span, count| Some(span + u64::from(count?)))?;
        (is_name(&claim.island) && claim.history.len() == 16 && span <= (width + 1) * height + 2).then_some(claim)
    }

    pub fn pattern(&self) -> Result<Pattern, methuselah::Error> {
        let cells: Pattern = self.rle.parse()?;
        let (left, top) = cells.position();
        Pattern::new(cells.iter().map(|(x, y)| (x - left + i64::from(self.x), y - top + i64::from(self.y))))
    }
}
