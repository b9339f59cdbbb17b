//! The status that a call returns to C, and which status each of the library's errors becomes.

use ghostrun::{AgentError, GenerateError, InputError};

/// Whether a call succeeded, and if not, the kind of failure. Later releases may add kinds.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostrunStatus {
    Ok = 0,
    /// A pointer that is needed is null.
    NullPointer = 1,
    /// Some text is not UTF-8.
    BadUtf8 = 2,
    /// A handle, a walker or an obstacle has been freed, or a handle is of the wrong type.
    Stale = 3,
    /// A level, a plan or some options cannot be used.
    BadInput = 4,
    /// A number is not finite, or is outside its range.
    OutOfRange = 5,
    /// The level has no door, noisemaker or other such object with the id given.
    NoSuchId = 6,
    /// There is no place where an agent of this radius can stand.
    NoRoom = 7,
    /// A save is damaged, or belongs to another level.
    BadSave = 8,
    /// No generated level was proved beatable within the budget.
    Unproved = 9,
    /// An array has too little capacity, and nothing was written to it.
    TooSmall = 10,
    /// A bug in ghostrun. The handle that was in use can only be freed.
    Internal = 11,
}

impl GhostrunStatus {
    /// Makes a failure with this status.
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure { status: self, message: message.into() }
    }
}

/// Why a call failed: the status that it returns, and the message for `ghostrun_last_error`.
#[derive(Debug)]
pub struct Failure {
    pub status: GhostrunStatus,
    pub message: String,
}

pub type Fallible<T = ()> = Result<T, Failure>;

impl Failure {
    /// The failure for an argument whose text cannot be used. The message begins with the name of the argument.
    pub fn bad_input(argument: &str, error: &InputError) -> Self {
        GhostrunStatus::BadInput.because(format!("{argument}: {error}"))
    }

    pub fn bad_level(error: InputError) -> Self {
        Self::bad_input("level", &error)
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
        let status = match error {
            GenerateError::Unproved => GhostrunStatus::Unproved,
            _ => GhostrunStatus::BadInput,
        };
        status.because(error.to_string())
    }
}
