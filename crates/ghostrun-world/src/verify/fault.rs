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
    /// When.
    pub t: f64,
    /// Where the player is then, or the body if it is a body that is seen.
    pub at: Point,
    /// The id of the guard concerned, if there is one.
    pub guard: Option<String>,
    /// The index of the step at which, or on the way to which, it happens.
    pub step: usize,
    /// What happens, in words.
    pub message: String,
}

/// The ways in which a plan can fail the check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// It has no steps, a number that is not finite, or time that runs backwards.
    Malformed,
    /// It does not begin at the start at t = 0.
    WrongStart,
    /// The player exceeds his top speed.
    TooFast,
    /// The player leaves the bounds.
    OutOfBounds,
    /// The player touches a wall, a fence, a shut door or a guard's body.
    Obstacle,
    /// A guard notices the player, or he breaks a beam.
    Seen,
    /// A guard sees a dropped body.
    BodySeen,
    /// An action is not possible there and then.
    BadAction,
    /// It runs past the time limit.
    TimeLimit,
    /// It ends away from the goal, in the middle of something, or with an objective not met.
    Unfinished,
    /// The check cannot tell, since its budget has run out or following the guards is too much work.
    Undecided,
    /// The player moves when he must stand, leaves a passage at the wrong place or time, or crouches when he cannot.
    BadMove,
    /// The player loses a fight.
    Killed,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} at t = {} s, at {}", self.message, number(self.t), point(self.at))
    }
}

impl std::error::Error for Fault {}
