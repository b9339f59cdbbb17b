use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::*;

pub const CRATE: &str = r#"[gd_scene format=3]
[sub_resource type="RectangleShape2D" id="Box"]
size = Vector2(40, 20)
[node name="Crate" type="StaticBody2D"]
position = Vector2(500, 500)
[node name="Shape" type="CollisionShape2D" parent="."]
position = Vector2(10, 0)
shape = SubResource("Box")
"#;

/// Its root has a start at (-200, 0) and a goal at (-200, 50).
pub fn scene(resources: &str, nodes: &str) -> String {
    format!(
        r#"[gd_scene load_steps=2 format=4 uid="uid://a"]
; A comment.
[ext_resource type="Texture2D" path="res://lost.png" id="picture"]
[ext_resource type="PackedScene" uid="uid://b" path="res://props/crate.tscn" id="crate"]
{resources}
[node name="Level" type="Node2D"]
odd = {{"a": [1e-05, -inf, &"b"], "c": Array[int]([1]), "text": "two
lines \"[quoted]\""}}
[node name="Player" type="Marker2D" parent="."]
position = Vector2(-200, 0)
[node name="Exit" type="Marker2D" parent="."]
position = Vector2(-200, 50)
{nodes}"#
    )
}

#[test]
fn transforms_add_up_and_an_instance_goes_over_what_it_inherits() {
    let heir = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="crate.tscn" id="1"]
[node name="Heir" instance=ExtResource("1")]
scale = Vector2(2, 1)
[node name="Shape" parent="." index="0"]
position = Vector2(30, 0)"#;
    let nodes = r#"[node name="Room" type="Node2D" parent="."]
position = Vector2(100, 0)
rotation = 1.5707964
[node name="A" parent="Room" instance=ExtResource("crate")]
position = Vector2(50, 0)
[node name="B" parent="." instance=ExtResource("heir")]
position = Vector2(0, -100)
[node name="Plain" type="Node" parent="Room"]
[node name="C" parent="Room/Plain" instance=ExtResource("crate")]
[node name="D" parent="." instance=ExtResource("crate")]
[node name="Shape" parent="D"]
disabled = true"#;
    let text = scene(r#"[ext_resource type="PackedScene" path="res://props/heir.tscn" id="heir"]"#, nodes);
    let mapping = "wall.match.prefab = 'crate'";
    let def = level(&[
        ("levels/a.tscn", &text),
        ("props/crate.tscn", CRATE),
        ("props/heir.tscn", heir),
        ("project.godot", ""),
        ("ghostrun.toml", mapping),
    ]);
    let walls: Vec<_> = def.walls.iter().map(|it| it.rect.unwrap()).collect();
    assert_eq!(
        walls,
        [[90.0, -80.0, 110.0, -40.0], [20.0, 90.0, 100.0, 110.0], [490.0, -510.0, 530.0, -490.0]]
    );
    assert_eq!(def.goal.at, [-200.0, -50.0]);
    assert_eq!(named(&def.walls, "A").len(), 1);
}

pub const TILES: &str = r#"[gd_resource type="TileSet" format=3]
[ext_resource type="PackedScene" path="res://props/crate.tscn" id="crate"]
[sub_resource type="TileSetAtlasSource" id="Atlas"]
0:0/0 = 0
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)
1:0/0 = 0
1:0/0/physics_layer_1/polygon_0/points = PackedVector2Array(-8, -8, 0, -8, 0, -4, -8, -4)
2:0/0 = 0
2:0/0/custom_data_0 = true
[sub_resource type="TileSetScenesCollectionSource" id="Scenes"]
scenes/1/scene = ExtResource("crate")
[resource]
physics_layer_0/collision_layer = 1
physics_layer_1/collision_layer = 8
custom_data_layer_0/name = "leafy"
sources/3 = SubResource("Atlas")
sources/4 = SubResource("Scenes")"#;

