//! Reading what the command line names, and writing files so that none is ever left half written.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use ghostrun::level::limits;
use ghostrun::risk::read_recording;
use ghostrun::text::printable;
use ghostrun::{Level, Plan};

use crate::examples;
use crate::failure::Failure;

const STANDARD_INPUT: &str = "-";
/// The longest chain of symbolic links that is followed, which is Linux's limit too.
const MAX_LINKS: usize = 40;

/// Fails if more than one of `sources` is standard input, which can be read only once.
pub fn check_sources<'a>(sources: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    match sources.into_iter().filter(|&source| source == Path::new(STANDARD_INPUT)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::new("standard input is named twice", "give - once")),
    }
}

/// A path as messages show it.
pub fn name(source: &Path) -> String {
    printable(&source.display().to_string())
}

pub fn read_plan(source: &Path) -> Result<Plan, Failure> {
    read(source).and_then(|bytes| Ok(Plan::from_json(bytes)?)).map_err(|failure| failure.in_file(source))
}

/// The routes in each of `sources`, named after their files.
pub fn read_routes(sources: &[PathBuf], level: &Level) -> Result<Vec<(String, Plan)>, Failure> {
    let mut routes = Vec::new();
    for source in sources {
        let found = read(source)
            .and_then(|bytes| Ok(read_recording(&bytes, level)?))
            .map_err(|failure| failure.in_file(source))?;
        let named = |part: String| {
            if part.is_empty() {
                source.display().to_string()
            } else {
                format!("{}: {part}", source.display())
            }
        };
        routes.extend(found.into_iter().map(|(part, plan)| (named(part), plan)));
    }
    Ok(routes)
}

/// Reads a file, or standard input for `-`, up to the size limit of a level.
pub fn read(source: &Path) -> Result<Vec<u8>, Failure> {
    read_up_to(source, limits::FILE_BYTES)
}

/// Reads a file, or standard input for `-`. The result is longer than `limit` only if the file is.
pub fn read_up_to(source: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    // One byte past the limit is enough to refuse the file, however long it is.
    let max_bytes = limit as u64 + 1;
    let mut bytes = Vec::new();
    let outcome = match source == Path::new(STANDARD_INPUT) {
        true => io::stdin().take(max_bytes).read_to_end(&mut bytes),
        false => File::open(source).and_then(|file| file.take(max_bytes).read_to_end(&mut bytes)),
    };
    outcome.map(|_| bytes).map_err(|error| {
        let stem = source.file_stem().and_then(|stem| stem.to_str());
        let help = match stem.filter(|stem| examples::text(stem).is_ok()) {
            Some(name) => format!("for the built-in level, write {}{name}", examples::PREFIX),
            None if source.is_dir() => "name the files in the folder, such as levels/*.json".into(),
            None => "check the path".into(),
        };
        Failure::new(format!("cannot read it: {error}"), help)
    })
}

/// The text of a file, or `None` if it is not UTF-8 or is larger than any file that ghostrun reads.
pub fn read_text(file: File) -> io::Result<Option<String>> {
    if file.metadata()?.len() > ghostrun::import::MAX_FILE_BYTES as u64 {
        return Ok(None);
    }
    match io::read_to_string(file) {
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Ok(None),
        text => text.map(Some),
    }
}

/// The canonical path of the file that `path` leads to through any links, even if that file does not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let path = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last();
    let path = path.and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
    // Only a path that exists can be canonicalized, so try each ancestor and append the rest.
    let canonical_from = |start: &Path| {
        let rest = path.strip_prefix(start).ok()?;
        Some(start.canonicalize().ok()?.components().chain(rest.components()).collect())
    };
    path.ancestors().find_map(canonical_from).unwrap_or(path)
}

pub fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Makes sure that files can be written in `folder`, before time is spent on what goes in them.
pub fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).map(drop).map_err(|error| {
        Failure::new(format!("cannot write in it: {}", error.kind()), "name a folder that is writable")
            .in_file(folder)
    })
}

/// Makes sure that a file can be made where `path` leads.
pub fn check_writable(path: &Path) -> Result<(), Failure> {
    tempfile::tempfile_in(folder_of(&resolved(path))).map(drop).map_err(|error| cannot_write(path, &error))
}

/// Replaces the file at `path` in one step, through a temporary file beside it.
/// A command's output goes through a [`Destination`](crate::destination::Destination), which first checks
/// that nothing would be lost.
pub fn write(path: &Path, text: &str) -> Result<(), Failure> {
    write_if(path, text.as_bytes(), || true).map(drop)
}

/// Like [`write`], but asks `is_wanted` just before the file is replaced, when the slow part is over. Returns
/// whether the file was written.
pub fn write_if(path: &Path, bytes: &[u8], is_wanted: impl FnOnce() -> bool) -> Result<bool, Failure> {
    replace(path, bytes, is_wanted).map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    // Show only the kind of error, because the full error names the temporary file.
    let problem = format!("cannot write it: {}", error.kind());
    Failure::new(problem, "choose a file in a folder that exists and is writable").in_file(path)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn replace(path: &Path, bytes: &[u8], is_wanted: impl FnOnce() -> bool) -> io::Result<bool> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe cannot be replaced.
        return fs::write(path, bytes).map(|()| true);
    }
    // Replace the file that a link leads to, so that the link survives.
    let target = resolved(path);
    // Create it with ordinary permissions. The crate's own temporary files are readable by their owner alone.
    let mut temporary =
        tempfile::Builder::new().make_in(folder_of(&target), |temporary| File::create_new(temporary))?;
    temporary.write_all(bytes)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file().sync_all()?;
    if !is_wanted() {
        return Ok(false);
    }
    temporary.persist(target).map(|_| true).map_err(|error| error.error)
}
