//! Guards, doors and floors in Godot scenes whose trees are easily misread.

use ghostrun_import::Import;
use ghostrun_world::Point;

use crate::support::godot::{block, scene, scene_3d};
use crate::support::*;

/// A scene with these nodes. Each has its path, its class, its position and any further lines of properties.
fn tree(nodes: &[(&str, &str, Point, &str)]) -> String {
    let node = |(path, class, [x, y], more): &(&str, &str, Point, &str)| {
        let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
        let shape = if *class == "CollisionShape2D" { "shape = SubResource(\"box\")" } else { "" };
        let place =
            if *class == "Timer" { String::new() } else { format!("position = Vector2({x}, {})", -y) };
        format!("[node name=\"{name}\" type=\"{class}\" parent=\"{parent}\"]\n{place}\n{shape}\n{more}\n")
    };
    let resources = r#"[ext_resource type="Script" path="res://a.gd" id="script"]
[sub_resource type="RectangleShape2D" id="box"]
[sub_resource type="Curve2D" id="line"]
_data = {"points": PackedVector2Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 100, 0)}"#;
    scene(resources, &nodes.iter().map(node).collect::<String>())
}

fn import_with(nodes: &[(&str, &str, Point, &str)], mapping: &str) -> Import {
    import(&[("a.tscn", &tree(nodes)), ("ghostrun.toml", mapping)])
}

fn stops(import: &Import, guard: usize) -> Vec<f64> {
    let guard = &import.level.def().guards[guard];
    guard.intro.iter().chain(&guard.patrol).filter_map(|it| Some(it.move_to?[0])).collect()
}

#[test]
fn neither_another_guard_nor_a_timer_is_a_waypoint() {
    let nodes = [
        ("Post", "Node2D", [0.0; 2], ""),
        ("Post/Guard", "Node2D", [1.0, 0.0], "route = NodePath(\"..\")"),
        ("Post/Guard2", "Node2D", [2.0, 0.0], ""),
        ("Post/Timer", "Timer", [0.0; 2], ""),
        ("Post/Point", "Marker2D", [30.0, 0.0], ""),
        ("Post/Point2", "Marker2D", [40.0, 0.0], ""),
    ];
    for route in [
        "{ property = 'route' }",
        "{ waypoints = 'Point' }",
        "{ waypoints = 'Post' }",
        "[{ waypoints = '{name}' }, { property = 'route' }]",
    ] {
        let import = import_with(&nodes, &format!("guard.route = {route}"));
        assert_eq!(
            (import.level.def().guards.len(), stops(&import, 0)),
            (2, vec![30.0, 40.0, 30.0]),
            "{route}"
        );
    }
}

#[test]
fn a_name_means_the_nearest_in_the_tree() {
    let room = |[room, route, guard]: [&'static str; 3], x| {
        [
            (room, "Node2D", [x, 0.0], ""),
            (route, "Path2D", [0.0; 2], "curve = SubResource(\"line\")"),
            (guard, "Node2D", [0.0; 2], "route = \"Beat\""),
        ]
    };
    let import = import_with(
        &[room(["A", "A/Beat", "A/Guard"], 0.0), room(["B", "B/Beat", "B/Guard"], 500.0)].concat(),
        "",
    );
    assert_eq!(
        (import.level.def().guards[1].id.as_str(), stops(&import, 1)),
        ("B/Guard", vec![600.0, 500.0])
    );
}

#[test]
fn a_guard_on_a_path_carries_on_from_the_current_place() {
    let path = [
        ("Path", "Path2D", [0.0; 2], "curve = SubResource(\"line\")"),
        ("Path/On", "PathFollow2D", [30.0, 0.0], "progress = 30.0"),
        ("Path/On/Guard", "Node2D", [0.0; 2], ""),
    ];
    assert_eq!(stops(&import_with(&path, ""), 0), [100.0, 0.0, 100.0, 0.0]);
    let floor = [
        ("Rug", "Polygon2D", [0.0; 2], "polygon = PackedVector2Array(0, 0, 9, 0, 0, 9)"),
        ("Rug/Guard", "Node2D", [1.0, 0.0], ""),
    ];
    assert_eq!(stops(&import_with(&floor, ""), 0), [0.0; 0]);
}

#[test]
fn a_door_has_all_its_leaves_but_not_what_is_ignored() {
    let leaf = |path, x| (path, "CollisionShape2D", [x, 0.0], "");
    let nodes = [
        ("Door", "StaticBody2D", [0.0; 2], ""),
        leaf("Door/Left", -10.0),
        leaf("Door/Right", 10.0),
        leaf("Door/Sign", 50.0),
    ];
    assert_eq!(
        import_with(&nodes, "ignore.match.name = 'Sign'\n[door]").level.def().doors[0].area.rect,
        Some([-20.0, -10.0, 20.0, 10.0])
    );
}

