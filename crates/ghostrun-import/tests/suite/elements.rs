//! Every element and rule of the level format can be mapped, and exported to Tiled again.

use std::collections::BTreeSet;

use ghostrun_import::to_tiled;
use ghostrun_world::{LevelDef, PatrolStep};
use serde_json::{Value, json};

use crate::support::*;

fn everything() -> LevelDef {
    level(&[("a.tmx", &tmx("")), ("ghostrun.toml", include_str!("everything.toml"))])
}

/// Adds each key in `value` to `found`, with the name of the type that has it. `schema` describes `value`.
fn collect_keys(value: &Value, schema: &Value, name: &str, root: &Value, found: &mut BTreeSet<String>) {
    if let Some(name) = schema["$ref"].as_str().and_then(|path| path.strip_prefix("#/$defs/")) {
        collect_keys(value, &root["$defs"][name], name, root, found);
    }
    for choice in schema["anyOf"].as_array().into_iter().flatten() {
        collect_keys(value, choice, name, root, found);
    }
    for item in value.as_array().into_iter().flatten() {
        collect_keys(item, &schema["items"], name, root, found);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        let own = schema["properties"].get(key);
        found.extend(own.map(|_| format!("{name}.{key}")));
        collect_keys(member, own.unwrap_or(&schema["additionalProperties"]), name, root, found);
    }
}

#[test]
fn a_mapping_can_give_every_key_of_the_schema() {
    let schema: Value = serde_json::from_str(&LevelDef::json_schema()).unwrap();
    let mut found = BTreeSet::new();
    collect_keys(&json!(everything()), &schema, "Level", &schema, &mut found);
    let types = schema["$defs"].as_object().unwrap().iter().map(|(name, it)| (name.as_str(), it));
    let mut missing = Vec::new();
    for (name, definition) in types.chain([("Level", &schema)]) {
        let keys = definition["properties"].as_object().into_iter().flat_map(|members| members.keys());
        // Nothing reads these two keys.
        let keys = keys.filter(|key| !["meta", "$schema"].contains(&key.as_str()));
        missing.extend(keys.map(|key| format!("{name}.{key}")).filter(|key| !found.contains(key)));
    }
    // An export cannot hold extra cones, so they have tests of their own.
    missing.retain(|key| key != "Guard.cones" && !key.starts_with("ExtraCone."));
    assert!(missing.is_empty(), "no rule in everything.toml gives {missing:?}");
}

#[test]
fn every_key_survives_an_export_to_tiled() {
    let def = everything();
    let map = to_tiled(&def).unwrap_or_else(|error| panic!("{error}"));
    let again = level(&[("b.tmx", &map.tmx), ("b.ghostrun.toml", &map.mapping.unwrap())]);
    assert_eq!((&again.guards, &again.player, &again.rules), (&def.guards, &def.player, &def.rules));
    assert_eq!(
        (&again.distractions, &again.switches, &again.items),
        (&def.distractions, &def.switches, &def.items)
    );
    assert_eq!(again.triggers[0].patrols, def.triggers[0].patrols);
}

#[test]
fn bounds_that_are_no_whole_tiles_survive_an_export() {
    let def = LevelDef::new([-2.5, -1.0, 7.5, 4.25], [0.0, 0.0], [5.0, 1.0]);
    let map = to_tiled(&def).unwrap();
    assert_eq!(level(&[("b.tmx", &map.tmx), ("b.ghostrun.toml", &map.mapping.unwrap())]).bounds, def.bounds);
}

#[test]
fn steps_are_in_the_editors_coordinates_and_the_games_angles() {
    let mapping = "[units]\nangles = 'radians'\nclockwise = true
        [guard]\nat = [50, 50]\nspeed = 1\npatrol = [{ move = [70, 20] }, { turn = 1 }, { face = 2 }]";
    let guard = level(&[("a.tmx", &tmx("")), ("ghostrun.toml", mapping)]).guards.remove(0);
    let turns = [PatrolStep::turn(-1f64.to_degrees()), PatrolStep::face(-2f64.to_degrees())];
    assert_eq!((guard.patrol[0].move_to, &guard.patrol[1..]), (Some([7.0, 8.0]), &turns[..]));
    for (steps, word) in
        [("[{ wiat = 1 }]", "wiat"), ("[{ wait = 1, turn = 2 }]", "one of move"), ("3", "a list")]
    {
        let mapping = format!("\nguard.intro = {steps}");
        assert_refused(&[("a.tmx", &tmx("")), ("ghostrun.toml", &mapping)], &["line 2", word]);
    }
}

#[test]
fn a_trigger_or_a_distraction_sends_guards_along_a_drawn_route() {
    let route = r#"<object id="5" x="20" y="20"><polyline points="0,0 20,0 20,20"/></object>"#;
    let things = point_object(2, "distraction", "bell", [1.0, 5.0], "who=ann path=#5")
        + &point_object(3, "trigger", "trap", [3.0, 3.0], "guards=#1 route=#5").replacen(
            " x=",
            " width='9' height='9' x=",
            1,
        );
    let guards = point_object(1, "", "ann", [5.0, 5.0], "speed=1") + route;
    let map =
        tmx(&format!("<objectgroup name='guards'>{guards}</objectgroup><objectgroup>{things}</objectgroup>"));
    let mapping = "[trigger]\n[distraction]\nguards.property = 'who'\nroute.property = 'path'";
    let def = level(&[("a.tmx", &map), ("ghostrun.toml", mapping)]);
    let [a, b, c] = [[2.0, 8.0], [4.0, 8.0], [4.0, 6.0]];
    assert_eq!(def.guards.len(), 1);
    assert_eq!(def.distractions[0].responses["ann"], [a, b, c].map(PatrolStep::move_to));
    assert_eq!(def.triggers[0].patrols["ann"], [a, b, c, b].map(PatrolStep::move_to));

    let lost = import(&[("a.tmx", &map), ("ghostrun.toml", "trigger.guards.always = 'bob'")]);
    assert!(
        lost.report.doubts().iter().any(|doubt| doubt.name == "trap" && doubt.message.contains("\"bob\""))
    );
}

#[test]
fn a_weapon_takes_its_values_from_the_players_properties() {
    let map = objects(&point_object(1, "Hero", "", [2.0, 2.0], "ammo=6 range=99"));
    let mapping = "start.match.class = 'Hero'\n[[weapon]]\nrange = 4\nshots.property = 'ammo'";
    let weapon = level(&[("a.tmx", &map), ("ghostrun.toml", mapping)]).player.weapons.remove(0);
    assert_eq!((weapon.range, weapon.shots), (4.0, Some(6)));
}
