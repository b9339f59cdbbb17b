//! The error of every call in this crate, and the checks of a caller's numbers that raise it.

use std::fmt;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::text::quoted;
use ghostrun_world::{Point, limits};

/// Why a call was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AgentError {
    /// The value with this name is not a finite number in its range.
    OutOfRange(&'static str),
    /// The walker, obstacle or guard has been removed, or never was here.
    StaleId,
    /// The level has no door with this id.
    NoSuchDoor(String),
    /// The level has no walkable area on which an agent of this size can stand.
    NoRoom,
    /// The level has no guard, or nothing to set off or throw, with this id.
    NoSuchId(String),
    /// A save cannot be restored, for this reason.
    BadSave(String),
    /// A route that is played has an action that the level cannot have, for this reason.
    BadAction(String),
}

impl fmt::Display for AgentError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange(name) => write!(out, "{name} is not a finite number within its range"),
            Self::StaleId => out.write_str("the id is of something that has been removed"),
            Self::NoSuchDoor(id) => write!(out, "no door has the id {}", quoted(id)),
            Self::NoSuchId(id) => write!(out, "nothing of that kind in the level has the id {}", quoted(id)),
            Self::BadSave(reason) => write!(out, "the save cannot be restored: {reason}"),
            Self::BadAction(reason) => out.write_str(reason),
            Self::NoRoom => out.write_str("there is no ground on which an agent of this size can stand"),
        }
    }
}

impl std::error::Error for AgentError {}

/// Returns `value` if it is from `min` to `max`. `name` is what the error calls the value.
pub(crate) fn within(name: &'static str, value: f64, min: f64, max: f64) -> Result<f64, AgentError> {
    if (min..=max).contains(&value) { Ok(value) } else { Err(AgentError::OutOfRange(name)) }
}

/// Returns `value` if it is a valid length, time or speed: not negative, and within the format's limit.
pub(crate) fn amount(name: &'static str, value: f64) -> Result<f64, AgentError> {
    within(name, value, 0.0, limits::LARGEST)
}

/// Returns `point` as a vector if both of its coordinates are within the format's limit.
pub(crate) fn place(name: &'static str, point: Point) -> Result<Vec2, AgentError> {
    // A tiny coordinate becomes 0, because the exact orientation tests could underflow on it.
    let coordinate = |value: f64| {
        within(name, value, -limits::LARGEST, limits::LARGEST)
            .map(|valid| if valid.abs() < 1e-60 { 0.0 } else { valid })
    };
    Ok(Vec2::new(coordinate(point[0])?, coordinate(point[1])?))
}
