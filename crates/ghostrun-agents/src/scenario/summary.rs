//! A recording's outcome in one sentence.

use ghostrun_world::text::number;

use super::recording::{RecordedTrack, Recording, Role};
use crate::wording::label;
use crate::{EventKind, GuardState, Intruder, WalkerState};

/// A sentence such as "In 12 s, the player is never seen, no guard is disturbed".
pub fn of(recording: &Recording) -> String {
    let tracks = |role| recording.tracks.iter().filter(move |track| track.role == role);
    let mut clauses = Vec::new();
    for (role, who) in [(Role::Player, Intruder::Player), (Role::Companion, Intruder::Companion)] {
        clauses.extend(tracks(role).map(|_| format!("the {} {}", label(&who), detection_of(recording, who))));
    }
    clauses.push(match tracks(Role::Guard).filter(|guard| is_disturbed(recording, guard)).count() {
        0 => "no guard is disturbed".into(),
        1 => "1 guard is disturbed".into(),
        count => format!("{count} guards are disturbed"),
    });
    let walkers = tracks(Role::Walker).count();
    if walkers > 0 {
        let standing = label(&WalkerState::Standing);
        let arrived = tracks(Role::Walker)
            .filter(|track| track.states.last().is_some_and(|(_, state)| *state == standing));
        clauses.push(format!("{} of {walkers} walkers arrive", arrived.count()));
    }
    clauses.extend(tracks(Role::PasserBy).map(|track| match track.points[..] {
        [_, .., [arrival, ..]] => format!("the passer-by arrives at {} s", in_tenths(arrival)),
        _ => "the passer-by has no way to the goal".into(),
    }));
    format!("In {} s, {}", in_tenths(recording.duration), clauses.join(", "))
}

/// How far the guards detect `who`, as the predicate of a clause.
fn detection_of(recording: &Recording, who: Intruder) -> String {
    let first = |kind| {
        recording.events.iter().find(|entry| entry.event == Some(kind)).map(|entry| in_tenths(entry.t))
    };
    match (first(EventKind::Noticed(who)), first(EventKind::Glimpsed(who))) {
        (Some(time), _) => format!("is noticed at {time} s"),
        (None, Some(time)) => format!("is glimpsed at {time} s"),
        (None, None) => "is never seen".into(),
    }
}

/// Whether `guard` ever leaves his routine or hears a noise.
fn is_disturbed(recording: &Recording, guard: &RecordedTrack) -> bool {
    let calm_states = [GuardState::Idle, GuardState::Patrol, GuardState::Down].map(|state| label(&state));
    let mut own_events = recording.events.iter().filter(|entry| entry.guard.as_ref() == Some(&guard.name));
    guard.states.iter().any(|(_, state)| !calm_states.contains(state))
        || own_events.any(|entry| matches!(entry.event, Some(EventKind::Heard(_))))
}

fn in_tenths(time: f64) -> String {
    number((time * 10.0).round() / 10.0)
}
