//! What the name of one of Godot's node classes says about the node.

use super::variant::Entries;

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    TwoD,
    ThreeD,
}

/// Whether a node is 2D or 3D. It is `None` for a node with no transform, such as a `Timer`.
pub fn space_of(class: &str, properties: &Entries) -> Option<Space> {
    match class {
        "" if properties.has("transform") => Some(Space::ThreeD),
        "" if properties.has("position") => Some(Space::TwoD),
        "NavigationAgent2D" | "NavigationAgent3D" => None,
        "GridMap" | "Decal" | "FogVolume" | "ReflectionProbe" | "VoxelGI" | "LightmapGI"
        | "LightmapProbe" => Some(Space::ThreeD),
        "TileMap" | "TileMapLayer" | "CanvasGroup" | "CanvasModulate" | "ParallaxLayer"
        | "BackBufferCopy" => Some(Space::TwoD),
        _ if class.ends_with("3D") => Some(Space::ThreeD),
        _ => (class.ends_with("2D") || is_a_control(class)).then_some(Space::TwoD),
    }
}

/// Whether `class` is one of Godot's UI controls, judged by its name.
pub fn is_a_control(class: &str) -> bool {
    ["Control", "Container", "Rect", "Panel", "Label", "Button"].iter().any(|end| class.ends_with(end))
}

/// Whether `class` gives its parent a shape.
pub fn is_a_shape(class: &str) -> bool {
    class.starts_with("CollisionShape") || class.starts_with("CollisionPolygon")
}

/// Whether `class` is a physics body, whose shapes are solid.
pub fn is_a_body(class: &str) -> bool {
    class.ends_with("Body2D") || class.ends_with("Body3D")
}

pub fn is_an_area(class: &str) -> bool {
    matches!(class, "Area2D" | "Area3D")
}

pub fn is_a_path(class: &str) -> bool {
    matches!(class, "Path2D" | "Path3D")
}

pub fn is_a_tile_map(class: &str) -> bool {
    matches!(class, "TileMapLayer" | "TileMap")
}

/// Whether `class` is a node of constructive solid geometry (CSG).
pub fn is_csg(class: &str) -> bool {
    class.starts_with("CSG")
}

/// Whether `class` is a timer, a sprite or the like, which cannot be a waypoint.
pub fn is_an_accessory(class: &str) -> bool {
    !["", "Node2D", "Node3D", "Marker2D", "Marker3D"].contains(&class)
        && !is_an_area(class)
        && !class.starts_with("Path")
}

/// The class, and then the class that it extends if levels are built of that one too.
pub fn with_base(class: &str) -> Vec<String> {
    let base = match class {
        "AnimatableBody2D" => Some("StaticBody2D"),
        "AnimatableBody3D" => Some("StaticBody3D"),
        _ => None,
    };
    [class].into_iter().chain(base).map(Into::into).collect()
}
