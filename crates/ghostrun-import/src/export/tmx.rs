//! Writes the XML of a Tiled map that is made of objects alone, and so needs no tileset.

use std::fmt::Write;

use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::{Point, Shape};
use serde_json::Value;

/// The size of a tile in pixels. One tile is one unit of the level.
const TILE_PIXELS: f64 = 32.0;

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
pub struct MapWriter {
    /// The size of the map in tiles. Tiled's y points down from its top.
    size: Vec2,
    /// The finished layers.
    layers: String,
    /// The objects of the layer that is being written.
    objects: String,
    layer_count: usize,
    object_count: usize,
}

impl MapWriter {
    /// An empty map that reaches from (0, 0) at least to `corner`.
    pub fn new(corner: Point) -> Self {
        Self { size: Vec2::from(corner).ceil().max(Vec2::ONE), ..Self::default() }
    }

    /// The map's edges, as the bounds of a level.
    pub fn bounds(&self) -> [f64; 4] {
        [0.0, 0.0, self.size.x, self.size.y]
    }

    /// The text of the file. `values` are the map's own properties.
    pub fn finish(self, values: &Value) -> String {
        let Self { size: Vec2 { x: width, y: height }, layers, layer_count, object_count, .. } = self;
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.10\" orientation=\"orthogonal\" renderorder=\"right-down\" \
             width=\"{width}\" height=\"{height}\" tilewidth=\"{TILE_PIXELS}\" tileheight=\"{TILE_PIXELS}\" infinite=\"0\" backgroundcolor=\"#f8f7f3\" \
             nextlayerid=\"{}\" nextobjectid=\"{}\">\n{}\n{layers}</map>\n",
            layer_count + 1,
            object_count + 1,
            properties(values, &[]),
        )
    }

    /// Converts a point of the level to Tiled's pixels, rounded so that round numbers stay round.
    pub fn pixel(&self, at: Vec2) -> Vec2 {
        (Vec2::new(at.x, self.size.y - at.y) * TILE_PIXELS * 1e9).round() / 1e9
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

    pub fn point(&mut self, name: &str, class: &str, at: Point, values: &Value) {
        self.object([name, class], at.into(), "", "<point/>", values);
    }

    pub fn line(&mut self, name: &str, class: &str, [from, to]: [Point; 2], values: &Value) {
        let Vec2 { x, y } = ((self.pixel(to.into()) - self.pixel(from.into())) * 1e9).round() / 1e9;
        self.object([name, class], from.into(), "", &format!("<polyline points=\"0,0 {x},{y}\"/>"), values);
    }

    pub fn area(&mut self, name: &str, class: &str, shape: &Shape, values: &Value) {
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

    pub fn end_layer(&mut self, name: &str, colour: &str) {
        self.layer_count += 1;
        let id = self.layer_count;
        let objects = std::mem::take(&mut self.objects);
        let _ = writeln!(
            self.layers,
            " <objectgroup id=\"{id}\" name=\"{name}\" color=\"{colour}\">\n{objects} </objectgroup>"
        );
    }
}
