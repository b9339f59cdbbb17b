use super::region::Draftsman;
use super::{Barriers, Doors, Edge, Region};
use crate::format::LevelDef;
use crate::geometry::Polygon;
use crate::input::InputError;

/// What changes who senses the player, besides walls and cover.
#[derive(Debug)]
pub struct Veils {
    pub screens: Region,
    pub low_walls: Region,
    pub dark: Region,
    pub noisy_floors: Region,
    /// Walls alone: what stops smell, touch and a throw.
    pub sealed: Barriers,
    /// What stops the sight of something low.
    pub opaque_when_low: Barriers,
    /// All that can ever hide the player, doors included.
    pub ever_opaque: Barriers,
    /// Whether some sense ignores cover. Each sense then allows for cover by itself.
    pub is_cover_pierced: bool,
    /// Whether a guard with one cone and no meter needs none of this.
    pub is_plain: bool,
}

impl Veils {
    /// Also returns what stops the sight of an upright player.
    pub(super) fn new(
        def: &LevelDef,
        walls: &[Polygon],
        sealed: Barriers,
        doors: &Doors,
        draftsman: &mut Draftsman,
    ) -> Result<(Self, Barriers), InputError> {
        let screens = Region::of(draftsman.polygons("screens", &def.screens)?);
        let low_walls = Region::of(draftsman.polygons("low_walls", &def.low_walls)?);
        let dark = draftsman.areas("dark", &def.dark, |it| &it.area)?;
        let noisy_floors = draftsman.areas("noisy_floors", &def.noisy_floors, |it| &it.area)?;
        let (low, door) = (low_walls.polygons(), doors.region.polygons());
        let screen_edges = draftsman.blinds(screens.polygons());
        let depth = draftsman.epsilon;
        let mut with_screens = |solids: &[&[Polygon]]| {
            let screens = screen_edges.iter().map(|&it| Edge { depth, ..Edge::new(it) });
            draftsman.barriers(draftsman.blinds(&solids.concat()).into_iter().map(Edge::new).chain(screens))
        };
        let opaque = if screens.is_empty() { sealed.clone() } else { with_screens(&[walls])? };
        let opaque_when_low = if low.is_empty() { opaque.clone() } else { with_screens(&[walls, low])? };
        let ever_opaque = match (def.player.crouch_speed, door) {
            (Some(_), []) => opaque_when_low.clone(),
            (Some(_), _) => with_screens(&[walls, low, door])?,
            (None, []) => opaque.clone(),
            (None, _) => with_screens(&[walls, door])?,
        };
        let is_cover_pierced = !def.lasers.is_empty()
            || !noisy_floors.is_empty()
            || def.guards.iter().any(|guard| guard.smell_radius > 0.0 || guard.body_radius > 0.0);
        let is_plain = !is_cover_pierced
            && low.is_empty()
            && door.is_empty()
            && dark.is_empty()
            && def.player.visible_radius == 0.0;
        let veils = Self {
            screens,
            low_walls,
            dark,
            noisy_floors,
            sealed,
            opaque_when_low,
            ever_opaque,
            is_cover_pierced,
            is_plain,
        };
        Ok((veils, opaque))
    }
}
