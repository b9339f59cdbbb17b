//! Drafts mappings for small games, imports each game with its draft, and checks the level.

use std::path::Path;

use ghostrun_import::{EditorFile, Import, Options};
use ghostrun_world::DoubtKind;

use crate::support::unity::{HEAD, at, component, object};
use crate::support::*;

fn draft_of(path: &Path) -> String {
    EditorFile::detect(path, &std::fs::read(path).unwrap()).unwrap().suggest_mapping(None).unwrap()
}

/// The draft for the first of `files`, and that file's import with it. No rule of the draft may match nothing.
fn drafted(files: &[(&str, &str)]) -> (String, Import) {
    let folder = project(files);
    let draft = draft_of(&folder.path().join(files[0].0));
    write(&folder, "ghostrun.toml", &draft.replace("optional = true\n", ""));
    let import =
        open(&folder, files[0].0, &Options::default()).unwrap_or_else(|error| panic!("{error}\n{draft}"));
    assert!(import.report.doubts().iter().all(|doubt| doubt.kind != DoubtKind::UnmatchedRule), "{draft}");
    (draft, import)
}

/// Drafts for a Godot scene in which Ann has the script `player`, and Bob the script `guard`. `nodes` follows Bob.
fn godot_game(player: &str, guard: &str, nodes: &str) -> (String, Import) {
    let scene = format!(
        r#"[gd_scene format=3]
[ext_resource type="Script" path="res://ann.gd" id="ann"]
[ext_resource type="Script" path="res://bob.gd" id="bob"]
[sub_resource type="CircleShape2D" id="round"]
radius = 8.0
[node name="Yard" type="Node2D"]
[node name="Round" type="Node2D" parent="."]
[node name="Start" type="Marker2D" parent="Round"]
position = Vector2(100, 200)
[node name="Corner" type="Marker2D" parent="Round"]
position = Vector2(200, 200)
[node name="End" type="Marker2D" parent="Round"]
position = Vector2(200, 300)
[node name="ExitLight" type="PointLight2D" parent="."]
[node name="WinZone" type="Area2D" parent="."]
position = Vector2(400, 0)
[node name="Shape" type="CollisionShape2D" parent="WinZone"]
shape = SubResource("round")
[node name="Ann" type="CharacterBody2D" parent="."]
position = Vector2(10, 0)
collision_mask = 3
script = ExtResource("ann")
[node name="Shape" type="CollisionShape2D" parent="Ann"]
shape = SubResource("round")
[node name="Bob" type="CharacterBody2D" parent="." node_paths=PackedStringArray("patrol")]
position = Vector2(90, 200)
script = ExtResource("bob")
patrol = NodePath("../Round")
[node name="Eyes" type="RayCast2D" parent="Bob"]
collision_mask = 5
{nodes}"#
    );
    let player = format!(
        "{player}\nfunc _process(_delta):\n\tvelocity = Input.get_vector(\"a\", \"d\", \"w\", \"s\")\n"
    );
    drafted(&[
        ("a.tscn", &scene),
        ("project.godot", "config_version=5"),
        ("ann.gd", &player),
        ("bob.gd", guard),
    ])
}

fn exported(values: &str) -> String {
    values.split(", ").map(|value| format!("@export var {value}\n")).collect()
}

#[test]
fn the_player_the_goal_and_the_guard_are_found_by_how_they_are_built() {
    let (_, import) = godot_game("", "", "");
    let def = import.level.def();
    assert_eq!((def.player.start, def.goal.at, def.guards.len()), ([10.0, 0.0], [400.0, 0.0], 1));
    assert!(def.guards[0].patrol.iter().any(|step| step.move_to == Some([200.0, -300.0])));
}

