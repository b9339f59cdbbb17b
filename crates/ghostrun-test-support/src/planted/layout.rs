//! The rules of a planted level, the walk through it, and the obstacles and objects along that walk.

use ghostrun_world::{Action, Bodies, Goal, PlanStep, Point, Shape};

use super::draft::{BOUNDS, Draft, part};
use crate::distance;

/// Where the player walks: in the whole level, or on each of its two floors.
const GROUND: [f64; 4] = [1.0, 1.0, 23.0, 15.0];
const FLOORS: [[f64; 4]; 2] = [[1.0, 1.0, 11.0, 15.0], [13.0, 1.0, 23.0, 15.0]];

/// Draws the player's traits and the rules that hold in the whole level.
pub(super) fn choose_rules(draft: &mut Draft) {
    let speed = draft.number(1.0, 3.0);
    let (rng, player, rules) = (&mut draft.rng, &mut draft.def.player, &mut draft.def.rules);
    player.speed = speed;
    player.radius = rng.pick(&[0.0, 0.25, 0.5]);
    player.visible_radius = if rng.chance(0.06) { player.radius } else { 0.0 };
    player.crouch_speed = rng.chance(0.25).then_some(speed / 2.0);
    rules.bodies = rng.pick(&[Bodies::Vanish, Bodies::HidingSpots, Bodies::Anywhere]);
    rules.takedown_time = rng.pick(&[0.0, 0.0, 0.5, 2.0]);
    rules.takedown_arc = rng.chance(0.4).then_some(270.0);
    rules.patrol_seed = rng.u32(..100);
    if rng.chance(0.2) {
        let (forget_time, radius) = (rng.pick(&[1, 4, 16]), rng.pick(&[0, 0, 1]));
        rules.meter = part!({"notice_time": 4, "forget_time": forget_time, "instant_radius": radius});
    }
    if rng.chance(0.15) {
        let time = rng.pick(&[0.5, 1.0]);
        rules.combat =
            part!({"health": 200, "attack": 10, "guard_health": 25, "guard_attack": 8, "round_time": time});
    }
    if rng.chance(0.15) {
        draft.def.floors =
            part!([{"id": "west", "bounds": [0, 0, 12, 16]}, {"id": "east", "bounds": [12, 0, 24, 16]}]);
    }
}

/// Makes the plan a random walk with waits and passages, and puts the start and the goal at its ends.
pub(super) fn walk(draft: &mut Draft) {
    let grounds = if draft.def.floors.is_empty() { [GROUND; 2] } else { FLOORS };
    let (mut floor, pace) = (0, draft.rng.pick(&[1.0, 1.0, 0.9, 0.7]));
    draft.def.player.start = draft.point(grounds[0]);
    draft.plan.steps.push(PlanStep::new(0.0, draft.def.player.start));
    for _ in 0..draft.rng.usize(2..7) {
        if draft.rng.chance(if draft.def.floors.is_empty() { 0.03 } else { 0.4 }) {
            floor = 1 - floor;
            let to = draft.point(grounds[floor]);
            take_passage(draft, to);
        }
        let PlanStep { t, at, .. } = *draft.plan.steps.last().unwrap();
        let wait = if draft.rng.chance(0.4) { draft.number(0.5, 8.0) } else { 0.0 };
        let mut to = draft.point(grounds[floor]);
        if draft.is_on_grid && draft.rng.bool() {
            let axis = draft.rng.usize(..2);
            to[axis] = at[axis];
        }
        let crouch_speed = draft.def.player.crouch_speed.filter(|_| draft.rng.bool());
        let duration = distance(at, to) / (pace * crouch_speed.unwrap_or(draft.def.player.speed));
        let steps = [PlanStep::new(t + wait, at), PlanStep::new(t + wait + duration, to)];
        draft.plan.steps.extend(steps.map(|step| step.crouching(crouch_speed.is_some())));
    }
    draft.def.goal = Goal::new(draft.plan.steps.last().unwrap().at);
    draft.def.goal.radius = draft.rng.pick(&[0.0, 0.5, 1.0]);
    draft.def.goal.through_walls = draft.rng.chance(0.1);
}

/// Extends the plan through a new passage that leads `to` a place.
fn take_passage(draft: &mut Draft, to: Point) {
    let PlanStep { t, at, .. } = *draft.plan.steps.last().unwrap();
    let (id, time) = (draft.id("passage"), draft.rng.pick(&[0.0, 1.5]));
    let (kind, radius) = (draft.rng.pick(&["stairs", "vent", "drop"]), draft.rng.pick(&[0.0, 0.5]));
    draft
        .def
        .passages
        .push(part!({"id": id, "kind": kind, "from": at, "to": to, "radius": radius, "time": time}));
    draft.plan.steps.extend([PlanStep::new(t, at).doing(Action::Use(id)), PlanStep::new(t + time, to)]);
}

