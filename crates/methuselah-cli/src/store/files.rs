//! Files that are never seen half written.

use anyhow::{Context, Result};
use methuselah::{Find, Format, PatternFile, Search, SearchOptions};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub const BEST: &str = "best.rle";
pub const TOP: &str = "top";
pub const BY_CELLS: &str = "by-cells";
pub const FROM: &str = "from";
pub const CANNOT_WRITE: &str = "check that the disk has space and that the folder can be written to";

/// Writes beside the file, and then renames.
pub fn write_whole(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut name = std::ffi::OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), ".part".as_ref()]);
    let part = path.with_file_name(name);
    let written = fs::write(&part, bytes).and_then(|()| fs::rename(&part, path));
    written
        .inspect_err(|_| _ = fs::remove_file(&part))
        .with_context(|| format!("cannot write {}; {CANNOT_WRITE}", path.display()))
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}; {CANNOT_WRITE}", path.display()))
}

/// Makes a new folder under `runs`, named by the date and time in UTC.
pub fn dated_folder(prefix: &str) -> Result<PathBuf> {
    make_folder(Path::new("runs"))?;
    let name = format!("{prefix}{}", humantime::format_rfc3339_seconds(SystemTime::now())).replace(':', "-");
    let mut path = Path::new("runs").join(&name);
    for copy in 2.. {
        match fs::create_dir(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {
                path.set_file_name(format!("{name}-{copy}"))
            }
            made => {
                made.with_context(|| format!("cannot make the folder {}; {CANNOT_WRITE}", path.display()))?;
                break;
            }
        }
    }
    Ok(path)
}

/// RLE that Golly and forums take as it is.
pub fn find_file(find: &Find, options: &SearchOptions) -> Result<String> {
    let life = find.measurement();
    let figure = |value: Option<u64>| value.map_or("unknown".into(), |value| value.to_string());
    let (lifespan, last, total) = (figure(life.lifespan()), figure(life.final_cells()), figure(life.total_cells()));
    let (left, top) = if options.universe.size().is_some() { (0, 0) } else { find.pattern().position() };
    let pattern = methuselah::Pattern::new(find.pattern().iter().map(|(x, y)| (x - left, y - top)))?;
    let file = PatternFile::new(pattern, options.rule, options.universe);
    Ok(file
        .with_comment(&format!("Lifespan {lifespan}, final population {last}, total cells {total}."))
        .write(Format::Rle)?)
}

/// The RLE files of a run folder, as this process last wrote them.
#[derive(Default)]
pub struct FindFiles(BTreeMap<PathBuf, Find>);

impl FindFiles {
    /// Writes only those that have changed.
    pub fn update(&mut self, folder: &Path, search: &Search) -> Result<()> {
        let top = search.top().zip(1..).map(|(find, rank)| (folder.join(TOP).join(format!("{rank:02}.rle")), find));
        let by_cells = search
            .best_by_cells()
            .map(|find| (folder.join(BY_CELLS).join(format!("{:03}.rle", find.pattern().population())), find));
        let best = search.best().map(|find| (folder.join(BEST), find));
        let current: BTreeMap<PathBuf, Find> =
            top.chain(by_cells).chain(best).map(|(path, find)| (path, find.clone())).collect();
        [TOP, BY_CELLS].iter().try_for_each(|name| make_folder(&folder.join(name)))?;
        for (path, find) in current.iter().filter(|&(path, find)| self.0.get(path) != Some(find)) {
            write_whole(path, find_file(find, search.options())?)?;
        }
        // One that cannot be removed is only out of date.
        self.0.keys().filter(|&path| !current.contains_key(path)).for_each(|path| _ = fs::remove_file(path));
        self.0 = current;
        Ok(())
    }
}

/// Where the run keeps its own copy of each starting pattern.
pub fn from_paths(folder: &Path, options: &SearchOptions) -> Vec<PathBuf> {
    (1..=options.from.len()).map(|number| folder.join(FROM).join(format!("{number}.rle"))).collect()
}

pub fn write_from(folder: &Path, options: &SearchOptions) -> Result<()> {
    from_paths(folder, options).iter().zip(&options.from).try_for_each(|(path, pattern)| {
        make_folder(&folder.join(FROM))?;
        write_whole(path, PatternFile::new(pattern.clone(), options.rule, options.universe).write(Format::Rle)?)
    })
}
