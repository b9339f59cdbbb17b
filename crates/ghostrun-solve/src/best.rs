//! The best plan so far. The only way to a plan is through the exact check.

use std::sync::mpsc::Sender;

use ghostrun_world::model::World;
use ghostrun_world::{Detection, Plan, PlanStep, limits};

use crate::effort::Effort;
use crate::smoothing::passes;
use crate::{Objective, proof};

pub async fn checked(
    world: &World,
    steps: Vec<PlanStep>,
    allowed: Detection,
    effort: &mut Effort<'_>,
) -> Option<Plan> {
    (steps.len() <= limits::PLAN_STEPS && passes(world, &steps, 0, allowed, effort).await.is_some())
        .then(|| Plan::new(steps))
}

pub struct Best<'w> {
    world: &'w World,
    pub objective: Objective,
    pub plan: Option<Plan>,
    publish: Sender<Plan>,
}

impl<'w> Best<'w> {
    /// Each plan that is no worse than the last is sent to `publish`.
    pub fn new(world: &'w World, objective: Objective, publish: Sender<Plan>) -> Self {
        Self { world, objective, plan: None, publish }
    }

    /// `plan` comes from `checked`.
    pub fn offer(&mut self, plan: Plan) {
        let score = |plan: &Plan| match self.objective {
            Objective::Fastest => (0, plan.duration()),
            _ => (plan.takedowns().count(), plan.duration()),
        };
        if self.plan.as_ref().is_none_or(|best| score(&plan) <= score(best)) {
            self.plan = Some(plan.clone());
            // The receiver lives as long as this task does.
            let _ = self.publish.send(plan);
        }
    }

    /// Whether there is a plan, and no better one can exist.
    pub fn is_proved(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| proof::is_best(self.world, self.objective, plan))
    }

    pub fn takedowns(&self) -> usize {
        self.plan.as_ref().map_or(usize::MAX, |plan| plan.takedowns().count())
    }

    pub fn duration(&self) -> f64 {
        self.plan.as_ref().map_or(f64::INFINITY, Plan::duration)
    }
}
