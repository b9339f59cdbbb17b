//! The doubts of an import: what raises one, what does not, and how a mapping resolves or accepts it.

use ghostrun_import::Import;
use ghostrun_world::DoubtKind::{self, *};

use crate::support::{
    assert_refused, godot, import, objects, open, options, point_object, project, properties, tile_layer,
    tiled, tmx, write,
};

const CONE: &str = "fov=60 range=3";
const PILLAR: &str = r#"<object id="70" class="wall" name="pillar" x="40" y="10" width="10" height="10"/>"#;
const TILESET: &str = r#"<tileset firstgid="1" source="s.tsx"/>"#;
const BEAT: &str = r#"<object id="7" name="beat" x="20" y="20"><polyline points="0,0 0,30"/></object>"#;

/// A Tiled map with a wall, a guard who gives no cause for doubt, and `more` objects.
fn hall(more: &str) -> String {
    objects(&format!("{PILLAR}{}{more}", point_object(1, "guard", "ann", [5.0, 5.0], CONE)))
}

/// [`hall`] with one more object.
fn hall_with(class: &str, name: &str, values: &str) -> String {
    hall(&point_object(2, class, name, [2.0, 8.0], values))
}

/// [`hall`] with a layer of tiles.
fn tiled_hall(layer: &str, cells: &[(usize, usize, u32)]) -> String {
    let layer =
        format!("{TILESET}{}<objectgroup name=\"things\">", tile_layer(&format!("name='{layer}'"), cells));
    hall("").replace("<objectgroup name=\"things\">", &layer)
}

/// A Godot scene with a guard who gives no cause for doubt, and `more` nodes.
fn yard(more: &str) -> String {
    let guard = "[node name=\"Guard\" type=\"Node2D\" parent=\".\"]\nposition = Vector2(300, 200)\nmetadata/fov = 60\nmetadata/range = 50\n";
    godot::scene("", &format!("{guard}{more}"))
}

fn node(name: &str, class: &str, values: &str) -> String {
    format!("[node name=\"{name}\" type=\"{class}\" parent=\".\"]\nposition = Vector2(50, 50)\n{values}\n")
}

fn read(level: &str, mapping: &str) -> Import {
    let name = if level.starts_with("[gd_") { "a.tscn" } else { "a.tmx" };
    import(&[
        (name, level),
        ("ghostrun.toml", mapping),
        ("s.tsx", tiled::TILESET),
        ("props/crate.tscn", godot::CRATE),
    ])
}

fn doubts(level: &str, mapping: &str) -> Vec<(DoubtKind, String)> {
    read(level, mapping).report.doubts().iter().map(|doubt| (doubt.kind, doubt.name.clone())).collect()
}

