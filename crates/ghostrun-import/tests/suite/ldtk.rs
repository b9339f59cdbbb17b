//! LDtk projects, and Moving AI grids.

use serde_json::json;

use crate::support::ldtk::*;
use crate::support::*;

#[test]
fn grids_entities_and_points_are_read_with_no_mapping() {
    let import = import(&[("a.ldtk", &game(&["Hall"]).to_string())]);
    let def = import.level.def();
    assert_eq!(
        (def.bounds, def.player.start, def.goal.at, def.goal.radius),
        ([0.0, 0.0, 4.0, 3.0], [0.5, 0.5], [3.5, 0.5], 0.5)
    );
    assert_spans(&def.walls, [0.5, 2.0, 2.5, 3.0]);
    assert_eq!(
        (def.guards[0].id.as_str(), def.guards[0].fov, def.rules.takedown_radius),
        ("Enemy at 1,2", 40.0, 2.0)
    );
    assert_near(pose(&import, 0, 1.5), [3.0, 1.5, 0.0]);
    assert_near(pose(&import, 0, 3.5), [2.0, 1.5, 180.0]);
}

#[test]
fn a_mapping_picks_values_and_follows_references() {
    for tile in ["5", "'water'"] {
        let mapping =
            format!("fence.match = {{ layer = 'Solid', tile = {tile} }}\nguard.route.property = 'partner'");
        let def = level(&[("a.ldtk", &game(&["Hall"]).to_string()), ("ghostrun.toml", &mapping)]);
        assert_spans(&def.fences, [2.5, 2.0, 3.5, 3.0]);
        assert_eq!(def.guards[0].patrol[0].move_to, Some([3.5, 0.5]));
    }
}

#[test]
fn values_count_from_zero_in_old_files() {
    let mut old = game(&["Hall"]);
    old["defs"]["layers"][0]["intGridValues"] = json!([{"identifier": "walls"}]);
    old["levels"][0]["layerInstances"][1]["intGrid"] = json!([{"coordId": 2, "v": 0}]);
    old["levels"][0]["layerInstances"][1]["intGridCsv"] =
        json!([-1, -1, 0, -1, -1, -1, -1, -1, -1, -1, -1, -1]);
    assert_spans(&level(&[("a.ldtk", &old.to_string())]).walls, [2.5, 2.0, 3.5, 3.0]);
}

#[test]
fn a_separate_level_opens_through_its_project_or_by_itself() {
    let mut project = game(&[]);
    project["levels"] =
        json!([{"identifier": "Hall", "externalRelPath": "a/Hall.ldtkl", "layerInstances": null}]);
    let (project, hall) = (project.to_string(), one_level("Hall").to_string());
    let whole = level(&[("a.ldtk", &game(&["Hall"]).to_string())]);
    assert_eq!(level(&[("a.ldtk", &project), ("a/Hall.ldtkl", &hall)]), whole);
    assert_eq!(level(&[("a/Hall.ldtkl", &hall), ("a.ldtk", &project)]), whole);
    assert_refused(&[("a.ldtk", &project)], &["Hall.ldtkl", "missing"]);
}

#[test]
fn a_grid_has_the_coordinates_of_its_scenarios() {
    let def = level(&[("a.map", GRID)]);
    assert_eq!((def.bounds, def.player.start, def.goal.at), ([0.0, 0.0, 5.0, 3.0], [2.5, 2.5], [4.5, 0.5]));
    assert_spans(&def.walls, [0.0, 0.0, 2.0, 3.0]);
    assert_spans(&def.fences, [4.0, 2.0, 5.0, 3.0]);
    assert_refused(&[("a.map", &GRID.replace('S', "x"))], &["line 6", "\"x\""]);
    assert_refused(&[("a.map", &GRID.replace("O..G.\n", ""))], &["2 rows"]);
}

