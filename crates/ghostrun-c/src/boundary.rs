//! Wraps the body of each exported function, so that errors and panics reach C as a status and a message.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::status::{Failure, Fallible, GhostrunStatus};
use crate::text::c_string;

thread_local! {
    static LAST_ERROR: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// Runs the body of an exported function, and returns its status.
pub fn status_of(body: impl FnOnce() -> Fallible) -> GhostrunStatus {
    match catch_failure(body) {
        Ok(()) => GhostrunStatus::Ok,
        Err(failure) => failure.status,
    }
}

/// Runs `body`, turns a panic into a failure, and keeps the message of any failure for `ghostrun_last_error`.
///
/// Catching is sound because a panic poisons the lock of the object in use, so a half-changed object is never read.
pub fn catch_failure<T>(body: impl FnOnce() -> Fallible<T>) -> Fallible<T> {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(failure_of_panic(&*panic)));
    if let Err(failure) = &result {
        // A thread that is ending may have lost its storage already, and then the message is dropped.
        let _ = LAST_ERROR.try_with(|last_error| last_error.replace(Some(c_string(&failure.message))));
    }
    result
}

fn failure_of_panic(panic: &dyn Any) -> Failure {
    let message =
        panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    GhostrunStatus::Internal.because(format!("a fault in ghostrun: {}", message.unwrap_or("it panicked")))
}

/// Returns the message of this thread's last failure, or "" if there was none.
/// The text lasts until the thread's next failure. Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_last_error() -> *const c_char {
    let message = LAST_ERROR.try_with(|last_error| last_error.borrow().as_ref().map(|text| text.as_ptr()));
    message.ok().flatten().unwrap_or(c"".as_ptr())
}

/// Returns the version of the library, such as "0.1.0". Do not free the text.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
