//! Reads Godot's tile map layers, with the collision polygons of their tile set's physics layers.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;

use super::fields::plain_value;
use super::physics::ONE_WAY;
use super::shapes::points_2d;
use super::tile_layout::Layout;
use super::variant::{Entries, Resource, Variant};
use super::{Inherited, Reader};
use crate::scene::{
    Figure, Node, NodeId, NodeType, PhysicsBody, Pose, Unreadable, flips, group_by_tile, translation,
};
use crate::source::malformed;

/// Flags in the high bits of a cell's alternative id.
const MIRRORS_X: u16 = 1 << 12;
const MIRRORS_Y: u16 = 1 << 13;
const IS_TRANSPOSED: u16 = 1 << 14;

/// A tile: its source id, its column and row in the atlas, and its alternative id.
type Tile = [u16; 4];

/// The properties of each tile of a source, under keys of the form `column:row/alternative`.
type Atlas<'a> = HashMap<&'a str, Vec<(&'a str, &'a Variant)>>;

impl Reader<'_> {
    /// Adds the tiles of a `TileMapLayer`, or of the `TileMap` of Godot 4.2 and earlier, which holds several
    /// layers. `map` is what the node's children inherit.
    pub fn add_tile_map(&mut self, map: &Inherited, properties: &Entries) -> Result<(), InputError> {
        let id = map.id;
        let Some(set) = properties.get("tile_set").resource() else { return Ok(()) };
        let set = self.project.open(set)?;
        if properties.number("format", 2.0) < 2.0 {
            let cause = "its tiles are in the format of Godot 3, until Godot 4 saves the scene again";
            self.scene.nodes[id].unreadable = Some(Unreadable::Contents(cause.into()));
            return Ok(());
        }
        // A disabled layer loses its tiles, but not its children.
        let mut layers = vec![(
            id,
            if properties.flag("enabled", true) {
                cells(properties.get("tile_map_data"))?
            } else {
                Vec::new()
            },
        )];
        for (key, data) in properties.iter() {
            let Some(layer) = key.strip_suffix("/tile_data") else { continue };
            let name = Some(properties.get(&format!("{layer}/name")).text())
                .filter(|name| !name.is_empty())
                .unwrap_or(layer);
            let pose = self.scene.nodes[id].pose;
            let is_disabled = !properties.flag(&format!("{layer}/enabled"), true);
            layers.push((
                self.scene.add(id, Node { pose, is_disabled, ..Node::new(NodeType::Layer, name) })?,
                cells(data)?,
            ));
        }
        for (layer, cells) in layers.into_iter().filter(|(_, cells)| !cells.is_empty()) {
            match &set {
                Ok(set) => {
                    let layer = Inherited { id: layer, ..map.clone() };
                    self.add_tiles(
                        &layer,
                        cells,
                        &set.properties,
                        properties.flag("collision_enabled", true),
                    )?
                }
                Err(cause) => self.scene.nodes[layer].unreadable = Some(Unreadable::Contents(cause.clone())),
            }
        }
        Ok(())
    }

    /// Adds a node for each distinct tile of a layer, and an instance for each cell that holds a scene. `set`
    /// is the tile set.
    fn add_tiles(
        &mut self,
        parent: &Inherited,
        cells: Vec<(Tile, [i32; 2])>,
        set: &Entries,
        collides: bool,
    ) -> Result<(), InputError> {
        let layer = parent.id;
        let size = Vec2::from(set.vector("tile_size", [16.0; 2]));
        if size.is_nan() || size.min_element() < 1.0 {
            return Err(malformed("a tile set's tiles have no size"));
        }
        self.scene.tile_size.get_or_insert(size);
        let mut sources = HashMap::<u16, Rc<Resource>>::new();
        for (key, source) in set.iter() {
            let Some((id, source)) =
                key.strip_prefix("sources/").and_then(|number| number.parse().ok()).zip(source.resource())
            else {
                continue;
            };
            match self.project.open(source)? {
                Ok(source) => drop(sources.insert(id, source)),
                Err(cause) => self.scene.nodes[layer].unreadable = Some(Unreadable::Contents(cause)),
            }
        }
        let atlases: HashMap<_, _> =
            sources.iter().map(|(id, source)| (*id, atlas(&source.properties))).collect();
        let layout = Layout::of(set);
        let grid = parent.pose * layout.grid(size);
        let centre = parent.pose * translation(size / 2.0);
        let cells = cells.into_iter().map(|(tile, cell)| (tile, layout.place(cell)));
        for ([source, x, y, alternative], cells) in group_by_tile(cells) {
            let has = |flag: u16| alternative & flag != 0;
            let alternative_id = alternative % MIRRORS_X;
            let mut tile = tile_node([source, x, y].map(i32::from), grid, cells);
            if let Some(outline) = layout.outline(size) {
                tile.figures = vec![outline.placed(centre)];
            }
            tile.pose = centre * flips(has(IS_TRANSPOSED), has(MIRRORS_X), has(MIRRORS_Y));
            // Godot draws nothing for a tile whose source is not in the tile set.
            let Some(atlas) = atlases.get(&source) else { continue };
            let scene = sources[&source].properties.get(&format!("scenes/{alternative_id}/scene")).resource();
            if let Some(file) = scene.and_then(|resource| resource.file.as_ref()) {
                for offset in tile.offsets() {
                    let pose = Pose::from_translation(offset) * tile.pose;
                    self.add_scene(&Inherited { pose, ..parent.clone() }, file)?;
                }
            } else if let Some(data) = atlas.get(format!("{x}:{y}/{alternative_id}").as_str()) {
                self.add_tile(layer, tile, data, set, collides)?;
            }
        }
        Ok(())
    }

    /// Adds one tile with its custom data, and a collider for each physics layer on which it has polygons.
    fn add_tile(
        &mut self,
        layer: NodeId,
        mut tile: Node,
        data: &[(&str, &Variant)],
        set: &Entries,
        collides: bool,
    ) -> Result<(), InputError> {
        let mut polygons = BTreeMap::<&str, Vec<Figure>>::new();
        let mut one_way_layers = Vec::new();
        for &(key, value) in data {
            if let Some(number) = key.strip_prefix("custom_data_") {
                tile.properties
                    .set(set.get(&format!("custom_data_layer_{number}/name")).text(), plain_value(value));
            } else if let Some((physics, _)) = key.split_once("/polygon_").filter(|_| collides) {
                let corners = points_2d(value);
                if key.ends_with("/points") && corners.len() > 2 && has_physics_layer(set, physics) {
                    polygons.entry(physics).or_default().push(Figure::area(corners).placed(tile.pose));
                } else if key.ends_with("/one_way") && matches!(value, Variant::Flag(true)) {
                    one_way_layers.push(physics);
                }
            }
        }
        let pose = tile.pose;
        let tile = self.scene.add(layer, tile)?;
        for (physics, figures) in polygons {
            let layers = set.number(&format!("{physics}/collision_layer"), 1.0) as u32;
            let body = Some(PhysicsBody { layers, ..PhysicsBody::on_all_layers(true) });
            let physics_layers = self.project.layers("2d", layers);
            let caveats = Vec::from_iter(one_way_layers.contains(&physics).then(|| ONE_WAY.into()));
            self.balance_of_3d -= 1;
            self.scene.add(
                tile,
                Node { pose, figures, body, physics_layers, caveats, ..Node::new(NodeType::Collider, "") },
            )?;
        }
        Ok(())
    }
}

