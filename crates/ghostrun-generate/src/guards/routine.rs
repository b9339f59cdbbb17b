//! A generated guard's routine as a cycle of stops, and its conversion to a guard of the level format.
//!
//! Routines use the units of a generated dungeon, so that the same numbers suit a level of any scale. Lengths are in
//! *paces* and times in seconds, and [`Scale`] converts both to the level's own units.

use ghostrun_world::geometry::{Vec2, bearing};
use ghostrun_world::patrol::Timeline;
use ghostrun_world::text::decimals;
use ghostrun_world::{Guard, PatrolStep};

/// How far a guard sees, in paces.
pub const SIGHT_RANGE: f64 = 6.5;
/// In paces a second. It suits a player who walks at [`PLAYER_SPEED`](crate::dungeon::PLAYER_SPEED).
const GUARD_SPEED: f64 = 1.4;
/// In degrees a second.
pub const TURN_SPEED: f64 = 90.0;
/// Pauses may shrink to this fraction of their length, to fit a lap to the level's base period.
const MIN_PAUSE_FRACTION: f64 = 0.7;

/// The size of a pace and of a second in the level's own units.
#[derive(Clone, Copy)]
pub struct Scale {
    pub pace: f64,
    pub second: f64,
}

/// The kind of guard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Stands in one place, and can be taken down.
    Sentry,
    /// Stands in one place, and cannot be taken down.
    Camera,
    /// Walks between stops.
    Patrol,
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Sentry => "sentry",
            Self::Camera => "camera",
            Self::Patrol => "patrol",
        }
    }
}

/// One stop of a routine.
#[derive(Clone, Copy)]
pub struct Stop {
    pub at: Vec2,
    /// The direction that the guard turns to here, in degrees. With `None` he keeps his facing.
    pub look: Option<f64>,
    /// How long the guard pauses here, in seconds.
    pub wait: f64,
}

/// A guard who could be added to a level.
#[derive(Clone)]
pub struct Routine {
    pub role: Role,
    /// What the guard watches, such as `"doorway"`. It goes into his `meta`.
    pub site: &'static str,
    /// The field of view, in degrees.
    pub fov: f64,
    /// How far the guard sees, in paces.
    pub range: f64,
    pub turn_speed: f64,
    /// With only one stop, the guard never moves or turns.
    pub stops: Vec<Stop>,
    /// Whether only the first pause may be changed to fit the base period, so that the away time stays exact.
    pub keeps_away_time: bool,
}

/// The direction of a vector, in degrees.
pub fn degrees(direction: Vec2) -> f64 {
    bearing(direction).to_degrees()
}

/// Rounds `value` to about a tenth of `unit`, so that a person can read the file.
fn rounded(value: f64, unit: f64) -> f64 {
    format!("{value:.*}", decimals(unit, 2)).parse::<f64>().unwrap_or(value) + 0.0
}

impl Routine {
    pub fn new(role: Role, site: &'static str, stops: Vec<Stop>) -> Self {
        let fov = if role == Role::Camera { 60.0 } else { 80.0 };
        Self { role, site, fov, range: SIGHT_RANGE, turn_speed: TURN_SPEED, stops, keeps_away_time: false }
    }

    /// Where the guard starts.
    pub fn start(&self) -> Vec2 {
        self.stops[0].at
    }

    /// The guard, with his pauses scaled so that his lap lasts a whole number of `base_period`s.
    ///
    /// Guards who drifted out of step would leave a player no pattern to learn, and minutes to wait for the one moment
    /// when they all look away.
    pub fn to_guard(&self, id: String, scale: Scale, base_period: f64) -> Guard {
        let mut guard = self.to_unfitted_guard(id, scale);
        let base_period = base_period * scale.second;
        let lap = Timeline::new(&guard, 1e-9 * scale.pace).period();
        let waits = guard.patrol.iter_mut().filter_map(|step| step.wait.as_mut());
        let mut waits = Vec::from_iter(waits.take(if self.keeps_away_time { 1 } else { usize::MAX }));
        let paused: f64 = waits.iter().map(|wait| **wait).sum();
        let periods = ((lap - (1.0 - MIN_PAUSE_FRACTION) * paused) / base_period).ceil();
        let mut pause_left = periods * base_period - (lap - paused);
        let factor = pause_left / paused;
        // The last pause absorbs the rounding of the others.
        if let Some((last, others)) = waits.split_last_mut() {
            for wait in others {
                **wait = rounded(**wait * factor, scale.second);
                pause_left -= **wait;
            }
            **last = rounded(pause_left, scale.second / 100.0);
        }
        guard
    }

    /// The guard with his pauses as they are.
    fn to_unfitted_guard(&self, id: String, Scale { pace, second }: Scale) -> Guard {
        let place = |at: Vec2| at.to_array().map(|coordinate| rounded(coordinate, pace));
        let angle = |degrees: f64| degrees.round().rem_euclid(360.0) + 0.0;
        let mut guard =
            Guard::new(id, place(self.start()), self.fov.round(), rounded(self.range * pace, pace));
        let onward = self.stops.get(1).map_or(0.0, |next| degrees(next.at - self.start()));
        guard.facing = angle(self.stops[0].look.unwrap_or(onward));
        guard.invulnerable = self.role == Role::Camera;
        guard.turn_speed = Some(rounded(self.turn_speed.round() / second, 1.0 / second));
        if !guard.invulnerable {
            guard.speed = rounded(GUARD_SPEED * pace / second, pace / second);
        }
        guard.meta = Some(serde_json::json!({"watches": self.site}));
        for (stop, next) in
            self.stops.iter().zip(self.stops.iter().cycle().skip(1)).filter(|_| self.stops.len() > 1)
        {
            let wait = rounded(stop.wait * second, second);
            guard.patrol.extend(stop.look.map(angle).map(PatrolStep::face));
            guard.patrol.extend((wait > 0.0).then(|| PatrolStep::wait(wait)));
            guard
                .patrol
                .extend((place(next.at) != place(stop.at)).then(|| PatrolStep::move_to(place(next.at))));
        }
        guard
    }
}
