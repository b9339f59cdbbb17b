//! Proofs that a level has no plan. `docs/proofs.md` gives the argument that each part here carries out.

mod atlas;
mod clock;
mod flood;
mod front;
mod partition;
mod plain;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::level::World;
use ghostrun_world::situation::GuardSet;
use ghostrun_world::text::quoted;
use ghostrun_world::{Bodies, Level, limits};

use crate::effort::{Effort, run_while};
use atlas::{Atlas, TooFine};
use clock::Clock;
use flood::{Reach, Until, flood};
pub use plain::{is_best, plain_cause};

/// The size of doubtful cells in the first attempt, as a share of the level's, and in each from the one before.
const FIRST_GRAIN: f64 = 0.13;
const REFINEMENT: f64 = 0.5;
const ATTEMPTS: i32 = 18;
/// The grain, as a share of the level's size, at which a proof is worth looking at.
const PICTURE_GRAIN: f64 = 0.012;

/// Why a level has no plan.
#[derive(Clone, Debug)]
pub struct Proof {
    /// In words.
    pub reason: String,
    /// Convex shapes that hold all the ground that the player can reach unseen, if that was worked out.
    pub ground: Vec<Vec<Vec2>>,
    /// No other guard is ever taken down. `None` if that was not worked out.
    pub within_reach: Option<GuardSet>,
}

impl From<String> for Proof {
    fn from(reason: String) -> Self {
        Self { reason, ground: Vec::new(), within_reach: None }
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
    plain_cause(level.world())
        .map(Proof::from)
        .or_else(|| run_while(by_exhaustion(level.world()), may_go_on)?)
}

/// The `ground` of a proof that is fine enough to draw, if one as coarse as that holds.
pub fn reachable_ground(level: &Level, may_go_on: impl FnMut() -> bool) -> Option<Vec<Vec<Vec2>>> {
    fine_proof(level.world(), may_go_on).map(|proof| proof.ground)
}

fn fine_proof(world: &World, may_go_on: impl FnMut() -> bool) -> Option<Proof> {
    let task = async { Prover::new(world).await.at_grain(PICTURE_GRAIN).await.ok()? };
    run_while(task, may_go_on)?
}

/// No other guard can ever be taken down.
pub fn guards_within_reach(level: &Level, may_go_on: impl FnMut() -> bool) -> Option<GuardSet> {
    fine_proof(level.world(), may_go_on)?.within_reach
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
        self.atlas.grain = share * self.world.bounds.size().length();
        for clock in Clock::all(self.world, self.atlas.grain) {
            if let Some(proof) = self.attempt(&clock).await? {
                return Ok(Some(proof));
            }
        }
        Ok(None)
    }

    /// A guard who can be reached is taken to be gone from the start, and the flood is run again.
    async fn attempt(&mut self, clock: &Clock) -> Result<Option<Proof>, TooFine> {
        let world = self.world;
        let mut gone: GuardSet =
            (0..world.guards.len()).filter(|&guard| may_be_lured(world, guard)).collect();
        loop {
            let left_standing = world.guards_to_clear().find(|&guard| !gone.contains(guard));
            let until = if left_standing.is_none() { Until::Goal } else { Until::Done };
            let reach = self.flood(clock, &gone, until).await?;
            if reach.has_goal && left_standing.is_none() {
                return Ok(None);
            }
            let victims = self.disposable(clock, &gone, &reach).await?;
            if victims.is_empty() {
                let reason = reason(world, clock, &reach, left_standing);
                return Ok(Some(Proof {
                    reason,
                    ground: self.atlas.outlines(&reach.cells),
                    within_reach: Some(gone),
                }));
            }
            victims.into_iter().for_each(|guard| gone.insert(guard));
        }
    }

    /// The guards in reach whose bodies could then be got rid of.
    async fn disposable(
        &mut self,
        clock: &Clock,
        gone: &GuardSet,
        reach: &Reach,
    ) -> Result<Vec<usize>, TooFine> {
        let mut victims = Vec::new();
        for guard in reach.prey.iter() {
            let with_him = gone.iter().chain([guard]).collect();
            if self.world.def.rules.bodies != Bodies::HidingSpots
                || reach.has_spot
                || self.flood(clock, &with_him, Until::Spot).await?.has_spot
            {
                victims.push(guard);
            }
        }
        Ok(victims)
    }

    async fn flood(&mut self, clock: &Clock, gone: &GuardSet, until: Until) -> Result<Reach, TooFine> {
        flood(self.world, &mut self.atlas, clock, gone, until, &mut self.effort).await
    }
}

fn reason(world: &World, clock: &Clock, reach: &Reach, left_standing: Option<usize>) -> String {
    let name = |guard| quoted(world.guard_id(guard));
    let in_time = if clock.ends_at_the_limit() { " within the time limit" } else { "" };
    match (reach.prey.iter().next(), left_standing) {
        (Some(guard), _) => {
            format!(
                "a guard must go down, and no hiding spot can be reached{in_time} with the body of {}",
                name(guard)
            )
        }
        (None, Some(guard)) => {
            format!("clear_all demands guard {}, who cannot be reached unseen{in_time}", name(guard))
        }
        (None, None) if world.guards.is_empty() => format!("no way leads to the goal{in_time}"),
        (None, None) => format!("no unseen way leads to the goal{in_time}"),
    }
}

/// Each step of a plan may gain ε on the top speed. This is the most that they gain together.
fn most_gained(world: &World) -> f64 {
    (limits::PLAN_STEPS + 2) as f64 * world.epsilon
}

fn may_be_lured(world: &World, guard: usize) -> bool {
    world.def.distractions.iter().any(|it| it.responses.contains_key(world.guard_id(guard)))
}
