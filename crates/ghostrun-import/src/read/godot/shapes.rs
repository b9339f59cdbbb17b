//! The shapes of nodes, in their own coordinates. The defaults are those of Godot's class reference.

use ghostrun_world::geometry::{Polygon, Vec2};

use super::resource::Resource;
use super::text::{Entries, Variant};
use crate::scene::{Figure, Vec3};

/// The straight pieces that stand in for a curve between two of a path's points.
const PIECES_OF_A_CURVE: u32 = 16;

pub fn points_2d(packed: &Variant) -> Vec<Vec2> {
    packed.numbers().as_chunks().0.iter().map(|&it| it.into()).collect()
}

pub fn points_3d(packed: &Variant) -> Vec<Vec3> {
    packed.numbers().as_chunks().0.iter().map(|&it| it.into()).collect()
}

/// A collision shape or a curve, or why it cannot be read.
pub fn of_resource(Resource { class, properties: it, .. }: &Resource) -> Result<Vec<Figure>, String> {
    let ends = |ends: &[Vec2]| Figure::line(ends.iter().copied());
    let figure = match class.as_str() {
        "RectangleShape2D" => {
            let half = Vec2::from(it.vector("size", [20.0; 2])) / 2.0;
            Figure::rect(-half, half)
        }
        "CircleShape2D" => Figure::ellipse(Vec2::splat(2.0 * it.number("radius", 10.0))),
        "CapsuleShape2D" => {
            Figure::capsule(Vec2::new(2.0 * it.number("radius", 10.0), it.number("height", 30.0)))
        }
        "SegmentShape2D" => ends(&[it.vector("a", [0.0; 2]).into(), it.vector("b", [0.0, 10.0]).into()]),
        "ConvexPolygonShape2D" => Figure::area(points_2d(it.get("points"))),
        "ConcavePolygonShape2D" => return Ok(points_2d(it.get("segments")).chunks(2).map(ends).collect()),
        "BoxShape3D" => Figure::cuboid(it.vector("size", [1.0; 3]).into()),
        "SphereShape3D" => Figure::pill(it.number("radius", 0.5), 0.0),
        "CapsuleShape3D" => Figure::pill(it.number("radius", 0.5), it.number("height", 2.0)),
        "CylinderShape3D" => Figure::cylinder(it.number("radius", 0.5), it.number("height", 2.0)),
        "ConvexPolygonShape3D" => Figure::Solid(points_3d(it.get("points"))),
        "ConcavePolygonShape3D" => {
            return Ok(points_3d(it.get("data")).chunks(3).map(|it| Figure::Solid(it.into())).collect());
        }
        // An endless floor, or a probe for one.
        "WorldBoundaryShape3D" if it.vector("plane", [0.0, 1.0, 0.0, 0.0])[..3] == [0.0, 1.0, 0.0] => {
            return Ok(Vec::new());
        }
        "SeparationRayShape2D" | "SeparationRayShape3D" => return Ok(Vec::new()),
        "Curve2D" => curve(
            points_2d(it.get("_data").member("points")).iter().map(|it| it.extend(0.0)).collect(),
            false,
        ),
        "Curve3D" => curve(points_3d(it.get("_data").member("points")), it.flag("closed", false)),
        other => return Err(format!("its shape is a {other}, which cannot be read")),
    };
    Ok(vec![figure])
}

/// Each point of a curve is kept as its handle in, its handle out and its place.
fn curve(triples: Vec<Vec3>, is_closed: bool) -> Figure {
    let mut knots = triples.as_chunks::<3>().0.to_vec();
    knots.extend(knots.first().copied().filter(|_| is_closed));
    let (mut points, mut bends) = (Vec::from_iter(knots.first().map(|it| it[2])), Vec::new());
    for pair in knots.windows(2) {
        let ([_, out, from], [into, _, to]) = (pair[0], pair[1]);
        for piece in (1..PIECES_OF_A_CURVE).filter(|_| out != Vec3::ZERO || into != Vec3::ZERO) {
            let gone = f64::from(piece) / f64::from(PIECES_OF_A_CURVE);
            let [a, b, c] =
                [from.lerp(from + out, gone), (from + out).lerp(to + into, gone), (to + into).lerp(to, gone)];
            bends.push(points.len());
            points.push(a.lerp(b, gone).lerp(b.lerp(c, gone), gone));
        }
        points.push(to);
    }
    Figure::Line { points, bends }
}

/// The shape that a node holds in its own properties, or why it cannot be read.
pub fn of_node(class: &str, it: &Entries) -> Result<Vec<Figure>, String> {
    let polygon = || points_2d(it.get("polygon"));
    let figure = match class {
        "CollisionPolygon2D" if it.number("build_mode", 0.0) == 1.0 => {
            Figure::line(polygon().into_iter().chain(polygon().first().copied()))
        }
        "CollisionPolygon2D" => Figure::area(polygon()),
        "Polygon2D" => {
            Figure::area(polygon().into_iter().map(|point| point + Vec2::from(it.vector("offset", [0.0; 2]))))
        }
        "Line2D" => {
            let points = points_2d(it.get("points"));
            Figure::line(points.iter().chain(points.first().filter(|_| it.flag("closed", false))).copied())
        }
        "CollisionPolygon3D" => {
            return prisms(polygon(), [-0.5, 0.5].map(|side| side * it.number("depth", 1.0)));
        }
        _ if class.starts_with("CSG") && it.number("operation", 0.0) != 0.0 => {
            return Err("it cuts another CSG shape, which cannot be read until the whole is baked to a collision shape".into());
        }
        "CSGBox3D" => Figure::cuboid(it.vector("size", [1.0; 3]).into()),
        "CSGSphere3D" => Figure::pill(it.number("radius", 0.5), 0.0),
        "CSGCylinder3D" if !it.flag("cone", false) => {
            let sides = it.number("sides", 8.0).clamp(3.0, 64.0);
            let spoke = |side: u32| {
                Vec2::from_angle(f64::from(side) / sides * std::f64::consts::TAU) * it.number("radius", 0.5)
            };
            let ends =
                |at: Vec2| [-0.5, 0.5].map(|side| Vec3::new(at.x, side * it.number("height", 2.0), at.y));
            Figure::Solid((0..sides as u32).map(spoke).flat_map(ends).collect())
        }
        "CSGPolygon3D" if it.number("mode", 0.0) == 0.0 => {
            let square = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
            return prisms(
                if it.has("polygon") { polygon() } else { square.into() },
                [-it.number("depth", 1.0), 0.0],
            );
        }
        "CSGCylinder3D" | "CSGPolygon3D" | "CSGTorus3D" | "CSGMesh3D" | "GridMap" => {
            return Err(format!("it is a {class} whose shape cannot be read"));
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![figure])
}

/// An outline drawn out between two values of z.
fn prisms(outline: Vec<Vec2>, depths: [f64; 2]) -> Result<Vec<Figure>, String> {
    if outline.len() > crate::limits::POINTS_OF_A_BODY || outline.iter().any(|it| !it.is_finite()) {
        return Err("its polygon has too many corners, or one that is out of range".into());
    }
    let parts = if outline.is_empty() { Vec::new() } else { Polygon::new(outline).convex_parts() };
    let prism = |part: &Polygon| part.corners().iter().flat_map(|it| depths.map(|z| it.extend(z))).collect();
    Ok(parts.iter().map(prism).map(Figure::Solid).collect())
}
