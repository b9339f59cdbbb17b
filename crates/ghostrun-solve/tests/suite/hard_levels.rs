//! Tests on solvable levels that each defeat a simpler search. They protect the heuristics that make the solver robust.

use ghostrun_solve::Objective;
use ghostrun_test_support::{assert_sound, gate, plug, room, solve_within};
use ghostrun_world::{Level, Plan};
use serde_json::{Value, json};

/// The slices of work that each solve may use. All of them take a second or two.
const SLICES: usize = 4000;

/// Solves the standard room with these `changes`, and returns its plan once that is verified.
#[track_caller]
fn solved(changes: Value) -> Plan {
    let level: Level = room(changes);
    let plan = solve_within(&level, Objective::Any, SLICES).plan.expect("no plan");
    assert_sound(&level, &plan);
    plan
}

#[test]
fn hairline_gaps_between_walls_are_threaded() {
    let wide = json!({"start": [1, 1], "radius": 0.5});
    solved(json!({"walls": [{"rect": [8, 0, 12, 5.3]}, {"rect": [8, 5.300001, 12, 10]}]}));
    solved(json!({"player": wide, "walls": [{"rect": [5, 0, 9, 5]}, {"rect": [9.6001, 5.8, 14, 10]}]}));
    let winding = [[4, 0, 8, 5], [4, 6, 9, 10], [9, 2, 12, 10], [8, 0, 13, 1], [13, 0, 15, 7]];
    solved(json!({"player": wide, "walls": winding.map(|rect| json!({"rect": rect}))}));
}

#[test]
fn a_slit_between_two_cones_is_threaded() {
    let guards = json!([{"id": "a", "at": [10, 0], "fov": 360, "range": 5.2}, {"id": "b", "at": [10, 10], "fov": 360, "range": 4.799}]);
    solved(json!({"guards": guards}));
}

#[test]
fn a_tiny_nook_between_two_walls_is_a_place_to_wait() {
    // The camera's view takes two of its pauses to cross, and the only shelter is behind a step of 0.001.
    let patrol = json!([{"wait": 5}, {"face": 180}, {"wait": 8}, {"face": 0}]);
    let plan = solved(json!({
        "bounds": [0, 0, 20, 2], "player": {"start": [0.5, 0.5]}, "goal": {"at": [19, 1]},
        "walls": [{"rect": [0, 0, 7.5, 0.201]}, {"rect": [7, 0, 20, 0.2]}],
        "guards": [{"id": "c", "at": [0.5, 1.9], "fov": 178, "range": 14, "invulnerable": true, "patrol": patrol}],
    }));
    assert!(plan.steps.iter().any(|step| (step.at[0] - 7.5).abs() < 0.01 && step.at[1] < 0.201));
}

#[test]
fn a_safe_interval_or_a_time_limit_with_under_one_percent_to_spare_is_met() {
    solved(gate(6.05));
    let mut hurried = gate(7.0);
    hurried["rules"] = json!({"time_limit": 22.1});
    solved(hurried);
}

#[test]
fn a_guard_who_plugs_a_corridor_is_dodged_in_an_alcove() {
    let plan = solved(plug(Some(10.0)));
    assert!(plan.steps.iter().any(|step| step.at[1] > 2.0));
}

#[test]
fn a_wait_of_a_million_seconds_is_made_behind_a_busy_camera() {
    let mut changes = gate(9.0);
    changes["guards"][0]["patrol"] = json!([{"wait": 1e6}, {"face": 90}, {"wait": 60}, {"face": 270}]);
    let busy = json!({"id": "busy", "at": [5, -3], "fov": 20, "range": 6.5, "turn_speed": 18, "patrol": [{"turn": 360}]});
    changes["guards"].as_array_mut().unwrap().push(busy);
    assert!((1e6..1e6 + 100.0).contains(&solved(changes).duration()));
}

#[test]
fn three_cameras_that_look_away_together_once_in_thousands_of_laps_are_waited_for() {
    let camera = |x: f64, watch: f64| {
        let patrol = json!([{"wait": watch}, {"face": 90}, {"wait": 3.6}, {"face": 270}]);
        json!({"id": x.to_string(), "at": [x, 5], "facing": 270, "fov": 70, "range": 8, "patrol": patrol})
    };
    let pacing = json!([{"move": [7, 0.5]}, {"move": [4, 3]}]);
    let walker =
        json!({"id": "walker", "at": [4, 3], "fov": 60, "range": 3, "turn_speed": 90, "patrol": pacing});
    let level = room(json!({
        "player": {"start": [1, 1], "speed": 3}, "fences": [{"rect": [8, 2, 20, 10]}],
        "guards": [camera(11.0, 131.7), camera(13.5, 143.1), camera(16.0, 157.3), walker]
    }));
    let plan = solve_within(&level, Objective::Any, 1_500).plan.expect("no plan");
    assert!(plan.duration() > 1e5);
}

