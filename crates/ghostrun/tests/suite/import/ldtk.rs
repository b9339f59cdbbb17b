//! LDtk projects, and Moving AI's grids.

use serde_json::{Value, json};

use super::*;

fn entity(class: &str, [x, y]: [u32; 2], fields: Value) -> Value {
    let fields = fields
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, value)| json!({"__identifier": name, "__value": value}));
    json!({"__identifier": class, "iid": format!("{class}{x}"), "px": [x, y], "__grid": [x / 8, y / 8], "__pivot": [0.5, 1],
           "width": 8, "height": 8, "fieldInstances": Value::from_iter(fields)})
}

/// Of 4 × 3 cells.
fn one_level(name: &str) -> Value {
    let guard =
        json!({"fov": 40, "range": 1, "patrol": [{"cx": 3, "cy": 1}], "partner": {"entityIid": "Exit28"}});
    let entities = [
        entity("Player", [4, 24], json!({})),
        entity("Exit", [28, 24], json!({})),
        entity("Enemy", [12, 16], guard),
    ];
    json!({"identifier": name, "pxWid": 32, "pxHei": 24, "fieldInstances": [{"__identifier": "takedown_radius", "__value": 2}],
        "layerInstances": [
            {"__identifier": "Things", "__type": "Entities", "__gridSize": 8, "entityInstances": entities},
            {"__identifier": "Solid", "__type": "IntGrid", "__gridSize": 8, "__cWid": 4, "__cHei": 3, "layerDefUid": 7,
             "__pxTotalOffsetX": 4, "intGridCsv": [1, 1, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0]}]})
}

pub fn game(levels: &[&str]) -> Value {
    let values = json!([{"value": 5, "identifier": "water"}, {"value": 1, "identifier": "walls"}]);
    json!({"jsonVersion": "1.5.3", "defs": {"layers": [{"uid": 7, "intGridValues": values}]}, "levels": Value::from_iter(levels.iter().map(|it| one_level(it)))})
}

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
fn each_level_of_a_project_is_solved_and_one_is_analysed() {
    let desk = project(&[("a.ldtk", &game(&["Hall", "Attic"]).to_string())]);
    let files = |line: &str| {
        Vec::from_iter(desk.run(line).json().as_array().unwrap().iter().map(|it| it["file"].clone()))
    };
    assert_eq!(files("solve a.ldtk --json"), ["a.ldtk#Hall", "a.ldtk#Attic"]);
    assert_eq!(files("check . --json"), ["./a.ldtk#Hall", "./a.ldtk#Attic"]);
    let refusal = desk.run("analyze a.ldtk");
    assert!(refusal.code == 2 && refusal.err.contains("\"Hall\" and \"Attic\""), "{}", refusal.err);
    assert_eq!(desk.run("import a.ldtk --level attic").json()["name"], "Attic");
    assert_eq!(desk.run("import a.ldtk#Attic").json()["name"], "Attic");
    assert_eq!(desk.run("import a.ldtk --out levels/").code, 0);
    assert_eq!(desk.run("solve levels/Hall.json levels/Attic.json").code, 0);
}

pub const GRID: &str = "type octile\nheight 3\nwidth 5\nmap\n.@..W\n@T.S.\nO..G.\n";

#[test]
fn a_grid_has_the_coordinates_of_its_scenarios() {
    let def = level(&[("a.map", GRID)]);
    assert_eq!((def.bounds, def.player.start, def.goal.at), ([0.0, 0.0, 5.0, 3.0], [2.5, 2.5], [4.5, 0.5]));
    assert_spans(&def.walls, [0.0, 0.0, 2.0, 3.0]);
    assert_spans(&def.fences, [4.0, 2.0, 5.0, 3.0]);
    let desk = project(&[("a.map", GRID)]);
    let result = desk.run("solve a.map --start 1,2 --goal 4,1 --json").json();
    assert_eq!(
        (&result["plan"]["steps"][0]["at"], &result["editor_plan"]["steps"][0]["at"]),
        (&json!([1.5, 0.5]), &json!([1.0, 2.0]))
    );
    assert_eq!(desk.run("solve a.map --start 0,0").code, 1);
    assert_refused(&[("a.map", &GRID.replace('S', "x"))], &["line 6", "\"x\""]);
    assert_refused(&[("a.map", &GRID.replace("O..G.\n", ""))], &["2 rows"]);
}
