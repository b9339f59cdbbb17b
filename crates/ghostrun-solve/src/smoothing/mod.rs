//! Smoothing: turns a path on the roadmap into something that a person would play.
//!
//! A search returns one step for each edge, so its plan zigzags. The plan may also wait longer than it must, or take
//! down a guard who would never have seen the player. Smoothing takes those steps and returns fewer. It repeats three
//! kinds of change until they stop helping:
//!
//! - `runs` replaces several steps with one straight run. This is path shortcutting, or "string pulling", with the
//!   guards' sight as one more obstacle.
//! - `needless` leaves out actions, turns and crouching.
//! - `waits` shortens waits.
//!
//! No change makes the plan end later, or lets the guards notice more. A straight run is tested against the walls and
//! the guards. Every other change is kept only if the verifier accepts it. The caller verifies the result once more,
//! and falls back on the unsmoothed plan if that fails.

mod needless;
mod runs;
mod waits;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;

use ghostrun_world::{Detection, PlanStep};

use crate::best::verify_steps;
use crate::effort::Effort;
use crate::tuning;

/// How much work smoothing deserves.
#[derive(Clone, Copy, PartialEq)]
pub enum Thoroughness {
    /// One pass, unless that leaves a visible flaw. It suits a search that took less time than a pass does.
    Quick,
    /// Passes for as long as they remove steps.
    Thorough,
}

/// Smooths the plan `steps`, which is assumed to be valid but need not have been verified. New runs keep the distance
/// `slack` from cones.
pub async fn smooth<'w>(
    world: &'w World,
    steps: Vec<PlanStep>,
    slack: f64,
    thoroughness: Thoroughness,
    allowed: Detection,
    effort: &mut Effort<'w>,
) -> Vec<PlanStep> {
    let mut smoother = Smoother { world, steps, allowed, max_fights: 0, effort };
    // Allow only as much detection, and as many fights, as the plan already has.
    if allowed > Detection::Unseen {
        let Some(end) = verify_steps(world, &smoother.steps, 0, allowed, smoother.effort).await else {
            return smoother.steps;
        };
        smoother.allowed = end.player.detection();
        smoother.max_fights = end.player.history().fought.len();
    }
    // The plan is settled when a pass has changed nothing after straightening it.
    let mut is_settled = false;
    for pass in 0..tuning::MAX_SMOOTHING_PASSES {
        let before = smoother.steps.clone();
        smoother.straighten(slack).await;
        if is_settled && smoother.steps == before {
            break;
        }
        let straightened = smoother.steps.clone();
        smoother.remove_needless_actions().await;
        smoother.remove_needless_turns().await;
        smoother.shorten_waits(pass == 0).await;
        is_settled = smoother.steps == straightened;
        let is_good_enough =
            thoroughness == Thoroughness::Quick && is_settled && !smoother.has_a_slight_bend();
        if is_good_enough || smoother.steps.len() >= before.len() {
            break;
        }
    }
    is_settled &= !smoother.absorb_brief_waits().await;
    // Removing an action can make a wait needless, and the other way round. `|` runs both every time.
    while !is_settled && smoother.remove_needless_actions().await | smoother.shorten_waits(false).await {}
    smoother.remove_needless_crouching().await;
    smoother.steps
}

/// A plan that is being smoothed. It is valid between any two changes.
struct Smoother<'a, 'w> {
    world: &'w World,
    steps: Vec<PlanStep>,
    allowed: Detection,
    max_fights: usize,
    effort: &'a mut Effort<'w>,
}

impl Smoother<'_, '_> {
    /// Whether the plan has a step with no action at which the player barely turns.
    fn has_a_slight_bend(&self) -> bool {
        let direction =
            |from: &PlanStep, to: &PlanStep| (Vec2::from(to.at) - Vec2::from(from.at)).normalize_or_zero();
        (self.steps.windows(3)).any(|steps| {
            steps[1].action.is_none()
                && direction(&steps[0], &steps[1]).dot(direction(&steps[1], &steps[2]))
                    > tuning::SLIGHT_BEND_COSINE
        })
    }

    /// Replaces the plan with `steps` if they are valid, and returns whether they are. They must equal the present
    /// steps before the index `first_changed`.
    async fn adopt_if_valid(&mut self, steps: Vec<PlanStep>, first_changed: usize) -> bool {
        let before = std::mem::replace(&mut self.steps, steps);
        let is_valid = self.is_valid_from(first_changed).await;
        if !is_valid {
            self.steps = before;
        }
        is_valid
    }

    /// Verifies the plan from the step at `first_changed`, and checks that it has gained no fight.
    async fn is_valid_from(&mut self, first_changed: usize) -> bool {
        let end = verify_steps(self.world, &self.steps, first_changed, self.allowed, self.effort).await;
        end.is_some_and(|end| end.player.history().fought.len() <= self.max_fights)
    }

    /// An idle time, in seconds, that is too short to be worth removing.
    fn negligible_time(&self) -> f64 {
        tuning::NEGLIGIBLE_IDLING * self.world.epsilon() / self.world.player().speed
    }
}
