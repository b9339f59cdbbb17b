//! Which of a Godot scene's shapes collide, and where. The expected values are those of Godot 4.6.

use ghostrun_import::Import;

use crate::support::godot::*;
use crate::support::*;

const RESOURCES: &str = r#"[sub_resource type="RectangleShape2D" id="box"]
[sub_resource type="CapsuleShape2D" id="fat"]
radius = 20.0
[sub_resource type="Curve2D" id="bend"]
_data = {"points": PackedVector2Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 100)}
[sub_resource type="Animation" id="slide"]
tracks/0/type = "value"
tracks/0/path = NodePath("Rock:position")
tracks/0/keys = {"values": [Vector2(0, 0), Vector2(9, 0)]}
tracks/1/type = "value"
tracks/1/path = NodePath("Rock/Shape:disabled")
tracks/1/keys = {"values": [false]}
[sub_resource type="AnimationLibrary" id="moves"]
_data = {&"slide": SubResource("slide")}"#;

fn flat(nodes: &[String]) -> Import {
    import(&[("a.tscn", &scene(RESOURCES, &nodes.concat()))])
}

/// A body of this class with one square shape, each with further properties.
fn body(path: &str, class: &str, of_body: &str, of_shape: &str) -> String {
    let shape = format!("shape = SubResource(\"box\")\n{of_shape}");
    node(path, class, of_body) + &node(&format!("{path}/Shape"), "CollisionShape2D", &shape)
}

fn wall(path: &str, of_body: &str, of_shape: &str) -> String {
    body(path, "StaticBody2D", of_body, of_shape)
}

#[test]
fn a_disabled_shape_keeps_its_children() {
    let import =
        flat(&[wall("Off", "", "disabled = true"), wall("Off/Shape/On", "position = Vector2(50, 0)", "")]);
    assert_spans(&import.level.def().walls, [40.0, -10.0, 60.0, 10.0]);
}

#[test]
fn a_paused_body_collides_as_its_disable_mode_says() {
    for (properties, count) in
        [("", 0), ("disable_mode = 1", 1), ("disable_mode = 2", 1), ("process_mode = 3", 1)]
    {
        let import = flat(&[node("Room", "Node", "process_mode = 4"), wall("Room/Rock", properties, "")]);
        assert_eq!(import.level.def().walls.len(), count, "{properties}");
        assert_caveats(&import, &[]);
    }
    assert_caveats(&flat(&[node("Guard", "CharacterBody2D", "process_mode = 4")]), &["process mode"]);
}

#[test]
fn shapes_are_where_physics_has_them() {
    let spans = |nodes: &[String], expected| assert_spans(&flat(nodes).level.def().walls, expected);
    let at = "position = Vector2(100, 0)";
    spans(&[wall("Rock", at, "top_level = true")], [90.0, -10.0, 110.0, 10.0]);
    spans(&[wall("Rock", "", "shape = SubResource(\"fat\")")], [-20.0, -20.0, 20.0, 20.0]);
    spans(&[wall("Rock", "transform = Transform2D(0, 1, -2, 0, 50, 0)", "")], [30.0, -10.0, 70.0, 10.0]);
    let agent = [node("A", "Node2D", at), node("A/B", "NavigationAgent2D", ""), wall("A/B/Rock", "", "")];
    spans(&agent, [-10.0, -10.0, 10.0, 10.0]);
}

#[test]
fn a_path_follower_is_placed_by_its_progress() {
    for (properties, [x, y]) in [
        ("position = Vector2(3, 3)", [0.0, 0.0]),
        ("progress = 50.0\nh_offset = 1.0\nv_offset = 10.0", [-10.0, -51.0]),
        ("progress = 150.0\nh_offset = 1.0\nrotates = false", [51.0, -100.0]),
        ("progress = 250.0", [100.0, -100.0]),
    ] {
        let path = node("Path", "Path2D", "curve = SubResource(\"bend\")");
        let import = flat(&[path, node("Path/On", "PathFollow2D", properties), wall("Path/On/Rock", "", "")]);
        assert_spans(&import.level.def().walls, [x - 10.0, y - 10.0, x + 10.0, y + 10.0]);
        assert_caveats(&import, if properties.contains("offset = 10") { &["beside its path"] } else { &[] });
    }
    let curve = "[sub_resource type=\"Curve3D\" id=\"c\"]\n_data = {\"points\": PackedVector3Array(0,0,0,0,0,0,0,10,0, 0,0,0,0,0,0,-6,10,0)}\n[node";
    let nodes = node("Path", "Path3D", "curve = SubResource(\"c\")")
        + &node("Path/On", "PathFollow3D", "progress = 2.0")
        + &node("Path/On/Guard", "Node3D", "");
    let guard = level(&[("a.tscn", &scene_3d(&nodes).replacen("[node", curve, 1))]).guards.remove(0);
    assert_eq!((guard.at, guard.facing), ([-2.0, 0.0], 180.0));
}

