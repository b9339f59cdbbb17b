//! Exports a level as a Tiled map, and checks that importing the map gives the level back.

mod draw;
mod tmx;

use std::path::Path;

use ghostrun_world::text::quoted;
use ghostrun_world::{InputError, LevelDef, Point, Shape};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::build::Built;
use crate::mapping::Mapping;
use crate::source::Sources;
use crate::{Editor, Options, Report, read};

/// The files that [`to_tiled`] makes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TiledMap {
    /// The text of the `.tmx` file.
    pub tmx: String,
    /// The text of a mapping, if the map needs one. Save it beside `NAME.tmx` as `NAME.ghostrun.toml`.
    pub mapping: Option<String>,
}

/// Writes a level as a Tiled map that a designer can edit and import again.
///
/// # Errors
///
/// The map would not import as the same level, because the level uses something that the export cannot hold.
/// The error names the key of the level that differs.
pub fn to_tiled(def: &LevelDef) -> Result<TiledMap, InputError> {
    let before = comparable(def);
    let mut map = draw::draw(def, &[]);
    let mut after = comparable(&reimport(&map)?);
    let changed =
        def.guards.iter().enumerate().filter(|&(index, _)| before["guards"][index] != after["guards"][index]);
    let changed: Vec<_> = changed.map(|(_, guard)| guard.id.as_str()).collect();
    if !changed.is_empty() {
        map = draw::draw(def, &changed);
        after = comparable(&reimport(&map)?);
    }
    match before.as_object().into_iter().flatten().find(|(key, value)| after[key] != **value) {
        Some((key, _)) => Err(InputError::new(
            format!("a Tiled map cannot hold this level's {} as it is", quoted(key)),
            "write it as a .json file",
        )),
        None => Ok(map),
    }
}

fn reimport(map: &TiledMap) -> Result<LevelDef, InputError> {
    let mapping = map
        .mapping
        .as_deref()
        .map(Mapping::parse)
        .transpose()?
        .unwrap_or_default()
        .with_conventions(Editor::Tiled);
    let scene = read::scene(Editor::Tiled, Path::new(""), map.tmx.as_bytes(), None, &mut Sources::default())?;
    Ok(Built::new(&scene, &mapping, &Options::default(), Report::new(Editor::Tiled, None))?.def)
}

/// The level as JSON that is equal for two levels if they differ only in ways that cannot affect a verdict.
fn comparable(def: &LevelDef) -> Value {
    let mut def = def.clone();
    for laser in def.lasers.iter_mut().filter(|laser| laser.to < laser.from) {
        std::mem::swap(&mut laser.from, &mut laser.to);
    }
    let mut json = json!(def);
    normalize(&mut json);
    json
}

/// Removes labels, and writes each shape as its edges in a fixed order.
fn normalize(value: &mut Value) {
    if let Some(shape) = value
        .is_object()
        .then(|| Shape::deserialize(&*value).ok())
        .flatten()
        .filter(|shape| shape.corners().len() > 2)
    {
        let corners = shape.corners();
        let edge = |(&from, &to): (&Point, &Point)| if from < to { [from, to] } else { [to, from] };
        let mut edges: Vec<_> = corners.iter().zip(corners.iter().cycle().skip(1)).map(edge).collect();
        edges.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        *value = json!([edges, shape.capacity]);
        return;
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(normalize),
        Value::Object(entries) => {
            entries.retain(|key, _| !["meta", "name", "$schema"].contains(&key.as_str()));
            entries.values_mut().for_each(normalize);
        }
        _ => {}
    }
}
