//! Unity's tilemaps: grids, the colliders of tiles, and tiles that are painted on a prefab instance.

use ghostrun_import::Import;

use crate::support::unity::*;
use crate::support::*;

const BY_CELL: &str = "m_ColliderType: 2";
const SQUARES: &str = "m_CellSize: {x: 2, y: 2, z: 0}";
const LISTS: &str = "m_TileAssetArray:; - m_Data: {fileID: 114, guid: ee}; m_TileSpriteArray:; - m_Data: {fileID: 5, guid: ff}; - m_Data: {fileID: 6, guid: ff}";
/// A sheet whose sprite 5 has a triangle for its physics shape, and whose sprite 6 has none.
const SHEET: &str = "guid: ff
TextureImporter:
  spriteMode: 2
  spritePixelsToUnits: 8
  spriteSheet:
    sprites:
    - internalID: 5
      rect: {width: 16, height: 16}
      physicsShape:
      - [{x: -8, y: -8}, {x: 8, y: -8}, {x: -8, y: 8}]
    - internalID: 6
      rect: {width: 16, height: 32}
      alignment: 7
      physicsShape: []
";

/// A tilemap called Stone. Each of `cells` is a column, a row and the index of a sprite.
fn tilemap(grid: &str, cells: &[[i32; 3]], more: &str) -> String {
    let cell = |[x, y, sprite]: &[i32; 3]| {
        format!("; - first: {{x: {x}, y: {y}}};   second: {{m_TileIndex: 0, m_TileSpriteIndex: {sprite}}}")
    };
    let tiles = if cells.is_empty() { " {}".into() } else { String::from_iter(cells.iter().map(cell)) };
    [
        object(10, "Grid", 0, "") + &component(12, "Grid", grid),
        object(20, "Stone", 11, "") + &component(22, "Tilemap", &format!("m_Tiles:{tiles}; {LISTS}; {more}")),
        component(23, "TilemapCollider2D", "m_UsedByComposite: 1"),
    ]
    .concat()
}

fn with_tile(objects: &[String], tile: &str, prefab: &str) -> Import {
    import(&[
        ("a.unity", &scene(objects)),
        ("Rock.asset", &asset(tile)),
        ("Rock.asset.meta", "guid: ee"),
        ("sheet.png.meta", SHEET),
        ("Room.prefab", &format!("{HEAD}{prefab}")),
        ("Room.prefab.meta", "guid: aa"),
    ])
}

#[test]
fn tiles_that_are_painted_on_an_instance_start_from_zero() {
    let changes = [(22, "m_Tiles.Array.size", "3"), (22, "m_Tiles.Array.data[2].first.y", "1")];
    for (cells, is_kept) in [(&[][..], false), (&[[3, 3, 0]], true)] {
        let import =
            with_tile(&[instance(700, "aa", 0, &changes, "")], BY_CELL, &tilemap(SQUARES, cells, ""));
        let found =
            [[1.0, 1.0], [1.0, 3.0], [7.0, 3.0], [7.0, 7.0]].map(|it| covers(&import.level.def().walls, it));
        assert_eq!(found, [true, true, false, is_kept]);
    }
}

#[test]
fn a_rule_tile_collides_as_the_rule_that_chose_its_sprite() {
    let map = [tilemap(SQUARES, &[[0, 0, 0], [1, 0, 1]], "")];
    assert_eq!(with_tile(&map, "m_DefaultColliderType: 0; m_TilingRules: []", "").level.def().walls, []);
    let mixed = "m_DefaultColliderType: 0; m_DefaultSprite: {fileID: 5, guid: ff}; m_TilingRules:; - m_ColliderType: 2;   m_Sprites: [{fileID: 6, guid: ff}]";
    let import = with_tile(&map, mixed, "");
    assert_spans(&import.level.def().walls, [2.0, 0.0, 4.0, 2.0]);
    assert!(doubts_about(&import, "Stone").is_empty());
}

