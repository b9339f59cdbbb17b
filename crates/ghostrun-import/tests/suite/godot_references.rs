//! How Godot's scenes find files and nodes: by uid, by unique id, by unique name and from the project's root.

use ghostrun_import::Options;

use crate::support::godot::*;
use crate::support::*;

const INSTANCE: &str = "instance=ExtResource(\"crate\") unique_id=9";

/// A crate whose body is a child called "Renamed".
const HOLDER: &str = r#"[gd_scene format=3]
[sub_resource type="RectangleShape2D" id="Box"]
[node name="Holder" type="Node2D" unique_id=1]
[node name="Renamed" type="StaticBody2D" parent="." unique_id=2]
position = Vector2(100, 0)
[node name="Shape" type="CollisionShape2D" parent="Renamed" unique_id=3]
unique_name_in_owner = true
shape = SubResource("Box")
"#;

fn with_holder(nodes: &[String]) -> ghostrun_import::Import {
    let text = scene(
        "[sub_resource type=\"RectangleShape2D\" id=\"box\"]",
        &(node("A", INSTANCE, "") + &nodes.concat()),
    );
    import(&[("a.tscn", &text), ("props/crate.tscn", HOLDER)])
}

#[test]
fn a_uid_wins_over_a_stale_path() {
    let text = scene("", &node("Box", INSTANCE, ""));
    let moved = CRATE.replace("format=3", "format=3 uid=\"uid://b\"");
    let stranger = CRATE.replace("500, 500", "0, 0");
    let expected = [490.0, -510.0, 530.0, -490.0];
    assert_spans(&level(&[("a.tscn", &text), ("new/box.tscn", &moved)]).walls, expected);
    assert_spans(
        &level(&[("a.tscn", &text), ("new/box.tscn", &moved), ("props/crate.tscn", &stranger)]).walls,
        expected,
    );
    // Of two copies with one uid, the one at the path counts.
    let copy = moved.replace("500, 500", "0, 0");
    assert_spans(
        &level(&[("a.tscn", &text), ("z.tscn", &copy), ("props/crate.tscn", &moved)]).walls,
        expected,
    );
    let model = [("a.tscn", &*text), ("box.glb", ""), ("box.glb.import", "[remap]\nuid=\"uid://b\"\n")];
    assert_refused(&model, &["\"Box\"", "not text"]);
}

#[test]
fn a_moved_script_is_found_by_its_uid_file() {
    let resources = "[ext_resource type=\"Script\" uid=\"uid://s\" path=\"res://old.gd\" id=\"s\"]";
    let text = scene(resources, &node("Ann", "Node2D", "script = ExtResource(\"s\")"));
    let files =
        [("a.tscn", &*text), ("ai/guard.gd", "@export var range = 400"), ("ai/guard.gd.uid", "uid://s\r\n")];
    assert_eq!(level(&files).guards[0].range, 400.0);
}

#[test]
fn the_projects_root_may_be_above_a_submodule_or_a_link() {
    let text = scene("", &node("Box", INSTANCE, ""));
    let files = [
        ("game/maps/a.tscn", &*text),
        ("game/maps/.git", ""),
        ("game/project.godot", ""),
        ("game/props/crate.tscn", CRATE),
    ];
    assert_eq!(level(&files).walls.len(), 1);
    #[cfg(unix)]
    {
        let (folder, outside) = (project(&files), project(&[("a.tscn", &text)]));
        std::os::unix::fs::symlink(outside.path(), folder.path().join("game/linked")).unwrap();
        let import = open(&folder, "game/linked/a.tscn", &Options::default()).unwrap();
        assert_eq!(import.level.def().walls.len(), 1);
    }
}

#[test]
fn a_renamed_node_is_found_by_its_unique_id() {
    let moved = with_holder(&[node("A/Old", "unique_id=2", "position = Vector2(300, 0)")]);
    assert_spans(&moved.level.def().walls, [290.0, -10.0, 310.0, 10.0]);
    let heading = "type=\"CollisionShape2D\" parent_id_path=PackedInt32Array(9, 2)";
    let added = with_holder(&[node(
        "A/Old/More",
        heading,
        "position = Vector2(50, 0)\nshape = SubResource(\"box\")",
    )]);
    assert_spans(&added.level.def().walls, [90.0, -10.0, 160.0, 10.0]);
}

#[test]
fn what_is_under_a_vanished_parent_loses_its_body() {
    let shape = "shape = SubResource(\"box\")";
    let import = with_holder(&[
        node("A/Gone/Shape", "", shape),
        node("A/Gone/Extra", "CollisionShape2D", shape),
        node("A/Gone/Rock", "StaticBody2D", ""),
        node("A/Gone/Rock/Shape", "CollisionShape2D", shape),
        node("A/Guard", "", "position = Vector2(1, 1)"),
    ]);
    assert_eq!((import.level.def().walls.len(), import.level.def().guards.len()), (1, 0));
}

#[test]
fn a_unique_name_belongs_to_the_scene_that_declares_it() {
    let import = with_holder(&[
        node("A/Post", "Marker2D", "unique_name_in_owner = true\nposition = Vector2(0, 40)"),
        node("Guard", "Node2D", "route = [NodePath(\"%Post\"), NodePath(\"../A/%Shape\")]"),
    ]);
    let stops: Vec<_> = import.level.def().guards[0].patrol.iter().filter_map(|step| step.move_to).collect();
    assert_eq!(stops, [[100.0, 0.0], [0.0, -40.0]]);
}

