//! Helpers that create a simulation, step it, and record what happens.

use ghostrun_agents::{Duty, Event, EventKind, GuardState, GuardStatus, Simulation, Tuning};
use ghostrun_test_support::example;
use ghostrun_world::Level;
use serde_json::Value;

/// The length of a frame, in seconds.
pub const FRAME: f64 = 1.0 / 30.0;
/// The work limit for one frame.
pub const WORK: u64 = 100_000;

/// The built-in level `manor`.
pub fn manor() -> Level {
    Level::new(example("manor")).unwrap()
}

/// A simulation with `settings` as its tuning.
pub fn tuned(level: &Level, settings: Value) -> Simulation {
    Simulation::new(level, serde_json::from_value(settings).unwrap()).unwrap()
}

/// A simulation with the default tuning.
pub fn untuned(level: &Level) -> Simulation {
    Simulation::new(level, Tuning::default()).unwrap()
}

/// The events of some seconds, and the guards after each frame.
#[derive(Debug, Default, PartialEq)]
pub struct Trace {
    pub events: Vec<Event>,
    pub frames: Vec<Vec<GuardStatus>>,
}

/// Steps `simulation` for this many `seconds`.
pub fn run_for(simulation: &mut Simulation, seconds: f64) -> Trace {
    let mut trace = Trace::default();
    for _ in 0..(seconds / FRAME).round() as u32 {
        trace.events.extend(simulation.step(FRAME, WORK).unwrap());
        trace.frames.push(simulation.guards().collect());
    }
    trace
}

impl Trace {
    /// The kinds of one guard's events, in order.
    pub fn kinds(&self, guard: usize) -> impl Iterator<Item = EventKind> {
        self.events.iter().filter(move |event| event.guard.index() == guard).map(|event| event.kind)
    }

    /// The states that one guard entered, in order.
    pub fn states(&self, guard: usize) -> Vec<GuardState> {
        self.kinds(guard)
            .filter_map(|kind| if let EventKind::Became(state) = kind { Some(state) } else { None })
            .collect()
    }

    /// When the guard first had an event of this kind.
    pub fn time_of(&self, guard: usize, kind: EventKind) -> Option<f64> {
        self.events
            .iter()
            .find(|event| event.guard.index() == guard && event.kind == kind)
            .map(|event| event.time)
    }

    /// The guard's status after each frame.
    pub fn of(&self, guard: usize) -> impl DoubleEndedIterator<Item = GuardStatus> + Clone {
        self.frames.iter().map(move |frame| frame[guard])
    }

    /// The guard's status in the last frame in which the guard had this duty.
    #[track_caller]
    pub fn last_on(&self, guard: usize, duty: Duty) -> GuardStatus {
        self.of(guard)
            .rfind(|status| status.duty == Some(duty))
            .unwrap_or_else(|| panic!("no {duty:?} in {:#?}", self.events))
    }
}

/// The smaller angle between two facings, in degrees.
pub fn turn_between(a: f64, b: f64) -> f64 {
    ((a - b + 180.0).rem_euclid(360.0) - 180.0).abs()
}