#[test]
fn a_tile_of_the_games_own_class_collides_as_its_cell_was_saved() {
    for (flags, count) in [(1u32, 0), (0x8000_0001, 1)] {
        let map = tilemap(SQUARES, &[[0, 0, 0]], "")
            .replace("second: {", &format!("second: {{m_AllTileFlags: {flags}, "));
        assert_eq!(with_tile(&[map], "moss: 1", "").level.def().walls.len(), count);
    }
}

#[test]
fn a_sprites_physics_shape_is_placed_by_the_anchor_and_the_tiles_matrix() {
    let mirrored = "m_TileAnchor: {x: 1, y: 0.5}; m_TileMatrixArray:; - m_Data: {e00: -1, e11: 1, e22: 1}";
    let import = with_tile(&[tilemap(SQUARES, &[[0, 0, 0]], mirrored)], "m_ColliderType: 1", "");
    let walls = &import.level.def().walls;
    assert_spans(walls, [1.0, 0.0, 3.0, 2.0]);
    assert!(
        covers(walls, [2.9, 1.5]) && !covers(walls, [1.1, 1.5]) && doubts_about(&import, "Stone").is_empty()
    );
}

#[test]
fn a_traced_outline_is_a_doubt_unless_a_composite_has_saved_it() {
    let map = tilemap(SQUARES, &[[0, 0, 1]], "");
    let import = with_tile(std::slice::from_ref(&map), "m_ColliderType: 1", "");
    assert_spans(&import.level.def().walls, [0.0, 1.0, 2.0, 5.0]);
    assert_in_doubt(&import, "Stone", "Collider Type");
    let saved = "m_CompositePaths:;   m_Paths:;   - [{x: 0, y: 1}, {x: 2, y: 1}, {x: 1, y: 4}]";
    let import = with_tile(&[map, component(24, "CompositeCollider2D", saved)], "m_ColliderType: 1", "");
    assert_spans(&import.level.def().walls, [0.0, 1.0, 2.0, 4.0]);
    assert!(doubts_about(&import, "Stone").is_empty());
}

#[test]
fn a_composites_edge_radius_grows_tiles_even_on_a_layer_called_walls() {
    for name in ["Stone", "Walls"] {
        let composite = component(24, "CompositeCollider2D", "m_GeometryType: 0; m_EdgeRadius: 0.3");
        let import =
            with_tile(&[tilemap(SQUARES, &[[0, 0, 0]], "").replace("Stone", name), composite], BY_CELL, "");
        assert_spans(&import.level.def().walls, [-0.3, -0.3, 2.3, 2.3]);
    }
}

#[test]
fn each_layout_of_a_grid_places_its_cells() {
    for (layout, extent) in [
        ("m_CellGap: {x: 1, y: 0.5}", [5.0, 2.5, 9.0, 4.5]),
        ("m_CellSwizzle: 2", [2.0, 4.0, 4.0, 8.0]),
        ("m_CellLayout: 1", [4.0, 0.5, 8.0, 2.5]),
        ("m_CellLayout: 2", [-2.0, 2.0, 2.0, 4.0]),
    ] {
        let map = tilemap(&format!("m_CellSize: {{x: 4, y: 2}}; {layout}"), &[[1, 1, 0]], "");
        assert_spans(&with_tile(&[map], BY_CELL, "").level.def().walls, extent);
    }
}

#[test]
fn a_tile_that_brings_a_prefab_with_a_collider_is_refused() {
    let more = "m_TileObjectToInstantiateArray:; - m_RefCount: 1;   m_Data: {fileID: 10, guid: aa}";
    let text = scene(&[tilemap(SQUARES, &[[0, 0, 0]], more)]);
    let files = [("a.unity", &*text), ("Post.prefab", &block()), ("Post.prefab.meta", "guid: aa")];
    assert_refused(&files, &["Post", "tiles bring"]);
}
