//! What `capture` makes of a running scene.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Game, assert_says, files_in};

/// Lines for `shelves.gd` that make a wall which is no node.
const SERVER_WALL: &str = "\tvar body := PhysicsServer2D.body_create()
\tvar shape := PhysicsServer2D.rectangle_shape_create()
\tPhysicsServer2D.shape_set_data(shape, Vector2(5, 6))
\tPhysicsServer2D.body_set_mode(body, PhysicsServer2D.BODY_MODE_STATIC)
\tPhysicsServer2D.body_add_shape(body, shape, Transform2D(0.0, Vector2(100, 200)))
\tPhysicsServer2D.body_set_space(body, get_world_2d().space)
";

/// The names in the doubts of a JSON result.
fn doubted(result: &serde_json::Value) -> Vec<&str> {
    let doubts = result["doubts"].as_array().unwrap().iter();
    let names =
        doubts.flat_map(|doubt| [&doubt["name"]].into_iter().chain(doubt["others"].as_array().unwrap()));
    names.map(|name| name.as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs Godot"]
fn a_capture_has_what_scripts_build_and_changes_none_of_the_users_files() {
    let game = Game::new();
    game.append(
        "progress.gd",
        "\tFileAccess.open(\"res://scores.txt\", FileAccess.WRITE).store_string(\"0\")\n",
    );
    let before = files_in(&game.0.path().join("game"));
    assert_eq!(game.capture()["doubts"], json!([]));
    assert_eq!(files_in(&game.0.path().join("game")), before);
    assert!(!game.0.path().join("game/.godot").exists() && !game.0.path().join("saves").exists());

    let level = game.level();
    let def = level.def();
    assert_eq!((def.walls.len(), def.player.speed, def.player.radius), (7, 160.0, 8.0));
    assert_eq!(
        Vec::from_iter(def.guards.iter().map(|guard| (guard.fov, guard.range))),
        [(70.0, 130.0), (70.0, 156.0)]
    );
    // Ann walks 240 in 206 frames and looks round for 121, each way. She is the same a hundred laps later.
    let lap = 2.0 * (206.0 + 121.0) / 60.0;
    let rows = [0.0, 100.0 * lap].map(|start| {
        [(0.0, 60.0), (2.0, 200.0), (4.0, 300.0), (9.5, 60.0)]
            .map(|(time, y)| format!("Ann,{},215,{y}\n", start + time))
            .concat()
    });
    game.0.write("trace.csv", format!("guard,t,x,y\n{}", rows.concat()));
    assert_says(&game.0.run("drift level.json trace.csv --tolerance 3"), 0, &["Ann"]);
    assert_says(&game.0.run("solve level.json"), 0, &["Solved"]);
}

#[test]
#[ignore = "needs Godot"]
fn an_edit_to_the_project_reaches_the_next_capture() {
    let game = Game::new();
    game.capture();
    game.edit("guard.gd", "130.0", "100.0");
    game.capture();
    assert_eq!(game.level().def().guards[0].range, 100.0);
}

#[test]
#[ignore = "needs Godot"]
fn shapes_are_those_that_physics_has() {
    let game = Game::new();
    game.append(
        "shelves.gd",
        "\tget_child(4).get_child(0).disabled = true
\tget_child(5).process_mode = Node.PROCESS_MODE_DISABLED\n",
    );
    game.append("shelves.gd", SERVER_WALL);
    game.capture();
    let level = game.level();
    let rects = Vec::from_iter(level.def().walls.iter().filter_map(|wall| wall.rect));
    assert!(rects.len() == 6 && rects.contains(&[95.0, -206.0, 105.0, -194.0]), "{rects:?}");
}

#[test]
#[ignore = "needs Godot"]
fn what_a_level_cannot_hold_is_a_doubt() {
    let game = Game::new();
    game.append(
        "shelves.gd",
        "\tawait get_tree().create_timer(9.0).timeout\n\tget_child(4).position.x += 30\n",
    );
    game.edit(
        "guard.gd",
        "\t\t_next = 1 - _next\n",
        "\t\t_next = 1 - _next\n\t\tview_range += alertness - 1.0\n",
    );
    game.append("progress.gd", "\tEngine.time_scale = 2\n");
    game.append("ghostrun.toml", "[laser]\nmatch = { name = \"Beam\" }\n");
    game.append("shelves.gd", "\t$\"../Beam\".rotation = 1\n");
    game.append(
        "storeroom.tscn",
        "[node name=\"Beam\" type=\"Line2D\" parent=\".\"]\npoints = PackedVector2Array(20, 200, 90, 200)\n",
    );
    game.append("progress.gd", "\tget_node_or_null(\"Nothing\").free()\n");
    let result = game.capture();
    let mut names = doubted(&result);
    names.sort_unstable();
    assert_eq!(names, ["Beam", "Bob", "Shelves/Shelf5", "progress.gd", "time_scale"]);
    assert_says(&game.0.run("check level.json"), 1, &["Shelf5"]);
}

#[test]
#[ignore = "needs Godot"]
fn a_3d_scene_is_captured_with_its_cut_shapes() {
    let game = Game::new();
    game.0
        .write("game/ghostrun.toml", "start.speed = 2\nguard.fov = 60\nguard.range = 2\nunits.zero = \"up\"");
    game.0.write("game/spin.gd", "extends Node3D\nfunc _process(delta):\n\trotate_y(delta)\n");
    let node = |name: &str, class: &str, parent: &str, rest: &str| {
        format!("[node name=\"{name}\" type=\"{class}\" parent=\"{parent}\"]\n{rest}\n")
    };
    let scene = [
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://spin.gd\" id=\"1\"]\n".into(),
        "[node name=\"Level\" type=\"Node3D\"]\n".into(),
        node(
            "Floor",
            "CSGBox3D",
            ".",
            "position = Vector3(0, -0.5, 0)\nsize = Vector3(20, 1, 10)\nuse_collision = true",
        ),
        node(
            "Divider",
            "CSGBox3D",
            ".",
            "position = Vector3(0, 1.5, 0)\nsize = Vector3(1, 3, 12)\nuse_collision = true",
        ),
        node(
            "Doorway",
            "CSGBox3D",
            "Divider",
            "position = Vector3(0, -0.5, 3)\noperation = 2\nsize = Vector3(2, 2.2, 1.5)",
        ),
        node("Player", "Node3D", ".", "position = Vector3(-8, 0, 0)"),
        node("Goal", "Node3D", ".", "position = Vector3(8, 0, 0)"),
        node("Guard", "Node3D", ".", "position = Vector3(4, 0, -2)\nscript = ExtResource(\"1\")"),
    ];
    game.0.write(super::SCENE, scene.concat());
    assert_eq!(game.capture()["doubts"], json!([]));
    assert_says(&game.0.run("solve level.json"), 0, &["Solved"]);
    // Godot turns counter-clockwise about y, as seen from above.
    game.0.write("trace.csv", "t,x,z,facing\n0,4,-2,0\n100,4,-2,5729.6");
    assert!(
        game.0.run("drift level.json trace.csv --json").json()[0]["facing"]["most"].as_f64().unwrap() < 5.0
    );
    game.edit("storeroom.tscn", "operation = 2", "operation = 0");
    game.capture();
    assert_says(&game.0.run("solve level.json"), 1, &["Impossible"]);
}

#[test]
#[ignore = "needs Godot"]
fn a_grid_map_that_a_script_fills_is_captured() {
    let game = Game::new();
    game.0.write("game/ghostrun.toml", "start.speed = 2\nspace.floor = 0\naccept.ignored_guard = true");
    game.0.write(
        "game/grid.gd",
        "extends GridMap
func _ready():
\tmesh_library = MeshLibrary.new()
\tmesh_library.create_item(0)
\tvar box := BoxShape3D.new()
\tbox.size = Vector3(2, 2, 0.5)
\tmesh_library.set_item_shapes(0, [box, Transform3D(Basis(), Vector3(0, 0, 0.75))])
\tset_cell_item(Vector3i(1, 0, 2), 0, get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2)))
",
    );
    game.0.write(
        super::SCENE,
        r#"[gd_scene format=3]
[ext_resource type="Script" path="res://grid.gd" id="1"]
[node name="Level" type="Node3D"]
[node name="Grid" type="GridMap" parent="."]
script = ExtResource("1")
[node name="Player" type="Node3D" parent="."]
[node name="Goal" type="Node3D" parent="."]
position = Vector3(8, 0, 0)
"#,
    );
    game.capture();
    assert_eq!(
        Vec::from_iter(game.level().def().walls.iter().map(|wall| wall.rect)),
        [Some([3.5, -6.0, 4.0, -4.0])]
    );
}

