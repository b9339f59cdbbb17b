//! Which attempts to make, in what order, for each objective.

mod schedule;

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::{Detection, PlanStep};

use crate::best::{Best, checked};
use crate::direct_route::beeline;
use crate::effort::{Effort, pause, run_slice};
use crate::heuristic::{Means, Tasks, agenda};
use crate::outcome::Ending;
use crate::roadmap::Grain;
use crate::sipp::{self, Failure, Settings, Takedowns, Terrain};
use crate::smoothing::{Finish, polish};
use crate::{Objective, proof};
use schedule::{PROHIBITIVE_TOLL, Round, SPARSENESS, WORK_FOR_FASTEST};

/// The most times in a round that the guides are redrawn around a place where the search got stuck.
const MOST_DETOURS: usize = 8;
/// Rounds, beyond the one that first finds a plan, in which to look for a better one.
const ROUNDS_FOR_FASTEST: usize = 5;
const ROUNDS_FOR_FEWEST: usize = 2;
/// A plan with more steps takes long enough to polish that a budget may run out first.
const LONG_PLAN: usize = 200;
const HASTY_GREEDS: [f64; 4] = [3.0, 2.0, 1.5, 1.2];
/// Each corridor's spacing, as a share of the one before.
const CORRIDOR_REFINEMENTS: [f64; 2] = [0.4, 0.4];

/// Searches, and while that is not going well spends every other slice on a proof that it never will.
pub async fn run<'w>(world: &'w World, best: Best<'w>, wants_proof: bool) -> Ending {
    if let Some(reason) = proof::plain_cause(world) {
        return Ending::Impossible(reason.into());
    }
    let is_struggling = AtomicBool::new(false);
    let mut search =
        pin!(Solver { world, effort: Effort::new(world), best, is_struggling: &is_struggling }.run());
    let mut proof = wants_proof.then(|| Box::pin(proof::by_exhaustion(world)));
    let mut is_searching = true;
    loop {
        is_searching = is_searching && run_slice(search.as_mut()).is_pending();
        let is_wanted = is_struggling.load(Ordering::Relaxed);
        match proof.as_mut().filter(|_| is_wanted).map(|proof| run_slice(proof.as_mut())) {
            Some(Poll::Ready(Some(proof))) => return Ending::Impossible(proof),
            Some(Poll::Ready(None)) => proof = None,
            None if !is_searching => return Ending::Unproved("the finest search found no plan".into()),
            _ => {}
        }
        pause().await;
    }
}

struct Solver<'a, 'w> {
    world: &'w World,
    effort: Effort<'w>,
    best: Best<'w>,
    /// From when the quick searches have failed until there is a plan.
    is_struggling: &'a AtomicBool,
}

