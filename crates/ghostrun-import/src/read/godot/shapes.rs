//! The shapes of Godot's nodes and resources, in local coordinates. The default sizes are those of Godot's
//! class reference.

use ghostrun_world::geometry::{Polygon, Vec2};

use super::variant::{Entries, Resource, Variant};
use crate::outline::edges;
use crate::scene::{Figure, Vec3};

/// A curve between two of a path's points becomes this many straight pieces.
const CURVE_PIECES: u32 = 16;

pub fn points_2d(packed: &Variant) -> Vec<Vec2> {
    packed.numbers().as_chunks().0.iter().map(|&point| point.into()).collect()
}

pub fn points_3d(packed: &Variant) -> Vec<Vec3> {
    packed.numbers().as_chunks().0.iter().map(|&point| point.into()).collect()
}

/// The figures of a collision shape or a curve. An error says why they cannot be read.
pub fn of_resource(Resource { class, properties, .. }: &Resource) -> Result<Vec<Figure>, String> {
    let ends = |ends: &[Vec2]| Figure::line(ends.iter().copied());
    let figure = match class.as_str() {
        "RectangleShape2D" => {
            let half = Vec2::from(properties.vector("size", [20.0; 2])) / 2.0;
            Figure::rect(-half, half)
        }
        "CircleShape2D" => Figure::ellipse(Vec2::splat(2.0 * properties.number("radius", 10.0))),
        "CapsuleShape2D" => {
            let [radius, height] = capsule_size(properties, [10.0, 30.0]);
            Figure::capsule(Vec2::new(2.0 * radius, height))
        }
        "SegmentShape2D" => {
            ends(&[properties.vector("a", [0.0; 2]).into(), properties.vector("b", [0.0, 10.0]).into()])
        }
        "ConvexPolygonShape2D" => Figure::area(points_2d(properties.get("points"))),
        "ConcavePolygonShape2D" => {
            return Ok(points_2d(properties.get("segments")).chunks(2).map(ends).collect());
        }
        "BoxShape3D" => Figure::cuboid(properties.vector("size", [1.0; 3]).into()),
        "SphereShape3D" => Figure::capsule_3d(properties.number("radius", 0.5), 0.0),
        "CapsuleShape3D" => {
            let [radius, height] = capsule_size(properties, [0.5, 2.0]);
            Figure::capsule_3d(radius, height)
        }
        "CylinderShape3D" => {
            Figure::cylinder(properties.number("radius", 0.5), properties.number("height", 2.0))
        }
        "ConvexPolygonShape3D" => Figure::Convex(points_3d(properties.get("points"))),
        "ConcavePolygonShape3D" => {
            return Ok(points_3d(properties.get("data"))
                .chunks(3)
                .map(|triangle| Figure::Convex(triangle.into()))
                .collect());
        }
        // An infinite floor has no figure, and nor has a separation ray, which only probes for the floor.
        "WorldBoundaryShape3D"
            if properties.vector("plane", [0.0, 1.0, 0.0, 0.0])[..3] == [0.0, 1.0, 0.0] =>
        {
            return Ok(Vec::new());
        }
        "SeparationRayShape2D" | "SeparationRayShape3D" => return Ok(Vec::new()),
        "Curve2D" => curve(
            points_2d(properties.get("_data").member("points"))
                .iter()
                .map(|point| point.extend(0.0))
                .collect(),
            false,
        ),
        "Curve3D" => {
            curve(points_3d(properties.get("_data").member("points")), properties.flag("closed", false))
        }
        other => return Err(format!("its shape is a {other}, which cannot be read")),
    };
    Ok(vec![figure])
}

/// A capsule's radius and height. Setting either one changes the other if the caps would not fit.
fn capsule_size(properties: &Entries, default: [f64; 2]) -> [f64; 2] {
    properties.iter().fold(default, |[radius, height], (key, value)| {
        let number = value.number().unwrap_or(f64::NAN);
        match key {
            "radius" => [number, height.max(2.0 * number)],
            "height" => [radius.min(number / 2.0), number],
            _ => [radius, height],
        }
    })
}

