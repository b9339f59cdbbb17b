//! Finds the timing that a plan needs apart from staying unseen, which is all that its margin measures.
//!
//! A plan with a wide margin may still have to catch a guard who walks past, use the gap that a lure makes, or end
//! before a body is found.

use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Effect, World};
use ghostrun_world::senses::Subject;
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::verify::{ReplaySegment, replay};
use ghostrun_world::visibility::VisibilityQuery;
use ghostrun_world::{Level, Plan, PlanStep};

use crate::grid::never_sees;

/// The time for which a guard stays within reach is measured in up to this many ticks, forwards and backwards.
const REACH_TICKS: u32 = 1_000;

/// What a valid plan does to a level.
pub struct PlanEffects {
    /// The pieces of the player's path, in order.
    pub segments: Vec<ReplaySegment>,
    /// The guards who are taken down, in order.
    pub victims: Vec<SensorId>,
    /// The bodies that are left outside a hiding spot.
    pub bodies: Vec<ExposedBody>,
    /// Whether the player throws a noisemaker, or sets off a distraction or a trigger.
    pub has_a_lure: bool,
}

/// A body that lies outside every hiding spot.
pub struct ExposedBody {
    pub at: Vec2,
    /// The guards who are still up when the body is left, and who might come within range of it.
    possible_witnesses: Vec<SensorId>,
}

impl PlanEffects {
    pub fn of(world: &World, plan: &Plan) -> Self {
        let (segments, end_state) = replay(world, &plan.steps);
        let mut used = world.devices().iter().filter(|device| end_state.facts.contains(device.fact()));
        let mut has_a_lure = used.any(|device| matches!(device.effect, Effect::Lure { .. }));
        let mut victims = Vec::new();
        let mut bodies = Vec::new();
        for PlannedAction { step, action, state } in actions(world, plan, &segments) {
            has_a_lure |= matches!(action, ResolvedAction::Throw { .. });
            victims.extend(action.victim());
            let body = match action {
                ResolvedAction::Drop => Some(step.at.into()),
                ResolvedAction::Shoot { guard, .. } if world.rules().leaves_bodies() => {
                    state.sensor(world, guard).timeline.pose(step.t).ok().map(|(at, _)| at)
                }
                _ => None,
            };
            if let Some(at) = body.filter(|&at| state.spot_with_room(world, at).is_none()) {
                let nearby = world.sensors().near(Segment::point(at).extent());
                let still_up = nearby.filter(|guard| state.is_up(*guard) && !victims.contains(guard));
                bodies.push(ExposedBody { at, possible_witnesses: still_up.collect() });
            }
        }
        Self { segments, victims, bodies, has_a_lure }
    }
}

/// An action of a plan, with the step that has it and the world state just before it.
pub struct PlannedAction<'a> {
    /// The step, which gives the action's time and place.
    pub step: &'a PlanStep,
    /// The action, with its ids looked up.
    pub action: ResolvedAction,
    /// The world state on the last piece of path before the action.
    pub state: &'a WorldState,
}

/// The actions of `plan` in order, given the `segments` of its replay. An action that names nothing in the level is
/// left out.
pub fn actions<'a>(
    world: &'a World,
    plan: &'a Plan,
    segments: &'a [ReplaySegment],
) -> impl Iterator<Item = PlannedAction<'a>> {
    segments.chunk_by(|a, b| a.step == b.step).filter_map(move |segments_of_step| {
        let last = segments_of_step.last()?;
        let step = &plan.steps[last.step];
        let action = ResolvedAction::of(world, step.action.as_ref()?, step.at.into()).ok()?;
        Some(PlannedAction { step, action, state: &last.world_state })
    })
}

/// Whether a player who can take `guard` down from some spot can do so from that spot at any time.
pub fn is_always_in_reach(world: &World, guard: SensorId) -> bool {
    let sensor = world.sensor(guard);
    sensor.is_stationary() && (world.rules().takedown_arc.is_none() || sensor.timeline.fixed_pose().is_some())
}

/// Finds the first guard whom `plan` takes down in passing: even a player who follows the guard, as far as obstacles
/// allow, has him within reach for less than `wanted` seconds. Returns the guard and the seconds that the player has.
pub fn first_briefly_reachable_victim(world: &World, plan: &Plan, wanted: f64) -> Option<(SensorId, f64)> {
    let (segments, _) = replay(world, &plan.steps);
    let tick = wanted / f64::from(REACH_TICKS);
    let has_passages = world.devices().passages().next().is_some();
    actions(world, plan, &segments).find_map(|PlannedAction { step, action, state }| {
        let guard = action.victim()?;
        let sensor = state.sensor(world, guard);
        let reach = sensor.traits.longest_reach() + world.epsilon();
        // The player follows the guard from the take-down, forwards (1) or backwards (-1) in time. The result is the
        // tick at which the guard gets out of reach, or `None` if he never does.
        let ticks_in_reach = |time_direction: f64| {
            let mut player = Vec2::from(step.at);
            (1..=REACH_TICKS).find(|&count| {
                let time = (step.t + time_direction * tick * f64::from(count)).max(0.0);
                let Ok((guard_at, _)) = sensor.timeline.pose(time) else { return false };
                player = run_towards(world, state, player, guard_at, tick);
                // Without a passage, the player cannot be there sooner than by running straight from the start.
                let is_too_soon =
                    !has_passages && world.start().distance(guard_at) > reach + world.fastest_speed() * time;
                is_too_soon || player.distance(guard_at) > reach
            })
        };
        let ticks = ticks_in_reach(-1.0)? + ticks_in_reach(1.0)?;
        (ticks < REACH_TICKS).then(|| (guard, tick * f64::from(ticks)))
    })
}

/// Where a player at `from` is after running towards `to` for `time` seconds. If an obstacle or a shut door is in the
/// way, the player does not move.
fn run_towards(world: &World, state: &WorldState, from: Vec2, to: Vec2, time: f64) -> Vec2 {
    let unobstructed = Segment::new(from, to).along(world.fastest_speed() * time);
    let next = world.terrain().walkable_bounds().nearest(unobstructed);
    if state.is_path_clear(world, Segment::new(from, next)) { next } else { from }
}

/// Why `plan` may need timing even if it stays in areas that are never seen, as a clause that starts with "it".
///
/// `None` means that such a plan works whenever the player sets out and wherever he pauses, apart from any time limit.
pub fn reason_for_timing(level: &Level, plan: &Plan) -> Option<String> {
    let world = World::of(level);
    let effects = PlanEffects::of(world, plan);
    if let Some(&guard) = effects.victims.iter().find(|&&guard| !is_always_in_reach(world, guard)) {
        return Some(format!("it takes down {}, who does not stand still", world.sensors().describe(guard)));
    }
    if effects.has_a_lure {
        return Some("it takes guards off their routines".into());
    }
    let mut visibility = VisibilityQuery::exact(world);
    visibility.look_for(Subject::Body, &WorldState::with_transparent_doors(world).sight);
    let may_be_found = |body: &ExposedBody| {
        body.possible_witnesses.iter().any(|&guard| never_sees(&mut visibility, guard, body.at) != Ok(true))
    };
    effects.bodies.iter().any(may_be_found).then(|| "it leaves a body where a guard may find it".into())
}