#[test]
fn values_are_chosen_by_their_words() {
    let player =
        exported("aim_speed = 20, camera_pan_speed = 90, turnSpeed = 7, walk_speed = 200, sneak_speed = 50");
    let guard = exported(
        "bullet_speed = 900, chase_speed = 80, patrol_speed = 40, chase_range = 400, view_distance = 120, \
        view_angle = 70, detection_scale = 1, time_to_detect = 0.5, investigation_wait_time = 9, wait_time = 2",
    );
    let (_, import) = godot_game(&player, &guard, "");
    let (def, guard) = (import.level.def(), &import.level.def().guards[0]);
    assert_eq!((def.player.speed, def.player.crouch_speed), (200.0, Some(50.0)));
    assert_eq!((guard.speed, guard.range, guard.fov), (40.0, 120.0, 70.0));
    assert_eq!(guard.meter.as_ref().unwrap().notice_time, 0.5);
    assert!(guard.patrol.iter().filter_map(|step| step.wait).eq([2.0; 4]));
}

#[test]
fn the_speed_without_a_key_held_is_chosen_and_its_rival_is_listed() {
    let choice = "func pace():\n\tif creeping:\n\t\treturn walk_speed\n\telse:\n\t\treturn run_speed\n";
    let (draft, import) = godot_game(&(exported("walk_speed = 100, run_speed = 250") + choice), "", "");
    assert_eq!(import.level.def().player.speed, 250.0);
    assert!(draft.contains("run_speed = 250, walk_speed = 100"), "{draft}");
}

fn is_guessed(import: &Import, name: &str) -> bool {
    import.report.doubts().iter().any(|doubt| doubt.kind == DoubtKind::Guess && doubt.name == name)
}

#[test]
fn a_choice_between_close_rivals_is_in_doubt_and_a_clear_one_is_not() {
    for (values, is_unsure) in
        [("walk_speed = 9, run_speed = 20", true), ("walk_speed = 9, aim_speed = 20", false)]
    {
        let (draft, import) = godot_game(&exported(values), "", "");
        assert_eq!(
            (import.level.def().player.speed, is_guessed(&import, "start.speed")),
            (9.0, is_unsure),
            "{draft}"
        );
    }
}

#[test]
fn deleting_the_line_that_the_help_names_settles_what_is_unsure() {
    let folder = project(&[("a.tmx", &objects(&point_object(1, "guard", "", [5.0, 5.0], "fov=40 range=2")))]);
    let mut lines = vec![
        "version = 1",
        "[unsure]",
        "vents = 'they may lead somewhere'",
        "[guard]",
        "match = { class = 'guard' }",
        "unsure.range = 'it may be 3'",
        "[door]",
        "match = { class = 'door' }",
        "optional = true",
        "unsure.key = 'this level has no door, so it is not in doubt'",
    ];
    for (name, line, left) in [("guard.range", 6, 2), ("vents", 3, 1), ("", 0, 0)] {
        write(&folder, "ghostrun.toml", &lines.join("\n"));
        let import = open(&folder, "a.tmx", &Options::default()).unwrap();
        let doubts = import.report.doubts();
        assert_eq!(doubts.len(), left, "{doubts:?}");
        if left > 0 {
            let help = format!("delete line {line} ");
            assert!(
                doubts.iter().any(|doubt| doubt.name == name && doubt.help.contains(&help)),
                "{doubts:?}"
            );
            lines.remove(line - 1);
        }
    }
}

#[test]
fn a_rate_of_turning_is_read_as_its_use_shows() {
    for (step, speed, time, is_unsure) in [
        ("rotation = rotate_toward(rotation, aim, spin_rate * delta)", Some(229.0), None, false),
        ("rotation += whole_angle * delta * spin_rate", None, Some(0.25), false),
        ("rotation = lerp_angle(rotation, aim, spin_rate * delta)", None, Some(0.25), true),
        ("rotation = lerp_angle(rotation, aim, delta)", None, None, true),
    ] {
        let (draft, import) =
            godot_game("", &format!("@export var spin_rate = 4\nfunc step():\n\t{step}\n"), "");
        let guard = &import.level.def().guards[0];
        assert_eq!((guard.turn_speed.map(f64::round), guard.turn_time), (speed, time), "{draft}");
        assert_eq!(
            is_guessed(&import, "guard.turn_time") || is_guessed(&import, "guard.turn_speed"),
            is_unsure,
            "{draft}"
        );
    }
}

