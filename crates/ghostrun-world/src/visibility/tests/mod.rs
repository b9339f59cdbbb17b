//! Tests of the possibly-seen side, through the verification of plans.

mod senses;
mod sight;
