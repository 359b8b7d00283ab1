//! Finds the patterns that are strings in JSON, such as this program's own output.

use super::draft::{Draft, lines};
use super::record::{Record, coordinate};
use super::{plaintext, rle, words};
use crate::error::Error;
use serde_json::Value;

/// JSON of more bytes than this is never built in memory, where it would take many times its size.
pub(super) const LARGEST_JSON: usize = 8 << 20;

/// A string that is a pattern.
struct Found<'a> {
    text: &'a str,
    /// The object of which the string is a field. A string in a list has none.
    object: Option<&'a Value>,
}

fn is_pattern(text: &str) -> bool {
    words::is_closed_rle(&text.replace(char::is_whitespace, ""))
        || lines(text).any(|(_, line)| rle::is_header(line))
        || (text.trim().contains('\n') && plaintext::is_picture(text))
}

fn find_patterns<'a>(value: &'a Value, found: &mut Vec<Found<'a>>) {
    match value {
        Value::Array(items) => {
            for item in items {
                find_patterns(item, found);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                match field.as_str() {
                    Some(text) if name.eq_ignore_ascii_case("rle") || is_pattern(text) => {
                        let object = Some(value);
                        found.push(Found { text, object });
                    }
                    Some(_) => {}
                    None => find_patterns(field, found),
                }
            }
        }
        Value::String(text) if is_pattern(text) => found.push(Found { text, object: None }),
        _ => {}
    }
}

/// A field that the pattern's own object lacks is looked for in the `outermost` one.
fn record_of(found: &Found, outermost: &Value, line: usize) -> Result<Record, Error> {
    let field = |name: &str| {
        let own = found.object.and_then(|object| object.get(name));
        own.or(outermost.get(name)).filter(|value| !value.is_null())
    };
    let text = |name| field(name).and_then(Value::as_str).map(str::to_owned);
    // A table that has been turned into JSON may have its numbers as strings.
    let number = |name| {
        let written = text(name).or(field(name).map(Value::to_string));
        coordinate(name, &written.unwrap_or_default(), line)
    };
    let has_place = field("universe").is_some() && field("x").or(field("y")).is_some();
    let position = if has_place {
        Some((number("x")?, number("y")?))
    } else {
        // Without a universe, x and y may be anything.
        number("x").ok().zip(number("y").ok())
    };
    Ok(Record {
        pattern: found.text.to_owned(),
        name: text("name"),
        rule: text("rule"),
        universe: text("universe"),
        position,
        has_fitness: field("fitness").is_some(),
    })
}

/// The values at the start of a text, up to anything that is not JSON.
///
/// Other readers can find the cells and the rule in what is only nearly JSON, but not a grid. So
/// such a text is refused if it names one.
fn leading_values(text: &str) -> Result<Vec<Value>, Error> {
    let names_grid = || text.contains('!') && (text.contains("walls:") || text.contains("torus:"));
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        match value {
            Ok(value) => values.push(value),
            Err(error) if values.is_empty() && names_grid() => {
                return Err(Error::Pattern(format!(
                    "this is not valid JSON ({error}), so its universe cannot be read; correct the JSON"
                )));
            }
            Err(_) => break,
        }
    }
    Ok(values)
}

/// The first pattern of a text in JSON or JSON lines. Gives `None` for any other text, and for JSON
/// that has no pattern as a string.
pub(super) fn first_record(text: &str, draft: &mut Draft) -> Result<Option<Record>, Error> {
    if !text.trim_start().starts_with(['{', '[']) {
        return Ok(None);
    }
    if text.len() > LARGEST_JSON {
        return first_of_many(text, draft);
    }
    let values = leading_values(text)?;
    let Some(outermost) = values.first() else {
        return Ok(None);
    };
    let mut found = Vec::new();
    for value in &values {
        find_patterns(value, &mut found);
    }
    let Some(first) = found.first() else {
        if outermost.get("best").is_some_and(Value::is_null) {
            return Err(Error::Pattern("this search found no pattern".into()));
        }
        return Ok(None);
    };
    if found.iter().any(|other| other.text != first.text) {
        draft.warn(rle::SEVERAL);
    }
    record_of(first, outermost, draft.lines_before + 1).map(Some)
}

