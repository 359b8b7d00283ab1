//! The screen that runs previews on the threads of the search.

use super::deaths::{Fate, Forecast, preview_death};
use super::interface::{Answer, Pass, Question, Screen, Seen};
use super::late_changes::Shortlist;
use super::roots::RootSoup;
use crate::error::Stopped;
use crate::life::Setting;
use crate::pattern::{Pattern, Rect};
use crate::search::engine_pool::Batch;

pub struct Processor<'a> {
    pub batch: &'a Batch<'a>,
}

impl Screen for Processor<'_> {
    fn answer(&self, questions: &[Question]) -> Result<Vec<Answer>, Stopped> {
        let setting = self.batch.problem.setting;
        self.batch.run_all(questions.len(), |_, _, index| {
            Ok(answer(&questions[index], setting))
        })
    }
}

pub(super) fn answer(question: &Question, setting: Setting) -> Answer {
    match *question {
        Question::SparesRoom {
            window,
            changes,
            ref numbers,
            count,
            likeness,
            known,
        } => {
            let shortlist =
                window.choose(changes, numbers.clone(), count, likeness, known, setting);
            shortlisted(&shortlist, numbers.start)
        }
        Question::MakesARoot {
            soups,
            area,
            most_lost,
        } => roots_among(soups, area, most_lost, setting),
        Question::Lasts {
            patterns,
            generation,
        } => by_forecast(patterns, setting, |seen| seen.generation >= generation),
        Question::MightDie { patterns } => by_forecast(patterns, setting, |seen| {
            matches!(seen.fate, Fate::Dies | Fate::TooWide)
        }),
    }
}

/// The answer about late changes whose numbers count from `first`.
fn shortlisted(shortlist: &Shortlist, first: usize) -> Answer {
    let passes = shortlist.choices.iter().map(|choice| Pass {
        place: choice.number - first,
        seen: Seen::Activity(choice.sighting()),
    });
    Answer {
        passes: passes.collect(),
        work: shortlist.work,
        followed: None,
    }
}

fn roots_among(soups: &[RootSoup], area: Rect, most_lost: u32, setting: Setting) -> Answer {
    let mut answer = Answer::all(0);
    for (place, soup) in soups.iter().enumerate() {
        let preview = soup.preview(area, most_lost, setting);
        answer.work += preview.work;
        if let Some(root) = preview.root {
            let seen = Seen::Root(root);
            answer.passes.push(Pass { place, seen });
        }
    }
    answer
}

/// Passes the patterns that have a good forecast, and those that cannot be previewed.
fn by_forecast(
    patterns: &[Pattern],
    setting: Setting,
    is_good: impl Fn(Forecast) -> bool,
) -> Answer {
    let mut answer = Answer::all(0);
    for (place, pattern) in patterns.iter().enumerate() {
        let forecast = preview_death(pattern, setting);
        answer.work += forecast.map_or(0.0, Forecast::work);
        if forecast.is_none_or(&is_good) {
            let seen = forecast.map_or(Seen::Nothing, Seen::Death);
            answer.passes.push(Pass { place, seen });
        }
    }
    answer
}