#[test]
fn what_may_collide_otherwise_in_the_game_is_a_doubt() {
    let player =
        |libraries: &str| node("Mover", "AnimationPlayer", &format!("{libraries}\nautoplay = \"slide\""));
    let bow = "polygon = PackedVector2Array(0, 0, 10, 10, 10, 0, 0, 10)";
    let rock = || wall("Rock", "", "");
    for (nodes, caveat) in [
        (wall("Rock", "", "one_way_collision = true"), "one-way"),
        (body("Rock", "RigidBody2D", "", ""), "rigid body"),
        (rock() + &node("Rock/Bow", "CollisionPolygon2D", bow), "crosses itself"),
        (rock() + &player("libraries/ = SubResource(\"moves\")"), "changes the position"),
        (rock() + &player("libraries = {&\"\": SubResource(\"moves\")}"), "changes the position"),
        (
            rock() + &node("Hand", "RemoteTransform2D", "remote_path = NodePath(\"../Rock\")"),
            "\"Hand\" moves it",
        ),
        (rock() + &node("Mini", "SubViewport", "") + &wall("Mini/Rock", "", ""), "world of their own"),
        (rock() + &rock(), "same name"),
    ] {
        assert_caveats(&flat(&[nodes]), &[caveat]);
    }
    assert_caveats(&flat(&[body("Rock", "RigidBody2D", "freeze = true", "")]), &[]);
}

fn tiled(set: &str, cells: &str) -> Import {
    let text = tile_scene("TileMap", &format!("layer_0/tile_data = PackedInt32Array({cells})"));
    import(&[("a.tscn", &text), ("tiles.tres", set)])
}

#[test]
fn a_tiles_polygons_count_as_its_set_says() {
    let fewer_layers = TILES.replace("physics_layer_1/collision_layer = 8", "");
    assert_eq!(tiled(&fewer_layers, "0, 65539, 0").level.def().walls, []);
    let one_way = TILES.replace("1:0/0 = 0", "0:0/0/physics_layer_0/polygon_0/one_way = true");
    assert_caveats(&tiled(&one_way, "0, 3, 0"), &["one-way"]);
    let old = tile_scene("TileMap", "format = 1\nlayer_0/tile_data = PackedInt32Array(0, 3, 0)");
    assert_refused(&[("a.tscn", &old), ("tiles.tres", TILES)], &["\"Map\"", "Godot 3"]);
}

#[test]
fn isometric_and_hexagonal_cells_lie_where_godot_puts_them() {
    // The centre of the cell (2, 3) for each layout, first with rows shifted and then with columns.
    let isometric = [
        [48, 32],
        [40, 32],
        [64, 32],
        [24, 72],
        [48, 16],
        [0, 48],
        [24, 56],
        [24, 64],
        [64, 32],
        [24, 72],
        [48, 16],
        [0, 48],
    ];
    let hexagonal = [
        [48, 44],
        [40, 44],
        [64, 44],
        [24, 104],
        [48, 20],
        [0, 68],
        [32, 56],
        [32, 64],
        [92, 32],
        [32, 72],
        [68, 16],
        [-4, 48],
    ];
    for (shape, centres) in [(1, isometric), (3, hexagonal)] {
        for (index, [x, y]) in centres.into_iter().enumerate() {
            let set = format!(
                "{TILES}\ntile_shape = {shape}\ntile_layout = {}\ntile_offset_axis = {}",
                index % 6,
                index / 6
            );
            let [x, y] = [f64::from(100 + x), -f64::from(y)];
            assert_spans(
                &tiled(&set, "196610, 3, 0").level.def().walls,
                [x - 8.0, y - 8.0, x + 8.0, y + 8.0],
            );
        }
    }
}

fn solid(nodes: &[String]) -> Import {
    import(&[("a.tscn", &scene_3d(&nodes.concat()))])
}

const CSG: &str = "position = Vector3(0, 11, 0)\nuse_collision = true";

