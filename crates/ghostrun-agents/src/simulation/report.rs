//! What a simulation tells the game.

use ghostrun_world::Point;
use ghostrun_world::ids::{Id, SensorId};
use serde::{Deserialize, Serialize};

/// A guard, a camera or a laser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GuardId(#[doc(hidden)] pub SensorId);

impl GuardId {
    /// The id whose [`index`](Self::index) this is. A simulation refuses an id that is past its last laser.
    pub fn from_index(index: usize) -> Self {
        Self(SensorId::from_index(index.min(u32::MAX as usize)))
    }

    /// His place in the level's guards, after whom come its lasers.
    pub fn index(self) -> usize {
        self.0.index()
    }
}

/// A guard's state of mind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GuardState {
    /// He keeps his post, though he may turn.
    Idle,
    /// He walks his routine, or does what a distraction or one of the level's own noises has him do.
    Patrol,
    /// He stands and stares at something.
    Suspicious,
    /// He goes to where it was.
    Investigate,
    /// He searches around it.
    Hunt,
    /// He runs after someone.
    Chase,
    /// He has someone within reach.
    Attack,
    /// He goes back to where he left his routine.
    Return,
    /// He has been taken down, or switched off.
    Down,
}

/// A guard's part in a hunt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Duty {
    /// He checks the place where something was perceived.
    Check,
    /// He checks a place through a window or over a fence.
    Peer,
    /// He waits outside for those whom he has called.
    WaitForBackup,
    /// He goes round to come at the place from another side.
    Flank,
    /// He watches a doorway while others search.
    CoverExit,
    /// He goes to see where someone could be hiding.
    Search,
}

/// One whom guards look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Intruder {
    /// The player.
    Player,
    /// His companion.
    Companion,
}

/// A guard as he is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GuardStatus {
    /// Who he is.
    pub id: GuardId,
    /// Where he is.
    pub at: Point,
    /// Where he looks, in degrees from 0 to 360.
    pub facing: f64,
    /// His state of mind.
    pub state: GuardState,
    /// His part in a hunt.
    pub duty: Option<Duty>,
    /// His detection meter, from 0 to 1.
    pub meter: f64,
    /// Whom he senses at this moment.
    pub senses: Option<Intruder>,
}

impl GuardStatus {
    /// Whether he is after someone, or senses the player with a full meter.
    pub(super) fn has_noticed_the_player(&self) -> bool {
        matches!(self.state, GuardState::Chase | GuardState::Attack) || self.is_watching_the_player()
    }

    pub(super) fn is_watching_the_player(&self) -> bool {
        self.senses == Some(Intruder::Player) && self.meter >= 1.0
    }
}

/// The companion as he is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CompanionStatus {
    /// Where he is.
    pub at: Point,
    /// Whether he crouches.
    pub is_crouched: bool,
    /// What he is about.
    pub state: CompanionState,
}

/// What the companion is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CompanionState {
    /// He stands by the player.
    Beside,
    /// He is on his way to the player.
    Following,
    /// He keeps out of sight until there is a safe way.
    TakingCover,
    /// He has no safe way, and runs for the nearest cover.
    Fleeing,
}

/// Something that a guard did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// When.
    pub time: f64,
    /// Who.
    pub guard: GuardId,
    /// What.
    pub kind: EventKind,
}

/// What a guard did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// His state changed to this.
    Became(GuardState),
    /// He took up this part in a hunt.
    Began(Duty),
    /// He began to sense someone.
    Glimpsed(Intruder),
    /// His meter is full.
    Noticed(Intruder),
    /// He heard a noise that came from here.
    Heard(Point),
    /// He found this guard's body.
    FoundBody(GuardId),
    /// He called to those in earshot.
    CalledBackup,
    /// He struck. The damage is the game's to deal.
    Attacked(Intruder),
    /// He opened the door with this index in the level, which needs no key.
    OpenedDoor(usize),
}
