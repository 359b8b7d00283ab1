//! The `hunt` command, which shows a hunt's islands and saves its best finds.

use crate::cluster::{self, Address, Sighting, Survey, Terms};
use crate::terminal;
use anyhow::Result;
use methuselah::{Find, SearchOptions};
use methuselah_run::figures::Figures;
use methuselah_run::files;
use methuselah_run::known::Known;
use methuselah_run::store::find_file;
use methuselah_run::text::{Number, json_line, plain, table};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The address of the shared hunt: nats://HOST:PORT[/NAME], or tls://... for TLS. NAME is
    /// "default" if you leave it out. A login goes in the variables NATS_USER and NATS_PASSWORD
    #[arg(value_name = "URL")]
    url: String,
    /// Save the hunt's best patterns in this folder [default: runs/hunt-<NAME>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let address = Address::parse(&args.url)?;
    let survey = cluster::survey(&address)?;
    let folder = match &args.out {
        Some(folder) => folder.clone(),
        None => Path::new("runs").join(format!("hunt-{}", address.name())),
    };
    files::make_folder(&folder)?;
    let mut file_names = Vec::new();
    for find in survey.verified.top() {
        file_names.push(save(find, survey.verified.options(), &folder)?);
    }
    if args.json {
        return terminal::print(&as_json(&survey, &folder));
    }
    terminal::print(&format!(
        "Hunt {address}: {terms}\n\n{islands}\n\
         These are the best finds. Each was measured again on this machine, and is saved in {folder}:\n{finds}\n\
         Messages rejected as malformed or false: {rejected}\n",
        terms = Terms::of(survey.verified.options()),
        islands = table_of_islands(&survey.islands),
        folder = plain(folder.display()),
        finds = table_of_finds(&survey, file_names),
        rejected = survey.rejected,
    ))
}

fn score_of(find: &Find) -> Number {
    Number(find.score().unwrap_or(0.0))
}

/// Writes a find, and returns its file's name. The name follows from the contents, so that a later look at the hunt
/// adds files and replaces none.
fn save(find: &Find, options: &SearchOptions, folder: &Path) -> Result<String> {
    let text = find_file(find, options, None)?;
    let goal = match options.fitness {
        Some(_) => "fitness".into(),
        None => options.objective.to_string(),
    };
    let checksum = crc32fast::hash(text.as_bytes());
    let name = format!("{goal}-{}-{checksum:08x}.rle", score_of(find));
    files::write_whole(&folder.join(&name), text)?;
    Ok(name)
}

fn as_json(survey: &Survey, folder: &Path) -> String {
    let options = survey.verified.options();
    let known = Known::default();
    let figures_of = |find| Figures::of_find(find, options, &known);
    let finds: Vec<Figures> = survey.verified.top().map(figures_of).collect();
    json_line(&serde_json::json!({
        "problem": Terms::of(options),
        "islands": survey.islands,
        "finds": finds,
        "rejected": survey.rejected,
        "folder": folder.display().to_string(),
    }))
}

fn headings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}

fn or_dash(figure: Option<impl ToString>) -> String {
    figure.map_or("-".into(), |figure| figure.to_string())
}

fn table_of_islands(islands: &[Sighting]) -> String {
    let mut rows = vec![headings(&[
        "island",
        "state",
        "threads",
        "candidates/s",
        "candidates",
        "best score claimed",
    ])];
    for Sighting { status, is_active } in islands {
        let state = if *is_active {
            "active"
        } else if status.running {
            "silent"
        } else {
            "stopped"
        };
        rows.push(vec![
            status.island.clone(),
            state.into(),
            status.threads.to_string(),
            format!("{:.0}", status.rate),
            status.evaluations.to_string(),
            or_dash(status.best),
        ]);
    }
    table(&rows, 1)
}

fn table_of_finds(survey: &Survey, file_names: Vec<String>) -> String {
    let mut rows = vec![headings(&["file", "score", "lifespan", "starting cells"])];
    for (find, file_name) in survey.verified.top().zip(file_names) {
        let life = find.measurement();
        rows.push(vec![
            file_name,
            score_of(find).to_string(),
            or_dash(life.lifespan()),
            life.initial_cells().to_string(),
        ]);
    }
    table(&rows, 1)
}
