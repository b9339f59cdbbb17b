//! Turns a path over the roadmap into something like play: straight runs, and no needless wait or take-down.
//!
//! Every change keeps the plan valid and never makes it end later.

mod runs;
mod waits;

use ghostrun_world::check::Audit;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::level::World;
use ghostrun_world::{Action, PlanStep};

use crate::effort::Effort;

const MOST_PASSES: usize = 6;
/// A corner at which the route turns by less than about 3° looks like a slip.
const SLIGHT_BEND: f64 = 0.9985;

#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    /// One pass, unless that leaves a visible flaw.
    Quick,
    Thorough,
}

/// New runs keep about `slack` away from cones.
pub async fn polish<'w>(
    world: &'w World,
    steps: Vec<PlanStep>,
    slack: f64,
    finish: Finish,
    effort: &mut Effort<'w>,
) -> Vec<PlanStep> {
    let mut polisher = Polisher { world, steps, effort };
    let mut is_settled = false;
    for pass in 0..MOST_PASSES {
        let before = polisher.steps.clone();
        polisher.straighten(slack).await;
        if is_settled && polisher.steps == before {
            break;
        }
        let straightened = polisher.steps.clone();
        polisher.spare_guards().await;
        polisher.hurry(pass == 0).await;
        is_settled = polisher.steps == straightened;
        let is_good_enough = finish == Finish::Quick && is_settled && !polisher.has_a_slight_bend();
        if is_good_enough || polisher.steps.len() >= before.len() {
            break;
        }
    }
    is_settled &= !polisher.smooth_over_hesitations().await;
    // Each of these can make room for the other.
    while !is_settled && polisher.spare_guards().await | polisher.hurry(false).await {}
    polisher.steps
}

/// Whether `steps` passes the exact check, given that those before `first_changed` are sound.
pub async fn passes(
    world: &World,
    steps: &[PlanStep],
    first_changed: usize,
    effort: &mut Effort<'_>,
) -> bool {
    effort.lookout.set_slack(0.0);
    let mut audit = Audit::new(world, steps);
    for index in 0.. {
        let (checked, work) = match index < first_changed {
            true => (audit.trust_next(&mut effort.lookout), 1),
            false => (audit.check_next(&mut effort.lookout), 5),
        };
        match checked {
            Ok(true) => effort.breathe(work).await,
            Ok(false) => return true,
            Err(_) => break,
        }
    }
    false
}

struct Polisher<'a, 'w> {
    world: &'w World,
    steps: Vec<PlanStep>,
    effort: &'a mut Effort<'w>,
}

impl Polisher<'_, '_> {
    /// Leaves standing each guard whom the route does not need down. Returns whether there was one.
    async fn spare_guards(&mut self) -> bool {
        let mut has_spared = false;
        for index in (0..self.steps.len()).rev().filter(|_| !self.world.def.rules.clear_all) {
            if !matches!(self.steps[index].action, Some(Action::Takedown(_))) {
                continue;
            }
            let mut steps = self.steps.clone();
            steps[index].action = None;
            if let Some(drop) = steps[index..].iter_mut().find(|step| step.action.is_some()) {
                drop.action.take_if(|action| *action == Action::Drop);
            }
            has_spared |= self.adopt(steps, index).await;
        }
        has_spared
    }

    fn has_a_slight_bend(&self) -> bool {
        let course =
            |from: &PlanStep, to: &PlanStep| (Vec2::from(to.at) - Vec2::from(from.at)).normalize_or_zero();
        (self.steps.windows(3)).any(|it| {
            it[1].action.is_none() && course(&it[0], &it[1]).dot(course(&it[1], &it[2])) > SLIGHT_BEND
        })
    }

    async fn adopt(&mut self, steps: Vec<PlanStep>, first_changed: usize) -> bool {
        let is_valid = passes(self.world, &steps, first_changed, self.effort).await;
        if is_valid {
            self.steps = steps;
        }
        is_valid
    }

    fn negligible_time(&self) -> f64 {
        100.0 * self.world.epsilon / self.world.def.player.speed
    }
}
