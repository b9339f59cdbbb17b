//! Tiled maps, in TMX or JSON.

mod cells;
mod objects;
mod properties;
mod tileset;
mod xml;

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::quoted;

use super::json::{Fields, Json};
use crate::Editor;
use crate::scene::{Node, NodeId, Scene, Sort, by_tile, shift, stretch};
use crate::source::{Sources, damaged, json_of, stem};
use objects::Template;
use properties::{Classes, class_of};
use tileset::Tilesets;

struct Map<'a> {
    path: &'a Path,
    sources: &'a mut Sources,
    classes: Classes,
    tilesets: Tilesets,
    templates: HashMap<String, Rc<Template>>,
    cell: Vec2,
    cells_counted: usize,
    scene: Scene,
}

pub fn read(path: &Path, text: &str, sources: &mut Sources) -> Result<Scene, InputError> {
    let json = parse(text)?;
    check_kind(&json)?;
    let cell = json.size("tilewidth", "tileheight")?;
    let classes = Classes::near(path, sources)?;
    let mut root =
        Node { properties: classes.defaults(json.text("class")), ..Node::new(Sort::Layer, stem(path)) };
    root.properties.overlay(classes.stated(&json));
    let mut scene = Scene::new(Editor::Tiled, root);
    scene.tile_size = Some(cell);
    if json["infinite"] != true && json["infinite"] != "1" {
        scene.extent = Some(Rect::spanning(Vec2::ZERO, json.size("width", "height")? * cell));
    }
    let tilesets = Tilesets::read(json.list("tilesets"), path, sources)?;
    let mut map =
        Map { path, sources, classes, tilesets, templates: HashMap::new(), cell, cells_counted: 0, scene };
    map.add_layers(Scene::ROOT, &json)?;
    Ok(map.scene)
}

fn parse(text: &str) -> Result<Json, InputError> {
    match text.trim_start().chars().next() {
        Some('<') => xml::parse(text),
        Some(_) => json_of(text),
        None => Err(damaged("the file is empty")),
    }
}

/// A file that a map refers to, which is a `what`.
fn document(what: &str, path: &Path, sources: &mut Sources) -> Result<Json, InputError> {
    let json = parse(&sources.text(what, path)?).map_err(|error| error.in_file(path))?;
    if !json.is_object() || ![what, ""].contains(&kind_of(&json)) {
        return Err(damaged(format!("this is not a {what}")).in_file(path));
    }
    if json.get("source").is_some() {
        return Err(
            damaged(format!("a {what} cannot refer to another, as that could form a cycle")).in_file(path)
        );
    }
    Ok(json)
}

fn kind_of(json: &Json) -> &str {
    json["root"].as_str().unwrap_or(json.text("type"))
}

fn check_kind(json: &Json) -> Result<(), InputError> {
    match (kind_of(json), json.text("orientation")) {
        ("map" | "", "orthogonal") => Ok(()),
        (kind @ ("tileset" | "template" | "world"), _) => Err(InputError::new(
            format!("this is a Tiled {kind}, not a map"),
            if kind == "world" { "name the maps that it lists" } else { "name a map that uses it" },
        )),
        ("map", "") => Err(damaged("the map has no orientation")),
        ("map" | "", orientation) if !orientation.is_empty() => Err(InputError::new(
            format!("the map's orientation is {}, and only orthogonal maps can be read", quoted(orientation)),
            "draw the collision and the guards in an orthogonal map",
        )),
        _ => Err(InputError::new("this is not a Tiled map", "name a .tmx or .tmj file")),
    }
}

impl Map<'_> {
    fn add_layers(&mut self, parent: NodeId, group: &Json) -> Result<(), InputError> {
        for layer in group.list("layers") {
            let pose = self.scene.nodes[parent].pose * shift(layer.pair("offsetx", "offsety")?);
            let mut node = Node {
                pose,
                classes: vec![layer.text("class").into()],
                ..Node::new(Sort::Layer, layer.text("name"))
            };
            node.properties = self.classes.defaults(layer.text("class"));
            node.properties.overlay(self.classes.stated(layer));
            let id = self.scene.add(parent, node)?;
            match layer.text("type") {
                "tilelayer" => self.add_tiles(id, layer)?,
                "objectgroup" => {
                    layer.list("objects").iter().try_for_each(|object| self.add_object(id, object))?
                }
                "group" => self.add_layers(id, layer)?,
                "imagelayer" => {}
                other => return Err(damaged(format!("a layer is of the unknown type {}", quoted(other)))),
            }
        }
        Ok(())
    }

    fn add_tiles(&mut self, parent: NodeId, layer: &Json) -> Result<(), InputError> {
        let pose = self.scene.nodes[parent].pose;
        for (gid, cells) in by_tile(cells::read(layer, &mut self.cells_counted)?) {
            let Some(tile) = self.tilesets.tile(gid) else { continue };
            let Node { classes, properties, .. } = self.described(Sort::Tile, &[tile.json()]);
            let mut node = Node::tile(format!("tile {}", tile.ids()[1]), pose * stretch(self.cell), cells);
            (node.classes, node.properties, node.tile_ids) = (classes, properties, tile.ids());
            node.pose *= tile.flips();
            let id = self.scene.add(parent, node)?;
            self.add_collision(id, &tile, pose * tile.in_cell(self.cell)?)?;
        }
        Ok(())
    }

    /// A node with the class and properties of `owners`, each of which overrides the one before.
    fn described(&self, sort: Sort, owners: &[&Json]) -> Node {
        let class = owners.iter().map(|it| class_of(it)).rfind(|it| !it.is_empty());
        let mut properties = self.classes.defaults(class.unwrap_or_default());
        owners.iter().for_each(|it| properties.overlay(self.classes.stated(it)));
        Node { properties, classes: Vec::from_iter(class.map(Into::into)), ..Node::new(sort, "") }
    }
}
