//! Opening the level that a command line names, whether it is ghostrun's own, built in or an editor's.

use std::path::{Path, PathBuf};

use ghostrun::{Bodies, Level, Warning, warnings};
use ghostrun_import::{Editor, File, Report};
use serde_json::{Value, json};

use crate::arguments::EditorFlags;
use crate::failure::Failure;
use crate::{examples, files, output};

/// Between a file and one of its levels, as in `game.ldtk#Cellar`.
const LEVEL_MARK: char = '#';

pub struct Opened {
    pub level: Level,
    /// If it was imported.
    pub report: Option<Report>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
}

/// A file that has been read, and the level in it that is meant.
pub struct Source {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    level: Option<String>,
}

impl Source {
    pub fn read(source: &Path) -> Result<Self, Failure> {
        if let Some(name) = source.to_str().and_then(|name| name.strip_prefix(examples::PREFIX)) {
            return Ok(Self { path: source.into(), bytes: examples::text(name)?.into(), level: None });
        }
        let (path, level) = split_source(source);
        Ok(Self { bytes: files::read_up_to(&path, ghostrun_import::FILE_BYTES)?, path, level })
    }

    pub fn as_editors(&self) -> Option<File<'_>> {
        let editor = Editor::by_name(&self.path).or_else(|| Editor::by_contents(&self.bytes))?;
        Some(File { editor, path: &self.path, bytes: &self.bytes })
    }

    pub fn options(&self, flags: &EditorFlags) -> ghostrun_import::Options {
        let EditorFlags { mapping, level, start, goal, trace: traces } = flags.clone();
        ghostrun_import::Options {
            mapping,
            level: self.level.clone().or(level),
            start,
            goal,
            traces,
            ..Default::default()
        }
    }

    pub fn open(&self, flags: &EditorFlags) -> Result<Opened, Failure> {
        let mut files = vec![self.path.clone()];
        // A level of ghostrun's own is not held up by being looked over.
        let own = Level::from_json(&self.bytes);
        let Some(file) = own.is_err().then(|| self.as_editors()).flatten() else {
            let level = own?;
            if flags.has_any() || self.level.is_some() {
                let problem = "this is a level already, so --mapping, --level, --start, --goal and --trace do not apply to it";
                return Err(Failure::new(problem, "leave them out, or name the editor's own file"));
            }
            return Ok(Opened { level, report: None, files });
        };
        let import = file.import(&self.options(flags))?;
        files.extend(import.sources);
        Ok(Opened { level: import.level, report: Some(import.report), files })
    }
}

/// The file that `source` names, and the level in it if one is picked.
pub fn split_source(source: &Path) -> (PathBuf, Option<String>) {
    let parts = source.to_str().and_then(|it| it.rsplit_once(LEVEL_MARK));
    let parts = parts.filter(|(file, _)| !source.exists() && Path::new(file).is_file());
    parts.map_or((source.into(), None), |(file, level)| (file.into(), Some(level.into())))
}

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

/// For a command that shows no warnings of its own.
pub fn open_and_tell(
    source: &Path,
    flags: &EditorFlags,
    bodies: Option<impl Into<Bodies>>,
) -> Result<Level, Failure> {
    let opened = open(source, flags, bodies)?;
    opened.tell();
    output::warn_all(source, &opened.import_warnings());
    Ok(opened.level)
}

/// With each LDtk project of several levels replaced by its levels, unless one is picked.
pub fn each_level(sources: &[PathBuf], flags: &EditorFlags) -> Vec<PathBuf> {
    let names = |source: &PathBuf| {
        // Only a file that can be read again may be looked into.
        let may_hold_several =
            flags.level.is_none() && source.is_file() && Editor::by_name(source) == Some(Editor::Ldtk);
        let names =
            Source::read(may_hold_several.then_some(source)?).ok()?.as_editors()?.level_names().ok()?;
        Some(names).filter(|names| names.len() > 1)
    };
    let levels = |source: &PathBuf| {
        let level = |name: &String| format!("{}{LEVEL_MARK}{name}", source.display()).into();
        names(source).map_or(vec![source.clone()], |names| names.iter().map(level).collect())
    };
    sources.iter().flat_map(levels).collect()
}

impl Opened {
    pub fn import_warnings(&self) -> Vec<Warning> {
        self.report.iter().flat_map(|it| &it.warnings).map(|it| Warning::new("import", it)).collect()
    }

    pub fn warnings(&self) -> Vec<Warning> {
        [self.import_warnings(), warnings(&self.level)].concat()
    }

    /// Says on standard error what an import used, defaulted and ignored.
    pub fn tell(&self) {
        self.report.iter().for_each(|report| output::diagnose(&report.text(false)));
    }

    /// Adds the same to a JSON result.
    pub fn tell_in(&self, result: &mut Value) {
        self.report.iter().for_each(|report| result["import"] = json!(report));
    }
}
