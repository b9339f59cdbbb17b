//! Works out the level's coordinate frame and its bounds.

use ghostrun_world::InputError;
use ghostrun_world::frame::{Compass, Frame};
use ghostrun_world::geometry::{Rect, Vec2};

use super::roles::{Role, Roles};
use crate::Editor;
use crate::mapping::{Kind, Length, Mapping};
use crate::scene::{Figure, Node, NodeType, Scene};

/// The transform between the editor's coordinates and the level's. The level looks like the editor's view
/// from above, and a map's bottom left corner becomes (0, 0).
pub fn frame(scene: &Scene, mapping: &Mapping) -> Result<Frame, InputError> {
    let usual = if scene.editor.is_an_engine() { Length::EditorUnits(1.0) } else { Length::Tile };
    let unit = match mapping.units.length.unwrap_or(usual) {
        Length::EditorUnits(length) => Vec2::splat(length),
        Length::Tile => scene.tile_size.ok_or_else(|| {
            InputError::new(
                "lengths are to be in tiles, but the level has none",
                "under [units], give length as the size of a tile, such as 16",
            )
        })?,
    };
    let origin = scene.extent.map_or([0.0; 2], |extent| [extent.min.x, extent.max.y]);
    let zero = mapping.units.zero.unwrap_or(if scene.is_3d { 90.0 } else { 0.0 });
    let compass = Compass { radians: mapping.units.radians, clockwise: mapping.units.clockwise, zero };
    Ok(Frame {
        origin,
        scale: [unit.x, if scene.editor == Editor::Unity { unit.y } else { -unit.y }],
        floor: None,
        compass,
    })
}

/// The length on which default speeds, ranges and radii are based, in the editor's units. It is the width of
/// a tile, or else about the width of a person.
pub fn reference_length(scene: &Scene) -> f64 {
    scene
        .tile_size
        .map_or(if scene.editor == Editor::Godot && !scene.is_3d { 32.0 } else { 1.0 }, |size| size.x)
}

/// The level's bounds in the editor's coordinates, and whether they were inferred because the file gives
/// none. Inferred bounds include `stated_places`.
pub fn bounds(scene: &Scene, roles: &Roles<'_>, stated_places: &[Vec2]) -> (Rect, bool) {
    let all = || scene.nodes.iter().zip(&roles.of);
    let around = |nodes: &mut dyn Iterator<Item = (&Node, &Role<'_>)>| {
        nodes.map(|(node, _)| extent(scene, node)).fold(Rect::EMPTY, Rect::union)
    };
    let is_bounds = |role: &Role<'_>| matches!(role, Role::Area(rule_matches) if rule_matches.iter().any(|rule_match| rule_match.kind() == Kind::Bounds));
    let stated = around(&mut all().filter(|(_, role)| is_bounds(role)));
    if let Some(stated) = Some(stated).filter(|rect| rect.size().min_element() > 0.0).or(scene.extent) {
        return (stated, false);
    }
    let tiles = around(&mut all().filter(|(node, role)| {
        node.node_type == NodeType::Tile && !matches!(role, Role::Disabled | Role::Ignored)
    }));
    let shapes = around(
        &mut all().filter(|(_, role)| matches!(role, Role::Area(rule_matches) if !rule_matches.is_empty())),
    );
    let places = all().filter(|(_, role)| matches!(role, Role::Entity(_) | Role::Route)).map(|(node, _)| {
        extent(scene, node).union(if node.tiling.is_some() {
            Rect::EMPTY
        } else {
            Rect::around(scene.horizontal(node.at()), 0.0)
        })
    });
    let places = places.fold(Rect::enclosing(stated_places.iter().copied()), Rect::union);
    // If every entity is on the painted tiles, the tiles mark the level's edge. Otherwise leave room to walk
    // around the outermost things.
    let is_on_tiles = tiles.contains(places.min) && tiles.contains(places.max);
    (
        if is_on_tiles {
            tiles
        } else {
            tiles.union(shapes).union(places).grown(2.0 * reference_length(scene))
        },
        true,
    )
}

/// The box around a node's figures, in all of its cells.
fn extent(scene: &Scene, node: &Node) -> Rect {
    let own =
        Rect::enclosing(node.figures.iter().flat_map(Figure::points).map(|&point| scene.horizontal(point)));
    match &node.tiling {
        Some(tiling) if !node.figures.is_empty() => tiling
            .offsets()
            .map(|offset| own.shifted(scene.horizontal(offset)))
            .fold(Rect::EMPTY, Rect::union),
        _ => own,
    }
}
