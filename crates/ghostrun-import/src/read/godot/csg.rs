//! The shapes of Godot's constructive solid geometry (CSG) nodes, in local coordinates. Only unions are read.

use std::f64::consts::{PI, TAU};

use ghostrun_world::geometry::Vec2;

use super::shapes::{points_2d, prisms};
use super::variant::Entries;
use crate::outline::edges;
use crate::scene::{Figure, Pose, Vec3};

/// Turns a prism along z into one along y.
const UPRIGHT: Pose = Pose::from_cols(Vec3::X, Vec3::Z, Vec3::Y, Vec3::ZERO);

/// The figures of one CSG node. The operation of a tree's root does nothing. An error says why the figures
/// cannot be read.
pub fn figures(class: &str, properties: &Entries, is_root: bool) -> Result<Vec<Figure>, String> {
    if !is_root && properties.number("operation", 0.0) != 0.0 {
        return Err(
            "it cuts another CSG shape, which cannot be read until the whole is baked to a collision shape"
                .into(),
        );
    }
    let is_a_room = is_inside_out(properties);
    let extruded =
        |outline: Vec<Vec2>, depths| if is_a_room { faces(outline, depths) } else { prisms(outline, depths) };
    let radius = properties.number("radius", 0.5);
    match class {
        "CSGCombiner3D" => Ok(Vec::new()),
        "CSGBox3D" => {
            let size = Vec3::from(properties.vector("size", [1.0; 3]));
            if !is_a_room {
                return Ok(vec![Figure::cuboid(size)]);
            }
            let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
            faces(
                corners.map(|corner| Vec2::from(corner) * size.truncate()).into(),
                [-size.z / 2.0, size.z / 2.0],
            )
        }
        "CSGCylinder3D" => {
            let outline = ring(properties.number("sides", 8.0), radius);
            let ends = [-0.5, 0.5].map(|side| side * properties.number("height", 2.0));
            let figures = match properties.flag("cone", false) {
                true if is_a_room => {
                    return Err("it is a cone with flipped faces, which cannot be read".into());
                }
                true => {
                    let base = outline.iter().map(|corner| corner.extend(ends[0]));
                    vec![Figure::Convex(base.chain([Vec3::Z * ends[1]]).collect())]
                }
                false => extruded(outline, ends)?,
            };
            Ok(figures.into_iter().map(|figure| figure.placed(UPRIGHT)).collect())
        }
        "CSGSphere3D" if !is_a_room => {
            let rings = properties.number("rings", 6.0).clamp(2.0, 24.0);
            let parallel = |index: u32| {
                let pole_to_ring = Vec2::from_angle(f64::from(index) / rings * PI) * radius;
                let corners = ring(properties.number("radial_segments", 12.0), pole_to_ring.y);
                corners.into_iter().map(move |corner| Vec3::new(corner.y, pole_to_ring.x, corner.x))
            };
            Ok(vec![Figure::Convex((0..=rings as u32).flat_map(parallel).collect())])
        }
        "CSGPolygon3D" if properties.number("mode", 0.0) == 0.0 => {
            let square = vec![Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
            let outline =
                if properties.has("polygon") { points_2d(properties.get("polygon")) } else { square };
            extruded(outline, [-properties.number("depth", 1.0), 0.0])
        }
        _ => Err(format!("it is a {class} whose shape cannot be read")),
    }
}

/// Whether a shape's faces are flipped, which makes it a room that holds the player in.
pub fn is_inside_out(properties: &Entries) -> bool {
    properties.flag("flip_faces", false)
}

/// The corners of a regular polygon.
fn ring(sides: f64, radius: f64) -> Vec<Vec2> {
    let sides = sides.clamp(3.0, 64.0);
    (0..sides as u32).map(|side| Vec2::from_angle(f64::from(side) / sides * TAU) * radius).collect()
}

/// The flat faces of the prism that `outline` makes between two values of z.
fn faces(outline: Vec<Vec2>, depths: [f64; 2]) -> Result<Vec<Figure>, String> {
    let side = |ends: [Vec2; 2]| ends.iter().flat_map(|end| depths.map(|z| end.extend(z))).collect();
    let mut faces: Vec<_> = edges(&outline).map(|edge| Figure::Convex(side([edge.from, edge.to]))).collect();
    for z in depths {
        faces.extend(prisms(outline.clone(), [z; 2])?);
    }
    Ok(faces)
}
