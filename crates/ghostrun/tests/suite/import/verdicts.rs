//! Tests that imported levels get the right verdicts from the solver.

use ghostrun::import::{Import, Options};
use ghostrun::{Bodies, Point, Verdict, solve};

use super::support::corridor::{CIRCLE, in_a_corridor, scene};
use super::support::godot::{block, scene_3d};
use super::support::*;

/// The solver's verdict on an imported level.
fn verdict(import: &Import) -> Verdict {
    solve(&import.level, &Default::default()).verdict
}

#[test]
fn a_collider_blocks_the_corridor_only_if_it_stops_the_player() {
    for (class, collider, guard, mapping, radius) in [
        ("CharacterBody2D", "", "", "", 12.0),
        ("StaticBody2D", "", "collision_layer = 6\ncollision_mask = 0", "", 12.0),
        ("CharacterBody2D", "", "scale = Vector2(1.25, 1.25)", "", 15.0),
        ("CharacterBody2D", "", "collision_layer = 4\ncollision_mask = 1", "", 0.0),
        ("CharacterBody2D", "disabled = true", "", "", 0.0),
        ("Area2D", "", "", "", 0.0),
        ("CharacterBody2D", "", "metadata/body_radius = 2", "", 2.0),
        ("CharacterBody2D", "", "", "guard.body_radius = 0", 0.0),
    ] {
        let import = in_a_corridor(&scene(class, CIRCLE, collider, guard), mapping);
        assert_near([import.level.def().guards[0].body_radius], [radius]);
        let (is_blocked, report) = (radius > 10.0, import.report.full_text());
        assert_eq!(verdict(&import), if is_blocked { Verdict::Impossible } else { Verdict::Solved });
        assert_eq!(report.contains("body_radius from its collider"), is_blocked, "{report}");
        assert_eq!(report.contains("does not stop the player"), guard.contains("layer = 4"), "{report}");
    }
}

#[test]
fn a_take_down_is_possible_just_if_the_collider_lets_the_player_come_within_reach() {
    let slab = "RectangleShape2D\" id=\"own\"]\nsize = Vector2(8, 30)";
    for (shape, reach, is_possible, is_raised) in [
        (CIRCLE, 18, true, false),
        (CIRCLE, 16, false, false),
        (slab, 22, true, false),
        (slab, 10, true, true),
        (slab, 8, false, false),
    ] {
        let import = in_a_corridor(
            &scene("CharacterBody2D", shape, "", ""),
            &format!("rules.takedown_radius = {reach}"),
        );
        assert_eq!(verdict(&import) == Verdict::Solved, is_possible, "{shape} {reach}");
        assert_eq!(
            import.report.warnings().iter().any(|warning| warning.contains("is raised from")),
            is_raised
        );
    }
}

/// The verdict on the Godot scene in `text`. `start` sets where the player starts.
fn godot_verdict(text: &str, start: Option<Point>) -> Verdict {
    let import = open(&project(&[("a.tscn", text)]), "a.tscn", &options(|options| options.start = start));
    solve(&import.unwrap().level, &Default::default()).verdict
}

#[test]
fn the_player_keeps_to_the_floor_wherever_the_start_is() {
    let barred = scene_3d(&block("Wall", [0.0, 11.0, 0.0], [1.0, 2.0, 20.0]));
    assert_eq!(godot_verdict(&barred, None), Verdict::Impossible);
    assert_eq!(godot_verdict(&barred.replace("Player", "Lamp"), Some([-5.0, 5.0])), Verdict::Impossible);
    let endless = "[sub_resource type=\"WorldBoundaryShape3D\" id=\"all\"]\n[node name=\"Level\"";
    let ground = block("Ground", [0.0, 10.0, 0.0], [1.0; 3]).replace("\"box\"", "\"all\"");
    assert_eq!(
        godot_verdict(&(barred.replacen("[node name=\"Level\"", endless, 1) + &ground), None),
        Verdict::Solved
    );
}

#[test]
fn nothing_passes_between_tiles_that_meet_at_a_corner() {
    let verdict = |cells: &[_]| {
        solve(&import(&[("a.tmx", &tmx(&tile_layer("name='walls'", cells)))]).level, &Default::default())
            .verdict
    };
    let mut cells = Vec::from_iter((0..10).map(|y| (4 + y % 2, y, 1)));
    assert_eq!(verdict(&cells), Verdict::Impossible);
    cells.remove(4);
    assert_eq!(verdict(&cells), Verdict::Solved);
}

#[test]
fn the_example_map_needs_its_porter_hidden() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/tiled/gatehouse.tmx");
    let import = open(&project(&[]), path, &Options::default()).unwrap();
    let plan = solve(&import.level, &Default::default()).plan.unwrap();
    assert!(plan.takedowns().any(|id| id == "porter"));
    assert_eq!(
        (import.level.def().rules.bodies, import.level.def().guards[0].fov),
        (Bodies::HidingSpots, 70.0)
    );
    assert_eq!(import.report.warnings(), [""; 0]);
}
