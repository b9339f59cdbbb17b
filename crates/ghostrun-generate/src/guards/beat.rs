//! A guard's routine as a ring of halts, which is how a player learns it and how an editor holds it.

use ghostrun_world::geometry::{Vec2, bearing};
use ghostrun_world::patrol::Timeline;
use ghostrun_world::text::decimals;
use ghostrun_world::{Guard, PatrolStep};

/// How far a guard sees, in paces, which are the units of a dungeon.
pub const SIGHT: f64 = 6.5;
/// The rest are for a player who walks `dungeon::PLAYER_SPEED` paces a second.
const GUARD_SPEED: f64 = 1.4;
pub const TURN_SPEED: f64 = 90.0;
/// To fit the level's rhythm, pauses may shrink to this share.
const LEAST_OF_A_PAUSE: f64 = 0.7;

/// The size of a pace and of a second in the level's own units.
#[derive(Clone, Copy)]
pub struct Scale {
    pub pace: f64,
    pub second: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Sentry,
    Camera,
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

#[derive(Clone, Copy)]
pub struct Halt {
    pub at: Vec2,
    /// In degrees.
    pub look: Option<f64>,
    /// In seconds, as are all times here.
    pub wait: f64,
}

#[derive(Clone)]
pub struct Beat {
    pub role: Role,
    /// What he is there for.
    pub site: &'static str,
    pub fov: f64,
    /// In paces.
    pub range: f64,
    pub turn_speed: f64,
    /// With one, he never moves.
    pub halts: Vec<Halt>,
    /// If so, only his first pause is fitted to the level's rhythm.
    pub keeps_his_gap: bool,
}

pub fn degrees(way: Vec2) -> f64 {
    bearing(way).to_degrees()
}

/// To about a tenth of `unit`, so that a person can read the file.
fn rounded(value: f64, unit: f64) -> f64 {
    format!("{value:.*}", decimals(unit, 2)).parse::<f64>().unwrap_or(value) + 0.0
}

impl Beat {
    pub fn new(role: Role, site: &'static str, halts: Vec<Halt>) -> Self {
        let fov = if role == Role::Camera { 60.0 } else { 80.0 };
        Self { role, site, fov, range: SIGHT, turn_speed: TURN_SPEED, halts, keeps_his_gap: false }
    }

    pub fn post(&self) -> Vec2 {
        self.halts[0].at
    }

    /// His lap is a whole number of `bar`s. Guards who drifted out of step would leave a player
    /// nothing to learn, and minutes to wait for the one time that they all look away.
    pub fn guard(&self, id: String, scale: Scale, bar: f64) -> Guard {
        let (mut guard, bar) = (self.out_of_step(id, scale), bar * scale.second);
        let lap = Timeline::new(&guard, 1e-9 * scale.pace).period();
        let waits = guard.patrol.iter_mut().filter_map(|it| it.wait.as_mut());
        let mut waits = Vec::from_iter(waits.take(if self.keeps_his_gap { 1 } else { usize::MAX }));
        let paused: f64 = waits.iter().map(|it| **it).sum();
        let bars = ((lap - (1.0 - LEAST_OF_A_PAUSE) * paused) / bar).ceil();
        let mut left = bars * bar - (lap - paused);
        let stretch = left / paused;
        if let Some((last, others)) = waits.split_last_mut() {
            for wait in others {
                **wait = rounded(**wait * stretch, scale.second);
                left -= **wait;
            }
            **last = rounded(left, scale.second / 100.0);
        }
        guard
    }

    fn out_of_step(&self, id: String, Scale { pace, second }: Scale) -> Guard {
        let place = |at: Vec2| at.to_array().map(|it| rounded(it, pace));
        let angle = |degrees: f64| degrees.round().rem_euclid(360.0) + 0.0;
        let mut guard =
            Guard::new(id, place(self.post()), self.fov.round(), rounded(self.range * pace, pace));
        let onward = self.halts.get(1).map_or(0.0, |next| degrees(next.at - self.post()));
        guard.facing = angle(self.halts[0].look.unwrap_or(onward));
        guard.invulnerable = self.role == Role::Camera;
        guard.turn_speed = Some(rounded(self.turn_speed.round() / second, 1.0 / second));
        if !guard.invulnerable {
            guard.speed = rounded(GUARD_SPEED * pace / second, pace / second);
        }
        guard.meta = Some(serde_json::json!({"watches": self.site}));
        for (halt, next) in
            self.halts.iter().zip(self.halts.iter().cycle().skip(1)).filter(|_| self.halts.len() > 1)
        {
            let wait = rounded(halt.wait * second, second);
            guard.patrol.extend(halt.look.map(angle).map(PatrolStep::face));
            guard.patrol.extend((wait > 0.0).then(|| PatrolStep::wait(wait)));
            guard
                .patrol
                .extend((place(next.at) != place(halt.at)).then(|| PatrolStep::move_to(place(next.at))));
        }
        guard
    }
}
