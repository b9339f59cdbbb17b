//! Guards who watch one [`Crossing`]: a sentry who never looks away, or a guard who looks away for a set time.

use ghostrun_world::geometry::{Vec2, direction};
use ghostrun_world::rng::Rng;

use super::chokepoints::Crossing;
use super::routine::{Role, Routine, SIGHT_RANGE, Stop, TURN_SPEED, degrees};
use super::structure::{RAYS, Structure, ray};

/// How far a camera is from its wall, in paces.
const CAMERA_WALL_OFFSET: f64 = 0.25;
/// How far the mouth of a doorway is from its middle, in paces.
const DOORWAY_HALF_DEPTH: f64 = 0.6;
/// How far to look for a wall to put a guard against, in paces.
const MAX_WALL_DISTANCE: f64 = 3.6;
/// How much wider a cone is than the crossing that it must hold, in degrees.
const SPARE_FOV: f64 = 16.0;
const MAX_FOV: f64 = 120.0;
/// At most this fraction of an away time is spent on turning.
const MAX_TURNING_FRACTION: f64 = 0.7;
/// Where the sentries who block one crossing may stand, in paces to its side and back towards the player.
const SENTRY_OFFSETS: [[f64; 2]; 6] =
    [[0.0, 1.6], [0.9, 2.0], [-0.9, 2.0], [0.0, 3.0], [1.3, 3.4], [-1.3, 3.4]];

/// A guard who looks at a crossing, and then away. How long he does each is not yet chosen.
#[derive(Clone)]
pub struct Sweeper {
    /// A routine with the one stop at which he looks at the crossing.
    routine: Routine,
    /// The turn from the crossing to his other look, in degrees counter-clockwise.
    swing: f64,
}

impl Sweeper {
    /// The routine in which the guard looks at the crossing for `look_time` seconds, and has it out of view for
    /// `away_time`.
    pub fn routine(&self, look_time: f64, away_time: f64) -> Routine {
        let mut routine = self.routine.clone();
        // The crossing is already out of view for this many degrees of the two turns.
        let hidden_turns = 2.0 * (self.swing.abs() - self.routine.fov).max(20.0);
        routine.turn_speed = (hidden_turns / (MAX_TURNING_FRACTION * away_time)).max(TURN_SPEED / 1.5);
        let Stop { at, look, .. } = routine.stops[0];
        routine.stops[0].wait = look_time;
        routine.stops.push(Stop {
            at,
            look: look.map(|look| look + self.swing),
            wait: away_time - hidden_turns / routine.turn_speed,
        });
        routine
    }
}

/// A guard at `eye` whose cone holds all of `crossing`, or `None` if he has no clear view of all of it.
fn watching(
    structure: &Structure<'_>,
    crossing: Crossing,
    eye: Vec2,
    role: Role,
    site: &'static str,
) -> Option<Routine> {
    let line = crossing.line;
    let middle = crossing.line.at(0.5);
    let ahead = (middle - eye).try_normalize()?;
    let corners = match crossing.onward {
        Some(onward) => {
            let mouth =
                line.shifted(-onward * structure.paces(DOORWAY_HALF_DEPTH) * ahead.dot(onward).signum());
            [mouth.at(0.03), mouth.at(0.97), line.from, line.to]
        }
        None => {
            [ahead.perp(), -ahead.perp(), ahead, -ahead].map(|offset| middle + offset * line.length() / 2.0)
        }
    };
    let angles = corners.map(|corner| degrees(Vec2::new(ahead.x, -ahead.y).rotate(corner - eye)));
    let [min_angle, max_angle] = [f64::min, f64::max].map(|pick| angles.into_iter().fold(0.0, pick));
    let mut routine = Routine::new(
        role,
        site,
        vec![Stop { at: eye, look: Some(degrees(ahead) + (min_angle + max_angle) / 2.0), wait: 0.0 }],
    );
    routine.fov = routine.fov.max(((max_angle - min_angle + SPARE_FOV) / 10.0).ceil() * 10.0);
    let is_in_range = corners.iter().all(|corner| corner.distance(eye) < structure.paces(0.9 * SIGHT_RANGE));
    // Test the view of the doorway's mouth, since a shut door hides its middle.
    let near = corners[0].midpoint(corners[1]);
    let is_in_view =
        [corners[0], corners[1], near].iter().all(|&corner| structure.is_clear(eye, corner, 0.0));
    (routine.fov <= MAX_FOV && is_in_range && is_in_view).then_some(routine)
}

