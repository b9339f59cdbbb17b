//! Finding and reading the files that a level refers to.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ghostrun_world::text::printable;
use ghostrun_world::{InputError, decode_any_size};

use crate::limits;

/// Reads files, and remembers which, so that none of them is written over.
#[derive(Default)]
pub struct Sources {
    pub read: Vec<PathBuf>,
}

impl Sources {
    /// `what` is the kind of file, such as "tileset".
    pub fn bytes(&mut self, what: &str, path: &Path) -> Result<Vec<u8>, InputError> {
        let name = printable(&path.display().to_string());
        // Anything but a plain file could keep the reader waiting for ever.
        if !path.is_file() {
            let help = format!("put the {what} there, or import the level from where its project keeps it");
            return Err(InputError::new(format!("the {what} {name} is missing"), help));
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| {
                InputError::new(format!("cannot read the {what} {name}: {error}"), "check its permissions")
            })?;
        self.read.push(path.into());
        Ok(bytes)
    }

    pub fn text(&mut self, what: &str, path: &Path) -> Result<String, InputError> {
        text_of(&self.bytes(what, path)?).map_err(|error| error.in_file(path))
    }
}

pub fn text_of(bytes: &[u8]) -> Result<String, InputError> {
    limits::check(bytes.len(), limits::MAX_FILE_BYTES, "bytes")?;
    decode_any_size(bytes)
}

pub fn json_of(text: &str) -> Result<serde_json::Value, InputError> {
    serde_json::from_str(text).map_err(|error| {
        let line_start: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        damaged(format!("this is not valid JSON: {cause}"))
            .placed(text, line_start + error.column().saturating_sub(1))
    })
}

/// For what no editor would have written.
pub fn damaged(problem: impl AsRef<str>) -> InputError {
    InputError::new(printable(problem.as_ref()), "open the file in its editor, and save it again")
}

/// `path` as `file` means it. Editors on Windows sometimes write backslashes.
pub fn beside(file: &Path, path: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(path.replace('\\', "/"))
}

/// The folder of `file` and those above it, as far as the root of its repository.
pub fn folders_above(file: &Path) -> Vec<PathBuf> {
    let own = file.parent().unwrap_or(Path::new(""));
    let whole = Path::new(".").join(own).canonicalize().unwrap_or_default();
    let is_root = |folder: &Path| folder.join(".git").exists();
    let count = whole.ancestors().position(is_root).map_or(usize::MAX, |root| root + 1);
    // As the user wrote them while that leads to the same place, since messages show them.
    let mut written = own.ancestors();
    let shown = |folder: &Path| {
        let is_same = |it: &&Path| Path::new(".").join(it).canonicalize().is_ok_and(|it| it == folder);
        written.next().filter(is_same).unwrap_or(folder).to_owned()
    };
    whole.ancestors().take(count).map(shown).collect()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The files that are being read, each on behalf of the one before.
#[derive(Default)]
pub struct Chain(Vec<PathBuf>);

impl Chain {
    pub fn enter(&mut self, path: &Path) -> Result<(), InputError> {
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        if let Some(first) = self.0.iter().position(|it| *it == path) {
            let names: Vec<_> =
                self.0[first..].iter().chain([&path]).map(|it| printable(&file_name(it))).collect();
            let problem = format!("these files hold each other in a cycle: {}", names.join(" → "));
            return Err(InputError::new(problem, "remove one of the references"));
        }
        self.0.push(path);
        limits::check(self.0.len(), limits::DEPTH, "files within files")
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }
}
