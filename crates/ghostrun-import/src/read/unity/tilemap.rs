//! Reads Unity's tilemaps, with the collider of each tile.

use std::path::Path;

use ghostrun_world::InputError;

use super::Reader;
use super::grid::Grid;
use super::sprites::SpriteShape;
use super::yaml::{Object, id_in};
use crate::read::json::{Fields, Json};
use crate::scene::{Figure, Node, NodeId, NodeType, Pose, Unreadable, Vec3, group_by_tile, translation};
use crate::source::{malformed, stem};

const TRACED: &str = "its tiles collide by outlines that Unity traces from their sprites, and are taken to fill their cells or sprites; to be exact, set their Collider Type to Grid, draw a Custom Physics Shape, or merge them in a composite collider";
const MOVED: &str = "its tiles are moved or resized within their cells, and are taken to fill those cells";

/// What a tile collides by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ColliderType {
    None,
    Sprite,
    Grid,
}

impl ColliderType {
    fn numbered(number: &str) -> Option<Self> {
        [Self::None, Self::Sprite, Self::Grid].get(number.parse::<usize>().ok()?).copied()
    }
}

/// What a cell shows. The indices are into the tilemap's lists of tile assets, sprites and matrices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    tile: usize,
    sprite: usize,
    matrix: usize,
    /// The collider type that the tile gave the cell when the scene was saved.
    saved_type: Option<ColliderType>,
    /// Whether its z moves the cell within the plane.
    is_raised: bool,
}

impl Cell {
    /// Reads an entry of `m_Tiles`, and returns the cell with its index in `grid`. What an entry lacks is 0.
    fn read(entry: &Json, grid: &Grid) -> Result<(Self, [i32; 2]), InputError> {
        let whole = |json: &Json, key: &str| if json[key].is_null() { Ok(0) } else { json.whole::<i32>(key) };
        let [place, data] = [&entry["first"], &entry["second"]];
        // Since Unity 2019, the collider type is in the two highest bits of the flags.
        let flags =
            data.text("m_AllTileFlags").parse::<i64>().ok().map(|flags| ((flags >> 30) & 3).to_string());
        let cell = Self {
            tile: whole(data, "m_TileIndex")? as usize,
            sprite: data.number_or("m_TileSpriteIndex", 0.0)? as usize,
            matrix: data.number_or("m_TileMatrixIndex", 0.0)? as usize,
            saved_type: ColliderType::numbered(flags.as_deref().unwrap_or(data.text("m_ColliderType"))),
            is_raised: grid.is_moved_by_z() && whole(place, "z")? != 0,
        };
        Ok((cell, grid.index([whole(place, "x")?, whole(place, "y")?])))
    }
}

impl<'a> Reader<'a> {
    /// Adds the tiles of `tilemap` under `layer`, which is its game object's node.
    pub(super) fn add_tilemap(
        &mut self,
        layer: NodeId,
        transform: &'a Object,
        tilemap: &Object,
    ) -> Result<(), InputError> {
        let map = &tilemap.fields;
        let grid = self.hierarchy.nearest(transform, &["Grid"]).map(|grid| Grid::read(&grid.fields));
        let Some(grid) = grid.transpose()?.flatten() else {
            let cause = "its grid is missing, is not in x and y, or has gaps between cells that are not rectangles, so its tiles cannot be read";
            if !map.list("m_Tiles").is_empty() {
                self.scene.nodes[layer].unreadable = Some(Unreadable::Contents(cause.into()));
            }
            return Ok(());
        };
        self.scene.tile_size.get_or_insert(grid.cell_size);
        let pose = self.scene.nodes[layer].pose;
        let collider = self.hierarchy.beside(tilemap, "TilemapCollider2D");
        let cells = map.list("m_Tiles").iter().map(|entry| Cell::read(entry, &grid));
        for (cell, indices) in group_by_tile(cells.collect::<Result<Vec<_>, _>>()?) {
            let asset = &map
                .list("m_TileAssetArray")
                .get(cell.tile)
                .ok_or_else(|| malformed("a cell shows a tile that its tilemap lacks"))?["m_Data"];
            let name = self.project.asset_name(asset);
            let mut tile = Node::tile(format!("tile {name}"), pose * grid.lattice(), indices);
            tile.pose = Pose::from_translation(pose.transform_point3(grid.centre()));
            tile.figures = vec![grid.cell().placed(pose)];
            tile.tile_ids = vec![name];
            let raised = "the place of a tile with a z on an Isometric Z As Y grid cannot be read";
            tile.caveats.extend(cell.is_raised.then(|| raised.into()));
            let centre = tile.pose;
            let tile = self.scene.add(layer, tile)?;

            let Some(collider) = collider else { continue };
            let mut part = Node { pose: centre, ..self.collider_node(collider, transform)? };
            let settings = self.project.referred_to(asset);
            let (figures, caveat) = self.tile_collider(map, &grid, cell, &settings)?;
            if part.is_disabled || figures.is_empty() {
                continue;
            }
            let shifted = pose * translation(collider.fields["m_Offset"].pair("x", "y")?);
            part.figures = figures.into_iter().map(|figure| figure.placed(shifted)).collect();
            part.caveats.extend(caveat.map(String::from));
            part.unreadable = cell.is_raised.then(|| Unreadable::Shape(raised.into()));
            let part = self.scene.add(tile, part)?;
            self.join_composite(collider, transform, part)?;
        }
        self.add_instantiated_prefabs(layer, map)
    }

