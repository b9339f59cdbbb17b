//! Reads LDtk projects (`.ldtk`) and their separate level files (`.ldtkl`).

use std::path::Path;

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::{listed, quoted};

use super::json::{Fields, Json, number_in, text_in};
use crate::scene::{
    Figure, Node, NodeId, NodeType, Pose, Properties, Scene, Value, group_by_tile, scaling, translation,
};
use crate::source::{Sources, json_of, malformed, relative_to};
use crate::{Editor, limits};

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
    let mut project = folder.into_os_string();
    project.push(".ldtk");
    let project = sources.text("project", Path::new(&project))?;
    scene(name, level, &json_of(&project)?["defs"])
}

fn pick<'a>(
    mut levels: Vec<(String, &'a Json)>,
    wanted: Option<&str>,
) -> Result<(String, &'a Json), InputError> {
    let is_wanted = |name: &str| wanted.map_or(levels.len() == 1, |picked| picked.eq_ignore_ascii_case(name));
    if let Some(index) = levels.iter().position(|(name, _)| is_wanted(name)) {
        return Ok(levels.swap_remove(index));
    }
    let Some((first, _)) = levels.first() else { return Err(malformed("the project has no levels")) };
    let problem = wanted.map_or(format!("the project has {} levels", levels.len()), |wanted| {
        format!("the project has no level called {}", quoted(wanted))
    });
    let names = listed(levels.iter().map(|(name, _)| quoted(name)));
    Err(InputError::new(problem, format!("pick one, as with --level {}; they are {names}", quoted(first))))
}

/// Converts one level. `defs` is the project's definitions of layers and tilesets.
fn scene(name: String, level: &Json, defs: &Json) -> Result<Scene, InputError> {
    let root = Node { properties: fields(level, Pose::IDENTITY)?, ..Node::new(NodeType::Layer, name) };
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
        let parent = scene.add(Scene::ROOT, Node::new(NodeType::Layer, layer.text("__identifier")))?;
        if layer.text("__type") == "IntGrid" {
            add_int_grid(&mut scene, parent, layer, grid, defs)?;
        } else {
            add_tiles(&mut scene, parent, layer, grid, defs)?;
        }
        for entity in layer.list("entityInstances") {
            let id = scene.add(parent, self::entity(entity, offset, grid)?)?;
            scene.links.insert(entity.text("iid").into(), id);
        }
    }
    Ok(scene)
}

/// The definition in `list` that has this `uid`, or null.
fn definition<'a>(list: &'a [Json], uid: &Json) -> &'a Json {
    list.iter().find(|entry| entry["uid"] == *uid).unwrap_or(&Json::Null)
}

fn add_int_grid(
    scene: &mut Scene,
    parent: NodeId,
    layer: &Json,
    grid: Pose,
    defs: &Json,
) -> Result<(), InputError> {
    let [width, height]: [usize; 2] = [layer.whole("__cWid")?, layer.whole("__cHei")?];
    limits::check(width.saturating_mul(height), limits::MAX_CELLS, "cells")?;
    let wrong_size =
        || malformed(format!("the cells of layer \"{}\" do not fit it", layer.text("__identifier")));
    let mut values = Vec::new();
    match layer["intGridCsv"].as_array().filter(|_| layer.list("intGrid").is_empty()) {
        Some(csv) if csv.len() == width * height => {
            for (index, value) in csv.iter().enumerate() {
                values.push((value.as_i64().ok_or_else(wrong_size)?, index));
            }
        }
        Some(_) => return Err(wrong_size()),
        // Before LDtk 1.0, cells are in `intGrid`, and values count from 0. Version 0.8.0 has both lists, and
        // counts from 0 in `intGridCsv` too.
        None => {
            for cell in layer.list("intGrid") {
                values.push((i64::from(cell.whole::<i32>("v")?) + 1, cell.whole("coordId")?));
            }
        }
    }
    if values.iter().any(|&(_, index)| index >= width * height) {
        return Err(wrong_size());
    }
    let def = definition(defs.list("layers"), &layer["layerDefUid"]);
    let cells = values.into_iter().filter(|&(value, _)| value > 0);
    for (value, cells) in
        group_by_tile(cells.map(|(value, index)| (value, [(index % width) as i32, (index / width) as i32])))
    {
        let mut known = (1..).zip(def.list("intGridValues"));
        let known = known
            .find(|(count, entry)| entry["value"].as_i64().unwrap_or(*count) == value)
            .map(|(_, entry)| entry);
        let known = known.unwrap_or(&Json::Null);
        let mut tile = Node::tile(format!("value {value}"), grid, cells);
        tile.classes = vec![known.text("identifier").into()];
        tile.tile_ids = vec![value.to_string(), known.text("identifier").into()];
        tile.tags =
            vec![definition(def.list("intGridValuesGroups"), &known["groupUid"]).text("identifier").into()];
        scene.add(parent, tile)?;
    }
    Ok(())
}

