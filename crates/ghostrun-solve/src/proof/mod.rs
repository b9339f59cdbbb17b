//! Proofs that a level has no plan. `docs/design/proofs.md` gives the argument that each part here carries out.

mod actions;
mod atlas;
mod clock;
mod flood;
mod front;
mod ground;
mod partition;
mod plain;
mod watch;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::{IdSet, SensorId};
use ghostrun_world::model::{Fact, Facts, Site, World};
use ghostrun_world::text::{count, quoted};
use ghostrun_world::{Bodies, Detection, Level, limits};

use crate::effort::{Effort, run_while};
use actions::{may_fight, most_takedowns, most_takedowns_while_roaming};
use atlas::{Atlas, TooFine};
use clock::Clock;
use flood::{Reach, Until, flood};
pub use ground::reachable_ground;
pub use plain::{is_best, plain_cause};

/// The size of doubtful cells in the first attempt, as a share of the level's, and in each from the one before.
const FIRST_GRAIN: f64 = 0.13;
const REFINEMENT: f64 = 0.5;
const ATTEMPTS: i32 = 18;
/// With a limit on take-downs, a proof follows at most this many sets of them.
const MOST_SETS: usize = 200;
/// The grain, as a share of the level's size, at which a proof is worth looking at.
const PICTURE_GRAIN: f64 = 0.012;

/// Why a level has no plan.
#[derive(Clone, Debug)]
pub struct Proof {
    /// In words.
    pub reason: String,
    /// Convex shapes that hold all the ground that the player can reach unseen, if that was worked out.
    pub ground: Option<Vec<Vec<Vec2>>>,
    /// No other guard is ever taken down. `None` if that was not worked out.
    pub within_reach: Option<IdSet<SensorId>>,
}

impl From<String> for Proof {
    fn from(reason: String) -> Self {
        Self { reason, ground: None, within_reach: None }
    }
}

/// Over-estimates what the player can do, ever more closely, until that misses the goal or gets too costly.
pub(crate) async fn by_exhaustion(world: &World) -> Option<Proof> {
    let mut prover = Prover::new(world).await;
    for attempt in 0..ATTEMPTS {
        prover.atlas.has_doubts = false;
        if let Some(proof) = prover.at_grain(FIRST_GRAIN * REFINEMENT.powi(attempt)).await.ok()? {
            return Some(proof);
        }
        // With no cell in doubt, a finer grain only holds the player back by less.
        if !prover.atlas.has_doubts && prover.atlas.grain < most_gained(world) {
            break;
        }
    }
    None
}

/// Looks for a proof alone, with no search beside it. `may_go_on` is asked before each slice of work.
pub fn prove(level: &Level, may_go_on: impl FnMut() -> bool) -> Option<Proof> {
    plain_cause(World::of(level))
        .map(Proof::from)
        .or_else(|| run_while(by_exhaustion(World::of(level)), may_go_on)?)
}

/// No other guard can ever be taken down.
pub fn guards_within_reach(level: &Level, may_go_on: impl FnMut() -> bool) -> Option<IdSet<SensorId>> {
    let task = async { Prover::new(World::of(level)).await.at_grain(PICTURE_GRAIN).await.ok()? };
    run_while(task, may_go_on)??.within_reach
}

struct Prover<'w> {
    world: &'w World,
    atlas: Atlas<'w>,
    effort: Effort<'w>,
}

impl<'w> Prover<'w> {
    async fn new(world: &'w World) -> Self {
        let mut effort = Effort::new(world);
        Self { world, atlas: Atlas::new(world, &mut effort).await, effort }
    }

    /// Tries each clock, with doubtful cells cut down to this `share` of the level's size.
    async fn at_grain(&mut self, share: f64) -> Result<Option<Proof>, TooFine> {
        self.atlas.grain = share * self.world.bounds().size().length();
        for clock in Clock::all(self.world, self.atlas.grain) {
            if let Some(proof) = self.attempt(&clock).await? {
                return Ok(Some(proof));
            }
        }
        Ok(None)
    }

    /// Every guard whom the player could beat is taken to be gone from the start. If that gives no proof, those whom
    /// he could never get in line with are put back.
    async fn attempt(&mut self, clock: &Clock) -> Result<Option<Proof>, TooFine> {
        let mut opponents = beatable_guards(self.world);
        loop {
            let proof = self.attempt_without(clock, &opponents).await?;
            if proof.is_some() || opponents.count() == 0 {
                return Ok(proof);
            }
            let in_line = self.opponents_in_line(clock, &opponents).await?;
            if in_line == opponents {
                return Ok(None);
            }
            opponents = in_line;
        }
    }