#[test]
fn a_glimpse_is_allowed_only_where_it_does_no_harm() {
    for (rest, has_a_meter) in [
        ("", true),
        ("@export var sees_instantly = true", false),
        ("func glimpse():\n\tinvestigate()", false),
    ] {
        let script = format!("@export var time_to_detect = 2\n{rest}\n");
        let (draft, import) = godot_game("", &script, "");
        let meter = &import.level.def().guards[0].meter;
        assert_eq!(meter.as_ref().is_some_and(|meter| meter.notice_time > 0.0), has_a_meter, "{draft}");
    }
}

#[test]
fn a_checkpoint_is_at_its_spawn_point_and_an_unknown_device_is_in_doubt() {
    let nodes = r#"[node name="Checkpoint" type="Area2D" parent="."]
position = Vector2(300, 50)
[node name="Shape" type="CollisionShape2D" parent="Checkpoint"]
shape = SubResource("round")
[node name="Respawn" type="Marker2D" parent="Checkpoint"]
position = Vector2(0, 30)
[node name="Trap" type="Area2D" parent="."]
position = Vector2(250, 50)
[node name="Shape" type="CollisionShape2D" parent="Trap"]
shape = SubResource("round")"#;
    let (draft, import) = godot_game("", "", nodes);
    assert!(draft.contains("spawn = \"Respawn\"") && is_guessed(&import, "devices"), "{draft}");
    assert_eq!(import.level.def().intent.checkpoints.len(), 1);
}

#[test]
fn a_value_that_no_file_gives_stays_in_doubt() {
    let (draft, import) = godot_game(&exported("turn_speed = 20"), &exported("bullet_speed = 900"), "");
    assert!(
        !draft.lines().any(|line| ["speed", "fov", "range"].iter().any(|key| line.starts_with(key))),
        "{draft}"
    );
    assert!(import.report.doubts().iter().any(|doubt| doubt.kind == DoubtKind::Guess));
}

#[test]
fn an_angle_is_read_in_the_unit_that_its_value_and_its_use_show() {
    for (value, test, degrees) in [
        (60.0, "angle < fov / 2", 60.0),
        (30.0, "angle < fov", 60.0),
        (1.0, "angle < fov * 0.5", 1f64.to_degrees()),
        (5.0, "angle < deg_to_rad(fov / 2)", 5.0),
    ] {
        let guard = format!("@export var fov = {value}\nfunc sees(angle):\n\treturn {test}\n");
        assert_near([godot_game("", &guard, "").1.level.def().guards[0].fov], [degrees]);
    }
}

#[test]
fn a_script_says_how_the_route_is_walked_and_how_fast() {
    let guard = "var pace = 30\nfunc _ready():\n\tposition = points[0]\nfunc step():\n\tmove(pace)\n\
        \tindex = (index + 1) % points.size()\n";
    let (_, import) = godot_game("", guard, "");
    let guard = &import.level.def().guards[0];
    assert_eq!((guard.at, guard.speed, guard.patrol.len()), ([100.0, -200.0], 30.0, 3));
}

