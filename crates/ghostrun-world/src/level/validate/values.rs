//! Validators of single values, which every part of a level shares. `key` is the value's key in the level file,
//! which an error names.

use std::collections::HashSet;

use crate::format::{Point, Shape};
use crate::input::InputError;
use crate::limits;
use crate::text::{closest, number, quoted};

pub type Checked = Result<(), InputError>;

/// The ids that are in use for one kind of thing, which messages call `noun`.
pub struct Names<'a> {
    noun: &'static str,
    ids: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn new(noun: &'static str) -> Self {
        Self { noun, ids: HashSet::new() }
    }

    pub fn of(noun: &'static str, ids: impl Iterator<Item = &'a String>) -> Self {
        Self { noun, ids: ids.map(String::as_str).collect() }
    }

    /// Validates each item of the list under `key` with `check`, and records its id, which must not be in use.
    pub fn each<T>(
        &mut self,
        key: &str,
        items: &'a [T],
        id: impl Fn(&'a T) -> &'a String,
        mut check: impl FnMut(&'a T) -> Checked,
    ) -> Checked {
        each(key, items, |item| {
            self.claim(id(item)).and_then(|()| check(item)).map_err(|error| error.of(id(item)))
        })
    }

    fn claim(&mut self, id: &'a str) -> Checked {
        let problem = if id.is_empty() {
            "the id is empty".into()
        } else if id.chars().count() > limits::ID_CHARACTERS {
            format!("the id is longer than the limit of {} characters", limits::ID_CHARACTERS)
        } else if !self.ids.insert(id) {
            format!("duplicate id: {} is already used by an earlier {}", quoted(id), self.noun)
        } else {
            return Ok(());
        };
        Err(InputError::new(problem, "give it a short name of its own").in_key("id"))
    }

    /// Fails unless `id` is in use, and then suggests the closest one that is.
    pub fn has(&self, id: &str) -> Checked {
        if self.ids.contains(id) {
            return Ok(());
        }
        let mut ids = Vec::from_iter(self.ids.iter().copied());
        ids.sort_unstable();
        let help = closest(id, ids)
            .map_or(format!("use the id of an existing {}, or add one", self.noun), |id| {
                format!("write {} if that is what you meant", quoted(id))
            });
        Err(InputError::new(format!("no {} has the id {}", self.noun, quoted(id)), help))
    }
}

/// Refuses the value under `key` unless it `is_valid`.
pub fn require(is_valid: bool, key: &str, problem: &str, help: &str) -> Checked {
    if is_valid { Ok(()) } else { Err(InputError::new(problem, help).in_key(key)) }
}

/// Validates the value under `key` with `check`, if there is a value.
pub fn within<T>(key: &str, value: Option<T>, check: impl FnOnce(T) -> Checked) -> Checked {
    value.map_or(Ok(()), check).map_err(|error| error.in_key(key))
}

/// Validates any shape but a hiding spot.
pub fn shape(shape: &Shape, max_coordinate: f64) -> Checked {
    require(shape.capacity.is_none(), "capacity", "only a hiding spot has a capacity", "leave it out")?;
    outline(shape, max_coordinate)
}

/// Validates the corners of a shape.
pub fn outline(shape: &Shape, max_coordinate: f64) -> Checked {
    match (&shape.rect, &shape.polygon) {
        // A rect's sides are exact however far off its corners are.
        (Some(corners), None) => finite("rect", corners),
        (None, Some(corners)) => points("polygon", corners, max_coordinate),
        _ => Err(InputError::new(
            "a shape needs exactly one of \"rect\" and \"polygon\"",
            "write {\"rect\": [x0, y0, x1, y1]} or {\"polygon\": [[x, y], …]}",
        )),
    }
}

/// Validates each item of the list under `key` with `check`.
pub fn each<'a, T>(key: &str, items: &'a [T], mut check: impl FnMut(&'a T) -> Checked) -> Checked {
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| check(item).map_err(|error| error.in_item(index).in_key(key)))
}

/// Fails if the magnitude of `value` is above `limit`, or if `value` is NaN.
pub fn at_most(value: f64, limit: f64) -> Checked {
    if value.abs() <= limit {
        return Ok(());
    }
    Err(InputError::new(
        format!("{} is out of range", number(value)),
        format!("use a number within ±{limit:.0e}"),
    ))
}

/// Fails if any of `values` is NaN or too large to compute with.
pub fn finite(key: &str, values: &[f64]) -> Checked {
    values.iter().try_for_each(|&value| at_most(value, limits::LARGEST)).map_err(|error| error.in_key(key))
}

pub fn points(key: &str, list: &[Point], max_coordinate: f64) -> Checked {
    list.as_flattened()
        .iter()
        .try_for_each(|&value| at_most(value, max_coordinate))
        .map_err(|error| error.in_key(key))
}

pub fn angle(key: &str, degrees: impl Into<Option<f64>>) -> Checked {
    degrees
        .into()
        .map_or(Ok(()), |degrees| at_most(degrees, limits::ANGLE))
        .map_err(|error| error.in_key(key))
}

pub fn not_negative(key: &str, value: impl Into<Option<f64>>) -> Checked {
    match value.into() {
        Some(value) if value < 0.0 => {
            Err(InputError::new(format!("{key} is negative: {}", number(value)), "use 0 or more").in_key(key))
        }
        value => finite(key, value.as_slice()),
    }
}

pub fn positive(key: &str, value: impl Into<Option<f64>>) -> Checked {
    match value.into() {
        Some(value) if value < limits::SMALLEST => {
            let help = format!("use at least {:e}, or leave \"{key}\" out for the default", limits::SMALLEST);
            Err(InputError::new(format!("{key} must be above 0, but is {}", number(value)), help).in_key(key))
        }
        value => finite(key, value.as_slice()),
    }
}
