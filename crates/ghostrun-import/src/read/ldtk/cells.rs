//! Reads the cells of LDtk's layers: IntGrid values, and tiles that are placed by hand or by rules.

use std::collections::HashSet;

use ghostrun_world::InputError;

use super::{definition, point};
use crate::limits;
use crate::read::json::{Fields, Json, number_in, text_in};
use crate::scene::{Node, NodeId, Pose, Properties, Scene, Value, flips, group_by_tile};
use crate::source::malformed;

/// The caveat of a tile that does not cover exactly one cell.
const OFF_THE_GRID: &str = "its tiles do not line up with the cells of their layer, and each is taken to fill the nearest cell; match the values of an IntGrid layer in their place";

/// Adds a node for each value in an IntGrid layer. `grid` transforms cells to pixels, and `def` defines the layer.
pub fn add_int_grid(
    scene: &mut Scene,
    parent: NodeId,
    layer: &Json,
    grid: Pose,
    def: &Json,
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

/// Adds a node for each tile that a layer shows. The tiles of an IntGrid layer only decorate its values, so they
/// are added only if the `tileset` gives them a meaning, and their ids are not confused with those values.
pub fn add_tiles(
    scene: &mut Scene,
    parent: NodeId,
    layer: &Json,
    grid: Pose,
    tileset: &Json,
) -> Result<(), InputError> {
    let side = layer.number("__gridSize")?;
    let is_decoration = layer.text("__type") == "IntGrid";
    let has_other_size = tileset.number_or("tileGridSize", side)? != side;
    let mut cells = Vec::new();
    let mut shifted = HashSet::new();
    for tile in layer.list("gridTiles").iter().chain(layer.list("autoLayerTiles")) {
        let id = tile["t"].as_i64().unwrap_or(0);
        let place = point(tile, "px")? / side;
        shifted.extend((place != place.round()).then_some(id));
        let cell = place.round().to_array().map(|coordinate| coordinate as i32);
        cells.push(((id, tile["f"].as_u64().unwrap_or(0)), cell));
    }
    for ((id, flip_bits), mut cells) in group_by_tile(cells) {
        // Several rules may put the same tile in one cell.
        cells.sort_unstable_by_key(|&[column, row]| (row, column));
        cells.dedup();
        let mut tile = Node::tile(format!("tile {id}"), grid, cells);
        let tags = tileset.list("enumTags").iter().filter(|tag| tag.list("tileIds").contains(&id.into()));
        tile.tags = tags.map(|tag| tag.text("enumValueId").into()).collect();
        let data = tileset.list("customData").iter().find(|entry| entry["tileId"] == id);
        if is_decoration && tile.tags.is_empty() && data.is_none() {
            continue;
        }
        tile.properties = data.map(|entry| custom_data(entry.text("data"))).unwrap_or_default();
        tile.tile_ids = Vec::from_iter((!is_decoration).then(|| id.to_string()));
        tile.is_accessory = is_decoration;
        tile.pose *= flips(false, flip_bits & 1 != 0, flip_bits & 2 != 0);
        tile.caveats.extend((has_other_size || shifted.contains(&id)).then(|| OFF_THE_GRID.into()));
        scene.add(parent, tile)?;
    }
    Ok(())
}

/// A tile's custom data as properties: the members of a JSON object, or else the whole text as `data`.
fn custom_data(text: &str) -> Properties {
    let Ok(Json::Object(members)) = serde_json::from_str(text) else {
        return Properties::from_iter([("data".into(), Value::Text(text.trim().into()))]);
    };
    let value = |json: &Json| number_in(json).map_or_else(|| Value::Text(text_in(json)), Value::Number);
    members.iter().map(|(name, json)| (name.clone(), value(json))).collect()
}
