//! Where guards are under each kind of patrol and lure.

use crate::FaultKind::{BadAction, BodySeen, Seen};
use crate::test_support::{assert_edge, fault_kind, guard, room, steps, taking_down, using};
use crate::{Plan, verify};
use serde_json::{Value, json};

/// Asserts that after the steps `before`, guard "g" is at (x, y) at `time`: a player with a tiny reach
/// can take him down there, and not from beside it.
#[track_caller]
fn assert_at(mut changes: Value, before: &[Value], time: f64, [x, y]: [f64; 2]) {
    changes["player"]["start"] = json!([1, 1]);
    changes["player"]["speed"] = 1e6.into();
    changes["goal"] = json!({"at": [x, y], "radius": 1});
    changes["cover"] = json!([{"rect": [0, 0, 20, 10]}]);
    changes["rules"]["takedown_radius"] = 1e-3.into();
    let plan =
        |x: f64| steps(before.iter().cloned().chain([json!([time, x, y, taking_down("g")])]).collect());
    let level = room(changes);
    assert_eq!(verify(&level, &plan(x)), Ok(()), "at {time} s");
    assert_eq!(fault_kind(&level, &plan(x + 0.002)), Some(BadAction));
}

fn walker(changes: Value) -> Value {
    json!({"guards": [guard("g", [4.0, 5.0], changes)]})
}

fn lap() -> Value {
    json!([{"move": [8, 5]}, {"wait": 1}, {"move": [8, 8], "speed": 3}, {"wait": 2}])
}

#[test]
fn a_guard_goes_back_through_his_stops_at_the_speed_of_each_leg() {
    let level = walker(json!({"patrol": lap(), "back_and_forth": true}));
    for (time, place) in
        [(7.0, [8.0, 8.0]), (8.5, [8.0, 6.5]), (9.5, [8.0, 5.0]), (11.0, [7.0, 5.0]), (15.0, [5.0, 5.0])]
    {
        assert_at(level.clone(), &[], time, place);
    }
    let from_his_post = json!([{"move": [4, 5]}, {"wait": 3}, {"move": [8, 5]}]);
    assert_at(walker(json!({"patrol": from_his_post, "back_and_forth": true})), &[], 15.0, [5.0, 5.0]);
}

#[test]
fn a_phase_starts_a_guard_part_of_the_way_through() {
    let level = walker(json!({"patrol": lap(), "back_and_forth": true, "phase": 14_008.5}));
    assert_at(level.clone(), &[], 0.25, [8.0, 5.75]);
    assert_at(level, &[], 6.5, [5.0, 5.0]);
    // His facing never repeats, and after 1,000 laps of 7° it is 160°. The start is at 225°.
    let turner = |phase| {
        guard(
            "g",
            [4.0, 4.0],
            json!({"fov": 2, "range": 9, "turn_speed": 7, "patrol": [{"turn": 7}], "phase": phase}),
        )
    };
    assert_edge(64.0 / 7.0, -1.0, Seen, |time| {
        (json!({"guards": [turner(1_000)], "goal": {"at": [1, 1]}}), steps(json!([[time, 1, 1]])))
    });
}

#[test]
fn a_guard_takes_the_shortest_path_round_and_through_doors() {
    let mut level = walker(json!({"patrol": [{"move": [12, 5]}], "around_walls": true}));
    level["walls"] = json!([{"rect": [7.5, 1.5, 8.5, 6]}, {"rect": [7.5, -1, 8.5, 1.5]}]);
    level["low_walls"] = json!([{"rect": [7.5, 6, 8.5, 8.5]}]);
    level["doors"] = json!([{"id": "hatch", "area": {"rect": [7.9, 8.5, 8.1, 9.2]}}]);
    level["rules"] = json!({"guard_clearance": 0.5});
    assert_at(level.clone(), &[], 2.5, [5.5, 7.0]);
    assert_at(level, &[json!([1, 6, 9.6]), json!([2, 10, 9.6])], 9.5, [10.5, 7.0]);
}

