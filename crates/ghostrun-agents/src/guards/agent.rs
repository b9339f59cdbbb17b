//! The state of one running guard or laser.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::state::MeterReading;
use serde::{Deserialize, Serialize};

use crate::{Duty, GuardState, Intruder, WalkerId};

/// The order of every array that has one entry for each intruder. A guard who senses both goes for the first.
pub const INTRUDERS: [Intruder; 2] = [Intruder::Player, Intruder::Companion];

/// One guard's pose, state and perception. Times are the simulation's, in seconds.
#[derive(Serialize, Deserialize)]
pub struct GuardAgent {
    pub state: GuardState,
    /// When the guard entered his state.
    #[serde(rename = "since")]
    pub state_since: f64,
    pub at: Vec2,
    /// Where the guard faces, in radians.
    pub heading: f64,
    /// How many seconds the guard's routine runs behind the clock. The routine is paused while he is off it.
    pub lag: f64,
    /// The guard's detection meter.
    #[serde(rename = "reading")]
    pub meter: MeterReading,
    /// Whether the guard senses each of the [`INTRUDERS`].
    pub is_sensing: [bool; 2],
    /// Where the guard last sensed the intruder whom he goes for.
    pub sensed_at: Vec2,
    /// When the guard last called for backup.
    pub called_at: Option<f64>,
    /// The game's factor on the guard's speed in a hunt or a chase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace: Option<f64>,
    /// It is `None` while the guard is on his routine, in a standing fight, or down.
    #[serde(rename = "away")]
    pub off_routine: Option<Box<OffRoutine>>,
}

/// The extra state of a guard who has left his routine.
///
/// Such a guard is a walker in the crowd. A routine may run nearer to a wall than a walker can stand, so the guard
/// covers the short distance between his routine and the navigation mesh in a straight line.
#[derive(Serialize, Deserialize)]
pub struct OffRoutine {
    /// The time in the guard's routine at which he left it.
    pub left_at: f64,
    /// Where the guard stepped onto the navigation mesh.
    pub entry: Vec2,
    /// Whether the returning guard is on the last straight line, from the entry to his routine.
    pub is_past_entry: bool,
    /// From the walker to the guard. It shrinks to zero as the guard steps onto the navigation mesh.
    pub offset: Vec2,
    /// The guard's walker. He has none for the last steps back to his routine.
    pub walker: Option<WalkerId>,
    /// The walker's destination.
    pub sent_to: Option<Vec2>,
    /// The duty that the game was last told of.
    pub duty: Option<Duty>,
    /// When the guard last struck a blow.
    pub attacked_at: Option<f64>,
}

impl GuardAgent {
    /// A guard at time 0, with a pose of position and heading.
    pub fn new(state: GuardState, (at, heading): (Vec2, f64)) -> Self {
        Self {
            state,
            state_since: 0.0,
            at,
            heading,
            lag: 0.0,
            meter: MeterReading::default(),
            is_sensing: [false; 2],
            sensed_at: at,
            called_at: None,
            pace: None,
            off_routine: None,
        }
    }

    /// The first of the [`INTRUDERS`] whom the guard senses.
    pub fn sensed_intruder(&self) -> Option<Intruder> {
        self.is_sensing.iter().position(|&is_sensed| is_sensed).map(|index| INTRUDERS[index])
    }

    /// Whether the guard senses and hears nothing, because he is down or in a standing fight.
    pub fn is_oblivious(&self) -> bool {
        self.state == GuardState::Down || self.is_in_a_standing_fight()
    }

    /// A guard who attacks after a chase is off his routine. In a standing fight he has only stopped on it.
    pub fn is_in_a_standing_fight(&self) -> bool {
        self.state == GuardState::Attack && self.off_routine.is_none()
    }

    /// How far the guard has got in his routine when the clock says `now`, in seconds.
    pub fn routine_time(&self, now: f64) -> f64 {
        self.off_routine.as_ref().map_or((now - self.lag).max(0.0), |off_routine| off_routine.left_at)
    }

    pub fn walker(&self) -> Option<WalkerId> {
        self.off_routine.as_ref()?.walker
    }
}
