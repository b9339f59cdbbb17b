//! The points of a flood's route, which tell the next attempt where to make its cells smaller.

use ghostrun_world::geometry::Vec2;

/// How much the size of the cells matters at a point of a route.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Tightness {
    Loose,
    /// The guards might sense smaller cells there for longer, and that might stop the player.
    Tight,
    /// The flood has forgotten where in his cell he is, so he may leap across it in no time.
    Leap,
}

/// A point of a route, in local coordinates.
#[derive(Clone, Copy)]
pub struct Waypoint {
    pub at: Vec2,
    pub tightness: Tightness,
    /// How much farther the player could have walked before he got here, and still been in time.
    pub to_spare: f64,
}
