//! Tests of what a search says about a level that it cannot decide. Each level has a gate whose gap is too short by a
//! hair, in the corridor from x = 7 to x = 13.

use std::time::Duration;

use ghostrun_solve::{
    MilestoneKind, Objective, Options, Search, SolverName, Stuck, Verdict, search_without_proof, solve,
};
use ghostrun_test_support::{gate, options, room, search_within, solve_within, undecidable};
use ghostrun_world::{FaultKind, Level, verify};
use serde_json::{Value, json};

/// The room with the gate, and with these further `changes`.
fn gated(changes: Value) -> Level {
    let mut level = undecidable();
    level.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    room(level)
}

/// The gate's camera, after these `others`.
fn with_camera(others: Value) -> Value {
    others.as_array().unwrap().iter().chain([&undecidable()["guards"][0]]).cloned().collect()
}

/// What a search that is still running says after a fixed amount of work.
fn stuck_in(level: &Level) -> Stuck {
    let mut search = search_without_proof(level, &options(Objective::Any));
    assert!((0..600).all(|_| search.run_for(Duration::ZERO).is_none()));
    search.stuck().unwrap()
}

fn descriptions(stuck: &Stuck) -> Vec<&str> {
    stuck.achieved.iter().map(|milestone| &milestone.description[..]).collect()
}

#[test]
fn the_route_goes_as_far_as_the_watched_passage_and_breaks_no_rule() {
    let level = gated(json!({}));
    let stuck = stuck_in(&level);
    let passage = stuck.passage.unwrap();
    assert!(11.0 < stuck.at[0] && stuck.at[0] <= passage[0] && passage[0] < 13.5, "{stuck:?}");
    assert_eq!((stuck.objective.kind, &stuck.guards[..]), (MilestoneKind::Goal, &["camera".into()][..]));
    let end = stuck.route.steps.last().unwrap();
    assert_eq!((end.at, end.t), (stuck.at, stuck.t));
    assert_eq!(verify(&level, &stuck.route).unwrap_err().kind, FaultKind::Unfinished);
    assert!(
        stuck.sentence.ends_with("reach the goal: the way on is watched by guard \"camera\"."),
        "{stuck:?}"
    );
}

#[test]
fn it_names_what_was_achieved_and_the_item_that_was_not() {
    let stuck = stuck_in(&gated(json!({
        "doors": [{"id": "gate", "area": {"rect": [4, 0, 4.3, 2]}, "key": "brass"}],
        "items": [{"id": "diamond", "at": [17, 1], "required": true}, {"id": "brass", "at": [2, 1]}],
    })));
    assert_eq!(descriptions(&stuck), ["pick up item \"brass\"", "open door \"gate\""]);
    assert_eq!((stuck.objective.kind, stuck.objective.id.as_deref()), (MilestoneKind::Use, Some("diamond")));
    assert!(stuck.at[0] > 11.0 && stuck.sentence.contains("pick up item \"diamond\""), "{stuck:?}");
}

#[test]
fn having_the_item_counts_for_more_than_being_near_the_goal() {
    let item = json!({"id": "diamond", "at": [11, 1], "required": true});
    let stuck = stuck_in(&gated(json!({"items": [item], "goal": {"at": [2, 1]}})));
    assert_eq!(descriptions(&stuck), ["pick up item \"diamond\""]);
    assert_eq!(stuck.objective.description, "get away to the goal");
    assert_eq!(stuck.guards, ["camera"]);
}

#[test]
fn a_body_that_cannot_be_carried_to_a_hiding_spot_is_the_objective() {
    let stuck = stuck_in(&gated(json!({
        "guards": with_camera(json!([{"id": "mark", "at": [4, 1], "fov": 30, "range": 1}])),
        "hiding_spots": [{"rect": [16, 0, 18, 2]}],
        "rules": {"takedown_radius": 1, "bodies": "hiding_spots", "clear_all": true},
    })));
    assert_eq!(descriptions(&stuck), ["take down guard \"mark\""]);
    assert_eq!(
        (stuck.objective.kind, stuck.objective.id.as_deref()),
        (MilestoneKind::HideBody, Some("mark"))
    );
}

