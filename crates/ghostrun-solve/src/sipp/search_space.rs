//! A roadmap together with its caches, which several searches can share.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;

use crate::effort::Effort;
use crate::heuristic::Hazards;
use crate::roadmap::{Resolution, Roadmap};
use crate::safe_intervals::SafeIntervals;

/// A roadmap, with what is known about the guards' view of its nodes.
///
/// Making one also sets the slack of the `Effort`'s visibility queries to the resolution's `cone_slack`.
pub struct SearchSpace<'w> {
    pub roadmap: Roadmap<'w>,
    pub hazards: Hazards<'w>,
    pub(super) safe_intervals: SafeIntervals<'w>,
}

impl<'w> SearchSpace<'w> {
    /// A dense roadmap of the whole level, or of a corridor along `route`. Returns `None` if it would be too large.
    pub async fn dense(
        world: &'w World,
        resolution: Resolution,
        route: Option<&[Vec2]>,
        effort: &mut Effort<'_>,
    ) -> Option<Self> {
        effort.visibility.set_slack(resolution.cone_slack);
        let roadmap = Roadmap::dense(world, resolution, route, effort).await?;
        Some(Self {
            roadmap,
            hazards: Hazards::new(world),
            safe_intervals: SafeIntervals::new(world, resolution.slack),
        })
    }

    /// A sparse roadmap of the whole level. Returns `None` if the level is too intricate for one.
    pub async fn sparse(world: &'w World, resolution: Resolution, effort: &mut Effort<'_>) -> Option<Self> {
        effort.visibility.set_slack(resolution.cone_slack);
        let hazards = Hazards::new(world);
        let sentry_rays = hazards.sentry_rays(effort).await;
        let roadmap = Roadmap::sparse(world, resolution, sentry_rays, effort).await?;
        Some(Self { roadmap, hazards, safe_intervals: SafeIntervals::new(world, resolution.slack) })
    }
}