#[test]
fn cover_is_left_where_it_ends_exactly_on_the_edge_of_a_cone() {
    let guards = json!([{"id": "a", "at": [-1, 5], "facing": -45, "fov": 90, "range": 30}]);
    solved(json!({"goal": {"at": [19, 9]}, "cover": [{"rect": [0, 0, 4, 5]}], "guards": guards}));
}

#[test]
fn a_door_that_two_cameras_take_turns_to_watch_is_given_up_for_a_long_detour() {
    let camera = |id: &str, facing: f64| {
        let patrol = json!([{"wait": 1}, {"turn": 180}]);
        json!({"id": id, "at": [30, 0], "facing": facing, "fov": 179, "range": 4, "invulnerable": true, "patrol": patrol})
    };
    let plan = solved(json!({
        "bounds": [0, 0, 60, 200], "goal": {"at": [59, 1]}, "player": {"start": [1, 1]},
        "walls": [{"rect": [29, 2, 31, 195]}], "guards": [camera("a", 90.0), camera("b", 270.0)]
    }));
    assert!(plan.steps.iter().any(|step| step.at[1] > 195.0));
}

#[test]
fn a_long_chain_of_swaying_guards_is_taken_down_from_its_far_end() {
    let sway = json!([{"face": 3}, {"face": -3}]);
    let guard = |n: usize| json!({"id": format!("g{n}"), "at": [4 + 4 * n, 5], "fov": 70, "range": 5.5, "turn_speed": 5, "patrol": sway});
    let plan = solved(json!({
        "bounds": [0, 0, 170, 10], "player": {"start": [169, 9]}, "goal": {"at": [164, 5]},
        "guards": (0..40).map(guard).collect::<Vec<_>>(), "rules": {"takedown_radius": 1}
    }));
    assert_eq!(plan.takedowns().count(), 40);
}

#[test]
fn a_walking_guard_is_caught_with_a_tiny_reach_or_shot_from_afar() {
    let pacing = json!([{"move": [16, 5]}, {"move": [14, 5]}]);
    let guards = json!([{"id": "a", "at": [14, 5], "fov": 120, "range": 8, "turning": "never", "speed": 0.5, "patrol": pacing}]);
    solved(json!({"goal": {"at": [19, 5]}, "guards": guards, "rules": {"takedown_radius": 0.02}}));
    solved(
        json!({"guards": [{"id": "a", "at": [18, 2], "fov": 360, "range": 4}], "rules": {"takedown_radius": 4.2}}),
    );
}

#[test]
fn a_body_too_heavy_to_move_is_left_where_it_will_be_found_too_late() {
    let glance = json!([{"wait": 40}, {"face": 270}, {"wait": 5}, {"face": 90}]);
    let guards = json!([
        {"id": "a", "at": [14, 1], "fov": 90, "range": 8},
        {"id": "b", "at": [12, 8], "fov": 60, "range": 9, "facing": 90, "invulnerable": true, "patrol": glance}
    ]);
    let rules = json!({"takedown_radius": 1, "bodies": "anywhere", "time_limit": 100});
    assert!(
        solved(json!({"player": {"start": [1, 1], "carry_speed": 1e-4}, "guards": guards, "rules": rules}))
            .duration()
            < 40.0
    );
}

#[test]
fn a_tiny_lap_after_a_very_long_prefix_does_not_hang() {
    let routine = [json!([{"wait": 1e15}]), json!([{"turn": 1e-6}])];
    let guard = json!({"id": "a", "at": [10, 1], "fov": 60, "range": 0, "turn_speed": 90, "intro": routine[0], "patrol": routine[1]});
    let level = room(json!({"guards": [guard], "rules": {"takedown_radius": 1}}));
    assert!(solve_within(&level, Objective::Any, SLICES).plan.is_some());
}

#[test]
fn a_wait_of_ten_billion_seconds_leaves_no_walk_too_fast_by_rounding() {
    let mut changes = gate(9.0);
    changes["guards"][0]["patrol"][0] = json!({"wait": 1e10});
    assert!(solved(changes).duration() > 1e10);
}

#[test]
fn laps_of_a_microsecond_under_a_limit_of_a_billion_seconds_are_walked_around() {
    for routine in [
        json!({"patrol": [{"wait": 5e-7}, {"face": 180}, {"wait": 5e-7}, {"face": 0}]}),
        json!({"patrol": [{"turn": 360}], "turn_speed": 3.6e8}),
        json!({"patrol": [{"turn": 37.3}, {"wait": 1e-6}]}),
        json!({"patrol": [{"move": [10, 4]}, {"move": [10, 1]}], "speed": 6e6}),
    ] {
        let mut guard = json!({"id": "a", "at": [10, 1], "fov": 60, "range": 3});
        guard.as_object_mut().unwrap().extend(routine.as_object().unwrap().clone());
        let level = room(json!({"guards": [guard], "rules": {"time_limit": 1e9}}));
        let plan = solve_within(&level, Objective::Any, SLICES).plan.unwrap_or_else(|| panic!("{routine}"));
        assert!(plan.steps.iter().any(|step| step.at[1] > 2.0), "{routine}");
    }
}
