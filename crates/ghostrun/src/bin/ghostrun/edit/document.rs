//! The document that the editor was opened on: reading it, noticing when it changes on disk, and saving it. No
//! request can name another file.
//!
//! A *stamp* here is a fingerprint of one version of the document. The page sends back the stamp of the version that
//! it has, so that a save never overwrites a version that the page has not seen.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ghostrun::level::limits;
use ghostrun::text::{decode, parse_json};
use serde_json::{Value, json};

use super::drafts::{Drafts, fingerprint};
use super::encoding::Encoding;
use super::request::Request;
use crate::arguments::{Edit, EditorFlags};
use crate::failure::Failure;
use crate::files;
use crate::levels::{self, Source};

/// A JSON file with none of these keys is not a level. The editor refuses it, so that a save cannot destroy it.
const LEVEL_KEYS: [&str; 5] = ["bounds", "player", "goal", "walls", "guards"];

pub struct Document {
    source: PathBuf,
    kind: Kind,
    pub drafts: Drafts,
}

enum Kind {
    /// A level file that the editor saves to, which need not exist yet. The bytes are its last contents that parsed.
    LevelFile(Vec<u8>),
    /// Another editor's file, which is imported whenever it changes and is never written.
    Watched(Box<Watch>),
    /// A level with no file to save to, such as a built-in one. The bytes are its text, and may be empty.
    NoFile(Vec<u8>),
}

/// Another editor's file, and the last level that it gave.
struct Watch {
    flags: EditorFlags,
    /// Every file that the import reads.
    files: Vec<PathBuf>,
    /// The value of [`Watch::stamp_now`] at the last import.
    stamp: String,
    /// The text of the last level that was imported, or null.
    text: Value,
    /// The report and the warnings of that import, or null.
    account: Value,
    /// Why the latest import failed, or null.
    error: Value,
}

impl Document {
    /// Opens what the command line names.
    pub fn open(Edit { level, editor, .. }: &Edit) -> Result<Self, Failure> {
        let source = level.clone().unwrap_or("untitled".into());
        let kind = match level {
            None => Kind::NoFile(Vec::new()),
            Some(_) if is_new_level_file(&source) => Kind::LevelFile(Vec::new()),
            Some(_) => Kind::of(&source, editor).map_err(|failure| failure.or_in_file(&source))?,
        };
        if editor.has_any() && !matches!(kind, Kind::Watched(_)) {
            let problem = "--mapping, --level, --start, --goal and --trace are for reading an editor's file";
            return Err(Failure::new(problem, "leave them out, or name such a file"));
        }
        Ok(Self { drafts: Drafts::of(&source), source, kind })
    }

    /// A sentence for the terminal that says what is open.
    pub fn greeting(&self) -> String {
        let name = files::name(&self.source);
        match self.kind {
            Kind::LevelFile(_) => format!("Editing {name}."),
            Kind::Watched(_) => format!("Watching {name}, which is not changed."),
            Kind::NoFile(_) => "No file is open, so saving downloads one.".into(),
        }
    }

    /// What the page needs to know about the document when it loads.
    pub fn describe(&mut self) -> Value {
        let kind = match self.kind {
            Kind::LevelFile(_) => "own",
            Kind::Watched(_) => "watched",
            Kind::NoFile(_) => "loose",
        };
        let name = self.source.file_name().unwrap_or_default().to_string_lossy().into_owned();
        json!({"name": name, "kind": kind, "key": self.drafts.key, "drafts": self.drafts.read(), "news": self.poll(None)})
    }

    /// Returns the document's stamp. If that differs from the page's `known` stamp, the result also has the last
    /// text that parsed, and any failure to read the file as it is now.
    pub fn poll(&mut self, known: Option<&str>) -> Value {
        if let Kind::Watched(watch) = &mut self.kind {
            watch.refresh(&self.source);
            let Watch { stamp, text, account, error, .. } = &**watch;
            let whole = || json!({"stamp": stamp, "text": text, "account": account, "failure": error});
            return if known == Some(stamp) { json!({"stamp": stamp}) } else { whole() };
        }
        let bytes = self.bytes();
        let stamp = bytes.as_ref().map_or("unreadable".into(), |bytes| fingerprint(bytes));
        if known == Some(&stamp) {
            return json!({"stamp": stamp});
        }
        let is_gone = bytes.as_ref().is_ok_and(Vec::is_empty);
        let failure = bytes.and_then(|bytes| if is_gone { Ok(()) } else { self.remember(bytes) }).err();
        let text = Some(Encoding::split(self.last_good()).1).filter(|text| !text.is_empty());
        json!({"stamp": stamp, "text": text, "is_gone": is_gone, "failure": failure.map(|failure| failure.to_json())})
    }

    /// The document's contents as they are now.
    fn bytes(&self) -> Result<Vec<u8>, Failure> {
        match self.kind {
            Kind::LevelFile(_) => contents(&self.source),
            _ => Ok(self.last_good().into()),
        }
    }

    /// The document's last contents that parsed as a JSON object.
    fn last_good(&self) -> &[u8] {
        match &self.kind {
            Kind::LevelFile(bytes) | Kind::NoFile(bytes) => bytes,
            Kind::Watched(_) => &[],
        }
    }

    /// Keeps `bytes` as the last good contents. Fails if they do not parse as a JSON object.
    fn remember(&mut self, bytes: Vec<u8>) -> Result<(), Failure> {
        parse_object(&bytes)?;
        if let Kind::LevelFile(last_good) = &mut self.kind {
            *last_good = bytes;
        }
        Ok(())
    }

