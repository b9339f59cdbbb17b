//! Exports a level as a Tiled map. The map is made of objects alone, so it needs no tileset.

use std::fmt::Write;
use std::path::Path;

use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::quoted;
use ghostrun_world::{Guard, InputError, LevelDef, Point, Shape};
use serde_json::{Value, json};

use crate::build::Builder;
use crate::mapping::Mapping;
use crate::source::Sources;
use crate::{Editor, Options, Report, read};

/// The size of a tile in pixels. One tile is one unit of the level.
const TILE_PIXELS: f64 = 32.0;
/// An import reads doors and items only if a mapping asks for them, as this one does.
const MAPPING: &str = "version = 1\n\n[door]\n\n[item]\n";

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
    let mut map = MapWriter { height: def.bounds[3], ..MapWriter::default() };
    map.draw(def);
    let MapWriter { layers, layer_count, object_count, .. } = map;
    let text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.10\" orientation=\"orthogonal\" renderorder=\"right-down\" \
         width=\"{}\" height=\"{}\" tilewidth=\"{TILE_PIXELS}\" tileheight=\"{TILE_PIXELS}\" infinite=\"0\" backgroundcolor=\"#f8f7f3\" \
         nextlayerid=\"{}\" nextobjectid=\"{}\">\n{}\n{layers}</map>\n",
        def.bounds[2].ceil().max(1.0),
        def.bounds[3].ceil().max(1.0),
        layer_count + 1,
        object_count + 1,
        properties(&json!(def.rules), &[]),
    );
    let mapping = (!def.doors.is_empty() || !def.items.is_empty()).then_some(MAPPING);
    let mut before = json!(def);
    let mut after = json!(reimport(&text, mapping)?);
    [&mut before, &mut after].into_iter().for_each(strip_labels);
    match before.as_object().into_iter().flatten().find(|(key, value)| after[key] != **value) {
        Some((key, _)) => Err(InputError::new(
            format!("a Tiled map cannot hold this level's {} as it is", quoted(key)),
            "write it as a .json file",
        )),
        None => Ok(TiledMap { tmx: text, mapping: mapping.map(Into::into) }),
    }
}

fn reimport(text: &str, mapping: Option<&str>) -> Result<LevelDef, InputError> {
    let mapping =
        mapping.map(Mapping::parse).transpose()?.unwrap_or_default().with_conventions(Editor::Tiled);
    let scene = read::scene(Editor::Tiled, Path::new(""), text.as_bytes(), None, &mut Sources::default())?;
    let options = Options::default();
    let (def, _) =
        Builder::new(&scene, &mapping, &options, Report::new(Editor::Tiled, None))?.build(&options)?;
    Ok(def)
}

/// Removes the keys that cannot affect a verdict, so that two levels can be compared.
fn strip_labels(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(strip_labels),
        Value::Object(entries) => {
            entries.retain(|key, _| !["meta", "name", "$schema"].contains(&key.as_str()));
            entries.values_mut().for_each(strip_labels);
        }
        _ => {}
    }
}

/// Serializes `element`, and adds `values`. A level file omits a value that equals its default, but an import
/// would then guess a different one.
fn with_explicit_values<const N: usize>(element: impl serde::Serialize, values: [(&str, f64); N]) -> Value {
    let mut json = json!(element);
    values.into_iter().for_each(|(key, value)| json[key] = json!(value));
    json
}

fn escaped(text: &str) -> String {
    let escape = |character: char| {
        if "&<>\"".contains(character) || character.is_control() {
            format!("&#{};", u32::from(character))
        } else {
            character.into()
        }
    };
    text.chars().map(escape).collect()
}

/// The `<properties>` element for the flags, numbers and texts of `object`, except for the `skipped` keys.
fn properties(object: &Value, skipped: &[&str]) -> String {
    let property = |(name, value): (&String, &Value)| {
        let (kind, text) = match value {
            Value::Bool(_) => ("bool", value.to_string()),
            Value::Number(_) => ("float", value.to_string()),
            other => ("string", escaped(other.as_str()?)),
        };
        (!skipped.contains(&name.as_str()))
            .then(|| format!("<property name=\"{name}\" type=\"{kind}\" value=\"{text}\"/>"))
    };
    let all: String = object.as_object().into_iter().flatten().filter_map(property).collect();
    if all.is_empty() { all } else { format!("<properties>{all}</properties>") }
}

/// The XML of a map while it is being written.
#[derive(Default)]
struct MapWriter {
    /// The top of the level, in its own units. Tiled's y points down from there.
    height: f64,
    /// The finished layers.
    layers: String,
    /// The objects of the layer that is being written.
    objects: String,
    layer_count: usize,
    object_count: usize,
}

