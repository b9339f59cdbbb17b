//! What blocks or weakens the guards' senses.

use super::{Barriers, Doors, Edge, Region, ShapeCompiler};
use crate::format::LevelDef;
use crate::geometry::Polygon;
use crate::input::InputError;

/// The shapes and edges that block or weaken the guards' senses. Cover is kept apart, in [`super::Terrain::cover`].
#[derive(Debug)]
pub struct Occluders {
    /// The shapes that block sight but not movement.
    pub screens: Region,
    /// The shapes that block movement, and hide a crouched player or a body.
    pub low_walls: Region,
    /// The areas in which sight is shortened.
    pub dark: Region,
    /// For each shape in `dark`, the fraction of its range that a cone keeps there.
    pub dark_sight: Vec<f64>,
    /// The areas on which an upright player's steps are heard.
    pub noisy_floors: Region,
    /// For each shape in `noisy_floors`, the distance at which guards hear a step on it.
    pub floor_earshot: Vec<f64>,
    /// The edges that always hide an upright player: those of walls and screens.
    pub opaque: Barriers,
    /// The edges of walls alone, which block smell, touch and a throw.
    pub walls_only: Barriers,
    /// The edges that hide a crouched player or a body: those of walls, screens and low walls.
    pub opaque_when_low: Barriers,
    /// Every edge that can ever hide the player, including those of doors.
    pub ever_opaque: Barriers,
    /// Whether some sense ignores cover. Each sense then allows for cover by itself.
    pub is_cover_pierced: bool,
    /// Whether `opaque` and cover are all that can hide the player, and he is seen only at his centre. A guard with
    /// one cone and no meter then takes the visibility test's fast path.
    pub is_plain: bool,
}

impl Occluders {
    pub(super) fn new(
        def: &LevelDef,
        walls: &[Polygon],
        walls_only: Barriers,
        doors: &Doors,
        shapes: &mut ShapeCompiler,
    ) -> Result<Self, InputError> {
        let screens = Region::of(shapes.polygons("screens", &def.screens)?);
        let low_walls = Region::of(shapes.polygons("low_walls", &def.low_walls)?);
        let dark = shapes.areas("dark", &def.dark, |it| &it.area)?;
        let noisy_floors = shapes.areas("noisy_floors", &def.noisy_floors, |it| &it.area)?;
        let (low, door) = (low_walls.polygons(), doors.region().polygons());
        let screen_edges = shapes.occluding_edges(screens.polygons());
        let depth = shapes.epsilon;
        let mut with_screens = |solids: &[&[Polygon]]| {
            let screens = screen_edges.iter().map(|&it| Edge { depth, ..Edge::new(it) });
            shapes
                .barriers(shapes.occluding_edges(&solids.concat()).into_iter().map(Edge::new).chain(screens))
        };
        let opaque = if screens.is_empty() { walls_only.clone() } else { with_screens(&[walls])? };
        let opaque_when_low = if low.is_empty() { opaque.clone() } else { with_screens(&[walls, low])? };
        let ever_opaque = match (def.player.crouch_speed, door) {
            (Some(_), []) => opaque_when_low.clone(),
            (Some(_), _) => with_screens(&[walls, low, door])?,
            (None, []) => opaque.clone(),
            (None, _) => with_screens(&[walls, door])?,
        };
        let is_cover_pierced = !def.lasers.is_empty()
            || !noisy_floors.is_empty()
            || def.guards.iter().any(|guard| guard.smell_radius > 0.0 || guard.body_radius > 0.0)
            || def.guards.iter().flat_map(|guard| &guard.cones).any(|cone| cone.proximity);
        let is_plain = !is_cover_pierced
            && low.is_empty()
            && door.is_empty()
            && dark.is_empty()
            && def.player.visible_radius == 0.0;
        Ok(Self {
            dark_sight: def.dark.iter().map(|area| area.sight).collect(),
            floor_earshot: def.noisy_floors.iter().map(|area| area.earshot).collect(),
            opaque,
            screens,
            low_walls,
            dark,
            noisy_floors,
            walls_only,
            opaque_when_low,
            ever_opaque,
            is_cover_pierced,
            is_plain,
        })
    }
}
