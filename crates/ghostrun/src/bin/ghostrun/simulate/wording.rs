//! A scenario in words.

use ghostrun::{Duty, Event, EventKind, GuardState, GuardStatus, Intruder, Level};

use ghostrun_world::model::World;
use ghostrun_world::text::{number, point, quoted};
use serde::Serialize;

use super::recording::{Recording, Role, Track};

/// The name that a state or a role has in JSON, with spaces.
pub fn word(value: &impl Serialize) -> String {
    serde_json::to_value(value).unwrap_or_default().as_str().unwrap_or_default().replace('_', " ")
}

pub fn state(guard: &GuardStatus) -> String {
    guard.duty.map_or_else(|| word(&guard.state), |duty| format!("{}: {}", word(&guard.state), word(&duty)))
}

pub fn sentence(level: &Level, event: &Event) -> String {
    let world = World::of(level);
    let action = match event.kind {
        EventKind::Became(state) => match state {
            GuardState::Idle => "keeps his post",
            GuardState::Patrol => "walks his patrol",
            GuardState::Suspicious => "stops and stares",
            GuardState::Investigate => "investigates",
            GuardState::Hunt => "hunts",
            GuardState::Chase => "gives chase",
            GuardState::Attack => "closes in to fight",
            GuardState::Return => "goes back",
            _ => "is out of action",
        }
        .into(),
        EventKind::Began(duty) => match duty {
            Duty::Check => "goes to check the place",
            Duty::Peer => "goes to look through a window or over a fence",
            Duty::WaitForBackup => "waits for backup",
            Duty::Flank => "goes round to another side",
            Duty::CoverExit => "covers an exit",
            _ => "searches",
        }
        .into(),
        EventKind::Glimpsed(who) => format!("glimpses the {}", word(&who)),
        EventKind::Noticed(who) => format!("notices the {}", word(&who)),
        EventKind::Attacked(who) => format!("attacks the {}", word(&who)),
        EventKind::Heard(at) => format!("hears something at {}", point(at)),
        EventKind::FoundBody(whose) => {
            format!("finds the body of {}", world.sensors().describe(whose.0))
        }
        EventKind::OpenedDoor(door) => format!("opens door {}", quoted(&level.def().doors[door].id)),
        _ => "calls for backup".into(),
    };
    format!("{} {action}", world.sensors().describe(event.guard.0))
}

pub fn summary(recording: &Recording) -> String {
    let first = |kind| recording.events.iter().find(|it| it.event == Some(kind)).map(|it| rounded(it.t));
    let mut parts = Vec::new();
    for (role, who) in [(Role::Player, Intruder::Player), (Role::Companion, Intruder::Companion)] {
        let fate = match (first(EventKind::Noticed(who)), first(EventKind::Glimpsed(who))) {
            (Some(time), _) => format!("is noticed at {time} s"),
            (None, Some(time)) => format!("is glimpsed at {time} s"),
            (None, None) => "is never seen".into(),
        };
        parts.extend(recording.tracks.contains_key(&(role, 0)).then(|| format!("the {} {fate}", word(&who))));
    }
    let of = |role| recording.tracks.values().filter(move |it| it.role == role);
    let is_calm = |state: &String| {
        [GuardState::Idle, GuardState::Patrol, GuardState::Down].iter().any(|it| word(it) == *state)
    };
    let has_heard = |name: &str| {
        let mut events = recording.events.iter();
        events.any(|it| matches!(it.event, Some(EventKind::Heard(_))) && it.guard.as_deref() == Some(name))
    };
    let is_disturbed = |it: &&Track| !it.states.iter().all(|it| is_calm(&it.1)) || has_heard(&it.name);
    parts.push(match of(Role::Guard).filter(is_disturbed).count() {
        0 => "no guard is disturbed".into(),
        1 => "1 guard is disturbed".into(),
        count => format!("{count} guards are disturbed"),
    });
    let has_arrived = |state: &(f64, String)| state.1 == word(&ghostrun::WalkerState::Standing);
    let (walkers, there) = (
        of(Role::Walker).count(),
        of(Role::Walker).filter(|it| it.states.last().is_some_and(has_arrived)).count(),
    );
    parts.extend((walkers > 0).then(|| format!("{there} of {walkers} walkers arrive")));
    let passing = of(Role::PasserBy).map(|it| match it.points[..] {
        [_, .., last] => format!("the passer-by arrives at {} s", rounded(last[0])),
        _ => "the passer-by has no way to the goal".into(),
    });
    parts.extend(passing);
    format!("In {} s, {}", rounded(recording.duration), parts.join(", "))
}

fn rounded(time: f64) -> String {
    number((time * 10.0).round() / 10.0)
}
