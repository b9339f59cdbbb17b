//! Mappings: units, values and errors.

use ghostrun_world::{Bodies, Guard, Turning};

use crate::support::*;

fn guard(values: &str, mapping: &str) -> Guard {
    level(&[
        ("a.tmx", &objects(&point_object(1, "guard", "ann", [5.0, 5.0], values))),
        ("ghostrun.toml", mapping),
    ])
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
    assert_eq!(
        [range("", "7"), range("Range=2", "{ default = 7 }"), range("range=2", "{ always = 7 }")],
        [7.0, 2.0, 7.0]
    );
    let setting = "{ property = 'sight', default = 7, times = 0.5, values = { far = 9 } }";
    assert_eq!(
        [range("range=1", setting), range("sight=4", setting), range("sight=Far", setting)],
        [7.0, 2.0, 9.0]
    );
    let wrong = objects(&point_object(1, "guard", "ann", [5.0, 5.0], "range=far"));
    assert_refused(
        &[("a.tmx", &wrong), ("ghostrun.toml", "guard.range = {}")],
        &["\"ann\"", "\"range\"", "\"far\"", "a number"],
    );
    let on_layer = tmx(&format!(
        "<objectgroup name='Guards'>{}{}</objectgroup>",
        properties("fov=11"),
        point_object(1, "", "", [5.0, 5.0], "")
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
fn version_1_still_opens_whole() {
    let map = objects(
        &(point_object(1, "Enemy", "ann", [5.0, 5.0], "dir=N kind=keen")
            + r#"<object class="Pond" x="10" y="10" width="10" height="10"/>"#),
    );
    let def = level(&[
        ("a.tmx", &map),
        ("ghostrun.toml", include_str!("../../../ghostrun/tests/fixtures/mapping-v1.toml")),
    ]);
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
