//! Tests of the command `risk`: the measures of a recorded route, and the files that routes come in.

use ghostrun_test_support::transform::Transform;
use ghostrun_test_support::{dash, gate, room, room_json};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// A 60 × 60 room, in which a cell is one unit, with a guard in the middle who faces east.
fn square(changes: Value) -> Value {
    let guard = json!({"id": "g", "at": [30, 30], "fov": 90, "range": 5});
    let mut level = json!({"bounds": [0, 0, 60, 60], "guards": [guard], "rules": {"takedown_radius": 1}});
    level.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    room_json(level)
}

/// What `risk --json` prints for the texts of a level and a recording.
fn measured(level: impl ToString, route: impl ToString) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("level.json", level);
    sandbox.write("route", route);
    sandbox.run("risk level.json route --json").json()
}

/// The Dist, LOS and NM of the first route in a recording.
fn totals(level: impl ToString, route: impl ToString) -> [f64; 3] {
    let risk = measured(level, route)[0]["risk"].clone();
    ["dist", "los", "nm"].map(|key| risk[key].as_f64().unwrap())
}

/// Asserts that each value is within `relative_error` of the expected one.
#[track_caller]
fn assert_close(values: [f64; 3], expected: [f64; 3], relative_error: f64) {
    assert!(
        values.iter().zip(expected).all(|(a, b)| (a - b).abs() <= relative_error * b),
        "{values:?} is not {expected:?}"
    );
}

#[test]
fn a_player_who_stands_still_has_the_risk_of_the_definitions() {
    let standing = |x: f64| format!("t,x,y\n100,{x},30\n150,{x},30\n");
    assert_close(totals(square(json!({})), standing(37.0)), [1.0 / 343.0, 1.0 / 8.0, 0.0], 1e-9);
    assert_close(totals(square(json!({})), standing(26.0)), [1.0 / 64.0, 0.5 / 64.0, 0.0], 1e-9);
    assert_close(totals(square(json!({})), standing(32.0)), [1.0 / 8.0, 1.0, 1.0], 1e-9);
    assert_close(
        totals(square(json!({"cover": [{"rect": [31, 29, 33, 31]}]})), standing(32.0)),
        [1.0 / 8.0, 0.0, 0.0],
        1e-9,
    );

    // The path round this wall is about 12 units long.
    let [dist, los, _] = totals(square(json!({"walls": [{"rect": [31, 25, 32, 35]}]})), standing(34.0));
    assert!(los == 0.0 && (11.0..14.0).contains(&dist.powf(-1.0 / 3.0)), "{dist}");
    let after_a_takedown = "t,x,y,action,guard\n0,29.5,30,Take-down,g\n50,32,30,,\n";
    assert_eq!(totals(square(json!({})), after_a_takedown), [0.0; 3]);
}

#[test]
fn risk_depends_on_neither_units_nor_how_often_a_route_was_sampled() {
    let (level, plan) = (room(gate(9.0)), dash(5.5));
    let expected = totals(level.def().to_json(), plan.to_json());
    let transform = Transform { scale: 100.0, clock: 60.0, ..Transform::NONE };
    assert_close(
        totals(transform.level(level.def().clone()).to_json(), transform.plan(plan).to_json()),
        expected,
        1e-6,
    );
    let dense: String = (0..=470)
        .map(|tick| f64::from(tick) / 20.0)
        .map(|t| format!("{t},{},1\n", 1.0 + (t - 5.5).max(0.0)))
        .collect();
    assert_close(totals(level.def().to_json(), dense), expected, 0.03);
}

#[test]
fn a_route_that_is_seen_is_measured_and_says_where() {
    let routes = measured(
        room_json(gate(9.0)),
        "route,t,x,y\nlate,0,1,1\nearly,0,1,1\nearly,18,19,1\nlate,5.5,1,1\nlate,23.5,19,1\n",
    );
    assert_eq!((&routes[0]["name"], &routes[1]["name"]), (&json!("route: late"), &json!("route: early")));
    let [margin, seen_at] =
        [(0, "margin"), (1, "t")].map(|(route, key)| routes[route]["tightest"][key].as_f64().unwrap());
    // The camera's view begins 39/7 units from the start, and the late player sets out 4.5 s before it looks away.
    assert!(
        (margin - (39.0 / 7.0 - 4.5)).abs() < 0.005 && (seen_at - 39.0 / 7.0).abs() < 1e-5,
        "{margin} {seen_at}"
    );
    assert_eq!(routes[1]["tightest"]["margin"], 0.0);
    assert!(
        routes[1]["risk"]["curve"].as_array().unwrap().iter().any(|sample| sample[3].as_f64() > Some(0.5))
    );
}

#[test]
fn a_route_reads_the_same_however_it_was_saved() {
    let expected = totals(square(json!({})), "t,x,y\n0,20,30.5\n9,29,31\n");
    for text in [
        "0,20,30.5\n9,29,31",
        "\u{feff}sep=;\r\nY;X;Time (s);note\r\n30,5;20;0;\"a;b\"\r\n;;;\r\n\r\n31;29;9;\r\n",
        "Playtest, day 2\n\nt\tx\tz\n0\t20\t30.5\n9\t29\t31\n",
        "t, x, y, z\n0, 20, 30.5, 0\n9, 29, 31, 0\n",
        r#"[[0, 20, 30.5], [9, 29, 31]]"#,
        r#"[{"t": 0, "x": 20, "y": 30.5, "hp": 3}, {"T": 9, "X": 29, "Y": 31}]"#,
        "{\"t\": 0, \"at\": [20, 30.5]}\n{\"t\": 9, \"at\": [29, 31]}\n",
        r#"{"verdict": "solved", "plan": {"steps": [{"t": 0, "at": [20, 30.5]}, {"t": 9, "at": [29, 31]}]}}"#,
        "// mine\n{\"steps\": [{\"t\": 0, \"at\": [20, 30.5]}, {\"t\": 9, \"at\": [29, 31]},]}",
    ] {
        assert_eq!(totals(square(json!({})), text), expected, "{text}");
    }
}

#[test]
fn a_bad_recording_is_refused_with_its_cause() {
    for (text, problem, line) in [
        ("t,x,y\n0,1,1\n\n1,one,1\n", "x is not a number: \"one\"", json!(4)),
        ("t,x,y\n5,1,1\n4,1,1\n", "time runs back from 5 to 4", json!(3)),
        ("t,x,y\n0,1,5,1,5\n", "more cells than there are columns", json!(2)),
        ("time (ms),x,y\n0,1,1\n", "there is no t", json!(2)),
        ("t,x,x,y\n0,1,1,1\n", "same name", json!(1)),
        ("t,x,y,action,guard\n0,1,1,takedown,h\n", "no guard has the id \"h\"", json!(2)),
        ("t,x,y,z\n0,1,0,1\n1,1,0,2\n", "both y and z", Value::Null),
        ("t,x,y\n0,900,900\n", "within the level", Value::Null),
        ("", "no points", Value::Null),
        ("t,x,y,action\n0,1,1,kill\n", "unknown action \"kill\"", json!(2)),
        ("[{\"t\": 0, \"x\": 1}]", "point 1: there is no y", Value::Null),
    ] {
        let error = measured(square(json!({})), text);
        assert!(
            error["error"].as_str().unwrap().contains(problem) && error["line"] == line,
            "{text}: {error}"
        );
    }
}
