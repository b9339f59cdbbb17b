//! Reads options, which C passes as the text of a JSON object.

use std::ffi::c_char;

use ghostrun::InputError;
use serde::de::DeserializeOwned;

use crate::status::{Failure, Fallible};
use crate::text::read_text;

/// Parses the options in the C parameter called `name`. Null or blank text gives the defaults.
///
/// # Safety
///
/// `json` is null, or leads to bytes that end with a 0 and do not change during the call.
pub unsafe fn read_options<T: DeserializeOwned + Default>(name: &str, json: *const c_char) -> Fallible<T> {
    unsafe { read_options_with(name, json, ghostrun::options::from_json) }
}

/// Like [`read_options`], for options that have a `parse` function of their own.
///
/// # Safety
///
/// `json` is null, or leads to bytes that end with a 0 and do not change during the call.
pub unsafe fn read_options_with<T: Default>(
    name: &str,
    json: *const c_char,
    parse: fn(&str) -> Result<T, InputError>,
) -> Fallible<T> {
    let json = if json.is_null() { "" } else { unsafe { read_text(name, json) }? };
    let json = json.trim_start_matches('\u{feff}');
    if json.trim().is_empty() {
        Ok(T::default())
    } else {
        parse(json).map_err(|error| Failure::bad_input(name, &error))
    }
}
