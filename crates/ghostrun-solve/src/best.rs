//! The best plan so far, and the verification that every plan must pass first.
//!
//! Every solver makes its plans with [`verified_plan`], so an error in a search cannot reach the user.

use std::sync::mpsc::Sender;

use ghostrun_world::model::World;
use ghostrun_world::state::WorldState;
use ghostrun_world::verify::Verifier;
use ghostrun_world::{Detection, Plan, PlanStep, limits};

use crate::effort::Effort;
use crate::stuck::Notes;
use crate::{Objective, proof};

/// Makes a plan of `steps`, if they pass verification with the player noticed no more than is `allowed`.
pub async fn verified_plan(
    world: &World,
    steps: Vec<PlanStep>,
    allowed: Detection,
    effort: &mut Effort<'_>,
) -> Option<Plan> {
    (steps.len() <= limits::PLAN_STEPS && verify_steps(world, &steps, 0, allowed, effort).await.is_some())
        .then(|| Plan::new(steps))
}

/// Keeps the best plan by the measure of an objective, and publishes each improvement.
pub struct BestPlan<'w> {
    world: &'w World,
    pub objective: Objective,
    pub plan: Option<Plan>,
    /// Where the searches record how far they get, for as long as there is no plan.
    pub notes: &'w Notes,
    publish: Sender<Plan>,
}

impl<'w> BestPlan<'w> {
    /// Each plan that is no worse than the last is sent to `publish`.
    pub fn new(world: &'w World, objective: Objective, publish: Sender<Plan>, notes: &'w Notes) -> Self {
        Self { world, objective, plan: None, notes, publish }
    }

    /// Keeps and publishes `plan`, unless a better one is known. `plan` must come from [`verified_plan`].
    pub fn offer(&mut self, plan: Plan) {
        // A lower score is better. The duration breaks a tie in the number of take-downs.
        let score = |plan: &Plan| match self.objective {
            Objective::Fastest => (0, plan.duration()),
            _ => (plan.takedowns().count(), plan.duration()),
        };
        if self.plan.as_ref().is_none_or(|best| score(&plan) <= score(best)) {
            self.plan = Some(plan.clone());
            self.notes.close();
            // The receiver lives as long as this task does.
            let _ = self.publish.send(plan);
        }
    }

    /// Whether there is a plan, and no better one can exist.
    pub fn is_proved_optimal(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| proof::is_optimal(self.world, self.objective, plan))
    }

    /// The best plan's number of take-downs, or `usize::MAX` if there is no plan.
    pub fn takedowns(&self) -> usize {
        self.plan.as_ref().map_or(usize::MAX, |plan| plan.takedowns().count())
    }

    /// The best plan's duration in seconds, or infinity if there is no plan.
    pub fn duration(&self) -> f64 {
        self.plan.as_ref().map_or(f64::INFINITY, Plan::duration)
    }
}

/// Runs the exact verifier on `steps`, with pauses. Returns the world state at the end, or `None` on a fault.
///
/// The steps before the index `first_changed` are known to be valid, so they are only replayed.
pub async fn verify_steps(
    world: &World,
    steps: &[PlanStep],
    first_changed: usize,
    allowed: Detection,
    effort: &mut Effort<'_>,
) -> Option<WorldState> {
    effort.visibility.set_slack(0.0);
    let mut verifier = Verifier::new(world, steps, allowed);
    for index in 0.. {
        let (has_more, work) = match index < first_changed {
            true => (verifier.trust_next(&mut effort.visibility), 1),
            false => (verifier.check_next(&mut effort.visibility), 5),
        };
        match has_more {
            Ok(true) => effort.spend_and_yield(work).await,
            Ok(false) => return Some(verifier.world_state),
            Err(_) => break,
        }
    }
    None
}
