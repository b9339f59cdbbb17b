//! The searches for a first plan: a few quick ones, and then every tactic in round after round.

use std::sync::atomic::Ordering;

use ghostrun_world::Detection;

use super::Portfolio;
use crate::direct_route::direct_route;
use crate::roadmap::cell_count;
use crate::sipp::{Failure, SearchSpace};
use crate::tuning::{self, AllowedMeans, Round, SearchSettings, Style, TACTICS, Tactic};

impl<'w> Portfolio<'_, 'w> {
    /// Runs round after round. Returns the round that found a plan, or `None` if the finest one failed.
    pub(super) async fn find_any(&mut self) -> Option<Round<'w>> {
        for round in Round::all(self.world) {
            if round.is_first()
                && (self.try_direct_route(round).await || self.try_sparse_roadmap(round).await)
            {
                return Some(round);
            }
            self.is_struggling.store(true, Ordering::Relaxed);
            if self.try_round(round).await {
                return Some(round);
            }
        }
        None
    }

    /// Like the other `try_` methods, it returns whether it found a plan.
    async fn try_round(&mut self, round: Round<'w>) -> bool {
        // The first tactic lets the guards notice as little as it can. The others allow all that the level does.
        let mut failure = Failure::default();
        for round in round.with_each_detection() {
            if round.is_first() && self.try_with_room_to_spare(round).await {
                return true;
            }
            let Err(next) = self.run_tactic(round, TACTICS[0]).await else { return true };
            failure = next;
        }
        // A search that has run out of things to try needs a finer roadmap, and not other subgoals.
        if !failure.gave_up && round.number >= tuning::ROUNDS_WITH_EVERY_TACTIC {
            return false;
        }
        for tactic in TACTICS.into_iter().skip(1) {
            if self.is_worth_trying(round, tactic)
                && self.run_tactic(round.with_max_detection(), tactic).await.is_ok()
            {
                return true;
            }
        }
        false
    }

    async fn try_direct_route(&mut self, round: Round<'w>) -> bool {
        let Some(steps) = direct_route(self.world, round.resolution().slack, &mut self.effort) else {
            return false;
        };
        self.submit(steps, Detection::Unseen).await
    }

    /// The sparse roadmap has nodes only for walking and for take-downs, so a level with more than that skips it. So
    /// does a level whose occluders are not *plain*, because it has darkness, low walls or another optional rule of
    /// sight.
    async fn try_sparse_roadmap(&mut self, round: Round<'w>) -> bool {
        if !self.world.is_basic() || !self.world.occluders().is_plain {
            return false;
        }
        let space = SearchSpace::sparse(self.world, round.resolution(), &mut self.effort).await;
        let Some(mut space) = space else { return false };
        let Some(subgoals) =
            self.subgoal_order(round, &mut space, AllowedMeans::Any, round.penalty_in_spacings()).await
        else {
            return false;
        };
        self.run_search(&round.quick_on_sparse_roadmap(subgoals), &mut space).await.is_ok()
    }

    /// Looks for a plan that keeps clear of the cones, which the tactics do not.
    async fn try_with_room_to_spare(&mut self, round: Round<'w>) -> bool {
        let Some(mut space) = self.dense_space(round.resolution(), None).await else { return false };
        let Some(subgoals) =
            self.subgoal_order(round, &mut space, AllowedMeans::Any, round.penalty_in_spacings()).await
        else {
            return false;
        };
        self.run_search(&round.quick_on_dense_roadmap(subgoals), &mut space).await.is_ok()
    }

    /// Whether the level has what sets `tactic` apart from the others, and its lattice is not too large.
    fn is_worth_trying(&self, round: Round<'w>, tactic: Tactic) -> bool {
        let world = self.world;
        let is_different = match (tactic.style, tactic.means) {
            (Style::Straight, _) => world.rules().time_limit.is_some(),
            (Style::Backwards, _) => !world.devices().is_empty() || world.sensors().longest_reach() > 0.0,
            (_, AllowedMeans::NoLures) => world.sensors().ids().any(|guard| world.may_be_lured(guard)),
            _ => true,
        };
        is_different
            && cell_count(world, tactic.spacing * round.resolution().spacing) <= tuning::MAX_LATTICE_CELLS
    }

    /// Runs the searches of `tactic` on a roadmap of its own.
    async fn run_tactic(&mut self, round: Round<'w>, tactic: Tactic) -> Result<(), Failure> {
        let resolution = round.hairline_resolution(tactic.spacing);
        let space = &mut self.dense_space(resolution, None).await.ok_or_else(Failure::default)?;
        let penalty = round.penalty_in_spacings() / tactic.spacing as f32;
        if tactic.style == Style::Straight {
            return self.run_search(&round.straight_to_goal(), space).await;
        }
        let mut subgoals = match self.subgoal_order(round, space, tactic.means, penalty).await {
            Some(subgoals) => subgoals,
            // The relaxed problem leaves some things out, such as a shot at a guard who only passes by once.
            None if tactic.means == AllowedMeans::Everything => self.world.required_facts().collect(),
            None => return Err(Failure::default()),
        };
        if tactic.style == Style::Backwards {
            subgoals.reverse();
        }
        let settings = match tactic.style {
            Style::Detours => {
                let any_angle = |settings| SearchSettings { is_any_angle: true, ..settings };
                let is_found =
                    self.follow_subgoals(round, (tactic.means, penalty), space, subgoals, any_angle).await;
                return is_found.then_some(()).ok_or_else(Failure::default);
            }
            Style::Forwards | Style::Backwards => round.in_strict_order(subgoals),
            _ => round.with_lanes(subgoals),
        };
        let uses_lures = tactic.means != AllowedMeans::NoLures;
        self.run_search(&SearchSettings { uses_lures, ..settings }, space).await
    }
}
