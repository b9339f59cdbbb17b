use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;

use crate::effort::Effort;
use crate::heuristic::Hazards;
use crate::roadmap::{Grain, Roadmap, Sparseness};
use crate::safe_intervals::Safety;

/// A roadmap with what is known about it. Several attempts can share one.
///
/// Making one also makes the `Effort` keep the grain's slack from cones.
pub struct Terrain<'w> {
    pub roadmap: Roadmap<'w>,
    pub hazards: Hazards<'w>,
    pub(super) safety: Safety<'w>,
}

impl<'w> Terrain<'w> {
    pub async fn mesh(
        world: &'w World,
        grain: Grain,
        route: Option<&[Vec2]>,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        effort.visibility.set_slack(grain.slack);
        let roadmap = Roadmap::mesh(world, grain, route, effort).await?;
        Some(Self { roadmap, hazards: Hazards::new(world), safety: Safety::new(world, grain.slack) })
    }

    pub async fn sketch(
        world: &'w World,
        grain: Grain,
        sparseness: Sparseness,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        effort.visibility.set_slack(grain.slack);
        let hazards = Hazards::new(world);
        let tripwires = hazards.tripwires(effort).await;
        let roadmap = Roadmap::sketch(world, grain, sparseness, tripwires, effort).await?;
        Some(Self { roadmap, hazards, safety: Safety::new(world, grain.slack) })
    }
}
