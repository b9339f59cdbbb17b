//! A Godot scene in which a guard with a collider stands in a corridor.

use ghostrun_import::Import;

use super::import;

pub const CIRCLE: &str = "CircleShape2D\" id=\"own\"]\nradius = 12";

/// A player of radius 5, who is stopped by layers 1 and 2, and a guard between the player and the goal. `class` is
/// the guard's class. The other arguments are extra lines for the shape resource, the collider and the guard.
pub fn scene(class: &str, shape: &str, collider: &str, guard: &str) -> String {
    format!(
        r#"[gd_scene format=3]
[sub_resource type="CircleShape2D" id="small"]
radius = 5
[sub_resource type="RectangleShape2D" id="room"]
size = Vector2(480, 32)
[sub_resource type="{shape}
[node name="Level" type="Node2D"]
[node name="Room" type="CollisionShape2D" parent="."]
shape = SubResource("room")
[node name="Player" type="CharacterBody2D" parent="."]
collision_mask = 3
[node name="Shape" type="CollisionShape2D" parent="Player"]
shape = SubResource("small")
[node name="Exit" type="Marker2D" parent="."]
position = Vector2(200, 0)
[node name="Guard" type="{class}" parent="."]
position = Vector2(100, 0)
{guard}
[node name="Shape" type="CollisionShape2D" parent="Guard"]
shape = SubResource("own")
{collider}
"#
    )
}

/// Imports `scene` as a corridor that is 32 wide, with a blind guard.
pub fn in_a_corridor(scene: &str, mapping: &str) -> Import {
    let mapping = format!("bounds.match.name = 'Room'\nguard.fov = 0\nguard.range = 0\n{mapping}");
    import(&[("a.tscn", scene), ("ghostrun.toml", &mapping)])
}
