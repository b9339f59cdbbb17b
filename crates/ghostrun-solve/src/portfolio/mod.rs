//! The portfolio: which searches to run, and in what order.
//!
//! No one search suits every level. A coarse, greedy search solves most levels in about a millisecond, while a few
//! need a fine roadmap and much patience. So the portfolio runs the cheap searches first. Its input is a level and an
//! objective. It publishes each better plan through [`BestPlan`], and returns the reason why it stopped.
//!
//! # Finding a first plan
//!
//! All but the first of these steps are in `first_plan`.
//!
//! 1. Look for a simple cause of failure, such as a guard who sees the start.
//! 2. Try the direct route, which needs no roadmap.
//! 3. Run SIPP on the sparse roadmap, if the level is basic and has no optional rules of sight, such as darkness.
//! 4. Run SIPP on dense roadmaps, in *rounds* that grow finer and more patient. Each round tries several *tactics*
//!    (see `tuning::tactics`), because they get stuck in different ways.
//!
//! During step 4, every second slice of work goes to the proof that no plan exists. It is told where the
//! searches are stuck, and gets more slices while it is close. A proof ends the solve, and a plan ends the proof.
//!
//! # Improving the plan
//!
//! For the fewest take-downs, the portfolio searches again with a limit of one fewer, until that fails. For the
//! fastest plan, it searches again with the best time as a deadline, with lower heuristic weights and on finer
//! roadmaps. Either stops early if the plan meets a lower bound, which proves it optimal.

mod first_plan;
mod rounds;

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::{Detection, PlanStep};

use crate::best::{BestPlan, verified_plan};
use crate::effort::{Effort, pause, run_slice};
use crate::heuristic::{SubgoalSites, subgoal_order};
use crate::outcome::Ending;
use crate::roadmap::Resolution;
use crate::sipp::{self, Failure, SearchSpace};
use crate::smoothing::{Thoroughness, smooth};
use crate::stuck::Notes;
use crate::tuning::{self, AllowedMeans, Round, SearchSettings};
use crate::{Objective, proof};

/// Runs the searches. While they are struggling, and if `wants_proof`, every second slice goes to the proof.
pub async fn run<'w>(world: &'w World, best: BestPlan<'w>, wants_proof: bool) -> Ending {
    if let Some(proof) = proof::by_simple_cause(world).await {
        return Ending::Impossible(proof);
    }
    let is_struggling = AtomicBool::new(false);
    let partner = Searches { world, notes: best.notes, expects_a_proof: AtomicBool::new(false) };
    let mut search =
        pin!(Portfolio { world, effort: Effort::new(world), best, is_struggling: &is_struggling }.run());
    let mut proof = wants_proof.then(|| Box::pin(proof::by_reachability(world, &partner)));
    let mut is_searching = true;
    for slice in 0usize.. {
        let is_proving = proof.is_some() && is_struggling.load(Ordering::Relaxed);
        let gives_way = is_proving
            && partner.expects_a_proof.load(Ordering::Relaxed)
            && !slice.is_multiple_of(tuning::PROOF_SLICES_WHILE_PROMISING);
        is_searching = is_searching && (gives_way || run_slice(search.as_mut()).is_pending());
        let is_wanted = is_struggling.load(Ordering::Relaxed);
        // The proof may go on after the searches have ended, and the searches after the proof has given up.
        match proof.as_mut().filter(|_| is_wanted).map(|proof| run_slice(proof.as_mut())) {
            Some(Poll::Ready(Some(proof))) => return Ending::Impossible(proof),
            Some(Poll::Ready(None)) => proof = None,
            None if !is_searching => break,
            _ => {}
        }
        pause().await;
    }
    Ending::Unproved("the finest search found no plan".into())
}

/// The searches, as the proof sees them.
struct Searches<'w> {
    world: &'w World,
    notes: &'w Notes,
    expects_a_proof: AtomicBool,
}

impl proof::Partner for Searches<'_> {
    fn hint(&self) -> proof::Hint {
        self.notes.hint(self.world)
    }

    fn expect_a_proof(&self, is_likely: bool) {
        self.expects_a_proof.store(is_likely, Ordering::Relaxed);
    }
}

/// The searches' side of a solve.
struct Portfolio<'a, 'w> {
    world: &'w World,
    effort: Effort<'w>,
    best: BestPlan<'w>,
    /// True from when the quick searches have failed until there is a plan. The proof runs only then.
    is_struggling: &'a AtomicBool,
}

