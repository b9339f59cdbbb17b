//! Objects, with their templates and their tiles.

use std::rc::Rc;

use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;

use super::tileset::{Tile, Tilesets};
use super::{Map, document};
use crate::read::json::{Fields, Json, word_in};
use crate::scene::{Body, Figure, NodeId, Pose, Sort, shift};
use crate::source::{beside, damaged, file_name};

/// An instance that states one of these replaces its template's shape.
const SHAPES: [&str; 6] = ["ellipse", "point", "capsule", "polygon", "polyline", "text"];

#[derive(Default)]
pub struct Template {
    object: Json,
    tilesets: Tilesets,
}

impl Map<'_> {
    pub fn add_object(&mut self, layer: NodeId, instance: &Json) -> Result<(), InputError> {
        let template = self.template(instance.text("template"))?;
        let object = &merged(&template.object, instance);
        let tilesets = if instance["gid"].is_null() { &template.tilesets } else { &self.tilesets };
        let tile = if object["gid"].is_null() { None } else { tilesets.tile(object.whole("gid")?) };
        let tile_json = tile.as_ref().map_or(&Json::Null, Tile::json);
        let mut node = self.described(Sort::Object, &[tile_json, &template.object, instance]);
        node.name = object.text("name").into();
        if node.name.is_empty() {
            let class = node.classes.first().unwrap_or(&self.scene.nodes[layer].name);
            node.name = match object.get("id") {
                Some(id) => format!("{class} #{}", word_in(id)),
                None => format!("{class} at {},{}", object.number_or("x", 0.0)?, object.number_or("y", 0.0)?),
            };
        }
        node.prefabs = vec![file_name(instance.text("template").as_ref())];

        let pose = self.scene.nodes[layer].pose * pose_of(object)?;
        let (centre, figure, picture) = match &tile {
            Some(tile) => {
                let stated = Some(object.pair("width", "height")?).filter(|size| size.min_element() > 0.0);
                let size = stated.unwrap_or(tile.size(self.cell)?);
                let drawn = shift(-tile.pivot() * size) * tile.drawn(size, self.cell)?;
                let (whole, picture) = (tile.size(self.cell)?, Some(pose * drawn));
                node.tile_ids = tile.ids();
                let centre =
                    shift(drawn.transform_point3((whole / 2.0).extend(0.0)).truncate()) * tile.flips();
                (centre, Some(Figure::rect(Vec2::ZERO, whole).placed(drawn)), picture)
            }
            None => outline(object).map(|(centre, figure)| (shift(centre), figure, None))?,
        };
        (node.pose, node.figures) = (pose * centre, Vec::from_iter(figure.map(|it| it.placed(pose))));
        node.is_drawn_by_points = ["polygon", "polyline"].iter().any(|&key| object.get(key).is_some());
        let id = self.scene.add(layer, node)?;
        self.scene.links.insert(word_in(&object["id"]), id);
        tile.zip(picture).map_or(Ok(()), |(tile, picture)| self.add_collision(id, &tile, picture))
    }

    /// `picture` leads from the tile's own pixels to the map's.
    pub fn add_collision(&mut self, owner: NodeId, tile: &Tile, picture: Pose) -> Result<(), InputError> {
        for object in tile.json()["objectgroup"].list("objects") {
            let ((centre, figure), pose) = (outline(object)?, picture * pose_of(object)?);
            let mut part = self.described(Sort::Part, &[object]);
            (part.name, part.pose) = (object.text("name").into(), pose * shift(centre));
            part.figures = Vec::from_iter(figure.map(|it| it.placed(pose)));
            part.body = Some(Body::plain(true));
            self.scene.add(owner, part)?;
        }
        Ok(())
    }

    fn template(&mut self, name: &str) -> Result<Rc<Template>, InputError> {
        if name.is_empty() || self.templates.contains_key(name) {
            return Ok(self.templates.get(name).cloned().unwrap_or_default());
        }
        let path = beside(self.path, name);
        let mut file = document("template", &path, self.sources)?;
        if !file["object"].is_object() || file["object"].get("template").is_some() {
            let problem = "a template must hold one object, which cannot refer to a template, as that could form a cycle";
            return Err(damaged(problem).in_file(&path));
        }
        let tilesets = Tilesets::read(file.get("tileset").cloned().as_slice(), &path, self.sources);
        let template =
            Template { tilesets: tilesets.map_err(|it| it.in_file(&path))?, object: file["object"].take() };
        Ok(self.templates.entry(name.into()).or_insert(Rc::new(template)).clone())
    }
}

fn merged(template: &Json, instance: &Json) -> Json {
    let has_shape = SHAPES.iter().any(|&key| instance.get(key).is_some());
    let inherited = template
        .as_object()
        .into_iter()
        .flatten()
        .filter(|it| !(has_shape && SHAPES.contains(&it.0.as_str())));
    inherited
        .chain(instance.as_object().into_iter().flatten())
        .map(|(key, it)| (key.clone(), it.clone()))
        .collect()
}

fn pose_of(object: &Json) -> Result<Pose, InputError> {
    Ok(shift(object.pair("x", "y")?) * Pose::from_rotation_z(object.number_or("rotation", 0.0)?.to_radians()))
}

/// The point that stands for an object, and its shape, both from its x and y.
fn outline(object: &Json) -> Result<(Vec2, Option<Figure>), InputError> {
    let points =
        |key: &str| object.list(key).iter().map(|it| it.pair("x", "y")).collect::<Result<Vec<_>, _>>();
    let (polygon, polyline, size) =
        (points("polygon")?, points("polyline")?, object.pair("width", "height")?);
    let is = |key: &str| object.get(key).is_some_and(|it| *it != false);
    let centred = |figure: Figure| (size / 2.0, Some(figure.placed(shift(size / 2.0))));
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
