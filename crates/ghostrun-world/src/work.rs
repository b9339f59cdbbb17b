//! The error of every query whose work is limited.

/// A query would take more work than is allowed, so it has no answer.
///
/// Work is counted in steps and not in seconds, so that the same input always gives the same result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkLimitExceeded;
