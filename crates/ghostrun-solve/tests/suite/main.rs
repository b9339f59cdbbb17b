//! Tests of the solver on whole levels. They share one binary to keep linking quick.

mod hard_levels;
mod optional;
mod planted;
mod proofs;
mod properties;
mod sampling;
mod solving;
mod stuck;
mod warnings;
