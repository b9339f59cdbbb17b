//! Tests of the analysis on whole levels. They share one binary to keep linking quick.

mod analysis;
mod claims;
mod optional;