#[test]
fn an_override_replaces_a_list_or_a_resource_whole() {
    let map = "[ext_resource type=\"TileSet\" path=\"res://tiles.tres\" id=\"set\"]\n[sub_resource type=\"Resource\" id=\"r\"]\nsight = 5";
    let nodes = node(
        "Map",
        "TileMap",
        "tile_set = ExtResource(\"set\")\nlayer_0/tile_data = PackedInt32Array(0, 3, 0, 1, 3, 0)",
    ) + &node("Guard", "Node2D", "position = Vector2(0, 99)\nstats = SubResource(\"r\")");
    let heir = format!(
        "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"base.tscn\" id=\"1\"]\n[sub_resource type=\"Resource\" id=\"r\"]\n[node name=\"Level\" instance=ExtResource(\"1\")]\n{}{}",
        node("Map", "", "layer_0/tile_data = PackedInt32Array(1, 3, 0)"),
        node("Guard", "", "stats = SubResource(\"r\")")
    );
    let mapping = "guard.range = { property = 'stats.sight', default = 70 }";
    let def = level(&[
        ("a.tscn", &heir),
        ("base.tscn", &scene(map, &nodes)),
        ("tiles.tres", TILES),
        ("ghostrun.toml", mapping),
    ]);
    assert_spans(&def.walls, [16.0, -16.0, 32.0, 0.0]);
    assert_eq!(def.guards[0].range, 70.0);
}

#[test]
fn a_placeholder_is_left_out_with_a_doubt() {
    let import = with_holder(&[node(
        "Later",
        "instance_placeholder=\"res://props/crate.tscn\"",
        "position = Vector2(0, 90)",
    )]);
    assert_eq!(import.level.def().walls.len(), 1);
    assert_caveats(&import, &["\"Later\" is a placeholder"]);
}

/// A 3D scene with an instance of `house.gltf` at `path`, after the nodes `before`.
fn with_a_model(before: &str, path: &str, after: &str) -> String {
    let nodes = before.to_owned() + &node(path, "instance=ExtResource(\"model\")", "") + after;
    let model = "[ext_resource type=\"PackedScene\" path=\"res://house.gltf\" id=\"model\"]\n[sub_resource";
    scene_3d(&nodes).replacen("[sub_resource", model, 1)
}

#[test]
fn a_model_is_refused_only_if_it_brings_collision() {
    let gltf = |name: &str| format!(r#"{{"nodes": [{{"name": "{name}"}}]}}"#);
    let alone = with_a_model("", "House", "");
    let in_a_body = with_a_model(&node("Yard", "StaticBody3D", ""), "Yard/House", "");
    for text in [&alone, &in_a_body] {
        assert_eq!(level(&[("a.tscn", text), ("house.gltf", &gltf("Protocol"))]).walls, []);
        for name in ["Wall-col", "Wall_convcolonly.001", "Wall$col Left", "Wall.col"] {
            assert_refused(&[("a.tscn", text), ("house.gltf", &gltf(name))], &["\"House\"", "has collision"]);
        }
        let settings = ("house.gltf.import", "\"generate/physics\": true");
        assert_refused(&[("a.tscn", text), ("house.gltf", &gltf("Wall")), settings], &["has collision"]);
    }
    let scripted = ("house.gltf.import", "import_script/path=\"res://solidify.gd\"\r\n");
    assert_refused(&[("a.tscn", &alone), ("house.gltf", &gltf("Wall")), scripted], &["not text"]);
    let binary = format!("glTF\x02\0\0\0\0\0\0\0\x40\0\0\0JSON{:64}more", gltf("Wall-col"));
    assert_refused(
        &[("a.tscn", &alone.replace(".gltf", ".glb")), ("house.glb", &binary)],
        &["has collision"],
    );
}

#[test]
fn a_body_is_read_below_a_models_root_but_not_below_its_inner_nodes() {
    let with_a_body = |path: &str| {
        let shape = node(&format!("{path}/Shape"), "CollisionShape3D", "shape = SubResource(\"box\")");
        with_a_model("", "House", &(node(path, "StaticBody3D", "position = Vector3(0, 11, 0)") + &shape))
    };
    let walls = level(&[("a.tscn", &with_a_body("House/Body")), ("house.gltf", "{}")]).walls;
    assert_spans(&walls, [-0.5, -0.5, 0.5, 0.5]);
    assert_refused(
        &[("a.tscn", &with_a_body("House/Wall/Body")), ("house.gltf", "{}")],
        &["places cannot be read"],
    );
}

#[test]
fn a_missing_scene_matters_in_a_world_that_a_control_shows() {
    let screen = node("Screen", "SubViewportContainer", "") + &node("Screen/View", "SubViewport", "");
    let lost = screen + &node("Screen/View/Box", "instance=ExtResource(\"crate\")", "");
    assert_eq!(level(&[("a.tscn", &scene("", &lost))]).walls, []);
    let world = lost + &node("Screen/View/Rock", "StaticBody2D", "");
    assert_refused(&[("a.tscn", &scene("", &world))], &["\"Box\"", "is missing"]);
}
