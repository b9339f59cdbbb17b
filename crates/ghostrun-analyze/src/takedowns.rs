//! Finds how many take-downs a level needs, which guards must go down, and in what order.
//!
//! A guard *goes down* by a take-down or in a fight, and is *required* if he goes down in every plan. A fight does not
//! count among the take-downs. A *ghost plan* has no take-down and no fight.

use ghostrun_solve::{Objective, Optimality, Proof, guards_within_reach, prove};
use ghostrun_world::format::spare_guard;
use ghostrun_world::ids::{Id, IdSet, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::{Bodies, Detection, Level, LevelDef, Plan, review};

use crate::edits::{edited, leave_standing, require_ghosting};
use crate::inquiry::{Answer, Inquiry};

/// The work, in slices, for whether the level can be ghosted, or whether one guard can be left standing.
const WORK: f64 = 2_000.0;
/// The work, in slices, for a plan with the fewest take-downs.
const WORK_FOR_FEWEST: f64 = 400.0;
/// The work, in slices, for one proof about the order, or about one set of guards.
const WORK_FOR_A_PROOF: f64 = 300.0;
/// The greatest number of sets of guards that are ruled out one by one, to prove a number of take-downs the fewest.
const MAX_SETS: usize = 30;

/// What has been proved so far about a level's take-downs.
#[derive(Default)]
pub struct Takedowns {
    /// Whether it is proved that there is no ghost plan.
    pub is_ghosting_refuted: bool,
    /// No plan has fewer take-downs than this.
    lower_bound: usize,
    /// Whether the solver, or ruling out every smaller set of guards, has proved the best plan's number the fewest.
    has_proof_of_fewest: bool,
    required: Vec<RequiredGuard>,
}

/// A guard who is proved to go down in every plan.
struct RequiredGuard {
    id: SensorId,
    /// The proof that there is no plan while he is up.
    proof: Proof,
    /// While this guard is up, no guard outside this set can go down. `None` if the set is not known.
    reachable_before: Option<IdSet<SensorId>>,
}

/// The smallest number of take-downs in any of `plans`.
pub fn fewest_takedowns_in(plans: &[Plan]) -> usize {
    plans.iter().map(|plan| plan.takedowns().count()).min().unwrap_or(0)
}

/// Whether one of `plans` has no take-down and no fight.
pub fn has_a_ghost_plan(level: &Level, plans: &[Plan]) -> bool {
    plans.iter().any(|plan| down_in(level, plan).is_empty())
}

/// The guards who go down in every one of `plans`.
pub fn down_in_all(level: &Level, plans: &[Plan]) -> Vec<SensorId> {
    let intersect = |mut common: Vec<_>, next: Vec<_>| {
        common.retain(|guard| next.contains(guard));
        common
    };
    plans.iter().map(|plan| down_in(level, plan)).reduce(intersect).unwrap_or_default()
}

/// The guards who go down in a valid `plan`: those who are taken down, in order, and then those who are fought.
fn down_in(level: &Level, plan: &Plan) -> Vec<SensorId> {
    let review = if allows_fights(level) { review(level, plan).ok() } else { None };
    let fought = review.iter().flat_map(|review| &review.fought).map(String::as_str);
    plan.takedowns().chain(fought).filter_map(|id| World::of(level).sensors().find(id)).collect()
}

fn allows_fights(level: &Level) -> bool {
    World::of(level).rules().max_detection == Detection::Fought
}

fn can_be_beaten_in_a_fight(level: &Level, guard: SensorId) -> bool {
    let world = World::of(level);
    world.sensor(guard).traits.can_be_beaten(world.rules().max_detection)
}

impl Takedowns {
    /// The guards who are proved to go down in every plan.
    pub fn required_guards(&self) -> impl Iterator<Item = SensorId> {
        self.required.iter().map(|guard| guard.id)
    }

    /// Looks for a ghost plan, and then for a plan with fewer take-downs. Adds what it finds to `plans`, which must
    /// not be empty.
    pub fn look_for_fewer(&mut self, level: &Level, plans: &mut Vec<Plan>, inquiry: &Inquiry<'_>) {
        // A plan that is no ghost plan has at least one take-down, unless it can have a fight instead.
        let fewest_without_ghosting = if allows_fights(level) { 0 } else { 1 };
        if !has_a_ghost_plan(level, plans) {
            let answer = inquiry.ask_edited(level, WORK, require_ghosting);
            self.is_ghosting_refuted = answer.is_impossible();
            self.lower_bound = if self.is_ghosting_refuted { fewest_without_ghosting } else { 0 };
            plans.extend(answer.plan());
        }
        if fewest_takedowns_in(plans) > fewest_without_ghosting
            && let Answer::Plan(plan, optimality) =
                inquiry.ask(level, Objective::FewestTakedowns, WORK_FOR_FEWEST)
        {
            self.has_proof_of_fewest = optimality == Some(Optimality::Proved);
            plans.push(plan);
        }
    }

    /// For each guard who goes down in all of `plans`, tries to prove that he is required, or else to add a plan that
    /// leaves him standing.
    pub fn settle_required(&mut self, level: &Level, plans: &mut Vec<Plan>, inquiry: &Inquiry<'_>) {
        let first_new_plan = plans.len();
        for guard in down_in_all(level, plans) {
            // A plan that was found for an earlier guard may leave this one standing too.
            if plans[first_new_plan..].iter().any(|plan| !down_in(level, plan).contains(&guard)) {
                continue;
            }
            match inquiry.ask_edited(level, WORK, leave_standing(guard)) {
                Answer::Plan(plan, _) => plans.push(plan),
                Answer::Impossible(proof) => {
                    self.required.push(RequiredGuard { id: guard, proof, reachable_before: None });
                }
                Answer::Unknown(_) => {}
            }
        }
        self.is_ghosting_refuted |= !self.required.is_empty();
    }

    /// Tries to settle which guards are required, their order, and whether any plan has fewer take-downs.
    pub fn settle_all(&mut self, level: &Level, plans: &mut Vec<Plan>, inquiry: &Inquiry<'_>) {
        self.settle_required(level, plans, inquiry);
        if self.required.len() > 1 {
            self.find_reachable_sets(level, inquiry);
        }
        self.has_proof_of_fewest = self.is_fewest_proved(level, plans)
            || self.rules_out_fewer(level, fewest_takedowns_in(plans), inquiry);
    }

    /// Whether it is proved that no plan has fewer take-downs than the best of `plans`.
    pub fn is_fewest_proved(&self, level: &Level, plans: &[Plan]) -> bool {
        self.has_proof_of_fewest
            || fewest_takedowns_in(plans) <= self.always_taken_down(level).len().max(self.lower_bound)
    }

    /// The required guards who cannot be beaten in a fight, and so cost a take-down in every plan.
    fn always_taken_down(&self, level: &Level) -> Vec<SensorId> {
        self.required_guards().filter(|&guard| !can_be_beaten_in_a_fight(level, guard)).collect()
    }

    /// Works out which guards can go down while each required guard is up.
    fn find_reachable_sets(&mut self, level: &Level, inquiry: &Inquiry<'_>) {
        for guard in self.required.iter_mut().filter(|_| inquiry.has_time()) {
            let with_guard_standing = edited(level, |def| {
                leave_standing(guard.id)(def);
                def.guards[guard.id.index()].target = false;
                def.rules.clear_all = false;
            });
            guard.reachable_before = with_guard_standing.ok().and_then(|level| {
                guards_within_reach(&level, &guard.proof, inquiry.allowance(WORK_FOR_A_PROOF))
            });
        }
    }

    /// Pairs of required guards, of whom the first goes down before the second in every plan. A pair that follows
    /// from two others is left out, so the result is a transitive reduction.
    pub fn order(&self, level: &Level) -> Vec<[SensorId; 2]> {
        // A proof does not count a guard as reachable while his body cannot be hidden. But a guard who can be fought
        // may go down while the player is carrying another body, so his set says nothing about the order.
        let is_set_reliable = |guard: &RequiredGuard| {
            level.def().rules.bodies != Bodies::HidingSpots || !can_be_beaten_in_a_fight(level, guard.id)
        };
        let precedes = |first: &RequiredGuard, second: &RequiredGuard| {
            first.id != second.id
                && is_set_reliable(first)
                && first.reachable_before.as_ref().is_some_and(|reachable| !reachable.contains(second.id))
        };
        let mut pairs = Vec::new();
        for first in &self.required {
            for second in self.required.iter().filter(|second| precedes(first, second)) {
                let is_implied =
                    self.required.iter().any(|via| precedes(first, via) && precedes(via, second));
                if !is_implied {
                    pairs.push([first.id, second.id]);
                }
            }
        }
        pairs
    }

    /// Whether every set of `fewest - 1` guards is proved not to be enough to take down. Only the sets that contain
    /// all the guards who are always taken down need a proof.
    fn rules_out_fewer(&self, level: &Level, fewest: usize, inquiry: &Inquiry<'_>) -> bool {
        let world = World::of(level);
        let always = self.always_taken_down(level);
        let is_optional = |guard: &SensorId| world.sensor(*guard).is_vulnerable() && !always.contains(guard);
        let optional: Vec<_> = world.sensors().ids().filter(is_optional).collect();
        let Some(choices) = combinations(&optional, (fewest - 1).saturating_sub(always.len())) else {
            return false;
        };
        choices.iter().all(|chosen| {
            let spare_the_rest = |def: &mut LevelDef| {
                for (id, guard) in world.sensors().guard_ids().zip(&mut def.guards) {
                    if !always.contains(&id) && !chosen.contains(&id) {
                        spare_guard(guard);
                    }
                }
            };
            edited(level, spare_the_rest)
                .is_ok_and(|level| prove(&level, inquiry.allowance(WORK_FOR_A_PROOF)).is_some())
        })
    }
}

/// Every choice of `size` of `guards`, in lexicographic order. `None` if there are more than [`MAX_SETS`] choices of
/// this size or of a smaller one.
fn combinations(guards: &[SensorId], size: usize) -> Option<Vec<Vec<SensorId>>> {
    // Each partial choice is paired with the position of the first guard who may be added to it.
    let mut choices = vec![(Vec::new(), 0)];
    for _ in 0..size {
        let extended = choices.iter().flat_map(|(chosen, next): &(Vec<SensorId>, usize)| {
            (*next..guards.len()).map(move |index| ([&chosen[..], &[guards[index]]].concat(), index + 1))
        });
        choices = extended.take(MAX_SETS + 1).collect();
        if choices.len() > MAX_SETS {
            return None;
        }
    }
    Some(choices.into_iter().map(|(chosen, _)| chosen).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn combinations_are_all_listed_unless_there_are_too_many() {
        let guards: Vec<_> = (0..9).map(SensorId::from_index).collect();
        let [a, b, c] = [guards[0], guards[1], guards[2]];
        assert_eq!(combinations(&guards[..3], 0), Some(vec![vec![]]));
        assert_eq!(combinations(&guards[..3], 2), Some(vec![vec![a, b], vec![a, c], vec![b, c]]));
        assert_eq!(combinations(&guards, 2), None);
    }
}
