//! Tiled's projects and custom types, and what a map leaves to them or to its templates.

use ghostrun_import::{EditorFile, Options};
use serde_json::{Value, json};

use crate::support::tiled::json_map;
use crate::support::*;

/// A map whose guard has these `<property>` elements.
fn guarded(properties: &str) -> String {
    objects(&format!(
        r#"<object id="1" class="guard" x="50" y="20"><properties>{properties}</properties></object>"#
    ))
}

fn project_with(types: Value) -> String {
    json!({"folders": ["."], "propertyTypes": types}).to_string()
}

/// A class whose one member is `range`.
fn class_with_range(name: &str, range: u32) -> Value {
    json!({"name": name, "type": "class", "members": [{"name": "range", "type": "float", "value": range}]})
}

#[test]
fn an_enum_that_is_saved_as_a_number_has_its_name_and_its_index() {
    let map = guarded(r#"<property name="facing" type="int" propertytype="Way" value="3"/>"#);
    let way = |values: [&str; 4]| project_with(json!([{"name": "Way", "type": "enum", "values": values}]));
    let (words, letters) = (way(["right", "up", "left", "down"]), way(["E", "N", "W", "S"]));
    for (types, mapping) in [
        (&words, ""),
        (&way(["0", "90", "180", "270"]), ""),
        (&letters, "guard.facing = { property = 'facing', values = { S = 270 } }"),
        (&letters, "guard.facing = { property = 'facing', values = { 3 = 270 } }"),
        (&letters, "guard.facing = { property = 'facing', times = 90 }"),
    ] {
        let def = level(&[("a.tmx", &map), ("a.tiled-project", types), ("ghostrun.toml", mapping)]);
        assert_eq!(def.guards[0].facing, 270.0, "{mapping}");
    }
    // A value that is no direction is a doubt, and an error once the mapping asks for it.
    assert_warns(&import(&[("a.tmx", &map), ("a.tiled-project", &letters)]), &["\"S\"", "not read"]);
    assert_warns(&import(&[("a.tmx", &map)]), &["3 of an enum", "not read"]);
    assert_refused(&[("a.tmx", &map), ("ghostrun.toml", "guard.facing = {}")], &["3 of an enum", "values"]);
}

#[test]
fn each_flag_of_an_enum_can_be_matched() {
    let flags =
        json!([{"name": "Stops", "type": "enum", "valuesAsFlags": true, "values": ["feet", "eyes", "ears"]}]);
    for saved in [r#"type="int" value="5""#, r#"value="feet,ears""#] {
        let map = objects(&format!(
            r#"<object x="40" y="40" width="10" height="10"><properties><property name="stops" propertytype="Stops" {saved}/></properties></object>"#
        ));
        let mapping = "fence.match.where.stops = 'ears'\nscreen.match.where.stops = 'eyes'";
        let def = level(&[
            ("a.tmx", &map),
            ("a.tiled-project", &project_with(flags.clone())),
            ("ghostrun.toml", mapping),
        ]);
        assert_eq!((def.fences.len(), def.screens.len()), (1, 0), "{saved}");
    }
}

#[test]
fn the_bare_members_of_a_class_get_their_types_and_defaults_at_any_depth() {
    let holder = |name: &str, inner: &str| json!({"name": name, "type": "class", "members": [{"name": "in", "type": "class", "propertyType": inner, "value": {}}]});
    let members = json!([
        {"name": "beat", "type": "object", "value": 0},
        {"name": "way", "type": "int", "propertyType": "Way", "value": 0},
        {"name": "sight", "type": "float", "value": 2.5},
        {"name": "again", "type": "class", "propertyType": "A", "value": {}}]);
    let types = project_with(json!([
        holder("A", "B"), holder("B", "C"), {"name": "C", "type": "class", "members": members},
        {"name": "Way", "type": "enum", "values": ["right", "up"]}]));
    let ai = json!({"name": "ai", "type": "class", "propertytype": "A", "value": {"in": {"in": {"beat": 4, "way": 1}}}});
    let map = json_map(json!({"type": "objectgroup", "objects": [
        {"id": 3, "type": "guard", "x": 50, "y": 20, "properties": [ai]}, {"id": 4, "x": 70, "y": 20, "point": true}]}));
    let mapping = "[guard]\nroute.property = 'ai.in.in.beat'\nfacing.property = 'ai.in.in.way'\nrange.property = 'ai.in.in.sight'";
    let def = level(&[("a.tmj", &map), ("a.tiled-project", &types), ("ghostrun.toml", mapping)]);
    let guard = &def.guards[0];
    assert_eq!((guard.intro[0].move_to, guard.facing, guard.range), (Some([7.0, 8.0]), 90.0, 2.5));
    assert_warns(&import(&[("a.tmj", &map)]), &["class \"A\"", "unknown"]);
}

#[test]
fn classes_that_multiply_are_refused() {
    let class = |depth: usize| {
        let member = |index| json!({"name": format!("m{index}"), "type": "class", "propertyType": format!("c{}", depth + 1)});
        let name = if depth == 0 { "guard".into() } else { format!("c{depth}") };
        json!({"name": name, "type": "class", "members": Value::from_iter((0..10).map(member))})
    };
    let types = project_with((0..20).map(class).collect());
    assert_refused(&[("a.tmx", &guarded("")), ("a.tiled-project", &types)], &["limit", "values"]);
}

#[test]
fn defaults_come_from_the_types_that_tiled_would_use() {
    let xml = r#"<objecttypes><objecttype name="guard"><property name="range" type="float" default="7"/></objecttype></objecttypes>"#;
    let old_json = json!([{"name": "guard", "properties": [{"name": "range", "type": "float", "value": 7}]}])
        .to_string();
    let naming = |file: &str| json!({"objectTypesFile": file}).to_string();
    let listing = |folder: &str, range| {
        json!({"folders": [folder], "propertyTypes": [class_with_range("guard", range)]}).to_string()
    };
    let mut for_layers = class_with_range("guard", 1);
    for_layers["useAs"] = json!(["layer"]);
    let shared_name = project_with(json!([for_layers, class_with_range("guard", 7)]));
    let map = guarded("");
    for others in [
        vec![("a.tiled-project", naming("t/types.xml")), ("t/types.xml", xml.into())],
        vec![("a.tiled-project", naming("types.json")), ("types.json", old_json)],
        vec![("objecttypes.xml", xml.into())],
        vec![("maps/propertytypes.json", json!([class_with_range("guard", 7)]).to_string())],
        vec![("a.tiled-project", listing("art", 1)), ("b.tiled-project", listing("maps", 7))],
        vec![("tiled/a.tiled-project", listing("../maps", 7))],
        vec![("a.tiled-project", shared_name)],
    ] {
        let files = [vec![("maps/a.tmx", map.as_str())], borrowed(&others)].concat();
        assert_eq!(level(&files).guards[0].range, 7.0, "{others:?}");
    }
    assert_warns(
        &import(&[("a.tmx", &map), ("a.tiled-project", &naming("lost.xml"))]),
        &["lost.xml", "missing"],
    );
}

#[test]
fn the_json_of_tiled_1_1_keeps_its_properties() {
    let guard = json!({"id": 3, "type": "guard", "x": 50, "y": 20, "properties": {"range": "2"}, "propertytypes": {"range": "float"}});
    let block = json!({"id": 4, "gid": 2, "x": 10, "y": 20, "width": 10, "height": 10});
    let mut map: Value = json_map(json!({"type": "objectgroup", "objects": [guard, block]})).parse().unwrap();
    map["tilesets"] = json!([{"firstgid": 1, "tileproperties": {"1": {"collides": true}}}]);
    let def = level(&[("a.json", &map.to_string()), ("ghostrun.toml", "wall.match.where.collides = true")]);
    assert_eq!(def.guards[0].range, 2.0);
    assert_spans(&def.walls, [1.0, 8.0, 2.0, 9.0]);
}

#[test]
fn empty_fields_of_an_instance_leave_those_of_its_template() {
    let template = r#"<template><object name="rock" class="wall" x="30" width="20" height="10"/></template>"#;
    let instance =
        json!({"id": 3, "template": "t.tx", "name": "", "gid": 0, "y": 40, "width": 0, "height": 0});
    let def = level(&[
        ("a.tmj", &json_map(json!({"type": "objectgroup", "objects": [instance]}))),
        ("t.tx", template),
    ]);
    assert_spans(&named(&def.walls, "rock"), [0.0, 5.0, 2.0, 6.0]);
}

#[test]
fn the_rules_of_automapping_are_no_level() {
    let rules = tmx(&format!(
        r#"<tileset firstgid="1" source=":/automap-tiles.tsx"/>{}{}"#,
        tile_layer("name='input_walls'", &[(1, 1, 4)]),
        tile_layer("name='output_walls'", &[(1, 1, 4)])
    ));
    let folder = project(&[]);
    let path = folder.path().join("rules.tmx");
    assert!(EditorFile::detect(&path, rules.as_bytes()).unwrap().lacks_start_and_goal(&Options::default()));
}

#[test]
fn what_is_hidden_has_a_tag_and_parallax_is_doubted() {
    let map = tmx(&format!(
        r#"{}<objectgroup><object class="guard" name="spare" visible="0" x="50" y="20"/></objectgroup>"#,
        tile_layer("name='walls' parallaxx='0.5'", &[(1, 1, 1)])
    ));
    let plain = import(&[("a.tmx", &map)]);
    assert_eq!(plain.level.def().guards.len(), 1);
    assert_warns(&plain, &["parallax"]);
    assert!(level(&[("a.tmx", &map), ("ghostrun.toml", "ignore.match.tag = 'invisible'")]).guards.is_empty());
}