/// A project whose IntGrid layer shows tile 5, which is tagged, in the cell (1, 2), and tile 1 in the cell (2, 2).
fn decorated() -> serde_json::Value {
    let mut project = game(&["Hall"]);
    project["defs"]["tilesets"] = json!([{"uid": 9, "tileGridSize": 8,
        "enumTags": [{"enumValueId": "Rock", "tileIds": [5]}], "customData": [{"tileId": 1, "data": "{\"wet\": true}"}]}]);
    let layer = &mut project["levels"][0]["layerInstances"][1];
    layer["__pxTotalOffsetX"] = json!(0);
    layer["__tilesetDefUid"] = json!(9);
    layer["autoLayerTiles"] = json!([{"px": [8, 16], "t": 5, "f": 1}, {"px": [16, 16], "t": 1}]);
    project
}

#[test]
fn the_tiles_of_an_int_grid_count_by_tag_or_data_and_never_as_its_values() {
    for (condition, cells) in [
        ("tag = 'Rock'", [1.0, 0.0, 2.0, 1.0]),
        ("layer = 'Solid', tag = 'Rock'", [1.0, 0.0, 2.0, 1.0]),
        ("where.wet = true", [2.0, 0.0, 3.0, 1.0]),
        ("layer = 'Solid'", [0.0, 2.0, 3.0, 3.0]),
        ("tile = 1", [0.0, 2.0, 2.0, 3.0]),
    ] {
        let mapping = format!("wall.match = {{ {condition} }}");
        assert_spans(
            &level(&[("a.ldtk", &decorated().to_string()), ("ghostrun.toml", &mapping)]).walls,
            cells,
        );
    }
}

#[test]
fn tiles_off_the_grid_and_layers_with_parallax_are_doubted() {
    let mut project = decorated();
    project["levels"][0]["layerInstances"][1]["autoLayerTiles"][0]["px"] = json!([11, 16]);
    project["defs"]["layers"][0]["parallaxFactorX"] = json!(0.2);
    let import = import(&[("a.ldtk", &project.to_string()), ("ghostrun.toml", "wall.match.tag = 'Rock'")]);
    assert_warns(&import, &["line up"]);
    assert_warns(&import, &["parallax"]);
}

/// A project whose guard has a definition with these `fields`, and a route of two points.
fn with_field_definitions(fields: serde_json::Value) -> String {
    let mut project = game(&["Hall"]);
    project["defs"]["entities"] = json!([{"uid": 3, "fieldDefs": fields}]);
    let mut guard = entity("Enemy", [12, 16], json!({"patrol": [{"cx": 3, "cy": 1}, {"cx": 2, "cy": 2}]}));
    guard["defUid"] = json!(3);
    project["levels"][0]["layerInstances"][0]["entityInstances"][2] = guard;
    project.to_string()
}

#[test]
fn a_path_that_is_drawn_as_a_loop_is_one_unless_the_mapping_says_otherwise() {
    for (mode, mapping, stops) in [
        ("PointPathLoop", "", &[3.5, 2.5, 1.5][..]),
        ("PointPathLoop", "guard.begin = 'first_point'", &[2.5, 3.5]),
        ("PointPathLoop", "guard.repeat = 'back_and_forth'", &[3.5, 2.5, 3.5, 1.5]),
        ("PointPath", "", &[3.5, 2.5, 3.5, 1.5]),
    ] {
        let project = with_field_definitions(json!([{"identifier": "patrol", "editorDisplayMode": mode}]));
        let def = level(&[("a.ldtk", &project), ("ghostrun.toml", mapping)]);
        let found = Vec::from_iter(def.guards[0].patrol.iter().filter_map(|step| Some(step.move_to?[0])));
        assert_eq!(found, stops, "{mode} {mapping}");
    }
}

#[test]
fn a_field_that_an_entity_lacks_has_its_default() {
    let project =
        with_field_definitions(json!([{"identifier": "range", "defaultOverride": {"params": [2.5]}}]));
    assert_eq!(level(&[("a.ldtk", &project)]).guards[0].range, 2.5);
}

#[test]
fn a_levels_exact_name_beats_one_in_another_case() {
    let folder = project(&[("a.ldtk", &game(&["HALL", "Hall"]).to_string())]);
    let import = open(&folder, "a.ldtk", &options(|options| options.level = Some("Hall".into()))).unwrap();
    assert_eq!(import.level.def().name.as_deref(), Some("Hall"));
}
