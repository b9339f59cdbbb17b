//! Tilemaps, whose collider is taken to fill each tile's cell.

use ghostrun_world::InputError;
use ghostrun_world::text::quoted;

use super::Reader;
use super::yaml::Object;
use crate::read::json::{Fields, Json};
use crate::scene::{Gap, Node, NodeId, Sort, by_tile, stretch};
use crate::source::{damaged, stem};

impl Reader<'_> {
    pub fn add_tilemap(
        &mut self,
        layer: NodeId,
        transform: &Object,
        components: &[&Object],
    ) -> Result<(), InputError> {
        let component = |class: &str| components.iter().copied().find(|it| &*it.class == class);
        let (map, grid) =
            (component("Tilemap").map_or(&Json::Null, |it| &it.fields), self.overseer("Grid", transform));
        let is_plain =
            ["m_CellLayout", "m_CellSwizzle"].iter().all(|key| ["", "0"].contains(&grid.text(key)));
        if !is_plain || grid.is_null() || grid["m_CellGap"].pair("x", "y")?.abs().max_element() > 0.0 {
            let cause = "its grid is not of plain rectangles in x and y, so its tiles cannot be read";
            self.scene.nodes[layer].gap = Some(Gap::Contents(cause.into()));
            return Ok(());
        }
        let size = grid["m_CellSize"].size("x", "y")?;
        self.scene.tile_size.get_or_insert(size);
        let collider = component("TilemapCollider2D").filter(|it| it.fields.text("m_Enabled") != "0");
        let cell = |it: &Json| {
            Ok((
                it["second"].whole::<usize>("m_TileIndex")?,
                [it["first"].whole("x")?, it["first"].whole("y")?],
            ))
        };
        let mut is_rough = false;
        for (index, cells) in
            by_tile(map.list("m_Tiles").iter().map(cell).collect::<Result<Vec<_>, InputError>>()?)
        {
            let asset = &map
                .list("m_TileAssetArray")
                .get(index)
                .ok_or_else(|| damaged("a cell shows a tile that its tilemap lacks"))?["m_Data"];
            let name = self.project.asset(asset).map_or(asset.text("guid").into(), |it| stem(&it.path));
            let mut tile =
                Node::tile(format!("tile {name}"), self.scene.nodes[layer].pose * stretch(size), cells);
            tile.tile_ids = vec![name];
            let mut part =
                Node { figures: tile.figures.clone(), pose: tile.pose, ..Node::new(Sort::Part, "") };
            part.physics_layers = self.scene.nodes[layer].physics_layers.clone();
            let (tile, settings) = (self.scene.add(layer, tile)?, self.project.settings(asset));
            // 0 is none, 1 the sprite's outline and 2 the cell.
            if let Some(collider) = collider.filter(|_| settings.text("m_ColliderType") != "0") {
                is_rough |= settings.text("m_ColliderType") != "2";
                self.scene.add(tile, Node { body: Some(self.body(collider, transform)), ..part })?;
            }
        }
        if is_rough && !self.scene.nodes[layer].is_off {
            let name = quoted(&self.scene.nodes[layer].name);
            self.scene.warnings.push(format!(
                "the tiles of {name} collide by their sprites' outlines, and are taken to fill their cells"
            ));
        }
        Ok(())
    }
}
