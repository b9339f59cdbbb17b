//! The shapes of colliders, in the world's coordinates.

use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;
use glam::DQuat;

use super::yaml::id_in;
use crate::outline::filled;
use crate::read::json::{Fields, Json};
use crate::scene::{Figure, Pose, Vec3, shift};

/// The file that holds Unity's own meshes.
const BUILT_IN: &str = "0000000000000000e000000000000000";

/// A transform, with the turn and the sizes that Unity gives to shapes that it will not skew or squash.
#[derive(Clone, Copy)]
pub struct Place {
    pub pose: Pose,
    turn: DQuat,
}

impl Place {
    pub const ORIGIN: Self = Self { pose: Pose::IDENTITY, turn: DQuat::IDENTITY };

    pub fn of_child(&self, transform: &Json) -> Result<Self, InputError> {
        let rotation = &transform["m_LocalRotation"];
        let turn = glam::DVec4::from((vector(rotation, 0.0)?, rotation.number_or("w", 1.0)?));
        let turn = DQuat::from_vec4(turn.try_normalize().unwrap_or(glam::DVec4::W));
        let [scale, at] =
            [vector(&transform["m_LocalScale"], 1.0)?, vector(&transform["m_LocalPosition"], 0.0)?];
        Ok(Self {
            pose: self.pose * Pose::from_scale_rotation_translation(scale, turn, at),
            turn: self.turn * turn,
        })
    }

    fn scale(&self) -> Vec3 {
        let unturned = glam::DMat3::from_quat(self.turn.inverse()) * self.pose.matrix3;
        Vec3::new(unturned.x_axis.x, unturned.y_axis.y, unturned.z_axis.z).abs()
    }

    /// Turned as it is and centred on its own point `centre`, but not scaled.
    fn rigid(&self, centre: Vec3) -> Pose {
        Pose::from_rotation_translation(self.turn, self.pose.transform_point3(centre))
    }
}

pub fn vector(json: &Json, default: f64) -> Result<Vec3, InputError> {
    Ok(Vec3::new(json.number_or("x", default)?, json.number_or("y", default)?, json.number_or("z", default)?))
}

fn points(list: &Json) -> Result<Vec<Vec2>, InputError> {
    list.as_array().into_iter().flatten().map(|it| it.pair("x", "y")).collect()
}

/// Its shapes, or why they cannot be read.
pub fn figures(class: &str, it: &Json, place: Place) -> Result<Result<Vec<Figure>, String>, InputError> {
    let (offset, centre, scale) =
        (it["m_Offset"].pair("x", "y")?, vector(&it["m_Center"], 0.0)?, place.scale());
    let (size, radius) = (vector(&it["m_Size"], 1.0)?, it.number_or("m_Radius", 0.5)?);
    let (flat, rigid, rim) = (
        place.pose * shift(offset),
        place.rigid(centre + offset.extend(0.0)),
        it.number_or("m_EdgeRadius", 0.0)?,
    );
    let figure = match class {
        _ if it.number_or("m_CompositeOperation", 0.0)? > 1.0 => {
            return Ok(Err("it cuts a composite collider, which cannot be read".into()));
        }
        "BoxCollider2D" if rim > 0.0 => {
            Figure::rounded((size * scale).truncate() + 2.0 * rim, rim).placed(rigid)
        }
        "BoxCollider2D" => Figure::rect(-size.truncate() / 2.0, size.truncate() / 2.0).placed(flat),
        "CircleCollider2D" => Figure::ellipse(Vec2::splat(2.0 * radius * scale.x.max(scale.y))).placed(rigid),
        "CapsuleCollider2D" => {
            let size = (size * scale).truncate();
            // One that is shorter than it is wide is a circle.
            let width = if it.text("m_Direction") == "1" { size.y } else { size.x };
            Figure::capsule(size.max(Vec2::splat(width))).placed(rigid)
        }
        "EdgeCollider2D" => {
            let line = Figure::line(points(&it["m_Points"])?).placed(flat);
            return Ok(Ok(if rim > 0.0 {
                line.points().windows(2).map(|ends| padded(ends, rim)).collect()
            } else {
                vec![line]
            }));
        }
        "PolygonCollider2D" => {
            let paths = it["m_Points"].list("m_Paths").iter().map(points).collect::<Result<Vec<_>, _>>()?;
            // One path within another is a hole.
            let outlines = if paths.len() > 1 { filled(&paths) } else { paths };
            return Ok(Ok(outlines.into_iter().map(|it| Figure::area(it).placed(flat)).collect()));
        }
        "BoxCollider" => Figure::cuboid(size * scale).placed(rigid),
        "SphereCollider" => Figure::pill(radius * scale.max_element(), 0.0).placed(rigid),
        "CapsuleCollider" | "CharacterController" => {
            let axis = match it.text("m_Direction") {
                "0" => Vec3::X,
                "2" => Vec3::Z,
                _ => Vec3::Y,
            };
            let pill = Figure::pill(
                radius * (scale * (1.0 - axis)).max_element(),
                it.number_or("m_Height", 2.0)? * scale.dot(axis),
            );
            pill.placed(rigid * Pose::from_quat(DQuat::from_rotation_arc(Vec3::Y, axis)))
        }
        "MeshCollider" => {
            return Ok(mesh(&it["m_Mesh"]).map(|it| vec![it.placed(place.pose)]));
        }
        // These get their shapes from others, which are read.
        "CompositeCollider2D" | "TilemapCollider2D" => return Ok(Ok(Vec::new())),
        other => return Ok(Err(format!("its {other} cannot be read"))),
    };
    Ok(Ok(vec![figure]))
}

fn padded(ends: &[Vec3], rim: f64) -> Figure {
    let along = (ends[1] - ends[0]).truncate();
    let pose = Pose::from_translation(ends[0].midpoint(ends[1]))
        * Pose::from_rotation_z(ghostrun_world::geometry::bearing(along));
    Figure::rounded(Vec2::new(along.length(), 0.0) + 2.0 * rim, rim).placed(pose)
}

fn mesh(mesh: &Json) -> Result<Figure, String> {
    Ok(match (id_in(mesh), mesh.text("guid") == BUILT_IN) {
        (10202, true) => Figure::cuboid(Vec3::ONE),
        (10206, true) => Figure::cylinder(0.5, 2.0),
        (10207, true) => Figure::pill(0.5, 0.0),
        (10208, true) => Figure::pill(0.5, 2.0),
        (10209, true) => Figure::cuboid(Vec3::new(10.0, 0.0, 10.0)),
        (10210, true) => Figure::cuboid(Vec3::new(1.0, 1.0, 0.0)),
        _ => return Err("the mesh of its MeshCollider cannot be read".into()),
    })
}
