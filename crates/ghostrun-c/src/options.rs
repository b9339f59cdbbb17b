//! Options, which come as JSON.

use std::ffi::c_char;

use ghostrun::InputError;
use serde::de::DeserializeOwned;

use crate::boundary::{Checked, Failure};
use crate::memory::text;

/// Reads the argument called `name`. Null and blank text give the defaults.
///
/// # Safety
///
/// As for [`text`].
pub unsafe fn read<T: DeserializeOwned + Default>(name: &str, json: *const c_char) -> Checked<T> {
    unsafe { read_with(name, json, ghostrun::options::from_json) }
}

/// Like [`read`], for options that have a `parse` function of their own.
///
/// # Safety
///
/// As for [`text`].
pub unsafe fn read_with<T: Default>(
    name: &str,
    json: *const c_char,
    parse: fn(&str) -> Result<T, InputError>,
) -> Checked<T> {
    let json = if json.is_null() { "" } else { unsafe { text(name, json) }? };
    let json = json.trim_start_matches('\u{feff}');
    if json.trim().is_empty() {
        Ok(T::default())
    } else {
        parse(json).map_err(|error| Failure::of_input(name, &error))
    }
}