pub fn tile_scene(class: &str, data: &str) -> String {
    let node = format!(
        "[node name=\"Map\" type=\"{class}\" parent=\".\"]\nposition = Vector2(100, 0)\ntile_set = ExtResource(\"set\")\n{data}"
    );
    scene(r#"[ext_resource type="TileSet" path="res://tiles.tres" id="set"]"#, &node)
}

/// Two whole tiles, a bar that is transposed and mirrored, a tile with custom data, and a scene.
pub fn tile_data() -> [(&'static str, String); 3] {
    let cells: [[i16; 6]; 5] = [
        [-2, -1, 3, 0, 0, 0],
        [-1, -1, 3, 0, 0, 0],
        [1, 0, 3, 1, 0, 5 << 12],
        [2, 0, 3, 2, 0, 0],
        [0, 0, 4, 0, 0, 1],
    ];
    let bytes: Vec<u8> = [0].iter().chain(cells.as_flattened()).flat_map(|it| it.to_le_bytes()).collect();
    let words: Vec<_> = bytes[2..].as_chunks().0.iter().map(|&it| i32::from_le_bytes(it)).collect();
    let call = |list: String| list.replace('[', "(").replace(']', ")");
    [
        ("TileMapLayer", format!("tile_map_data = PackedByteArray(\"{}\")", STANDARD.encode(&bytes))),
        ("TileMapLayer", format!("tile_map_data = PackedByteArray{}", call(format!("{bytes:?}")))),
        (
            "TileMap",
            format!(
                "format = 2\nlayer_0/name = \"Map\"\nlayer_0/tile_data = PackedInt32Array{}",
                call(format!("{words:?}"))
            ),
        ),
    ]
}

#[test]
fn tiles_collide_by_their_physics_layers() {
    let mapping =
        "wall.match.physics_layer = 1\nscreen.match.physics_layer = 'sight'\ncover.match.where.leafy = true";
    let settings = "[layer_names]\n2d_physics/layer_4=\"sight\"";
    for (class, data) in tile_data() {
        let text = tile_scene(class, &data);
        let def = level(&[
            ("a.tscn", &text),
            ("tiles.tres", TILES),
            ("props/crate.tscn", CRATE),
            ("project.godot", settings),
            ("ghostrun.toml", mapping),
        ]);
        assert_eq!(
            Vec::from_iter(named(&def.walls, "Map").iter().map(|it| it.rect)),
            [Some([68.0, 0.0, 100.0, 16.0])]
        );
        assert_spans(&def.screens, [128.0, -8.0, 132.0, 0.0]);
        assert_spans(&def.cover, [132.0, -16.0, 148.0, 0.0]);
        assert_spans(&named(&def.walls, "Crate"), [598.0, -518.0, 638.0, -498.0]);
    }
}

#[test]
fn areas_and_bodies_outside_the_players_mask_are_no_walls() {
    let shape = |parent: &str| {
        format!(
            "[node name=\"CollisionShape2D\" type=\"CollisionShape2D\" parent=\"{parent}\"]\nshape = SubResource(\"c\")\n"
        )
    };
    let nodes = format!(
        "{}[node name=\"Bell\" type=\"Area2D\" parent=\".\"]\n{}[node name=\"Ghost\" type=\"StaticBody2D\" parent=\".\"]\ncollision_layer = 2\n{}[node name=\"Post\" type=\"StaticBody2D\" parent=\".\"]\n{}",
        shape("Player"),
        shape("Bell"),
        shape("Ghost"),
        shape("Post")
    );
    let text = scene("[sub_resource type=\"CircleShape2D\" id=\"c\"]", &nodes).replacen(
        "Marker2D",
        "CharacterBody2D",
        1,
    );
    let def = level(&[("a.tscn", &text)]);
    assert_eq!((def.walls.len(), named(&def.walls, "Post").len(), def.player.radius), (1, 1, 10.0));
}

pub const GUARDED: [&str; 2] = [
    r#"[ext_resource type="Script" path="res://sentry.gd" id="script"]
[sub_resource type="Resource" id="stats"]
sight = 77.0
[sub_resource type="Curve2D" id="curve"]
_data = {"points": PackedVector2Array(0, 0, 0, -40, 0, 0, 0, -40, 0, 0, 100, 0)}"#,
    r#"[node name="Path" type="Path2D" parent="."]
position = Vector2(0, 10)
curve = SubResource("curve")
[node name="Follow" type="PathFollow2D" parent="Path"]
[node name="Ann" type="Node2D" parent="Path/Follow" node_paths=PackedStringArray("posts") groups=["watch"]]
script = ExtResource("script")
stats = SubResource("stats")
posts = [NodePath("../../../A"), NodePath("%B")]
pace = 20.0
[node name="Eyes" type="Area2D" parent="Path/Follow/Ann"]
[node name="Cone" type="CollisionPolygon2D" parent="Path/Follow/Ann/Eyes"]
polygon = PackedVector2Array(0, 0, 50, -20, 50, 5)
[node name="A" type="Marker2D" parent="."]
position = Vector2(5, 6)
[node name="B" type="Marker2D" parent="."]
unique_name_in_owner = true
position = Vector2(7, 8)"#,
];

#[test]
fn a_guard_has_his_scripts_values_and_his_paths() {
    let script = "class_name Watchman extends Node2D\n@export var pace: float = 99.0\n@export_range(0, 9) var angle := 0.5 # half\n";
    let guard = |more: &str| {
        let mapping = format!(
            "[units]\nangles = 'radians'\nfov = 'half'\n[guard]\nmatch.class = 'Watchman'\nspeed.property = 'pace'\n{more}"
        );
        level(&[
            ("a.tscn", &scene(GUARDED[0], GUARDED[1])),
            ("sentry.gd", script),
            ("ghostrun.toml", &mapping),
        ])
        .guards
        .remove(0)
    };
    let curved = guard("fov.property = 'angle'\nrange.property = 'stats.sight'");
    assert_near([curved.fov, curved.range, curved.speed], [1f64.to_degrees(), 77.0, 20.0]);
    assert_eq!(
        [curved.patrol[7].move_to, curved.patrol[15].move_to],
        [Some([50.0, 20.0]), Some([100.0, -10.0])]
    );
    let moves = |more| Vec::from_iter(guard(more).patrol.iter().filter_map(|it| it.move_to));
    assert_eq!(moves("straight = true"), [[100.0, -10.0], [0.0, -10.0]]);
    assert_eq!(moves("route.property = 'posts'"), [[7.0, -8.0], [5.0, -6.0]]);
    assert_eq!(
        guard("cone_from = 'Eyes'").cones[0].polygon,
        Some(vec![[0.0, 0.0], [50.0, 20.0], [50.0, -5.0]])
    );
}

#[test]
fn what_cannot_be_read_is_refused_by_name_unless_it_is_ignored() {
    let text = scene("", "[node name=\"Box\" parent=\".\" instance=ExtResource(\"crate\")]");
    assert_refused(&[("a.tscn", &text)], &["\"Box\"", "res://props/crate.tscn", "missing", "[[ignore]]"]);
    assert_eq!(level(&[("a.tscn", &text), ("ghostrun.toml", "ignore.match.name = 'Box'")]).walls, []);
    assert_refused(&[("a.tscn", &text), ("props/crate.tscn", &text)], &["cycle", "crate.tscn → crate.tscn"]);
    assert_refused(
        &[("a.tscn", &text), ("props/crate.tscn", &CRATE.replace("Rectangle", "WorldBoundary"))],
        &["WorldBoundaryShape2D"],
    );
    assert_refused(&[("a.tscn", &text.replace("format=4", "format=2"))], &["Godot 3"]);
    assert_refused(&[("a.scn", "RSRC\0\0")], &["binary", ".tscn"]);
    let tiled = tile_scene("TileMapLayer", &tile_data()[0].1);
    assert_refused(&[("a.tscn", &tiled)], &["\"Map\"", "tiles.tres", "missing"]);
    assert_refused(
        &[("a.tscn", &tiled), ("tiles.tres", &format!("{TILES}\ntile_shape = 1"))],
        &["\"Map\"", "isometric"],
    );
}

#[test]
fn scenes_that_double_at_each_level_are_refused_at_the_limit() {
    let desk = project(&[("40.tscn", CRATE)]);
    for depth in 0..40 {
        let instance =
            |name: &str| format!("[node name=\"{name}\" parent=\".\" instance=ExtResource(\"1\")]\n");
        let head = format!(
            "[gd_scene format=3]\n[ext_resource path=\"{}.tscn\" id=\"1\"]\n[node name=\"R\"]\n",
            depth + 1
        );
        desk.write(&format!("{depth}.tscn"), head + &instance("A") + &instance("B"));
    }
    assert!(open(&desk, "0.tscn", &Options::default()).err().unwrap().problem().contains("limit"));
}

/// Its floor is 20 × 20 and at y = 10.
pub fn scene_3d(nodes: &str) -> String {
    let floor = block("Floor", [0.0, 9.5, 0.0], [20.0, 1.0, 20.0]);
    let ends = spot("Player", [-8.0, 10.9, 0.0]) + &spot("Goal", [8.0, 10.0, -3.0]);
    format!(
        "[gd_scene format=3]\n[sub_resource type=\"BoxShape3D\" id=\"box\"]\n[node name=\"Level\" type=\"Node3D\"]\n{floor}{ends}{nodes}"
    )
}

fn spot(name: &str, [x, y, z]: [f64; 3]) -> String {
    format!(
        "[node name=\"{name}\" type=\"Marker3D\" parent=\".\"]\ntransform = Transform3D(0, 0, 1, 0, 1, 0, -1, 0, 0, {x}, {y}, {z})\n"
    )
}

pub fn block(name: &str, [x, y, z]: [f64; 3], [width, height, depth]: [f64; 3]) -> String {
    format!(
        "[node name=\"{name}\" type=\"StaticBody3D\" parent=\".\"]\ntransform = Transform3D({width}, 0, 0, 0, {height}, 0, 0, 0, {depth}, {x}, {y}, {z})
[node name=\"CollisionShape3D\" type=\"CollisionShape3D\" parent=\"{name}\"]\nshape = SubResource(\"box\")\n"
    )
}

#[test]
fn bodies_in_3d_count_by_their_part_in_the_band() {
    let nodes = [
        block("Pillar", [0.0, 11.5, 2.0], [2.0, 3.0, 4.0]),
        block("Lintel", [0.0, 13.0, -5.0], [2.0, 1.0, 4.0]),
        block("Crate", [5.0, 10.5, 5.0], [1.0; 3]),
        spot("Guard", [3.0, 12.5, 0.0]),
    ];
    let text = scene_3d(&nodes.concat());
    let import = import(&[("a.tscn", &text)]);
    let def = import.level.def();
    assert_eq!(
        Vec::from_iter(def.walls.iter().map(|it| it.rect.unwrap())),
        [[-1.0, -4.0, 1.0, 0.0], [4.5, -5.5, 5.5, -4.5]]
    );
    assert_eq!((def.goal.at, def.guards[0].facing), ([8.0, 3.0], 180.0));
    assert!(covers(&def.fences, [10.5, 0.0]) && !covers(&def.fences, [9.9, 0.0]));
    assert_warns(&import, &["\"Crate\"", "low"]);
    let mapping = "wall = { match.solid = true, band = [1.5, 1.7] }\nfence.match.solid = true";
    let def = level(&[("a.tscn", &text), ("ghostrun.toml", mapping)]);
    assert_eq!((named(&def.walls, "Crate").len(), named(&def.fences, "Crate").len()), (0, 1));
}

#[test]
fn another_storey_is_refused_by_name_unless_one_is_picked() {
    let text =
        scene_3d(&(block("Balcony", [0.0, 13.5, 0.0], [4.0, 1.0, 4.0]) + &spot("Guard2", [0.0, 14.0, 0.0])));
    assert_refused(&[("a.tscn", &text)], &["\"Guard2\"", "another storey", "y = 14", "floor = 10"]);
    let lower = import(&[("a.tscn", &text), ("ghostrun.toml", "space.floor = 10")]);
    assert!(
        lower.level.def().guards.is_empty()
            && lower.report.full_text().contains("\"Guard2\": on another storey")
    );
}

#[test]
fn a_scene_of_the_add_ons_nodes_is_left_to_the_add_on() {
    let level = scene(
        r#"[ext_resource type="Script" path="level.gd" id="level"]"#,
        "[node name=\"Stealth\" type=\"Node\" parent=\".\"]\nscript = ExtResource(\"level\")",
    );
    let files = [("a.tscn", &*level), ("level.gd", "@tool\nclass_name GhostrunLevel\nextends Node\n")];
    assert_refused(&files, &["add-on", "command.gd"]);
}

#[test]
fn a_scene_that_stands_alone_ignores_the_mapping_beside_it() {
    let desk = project(&[("a.tscn", &scene("", "")), ("ghostrun.toml", "[start]\nspeed = 7")]);
    let speed = |skip| {
        open(&desk, "a.tscn", &options(|options| options.skip_mapping_search = skip))
            .unwrap()
            .level
            .def()
            .player
            .speed
    };
    assert_eq!([speed(false), speed(true)], [7.0, 32.0]);
}

#[test]
fn a_shape_has_the_values_of_its_area() {
    let nodes = r#"[node name="Locker" type="Area2D" parent="." groups=["hiding_spots"]]
metadata/capacity = 2
[node name="CollisionShape2D" type="CollisionShape2D" parent="Locker"]
shape = SubResource("Box")"#;
    let level = level(&[("a.tscn", &scene(r#"[sub_resource type="RectangleShape2D" id="Box"]"#, nodes))]);
    assert_eq!(level.hiding_spots[0].capacity, Some(2));
}
