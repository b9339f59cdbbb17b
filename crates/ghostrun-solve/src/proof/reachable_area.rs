//! The area that the player can reach unseen, whether or not he could finish the level from there.
//!
//! The explanation of an impossible level shows this area. It comes from the proof's floods, so it may be too large
//! but is never too small.

use ghostrun_world::Level;
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::model::{Fact, World};

use super::actions::max_takedowns_while_roaming;
use super::cell_map::TooLarge;
use super::clock::Clock;
use super::flood::{Reached, StopAt};
use super::prover::{Prover, beatable_guards};
use crate::effort::run_while;
use crate::tuning;

/// Convex polygons that contain every place that the player can reach unseen, within the time limit if there is one.
///
/// Each clock gives such a set, and `known` is one more, if the caller has one. The result is the set of least area
/// that is found while `keep_going`.
pub fn reachable_ground(
    level: &Level,
    known: Option<Vec<Vec<Vec2>>>,
    keep_going: impl FnMut() -> bool,
) -> Option<Vec<Vec<Vec2>>> {
    let world = World::of(level);
    let mut smallest = known;
    let task = async {
        let mut prover = Prover::new(world).await;
        prover.cell_map.resolution = tuning::PROOF_PICTURE_RESOLUTION * world.bounds().size().length();
        for clock in Clock::all(world, prover.cell_map.resolution) {
            let Ok(reach) = prover.roam(&Clock { must_finish: false, ..clock }).await else { return };
            let polygons = prover.cell_map.outlines(&reach.cells);
            if !reach.is_partial && smallest.as_ref().is_none_or(|smallest| area(&polygons) < area(smallest))
            {
                smallest = Some(polygons);
            }
            if !reach.has_goal && world.rules().time_limit.is_none() {
                return;
            }
        }
    };
    run_while(task, keep_going);
    smallest
}

impl Prover<'_> {
    /// Floods for a player who need not finish. Each pass of the loop removes every guard within reach, so the nth
    /// take-down of any plan is allowed for by the nth pass.
    async fn roam(&mut self, clock: &Clock) -> Result<Reached, TooLarge> {
        let mut assumed = self.assumed_at_first(&beatable_guards(self.world));
        let mut rounds_left = max_takedowns_while_roaming(self.world);
        loop {
            let reach = self.flood_with_devices(clock, &mut assumed, StopAt::FixedPoint).await?;
            if rounds_left == 0 || reach.is_partial || reach.victims_in_reach.count() == 0 {
                return Ok(reach);
            }
            // A player who cannot hide a body can still walk about with it, but he can take nobody else down.
            let is_stuck = self.removable_guards(clock, &assumed, &reach).await?.is_empty();
            rounds_left = if is_stuck { 0 } else { rounds_left - 1 };
            reach.victims_in_reach.iter().for_each(|guard| assumed.insert(Fact::Down(guard)));
        }
    }
}

/// The total area of convex polygons that do not overlap.
fn area(shapes: &[Vec<Vec2>]) -> f64 {
    let triangles = shapes.iter().flat_map(|shape| shape.windows(2).map(|side| (shape[0], side)));
    triangles.map(|(apex, side)| Segment::new(side[0], side[1]).side(apex).abs() / 2.0).sum()
}
