//! Opens the level that a command line names: a level file, a built-in example or an editor's file.

use std::path::{Path, PathBuf};

use ghostrun::import::{self, Editor, EditorFile, Report};
use ghostrun::{Bodies, Certificate, Level, Warning, warnings};
use serde_json::{Value, json};

use crate::arguments::EditorFlags;
use crate::failure::Failure;
use crate::{examples, files, output};

/// Separates a file from the name of one of its levels, as in `game.ldtk#Cellar`.
const LEVEL_SEPARATOR: char = '#';

/// A level, and where it came from.
pub struct Opened {
    pub level: Level,
    /// The import's report, or `None` for a level file.
    pub report: Option<Report>,
    /// Every file that the level was read from. No output may overwrite one of them.
    pub files: Vec<PathBuf>,
}

/// A file that a command line names, read but not yet parsed.
pub struct Source {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The part after `#` in `FILE#LEVEL`.
    level: Option<String>,
}

impl Source {
    pub fn read(source: &Path) -> Result<Self, Failure> {
        if let Some(name) = source.to_str().and_then(|name| name.strip_prefix(examples::PREFIX)) {
            return Ok(Self { path: source.into(), bytes: examples::text(name)?.into(), level: None });
        }
        let (path, level) = split_source(source);
        Ok(Self { bytes: files::read_up_to(&path, import::MAX_FILE_BYTES)?, path, level })
    }

    /// The source as an editor's file, or `None` if neither its name nor its contents are an editor's.
    pub fn as_editor_file(&self) -> Option<EditorFile<'_>> {
        EditorFile::detect(&self.path, &self.bytes)
    }

    /// The import options that `flags` give. A level named by `FILE#LEVEL` overrides `--level`.
    pub fn options(&self, flags: &EditorFlags) -> import::Options {
        let mut options = flags.options();
        options.level = self.level.clone().or(options.level);
        options
    }

    /// Parses the source as a level file, or else imports it.
    pub fn open(&self, flags: &EditorFlags) -> Result<Opened, Failure> {
        // Try it as a level file first, so that a valid level file is parsed only once.
        let parsed = Level::from_json(&self.bytes);
        if parsed.is_err() && Certificate::is_in(&self.bytes) {
            let help = "to check it, name its level first: ghostrun verify LEVEL CERTIFICATE";
            return Err(Failure::new("this is a certificate, not a level", help));
        }
        let Some(file) = parsed.is_err().then(|| self.as_editor_file()).flatten() else {
            let level = parsed?;
            if flags.has_any() || self.level.is_some() {
                let problem = "this is a level already, so --mapping, --level, --start, --goal and --trace do not apply to it";
                return Err(Failure::new(problem, "leave them out, or name the editor's own file"));
            }
            return Ok(Opened { level, report: None, files: vec![self.path.clone()] });
        };
        Ok(Opened::imported(&self.path, file.import(&self.options(flags))?))
    }
}

/// Splits `FILE#LEVEL` into the file and the level's name. A file whose own name has a `#` is left whole.
pub fn split_source(source: &Path) -> (PathBuf, Option<String>) {
    let parts = source.to_str().and_then(|text| text.rsplit_once(LEVEL_SEPARATOR));
    let parts = parts.filter(|(file, _)| !source.exists() && Path::new(file).is_file());
    parts.map_or((source.into(), None), |(file, level)| (file.into(), Some(level.into())))
}

/// Reads and opens `source`. `bodies` replaces the level's rule for bodies.
pub fn open(
    source: &Path,
    flags: &EditorFlags,
    bodies: Option<impl Into<Bodies>>,
) -> Result<Opened, Failure> {
    let open = || {
        let opened = Source::read(source)?.open(flags)?;
        Ok(Opened { level: opened.level.with_bodies(bodies.map(Into::into))?, ..opened })
    };
    open().map_err(|failure: Failure| failure.in_file(source))
}

/// Like [`open`], and prints the import's summary and warnings. It is for a command that prints no warnings itself.
/// `with_doubts` is as for [`Opened::warn`].
pub fn open_and_tell(
    source: &Path,
    flags: &EditorFlags,
    bodies: Option<impl Into<Bodies>>,
    with_doubts: bool,
) -> Result<Level, Failure> {
    let opened = open(source, flags, bodies)?;
    opened.tell();
    opened.warn(source, &opened.import_warnings(), with_doubts);
    Ok(opened.level)
}

/// Returns `sources`, with each project of several levels replaced by a `FILE#LEVEL` for each of them, unless
/// `--level` picks one.
pub fn each_level(sources: &[PathBuf], flags: &EditorFlags) -> Vec<PathBuf> {
    let names = |source: &PathBuf| {
        // Only a regular file is read here, because a pipe could not be read a second time.
        let may_hold_several = flags.level.is_none()
            && source.is_file()
            && Editor::from_extension(source).is_some_and(Editor::can_hold_several_levels);
        if !may_hold_several {
            return None;
        }
        let names = Source::read(source).ok()?.as_editor_file()?.level_names().ok()?;
        Some(names).filter(|names| names.len() > 1)
    };
    let levels = |source: &PathBuf| {
        let level = |name: &String| format!("{}{LEVEL_SEPARATOR}{name}", source.display()).into();
        names(source).map_or(vec![source.clone()], |names| names.iter().map(level).collect())
    };
    sources.iter().flat_map(levels).collect()
}

impl Opened {
    /// The level that was imported or captured from the file at `path`.
    pub fn imported(path: &Path, import: import::Import) -> Self {
        Self {
            level: import.level,
            report: Some(import.report),
            files: [vec![path.into()], import.sources].concat(),
        }
    }

    pub fn import_warnings(&self) -> Vec<Warning> {
        self.report.iter().flat_map(Report::warnings).map(|message| Warning::new("import", message)).collect()
    }

    /// The import's warnings, and then the level's own.
    pub fn warnings(&self) -> Vec<Warning> {
        [self.import_warnings(), warnings(&self.level)].concat()
    }

    /// Those of `warnings` that do not repeat a doubt.
    pub fn without_doubts(&self, warnings: &[Warning]) -> Vec<Warning> {
        let doubts = self.report.as_ref().map_or(&[][..], Report::doubts);
        let is_a_doubt = |warning: &Warning| doubts.iter().any(|doubt| doubt.message == warning.message);
        warnings.iter().filter(|warning| !is_a_doubt(warning)).cloned().collect()
    }

    /// Prints `warnings` to standard error. The doubts belong beside the verdict, so `with_doubts` is only for a
    /// command whose standard output is a document, such as JSON.
    pub fn warn(&self, source: &Path, warnings: &[Warning], with_doubts: bool) {
        output::warn_all(source, &self.without_doubts(warnings));
        if with_doubts {
            output::warn_of_doubts(source, &self.level.doubts());
        }
    }

    /// Prints a summary of the import to standard error.
    pub fn tell(&self) {
        self.report.iter().for_each(|report| output::diagnose(&report.summary()));
    }

    /// Adds the import's report to a JSON result, under `import`.
    pub fn tell_in(&self, result: &mut Value) {
        self.report.iter().for_each(|report| result["import"] = json!(report));
    }
}
