//! What the tests of a simulation share.

use ghostrun::{Duty, Event, EventKind, GuardState, GuardStatus, Level, Simulation, Tuning};
use serde_json::Value;

use crate::support::example;

pub const FRAME: f64 = 1.0 / 30.0;
pub const WORK: u64 = 100_000;

pub fn manor() -> Level {
    Level::new(example("manor")).unwrap()
}

pub fn tuned(level: &Level, settings: Value) -> Simulation {
    Simulation::new(level, serde_json::from_value(settings).unwrap()).unwrap()
}

pub fn begin(level: &Level) -> Simulation {
    Simulation::new(level, Tuning::default()).unwrap()
}

/// The events of some seconds, and the guards after each frame.
#[derive(Debug, Default, PartialEq)]
pub struct Film {
    pub events: Vec<Event>,
    pub frames: Vec<Vec<GuardStatus>>,
}

pub fn film(simulation: &mut Simulation, seconds: f64) -> Film {
    let mut film = Film::default();
    for _ in 0..(seconds / FRAME).round() as u32 {
        film.events.extend(simulation.step(FRAME, WORK).unwrap());
        film.frames.push(simulation.guards().collect());
    }
    film
}

impl Film {
    pub fn kinds(&self, guard: usize) -> impl Iterator<Item = EventKind> {
        self.events.iter().filter(move |it| it.guard.index() == guard).map(|it| it.kind)
    }

    pub fn states(&self, guard: usize) -> Vec<GuardState> {
        self.kinds(guard)
            .filter_map(|it| if let EventKind::Became(state) = it { Some(state) } else { None })
            .collect()
    }

    pub fn time_of(&self, guard: usize, kind: EventKind) -> Option<f64> {
        self.events.iter().find(|it| it.guard.index() == guard && it.kind == kind).map(|it| it.time)
    }

    pub fn of(&self, guard: usize) -> impl DoubleEndedIterator<Item = GuardStatus> + Clone {
        self.frames.iter().map(move |it| it[guard])
    }

    /// The guard as he was in the last frame with this duty.
    #[track_caller]
    pub fn last_on(&self, guard: usize, duty: Duty) -> GuardStatus {
        self.of(guard)
            .rfind(|it| it.duty == Some(duty))
            .unwrap_or_else(|| panic!("no {duty:?} in {:#?}", self.events))
    }
}

/// Degrees from one facing to another, either way round.
pub fn turn_between(a: f64, b: f64) -> f64 {
    ((a - b + 180.0).rem_euclid(360.0) - 180.0).abs()
}
