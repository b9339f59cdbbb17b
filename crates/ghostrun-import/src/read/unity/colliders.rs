//! The shapes of Unity's colliders, in world coordinates.

use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;
use glam::DQuat;

use super::yaml::id_in;
use crate::outline::filled;
use crate::read::json::{Fields, Json};
use crate::scene::{Figure, Pose, Vec3, translation};

/// The GUID of the file that holds Unity's built-in meshes.
const BUILT_IN: &str = "0000000000000000e000000000000000";

/// A game object's world transform. The rotation is also kept apart, because Unity rotates and resizes round
/// colliders and 3D boxes but never skews them.
#[derive(Clone, Copy)]
pub struct WorldTransform {
    pub pose: Pose,
    rotation: DQuat,
}

impl WorldTransform {
    pub const ORIGIN: Self = Self { pose: Pose::IDENTITY, rotation: DQuat::IDENTITY };

    /// The world transform of a child that has this `Transform` component.
    pub fn of_child(&self, transform: &Json) -> Result<Self, InputError> {
        let local = &transform["m_LocalRotation"];
        let rotation = glam::DVec4::from((vector(local, 0.0)?, local.number_or("w", 1.0)?));
        let rotation = DQuat::from_vec4(rotation.try_normalize().unwrap_or(glam::DVec4::W));
        let [scale, at] =
            [vector(&transform["m_LocalScale"], 1.0)?, vector(&transform["m_LocalPosition"], 0.0)?];
        Ok(Self {
            pose: self.pose * Pose::from_scale_rotation_translation(scale, rotation, at),
            rotation: self.rotation * rotation,
        })
    }

    /// The size of the scale along each local axis, like Unity's `lossyScale`.
    fn scale(&self) -> Vec3 {
        let unrotated = glam::DMat3::from_quat(self.rotation.inverse()) * self.pose.matrix3;
        Vec3::new(unrotated.x_axis.x, unrotated.y_axis.y, unrotated.z_axis.z).abs()
    }

    /// A transform with this rotation and no scale, whose origin is the local point `centre`.
    fn rigid(&self, centre: Vec3) -> Pose {
        Pose::from_rotation_translation(self.rotation, self.pose.transform_point3(centre))
    }
}

/// Reads `x`, `y` and `z`, each of which is `default` if it is absent.
pub fn vector(json: &Json, default: f64) -> Result<Vec3, InputError> {
    Ok(Vec3::new(json.number_or("x", default)?, json.number_or("y", default)?, json.number_or("z", default)?))
}

fn points(list: &Json) -> Result<Vec<Vec2>, InputError> {
    list.as_array().into_iter().flatten().map(|point| point.pair("x", "y")).collect()
}

/// The figures of a collider. The inner error says why its shape is not supported, which matters only if the
/// level needs it. The outer error is for a malformed file.
pub fn figures(
    class: &str,
    fields: &Json,
    place: WorldTransform,
) -> Result<Result<Vec<Figure>, String>, InputError> {
    let offset = fields["m_Offset"].pair("x", "y")?;
    let centre = vector(&fields["m_Center"], 0.0)?;
    let scale = place.scale();
    let size = vector(&fields["m_Size"], 1.0)?;
    let radius = fields.number_or("m_Radius", 0.5)?;
    let pose_2d = place.pose * translation(offset);
    let rigid = place.rigid(centre + offset.extend(0.0));
    let edge_radius = fields.number_or("m_EdgeRadius", 0.0)?;
    let figure = match class {
        _ if fields.number_or("m_CompositeOperation", 0.0)? > 1.0 => {
            return Ok(Err("it cuts a composite collider, which cannot be read".into()));
        }
        "BoxCollider2D" if edge_radius > 0.0 => {
            Figure::rounded((size * scale).truncate() + 2.0 * edge_radius, edge_radius).placed(rigid)
        }
        "BoxCollider2D" => Figure::rect(-size.truncate() / 2.0, size.truncate() / 2.0).placed(pose_2d),
        "CircleCollider2D" => Figure::ellipse(Vec2::splat(2.0 * radius * scale.x.max(scale.y))).placed(rigid),
        "CapsuleCollider2D" => {
            let size = (size * scale).truncate();
            // A capsule that is shorter than it is wide is a circle.
            let width = if fields.text("m_Direction") == "1" { size.y } else { size.x };
            Figure::capsule(size.max(Vec2::splat(width))).placed(rigid)
        }
        "EdgeCollider2D" => {
            let line = Figure::line(points(&fields["m_Points"])?).placed(pose_2d);
            return Ok(Ok(if edge_radius > 0.0 {
                line.points().windows(2).map(|ends| padded(ends, edge_radius)).collect()
            } else {
                vec![line]
            }));
        }
        "PolygonCollider2D" => {
            let paths =
                fields["m_Points"].list("m_Paths").iter().map(points).collect::<Result<Vec<_>, _>>()?;
            // A path within another path is a hole.
            let outlines = if paths.len() > 1 { filled(&paths) } else { paths };
            return Ok(Ok(outlines
                .into_iter()
                .map(|outline| Figure::area(outline).placed(pose_2d))
                .collect()));
        }
        "BoxCollider" => Figure::cuboid(size * scale).placed(rigid),
        "SphereCollider" => Figure::capsule_3d(radius * scale.max_element(), 0.0).placed(rigid),
        "CapsuleCollider" | "CharacterController" => {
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
        "MeshCollider" => {
            return Ok(mesh(&fields["m_Mesh"]).map(|figure| vec![figure.placed(place.pose)]));
        }
        // These take their shapes from other colliders or from tiles, which are read on their own.
        "CompositeCollider2D" | "TilemapCollider2D" => return Ok(Ok(Vec::new())),
        other => return Ok(Err(format!("its {other} cannot be read"))),
    };
    Ok(Ok(vec![figure]))
}

/// A capsule of radius `edge_radius` around the segment between two `ends`.
fn padded(ends: &[Vec3], edge_radius: f64) -> Figure {
    let along = (ends[1] - ends[0]).truncate();
    let pose = Pose::from_translation(ends[0].midpoint(ends[1]))
        * Pose::from_rotation_z(ghostrun_world::geometry::bearing(along));
    Figure::rounded(Vec2::new(along.length(), 0.0) + 2.0 * edge_radius, edge_radius).placed(pose)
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
        _ => return Err("the mesh of its MeshCollider cannot be read".into()),
    })
}