    /// Writes the request's text, and returns the new `stamp`. If the file no longer has the request's stamp, nothing
    /// is written, and the result has the file's stamp as `conflict`.
    pub fn save(&mut self, request: &Request) -> Result<Value, Failure> {
        if !matches!(self.kind, Kind::LevelFile(_)) {
            return Err(Failure::new("no level file is open for writing", "download a copy"));
        }
        let text: String = request.get("text")?;
        let known: Option<String> = request.get("stamp")?;
        // Replacing a file needs only the right to write in its folder, so the system would not refuse this.
        if self.source.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(Failure::new("the file is read-only", "make it writable, or download a copy"));
        }
        let before = self.bytes()?;
        if known != Some(fingerprint(&before)) && !before.is_empty() {
            return Ok(json!({"conflict": fingerprint(&before)}));
        }
        // A file that is gone or broken gets the encoding that it last had.
        let _ = self.remember(before.clone());
        let bytes = Encoding::split(self.last_good()).0.encode(&text);
        if bytes.len() > limits::FILE_BYTES {
            let problem = "the level would be too large to open again";
            return Err(Failure::new(problem, "download it, or take something out"));
        }
        parse_object(&bytes)?;
        if !files::write_if(&self.source, &bytes, || self.bytes().is_ok_and(|now| now == before))? {
            return Ok(json!({"conflict": fingerprint(&self.bytes()?)}));
        }
        let stamp = fingerprint(&bytes);
        self.kind = Kind::LevelFile(bytes);
        Ok(json!({"stamp": stamp}))
    }
}

impl Kind {
    /// Reads `source`, and decides how the editor treats it.
    fn of(source: &Path, flags: &EditorFlags) -> Result<Self, Failure> {
        let read = Source::read(source)?;
        let opened = read.open(flags);
        let is_imported =
            opened.as_ref().map_or(read.as_editor_file().is_some(), |opened| opened.report.is_some());
        if is_imported && read.path.is_file() {
            let watch = Watch {
                flags: flags.clone(),
                files: opened?.files,
                stamp: String::new(),
                text: Value::Null,
                account: Value::Null,
                error: Value::Null,
            };
            return Ok(Self::Watched(watch.into()));
        } else if is_imported {
            return Ok(Self::NoFile(opened?.level.def().to_json().into()));
        }
        let level = parse_object(&read.bytes)?;
        // An invalid level may be opened, so that the user can mend it.
        let looks_like_a_level = LEVEL_KEYS.iter().any(|key| level.get(key).is_some());
        if !looks_like_a_level && let Err(failure) = opened {
            return Err(failure);
        }
        Ok(if source.is_file() { Self::LevelFile(read.bytes) } else { Self::NoFile(read.bytes) })
    }
}

impl Watch {
    /// A fingerprint of the size and the modification time of each watched file. Each file's folder counts too,
    /// because a mapping or a missing file may appear there.
    fn stamp_now(&self) -> String {
        let files = Vec::from_iter(self.files.iter().filter_map(|file| std::path::absolute(file).ok()));
        let files_and_folders = files.iter().flat_map(|file| file.ancestors().take(2));
        let states = files_and_folders
            .map(|path| path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok())));
        fingerprint(format!("{:?}", Vec::from_iter(states)).as_bytes())
    }

    /// Imports the file again if it, or a file that it uses, has changed.
    fn refresh(&mut self, source: &Path) {
        // Take the stamp before reading, so that a save during the read is seen next time.
        let stamp = self.stamp_now();
        if std::mem::replace(&mut self.stamp, stamp) == self.stamp {
            return;
        }
        match levels::open(source, &self.flags, None::<ghostrun::Bodies>) {
            Ok(opened) => {
                // The doubts reach the page with the verdict, because they are in the level.
                let warnings = opened.without_doubts(&opened.import_warnings());
                self.account =
                    json!({"text": opened.report.as_ref().map(|report| report.text()), "warnings": warnings});
                self.text = opened.level.def().to_json().into();
                self.error = Value::Null;
                self.files = opened.files;
            }
            Err(failure) => {
                self.error = failure.to_json();
                // Watch the file at fault too, so that mending it triggers another import.
                let culprit = self.error["in_file"].as_str().map(PathBuf::from);
                self.files.extend(culprit.filter(|file| !self.files.contains(file)));
            }
        }
    }
}

/// Whether `path` names a JSON file that is empty or does not exist yet, in a folder that exists.
fn is_new_level_file(path: &Path) -> bool {
    files::is_json(path)
        && contents(path).is_ok_and(|bytes| bytes.is_empty())
        && std::path::absolute(path).is_ok_and(|path| path.parent().is_some_and(Path::is_dir))
}

/// The bytes of a file, which are empty if there is no such file.
fn contents(path: &Path) -> Result<Vec<u8>, Failure> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Ok(found) if !found.is_file() => {
            Err(Failure::new("it is not a plain file", "name a level file").in_file(path))
        }
        _ => files::read(path).map_err(|failure| failure.in_file(path)),
    }
}

/// Parses a file that must hold a JSON object, which need not be a valid level.
fn parse_object(bytes: &[u8]) -> Result<Value, Failure> {
    let level = Some(parse_json(&decode(bytes)?)?).filter(Value::is_object);
    level.ok_or_else(|| Failure::new("it holds no JSON object", "name a level file"))
}
