//! Tests on solvable levels with optional rules, each of which a simpler search needs far more work for.

use ghostrun_solve::Objective;
use ghostrun_test_support::{room, solve_within};
use ghostrun_world::{Action, Plan, verify};
use serde_json::{Value, json};

/// Solves the standard room with these `changes` in at most this many `slices`, and returns the verified plan.
#[track_caller]
fn solved_in(slices: usize, changes: Value) -> Plan {
    let level = room(changes);
    let plan = solve_within(&level, Objective::Any, slices).plan.expect("no plan");
    assert_eq!(verify(&level, &plan), Ok(()));
    plan
}

/// A player with one coin to throw.
fn thrower(speed: f64, range: f64, noise: Value) -> Value {
    let coin = json!({"id": "coin", "count": 1, "range": range, "noise": noise});
    json!({"start": [1, 1], "speed": speed, "noisemakers": [coin]})
}

#[test]
fn a_player_leaves_a_start_that_is_seen_an_instant_later() {
    let sway = json!([{"turn": -20}, {"turn": 20}]);
    let guard = json!({
        "id": "a", "at": [1, 0], "facing": 135.00002, "fov": 90, "range": 3, "turn_speed": 10, "patrol": sway
    });
    solved_in(50, json!({"guards": [guard], "items": [{"id": "gem", "at": [15, 5], "required": true}]}));
}

#[test]
fn a_target_who_is_slow_to_notice_is_waited_for_and_fought() {
    let guard = json!({"id": "a", "at": [10, 9], "facing": 270, "fov": 20, "range": 4, "target": true});
    let combat = json!({"health": 100, "attack": 20, "guard_health": 60, "guard_attack": 10});
    let rules = json!({"meter": {"notice_time": 20, "forget_time": 1}, "combat": combat});
    solved_in(60, json!({"guards": [guard], "rules": rules}));
}

#[test]
fn a_distant_health_pack_is_fetched_between_two_fights() {
    let pacing = json!([{"move": [4, 20]}, {"move": [4, 10]}]);
    let guards = json!([
        {"id": "a", "at": [10, 1], "fov": 360, "range": 1.5},
        {"id": "b", "at": [15, 1], "fov": 360, "range": 1.5},
        {"id": "c", "at": [4, 10], "fov": 60, "range": 2, "invulnerable": true, "patrol": pacing}
    ]);
    let changes = json!({
        "bounds": [0, 0, 100, 100], "walls": [{"rect": [8, 2, 100, 100]}, {"rect": [20, 0, 100, 2]}], "guards": guards,
        "health_packs": [{"id": "salve", "at": [5, 98], "health": 60}],
        "rules": {"combat": {"health": 70, "attack": 20, "guard_health": 60, "guard_attack": 30}}
    });
    assert!(
        solved_in(1_500, changes).steps.iter().any(|step| step.action == Some(Action::Use("salve".into())))
    );
}

#[test]
fn a_cone_is_crossed_where_it_is_narrow_to_save_the_meter_for_the_next() {
    let second = json!([{"fov": 20, "range": 30, "aim": 60}]);
    let changes = json!({
        "fences": [{"rect": [0, 7, 20, 10]}, {"rect": [11, 2, 20, 7]}],
        "guards": [{"id": "a", "at": [10, 10], "facing": 240, "fov": 20, "range": 30, "cones": second}],
        "rules": {"meter": {"notice_time": 5.4, "forget_time": 1e9}}
    });
    assert!(solved_in(150, changes).steps.iter().any(|step| step.at[1] > 4.0));
}

#[test]
fn a_quiet_noise_is_thrown_right_beside_the_guard() {
    let player = thrower(1.0, 14.0, json!({"earshot": 0.3, "look_time": 20}));
    let guard = json!({"id": "a", "at": [12.3, 0], "facing": 90, "fov": 100, "range": 20});
    solved_in(30, json!({"player": player, "walls": [{"rect": [3, 2, 4, 10]}], "guards": [guard]}));
}

#[test]
fn many_throws_are_tried_when_most_are_too_brief() {
    let player = thrower(2.0, 6.0, json!({"earshot": 5}));
    let guard = json!({"id": "a", "at": [13, 1], "facing": 180, "fov": 80, "range": 6, "speed": 3, "turn_speed": 360});
    solved_in(400, json!({"player": player, "walls": [{"rect": [9, 2, 11, 10]}], "guards": [guard]}));
}
