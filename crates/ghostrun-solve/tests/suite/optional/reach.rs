//! Tests of the rule of reach, which applies to everything that the player arrives at, uses or strikes.

use ghostrun_solve::Objective;
use ghostrun_solve::Verdict::{Impossible, Solved};
use ghostrun_test_support::{fault_kind, guard, plan, room, solve_within, steps, taking_down};
use ghostrun_world::{FaultKind, verify};
use serde_json::{Value, json};

use super::verdict;

/// For each kind of object, its name and changes to the test room. The room is then solvable only if the player can
/// reach the object at `at` from within 1 unit.
fn tasks(at: [f64; 2]) -> Vec<(&'static str, Value)> {
    let camera = json!([{"id": "camera", "at": [3, 9], "fov": 360, "range": 0.5, "invulnerable": true}]);
    let (goal, nowhere) = (json!({"at": [3, 9]}), json!({"at": [30, 30]}));
    let lure = json!({"id": "it", "at": at, "radius": 1, "responses": {"camera": [{"move": [3, 30]}]}});
    let vault = json!([{"rect": [2, 8, 4, 8]}, {"rect": [2, 8, 2, 10]}, {"rect": [4, 8, 4, 10]}]);
    vec![
        ("goal", json!({"goal": {"at": at, "radius": 1}})),
        ("exit", json!({"goal": nowhere, "exits": [{"at": at, "radius": 1}]})),
        ("distraction", json!({"goal": goal, "guards": camera, "distractions": [lure]})),
        ("item", json!({"goal": goal, "items": [{"id": "it", "at": at, "radius": 1, "required": true}]})),
        (
            "switch",
            json!({"goal": goal, "guards": camera, "switches": [{"id": "it", "at": at, "radius": 1, "turns_off": ["camera"]}]}),
        ),
        (
            "drop",
            json!({"goal": goal, "low_walls": vault, "passages": [{"id": "it", "kind": "drop", "from": at, "to": [3, 9], "radius": 1}]}),
        ),
    ]
}

/// Adds the keys of `more` to `level`, and replaces those that it has.
fn with(mut level: Value, more: &Value) -> Value {
    level.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    level
}

/// Obstacles that each divide the room at x = 10, and are no thicker than 0.2.
fn partitions() -> [Value; 5] {
    let floors = json!([{"id": "a", "bounds": [0, 0, 10, 10]}, {"id": "b", "bounds": [10, 0, 20, 10]}]);
    let tiles = Vec::from_iter(
        (0..20).map(|y| json!({"rect": [10, f64::from(y) / 2.0, 10.2, f64::from(y + 1) / 2.0]})),
    );
    let area = json!({"rect": [10, 0, 10.2, 10]});
    [
        json!({"walls": [area]}),
        json!({"fences": [{"rect": [10, 0, 10, 10]}]}),
        json!({"walls": tiles}),
        json!({"floors": floors}),
        json!({"doors": [{"id": "door", "area": area, "key": "key"}], "items": [{"id": "key", "at": [19, 9]}]}),
    ]
}

#[test]
fn nothing_is_reached_through_a_wall_a_fence_a_shut_door_or_from_another_floor() {
    for partition in partitions() {
        for (name, task) in tasks([10.6, 3.0]) {
            let mut level = with(partition.clone(), &task);
            if let (Some(items), Some(key)) = (task["items"].as_array(), partition["items"].as_array()) {
                level["items"] = json!([&items[..], key].concat());
            }
            assert_eq!(verdict(level), Impossible, "{name} behind {partition}");
        }
    }
}

#[test]
fn only_a_goal_that_says_so_is_reached_through_walls() {
    for partition in partitions() {
        for (radius, through_walls, expected) in
            [(1.0, true, Solved), (0.3, true, Impossible), (99.0, false, Impossible)]
        {
            let goal = json!({"goal": {"at": [10.6, 3], "radius": radius, "through_walls": through_walls}});
            assert_eq!(verdict(with(partition.clone(), &goal)), expected, "{goal} behind {partition}");
        }
    }
}

