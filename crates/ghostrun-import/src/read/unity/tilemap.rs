//! Reads Unity's tilemaps. A tile that collides is taken to fill its cell.

use ghostrun_world::InputError;
use ghostrun_world::text::quoted;

use super::Reader;
use super::yaml::Object;
use crate::read::json::{Fields, Json};
use crate::scene::{Node, NodeId, NodeType, Unreadable, group_by_tile, scaling};
use crate::source::{malformed, stem};

impl Reader<'_> {
    pub fn add_tilemap(
        &mut self,
        layer: NodeId,
        transform: &Object,
        components: &[&Object],
    ) -> Result<(), InputError> {
        let component = |class: &str| components.iter().copied().find(|component| &*component.class == class);
        let map = component("Tilemap").map_or(&Json::Null, |tilemap| &tilemap.fields);
        let grid = self.group_component("Grid", transform);
        let is_rectangular =
            ["m_CellLayout", "m_CellSwizzle"].iter().all(|key| ["", "0"].contains(&grid.text(key)));
        if !is_rectangular || grid.is_null() || grid["m_CellGap"].pair("x", "y")?.abs().max_element() > 0.0 {
            let cause = "its grid is not of plain rectangles in x and y, so its tiles cannot be read";
            self.scene.nodes[layer].unreadable = Some(Unreadable::Contents(cause.into()));
            return Ok(());
        }
        let size = grid["m_CellSize"].size("x", "y")?;
        self.scene.tile_size.get_or_insert(size);
        let collider =
            component("TilemapCollider2D").filter(|collider| collider.fields.text("m_Enabled") != "0");
        let cell = |entry: &Json| {
            Ok((
                entry["second"].whole::<usize>("m_TileIndex")?,
                [entry["first"].whole("x")?, entry["first"].whole("y")?],
            ))
        };
        let mut is_approximate = false;
        for (index, cells) in
            group_by_tile(map.list("m_Tiles").iter().map(cell).collect::<Result<Vec<_>, InputError>>()?)
        {
            let asset = &map
                .list("m_TileAssetArray")
                .get(index)
                .ok_or_else(|| malformed("a cell shows a tile that its tilemap lacks"))?["m_Data"];
            let name = self
                .project
                .asset(asset)
                .map_or(asset.text("guid").into(), |asset_file| stem(&asset_file.path));
            let mut tile =
                Node::tile(format!("tile {name}"), self.scene.nodes[layer].pose * scaling(size), cells);
            tile.tile_ids = vec![name];
            let mut part =
                Node { figures: tile.figures.clone(), pose: tile.pose, ..Node::new(NodeType::Collider, "") };
            part.physics_layers = self.scene.nodes[layer].physics_layers.clone();
            let tile = self.scene.add(layer, tile)?;
            let settings = self.project.settings(asset);
            // The collider type is 0 for none, 1 for the sprite's outline and 2 for the cell.
            if let Some(collider) = collider.filter(|_| settings.text("m_ColliderType") != "0") {
                is_approximate |= settings.text("m_ColliderType") != "2";
                self.scene.add(tile, Node { body: Some(self.body(collider, transform)), ..part })?;
            }
        }
        if is_approximate && !self.scene.nodes[layer].is_disabled {
            let name = quoted(&self.scene.nodes[layer].name);
            self.scene.warnings.push(format!(
                "the tiles of {name} collide by their sprites' outlines, and are taken to fill their cells"
            ));
        }
        Ok(())
    }
}
