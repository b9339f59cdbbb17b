//! The classes and values that GDScript and C# give to Godot's nodes.

use ghostrun_import::Import;

use crate::support::godot::*;
use crate::support::*;

const SCRIPTED: &str = "script = ExtResource(\"script\")";

/// Imports a scene whose node "Ann" has the first of `files` as its script, and has the `stated` values.
fn guarded(files: &[(&str, &str)], stated: &str, mapping: &str) -> Import {
    let resources = format!("[ext_resource type=\"Script\" path=\"res://{}\" id=\"script\"]", files[0].0);
    let text = scene(&resources, &node("Ann", "Node2D", &format!("{SCRIPTED}\n{stated}")));
    let mapping = if mapping.is_empty() { "guard.match.name = 'Ann'" } else { mapping };
    import(&[&[("a.tscn", text.as_str()), ("ghostrun.toml", mapping)], files].concat())
}

/// The first guard's fov, range and speed.
fn values(import: &Import) -> [f64; 3] {
    let guard = &import.level.def().guards[0];
    [guard.fov, guard.range, guard.speed]
}

fn stops(import: &Import) -> Vec<[f64; 2]> {
    import.level.def().guards[0].patrol.iter().filter_map(|step| step.move_to).collect()
}

#[test]
fn defaults_are_worked_out_from_constants_enums_and_other_classes() {
    let import = guarded(&[("sentry.gd", SCRIPT), ("Tuning.cs", CSHARP)], "", "");
    assert_near(values(&import), [48.0, 87.0, 10.5]);
    assert_eq!(stops(&import), [[16.0, 0.0], [0.0, 0.0]]);
}

#[test]
fn constants_come_from_autoloads_and_preloaded_scripts_that_use_each_other() {
    let script = "const Kit = preload('kit.gd')\nconst HALF = 35\n@export var fov = Kit.FOV\n@export var range = Rules.SIGHT";
    let files = [
        ("a.gd", script),
        ("kit.gd", "const A = preload('a.gd')\nconst FOV = A.HALF * 2"),
        ("rules.gd", "const SIGHT = 64"),
        ("project.godot", "[autoload]\nRules=\"*res://rules.gd\""),
    ];
    assert_eq!(values(&guarded(&files, "", ""))[..2], [70.0, 64.0]);
}

#[test]
fn a_csharp_class_has_its_own_defaults_and_those_of_its_base() {
    let heir = "public partial class Archer : Game.Tuning { public Archer() { Fov = 30; } }";
    let import =
        guarded(&[("Archer.cs", heir), ("lib/Tuning.cs", CSHARP)], "", "guard.match.class = 'Tuning'");
    assert_near(values(&import), [30.0, 94.0, 12.0]);
    assert_eq!(stops(&import), [[7.0, 0.0], [0.0, 0.0]]);
    assert_near(values(&guarded(&[("Tuning.cs", CSHARP)], "Range = 5.0", "")), [90.0, 5.0, 12.0]);
}

#[test]
fn a_base_is_found_by_its_class_its_path_or_its_uid() {
    let base = "class_name Watcher\nextends Node2D\n@export var range := 400.0";
    for name in ["Watcher", "'lib/base.gd'", "\"res://lib/base.gd\"", "\"uid://base\""] {
        let files = [
            ("archer.gd", &*format!("extends {name} # Not \"x.gd\".")),
            ("lib/base.gd", base),
            ("lib/base.gd.uid", "uid://base\n"),
            ("old/.gdignore", ""),
            ("old/base.gd", &base.replace("400", "1")),
        ];
        assert_eq!(values(&guarded(&files, "", "guard.match.class = 'Watcher'"))[1], 400.0, "{name}");
    }
}

#[test]
fn a_built_in_script_has_defaults_and_a_base() {
    let resources = "[sub_resource type=\"GDScript\" id=\"code\"]\nscript/source = \"extends \\\"b.gd\\\"\n@export var fov := 170.0\n\"";
    let text = scene(resources, &node("Guard", "Node2D", "script = SubResource(\"code\")"));
    assert_eq!(values(&import(&[("a.tscn", &text), ("b.gd", "@export var range = 9")]))[..2], [170.0, 9.0]);
}

