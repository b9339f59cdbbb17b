//! Godot scenes: transforms, instances, tile maps, scripts and 3D floors.

use ghostrun_import::Options;

use crate::support::godot::*;
use crate::support::*;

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

#[test]
fn a_guard_has_the_values_and_paths_of_its_script() {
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
}

#[test]
fn scenes_that_double_at_each_level_are_refused_at_the_limit() {
    let folder = project(&[("40.tscn", CRATE)]);
    for depth in 0..40 {
        let instance =
            |name: &str| format!("[node name=\"{name}\" parent=\".\" instance=ExtResource(\"1\")]\n");
        let head = format!(
            "[gd_scene format=3]\n[ext_resource path=\"{}.tscn\" id=\"1\"]\n[node name=\"R\"]\n",
            depth + 1
        );
        write(&folder, &format!("{depth}.tscn"), &(head + &instance("A") + &instance("B")));
    }
    assert!(open(&folder, "0.tscn", &Options::default()).err().unwrap().problem().contains("limit"));
}

#[test]
fn bodies_in_3d_count_by_their_part_in_the_band() {
    let nodes = [
        block("Pillar", [0.0, 11.5, 2.0], [2.0, 3.0, 4.0]),
        block("Lintel", [0.0, 13.0, -5.0], [2.0, 1.0, 4.0]),
        block("Crate", [5.0, 10.5, 5.0], [1.0; 3]),
        marker("Guard", [3.0, 12.5, 0.0]),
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
fn another_floor_is_refused_by_name_unless_one_is_picked() {
    let text = scene_3d(
        &(block("Balcony", [0.0, 13.5, 0.0], [4.0, 1.0, 4.0]) + &marker("Guard2", [0.0, 14.0, 0.0])),
    );
    assert_refused(&[("a.tscn", &text)], &["\"Guard2\"", "another floor", "y = 14", "floor = 10"]);
    let lower = import(&[("a.tscn", &text), ("ghostrun.toml", "space.floor = 10")]);
    assert!(
        lower.level.def().guards.is_empty()
            && lower.report.full_text().contains("\"Guard2\": on another floor")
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
    let folder = project(&[("a.tscn", &scene("", "")), ("ghostrun.toml", "[start]\nspeed = 7")]);
    let speed = |skip| {
        open(&folder, "a.tscn", &options(|options| options.skip_mapping_search = skip))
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
