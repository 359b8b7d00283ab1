use super::draft::{MAX_BYTES, Placement};
use super::{detect, plaintext, rle, table, text};
use crate::error::Error;
use crate::pattern::{Pattern, Rect, Rule, Universe};

/// The formats that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Golly's RLE, which keeps the rule, the universe and the position.
    Rle,
    /// LifeWiki's `.cells`. It loses the position, and holds the rule only as a comment.
    Plaintext,
    /// A list of coordinates. It loses the rule and the universe.
    Life106,
    /// Rows of 0 and 1 with commas. On a grid it is the whole grid. It loses the rule and the kind of universe.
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
    /// As written, before any centring.
    cells: Pattern,
    placement: Placement,
    rule: Option<Rule>,
    universe: Option<Universe>,
    name: Option<String>,
    comments: Vec<String>,
    warnings: Vec<String>,
}

impl PatternFile {
    /// The most that [`read`](Self::read) accepts, before and after gzip.
    pub const MAX_BYTES: usize = MAX_BYTES;

    /// A file that holds `pattern` where it stands.
    pub fn new(pattern: Pattern, rule: Rule, universe: Universe) -> Self {
        let (rule, universe) = (Some(rule), Some(universe));
        Self {
            cells: pattern,
            placement: Placement::Fixed,
            rule,
            universe,
            name: None,
            comments: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Reads RLE, plaintext, Life 1.05 and 1.06, macrocell, an apgcode, or a grid of 0 and 1.
    /// The content decides the format. It may be gzipped, and is UTF-8, or UTF-16 with a byte order mark.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let text = text::whole(bytes)?;
        let draft = detect::read(&text).map_err(|error| match text.contains(char::REPLACEMENT_CHARACTER) {
            true => Error::Pattern(format!("{error} (some of the text is not UTF-8; save it in that encoding)")),
            false => error,
        })?;
        Ok(Self {
            cells: Pattern::of(draft.cells),
            placement: draft.placement,
            rule: draft.rule,
            universe: draft.universe,
            name: draft.name,
            comments: draft.comments,
            warnings: draft.warnings,
        })
    }

    /// The trimmed lines of a text of any length, such as a list of patterns, which may be stored in any way that
    /// [`read`](Self::read) accepts. They end after an error.
    pub fn lines<'a>(bytes: impl std::io::Read + 'a) -> impl Iterator<Item = Result<String, Error>> + 'a {
        text::lines(bytes)
    }

    /// Its lines of comment, without their marks.
    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// With this rule and universe, in place of any that it names.
    #[must_use]
    pub fn with_laws(self, rule: Rule, universe: Universe) -> Self {
        Self { rule: Some(rule), universe: Some(universe), ..self }
    }

    /// Adds a line of comment.
    #[must_use]
    pub fn with_comment(mut self, comment: &str) -> Self {
        self.comments.push(comment.into());
        self
    }

    /// The cells as they start in `universe`: on a grid they are centred, unless the file places them.
    /// Fails if they do not fit.
    pub fn pattern(&self, universe: Universe) -> Result<Pattern, Error> {
        let (Some(grid), Some(bounds)) = (universe.validated()?.grid(), self.cells.bounds()) else {
            return Ok(self.cells.clone());
        };
        let centred = |frame: Rect| Rect::centred(frame.width(), frame.height());
        let pattern = match self.placement {
            Placement::Fixed => self.cells.clone(),
            Placement::Header(frame) if frame.encloses(bounds) && grid.encloses(centred(frame)) => {
                self.cells.moved(centred(frame).corner())
            }
            Placement::Board(frame) if centred(frame) == grid => self.cells.moved(grid.corner()),
            _ => self.cells.centred(),
        };
        universe.check_fit(&pattern)?;
        Ok(pattern)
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
        let (rule, universe) = (self.rule.unwrap_or_default(), self.universe.unwrap_or_default());
        let (pattern, full_rule) = (self.pattern(universe)?, format!("{rule}{}", universe.suffix()));
        let notes = |name_tag: &str, comment_tag: &str| -> String {
            let tagged = self
                .name
                .iter()
                .map(|name| (name_tag, name))
                .chain(self.comments.iter().map(|text| (comment_tag, text)));
            tagged
                .map(|(tag, text)| format!("{tag}{}", text.replace(char::is_control, " ")).trim_end().to_owned() + "\n")
                .collect()
        };
        Ok(match format {
            Format::Rle => {
                let (x, y) = pattern.position();
                // First, because Golly ignores it after a comment.
                let position = if universe == Universe::Plane && (x, y) == (0, 0) {
                    String::new()
                } else {
                    format!("#CXRLE Pos={x},{y}\n")
                };
                let header = format!("x = {}, y = {}, rule = {full_rule}", pattern.width(), pattern.height());
                format!("{position}{}{header}\n{}\n", notes("#N ", "#C "), rle::body(&pattern, 70))
            }
            Format::Plaintext => {
                let rule = if (rule, universe) == Default::default() {
                    String::new()
                } else {
                    format!("!Rule: {full_rule}\n")
                };
                notes("!Name: ", "!") + &rule + &plaintext::body(&pattern)?
            }
            Format::Csv => table::write(&pattern, universe.grid())?,
            Format::Life106 => {
                pattern.iter().fold("#Life 1.06\n".into(), |text: String, (x, y)| text + &format!("{x} {y}\n"))
            }
        })
    }
}