#[test]
fn a_trigger_changes_a_patrol_on_the_first_entry() {
    let mut level = walker(json!({}));
    level["triggers"] = json!([{"id": "plate", "area": {"rect": [3, 0, 4, 2]}, "patrols": {"g": [{"move": [8, 5]}, {"move": [4, 5]}]}}]);
    assert_at(level.clone(), &[json!([4, 5, 1]), json!([8, 1, 1])], 11.0, [5.0, 5.0]);
    assert_at(level, &[json!([4, 2.9999, 1]), json!([8, 1, 1])], 11.0, [4.0, 5.0]);
}

#[test]
fn a_scripted_distraction_is_set_off_once_from_near_enough_and_restarts_the_patrol() {
    let mut level = walker(json!({"patrol": [{"move": [12, 5]}, {"move": [4, 5]}]}));
    level["distractions"] = json!([{"id": "bell", "at": [1, 2], "radius": 1, "responses": {"g": [{"move": [6, 8]}, {"wait": 1}, {"move": [12, 8]}]}}]);
    let ring = |time, y| json!([time, 1, y, {"action": "distract", "distraction": "bell"}]);
    assert_at(level.clone(), &[ring(2, 1.0)], 4.0, [6.0, 7.0]);
    assert_at(level.clone(), &[ring(2, 1.0)], 17.0, [10.0, 5.0]);
    assert_edge(1.0, 1.0, BadAction, |y| (level.clone(), steps(json!([ring(2, y), [30, 19, 1]]))));
    assert_eq!(
        fault_kind(&room(level), &steps(json!([ring(2, 1.0), ring(3, 1.0), [30, 19, 1]]))),
        Some(BadAction)
    );
    assert_eq!(fault_kind(&room(json!({})), &steps(json!([ring(2, 1.0), [30, 19, 1]]))), Some(BadAction));
}

fn with_noisemakers(mut level: Value, earshot: f64) -> Value {
    let noisemaker = |id, range, delay| json!({"id": id, "count": 1, "range": range, "noise": {"earshot": earshot, "look_time": 2, "delay": delay}});
    level["player"] =
        json!({"start": [1, 1], "noisemakers": [noisemaker("coin", 6, 0), noisemaker("clock", 0, 20)]});
    level
}

fn throw(time: f64, noisemaker: &str, to: [f64; 2]) -> Value {
    json!([time, 1, 1, {"action": "throw", "noisemaker": noisemaker, "to": to}])
}

#[test]
fn a_guard_in_earshot_walks_over_looks_returns_and_carries_on() {
    let (walker, coin) =
        (walker(json!({"patrol": [{"move": [12, 5]}, {"move": [4, 5]}]})), [throw(2.0, "coin", [6.0, 2.0])]);
    for (time, place) in [(4.0, [6.0, 3.0]), (6.5, [6.0, 2.0]), (9.0, [6.0, 4.0]), (13.0, [9.0, 5.0])] {
        assert_at(with_noisemakers(walker.clone(), 3.0001), &coin, time, place);
    }
    assert_at(with_noisemakers(walker, 2.9999), &coin, 4.0, [8.0, 5.0]);
}

#[test]
fn a_bend_that_is_only_rounding_takes_no_turn_time() {
    let patrol = json!([{"move": [8, 5.00001]}, {"move": [12, 5]}, {"move": [4, 5]}]);
    assert_at(walker(json!({"turn_time": 5, "patrol": patrol})), &[], 6.0, [10.0, 5.0]);
}

#[test]
fn a_lured_guard_keeps_his_turn_time() {
    let walker = walker(json!({"turn_time": 1.5, "patrol": [{"move": [12, 5]}, {"move": [4, 5]}]}));
    assert_at(with_noisemakers(walker, 3.1), &[throw(2.0, "coin", [6.0, 2.0])], 4.5, [6.0, 4.0]);
}

