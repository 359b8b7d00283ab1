//! A picture as a user asks for it: its options, their defaults, and the writing of its file.

use super::animation::animation;
use super::png::png;
use anyhow::Result;
use methuselah::{Measurement, Measurer, Outcome, Stopped};
use methuselah_run::input::Input;
use methuselah_run::stills::{Moment, Stills};
use methuselah_run::{files, usage};
use std::path::Path;

const MAX_STILLS: usize = 12;
const USUAL_FRAMES: u64 = 300;
// These two are in pixels.
const USUAL_GIF_WIDTH: u16 = 640;
const USUAL_STILL_WIDTH: u32 = 420;

/// A pattern that settles at once is still shown for this many generations.
const SHORTEST_SHOWING: u64 = 60;
/// A final period is shown once through, but for no more generations than this.
const LONGEST_PERIOD_SHOWING: u64 = 1000;
/// A pattern that grows regularly is shown for this many generations.
const GROWTH_SHOWING: u64 = 2000;
/// An undecided pattern may be exploding, so it is shown for fewer.
const UNDECIDED_SHOWING: u64 = 500;

#[derive(clap::Args)]
pub struct Picture {
    /// Choose the moments to draw side by side in a PNG or SVG: start, peak (the most live cells),
    /// end, or generation numbers [default: start]
    #[arg(long, value_name = "WHEN,...", value_delimiter = ',', conflicts_with_all = ["generations", "frames"])]
    at: Vec<Moment>,
    /// End the animation at this generation [default: the whole life]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000_000))]
    generations: Option<u64>,
    /// Limit the animation to this many frames. A life with more generations starts slowly and then
    /// speeds up [default: 300]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=10_000))]
    frames: Option<u64>,
    /// Set the width of the picture in pixels [default: 640 for a GIF, or 420 for each still picture]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(320..=4000))]
    width: Option<u16>,
}

/// The pattern that a picture shows.
pub struct Subject<'a> {
    pub input: &'a Input,
    /// A pattern that has not settled by this generation is taken to have no end.
    pub max_generations: u64,
    /// Once this is true, the work fails with `Stopped`.
    pub stop: &'a dyn Fn() -> bool,
}

enum Format {
    Gif,
    Png,
    Svg,
}

impl Subject<'_> {
    fn measure(&self) -> Result<Measurement> {
        let life = Measurer::new(self.input.rule, self.input.universe)?
            .max_generations(self.max_generations)
            .measure_unless(&self.input.pattern, self.stop)?;
        Ok(life.ok_or(Stopped)?)
    }

    /// The last generation of an animation that shows the whole life.
    fn end_of_life(&self, warn: &mut dyn FnMut(String)) -> Result<u64> {
        let life = self.measure()?;
        let outcome = life.outcome();
        let (Some(lifespan), Some(period)) = (life.lifespan(), life.period()) else {
            let shown = match outcome {
                Outcome::Growing => GROWTH_SHOWING,
                _ => UNDECIDED_SHOWING,
            };
            warn(format!(
                "the pattern is {outcome}, so {shown} generations are shown; choose another number with --generations"
            ));
            return Ok(shown);
        };
        let is_end_worth_seeing = lifespan < SHORTEST_SHOWING || period > 2;
        if outcome == Outcome::Died || !is_end_worth_seeing {
            return Ok(lifespan);
        }
        Ok((lifespan + period.min(LONGEST_PERIOD_SHOWING)).max(SHORTEST_SHOWING))
    }

    /// `width` is that of all the stills together, in pixels.
    pub fn stills(&self, moments: &[Moment], width: u32) -> Result<Stills> {
        let life = if moments.iter().any(|moment| moment.needs_life()) {
            Some(self.measure()?)
        } else {
            None
        };
        Stills::new(self.input, life.as_ref(), moments, width, self.stop)
    }
}

impl Picture {
    /// The format that a file's name asks for. It fails unless the options suit that.
    fn format(&self, path: &Path) -> Result<Format> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_animated = self.generations.is_some() || self.frames.is_some();
        match ending.to_str() {
            Some("gif") if !self.at.is_empty() => usage(
                "--at chooses still pictures, and a GIF is an animation; give --out a name that ends in .png or .svg",
            ),
            Some("png" | "svg") if is_animated => usage(
                "--generations and --frames belong to an animation; choose the generation of a still picture with --at",
            ),
            Some("gif") => Ok(Format::Gif),
            Some("png") => Ok(Format::Png),
            Some("svg") => Ok(Format::Svg),
            _ => usage("the name given to --out must end in .gif, .png or .svg"),
        }
    }

    /// Fails now, before any long work, if the picture could not be written to `path`.
    pub fn check(&self, path: &Path) -> Result<()> {
        self.format(path)?;
        files::check_writable(path)
    }

    fn stills(&self, subject: &Subject) -> Result<Stills> {
        let moments = match self.at.as_slice() {
            [] => &[Moment::Start],
            given => given,
        };
        let count = moments.len() as u32;
        let width = self.width.map_or(count * USUAL_STILL_WIDTH, u32::from);
        if moments.len() > MAX_STILLS || width < count * Stills::LEAST_PANEL {
            return usage(format!(
                "--at takes up to {MAX_STILLS} stills, and each needs {} pixels of --width",
                Stills::LEAST_PANEL
            ));
        }
        subject.stills(moments, width)
    }

    fn gif(&self, subject: &Subject, warn: &mut dyn FnMut(String)) -> Result<Vec<u8>> {
        let last = match self.generations {
            Some(last) => last,
            None => subject.end_of_life(warn)?,
        };
        let frames = self.frames.unwrap_or(USUAL_FRAMES);
        let width = self.width.unwrap_or(USUAL_GIF_WIDTH);
        animation(subject.input, last, frames, width, subject.stop)
    }

    /// Draws the picture and writes it whole. After a failure or a stop, `path` is as it was.
    pub fn write(
        &self,
        subject: &Subject,
        path: &Path,
        warn: &mut dyn FnMut(String),
    ) -> Result<()> {
        let bytes = match self.format(path)? {
            Format::Gif => self.gif(subject, warn)?,
            Format::Png => png(&self.stills(subject)?)?,
            Format::Svg => self.stills(subject)?.svg().into(),
        };
        let replaces = path.exists();
        files::write_whole(path, bytes)?;
        if replaces {
            warn(format!(
                "{} already existed, and has been replaced",
                path.display()
            ));
        }
        Ok(())
    }
}