/// Levels and mappings that each give one doubt, with its kind and its name.
fn doubtful() -> Vec<(String, &'static str, DoubtKind, &'static str)> {
    let crate_ =
        "[node name=\"Box\" parent=\".\" instance=ExtResource(\"crate\")]\nposition = Vector2(0, 100)\n";
    let walker = |values: &str| {
        hall(&(point_object(2, "guard", "bob", [2.0, 8.0], &format!("{CONE} {values}")) + BEAT))
    };
    vec![
        (hall_with("Gaurd", "bob", CONE), "", NearMiss, "Gaurd"),
        (hall_with("Archer", "bob", ""), "guard.match.class = ['guard', 'Archr']", NearMiss, "Archer"),
        (hall_with("guard", "bob", "fov=60 rnage=3"), "guard.range.default = 4", NearMiss, "rnage"),
        (
            hall_with("npc", "bob", "job=sentyr"),
            "guard.match = [{class = 'guard'}, {where.job = 'sentry'}]",
            NearMiss,
            "sentyr",
        ),
        (tiled_hall("Wals", &[(7, 7, 2)]), "", NearMiss, "Wals"),
        (yard(&node("Gard2", "Node2D", "")), "", NearMiss, "Gard2"),
        (hall_with("EliteSentry", "bob", ""), "", IgnoredGuard, "bob"),
        (hall_with("Ogre", "bob \\", "view_angle=70"), "", IgnoredGuard, "bob \\"),
        (yard(&node("NightWatchman", "Node2D", "")), "", IgnoredGuard, "NightWatchman"),
        (yard(&node("Ogre", "Node2D", "metadata/fov = 5\nmetadata/range = 5")), "", IgnoredGuard, "Ogre"),
        (objects(&point_object(2, "Ogre", "bob", [2.0, 8.0], "")), "", IgnoredGuard, "a"),
        (tiled_hall("props", &[(7, 7, 1)]), "", IgnoredSolid, "props"),
        (tiled_hall("Collision", &[(7, 7, 3), (8, 7, 2)]), "", IgnoredSolid, "Collision"),
        (tmx(&format!("{TILESET}{}", tile_layer("name='rocks'", &[(7, 7, 2)]))), "", IgnoredSolid, "rocks"),
        (yard(crate_), "wall = { match.name = 'Rock', optional = true }", IgnoredSolid, "Box"),
        (hall(""), "door.match.class = 'Gate'", UnmatchedRule, "door"),
        (objects(PILLAR), "guard.fov = 70", UnmatchedRule, "guard"),
        (hall(""), "guard.route.property = 'beat'", MissingValue, "ann"),
        (hall(""), "guard.facing.property = 'dir'", MissingValue, "dir"),
        (hall(""), "guard.wait.property = 'pause'", MissingValue, "ann"),
        (yard(""), "guard.speed = { property = 'pace', default = 9 }", MissingValue, "pace"),
        (hall(&BEAT.replace("beat", "patrol")), "", MissingValue, "patrol"),
        (hall_with("guard", "bob", "fov=60"), "", Guess, "bob"),
        (walker("route=#7"), "start.speed = 2", Guess, "bob"),
        (walker("route=#7 speed=1"), "", Guess, "start #90"),
        (hall_with("cover", "vent", ""), "", MissingValue, "vent"),
        (hall(&point_object(2, "guard", "eye", [4.5, 8.5], CONE)), "", Approximation, "eye"),
        (walker("rounds=#7"), "", MissingValue, "bob"),
        (
            hall(&PILLAR.replace("70", "71").replace("wall", "Door").replace("40", "70")),
            "",
            IgnoredSolid,
            "pillar",
        ),
        (hall(&BEAT.replace("name=", "class='Laser' name=")), "", IgnoredGuard, "beat"),
        (hall(""), "door.match.name = 'things'", UnmatchedRule, "door"),
        (hall(""), "[checkpoint]", UnmatchedRule, "checkpoint"),
        (hall_with("checkpoint", "flag", "spwan=#1"), "[checkpoint]", NearMiss, "spwan"),
        (
            hall("").replace(
                "<objectgroup name=\"things",
                &(properties("ghostabel=true") + "<objectgroup name=\"things"),
            ),
            "",
            NearMiss,
            "ghostabel",
        ),
        (
            hall(
                &(point_object(2, "", "ann1", [2.0, 8.0], "") + &point_object(3, "", "nan2", [4.0, 8.0], "")),
            ),
            "start.speed = 1\nguard = { speed = 1, route.waypoints = '{name}' }",
            NearMiss,
            "nan2",
        ),
        (
            hall_with("guard", "bob", "fov=60 range=3 near=2"),
            "guard.cones = [{ fov = 360, range = { property = 'naer', default = 1 } }]",
            NearMiss,
            "near",
        ),
        (hall_with("guard", "bob", "fov=60 range=0"), "", MissingValue, "bob"),
        (hall_with("guard", "bob", "fov=1.2 range=3"), "", Guess, "bob"),
        (hall_with("guard", "bob", "fov=60 range=3 turn_time=5"), "guard.turn_speed = 90", Guess, "bob"),
        (hall(""), "guard.range = { property = 'sight', default = 3 }", MissingValue, "sight"),
    ]
}

#[test]
fn each_sign_of_a_wrong_import_is_one_doubt() {
    let cases = doubtful();
    let found = Vec::from_iter(cases.iter().map(|(level, mapping, ..)| doubts(level, mapping)));
    let wrong =
        found.iter().zip(&cases).filter(|(found, (.., kind, name))| **found != [(*kind, name.to_string())]);
    assert_eq!(Vec::from_iter(wrong.map(|(found, (_, mapping, _, name))| (found, mapping, name))), []);
}

