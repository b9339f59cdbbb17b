//! Tests of the possibly-seen side, through the verification of plans.

mod pivots;
mod senses;
mod sight;