#[test]
#[ignore = "needs Godot"]
fn a_mapping_can_be_drafted_from_values_that_only_the_running_game_has() {
    assert_says(&Game::new().run("capture", "--suggest"), 0, &["walk_speed", "view_range"]);
}

#[test]
#[ignore = "needs Godot"]
fn a_guard_whom_a_recording_cannot_show_is_a_doubt() {
    let game = Game::new();
    let player = "$\"../Player\".position";
    let behaviours = [
        ("Clock", "rotation = Time.get_ticks_msec() * 1e-12".into()),
        ("Culled", format!("rotation += delta if position.distance_to({player}) < 999 else 0.0")),
        ("Head", "rotation = time; cone.rotation = sin(time)".into()),
        (
            "Late",
            "if name == \"Late\" and time > 3 and time < 3 + delta: add_sibling(duplicate(), true)".into(),
        ),
        ("Loose", "cone.position.x = 50 * sin(time)".into()),
        ("Plain", "rotation = time".into()),
        ("Sleeper", "process_mode = PROCESS_MODE_DISABLED".into()),
        ("Starer", format!("look_at({player})")),
        ("Variable", "look_direction = Vector2.from_angle(time)".into()),
    ];
    for (name, code) in &behaviours {
        let script = format!(
            "extends Node2D\nvar view_angle := 60\nvar view_range := 50\nvar time := 0.0\nvar look_direction := Vector2.UP
var cone := Area2D.new()\nfunc _ready(): add_child(cone)\nfunc _process(delta):\n\ttime += delta\n\t{code}\n"
        );
        game.0.write(&format!("game/{name}.gd"), script);
        let resource =
            format!("[ext_resource type=\"Script\" path=\"res://{name}.gd\" id=\"{name}\"]\n[sub_resource");
        game.edit("storeroom.tscn", "[sub_resource", &resource);
        let node = format!("[node name=\"{name}\" type=\"Node2D\" parent=\".\" groups=[\"guards\"]]");
        game.append(
            "storeroom.tscn",
            &format!("{node}\nposition = Vector2(400, 40)\nscript = ExtResource(\"{name}\")\n"),
        );
    }
    let result = game.capture();
    let names = Vec::from_iter(BTreeSet::from_iter(doubted(&result)));
    assert_eq!(names, ["Clock", "Culled", "Head", "Late2", "Loose", "Sleeper", "Starer", "Variable"]);
}

