//! How many guards must be taken down, who must go down, and in what order.
//!
//! A guard *goes down* by a take-down or in a fight. A fight does not count among the take-downs.

use ghostrun_solve::{Objective, Optimality, prove};
use ghostrun_world::ids::{Id, IdSet, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::{Bodies, Detection, Level, LevelDef, Plan, review};

use crate::inquiry::{Answer, Inquiry, edited, ghostly, leave_standing};

const WORK: f64 = 2_000.0;
const WORK_FOR_FEWEST: f64 = 400.0;
const WORK_FOR_A_PROOF: f64 = 300.0;
/// The most sets of guards that are ruled out, one by one, to prove a number the fewest.
const MOST_SETS: usize = 30;

#[derive(Default)]
pub struct Takedowns {
    pub is_ghost_refuted: bool,
    /// No plan has fewer.
    at_least: usize,
    is_fewest_proved: bool,
    /// Each guard who is proved to go down in every plan, and who can be reached while he is up, if that is known.
    pub required: Vec<(SensorId, Option<IdSet<SensorId>>)>,
}

pub fn fewest_in(plans: &[Plan]) -> usize {
    plans.iter().map(|plan| plan.takedowns().count()).min().unwrap_or(0)
}

/// The guards who go down in a valid `plan`: those whom it takes down, in order, and then those whom it fights.
fn fallen(level: &Level, plan: &Plan) -> Vec<SensorId> {
    let review = (World::of(level).rules().max_detection == Detection::Fought)
        .then(|| review(level, plan).ok())
        .flatten();
    let fought = review.iter().flat_map(|it| &it.fought).map(String::as_str);
    plan.takedowns().chain(fought).filter_map(|id| World::of(level).sensors().find(id)).collect()
}

fn can_be_fought(level: &Level, guard: SensorId) -> bool {
    World::of(level).sensor(guard).traits.can_be_beaten(World::of(level).rules().max_detection)
}

/// Whether one of `plans` has no take-down and no fight.
pub fn has_a_ghost(level: &Level, plans: &[Plan]) -> bool {
    plans.iter().any(|plan| fallen(level, plan).is_empty())
}

/// The guards who go down in all of `plans`.
pub fn common_to(level: &Level, plans: &[Plan]) -> Vec<SensorId> {
    let shared = |common: Vec<_>, next: Vec<_>| common.into_iter().filter(|it| next.contains(it)).collect();
    plans.iter().map(|plan| fallen(level, plan)).reduce(shared).unwrap_or_default()
}

impl Takedowns {
    /// Adds to `plans`, of which there is at least one, any that get by with fewer.
    pub fn look_for_fewer(&mut self, level: &Level, plans: &mut Vec<Plan>, inquiry: &Inquiry<'_>) {
        let can_fight = World::of(level).rules().max_detection == Detection::Fought;
        if !has_a_ghost(level, plans) {
            let answer = inquiry.ask_if(level, WORK, ghostly);
            self.is_ghost_refuted = answer.is_impossible();
            self.at_least = (self.is_ghost_refuted && !can_fight).into();
            plans.extend(answer.plan());
        }
        if fewest_in(plans) > usize::from(!can_fight)
            && let Answer::Plan(plan, optimality) =
                inquiry.ask(level, Objective::FewestTakedowns, WORK_FOR_FEWEST)
        {
            self.is_fewest_proved = optimality == Some(Optimality::Proved);
            plans.push(plan);
        }
    }

    /// Of each guard who goes down in all of `plans`, proves that he does in every plan, or adds one that spares him.
    pub fn settle_required(&mut self, level: &Level, plans: &mut Vec<Plan>, inquiry: &Inquiry<'_>) {
        let known = plans.len();
        for guard in common_to(level, plans) {
            if plans[known..].iter().all(|plan| fallen(level, plan).contains(&guard)) {
                match inquiry.ask_if(level, WORK, leave_standing(guard)) {
                    Answer::Plan(plan, _) => plans.push(plan),
                    Answer::Impossible(proof) => self.required.push((guard, proof.within_reach)),
                    Answer::Unknown(_) => {}
                }
            }
        }
        self.is_ghost_refuted |= !self.required.is_empty();
    }

    /// Also their order, and whether no plan has fewer.
    pub fn look_for_required(&mut self, level: &Level, plans: &mut Vec<Plan>, inquiry: &Inquiry<'_>) {
        self.settle_required(level, plans, inquiry);
        if self.required.len() > 1 {
            self.sharpen_order(level, inquiry);
        }
        self.is_fewest_proved =
            self.is_fewest(level, plans) || self.rules_out_fewer(level, fewest_in(plans), inquiry);
    }

    pub fn is_fewest(&self, level: &Level, plans: &[Plan]) -> bool {
        self.is_fewest_proved || fewest_in(plans) <= self.surely_taken_down(level).len().max(self.at_least)
    }

    /// The required guards who cannot be beaten in a fight.
    fn surely_taken_down(&self, level: &Level) -> Vec<SensorId> {
        self.required.iter().map(|(guard, _)| *guard).filter(|&guard| !can_be_fought(level, guard)).collect()
    }

    /// A proof stops at the coarsest grain that holds, where more guards seem within reach than are.
    fn sharpen_order(&mut self, level: &Level, inquiry: &Inquiry<'_>) {
        for (guard, within_reach) in self.required.iter_mut().filter(|_| inquiry.has_time()) {
            let standing = edited(level, |def| {
                leave_standing(*guard)(def);
                (def.guards[guard.index()].target, def.rules.clear_all) = (false, false);
            });
            let finer = standing
                .ok()
                .and_then(|it| ghostrun_solve::guards_within_reach(&it, inquiry.allowance(WORK_FOR_A_PROOF)));
            *within_reach = match (within_reach.take(), finer) {
                (Some(coarse), Some(fine)) => Some(coarse.iter().filter(|&it| fine.contains(it)).collect()),
                (coarse, fine) => coarse.or(fine),
            };
        }
    }

    /// Pairs of required guards of whom the first goes down before the second in every plan, less those
    /// that follow from the others.
    pub fn order(&self, level: &Level) -> Vec<[SensorId; 2]> {
        let count = self.required.len();
        // A proof leaves out a guard whose body cannot be hidden yet. But the player can fight while he carries it.
        let is_known = |a: usize| {
            level.def().rules.bodies != Bodies::HidingSpots || !can_be_fought(level, self.required[a].0)
        };
        let precedes = |a: usize, b: usize| {
            a != b
                && is_known(a)
                && self.required[a].1.as_ref().is_some_and(|it| !it.contains(self.required[b].0))
        };
        let pairs = (0..count).flat_map(|a| (0..count).map(move |b| (a, b)));
        let direct = pairs
            .filter(|&(a, b)| precedes(a, b) && !(0..count).any(|via| precedes(a, via) && precedes(via, b)));
        direct.map(|(a, b)| [self.required[a].0, self.required[b].0]).collect()
    }

    /// Whether every set of one guard less than `fewest` is proved not to be enough.
    fn rules_out_fewer(&self, level: &Level, fewest: usize, inquiry: &Inquiry<'_>) -> bool {
        let (world, required) = (World::of(level), self.surely_taken_down(level));
        let others: Vec<_> = world
            .sensors()
            .ids()
            .filter(|&it| world.sensor(it).is_vulnerable() && !required.contains(&it))
            .collect();
        let mut sets = vec![(required.clone(), 0)];
        for _ in required.len()..fewest - 1 {
            let grown = |(set, next): &(Vec<SensorId>, usize)| {
                (*next..others.len())
                    .map(|at| ([&set[..], &[others[at]]].concat(), at + 1))
                    .collect::<Vec<_>>()
            };
            sets = sets.iter().flat_map(grown).take(MOST_SETS + 1).collect();
            if sets.len() > MOST_SETS {
                return false;
            }
        }
        let is_too_few = |(set, _): &(Vec<SensorId>, usize)| {
            let spare_the_rest = |def: &mut LevelDef| {
                world
                    .sensors()
                    .guard_ids()
                    .zip(&mut def.guards)
                    .for_each(|(index, it)| it.is_spared |= !set.contains(&index))
            };
            edited(level, spare_the_rest)
                .is_ok_and(|level| prove(&level, inquiry.allowance(WORK_FOR_A_PROOF)).is_some())
        };
        sets.iter().all(is_too_few)
    }
}
