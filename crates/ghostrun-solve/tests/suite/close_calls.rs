//! Tests on pairs of levels that differ in one number, for each rule that a proof follows. The harder level must be
//! proved impossible, and the easier one must be solved. A debug build also checks the certificate of each proof.

use ghostrun_solve::{Objective, Options, Verdict, prove};
use ghostrun_test_support::{gate, guard, options, room, search_within, solve_within};
use serde_json::{Value, json};

const SLICES: usize = 12_000;

/// Asserts that the room with the changes `level(hard)` is impossible, and that with `level(easy)` it is solved.
#[track_caller]
fn assert_close_call([hard, easy]: [f64; 2], level: impl Fn(f64) -> Value) {
    let verdict = |number| solve_within(&room(level(number)), Objective::Any, SLICES).verdict;
    assert_eq!([hard, easy].map(verdict), [Verdict::Impossible, Verdict::Solved]);
}

/// `changes`, in a corridor that is 2 wide and runs from the start to the goal.
fn corridor(mut changes: Value) -> Value {
    changes["walls"] = json!([{"rect": [0, 2, 20, 10]}]);
    changes
}

/// A camera above the strip from x = 7 to x = 13. In each `lap` it looks away for `gap`, and otherwise sees the strip
/// from `bottom` to `top`.
fn blinking(id: &str, [bottom, top]: [f64; 2], lap: f64, gap: f64) -> Value {
    let strip = json!([[1, -3], [1 + (top - bottom) as i32, -3], [1 + (top - bottom) as i32, 3], [1, 3]]);
    json!({
        "id": id, "at": [10, top + 1.0], "facing": 270, "fov": 0, "range": 0, "invulnerable": true,
        "cones": [{"polygon": strip}],
        "patrol": [{"wait": lap - gap}, {"face": 90}, {"wait": gap}, {"face": 270}]
    })
}

/// Corridors that are 2 wide and 4 apart, each under a camera with one of `laps`. The last camera has this `gap`.
fn gates(laps: &[f64], gap: f64) -> Value {
    let floors = || (0..laps.len()).map(|index| 8.0 * index as f64);
    let cameras = floors().zip(laps).enumerate().map(|(index, (y, &lap))| {
        blinking(&format!("c{index}"), [y, y + 2.0], lap, if index + 1 == laps.len() { gap } else { 5.0 })
    });
    let fences = floors().map(|y| json!({"rect": [7, y + 2.0, 13, y + 8.0]}));
    json!({"bounds": [0, 0, 20, 8 * laps.len()], "guards": Value::from_iter(cameras), "fences": Value::from_iter(fences)})
}

#[test]
fn guards_whose_laps_have_no_common_period_bar_one_way_each() {
    assert_close_call([5.0, 6.2], |gap| gates(&[11.0 * 2f64.sqrt(), 11.0], gap));
}

#[test]
fn guards_with_equal_laps_are_followed_at_the_cost_of_one() {
    let mut slices = 0..SLICES;
    let proof =
        prove(&room(gates(&[11.0 * 2f64.sqrt(), 11.0, 11.0], 4.0)), || slices.next().is_some()).unwrap();
    let ties: Vec<_> = proof.certificate.clocks[0].hands.iter().map(|hand| hand.tied).collect();
    assert_eq!(ties, [false, false, true]);
}

#[test]
fn a_facing_that_never_repeats_leaves_too_short_a_gap() {
    assert_close_call([60.0, 10.0], |turn_speed| {
        let spin = json!({"fov": 200, "range": 6, "turn_speed": turn_speed, "patrol": [{"turn": 37.0 * 2f64.sqrt()}]});
        json!({"fences": [{"rect": [0, 2, 20, 10]}], "guards": [guard("spinner", [10.0, 5.0], spin)]})
    });
}

#[test]
fn a_meter_fills_on_the_way_past_a_sentry() {
    assert_close_call([5.6, 5.7], |time| {
        corridor(
            json!({"guards": [{"id": "eye", "at": [10, 1], "fov": 360, "range": 3, "meter": {"notice_time": time}}]}),
        )
    });
}

#[test]
fn a_meter_fills_on_the_way_through_a_gate() {
    assert_close_call([0.2, 2.0], |time| {
        let mut level = gate(4.5);
        level["rules"] = json!({"meter": {"notice_time": time}});
        level
    });
}

#[test]
fn a_laser_is_off_for_less_time_than_the_player_takes_to_cross_it() {
    assert_close_call([0.9, 1.05], |off| {
        let beam = json!({"id": "beam", "from": [10, 0], "to": [10, 2], "on": 2, "off": off});
        corridor(json!({"player": {"start": [1, 1], "radius": 0.5}, "lasers": [beam]}))
    });
}

#[test]
fn a_distraction_ends_before_the_player_is_past() {
    assert_close_call([9.5, 11.5], |wait| {
        let away = json!([{"move": [10, 9]}, {"wait": wait}, {"move": [10, 1]}]);
        corridor(json!({
            "guards": [{"id": "eye", "at": [10, 1], "fov": 360, "range": 3, "speed": 50}],
            "distractions": [{"id": "bell", "at": [2, 1], "responses": {"eye": away}}]
        }))
    });
}

#[test]
fn a_take_down_comes_after_the_guard_has_turned_round() {
    assert_close_call([7.5, 8.5], |wait| {
        let turns = json!({"fov": 200, "range": 30, "intro": [{"wait": wait}, {"face": 180}]});
        corridor(
            json!({"guards": [guard("g", [10.0, 1.0], turns)], "rules": {"takedown_radius": 1, "clear_all": true}}),
        )
    });
}

