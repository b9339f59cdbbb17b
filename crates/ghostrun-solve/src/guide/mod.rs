//! Where a search should head, worked out with no regard to time.
//!
//! Of the guards, only sentries, who keep their post and always watch some of the same ground,
//! are known here.

mod agenda;
mod field;
mod hazards;
mod targets;

pub use agenda::agenda;
pub use field::Field;
pub use hazards::Hazards;
pub use targets::{goal_nodes, hiding_nodes, takedown_nodes};
