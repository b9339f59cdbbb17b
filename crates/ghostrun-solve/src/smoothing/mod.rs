//! Turns a path over the roadmap into something like play: straight runs, and no needless wait or deed.
//!
//! Every change keeps the plan valid and never makes it end later, or be noticed more.

mod needless;
mod runs;
mod waits;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;
use ghostrun_world::state::WorldState;
use ghostrun_world::verify::Verifier;
use ghostrun_world::{Detection, PlanStep};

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
    allowed: Detection,
    effort: &mut Effort<'w>,
) -> Vec<PlanStep> {
    let mut polisher = Polisher { world, steps, allowed, most_fights: 0, effort };
    if allowed > Detection::Unseen {
        let Some(end) = passes(world, &polisher.steps, 0, allowed, polisher.effort).await else {
            return polisher.steps;
        };
        (polisher.allowed, polisher.most_fights) =
            (end.player.detection(), end.player.history().fought.len());
    }
    let mut is_settled = false;
    for pass in 0..MOST_PASSES {
        let before = polisher.steps.clone();
        polisher.straighten(slack).await;
        if is_settled && polisher.steps == before {
            break;
        }
        let straightened = polisher.steps.clone();
        polisher.spare_deeds().await;
        polisher.cut_corners().await;
        polisher.hurry(pass == 0).await;
        is_settled = polisher.steps == straightened;
        let is_good_enough = finish == Finish::Quick && is_settled && !polisher.has_a_slight_bend();
        if is_good_enough || polisher.steps.len() >= before.len() {
            break;
        }
    }
    is_settled &= !polisher.smooth_over_hesitations().await;
    // Each of these can make room for the other.
    while !is_settled && polisher.spare_deeds().await | polisher.hurry(false).await {}
    polisher.stand_up().await;
    polisher.steps
}

/// The situation at the end, if `steps` passes the exact check, given that those before `first_changed` are sound.
pub async fn passes(
    world: &World,
    steps: &[PlanStep],
    first_changed: usize,
    allowed: Detection,
    effort: &mut Effort<'_>,
) -> Option<WorldState> {
    effort.visibility.set_slack(0.0);
    let mut verifier = Verifier::new(world, steps, allowed);
    for index in 0.. {
        let (checked, work) = match index < first_changed {
            true => (verifier.trust_next(&mut effort.visibility), 1),
            false => (verifier.check_next(&mut effort.visibility), 5),
        };
        match checked {
            Ok(true) => effort.breathe(work).await,
            Ok(false) => return Some(verifier.world_state),
            Err(_) => break,
        }
    }
    None
}

struct Polisher<'a, 'w> {
    world: &'w World,
    steps: Vec<PlanStep>,
    allowed: Detection,
    most_fights: usize,
    effort: &'a mut Effort<'w>,
}

impl Polisher<'_, '_> {
    fn has_a_slight_bend(&self) -> bool {
        let course =
            |from: &PlanStep, to: &PlanStep| (Vec2::from(to.at) - Vec2::from(from.at)).normalize_or_zero();
        (self.steps.windows(3)).any(|it| {
            it[1].action.is_none() && course(&it[0], &it[1]).dot(course(&it[1], &it[2])) > SLIGHT_BEND
        })
    }

    async fn adopt(&mut self, steps: Vec<PlanStep>, first_changed: usize) -> bool {
        let before = std::mem::replace(&mut self.steps, steps);
        let is_valid = self.is_valid_from(first_changed).await;
        if !is_valid {
            self.steps = before;
        }
        is_valid
    }

    async fn is_valid_from(&mut self, first_changed: usize) -> bool {
        let end = passes(self.world, &self.steps, first_changed, self.allowed, self.effort).await;
        end.is_some_and(|end| end.player.history().fought.len() <= self.most_fights)
    }

    fn negligible_time(&self) -> f64 {
        100.0 * self.world.epsilon() / self.world.player().speed
    }
}
