//! Tests of `ghostrun path`.

use ghostrun_test_support::{distance, room_json};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Runs the command on the test room with `changes`, and returns its exit code and its JSON.
fn path(changes: Value) -> (i32, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", room_json(changes));
    let run = sandbox.run("path a.json --json --svg a.svg");
    assert_eq!(sandbox.read("a.svg").contains("<polyline class=\"route\""), run.code == 0);
    (run.code, run.json())
}

/// Asserts the length of the shortest path through the test room with these `changes`.
#[track_caller]
fn assert_length(changes: Value, expected: f64) {
    let (code, result) = path(changes);
    assert!(code == 0 && (result["length"].as_f64().unwrap() - expected).abs() < 1e-5, "{result}");
}

#[test]
fn it_ignores_guards_and_doors_and_ends_at_the_nearest_exit() {
    let guard = json!([{"id": "a", "at": [5, 5], "fov": 360, "range": 99}]);
    assert_length(json!({"walls": [{"rect": [4, 0, 16, 5]}], "guards": guard}), 22.0);
    assert_length(
        json!({"doors": [{"id": "d", "area": {"rect": [9, 0, 10, 10]}}], "goal": {"at": [19, 1], "radius": 3}}),
        15.0,
    );
    assert_length(json!({"exits": [{"at": [1, 9]}]}), 8.0);
    assert_eq!(path(json!({})).1["points"], json!([[1.0, 1.0], [19.0, 1.0]]));
}

#[test]
fn it_takes_passages_only_in_their_direction() {
    let with = |kind: &str| json!({"walls": [{"rect": [9, 0, 10, 10]}], "passages": [{"id": "p", "kind": kind, "from": [15, 1], "to": [1, 4]}]});
    assert_length(with("stairs"), 7.0);
    assert_eq!(path(with("stairs")).1["after_passages"], json!([2]));
    let (code, barred) = path(with("drop"));
    assert_eq!((code, &barred["length"], &barred["points"]), (1, &Value::Null, &json!([])));
}

#[test]
fn a_gap_between_corners_is_judged_only_when_that_is_certain() {
    let code = |radius: f64| {
        let walls = json!([{"rect": [5, 0, 9, 4]}, {"rect": [9.8, 4.6, 14, 10]}]);
        path(json!({"walls": walls, "player": {"start": [1, 1], "radius": radius}})).0
    };
    assert_eq!([code(0.499_9), code(0.500_1)], [0, 1]);
    assert_ne!(code(0.5), 1);
}

#[test]
fn a_goal_that_is_just_too_near_to_a_wall_has_no_path() {
    let code = |x: f64| {
        path(json!({"walls": [{"rect": [10, 0, 11, 10]}], "player": {"start": [1, 1], "radius": 0.5}, "goal": {"at": [x, 5]}})).0
    };
    assert_eq!([code(9.5), code(9.501)], [0, 1]);
}

#[test]
fn a_passage_is_used_from_as_far_as_it_is_in_reach_and_in_view() {
    let with = |slit: f64| {
        let walls = json!([{"rect": [5, 0, 5.1, 1.0 - slit]}, {"rect": [5, 1.0 + slit, 5.1, 10]}, {"rect": [9, 0, 10, 10]}]);
        let drop = json!([{"id": "p", "kind": "drop", "from": [5.5, 1], "to": [15, 1], "radius": 1.5}]);
        json!({"walls": walls, "passages": drop, "player": {"start": [1, 1], "radius": 0.3}})
    };
    assert_length(with(0.1), 7.0);
    assert_ne!(path(with(0.0)).0, 0);
}

#[test]
fn a_tight_gap_is_not_passed_over_for_a_detour() {
    let through = |radius: f64| {
        let walls = json!([{"rect": [5, 0, 9, 4]}, {"rect": [9.8, 4.6, 14, 8]}]);
        path(json!({"walls": walls, "player": {"start": [8.2, 5.9], "radius": radius}, "goal": {"at": [10.6, 2.7]}})).1
    };
    let [tight, exact] = [0.499_5, 0.5].map(through);
    assert!(tight["length"].as_f64().unwrap() < 4.001 && tight["doubtful_length"].is_null(), "{tight}");
    assert!(exact["doubtful_length"].as_f64().or(exact["length"].as_f64()).unwrap() < 4.001, "{exact}");
}

#[test]
fn a_path_never_ends_in_a_wall_while_an_exit_is_open() {
    let walls = json!([{"rect": [9, 0, 10, 5]}]);
    assert!(path(json!({"walls": walls, "goal": {"at": [9, 1]}})).1["points"][1][0].as_f64().unwrap() < 9.0);
    assert_length(json!({"walls": walls, "goal": {"at": [9.000_000_3, 1]}, "exits": [{"at": [1, 10]}]}), 9.0);
    assert_eq!(path(json!({"goal": {"at": [1, 1]}})).1["length"].to_string(), "0.0");
}

#[test]
fn the_shortest_path_keeps_to_the_rule_of_reach() {
    let sandbox = Sandbox::new();
    let path = |top: f64| {
        let changes = json!({"goal": {"at": [11, 1], "radius": 5}, "fences": [{"rect": [10, 0, 10, top]}]});
        sandbox.write("level.json", room_json(changes));
        sandbox.run("path level.json --json")
    };
    assert_eq!(path(10.0).code, 1);
    // The fence's shadow ends along the line from the goal through (10, 2), which leaves the goal's disc at 5.
    let rim = [11.0 - 5.0 / 2f64.sqrt(), 1.0 + 5.0 / 2f64.sqrt()];
    let (run, least) = (path(2.0), distance([1.0, 1.0], rim));
    assert!(
        run.err.is_empty() && (run.json()["length"].as_f64().unwrap() - least).abs() < 1e-4,
        "{}{}",
        run.out,
        run.err
    );
}