    /// The `opponents`, and the guards whom a noisemaker could lure.
    fn gone_at_first(&self, opponents: &IdSet<SensorId>) -> Facts {
        let is_gone = |&guard: &SensorId| opponents.contains(guard) || self.world.may_lure_by_a_throw(guard);
        self.world.sensors().ids().filter(is_gone).map(Fact::Down).collect()
    }

    /// Those of the `opponents` who could be fought from some ground that the player reaches if he beats them all.
    async fn opponents_in_line(
        &mut self,
        clock: &Clock,
        opponents: &IdSet<SensorId>,
    ) -> Result<IdSet<SensorId>, TooFine> {
        let mut gone = self.gone_at_first(opponents);
        let reach = loop {
            let (reach, known) = (self.spread(clock, &mut gone, Until::Done).await?, gone.count());
            reach.prey.iter().for_each(|guard| gone.insert(Fact::Down(guard)));
            if gone.count() == known {
                break reach;
            }
        };
        let mut in_line = IdSet::default();
        for guard in opponents.iter() {
            let mut may_be = reach.is_everything;
            for &cell in &reach.cells {
                may_be = may_be
                    || may_fight(
                        self.world,
                        &self.atlas.plot(cell),
                        guard,
                        &gone,
                        &mut self.effort.visibility.work,
                    );
                self.effort.breathe(1).await;
            }
            if may_be {
                in_line.insert(guard);
            }
        }
        Ok(in_line)
    }

    /// A guard who can be reached is taken to be gone from the start, and the flood is run again. If not all of
    /// them can be taken down, each is tried by himself.
    async fn attempt_without(
        &mut self,
        clock: &Clock,
        opponents: &IdSet<SensorId>,
    ) -> Result<Option<Proof>, TooFine> {
        let (world, most) = (self.world, most_takedowns(self.world));
        let guards = || world.sensors().ids();
        let (mut sets, mut ground) = (vec![(self.gone_at_first(opponents), 0)], Some(Vec::new()));
        let (mut proof, mut ever_gone, mut next) = (None::<Proof>, IdSet::default(), 0);
        while let Some((mut gone, mut takedowns)) = sets.get(next).cloned() {
            next += 1;
            let (reach, victims) = loop {
                let reach = self.spread(clock, &mut gone, Until::Goal).await?;
                if reach.has_goal && first_unmet(world, &gone).is_none() {
                    return Ok(None);
                }
                let victims =
                    if takedowns < most { self.disposable(clock, &gone, &reach).await? } else { Vec::new() };
                let standing = guards()
                    .filter(|&guard| world.sensor(guard).is_vulnerable() && !gone.down().contains(guard))
                    .count();
                if victims.is_empty() || victims.len() > 1 && most - takedowns < standing {
                    break (reach, victims);
                }
                takedowns += victims.len();
                victims.into_iter().for_each(|guard| gone.insert(Fact::Down(guard)));
            };
            // The flood has not followed a player who carries a body that he cannot get rid of.
            let is_whole = !reach.is_partial
                && (takedowns >= most_takedowns_while_roaming(world) || victims.len() == reach.prey.count());
            ground = ground.filter(|_| is_whole);
            ground.iter_mut().for_each(|it| it.extend(self.atlas.outlines(&reach.cells)));
            for set in victims
                .into_iter()
                .map(|guard| (gone.iter().chain([Fact::Down(guard)]).collect(), takedowns + 1))
            {
                sets.extend((!sets.contains(&set)).then_some(set));
            }
            if sets.len() > MOST_SETS {
                return Ok(None);
            }
            let is_at_the_limit = takedowns >= most && reach.prey.count() > 0;
            let reason = reason(
                world,
                clock,
                &reach,
                first_unmet(world, &gone),
                (is_at_the_limit || sets.len() > 1).then_some(most),
            );
            proof.get_or_insert_with(|| reason.into());
            ever_gone.extend(gone.down().iter());
        }
        Ok(proof.map(|proof| Proof { ground, within_reach: Some(ever_gone), ..proof }))
    }

