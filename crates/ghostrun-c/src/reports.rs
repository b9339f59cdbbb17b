//! What a simulation reports to the game, as C structs and enums, with conversions from the library's types.

use ghostrun::{CompanionState, CompanionStatus, Duty, Event, EventKind, GuardState, GuardStatus, Intruder};

use crate::point::GhostrunPoint;

/// What a guard is doing.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunGuardState {
    /// The guard stays at a post, and may turn.
    Idle = 0,
    /// The guard walks a routine, or reacts to a distraction or to a noise that the level defines.
    Patrol = 1,
    /// The guard stands and stares at something.
    Suspicious = 2,
    /// The guard goes to where something was seen or heard.
    Investigate = 3,
    /// The guard searches around that place.
    Hunt = 4,
    /// The guard runs after an intruder.
    Chase = 5,
    /// The guard has an intruder within reach.
    Attack = 6,
    /// The guard walks back to resume the routine.
    Return = 7,
    /// The guard has been taken down or switched off.
    Down = 8,
    /// A value that this header has no name for.
    Other = 255,
}

impl From<GuardState> for GhostrunGuardState {
    fn from(state: GuardState) -> Self {
        match state {
            GuardState::Idle => Self::Idle,
            GuardState::Patrol => Self::Patrol,
            GuardState::Suspicious => Self::Suspicious,
            GuardState::Investigate => Self::Investigate,
            GuardState::Hunt => Self::Hunt,
            GuardState::Chase => Self::Chase,
            GuardState::Attack => Self::Attack,
            GuardState::Return => Self::Return,
            GuardState::Down => Self::Down,
            _ => Self::Other,
        }
    }
}

/// A guard's task in a hunt.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunDuty {
    /// The guard has no task.
    None = 0,
    /// Check the place where something was seen or heard.
    Check = 1,
    /// Check a place through a window or over a fence.
    Peer = 2,
    /// Wait for the guards who have been called.
    WaitForBackup = 3,
    /// Go round, to approach the place from another side.
    Flank = 4,
    /// Watch a doorway while others search.
    CoverExit = 5,
    /// Look where an intruder could be hiding.
    Search = 6,
    /// A value that this header has no name for.
    Other = 255,
}

impl From<Duty> for GhostrunDuty {
    fn from(duty: Duty) -> Self {
        match duty {
            Duty::Check => Self::Check,
            Duty::Peer => Self::Peer,
            Duty::WaitForBackup => Self::WaitForBackup,
            Duty::Flank => Self::Flank,
            Duty::CoverExit => Self::CoverExit,
            Duty::Search => Self::Search,
            _ => Self::Other,
        }
    }
}

/// A character that guards look for.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunIntruder {
    None = 0,
    Player = 1,
    Companion = 2,
    /// A value that this header has no name for.
    Other = 255,
}

impl From<Intruder> for GhostrunIntruder {
    fn from(intruder: Intruder) -> Self {
        match intruder {
            Intruder::Player => Self::Player,
            Intruder::Companion => Self::Companion,
            _ => Self::Other,
        }
    }
}

/// The present state of a guard or a laser.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GhostrunGuard {
    pub at: GhostrunPoint,
    /// The direction that the guard faces, in degrees from 0 to 360.
    pub facing: f64,
    /// How full the guard's detection meter is, from 0 to 1.
    pub meter: f64,
    pub state: GhostrunGuardState,
    pub duty: GhostrunDuty,
    /// The intruder that the guard senses at this moment, if any.
    pub senses: GhostrunIntruder,
}

impl From<GuardStatus> for GhostrunGuard {
    fn from(guard: GuardStatus) -> Self {
        Self {
            at: guard.at.into(),
            facing: guard.facing,
            meter: guard.meter,
            state: guard.state.into(),
            duty: guard.duty.map_or(GhostrunDuty::None, Into::into),
            senses: guard.senses.map_or(GhostrunIntruder::None, Into::into),
        }
    }
}