/// Flattens a cubic Bézier path with de Casteljau's algorithm. Godot stores each point as three vectors: the
/// in handle and the out handle, both relative, and the position.
pub fn curve(triples: Vec<Vec3>, is_closed: bool) -> Figure {
    let mut knots = triples.as_chunks::<3>().0.to_vec();
    knots.extend(knots.first().copied().filter(|_| is_closed));
    let mut points = Vec::from_iter(knots.first().map(|knot| knot[2]));
    let mut curve_points = Vec::new();
    for pair in knots.windows(2) {
        let [_, out, from] = pair[0];
        let [into, _, to] = pair[1];
        for piece in (1..CURVE_PIECES).filter(|_| out != Vec3::ZERO || into != Vec3::ZERO) {
            let fraction = f64::from(piece) / f64::from(CURVE_PIECES);
            let [a, b, c] = [
                from.lerp(from + out, fraction),
                (from + out).lerp(to + into, fraction),
                (to + into).lerp(to, fraction),
            ];
            curve_points.push(points.len());
            points.push(a.lerp(b, fraction).lerp(b.lerp(c, fraction), fraction));
        }
        points.push(to);
    }
    Figure::Line { points, curve_points }
}

/// The figures that a node holds in its own properties. An error says why they cannot be read.
pub fn of_node(class: &str, properties: &Entries) -> Result<Vec<Figure>, String> {
    let polygon = || points_2d(properties.get("polygon"));
    let figure = match class {
        "CollisionPolygon2D" if properties.number("build_mode", 0.0) == 1.0 => {
            Figure::line(polygon().into_iter().chain(polygon().first().copied()))
        }
        "CollisionPolygon2D" if polygon().len() < 3 => return Ok(Vec::new()),
        "CollisionPolygon2D" => Figure::area(polygon()),
        "Polygon2D" => {
            let offset = Vec2::from(properties.vector("offset", [0.0; 2]));
            // The points after the outline are inside it, and only serve to bend the picture.
            let corners =
                polygon().len().saturating_sub(properties.number("internal_vertex_count", 0.0) as usize);
            Figure::area(polygon().into_iter().take(corners).map(|point| point + offset))
        }
        "Line2D" => {
            let points = points_2d(properties.get("points"));
            Figure::line(
                points.iter().chain(points.first().filter(|_| properties.flag("closed", false))).copied(),
            )
        }
        "CollisionPolygon3D" => {
            return prisms(polygon(), [-0.5, 0.5].map(|side| side * properties.number("depth", 1.0)));
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![figure])
}

/// Whether a `CollisionPolygon2D` is to be solid but crosses itself. Godot cannot split that into convex parts.
pub fn is_tangled(properties: &Entries) -> bool {
    let corners = points_2d(properties.get("polygon"));
    properties.number("build_mode", 0.0) == 0.0
        && corners.len() <= crate::limits::MAX_CONVEX_POINTS
        && edges(&corners).any(|edge| edges(&corners).any(|other| edge.crosses(other, 0.0)))
}

/// Extrudes `outline` between two values of z, as one convex solid for each convex part.
pub fn prisms(outline: Vec<Vec2>, depths: [f64; 2]) -> Result<Vec<Figure>, String> {
    if outline.len() > crate::limits::MAX_CONVEX_POINTS || outline.iter().any(|corner| !corner.is_finite()) {
        return Err("its polygon has too many corners, or one that is out of range".into());
    }
    let parts = if outline.is_empty() { Vec::new() } else { Polygon::new(outline).convex_parts() };
    let prism =
        |part: &Polygon| part.corners().iter().flat_map(|corner| depths.map(|z| corner.extend(z))).collect();
    Ok(parts.iter().map(prism).map(Figure::Convex).collect())
}