    /// Floods until no more devices come within reach. What each brings about is taken to hold from the start.
    async fn spread(&mut self, clock: &Clock, gone: &mut Facts, until: Until) -> Result<Reach, TooFine> {
        let world = self.world;
        loop {
            let until =
                if until == Until::Goal && first_unmet(world, gone).is_some() { Until::Done } else { until };
            let (reach, known) =
                (flood(world, &mut self.atlas, clock, gone, until, &mut self.effort).await?, gone.count());
            for device in world.devices().iter() {
                let is_at_hand = match device.site {
                    Site::Guard(guard) => gone.down().contains(guard) && can_fall(world, guard),
                    _ => reach.devices.contains(device.id),
                };
                if is_at_hand
                    && !gone.contains(device.fact())
                    && device.key.is_none_or(|key| gone.used().contains(key))
                {
                    let lured = world
                        .sensors()
                        .ids()
                        .filter(|&guard| device.may_lure(guard, world.sensor(guard).traits.hears));
                    device
                        .grants
                        .iter()
                        .copied()
                        .chain(lured.map(Fact::Down))
                        .chain([device.fact()])
                        .for_each(|fact| gone.insert(fact));
                }
            }
            if gone.count() == known
                || until == Until::Goal && reach.has_goal
                || until == Until::Spot && reach.has_spot
            {
                return Ok(reach);
            }
        }
    }

    /// The guards in reach whose bodies could then be got rid of.
    async fn disposable(
        &mut self,
        clock: &Clock,
        gone: &Facts,
        reach: &Reach,
    ) -> Result<Vec<SensorId>, TooFine> {
        let mut victims = Vec::new();
        for guard in reach.prey.iter() {
            let mut with_him = gone.iter().chain([Fact::Down(guard)]).collect();
            if self.world.rules().bodies != Bodies::HidingSpots
                || reach.has_spot
                || self.world.sensor(guard).traits.shot_range > 0.0
                || self.spread(clock, &mut with_him, Until::Spot).await?.has_spot
            {
                victims.push(guard);
            }
        }
        Ok(victims)
    }
}

/// How far the guards whom a flood has not removed let the player be noticed. It removes all whom he could fight.
fn without_fights(world: &World) -> Detection {
    world.rules().max_detection.min(Detection::Glimpsed)
}

fn beatable_guards(world: &World) -> IdSet<SensorId> {
    world
        .sensors()
        .ids()
        .filter(|&guard| world.sensor(guard).traits.can_be_beaten(world.rules().max_detection))
        .collect()
}

fn first_unmet(world: &World, gone: &Facts) -> Option<Fact> {
    world.required_facts().find(|&fact| !gone.contains(fact))
}

/// Whether a take-down or a fight can bring `guard` down.
fn can_fall(world: &World, guard: SensorId) -> bool {
    world.sensor(guard).is_vulnerable()
        || world.sensor(guard).traits.can_be_beaten(world.rules().max_detection)
}

/// `limit` is the most take-downs, if that is what holds the player back.
fn reason(world: &World, clock: &Clock, reach: &Reach, unmet: Option<Fact>, limit: Option<usize>) -> String {
    let name = |guard| quoted(world.sensors().name(guard));
    let in_time = if clock.ends_at_the_limit() { " within the time limit" } else { "" };
    match (limit, reach.prey.iter().next(), unmet) {
        (Some(most), ..) => format!(
            "the limits, shots and hiding spots allow {}, which is too few{in_time}",
            count(most, "take-down")
        ),
        (_, Some(guard), _) => format!(
            "a guard must go down, and no hiding spot can be reached{in_time} with the body of {}",
            name(guard)
        ),
        (_, _, Some(Fact::Used(item))) => {
            format!("the required item {} cannot be had{in_time}", quoted(&world.device(item).name))
        }
        (_, _, Some(Fact::Down(guard))) => {
            format!("{}, who cannot be reached unseen{in_time}", demand_for(world, guard))
        }
        _ if world.sensors().is_empty() => format!("no way leads to the goal{in_time}"),
        _ if world.rules().max_detection > Detection::Unseen => {
            format!("no way that the player survives leads to the goal{in_time}")
        }
        _ => format!("no unseen way leads to the goal{in_time}"),
    }
}

fn demand_for(world: &World, guard: SensorId) -> String {
    let name = world.sensors().describe(guard);
    if world.sensor(guard).traits.is_target {
        format!("the target is {name}")
    } else {
        format!("clear_all demands {name}")
    }
}

/// Each step of a plan may gain ε on the top speed. This is the most that they gain together.
fn most_gained(world: &World) -> f64 {
    (limits::PLAN_STEPS + 2) as f64 * world.epsilon()
}