#[test]
fn layers_are_sorted_by_what_they_stop() {
    let body = |layer: u32| {
        format!(
            "[node name=\"Thing{layer}\" type=\"StaticBody2D\" parent=\".\"]\nposition = Vector2({layer}00, -100)
collision_layer = {layer}\n[node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Thing{layer}\"]
shape = SubResource(\"round\")\n"
        )
    };
    let (_, import) = godot_game("", "", &[1, 2, 4, 8].map(body).concat());
    let def = import.level.def();
    for (shapes, x) in [(&def.walls, 100.0), (&def.fences, 200.0), (&def.screens, 400.0)] {
        assert_spans(shapes, [x - 8.0, 92.0, x + 8.0, 108.0]);
    }
}

#[test]
fn a_shape_to_one_side_of_the_guard_is_its_cone() {
    let parts = r#"[node name="Hitbox" type="Area2D" parent="Bob"]
[node name="Shape" type="CollisionShape2D" parent="Bob/Hitbox"]
shape = SubResource("round")
[node name="Torch" type="Area2D" parent="Bob"]
[node name="Shape" type="CollisionPolygon2D" parent="Bob/Torch"]
polygon = PackedVector2Array(0, 0, 20, 90, -20, 90)"#;
    let script = "@export var sight_scale = 2\nfunc _ready():\n\t$Torch.scale = Vector2.ONE * sight_scale\n\tlook_at(aim)";
    let (draft, import) = godot_game("", script, parts);
    for line in
        ["cone_pivot = \"guard\"", "cone_scale = { property = \"sight_scale\" }", "cone_sees = \"body\""]
    {
        assert!(draft.contains(line), "{draft}");
    }
    assert!(draft.contains("cone_from = \"Torch\"") && draft.contains("zero = \"down\""), "{draft}");
    assert_eq!(import.level.def().guards[0].cones.len(), 1);
}

#[test]
fn a_unity_guard_takes_its_speed_from_its_agent_and_an_unnamed_list_for_its_route() {
    let script = "m_Script: {fileID: 1, guid: aa}; viewRadius: 7; viewAngle: 80; list:; - {fileID: 41}; - {fileID: 51}";
    let objects = [
        object(10, "Player", 0, &at(0.0, 0.0, 0.0)),
        object(20, "Finish", 0, &at(9.0, 0.0, 0.0)),
        object(30, "Bob", 0, &at(3.0, 3.0, 0.0)),
        component(32, "MonoBehaviour", script),
        component(33, "NavMeshAgent", "m_Speed: 3.25; m_AngularSpeed: 120; m_Radius: 0.5"),
        object(40, "A", 0, &at(3.0, 3.0, 0.0)),
        object(50, "B", 0, &at(6.0, 3.0, 0.0)),
    ];
    let scene = HEAD.to_owned() + &objects.concat();
    let (_, import) = drafted(&[("Assets/a.unity", &scene), ("Assets/Roam.cs.meta", "guid: aa")]);
    let guard = &import.level.def().guards[0];
    assert_eq!((guard.speed, guard.turn_speed, guard.range, guard.fov), (3.25, Some(120.0), 7.0, 80.0));
    assert!(guard.patrol.iter().any(|step| step.move_to == Some([6.0, 3.0])));
}

#[test]
fn a_map_gets_rules_for_guards_cameras_keys_and_doors() {
    let things = [
        point_object(1, "Sentry", "", [5.0, 5.0], "sightRange=40 fieldOfView=50 look=left"),
        point_object(2, "Camera", "", [7.0, 5.0], "viewDistance=3 fov=30 angle=90"),
        point_object(3, "Pickup", "", [2.0, 2.0], "type=RedKey"),
        format!(
            r#"<object id="4" class="Gate" x="30" y="30" width="10" height="10">{}</object>"#,
            properties("color=Red")
        ),
    ];
    let layers =
        tile_layer("name='Wall tiles'", &[(8, 8, 1)]) + &tile_layer("name='Collision'", &[(1, 1, 1)]);
    let (_, import) =
        drafted(&[("a.tmx", &tmx(&format!("{layers}<objectgroup>{}</objectgroup>", things.concat())))]);
    let def = import.level.def();
    let guards = def.guards.iter().map(|guard| (guard.range, guard.fov, guard.facing, guard.invulnerable));
    assert_eq!(Vec::from_iter(guards), [(4.0, 50.0, 180.0, false), (3.0, 30.0, 90.0, true)]);
    assert_eq!((def.walls.len(), def.doors[0].key.as_deref()), (1, Some("RedKey")));
}

#[test]
fn names_stay_text() {
    let name = "&quot;&#10;[[dark]]&#10;# \\ ' * é";
    let guard = format!(
        r#"<object id="1" class="guard {name}" x="50" y="50"><properties>
        <property name="fov {name}" value="40"/><property name="range" value="2"/></properties></object>"#
    );
    let (draft, import) = drafted(&[("a.tmx", &objects(&guard))]);
    assert_eq!(import.level.def().guards[0].range, 2.0);
    assert!(!draft.contains("\n[[dark]]"), "{draft}");
}

#[test]
fn a_length_that_a_script_converts_from_degrees_is_the_cones_angle() {
    for (test, is_unsure) in [
        ("ahead.dot(aim) > cos(deg_to_rad(cone_radius))", false),
        ("ahead.dot(aim) > 1 - cone_radius / 180", true),
    ] {
        let script =
            exported("cone_radius = 35, sight_distance = 80") + &format!("func sees():\n\treturn {test}\n");
        let (draft, import) = godot_game("", &script, "");
        let guard = &import.level.def().guards[0];
        let found = (guard.fov, guard.range, is_guessed(&import, "guard.fov_unit"));
        assert_eq!(found, (70.0, 80.0, is_unsure), "{draft}");
    }
}

#[test]
fn sight_that_no_distance_limits_reaches_past_everything() {
    for (limit, is_endless) in [("", true), ("\tif position.distance_to(aim) > 50: return false\n", false)] {
        let script = format!(
            "@export var fov = 60\nfunc sees():\n{limit}\treturn angle < fov / 2 and intersect_ray(q)\n"
        );
        let (draft, import) = godot_game("", &script, "");
        let found = (import.level.def().guards[0].range > 500.0, is_guessed(&import, "guard.range"));
        assert_eq!(found, (is_endless, is_endless), "{draft}");
    }
}

#[test]
fn only_chance_that_may_change_a_round_is_in_doubt() {
    for (line, is_unsure) in [("$Voice.stream = lines[randi() % 3]", false), ("pause = randf()", true)] {
        let (draft, import) = godot_game("", &format!("func step():\n\t{line}\n"), "");
        assert_eq!(is_guessed(&import, "guard.timing"), is_unsure, "{draft}");
    }
}

#[test]
fn turning_on_the_move_is_in_doubt_unless_the_script_shows_it() {
    let turn = "rotation = rotate_toward(rotation, aim, turn_rate * delta)";
    for (body, walks_on, is_unsure) in [
        (format!("{turn}\n\tmove_and_slide()"), true, false),
        (format!("{turn}\nfunc walk():\n\tmove_and_slide()"), true, true),
        (format!("if angle > 0.1:\n\t\t{turn}\n\telse:\n\t\tmove_and_slide()"), true, true),
        (format!("{turn}\n\tif angle > 0.1:\n\t\treturn\n\tmove_and_slide()"), true, true),
        (format!("if is_turning:\n\t\t{turn}\n\tmove_and_slide()"), false, true),
    ] {
        let (draft, import) =
            godot_game("", &format!("@export var turn_rate = 4\nfunc step():\n\t{body}\n"), "");
        let found = (draft.contains("turning = \"while_walking\""), is_guessed(&import, "guard.turning"));
        assert_eq!(found, (walks_on, is_unsure), "{body}");
    }
}

#[test]
fn a_speed_beside_root_motion_or_a_force_is_in_doubt() {
    let script = exported("speed = 50") + "func step():\n\tmove(tree.get_root_motion_position())\n";
    assert!(is_guessed(&godot_game(&script, "", "").1, "start.root_motion"));
    let (draft, import) = godot_game(&exported("max_speed = 900, force = 30"), "", "");
    assert!(import.level.def().player.speed != 900.0 && is_guessed(&import, "start.speed"), "{draft}");
}

#[test]
fn a_second_steered_body_is_no_wall() {
    let nodes = r#"[node name="Disguise" type="CharacterBody2D" parent="."]
position = Vector2(10, 0)
script = ExtResource("ann")
[node name="Shape" type="CollisionShape2D" parent="Disguise"]
shape = SubResource("round")
[node name="Post" type="StaticBody2D" parent="."]
position = Vector2(0, 60)
[node name="Shape" type="CollisionShape2D" parent="Post"]
shape = SubResource("round")
[node name="Player" type="CharacterBody2D" parent="." groups=["player"]]
position = Vector2(10, 0)
[node name="Camera" type="Camera2D" parent="Player"]"#;
    let scene = format!(
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://ann.gd\" id=\"ann\"]
[sub_resource type=\"CircleShape2D\" id=\"round\"]\n[node name=\"Yard\" type=\"Node2D\"]
[node name=\"Exit\" type=\"Marker2D\" parent=\".\"]\nposition = Vector2(90, 90)\n{nodes}"
    );
    let script = "func step():\n\tInput.get_axis(a, b)";
    let (draft, import) = drafted(&[("a.tscn", &scene), ("project.godot", ""), ("ann.gd", script)]);
    assert!(import.level.def().walls.len() == 1 && is_guessed(&import, "ignore.match"), "{draft}");
    assert!(!is_guessed(&import, "start.match"), "{draft}");
}

#[test]
fn unitys_own_cameras_and_lights_say_nothing_about_guards_and_keys() {
    let door = |id: i64, name: &str, x: f64, is_locked: u8| {
        object(id, name, 0, &at(x, 5.0, 0.0))
            + &component(id + 2, "BoxCollider2D", "m_Size: {x: 1, y: 1}")
            + &component(
                id + 3,
                "MonoBehaviour",
                &format!("m_Script: {{fileID: 1, guid: bb}}; needsKey: {is_locked}"),
            )
    };
    let objects = [
        object(10, "Player", 0, &at(0.0, 0.0, 0.0)),
        object(20, "Finish", 0, &at(9.0, 0.0, 0.0)),
        object(30, "Camera", 0, &at(3.0, 3.0, 0.0)),
        component(
            32,
            "MonoBehaviour",
            "m_Script: {fileID: 1, guid: aa}; m_Lens: {FieldOfView: 60}; m_MaximumFOV: 60",
        ),
        object(40, "Key", 0, &at(1.0, 3.0, 0.0)),
        component(42, "Light", "m_Type: 1"),
        component(43, "MonoBehaviour", "m_Script: {fileID: 1, guid: cc}"),
        door(50, "Gate", 3.0, 1),
        door(60, "Door", 6.0, 0),
    ];
    let scene = HEAD.to_owned() + &objects.concat();
    let (draft, import) = drafted(&[
        ("Assets/a.unity", &scene),
        ("Assets/Rig.cs.meta", "guid: aa"),
        ("Assets/Slide.cs.meta", "guid: bb"),
        ("Assets/Take.cs.meta", "guid: cc"),
    ]);
    let def = import.level.def();
    assert!(def.guards.is_empty(), "{draft}");
    assert_eq!(
        Vec::from_iter(def.doors.iter().map(|door| door.key.as_deref())),
        [Some("key"), None],
        "{draft}"
    );
}

/// A Godot scene with a player and an exit, then `nodes`. The scene `gone` does not exist.
fn yard(nodes: &str) -> String {
    format!(
        r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://gone.tscn" id="gone"]
[sub_resource type="BoxShape3D" id="slab"]
size = Vector3(30, 1, 30)
[sub_resource type="BoxShape3D" id="long"]
size = Vector3(30, 3, 1)
[node name="Yard" type="Node3D"]
[node name="Ground" type="StaticBody3D" parent="."]
position = Vector3(0, -0.5, 0)
[node name="Shape" type="CollisionShape3D" parent="Ground"]
shape = SubResource("slab")
[node name="Barrier" type="StaticBody3D" parent="."]
position = Vector3(0, 1.5, 8)
[node name="Shape" type="CollisionShape3D" parent="Barrier"]
shape = SubResource("long")
[node name="Player" type="Marker3D" parent="."]
[node name="Exit" type="Marker3D" parent="."]
position = Vector3(9, 0, 0)
{nodes}"#
    )
}

#[test]
fn a_missing_prop_is_left_out_in_doubt_but_what_may_be_the_building_is_an_error() {
    let instance = |name: &str| format!("[node name=\"{name}\" parent=\".\" instance=ExtResource(\"gone\")]");
    let (draft, import) = drafted(&[("a.tscn", &yard(&instance("Vase"))), ("project.godot", "")]);
    assert!(is_guessed(&import, "ignore.match"), "{draft}");
    let cut = r#"[node name="Hall" type="CSGBox3D" parent="."]
use_collision = true
[node name="Arch" type="CSGBox3D" parent="Hall"]
operation = 2"#;
    for (nodes, can_capture) in [(instance("EastRoom").as_str(), false), (cut, true)] {
        let folder = project(&[("a.tscn", &yard(nodes)), ("project.godot", "")]);
        write(&folder, "ghostrun.toml", &draft_of(&folder.path().join("a.tscn")));
        let error = open(&folder, "a.tscn", &Options::default()).err().unwrap();
        assert_eq!(error.help().contains("ghostrun capture"), can_capture, "{error}");
    }
}

#[test]
fn a_route_that_climbs_over_a_wall_is_flattened_in_doubt() {
    let nodes = r#"[node name="Guard" type="CharacterBody3D" parent="."]
position = Vector3(0, 0, 5)
[node name="Agent" type="NavigationAgent3D" parent="Guard"]
[node name="Route" type="Node3D" parent="Guard"]
[node name="A" type="Marker3D" parent="Guard/Route"]
[node name="B" type="Marker3D" parent="Guard/Route"]
position = Vector3(0, 3, 3)
[node name="C" type="Marker3D" parent="Guard/Route"]
position = Vector3(0, 0, 7)"#;
    let (draft, import) = drafted(&[("a.tscn", &yard(nodes)), ("project.godot", "")]);
    assert!(is_guessed(&import, "floor") && !import.level.def().guards[0].around_walls, "{draft}");
    let doubts = import.report.doubts();
    assert!(doubts.iter().any(|doubt| doubt.name.ends_with("around_walls")), "{doubts:?}");
}

#[test]
fn a_device_that_only_another_level_has_is_in_doubt_there() {
    let with_spikes = yard("[node name=\"Thing\" parent=\".\" instance=ExtResource(\"gone\")]");
    let folder = project(&[
        ("a.tscn", &yard("")),
        ("b.tscn", &with_spikes.replace("gone.tscn", "spike_trap.tscn")),
        ("spike_trap.tscn", "[gd_scene format=3]\n[node name=\"Spikes\" type=\"Area3D\"]"),
        ("project.godot", ""),
    ]);
    write(&folder, "ghostrun.toml", &draft_of(&folder.path().join("a.tscn")));
    let is_in_doubt = |level| is_guessed(&open(&folder, level, &Options::default()).unwrap(), "ignore.match");
    assert_eq!(["a.tscn", "b.tscn"].map(is_in_doubt), [false, true]);
}

#[test]
fn a_maps_project_gives_its_settings_and_each_levels_hero() {
    let map = |heroes: &[&str]| {
        let classes = ["Guard", "Exit"].iter().chain(heroes).zip(1..);
        let things = classes.map(|(class, id)| point_object(id, class, "", [f64::from(id), 2.0], ""));
        let size = "orientation='orthogonal' width='10' height='10' tilewidth='10' tileheight='10'";
        format!("<map {size}><objectgroup>{}</objectgroup></map>", things.collect::<String>())
    };
    let settings =
        r#"{"actors": {"guard": {"fov": 50, "viewDistance": 4}, "owl": {"speed": 3}, "fox": {"speed": 2}}}"#;
    let folder = project(&[
        ("maps/a.tmx", &map(&["Owl", "Fox"])),
        ("maps/b.tmx", &map(&["Fox"])),
        ("maps/c.tmx", &map(&["Fox"])),
        ("maps/d.tmx", &map(&["Owl"])),
        ("data/constants.json", settings),
        ("package.json", "{}"),
    ]);
    write(&folder, "ghostrun.toml", &draft_of(&folder.path().join("maps/a.tmx")));
    for (level, speed) in [("maps/a.tmx", 2.0), ("maps/b.tmx", 2.0), ("maps/d.tmx", 3.0)] {
        let import = open(&folder, level, &Options::default()).unwrap();
        let def = import.level.def();
        assert_eq!((def.player.speed, def.guards[0].fov, def.guards[0].range), (speed, 50.0, 4.0));
        assert!(is_guessed(&import, "guard.fov"));
    }
}

#[test]
fn a_unity_guards_mask_light_and_coroutine_give_his_sight_and_his_round() {
    let script = "public class Watch : MonoBehaviour {
    public LayerMask obstacleMask;
    public float turnSpeed, secondsUntilAlarm, alarmDuration;
    bool Sees() {
        return offAxis < lamp.spotAngle / 2;
    }
    IEnumerator Round() {
        while (true) {
            foreach (var point in route) {
                yield return Aim(point);
            }
        }
    }
    IEnumerator Aim(Transform point) {
        Swivel(point, turnSpeed);
    }
}";
    let values = "m_Script: {fileID: 1, guid: aa}; obstacleMask: {m_Bits: 512}; turnSpeed: 90; secondsUntilAlarm: 2; \
        alarmDuration: 30; route:; - {fileID: 41}; - {fileID: 51}; - {fileID: 61}";
    let block = |id: i64, layer: u8, x: f64| {
        object(id, "Block", 0, &at(x, -4.0, 0.0)).replace("m_Layer: 6", &format!("m_Layer: {layer}"))
            + &component(id + 2, "BoxCollider2D", "m_Size: {x: 2, y: 2}")
    };
    let objects = [
        object(10, "Player", 0, &at(0.0, 0.0, 0.0)),
        component(12, "CircleCollider2D", "m_Radius: 0.5"),
        object(20, "Finish", 0, &at(9.0, 0.0, 0.0)),
        object(30, "Guard", 0, &at(3.0, 3.0, 0.0)),
        component(32, "MonoBehaviour", values),
        object(40, "A", 0, &at(3.0, 3.0, 0.0)),
        object(50, "B", 0, &at(6.0, 3.0, 0.0)),
        object(60, "C", 0, &at(6.0, 6.0, 0.0)),
        object(70, "Lamp", 31, &at(0.0, 0.0, 0.0)),
        component(72, "Light", "m_SpotAngle: 70"),
        block(80, 9, 2.0),
        block(90, 0, 6.0),
    ];
    let scene = HEAD.to_owned() + &objects.concat();
    let (draft, import) = drafted(&[
        ("Assets/a.unity", &scene),
        ("Assets/Watch.cs.meta", "guid: aa"),
        ("Assets/Watch.cs", script),
    ]);
    let (def, guard) = (import.level.def(), &import.level.def().guards[0]);
    assert_spans(&def.walls, [1.0, -5.0, 3.0, -3.0]);
    assert_spans(&def.fences, [5.0, -5.0, 7.0, -3.0]);
    assert_eq!((guard.fov, guard.meter.as_ref().unwrap().notice_time), (70.0, 2.0), "{draft}");
    assert!(draft.contains("repeat = \"loop\"") && !draft.contains("turning"), "{draft}");
}

#[test]
fn a_guard_who_tests_no_angle_sees_all_of_his_trigger() {
    let parts = r#"[node name="Detection" type="Area2D" parent="Bob"]
[node name="Shape" type="CollisionShape2D" parent="Bob/Detection"]
shape = SubResource("round")"#;
    for (test, sees_all) in [("true", true), ("get_angle_to(body.position) < 1", false)] {
        let (draft, _) = godot_game("", &format!("func entered(body):\n\tif {test}: catch()\n"), parts);
        assert_eq!(draft.contains("cone_from = \"Detection\""), sees_all, "{draft}");
    }
}
