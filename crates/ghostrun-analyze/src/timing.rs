//! What a plan depends on besides where the player is seen, which is all that its margin measures.

use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Effect, World};
use ghostrun_world::senses::Subject;
use ghostrun_world::state::{ResolvedAction, WorldState};
use ghostrun_world::verify::{ReplaySegment, replay};
use ghostrun_world::visibility::VisibilityQuery;
use ghostrun_world::{Level, Plan};

use crate::ground::never_sees;

/// The time in which a guard can be taken down is measured in this many steps each way.
const WINDOW_STEPS: u32 = 1_000;

/// What a valid plan does to a level.
pub struct Traces {
    /// The parts of the player's way.
    pub stretches: Vec<ReplaySegment>,
    /// The guards whom it takes down.
    pub victims: Vec<SensorId>,
    /// Each place outside a hiding spot where it leaves a body, with the guards who can then see that far and are up.
    pub bodies: Vec<(Vec2, Vec<SensorId>)>,
    /// Whether it makes a noise, or sets off a distraction or a trigger.
    pub has_a_lure: bool,
}

impl Traces {
    pub fn of(world: &World, plan: &Plan) -> Self {
        let (stretches, end) = replay(world, &plan.steps);
        let mut used = world.devices().iter().filter(|device| end.facts.contains(device.fact()));
        let mut has_a_lure = used.any(|device| matches!(device.effect, Effect::Lure { .. }));
        let (mut victims, mut bodies) = (Vec::new(), Vec::new());
        for ReplaySegment { step, world_state, .. } in
            stretches.chunk_by(|a, b| a.step == b.step).filter_map(<[_]>::last)
        {
            let (step, at) = (&plan.steps[*step], Vec2::from(plan.steps[*step].at));
            let Some(resolved) = step.action.as_ref().and_then(|it| ResolvedAction::of(world, it, at).ok())
            else {
                continue;
            };
            has_a_lure |= matches!(resolved, ResolvedAction::Throw { .. });
            victims.extend(resolved.victim());
            let body = match resolved {
                ResolvedAction::Drop => Some(at),
                ResolvedAction::Shoot { guard, .. } if world.rules().leaves_bodies() => {
                    world_state.sensor(world, guard).timeline.pose(step.t).ok().map(|pose| pose.0)
                }
                _ => None,
            };
            if let Some(at) = body.filter(|&at| world_state.spot_with_room(world, at).is_none()) {
                let near = world.sensors().near(Segment::point(at).extent());
                bodies
                    .push((at, near.filter(|it| world_state.is_up(*it) && !victims.contains(it)).collect()));
            }
        }
        Self { stretches, victims, bodies, has_a_lure }
    }
}

/// Whether a player who can take `guard` down from some spot can do so from there at any time.
pub fn is_always_in_reach(world: &World, guard: SensorId) -> bool {
    let sensor = world.sensor(guard);
    sensor.is_stationary() && (world.rules().takedown_arc.is_none() || sensor.timeline.fixed_pose().is_some())
}

/// The first guard whom `plan` takes down as he passes, so that a player who followed him as far as the ground allows
/// would have less than `wanted` seconds to do it in. Also returns the time that he would have.
pub fn fleeting_victim(world: &World, plan: &Plan, wanted: f64) -> Option<(SensorId, f64)> {
    let (stretches, _) = replay(world, &plan.steps);
    let tick = wanted / f64::from(WINDOW_STEPS);
    stretches.chunk_by(|a, b| a.step == b.step).filter_map(<[_]>::last).find_map(|stretch| {
        let (step, at) = (&plan.steps[stretch.step], Vec2::from(plan.steps[stretch.step].at));
        let guard = ResolvedAction::of(world, step.action.as_ref()?, at).ok()?.victim()?;
        let sensor = stretch.world_state.sensor(world, guard);
        let reach = sensor.traits.longest_reach() + world.epsilon();
        // He follows the guard forwards or backwards in time, until he loses him.
        let lasts = |sign: f64| {
            let mut player = at;
            (1..=WINDOW_STEPS).find(|&count| {
                let time = (step.t + sign * tick * f64::from(count)).max(0.0);
                let Ok((place, _)) = sensor.timeline.pose(time) else { return false };
                player = step_towards(world, &stretch.world_state, player, place, tick);
                // Without a passage, he cannot be there sooner than he could run there from the start.
                let is_too_soon = world.devices().passages().next().is_none()
                    && world.start().distance(place) > reach + world.fastest_speed() * time;
                is_too_soon || player.distance(place) > reach
            })
        };
        let ticks = lasts(-1.0)? + lasts(1.0)?;
        (ticks < WINDOW_STEPS).then(|| (guard, tick * f64::from(ticks)))
    })
}

/// Where a player at `from` is after he has run at `to` for `time`. He stays if something is in the way.
fn step_towards(world: &World, world_state: &WorldState, from: Vec2, to: Vec2, time: f64) -> Vec2 {
    let next =
        world.terrain().walkable_bounds().nearest(Segment::new(from, to).along(world.fastest_speed() * time));
    let path = Segment::new(from, next);
    if world_state.is_path_clear(world, path) { next } else { from }
}

/// Why `plan` may have to be timed even if it keeps to ground that is never seen, as a clause that starts with "it".
/// With `None`, such a plan works whenever the player sets out and wherever he pauses, but for any time limit.
pub fn reason_for_timing(level: &Level, plan: &Plan) -> Option<String> {
    let (world, traces) = (World::of(level), Traces::of(World::of(level), plan));
    if let Some(&guard) = traces.victims.iter().find(|&&guard| !is_always_in_reach(world, guard)) {
        return Some(format!("it takes down {}, who does not stand still", world.sensors().describe(guard)));
    }
    if traces.has_a_lure {
        return Some("it takes guards off their routines".into());
    }
    let mut visibility = VisibilityQuery::exact(world);
    visibility.look_for(Subject::Body, &WorldState::with_transparent_doors(world).sight);
    let is_found = |(at, witnesses): &(Vec2, Vec<SensorId>)| {
        witnesses.iter().any(|&guard| never_sees(&mut visibility, guard, *at) != Ok(true))
    };
    traces.bodies.iter().any(is_found).then(|| "it leaves a body where a guard may find it".into())
}
