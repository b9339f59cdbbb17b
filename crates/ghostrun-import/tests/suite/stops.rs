//! How guards turn and look round where they stop, and the doubts about routes that yield nothing.

use ghostrun_import::Import;
use ghostrun_world::DoubtKind;

use crate::support::*;

/// Guard `a` stands at (2, 2), and has the waypoints (2, 2) and (4, 2). The second has the values `at_the_end`.
fn walker(values: &str, at_the_end: &str, mapping: &str) -> Import {
    let stops =
        point_object(2, "", "a1", [2.0, 2.0], "") + &point_object(3, "", "a2", [4.0, 2.0], at_the_end);
    guards(
        &(point_object(1, "guard", "a", [2.0, 2.0], values) + &stops),
        &format!("route.waypoints = '{{name}}'\n{mapping}"),
    )
}

fn stander(values: &str, mapping: &str) -> Import {
    guards(&point_object(1, "guard", "a", [2.0, 2.0], values), mapping)
}

fn guards(things: &str, mapping: &str) -> Import {
    let mapping = format!("start.speed = 1\n[guard]\nfov = 10\nrange = 1\nspeed = 1\n{mapping}");
    import(&[("a.tmx", &objects(things)), ("ghostrun.toml", &mapping)])
}

fn facings<const N: usize>(import: &Import, times: [f64; N]) -> [f64; N] {
    times.map(|time| pose(import, 0, time)[2])
}

fn doubted(import: &Import, kind: DoubtKind) -> Vec<&str> {
    let doubts = import.report.doubts().iter().filter(|it| it.kind == kind);
    doubts.flat_map(|it| [&it.name].into_iter().chain(&it.others)).map(String::as_str).collect()
}

#[test]
fn a_turn_time_can_be_the_reciprocal_of_a_property() {
    let import =
        walker("rate=0.25 turn_speed=90", "", "turn_time = { property = 'rate', reciprocal = true }");
    assert_near(facings(&import, [3.0, 6.0]), [45.0, 180.0]);
}

#[test]
fn each_swing_of_a_sweep_takes_the_turn_time() {
    let camera = stander("facing=90 sweep=60 turn_time=2", "");
    assert_near(facings(&camera, [1.0, 3.0, 5.0]), [120.0, 60.0, 120.0]);
    assert_eq!(doubted(&camera, DoubtKind::Guess), [""; 0]);
}

#[test]
fn a_guard_looks_round_from_the_way_he_arrived() {
    let import = walker("", "", "look = [45, -45]\nlook_time = 1");
    assert_near(facings(&import, [0.5, 1.5, 3.0, 4.5, 5.5, 8.5]), [45.0, 315.0, 0.0, 45.0, 315.0, 225.0]);
    let clockwise = walker("", "", "look = 45\nlook_time = 1\n[units]\nclockwise = true");
    assert_near(facings(&clockwise, [0.5]), [315.0]);
}

#[test]
fn a_waypoint_has_its_own_looks() {
    let import = walker("", "look_at=up,down look_time=2", "");
    assert_near(facings(&import, [1.0, 3.0, 5.0, 7.0]), [0.0, 90.0, 270.0, 180.0]);
}

#[test]
fn a_guard_with_no_route_looks_round_and_turns_back() {
    let import = stander("facing=90 wait=1 look=30,-30", "");
    assert_near(facings(&import, [0.5, 1.5, 2.5, 300.5]), [90.0, 120.0, 60.0, 90.0]);
    assert_eq!(doubted(&import, DoubtKind::Guess), ["a"]);
}

#[test]
fn a_named_route_is_doubted_if_no_guard_has_it_or_it_is_empty() {
    let line =
        |points: &str| format!(r#"<object id="9" x="20" y="80"><polyline points="{points}"/></object>"#);
    let pair = |values: &str, points: &str, mapping: &str| {
        let things = point_object(1, "guard", "a", [2.0, 2.0], values)
            + &point_object(2, "guard", "b", [6.0, 6.0], "");
        guards(&(things + &line(points)), mapping)
    };
    let missing = |import: &Import| doubted(import, DoubtKind::MissingValue).join(" ");
    assert_eq!(missing(&pair("beat=#9", "0,0 20,0", "route.property = 'beat'")), "");
    assert_eq!(missing(&pair("beat=", "0,0 20,0", "route.property = 'beat'")), "");
    assert_eq!(missing(&pair("beat=#9", "0,0 20,0", "route.property = 'walk'")), "a b");
    assert_eq!(missing(&pair("stands=true", "0,0 20,0", "route.waypoints = '{name}'")), "b");
    let list = r#"<property name="beat" type="list"><item type="object" value="9"/><item type="object" value="0"/></property>"#;
    let guard = format!(
        r#"<object id="1" class="guard" name="a" x="20" y="80"><properties>{list}</properties></object>"#
    );
    assert_warns(
        &guards(&(guard + &line("0,0 20,0")), "route.property = 'beat'"),
        &["guard \"a\"", "left out"],
    );
}
