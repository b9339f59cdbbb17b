//! What a guard has perceived, which is all that a hunt knows about the intruder.

use ghostrun_world::geometry::Vec2;
use serde::{Deserialize, Serialize};

/// A clue to where an intruder is: a noise, a glimpse, a body, or his last known position.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Lead {
    pub at: Vec2,
    /// The direction in which the intruder was seen to move, as a unit vector. It is zero if there is none.
    pub heading: Vec2,
    /// When the lead was perceived.
    pub time: f64,
    pub urgency: Urgency,
}

impl Lead {
    /// A lead with no direction, such as a noise or a body.
    pub fn still(at: Vec2, time: f64, urgency: Urgency) -> Self {
        Self { at, heading: Vec2::ZERO, time, urgency }
    }
}

/// How serious a lead is, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Urgency {
    /// A noise or a glimpse.
    #[serde(rename = "odd")]
    Hint,
    /// A guard has found a body.
    #[serde(rename = "grave")]
    Body,
    /// A guard has noticed an intruder.
    #[serde(rename = "hot")]
    Contact,
}
