//! Tests of the solver on whole levels. They share one binary to keep linking quick.

mod close_calls;
mod hard_levels;
mod optional;
mod planted;
mod proofs;
mod properties;
mod reasons;
mod sampling;
mod solving;
mod stuck;
mod warnings;
