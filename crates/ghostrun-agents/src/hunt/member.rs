//! One guard's part in a hunt.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::SensorId;
use serde::{Deserialize, Serialize};

use crate::Duty;

/// A guard, as his hunt knows him.
#[derive(Serialize, Deserialize)]
pub struct Member {
    pub guard: SensorId,
    pub at: Vec2,
    /// Where the guard faces, in radians.
    pub heading: f64,
    /// Whether the guard stares, chases or attacks, and so takes no task.
    pub is_busy: bool,
    pub task: Option<Task>,
    /// The position of a guess that the guard would see if he turned.
    pub gaze: Option<Vec2>,
    /// Whether the guard has had his turn to flank this lead, so that he is not sent round again.
    pub(super) has_flanked: bool,
}

impl Member {
    pub(super) fn new(guard: SensorId, at: Vec2) -> Self {
        Self { guard, at, heading: 0.0, is_busy: false, task: None, gaze: None, has_flanked: false }
    }

    pub(super) fn duty(&self) -> Option<Duty> {
        self.task.as_ref().map(|task| task.duty)
    }

    /// Where the guard's task takes him, or where he is if he has none.
    pub(super) fn destination(&self) -> Vec2 {
        self.task.as_ref().map_or(self.at, |task| task.destination)
    }

    /// Whether the guard has been at his task's destination for at least `duration` seconds.
    pub(super) fn has_stood_for(&self, duration: f64, now: f64) -> bool {
        self.task.as_ref().and_then(|task| task.arrived_at).is_some_and(|arrival| now - arrival >= duration)
    }
}

/// An order to walk somewhere and look.
#[derive(Serialize, Deserialize)]
pub struct Task {
    pub duty: Duty,
    /// Points to pass before the destination. The next one is the last in the list.
    #[serde(rename = "stops")]
    pub waypoints: Vec<Vec2>,
    #[serde(rename = "stand")]
    pub destination: Vec2,
    /// What the guard looks at from the destination. With `None` he looks all round.
    pub look_at: Option<Vec2>,
    /// When the guard reached the destination.
    pub arrived_at: Option<f64>,
    /// Whether the purpose is to see the guesses that the guard has claimed, and not the lead.
    pub is_for_guesses: bool,
}

impl Task {
    pub(super) fn new(duty: Duty, destination: Vec2, look_at: Option<Vec2>) -> Self {
        Self { duty, waypoints: Vec::new(), destination, look_at, arrived_at: None, is_for_guesses: false }
    }

    /// Whether the purpose is to look at the lead itself.
    pub(super) fn checks_the_lead(&self) -> bool {
        matches!(self.duty, Duty::Check | Duty::Peer) && !self.is_for_guesses
    }
}
