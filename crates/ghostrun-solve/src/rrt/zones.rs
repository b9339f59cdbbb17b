//! Hiding zones: where a random tree may leave a body, and what earlier tries have taught about that.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::rng::FastRng;
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::visibility::VisibilityQuery;

use super::sample_space::SampleSpace;
use super::{HidingZones, Sampling};
use crate::effort::Effort;
use crate::tuning;

/// The places that a search knows to hide a body, or to expose one.
#[derive(Clone, Debug, Default)]
pub struct Spots {
    /// Where a body stayed hidden in a plan. For calculated zones, a sample of the floor that is never seen.
    pub safe: Vec<Vec2>,
    /// Where a body was found.
    pub exposed: Vec<Vec2>,
    /// Every place within this distance of a spot is assumed to be as safe, or as exposed, as the spot is.
    pub radius: f64,
}

/// The hiding zones of one sampler.
pub struct Zones<'w> {
    world: &'w World,
    kind: HidingZones,
    horizon: f64,
    pub spots: Spots,
}

impl<'w> Zones<'w> {
    /// For calculated zones, this tests random places to find some that no guard ever sees.
    pub async fn new(
        world: &'w World,
        settings: &Sampling,
        sample_space: &SampleSpace<'_>,
        rng: &mut FastRng,
        effort: &mut Effort<'_>,
    ) -> Self {
        let kind = settings.hiding_zones_for(world.rules().bodies).unwrap_or(HidingZones::Preset);
        let radius =
            settings.hiding_radius.unwrap_or(tuning::RRT_HIDING_RADIUS * world.bounds().size().length());
        let mut zones =
            Self { world, kind, horizon: sample_space.horizon, spots: Spots { radius, ..Spots::default() } };
        for _ in (0..tuning::RRT_SURVEYED_PLACES).filter(|_| kind == HidingZones::Calculated) {
            let at = rng.in_rect(sample_space.floor);
            effort.spend_and_yield(3 + world.terrain().walls().work_at(at)).await;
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

    /// A random place in a random zone, or `None` if no zone is known or the draw fails.
    pub fn target(&self, rng: &mut FastRng) -> Option<Vec2> {
        match self.kind {
            HidingZones::Preset => {
                let spot = rng.pick(self.world.terrain().hiding_spots().polygons())?;
                (0..tuning::RRT_MAX_DRAWS_PER_SPOT)
                    .map(|_| rng.in_rect(spot.extent()))
                    .find(|&at| spot.contains(at, 0.0))
            }
            HidingZones::Calculated => rng.pick(&self.spots.safe).copied(),
            HidingZones::Learned => {
                let centre = *rng.pick(&self.spots.safe)?;
                Some(rng.in_disc(centre, self.spots.radius))
            }
        }
    }

    /// Learns that a body stayed hidden at `at`.
    pub fn note_hidden(&mut self, at: Vec2) {
        if self.is_worth_noting(&self.spots.safe, at) {
            self.spots.safe.push(at);
        }
    }

    /// Learns that a body was found at `at`, and forgets the safe spots near it.
    pub fn note_found(&mut self, at: Vec2) {
        if self.is_worth_noting(&self.spots.exposed, at) {
            let radius = self.spots.radius;
            self.spots.safe.retain(|safe| safe.distance(at) > radius);
            self.spots.exposed.push(at);
        }
    }

    /// Whether zones are being learned, and `at` adds something to the spots that are `known`.
    fn is_worth_noting(&self, known: &[Vec2], at: Vec2) -> bool {
        self.kind == HidingZones::Learned
            && known.len() < tuning::RRT_MAX_LEARNED_SPOTS
            && !self.is_near(known, at)
    }

    fn is_near(&self, spots: &[Vec2], at: Vec2) -> bool {
        spots.iter().any(|spot| spot.distance_squared(at) <= self.spots.radius * self.spots.radius)
    }
}
