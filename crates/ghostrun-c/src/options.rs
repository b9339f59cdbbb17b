//! Options, which come as JSON.

use std::ffi::c_char;

use ghostrun_world::read_as;
use serde::de::DeserializeOwned;

use crate::boundary::{Checked, Failure};
use crate::memory::text;

/// Null and blank text give the defaults.
///
/// # Safety
///
/// As for [`text`].
pub unsafe fn read<T: DeserializeOwned + Default>(name: &str, json: *const c_char) -> Checked<T> {
    let json = if json.is_null() { "" } else { unsafe { text(name, json) }? };
    let json = json.trim_start_matches('\u{feff}');
    if json.trim().is_empty() {
        Ok(T::default())
    } else {
        read_as(json).map_err(|it| Failure::of_input(name, &it))
    }
}
