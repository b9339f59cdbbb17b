//! Which height of a 3D scene is its floor, and what becomes of things on other floors.

use ghostrun_world::DoubtKind;

use crate::support::godot::{block, marker, scene_3d};
use crate::support::*;

/// A scene whose start, goal and wall stand at y = 0, where there is no collider. One lies at y = -0.8.
fn hall(nodes: &str) -> String {
    let plane = block("Dust", [0.0, -0.85, 0.0], [30.0, 0.1, 30.0]);
    let wall = block("Back", [0.0, 1.5, -6.0], [20.0, 3.0, 1.0]);
    let ends = marker("Player", [-8.0, 0.0, 0.0]) + &marker("Goal", [5.0, 0.0, 0.0]);
    format!(
        "[gd_scene format=3]\n[sub_resource type=\"BoxShape3D\" id=\"box\"]\n[node name=\"Hall\" type=\"Node3D\"]\n{plane}{wall}{ends}{nodes}"
    )
}

#[test]
fn the_floor_is_where_the_characters_and_the_walls_stand() {
    let guard = marker("Guard", [0.0, 0.0, 3.0]);
    for nodes in [guard.clone(), guard + &block("Mat", [0.0, -0.03, 3.0], [2.0, 0.1, 2.0])] {
        for mapping in ["", "space.floor = 0"] {
            let import = import(&[("a.tscn", &hall(&nodes)), ("ghostrun.toml", mapping)]);
            let def = import.level.def();
            assert_eq!((def.guards.len(), def.walls.len(), def.fences.len()), (1, 1, 0));
            assert!(import.report.full_text().contains("between y = 0.3 and y = 1.7"));
            let doubts_the_floor = import.report.doubts().iter().any(|doubt| doubt.name == "floor");
            assert_eq!(doubts_the_floor, mapping.is_empty());
        }
    }
}

#[test]
fn a_guard_on_a_crate_does_not_lift_the_floor_to_the_players_middle() {
    let nodes = block("Crate", [0.0, 10.5, 0.0], [2.0, 1.0, 2.0])
        + &marker("Guard", [0.0, 11.0, 0.0])
        + &block("Back", [0.0, 11.5, -6.0], [20.0, 3.0, 1.0]);
    assert_refused(&[("a.tscn", &scene_3d(&nodes))], &["\"Guard\"", "floor = 10", "doubt"]);
}

#[test]
fn a_guard_that_is_left_on_another_floor_is_a_doubt() {
    let text = hall(&(marker("Guard", [0.0, 0.0, 3.0]) + &block("Mat", [0.0, -0.03, 3.0], [2.0, 0.1, 2.0])));
    let import = import(&[("a.tscn", &text), ("ghostrun.toml", "space.floor = -0.8")]);
    let doubts = import.report.doubts();
    assert!(
        doubts.iter().any(|doubt| doubt.kind == DoubtKind::IgnoredGuard && doubt.name == "Guard"),
        "{doubts:?}"
    );
}

#[test]
fn following_the_help_mends_a_start_or_a_route_on_another_floor() {
    let nodes = marker("Guard", [0.0, 10.0, 0.0])
        + "metadata/route = \"Loft\"\n"
        + &marker("Loft", [3.0, 16.0, 0.0])
        + &block("Planks", [3.0, 15.5, 0.0], [2.0, 1.0, 2.0]);
    let text = scene_3d(&nodes);
    assert_refused(&[("a.tscn", &text)], &["route of guard \"Guard\"", "floor = 10"]);
    assert_refused(
        &[("a.tscn", &text), ("ghostrun.toml", "space.floor = 16")],
        &["start \"Player\"", "floor = 10"],
    );
    let import = import(&[("a.tscn", &text), ("ghostrun.toml", "space.floor = 10")]);
    assert_eq!(import.level.def().guards[0].intro[0].move_to, Some([3.0, 0.0]));
    assert_warns(&import, &["route of guard \"Guard\"", "flat"]);
}
