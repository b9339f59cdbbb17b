//! The level's units and edges.

use ghostrun_world::InputError;
use ghostrun_world::frame::{Compass, Frame};
use ghostrun_world::geometry::{Rect, Vec2};

use super::roles::{Role, Roles};
use crate::Editor;
use crate::mapping::{Kind, Length, Mapping};
use crate::scene::{Figure, Node, Scene, Sort};

/// The level's picture is the editor's view from above, and a map's bottom left corner is (0, 0).
pub fn frame(scene: &Scene, mapping: &Mapping) -> Result<Frame, InputError> {
    let usual = if scene.editor.is_an_engine() { Length::Own(1.0) } else { Length::Tile };
    let unit = match mapping.units.length.unwrap_or(usual) {
        Length::Own(length) => Vec2::splat(length),
        Length::Tile => scene.tile_size.ok_or_else(|| {
            InputError::new(
                "lengths are to be in tiles, but the level has none",
                "under [units], give length as the size of a tile, such as 16",
            )
        })?,
    };
    let origin = scene.extent.map_or([0.0; 2], |it| [it.min.x, it.max.y]);
    let zero = mapping.units.zero.unwrap_or(if scene.is_3d { 90.0 } else { 0.0 });
    let compass = Compass { radians: mapping.units.radians, clockwise: mapping.units.clockwise, zero };
    Ok(Frame {
        origin,
        scale: [unit.x, if scene.editor == Editor::Unity { unit.y } else { -unit.y }],
        floor: None,
        compass,
    })
}

/// A tile, or in a scene with none about the width of a person, in the editor's units.
pub fn stride(scene: &Scene) -> f64 {
    scene.tile_size.map_or(if scene.editor == Editor::Godot && !scene.is_3d { 32.0 } else { 1.0 }, |it| it.x)
}

/// In the editor's coordinates, and whether they had to be worked out.
pub fn bounds(scene: &Scene, roles: &Roles<'_>, stated_places: &[Vec2]) -> (Rect, bool) {
    let all = || scene.nodes.iter().zip(&roles.of);
    let around = |nodes: &mut dyn Iterator<Item = (&Node, &Role<'_>)>| {
        nodes.map(|it| extent(scene, it.0)).fold(Rect::EMPTY, Rect::union)
    };
    let is_bounds = |role: &Role<'_>| matches!(role, Role::Ground(claims) if claims.iter().any(|it| it.rule.kind == Kind::Bounds));
    let stated = around(&mut all().filter(|it| is_bounds(it.1)));
    if let Some(stated) = Some(stated).filter(|it| it.size().min_element() > 0.0).or(scene.extent) {
        return (stated, false);
    }
    let tiles =
        around(&mut all().filter(|it| it.0.sort == Sort::Tile && !matches!(it.1, Role::Off | Role::Ignored)));
    let shapes = around(&mut all().filter(|it| matches!(it.1, Role::Ground(claims) if !claims.is_empty())));
    let places = all().filter(|it| matches!(it.1, Role::Thing(_) | Role::Route)).map(|(node, _)| {
        extent(scene, node).union(if node.stamp.is_some() {
            Rect::EMPTY
        } else {
            Rect::around(scene.flat(node.at()), 0.0)
        })
    });
    let places = places.fold(Rect::enclosing(stated_places.iter().copied()), Rect::union);
    // Painted tiles mark the edge of a level. With none, there must be room to walk around what stands last.
    let is_on_tiles = tiles.contains(places.min) && tiles.contains(places.max);
    (if is_on_tiles { tiles } else { tiles.union(shapes).union(places).grown(2.0 * stride(scene)) }, true)
}

fn extent(scene: &Scene, node: &Node) -> Rect {
    let own = Rect::enclosing(node.figures.iter().flat_map(Figure::points).map(|&it| scene.flat(it)));
    match &node.stamp {
        Some(stamp) if !node.figures.is_empty() => {
            stamp.shifts().map(|it| own.shifted(scene.flat(it))).fold(Rect::EMPTY, Rect::union)
        }
        _ => own,
    }
}
