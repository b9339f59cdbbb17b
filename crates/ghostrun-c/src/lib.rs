//! ghostrun for C. The comments on what is exported become `include/ghostrun.h`.
//!
//! Every function has the same conditions, which the header states: a pointer that is not null leads to what its
//! type says, and text ends with a 0. Handles need no trust, since they are looked up and never followed.

// What C may pass.
mod boundary;
mod handles;
mod memory;
mod options;

// What it may call.
mod crowd;
mod level;
mod navigation;
mod reports;
mod search;
mod simulation;
mod social;
mod targets;

#[cfg(test)]
mod tests;