#[test]
fn an_obstacle_that_holds_a_thing_is_not_in_its_way_but_any_other_is() {
    let block = json!({"rect": [10, 0, 20, 10]});
    for (name, task) in tasks([10.5, 3.0]) {
        assert_eq!(verdict(with(json!({"fences": [block]}), &task)), Solved, "{name}");
        let behind_another = json!({"fences": [block], "walls": [{"rect": [9.8, 0, 9.9, 10]}]});
        assert_eq!(verdict(with(behind_another, &task)), Impossible, "{name}");
    }
}

#[test]
fn an_object_on_a_face_is_used_from_that_side_and_one_inside_a_door_is_locked_in() {
    let item = |x: f64| json!({"goal": {"at": [1, 9]}, "items": [{"id": "it", "at": [x, 3], "radius": 1, "required": true}, {"id": "key", "at": [19, 9]}]});
    let [wall, .., door] = partitions();
    assert_eq!([10.0, 10.2].map(|x| verdict(with(wall.clone(), &item(x)))), [Solved, Impossible]);
    assert_eq!(verdict(with(door, &item(10.1))), Impossible);
}

#[test]
fn the_check_says_what_is_between_the_player_and_the_goal() {
    let level = room(json!({"goal": {"at": [10.6, 1], "radius": 1}, "walls": [{"rect": [10, 0, 10.2, 5]}]}));
    let fault = verify(&level, &steps(json!([[9, 9.9, 1]]))).unwrap_err();
    assert!(fault.kind == FaultKind::Unfinished && fault.message.contains("between the player and the goal"));
    assert_eq!(verdict(json!(level.def())), Solved);
}

/// Rules under which the player beats a guard in two rounds.
fn combat(round_time: f64) -> Value {
    json!({"combat": {"health": 100, "attack": 50, "guard_health": 100, "guard_attack": 10, "round_time": round_time}})
}

#[test]
fn a_guard_is_not_fought_through_a_wall_or_a_fence() {
    let floor = json!([{"area": {"rect": [3, 0, 5, 10]}, "earshot": 15}]);
    for patrol in [json!([]), json!([{"move": [15, 7]}, {"move": [15, 3]}])] {
        let boss = [guard("boss", [15.0, 3.0], json!({"target": true, "patrol": patrol}))];
        let level =
            json!({"goal": {"at": [8, 3]}, "noisy_floors": floor, "guards": boss, "rules": combat(1.0)});
        assert_eq!(verdict(level.clone()), Solved);
        for key in ["walls", "fences"] {
            assert_eq!(
                verdict(with(level.clone(), &json!({key: [{"rect": [10, 0, 11, 10]}]}))),
                Impossible,
                "{key}"
            );
        }
    }
    let guards = [guard("g", [10.0, 9.0], json!({"facing": 270, "fov": 30, "range": 12}))];
    let across = json!({"guards": guards, "fences": [{"rect": [0, 6, 20, 6.2]}], "rules": combat(1.0)});
    assert_eq!(verdict(across), Impossible);
}

#[test]
fn the_player_cannot_step_behind_a_wall_and_fight_from_there() {
    let guards = [guard("g", [1.0, 5.0], json!({"fov": 360, "range": 5}))];
    let level = room(json!({"guards": guards, "walls": [{"rect": [2, 2, 9, 3]}], "rules": combat(4.0)}));
    let fight_at = |x: f64| fault_kind(&level, &steps(json!([[4, x, 1], [8, x, 1], [30, 19, 1]])));
    assert_eq!([2.0, 4.0].map(fight_at), [None, Some(FaultKind::Seen)]);
}