#[test]
fn noises_take_effect_in_the_order_in_which_they_sound() {
    let (level, clock) = (with_noisemakers(walker(json!({})), 6.0), throw(0.0, "clock", [1.0, 1.0]));
    assert_at(level.clone(), std::slice::from_ref(&clock), 22.5, [2.5, 3.0]);
    let both = [clock, throw(1.0, "coin", [4.0, 2.0])];
    assert_at(level.clone(), &both, 3.0, [4.0, 3.0]);
    assert_at(level, &both, 22.5, [2.5, 3.0]);
}

#[test]
fn a_throw_has_a_range_and_a_count_and_is_stopped_by_walls_alone() {
    let plan =
        |throws: &[Value]| -> Plan { steps(throws.iter().cloned().chain([json!([30, 19, 1])]).collect()) };
    assert_edge(7.0, -1.0, BadAction, |y| {
        (with_noisemakers(json!({}), 1.0), plan(&[throw(1.0, "coin", [1.0, y])]))
    });
    let (coin, behind) = (throw(1.0, "coin", [1.0, 5.0]), |key: &str| {
        room(with_noisemakers(json!({key: [{"rect": [0, 3, 2, 4]}]}), 1.0))
    });
    assert_eq!(
        ["fences", "screens", "walls"]
            .map(|key| fault_kind(&behind(key), &plan(std::slice::from_ref(&coin)))),
        [None, None, Some(BadAction)]
    );
    assert_eq!(fault_kind(&behind("fences"), &plan(&[coin.clone(), coin])), Some(BadAction));
}

#[test]
fn a_lured_guard_finds_a_body_that_he_would_have_missed() {
    let guards =
        [guard("victim", [1.0, 1.5], json!({})), guard("g", [1.0, 9.0], json!({"fov": 20, "range": 3}))];
    let level = room(with_noisemakers(
        json!({"guards": guards, "rules": {"takedown_radius": 1, "bodies": "anywhere"}}),
        9.0,
    ));
    let plan = |last| {
        steps(json!([[0, 1, 1, taking_down("victim")], [0, 1, 1, {"action": "drop"}], last, [30, 19, 1]]))
    };
    assert_eq!(fault_kind(&level, &plan(json!([1, 1, 1]))), None);
    assert_eq!(fault_kind(&level, &plan(throw(1.0, "coin", [1.0, 3.0]))), Some(BodySeen));
}

#[test]
fn no_sound_crosses_to_another_floor() {
    let mut level = with_noisemakers(walker(json!({})), 30.0);
    level["floors"] =
        json!([{"id": "low", "bounds": [0, 0, 20, 3]}, {"id": "high", "bounds": [0, 3, 20, 10]}]);
    level["passages"] = json!([{"id": "stairs", "from": [1, 1], "to": [4, 4]}]);
    level["guards"][0] = guard("g", [4.0, 5.0], json!({"facing": 90, "fov": 200, "range": 9}));
    level["goal"] = json!({"at": [4, 4]});
    let plan = steps(json!([throw(0.0, "coin", [4.0, 1.0]), [0, 1, 1, using("stairs")], [0, 4, 4]]));
    assert_eq!(fault_kind(&room(level), &plan), None);
}

#[test]
fn a_guard_who_hears_a_noise_as_he_turns_comes_back_as_he_was_after_the_turn() {
    // Before the turn the guard faces the goal, where the player is when the guard comes back.
    for (routine, time) in [
        (json!({"intro": [{"wait": 2}, {"face": 90}]}), 2.0),
        (json!({"patrol": [{"face": 90}, {"wait": 99}]}), 0.0),
    ] {
        let mut level = with_noisemakers(
            json!({"guards": [guard("g", [4.0, 5.0], routine)], "goal": {"at": [5, 4]}}),
            9.0,
        );
        (level["guards"][0]["fov"], level["guards"][0]["range"], level["guards"][0]["facing"]) =
            (10.into(), 2.into(), 315.into());
        let plan = steps(json!([throw(time, "coin", [2.0, 5.0]), [time + 5.0, 5, 4], [20, 5, 4]]));
        assert_eq!(verify(&room(level), &plan), Ok(()));
    }
}
