//! LDtk projects and their separate level files.

use std::path::Path;

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::{listed, quoted};

use super::json::{Fields, Json, number_in, word_in};
use crate::scene::{Figure, Node, NodeId, Pose, Properties, Scene, Sort, Value, by_tile, shift, stretch};
use crate::source::{Sources, beside, damaged, json_of};
use crate::{Editor, limits};

/// A level of one of several worlds is called `World/Level`.
pub fn level_names(text: &str) -> Result<Vec<String>, InputError> {
    Ok(levels(&json_of(text)?).into_iter().map(|(name, _)| name).collect())
}

fn levels(project: &Json) -> Vec<(String, &Json)> {
    if project.get("layerInstances").is_some() {
        return vec![(project.text("identifier").into(), project)];
    }
    let worlds = project.list("worlds");
    let mut levels = Vec::new();
    for world in [project].into_iter().chain(worlds) {
        let prefix = if worlds.len() > 1 { format!("{}/", world.text("identifier")) } else { String::new() };
        levels.extend(world.list("levels").iter().map(|it| (prefix.clone() + it.text("identifier"), it)));
    }
    levels
}

pub fn read(
    path: &Path,
    text: &str,
    wanted: Option<&str>,
    sources: &mut Sources,
) -> Result<Scene, InputError> {
    let file = json_of(text)?;
    let (name, level) = pick(levels(&file), wanted)?;
    if let Some(separate) = level["externalRelPath"].as_str().filter(|_| level["layerInstances"].is_null()) {
        let separate = beside(path, separate);
        let level = json_of(&sources.text("level file", &separate)?);
        return level
            .and_then(|it| scene(name, &it, &file["defs"]))
            .map_err(|error| error.in_file(&separate));
    }
    if file.get("defs").is_some() {
        return scene(name, level, &file["defs"]);
    }
    // A separate level is in a folder with its project's name, and only the project names the grid's values.
    let folder = path.canonicalize().ok().and_then(|it| Some(it.parent()?.to_owned())).unwrap_or_default();
    let mut project = folder.into_os_string();
    project.push(".ldtk");
    let project = sources.text("project", Path::new(&project))?;
    scene(name, level, &json_of(&project)?["defs"])
}

fn pick<'a>(
    mut levels: Vec<(String, &'a Json)>,
    wanted: Option<&str>,
) -> Result<(String, &'a Json), InputError> {
    let is_wanted = |name: &str| wanted.map_or(levels.len() == 1, |it| it.eq_ignore_ascii_case(name));
    if let Some(index) = levels.iter().position(|(name, _)| is_wanted(name)) {
        return Ok(levels.swap_remove(index));
    }
    let Some((first, _)) = levels.first() else { return Err(damaged("the project has no levels")) };
    let problem = wanted.map_or(format!("the project has {} levels", levels.len()), |wanted| {
        format!("the project has no level called {}", quoted(wanted))
    });
    let names = listed(levels.iter().map(|(name, _)| quoted(name)));
    Err(InputError::new(problem, format!("pick one, as with --level {}; they are {names}", quoted(first))))
}

fn scene(name: String, level: &Json, defs: &Json) -> Result<Scene, InputError> {
    let root = Node { properties: fields(level, Pose::IDENTITY)?, ..Node::new(Sort::Layer, name) };
    let mut scene = Scene::new(Editor::Ldtk, root);
    scene.extent = Some(Rect::spanning(Vec2::ZERO, level.size("pxWid", "pxHei")?));
    let layers = level["layerInstances"].as_array().ok_or_else(|| damaged("the level has no layers"))?;
    // A tile is a cell of the first layer of the kind that most often holds the walls.
    let ruler = layers.iter().find(|it| it.text("__type") == "IntGrid").or(layers.first());
    scene.tile_size = ruler.map(|it| it.size("__gridSize", "__gridSize")).transpose()?;
    for layer in layers {
        let offset = shift(layer.pair("__pxTotalOffsetX", "__pxTotalOffsetY")?);
        let grid = offset * stretch(layer.size("__gridSize", "__gridSize")?);
        let parent = scene.add(Scene::ROOT, Node::new(Sort::Layer, layer.text("__identifier")))?;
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

fn definition<'a>(list: &'a [Json], uid: &Json) -> &'a Json {
    list.iter().find(|it| it["uid"] == *uid).unwrap_or(&Json::Null)
}

