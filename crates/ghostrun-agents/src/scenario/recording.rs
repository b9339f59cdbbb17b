//! What happened in a scenario. The viewer's `types.d.ts` describes its JSON as `Replay`.

use std::collections::BTreeMap;

use ghostrun_world::Point;
use serde::Serialize;

use crate::{EventKind, Opening};

/// What happened in a [`Scenario`](crate::Scenario). It serializes to the JSON that `ghostrun simulate --json` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Recording {
    /// The outcome in one sentence, with no full stop.
    pub summary: String,
    /// The seconds that were played.
    pub duration: f64,
    /// Whether the scenario was stopped at [`Scenario::MAX_DURATION`](crate::Scenario::MAX_DURATION), before its end.
    #[serde(skip)]
    pub is_cut_short: bool,
    /// The guards' events and the scenario's noises, in order.
    pub events: Vec<RecordedEvent>,
    /// The movement of each character, in the order of the [`Role`]s.
    pub tracks: Vec<RecordedTrack>,
    /// The time and the position of each noise.
    pub noises: Vec<(f64, Point)>,
    /// The time at which each door first opened, by its id.
    pub opened: BTreeMap<String, f64>,
    /// The time at which each guard went down and each laser was switched off, by its id.
    pub downed: BTreeMap<String, f64>,
    /// The doorways and the mouths of corridors that the guards know of.
    pub openings: Vec<Opening>,
}

/// A guard's event, or one of the scenario's noises.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RecordedEvent {
    /// The time, in seconds.
    pub t: f64,
    /// The id of the guard or laser. It is `None` for a noise.
    pub guard: Option<String>,
    /// What the guard did. It is `None` for a noise.
    pub event: Option<EventKind>,
    /// The event in words.
    pub text: String,
}

/// The movement of one character.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RecordedTrack {
    /// What kind of character this is.
    pub role: Role,
    /// A guard's id, or a name such as "walker 2".
    pub name: String,
    /// Keyframes of time, x, y and facing, to be interpolated linearly. The facing is in degrees and does not wrap.
    pub points: Vec<[f64; 4]>,
    /// The time at which each state began, and its label.
    pub states: Vec<(f64, String)>,
}

/// A kind of character in a [`Recording`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// A guard or a camera.
    Guard,
    /// The player.
    Player,
    /// The player's companion.
    Companion,
    /// One of the scenario's walkers.
    Walker,
    /// The person who takes a socially aware path past the scenario's characters.
    PasserBy,
    /// One of the scenario's characters.
    Character,
}
