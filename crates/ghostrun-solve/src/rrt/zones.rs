//! Where bodies may be left, and what earlier tries have taught about that.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::visibility::VisibilityQuery;

use super::chance::Chance;
use super::ground::Ground;
use super::{HidingZones, Sampling};
use crate::effort::Effort;

/// The default hiding radius, as a share of the level's diagonal.
const HIDING_RADIUS: f64 = 0.02;
/// Places tried in looking for ground that no guard ever sees.
const PLACES_SURVEYED: usize = 1_500;
/// Spots of each kind that are remembered. Only a tiny hiding radius reaches it.
const MOST_SPOTS: usize = 4_000;
/// Draws within a hiding spot's box before it is given up.
const MOST_DRAWS: usize = 8;

/// The places that a search knows to hide a body, or to expose one.
#[derive(Clone, Debug, Default)]
pub struct Spots {
    /// Where a body stayed hidden in a plan. For calculated zones, a sample of the ground that is never seen.
    pub safe: Vec<Vec2>,
    /// Where a body was found.
    pub exposed: Vec<Vec2>,
    /// How far around each the same is assumed.
    pub radius: f64,
}

pub struct Zones<'w> {
    world: &'w World,
    kind: HidingZones,
    horizon: f64,
    pub spots: Spots,
}

impl<'w> Zones<'w> {
    pub async fn new(
        world: &'w World,
        settings: &Sampling,
        ground: &Ground<'_>,
        chance: &mut Chance,
        effort: &mut Effort<'_>,
    ) -> Self {
        let kind = settings.hiding_zones_for(world.rules().bodies).unwrap_or(HidingZones::Preset);
        let radius = settings.hiding_radius.unwrap_or(HIDING_RADIUS * world.bounds().size().length());
        let mut zones =
            Self { world, kind, horizon: ground.horizon, spots: Spots { radius, ..Spots::default() } };
        for _ in (0..PLACES_SURVEYED).filter(|_| kind == HidingZones::Calculated) {
            let at = chance.in_rect(ground.floor);
            effort.breathe(3 + world.terrain().walls().work_at(at)).await;
            if world.terrain().has_room_at(at) && zones.admits(at, &mut effort.visibility) {
                zones.spots.safe.push(at);
            }
        }
        zones
    }

    /// Whether a body may be dropped at `at`.
    pub fn admits(&self, at: Vec2, visibility: &mut VisibilityQuery<'_>) -> bool {
        self.world.terrain().is_in_hiding_spot(at)
            || match self.kind {
                HidingZones::Preset => false,
                HidingZones::Calculated => {
                    let mut trial = WorldState::new(self.horizon);
                    trial.player.carrying = Some(SensorId::from_index(0));
                    trial.apply(visibility, ResolvedAction::Drop, at, 0.0).is_ok()
                        && trial.discoveries.is_empty()
                }
                HidingZones::Learned => {
                    visibility.work += self.spots.exposed.len() as u64 / 32;
                    WorldState::new(0.0).may_drop_at(self.world, at) && !self.is_near(&self.spots.exposed, at)
                }
            }
    }

    /// A place in a zone that is chosen at random.
    pub fn target(&self, chance: &mut Chance) -> Option<Vec2> {
        match self.kind {
            HidingZones::Preset => {
                let spot = chance.pick(self.world.terrain().hiding_spots().polygons())?;
                (0..MOST_DRAWS).map(|_| chance.in_rect(spot.extent())).find(|&at| spot.contains(at, 0.0))
            }
            HidingZones::Calculated => chance.pick(&self.spots.safe).copied(),
            HidingZones::Learned => {
                let centre = *chance.pick(&self.spots.safe)?;
                Some(chance.in_disc(centre, self.spots.radius))
            }
        }
    }

    pub fn note_hidden(&mut self, at: Vec2) {
        if self.is_news(&self.spots.safe, at) {
            self.spots.safe.push(at);
        }
    }

    pub fn note_found(&mut self, at: Vec2) {
        if self.is_news(&self.spots.exposed, at) {
            let radius = self.spots.radius;
            self.spots.safe.retain(|safe| safe.distance(at) > radius);
            self.spots.exposed.push(at);
        }
    }

    fn is_news(&self, known: &[Vec2], at: Vec2) -> bool {
        self.kind == HidingZones::Learned && known.len() < MOST_SPOTS && !self.is_near(known, at)
    }

    fn is_near(&self, spots: &[Vec2], at: Vec2) -> bool {
        spots.iter().any(|spot| spot.distance_squared(at) <= self.spots.radius * self.spots.radius)
    }
}
