//! Certificates that are written to exploit one of the checker's tolerances, each for a level that has a plan.

use ghostrun::plan::VerifyOptions;
use ghostrun::{Certificate, Level, verify, verify_certificate};
use ghostrun_test_support::steps;
use serde_json::{Value, json};

const FOREVER: f64 = 1e100;

/// A corridor that is 10 long and 2 wide, with these `changes`.
fn corridor(changes: Value) -> Level {
    let mut level = json!({"bounds": [0, 0, 10, 2], "player": {"start": [1, 1]}, "goal": {"at": [9, 1]}});
    level.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Level::from_json(level.to_string()).unwrap()
}

/// The state of a player who is anywhere in `cell` at any time.
fn anywhere_in(cell: usize) -> Value {
    json!({"at": {"cell": cell}, "from": [[0, 0], [0, 0]], "until": FOREVER})
}

/// Asserts that a straight walk to `end` beats `level`, and that `forgery` is refused with these `words`.
#[track_caller]
fn assert_refused((level, end): (&Level, [f64; 2]), min_margin: f64, mut forgery: Value, words: &str) {
    assert_eq!(verify(level, &steps(json!([[end[0], end[0], end[1]]]))), Ok(()));
    forgery["certificate"] = json!(1);
    let mut options = VerifyOptions::default();
    options.min_margin = min_margin;
    let result = verify_certificate(level, &Certificate::from_json(forgery.to_string()).unwrap(), &options);
    let refusal = result.unwrap().result.unwrap_err();
    assert!(refusal.contains(words), "{refusal}");
}

#[test]
fn a_claim_that_is_too_brief_to_test_shuts_nothing() {
    let shut_at = |times: Vec<[f64; 2]>| {
        json!({
            "cuts": [[0, [-0.5, 0], [-1, 0]], [1, [0.5, 0], [-1, 0]]], "routines": [{"guard": "eye"}],
            "claims": [{"cell": 1, "routine": 0, "kind": "notices", "times": times}],
            "clocks": [{"hands": [{"guard": "eye"}], "end": 0}],
            "layers": [{"up": ["eye"], "unlured": ["eye"], "portals": [[0, 1, [-0.5, -1], [-0.5, 1]]], "states": [anywhere_in(0)]}]
        })
    };
    let mut eye = json!({"id": "eye", "at": [5, 30], "fov": 10, "range": 1, "invulnerable": true});
    let limited = corridor(json!({"guards": [eye], "rules": {"time_limit": 20}}));
    assert_refused(
        (&limited, [9.0, 1.0]),
        1.0,
        shut_at((0..25).map(|it| [it.into(); 2]).collect()),
        "walk on",
    );

    (eye["phase"], eye["turn_speed"], eye["patrol"]) =
        (json!(1.7e9), json!(90), json!([{"turn": 45}, {"turn": -45}]));
    let instants = (0..6700).map(|it| [f64::from(it) * 1.5e-4; 2]).collect();
    assert_refused((&corridor(json!({"guards": [eye]})), [9.0, 1.0]), 0.0, shut_at(instants), "walk on");
}

#[test]
fn a_front_must_lie_on_its_portal() {
    let far = json!({"at": {"portal": 0}, "from": [[-1e17, 1e17 + 1024.0], [1e17, -1e17 + 1024.0]], "until": FOREVER});
    let forgery = json!({
        "cuts": [[0, [0, 0], [-1, 0]]], "clocks": [{"end": 0}],
        "layers": [{"portals": [[0, 1, [0, -1], [0, 1]]], "states": [anywhere_in(0), far]}]
    });
    assert_refused((&corridor(json!({"rules": {"time_limit": 20}})), [9.0, 1.0]), 0.0, forgery, "front");
}

#[test]
fn a_bin_is_a_share_of_the_whole_cycle_whatever_routine_a_claim_is_about() {
    let visit =
        |x: f64, then: f64| json!([{"move": [x, 1]}, {"wait": 10}, {"move": [60, 500]}, {"wait": then}]);
    let parts = [json!([{"wait": 20}]), visit(85.0, 50.0), visit(25.0, 10.0), json!([{"turn": 90}])];
    let patrol: Vec<_> = parts.iter().flat_map(|part| part.as_array().unwrap()).collect();
    let guard = json!({"id": "g", "at": [60, 500], "fov": 360, "range": 36, "speed": 1e5, "turning": "never", "patrol": patrol});
    let level = corridor(json!({"bounds": [0, 0, 120, 2], "goal": {"at": [119, 1]}, "guards": [guard]}));
    let claim = |cell, times| json!({"cell": cell, "routine": 0, "kind": "notices", "times": [times]});
    let states = json!([
        {"at": {"point": [0, [-59, 0]]}, "from": [[0, 0], [0, 0]], "until": 81},
        {"at": {"portal": 0}, "from": [[0, 49], [2, 49]], "until": 81}
    ]);
    let forgery = json!({
        "cuts": [[0, [-10, 0], [-1, 0]]], "routines": [{"guard": "g", "turned": [0, 360]}],
        "claims": [claim(0, [80.1, 89.9]), claim(1, [20.1, 29.9])],
        "clocks": [{"hands": [{"guard": "g", "bins": 400}], "end": 86, "period": 85}],
        "layers": [{"up": ["g"], "unlured": ["g"], "portals": [[0, 1, [-10, -1], [-10, 1]]], "states": states}]
    });
    assert_refused((&level, [119.0, 1.0]), 0.0, forgery, "overlooks");
}

#[test]
fn a_narrow_gap_cannot_be_left_out_in_many_small_pieces() {
    let level = corridor(json!({"bounds": [0, 0.7, 10, 1.3], "player": {"start": [1, 1], "radius": 0.3}}));
    let (epsilon, slivers) = (1e-8 * 10f64.hypot(0.6), 140);
    let (mut cuts, mut portals, mut states) =
        (vec![json!([0, [0, 0], [-1, 0]])], vec![], vec![anywhere_in(0)]);
    for index in 1..slivers {
        let (y, below) =
            (epsilon * (2.0 * index as f64 / slivers as f64 - 1.0), if index == 1 { 0 } else { index });
        cuts.push(json!([below, [0, y], [0, -1]]));
        portals.push(json!([below, index + 1, [-4.7 - epsilon, y], [0, y]]));
        states.push(anywhere_in(index + 1));
        states.push(
            json!({"at": {"portal": index - 1}, "from": [[0, 0], [4.7 + epsilon, 0]], "until": FOREVER}),
        );
    }
    let forgery =
        json!({"cuts": cuts, "clocks": [{"end": 0}], "layers": [{"portals": portals, "states": states}]});
    assert_refused((&level, [9.0, 1.0]), 0.0, forgery, "leave his cell");
}

#[test]
fn a_goal_can_be_reached_from_just_outside_the_bounds() {
    let epsilon = 1e-8 * 10f64.hypot(2.0);
    let level = corridor(json!({"goal": {"at": [10.0 + 1.8 * epsilon, 1]}}));
    let forgery = json!({"clocks": [{"end": 0}], "layers": [{"states": [anywhere_in(0)]}]});
    assert_refused((&level, [10.0 + 0.9 * epsilon, 1.0]), 0.0, forgery, "finish");
}