/// Only the first item of a very long list is built.
fn first_of_many(text: &str, draft: &mut Draft) -> Result<Option<Record>, Error> {
    let mut scanner = Scanner::default();
    let mut rest = text;
    let Scanned::Item(item) = scanner.scan(&mut rest, 1) else {
        return Ok(None);
    };
    if item.text.len() > LARGEST_JSON {
        return Ok(None);
    }
    let record = first_record(&item.text, draft)?;
    if record.is_some() {
        draft.warn(rle::SEVERAL);
    }
    Ok(record)
}

/// Whether a text whose first line begins so must be cut by a [`Scanner`]. It cannot be cut by
/// lines, since an object may keep its rule and its cells on different ones.
pub(super) fn needs_scanner(first_line: &str) -> bool {
    let line = first_line.trim();
    match line.strip_prefix('[').map(str::trim_start) {
        Some(rest) => rest.is_empty() || rest.starts_with(['{', '"']),
        None => line.starts_with('{') && !line.ends_with('}'),
    }
}

/// An item of the outermost list, or an object that is in no list.
pub(super) struct Item {
    /// The item within brackets, so that a string is a list of one.
    pub text: String,
    pub place: ItemPlace,
}

#[derive(Clone, Copy)]
pub(super) enum ItemPlace {
    /// It is this item of a list, counted from 1.
    InList(usize),
    /// It stands alone, and begins on this line.
    OnLine(usize),
}

pub(super) enum Scanned {
    /// An item that may hold a pattern has ended.
    Item(Item),
    /// All the text was taken.
    NeedsMore,
    /// The text that is left is not JSON.
    OtherText,
}

/// Cuts JSON into items as its text arrives, so that a list of any length takes level memory.
///
/// It follows only brackets and strings. What is inside an item is checked when that is read.
#[derive(Default)]
pub(super) struct Scanner {
    is_in_list: bool,
    /// How many items the list has had.
    item_count: usize,
    /// The text so far of the item that is open, and the line on which it began.
    item: String,
    item_line: usize,
    /// How many brackets of that item are open.
    depth: usize,
    is_in_string: bool,
    follows_backslash: bool,
}

impl Scanner {
    /// Takes text from the start of `rest`, which is on the given line, until an item ends.
    pub fn scan(&mut self, rest: &mut &str, line: usize) -> Scanned {
        while let Some(c) = rest.chars().next() {
            let is_between_items = self.item.is_empty();
            let is_separator = c.is_whitespace() || c == ',';
            if is_between_items && !self.is_in_list && !is_separator && !matches!(c, '[' | '{') {
                return Scanned::OtherText;
            }
            *rest = &rest[c.len_utf8()..];
            if is_between_items {
                match c {
                    _ if is_separator => continue,
                    '[' if !self.is_in_list => {
                        self.is_in_list = true;
                        self.item_count = 0;
                        continue;
                    }
                    _ => self.item_line = line,
                }
            }
            if let Some(item) = self.take(c) {
                return Scanned::Item(item);
            }
        }
        Scanned::NeedsMore
    }

    /// Gives the item that the character ends, if that may hold a pattern.
    fn take(&mut self, c: char) -> Option<Item> {
        if self.is_in_string {
            self.is_in_string = self.follows_backslash || c != '"';
            self.follows_backslash = !self.follows_backslash && c == '\\';
            self.item.push(c);
            return None;
        }
        match c {
            ',' if self.depth == 0 => return self.end_item(),
            ']' if self.depth == 0 => {
                let item = self.end_item();
                self.is_in_list = false;
                return item;
            }
            '"' => self.is_in_string = true,
            '[' | '{' => self.depth += 1,
            ']' | '}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.item.push(c);
        if self.depth == 0 && !self.is_in_list {
            return self.end_item();
        }
        None
    }

    fn end_item(&mut self) -> Option<Item> {
        self.item_count += 1;
        let place = if self.is_in_list {
            ItemPlace::InList(self.item_count)
        } else {
            ItemPlace::OnLine(self.item_line)
        };
        let text = format!("[{}]", self.item);
        self.item.clear();
        let may_hold_pattern = text.contains('!') || text.contains("\"rle\"");
        may_hold_pattern.then_some(Item { text, place })
    }

    /// The length of the item that is open, in bytes.
    pub fn open_bytes(&self) -> usize {
        self.item.len()
    }

    /// Whether the text so far ends inside a list or an object.
    pub fn is_unfinished(&self) -> bool {
        self.is_in_list || !self.item.is_empty()
    }
}
