//! What an import cannot know about the motion of an engine's bodies: the way of a half turn, and a route that runs into
//! an obstacle.

use ghostrun_import::Import;
use ghostrun_world::model::World;

use crate::support::*;

/// A guard walks 100 pixels to the right and back. A post stands 30 pixels below his route.
const CORRIDOR: &str = r#"[gd_scene format=3]
[sub_resource type="CircleShape2D" id="disc"]
radius = 10
[node name="Level" type="Node2D"]
[node name="Player" type="Node2D" parent="."]
position = Vector2(-100, -100)
[node name="Goal" type="Node2D" parent="."]
position = Vector2(200, 100)
[node name="Post" type="StaticBody2D" parent="."]
position = Vector2(50, 30)
[node name="CollisionShape2D" type="CollisionShape2D" parent="Post"]
shape = SubResource("disc")
[node name="Guard" type="CharacterBody2D" parent="."]
metadata/route = [Vector2(0, 0), Vector2(100, 0)]
[node name="CollisionShape2D" type="CollisionShape2D" parent="Guard"]
shape = SubResource("disc")
"#;

fn corridor(scene: &str, more: &str) -> Import {
    let mapping = format!("start.speed = 100\n[guard]\nspeed = 100\nrange = {{ always = 50 }}\n{more}");
    import(&[("level.tscn", scene), ("ghostrun.toml", &mapping)])
}

fn doubts(import: &Import) -> Vec<String> {
    import.level.doubts().into_iter().map(|doubt| doubt.message).collect()
}

#[test]
fn a_half_turn_goes_the_way_that_the_mapping_says() {
    // Each turn takes a second. The first is at the right end, and the second is at the left end.
    for (way, expected) in [
        ("clockwise", [-1.0, 1.0]),
        ("counterclockwise", [1.0, -1.0]),
        ("up", [1.0, 1.0]),
        ("down", [-1.0, -1.0]),
    ] {
        for rate in ["turn_speed = 180", "turn_time = 1"] {
            let import = corridor(CORRIDOR, &format!("fov = 40\n{rate}\nhalf_turn = '{way}'"));
            assert_eq!(doubts(&import), [""; 0]);
            let timeline = &World::of(&import.level).sensors().guards().next().unwrap().timeline;
            for lap in [0.0, 40.0] {
                let northward = [1.5, 3.5].map(|time| timeline.pose(lap + time).unwrap().1.sin().round());
                assert_eq!(northward, expected, "{way}, {rate}");
            }
        }
    }
}

#[test]
fn a_half_turn_is_a_doubt_if_its_way_is_unknown_and_could_matter() {
    for (more, count) in [
        ("fov = 40\nturn_speed = 180", 1),
        ("fov = 40\nturn_time = 1\nhalf_turn = 'left'", 1),
        ("fov = 40", 0),
        ("fov = 360\nturn_speed = 180", 0),
        ("fov = 40\nturn_speed = 180\nturning = 'never'", 0),
    ] {
        let doubts = doubts(&corridor(CORRIDOR, more));
        assert!(
            doubts.len() == count && doubts.iter().all(|it| it.contains("right round")),
            "{more}: {doubts:?}"
        );
    }
}

#[test]
fn a_route_that_takes_a_body_into_an_obstacle_is_a_doubt() {
    let in_the_way = CORRIDOR.replace("Vector2(50, 30)", "Vector2(50, 15)");
    assert_warns(&corridor(&in_the_way, "fov = 40"), &["\"Guard\" runs into \"Post\""]);
    let passes_through = in_the_way.replace("metadata/route", "collision_mask = 2\nmetadata/route");
    assert_eq!(doubts(&corridor(&passes_through, "fov = 40")), [""; 0]);
    assert_eq!(doubts(&corridor(&in_the_way, "fov = 40\naround_walls = true")), [""; 0]);
}

#[test]
fn a_character_that_is_a_wall_only_for_being_solid_is_a_doubt() {
    let scene = CORRIDOR.replace("StaticBody2D", "CharacterBody2D");
    assert_warns(&corridor(&scene, "fov = 40"), &["\"Post\" is a character"]);
    assert_eq!(doubts(&corridor(&scene, "fov = 40\n[[wall]]\nmatch = { name = 'Post' }")), [""; 0]);
}
