//! Reads Tiled's objects, with their templates and the collision shapes of their tiles.

use std::rc::Rc;

use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;

use super::tileset::{Tile, Tilesets};
use super::{Map, document, tags_of};
use crate::read::json::{Fields, Json, number_in, text_in};
use crate::scene::{Figure, NodeId, NodeType, PhysicsBody, Pose, translation};
use crate::source::{file_name, malformed, relative_to};

/// The keys that give an object's shape. An instance that has any of them replaces its template's shape.
const SHAPES: [&str; 6] = ["ellipse", "point", "capsule", "polygon", "polyline", "text"];

/// An object template. It numbers its tiles by a tileset of its own.
#[derive(Default)]
pub struct Template {
    object: Json,
    tilesets: Tilesets,
}

impl Map<'_> {
    pub fn add_object(&mut self, layer: NodeId, instance: &Json) -> Result<(), InputError> {
        let template = self.template(instance.text("template"))?;
        let object = &merged(&template.object, instance);
        let tilesets = if overrides(instance, "gid") { &self.tilesets } else { &template.tilesets };
        let tile = if object["gid"].is_null() { None } else { tilesets.tile(object.whole("gid")?) };
        let tile_json = tile.as_ref().map_or(&Json::Null, Tile::json);
        let mut node = self.described(NodeType::Object, &[tile_json, &template.object, instance])?;
        node.tags = tags_of(object);
        node.name = object.text("name").into();
        if node.name.is_empty() {
            let class = node.classes.first().unwrap_or(&self.scene.nodes[layer].name);
            node.name = match object.get("id") {
                Some(id) => format!("{class} #{}", text_in(id)),
                None => format!("{class} at {},{}", object.number_or("x", 0.0)?, object.number_or("y", 0.0)?),
            };
        }
        node.prefabs = vec![file_name(instance.text("template").as_ref())];

        let pose = self.scene.nodes[layer].pose * pose_of(object)?;
        let (centre, figure, picture) = match &tile {
            Some(tile) => {
                let stated = Some(object.pair("width", "height")?).filter(|size| size.min_element() > 0.0);
                let size = stated.unwrap_or(tile.size(self.cell)?);
                let drawn = translation(-tile.pivot() * size) * tile.drawn(size, self.cell)?;
                let whole = tile.size(self.cell)?;
                let picture = Some(pose * drawn);
                node.tile_ids = tile.ids();
                let centre =
                    translation(drawn.transform_point3((whole / 2.0).extend(0.0)).truncate()) * tile.flips();
                (centre, Some(Figure::rect(Vec2::ZERO, whole).placed(drawn)), picture)
            }
            None => outline(object).map(|(centre, figure)| (translation(centre), figure, None))?,
        };
        node.pose = pose * centre;
        node.figures = Vec::from_iter(figure.map(|shape| shape.placed(pose)));
        node.is_drawn_by_points = ["polygon", "polyline"].iter().any(|&key| object.get(key).is_some());
        let id = self.scene.add(layer, node)?;
        self.scene.links.insert(text_in(&object["id"]), id);
        tile.zip(picture).map_or(Ok(()), |(tile, picture)| self.add_collision(id, &tile, picture))
    }

    /// Adds a tile's collision shapes under `owner`. `picture` transforms the tile's own pixels to the map's.
    pub fn add_collision(&mut self, owner: NodeId, tile: &Tile, picture: Pose) -> Result<(), InputError> {
        for object in tile.json()["objectgroup"].list("objects") {
            let (centre, figure) = outline(object)?;
            let pose = picture * pose_of(object)?;
            let mut part = self.described(NodeType::Collider, &[object])?;
            part.name = object.text("name").into();
            part.pose = pose * translation(centre);
            part.figures = Vec::from_iter(figure.map(|shape| shape.placed(pose)));
            part.body = Some(PhysicsBody::on_all_layers(true));
            self.scene.add(owner, part)?;
        }
        Ok(())
    }

    /// Loads a template once. An empty name gives an empty template.
    fn template(&mut self, name: &str) -> Result<Rc<Template>, InputError> {
        if name.is_empty() || self.templates.contains_key(name) {
            return Ok(self.templates.get(name).cloned().unwrap_or_default());
        }
        let path = relative_to(self.path, name);
        let mut file = document("template", &path, self.sources)?;
        if !file["object"].is_object() || file["object"].get("template").is_some() {
            let problem = "a template must hold one object, which cannot refer to a template, as that could form a cycle";
            return Err(malformed(problem).in_file(&path));
        }
        let tilesets = Tilesets::read(file.get("tileset").cloned().as_slice(), &path, self.sources);
        let template = Template {
            tilesets: tilesets.map_err(|error| error.in_file(&path))?,
            object: file["object"].take(),
        };
        Ok(self.templates.entry(name.into()).or_insert(Rc::new(template)).clone())
    }
}

/// The template's fields, overridden by the instance's. Only the instance has an id and a place.
fn merged(template: &Json, instance: &Json) -> Json {
    let mut object = instance.as_object().cloned().unwrap_or_default();
    for (key, value) in template.as_object().into_iter().flatten() {
        if !["id", "x", "y"].contains(&key.as_str()) && !overrides(instance, key) {
            object.insert(key.clone(), value.clone());
        }
    }
    object.into()
}

/// Whether an instance replaces its template's `key`. For Tiled, an empty name, size or tile replaces nothing.
fn overrides(instance: &Json, key: &str) -> bool {
    let is_positive = |key: &str| number_in(&instance[key]).is_some_and(|number| number > 0.0);
    match key {
        "name" => !instance.text(key).is_empty(),
        "gid" => is_positive(key),
        "width" | "height" => is_positive("width") && is_positive("height"),
        _ if SHAPES.contains(&key) => {
            SHAPES.iter().any(|&shape| instance.get(shape).is_some_and(|value| *value != false))
        }
        _ => instance.get(key).is_some(),
    }
}

fn pose_of(object: &Json) -> Result<Pose, InputError> {
    Ok(translation(object.pair("x", "y")?)
        * Pose::from_rotation_z(object.number_or("rotation", 0.0)?.to_radians()))
}

/// The point that stands for an object, and the object's shape if it has one. Both are relative to its x and
/// y.
fn outline(object: &Json) -> Result<(Vec2, Option<Figure>), InputError> {
    let points =
        |key: &str| object.list(key).iter().map(|point| point.pair("x", "y")).collect::<Result<Vec<_>, _>>();
    let polygon = points("polygon")?;
    let polyline = points("polyline")?;
    let size = object.pair("width", "height")?;
    let is = |key: &str| object.get(key).is_some_and(|value| *value != false);
    let centred = |figure: Figure| (size / 2.0, Some(figure.placed(translation(size / 2.0))));
    Ok(match (polygon.first(), polyline.first()) {
        (Some(&first), _) => (first, Some(Figure::area(polygon))),
        (_, Some(&first)) => (first, Some(Figure::line(polyline))),
        _ if is("point") || size == Vec2::ZERO => (Vec2::ZERO, None),
        _ if is("text") => (size / 2.0, None),
        _ if is("ellipse") => centred(Figure::ellipse(size)),
        _ if is("capsule") => centred(Figure::capsule(size)),
        _ => (size / 2.0, Some(Figure::rect(Vec2::ZERO, size))),
    })
}