    /// The collider of a cell whose tile asset has these `settings`, as if it were the cell (0, 0), in the
    /// tilemap's coordinates. It comes with a caveat if it is not exact.
    fn tile_collider(
        &mut self,
        map: &Json,
        grid: &Grid,
        cell: Cell,
        settings: &Json,
    ) -> Result<(Vec<Figure>, Option<&'static str>), InputError> {
        let sprite = &map["m_TileSpriteArray"][cell.sprite]["m_Data"];
        let anchor = map.get("m_TileAnchor").map(|anchor| anchor.pair("x", "y")).transpose()?;
        let pose = Pose::from_translation(anchor.map_or(grid.centre(), |anchor| grid.point(anchor)))
            * matrix(&map["m_TileOrientationMatrix"])?
            * matrix(&map["m_TileMatrixArray"][cell.matrix]["m_Data"])?;
        let placed = |outline| Figure::area(outline).placed(pose);
        Ok(match collider_type(settings, sprite).or(cell.saved_type) {
            Some(ColliderType::None) => (Vec::new(), None),
            Some(ColliderType::Grid) => {
                let outline = grid.cell();
                let is_a_corner =
                    |point: Vec3| outline.points().iter().any(|it| (*it - point).truncate().length() < 1e-4);
                let is_in_place =
                    outline.points().iter().all(|&it| is_a_corner(pose.transform_point3(it - grid.centre())));
                (vec![outline], (!is_in_place).then_some(MOVED))
            }
            Some(ColliderType::Sprite) | None => match self.sprites.shape(sprite, &mut self.project)? {
                SpriteShape::Custom(outlines) => (outlines.into_iter().map(placed).collect(), None),
                SpriteShape::Within(outline) => (vec![placed(outline)], Some(TRACED)),
                SpriteShape::Unknown => (vec![grid.cell()], Some(TRACED)),
            },
        })
    }

    /// A tile can bring a prefab into its cell when the game starts. This adds an unreadable node for each such
    /// prefab that may hold a collider.
    fn add_instantiated_prefabs(&mut self, layer: NodeId, map: &Json) -> Result<(), InputError> {
        let in_use =
            map.list("m_TileObjectToInstantiateArray").iter().filter(|it| it.text("m_RefCount") != "0");
        // Before Unity 2019, each cell has its own reference.
        let of_cells = map.list("m_Tiles").iter().map(|entry| &entry["second"]["m_ObjectToInstantiate"]);
        let references = in_use.map(|entry| &entry["m_Data"]).chain(of_cells);
        let mut prefabs: Vec<_> =
            references.filter_map(|it| self.project.asset(it)).map(Path::to_owned).collect();
        prefabs.sort();
        prefabs.dedup();
        for path in prefabs {
            let may_collide = |object: &Object| object.is_a_collider() || &*object.class == "PrefabInstance";
            if self.project.objects(&path).is_none_or(|objects| objects.iter().any(may_collide)) {
                let cause = "tiles bring this prefab into their cells, where its colliders cannot be read";
                let node = Node::new(NodeType::Object, format!("{} of tiles", stem(&path)));
                self.scene
                    .add(layer, Node { unreadable: Some(Unreadable::Contents(cause.into())), ..node })?;
            }
        }
        Ok(())
    }
}

/// The collider type that a tile asset gives to a cell that shows `sprite`, if the asset settles it. A rule tile
/// has a type for each of its rules, and the sprite tells which rule applied.
fn collider_type(tile: &Json, sprite: &Json) -> Option<ColliderType> {
    let of = |json: &Json, key: &str| ColliderType::numbered(json.text(key));
    let Some(default) = of(tile, "m_DefaultColliderType") else {
        return of(tile, "m_ColliderType").or(of(tile, "m_TileColliderType"));
    };
    let is_shown =
        |it: &Json| id_in(sprite) != 0 && id_in(it) == id_in(sprite) && it["guid"] == sprite["guid"];
    let rules = tile.list("m_TilingRules").iter();
    let rules = rules
        .filter_map(|rule| Some((of(rule, "m_ColliderType")?, rule.list("m_Sprites").iter().any(is_shown))));
    let mut candidates: Vec<_> = rules.chain([(default, is_shown(&tile["m_DefaultSprite"]))]).collect();
    if candidates.iter().any(|&(_, is_shown)| is_shown) {
        candidates.retain(|&(_, is_shown)| is_shown);
    }
    Some(candidates[0].0).filter(|&first| candidates.iter().all(|&(other, _)| other == first))
}

/// Reads a `Matrix4x4`. An absent matrix is the identity, and an absent element is 0.
fn matrix(json: &Json) -> Result<Pose, InputError> {
    if json.is_null() {
        return Ok(Pose::IDENTITY);
    }
    let mut columns = [0.0; 12];
    for (index, element) in columns.iter_mut().enumerate() {
        *element = json.number_or(&format!("e{}{}", index % 3, index / 3), 0.0)?;
    }
    Ok(Pose::from_cols_array(&columns))
}