#[test]
fn the_most_watchful_guard_comes_first_and_one_elsewhere_is_left_out() {
    let mut glancer = undecidable()["guards"][0].clone();
    glancer["id"] = json!("glancer");
    glancer["patrol"] = json!([{"wait": 1}, {"face": 90}, {"wait": 14.999}, {"face": 270}]);
    let elsewhere = json!({"id": "elsewhere", "at": [18, 1.9], "facing": 90, "fov": 20, "range": 0.05});
    let stuck = stuck_in(&gated(json!({"guards": with_camera(json!([elsewhere, glancer]))})));
    assert_eq!(stuck.guards, ["camera", "glancer"]);
}

#[test]
fn only_an_unknown_outcome_is_stuck_however_the_search_ended() {
    let level = gated(json!({}));
    let cancelled = Search::new(&level, &Options::default());
    cancelled.canceller().cancel();
    let untried = cancelled.finish().stuck.unwrap();
    assert_eq!((untried.at, untried.passage, untried.sentences().len()), ([1.0, 1.0], None, 1));
    assert!(solve(&level, &Options::default().with_budget(Duration::ZERO)).stuck.is_some());
    let by_trees = options(Objective::Any).with_solver(SolverName::RrtBias.into());
    assert!(search_within(&level, &by_trees, 2_000).stuck.unwrap().at[0] > 6.0);
    for (gap, verdict) in [(7.0, Verdict::Solved), (3.0, Verdict::Impossible)] {
        let outcome = solve_within(&room(gate(gap)), Objective::Any, 100_000);
        assert_eq!((outcome.verdict, outcome.stuck), (verdict, None));
    }
}

#[test]
fn bounds_are_proved_while_the_search_runs_but_not_at_first() {
    let mut search = Search::new(&gated(json!({})), &options(Objective::Any));
    let slices = (0..50_000).find(|_| {
        assert_eq!(search.run_for(Duration::ZERO), None);
        let bounds = search.stuck().unwrap().bounds;
        bounds.margin.is_some_and(|margin| margin <= 0.5) && bounds.time.is_some()
    });
    assert!(slices.is_some_and(|slices| slices > 1_000), "{slices:?}");
    let sentences = search.stuck().unwrap().sentences();
    assert!(sentences[1].contains(" s to spare, and that no plan finishes within "), "{sentences:?}");
}

#[test]
fn a_player_who_is_left_with_a_body_has_yet_to_hide_it() {
    let level = room(json!({"bounds": [0, 0, 20, 6], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]},
        "walls": [{"rect": [0, 2, 20, 3]}], "guards": [{"id": "a", "at": [5, 1], "facing": 0,
        "fov": 170, "range": 2}, {"id": "b", "at": [11, 1], "facing": 0, "fov": 170,
        "range": 2}], "hiding_spots": [{"rect": [0, 0, 1, 2],
        "capacity": 1}, {"rect": [0, 4, 2, 6]}], "rules": {"takedown_radius": 1,
        "bodies": "hiding_spots"}}));
    let objective = stuck_in(&level).objective;
    assert_eq!((objective.kind, objective.id.as_deref()), (MilestoneKind::HideBody, Some("b")));
}

#[test]
fn what_makes_the_player_crouch_is_named() {
    let far_sight = json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1], "speed": 2, "crouch_speed": 0.5},
        "goal": {"at": [19, 1]}, "guards": [{"id": "c", "at": [10, 8], "facing": 270, "fov": 1,
        "range": 0, "invulnerable": true, "cones": [{"fov": 90, "range": 15, "far": true}]}],
        "rules": {"time_limit": 15}});
    assert_eq!(stuck_in(&room(far_sight)).guards, ["c"]);
    let noise = json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1], "speed": 2, "crouch_speed": 0.3},
        "goal": {"at": [19, 1]}, "noisy_floors": [{"area": {"rect": [6, 0, 14, 2]},
        "earshot": 30}], "guards": [{"id": "a", "at": [10, 10], "facing": 90, "fov": 10,
        "range": 1}], "rules": {"time_limit": 15}});
    let sentence = stuck_in(&room(noise)).sentence;
    assert!(sentence.ends_with("the way crosses a noisy floor."), "{sentence}");
}
