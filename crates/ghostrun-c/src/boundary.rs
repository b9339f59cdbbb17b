//! Turns errors and panics into statuses and messages.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use ghostrun::{AgentError, GenerateError, InputError};

use crate::memory::c_string;

/// What became of a call. Later releases may add kinds of failure.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunStatus {
    Ok = 0,
    /// A pointer that is needed is null.
    NullPointer = 1,
    /// Some text is not UTF-8.
    BadUtf8 = 2,
    /// A handle, a walker or an obstacle has been freed, or is of another kind.
    Stale = 3,
    /// A level, a plan or some options cannot be used.
    BadInput = 4,
    /// A number is not finite, or is outside its range.
    OutOfRange = 5,
    /// The level has nothing of the kind with this id.
    NoSuchId = 6,
    /// There is no ground on which an agent of this size can stand.
    NoRoom = 7,
    /// A save is damaged, or is of another level.
    BadSave = 8,
    /// No level was proved beatable within the budget.
    Unproved = 9,
    /// An array has too little capacity, and nothing was put in it.
    TooSmall = 10,
    /// A fault in ghostrun. The handle that was in use can only be freed.
    Internal = 11,
}

#[derive(Debug)]
pub struct Failure {
    pub status: GhostrunStatus,
    pub message: String,
}

pub type Checked<T = ()> = Result<T, Failure>;

impl GhostrunStatus {
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure { status: self, message: message.into() }
    }
}

impl Failure {
    /// Names the argument at fault.
    pub fn of_input(name: &str, error: &InputError) -> Self {
        GhostrunStatus::BadInput.because(format!("{name}: {error}"))
    }

    pub fn of_the_level(error: InputError) -> Self {
        Self::of_input("level", &error)
    }
}

impl From<AgentError> for Failure {
    fn from(error: AgentError) -> Self {
        let status = match error {
            AgentError::OutOfRange(_) => GhostrunStatus::OutOfRange,
            AgentError::StaleId => GhostrunStatus::Stale,
            AgentError::NoSuchDoor(_) | AgentError::NoSuchId(_) => GhostrunStatus::NoSuchId,
            AgentError::NoRoom => GhostrunStatus::NoRoom,
            AgentError::BadSave(_) => GhostrunStatus::BadSave,
            _ => GhostrunStatus::BadInput,
        };
        status.because(error.to_string())
    }
}

impl From<GenerateError> for Failure {
    fn from(error: GenerateError) -> Self {
        let is_unproved = error == GenerateError::Unproved;
        if is_unproved { GhostrunStatus::Unproved } else { GhostrunStatus::BadInput }
            .because(error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// The body of every exported function that can fail.
pub fn call(body: impl FnOnce() -> Checked) -> GhostrunStatus {
    attempt(body).map_or_else(|it| it.status, |()| GhostrunStatus::Ok)
}

/// A panic poisons the lock of whatever was in use, so nothing half changed is ever read.
pub fn attempt<T>(body: impl FnOnce() -> Checked<T>) -> Checked<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|it| Err(fault(&*it))).inspect_err(|failure| {
        // A thread that is ending has nowhere to keep it.
        let _ = LAST_ERROR.try_with(|it| it.replace(Some(c_string(&failure.message))));
    })
}

fn fault(panic: &dyn Any) -> Failure {
    let message =
        panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    GhostrunStatus::Internal.because(format!("a fault in ghostrun: {}", message.unwrap_or("it panicked")))
}

/// Why this thread's last failure happened, or "". It lasts until the next one, and is not to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_last_error() -> *const c_char {
    let kept = LAST_ERROR.try_with(|it| it.borrow().as_ref().map(|message| message.as_ptr()));
    kept.ok().flatten().unwrap_or(c"".as_ptr())
}

/// Such as "0.1.0". It is not to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn ghostrun_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
