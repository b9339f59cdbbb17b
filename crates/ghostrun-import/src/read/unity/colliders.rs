//! The shapes of Unity's colliders, in world coordinates.

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Vec2, bearing};
use glam::DQuat;

use super::auto_tiling::AutoTiling;
use super::transform::{WorldTransform, vector};
use super::yaml::id_in;
use crate::outline::{Outline, area, convex_hull, filled};
use crate::read::json::{Fields, Json};
use crate::scene::{Figure, Pose, Vec3, translation};

/// The GUID of the file that holds Unity's built-in meshes.
const BUILT_IN: &str = "0000000000000000e000000000000000";

/// The figures of a collider, or why its shape is not supported. That matters only if the level needs it.
pub type Shape = Result<Vec<Figure>, String>;

fn points(list: &Json) -> Result<Vec<Vec2>, InputError> {
    list.as_array().into_iter().flatten().map(|point| point.pair("x", "y")).collect()
}

/// Reads a list of closed paths.
pub fn paths(list: &[Json]) -> Result<Vec<Outline>, InputError> {
    list.iter().map(points).collect()
}

/// Outlines that fill `paths`. A path within another path is a hole.
pub fn with_holes(paths: Vec<Outline>) -> Vec<Outline> {
    if paths.len() > 1 { filled(&paths) } else { paths }
}

/// The shape of a collider before its edge radius is added. `tiling` is how it follows its sprite, if it does.
/// The outer error is for a malformed file.
pub fn shape(
    class: &str,
    fields: &Json,
    place: WorldTransform,
    tiling: Option<&AutoTiling>,
) -> Result<Shape, InputError> {
    // A 2D collider has an offset, and a 3D one a centre. In Unity 4 both have a centre.
    let centre = vector(&fields["m_Center"], 0.0)? + vector(&fields["m_Offset"], 0.0)?;
    let scale = place.scale();
    let size = vector(&fields["m_Size"], 1.0)?;
    let radius = fields.number_or("m_Radius", 0.5)?;
    let rigid = place.rigid(centre);
    let flat = |outlines: Vec<Outline>| {
        let moved = |outline: Outline| outline.into_iter().map(|corner| corner + centre.truncate()).collect();
        let outlines: Vec<Outline> = outlines.into_iter().map(moved).collect();
        let outlines = match tiling {
            Some(tiling) => tiling.applied(&outlines)?,
            None => outlines,
        };
        Ok(outlines.into_iter().map(|outline| Figure::area(outline).placed(place.pose)).collect())
    };
    let figure = match class {
        "BoxCollider2D" => {
            let half = size.truncate() / 2.0;
            return Ok(flat(vec![vec![-half, Vec2::new(half.x, -half.y), half, Vec2::new(-half.x, half.y)]]));
        }
        "PolygonCollider2D" => {
            let polygon = fields.get("m_Points").unwrap_or(&fields["m_Poly"]);
            return Ok(flat(with_holes(paths(polygon.list("m_Paths"))?)));
        }
        "CircleCollider2D" => Figure::ellipse(Vec2::splat(2.0 * radius * scale.x.max(scale.y))).placed(rigid),
        "CapsuleCollider2D" => {
            let size = (size * scale).truncate();
            // A capsule that is shorter than it is wide is a circle.
            let width = if fields.text("m_Direction") == "1" { size.y } else { size.x };
            Figure::capsule(size.max(Vec2::splat(width))).placed(rigid)
        }
        "EdgeCollider2D" => {
            Figure::line(points(&fields["m_Points"])?).placed(place.pose * translation(centre.truncate()))
        }
        "BoxCollider" => Figure::cuboid(size * scale).placed(rigid),
        "SphereCollider" => Figure::capsule_3d(radius * scale.max_element(), 0.0).placed(rigid),
        "CapsuleCollider" => {
            let axis = match fields.text("m_Direction") {
                "0" => Vec3::X,
                "2" => Vec3::Z,
                _ => Vec3::Y,
            };
            let capsule_3d = Figure::capsule_3d(
                radius * (scale * (1.0 - axis)).max_element(),
                fields.number_or("m_Height", 2.0)? * scale.dot(axis),
            );
            capsule_3d.placed(rigid * Pose::from_quat(DQuat::from_rotation_arc(Vec3::Y, axis)))
        }
        // A controller stays upright, and stops its skin width short of whatever it walks into.
        "CharacterController" => {
            let radius = radius * scale.x.max(scale.z) + fields.number_or("m_SkinWidth", 0.0)?;
            Figure::capsule_3d(radius, fields.number_or("m_Height", 2.0)? * scale.y)
                .placed(Pose::from_translation(rigid.translation))
        }
        "NavMeshObstacle" => {
            let extents = vector(&fields["m_Extents"], 0.5)? * scale;
            match fields.text("m_Shape") {
                "0" => Figure::capsule_3d(extents.x.max(extents.z), 2.0 * extents.y).placed(rigid),
                _ => Figure::cuboid(2.0 * extents).placed(rigid),
            }
        }
        "MeshCollider" => {
            return Ok(mesh(&fields["m_Mesh"]).map(|figure| vec![figure.placed(place.pose)]));
        }
        // These take their shapes from other colliders or from tiles, which are read on their own.
        "CompositeCollider2D" | "TilemapCollider2D" => return Ok(Ok(Vec::new())),
        other => return Ok(Err(format!("its {other} cannot be read"))),
    };
    Ok(Ok(vec![figure]))
}

