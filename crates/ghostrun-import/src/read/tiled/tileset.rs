//! Reads Tiled's tilesets, and works out where a tile's picture and collision shapes lie on the map.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::text::quoted;

use super::document;
use crate::read::json::{Fields, Json};
use crate::scene::{Pose, flips, scaling, translation};
use crate::source::{Sources, malformed, relative_to};

/// Flags in the high bits of a global tile id.
const MIRRORS_X: u32 = 1 << 31;
const MIRRORS_Y: u32 = 1 << 30;
const IS_TRANSPOSED: u32 = 1 << 29;
/// The bits of a global id that are not flags. The fourth flag is for hexagons, but may be left over in any
/// map.
const ID_BITS: u32 = (1 << 28) - 1;

struct Tileset {
    /// The global id of the tileset's first tile.
    first: u32,
    json: Json,
    /// The tiles that have a class, properties or collision shapes, by their id within the tileset.
    described: HashMap<u32, Json>,
}

/// The tilesets of a map or a template, sorted by their first global id.
#[derive(Clone, Default)]
pub struct Tilesets(Vec<Rc<Tileset>>);

pub struct Tile {
    set: Rc<Tileset>,
    /// The global id, with its flags.
    gid: u32,
}

impl Tilesets {
    pub fn read(entries: &[Json], owner: &Path, sources: &mut Sources) -> Result<Self, InputError> {
        let mut sets = Vec::new();
        for entry in entries {
            let json = match entry.text("source") {
                "" => entry.clone(),
                // Tiled has this tileset built in. Its tiles only mark cells in the rules of automapping.
                source if source.starts_with(":/") || source.starts_with("qrc:") => Json::Null,
                source => document("tileset", &relative_to(owner, source), sources)?,
            };
            let described = described_tiles(&json)?;
            sets.push(Rc::new(Tileset { first: entry.whole("firstgid")?, json, described }));
        }
        sets.sort_by_key(|set| set.first);
        Ok(Self(sets))
    }

    /// The tile with this global id, or `None` for an empty cell. A tile that is in no tileset still fills
    /// its cell.
    pub fn tile(&self, gid: u32) -> Option<Tile> {
        let none = || Rc::new(Tileset { first: 1, json: Json::Null, described: HashMap::new() });
        let set = self.0.iter().rfind(|set| set.first <= gid & ID_BITS).cloned().unwrap_or_else(none);
        (gid & ID_BITS != 0).then_some(Tile { set, gid })
    }
}

/// What a tileset says about its tiles, by their ids. Before Tiled 1.2, JSON has three tables for that, whose
/// keys are the ids.
fn described_tiles(tileset: &Json) -> Result<HashMap<u32, Json>, InputError> {
    let listed = tileset.list("tiles").iter().map(|tile| Ok((tile.whole("id")?, tile.clone())));
    let mut tiles = listed.collect::<Result<HashMap<u32, Json>, InputError>>()?;
    for key in ["tiles", "tileproperties"]
        .iter()
        .filter_map(|&table| tileset[table].as_object())
        .flat_map(|table| table.keys())
    {
        let id = key.parse().map_err(|_| malformed(format!("a tile's id cannot be {}", quoted(key))))?;
        let mut tile = tileset["tiles"][key].as_object().cloned().unwrap_or_default();
        tile.insert("properties".into(), tileset["tileproperties"][key].clone());
        tile.insert("propertytypes".into(), tileset["tilepropertytypes"][key].clone());
        tiles.insert(id, tile.into());
    }
    Ok(tiles)
}

impl Tile {
    fn id(&self) -> u32 {
        (self.gid & ID_BITS) - self.set.first
    }

    pub fn json(&self) -> &Json {
        self.set.described.get(&self.id()).unwrap_or(&Json::Null)
    }

    /// The ids by which a mapping may name the tile, such as `7` and `dungeon:7`.
    pub fn ids(&self) -> Vec<String> {
        vec![self.id().to_string(), format!("{}:{}", self.set.json.text("name"), self.id())]
    }

    /// The size of the tile's picture in pixels, or `default` if the tileset does not say.
    pub fn size(&self, default: Vec2) -> Result<Vec2, InputError> {
        let own = self.json();
        let set = &self.set.json;
        let sizes = [
            own.pair("width", "height")?,
            own.pair("imagewidth", "imageheight")?,
            set.pair("tilewidth", "tileheight")?,
        ];
        Ok(sizes.into_iter().find(|size| size.min_element() > 0.0).unwrap_or(default))
    }

    /// Transforms the picture's pixels to those of its cell, whose size is `cell`. Tiled aligns their bottom
    /// left corners.
    pub fn in_cell(&self, cell: Vec2) -> Result<Pose, InputError> {
        let size = if self.set.json.text("tilerendersize") == "grid" { cell } else { self.size(cell)? };
        Ok(translation(Vec2::new(0.0, cell.y - size.y)) * self.drawn(size, cell)?)
    }

    /// Transforms the picture's pixels to those of a box of this `size`, with the tile's flips and offset.
    pub fn drawn(&self, size: Vec2, cell: Vec2) -> Result<Pose, InputError> {
        let picture = self.size(cell)?;
        let mut scale = size / picture;
        if self.set.json.text("fillmode") == "preserve-aspect-fit" {
            scale = Vec2::splat(scale.min_element());
        }
        // A transposed tile keeps its bottom left corner.
        let slide = if self.gid & IS_TRANSPOSED != 0 { (size.y - size.x) / 2.0 } else { 0.0 };
        let centre = size / 2.0 + slide + self.set.json["tileoffset"].pair("x", "y")? * scale;
        Ok(translation(centre) * self.flips() * scaling(scale) * translation(-picture / 2.0))
    }

    pub fn flips(&self) -> Pose {
        flips(self.gid & IS_TRANSPOSED != 0, self.gid & MIRRORS_X != 0, self.gid & MIRRORS_Y != 0)
    }

    /// The point of a tile object's box that its x and y refer to, in fractions of its size from the top
    /// left.
    pub fn pivot(&self) -> Vec2 {
        let word =
            Some(self.set.json.text("objectalignment")).filter(|word| !["", "unspecified"].contains(word));
        let word = word.unwrap_or("bottomleft");
        let along = |start, end| {
            if word.contains(start) {
                0.0
            } else if word.contains(end) {
                1.0
            } else {
                0.5
            }
        };
        Vec2::new(along("left", "right"), along("top", "bottom"))
    }
}