#[test]
fn only_a_csg_child_can_be_hidden_or_cut() {
    let count = |of_root: &str, of_child: &str| {
        let child = node("A/B", "CSGBox3D", &format!("position = Vector3(3, 0, 0)\n{of_child}"));
        let grandchild = node("A/B/C", "CSGCylinder3D", "position = Vector3(2, 0, 0)\ncone = true");
        solid(&[node("A", "CSGBox3D", &format!("{CSG}\n{of_root}")), child, grandchild])
            .level
            .def()
            .walls
            .len()
    };
    assert_eq!(
        [count("visible = false\noperation = 2", ""), count("", "visible = false\noperation = 2")],
        [3, 1]
    );
    let cut = node("A", "CSGBox3D", CSG) + &node("A/B", "CSGBox3D", "operation = 2");
    assert_refused(&[("a.tscn", &scene_3d(&cut))], &["\"B\"", "cuts"]);
    let stray = node("A/Shape", "CollisionShape3D", "shape = SubResource(\"box\")");
    assert_eq!(solid(&[node("A", "CSGCombiner3D", CSG), stray]).level.def().walls, []);
}

#[test]
fn a_csg_shape_with_flipped_faces_is_a_room() {
    for (class, size) in
        [("CSGBox3D", "size = Vector3(18, 2, 18)"), ("CSGCylinder3D", "radius = 9.0\nsides = 32")]
    {
        let room = node("Room", class, &format!("{CSG}\nflip_faces = true\n{size}"));
        let import = solid(std::slice::from_ref(&room));
        assert_spans(&import.level.def().walls, [-9.0, -9.0, 9.0, 9.0]);
        assert!(!covers(&import.level.def().walls, [0.0, 0.0]));
        assert_caveats(
            &solid(&[room, node("Room/Pillar", "CSGBox3D", "size = Vector3(1, 2, 1)")]),
            &["faces are flipped"],
        );
    }
}

#[test]
fn a_grid_map_has_the_shapes_of_its_items() {
    let library = r#"[gd_resource type="MeshLibrary" format=3]
[sub_resource type="BoxShape3D" id="slab"]
size = Vector3(2, 2, 0.5)
[resource]
item/4/name = "Slab"
item/4/shapes = [SubResource("slab"), Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0.75)]"#;
    // The cell (-1, 5, 2) holds item 4, turned a quarter around y.
    let map = node(
        "Grid",
        "GridMap",
        "mesh_library = ExtResource(\"l\")\ndata = {\"cells\": PackedInt32Array(393215, 2, 1048580)}",
    );
    let text = scene_3d(&map).replacen(
        "[sub",
        "[ext_resource type=\"MeshLibrary\" path=\"l.tres\" id=\"l\"]\n[sub",
        1,
    );
    assert_spans(&level(&[("a.tscn", &text), ("l.tres", library)]).walls, [-0.5, -6.0, 0.0, -4.0]);
    assert_refused(&[("a.tscn", &text)], &["\"Grid\"", "l.tres", "missing"]);
}

#[test]
fn an_obstacle_that_a_script_shapes_is_a_doubt() {
    let script = "script = ExtResource(\"code\")";
    let check = |nodes: &str, file: &str, code: &str, expected: &[&str]| {
        let resources =
            format!("[ext_resource type=\"Script\" path=\"res://{file}\" id=\"code\"]\n{RESOURCES}");
        assert_caveats(
            &import(&[("a.tscn", &scene(&resources, nodes)), (file, code), ("props/crate.tscn", CRATE)]),
            expected,
        );
    };
    let ready = |nodes: &str, line: &str, expected: &[&str]| {
        check(nodes, "code.gd", &format!("func _ready():\r\n\t{line}\r\n"), expected);
    };
    let rock = wall("Rock", script, "");
    ready(&rock, "$Shape.shape.size.x = width", &["sets its shape"]);
    ready(&wall("Rock", "", script), "shape = outline", &["sets its shape"]);
    ready(&rock, "var shape = $Shape.shape; $Shape.disabled = shape.size.x > 1", &[]);
    ready(&body("Guard", "CharacterBody2D", script, ""), "$Cone.polygon = fan", &[]);
    let tool = "@tool\nfunc resize(): $Shape.shape.size = size";
    check(&rock, "code.gd", tool, &[]);
    let instance = node("Box", "instance=ExtResource(\"crate\")", script);
    check(&instance, "code.gd", tool, &["sets its shape"]);
    let empty = node("Rock", "StaticBody2D", script) + &node("Rock/Edge", "CollisionPolygon2D", "");
    ready(&empty, "$Edge.polygon = $Picture.polygon", &["\"Rock\" gives a static body its shape"]);
    let maze = node("Maze", "Node2D", script);
    ready(&maze, "add_child(StaticBody2D.new())", &["\"Maze\" makes static bodies"]);
    check(
        &maze,
        "Maze.cs",
        "class Maze { void Grow() { mesh.CreateTrimeshCollision(); } }",
        &["makes static"],
    );
}
