//! The heuristic: where a search should head, worked out with no regard to time.
//!
//! The distance to the goal is a poor guide in a stealth level. The player may first have to walk away from the goal,
//! to fetch a key or to get behind a guard. So the heuristic comes from a *relaxed* problem, as it does in classical
//! planning (Jörg Hoffmann and Bernhard Nebel, 2001, "The FF Planning System: Fast Plan Generation Through Heuristic
//! Search"). The relaxed problem has no time and no patrolling guards. It keeps only these:
//!
//! - A **barrier** is a shut door, or the area that a sentry always watches. It is named by the fact that removes it.
//! - A **subgoal** is a fact that the player should bring about, because it removes a barrier or because the level
//!   demands it. Examples are "the key is picked up" and "the gatekeeper is down".
//!
//! The heuristic is built in three steps:
//!
//! 1. `subgoal_order` solves the relaxed problem before a search, and lists the subgoals that its solution uses.
//! 2. `destinations` picks, for each world state of the search, what to head for next.
//! 3. `distance_field` gives the walking distance from any node to that destination. That distance is the heuristic.
//!
//! `hazards` knows which nodes the sentries watch. `subgoal_sites` and `target_nodes` know where each subgoal can be
//! achieved.
//!
//! A search whose heuristic leads through subgoals is *guided*. An *unguided* search uses only the walking distance
//! to the goal. A guided heuristic is not admissible, and the subgoals may be the wrong ones. That can slow a search
//! or make it fail, but it cannot give a wrong answer. The search may still do actions that are not subgoals, and the
//! portfolio also runs searches with other subgoals and with none.

mod destinations;
mod distance_field;
mod hazards;
mod subgoal_order;
mod subgoal_sites;
mod target_nodes;

pub use destinations::{Destination, destinations};
pub use distance_field::{Crossings, DistanceField};
pub use hazards::Hazards;
pub use subgoal_order::subgoal_order;
pub use subgoal_sites::{SubgoalSites, is_lure, throw_targets};
pub use target_nodes::{goal_nodes, hiding_nodes, subgoal_nodes};
