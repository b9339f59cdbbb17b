//! Traces: guards' movements as a running game recorded them. A trace can become a patrol, or be compared with one.

mod drift;
mod patrol;
mod samples;

pub use drift::{Deviation, Drift, drift};
pub use patrol::replace_patrol;
pub use samples::read;
