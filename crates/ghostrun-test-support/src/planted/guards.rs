//! The guards of a planted level: those whom the plan takes down, fights or avoids.

use ghostrun_world::model::World;
use ghostrun_world::{Action, Bodies, ConeShape, Guard, Level, LevelDef, PatrolStep, Point, Shape, Turning};

use super::draft::{BOUNDS, Draft, part};
use crate::transform::Transform;
use crate::{bearing, distance};

/// A guard who stands at `at` and looks at `target`, which is in his range.
pub(super) fn sentry(draft: &mut Draft, at: Point, target: Point) -> Guard {
    let range = distance(at, target).ceil() + 1.0;
    let mut guard = Guard::new(draft.id("guard"), at, draft.angle(30.0, 120.0), range);
    guard.facing = 90.0 * draft.snapped(bearing(at, target) / 90.0);
    guard.speed = draft.number(0.5, 2.5);
    guard.cone = draft.rng.pick(&[ConeShape::Sector, ConeShape::Sector, ConeShape::Triangle]);
    guard.turning =
        draft.rng.pick(&[Turning::InPlace, Turning::InPlace, Turning::WhileWalking, Turning::Never]);
    match draft.rng.u8(..5) {
        0 => {}
        1 => guard.turn_time = Some(draft.number(0.5, 2.0)),
        _ => guard.turn_speed = Some(draft.angle(30.0, 180.0)),
    }
    guard
}

/// A random patrol that starts and ends at `home`. Off the grid, its lap is unrelated to any other.
pub(super) fn patrol(draft: &mut Draft, home: Point) -> Vec<PatrolStep> {
    let (sweep, pause) = (draft.angle(45.0, 200.0), PatrolStep::wait(draft.number(0.0, 4.0)));
    let [first, second] = [(); 2].map(|()| PatrolStep::move_to(draft.point_near(home, 2.0, 9.0)));
    match draft.rng.u8(..8) {
        0 => vec![PatrolStep::turn(sweep), PatrolStep::wait(draft.number(0.5, 3.0))],
        1 | 2 => vec![PatrolStep::turn(sweep), pause.clone(), PatrolStep::turn(-sweep), pause],
        3 => vec![first, PatrolStep::face(sweep), pause, PatrolStep::move_to(home)],
        4 | 5 => vec![first, pause.clone(), PatrolStep::move_to(home), pause],
        _ => vec![first, pause, second, PatrolStep::move_to(home)],
    }
}

/// Gives `guard` a random routine.
fn set_routine(draft: &mut Draft, guard: &mut Guard) {
    if draft.rng.chance(0.05) {
        let stops = [(); 3].map(|()| draft.point_near(guard.at, 1.0, 7.0));
        guard.random_patrol = part!({"stops": stops, "wait": [0.5, 3]});
        return;
    }
    guard.patrol = patrol(draft, guard.at);
    guard.back_and_forth = guard.patrol[0].move_to.is_some() && draft.rng.chance(0.15);
    if draft.rng.chance(0.15) {
        guard.intro = patrol(draft, guard.at);
        guard.intro.truncate(2);
    }
    if draft.rng.chance(0.25) {
        guard.phase = draft.number(0.0, 30.0);
    }
}

/// Gives `guard` a random extra sense or a meter of his own, or nothing.
fn add_sense(draft: &mut Draft, guard: &mut Guard) {
    let (fov, range, aim) = (draft.angle(30.0, 120.0), draft.number(1.0, 4.0), draft.angle(-180.0, 180.0));
    let pivot = draft.point([-1.5, -1.5, 1.5, 1.5]);
    match draft.rng.u8(..30) {
        0 => guard.sense_radius = 0.5,
        1 => guard.smell_radius = 0.5,
        2 => guard.body_radius = 0.25,
        3 => guard.cones.push(part!({"fov": fov, "range": range, "aim": aim})),
        4 => guard.cones.push(part!({"fov": fov, "range": range, "pivot": pivot})),
        5 => guard.cones.push(part!({"fov": 360, "range": 0.5, "pivot": pivot, "proximity": true})),
        6 => guard
            .cones
            .push(part!({"polygon": [[0.5, -0.5], [4, -2], [range, 0], [4, 2], [0.5, 0.5]], "aim": aim})),
        7 => guard.cones.push(part!({"fov": fov, "range": 2.0 * range, "far": true})),
        8 => guard.meter = part!({"notice_time": 2, "forget_time": range}),
        9 => guard.hears = Some(draft.rng.bool()),
        _ => {}
    }
}