#[test]
fn the_line_in_each_help_accepts_the_doubt_and_the_account_says_so() {
    for (level, mapping, kind, _) in doubtful() {
        let doubtful = read(&level, mapping);
        assert_eq!(doubtful.level.doubts(), doubtful.report.doubts());
        let (_, line) =
            doubtful.report.doubts()[0].help.rsplit_once("under [accept] in the mapping: ").unwrap();
        let accepted = read(&level, &format!("{mapping}\n[accept]\n{line}"));
        assert_eq!(accepted.level.doubts(), [], "{line}");
        assert_eq!(accepted.report.accepted()[0].what, kind.as_str());
        assert!(accepted.report.text().contains("Accepted doubts:"));
    }
}

#[test]
fn the_match_in_a_help_resolves_the_doubt_either_way() {
    let mut followed = 0;
    for (level, mapping, kind, _) in doubtful() {
        let help = read(&level, mapping).report.doubts()[0].help.clone();
        let Some(selector) = help.find('{').zip(help.find('}')).map(|(from, to)| &help[from..=to]) else {
            continue;
        };
        let table = help.split_once("[[").and_then(|(_, rest)| rest.split_once("]]"));
        let Some((table, _)) = table.filter(|_| [IgnoredGuard, IgnoredSolid].contains(&kind)) else {
            continue;
        };
        let rules = if help.starts_with("add the line") {
            format!("[[{table}]]")
        } else if help.contains("beside one with no match") {
            format!("[[{table}]]\n[[{table}]]\nmatch = {selector}")
        } else {
            format!("[[{table}]]\nmatch = [{{ name = 'Rock' }}, {selector}]")
        };
        let mut left = doubts(&level, &rules);
        // A new guard has yet to be given a cone.
        left.retain(|(kind, _)| *kind != Guess);
        assert_eq!(left, [], "{help}");
        assert_eq!(doubts(&level, &format!("{mapping}\n[[ignore]]\nmatch = {selector}")), [], "{help}");
        followed += 1;
    }
    assert_eq!(followed, 10);
}

#[test]
fn a_misspelt_level_is_a_doubt_unless_another_level_has_that_name() {
    let (level, mapping) = (hall(""), "[[rules.override]]\nlevels = ['celar*']\ntime_limit = 9");
    let files = [("cellar.tmx", &*level), ("ghostrun.toml", mapping), ("celar.tmx", "")];
    assert_eq!(import(&files[..2]).report.doubts()[0].name, "celar*");
    assert_eq!(import(&files).report.doubts(), []);
}

#[test]
fn a_switch_with_no_target_is_a_doubt() {
    assert_eq!(doubts(&hall_with("switch", "lever", ""), "[switch]"), [(MissingValue, "lever".into())]);
}

#[test]
fn a_list_does_not_narrow_what_an_extended_mapping_accepts() {
    let level = hall_with("guard", "bob", "");
    let mapping = "extends = 'base.toml'\naccept.guess = ['cat']";
    let files = [("a.tmx", &*level), ("ghostrun.toml", mapping), ("base.toml", "accept.guess = true")];
    assert_eq!(import(&files).report.doubts(), []);
}

#[test]
fn a_right_import_has_no_doubt() {
    let scenery = ["GuardPath", "EnemySpawnPoint", "guard_bed", "Guards", "Hall", "Well", "Star"]
        .map(|name| node(name, "Node2D", ""));
    let camera = node("Lens", "Camera2D", "metadata/fov = 70");
    for (level, mapping) in [
        (hall_with("Lamp", "lamp", "range=4"), ""),
        (
            hall_with("guard", "bob", "fov=60 range=3 seed=4"),
            "guard.speed = { property = 'pace', default = 2 }",
        ),
        (hall_with("Gaurd", "bob", CONE), "ignore.match.name = 'bob'"),
        (hall(&point_object(2, "guard", "eye", [4.5, 8.0], CONE)), ""),
        (hall(""), "guard.cones = [{ fov = 360, range = 1 }]"),
        (hall_with("checkpoint", "flag", ""), "checkpoint.spawn = 'ann'"),
        (hall(""), "door = { match.class = 'Gate', optional = true }"),
        (hall(""), "guard = { route.property = 'beat', stands = true }"),
        (tiled_hall("wall-tiles", &[(7, 7, 4)]), ""),
        // These tiles lie on the pillar.
        (tiled_hall("inner walls", &[(4, 1, 2)]), ""),
        (tiled_hall("props", &[(4, 1, 1)]), ""),
        (tmx(&format!("{TILESET}{}", tile_layer("name='Ground'", &[(7, 7, 4)]))), ""),
        (yard(&(scenery.concat() + &camera)), ""),
    ] {
        assert_eq!(doubts(&level, mapping), [], "{level}");
    }
}