/// Adds a wall or a fence right across the level, with a gap wherever the plan crosses it. The first gap may be shut.
pub(super) fn add_partition(draft: &mut Draft) -> Option<()> {
    let (axis, time) = (draft.rng.usize(..2), draft.moment());
    let line = draft.snapped(draft.position(time)[axis]);
    let (half_depth, half_gap) =
        (draft.rng.pick(&[0.0, 0.25]), 2.0 * draft.def.player.radius + draft.number(0.3, 1.5));
    let at =
        |across: f64, along: f64| if axis == 0 { [line + across, along] } else { [along, line + across] };
    let piece = |from: f64, to: f64| {
        Shape::rect([at(-half_depth, from), at(half_depth, to)].concat().try_into().unwrap())
    };
    let walks = draft.plan.steps.windows(2).filter(|pair| pair[0].action.is_none() || pair[0].t < pair[1].t);
    let mut crossings: Vec<_> = walks
        .filter_map(|pair| {
            let fraction = (line - pair[0].at[axis]) / (pair[1].at[axis] - pair[0].at[axis]);
            let time = pair[0].t + fraction * (pair[1].t - pair[0].t);
            (0.0..1.0).contains(&fraction).then(|| (time, draft.snapped(draft.position(time)[1 - axis])))
        })
        .collect();
    let &(time, first_gap) = crossings.first()?;
    crossings.sort_by(|a, b| a.1.total_cmp(&b.1));
    let shapes = if draft.rng.chance(0.8) { &mut draft.def.walls } else { &mut draft.def.fences };
    let mut from = 0.0;
    for gap in crossings.iter().map(|crossing| crossing.1).chain([BOUNDS[3 - axis] + half_gap]) {
        shapes.extend((from < gap - half_gap).then(|| piece(from, gap - half_gap)));
        from = gap + half_gap;
    }
    let (low, high) = (first_gap - half_gap, first_gap + half_gap);
    match draft.rng.u8(..8) {
        0..3 => add_door(draft, piece(low, high), time),
        3 => add_laser(draft, [at(0.0, low), at(0.0, high)], time),
        _ => {}
    }
    Some(())
}

/// Adds a door that the plan passes at `time`. The player opens it by hand, with a key or with a switch.
fn add_door(draft: &mut Draft, area: Shape, time: f64) {
    let (id, earlier) = (draft.id("door"), draft.rng.between(0.0, time));
    if draft.rng.chance(0.3) {
        add_switch(draft, earlier, "opens", &id);
        return draft.def.doors.push(part!({"id": id, "area": area}));
    }
    let victim = draft.plan.takedowns().next().map(String::from);
    let key = draft.rng.chance(0.7).then(|| match victim.filter(|_| draft.rng.bool()) {
        Some(guard) => {
            let key = draft.id("key");
            draft.def.items.push(part!({"id": key, "carried_by": guard}));
            key
        }
        None => add_item(draft, earlier, false),
    });
    draft.act((time - 1.5 / draft.def.player.speed).max(0.0), Action::Use(id.clone()));
    draft.def.doors.push(part!({"id": id, "area": area, "radius": 2, "key": key}));
}

/// Adds a laser that the plan crosses at `time`. It is in the off part of its cycle then, or has been switched off.
fn add_laser(draft: &mut Draft, [from, to]: [Point; 2], time: f64) {
    let id = draft.id("laser");
    if draft.rng.chance(0.3) {
        let earlier = draft.rng.between(0.0, time);
        add_switch(draft, earlier, "turns_off", &id);
        return draft.def.lasers.push(part!({"id": id, "from": from, "to": to}));
    }
    let (on, off) = (draft.number(1.0, 9.0), draft.number(0.5, 3.0));
    let phase = draft.snapped((on + off / 2.0 - time).rem_euclid(on + off));
    draft.def.lasers.push(part!({"id": id, "from": from, "to": to, "on": on, "off": off, "phase": phase}));
}

/// Adds a laser across the whole level.
pub(super) fn add_timed_laser(draft: &mut Draft) -> Option<()> {
    let (time, slant) = (draft.moment(), draft.number(-0.6, 0.6));
    let [x, y] = draft.position(time).map(|coordinate| draft.snapped(coordinate));
    add_laser(draft, [BOUNDS[1], BOUNDS[3]].map(|end| [x + slant * (end - y), end]), time);
    Some(())
}

/// Adds a switch that the player flips at `time`. `effect` is the key under which it lists the id `target`.
pub(super) fn add_switch(draft: &mut Draft, time: f64, effect: &str, target: &str) {
    let id = draft.id("switch");
    let (at, radius) = draft.reach_for(time, Action::Use(id.clone()));
    draft.def.switches.push(part!({"id": id, "at": at, "radius": radius, effect: [target]}));
}

/// Adds an item that the player picks up at `time`, and returns its id.
fn add_item(draft: &mut Draft, time: f64, is_required: bool) -> String {
    let id = draft.id("item");
    let (at, radius) = draft.reach_for(time, Action::Use(id.clone()));
    draft.def.items.push(part!({"id": id, "at": at, "radius": radius, "required": is_required}));
    id
}

/// Adds a required item.
pub(super) fn add_loot(draft: &mut Draft) -> Option<()> {
    let time = draft.moment();
    add_item(draft, time, true);
    Some(())
}

/// Adds a wall, a fence, a low wall, a screen, some cover or a noisy floor, anywhere.
pub(super) fn add_obstacle(draft: &mut Draft) -> Option<()> {
    let centre = draft.point(BOUNDS);
    let shape = if draft.is_on_grid { draft.rect_round(centre, 5.0) } else { draft.rng.shape(BOUNDS, 2.5) };
    match draft.rng.u8(..20) {
        0..12 => draft.def.walls.push(shape),
        12..15 => draft.def.fences.push(shape),
        15 => draft.def.low_walls.push(shape),
        16 => draft.def.screens.push(shape),
        17 => draft.def.cover.push(shape),
        _ => draft.def.noisy_floors.push(part!({"area": shape, "earshot": 2})),
    }
    Some(())
}

/// Turns the goal into an exit, and puts the goal anywhere.
pub(super) fn add_exit(draft: &mut Draft) -> Option<()> {
    let goal = Goal::new(draft.point(BOUNDS));
    draft.def.exits.push(std::mem::replace(&mut draft.def.goal, goal));
    Some(())
}
