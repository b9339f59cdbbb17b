//! The entry point of an import: reads the scene and the mapping, and builds a level from them.

use std::fmt;
use std::path::Path;

use ghostrun_world::InputError;

use crate::build::{Builder, Built, fit};
use crate::mapping::{LevelNames, Mapping};
use crate::scene::Scene;
use crate::source::{Sources, text_of};
use crate::suggest::suggest;
use crate::{Editor, Import, Options, Report, read};

/// A suggested mapping is drafted from at most this many levels of a project.
const MAX_LEVELS_SURVEYED: usize = 20;

/// The contents of a file that a level editor saved, and where that file is.
#[derive(Clone, Copy)]
pub struct EditorFile<'a> {
    editor: Editor,
    path: &'a Path,
    bytes: &'a [u8],
}

impl<'a> EditorFile<'a> {
    /// Takes `bytes` for a file of `editor`. The file at `path` is not opened and need not exist. The path names
    /// the level, and is where the search for a mapping and for the files that it refers to begins.
    pub fn new(editor: Editor, path: &'a Path, bytes: &'a [u8]) -> Self {
        Self { editor, path, bytes }
    }

    /// Like [`new`](Self::new), but tells the editor from the extension of `path`, or else from `bytes`.
    ///
    /// Returns `None` for any other kind of file, such as one of ghostrun's own level files.
    pub fn detect(path: &'a Path, bytes: &'a [u8]) -> Option<Self> {
        let editor = Editor::from_extension(path).or_else(|| Editor::from_contents(bytes))?;
        Some(Self::new(editor, path, bytes))
    }

    /// The editor that saved the file.
    pub fn editor(&self) -> Editor {
        self.editor
    }

    /// The names that [`Options::level`] can take. The list is empty unless the editor's files
    /// [can hold several levels](Editor::can_hold_several_levels).
    ///
    /// # Errors
    ///
    /// The file is too large, or is not valid JSON.
    pub fn level_names(&self) -> Result<Vec<String>, InputError> {
        if self.editor.can_hold_several_levels() {
            read::level_names(&text_of(self.bytes)?)
        } else {
            Ok(Vec::new())
        }
    }

    /// Makes a level from the file.
    ///
    /// # Errors
    ///
    /// - The file, its mapping, a trace or a file that it needs is missing, malformed or past a size limit.
    /// - The file holds several levels, and [`Options::level`] names none of them.
    /// - The verdict could depend on something that cannot be read, such as a mesh collider.
    /// - The result is not a valid level, for example because it has no start or no goal.
    pub fn import(&self, options: &Options) -> Result<Import, InputError> {
        let mut sources = Sources::default();
        let (scene, mapping, report) = self.load(options, &mut sources)?;
        Built::new(&scene, &mapping, options, report)?.finish(&mapping, options, sources)
    }

    /// Whether the file can be read and has neither a start nor a goal, like a menu or a prop. Use this to skip
    /// such files in a folder. It is false for a broken file, so that importing that file reports the error.
    pub fn lacks_start_and_goal(&self, options: &Options) -> bool {
        let Ok((scene, mapping, report)) = self.load(options, &mut Sources::default()) else { return false };
        Builder::new(&scene, &mapping, options, report).is_ok_and(|builder| !builder.has_start_or_goal())
    }

    /// Drafts the TOML text of a mapping, from the file's names, values, physics and scripts. A person should check it.
    ///
    /// `level` picks one level of a file that holds several. With `None`, the draft covers the first 20.
    ///
    /// # Errors
    ///
    /// The file or one that it needs is missing, malformed or past a size limit, or it has no such `level`.
    pub fn suggest_mapping(&self, level: Option<&str>) -> Result<String, InputError> {
        let mut sources = Sources::default();
        let mut read =
            |level: Option<&str>| read::scene(self.editor, self.path, self.bytes, level, &mut sources);
        let names = if level.is_some() { Vec::new() } else { self.level_names()? };
        let mut scene = read(level.or(names.first().map(String::as_str)))?;
        for name in names.iter().take(MAX_LEVELS_SURVEYED).skip(1) {
            scene.absorb(read(Some(name))?)?;
        }
        Ok(suggest(&scene, self.path, &sources.read))
    }

    /// Reads the mapping, and starts an empty report.
    pub(crate) fn mapping(
        &self,
        options: &Options,
        sources: &mut Sources,
    ) -> Result<(Mapping, Report), InputError> {
        let nearest = || Mapping::near(self.path).filter(|_| !options.skip_mapping_search);
        let mapping_path = options.mapping.clone().or_else(nearest);
        let mapping = match &mapping_path {
            Some(path) => {
                let level = options.level.clone().or_else(|| self.level_names().ok()?.pop());
                Mapping::load(path, &LevelNames::new(self.path, level.as_deref()), sources)?
            }
            None => Mapping::default(),
        };
        let mut mapping = mapping.with_conventions(self.editor);
        mapping.space.band = options.band.unwrap_or(mapping.space.band);
        Ok((mapping, Report::new(self.editor, mapping_path.map(|path| path.display().to_string()))))
    }

    /// Reads the scene and its mapping, and starts an empty report.
    fn load(&self, options: &Options, sources: &mut Sources) -> Result<(Scene, Mapping, Report), InputError> {
        let (mut mapping, report) = self.mapping(options, sources)?;
        let mut scene = read::scene(self.editor, self.path, self.bytes, options.level.as_deref(), sources)?;
        fit(&mut scene, &mut mapping, &report)?;
        Ok((scene, mapping, report))
    }
}

impl fmt::Debug for EditorFile<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { editor, path, .. } = self;
        formatter
            .debug_struct("EditorFile")
            .field("editor", editor)
            .field("path", path)
            .finish_non_exhaustive()
    }
}
