//! Claims of intent that come from a scene's own objects and properties.

use ghostrun_world::format::checkpoint_name;
use ghostrun_world::{LevelDef, Point};

use crate::support::*;

/// A Godot level whose player has a collider 6 pixels above his origin. Each of two rooms has a checkpoint called
/// "Flag", and there is a solid bench with a trigger around it.
const ROOMS: &str = r#"[gd_scene format=3]
[sub_resource type="CircleShape2D" id="body"]
radius = 5
[sub_resource type="RectangleShape2D" id="small"]
size = Vector2(10, 10)
[sub_resource type="RectangleShape2D" id="large"]
size = Vector2(60, 40)
[node name="Level" type="Node2D"]
[node name="Player" type="CharacterBody2D" parent="."]
[node name="Shape" type="CollisionShape2D" parent="Player"]
position = Vector2(0, -6)
shape = SubResource("body")
[node name="Exit" type="Marker2D" parent="."]
position = Vector2(400, 200)
[node name="Hall" type="Node2D" parent="."]
[node name="Flag" type="Node2D" parent="Hall"]
position = Vector2(100, 0)
[node name="Spawn" type="Marker2D" parent="Hall/Flag"]
position = Vector2(0, 20)
[node name="Yard" type="Node2D" parent="."]
[node name="Flag" type="Node2D" parent="Yard"]
position = Vector2(200, 0)
[node name="Spawn" type="Marker2D" parent="Yard/Flag"]
position = Vector2(0, 30)
[node name="Bench" type="StaticBody2D" parent="."]
position = Vector2(300, 100)
[node name="CollisionShape2D" type="CollisionShape2D" parent="Bench"]
shape = SubResource("small")
[node name="Area2D" type="Area2D" parent="Bench"]
[node name="CollisionShape2D" type="CollisionShape2D" parent="Bench/Area2D"]
shape = SubResource("large")
"#;

fn rooms(mapping: &str) -> ghostrun_import::Import {
    import(&[("rooms.tscn", ROOMS), ("ghostrun.toml", mapping)])
}

fn checkpoints(def: &LevelDef) -> Vec<(&str, Point)> {
    def.intent.checkpoints.iter().map(|&at| (checkpoint_name(def, at).unwrap(), at)).collect()
}

#[test]
fn a_checkpoint_is_where_the_players_collider_appears() {
    let at_flags = rooms("checkpoint.match.name = 'Flag'");
    assert_eq!(checkpoints(at_flags.level.def()), [("Hall/Flag", [100.0, 6.0]), ("Yard/Flag", [200.0, 6.0])]);
    let at_spawns = rooms("checkpoint = { match.name = 'Flag', spawn = 'Spawn' }");
    assert_eq!(
        checkpoints(at_spawns.level.def()),
        [("Hall/Flag", [100.0, -14.0]), ("Yard/Flag", [200.0, -24.0])]
    );
    let spawns = rooms("checkpoint.match.name = 'Spawn'");
    assert_eq!(checkpoints(spawns.level.def())[1], ("Yard/Flag/Spawn", [200.0, -24.0]));
}

#[test]
fn a_claim_leaves_a_things_other_roles_alone() {
    let import = rooms("safe_area.match.name = 'Bench'\ncheckpoint.match.name = 'Exit'");
    let def = import.level.def();
    assert_spans(&def.walls, [295.0, -105.0, 305.0, -95.0]);
    assert_spans(&named(&def.intent.never_seen, "Bench"), [270.0, -120.0, 330.0, -80.0]);
    assert_eq!((def.goal.at, checkpoints(def)), ([400.0, -200.0], vec![("Exit", [400.0, -194.0])]));
}

#[test]
fn a_claim_that_cannot_be_checked_is_a_doubt() {
    assert_warns(&rooms("safe_area.match.name = 'Spawn'"), &["safe area \"Spawn\"", "no shape"]);
    assert_warns(
        &rooms("checkpoint = { match.name = 'Flag', spawn = 'Lost' }"),
        &["\"Yard/Flag\"", "not checked"],
    );
}

#[test]
fn a_mapping_states_claims_for_one_level_in_the_editors_coordinates() {
    let import = rooms(
        "[[safe_area]]\nlevels = ['rooms']\nname = 'Nook'\nrect = [10, 20, 30, 40]\n\
         [[safe_area]]\nlevels = ['cellar']\nrect = [0, 0, 5, 5]\n\
         [[checkpoint]]\nname = 'Well'\nat = [50, 60]",
    );
    let def = import.level.def();
    assert_eq!(def.intent.never_seen, named(&def.intent.never_seen, "Nook"));
    assert_spans(&def.intent.never_seen, [10.0, -40.0, 30.0, -20.0]);
    assert_eq!(checkpoints(def), [("Well", [50.0, -60.0])]);
}

#[test]
fn tiles_and_objects_of_a_map_make_claims() {
    let tiles = tile_layer("name='safe areas'", &[(1, 1, 1), (2, 1, 2)]);
    let flags = point_object(1, "checkpoint", "flag", [3.0, 3.0], "")
        + &point_object(2, "checkpoint", "flag", [4.0, 3.0], "");
    let map =
        tmx(&format!("<tileset firstgid='1' source='s.tsx'/>{tiles}<objectgroup>{flags}</objectgroup>"));
    let def =
        level(&[("a.tmx", &map), ("s.tsx", tiled::TILESET), ("ghostrun.toml", "[checkpoint]\n[safe_area]")]);
    assert_eq!(checkpoints(&def), [("flag", [3.0, 3.0]), ("flag #2", [4.0, 3.0])]);
    assert_eq!(def.intent.never_seen.len(), 1);
    assert_spans(&def.intent.never_seen, [1.0, 8.0, 3.0, 9.0]);
}

#[test]
fn properties_of_the_map_and_of_guards_make_the_claims_that_the_mapping_does_not() {
    let guard = point_object(1, "guard", "porter", [5.0, 5.0], "required_takedown=true");
    let claims = properties("ghostable=false min_margin=2 fastest_at_most=0 safe_start=true");
    let map = tmx(&format!("{claims}<objectgroup>{guard}</objectgroup>"));
    let intent = level(&[("a.tmx", &map), ("ghostrun.toml", "intent.min_margin = 0.5")]).intent;
    assert_eq!((intent.ghostable, intent.min_margin, intent.fastest_at_most), (Some(false), Some(0.5), None));
    assert!(intent.safe_start && intent.required_takedowns == ["porter"]);
}