fn add_tiles(
    scene: &mut Scene,
    parent: NodeId,
    layer: &Json,
    grid: Pose,
    defs: &Json,
) -> Result<(), InputError> {
    let side = layer.number("__gridSize")?;
    let mut cells = Vec::new();
    for tile in layer.list("gridTiles").iter().chain(layer.list("autoLayerTiles")) {
        let cell = (point(tile, "px")? / side).round().to_array().map(|coordinate| coordinate as i32);
        cells.push((tile["t"].as_i64().unwrap_or(0), cell));
    }
    let tileset = definition(defs.list("tilesets"), &layer["__tilesetDefUid"]);
    for (id, cells) in group_by_tile(cells) {
        let mut tile = Node::tile(format!("tile {id}"), grid, cells);
        let tags = tileset.list("enumTags").iter().filter(|tag| tag.list("tileIds").contains(&id.into()));
        tile.tile_ids = vec![id.to_string()];
        tile.tags = tags.map(|tag| tag.text("enumValueId").into()).collect();
        scene.add(parent, tile)?;
    }
    Ok(())
}

fn point(owner: &Json, key: &str) -> Result<Vec2, InputError> {
    let numbers: Option<Vec<_>> = owner.list(key).iter().map(number_in).collect();
    let pair = numbers.and_then(|numbers| <[f64; 2]>::try_from(numbers).ok());
    pair.map(Vec2::from).ok_or_else(|| malformed(format!("\"{key}\" is not a pair of numbers")))
}

/// Converts an entity. `offset` is its layer's offset, and `grid` transforms that layer's cells to pixels.
fn entity(entity: &Json, offset: Pose, grid: Pose) -> Result<Node, InputError> {
    let class = entity.text("__identifier");
    let size = entity.pair("width", "height")?;
    let pivot = if entity["__pivot"].is_null() { Vec2::ZERO } else { point(entity, "__pivot")? };
    let pose = offset * translation(point(entity, "px")? + (0.5 - pivot) * size);
    let properties = fields(entity, grid)?;
    // An LDtk entity has no name of its own, so call it by its cell, which the user can find in the editor.
    let cell = point(entity, "__grid")?;
    let name = properties
        .get("name")
        .and_then(Value::as_text)
        .unwrap_or(format!("{class} at {},{}", cell.x, cell.y));
    Ok(Node {
        pose,
        properties,
        classes: vec![class.into()],
        tags: entity.list("__tags").iter().map(text_in).collect(),
        figures: vec![Figure::rect(-size / 2.0, size / 2.0).placed(pose)],
        ..Node::new(NodeType::Object, name)
    })
}

fn fields(owner: &Json, grid: Pose) -> Result<Properties, InputError> {
    let field =
        |instance: &Json| Ok((instance.text("__identifier").into(), value(&instance["__value"], grid)?));
    owner.list("fieldInstances").iter().map(field).collect()
}

/// Converts a field's value. A point is a cell, and becomes the centre of that cell.
fn value(json: &Json, grid: Pose) -> Result<Value, InputError> {
    Ok(match json {
        Json::Bool(flag) => Value::Flag(*flag),
        Json::Number(_) => number_in(json).map_or(Value::Nothing, Value::Number),
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => {
            Value::List(items.iter().map(|item| value(item, grid)).collect::<Result<_, _>>()?)
        }
        _ if json.get("cx").is_some() => {
            Value::Point(grid.transform_point3((json.pair("cx", "cy")? + 0.5).extend(0.0)))
        }
        _ if json.get("entityIid").is_some() => Value::Link(json.text("entityIid").into()),
        _ => Value::Nothing,
    })
}
