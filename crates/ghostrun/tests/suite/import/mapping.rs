use ghostrun::{Bodies, Turning};

use super::*;

fn guard(values: &str, mapping: &str) -> ghostrun::Guard {
    level(&[("a.tmx", &objects(&thing(1, "guard", "ann", [5.0, 5.0], values))), ("ghostrun.toml", mapping)])
        .guards
        .remove(0)
}

#[test]
fn angles_and_lengths_come_in_the_games_units() {
    assert_eq!(guard("facing=30", "").facing, 30.0);
    assert_eq!(guard("facing=30", "[units]\nzero = 'up'\nclockwise = true").facing, 60.0);
    assert_eq!(guard("facing=Down", "[units]\nzero = 'up'\nclockwise = true").facing, 270.0);
    assert_eq!(guard("", "units.zero = 'left'").facing, 180.0);
    let turned = guard("facing=0.5 fov=0.25 turn_speed=2", "[units]\nangles = 'radians'\nfov = 'half'");
    assert_near(
        [turned.facing, turned.fov, turned.turn_speed.unwrap()],
        [0.5, 0.5, 2.0].map(f64::to_degrees),
    );
    let places = ["'pixels'", "20"].map(|length| guard("range=3", &format!("units.length = {length}")));
    assert_eq!(places.map(|it| (it.at, it.range)), [([50.0, 50.0], 3.0), ([2.5, 2.5], 3.0)]);
}

#[test]
fn a_value_comes_from_a_property_or_else_the_mapping() {
    let range = |values, setting: &str| guard(values, &format!("guard.range = {setting}")).range;
    assert_eq!([range("", "7"), range("Range=2", "7"), range("range=2", "{ always = 7 }")], [7.0, 2.0, 7.0]);
    let setting = "{ property = 'sight', default = 7, times = 0.5, values = { far = 9 } }";
    assert_eq!(
        [range("range=1", setting), range("sight=4", setting), range("sight=Far", setting)],
        [7.0, 2.0, 9.0]
    );
    let wrong = objects(&thing(1, "guard", "ann", [5.0, 5.0], "range=far"));
    assert_refused(&[("a.tmx", &wrong)], &["\"ann\"", "\"range\"", "\"far\"", "a number"]);
    let on_layer = tmx(&format!(
        "<objectgroup name='Guards'>{}{}</objectgroup>",
        properties("fov=11"),
        thing(1, "", "", [5.0, 5.0], "")
    ));
    assert_eq!(level(&[("a.tmx", &on_layer)]).guards[0].fov, 11.0);
}

#[test]
fn a_fault_in_a_mapping_names_its_file_and_line() {
    for (mapping, words) in [
        ("\n[gaurd]", ["line 2", "write guard"]),
        ("[guard]\nfov = 3\nrnage = 2", ["line 3", "write range"]),
        ("[guard]\nfov = 'view_angle'", ["line 2", "property ="]),
        ("[wall]\nmatch = { layr = 'a' }", ["line 2", "write layer"]),
        ("[wall]\nmatch = {}", ["line 2", "what to look for"]),
        ("units.angles = 'grads'", ["line 1", "\"radians\""]),
        ("[rules]\n\nbodys = 1", ["line 3", "bodys"]),
        ("future = 1\nversion = 2", ["line 2", "upgrade"]),
        ("a = b", ["line 1", "TOML"]),
    ] {
        assert_refused(
            &[("a.tmx", &tmx("")), ("ghostrun.toml", mapping)],
            &[words[0], words[1], "ghostrun.toml"],
        );
    }
}

#[test]
fn the_nearest_mapping_is_picked_up() {
    let desk = project(&[("maps/a.tmx", &tmx("")), ("other.toml", "start.speed = 5")]);
    let speed =
        |flags: &str| desk.run(&format!("import maps/a.tmx {flags}")).json()["player"]["speed"].as_f64();
    assert_eq!(speed(""), None);
    for (name, expected) in
        [("ghostrun.toml", 2.0), ("maps/ghostrun.toml", 3.0), ("maps/a.ghostrun.toml", 4.0)]
    {
        desk.write(name, format!("start.speed = {expected}"));
        assert_eq!(speed(""), Some(expected));
    }
    assert_eq!(speed("--mapping other.toml"), Some(5.0));
}

#[test]
fn a_draft_works_as_it_is_and_lists_the_names() {
    let things = thing(
        1,
        "Enemy \"x\"".replace('"', "&quot;").as_str(),
        "",
        [5.0, 5.0],
        "viewAngle=40 sightDistance=2 path=#2",
    ) + r#"<object id="2" x="50" y="50"><polyline points="0,0 10,0"/></object>"#
        + &thing(3, "Lamp", "", [1.0, 1.0], "");
    let map = tmx(&format!(
        "{}<objectgroup name='a&#10;b'>{things}</objectgroup>",
        tile_layer("name='Collision'", &[(1, 1, 1)])
    ));
    let desk = project(&[("a.tmx", &map)]);
    assert_eq!(desk.run("import a.tmx --suggest --out ghostrun.toml").code, 0);
    assert!(desk.read("ghostrun.toml").contains("\"Lamp\" (1)"));
    let def = open(&desk, "a.tmx", &Options::default()).unwrap().level.def().clone();
    assert_eq!(
        (def.walls.len(), def.guards[0].fov, def.guards[0].range, def.guards[0].patrol.len()),
        (1, 40.0, 2.0, 2)
    );
    desk.write("ghostrun.toml", desk.read("ghostrun.toml") + "[door]\n");
    assert_eq!(desk.run("import a.tmx --suggest --out ghostrun.toml").code, 2);
}

#[test]
fn version_1_still_opens_whole() {
    let map = objects(
        &(thing(1, "Enemy", "ann", [5.0, 5.0], "dir=N kind=keen")
            + r#"<object class="Pond" x="10" y="10" width="10" height="10"/>"#),
    );
    let def = level(&[("a.tmx", &map), ("ghostrun.toml", include_str!("../../fixtures/mapping-v1.toml"))]);
    let guard = &def.guards[0];
    assert_eq!(
        (guard.facing, guard.fov, guard.range, guard.turning),
        (90.0, 60.0, 3.0, Turning::WhileWalking)
    );
    assert_eq!(
        (def.fences.len(), def.rules.bodies, def.intent.ghostable, def.player.speed),
        (1, Bodies::Anywhere, Some(true), 2.0)
    );
}

#[test]
fn tiles_with_a_property_of_any_value_are_things_named_by_their_cells() {
    let set = format!(
        "<tileset firstgid='1'><tile id='0'>{}</tile><tile id='1'>{}</tile></tileset>",
        properties("guardspawn="),
        properties("guardspawn=left")
    );
    let desk =
        project(&[("a.tmx", &tmx(&(set + &tile_layer("name='a'", &[(1, 2, 1), (3, 4, 2), (5, 5, 3)]))))]);
    desk.run("import a.tmx --suggest --out ghostrun.toml");
    let def = open(&desk, "a.tmx", &Options::default()).unwrap().level.def().clone();
    assert_eq!(
        Vec::from_iter(def.guards.iter().map(|it| (it.id.as_str(), it.at))),
        [("guard at 1,2", [1.5, 7.5]), ("guard at 3,4", [3.5, 5.5])]
    );
}
