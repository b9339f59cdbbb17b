//! Where a search should head, worked out with no regard to time.
//!
//! Of the guards, only sentries, who keep their post and always watch some of the same ground,
//! are known here. They and the doors are barriers, and a task is a fact that lifts one or that a plan must meet.

mod agenda;
mod field;
mod hazards;
mod targets;
mod tasks;

pub use agenda::{Means, agenda};
pub use field::Field;
pub use hazards::Hazards;
pub use targets::{goal_nodes, hiding_nodes, nodes_for};
pub use tasks::{Tasks, is_a_lure, throws_from};
