//! The one rule for every file that a command writes: it may take the place of nothing, of an empty file,
//! or of earlier output of the same kind that has not been edited. Anything else needs `--force`.
//!
//! A command claims all of its [`Destination`]s before it does its work, so a refusal costs no time and
//! leaves no result half written.

mod kind;
mod stamp;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use same_file::{Handle, is_same_file};

pub use kind::Kind;

use crate::arguments::Overwrite;
use crate::failure::Failure;
use crate::{Status, files, output};

/// The files that one command reads, and those that it has claimed so far.
pub struct Claims {
    force: bool,
    inputs: Vec<PathBuf>,
    /// The canonical paths of the outputs so far.
    claimed: HashSet<PathBuf>,
}

/// A place where a command may write one kind of output.
pub struct Destination {
    pub path: PathBuf,
    pub kind: Kind,
    force: bool,
    sink: Sink,
}

/// What a destination's path leads to.
#[derive(PartialEq)]
enum Sink {
    /// An ordinary file, which may not exist yet.
    File,
    /// A device or a pipe, which holds nothing that could be lost.
    Stream,
    /// The file to which the shell has redirected standard output. Replacing it would lose what was printed.
    StandardOutput,
    /// The file to which the shell has redirected standard error.
    StandardError,
}

impl Claims {
    /// `inputs` are the files that the command reads, which no output may replace.
    pub fn new<'a>(Overwrite { force }: Overwrite, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let inputs = inputs.into_iter().map(|input| crate::levels::split_source(input).0);
        // Opening a pipe to compare it could wait for ever.
        Self { force, inputs: inputs.filter(|input| input.is_file()).collect(), claimed: HashSet::new() }
    }

    /// Calls [`Self::claim`] if the flag for the output was given.
    pub fn optional(&mut self, path: Option<&PathBuf>, kind: Kind) -> Result<Option<Destination>, Failure> {
        path.map(|path| self.claim(path, kind)).transpose()
    }

    /// Reserves `path` for output of this `kind`. Fails if writing there could lose an input, another output or a
    /// file of the user's.
    pub fn claim(&mut self, path: &Path, kind: Kind) -> Result<Destination, Failure> {
        let destination = Destination { path: path.into(), kind, force: self.force, sink: Sink::of(path) };
        let refusal = |problem: &str, help: &str| Err(Failure::new(problem, help).in_file(path));
        if path.is_dir() {
            return refusal("it is a folder", "name a file");
        }
        if path.is_file() && self.inputs.iter().any(|input| is_same_file(input, path).unwrap_or(false)) {
            let help = "name another file, since not even --force replaces an input";
            return refusal("the command reads this file, and would write in its place", help);
        }
        if destination.is_a_file() && !self.claimed.insert(files::resolved(path)) {
            return refusal("two of the command's outputs would go to this file", "give each its own name");
        }
        destination.check_contents()?;
        if !self.force && !kind.suits_name(path) {
            let help = format!("give it the ending .{}, or add --force", kind.extension());
            return refusal(&format!("this is the name of another kind of file than {kind}"), &help);
        }
        Ok(destination)
    }
}

impl Sink {
    fn of(path: &Path) -> Self {
        let leads_to = |stream: std::io::Result<Handle>| {
            stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
        };
        match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => Self::Stream,
            _ if leads_to(Handle::stdout()) => Self::StandardOutput,
            _ if leads_to(Handle::stderr()) => Self::StandardError,
            _ => Self::File,
        }
    }
}

impl Destination {
    /// Whether the destination is an ordinary file, beside which other files can be put.
    pub fn is_a_file(&self) -> bool {
        self.sink == Sink::File
    }

    /// Fails now, and not after long work, if no file can be made in the destination's folder.
    pub fn check_folder(&self) -> Result<(), Failure> {
        if self.is_a_file() { files::check_writable(&self.path) } else { Ok(()) }
    }

    /// Stamps `text` and writes it. Fails if the user has put a file of their own there since the claim.
    pub fn write(&self, text: &str) -> Result<(), Failure> {
        self.check_contents()?;
        let text = self.kind.stamped(text);
        match self.sink {
            Sink::File | Sink::Stream => files::write(&self.path, &text),
            Sink::StandardOutput => output::print(&text),
            Sink::StandardError => {
                output::diagnose(text.trim_end());
                Ok(())
            }
        }
    }

    /// Fails if the destination holds something that must not be replaced without `--force`.
    fn check_contents(&self) -> Result<(), Failure> {
        if self.force || !self.is_a_file() || !self.path.exists() {
            return Ok(());
        }
        let kind = self.kind;
        let problem = match fs::File::open(&self.path).and_then(files::read_text) {
            Ok(Some(text)) if text.trim().is_empty() || kind.is_unedited(&text) => return Ok(()),
            Ok(Some(text)) if kind.has_stamp(&text) => "it has been edited since ghostrun wrote it".into(),
            Ok(_) => format!("it already exists, and is not marked as {kind} that ghostrun wrote"),
            Err(error) => format!("it already exists, and cannot be read: {}", error.kind()),
        };
        Err(Failure::new(problem, "write somewhere else, or add --force to replace it").in_file(&self.path))
    }
}

/// Writes an optional file after the result has been printed, so that a failure costs only the file. Returns
/// `status`, or `BadInput` if the file could not be written.
pub fn write_afterwards(to: Option<Destination>, status: Status, text: impl FnOnce() -> String) -> Status {
    match to.map(|destination| destination.write(&text())) {
        Some(Err(failure)) => {
            output::diagnose(&failure.to_string());
            Status::BadInput
        }
        _ => status,
    }
}
