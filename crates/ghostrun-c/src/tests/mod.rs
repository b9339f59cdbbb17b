//! The boundary, and agreement with the library. The C# tests in `engines/unity` use every function.

mod boundary;
mod header;
mod results;

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use serde_json::Value;

use crate::boundary::{GhostrunStatus, ghostrun_last_error};
use crate::level::{GhostrunLevel, ghostrun_level_new};
use crate::memory::ghostrun_string_free;

const GATEHOUSE: &str = r#"{
    "bounds": [0, 0, 20, 10], "player": {"start": [1, 1]}, "goal": {"at": [19, 5]},
    "walls": [{"rect": [8, 0, 9, 6]}],
    "guards": [{"id": "portér", "at": [14, 5], "fov": 70, "range": 8}],
    "rules": {"takedown_radius": 1}
}"#;

fn c(text: &str) -> CString {
    CString::new(text).unwrap()
}

fn last_error() -> String {
    unsafe { CStr::from_ptr(ghostrun_last_error()) }.to_str().unwrap().into()
}

/// What a call that must succeed gives.
#[track_caller]
fn given<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> GhostrunStatus) -> T {
    let mut out = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut out)), GhostrunStatus::Ok, "{}", last_error());
    unsafe { out.assume_init() }
}

#[track_caller]
fn assert_fails(status: GhostrunStatus, expected: GhostrunStatus, words: &str) {
    assert_eq!(status, expected);
    assert!(last_error().contains(words), "{}", last_error());
}

fn take_json(text: *mut c_char) -> Value {
    let json = serde_json::from_slice(unsafe { CStr::from_ptr(text) }.to_bytes()).unwrap();
    ghostrun_string_free(text);
    json
}

fn gatehouse() -> *mut GhostrunLevel {
    given(|out| unsafe { ghostrun_level_new(c(GATEHOUSE).as_ptr(), out) })
}
