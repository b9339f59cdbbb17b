//! What the verifier reports about an invalid plan.

use std::fmt;

use serde::Serialize;

use crate::format::Point;
use crate::text::{number, point};

/// The first thing that is wrong with a plan.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// Which rule is broken.
    pub kind: FaultKind,
    /// The time of the fault, in seconds.
    pub t: f64,
    /// Where the player is at that time. If a body is seen, it is where the body lies.
    pub at: Point,
    /// In an imported level, `at` as a message gives it, in the editor's coordinates.
    #[serde(skip)]
    pub(super) editor_place: Option<String>,
    /// The id of the guard concerned, if there is one.
    pub guard: Option<String>,
    /// The index of the step at which the fault happens, or of the step that the player is moving towards.
    pub step: usize,
    /// What happens, in words.
    pub message: String,
}

/// The ways in which a plan can fail verification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// The plan has no steps, a number that is not finite, or time that runs backwards.
    Malformed,
    /// The plan does not begin at the player's start at t = 0.
    WrongStart,
    /// The player exceeds his top speed.
    TooFast,
    /// The player leaves the bounds.
    OutOfBounds,
    /// The player touches a wall, a fence, a shut door or a guard's body.
    Obstacle,
    /// A guard notices the player, or the player breaks a laser beam.
    Seen,
    /// A guard sees a dropped body.
    BodySeen,
    /// An action is not possible at that place and time.
    BadAction,
    /// The plan runs past the time limit.
    TimeLimit,
    /// The plan ends away from the goal, in the middle of an action or a fight, or with an objective not met.
    Unfinished,
    /// The verifier cannot tell, because its time budget has run out or following the guards is too much work.
    Undecided,
    /// The player moves when he must stand, leaves a passage at the wrong place or time, or crouches when he cannot.
    BadMove,
    /// The player loses a fight.
    Killed,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} at t = {} s, at ", self.message, number(self.t))?;
        match &self.editor_place {
            Some(place) => write!(out, "{place} in the editor"),
            None => out.write_str(&point(self.at)),
        }
    }
}

impl std::error::Error for Fault {}
