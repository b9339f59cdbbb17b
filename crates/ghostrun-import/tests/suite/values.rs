//! Where a value comes from, when the mapping and a property both offer one.

use ghostrun_import::Import;

use crate::support::*;

fn tiled(values: &str, mapping: &str) -> Import {
    let map = objects(&point_object(1, "guard", "ann", [5.0, 5.0], &format!("fov=60 {values}")));
    import(&[("a.tmx", &map), ("ghostrun.toml", mapping)])
}

/// Imports a Godot scene with a node `Guard` that has the lines `guard`, and whose script is `script`.
fn godot(guard: &str, script: &str, mapping: &str) -> Import {
    let nodes = format!(
        "[node name=\"Guard\" type=\"Node2D\" parent=\".\"]\nscript = ExtResource(\"s\")\n{guard}
[node name=\"Tuning\" type=\"Node\" parent=\".\"]\nmetadata/pace = 70.0\n"
    );
    let scene = godot::scene("[ext_resource type=\"Script\" path=\"res://guard.gd\" id=\"s\"]", &nodes);
    import(&[("a.tscn", &scene), ("guard.gd", script), ("ghostrun.toml", mapping)])
}

fn is_doubted(import: &Import, property: &str) -> bool {
    import.report.doubts().iter().any(|doubt| doubt.message.contains(&format!("the property {property} =")))
}

#[test]
fn a_bare_value_yields_only_to_a_property_that_is_surely_meant() {
    for (values, setting, range, is_a_doubt) in [
        ("range=2", "7", 2.0, false),
        ("range=7", "7", 7.0, false),
        ("range=far", "7", 7.0, false),
        ("range=2", "{ always = 7 }", 7.0, false),
        ("range=2", "{ default = 7 }", 2.0, false),
    ] {
        let import = tiled(values, &format!("guard.range = {setting}"));
        assert_eq!((import.level.def().guards[0].range, is_doubted(&import, "range")), (range, is_a_doubt));
    }
    for (own, speed, is_a_doubt) in [("", 7.0, true), ("metadata/speed = 3", 3.0, false)] {
        let import = godot(own, if is_a_doubt { "@export var speed = 2" } else { "" }, "guard.speed = 7");
        assert_eq!((import.level.def().guards[0].speed, is_doubted(&import, "speed")), (speed, is_a_doubt));
    }
}

#[test]
fn a_property_of_another_type_is_not_read() {
    let chaser = godot("metadata/target = NodePath(\"../Player\")", "", "");
    assert!(!chaser.level.def().guards[0].target && !is_doubted(&chaser, "target"));
    let slip = tiled("invulnerable=yes", "");
    assert!(!slip.level.def().guards[0].invulnerable && is_doubted(&slip, "invulnerable"));
}

#[test]
fn a_generic_name_in_a_script_is_read_only_if_asked_for() {
    let script = "@export var phase = 2\n@export var range = 80\n@export var health = 3";
    let guard = |own, mapping| godot(own, script, mapping).level.def().guards[0].clone();
    assert_eq!((guard("", "").phase, guard("", "").range, guard("", "").health), (0.0, 80.0, None));
    assert_eq!([guard("", "guard.phase = {}").phase, guard("metadata/phase = 3", "").phase], [2.0, 3.0]);
    for mapping in ["", "guard.phase = 1"] {
        let import = godot("", script, mapping);
        assert!(!is_doubted(&import, "phase") && import.report.full_text().contains("\"phase\""));
    }
}

#[test]
fn a_value_comes_from_another_node_or_from_a_file() {
    let mapping = "start.speed = { property = 'pace', of = { name = 'Tuning' } }
        guard.range = { property = 'SIGHT', file = 'guard.gd', times = 2 }";
    let import = godot("", "const SIGHT := 45.0", mapping);
    assert_eq!([import.level.def().player.speed, import.level.def().guards[0].range], [70.0, 90.0]);
    let files =
        [("a.tmx", &tmx("")[..]), ("ghostrun.toml", "\nstart.speed = { file = 'b.cs' }"), ("b.cs", "")];
    assert_refused(&files, &["ghostrun.toml: line 2", "no value to \"speed\""]);
}

#[test]
fn the_levels_rules_come_from_the_mapping_or_from_properties() {
    let map = tmx(&properties("arc=1 limit=2 time_limit=50 takedown_time=3 health=9"));
    let rules = |rules: &str| {
        import(&[("a.tmx", &map), ("ghostrun.toml", &format!("units.angles = 'radians'\n[rules]\n{rules}"))])
    };
    let read =
        rules("takedown_arc.property = 'arc'\nmax_takedowns.property = 'limit'").level.def().rules.clone();
    assert_eq!((read.takedown_arc, read.max_takedowns), (Some(1f64.to_degrees()), Some(2)));
    assert_eq!((read.time_limit, read.takedown_time, read.combat), (Some(50.0), 3.0, None));
    let stated = rules("takedown_arc = 90\ntime_limit = 20");
    assert_eq!(
        [stated.level.def().rules.takedown_arc, stated.level.def().rules.time_limit],
        [Some(90.0), Some(50.0)]
    );
}

#[test]
fn a_value_is_not_overruled_by_a_property_or_an_earlier_rule_that_says_it_in_another_way() {
    for (values, mapping) in [
        ("turn_time=5 beam_width=1", "[guard]\nturn_speed = 90\nfov = 60"),
        ("", "[guard]\nturn_time = 5\nbeam_width = 1\n[[guard.override]]\nturn_speed = 90\nfov = 60"),
    ] {
        let guard = tiled(values, mapping).level.def().guards[0].clone();
        assert_eq!((guard.turn_speed, guard.turn_time, guard.fov), (Some(90.0), None, 60.0), "{mapping}");
    }
    let asked = tiled("turn_time=5", "guard = { turn_speed = 90, turn_time = {} }");
    assert!(asked.level.def().guards[0].turn_time == Some(5.0) && !is_doubted(&asked, "turn_time"));
}
