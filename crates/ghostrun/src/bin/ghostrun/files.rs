//! Reading what the command line names, and writing files so that none is ever left half written.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use ghostrun::{Level, Plan};
use ghostrun_analyze::route;
use ghostrun_import::Editor;
use ghostrun_world::limits;
use ghostrun_world::text::printable;

use crate::failure::Failure;
use crate::{Status, examples, output};

const STANDARD_INPUT: &str = "-";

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
            .and_then(|bytes| Ok(route::read(&bytes, level)?))
            .map_err(|it| it.in_file(source))?;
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

pub fn read(source: &Path) -> Result<Vec<u8>, Failure> {
    read_up_to(source, limits::FILE_BYTES)
}

pub fn read_up_to(source: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    // One byte past the limit is enough to refuse the file, however long it is.
    let most = limit as u64 + 1;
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

pub fn is_one_of<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> bool {
    let output = output.canonicalize();
    inputs.into_iter().any(|input| matches!((input.canonicalize(), &output), (Ok(a), Ok(b)) if a == *b))
}

/// Whether its name is that of an editor's file or a mapping, which ghostrun never writes over.
pub fn is_the_users_own(path: &Path) -> bool {
    Editor::by_name(path).is_some() || path.extension().is_some_and(|it| it == "toml")
}

pub fn holds_an_editors(path: &Path) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|bytes| Editor::by_contents(&bytes).is_some())
}

/// Refuses to write `output` over one of `inputs` or over any JSON or editor's file, as `--svg *.json` would.
/// `example` is a name that would do.
pub fn check_output<'a>(
    flag: &str,
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    example: &str,
) -> Result<(), Failure> {
    if is_json(output) || is_the_users_own(output) || is_one_of(output, inputs) {
        let problem = format!("{flag} would write in place of a level, a plan or a route");
        return Err(Failure::new(problem, format!("name another file, such as {example}")).in_file(output));
    }
    Ok(())
}

pub fn already_exists(path: &Path) -> Failure {
    Failure::new("the file already exists", "choose another name, or delete it first").in_file(path)
}

pub fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))
}

/// Writes a file after the result has been printed, so that a failure costs only the file.
pub fn write_afterwards(path: Option<&PathBuf>, status: Status, text: impl FnOnce() -> String) -> Status {
    match path.map(|path| write(path, &text())) {
        Some(Err(failure)) => {
            output::diagnose(&failure.to_string());
            Status::BadInput
        }
        _ => status,
    }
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
    write_if(path, text.as_bytes(), || true).map(drop)
}

/// The same, unless `is_wanted` says no at the last moment, when the slow part is over. Says whether it wrote.
pub fn write_if(path: &Path, bytes: &[u8], is_wanted: impl FnOnce() -> bool) -> Result<bool, Failure> {
    replace(path, bytes, is_wanted).map_err(|error| {
        // The kind alone, because the full error names the temporary file.
        Failure::new(
            format!("cannot write it: {}", error.kind()),
            "choose a file in a folder that exists and is writable",
        )
        .in_file(path)
    })
}

fn replace(path: &Path, bytes: &[u8], is_wanted: impl FnOnce() -> bool) -> io::Result<bool> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        // A device or a pipe cannot be replaced.
        return fs::write(path, bytes).map(|()| true);
    }
    // Through a link to the file that it names, so that the link survives.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made as any new file is, since a temporary file would be readable by its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(bytes)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    if !is_wanted() {
        return Ok(false);
    }
    draft.persist(target).map(|_| true).map_err(|error| error.error)
}