impl<'w> Solver<'_, 'w> {
    async fn run(mut self) {
        let Some(round) = self.find_any().await.map(Round::boldest) else { return };
        self.is_struggling.store(false, Ordering::Relaxed);
        match self.best.objective {
            Objective::Any => {}
            Objective::Fastest => self.find_fastest(round).await,
            Objective::FewestTakedowns => self.find_fewest_takedowns(round).await,
        }
    }

    /// Searches ever finer and more patiently. Returns the round that found a plan.
    async fn find_any(&mut self) -> Option<Round<'w>> {
        for round in Round::all(self.world) {
            if round.is_first() && (self.find_a_beeline(round).await || self.find_on_a_sketch(round).await) {
                return Some(round);
            }
            self.is_struggling.store(true, Ordering::Relaxed);
            let mut terrain = self.terrain(round.grain(), None).await?;
            for round in round.ever_bolder() {
                if self.find_on_a_mesh(round, &mut terrain).await {
                    return Some(round);
                }
            }
        }
        None
    }

    async fn find_on_a_mesh(&mut self, round: Round<'w>, terrain: &mut Terrain<'w>) -> bool {
        let (toll, mut tried) = (round.toll_in_spacings(), Vec::new());
        for &means in Means::worth_trying(self.world) {
            let uses_lures = means != Means::NoLures
                || !self.world.sensors().ids().any(|guard| self.world.may_be_lured(guard));
            let Some(agenda) = self.agenda(round, terrain, means, toll).await else { continue };
            if tried.contains(&(agenda.clone(), uses_lures)) {
                continue;
            }
            tried.push((agenda.clone(), uses_lures));
            if self
                .follow_guides(round, (means, toll), terrain, agenda, |it| Settings { uses_lures, ..it })
                .await
            {
                return true;
            }
        }
        let may_mislead =
            |(agenda, _): &(Vec<Fact>, _)| !agenda.is_empty() || self.world.rules().time_limit.is_some();
        (!self.world.is_basic() || tried.iter().any(may_mislead))
            && self.attempt(&round.unguided(), terrain).await.is_ok()
    }

    async fn find_a_beeline(&mut self, round: Round<'w>) -> bool {
        let Some(steps) = beeline(self.world, round.grain().slack, &mut self.effort) else { return false };
        self.submit(steps, Detection::Unseen).await
    }

    async fn find_on_a_sketch(&mut self, round: Round<'w>) -> bool {
        if !self.world.is_basic() || !self.world.occluders().is_plain {
            return false;
        }
        let terrain = Terrain::sketch(self.world, round.grain(), SPARSENESS, &mut self.effort).await;
        let Some(mut terrain) = terrain else { return false };
        let Some(agenda) = self.agenda(round, &mut terrain, Means::Any, round.toll_in_spacings()).await
        else {
            return false;
        };
        self.attempt(&round.sketchy(agenda), &mut terrain).await.is_ok()
    }

    /// A keen attempt, a steady one, then keen ones that steer clear of where those before them got stuck.
    async fn follow_guides(
        &mut self,
        round: Round<'w>,
        (means, toll): (Means, f32),
        terrain: &mut Terrain<'w>,
        agenda: Vec<Fact>,
        adjust: impl Fn(Settings) -> Settings,
    ) -> bool {
        let Err(mut failure) = self.attempt(&adjust(round.keen(agenda.clone())), terrain).await else {
            return true;
        };
        let mut is_found =
            self.attempt(&adjust(round.steady(agenda, failure.opens_at)), terrain).await.is_ok();
        for _ in 0..MOST_DETOURS {
            if is_found || failure.stuck_at.is_empty() {
                break;
            }
            terrain.hazards.shun(&failure.stuck_at);
            let Some(agenda) = self.agenda(round, terrain, means, toll).await else { break };
            match self.attempt(&adjust(round.keen(agenda)), terrain).await {
                Ok(()) => is_found = true,
                Err(next) => failure = next,
            }
        }
        terrain.hazards.forgive();
        is_found
    }

    async fn find_fewest_takedowns(&mut self, solved_in: Round<'w>) {
        for round in solved_in.with_those_before_and(ROUNDS_FOR_FEWEST) {
            if self.best.is_proved() {
                return;
            }
            let Some(mut terrain) = self.terrain(round.grain(), None).await else { return };
            let Some(agenda) = self.agenda(round, &mut terrain, Means::Any, PROHIBITIVE_TOLL).await else {
                continue;
            };
            if self.takedowns_on(round, &agenda) < self.best.takedowns() {
                let strictly = |settings| Settings { takedowns: Takedowns::AgendaOnly, ..settings };
                self.follow_guides(
                    round,
                    (Means::Any, PROHIBITIVE_TOLL),
                    &mut terrain,
                    agenda.clone(),
                    strictly,
                )
                .await;
            }
            while !self.best.is_proved() && self.find_fewer(round, &mut terrain, &agenda).await {}
        }
    }

    async fn find_fewer(&mut self, round: Round<'w>, terrain: &mut Terrain<'w>, agenda: &[Fact]) -> bool {
        let most_takedowns = self.best.takedowns().saturating_sub(1);
        let fewer = |settings| Settings { most_takedowns, ..settings };
        if self.takedowns_on(round, agenda) <= most_takedowns {
            return self
                .follow_guides(round, (Means::Any, PROHIBITIVE_TOLL), terrain, agenda.into(), fewer)
                .await;
        }
        if !self.world.is_basic()
            && let Some(gentle) = self.agenda(round, terrain, Means::NoTakedowns, PROHIBITIVE_TOLL).await
            && self.takedowns_on(round, &gentle) <= most_takedowns
        {
            return self
                .follow_guides(round, (Means::NoTakedowns, PROHIBITIVE_TOLL), terrain, gentle, fewer)
                .await;
        }
        // One flood does not always find the shortest agenda.
        self.attempt(&fewer(round.without_agenda()), terrain).await.is_ok()
    }

    async fn find_fastest(&mut self, solved_in: Round<'w>) {
        self.hasten(solved_in).await;
        self.tighten(solved_in).await;
        for round in solved_in.with_those_before_and(ROUNDS_FOR_FASTEST) {
            if self.best.is_proved() {
                return;
            }
            let Some(mut terrain) = self.terrain(round.tight(round.grain().spacing), None).await else {
                return;
            };
            let started = self.effort.spent();
            let is_faster = self.attempt(&round.exhaustive(self.best.duration()), &mut terrain).await.is_ok();
            // The next round has more than twice the nodes.
            let is_last = 2 * (self.effort.spent() - started) > WORK_FOR_FASTEST;
            if is_faster {
                self.tighten(round).await;
            }
            if is_last {
                return;
            }
        }
    }

    /// Guided attempts that are ever less greedy. They give the exhaustive ones a time to beat, and in a
    /// level too large for those, they give the answer.
    async fn hasten(&mut self, round: Round<'w>) {
        let Some(mut terrain) = self.terrain(round.tight(round.grain().spacing), None).await else { return };
        let Some(agenda) = self.agenda(round, &mut terrain, Means::Any, 0.0).await else { return };
        for greed in HASTY_GREEDS {
            let settings = round.hasty(agenda.clone(), greed, self.best.duration());
            if self.best.is_proved()
                || self.attempt(&settings, &mut terrain).await.is_err_and(|it| it.gave_up)
            {
                return;
            }
        }
    }

    /// Searches ever finer corridors along the best plan, with its take-downs in their order.
    async fn tighten(&mut self, round: Round<'w>) {
        let mut spacing = round.grain().spacing;
        for refinement in CORRIDOR_REFINEMENTS {
            let Some(plan) = self.best.plan.as_ref().filter(|_| !self.best.is_proved()) else { return };
            let route: Vec<Vec2> = plan.steps.iter().map(|step| step.at.into()).collect();
            let order = plan.takedowns().filter_map(|id| self.world.sensors().find(id)).collect();
            let settings = round.along_corridor(order, plan.duration());
            spacing *= refinement;
            let Some(mut terrain) = self.terrain(round.tight(spacing), Some(&route)).await else { return };
            if self.attempt(&settings, &mut terrain).await.is_err_and(|failure| failure.gave_up) {
                return;
            }
        }
    }

    async fn terrain(&mut self, grain: Grain, route: Option<&[Vec2]>) -> Option<Terrain<'w>> {
        Terrain::mesh(self.world, grain, route, &mut self.effort).await
    }

    async fn agenda(
        &mut self,
        round: Round<'w>,
        terrain: &mut Terrain<'w>,
        means: Means,
        toll: f32,
    ) -> Option<Vec<Fact>> {
        let world = self.world;
        if world.is_basic()
            && (world.rules().clear_all
                || !terrain.hazards.sentries().any(|guard| world.sensor(guard).is_vulnerable()))
        {
            return Some(world.sensors().required_down().map(Fact::Down).collect());
        }
        let tasks = Tasks { world, allowed: round.allowed, spacing: terrain.roadmap.grain.spacing };
        agenda(tasks, means, toll, &mut terrain.roadmap, &mut terrain.hazards, &mut self.effort).await
    }

    /// How many guards on `agenda` can only be taken down, and not fought.
    fn takedowns_on(&self, round: Round<'w>, agenda: &[Fact]) -> usize {
        agenda
            .iter()
            .filter_map(|&task| Some(self.world.sensor(task.down()?)))
            .filter(|it| !it.traits.can_be_beaten(round.allowed))
            .count()
    }

    /// Searches, polishes what is found, and publishes it if it is the best yet.
    async fn attempt(&mut self, settings: &Settings, terrain: &mut Terrain<'w>) -> Result<(), Failure> {
        let (slack, allowed) = (terrain.roadmap.grain.slack, settings.allowed);
        let rough = sipp::run(self.world, settings, terrain, &mut self.effort).await?;
        // A long plan is published first, so that a budget that runs out during the polish still leaves it.
        let mut is_valid = rough.len() > LONG_PLAN && self.submit(rough.clone(), allowed).await;
        let finish = if terrain.roadmap.is_sketch() { Finish::Quick } else { Finish::Thorough };
        let polished =
            polish(self.world, rough.clone(), slack / 4.0, finish, allowed, &mut self.effort).await;
        is_valid = self.submit(polished, allowed).await || is_valid || self.submit(rough, allowed).await;
        self.effort.visibility.set_slack(slack);
        is_valid.then_some(()).ok_or_else(Failure::default)
    }

    async fn submit(&mut self, steps: Vec<PlanStep>, allowed: Detection) -> bool {
        checked(self.world, steps, allowed, &mut self.effort)
            .await
            .map(|plan| self.best.offer(plan))
            .is_some()
    }
}
