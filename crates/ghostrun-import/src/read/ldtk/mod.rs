//! Reads LDtk projects (`.ldtk`) and their separate level files (`.ldtkl`).

mod cells;
mod entities;

use std::path::{Path, PathBuf};

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::{listed, quoted};

use super::json::{Fields, Json, number_in};
use super::{INVISIBLE, PARALLAX};
use crate::Editor;
use crate::scene::{Node, NodeType, Pose, Scene, scaling, translation};
use crate::source::{Sources, json_of, malformed, relative_to};

/// The names of a project's levels. If it has several worlds, a name is `World/Level`.
pub fn level_names(text: &str) -> Result<Vec<String>, InputError> {
    Ok(levels(&json_of(text)?).into_iter().map(|(name, _)| name).collect())
}

/// Each level of a project with its name. A separate level file is its own only level.
fn levels(project: &Json) -> Vec<(String, &Json)> {
    if project.get("layerInstances").is_some() {
        return vec![(project.text("identifier").into(), project)];
    }
    let worlds = project.list("worlds");
    let mut levels = Vec::new();
    for world in [project].into_iter().chain(worlds) {
        let prefix = if worlds.len() > 1 { format!("{}/", world.text("identifier")) } else { String::new() };
        levels.extend(
            world.list("levels").iter().map(|level| (prefix.clone() + level.text("identifier"), level)),
        );
    }
    levels
}

/// Reads the level called `wanted`, or the only level.
pub fn read(
    path: &Path,
    text: &str,
    wanted: Option<&str>,
    sources: &mut Sources,
) -> Result<Scene, InputError> {
    let file = json_of(text)?;
    let (name, level) = pick(levels(&file), wanted)?;
    if let Some(separate) = level["externalRelPath"].as_str().filter(|_| level["layerInstances"].is_null()) {
        let separate = relative_to(path, separate);
        let level = json_of(&sources.text("level file", &separate)?);
        return level
            .and_then(|separate_level| scene(name, &separate_level, &file["defs"]))
            .map_err(|error| error.in_file(&separate));
    }
    if file.get("defs").is_some() {
        return scene(name, level, &file["defs"]);
    }
    // This is a separate level file. Only its project has the names of the IntGrid values, and the level's
    // folder has the project's name.
    let folder =
        path.canonicalize().ok().and_then(|folder| Some(folder.parent()?.to_owned())).unwrap_or_default();
    let [usual, plain] = [".ldtk", ".json"].map(|extension| {
        let mut project = folder.clone().into_os_string();
        project.push(extension);
        PathBuf::from(project)
    });
    let project =
        sources.text("project", if plain.is_file() && !usual.is_file() { &plain } else { &usual })?;
    scene(name, level, &json_of(&project)?["defs"])
}

fn pick<'a>(
    mut levels: Vec<(String, &'a Json)>,
    wanted: Option<&str>,
) -> Result<(String, &'a Json), InputError> {
    let is_wanted = |name: &str| wanted.map_or(levels.len() == 1, |picked| picked.eq_ignore_ascii_case(name));
    let exact = levels.iter().position(|(name, _)| Some(name.as_str()) == wanted);
    if let Some(index) = exact.or_else(|| levels.iter().position(|(name, _)| is_wanted(name))) {
        return Ok(levels.swap_remove(index));
    }
    let Some((first, _)) = levels.first() else { return Err(malformed("the project has no levels")) };
    let problem = wanted.map_or(format!("the project has {} levels", levels.len()), |wanted| {
        format!("the project has no level called {}", quoted(wanted))
    });
    let names = listed(levels.iter().map(|(name, _)| quoted(name)));
    Err(InputError::new(problem, format!("pick one, as with --level {}; they are {names}", quoted(first))))
}

/// Converts one level. `defs` is the project's definitions of layers, entities and tilesets.
fn scene(name: String, level: &Json, defs: &Json) -> Result<Scene, InputError> {
    let properties = entities::fields(level, defs.list("levelFields"), Pose::IDENTITY)?;
    let root = Node { properties, ..Node::new(NodeType::Layer, name) };
    let mut scene = Scene::new(Editor::Ldtk, root);
    scene.extent = Some(Rect::spanning(Vec2::ZERO, level.size("pxWid", "pxHei")?));
    let layers = level["layerInstances"].as_array().ok_or_else(|| malformed("the level has no layers"))?;
    // Layers may have different grids. Take the tile size from the first IntGrid layer, which most often
    // holds the walls.
    let main_layer = layers.iter().find(|layer| layer.text("__type") == "IntGrid").or(layers.first());
    scene.tile_size = main_layer.map(|layer| layer.size("__gridSize", "__gridSize")).transpose()?;
    for layer in layers {
        let offset = translation(layer.pair("__pxTotalOffsetX", "__pxTotalOffsetY")?);
        let grid = offset * scaling(layer.size("__gridSize", "__gridSize")?);
        let def = definition(defs.list("layers"), &layer["layerDefUid"]);
        let has_parallax = def.pair("parallaxFactorX", "parallaxFactorY")? != Vec2::ZERO;
        let node = Node {
            tags: Vec::from_iter((layer["visible"] == false).then(|| INVISIBLE.into())),
            caveats: Vec::from_iter(has_parallax.then(|| PARALLAX.into())),
            ..Node::new(NodeType::Layer, layer.text("__identifier"))
        };
        let parent = scene.add(Scene::ROOT, node)?;
        if layer.text("__type") == "IntGrid" {
            cells::add_int_grid(&mut scene, parent, layer, grid, def)?;
        }
        let tileset = definition(defs.list("tilesets"), &layer["__tilesetDefUid"]);
        cells::add_tiles(&mut scene, parent, layer, grid, tileset)?;
        for entity in layer.list("entityInstances") {
            let def = definition(defs.list("entities"), &entity["defUid"]);
            let id = scene.add(parent, entities::entity(entity, def, offset, grid)?)?;
            scene.links.insert(entity.text("iid").into(), id);
        }
    }
    Ok(scene)
}

/// The definition in `list` that has this `uid`, or null.
fn definition<'a>(list: &'a [Json], uid: &Json) -> &'a Json {
    list.iter().find(|entry| entry["uid"] == *uid).unwrap_or(&Json::Null)
}

/// A pair of numbers that is written as a list.
fn point(owner: &Json, key: &str) -> Result<Vec2, InputError> {
    let numbers: Option<Vec<_>> = owner.list(key).iter().map(number_in).collect();
    let pair = numbers.and_then(|numbers| <[f64; 2]>::try_from(numbers).ok());
    pair.map(Vec2::from).ok_or_else(|| malformed(format!("\"{key}\" is not a pair of numbers")))
}
