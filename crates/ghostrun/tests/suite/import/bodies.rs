//! The colliders of guards, which become their `body_radius`.

use fastrand::Rng;
use ghostrun::{Verdict, solve};

use super::godot::{block, scene_3d};
use super::*;
use crate::support::seeds;

const CIRCLE: &str = "CircleShape2D\" id=\"own\"]\nradius = 12";

/// A player of radius 5, who is stopped by layers 1 and 2, and a guard between him and the goal. The rest are more lines for
/// the guard's shape, his collider and himself.
fn scene(class: &str, shape: &str, collider: &str, guard: &str) -> String {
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

/// The level is a corridor that is 32 wide, and the guard is blind.
fn in_a_corridor(scene: &str, mapping: &str) -> Import {
    let mapping = format!("bounds.match.name = 'Room'\nguard.fov = 0\nguard.range = 0\n{mapping}");
    import(&[("a.tscn", scene), ("ghostrun.toml", &mapping)])
}

fn verdict(import: &Import) -> Verdict {
    solve(&import.level, &ghostrun::Options::default()).verdict
}

#[test]
fn a_collider_bars_the_way_only_if_it_stops_the_player() {
    for (class, collider, guard, mapping, radius) in [
        ("CharacterBody2D", "", "", "", 12.0),
        ("StaticBody2D", "", "collision_layer = 6\ncollision_mask = 0", "", 12.0),
        ("CharacterBody2D", "", "scale = Vector2(1.25, 1.25)", "", 15.0),
        ("CharacterBody2D", "", "collision_layer = 4\ncollision_mask = 1", "", 0.0),
        ("CharacterBody2D", "disabled = true", "", "", 0.0),
        ("Area2D", "", "", "", 0.0),
        ("CharacterBody2D", "", "metadata/body_radius = 2", "", 2.0),
        ("CharacterBody2D", "", "", "guard.body_radius = 0", 0.0),
    ] {
        let import = in_a_corridor(&scene(class, CIRCLE, collider, guard), mapping);
        assert_near([import.level.def().guards[0].body_radius], [radius]);
        let (bars_the_way, account) = (radius > 10.0, import.report.full_text());
        assert_eq!(verdict(&import), if bars_the_way { Verdict::Impossible } else { Verdict::Solved });
        assert_eq!(account.contains("body_radius from his collider"), bars_the_way, "{account}");
        assert_eq!(account.contains("does not stop the player"), guard.contains("layer = 4"), "{account}");
    }
}

#[test]
fn the_body_holds_a_collider_of_any_shape_and_offset_with_little_to_spare() {
    for seed in seeds(40) {
        let mut random = Rng::with_seed(seed);
        let [x, y, width, height, turn] = [(); 5].map(|()| 1.0 + 9.0 * random.f64());
        let centre = Vec2::new(x, y);
        let (shape, farthest) = if seed % 2 == 0 {
            (format!("CircleShape2D\" id=\"own\"]\nradius = {width}"), centre.length() + width)
        } else {
            let corner = Vec2::from_angle(-turn).rotate(centre).abs() + Vec2::new(width, height) / 2.0;
            (format!("RectangleShape2D\" id=\"own\"]\nsize = Vector2({width}, {height})"), corner.length())
        };
        let pose = format!("position = Vector2({x}, {y})\nrotation = {turn}");
        let import = in_a_corridor(&scene("CharacterBody2D", &shape, &pose, "rotation = 1"), "");
        let radius = import.level.def().guards[0].body_radius;
        assert!((farthest..1.006 * farthest).contains(&radius), "seed {seed}: {radius} for {farthest}");
        assert!(import.report.full_text().contains("the circle around his collider"));
    }
}

#[test]
fn a_take_down_is_possible_just_if_the_collider_lets_the_player_come_within_reach() {
    let slab = "RectangleShape2D\" id=\"own\"]\nsize = Vector2(8, 30)";
    for (shape, reach, is_possible, is_raised) in [
        (CIRCLE, 18, true, false),
        (CIRCLE, 16, false, false),
        (slab, 22, true, false),
        (slab, 10, true, true),
        (slab, 8, false, false),
    ] {
        let import = in_a_corridor(
            &scene("CharacterBody2D", shape, "", ""),
            &format!("rules.takedown_radius = {reach}"),
        );
        assert_eq!(verdict(&import) == Verdict::Solved, is_possible, "{shape} {reach}");
        assert_eq!(import.report.warnings().iter().any(|it| it.contains("is raised from")), is_raised);
    }
}

#[test]
fn in_3d_only_what_is_at_the_players_height_counts() {
    let radius = |height| {
        let text = scene_3d(&block("Guard", [0.0, height, 0.0], [0.6, 1.0, 0.8]));
        level(&[("a.tscn", &text)]).guards[0].body_radius
    };
    assert_near([10.5, 12.4].map(radius), [0.5025, 0.0]);
}

#[test]
fn in_tiled_the_collision_shape_of_his_tile_counts_and_the_size_of_an_object_does_not() {
    let map = tmx(
        r#"<tileset firstgid="1" name="folk" tilewidth="10" tileheight="10" tilecount="1" columns="1"><tile id="0"><objectgroup>
        <object id="1" x="2" y="2" width="6" height="6"><ellipse/></object></objectgroup></tile></tileset>
        <objectgroup name="things"><object id="1" class="guard" name="a" gid="1" x="40" y="50" width="10" height="10"/>
        <object id="2" class="guard" name="b" x="70" y="20" width="10" height="10"/></objectgroup>"#,
    );
    let guards = level(&[("a.tmx", &map)]).guards;
    assert_near([guards[0].body_radius, guards[1].body_radius], [0.3, 0.0]);
}
