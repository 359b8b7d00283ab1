//! The public face of the formats: a pattern with what its file says about it.

use super::draft::{Draft, MAX_BYTES, Overrides, Placement};
use super::parts::{Part, Parts};
use super::text::Fragments;
use super::{detect, plaintext, rle, runs, table, text};
use crate::error::Error;
use crate::pattern::{Pattern, Rule, Universe};
use std::io::Read;

/// Lines of RLE have at most this many characters, by the convention that Golly follows.
const RLE_LINE_LENGTH: usize = 70;

/// The formats that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Golly's RLE, which keeps the rule, the universe and the position.
    Rle,
    /// LifeWiki's `.cells`. It holds the rule only as a comment, and on the plane it loses the
    /// position.
    Plaintext,
    /// A list of coordinates. It holds the rule on a line that not every program reads.
    Life106,
    /// Rows of 0 and 1 with commas. On a grid it is the whole grid. It loses the rule and the kind
    /// of universe.
    Csv,
}

/// A pattern with what its file says about it.
///
/// ```
/// use methuselah::{Format, PatternFile};
///
/// let file = PatternFile::read(b"0,1,0\n0,0,1\n1,1,1\n")?;
/// assert_eq!(file.write(Format::Rle)?, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
/// # Ok::<(), methuselah::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PatternFile {
    /// The cells as the file has them, before they are placed on any grid.
    cells: Pattern,
    placement: Placement,
    rule: Option<Rule>,
    universe: Option<Universe>,
    name: Option<String>,
    generation: Option<String>,
    comments: Vec<String>,
    warnings: Vec<String>,
}

impl PatternFile {
    /// The most bytes that [`read`](Self::read) accepts, before and after gzip.
    pub const MAX_BYTES: usize = MAX_BYTES;

