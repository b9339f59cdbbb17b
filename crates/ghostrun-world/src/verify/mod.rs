//! The exact verification of a plan against every rule.
//!
//! Every plan that a search returns has passed this. [`crate::visibility`] explains why no sighting can be missed.

mod fault;
mod replay;
#[cfg(test)]
mod tests;
mod verifier;

pub use fault::{Fault, FaultKind};
pub use replay::{ReplaySegment, replay};
pub use verifier::Verifier;

use std::time::Duration;

use serde::Serialize;

use crate::format::Plan;
use crate::level::Level;
use crate::model::{Detection, World};
use crate::state::WorldState;
use crate::text::{count, number};
use crate::visibility::VisibilityQuery;

/// How long [`verify`] and [`review`] may take.
const DEFAULT_BUDGET: Duration = Duration::from_secs(30);

/// How far the guards notice a valid plan, and what its fights cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// How far the player is noticed.
    pub detection: Detection,
    /// The highest that any detection meter gets, from 0 to 1.
    pub peak_meter: f64,
    /// The ids of the guards whom the player fights, in order.
    pub fought: Vec<String>,
    /// The player's health at the end, if the level has combat.
    pub health: Option<f64>,
}

impl Review {
    /// A phrase that says how the plan gets through, for a message: "unseen", "glimpsed (the meter peaks at 40%)"
    /// or "by fighting 2 guards (40 health left)".
    pub fn manner(&self) -> String {
        match self.detection {
            Detection::Unseen => "unseen".into(),
            Detection::Glimpsed => {
                format!("glimpsed (the meter peaks at {}%)", (100.0 * self.peak_meter).floor())
            }
            Detection::Fought => {
                format!(
                    "by fighting {} ({} health left)",
                    count(self.fought.len(), "guard"),
                    number(self.health.unwrap_or(0.0))
                )
            }
        }
    }

    fn of(world: &World, end: &WorldState) -> Self {
        Self {
            detection: end.player.detection(),
            peak_meter: end.player.meters.peak,
            fought: end
                .player
                .history()
                .fought
                .iter()
                .map(|&(guard, _)| world.sensors().name(guard).into())
                .collect(),
            health: world.rules().combat.as_ref().map(|combat| combat.health - end.player.history().wounds),
        }
    }
}

/// Tests a plan against every rule, in continuous time.
///
/// It never passes a plan that is noticed, however briefly. It may refuse a plan that comes within a
/// hundred-millionth of the level's diagonal of a cone.
///
/// # Errors
///
/// The plan's first fault. If verification is not over in 30 seconds, its kind is [`FaultKind::Undecided`].
pub fn verify(level: &Level, plan: &Plan) -> Result<(), Fault> {
    review(level, plan).map(drop)
}

/// Like [`verify`], but also reports how far a valid plan is noticed.
///
/// # Errors
///
/// The plan's first fault, as for [`verify`].
pub fn review(level: &Level, plan: &Plan) -> Result<Review, Fault> {
    review_within(level, plan, DEFAULT_BUDGET)
}

/// Like [`review`], with a time `budget` in place of 30 seconds.
///
/// # Errors
///
/// The plan's first fault, or one of kind [`FaultKind::Undecided`] if the budget runs out.
pub fn review_within(level: &Level, plan: &Plan, budget: Duration) -> Result<Review, Fault> {
    let (world, mut visibility) = (World::of(level), VisibilityQuery::exact(World::of(level)));
    let mut verifier = Verifier::new(world, &plan.steps, world.rules().max_detection);
    visibility.set_budget(budget);
    loop {
        match verifier.check_next(&mut visibility) {
            Ok(false) => return Ok(Review::of(world, &verifier.world_state)),
            Ok(true) | Err(Fault { kind: FaultKind::Undecided, .. }) if visibility.is_out_of_time() => {
                return Err(verifier.out_of_time());
            }
            Ok(true) => {}
            Err(fault) => return Err(fault),
        }
    }
}
