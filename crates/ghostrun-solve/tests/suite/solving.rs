//! Tests of the solver's verdicts and objectives, and of how a caller controls a search.

use std::time::Duration;

use ghostrun_solve::{Objective, Optimality, Options, Search, Verdict, solve};
use ghostrun_test_support::{
    EXAMPLES, assert_sound, chain, example, gate, options, plan, plan_for, room, solve_within, undecidable,
};
use ghostrun_world::{Action, Bodies, Level};
use serde_json::json;

#[test]
fn the_examples_are_solved_whatever_becomes_of_bodies() {
    for name in EXAMPLES {
        for bodies in [Bodies::Vanish, Bodies::HidingSpots, Bodies::Anywhere] {
            let mut def = example(name);
            def.rules.bodies = bodies;
            let plan = plan_for(&Level::new(def).unwrap(), Objective::Any);
            let drops = plan.steps.iter().filter(|step| step.action == Some(Action::Drop)).count();
            assert_eq!(drops, if bodies == Bodies::Vanish { 0 } else { plan.takedowns().count() }, "{name}");
            let subgoals = 1 + plan.steps.iter().filter(|step| step.action.is_some()).count();
            assert!(plan.steps.len() <= 8 * subgoals, "{name} jitters: {}", plan.to_json());
        }
    }
}

#[test]
fn an_open_floor_is_one_straight_run() {
    let plan = plan_for(&room(json!({"goal": {"at": [13, 6]}})), Objective::Any);
    assert_eq!(
        plan.steps.iter().map(|step| (step.t, step.at)).collect::<Vec<_>>(),
        [(0.0, [1.0, 1.0]), (13.0, [13.0, 6.0])]
    );
}

#[test]
fn easy_levels_take_one_slice_of_work() {
    let walls: Vec<_> = (0..40)
        .map(|n| json!({"rect": [2 + n % 8 * 2, 3 + n / 8, 3 + n % 8 * 2, 3.5 + f64::from(n / 8)]}))
        .collect();
    let sentry = json!([{"id": "a", "at": [10, 0], "facing": 90, "fov": 90, "range": 2}]);
    for changes in [gate(9.0), json!({"walls": walls, "guards": sentry})] {
        assert_sound(&room(changes.clone()), &solve_within(&room(changes), Objective::Any, 1).plan.unwrap());
    }
}

#[test]
fn a_chain_of_guards_is_taken_down_in_order() {
    assert_eq!(
        plan_for(&room(chain()), Objective::Any).takedowns().collect::<Vec<_>>(),
        ["g0", "g1", "g2", "g3"]
    );
}

#[test]
fn a_guard_who_can_be_walked_around_is_left_standing_unless_all_must_fall() {
    let level = |clear_all: bool| {
        let guards = json!([
            {"id": "sentry", "at": [10, 1], "fov": 90, "range": 4},
            {"id": "walker", "at": [3, 9], "fov": 60, "range": 3, "speed": 0.5, "patrol": [{"move": [15, 9]}, {"move": [3, 9]}]},
            {"id": "camera", "at": [19, 9], "fov": 60, "range": 3, "invulnerable": true}
        ]);
        room(json!({"guards": guards, "rules": {"takedown_radius": 1, "clear_all": clear_all}}))
    };
    let takedowns =
        [false, true].map(|clear_all| plan_for(&level(clear_all), Objective::Any).takedowns().count());
    assert_eq!(takedowns, [0, 2]);
}

#[test]
fn fastest_comes_near_the_best_time() {
    // From the wall's corner at (7, 2) just after t = 10, straight to the goal.
    let best = 10.0 + 145f64.sqrt();
    let outcome = solve(&room(gate(7.0)), &options(Objective::Fastest));
    assert!((best..best * 1.002).contains(&outcome.plan.unwrap().duration()));
    assert_eq!(outcome.optimality, Some(Optimality::BestFound));

    let around_a_wall = room(json!({"walls": [{"rect": [9, 0, 11, 7]}]}));
    assert!((22.0..22.01).contains(&plan_for(&around_a_wall, Objective::Fastest).duration()));
}

#[test]
fn fastest_takes_a_guard_down_to_save_time_and_proves_a_straight_run() {
    let guards = json!([{"id": "a", "at": [10, 1], "fov": 120, "range": 6}]);
    let outcome = solve(
        &room(json!({"guards": guards, "rules": {"takedown_radius": 1}})),
        &options(Objective::Fastest),
    );
    let plan = outcome.plan.unwrap();
    assert_eq!((plan.takedowns().count(), outcome.optimality), (1, Some(Optimality::Proved)));
    assert!(plan.duration() < 18.02);
}

#[test]
fn fewest_takedowns_prefers_a_long_wait() {
    let mut changes = gate(9.0);
    changes["guards"][0] = json!({"id": "a", "at": [6, 1], "fov": 170, "range": 9, "intro": [{"wait": 900}, {"move": [6, -50]}]});
    changes["rules"] = json!({"takedown_radius": 1});
    assert_eq!(plan_for(&room(changes.clone()), Objective::Any).takedowns().count(), 1);
    let outcome = solve(&room(changes), &options(Objective::FewestTakedowns));
    assert_eq!(
        (outcome.plan.unwrap().takedowns().count(), outcome.optimality),
        (0, Some(Optimality::Proved))
    );
}

