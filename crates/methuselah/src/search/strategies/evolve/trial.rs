//! Running one child from the history that it shares, and noting each moment at which it could be a parent in turn.

use super::context::Context;
use super::habits::Object;
use super::history::History;
use super::niches::{Descent, Parent};
use super::prepared::Start;
use super::promise::{FINISHING, Moment, Promise};
use super::report::{Contender, Report, measure_child};
use super::room::Room;
use crate::life::{Engine, Estimate, Halt, LEG, Measurement, Observer, Strip};
use crate::pattern::Pattern;
use crate::search::rng::scramble;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::ControlFlow;
use std::sync::Arc;

/// Starting a child costs about as much as running this many generations.
const OVERHEAD: f64 = 40.0;
/// A diehard is looked at this often, since a few generations matter to it.
const DIEHARD_STRIDE: u64 = 4;
/// It is dropped with more cells than this, or after this many generations away from its room.
const DIEHARD_CELLS: u32 = 100;
const DIEHARD_PATIENCE: u64 = 600;
/// A child counts as a success for its parent if it returns to the room after this many tails.
const LEAST_CREDITED_DELAY: f64 = 0.2;
/// A finishing child counts if it lasts this many tails, and this many count as no gain.
const LEAST_CREDITED_FINISH: f64 = 1.3;
const USUAL_FINISH: f64 = 2.2;
/// In a screened box, a finishing child is dropped if it is found to repeat another. It is first looked at after this
/// many generations, and again whenever its age has trebled.
const FIRST_LOOK_FOR_A_REPEAT: u64 = 256;

/// How the run of a child ended.
enum End {
    Ran(Estimate),
    /// In this generation, it was seen to be of no use.
    Dropped(u64),
    /// It made no difference to its parent's life.
    Unchanged,
}

/// What children of one start have in common.
pub(super) struct Family<'a> {
    pub start: &'a Arc<Start>,
    /// The parent's key, niche and promise. Roots have none.
    pub parent: Option<(u64, usize, Promise)>,
    /// Its id and lifespan, if the only child is a find already.
    pub find: Option<(u64, u64)>,
}

/// One job's children.
pub(super) struct Trials<'a> {
    context: &'a Context<'a>,
    family: Family<'a>,
    room: Room,
    /// Of the child being run: each moment, with the room that was left before it.
    moments: Vec<Moment>,
    /// The places of the offers, by key.
    offered: FxHashMap<u64, usize>,
    successes: FxHashSet<(u64, u32)>,
    pub report: Report,
}

impl<'a> Trials<'a> {
    pub fn new(context: &'a Context<'a>, family: Family<'a>) -> Self {
        let (room, report) = (family.start.room.clone(), Report::default());
        Self {
            context,
            family,
            room,
            moments: Vec::new(),
            offered: Default::default(),
            successes: Default::default(),
            report,
        }
    }

    fn niche(&self) -> usize {
        self.family.parent.map_or(usize::MAX, |parent| parent.1)
    }

    /// Cuts the room by what has come to life since generation `before`, and notes the moment if that cost anything.
    fn observe(&mut self, engine: &Engine, before: u64, initial_cells: usize) {
        let room = self.room.area();
        self.room.cut(engine.first_alive().iter().copied());
        let gap = if self.context.valuer.tuning.is_diehard { 2 * DIEHARD_STRIDE } else { 2 * LEG };
        let last = self.moments.last().map_or(self.family.start.generation, |last| last.generation);
        if self.room.area() < room && before >= last + gap {
            let (population, total_cells) = (engine.populations()[before as usize], 0);
            self.moments.push(Moment {
                generation: before,
                room,
                initial_cells,
                population,
                total_cells,
                resting_cells: 0,
            });
        }
    }

