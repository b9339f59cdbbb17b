//! Reads levels from Tiled, LDtk, Godot, Unity and Moving AI grids, and writes them for Tiled.
//!
//! This crate is internal to ghostrun, and may change in any release.

mod build;
mod editor;
mod export;
mod limits;
mod mapping;
mod names;
mod outline;
mod read;
mod report;
mod scene;
mod source;
pub mod trace;

use std::path::{Path, PathBuf};

use ghostrun_world::{InputError, Level};

pub use editor::Editor;
pub use export::to_tiled;
pub use limits::FILE_BYTES;
pub use report::Report;

use build::Builder;
use mapping::Mapping;
use scene::Scene;
use source::Sources;

/// Of a project, for a draft of a mapping.
const MOST_LEVELS_SURVEYED: usize = 20;

/// An editor's file. Those that it refers to are looked for from its `path`.
#[derive(Clone, Copy)]
pub struct File<'a> {
    /// Whose file it is.
    pub editor: Editor,
    /// Where it is.
    pub path: &'a Path,
    /// What it holds.
    pub bytes: &'a [u8],
}

/// What a user can say besides the mapping.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// In place of the one that is found near the file.
    pub mapping: Option<PathBuf>,
    /// Whether to look for none near the file.
    pub stands_alone: bool,
    /// In place of the mapping's: the heights above the floor between which a body is an obstacle.
    pub band: Option<[f64; 2]>,
    /// Which level of a file that holds several.
    pub level: Option<String>,
    /// In place of the file's own, in the editor's coordinates along the ground.
    pub start: Option<[f64; 2]>,
    /// The same, for the goal.
    pub goal: Option<[f64; 2]>,
    /// Recordings of guards, which replace their patrols.
    pub traces: Vec<PathBuf>,
}

/// A level from an editor.
pub struct Import {
    /// Valid and prepared.
    pub level: Level,
    /// What became of each thing in the file.
    pub report: Report,
    /// The other files that were read.
    pub sources: Vec<PathBuf>,
}

impl File<'_> {
    /// The names of its levels if it is of a kind that can hold several, and else none.
    pub fn level_names(&self) -> Result<Vec<String>, InputError> {
        match self.editor {
            Editor::Ldtk => read::level_names(&source::text_of(self.bytes)?),
            _ => Ok(Vec::new()),
        }
    }

    /// Makes a level of it.
    pub fn import(&self, options: &Options) -> Result<Import, InputError> {
        let mut sources = Sources::default();
        let (scene, mapping, report) = self.open(options, &mut sources)?;
        let (mut def, mut report) = Builder::new(&scene, &mapping, options, report)?.build(options)?;
        for path in &options.traces {
            let traces = trace::read(path, &sources.bytes("trace", path)?, &def)
                .map_err(|error| error.in_file(path))?;
            traces.iter().for_each(|it| trace::follow(it, &mut def, &mut report));
        }
        Ok(Import { level: Level::new(def)?, report, sources: sources.read })
    }

    /// Whether it can be read, and has neither a start nor a goal, as a menu or a prop has not.
    pub fn is_no_level(&self, options: &Options) -> bool {
        let Ok((scene, mapping, report)) = self.open(options, &mut Sources::default()) else { return false };
        Builder::new(&scene, &mapping, options, report).is_ok_and(|it| !it.is_a_level())
    }

    /// The text of a first mapping, from the names in it. With no `level`, it goes by all of them.
    pub fn suggest(&self, level: Option<&str>) -> Result<String, InputError> {
        let read = |level: Option<&str>| {
            read::scene(self.editor, self.path, self.bytes, level, &mut Sources::default())
        };
        let names = level.map_or_else(|| self.level_names(), |_| Ok(Vec::new()))?;
        let mut scene = read(level.or(names.first().map(String::as_str)))?;
        names
            .iter()
            .take(MOST_LEVELS_SURVEYED)
            .skip(1)
            .try_for_each(|name| scene.absorb(read(Some(name))?))?;
        Ok(mapping::suggest(&scene))
    }

    fn open(&self, options: &Options, sources: &mut Sources) -> Result<(Scene, Mapping, Report), InputError> {
        let path =
            options.mapping.clone().or_else(|| Mapping::near(self.path).filter(|_| !options.stands_alone));
        let parse = |path: &PathBuf| {
            Mapping::parse(&sources.text("mapping", path)?).map_err(|error| error.in_file(path))
        };
        let mut mapping = path.as_ref().map(parse).transpose()?.unwrap_or_default().completed(self.editor);
        mapping.space.band = options.band.unwrap_or(mapping.space.band);
        let mut scene = read::scene(self.editor, self.path, self.bytes, options.level.as_deref(), sources)?;
        // What its nodes mean is the add-on's to say, and a guess from their names would be wrong.
        if path.is_none()
            && scene.nodes.iter().any(|it| it.classes.iter().any(|class| class == "GhostrunLevel"))
        {
            return Err(InputError::new(
                "this scene is made of the nodes of ghostrun's add-on, which only Godot can read",
                "in its project, run `godot --headless -s addons/ghostrun/command.gd -- SCENE level.json`, and use that file",
            ));
        }
        scene.is_3d = mapping.space.is_3d.filter(|_| self.editor.is_an_engine()).unwrap_or(scene.is_3d);
        Ok((scene, mapping, Report::new(self.editor, path.map(|it| it.display().to_string()))))
    }
}
