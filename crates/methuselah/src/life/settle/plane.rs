//! Running a pattern on the unbounded plane until its fate is known.

use super::ending::Ending;
use super::trend::{self, MAX_PERIOD};
use crate::life::engine::{Engine, Fate, MAX_TILES};
use crate::life::measurement::Limit;
use crate::life::state::{LAUNCH_EVERY, LEG};

const SHORT_SCAN_EVERY: u64 = 256;
const SHORT_PERIOD: usize = 64;
const LONG_SCAN_EVERY: u64 = 1024;
/// Oscillators whose periods have a huge common multiple give no hint in the population,
/// so there is a survey at this generation, and at each doubling of it, whatever the hints say.
const BLIND_SURVEY_FROM: u64 = 65_536;

/// When surveys may be tried. Each failure doubles the window and the wait, which bounds their cost.
#[derive(Default)]
struct Surveys {
    window: u64,
    next: u64,
}

impl Surveys {
    fn window(&mut self, populations: &[u32], is_last: bool) -> Option<u64> {
        let now = populations.len() as u64 - 1;
        if is_last || (now >= BLIND_SURVEY_FROM && now.is_power_of_two()) {
            return Some(now.clamp(32, MAX_PERIOD as u64));
        }
        if !now.is_multiple_of(SHORT_SCAN_EVERY) || now < self.next {
            return None;
        }
        let longest = if now.is_multiple_of(LONG_SCAN_EVERY) { MAX_PERIOD } else { SHORT_PERIOD };
        let period = trend::period(populations, longest)? as u64;
        self.window = (2 * self.window).max(2 * period).clamp(16, MAX_PERIOD as u64);
        self.next = now + 2 * self.window;
        Some(self.window)
    }
}

impl Engine {
    /// `None` if the run was resumed too late in the pattern's life to find the exact lifespan.
    pub(crate) fn run_on_plane(&mut self) -> Option<Fate> {
        let mut surveys = Surveys::default();
        // While ships are on their way to a meeting, there is no ending to look for.
        let mut in_transit_until = 0;
        loop {
            let now = self.state.generation + LEG;
            self.advance_to(now);
            let is_last = now >= self.max_generations;
            if now >= in_transit_until {
                let (state, catalogue, scratch) = (&self.state, &mut self.catalogue, &mut self.scratch.world);
                let calm = trend::repeats(&self.populations, 4, 6);
                let with_meeting = |ending: Ending| (ending.meeting(now, &state.world), ending);
                let found = (calm.then(|| Ending::with_small_ships(state, catalogue, scratch)).flatten())
                    .map(with_meeting)
                    .filter(|(meeting, _)| meeting.is_none_or(|meeting| meeting > now + LEG))
                    .or_else(|| {
                        let window = surveys.window(&self.populations, is_last)?;
                        Ending::by_survey(state, window, MAX_TILES, scratch).map(with_meeting)
                    });
                match found {
                    Some((None, ending)) => return self.conclude(ending),
                    Some((Some(meeting), _)) => in_transit_until = meeting,
                    None if !self.is_screening && !calm && !trend::repeats(&self.populations, 12, 6) => {
                        self.replay_points.offer(state)
                    }
                    None => {}
                }
            }
            if now.is_multiple_of(LONG_SCAN_EVERY) && trend::is_growing(&self.populations) {
                return Some(Fate::Growing);
            }
            if let Some(limit) = self.size_limit() {
                return Some(Fate::Undecided(limit));
            }
            if is_last || in_transit_until > self.max_generations.saturating_add(LEG) {
                return Some(Fate::Undecided(Limit::Generations));
            }
            if now.is_multiple_of(LAUNCH_EVERY) {
                self.state.launch_ships(&mut self.catalogue);
            }
        }
    }

    fn conclude(&mut self, ending: Ending) -> Option<Fate> {
        let Some(period) = ending.period() else { return Some(Fate::Undecided(Limit::Period)) };
        let earliest = ending.populations_agree_from(&self.populations);
        if self.is_screening {
            return Some(Fate::Settled { lifespan: earliest, period, ending: None });
        }
        self.scratch.copy_from(self.replay_points.before(earliest)?);
        let lifespan = ending.lifespan(&mut self.scratch, earliest, self.state.generation);
        Some(Fate::Settled { lifespan, period, ending: Some(ending) })
    }
}