    fn history<'e>(&self, engine: &'e Engine, generation: u64) -> History<'e> {
        History {
            populations: &engine.populations()[..=generation as usize],
            since: self.family.start.generation as usize,
            lead_in: self.context.valuer.tuning.lead_in,
        }
    }

    /// Whether the child has become a known history, if it is time for a look. Only one whose population is changing is
    /// looked at, since the engine may or may not have proved the end of another.
    fn is_repeat(&mut self, engine: &Engine, next_look: &mut u64) -> bool {
        let (since, now) = (self.family.start.generation, engine.generation());
        let history = self.history(engine, now);
        if now < *next_look || !history.is_changing() {
            return false;
        }
        *next_look = since + 3 * (now - since);
        history.landmark().is_some_and(|(hash, _)| !self.report.is_new(hash, 0, self.context))
    }

    /// Runs until the life ends, repeats another, or has less room than `least_room`. Returns `None` after a stop.
    fn run_methuselah(
        &mut self,
        engine: &mut Engine,
        observer: Observer,
        least_room: u32,
        cells: usize,
    ) -> Option<End> {
        let allows_screening = self.context.problem.fitness.allows_screening();
        let drops_repeats = self.context.valuer.tuning.is_screened && self.niche() == FINISHING;
        let mut next_look = self.family.start.generation + FIRST_LOOK_FOR_A_REPEAT;
        let mut is_dropped = false;
        let mut watching = |engine: &Engine| {
            if !engine.first_alive().is_empty() {
                self.observe(engine, engine.generation().next_multiple_of(LEG) - LEG, cells);
            }
            is_dropped = self.room.area() < least_room || drops_repeats && self.is_repeat(engine, &mut next_look);
            if is_dropped { ControlFlow::Break(()) } else { observer(engine) }
        };
        let result = match allows_screening {
            true => engine.estimate(&mut watching),
            false => engine.finish(&mut watching).map(|likely| Estimate { likely, ceiling: None }),
        };
        match result {
            Ok(estimate) => Some(End::Ran(estimate)),
            Err(Halt::BeganTooLate) => Some(End::Unchanged),
            Err(Halt::Observer) => is_dropped.then(|| End::Dropped(engine.generation().next_multiple_of(LEG))),
        }
    }

    /// Runs until no cell is left, or that has become unlikely.
    fn run_diehard(&mut self, engine: &mut Engine, cells: usize) -> Option<Estimate> {
        let (start, problem) = (self.family.start, self.context.problem);
        let most_cells = (DIEHARD_CELLS * problem.frame.symmetry.order() as u32).max(if start.generation == 0 {
            2 * cells as u32
        } else {
            0
        });
        let inside = self.context.fence(start.frame)?.grown(-1);
        let patience = if self.family.find.is_some() { problem.options.max_generations } else { DIEHARD_PATIENCE };
        let mut last_visit = start.generation;
        loop {
            let (before, moments) = (engine.generation(), self.moments.len());
            engine.step_to(before + DIEHARD_STRIDE);
            if engine.population() == 0 {
                return Some(Estimate { likely: engine.figures_at_death(), ceiling: None });
            }
            let is_outside = |strip: &Strip| {
                let (x, y) = strip.start;
                !inside.contains((x + i64::from(strip.bits.trailing_zeros()), y))
                    || !inside.contains((x + i64::from(strip.bits.ilog2()), y))
            };
            let is_late = before > last_visit + patience || before >= problem.options.max_generations;
            if engine.population() > most_cells
                || engine.is_at_rest()
                || is_late
                || engine.first_alive().iter().any(is_outside)
            {
                return None;
            }
            self.observe(engine, before, cells);
            if let Some(moment) = self.moments.get_mut(moments) {
                (moment.resting_cells, last_visit) = (engine.resting_cells(), before);
            }
        }
    }

    /// Runs the start with `object` added. Returns `None` after a stop.
    pub fn run(&mut self, engine: &mut Engine, observer: Observer, object: &Object, descent: Descent) -> Option<()> {
        let (start, valuer) = (self.family.start, &self.context.valuer);
        let cells = start.pattern.cells().len() + object.cells.len();
        start.enter(engine, object, &mut self.room);
        self.moments.clear();
        engine.set_max_generations(
            valuer.generation_limit(self.family.find.map_or(start.generation, |(_, lifespan)| lifespan)),
        );
        let least_room = match self.family.parent {
            Some((_, niche, _)) => valuer.least_room(niche, start.room.area()),
            None if self.family.find.is_some() => 1,
            None => valuer.least_room(self.niche(), self.room.area()),
        };
        let end = if self.room.area() < least_room {
            End::Dropped(start.generation)
        } else if valuer.tuning.is_diehard {
            let estimate = self.run_diehard(engine, cells);
            observer(engine).is_continue().then(|| estimate.map_or(End::Dropped(engine.generation()), End::Ran))?
        } else {
            self.run_methuselah(engine, observer, least_room, cells)?
        };
        // When the engine proves an end depends on its insides, so work goes by the results alone.
        let last_moment = self.moments.last().map(|moment| moment.generation);
        let (end, estimate) = match end {
            End::Ran(estimate) => {
                (estimate.likely.lifespan().unwrap_or(start.generation + 8 * valuer.tail as u64), Some(estimate))
            }
            End::Dropped(generation) => (generation, None),
            End::Unchanged => (0, None),
        };
        self.report.record.tries += 1;
        self.report.record.work += OVERHEAD + end.max(last_moment.unwrap_or(0)).saturating_sub(start.generation) as f64;
        let has_no_end = estimate.as_ref().is_some_and(|estimate| !valuer.can_breed(&estimate.likely));
        if !has_no_end {
            self.offer_moments(engine, object, descent);
        }
        match estimate {
            Some(estimate) if self.family.find.is_none() => self.count(engine, observer, estimate, object, descent),
            _ => Some(()),
        }
    }

    /// Adds to the parent's record the chance that a child which gains so much, in scales, leads further.
    /// The signature is a generation and its population, and one that has come before counts for nothing.
    fn credit(&mut self, gain: f64, signature: (u64, u32), room: u32, engine: &Engine) {
        let is_new = match self.context.valuer.tuning.is_screened {
            true => self.report.is_new(self.history(engine, signature.0).key(), room, self.context),
            false => self.successes.insert(signature),
        };
        if is_new {
            let most = self.context.valuer.tuning.pace(self.niche()).most_credited_gain;
            self.report.record.success += libm::exp(gain.min(most));
        }
    }

    fn offer_moments(&mut self, engine: &Engine, object: &Object, descent: Descent) {
        let (context, start, own_niche) = (self.context, self.family.start, self.niche());
        let (mut pattern, mut best): (Option<Pattern>, _) = (None, None);
        for place in 0..self.moments.len() {
            let generation = self.moments[place].generation;
            let moment = Moment { total_cells: engine.total_cells_before(generation), ..self.moments[place] };
            let size = context.valuer.size(moment.room, moment.initial_cells);
            if !context.valuer.is_usable(size) || generation > context.valuer.last_useful_generation() {
                continue;
            }
            let breeding =
                context.valuer.niche(size).map(|niche| niche.min(own_niche)).filter(|&niche| niche != FINISHING);
            for niche in breeding.into_iter().chain([FINISHING]) {
                let promise = context.valuer.promise(&moment, niche);
                if niche == breeding.unwrap_or(FINISHING)
                    && (generation - start.generation) as f64 >= LEAST_CREDITED_DELAY * context.valuer.tail
                    && best.is_none_or(|(score, _, _)| promise.score > score)
                {
                    best = Some((promise.score, (generation, moment.population), moment.room));
                }
                if promise.score <= context.bars[niche] {
                    continue;
                }
                let key = scramble(self.history(engine, generation).key() ^ niche as u64);
                let place = *self.offered.entry(key).or_insert(self.report.offers.len());
                if self.report.offers.get(place).is_some_and(|offer| offer.1.promise.score >= promise.score) {
                    continue;
                }
                let parent = Parent {
                    key,
                    pattern: pattern.get_or_insert_with(|| start.with(object)).clone(),
                    corner: start.frame.area.corner(),
                    generation,
                    promise,
                    descent,
                    source: self.family.parent.map(|parent| parent.0),
                    find: self.family.find.map(|(id, _)| id),
                    record: Default::default(),
                    last_filling: 0,
                };
                match self.report.offers.get_mut(place) {
                    Some(offer) => offer.1 = parent,
                    None => self.report.offers.push((niche, parent)),
                }
            }
        }
        if let (Some((_, 1.., promise)), Some((score, signature, room))) = (self.family.parent, best) {
            self.credit((score - promise.score) / promise.scale, signature, room, engine);
        }
    }

    fn count(
        &mut self,
        engine: &mut Engine,
        observer: Observer,
        estimate: Estimate,
        object: &Object,
        descent: Descent,
    ) -> Option<()> {
        let (context, start, Estimate { mut likely, ceiling }) = (self.context, self.family.start, estimate);
        if let (FINISHING, Some(lifespan), Some(cells)) = (self.niche(), likely.lifespan(), likely.final_cells()) {
            let tail = context.valuer.tail * context.valuer.tuning.pace(FINISHING).stretch;
            let tails = lifespan.saturating_sub(start.generation) as f64 / tail;
            if tails > LEAST_CREDITED_FINISH {
                self.credit(tails - USUAL_FINISH, (lifespan, cells as u32), 0, engine);
            }
        }
        // An estimate can be short, and that must never lose the winner.
        let (best, score) = (self.report.best_score(context), |life: &Measurement| {
            context.problem.fitness.score(life, || start.with(object))
        });
        if ceiling.is_some_and(|ceiling| context.problem.fitness.bound(&ceiling) > best) && score(&likely) <= best {
            let exact = measure_child(engine, observer, start, object)?;
            likely = if score(&exact) > best { exact } else { likely };
        }
        let score = score(&likely);
        self.report.count(likely, score, context, || {
            // A diehard's start is between the ends of legs, and its life is short.
            let short_cut = (!context.valuer.tuning.is_diehard).then(|| (start.clone(), object.clone()));
            Contender { pattern: start.with(object), descent, likely, score, short_cut }
        });
        Some(())
    }
}
