//! The transform of a Godot node, relative to its parent.

use ghostrun_world::geometry::{Vec2, bearing, direction};
use glam::{DMat3, DQuat, EulerRot};

use super::variant::{Entries, Variant};
use crate::scene::{Figure, Pose, Vec3, translation};

/// The transform that a node's properties state: a `Transform3D`, separate 3D parts, or 2D parts.
pub fn stated(properties: &Entries) -> Pose {
    let is_3d = |(key, value): (&str, &Variant)| match key {
        "transform" => value.items().len() == 12,
        "position" | "rotation" | "rotation_degrees" | "scale" => value.items().len() == 3,
        _ => false,
    };
    if properties.iter().any(is_3d) { stated_3d(properties) } else { stated_2d(properties) }
}

/// Reads a `Transform3D`. Godot writes the basis row by row, and then the origin.
pub fn transform_3d(value: &Variant) -> Option<Pose> {
    let all: [f64; 12] = value.numbers().try_into().ok()?;
    let column = |index: usize| Vec3::new(all[index], all[index + 3], all[index + 6]);
    Some(Pose::from_cols(column(0), column(1), column(2), Vec3::from_slice(&all[9..])))
}

/// Applies the properties in their order, since one part may override that part of a whole transform.
fn stated_3d(properties: &Entries) -> Pose {
    properties.iter().fold(Pose::IDENTITY, |pose, (key, value)| {
        let vector = || value.numbers().try_into().map_or(Vec3::NAN, Vec3::from_array);
        let turned = |angles: Vec3| {
            let turn = DQuat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
            Pose::from_scale_rotation_translation(scale_of(pose), turn, pose.translation)
        };
        match key {
            "transform" => transform_3d(value).unwrap_or(Pose::NAN),
            "position" => Pose { translation: vector(), ..pose },
            "rotation" => turned(vector()),
            "rotation_degrees" => turned(vector() * 1f64.to_radians()),
            "scale" => pose * Pose::from_scale(vector() / scale_of(pose)),
            _ => pose,
        }
    })
}

fn scale_of(Pose { matrix3, .. }: Pose) -> Vec3 {
    Vec3::new(matrix3.x_axis.length(), matrix3.y_axis.length(), matrix3.z_axis.length())
}

fn stated_2d(properties: &Entries) -> Pose {
    if let [a, b, c, d, x, y] = properties.get("transform").numbers()[..] {
        return Pose::from_cols(Vec3::new(a, b, 0.0), Vec3::new(c, d, 0.0), Vec3::Z, Vec3::new(x, y, 0.0));
    }
    // A UI control is placed by its corner, and turns around its pivot.
    let corner = [properties.number("offset_left", 0.0), properties.number("offset_top", 0.0)];
    let pivot = Vec2::from(properties.vector("pivot_offset", [0.0; 2]));
    let turn = properties.number("rotation", properties.number("rotation_degrees", 0.0).to_radians());
    let position = Vec2::from(properties.vector("position", corner));
    translation(position + pivot) * basis_2d(properties, turn) * translation(-pivot)
}

/// The rotation `turn`, with the node's scale and skew.
fn basis_2d(properties: &Entries, turn: f64) -> Pose {
    let [width, height] = properties.vector("scale", [1.0; 2]);
    let [x, y] = [direction(turn) * width, direction(turn + properties.number("skew", 0.0)).perp() * height];
    Pose::from_cols(x.extend(0.0), y.extend(0.0), Vec3::Z, Vec3::ZERO)
}

/// The transform of a `PathFollow2D` or a `PathFollow3D` on its parent's `curve`. Godot works it out from
/// `progress`, whatever transform was saved. It is `None` for a curve with no length, which moves nothing.
pub fn on_curve(class: &str, properties: &Entries, curve: &Figure) -> Option<Pose> {
    let (at, ahead) = place_along(curve.points(), properties.number("progress", 0.0))?;
    let offset = Vec3::new(properties.number("h_offset", 0.0), properties.number("v_offset", 0.0), 0.0);
    if class == "PathFollow2D" {
        if !properties.flag("rotates", true) {
            return Some(Pose { translation: at + offset, ..stated(properties) });
        }
        let at = at.truncate() + ahead.truncate().rotate(offset.truncate());
        return Some(translation(at) * basis_2d(properties, bearing(ahead.truncate())));
    }
    // With `rotation_mode` 0 the node does not turn, and with 1 it turns only around y.
    let back = if properties.flag("use_model_front", false) { ahead } else { -ahead };
    let back = match properties.number("rotation_mode", 3.0) {
        0.0 => Vec3::Z,
        1.0 => back.with_y(0.0).normalize_or(Vec3::Z),
        _ => back,
    };
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    let turn = DMat3::from_cols(right, back.cross(right), back);
    Some(
        Pose::from_mat3_translation(turn, at + turn * offset)
            * Pose::from_scale(scale_of(stated(properties))),
    )
}

/// The point at `distance` along a polyline, but not past its ends, and the polyline's direction there.
fn place_along(points: &[Vec3], distance: f64) -> Option<(Vec3, Vec3)> {
    let (mut remaining, mut place) = (distance.max(0.0), None);
    for ends in points.windows(2).filter(|ends| ends[0] != ends[1]) {
        let length = ends[0].distance(ends[1]);
        let ahead = (ends[1] - ends[0]) / length;
        place = Some((ends[0] + ahead * remaining.min(length), ahead));
        remaining -= length;
        if remaining < 0.0 {
            break;
        }
    }
    place
}
