//! Reading what the command line names, and writing files so that none is ever left half written.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use ghostrun::{Bodies, Level, Plan};
use ghostrun_world::limits;
use ghostrun_world::text::printable;

use crate::examples;
use crate::failure::Failure;

pub const STANDARD_INPUT: &str = "-";

pub fn check_sources(sources: &[PathBuf]) -> Result<(), Failure> {
    match sources.iter().filter(|&source| source == Path::new(STANDARD_INPUT)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::new("standard input is named twice", "give - once")),
    }
}

/// A path as messages show it.
pub fn name(source: &Path) -> String {
    printable(&source.display().to_string())
}

pub fn read_level(source: &Path, bodies: Option<impl Into<Bodies>>) -> Result<Level, Failure> {
    let read = || {
        let level = match source.to_str().and_then(|name| name.strip_prefix(examples::PREFIX)) {
            Some(name) => Level::from_json(examples::text(name)?)?,
            None => Level::from_json(read(source)?)?,
        };
        let Some(bodies) = bodies.map(Into::into).filter(|&bodies| bodies != level.def().rules.bodies) else {
            return Ok(level);
        };
        let mut def = level.def().clone();
        def.rules.bodies = bodies;
        Ok(Level::new(def)?)
    };
    read().map_err(|failure: Failure| failure.in_file(source))
}

pub fn read_plan(source: &Path) -> Result<Plan, Failure> {
    read(source).and_then(|bytes| Ok(Plan::from_json(bytes)?)).map_err(|failure| failure.in_file(source))
}

fn read(source: &Path) -> Result<Vec<u8>, Failure> {
    // One byte past the limit is enough to refuse the file, however long it is.
    let most = limits::FILE_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    let outcome = match source == Path::new(STANDARD_INPUT) {
        true => io::stdin().take(most).read_to_end(&mut bytes),
        false => File::open(source).and_then(|file| file.take(most).read_to_end(&mut bytes)),
    };
    outcome.map(|_| bytes).map_err(|error| {
        let help = match source
            .file_stem()
            .and_then(|stem| stem.to_str())
            .filter(|stem| examples::text(stem).is_ok())
        {
            Some(name) => format!("for the built-in level, write {}{name}", examples::PREFIX),
            None if source.is_dir() => "name the files in the folder, such as levels/*.json".into(),
            None => "check the path".into(),
        };
        Failure::new(format!("cannot read it: {error}"), help)
    })
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Makes sure that files can be written in `folder`, before time is spent on what goes in them.
pub fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).map(drop).map_err(|error| {
        Failure::new(format!("cannot write in it: {}", error.kind()), "name a folder that is writable")
            .in_file(folder)
    })
}

/// Replaces the file at `path` in one step, through a temporary file beside it.
pub fn write(path: &Path, text: &str) -> Result<(), Failure> {
    replace(path, text).map_err(|error| {
        // The kind alone, because the full error names the temporary file.
        Failure::new(
            format!("cannot write it: {}", error.kind()),
            "choose a file in a folder that exists and is writable",
        )
        .in_file(path)
    })
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        // A device or a pipe cannot be replaced.
        return fs::write(path, text);
    }
    // Through a link to the file that it names, so that the link survives.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made as any new file is, since a temporary file would be readable by its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(text.as_bytes())?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|error| error.error)
}
