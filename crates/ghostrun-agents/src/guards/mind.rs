//! One guard.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::state::Reading;
use serde::{Deserialize, Serialize};

use crate::{Duty, GuardState, Intruder, WalkerId};

/// A guard who senses both goes for the first.
pub const INTRUDERS: [Intruder; 2] = [Intruder::Player, Intruder::Companion];

#[derive(Serialize, Deserialize)]
pub struct Mind {
    pub state: GuardState,
    /// When that began.
    pub since: f64,
    pub at: Vec2,
    pub heading: f64,
    /// How far behind the clock his routine is, from the times that he was away.
    pub lag: f64,
    pub reading: Reading,
    /// For each of the [`INTRUDERS`].
    pub is_sensing: [bool; 2],
    /// Where he last sensed the first of them.
    pub sensed_at: Vec2,
    /// When he last called for backup.
    pub called_at: Option<f64>,
    /// A factor on his speed in a hunt or a chase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace: Option<f64>,
    /// While he is off his routine.
    pub away: Option<Box<Away>>,
}

#[derive(Serialize, Deserialize)]
pub struct Away {
    /// The time in his routine at which he left it.
    pub left_at: f64,
    /// Where he stepped onto the mesh. A routine may run nearer to a wall than a walker can.
    pub entry: Vec2,
    /// Whether he is on the last stretch back, from there to his routine.
    pub is_past_entry: bool,
    /// How far he still is from his walker for that reason.
    pub offset: Vec2,
    /// He has none for the last steps back.
    pub walker: Option<WalkerId>,
    pub sent_to: Option<Vec2>,
    pub duty: Option<Duty>,
    pub attacked_at: Option<f64>,
}

impl Mind {
    pub fn new(state: GuardState, (at, heading): (Vec2, f64)) -> Self {
        let reading = Reading::default();
        Self {
            state,
            since: 0.0,
            at,
            heading,
            lag: 0.0,
            reading,
            is_sensing: [false; 2],
            sensed_at: at,
            called_at: None,
            pace: None,
            away: None,
        }
    }

    pub fn senses(&self) -> Option<Intruder> {
        self.is_sensing.iter().position(|&it| it).map(|it| INTRUDERS[it])
    }

    pub fn is_on_his_routine(&self) -> bool {
        matches!(self.state, GuardState::Idle | GuardState::Patrol)
    }

    /// Whether he is down, or held in one of the level's standing fights. Either way he senses and hears nothing.
    pub fn is_oblivious(&self) -> bool {
        self.state == GuardState::Down || self.is_in_a_standing_fight()
    }

    /// A guard who attacks after a chase is away from his routine. In a standing fight he has only stopped on it.
    pub fn is_in_a_standing_fight(&self) -> bool {
        self.state == GuardState::Attack && self.away.is_none()
    }

    pub fn routine_time(&self, now: f64) -> f64 {
        self.away.as_ref().map_or((now - self.lag).max(0.0), |it| it.left_at)
    }

    pub fn walker(&self) -> Option<WalkerId> {
        self.away.as_ref().and_then(|it| it.walker)
    }
}
