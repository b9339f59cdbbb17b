//! Settles which way a guard turns when he turns right round.
//!
//! Neither way is the shorter, so a game decides by a detail of its script, or by rounding. The cone then sweeps one
//! side of the route and not the other, which decides whether a place beside the route is safe.

use ghostrun_world::geometry::{Vec2, bearing, direction};
use ghostrun_world::text::quoted;
use ghostrun_world::{DoubtKind, Guard, PatrolStep, Turning};

use super::Builder;
use super::entities::Entity;
use crate::mapping::DIRECTIONS;
use crate::trace::shortest_turn;

/// A turn is a half turn if it is within this many degrees of one.
const SLACK: f64 = 0.01;
/// A turn through twice the slack, at this many degrees per second, starts a half turn off and takes next to no time.
const NUDGE_SPEED: f64 = 1e6;

impl Builder<'_> {
    /// Makes each half turn in the guard's routine go the way that his `half_turn` says, or else raises a doubt.
    pub fn settle_half_turns(&mut self, guard: &mut Guard, entity: &Entity<'_>) {
        let takes_time = guard.turn_speed.is_some() || guard.turn_time.is_some();
        let has_a_front = guard.fov > 0.0 && guard.fov < 360.0 && guard.range > 0.0
            || guard.cones.iter().any(|cone| cone.fov != Some(360.0));
        // Steps that the mapping states follow the rules of the level format.
        let is_replaced = entity.values.get("patrol").is_some() || entity.values.is_set("random");
        if !takes_time || !has_a_front || is_replaced {
            return;
        }
        let way = entity.values.as_text("half_turn");
        let mut turns = half_turns(guard);
        let is_on_one_lap = |turn: &HalfTurn| {
            turn.step >= guard.intro.len()
                && way.as_deref().and_then(|way| is_clockwise(way, turn.to)) == Some(true)
                && turns.iter().filter(|other| other.step == turn.step).count() == 1
        };
        // On a lap with no half turn there, a nudge would cost a whole `turn_time`. So the first lap joins the intro.
        if guard.turn_time.is_some() && turns.iter().any(is_on_one_lap) {
            guard.intro.extend(guard.patrol.clone());
            turns = half_turns(guard);
        }
        turns.dedup_by_key(|turn| turn.step);
        let mut is_a_guess = false;
        for HalfTurn { step, to } in turns.into_iter().rev() {
            match way.as_deref().and_then(|way| is_clockwise(way, to)) {
                None => is_a_guess = true,
                // A level's half turn goes counter-clockwise by itself.
                Some(false) => {}
                Some(true) => {
                    let mut nudge = PatrolStep::turn(-2.0 * SLACK);
                    nudge.turn_speed = Some(NUDGE_SPEED);
                    match step.checked_sub(guard.intro.len()) {
                        Some(step) => guard.patrol.insert(step, nudge),
                        None => guard.intro.insert(step, nudge),
                    }
                }
            }
        }
        if is_a_guess {
            let message = format!(
                "guard {} turns right round, and the side that the cone sweeps is a guess",
                quoted(&guard.id)
            );
            let help = "watch the game, and under [guard] in the mapping set half_turn = \"clockwise\" or \"counterclockwise\"; or record the guard with `ghostrun capture` or a trace";
            self.doubt_patrol(DoubtKind::Guess, &guard.id, message, help);
        }
    }
}

struct HalfTurn {
    /// The index of the step that makes it, among those of the intro and then of the patrol.
    step: usize,
    /// The facing with which it ends.
    to: f64,
}

/// The half turns of the guard's intro and of his first two laps, in the order of their steps.
fn half_turns(guard: &Guard) -> Vec<HalfTurn> {
    let steps = guard.intro.iter().chain(&guard.patrol).enumerate();
    let (mut at, mut facing) = (Vec2::from(guard.at), guard.facing);
    let mut found = Vec::new();
    // The second lap may begin with another facing than the first.
    for (index, step) in steps.clone().chain(steps.skip(guard.intro.len())) {
        let place = step.move_to.map_or(at, Vec2::from);
        let course =
            (place != at && guard.turning != Turning::Never).then(|| bearing(place - at).to_degrees());
        if let Some(to) = step.face.or(course) {
            found.extend(
                (shortest_turn(facing, to).abs() > 180.0 - SLACK).then_some(HalfTurn { step: index, to }),
            );
            facing = to;
        }
        (at, facing) = (place, facing + step.turn.unwrap_or(0.0));
    }
    found.sort_by_key(|turn| turn.step);
    found
}

/// Whether a half turn that ends facing `to` goes clockwise. `way` says so, or is a direction that the guard faces on
/// the way. It is `None` if that direction lies along the route.
fn is_clockwise(way: &str, to: f64) -> Option<bool> {
    let Some((_, via)) = DIRECTIONS.iter().find(|(word, _)| *word == way) else {
        return Some(way == "clockwise");
    };
    let side = direction(to.to_radians()).perp_dot(direction(via.to_radians()));
    (side.abs() > 0.1).then_some(side > 0.0)
}
