//! The figures of a measured pattern, as the JSON gives them.

use crate::known::Known;
use crate::object_names;
use crate::records::{self, BoxSize, Published, Record};
use methuselah::{Find, Measurement, Measurer, Outcome, Pattern, Rule, SearchOptions, Universe};
use serde::{Serialize, Serializer};

/// A shorter life has too little of a curve to have a fingerprint of it.
const LEAST_CURVE: u64 = 80;

/// Scripts depend on these fields, so none may be renamed or removed.
#[derive(Serialize)]
pub struct Figures {
    outcome: String,
    lifespan: Option<u64>,
    period: Option<u64>,
    initial_cells: u64,
    final_cells: Option<u64>,
    peak_cells: Option<u64>,
    peak_generation: Option<u64>,
    total_cells: Option<u64>,
    ships: Option<u64>,
    pub rle: String,
    pub(super) width: u64,
    pub(super) height: u64,
    pub(super) rule: Rule,
    pub(super) universe: Universe,
    x: i64,
    y: i64,
    limit: Option<String>,
    pub(super) relative_of: Option<String>,
    pub(super) fingerprint: Option<String>,
    #[serde(serialize_with = "in_brief")]
    pub(crate) best_known: Option<&'static Record>,
    #[serde(serialize_with = "in_brief")]
    pub(crate) best_known_by_cells: Option<&'static Record>,
    /// It is present if it was asked for, and then null if the pattern is past its limits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) mcps: Option<Mcps>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) census: Option<Vec<CensusEntry>>,

    // The rest is only for the text.
    #[serde(skip)]
    pub(super) life: Measurement,
    /// `None` for a find of a search that is not compared with published patterns.
    #[serde(skip)]
    pub(super) published: Option<Published>,
    #[serde(skip)]
    pub(super) generation_limit: Option<u64>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(super) enum Mcps {
    Found(u64),
    PastTheLimits,
}

#[derive(Clone, Serialize)]
pub struct CensusEntry {
    pub(super) apgcode: String,
    pub(super) name: Option<&'static str>,
    pub(super) count: u64,
}

/// An object has its name from Life in any rule in which it has the same shape and period.
pub fn named(census: Vec<(String, u64)>) -> Vec<CensusEntry> {
    let entry = |(apgcode, count): (String, u64)| CensusEntry {
        name: object_names::of(&apgcode),
        apgcode,
        count,
    };
    census.into_iter().map(entry).collect()
}

fn in_brief<S: Serializer>(record: &Option<&Record>, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Brief<'a> {
        lifespan: u64,
        name: &'a str,
        source: &'a str,
    }
    let brief = record.map(|record| Brief {
        lifespan: record.lifespan,
        name: &record.name,
        source: &record.source,
    });
    brief.serialize(serializer)
}

fn leaves_ash(life: &Measurement, universe: Universe) -> bool {
    life.outcome() == Outcome::Settled && universe == Universe::Plane
}

/// `docs/dev/fingerprints.md` defines the fingerprint, and it may never change.
fn fingerprint(life: &Measurement, universe: Universe) -> Option<String> {
    if leaves_ash(life, universe) {
        return Some(format!("ash-{:016x}", life.ash_fingerprint()?));
    }
    let hash = life
        .fingerprint()
        .filter(|_| life.lifespan() >= Some(LEAST_CURVE))?;
    Some(format!("curve-{hash:016x}"))
}

fn measure_again(find: &Find, options: &SearchOptions) -> Option<Measurement> {
    let measurer = Measurer::new(options.rule, options.universe).ok()?;
    measurer
        .max_generations(options.max_generations)
        .measure(find.pattern())
        .ok()
}

impl Figures {
    /// The figures of a pattern that no search has made. Its box is the smallest square that holds it.
    pub fn new(
        pattern: &Pattern,
        life: &Measurement,
        rule: Rule,
        universe: Universe,
        known: &Known,
    ) -> Self {
        let side = pattern.width().max(pattern.height());
        let square = BoxSize {
            width: side,
            height: side,
        };
        Self::in_box(square, pattern, life, rule, universe, known)
    }

    fn in_box(
        box_size: BoxSize,
        pattern: &Pattern,
        life: &Measurement,
        rule: Rule,
        universe: Universe,
        known: &Known,
    ) -> Self {
        let (x, y) = pattern.position();
        let published = Published::beside(life, box_size, rule, universe);
        let limit = match life.outcome() {
            Outcome::Undecided(limit) => Some(limit.to_string()),
            _ => None,
        };
        Self {
            outcome: life.outcome().to_string(),
            lifespan: life.lifespan(),
            period: life.period(),
            initial_cells: life.initial_cells(),
            final_cells: life.final_cells(),
            peak_cells: life.peak_cells(),
            peak_generation: life.peak_generation(),
            total_cells: life.total_cells(),
            ships: life.ships(),
            rle: pattern.to_string(),
            width: pattern.width(),
            height: pattern.height(),
            rule,
            universe,
            x,
            y,
            limit,
            relative_of: known
                .relative(pattern, life, rule, universe)
                .map(Into::into),
            fingerprint: fingerprint(life, universe),
            best_known: published.by_box,
            best_known_by_cells: published.by_cells,
            mcps: None,
            census: None,
            life: *life,
            published: Some(published),
            generation_limit: None,
        }
    }

    /// The figures of a pattern that a search has made, in the box that was searched.
    pub fn in_search(
        pattern: &Pattern,
        life: &Measurement,
        options: &SearchOptions,
        known: &Known,
    ) -> Self {
        let box_size = BoxSize::searched(options);
        let mut figures = Self::in_box(
            box_size,
            pattern,
            life,
            options.rule,
            options.universe,
            known,
        );
        figures
            .published
            .take_if(|_| !records::is_compared(options));
        figures.with_generation_limit(options.max_generations)
    }

    pub fn of_find(find: &Find, options: &SearchOptions, known: &Known) -> Self {
        Self::in_search(find.pattern(), find.measurement(), options, known)
    }

    /// As `of_find`, but a find that release 0.1 stored without its fingerprint is measured again.
    pub fn of_winner(find: &Find, options: &SearchOptions, known: &Known) -> Self {
        let mut life = *find.measurement();
        if leaves_ash(&life, options.universe) && life.ash_fingerprint().is_none() {
            life = measure_again(find, options).unwrap_or(life);
        }
        Self::in_search(find.pattern(), &life, options, known)
    }

    /// Lets the text name the limit that an undecided pattern has reached.
    pub fn with_generation_limit(self, limit: u64) -> Self {
        Self {
            generation_limit: Some(limit),
            ..self
        }
    }

    pub fn with_mcps(self, pattern: &Pattern) -> Self {
        let mcps = pattern.mcps().map_or(Mcps::PastTheLimits, Mcps::Found);
        Self {
            mcps: Some(mcps),
            ..self
        }
    }

    /// Only a life that ends has a census.
    pub fn with_census(self, census: Vec<(String, u64)>) -> Self {
        Self {
            census: Some(named(census)),
            ..self
        }
    }
}
