//! How a command ended, and the exit code that says so.

use std::process::ExitCode;

use ghostrun::Verdict;

/// Ordered from best to worst. A command that works on several levels reports the worst of their statuses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// The level is solved, the plan is valid, or the job is done.
    Done,
    /// The level is impossible, the plan is invalid, or a check failed.
    Refuted,
    /// The question was not settled.
    Unknown,
    /// The usage or an input is wrong, or a file cannot be read or written.
    BadInput,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Solved => Self::Done,
            Verdict::Impossible => Self::Refuted,
            Verdict::Unknown => Self::Unknown,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Done => 0,
            Status::Refuted => 1,
            Status::BadInput => 2,
            Status::Unknown => 3,
        })
    }
}
