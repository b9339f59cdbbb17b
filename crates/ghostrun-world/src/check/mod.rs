//! The exact check of a plan.

mod audit;
mod fault;
mod replay;

pub use audit::Audit;
pub use fault::{Fault, FaultKind};
pub use replay::{Stretch, replay};

use std::time::Duration;

use serde::Serialize;

use crate::format::Plan;
use crate::level::{Level, World};
use crate::sight::Lookout;
use crate::situation::{Detection, Situation};
use crate::text::{count, number};

const DEFAULT_BUDGET: Duration = Duration::from_secs(30);

/// How a valid plan fares with the guards.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// How far the player is noticed.
    pub detection: Detection,
    /// The highest that any detection meter gets, from 0 to 1.
    pub peak_meter: f64,
    /// The ids of the guards whom he fights, in order.
    pub fought: Vec<String>,
    /// His health at the end, if the level has combat.
    pub health: Option<f64>,
}

impl Review {
    /// Such as "unseen", or "with 2 fights and 40 health left".
    #[doc(hidden)]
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

    fn of(world: &World, end: &Situation) -> Self {
        Self {
            detection: end.detection(),
            peak_meter: end.meters.peak,
            fought: end.ledger().fought.iter().map(|&(guard, _)| world.guard_id(guard).into()).collect(),
            health: world.def.rules.combat.as_ref().map(|combat| combat.health - end.ledger().wounds),
        }
    }
}

/// Checks a plan against every rule, in continuous time, and returns its first fault if it has one.
///
/// It never passes a plan that is noticed, however briefly. It may refuse one that comes within a
/// hundred-millionth of the level's diagonal of a cone. A check that is not over in 30 seconds gives
/// [`FaultKind::Undecided`].
pub fn verify(level: &Level, plan: &Plan) -> Result<(), Fault> {
    review(level, plan).map(drop)
}

/// As [`verify`], and says how a valid plan fares.
pub fn review(level: &Level, plan: &Plan) -> Result<Review, Fault> {
    review_within(level, plan, DEFAULT_BUDGET)
}

/// As [`review`], with a `budget` of time in place of 30 seconds.
pub fn review_within(level: &Level, plan: &Plan, budget: Duration) -> Result<Review, Fault> {
    let (world, mut lookout) = (level.world(), Lookout::exact(level.world()));
    let mut audit = Audit::new(world, &plan.steps, world.tolerance);
    lookout.set_budget(budget);
    loop {
        match audit.check_next(&mut lookout) {
            Ok(false) => return Ok(Review::of(world, &audit.situation)),
            Ok(true) | Err(Fault { kind: FaultKind::Undecided, .. }) if lookout.is_out_of_time() => {
                return Err(audit.out_of_time());
            }
            Ok(true) => {}
            Err(fault) => return Err(fault),
        }
    }
}