/// A guard who must be taken down, with his back to the start.
fn target() -> Value {
    guard("g", [10.0, 1.0], json!({"fov": 10, "range": 0.5, "target": true}))
}

#[test]
fn a_body_is_too_slow_to_carry_out_of_a_gate() {
    assert_close_call([0.3, 0.9], |speed| {
        json!({
            "player": {"start": [1, 1], "carry_speed": speed}, "fences": [{"rect": [0, 2, 20, 10]}],
            "guards": [blinking("camera", [0.0, 2.0], 20.0, 7.0), target()], "hiding_spots": [{"rect": [14, 0, 16, 2]}],
            "rules": {"takedown_radius": 0.2, "bodies": "hiding_spots"}
        })
    });
}

#[test]
fn a_body_that_is_left_in_a_gate_is_found_before_the_player_has_finished() {
    assert_close_call([9.0, 13.0], |gap| {
        json!({
            "player": {"start": [1, 1], "carry_speed": 0.2}, "fences": [{"rect": [0, 2, 20, 10]}],
            "guards": [blinking("camera", [0.0, 2.0], 20.0, gap), target()],
            "rules": {"takedown_radius": 0.2, "bodies": "anywhere"}
        })
    });
}

#[test]
fn an_item_can_be_reached_but_not_left() {
    assert_close_call([5.5, 6.2], |gap| {
        json!({
            "goal": {"at": [2, 1]}, "fences": [{"rect": [0, 2, 20, 10]}], "guards": [blinking("camera", [0.0, 2.0], 20.0, gap)],
            "items": [{"id": "gem", "at": [10, 1], "required": true}]
        })
    });
}

#[test]
fn an_item_lies_beyond_a_drop_with_no_way_back() {
    assert_close_call([20.0, 19.0], |end| {
        json!({
            "walls": [{"rect": [0, 5, end, 6]}], "items": [{"id": "gem", "at": [9, 8], "required": true}],
            "passages": [{"id": "hole", "kind": "drop", "from": [5, 3], "to": [5, 8]}]
        })
    });
}

#[test]
fn health_lasts_for_one_fight_but_not_for_two() {
    assert_close_call([11.9, 12.1], |health| {
        let foes =
            [("a", 7.0), ("b", 13.0)].map(|(id, x)| guard(id, [x, 1.0], json!({"fov": 360, "range": 2})));
        let combat = json!({"health": health, "attack": 1, "guard_health": 3, "guard_attack": 3});
        corridor(json!({"guards": foes, "rules": {"combat": combat}}))
    });
}

#[test]
fn a_margin_or_a_clearance_is_more_than_the_cones_leave() {
    let verdict = |changes: Value, options: Options| search_within(&room(changes), &options, SLICES).verdict;
    let eyes = [
        guard("a", [10.0, 0.0], json!({"fov": 360, "range": 4.5})),
        guard("b", [10.0, 10.0], json!({"fov": 360, "range": 4.5})),
    ];
    let verdicts = [
        [0.55, 0.45].map(|time| verdict(gate(7.0), options(Objective::Any).with_min_margin(time))),
        [0.55, 0.45].map(|gap| verdict(json!({"guards": eyes}), options(Objective::Any).with_clearance(gap))),
    ];
    assert_eq!(verdicts, [[Verdict::Impossible, Verdict::Solved]; 2]);
}

#[test]
fn a_clearance_from_a_laser_or_a_guards_body_counts_once() {
    let beams = json!({"lasers": [{"id": "a", "from": [10, 0], "to": [10, 4.5]}, {"id": "b", "from": [10, 5.5], "to": [10, 10]}]});
    let solid = |id, y| guard(id, [10.0, y], json!({"fov": 0, "range": 0, "body_radius": 4.5}));
    for level in [beams, json!({"guards": [solid("a", 0.0), solid("b", 10.0)]})].map(room) {
        let verdict =
            |gap| search_within(&level, &options(Objective::Any).with_clearance(gap), SLICES).verdict;
        assert_eq!([0.55, 0.45].map(verdict), [Verdict::Impossible, Verdict::Solved]);
    }
}

#[test]
fn a_camera_ends_its_intro_before_the_player_is_past() {
    assert_close_call([9.0, 12.5], |wait| {
        let mut camera = blinking("camera", [0.0, 2.0], 20.0, 1.0);
        (camera["facing"], camera["intro"]) = (json!(90), json!([{"wait": wait}, {"face": 270}]));
        json!({"fences": [{"rect": [0, 2, 20, 10]}], "guards": [camera]})
    });
}

#[test]
fn a_laser_with_a_large_phase_is_off_for_too_short_a_time() {
    assert_close_call([0.5, 1.5], |off| {
        let beam = json!({"id": "beam", "from": [10, 0], "to": [10, 2], "on": 2, "off": off, "phase": 1e7});
        corridor(json!({"player": {"start": [1, 1], "radius": 0.5}, "lasers": [beam]}))
    });
}

#[test]
fn the_player_is_too_stout_to_get_near_enough_to_a_door() {
    assert_close_call([0.3, 0.5], |radius| {
        let door = json!({"id": "door", "area": {"rect": [10, 0, 10.2, 10]}, "radius": radius});
        json!({"player": {"start": [1, 1], "radius": 0.4}, "doors": [door]})
    });
}
