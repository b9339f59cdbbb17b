//! Guards who are there for one thing: a sentry who must be taken down, or a watcher who looks away for a set time.

use ghostrun_world::geometry::{Vec2, direction};
use ghostrun_world::rng::Rng;

use super::beat::{Beat, Halt, Role, SIGHT, TURN_SPEED, degrees};
use super::cuts::Crossing;
use super::survey::{RAYS, Survey, ray};

/// In paces: how far a camera is off its wall, and the mouth of a doorway from its middle.
const BRACKET: f64 = 0.25;
const JAMB: f64 = 0.6;
const FARTHEST_POST: f64 = 3.6;
/// How much wider a cone is than what it must hold, in degrees.
const SPARE_FOV: f64 = 16.0;
const WIDEST_FOV: f64 = 120.0;
/// At most this share of a gap goes on turning.
const TURNING: f64 = 0.7;
/// Where those who bar one crossing stand, in paces to the side and behind.
const RANKS: [[f64; 2]; 6] = [[0.0, 1.6], [0.9, 2.0], [-0.9, 2.0], [0.0, 3.0], [1.3, 3.4], [-1.3, 3.4]];

/// One who looks at something, and then away.
#[derive(Clone)]
pub struct Lookout {
    beat: Beat,
    /// The turn from his first look to the other, in degrees counter-clockwise.
    swing: f64,
}

impl Lookout {
    /// He looks at it for `dwell` seconds, and has it out of view for `gap`.
    pub fn beat(&self, dwell: f64, gap: f64) -> Beat {
        let (mut beat, hidden_turns) =
            (self.beat.clone(), 2.0 * (self.swing.abs() - self.beat.fov).max(20.0));
        beat.turn_speed = (hidden_turns / (TURNING * gap)).max(TURN_SPEED / 1.5);
        let Halt { at, look, .. } = beat.halts[0];
        beat.halts[0].wait = dwell;
        beat.halts.push(Halt {
            at,
            look: look.map(|it| it + self.swing),
            wait: gap - hidden_turns / beat.turn_speed,
        });
        beat
    }
}

/// With a cone that holds all of `crossing`, if there is a clear view of it from `eye`.
fn watching(
    survey: &Survey<'_>,
    crossing: Crossing,
    eye: Vec2,
    role: Role,
    site: &'static str,
) -> Option<Beat> {
    let (line, middle) = (crossing.line, crossing.line.at(0.5));
    let ahead = (middle - eye).try_normalize()?;
    let corners = match crossing.onward {
        Some(onward) => {
            let mouth = line.shifted(-onward * survey.paces(JAMB) * ahead.dot(onward).signum());
            [mouth.at(0.03), mouth.at(0.97), line.from, line.to]
        }
        None => [ahead.perp(), -ahead.perp(), ahead, -ahead].map(|it| middle + it * line.length() / 2.0),
    };
    let angles = corners.map(|it| degrees(Vec2::new(ahead.x, -ahead.y).rotate(it - eye)));
    let [least, most] = [f64::min, f64::max].map(|pick| angles.into_iter().fold(0.0, pick));
    let mut beat = Beat::new(
        role,
        site,
        vec![Halt { at: eye, look: Some(degrees(ahead) + (least + most) / 2.0), wait: 0.0 }],
    );
    beat.fov = beat.fov.max(((most - least + SPARE_FOV) / 10.0).ceil() * 10.0);
    let is_in_range = corners.iter().all(|it| it.distance(eye) < survey.paces(0.9 * SIGHT));
    // A shut door hides the middle of its doorway.
    let near = corners[0].midpoint(corners[1]);
    let is_in_view = [corners[0], corners[1], near].iter().all(|&it| survey.is_clear(eye, it, 0.0));
    (beat.fov <= WIDEST_FOV && is_in_range && is_in_view).then_some(beat)
}

/// Sentries who each see all of `crossing` for ever, with their backs to the player. The best placed come first.
pub fn barring(survey: &Survey<'_>, crossing: Crossing) -> Vec<Beat> {
    let middle = crossing.line.at(0.5);
    let longest = (0..RAYS).map(ray).max_by_key(|&it| survey.run(middle, it, SIGHT, 0.5).to_bits());
    let back = crossing.onward.map_or(longest.unwrap_or(Vec2::X), |it| -it);
    let spread = survey.scale.pace.max(crossing.line.length() / 2.0);
    let posts = RANKS.iter().map(|&[side, behind]| middle + (back.perp() * side + back * behind) * spread);
    let site = if crossing.onward.is_some() { "doorway" } else { "exit" };
    posts
        .filter(|&it| survey.is_open(it))
        .filter_map(|it| watching(survey, crossing, it, Role::Sentry, site))
        .collect()
}

/// A camera goes on a wall if one is near, and a sentry stands close to one.
pub fn lookout(
    survey: &Survey<'_>,
    crossing: Crossing,
    role: Role,
    site: &'static str,
    rng: &mut Rng,
) -> Option<Lookout> {
    let (middle, off_the_wall) = (crossing.line.at(0.5), if role == Role::Camera { BRACKET } else { 0.6 });
    let mut found = Vec::new();
    // From just outside a doorway, the walls on either side of it are in view.
    let steps = crossing.onward.map_or(vec![Vec2::ZERO], |it| vec![it, -it]);
    for (step, way) in steps.into_iter().flat_map(|step| (0..RAYS).map(move |it| (step, ray(it)))) {
        let from = middle + step * survey.paces(1.4);
        let run = survey.run(from, way, FARTHEST_POST, off_the_wall);
        let eye = from + way * survey.paces(run);
        let is_placed = eye.distance(middle) > survey.paces(2.0)
            && survey.is_clear(middle + step * survey.paces(JAMB), from, 0.0);
        let Some(beat) = watching(survey, crossing, eye, role, site).filter(|_| is_placed) else { continue };
        let (look, least) = (beat.halts[0].look?, beat.fov + 40.0);
        let view = |turn: f64| {
            [-20.0, 0.0, 20.0]
                .map(|it| survey.run(eye, direction((look + turn + it).to_radians()), SIGHT, 0.0))
        };
        let turns = [least, -least, (least + 30.0).min(170.0), -(least + 30.0).min(170.0)];
        let (turn, seen) =
            turns.map(|it| (it, view(it).iter().sum::<f64>())).into_iter().max_by_key(|it| it.1.to_bits())?;
        let worth = (seen + 2.0) * if run < FARTHEST_POST { 1.0 } else { 0.2 } * 60.0 / beat.fov
            * rng.between(0.8, 1.2);
        found.push((worth, Lookout { beat, swing: turn }));
    }
    found.into_iter().max_by_key(|it| it.0.to_bits()).map(|it| it.1)
}
