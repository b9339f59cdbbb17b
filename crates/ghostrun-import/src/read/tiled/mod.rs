//! Reads Tiled maps, in TMX or JSON. TMX is first converted to the shape of the JSON format.

mod cells;
mod objects;
mod project;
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
use super::{INVISIBLE, PARALLAX};
use crate::Editor;
use crate::scene::{Node, NodeId, NodeType, Scene, group_by_tile, scaling, translation};
use crate::source::{Sources, json_of, malformed, stem};
use objects::Template;
use project::CustomTypes;
use properties::{Types, class_of};
use tileset::Tilesets;

/// The state of reading one map.
struct Map<'a> {
    path: &'a Path,
    sources: &'a mut Sources,
    types: Types,
    tilesets: Tilesets,
    templates: HashMap<String, Rc<Template>>,
    /// The size of a cell in pixels.
    cell: Vec2,
    cells_counted: usize,
    scene: Scene,
}

pub fn read(path: &Path, text: &str, sources: &mut Sources) -> Result<Scene, InputError> {
    let json = parse(text)?;
    check_kind(&json)?;
    let cell = json.size("tilewidth", "tileheight")?;
    let CustomTypes { types, caveat } = CustomTypes::of(path, sources)?;
    let types = Types::new(types);
    let root = Node {
        properties: types.resolve(json.text("class"), "map", &[&json])?.properties,
        caveats: Vec::from_iter(caveat),
        is_disabled: holds_automapping_rules(&json),
        ..Node::new(NodeType::Layer, stem(path))
    };
    let mut scene = Scene::new(Editor::Tiled, root);
    scene.tile_size = Some(cell);
    if json["infinite"] != true && json["infinite"] != "1" {
        scene.extent = Some(Rect::spanning(Vec2::ZERO, json.size("width", "height")? * cell));
    }
    let tilesets = Tilesets::read(json.list("tilesets"), path, sources)?;
    let mut map =
        Map { path, sources, types, tilesets, templates: HashMap::new(), cell, cells_counted: 0, scene };
    map.add_layers(Scene::ROOT, &json)?;
    Ok(map.scene)
}

/// Parses XML or JSON, whichever `text` is.
fn parse(text: &str) -> Result<Json, InputError> {
    match text.trim_start().chars().next() {
        Some('<') => xml::parse(text),
        Some(_) => json_of(text),
        None => Err(malformed("the file is empty")),
    }
}

/// Reads a file that a map refers to, and checks that it is a `what`: "tileset" or "template".
fn document(what: &str, path: &Path, sources: &mut Sources) -> Result<Json, InputError> {
    let json = parse(&sources.text(what, path)?).map_err(|error| error.in_file(path))?;
    if !json.is_object() || ![what, ""].contains(&kind_of(&json)) {
        return Err(malformed(format!("this is not a {what}")).in_file(path));
    }
    if json.get("source").is_some() {
        return Err(
            malformed(format!("a {what} cannot refer to another, as that could form a cycle")).in_file(path)
        );
    }
    Ok(json)
}

/// The kind of Tiled document, such as "map" or "tileset".
fn kind_of(json: &Json) -> &str {
    json["root"].as_str().unwrap_or(json.text("type"))
}

/// Refuses anything but an orthogonal map.
fn check_kind(json: &Json) -> Result<(), InputError> {
    match (kind_of(json), json.text("orientation")) {
        ("map" | "", "orthogonal") => Ok(()),
        (kind @ ("tileset" | "template" | "world"), _) => Err(InputError::new(
            format!("this is a Tiled {kind}, not a map"),
            if kind == "world" { "name the maps that it lists" } else { "name a map that uses it" },
        )),
        ("map", "") => Err(malformed("the map has no orientation")),
        ("map" | "", orientation) if !orientation.is_empty() => Err(InputError::new(
            format!("the map's orientation is {}, and only orthogonal maps can be read", quoted(orientation)),
            "draw the collision and the guards in an orthogonal map",
        )),
        _ => Err(InputError::new("this is not a Tiled map", "name a .tmx or .tmj file")),
    }
}

/// Whether a map holds rules for Tiled's automapping. Its objects are patterns to copy, and are not in play.
fn holds_automapping_rules(map: &Json) -> bool {
    let has_layer = |role: &str| {
        let names = map.list("layers").iter().map(|layer| layer.text("name").to_lowercase());
        names.into_iter().any(|name| name.starts_with(role) && name.contains('_'))
    };
    has_layer("input") && has_layer("output")
}

/// The tags of a layer or an object. XML writes `visible` as 0 or 1.
fn tags_of(owner: &Json) -> Vec<String> {
    Vec::from_iter((owner["visible"] == false || owner["visible"] == "0").then(|| INVISIBLE.into()))
}

impl Map<'_> {
    fn add_layers(&mut self, parent: NodeId, group: &Json) -> Result<(), InputError> {
        for layer in group.list("layers") {
            let pose = self.scene.nodes[parent].pose * translation(layer.pair("offsetx", "offsety")?);
            let has_parallax =
                layer.number_or("parallaxx", 1.0)? != 1.0 || layer.number_or("parallaxy", 1.0)? != 1.0;
            let node = Node {
                pose,
                classes: vec![layer.text("class").into()],
                tags: tags_of(layer),
                properties: self.types.resolve(layer.text("class"), "layer", &[layer])?.properties,
                caveats: Vec::from_iter(has_parallax.then(|| PARALLAX.into())),
                ..Node::new(NodeType::Layer, layer.text("name"))
            };
            let id = self.scene.add(parent, node)?;
            match layer.text("type") {
                "tilelayer" => self.add_tiles(id, layer)?,
                "objectgroup" => {
                    layer.list("objects").iter().try_for_each(|object| self.add_object(id, object))?
                }
                "group" => self.add_layers(id, layer)?,
                "imagelayer" => {}
                other => return Err(malformed(format!("a layer is of the unknown type {}", quoted(other)))),
            }
        }
        Ok(())
    }

    fn add_tiles(&mut self, parent: NodeId, layer: &Json) -> Result<(), InputError> {
        let pose = self.scene.nodes[parent].pose;
        for (gid, cells) in group_by_tile(cells::read(layer, &mut self.cells_counted)?) {
            let Some(tile) = self.tilesets.tile(gid) else { continue };
            let Node { classes, properties, .. } = self.described(NodeType::Tile, &[tile.json()])?;
            let mut node = Node::tile(format!("tile {}", tile.ids()[1]), pose * scaling(self.cell), cells);
            node.classes = classes;
            node.properties = properties;
            node.tile_ids = tile.ids();
            node.pose *= tile.flips();
            let id = self.scene.add(parent, node)?;
            self.add_collision(id, &tile, pose * tile.in_cell(self.cell)?)?;
        }
        Ok(())
    }

    /// A new node with the class and the properties of `owners`, each of which overrides the one before.
    fn described(&self, node_type: NodeType, owners: &[&Json]) -> Result<Node, InputError> {
        let class = owners.iter().map(|owner| class_of(owner)).rfind(|class| !class.is_empty());
        let usage = if node_type == NodeType::Tile { "tile" } else { "object" };
        let resolved = self.types.resolve(class.unwrap_or_default(), usage, owners)?;
        Ok(Node {
            properties: resolved.properties,
            caveats: resolved.caveats,
            classes: Vec::from_iter(class.map(Into::into)),
            ..Node::new(node_type, "")
        })
    }
}