#[test]
fn a_guards_own_cone_wins_over_plain_numbers_in_the_mapping_but_a_lone_range_does_not() {
    let cone = |script: &str, fov: &str| {
        let mapping = format!("[guard]\nmatch.name = 'Ann'\nfov = {fov}\nrange = 50\nspeed = 3");
        values(&guarded(&[("a.gd", script)], "", &mapping))
    };
    let script = "@export var range = 400\n@export var speed = 9\n@export var fov = 170";
    assert_eq!(cone(script, "60"), [170.0, 400.0, 3.0]);
    assert_eq!(cone(script, "{ always = 60 }"), [60.0, 400.0, 3.0]);
    assert_eq!(cone("@export var range = 400", "60"), [60.0, 50.0, 3.0]);
}

#[test]
fn a_variable_with_no_initial_value_is_zero() {
    let script =
        "enum Kind { ARCHER, DOG }\n@export var kind: Kind\n@export var lag: float\n@export var asleep: bool";
    let mapping =
        "[guard]\nmatch.where = { kind = 0, asleep = '*' }\nphase = { property = 'lag', default = 3 }";
    assert_eq!(guarded(&[("a.gd", script)], "", mapping).level.def().guards[0].phase, 0.0);
}

#[test]
fn init_comes_before_the_scenes_values_and_ready_after_them() {
    let base =
        "@export var fov := 10.0\n@export var range := 20.0\nvar speed := 30.0\nfunc _init(): fov = 11.0";
    let of = |heir: &str, stated| {
        values(&guarded(&[("a.gd", &format!("extends 'b.gd'\n{heir}")), ("b.gd", base)], stated, ""))
    };
    assert_eq!(of("", ""), [11.0, 20.0, 30.0]);
    assert_eq!(of("func _init():\n\trange = 21; speed = 31", ""), [10.0, 21.0, 31.0]);
    assert_eq!(of("func _init():\n\tsuper()\n\trange = 21", "range = 22.0"), [11.0, 22.0, 30.0]);
    assert_eq!(of("func _ready():\n\trange = fov * 2", "range = 1.0\nfov = 40.0"), [40.0, 80.0, 30.0]);
    assert_eq!(of("func _ready():\n\tawait ready\n\trange = 1", ""), [11.0, 20.0, 30.0]);
    // A variable that is not exported and that changes is the game's state, so a level's default speed applies.
    assert_eq!(of("func hurry():\n\tself.speed += 1", "")[2], 1.0);
}

#[test]
fn values_that_are_derived_late_follow_the_scenes_values() {
    let gdscript =
        |code: &str| guarded(&[("a.gd", &format!("@export var fov := 10.0\n{code}"))], "fov = 40.0", "");
    assert_eq!(values(&gdscript("var range = fov * 2"))[1], 20.0);
    for code in [
        "@onready var range = fov * 2",
        "@onready\nvar half := fov / 2\nvar range = 1\nfunc _ready(): range = half * 4",
        "@export var range = 1\nfunc _enter_tree():\n\trange = fov * 2",
        "var range: float:\n\tget:\n\t\treturn fov * 2",
        "var range: float:\n\tget: return fov * 2",
    ] {
        assert_eq!(values(&gdscript(code))[1], 80.0, "{code}");
    }
    assert_caveats(&gdscript("@export var range = 5:\n\tget: return range * 2"), &["\"range\" from 5 to 10"]);
    for member in ["float Range => Fov * 2;", "float Range { get { return Fov * 2; } }"] {
        let code = format!("class Eye {{ [Export] float Fov = 10; {member} }}");
        assert_eq!(values(&guarded(&[("Eye.cs", &code)], "Fov = 40.0", ""))[1], 80.0, "{member}");
    }
}

#[test]
fn a_stated_value_that_the_script_changes_is_a_doubt() {
    let files = [("sentry.gd", SCRIPT), ("Tuning.cs", CSHARP)];
    assert_caveats(&guarded(&files, "fov = 100.0", ""), &[]);
    assert_caveats(&guarded(&files, "fov = 150.0", ""), &["setter changes \"fov\" from 150 to 120"]);
    let script =
        "@export var fov = 60\n@export var range = 5\nfunc _ready():\n fov = deg_to_rad(fov)\n range *= 16";
    assert_caveats(&guarded(&[("a.gd", script)], "", ""), &["\"range\" from 5 to 80"]);
    assert_caveats(
        &guarded(&[("a.gd", "extends 'res://gone.gd'")], "", ""),
        &["res://gone.gd cannot be read"],
    );
}

