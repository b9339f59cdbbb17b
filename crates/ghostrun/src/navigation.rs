//! Paths for a game's own characters.
//!
//! A [`NavMesh`] finds shortest paths, a [`Crowd`] walks many characters along theirs without collisions, and a
//! [`SocialGrid`] finds paths that seek or avoid other characters. [`shortest_way`] finds the player's own shortest
//! path through a level.
//!
//! ```
//! use ghostrun::navigation::NavMesh;
//! # use ghostrun::level::{Guard, Level, LevelDef, Shape};
//! # let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! # def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//! # def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 8.0));
//! # def.rules.takedown_radius = 1.0;
//! # let level = Level::new(def)?;
//!
//! // A mesh is for characters of one radius.
//! let mut mesh = NavMesh::new(&level, 0.25)?;
//! let path = mesh.path([1.0, 1.0], [19.0, 1.0])?;
//! assert!(path.length > 18.0, "the path goes round a wall");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The shortest path through a level ignores its guards, so it is a lower bound on any plan:
//!
//! ```
//! use ghostrun::level::{Level, LevelDef, Shape};
//! use ghostrun::navigation::{ShortestWay, shortest_way};
//!
//! let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 1.0]);
//! def.walls.push(Shape::rect([4.0, 0.0, 16.0, 5.0]));
//! let ShortestWay::Found { ways, .. } = shortest_way(&Level::new(def)?) else { panic!("there is a path") };
//! let length: f64 = ways.iter().map(|way| way.length).sum();
//! assert!((length - 22.0).abs() < 1e-3);
//! # Ok::<(), ghostrun::InputError>(())
//! ```
//!
//! # Errors
//!
//! A call returns an [`AgentError`](crate::AgentError) if it is given a number that is out of range or an id that does
//! not exist. A place that cannot be reached is not an error for a mesh: the [`Way`] ends as near to it as it can.

pub use ghostrun_agents::{
    Character, Crowd, NavMesh, ObstacleId, PathSearch, Relationship, ShortestWay, SocialGrid, SocialPath,
    SocialRequest, SocialSearch, WalkerId, WalkerState, Way, Weights, shortest_way,
};
