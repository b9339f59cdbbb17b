//! Navigation meshes: where an agent of some radius can go, and the shortest paths there.
//!
//! | Module | Holds |
//! |---|---|
//! | `config_space` | The outline of the walkable area: the bounds, less the obstacles grown by the radius |
//! | `mesh` | The triangulation of that area, with point location and ray casts |
//! | `visibility` | The corners that are visible from a point |
//! | `search` | A* over those corners |
//! | `nav_mesh` | [`NavMesh`], which adds doors and obstacles and rebuilds the mesh when they change |
//! | `sound` | Whether a sound carries around walls and through doors |
//! | `through_level` | The player's shortest path from the start to an exit |

pub(crate) mod config_space;
pub(crate) mod mesh;
mod nav_mesh;
mod search;
pub(crate) mod sound;
#[cfg(test)]
mod tests;
mod through_level;
mod visibility;

pub use nav_mesh::{NavMesh, ObstacleId};
pub use search::{PathSearch, Way};
pub use through_level::{ShortestWay, shortest_way};
