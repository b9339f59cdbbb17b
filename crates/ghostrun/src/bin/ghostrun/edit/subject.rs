//! What the editor was opened on. No request can name another file.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ghostrun_world::{decode, limits, read_any};
use serde_json::{Value, json};

use super::drafts::{Drafts, fingerprint};
use super::encoding::Encoding;
use super::routes::Asked;
use crate::arguments::{Edit, EditorFlags};
use crate::failure::Failure;
use crate::files;
use crate::levels::{self, Source};

/// JSON with none of these is something else, and is not opened to be written over.
const KEYS_OF_A_LEVEL: [&str; 5] = ["bounds", "player", "goal", "walls", "guards"];

pub struct Subject {
    source: PathBuf,
    kind: Kind,
    pub drafts: Drafts,
}

enum Kind {
    /// A level file, which need not exist yet, with its text when it last held a level.
    Own(Vec<u8>),
    Watched(Box<Watch>),
    /// No file, with the text that it began from, which may be empty.
    Loose(Vec<u8>),
}

/// Another editor's file, and the last level that it gave.
struct Watch {
    flags: EditorFlags,
    files: Vec<PathBuf>,
    stamp: String,
    text: Value,
    account: Value,
    error: Value,
}

impl Subject {
    pub fn open(Edit { level, editor, .. }: &Edit) -> Result<Self, Failure> {
        let source = level.clone().unwrap_or("untitled".into());
        let is_new = files::is_json(&source) && contents(&source).is_ok_and(|it| it.is_empty());
        let kind = match level {
            None => Kind::Loose(Vec::new()),
            Some(_)
                if is_new
                    && std::path::absolute(&source).is_ok_and(|it| it.parent().is_some_and(Path::is_dir)) =>
            {
                Kind::Own(Vec::new())
            }
            Some(_) => Kind::of(&source, editor).map_err(|it| it.or_in_file(&source))?,
        };
        if editor.has_any() && !matches!(kind, Kind::Watched(_)) {
            let problem = "--mapping, --level, --start, --goal and --trace are for reading an editor's file";
            return Err(Failure::new(problem, "leave them out, or name such a file"));
        }
        Ok(Self { drafts: Drafts::of(&source), source, kind })
    }

    pub fn greeting(&self) -> String {
        let name = files::name(&self.source);
        match self.kind {
            Kind::Own(_) => format!("Editing {name}."),
            Kind::Watched(_) => format!("Watching {name}, which is not changed."),
            Kind::Loose(_) => "No file is open, so saving downloads one.".into(),
        }
    }

    pub fn describe(&mut self) -> Value {
        let kind = match self.kind {
            Kind::Own(_) => "own",
            Kind::Watched(_) => "watched",
            Kind::Loose(_) => "loose",
        };
        let name = self.source.file_name().unwrap_or_default().to_string_lossy().into_owned();
        json!({"name": name, "kind": kind, "key": self.drafts.key, "drafts": self.drafts.read(), "news": self.news(None)})
    }

    /// The file's stamp, and unless that is the `known` one its last good text, with any error that keeps it from being read now.
    pub fn news(&mut self, known: Option<&str>) -> Value {
        if let Kind::Watched(watch) = &mut self.kind {
            watch.refresh(&self.source);
            let Watch { stamp, text, account, error, .. } = &**watch;
            let whole = || json!({"stamp": stamp, "text": text, "account": account, "failure": error});
            return if known == Some(stamp) { json!({"stamp": stamp}) } else { whole() };
        }
        let bytes = self.bytes();
        let stamp = bytes.as_ref().map_or("unreadable".into(), |it| fingerprint(it));
        if known == Some(&stamp) {
            return json!({"stamp": stamp});
        }
        let is_gone = bytes.as_ref().is_ok_and(Vec::is_empty);
        let failure = bytes.and_then(|it| if is_gone { Ok(()) } else { self.note(it) }).err();
        let text = Some(Encoding::split(self.last_good()).1).filter(|it| !it.is_empty());
        json!({"stamp": stamp, "text": text, "is_gone": is_gone, "failure": failure.map(|it| it.to_json())})
    }

    fn bytes(&self) -> Result<Vec<u8>, Failure> {
        match self.kind {
            Kind::Own(_) => contents(&self.source),
            _ => Ok(self.last_good().into()),
        }
    }

    fn last_good(&self) -> &[u8] {
        match &self.kind {
            Kind::Own(bytes) | Kind::Loose(bytes) => bytes,
            Kind::Watched(_) => &[],
        }
    }