impl MapWriter {
    fn draw(&mut self, def: &LevelDef) {
        for room in def.rooms() {
            self.area("", "", &Shape::rect(room), &Value::Null);
        }
        self.end_layer("rooms", "#d8d4c8");
        for (name, colour, shapes) in [
            ("hiding_spots", "#8e6bbf", &def.hiding_spots),
            ("cover", "#4f9d5d", &def.cover),
            ("fences", "#8a6d3b", &def.fences),
            ("walls", "#4a5160", &def.walls),
        ] {
            for shape in shapes {
                let shape_name = shape.meta.as_ref().and_then(|meta| meta.get("name")?.as_str());
                self.area(shape_name.unwrap_or_default(), "", shape, &json!(shape));
            }
            self.end_layer(name, colour);
        }
        def.doors.iter().for_each(|door| {
            self.area(&door.id, "door", &door.area, &with_explicit_values(door, [("radius", door.radius)]))
        });
        for (item, at) in def.items.iter().filter_map(|item| Some((item, item.at?))) {
            self.point(&item.id, "item", at, &with_explicit_values(item, [("radius", item.radius)]));
        }
        def.loot().into_iter().for_each(|at| self.point("", "loot", at, &Value::Null));
        let player =
            with_explicit_values(&def.player, [("speed", def.player.speed), ("radius", def.player.radius)]);
        self.point("", "start", def.player.start, &player);
        for goal in [&def.goal].into_iter().chain(&def.exits) {
            self.point("", "goal", goal.at, &with_explicit_values(goal, [("radius", goal.radius)]));
        }
        self.end_layer("things", "#1f6fd6");
        for guard in &def.guards {
            let mut values = with_explicit_values(guard, [("facing", guard.facing), ("speed", guard.speed)]);
            values["route"] = json!((!guard.patrol.is_empty()).then(|| format!("{} stop", guard.id)));
            self.point(&guard.id, "guard", guard.at, &values);
        }
        self.end_layer("guards", "#d43d2a");
        for guard in def.guards.iter().filter(|guard| !guard.patrol.is_empty()) {
            for (number, (at, values)) in (1..).zip(waypoints(guard)) {
                self.point(&format!("{} stop-{number}", guard.id), "", at, &values);
            }
        }
        self.end_layer("routes", "#e8a33d");
    }

    /// Converts a point of the level to Tiled's pixels, rounded so that round numbers stay round.
    fn pixel(&self, at: Vec2) -> Vec2 {
        (Vec2::new(at.x, self.height - at.y) * TILE_PIXELS * 1e9).round() / 1e9
    }

    /// Writes one `<object>`. `size` is XML attributes, and `figure` is an XML child element.
    fn object(&mut self, [name, class]: [&str; 2], at: Vec2, size: &str, figure: &str, values: &Value) {
        self.object_count += 1;
        let (id, Vec2 { x, y }) = (self.object_count, self.pixel(at));
        let labels = [("name", name), ("type", class)].into_iter().filter(|(_, text)| !text.is_empty());
        let labels: String = labels.map(|(key, text)| format!(" {key}=\"{}\"", escaped(text))).collect();
        let inside = properties(values, &["id"]) + figure;
        let _ = writeln!(
            self.objects,
            "  <object id=\"{id}\"{labels} x=\"{x}\" y=\"{y}\"{size}>{inside}</object>"
        );
    }

    fn point(&mut self, name: &str, class: &str, at: Point, values: &Value) {
        self.object([name, class], at.into(), "", "<point/>", values);
    }

    fn area(&mut self, name: &str, class: &str, shape: &Shape, values: &Value) {
        let corners = shape_corners(shape);
        let offset = |from: Vec2, to: Vec2| ((self.pixel(to) - self.pixel(from)) * 1e9).round() / 1e9;
        if let Some(Rect { min, max }) = shape.rect.map(Rect::from_corners) {
            let Vec2 { x, y } = offset(min, max).abs();
            self.object(
                [name, class],
                Vec2::new(min.x, max.y),
                &format!(" width=\"{x}\" height=\"{y}\""),
                "",
                values,
            );
        } else {
            let points = Vec::from_iter(
                corners
                    .iter()
                    .map(|&corner| offset(corners[0], corner))
                    .map(|point| format!("{},{}", point.x, point.y)),
            );
            self.object(
                [name, class],
                corners[0],
                "",
                &format!("<polygon points=\"{}\"/>", points.join(" ")),
                values,
            );
        }
    }

    fn end_layer(&mut self, name: &str, colour: &str) {
        self.layer_count += 1;
        let id = self.layer_count;
        let objects = std::mem::take(&mut self.objects);
        let _ = writeln!(
            self.layers,
            " <objectgroup id=\"{id}\" name=\"{name}\" color=\"{colour}\">\n{objects} </objectgroup>"
        );
    }
}

/// A guard's patrol as waypoints, each with its properties. A waypoint holds at most a facing and then a
/// wait, so several may be at one place. The last waypoint returns to the guard's place, which makes the
/// route a loop.
fn waypoints(guard: &Guard) -> Vec<(Point, Value)> {
    let mut waypoints = Vec::new();
    let mut at = guard.at;
    let mut values = json!({});
    for step in &guard.patrol {
        if step.move_to.is_some()
            || values.get("wait").is_some()
            || step.face.is_some() && values.get("facing").is_some()
        {
            waypoints.push((at, std::mem::replace(&mut values, json!({}))));
        }
        at = step.move_to.unwrap_or(at);
        step.face.into_iter().for_each(|degrees| values["facing"] = json!(degrees));
        step.wait.into_iter().for_each(|seconds| values["wait"] = json!(seconds));
    }
    let is_closed = at == guard.at && values == json!({});
    waypoints.push((at, values));
    waypoints.extend((!is_closed).then(|| (guard.at, json!({}))));
    waypoints
}
