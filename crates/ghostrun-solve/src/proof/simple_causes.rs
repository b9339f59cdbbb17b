//! What can be proved without a flood: simple causes of failure, and lower bounds that show a plan to be optimal.
//!
//! Each test of a cause gives the player all the tolerance that the rules allow. The lower bound on a plan's duration
//! does not: it is for a player who keeps to his top speed exactly.

use ghostrun_world::Plan;
use ghostrun_world::geometry::{Convex, Rect, Segment, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::Sense;
use ghostrun_world::text::number;
use ghostrun_world::visibility::{ConvexArea, certainly_sees};

use super::clock::max_slack_gain;
use super::reasons::{describe_requirement, why_immune};
use super::survey::sightings;
use crate::Objective;

/// A plan counts as the fastest if it is within this share of the lower bound. `Optimality::Proved` promises this
/// figure.
const FASTEST_PRECISION: f64 = 1e-3;

/// A guard or a laser that notices the player at the start, at t = 0.
pub fn guard_who_sees_the_start(world: &World) -> Option<SensorId> {
    let start = Convex([world.start() - ConvexArea::origin(world)].into_iter().collect());
    let sees_it = |&guard: &SensorId| {
        let sensor = world.sensor(guard);
        let poses = sensor.timeline.all_legs().take(1).filter(|leg| !leg.is_blind());
        let poses = poses.map(|leg| Leg::steady(Span::WHOLE, Segment::point(leg.path.from), leg.heading));
        let senses = sensor.certain_senses(world, world.rules().max_detection);
        let senses: Vec<_> = senses.map(|sense| Sense { player_radius: 0.0, ..sense.into_owned() }).collect();
        !sightings(world, &ConvexArea::new(world, &start), &senses, &Vec::from_iter(poses), &mut 0)
            .times
            .is_empty()
    };
    world.sensors().near(Rect::around(world.start(), world.epsilon())).filter(sees_it).min()
}

/// Why no exit can be used, if the level has one of the simple causes of that, with the guard who is to blame.
pub fn closed_exit(world: &World) -> Option<(String, Option<SensorId>)> {
    if let Some(guard) = must_go_down(world).find(|&guard| !world.sensor(guard).is_vulnerable()) {
        let reason = match world.sensors().required_down().any(|demanded| demanded == guard) {
            true if world.rules().takedown_radius == 0.0 && world.sensors().longest_reach() == 0.0 => {
                format!("{}, but the rules forbid take-downs", describe_requirement(world, guard))
            }
            true => format!("{}, but {}", describe_requirement(world, guard), why_immune(world, guard)),
            false => {
                format!("{} always sees the goal and cannot be taken down", world.sensors().describe(guard))
            }
        };
        return Some((reason, Some(guard)));
    }
    let arrival = world.goal().radius + 2.0 * world.epsilon();
    let is_the_only_exit = world.exits().len() == 1;
    if is_the_only_exit && world.terrain().allowed_bounds().distance(world.goal().at) > arrival {
        return Some(("the goal is outside the ground that the bounds allow".into(), None));
    }
    if let Some(obstacle) = obstacle_over(world, world.goal().at, arrival).filter(|_| is_the_only_exit) {
        return Some((format!("the goal is in or against {obstacle}"), None));
    }
    let limit = world
        .rules()
        .time_limit
        .filter(|_| min_time(world, max_slack_gain(world)) > world.latest_finish())?;
    let straight_run = number(min_time(world, 0.0));
    let limit = number(limit);
    let exit = if is_the_only_exit { "the goal" } else { "the nearest exit" };
    Some((
        format!("the time limit is {limit} s, and even a straight run to {exit} takes {straight_run} s"),
        None,
    ))
}

/// Whether `plan` meets a lower bound, so that no plan beats it by the measure of `objective`.
pub fn is_optimal(world: &World, objective: Objective, plan: &Plan) -> bool {
    match objective {
        Objective::Any => true,
        Objective::Fastest => plan.duration() <= min_time(world, 0.0) * (1.0 + FASTEST_PRECISION),
        Objective::FewestTakedowns => plan.takedowns().count() <= must_go_down(world).count(),
    }
}

/// The seconds that a straight run to an exit takes, if it may stop short by the distance `slack`.
fn min_time(world: &World, slack: f64) -> f64 {
    (world.min_distance_to_exit(world.start()) - slack).max(0.0) / world.fastest_speed()
}

/// The guards who are taken down in every plan. They are those whom the level demands and those who always see the
/// only exit, unless a switch or a fight could remove them.
fn must_go_down(world: &World) -> impl Iterator<Item = SensorId> {
    let permanent_pose = |guard: SensorId| {
        world
            .sensor(guard)
            .timeline
            .fixed_pose()
            .filter(|_| world.exits().len() == 1 && !world.may_be_lured(guard))
    };
    let at_the_goal = surely_seeing(world, world.goal().at, world.goal().radius, permanent_pose);
    let mut guards: Vec<_> = at_the_goal.chain(world.sensors().required_down()).collect();
    guards.retain(|&guard| {
        !world.devices().can_turn_off(guard)
            && !world.sensor(guard).traits.can_be_beaten(world.rules().max_detection)
    });
    guards.sort_unstable();
    guards.dedup();
    guards.into_iter()
}

/// The guards who certainly see all of a disc, and the tolerance around it. `pose` gives the leg to test for each
/// guard, or `None` to skip him.
fn surely_seeing<'w>(
    world: &'w World,
    centre: Vec2,
    radius: f64,
    pose: impl Fn(SensorId) -> Option<&'w Leg>,
) -> impl Iterator<Item = SensorId> {
    let sees = move |guard, leg| certainly_sees(world, guard, leg, centre, radius + world.epsilon());
    world
        .sensors()
        .near(Rect::around(centre, 0.0))
        .filter(move |&guard| pose(guard).is_some_and(|leg| sees(guard, leg)))
}

/// The name of a wall or fence that keeps the player out of all of a disc, if there is one.
fn obstacle_over(world: &World, centre: Vec2, radius: f64) -> Option<String> {
    if radius < world.terrain().clearance() {
        return world.terrain().obstacle_near(centre, world.terrain().clearance() - radius);
    }
    let is_off_every_edge = world.terrain().solid().met_by(Segment::point(centre), radius).next().is_none();
    world.terrain().obstacle_near(centre, 0.0).filter(|_| is_off_every_edge)
}
