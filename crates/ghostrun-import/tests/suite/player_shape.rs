//! A player whose collider is not round: where the level lets the player stand, and what stays in reach.

use fastrand::Rng;
use ghostrun_import::Import;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::{DoubtKind, LevelDef};

use crate::seeds;
use crate::support::*;

/// A capsule that is 42 wide and 20 high.
const CAPSULE: [&str; 2] = ["CapsuleShape2D\" id=\"player\"]\nheight = 42.0", "rotation = -1.5707964"];
const BOX: [&str; 2] = ["RectangleShape2D\" id=\"player\"]\nsize = Vector2(30, 20)", ""];

/// A room of 400 × 200 around the origin, with a wall of 40 × 40 in its middle.
fn imported([shape, collider]: [&str; 2], nodes: &str, mapping: &str) -> Import {
    let scene = format!(
        r#"[gd_scene format=3]
[sub_resource type="{shape}
[sub_resource type="RectangleShape2D" id="room"]
size = Vector2(400, 200)
[sub_resource type="RectangleShape2D" id="block"]
size = Vector2(40, 40)
[sub_resource type="CircleShape2D" id="dot"]
radius = 2.0
[node name="Level" type="Node2D"]
[node name="Room" type="CollisionShape2D" parent="."]
shape = SubResource("room")
[node name="Wall" type="StaticBody2D" parent="."]
[node name="Shape" type="CollisionShape2D" parent="Wall"]
shape = SubResource("block")
[node name="Player" type="CharacterBody2D" parent="."]
position = Vector2(-100, 0)
[node name="Shape" type="CollisionShape2D" parent="Player"]
shape = SubResource("player")
{collider}
{nodes}"#
    );
    let mapping = format!("bounds.match.name = 'Room'\nstart.speed = 100\n{mapping}");
    import(&[("a.tscn", &scene), ("ghostrun.toml", &mapping)])
}

/// A node of this `class` at `[x, y]`, with the collider `shape`.
fn thing(name: &str, class: &str, [x, y]: [f64; 2], shape: &str) -> String {
    format!(
        "[node name=\"{name}\" type=\"{class}\" parent=\".\"]\nposition = Vector2({x}, {y})
[node name=\"Shape\" type=\"CollisionShape2D\" parent=\"{name}\"]\nshape = SubResource(\"{shape}\")\n"
    )
}

fn far_goal() -> String {
    thing("Goal", "Area2D", [-100.0, 50.0], "dot")
}

fn can_stand(def: &LevelDef, at: Vec2) -> bool {
    let mut obstacles = def.walls.iter().chain(&def.fences).chain(def.doors.iter().map(|door| &door.area));
    Rect::from_corners(def.bounds).grown(-def.player.radius).contains(at)
        && !obstacles.any(|shape| polygon(shape).contains(at, def.player.radius))
}

fn approximations(import: &Import) -> usize {
    import.report.doubts().iter().filter(|doubt| doubt.kind == DoubtKind::Approximation).count()
}

#[test]
fn the_player_can_stand_just_where_the_collider_fits() {
    let nodes = far_goal() + &thing("Gate", "StaticBody2D", [100.0, 0.0], "block");
    for (player, core, radius, tolerance) in
        [(CAPSULE, Vec2::new(11.0, 0.0), 10.0, 0.01), (BOX, Vec2::new(15.0, 10.0), 0.0, 0.7)]
    {
        let import = imported(player, &nodes, "door.match.name = 'Gate'");
        assert_eq!(approximations(&import), 0);
        for seed in seeds(4000) {
            let mut random = Rng::with_seed(seed);
            let at = Vec2::new(400.0 * random.f64() - 200.0, 200.0 * random.f64() - 100.0);
            let gap_to = |centre: Vec2| {
                let outside = (at - centre).abs() - core - 20.0;
                outside.max(Vec2::ZERO).length() + outside.max_element().min(0.0)
            };
            let gap_to_bounds = (Vec2::new(200.0, 100.0) - core - at.abs()).min_element();
            let gap = gap_to(Vec2::ZERO).min(gap_to(Vec2::new(100.0, 0.0))).min(gap_to_bounds) - radius;
            assert!(gap.abs() < tolerance || can_stand(import.level.def(), at) == (gap > 0.0), "{at}: {gap}");
        }
    }
}

#[test]
fn a_goal_or_an_item_that_only_one_end_can_touch_stays_in_reach() {
    let nodes = thing("Goal", "Area2D", [-199.0, 0.0], "dot") + &thing("Key", "Area2D", [199.0, 0.0], "dot");
    let import = imported(CAPSULE, &nodes, "item.match.name = 'Key'");
    let def = import.level.def();
    let is_at_goal =
        |x: f64| def.exits.iter().any(|exit| Vec2::from(exit.at).distance(Vec2::new(x, 0.0)) <= exit.radius);
    assert!(can_stand(def, Vec2::new(-178.0, 0.0)) && is_at_goal(-176.1) && !is_at_goal(-175.9));
    assert_near([def.items[0].radius.round()], [23.0]);
    assert_eq!(approximations(&import), 1);
}

#[test]
fn a_player_who_rotates_is_a_doubt_until_a_radius_is_given() {
    for (mapping, radius, doubts) in
        [("start.rotates = true", 10.0, 1), ("start.rotates = true\nstart.radius = 21", 21.0, 0)]
    {
        let import = imported(CAPSULE, &far_goal(), mapping);
        let def = import.level.def();
        assert_eq!((def.player.radius, def.fences.len(), approximations(&import)), (radius, 0, doubts));
    }
}

#[test]
fn the_offset_of_the_collider_is_kept() {
    let import = imported([BOX[0], "position = Vector2(3, 8)"], &far_goal(), "");
    let player = &import.level.def().player;
    assert_eq!(player.start, [-97.0, -8.0]);
    assert_eq!(
        import.level.def().meta.as_ref().unwrap()["nodes"]["player_offset"],
        serde_json::json!([3.0, 8.0])
    );
}