    /// A file that holds `pattern` where it stands.
    pub fn new(pattern: Pattern, rule: Rule, universe: Universe) -> Self {
        Self {
            cells: pattern,
            placement: Placement::Fixed,
            rule: Some(rule),
            universe: Some(universe),
            name: None,
            generation: None,
            comments: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn of(draft: Draft) -> Self {
        Self {
            cells: Pattern::of(draft.cells),
            placement: draft.placement,
            rule: draft.rule,
            universe: draft.universe,
            name: draft.name,
            generation: draft.generation,
            comments: draft.comments,
            warnings: draft.warnings,
        }
    }

    /// Reads RLE, plaintext, Life 1.05 and 1.06, macrocell, an apgcode, a grid of 0 and 1, or a list
    /// of coordinates. The content decides the format. It may be gzipped, and is UTF-8, or UTF-16
    /// with a byte order mark.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        Self::read_overriding(bytes, None, None)
    }

    /// Reads as [`read`](Self::read) does, for a caller that will use its own `rule` or `universe`.
    /// If the file's own is not supported, that is then only a warning.
    pub fn read_overriding(
        bytes: &[u8],
        rule: Option<Rule>,
        universe: Option<Universe>,
    ) -> Result<Self, Error> {
        Self::read_whole(&text::whole(bytes)?, Overrides { rule, universe })
    }

    fn read_whole(text: &str, overrides: Overrides) -> Result<Self, Error> {
        let mut draft = Draft::overridden_by(overrides);
        match detect::read(text, &mut draft) {
            Ok(()) => Ok(Self::of(draft)),
            Err(error) if text.contains(char::REPLACEMENT_CHARACTER) => Err(Error::Pattern(
                format!("{error} (some of the text is not UTF-8; save the file as UTF-8)"),
            )),
            Err(error) => Err(error),
        }
    }

    /// Reads every pattern of a text of any length, one at a time.
    ///
    /// It tells apart RLE with or without headers, apgcodes, named pictures, JSON objects and the
    /// rows of a table with a column `rle`, also among the words of a forum post. A text with only
    /// one pattern is [read whole](Self::read_overriding).
    ///
    /// One of several comes with the number of the line on which it begins, unless it is in a list
    /// in JSON. A bad one gives an error, and the rest follow.
    pub fn read_each<'a>(
        bytes: impl Read + 'a,
        rule: Option<Rule>,
        universe: Option<Universe>,
    ) -> impl Iterator<Item = (Option<usize>, Result<Self, Error>)> + 'a {
        let overrides = Overrides { rule, universe };
        Parts::new(bytes).map(move |part| match part {
            Ok(Part::Whole(text)) => (None, Self::read_whole(&text, overrides)),
            Ok(Part::Piece(piece)) => {
                let mut draft = Draft::overridden_by(overrides);
                let outcome = piece.read(&mut draft);
                (piece.line, outcome.map(|()| Self::of(draft)))
            }
            Err(error) => (None, Err(error)),
        })
    }

    /// Reads RLE cell data with no header, much faster than [`read`](Self::read) does.
    pub fn from_bare_rle(text: &str) -> Result<Self, Error> {
        rle::read_data(text).map(Self::of)
    }

    /// The trimmed lines of a text of any length, such as a list of patterns. The text may be stored
    /// in any way that [`read`](Self::read) accepts. The lines end after an error.
    pub fn lines<'a>(bytes: impl Read + 'a) -> impl Iterator<Item = Result<String, Error>> + 'a {
        let mut fragments = Fragments::new(bytes);
        let lines = std::iter::from_fn(move || fragments.next_line().transpose());
        lines.map(|line| Ok(line?.trim().to_owned()))
    }

    /// Its comments, without their marks.
    ///
    /// A comment of RLE that a forum has wrapped is joined again. It has a `\n` at each break that
    /// may have been either inside a word or between two.
    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// Gives it this rule and universe, in place of any that it names.
    #[must_use]
    pub fn with_laws(self, rule: Rule, universe: Universe) -> Self {
        Self {
            rule: Some(rule),
            universe: Some(universe),
            ..self
        }
    }

    /// Adds a line of comment.
    #[must_use]
    pub fn with_comment(mut self, comment: &str) -> Self {
        self.comments.push(comment.into());
        self
    }

    /// The cells as they start in `universe`. On a grid they are centred with their margins, unless
    /// the file places them. Fails if they do not fit.
    pub fn pattern(&self, universe: Universe) -> Result<Pattern, Error> {
        let Some(grid) = universe.validated()?.grid() else {
            return Ok(self.cells.clone());
        };
        let pattern = self.placement.place(&self.cells, grid).pattern;
        universe.check_fit(&pattern)?;
        Ok(pattern)
    }

    /// A doubt about where [`pattern`](Self::pattern) puts the cells, such as that Golly would put
    /// them elsewhere.
    pub fn placement_warning(&self, universe: Universe) -> Option<&str> {
        self.placement.place(&self.cells, universe.grid()?).warning
    }

    /// The rule, if the file names one.
    pub fn rule(&self) -> Option<Rule> {
        self.rule
    }

    /// The universe, if the file names one.
    pub fn universe(&self) -> Option<Universe> {
        self.universe
    }

    /// The pattern's name, if the file gives one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Doubts about the file that its reader should be told, such as that it may be cut short.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Fails if the cells do not fit the file's universe, or if plaintext or CSV would be too large.
    pub fn write(&self, format: Format) -> Result<String, Error> {
        let universe = self.universe.unwrap_or_default();
        let pattern = self.pattern(universe)?;
        match format {
            Format::Rle => Ok(self.as_rle(&pattern)),
            Format::Plaintext => {
                let notes = self.notes("!Name: ", "!", plaintext::escaped);
                let rows = plaintext::write(&pattern, universe.grid())?;
                Ok(notes + &self.unusual_rule_line("!Rule: ") + &rows)
            }
            Format::Life106 => {
                let mut text = format!("#Life 1.06\n{}", self.unusual_rule_line("#R "));
                for (x, y) in pattern.iter() {
                    text += &format!("{x} {y}\n");
                }
                Ok(text)
            }
            Format::Csv => table::write(&pattern, universe.grid()),
        }
    }

    fn as_rle(&self, pattern: &Pattern) -> String {
        let (x, y) = pattern.position();
        let is_on_plane = self.universe.unwrap_or_default() == Universe::Plane;
        // This line comes first, because Golly ignores it after a comment.
        let position = match &self.generation {
            None if is_on_plane && (x, y) == (0, 0) => String::new(),
            None => format!("#CXRLE Pos={x},{y}\n"),
            Some(generation) => format!("#CXRLE Pos={x},{y} Gen={generation}\n"),
        };
        let notes = self.notes("#N ", "#C ", str::to_owned);
        let width = pattern.width();
        let height = pattern.height();
        let rule = self.golly_rule();
        let cells = runs::write(pattern, RLE_LINE_LENGTH);
        format!("{position}{notes}x = {width}, y = {height}, rule = {rule}\n{cells}\n")
    }

    /// The rule and the universe in Golly's notation, such as `B3/S23:T80,60`.
    fn golly_rule(&self) -> String {
        let rule = self.rule.unwrap_or_default();
        let suffix = self.universe.unwrap_or_default().suffix();
        format!("{rule}{suffix}")
    }

    /// A line for the rule and the universe. It is empty for Life on the plane.
    fn unusual_rule_line(&self, tag: &str) -> String {
        let is_life = self.rule.unwrap_or_default() == Rule::LIFE;
        let is_on_plane = self.universe.unwrap_or_default() == Universe::Plane;
        if is_life && is_on_plane {
            return String::new();
        }
        format!("{tag}{}\n", self.golly_rule())
    }

    /// The lines for the name and the comments. None of those can break out of its line.
    fn notes(&self, name_tag: &str, comment_tag: &str, escaped: fn(&str) -> String) -> String {
        let plain = |text: &str| text.replace(|c: char| c.is_control() || c.is_whitespace(), " ");
        let mut lines = Vec::new();
        if let Some(name) = &self.name {
            lines.push(format!("{name_tag}{}", plain(name)));
        }
        for comment in &self.comments {
            lines.push(format!("{comment_tag}{}", escaped(&plain(comment))));
        }
        let ended = lines.iter().flat_map(|line| [line.trim_end(), "\n"]);
        ended.collect()
    }
}
