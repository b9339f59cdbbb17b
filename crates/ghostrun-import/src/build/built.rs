//! The steps before and after the [`Builder`]'s, which an import and a capture share.

use ghostrun_world::{InputError, Level, LevelDef};
use serde_json::json;

use super::nesting::separate_nested_guards;
use super::{Builder, Cast};
use crate::mapping::Mapping;
use crate::scene::Scene;
use crate::source::Sources;
use crate::{Editor, Import, Options, Report, trace};

/// Prepares a scene and its mapping for each other. `report` tells whether the mapping came from a file.
pub fn fit(scene: &mut Scene, mapping: &mut Mapping, report: &Report) -> Result<(), InputError> {
    // Only ghostrun's Godot add-on knows what its own nodes mean. A guess from their names would be wrong.
    let mut classes = scene.nodes.iter().flat_map(|node| &node.classes);
    if report.mapping().is_none() && classes.any(|class| class == "GhostrunLevel") {
        return Err(InputError::new(
            "this scene is made of the nodes of ghostrun's add-on, which only the add-on can read",
            "in its project, run `godot --headless -s addons/ghostrun/command.gd -- SCENE level.json`, and use that file",
        ));
    }
    scene.is_3d = mapping.space.is_3d.filter(|_| scene.editor.is_an_engine()).unwrap_or(scene.is_3d);
    mapping.add_places(scene)?;
    separate_nested_guards(scene, mapping);
    Ok(())
}

/// A level that is not validated yet, and whose guards may still get their routines from a recording.
pub struct Built {
    pub def: LevelDef,
    pub report: Report,
    pub cast: Cast,
}

impl Built {
    pub fn new(
        scene: &Scene,
        mapping: &Mapping,
        options: &Options,
        report: Report,
    ) -> Result<Self, InputError> {
        Builder::new(scene, mapping, options, report)?.build(options)
    }

    /// Applies the traces of `options`, settles the doubts that the mapping accepts, and validates the level.
    pub fn finish(
        self,
        mapping: &Mapping,
        options: &Options,
        mut sources: Sources,
    ) -> Result<Import, InputError> {
        let Self { mut def, mut report, cast } = self;
        for path in &options.traces {
            let bytes = sources.bytes("trace", path)?;
            for trace in trace::read(path, &bytes, &def).map_err(|error| error.in_file(path))? {
                trace::replace_patrol(&trace, &mut def, &mut report);
            }
        }
        report.settle(&mapping.accept);
        def.set_doubts(report.doubts());
        if report.editor() == Editor::Godot {
            def.meta.get_or_insert_default()[Cast::KEY] = json!(cast);
        }
        Ok(Import { level: Level::new(def)?, report, sources: sources.read })
    }
}
