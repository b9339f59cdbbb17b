//! Traces: guards' movements as a running game recorded them. A trace can become a patrol, or be compared with one.

mod drift;
mod patrol;
mod routine;
mod samples;

pub use drift::{Deviation, Drift, compare, drift};
pub use patrol::{replace_patrol, with_facings};
pub use routine::{Tolerance, set_routine};
pub use samples::{Keyframe, Trace, read, shortest_turn};
