//! The ways in which a game may store a guard's route, and the patrols that result.

use ghostrun_import::Import;
use ghostrun_world::Point;

use crate::support::*;

const LINE: &str =
    r#"<object id="2" name="beat" x="20" y="80"><polyline points="0,0 20,0 20,-20"/></object>"#;

/// Guard `a` stands at (2, 2).
fn import_with(values: &str, others: &str, mapping: &str) -> Import {
    let map = tmx(&format!(
        "<objectgroup name='guards'>{}{others}</objectgroup>",
        point_object(1, "", "a", [2.0, 2.0], values)
    ));
    import(&[("a.tmx", &map), ("ghostrun.toml", &format!("[guard]\nfov = 10\nrange = 1\n{mapping}"))])
}

fn moves(import: &Import) -> Vec<Point> {
    assert_eq!(import.level.def().guards.len(), 1);
    import.level.def().guards[0].patrol.iter().filter_map(|it| it.move_to).collect()
}

#[test]
fn every_way_of_storing_a_route_gives_the_same_patrol() {
    let points = [[2.0, 2.0], [4.0, 2.0], [4.0, 4.0]];
    // Out of order, and with numbers that sort wrongly as text.
    let series = |head: &str| {
        [2, 0, 1]
            .map(|it| {
                point_object(
                    2 + it,
                    "",
                    &format!("{head}{}", [1, 2, 10][it as usize]),
                    points[it as usize],
                    "",
                )
            })
            .concat()
    };
    let list = r#"<property name="stops" type="list"><item type="object" value="2"/><item type="object" value="3"/><item type="object" value="4"/></property>"#;
    let listed = format!(
        r#"<object id="1" name="a" x="20" y="80"><properties>{list}</properties></object>{}"#,
        series("x")
    );
    for import in [
        import_with("route=#2", LINE, ""),
        import_with("walks=beat", LINE, "route.property = 'walks'"),
        import_with("", &series("a-"), "route.waypoints = '{name}'"),
        import_with("team=red", &series("red_"), "route.waypoints = '{team}'"),
        import_with("patrol=red", &series("red "), ""),
        import(&[("a.tmx", &objects(&LINE.replace("name", "class='guard' name")))]),
        import(&[
            ("a.tmx", &objects(&listed)),
            ("ghostrun.toml", "guard = { match.name = 'a', route.property = 'stops' }"),
        ]),
    ] {
        assert_eq!(moves(&import), [points[1], points[2], points[1], points[0]]);
    }
}

#[test]
fn a_route_loops_if_it_is_closed_or_the_mapping_says() {
    let round = [[4.0, 2.0], [4.0, 4.0], [2.0, 2.0]];
    assert_eq!(moves(&import_with("route=#2", &LINE.replace("polyline", "polygon"), "")), round);
    assert_eq!(moves(&import_with("route=#2", &LINE.replace("-20", "-20 0,0"), "")), round);
    assert_eq!(moves(&import_with("route=#2", LINE, "repeat = 'loop'")), round);
    assert_near(pose(&import_with("route=#2 repeat=once", LINE, ""), 0, 50.0), [4.0, 4.0, 90.0]);
    assert_eq!(moves(&import_with("route=#2 stands=true", LINE, "")), [[0.0; 2]; 0]);
}

#[test]
fn a_guard_waits_once_at_each_point_and_a_waypoint_may_say_otherwise() {
    let waits = import_with("route=#2 wait=1", LINE, "");
    for (time, x, y) in [
        (0.9, 2.0, 2.0),
        (3.5, 4.0, 2.0),
        (6.5, 4.0, 4.0),
        (8.0, 4.0, 3.0),
        (12.5, 2.0, 2.0),
        (14.0, 3.0, 2.0),
    ] {
        assert_near([pose(&waits, 0, time)[0], pose(&waits, 0, time)[1]], [x, y]);
    }
    let stops = point_object(2, "", "a1", [2.0, 2.0], "")
        + &point_object(3, "", "a2", [4.0, 2.0], "wait=5 facing=up");
    assert_near(pose(&import_with("", &stops, "route.waypoints = '{name}'"), 0, 6.5), [4.0, 2.0, 90.0]);
}

#[test]
fn a_guard_joins_a_route_that_starts_elsewhere_as_the_mapping_says() {
    let line = r#"<object id="2" x="40" y="80"><polyline points="0,0 20,0"/></object>"#;
    let x_at = |begin: &str| {
        [0.0, 7.5].map(|time| pose(&import_with(&format!("route=#2 {begin}"), line, ""), 0, time)[0])
    };
    assert_near(x_at(""), [2.0, 5.5]);
    assert_near(x_at("begin=first_point"), [4.0, 4.5]);
    assert_near(x_at("begin=own_place"), [2.0, 2.5]);
}

#[test]
fn a_guard_walks_from_wall_to_wall_or_sweeps() {
    let wall = r#"<object class="fence" x="0" y="20" width="50" height="10"/>"#;
    assert_eq!(moves(&import_with("facing=up", wall, "route = 'wall_to_wall'")), [[2.0, 6.5], [2.0, 0.5]]);
    let camera = import_with("facing=90 sweep=60 turn_speed=10 wait=1", "", "");
    assert_near([3.5, 10.5, 14.0].map(|time| pose(&camera, 0, time)[2]), [120.0, 60.0, 90.0]);
    assert_near([pose(&import_with("spin=-20", "", ""), 0, 19.0)[2]], [340.0]);
}

#[test]
fn a_dangling_route_is_a_warning_that_names_the_guard() {
    for values in ["route=#77", "route=lost"] {
        let import = import_with(values, "", "");
        assert_warns(&import, &["guard \"a\"", "stands still"]);
        assert_eq!(moves(&import), [[0.0; 2]; 0]);
    }
}

#[test]
fn a_waypoints_values_are_read_as_the_guards_are() {
    let stops =
        |values| point_object(2, "", "a1", [2.0, 2.0], "") + &point_object(3, "", "a2", [4.0, 2.0], values);
    let mapping = "route.waypoints = '{name}'\nfacing = { property = 'dir', values = { S = 270 } }";
    assert_near(pose(&import_with("", &stops("wait=5 dir=S"), mapping), 0, 4.0), [4.0, 2.0, 270.0]);
    let bad = objects(&(point_object(1, "guard", "a", [2.0, 2.0], "route=a") + &stops("wait=long")));
    assert_refused(&[("a.tmx", &bad)], &["waypoint \"a2\"", "\"long\""]);
}
