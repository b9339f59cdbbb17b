//! Tests that call the exported functions as C does, and the helpers that they share.
//!
//! The C# tests in `engines/unity` call the remaining functions, through the built library.

mod boundary;
mod generated_files;
mod results;

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use serde_json::Value;

use crate::boundary::ghostrun_last_error;
use crate::level::{GhostrunLevel, ghostrun_level_new};
use crate::status::GhostrunStatus;
use crate::text::{c_string, ghostrun_string_free};

/// A level whose only guard watches the goal, and must be taken down.
const GATEHOUSE: &str = r#"{
    "bounds": [0, 0, 20, 10], "player": {"start": [1, 1]}, "goal": {"at": [19, 5]},
    "walls": [{"rect": [8, 0, 9, 6]}],
    "guards": [{"id": "portér", "at": [14, 5], "fov": 70, "range": 8}],
    "rules": {"takedown_radius": 1}
}"#;

fn last_error() -> String {
    unsafe { CStr::from_ptr(ghostrun_last_error()) }.to_str().unwrap().into()
}

/// Returns the result that a call writes through its pointer. The call must succeed.
#[track_caller]
fn result_of<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> GhostrunStatus) -> T {
    let mut out = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut out)), GhostrunStatus::Ok, "{}", last_error());
    unsafe { out.assume_init() }
}

/// Asserts that a call returned the status `expected`, and left a message that contains `words`.
#[track_caller]
fn assert_fails(status: GhostrunStatus, expected: GhostrunStatus, words: &str) {
    assert_eq!(status, expected);
    assert!(last_error().contains(words), "{}", last_error());
}

/// Parses text that the library returned, and frees it.
fn take_json(text: *mut c_char) -> Value {
    let json = serde_json::from_slice(unsafe { CStr::from_ptr(text) }.to_bytes()).unwrap();
    ghostrun_string_free(text);
    json
}

fn gatehouse() -> *mut GhostrunLevel {
    result_of(|out| unsafe { ghostrun_level_new(c_string(GATEHOUSE).as_ptr(), out) })
}
