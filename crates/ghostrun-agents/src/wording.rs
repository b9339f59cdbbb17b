//! States, events and actions in words.

use ghostrun_world::Level;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;
use ghostrun_world::state::ResolvedAction;
use ghostrun_world::text::{point, quoted};
use serde::Serialize;

use crate::status::{Duty, Event, EventKind, GuardState, GuardStatus};

/// The name that a state or a role has in JSON, with spaces for underscores.
pub fn label(value: &impl Serialize) -> String {
    serde_json::to_value(value).unwrap_or_default().as_str().unwrap_or_default().replace('_', " ")
}

/// An action by hand that is done at `at`, as a prompt such as `open "gate"`.
pub fn prompt(world: &World, action: ResolvedAction, at: Vec2) -> String {
    match (action, action.victim()) {
        (_, Some(guard)) => format!("take down {}", world.sensors().describe(guard)),
        (ResolvedAction::Use(device), _) => {
            format!("{} {}", world.device(device).verb, quoted(&world.device(device).name))
        }
        _ if world.terrain().is_in_hiding_spot(at) => "hide the body".into(),
        _ => "leave the body".into(),
    }
}

impl GuardStatus {
    /// The guard's state and his duty, as a short label such as "patrol" or "hunt: cover exit".
    pub fn activity(&self) -> String {
        match self.duty {
            Some(duty) => format!("{}: {}", label(&self.state), label(&duty)),
            None => label(&self.state),
        }
    }
}

impl Event {
    /// The event as a sentence, such as `guard "ann" gives chase`.
    ///
    /// # Panics
    ///
    /// It may panic if the event did not happen in `level`.
    pub fn describe(&self, level: &Level) -> String {
        let sensors = World::of(level).sensors();
        let predicate = match self.kind {
            EventKind::Became(state) => match state {
                GuardState::Idle => "keeps his post",
                GuardState::Patrol => "walks his patrol",
                GuardState::Suspicious => "stops and stares",
                GuardState::Investigate => "investigates",
                GuardState::Hunt => "hunts",
                GuardState::Chase => "gives chase",
                GuardState::Attack => "closes in to fight",
                GuardState::Return => "goes back",
                GuardState::Down => "is out of action",
            }
            .into(),
            EventKind::Began(duty) => match duty {
                Duty::Check => "goes to check the place",
                Duty::Peer => "goes to look through a window or over a fence",
                Duty::WaitForBackup => "waits for backup",
                Duty::Flank => "goes round to another side",
                Duty::CoverExit => "covers an exit",
                Duty::Search => "searches",
            }
            .into(),
            EventKind::Glimpsed(who) => format!("glimpses the {}", label(&who)),
            EventKind::Noticed(who) => format!("notices the {}", label(&who)),
            EventKind::Attacked(who) => format!("attacks the {}", label(&who)),
            EventKind::Heard(at) => format!("hears something at {}", point(at)),
            EventKind::FoundBody(victim) => format!("finds the body of {}", sensors.describe(victim.0)),
            EventKind::OpenedDoor(door) => format!("opens door {}", quoted(&level.def().doors[door].id)),
            EventKind::CalledBackup => "calls for backup".into(),
        };
        format!("{} {predicate}", sensors.describe(self.guard.0))
    }
}
