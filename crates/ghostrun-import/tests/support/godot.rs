//! Builders of small Godot scenes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ghostrun_import::Import;
use ghostrun_world::DoubtKind;

pub const CRATE: &str = r#"[gd_scene format=3]
[sub_resource type="RectangleShape2D" id="Box"]
size = Vector2(40, 20)
[node name="Crate" type="StaticBody2D"]
position = Vector2(500, 500)
[node name="Shape" type="CollisionShape2D" parent="."]
position = Vector2(10, 0)
shape = SubResource("Box")
"#;

/// A 2D scene with a start at (-200, 0) and a goal at (-200, 50).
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

/// The section of a node at `path`. `heading` is its class, or else the rest of its heading, such as an instance.
pub fn node(path: &str, heading: &str, properties: &str) -> String {
    let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
    let is_a_class = !heading.is_empty() && !heading.contains('=');
    let heading = if is_a_class { format!("type=\"{heading}\"") } else { heading.into() };
    format!("[node name=\"{name}\" parent=\"{parent}\" {heading}]\n{properties}\n")
}

/// Asserts that the import's doubts about how it was read are these, each given by a part of its message.
#[track_caller]
pub fn assert_caveats(import: &Import, expected: &[&str]) {
    let caveats = import.report.doubts().iter().filter(|doubt| doubt.kind == DoubtKind::Approximation);
    let found: Vec<_> = caveats.map(|doubt| &doubt.message).collect();
    let fits = found.iter().zip(expected).all(|(message, part)| message.contains(part));
    assert!(fits && found.len() == expected.len(), "{found:?}");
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
rotates = false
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

/// A 3D scene with a start, a goal, and a floor of 20 × 20 at y = 10.
pub fn scene_3d(nodes: &str) -> String {
    let floor = block("Floor", [0.0, 9.5, 0.0], [20.0, 1.0, 20.0]);
    let ends = marker("Player", [-8.0, 10.9, 0.0]) + &marker("Goal", [8.0, 10.0, -3.0]);
    format!(
        "[gd_scene format=3]\n[sub_resource type=\"BoxShape3D\" id=\"box\"]\n[node name=\"Level\" type=\"Node3D\"]\n{floor}{ends}{nodes}"
    )
}

pub fn marker(name: &str, [x, y, z]: [f64; 3]) -> String {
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

/// A script with many kinds of declaration, and the C# class whose constants it uses.
pub const SCRIPT: &str = r#"@tool
class_name Sentry extends Node2D
"""
@export var fov = 1
"""
enum Mood { CALM = 2, WARY, }
const REACH = TILE * 5 # Declared before what it uses.
const TILE := 0x10
@export_group("Sight")
var unused := "var range = 3"
@export_range(0, 180, 1, "suffix:=") var fov: float = rad_to_deg(PI / 4) + 7 / 2:
	set(value):
		fov = clampf(value, 0, 120)
@export
var range := REACH + Mood.WARY \
	+ Tuning.Bonus
@export var route: Array[Vector2] = [
	Vector2.ZERO, # The post.
	Vector2.RIGHT * TILE,
]
var speed = 1_0.5
func _ready() -> void:
	if fov > 100: range = 1
"#;

pub const CSHARP: &str = r#"using Godot;
namespace Game;
public enum Rank { Low, High = 4 }
/* [Export] public float Fov = 1; */
public partial class Tuning : Godot.Node2D
{
    public const int Bonus = (int)2.5f << 1, Other = 9;
    private const string Folder = @"C:\";
    [ExportGroup("Sight")] [Export(PropertyHint.Range, "0,180")]
    public float Fov { get; set; } = Mathf.RadToDeg(Mathf.Pi / 2f);
    [Export] public float Range { get => _reach; set { _reach = value; } }
    private float _reach = Other * 10 + (int)Rank.High;
    [Export] private float _speed = 12f;
    [Export] public Vector2[] Route = { new Vector2(0, 0), new(7, 0) };
    public override void _Process(double delta) { if (Fov > 1) { Fov = 3; } }
}
"#;
