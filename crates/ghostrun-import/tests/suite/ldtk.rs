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