/// Adds a guard near the plan's route, who mostly has a routine.
pub(super) fn add_bystander(draft: &mut Draft) -> Option<()> {
    let time = draft.moment();
    let at = draft.point_near(draft.position(time), 1.0, 6.0);
    let target = draft.point_near(at, 1.0, 3.0);
    let mut guard = sentry(draft, at, target);
    if draft.rng.chance(0.85) {
        set_routine(draft, &mut guard);
    }
    add_sense(draft, &mut guard);
    guard.around_walls = draft.rng.chance(0.1);
    guard.invulnerable = draft.rng.chance(0.5);
    draft.def.guards.push(guard);
    Some(())
}

/// Moves `guard` and his whole routine, so that he is where he now starts at `time`.
fn postpone(guard: &mut Guard, time: f64) -> Option<()> {
    let mut def = LevelDef::new(BOUNDS, [1.0, 1.0], [1.0, 1.0]);
    def.guards.push(guard.clone());
    let level = Level::new(def).ok()?;
    let world = World::of(&level);
    let (then, _) = world.sensor(world.sensors().ids().next()?).timeline.pose(time).ok()?;
    Transform { shift: [guard.at[0] - then.x, guard.at[1] - then.y], ..Transform::NONE }.guard(guard);
    Some(())
}

/// Adds a guard whom the player takes down by hand, and a place for the body.
pub(super) fn add_victim(draft: &mut Draft) -> Option<()> {
    let time = draft.moment();
    let at = draft.point_near(draft.position(time), 0.3, 1.0);
    let ahead = draft.position((time + 3.0).min(draft.plan.duration()));
    let mut guard = sentry(draft, at, ahead);
    if draft.rng.bool() {
        set_routine(draft, &mut guard);
        postpone(&mut guard, time)?;
    }
    add_sense(draft, &mut guard);
    guard.target = draft.rng.chance(0.6);
    match draft.rng.chance(0.2) {
        true => guard.takedown_radius = Some(1.5),
        false => draft.def.rules.takedown_radius = 1.5,
    }
    if draft.rng.chance(0.2) {
        let id = draft.id("purse");
        draft.def.items.push(part!({"id": id, "carried_by": guard.id, "required": true}));
    }
    draft.act(time, Action::Takedown(guard.id.clone()));
    draft.def.guards.push(guard);
    draft.pause(time, draft.def.rules.takedown_time);
    if draft.def.rules.bodies != Bodies::Vanish {
        carry(draft, time + draft.def.rules.takedown_time);
    }
    Some(())
}

/// Makes the player carry a body from `time` on, perhaps at half of his pace, and then drop it.
fn carry(draft: &mut Draft, time: f64) {
    let end = (time + draft.number(0.0, 5.0)).min(draft.plan.duration());
    let (first, at) = (draft.split(time), draft.act(end, Action::Drop));
    if draft.rng.bool() {
        draft.plan.steps[first..].iter_mut().for_each(|step| step.t += step.t.min(end) - time);
    }
    if draft.def.rules.bodies == Bodies::HidingSpots || draft.rng.chance(0.3) {
        let mut spot: Shape = draft.rect_round(at, 2.0);
        spot.capacity = draft.rng.chance(0.4).then_some(1);
        draft.def.hiding_spots.push(spot);
    }
}

/// Adds a guard who notices the player and loses the fight, and perhaps a health pack that the player uses after it.
pub(super) fn add_enemy(draft: &mut Draft) -> Option<()> {
    let time = draft.moment();
    let at = draft.point_near(draft.position(time), 1.0, 5.0);
    let mut guard = sentry(draft, at, draft.position(time));
    guard.target = draft.rng.bool();
    guard.takedown_radius = draft.rng.chance(0.7).then_some(0.0);
    guard.health = draft.rng.chance(0.3).then_some(15.0);
    guard.attack = draft.rng.chance(0.3).then_some(20.0);
    draft.def.guards.push(guard);
    let combat = draft.def.rules.combat.take()?;
    // With no combat, the verifier stops at the first guard who notices the player. Earlier enemies are left out.
    let mut alone = Draft::new(0);
    (alone.def, alone.plan) = (draft.def.clone(), draft.plan.clone());
    alone.def.guards.iter_mut().rev().skip(1).for_each(|other| (other.range, other.fov) = (0.0, 0.0));
    let noticed = alone.verdict()?.err()?.t;
    let (stop, duration) =
        ((noticed + combat.round_time / 2.0).min(draft.plan.duration()), 3.0 * combat.round_time);
    draft.def.rules.combat = Some(combat);
    draft.pause(stop, duration);
    if draft.rng.chance(0.4) {
        let (id, later) = (draft.id("salve"), draft.rng.between(stop + duration, draft.plan.duration()));
        let (at, radius) = draft.reach_for(later, Action::Use(id.clone()));
        draft.def.health_packs.push(part!({"id": id, "at": at, "radius": radius, "health": 20}));
    }
    Some(())
}
