//! What a simulation tells the game, as plain structs.

use ghostrun::{CompanionState, CompanionStatus, Duty, Event, EventKind, GuardState, GuardStatus, Intruder};

use crate::memory::GhostrunPoint;

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunGuardState {
    Idle = 0,
    Patrol = 1,
    Suspicious = 2,
    Investigate = 3,
    Hunt = 4,
    Chase = 5,
    Attack = 6,
    Return = 7,
    Down = 8,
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

/// A guard's part in a hunt.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunDuty {
    None = 0,
    Check = 1,
    Peer = 2,
    WaitForBackup = 3,
    Flank = 4,
    CoverExit = 5,
    Search = 6,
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

/// One whom guards look for.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunIntruder {
    None = 0,
    Player = 1,
    Companion = 2,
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

/// A guard or a laser as he is now.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GhostrunGuard {
    pub at: GhostrunPoint,
    /// From 0 to 360.
    pub facing: f64,
    /// His detection meter, from 0 to 1.
    pub meter: f64,
    pub state: GhostrunGuardState,
    pub duty: GhostrunDuty,
    /// Whom he senses at this moment.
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

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunCompanionState {
    /// None has been placed.
    Absent = 0,
    Beside = 1,
    Following = 2,
    TakingCover = 3,
    Fleeing = 4,
    Other = 255,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct GhostrunCompanion {
    pub at: GhostrunPoint,
    pub state: GhostrunCompanionState,
    pub is_crouched: bool,
}

impl From<Option<CompanionStatus>> for GhostrunCompanion {
    fn from(companion: Option<CompanionStatus>) -> Self {
        let state = match companion.map(|it| it.state) {
            None => GhostrunCompanionState::Absent,
            Some(CompanionState::Beside) => GhostrunCompanionState::Beside,
            Some(CompanionState::Following) => GhostrunCompanionState::Following,
            Some(CompanionState::TakingCover) => GhostrunCompanionState::TakingCover,
            Some(CompanionState::Fleeing) => GhostrunCompanionState::Fleeing,
            Some(_) => GhostrunCompanionState::Other,
        };
        let (at, is_crouched) = companion.map(|it| (it.at.into(), it.is_crouched)).unwrap_or_default();
        Self { at, state, is_crouched }
    }
}

/// Each names the field of the event that goes with it.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunEventKind {
    /// His `state` changed.
    Became = 0,
    /// He took up a `duty`.
    Began = 1,
    /// He began to sense an `intruder`.
    Glimpsed = 2,
    /// An `intruder` has filled his meter.
    Noticed = 3,
    /// He heard a noise from `at`.
    Heard = 4,
    /// He found the body of the guard with this `index`.
    FoundBody = 5,
    CalledBackup = 6,
    /// He struck an `intruder`. The damage is the game's to deal.
    Attacked = 7,
    /// He opened the door with this `index` in the level.
    OpenedDoor = 8,
    Other = 255,
}

/// Something that a guard did. The fields that its kind does not name are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GhostrunEvent {
    pub time: f64,
    pub at: GhostrunPoint,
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
        let bare = |kind| Self {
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
            EventKind::Became(state) => Self { state: state.into(), ..bare(Kind::Became) },
            EventKind::Began(duty) => Self { duty: duty.into(), ..bare(Kind::Began) },
            EventKind::Glimpsed(whom) => Self { intruder: whom.into(), ..bare(Kind::Glimpsed) },
            EventKind::Noticed(whom) => Self { intruder: whom.into(), ..bare(Kind::Noticed) },
            EventKind::Heard(at) => Self { at: at.into(), ..bare(Kind::Heard) },
            EventKind::FoundBody(body) => Self { index: body.index() as u32, ..bare(Kind::FoundBody) },
            EventKind::CalledBackup => bare(Kind::CalledBackup),
            EventKind::Attacked(whom) => Self { intruder: whom.into(), ..bare(Kind::Attacked) },
            EventKind::OpenedDoor(door) => Self { index: door as u32, ..bare(Kind::OpenedDoor) },
            _ => bare(Kind::Other),
        }
    }
}
