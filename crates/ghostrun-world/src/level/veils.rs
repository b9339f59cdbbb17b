use super::region::Draftsman;
use super::{Barriers, Doors, Region};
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
        let (screen, low, door) = (screens.polygons(), low_walls.polygons(), doors.region.polygons());
        let mut with = |known: &Barriers, parts: &[&[Polygon]]| match parts[parts.len() - 1] {
            [] => Ok(known.clone()),
            _ => draftsman.barriers(draftsman.blinds(&parts.concat())),
        };
        let opaque = with(&sealed, &[walls, screen])?;
        let opaque_when_low = with(&opaque, &[walls, screen, low])?;
        let ever_opaque = match def.player.crouch_speed {
            Some(_) => with(&opaque_when_low, &[walls, screen, low, door])?,
            None => with(&opaque, &[walls, screen, door])?,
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
