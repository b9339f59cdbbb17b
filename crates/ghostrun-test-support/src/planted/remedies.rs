//! Guards who would see the plan, each with the optional rule that saves it. These make the plan depend on the rule.

use ghostrun_world::{Action, Guard, PatrolStep, Point, Shape};

use super::draft::{Draft, part};
use super::guards::{patrol, sentry};
use super::layout::add_switch;
use crate::distance;

/// A guard's first sight of the player.
struct Sighting {
    guard: Guard,
    /// Where the player is seen.
    at: Point,
    /// A time before he is seen, at which he can do something about it.
    earlier: f64,
}

/// Each changes the level and the plan so that the sighting may not happen. The guard is the level's last.
const REMEDIES: &[fn(&mut Draft, &Sighting)] =
    &[shoot, switch_off, distract, ring, throw, throw, trigger, slow_meter, darken, crouch_behind, conceal];

/// Adds a sentry who looks at the plan's route, and a remedy for him.
pub(super) fn add_obstruction(draft: &mut Draft) -> Option<()> {
    let time = draft.moment();
    let post = draft.point_near(draft.position(time), 2.0, 6.0);
    let mut guard = sentry(draft, post, draft.position(time));
    guard.takedown_radius = draft.rng.chance(0.7).then_some(0.0);
    draft.def.guards.push(guard.clone());
    let fault = draft.verdict()?.err()?;
    let earlier = (fault.t - draft.number(0.5, 6.0)).max(0.0);
    let sighting = Sighting { guard, at: draft.position(time), earlier };
    let remedy = draft.rng.pick(REMEDIES);
    (0..3)
        .any(|_| {
            draft.attempt(|draft| {
                remedy(draft, &sighting);
                Some(())
            })
        })
        .then_some(())
}

fn shoot(draft: &mut Draft, Sighting { guard, earlier, .. }: &Sighting) {
    let (id, shots) = (draft.id("bow"), draft.rng.chance(0.8).then_some(1));
    let at = draft.act(*earlier, Action::Shoot { guard: guard.id.clone(), weapon: id.clone() });
    draft.def.player.weapons.push(part!({"id": id, "range": distance(at, guard.at).ceil(), "shots": shots}));
}

fn switch_off(draft: &mut Draft, Sighting { guard, earlier, .. }: &Sighting) {
    draft.def.guards.last_mut().unwrap().invulnerable = true;
    let time = draft.rng.between(0.0, *earlier);
    add_switch(draft, time, "turns_off", &guard.id);
}

/// A distraction with a scripted response, after which the guard is back at his post.
fn distract(draft: &mut Draft, Sighting { guard, earlier, .. }: &Sighting) {
    let (id, away) = (draft.id("bell"), draft.point_near(guard.at, 1.0, 5.0));
    let (at, radius) = draft.reach_for(*earlier, Action::Distract(id.clone()));
    let steps = [
        PatrolStep::move_to(away),
        PatrolStep::wait(draft.plan.duration().ceil()),
        PatrolStep::move_to(guard.at),
        PatrolStep::face(guard.facing),
    ];
    draft
        .def
        .distractions
        .push(part!({"id": id, "at": at, "radius": radius, "responses": {&guard.id: steps}}));
}

/// A distraction that makes a noise.
fn ring(draft: &mut Draft, Sighting { guard, earlier, .. }: &Sighting) {
    let (id, source) = (draft.id("radio"), draft.point_near(guard.at, 1.0, 5.0));
    let (at, radius) = draft.reach_for(*earlier, Action::Distract(id.clone()));
    let noise = draft.noise(distance(source, guard.at).ceil());
    draft
        .def
        .distractions
        .push(part!({"id": id, "at": at, "radius": radius, "noise": noise, "noise_at": source}));
}

/// A noisemaker that is thrown, or put down.
fn throw(draft: &mut Draft, Sighting { guard, earlier, .. }: &Sighting) {
    let (id, from) = (draft.id("coin"), draft.position(*earlier));
    let to = if draft.rng.chance(0.2) { from } else { draft.point_near(guard.at, 1.0, 5.0) };
    draft.act(*earlier, Action::Throw { noisemaker: id.clone(), to });
    let noise = draft.noise(distance(to, guard.at).ceil());
    draft
        .def
        .player
        .noisemakers
        .push(part!({"id": id, "count": 1, "range": distance(from, to).ceil(), "noise": noise}));
}

fn trigger(draft: &mut Draft, Sighting { guard, earlier, .. }: &Sighting) {
    let (id, area) = (draft.id("plate"), draft.rect_round(draft.position(*earlier), 3.0));
    let steps = patrol(draft, guard.at);
    draft.def.triggers.push(part!({"id": id, "area": area, "patrols": {&guard.id: steps}}));
}

fn slow_meter(draft: &mut Draft, _: &Sighting) {
    let (forget_time, instant_radius) = (draft.number(1.0, 12.0), draft.rng.pick(&[0.0, 1.0]));
    draft.def.guards.last_mut().unwrap().meter =
        part!({"notice_time": 8, "forget_time": forget_time, "instant_radius": instant_radius});
}

fn darken(draft: &mut Draft, sighting: &Sighting) {
    let (area, sight) = (draft.rect_round(sighting.at, 12.0), draft.rng.pick(&[0.0, 0.25, 0.5]));
    draft.def.dark.push(part!({"area": area, "sight": sight}));
}

/// Makes the guard's cone one that misses a crouching player, or puts a low wall in front of him.
fn crouch_behind(draft: &mut Draft, Sighting { guard, at, .. }: &Sighting) {
    if draft.rng.bool() {
        return draft.def.low_walls.push(between(guard.at, *at));
    }
    let last = draft.def.guards.last_mut().unwrap();
    last.cones.push(part!({"fov": guard.fov, "range": guard.range, "far": true}));
    last.range = 1.0;
}

/// Adds cover for the player, or a screen in front of the guard.
fn conceal(draft: &mut Draft, Sighting { guard, at, .. }: &Sighting) {
    if draft.rng.bool() {
        return draft.def.screens.push(between(guard.at, *at));
    }
    let area = draft.rect_round(*at, 9.0);
    draft.def.cover.push(area);
}

/// A square near a guard at `post`, which hides `target` from him.
fn between(post: Point, target: Point) -> Shape {
    let [x, y] =
        [0, 1].map(|axis| post[axis] + (target[axis] - post[axis]) / distance(post, target).max(1.0));
    Shape::rect([x - 0.5, y - 0.5, x + 0.5, y + 0.5])
}
