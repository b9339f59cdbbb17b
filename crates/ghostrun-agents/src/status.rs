//! What a simulation tells the game: the state of each character, and events.

use ghostrun_world::Point;
use ghostrun_world::ids::{Id, SensorId};
use serde::{Deserialize, Serialize};

/// A guard, a camera or a laser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GuardId(pub(crate) SensorId);

impl GuardId {
    /// The id whose [`index`](Self::index) this is. A simulation refuses an id that is past its last laser.
    pub fn from_index(index: usize) -> Self {
        Self(SensorId::from_index(index.min(u32::MAX as usize)))
    }

    /// The position in the level's `guards`. The level's `lasers` are numbered after its last guard.
    pub fn index(self) -> usize {
        self.0.index()
    }
}

/// The state of a guard's state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GuardState {
    /// The guard stands at his post, though he may turn.
    Idle,
    /// The guard walks his routine, or reacts to a distraction or to one of the level's own noises.
    Patrol,
    /// The guard stands and stares at something that he glimpsed or heard.
    Suspicious,
    /// The guard walks to the place of the disturbance.
    Investigate,
    /// The guard searches around the place of the disturbance.
    Hunt,
    /// The guard runs after an intruder.
    Chase,
    /// The guard has an intruder within attack range.
    Attack,
    /// The guard goes back to where he left his routine.
    Return,
    /// The guard has been taken down, or switched off.
    Down,
}

impl GuardState {
    /// Whether the guard follows his routine, as he does in a plan.
    pub(crate) fn is_on_routine(self) -> bool {
        matches!(self, Self::Idle | Self::Patrol)
    }

    /// Whether the guard is not reacting to an intruder: he is on his routine, or down.
    pub(crate) fn is_calm(self) -> bool {
        self.is_on_routine() || self == Self::Down
    }

    /// Whether the guard chases or attacks an intruder.
    pub(crate) fn is_pursuing(self) -> bool {
        matches!(self, Self::Chase | Self::Attack)
    }
}

/// A guard's part in a hunt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Duty {
    /// The guard checks the place where something was perceived.
    Check,
    /// The guard checks a place through a window or over a fence.
    Peer,
    /// The guard waits outside for those whom he has called.
    WaitForBackup,
    /// The guard goes round to come at the place from another side.
    Flank,
    /// The guard watches a doorway while others search.
    CoverExit,
    /// The guard goes to see where someone could be hiding.
    Search,
}

/// A character whom guards look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Intruder {
    /// The player.
    Player,
    /// The player's companion.
    Companion,
}

/// A guard as he is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GuardStatus {
    /// Which guard or laser this is.
    pub id: GuardId,
    /// The guard's position.
    pub at: Point,
    /// Where the guard looks, in degrees from 0 to 360.
    pub facing: f64,
    /// The state of the guard's state machine.
    pub state: GuardState,
    /// The guard's part in a hunt, if he has one.
    pub duty: Option<Duty>,
    /// The guard's detection meter, from 0 to 1. At 1 he has noticed an intruder.
    pub meter: f64,
    /// Whom the guard senses at this moment. If he senses both intruders, this is the player.
    pub senses: Option<Intruder>,
}

impl GuardStatus {
    /// Whether the guard chases or attacks someone, or senses the player with a full meter.
    pub(crate) fn has_noticed_the_player(&self) -> bool {
        self.state.is_pursuing() || self.is_watching_the_player()
    }

    /// Whether the guard senses the player with a full meter.
    pub(crate) fn is_watching_the_player(&self) -> bool {
        self.senses == Some(Intruder::Player) && self.meter >= 1.0
    }
}

/// The companion as he is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CompanionStatus {
    /// The companion's position.
    pub at: Point,
    /// Whether the companion crouches.
    pub is_crouched: bool,
    /// What the companion is doing.
    pub state: CompanionState,
}

/// What the companion is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CompanionState {
    /// The companion stands by the player.
    Beside,
    /// The companion is on his way to the player.
    Following,
    /// The companion keeps out of sight until there is a safe path.
    TakingCover,
    /// The companion has no safe path, and runs for the nearest cover.
    Fleeing,
}

/// Something that a guard did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The simulation's time, in seconds.
    pub time: f64,
    /// The guard or laser that did it.
    pub guard: GuardId,
    /// What the guard did.
    pub kind: EventKind,
}

/// What a guard did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// The guard's state changed to this.
    Became(GuardState),
    /// The guard took up this part in a hunt.
    Began(Duty),
    /// The guard began to sense someone.
    Glimpsed(Intruder),
    /// The guard's meter became full.
    Noticed(Intruder),
    /// The guard heard a noise that came from here.
    Heard(Point),
    /// The guard found this other guard's body.
    FoundBody(GuardId),
    /// The guard called to the other guards in earshot.
    CalledBackup,
    /// The guard struck a blow. The game deals the damage.
    Attacked(Intruder),
    /// The guard opened the door with this index in the level's `doors`. Guards open only doors that need no key.
    OpenedDoor(usize),
}
