//! Reads LDtk's entities, and the fields of entities and levels.

use ghostrun_world::InputError;

use super::point;
use crate::names::normalized;
use crate::read::json::{Fields, Json, number_in, text_in};
use crate::scene::{Figure, Node, NodeType, Pose, Properties, Value, translation};

/// Converts an entity. `offset` is its layer's offset, and `grid` transforms that layer's cells to pixels. An
/// older file leaves the size, the pivot and the tags to the entity's definition, `def`.
pub fn entity(entity: &Json, def: &Json, offset: Pose, grid: Pose) -> Result<Node, InputError> {
    let class = entity.text("__identifier");
    let size = if entity["width"].is_null() { def } else { entity }.pair("width", "height")?;
    let pivot =
        if entity["__pivot"].is_null() { def.pair("pivotX", "pivotY")? } else { point(entity, "__pivot")? };
    let tags = if entity["__tags"].is_null() { def.list("tags") } else { entity.list("__tags") };
    let pose = offset * translation(point(entity, "px")? + (0.5 - pivot) * size);
    let properties = fields(entity, def.list("fieldDefs"), grid)?;
    let loops =
        def.list("fieldDefs").iter().filter(|field| field.text("editorDisplayMode") == "PointPathLoop");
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
        tags: tags.iter().map(text_in).collect(),
        figures: vec![Figure::rect(-size / 2.0, size / 2.0).placed(pose)],
        loops: loops.map(|field| normalized(field.text("identifier"))).collect(),
        ..Node::new(NodeType::Object, name)
    })
}

/// The fields of an entity or a level. One that it lacks, as when its file was saved before the field was
/// added, has the default from `defs`.
pub fn fields(owner: &Json, defs: &[Json], grid: Pose) -> Result<Properties, InputError> {
    let defaults = defs
        .iter()
        .filter(|def| def["isArray"] != true)
        .filter_map(|def| Some((def.text("identifier"), def["defaultOverride"]["params"].get(0)?)));
    let stated =
        owner.list("fieldInstances").iter().map(|field| (field.text("__identifier"), &field["__value"]));
    defaults.chain(stated).map(|(name, json)| Ok((name.into(), value(json, grid)?))).collect()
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