#[test]
fn what_an_entity_holds_is_not_lost_in_silence() {
    let holder = tree(&[("Enemy", "Node2D", [0.0; 2], ""), ("Enemy/Guard", "Node2D", [300.0, 0.0], "")]);
    assert_refused(&[("a.tscn", &holder)], &["\"Enemy\" holds \"Guard\""]);
    let room = [
        ("Exit/Rock", "StaticBody2D", [300.0, 0.0], ""),
        ("Exit/Rock/CollisionShape2D", "CollisionShape2D", [0.0; 2], ""),
    ];
    assert_warns(&import_with(&room, ""), &["\"Rock\"", "part of goal \"Exit\""]);
}

#[test]
fn a_body_stays_a_wall_when_it_is_also_a_screen_or_within_the_bounds() {
    let nodes = [
        ("Yard", "Node2D", [0.0; 2], ""),
        ("Yard/Rock", "StaticBody2D", [-200.0, -25.0], "collision_layer = 3\nscale = Vector2(3, 0.5)"),
        ("Yard/Rock/Shape", "CollisionShape2D", [0.0; 2], ""),
        ("Yard/Lawn", "Polygon2D", [0.0; 2], "polygon = PackedVector2Array(-300, -99, 0, 99, 0, -99)"),
    ];
    for mapping in ["screen.match.physics_layer = 2", "bounds.match.name = 'Yard'"] {
        assert_eq!(import_with(&nodes, mapping).level.def().walls.len(), 1, "{mapping}");
    }
}

#[test]
fn a_layer_that_is_switched_off_keeps_its_children() {
    let import = import_with(
        &[("Map", "TileMapLayer", [0.0; 2], "enabled = false"), ("Map/Guard", "Node2D", [0.0; 2], "")],
        "units.zero = 'down'",
    );
    assert!(
        import.report.full_text().contains("facing = 270, as it is not turned"),
        "{}",
        import.report.full_text()
    );
}

#[test]
fn a_scripts_defaults_are_read_or_said_to_be_code() {
    let script = "extends \"base.gd\"\n@export var facing := Vector2.LEFT\n@export var route: Array[Vector2] = [\n  Vector2.ZERO,\n  Vector2(9, 0),\n]\n@export var fov = randf() * 30\n";
    let text = tree(&[("Guard", "Node2D", [0.0; 2], "script = ExtResource(\"script\")")]);
    let mapping = "[guard]\nspeed.property = 'PACE'\nrange.property = 'sight'";
    let import = import(&[
        ("a.tscn", &text),
        ("a.gd", script),
        ("base.gd", "extends \"a.gd\"\nconst PACE = 7.0"),
        ("ghostrun.toml", mapping),
    ]);
    let guard = &import.level.def().guards[0];
    assert_eq!((guard.facing, guard.speed, stops(&import, 0)), (180.0, 7.0, vec![9.0, 0.0]));
    assert_warns(&import, &["\"Guard\"", "\"randf() * 30\""]);
    assert_warns(&import, &["\"Guard\"", "\"sight\"", "not there"]);
}

#[test]
fn a_child_goes_to_its_index_among_those_of_an_instance() {
    let point = |name: &str, parent: &str, x: u32| {
        format!("[node name=\"{name}\" type=\"Marker2D\" parent={parent}]\nposition = Vector2({x}, 0)\n")
    };
    let route = format!(
        "[gd_scene format=3]\n[node name=\"R\" type=\"Node2D\"]\n{}{}",
        point("A", "\".\"", 1),
        point("C", "\".\"", 3)
    );
    let nodes = format!(
        "[node name=\"Guard\" parent=\".\" instance=ExtResource(\"crate\")]\n{}",
        point("B", "\"Guard\" index=\"1\"", 2)
    );
    let import = import(&[
        ("a.tscn", &scene("", &nodes)),
        ("props/crate.tscn", &route),
        ("ghostrun.toml", "guard.route = 'children'"),
    ]);
    assert_eq!(stops(&import, 0), [1.0, 2.0, 3.0, 2.0, 1.0]);
}

#[test]
fn a_ramp_that_leads_down_is_no_floor_and_csg_with_no_collision_is_no_wall() {
    let ramp = block("Ramp", [14.0, 6.0, 0.0], [7.0, 0.125, 3.0])
        .replace("7, 0, 0, 0, 0.125", "8, 0.07, 0, -8, 0.07");
    let look = "[node name=\"Look\" type=\"CSGBox3D\" parent=\"Floor\"]\nsize = Vector3(0.1, 9, 0.1)\n";
    let def = level(&[("a.tscn", &scene_3d(&(ramp + look)))]);
    assert!(covers(&def.fences, [12.0, 0.0]) && !covers(&def.fences, [10.2, 0.0]) && def.walls.is_empty());
}
