//! Plane geometry that is independent of the product's. Angles are in degrees, from the x axis towards the y axis.

use ghostrun_world::Point;

/// The Euclidean distance between two points.
pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The point that is `length` away from `from`, in the direction `degrees`.
pub fn toward(from: Point, degrees: f64, length: f64) -> Point {
    [from[0] + length * degrees.to_radians().cos(), from[1] + length * degrees.to_radians().sin()]
}

/// The direction from one point to another, between -180 and 180 degrees.
pub fn bearing(from: Point, to: Point) -> f64 {
    (to[1] - from[1]).atan2(to[0] - from[0]).to_degrees()
}

/// The point that is `fraction` of the distance from `a` to `b`.
pub fn between(a: Point, b: Point, fraction: f64) -> Point {
    [a[0] + (b[0] - a[0]) * fraction, a[1] + (b[1] - a[1]) * fraction]
}
