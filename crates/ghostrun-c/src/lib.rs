//! ghostrun as a C library. The doc comments of what is exported become `include/ghostrun.h` and the C# package's
//! `Native.cs`, so they are written for a C programmer.
//!
//! Every exported function has the same safety conditions, which the header states: a pointer that is not null leads
//! to what its type says, and text ends with a 0. Handles need no such trust, since they are looked up in a table and
//! never dereferenced.
//!
//! A parameter of type `Option<&mut MaybeUninit<T>>` is a `T *` in C, through which the function returns a result.

// How values, objects and errors cross between C and Rust.
mod address_table;
mod boundary;
mod handles;
mod memory;
mod options;
mod point;
mod status;
mod text;

// The functions that C calls, by topic.
mod crowd;
mod level;
mod mesh;
mod reports;
mod search;
mod simulation;
mod social;
mod targets;

#[cfg(test)]
mod tests;
