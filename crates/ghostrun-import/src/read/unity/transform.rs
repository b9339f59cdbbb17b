//! The world transforms of Unity's game objects.

use ghostrun_world::InputError;
use glam::DQuat;

use crate::read::json::{Fields, Json};
use crate::scene::{Pose, Vec3};

/// A game object's world transform. The rotation is also kept apart, because Unity rotates and resizes round
/// colliders and 3D boxes but never skews them.
#[derive(Clone, Copy)]
pub struct WorldTransform {
    pub pose: Pose,
    rotation: DQuat,
    /// -1 for each local axis that is mirrored, and 1 for the others.
    signs: Vec3,
}

impl WorldTransform {
    pub const ORIGIN: Self = Self { pose: Pose::IDENTITY, rotation: DQuat::IDENTITY, signs: Vec3::ONE };

    /// The world transform of a child that has this `Transform` component.
    pub fn of_child(&self, transform: &Json) -> Result<Self, InputError> {
        let local = &transform["m_LocalRotation"];
        let rotation = glam::DVec4::from((vector(local, 0.0)?, local.number_or("w", 1.0)?));
        let rotation = DQuat::from_vec4(rotation.try_normalize().unwrap_or(glam::DVec4::W));
        let scale = vector(&transform["m_LocalScale"], 1.0)?;
        let mut at = vector(&transform["m_LocalPosition"], 0.0)?;
        // A `RectTransform` stores its x and y apart.
        if let Some(anchored) = transform.get("m_AnchoredPosition") {
            at = anchored.pair("x", "y")?.extend(at.z);
        }
        // In a mirrored parent, a child turns the other way.
        let axis = rotation.xyz() * self.signs * self.signs.element_product();
        Ok(Self {
            pose: self.pose * Pose::from_scale_rotation_translation(scale, rotation, at),
            rotation: self.rotation * DQuat::from_vec4(axis.extend(rotation.w)),
            signs: self.signs * scale.signum(),
        })
    }

    /// The size of the scale along each local axis, like Unity's `lossyScale`.
    pub fn scale(&self) -> Vec3 {
        let unrotated = glam::DMat3::from_quat(self.rotation.inverse()) * self.pose.matrix3;
        Vec3::new(unrotated.x_axis.x, unrotated.y_axis.y, unrotated.z_axis.z).abs()
    }

    /// A transform with this rotation and no scale, whose origin is the local point `centre`.
    pub fn rigid(&self, centre: Vec3) -> Pose {
        Pose::from_rotation_translation(self.rotation, self.pose.transform_point3(centre))
    }
}

/// Reads `x`, `y` and `z`, each of which is `default` if it is absent.
pub fn vector(json: &Json, default: f64) -> Result<Vec3, InputError> {
    Ok(Vec3::new(json.number_or("x", default)?, json.number_or("y", default)?, json.number_or("z", default)?))
}
