//! How `measure` writes one answer: as text, as JSON or as a row of a table.

use methuselah_run::figures::Figures;
use methuselah_run::text::{json_line, plain, spreadsheet_text};
use serde::Serialize;
use serde_json::{Value, json};

/// All that is said of one pattern.
#[derive(Serialize)]
pub struct Answer<'a> {
    #[serde(flatten)]
    pub figures: Figures,
    pub source: &'a str,
    pub name: Option<String>,
}

pub enum Style {
    Text,
    Json,
    Csv { columns: Vec<String> },
}

fn csv_line(cells: impl IntoIterator<Item = String>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(cells)
        .expect("a row can be written to memory");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
}

/// A list or an object stays JSON.
fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => spreadsheet_text(text),
        other => other.to_string(),
    }
}

impl Style {
    /// A table with a column for each field of the `example`.
    pub fn csv_like(example: &Answer) -> Self {
        let Value::Object(fields) = json!(example) else {
            unreachable!("an answer is a struct")
        };
        let columns = fields.keys().cloned().collect();
        Self::Csv { columns }
    }

    /// What is printed before the first answer.
    pub fn heading(&self) -> String {
        match self {
            Self::Csv { columns } => csv_line(columns.clone()),
            Self::Text | Self::Json => String::new(),
        }
    }

    pub fn text(&self, answer: &Answer) -> String {
        match self {
            Self::Json => json_line(answer),
            Self::Csv { columns } => {
                let fields = json!(answer);
                csv_line(columns.iter().map(|column| csv_cell(&fields[column])))
            }
            Self::Text => {
                let title = match &answer.name {
                    Some(name) => format!("{}: {name}", answer.source),
                    // The shell may have changed the text, as it does to a `$` between double quotes.
                    None if answer.source == "--rle" => format!("--rle '{}'", answer.figures.rle),
                    None => answer.source.to_owned(),
                };
                format!("{}\n{}", plain(title), answer.figures.text())
            }
        }
    }
}