#[test]
#[ignore = "needs Godot"]
fn a_mirrored_cone_is_a_doubt_unless_a_half_turn_does_the_same() {
    let game = Game::new();
    game.edit(
        "ghostrun.toml",
        "fov = { property = \"view_angle\" }\nrange = { property = \"view_range\" }",
        "cone_from = \"Cone\"",
    );
    game.0.write(
        "game/guard.gd",
        "extends Node2D\nvar time := 0.0\nfunc _process(delta):\n\ttime += delta\n\t$Cone.scale.x = 1 if fmod(time, 4) < 2 else -1\n",
    );
    for (guard, corners) in [("Ann", "90, -30, 90, 30"), ("Bob", "90, 10, 90, 60")] {
        let node = format!("[node name=\"Cone\" type=\"Polygon2D\" parent=\"{guard}\"]");
        game.append("storeroom.tscn", &format!("{node}\npolygon = PackedVector2Array(0, 0, {corners})\n"));
    }
    assert_eq!(doubted(&game.capture()), ["Bob"]);
}

#[test]
#[ignore = "needs Godot"]
fn a_sub_viewport_and_another_physics_rate_change_nothing() {
    let game = Game::new();
    game.append("project.godot", "[physics]\ncommon/physics_ticks_per_second=120\n");
    game.edit("guard.gd", "_physics_process", "_process");
    game.edit("storeroom.tscn", "[node name=\"Shelves\" type=\"Node2D\" parent=\".\"]", "[node name=\"View\" type=\"SubViewport\" parent=\".\"]\n[node name=\"Shelves\" type=\"Node2D\" parent=\"View\"]");
    game.append("shelves.gd", SERVER_WALL);
    game.capture();
    let level = game.level();
    assert_eq!((level.def().walls.len(), level.def().guards[0].speed.round()), (8, 70.0));
}

#[test]
#[ignore = "needs Godot"]
fn navigation_does_not_wait_for_another_thread() {
    let game = Game::new();
    game.append("storeroom.tscn", "[node name=\"Floor\" type=\"NavigationRegion2D\" parent=\".\"]\n");
    game.append(
        "shelves.gd",
        "\tawait get_tree().create_timer(0.1).timeout
\tassert(not NavigationServer2D.map_get_use_async_iterations(get_world_2d().navigation_map))
\tassert(not NavigationServer2D.region_get_use_async_iterations($\"../Floor\".get_rid()))
",
    );
    assert_eq!(game.capture()["doubts"], json!([]));
}