#[test]
fn fewest_takedowns_crosses_one_cone_twice_to_spare_two_guards() {
    let level = room(json!({
        "goal": {"at": [1, 9]}, "rules": {"takedown_radius": 1},
        "fences": [{"rect": [0, 4, 2, 4.2]}, {"rect": [3, 4, 16, 4.2]}],
        "guards": [
            {"id": "left", "at": [1.5, 2.5], "facing": 58, "fov": 50, "range": 2.6},
            {"id": "right", "at": [3.5, 2.5], "facing": 122, "fov": 50, "range": 2.6},
            {"id": "far", "at": [8, 0], "facing": 90, "fov": 30, "range": 12}
        ]
    }));
    assert_eq!(plan_for(&level, Objective::FewestTakedowns).takedowns().collect::<Vec<_>>(), ["far"]);
}

#[test]
fn fewest_takedowns_says_what_it_has_not_proved() {
    let outcome = solve(&room(chain()), &options(Objective::FewestTakedowns));
    assert_eq!(
        (outcome.plan.unwrap().takedowns().count(), outcome.optimality),
        (4, Some(Optimality::BestFound))
    );
    assert_eq!(solve(&room(chain()), &Options::default()).optimality, None);
}

#[test]
fn simple_causes_of_failure_are_proved() {
    let guard = |x: f64| json!([{"id": "g", "at": [x, 1], "facing": 180, "fov": 90, "range": 5}]);
    for (changes, reason) in [
        (json!({"guards": guard(3.0)}), "guard \"g\" sees the start at t = 0"),
        (json!({"guards": guard(20.0)}), "guard \"g\" always sees the goal and cannot be taken down"),
        (json!({"guards": guard(12.0), "rules": {"clear_all": true}}), "the rules forbid take-downs"),
        (json!({"walls": [{"rect": [18, 0, 20, 2]}]}), "the goal is in or against walls[0]"),
        (json!({"goal": {"at": [25, 1], "radius": 4}}), "the goal is outside"),
        (json!({"rules": {"time_limit": 17.9}}), "even a straight run to the goal takes 18 s"),
    ] {
        let outcome = solve(&room(changes), &Options::default());
        assert_eq!(outcome.verdict, Verdict::Impossible, "{reason}");
        assert!(outcome.reason.as_ref().unwrap().contains(reason), "{outcome:?}");
    }
}

#[test]
fn near_misses_of_the_simple_causes_are_solved() {
    let guard =
        |x: f64, range: f64| json!([{"id": "g", "at": [x, 1], "facing": 180, "fov": 90, "range": range}]);
    for changes in [
        json!({"guards": guard(3.0, 1.999)}),
        json!({"guards": guard(3.0, 5.0), "cover": [{"rect": [1, 0, 4, 2]}]}),
        json!({"guards": guard(3.0, 2.5), "walls": [{"rect": [2, 0, 2.1, 6]}]}),
        json!({"guards": guard(20.0, 5.0), "goal": {"at": [19, 1], "radius": 0.8}}),
        json!({"walls": [{"rect": [19, 0, 20, 2]}]}),
        json!({"walls": [{"rect": [18, 0, 20, 2]}], "goal": {"at": [19, 1], "radius": 1.01}}),
        json!({"goal": {"at": [25, 1], "radius": 5}}),
        json!({"rules": {"time_limit": 18}}),
        json!({"guards": guard(3.0, 5.0), "cover": [{"rect": [-1e10, -1, 1e10, 1]}]}),
    ] {
        assert_eq!(
            solve_within(&room(changes.clone()), Objective::Any, 5000).verdict,
            Verdict::Solved,
            "{changes}"
        );
    }
}

#[test]
fn a_time_limit_that_only_the_slack_of_many_steps_meets_is_not_impossible() {
    let level = room(json!({"rules": {"time_limit": 17.9999}}));
    let steps = (0..=1000)
        .map(|step| f64::from(step) / 1e3)
        .map(|part| (17.9999 * part, [1.0 + 18.0 * part, 1.0], ""));
    assert_sound(&level, &plan(&steps.collect::<Vec<_>>()));
    assert_eq!(solve_within(&level, Objective::Any, 20).verdict, Verdict::Unknown);
}

#[test]
fn a_search_that_finds_nothing_is_unknown() {
    let outcome = solve(&room(undecidable()), &Options::default().with_budget(Duration::from_millis(20)));
    assert_eq!(
        (outcome.verdict, outcome.reason.as_deref()),
        (Verdict::Unknown, Some("the budget of 0.02 s ran out"))
    );
}

#[test]
fn a_search_in_slices_gives_the_same_plan() {
    let level = Level::new(example("aventa-station")).unwrap();
    let mut search = Search::new(&level, &options(Objective::Any));
    let slices = (1..).find(|_| search.run_for(Duration::ZERO).is_some()).unwrap();
    assert!(slices > 3, "{slices} slices");
    assert_eq!(search.finish().plan, Some(plan_for(&level, Objective::Any)));
}

#[test]
fn a_search_is_cancelled_from_another_thread() {
    let search = Search::new(&room(undecidable()), &options(Objective::Any));
    let canceller = search.canceller();
    let running = std::thread::spawn(move || search.finish());
    canceller.cancel();
    assert_eq!(running.join().unwrap().reason.as_deref(), Some("the search was cancelled"));
}

#[test]
fn a_cancelled_search_keeps_its_best_plan() {
    let level = Level::new(example("albarca-baths")).unwrap();
    let mut search = Search::new(&level, &options(Objective::Fastest));
    while search.best_plan().is_none() {
        assert_eq!(search.run_for(Duration::ZERO), None);
    }
    search.canceller().cancel();
    let outcome = search.finish();
    assert_eq!((outcome.verdict, outcome.optimality), (Verdict::Solved, Some(Optimality::BestFound)));
    assert_sound(&level, &outcome.plan.unwrap());
}