impl<'w> Portfolio<'_, 'w> {
    async fn run(mut self) {
        let Some(round) = self.find_any().await.map(Round::with_max_detection) else { return };
        self.is_struggling.store(false, Ordering::Relaxed);
        match self.best.objective {
            Objective::Any => {}
            Objective::Fastest => self.find_fastest(round).await,
            Objective::FewestTakedowns => self.find_fewest_takedowns(round).await,
        }
    }

    /// Runs up to three kinds of search through `subgoals`, and returns whether one found a plan.
    ///
    /// The first prefers to wait when it is stuck, and the second to explore. The rest treat the places where their
    /// predecessors stuck as walls, and so look for another route. `adjust` changes the settings of all of them.
    async fn follow_subgoals(
        &mut self,
        round: Round<'w>,
        (means, penalty): (AllowedMeans, f32),
        space: &mut SearchSpace<'w>,
        subgoals: Vec<Fact>,
        adjust: impl Fn(SearchSettings) -> SearchSettings,
    ) -> bool {
        let Err(mut failure) = self.run_search(&adjust(round.prefer_waiting(subgoals.clone())), space).await
        else {
            return true;
        };
        let mut is_found = self.run_search(&adjust(round.prefer_exploring(subgoals)), space).await.is_ok();
        for _ in 0..tuning::FIRST_DETOURS * (round.number + 1) {
            // With nothing new to avoid, the same search would fail in the same way.
            if is_found || failure.stuck_at.iter().all(|&node| space.hazards.is_avoided(node)) {
                break;
            }
            space.hazards.avoid(&failure.stuck_at);
            let Some(subgoals) = self.subgoal_order(round, space, means, penalty).await else { break };
            match self.run_search(&adjust(round.prefer_waiting(subgoals)), space).await {
                Ok(()) => is_found = true,
                Err(next) => failure = next,
            }
        }
        space.hazards.stop_avoiding();
        is_found
    }

    /// Improves the best plan's number of take-downs. `solved_in` is the round that found the first plan.
    async fn find_fewest_takedowns(&mut self, solved_in: Round<'w>) {
        for round in solved_in.first_to_this_plus(tuning::EXTRA_ROUNDS_FOR_FEWEST) {
            if self.best.is_proved_optimal() {
                return;
            }
            let Some(mut space) = self.dense_space(round.resolution(), None).await else { return };
            let Some(subgoals) =
                self.subgoal_order(round, &mut space, AllowedMeans::Any, tuning::PROHIBITIVE_PENALTY).await
            else {
                continue;
            };
            while !self.best.is_proved_optimal() && self.find_fewer(round, &mut space, &subgoals).await {}
        }
    }

    /// Looks for a plan with fewer take-downs than the best one, and returns whether it found one.
    async fn find_fewer(&mut self, round: Round<'w>, space: &mut SearchSpace<'w>, subgoals: &[Fact]) -> bool {
        let max_takedowns = self.best.takedowns().saturating_sub(1);
        let fewer = |settings| SearchSettings { max_takedowns, ..settings };
        if self.count_takedowns(round, subgoals) <= max_takedowns {
            return self
                .follow_subgoals(
                    round,
                    (AllowedMeans::Any, tuning::PROHIBITIVE_PENALTY),
                    space,
                    subgoals.into(),
                    fewer,
                )
                .await;
        }
        if !self.world.is_basic()
            && let Some(without_takedowns) =
                self.subgoal_order(round, space, AllowedMeans::NoTakedowns, tuning::PROHIBITIVE_PENALTY).await
            && self.count_takedowns(round, &without_takedowns) <= max_takedowns
        {
            return self
                .follow_subgoals(
                    round,
                    (AllowedMeans::NoTakedowns, tuning::PROHIBITIVE_PENALTY),
                    space,
                    without_takedowns,
                    fewer,
                )
                .await;
        }
        // The subgoal order is only an estimate, so a plan may need fewer take-downs than it lists.
        self.run_search(&fewer(round.opportunistic_takedowns()), space).await.is_ok()
    }

    /// Improves the best plan's duration. `solved_in` is the round that found the first plan.
    async fn find_fastest(&mut self, solved_in: Round<'w>) {
        self.improve_via_subgoals(solved_in).await;
        self.improve_in_corridor(solved_in).await;
        for round in solved_in.first_to_this_plus(tuning::EXTRA_ROUNDS_FOR_FASTEST) {
            if self.best.is_proved_optimal() {
                return;
            }
            let Some(mut space) =
                self.dense_space(round.tight_resolution(round.resolution().spacing), None).await
            else {
                return;
            };
            let started = self.effort.spent();
            let is_faster =
                self.run_search(&round.fastest_on_roadmap(self.best.duration()), &mut space).await.is_ok();
            // The next round has more than twice the nodes, so it would run out of work if this one used half.
            let is_last = 2 * (self.effort.spent() - started) > tuning::FASTEST_WORK_LIMIT;
            if is_faster {
                self.improve_in_corridor(round).await;
            }
            if is_last {
                return;
            }
        }
    }

    /// Runs guided searches with falling heuristic weights. They give the searches for the fastest plan a time to
    /// beat. In a level that is too large for those, they give the answer.
    async fn improve_via_subgoals(&mut self, round: Round<'w>) {
        let Some(mut space) =
            self.dense_space(round.tight_resolution(round.resolution().spacing), None).await
        else {
            return;
        };
        let Some(subgoals) = self.subgoal_order(round, &mut space, AllowedMeans::Any, 0.0).await else {
            return;
        };
        for heuristic_weight in tuning::FASTER_HEURISTIC_WEIGHTS {
            let settings =
                round.faster_via_subgoals(subgoals.clone(), heuristic_weight, self.best.duration());
            if self.best.is_proved_optimal()
                || self.run_search(&settings, &mut space).await.is_err_and(|failure| failure.gave_up)
            {
                return;
            }
        }
    }

    /// Searches a corridor along the best plan. A corridor has few nodes, so it can be finer than a roadmap of the
    /// whole level.
    async fn improve_in_corridor(&mut self, round: Round<'w>) {
        let Some(plan) = self.best.plan.as_ref().filter(|_| !self.best.is_proved_optimal()) else {
            return;
        };
        let route: Vec<Vec2> = plan.steps.iter().map(|step| step.at.into()).collect();
        let order = plan.takedowns().filter_map(|id| self.world.sensors().find(id)).collect();
        let settings = round.fastest_in_corridor(order, plan.duration());
        let spacing = round.resolution().spacing * tuning::CORRIDOR_SPACING;
        let Some(mut space) = self.dense_space(round.tight_resolution(spacing), Some(&route)).await else {
            return;
        };
        // A faster plan is published as it is found, and a failure leaves nothing more to try.
        let _ = self.run_search(&settings, &mut space).await;
    }

    /// A dense roadmap of the whole level, or of a corridor along `route`. Returns `None` if it would be too large.
    async fn dense_space(
        &mut self,
        resolution: Resolution,
        route: Option<&[Vec2]>,
    ) -> Option<SearchSpace<'w>> {
        SearchSpace::dense(self.world, resolution, route, &mut self.effort).await
    }

    /// The subgoals in order, or `None` if the roadmap has no path to the goal. `penalty` is the cost of a take-down,
    /// in spacings.
    async fn subgoal_order(
        &mut self,
        round: Round<'w>,
        space: &mut SearchSpace<'w>,
        means: AllowedMeans,
        penalty: f32,
    ) -> Option<Vec<Fact>> {
        let world = self.world;
        // If every guard must go down, or no sentry can be taken down, there is nothing to choose.
        if world.is_basic()
            && (world.rules().clear_all
                || !space.hazards.sentries().any(|guard| world.sensor(guard).is_vulnerable()))
        {
            return Some(world.sensors().required_down().map(Fact::Down).collect());
        }
        let sites = SubgoalSites { world, allowed: round.allowed, spacing: space.roadmap.resolution.spacing };
        subgoal_order(sites, means, penalty, &mut space.roadmap, &mut space.hazards, &mut self.effort).await
    }

    /// The number of take-downs that `subgoals` needs. A guard who can be beaten in a fight needs none.
    fn count_takedowns(&self, round: Round<'w>, subgoals: &[Fact]) -> usize {
        subgoals
            .iter()
            .filter_map(|&subgoal| Some(self.world.sensor(subgoal.down()?)))
            .filter(|guard| !guard.traits.can_be_beaten(round.allowed))
            .count()
    }

    /// Runs one search, smooths its plan, and publishes the plan if it is the best so far.
    async fn run_search(
        &mut self,
        settings: &SearchSettings,
        space: &mut SearchSpace<'w>,
    ) -> Result<(), Failure> {
        let slack = space.roadmap.resolution.slack;
        let allowed = settings.allowed;
        let rough = sipp::run(self.world, settings, space, &mut self.effort, self.best.notes).await?;
        // A long plan is published first, so that it survives if the budget runs out during smoothing.
        let mut is_valid = rough.len() > tuning::LONG_PLAN_STEPS && self.submit(rough.clone(), allowed).await;
        let thoroughness =
            if space.roadmap.is_sparse() { Thoroughness::Quick } else { Thoroughness::Thorough };
        let smoothed = smooth(
            self.world,
            rough.clone(),
            slack * tuning::SMOOTHING_SLACK,
            thoroughness,
            allowed,
            &mut self.effort,
        )
        .await;
        is_valid = self.submit(smoothed, allowed).await || is_valid || self.submit(rough, allowed).await;
        // Smoothing and verification have changed the slack, and the next search on this roadmap needs it back.
        self.effort.visibility.set_slack(space.roadmap.resolution.cone_slack);
        is_valid.then_some(()).ok_or_else(Failure::default)
    }

    /// Verifies `steps` and offers them as the best plan. Returns whether they are valid.
    async fn submit(&mut self, steps: Vec<PlanStep>, allowed: Detection) -> bool {
        verified_plan(self.world, steps, allowed, &mut self.effort)
            .await
            .map(|plan| self.best.offer(plan))
            .is_some()
    }
}