/// What the companion is doing.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunCompanionState {
    /// No companion has been placed.
    Absent = 0,
    /// The companion stands by the player.
    Beside = 1,
    /// The companion is walking to the player.
    Following = 2,
    /// The companion keeps out of sight until there is a safe path.
    TakingCover = 3,
    /// The companion has no safe path, and runs for the nearest cover.
    Fleeing = 4,
    /// A value that this header has no name for.
    Other = 255,
}

/// The present state of the player's companion.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunCompanion {
    pub at: GhostrunPoint,
    pub state: GhostrunCompanionState,
    pub is_crouched: bool,
}

impl From<Option<CompanionStatus>> for GhostrunCompanion {
    fn from(companion: Option<CompanionStatus>) -> Self {
        let Some(companion) = companion else {
            return Self {
                at: GhostrunPoint::default(),
                state: GhostrunCompanionState::Absent,
                is_crouched: false,
            };
        };
        let state = match companion.state {
            CompanionState::Beside => GhostrunCompanionState::Beside,
            CompanionState::Following => GhostrunCompanionState::Following,
            CompanionState::TakingCover => GhostrunCompanionState::TakingCover,
            CompanionState::Fleeing => GhostrunCompanionState::Fleeing,
            _ => GhostrunCompanionState::Other,
        };
        Self { at: companion.at.into(), state, is_crouched: companion.is_crouched }
    }
}

/// What a guard did. Each kind's comment names the field of the event that holds the details.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunEventKind {
    /// The guard's `state` changed.
    Became = 0,
    /// The guard took up a `duty`.
    Began = 1,
    /// The guard began to sense an `intruder`.
    Glimpsed = 2,
    /// An `intruder` has filled the guard's detection meter.
    Noticed = 3,
    /// The guard heard a noise that came from `at`.
    Heard = 4,
    /// The guard found the body of the guard with this `index`.
    FoundBody = 5,
    /// The guard called to the others in earshot.
    CalledBackup = 6,
    /// The guard struck an `intruder`. The game decides the damage.
    Attacked = 7,
    /// The guard opened the door with this `index` among the level's doors.
    OpenedDoor = 8,
    /// A value that this header has no name for.
    Other = 255,
}

/// Something that a guard did. Of `at`, `state`, `duty`, `intruder` and `index`, those that `kind` does not use are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GhostrunEvent {
    /// When the event happened, in seconds from the start of the simulation.
    pub time: f64,
    pub at: GhostrunPoint,
    /// The index of the guard who acted.
    pub guard: u32,
    pub kind: GhostrunEventKind,
    pub state: GhostrunGuardState,
    pub duty: GhostrunDuty,
    pub intruder: GhostrunIntruder,
    pub index: u32,
}

impl From<&Event> for GhostrunEvent {
    fn from(event: &Event) -> Self {
        use GhostrunEventKind as Kind;
        let zeroed = |kind| Self {
            time: event.time,
            at: GhostrunPoint::default(),
            guard: event.guard.index() as u32,
            kind,
            state: GhostrunGuardState::Idle,
            duty: GhostrunDuty::None,
            intruder: GhostrunIntruder::None,
            index: 0,
        };
        match event.kind {
            EventKind::Became(state) => Self { state: state.into(), ..zeroed(Kind::Became) },
            EventKind::Began(duty) => Self { duty: duty.into(), ..zeroed(Kind::Began) },
            EventKind::Glimpsed(intruder) => Self { intruder: intruder.into(), ..zeroed(Kind::Glimpsed) },
            EventKind::Noticed(intruder) => Self { intruder: intruder.into(), ..zeroed(Kind::Noticed) },
            EventKind::Heard(at) => Self { at: at.into(), ..zeroed(Kind::Heard) },
            EventKind::FoundBody(body) => Self { index: body.index() as u32, ..zeroed(Kind::FoundBody) },
            EventKind::CalledBackup => zeroed(Kind::CalledBackup),
            EventKind::Attacked(intruder) => Self { intruder: intruder.into(), ..zeroed(Kind::Attacked) },
            EventKind::OpenedDoor(door) => Self { index: door as u32, ..zeroed(Kind::OpenedDoor) },
            _ => zeroed(Kind::Other),
        }
    }
}