    /// Takes `bytes` as the last good text, or says why they are not.
    fn note(&mut self, bytes: Vec<u8>) -> Result<(), Failure> {
        document(&bytes)?;
        if let Kind::Own(last_good) = &mut self.kind {
            *last_good = bytes;
        }
        Ok(())
    }

    /// Writes the request's text, unless the file holds something other than the version with the request's stamp.
    pub fn save(&mut self, asked: &Asked) -> Result<Value, Failure> {
        if !matches!(self.kind, Kind::Own(_)) {
            return Err(Failure::new("no level file is open for writing", "download a copy"));
        }
        let (text, known) = (asked.get::<String>("text")?, asked.get::<Option<String>>("stamp")?);
        // Replacing a file needs only the right to write in its folder.
        if self.source.metadata().is_ok_and(|it| it.permissions().readonly()) {
            return Err(Failure::new("the file is read-only", "make it writable, or download a copy"));
        }
        let before = self.bytes()?;
        if known != Some(fingerprint(&before)) && !before.is_empty() {
            return Ok(json!({"conflict": fingerprint(&before)}));
        }
        // A file that is gone or broken gets the encoding that it last had.
        let _ = self.note(before.clone());
        let bytes = Encoding::split(self.last_good()).0.encode(&text);
        if bytes.len() > limits::FILE_BYTES {
            let problem = "the level would be too large to open again";
            return Err(Failure::new(problem, "download it, or take something out"));
        }
        document(&bytes)?;
        if !files::write_if(&self.source, &bytes, || self.bytes().is_ok_and(|it| it == before))? {
            return Ok(json!({"conflict": fingerprint(&self.bytes()?)}));
        }
        let stamp = fingerprint(&bytes);
        self.kind = Kind::Own(bytes);
        Ok(json!({"stamp": stamp}))
    }
}

impl Kind {
    fn of(source: &Path, flags: &EditorFlags) -> Result<Self, Failure> {
        let read = Source::read(source)?;
        let opened = read.open(flags);
        let is_imported = opened.as_ref().map_or(read.as_editor_file().is_some(), |it| it.report.is_some());
        if is_imported && read.path.is_file() {
            let (flags, files) = (flags.clone(), opened?.files);
            let [text, account, error] = [const { Value::Null }; 3];
            return Ok(Self::Watched(
                Watch { flags, files, stamp: String::new(), text, account, error }.into(),
            ));
        } else if is_imported {
            return Ok(Self::Loose(opened?.level.def().to_json().into()));
        }
        let level = document(&read.bytes)?;
        if let Some(failure) =
            opened.err().filter(|_| KEYS_OF_A_LEVEL.iter().all(|it| level.get(it).is_none()))
        {
            return Err(failure);
        }
        Ok(if source.is_file() { Self::Own(read.bytes) } else { Self::Loose(read.bytes) })
    }
}

impl Watch {
    /// Their folders count too, since a mapping or a missing file may appear there.
    fn stamp_now(&self) -> String {
        let wholes = Vec::from_iter(self.files.iter().filter_map(|it| std::path::absolute(it).ok()));
        let watched = wholes.iter().flat_map(|it| it.ancestors().take(2));
        let marks = watched.map(|it| it.metadata().ok().map(|it| (it.len(), it.modified().ok())));
        fingerprint(format!("{:?}", Vec::from_iter(marks)).as_bytes())
    }

    fn refresh(&mut self, source: &Path) {
        // Taken before reading, so that a save during the read is seen next time.
        let stamp = self.stamp_now();
        if std::mem::replace(&mut self.stamp, stamp) == self.stamp {
            return;
        }
        match levels::open(source, &self.flags, None::<ghostrun::Bodies>) {
            Ok(opened) => {
                let warnings = opened.import_warnings();
                self.account =
                    json!({"text": opened.report.as_ref().map(|it| it.text()), "warnings": warnings});
                (self.text, self.error, self.files) =
                    (opened.level.def().to_json().into(), Value::Null, opened.files);
            }
            Err(failure) => {
                self.error = failure.to_json();
                let culprit = self.error["in_file"].as_str().map(PathBuf::from);
                self.files.extend(culprit.filter(|it| !self.files.contains(it)));
            }
        }
    }
}

/// Empty if there is no such file.
fn contents(path: &Path) -> Result<Vec<u8>, Failure> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Ok(found) if !found.is_file() => {
            Err(Failure::new("it is not a plain file", "name a level file").in_file(path))
        }
        _ => files::read(path).map_err(|it| it.in_file(path)),
    }
}

fn document(bytes: &[u8]) -> Result<Value, Failure> {
    let level = Some(read_any(&decode(bytes)?)?).filter(Value::is_object);
    level.ok_or_else(|| Failure::new("it holds no JSON object", "name a level file"))
}
