//! Tests on levels that only just have a plan. None of them may be proved impossible.

use ghostrun_test_support::{dash, guard, room, steps, taking_down, using};
use ghostrun_world::{Level, Plan, verify};
use serde_json::json;

/// Asserts that `plan` is valid, and that the proof does not call `level` impossible.
#[track_caller]
fn assert_never_refuted(level: &Level, plan: &Plan) {
    let mut slices = 0..1_500;
    assert_eq!(verify(level, plan), Ok(()));
    assert_eq!(ghostrun_solve::prove(level, || slices.next().is_some()).map(|proof| proof.reason), None);
}

/// A guard who stands still, with a long cone that points in the direction `degrees`.
fn facing(id: &str, at: [f64; 2], degrees: f64) -> serde_json::Value {
    guard(id, at, json!({"facing": degrees, "fov": 60, "range": 30}))
}

#[test]
fn a_screen_hides_a_player_who_walks_just_inside_its_outline() {
    let guards = [facing("above", [10.0, 10.0], 270.0), facing("below", [10.0, 0.0], 90.0)];
    let between_two = json!({"guards": guards, "screens": [{"rect": [2, 4.999_999, 18, 5.000_001]}]});
    assert_never_refuted(&room(between_two), &steps(json!([[5, 2, 5], [25, 18, 5], [30, 19, 1]])));
    let on_the_bounds = json!({"guards": [guards[0]], "screens": [{"rect": [2, -1, 18, 1e-6]}]});
    assert_never_refuted(&room(on_the_bounds), &steps(json!([[5, 2, 0], [25, 18, 0], [30, 19, 1]])));
}

#[test]
fn a_key_on_a_body_may_open_the_way_to_the_hiding_spot() {
    let level = room(json!({
        "guards": [guard("g", [3.0, 1.5], json!({}))], "items": [{"id": "brass", "carried_by": "g"}], "hiding_spots": [{"rect": [12, 0, 14, 2]}],
        "doors": [{"id": "gate", "area": {"rect": [10, 0, 10.5, 10]}, "key": "brass"}], "rules": {"takedown_radius": 1, "bodies": "hiding_spots"}
    }));
    assert_never_refuted(
        &level,
        &steps(
            json!([[2, 3, 1, taking_down("g")], [8.5, 9.5, 1, using("gate")], [12, 13, 1, {"action": "drop"}], [18, 19, 1]]),
        ),
    );
}

#[test]
fn a_passage_beats_a_time_limit_that_no_walk_could() {
    let level = room(
        json!({"passages": [{"id": "lift", "from": [1, 2], "to": [19, 2]}], "rules": {"time_limit": 2}}),
    );
    assert_never_refuted(&level, &steps(json!([[1, 1, 2, using("lift")], [1, 19, 2], [2, 19, 1]])));
}

#[test]
fn a_meter_that_all_but_fills_is_no_proof() {
    let level = room(
        json!({"guards": [facing("g", [10.0, 10.0], 270.0)], "rules": {"meter": {"notice_time": 10.4, "instant_radius": 8.9999}}}),
    );
    assert_never_refuted(&level, &dash(0.0));
}

#[test]
fn the_player_may_fight_several_guards_who_all_see_the_start() {
    let foes =
        [("a", [3.0, 1.0]), ("b", [1.0, 3.0])].map(|(id, at)| guard(id, at, json!({"fov": 360, "range": 5})));
    let combat = json!({"health": 100, "attack": 10, "guard_health": 10, "guard_attack": 1});
    let level = room(json!({"guards": foes, "rules": {"combat": combat}}));
    assert_never_refuted(&level, &steps(json!([[5, 1, 1], [23, 19, 1]])));
}

#[test]
fn the_slack_at_the_end_of_a_passage_gets_the_player_past_no_beam_and_no_wall() {
    let near = 1e-7;
    let drop = |x: f64| json!([{"id": "hole", "kind": "drop", "from": [1, 1], "to": [x, 1]}]);
    let onto_a_beam =
        json!({"passages": drop(10.0), "lasers": [{"id": "beam", "from": [10, 0], "to": [10, 10]}]});
    let before_a_wall = json!({"passages": drop(10.0 - near), "walls": [{"rect": [10, 0, 10, 10]}]});
    for level in [onto_a_beam, before_a_wall].map(room) {
        let plan = steps(json!([[0, 1, 1, using("hole")], [0, 10.0 + near, 1], [9, 19, 1]]));
        assert!(verify(&level, &plan).is_err());
        assert!(ghostrun_solve::prove(&level, || true).is_some());
    }
}