#[test]
fn doubts_that_say_the_same_are_one_and_are_accepted_by_name() {
    let guards = String::from_iter(
        (2..8).map(|id| point_object(id, "guard", &format!("g{id}"), [f64::from(id), 8.0], "")),
    );
    let level = hall(&guards);
    let [doubt] = &read(&level, "accept.guess = 'g2'").level.doubts()[..] else { panic!("not one doubt") };
    assert_eq!((doubt.name.as_str(), doubt.others.len()), ("g3", 4));
    assert!(doubt.help.ends_with(r#"guess = ["g2", "g*"]"#), "{}", doubt.help);
    assert_eq!(doubts(&level, "accept.guess = true"), []);
    assert_eq!(doubts(&level, "accept = { guess = false, near_miss = true }").len(), 1);
    assert_refused(&[("a.tmx", &level), ("ghostrun.toml", "accept.gues = true")], &["write guess"]);
    assert_refused(
        &[("a.tmx", &level), ("ghostrun.toml", "accept.guess = 3")],
        &["a list of names, or true"],
    );
}

#[test]
fn a_trace_resolves_the_doubts_about_its_guards_movement() {
    let level = hall("");
    let folder =
        project(&[("a.tmx", &level), ("ghostrun.toml", "start.speed = 1\nguard.route.property = 'beat'")]);
    write(&folder, "ann.csv", "t,x,y\n0,50,50\n1,50,50\n");
    assert_eq!(open(&folder, "a.tmx", &options(|_| {})).unwrap().level.doubts().len(), 1);
    let traced = options(|options| options.traces = vec![folder.path().join("ann.csv")]);
    assert_eq!(open(&folder, "a.tmx", &traced).unwrap().level.doubts(), []);
}

#[test]
fn the_account_is_short_and_no_name_is_both_used_and_ignored() {
    let [(class, data), ..] = godot::tile_data();
    let level = godot::tile_scene(class, &data) + "\n" + &node("Chime", "AudioStreamPlayer2D", "");
    let mapping = "wall.match.physics_layer = 1";
    let files = [
        ("a.tscn", &*level),
        ("tiles.tres", godot::TILES),
        ("props/crate.tscn", godot::CRATE),
        ("ghostrun.toml", mapping),
    ];
    let report = import(&files).report;
    let names = |list: &[ghostrun_import::Statement]| {
        Vec::from_iter(list.iter().flat_map(|statement| statement.names.clone()))
    };
    let (used, ignored) = (names(report.used()), names(report.ignored()));
    assert!(
        used.contains(&"Map".into()) && ignored.iter().any(|name| name.starts_with("Map, ")),
        "{ignored:?}"
    );
    assert!(ignored.iter().all(|name| !used.contains(name)));
    assert!(!report.text().contains("Chime") && report.full_text().contains("Chime"));
}

#[test]
fn an_error_gives_the_editors_coordinates() {
    let block = r#"<object class="wall" name="block" x="-20" y="70" width="50" height="50"/>"#;
    assert_refused(&[("a.tmx", &objects(block))], &["the start (5, 95) is inside or on wall \"block\""]);
}

#[test]
fn a_layer_that_the_mapping_ignores_is_listed_as_that() {
    let report = read(&tiled_hall("props", &[(7, 7, 1)]), "ignore.match.layer = 'props'").report;
    assert!(report.text().contains("\"props\": as the mapping says"), "{}", report.text());
}