fn add_int_grid(
    scene: &mut Scene,
    parent: NodeId,
    layer: &Json,
    grid: Pose,
    defs: &Json,
) -> Result<(), InputError> {
    let [width, height]: [usize; 2] = [layer.whole("__cWid")?, layer.whole("__cHei")?];
    limits::check(width.saturating_mul(height), limits::CELLS, "cells")?;
    let misfit = || damaged(format!("the cells of layer \"{}\" do not fit it", layer.text("__identifier")));
    let mut values = Vec::new();
    match layer["intGridCsv"].as_array().filter(|_| layer.list("intGrid").is_empty()) {
        Some(csv) if csv.len() == width * height => {
            for (index, value) in csv.iter().enumerate() {
                values.push((value.as_i64().ok_or_else(misfit)?, index));
            }
        }
        Some(_) => return Err(misfit()),
        // Before LDtk 1.0, values count from 0 here, and in 0.8.0 they do in the other list too.
        None => {
            for cell in layer.list("intGrid") {
                values.push((i64::from(cell.whole::<i32>("v")?) + 1, cell.whole("coordId")?));
            }
        }
    }
    if values.iter().any(|&(_, index)| index >= width * height) {
        return Err(misfit());
    }
    let def = definition(defs.list("layers"), &layer["layerDefUid"]);
    let cells = values.into_iter().filter(|it| it.0 > 0);
    for (value, cells) in
        by_tile(cells.map(|(value, it)| (value, [(it % width) as i32, (it / width) as i32])))
    {
        let mut known = (1..).zip(def.list("intGridValues"));
        let known = known.find(|(count, it)| it["value"].as_i64().unwrap_or(*count) == value).map(|it| it.1);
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
    let (side, mut cells) = (layer.number("__gridSize")?, Vec::new());
    for tile in layer.list("gridTiles").iter().chain(layer.list("autoLayerTiles")) {
        let cell = (point(tile, "px")? / side).round().to_array().map(|it| it as i32);
        cells.push((tile["t"].as_i64().unwrap_or(0), cell));
    }
    let tileset = definition(defs.list("tilesets"), &layer["__tilesetDefUid"]);
    for (id, cells) in by_tile(cells) {
        let mut tile = Node::tile(format!("tile {id}"), grid, cells);
        let tags = tileset.list("enumTags").iter().filter(|tag| tag.list("tileIds").contains(&id.into()));
        (tile.tile_ids, tile.tags) =
            (vec![id.to_string()], tags.map(|it| it.text("enumValueId").into()).collect());
        scene.add(parent, tile)?;
    }
    Ok(())
}

fn point(owner: &Json, key: &str) -> Result<Vec2, InputError> {
    let numbers: Option<Vec<_>> = owner.list(key).iter().map(number_in).collect();
    let pair = numbers.and_then(|it| <[f64; 2]>::try_from(it).ok());
    pair.map(Vec2::from).ok_or_else(|| damaged(format!("\"{key}\" is not a pair of numbers")))
}

fn entity(entity: &Json, offset: Pose, grid: Pose) -> Result<Node, InputError> {
    let (class, size) = (entity.text("__identifier"), entity.pair("width", "height")?);
    let pivot = if entity["__pivot"].is_null() { Vec2::ZERO } else { point(entity, "__pivot")? };
    let pose = offset * shift(point(entity, "px")? + (0.5 - pivot) * size);
    let properties = fields(entity, grid)?;
    // Entities have no names, so one is found in the editor by its cell.
    let cell = point(entity, "__grid")?;
    let name =
        properties.get("name").and_then(Value::word).unwrap_or(format!("{class} at {},{}", cell.x, cell.y));
    Ok(Node {
        pose,
        properties,
        classes: vec![class.into()],
        tags: entity.list("__tags").iter().map(word_in).collect(),
        figures: vec![Figure::rect(-size / 2.0, size / 2.0).placed(pose)],
        ..Node::new(Sort::Object, name)
    })
}

fn fields(owner: &Json, grid: Pose) -> Result<Properties, InputError> {
    let field = |it: &Json| Ok((it.text("__identifier").into(), value(&it["__value"], grid)?));
    owner.list("fieldInstances").iter().map(field).collect()
}

fn value(json: &Json, grid: Pose) -> Result<Value, InputError> {
    Ok(match json {
        Json::Bool(flag) => Value::Flag(*flag),
        Json::Number(_) => number_in(json).map_or(Value::Nothing, Value::Number),
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => Value::List(items.iter().map(|it| value(it, grid)).collect::<Result<_, _>>()?),
        _ if json.get("cx").is_some() => {
            Value::Point(grid.transform_point3((json.pair("cx", "cy")? + 0.5).extend(0.0)))
        }
        _ if json.get("entityIid").is_some() => Value::Link(json.text("entityIid").into()),
        _ => Value::Nothing,
    })
}