#[test]
fn a_guards_own_point_is_not_behind_him() {
    for arc in [60, 170] {
        let level = |wall: f64| {
            json!({
                "player": {"start": [1, 1], "radius": 0.5}, "goal": {"at": [2, 1]}, "walls": [{"rect": [wall, 0, 12, 10]}],
                "cover": [{"rect": [5, 0, 12, 2]}], "rules": {"takedown_radius": 1, "takedown_arc": arc},
                "guards": [guard("g", [10.0, 1.0], json!({"facing": 180, "fov": 90, "range": 4, "target": true}))]
            })
        };
        let on_his_point = steps(json!([[9, 10, 1, taking_down("g")], [17, 2, 1]]));
        assert_eq!(fault_kind(&room(level(11.5)), &on_his_point), Some(FaultKind::BadAction));
        assert_eq!([11.5, 10.5].map(|wall| verdict(level(wall))), [Solved, Impossible], "{arc}");
    }
}

#[test]
fn a_guard_who_comes_round_a_corner_is_fought_where_the_player_stands() {
    let guards = json!([{"id": "g", "at": [7, 7], "fov": 360, "range": 20, "intro": [{"move": [7.5, 0.5]}]}]);
    let combat = json!({"health": 50, "attack": 10, "guard_health": 20, "guard_attack": 1});
    for radius in [0.0, 0.3] {
        let level = room(json!({
            "player": {"start": [1, 1], "radius": radius, "visible_radius": radius}, "goal": {"at": [1, 1]},
            "walls": [{"rect": [3.3, 3.7, 6, 6]}], "guards": guards, "rules": {"combat": combat},
        }));
        let review = ghostrun_world::review(&level, &plan(&[(0.0, [1.0, 1.0], ""), (30.0, [1.0, 1.0], "")]));
        assert_eq!(review.unwrap().fought, ["g"]);
    }
}

#[test]
fn a_guard_is_not_fought_through_a_fence_that_his_routine_would_cross() {
    let guards =
        json!([{"id": "g", "at": [3, 1], "fov": 360, "range": 9, "speed": 2, "intro": [{"move": [1.5, 1]}]}]);
    let combat = json!({"health": 50, "attack": 10, "guard_health": 20, "guard_attack": 1});
    let level = room(json!({
        "goal": {"at": [1, 1]}, "fences": [{"rect": [2, 0, 2.2, 10]}], "guards": guards, "rules": {"combat": combat},
    }));
    let standing = plan(&[(0.0, [1.0, 1.0], ""), (30.0, [1.0, 1.0], "")]);
    assert_eq!(fault_kind(&level, &standing), Some(FaultKind::Seen));
}

#[test]
fn a_shut_door_is_touched_where_it_stands_even_by_a_step_that_ends_out_of_bounds() {
    let level = room(json!({"doors": [{"id": "door", "area": {"rect": [10, 0, 10.2, 10]}}]}));
    let plan = plan(&[(0.0, [1.0, 1.0], ""), (29.0, [30.0, 1.0], "")]);
    let fault = verify(&level, &plan).unwrap_err();
    assert!(fault.kind == FaultKind::Obstacle && (fault.t - 9.0).abs() < 1e-3, "{fault}");
}

#[test]
fn a_search_enters_a_passage_at_the_end_on_the_players_side_of_a_wall() {
    let vent = json!({"id": "way", "kind": "vent", "from": [9, 1], "to": [10.2, 1], "radius": 2});
    let level = room(json!({"walls": [{"rect": [10, 0, 10.1, 10]}], "passages": [vent]}));
    assert!(solve_within(&level, Objective::Any, 100).plan.is_some());
}

#[test]
fn a_search_does_not_cross_a_wall_that_overhangs_without_end() {
    for far in [1e3, 1e6, 1e8, 1e15] {
        let level = room(json!({"walls": [{"rect": [8, -far, 9, far]}]}));
        assert_eq!(solve_within(&level, Objective::Any, 200).plan, None);
    }
}
