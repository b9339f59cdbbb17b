//! Finds and reads the files that a level refers to, such as tilesets and prefabs.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ghostrun_world::text::printable;
use ghostrun_world::{InputError, decode_any_size};

use crate::limits;

/// Reads files and remembers their paths, so that the caller can avoid overwriting any of them.
#[derive(Default)]
pub struct Sources {
    pub read: Vec<PathBuf>,
}

impl Sources {
    /// Reads a file. `what` names the kind of file for messages, such as "tileset".
    pub fn bytes(&mut self, what: &str, path: &Path) -> Result<Vec<u8>, InputError> {
        let name = printable(&path.display().to_string());
        // Reading a pipe or a device could block for ever.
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

/// Decodes a file, under the import's own size limit.
pub fn text_of(bytes: &[u8]) -> Result<String, InputError> {
    limits::check(bytes.len(), limits::MAX_FILE_BYTES, "bytes")?;
    decode_any_size(bytes)
}

/// Parses strict JSON. An error has its line and column.
pub fn json_of(text: &str) -> Result<serde_json::Value, InputError> {
    serde_json::from_str(text).map_err(|error| {
        let line_start: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        malformed(format!("this is not valid JSON: {cause}"))
            .at_offset(text, line_start + error.column().saturating_sub(1))
    })
}

/// The error for contents that no editor would have written.
pub fn malformed(problem: impl AsRef<str>) -> InputError {
    InputError::new(printable(problem.as_ref()), "open the file in its editor, and save it again")
}

/// Resolves `path`, which is written in `file` and is relative to it. Editors on Windows sometimes write
/// backslashes.
pub fn relative_to(file: &Path, path: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(path.replace('\\', "/"))
}

/// The folder of `file` and its ancestors, nearest first, up to the root of its Git repository.
pub fn folders_above(file: &Path) -> Vec<PathBuf> {
    let parent = file.parent().unwrap_or(Path::new(""));
    let canonical = Path::new(".").join(parent).canonicalize().unwrap_or_default();
    let is_root = |folder: &Path| folder.join(".git").exists();
    let count = canonical.ancestors().position(is_root).map_or(usize::MAX, |root| root + 1);
    // Messages show these paths, so keep the user's spelling wherever it leads to the same folder.
    let mut written = parent.ancestors();
    let shown = |folder: &Path| {
        let is_same = |candidate: &&Path| {
            Path::new(".").join(candidate).canonicalize().is_ok_and(|resolved| resolved == folder)
        };
        written.next().filter(is_same).unwrap_or(folder).to_owned()
    };
    canonical.ancestors().take(count).map(shown).collect()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|extension| extensions.iter().any(|listed| extension == *listed))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The files that are being read, each referred to by the one before. It detects cycles of references.
#[derive(Default)]
pub struct FileStack(Vec<PathBuf>);

impl FileStack {
    /// Pushes `path`. It is an error if the path is on the stack already, or the stack is too deep.
    pub fn enter(&mut self, path: &Path) -> Result<(), InputError> {
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        if let Some(first) = self.0.iter().position(|open| *open == path) {
            let names: Vec<_> =
                self.0[first..].iter().chain([&path]).map(|file| printable(&file_name(file))).collect();
            let problem = format!("these files hold each other in a cycle: {}", names.join(" → "));
            return Err(InputError::new(problem, "remove one of the references"));
        }
        self.0.push(path);
        limits::check(self.0.len(), limits::MAX_DEPTH, "files within files")
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }
}