/// The node for the tile of `source` at a column and a row of its atlas.
pub fn tile_node([source, x, y]: [i32; 3], grid: Pose, cells: Vec<[i32; 2]>) -> Node {
    let tile_ids = vec![format!("{x}:{y}"), format!("{source}:{x}:{y}")];
    Node { tile_ids, ..Node::tile(format!("tile {source}:{x}:{y}"), grid, cells) }
}

/// Whether a tile set has the layer `name`, such as `physics_layer_1`. It has every layer up to the last that it
/// mentions, and Godot drops a tile's polygons on any other.
fn has_physics_layer(set: &Entries, name: &str) -> bool {
    let number = |key: &str| key.strip_prefix("physics_layer_")?.split('/').next()?.parse::<u32>().ok();
    set.iter().any(|(key, _)| number(key) >= number(name))
}

/// Groups the properties of an atlas source by their tile.
fn atlas(source: &Entries) -> Atlas<'_> {
    let mut atlas = Atlas::new();
    for (key, value) in source.iter() {
        let end = key.match_indices('/').nth(1).map_or(key.len(), |(index, _)| index);
        atlas.entry(&key[..end]).or_default().push((key[end..].trim_start_matches('/'), value));
    }
    atlas
}

/// Decodes a layer's cells. After a two-byte format number, each is six 16-bit numbers: the column, the row
/// and the [`Tile`].
fn cells(data: &Variant) -> Result<Vec<(Tile, [i32; 2])>, InputError> {
    let bytes: Vec<u8> = match (data, data.items()) {
        (_, []) => return Ok(Vec::new()),
        (_, [Variant::Text(text)]) => {
            STANDARD.decode(text).map_err(|_| malformed("a layer's tiles are not base64"))?
        }
        // A `TileMap`'s array has no format number, so add one.
        (Variant::Call(name, _), _) if name == "PackedInt32Array" => [0, 0]
            .into_iter()
            .chain(data.numbers().into_iter().flat_map(|number| (number as i32).to_le_bytes()))
            .collect(),
        _ => data.numbers().into_iter().map(|byte| byte as u8).collect(),
    };
    let (cells, []) = bytes.strip_prefix(&[0, 0]).unwrap_or(&[0]).as_chunks::<12>() else {
        return Err(malformed("a layer's tiles are cut short, or in an unknown format"));
    };
    let cell = |bytes: &[u8; 12]| {
        let [x, y, tile @ ..] = std::array::from_fn::<_, 6, _>(|index| {
            u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]])
        });
        (tile, [x, y].map(|coordinate| i32::from(coordinate as i16)))
    };
    Ok(cells.iter().map(cell).collect())
}