#[test]
fn a_replaced_script_passes_its_exported_values_on() {
    let inner = format!(
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"b.gd\" id=\"script\"]\n[node name=\"B\" type=\"Node2D\"]\n{SCRIPTED}"
    );
    let text = scene(
        "[ext_resource type=\"Script\" path=\"a.gd\" id=\"script\"]",
        &node("Guard", "instance=ExtResource(\"crate\")", SCRIPTED),
    );
    let import = import(&[
        ("a.tscn", &text),
        ("a.gd", "@export var fov = 20\n@export var range = 30"),
        ("props/crate.tscn", &inner),
        ("props/b.gd", "@export var fov = 10\n@export var speed = 5"),
    ]);
    assert_eq!(values(&import), [10.0, 30.0, 1.0]);
}

#[test]
fn resources_are_read_when_preloaded_nested_or_in_a_cycle() {
    let resource = |body: &str| {
        format!(
            "[gd_resource type=\"Resource\" format=3]\n[ext_resource type=\"Resource\" path=\"eyes.tres\" id=\"e\"]\n[resource]\n{body}"
        )
    };
    let files = [
        ("a.gd", "@export var stats: Resource = preload('res://stats.tres')\nconst MOVE = { pace = 8 }"),
        ("stats.tres", &resource("eyes = ExtResource(\"e\")")),
        ("eyes.tres", &resource("reach = 55\nagain = ExtResource(\"e\")")),
    ];
    let mapping =
        "[guard]\nmatch.name = 'Ann'\nrange.property = 'stats.eyes.reach'\nspeed.property = 'MOVE.pace'";
    assert_eq!(values(&guarded(&files, "", mapping))[1..], [55.0, 8.0]);
}

#[test]
fn a_curve_in_a_property_is_a_route() {
    let text = scene(
        GUARDED[0],
        &node("Guard", "Node2D", "position = Vector2(0, 10)\nroute = SubResource(\"curve\")"),
    );
    let with = |mapping| import(&[("a.tscn", &text), ("ghostrun.toml", mapping)]);
    let curved = with("guard.wait = 1");
    let waits = curved.level.def().guards[0].patrol.iter().filter(|step| step.move_to.is_none()).count();
    assert_eq!((stops(&curved)[7], stops(&curved)[15], waits), ([50.0, 30.0], [100.0, 0.0], 2));
    let relative = with("[guard]\nstraight = true\nroute = { property = 'route', relative = true }");
    assert_eq!(stops(&relative), [[100.0, -10.0], [0.0, -10.0]]);
}

#[test]
fn constants_that_double_or_nest_without_end_are_not_worked_out() {
    let doubling: String = (1..200).map(|it| format!("const C{it} = [C{0}, C{0}]\n", it - 1)).collect();
    let script =
        format!("const C0 = 1\n{doubling}@export var fov = {}1\n@export var range = 7", "-(".repeat(9_999));
    assert_eq!(values(&guarded(&[("a.gd", &script)], "", ""))[0], 90.0);
}

#[test]
fn a_missing_script_is_a_doubt_for_a_character_but_not_for_scenery() {
    let scene = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://lost.gd" id="lost"]
[sub_resource type="CircleShape2D" id="disc"]
[node name="Level" type="Node2D"]
script = ExtResource("lost")
[node name="Player" type="Node2D" parent="."]
script = ExtResource("lost")
[node name="Goal" type="Node2D" parent="."]
position = Vector2(200, 100)
[node name="Tree" type="StaticBody2D" parent="."]
position = Vector2(100, 0)
script = ExtResource("lost")
[node name="Shape" type="CollisionShape2D" parent="Tree"]
shape = SubResource("disc")
"#;
    let doubts = import(&[("level.tscn", scene)]).level.doubts();
    assert!(doubts.len() == 1 && doubts[0].name == "Player" && doubts[0].others.is_empty(), "{doubts:?}");
    assert!(doubts[0].message.contains("lost.gd"));
}