/// The corners of a 2D figure.
pub fn outline_of(figure: &Figure) -> Outline {
    figure.points().iter().map(|point| point.truncate()).collect()
}

/// Figures that cover all that is within `radius` of the 2D `figures`.
pub fn padded(figures: Vec<Figure>, radius: f64) -> Vec<Figure> {
    if radius <= 0.0 {
        return figures;
    }
    let disc = outline_of(&Figure::ellipse(Vec2::splat(2.0 * radius)));
    let pad = |figure: Figure| -> Vec<Figure> {
        let mut corners = outline_of(&figure);
        let is_an_area = matches!(figure, Figure::Area(_)) && !corners.is_empty();
        if is_an_area && area(&convex_hull(corners.clone(), 0.0)) <= area(&corners).abs() * (1.0 + 1e-9) {
            let sums = corners.iter().flat_map(|&corner| disc.iter().map(move |&offset| corner + offset));
            return vec![Figure::area(convex_hull(sums.collect(), 0.0))];
        }
        corners.extend(corners.first().copied().filter(|_| is_an_area));
        let edges = corners.windows(2).map(|ends| capsule_around(ends[0], ends[1], radius));
        edges.chain(is_an_area.then_some(figure)).collect()
    };
    figures.into_iter().flat_map(pad).collect()
}

fn capsule_around(from: Vec2, to: Vec2, radius: f64) -> Figure {
    let pose = translation(from.midpoint(to)) * Pose::from_rotation_z(bearing(to - from));
    Figure::rounded(Vec2::new(from.distance(to), 0.0) + 2.0 * radius, radius).placed(pose)
}

/// The shape of a built-in mesh: the cube, cylinder, sphere, capsule, plane or quad.
fn mesh(mesh: &Json) -> Result<Figure, String> {
    Ok(match (id_in(mesh), mesh.text("guid") == BUILT_IN) {
        (10202, true) => Figure::cuboid(Vec3::ONE),
        (10206, true) => Figure::cylinder(0.5, 2.0),
        (10207, true) => Figure::capsule_3d(0.5, 0.0),
        (10208, true) => Figure::capsule_3d(0.5, 2.0),
        (10209, true) => Figure::cuboid(Vec3::new(10.0, 0.0, 10.0)),
        (10210, true) => Figure::cuboid(Vec3::new(1.0, 1.0, 0.0)),
        (0, _) => return Err("its MeshCollider has no mesh until a script gives it one".into()),
        _ => return Err("the mesh of its MeshCollider cannot be read, as it is not built into Unity".into()),
    })
}