/// Sentries who each see all of `crossing` for ever, with their backs to the player. The best placed come first.
pub fn blocking_sentries(structure: &Structure<'_>, crossing: Crossing) -> Vec<Routine> {
    let middle = crossing.line.at(0.5);
    let longest = (0..RAYS)
        .map(ray)
        .max_by_key(|&heading| structure.free_distance(middle, heading, SIGHT_RANGE, 0.5).to_bits());
    let back = crossing.onward.map_or(longest.unwrap_or(Vec2::X), |onward| -onward);
    let spread = structure.scale.pace.max(crossing.line.length() / 2.0);
    let posts =
        SENTRY_OFFSETS.iter().map(|&[side, behind]| middle + (back.perp() * side + back * behind) * spread);
    let site = if crossing.onward.is_some() { "doorway" } else { "exit" };
    posts
        .filter(|&post| structure.is_open(post))
        .filter_map(|post| watching(structure, crossing, post, Role::Sentry, site))
        .collect()
}

/// The best place for a guard who looks at `crossing` and away. It prefers one by a wall, with an open view to turn to.
pub fn place_sweeper(
    structure: &Structure<'_>,
    crossing: Crossing,
    role: Role,
    site: &'static str,
    rng: &mut Rng,
) -> Option<Sweeper> {
    let middle = crossing.line.at(0.5);
    let off_the_wall = if role == Role::Camera { CAMERA_WALL_OFFSET } else { 0.6 };
    let mut found = Vec::new();
    // Cast rays from just outside a doorway, where the walls on either side of it are in view.
    let steps = crossing.onward.map_or(vec![Vec2::ZERO], |onward| vec![onward, -onward]);
    for (step, heading) in steps.into_iter().flat_map(|step| (0..RAYS).map(move |index| (step, ray(index)))) {
        let from = middle + step * structure.paces(1.4);
        let free_distance = structure.free_distance(from, heading, MAX_WALL_DISTANCE, off_the_wall);
        let eye = from + heading * structure.paces(free_distance);
        let is_placed = eye.distance(middle) > structure.paces(2.0)
            && structure.is_clear(middle + step * structure.paces(DOORWAY_HALF_DEPTH), from, 0.0);
        let Some(routine) = watching(structure, crossing, eye, role, site).filter(|_| is_placed) else {
            continue;
        };
        let look = routine.stops[0].look?;
        let min_turn = routine.fov + 40.0;
        let view = |turn: f64| {
            [-20.0, 0.0, 20.0].map(|offset| {
                structure.free_distance(eye, direction((look + turn + offset).to_radians()), SIGHT_RANGE, 0.0)
            })
        };
        let turns = [min_turn, -min_turn, (min_turn + 30.0).min(170.0), -(min_turn + 30.0).min(170.0)];
        let (turn, seen) = turns
            .map(|turn| (turn, view(turn).iter().sum::<f64>()))
            .into_iter()
            .max_by_key(|(_, seen)| seen.to_bits())?;
        let score = (seen + 2.0) * if free_distance < MAX_WALL_DISTANCE { 1.0 } else { 0.2 } * 60.0
            / routine.fov
            * rng.between(0.8, 1.2);
        found.push((score, Sweeper { routine, swing: turn }));
    }
    found.into_iter().max_by_key(|(score, _)| score.to_bits()).map(|(_, sweeper)| sweeper)
}
