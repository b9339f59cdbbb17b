//! Tests of `analyze`, and of plans with a margin or a clearance, on levels whose answers can be worked out by hand.

use std::time::Duration;

use ghostrun_analyze::{Analysis, AnalysisOptions, analyze};
use ghostrun_solve::{Objective, Verdict, solve};
use ghostrun_test_support::sampled::{Model, position};
use ghostrun_test_support::transform::Transform;
use ghostrun_test_support::{
    assert_sound, chain, example, gate, options, planted, plug, random, room, toward,
};
use ghostrun_world::{Level, Plan};
use serde_json::{Value, json};

/// Analyses `level` with a budget that no slow machine runs out of, and with `change` made to the options.
fn analysis_with(level: &Level, change: impl FnOnce(&mut AnalysisOptions)) -> Analysis {
    let mut options = AnalysisOptions::default();
    options.budget = Duration::from_secs(600);
    change(&mut options);
    analyze(level, &options)
}

/// The JSON of the analysis of the test room, with `changes` made to the room.
fn report(changes: Value) -> Value {
    serde_json::from_str(&analysis_with(&room(changes), |_| {}).to_json()).unwrap()
}

/// The values in `report` at `keys`, as a list. A key may be a path, such as `proved/margin`.
fn values_at(report: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| report.pointer(&format!("/{key}")).unwrap().clone()).collect()
}

/// Asserts that a JSON number is within `relative_error` of `expected`.
#[track_caller]
fn assert_near(value: &Value, expected: f64, relative_error: f64) {
    assert!((value.as_f64().unwrap() / expected - 1.0).abs() <= relative_error, "{value} is not {expected}");
}

/// Two doorways in a wall, each with a sentry who has his back to the start.
fn two_doorways() -> Value {
    let sentry = |id: &str, y: f64| json!({"id": id, "at": [8.5, y], "fov": 120, "range": 4});
    json!({
        "walls": [{"rect": [9, 2, 10, 8]}, {"rect": [9, -1, 10, 0.5]}, {"rect": [9, 9.5, 10, 11]}],
        "player": {"start": [1, 5]}, "goal": {"at": [19, 5]},
        "guards": [sentry("south", 1.25), sentry("north", 8.75)], "rules": {"takedown_radius": 1}
    })
}

#[test]
fn a_crossing_of_six_in_a_gap_of_seven_has_a_margin_of_a_half() {
    let report = report(gate(7.0));
    let answers = [
        "verdict",
        "ghostable",
        "fewest_takedowns",
        "required_takedowns",
        "margin_unbounded",
        "blockers",
        "hairline",
    ];
    assert_eq!(values_at(&report, &answers), json!(["solved", true, 0, [], false, null, false]));
    assert_eq!(
        values_at(&report, &["proved/fastest", "proved/margin", "complete"]),
        json!([true, true, true])
    );
    assert_near(&report["fastest"], 10.0 + 145f64.sqrt(), 0.002);
    assert_near(&report["margin"], 0.495, 0.011);
    let forgiving = &report["plans"]["most_forgiving"];
    assert_eq!(
        values_at(forgiving, &["tightest/margin", "tightest/guard"]),
        json!([report["margin"], "camera"])
    );
    assert_sound(&room(gate(7.0)), &Plan::from_json(forgiving["plan"].to_string()).unwrap());
}

#[test]
fn a_chain_is_required_in_order_and_needs_no_timing() {
    let report = report(chain());
    let answers = [
        "ghostable",
        "fewest_takedowns",
        "proved/fewest_takedowns",
        "required_takedowns",
        "margin",
        "margin_unbounded",
    ];
    assert_eq!(values_at(&report, &answers), json!([false, 4, true, ["g0", "g1", "g2", "g3"], null, true]));
    assert_eq!(report["takedown_order"], json!([["g0", "g1"], ["g1", "g2"], ["g2", "g3"]]));
}

#[test]
fn of_two_doorways_neither_sentry_is_required_and_each_has_a_group_of_routes() {
    let report = report(two_doorways());
    let answers = ["ghostable", "fewest_takedowns", "proved/fewest_takedowns", "required_takedowns"];
    assert_eq!(values_at(&report, &answers), json!([false, 1, true, []]));
    let groups = report["route_groups"].as_array().unwrap();
    for name in ["Takes down \"south\"", "Takes down \"north\""] {
        let group =
            groups.iter().find(|group| group["typical"]["name"].as_str().unwrap().starts_with(name)).unwrap();
        assert!(group["share"].as_f64() > Some(0.1) && group["typical"]["risk"]["dist"].as_f64() > Some(0.0));
    }
}

#[test]
fn the_fewest_is_proved_when_no_one_guard_is_required() {
    let mut changes = two_doorways();
    let second = |id: &str, y: f64| json!({"id": id, "at": [13.5, y], "fov": 120, "range": 4});
    changes["guards"].as_array_mut().unwrap().extend([second("c", 1.25), second("d", 8.75)]);
    changes["walls"].as_array_mut().unwrap().extend(
        [[14.0, 2.0, 15.0, 8.0], [14.0, -1.0, 15.0, 0.5], [14.0, 9.5, 15.0, 11.0]]
            .map(|rect| json!({"rect": rect})),
    );
    assert_eq!(
        values_at(&report(changes), &["fewest_takedowns", "proved/fewest_takedowns", "required_takedowns"]),
        json!([2, true, []])
    );
}

#[test]
fn routes_are_grouped_by_the_side_of_a_pillar_and_fill_a_heatmap() {
    let report = report(
        json!({"player": {"start": [1, 5]}, "goal": {"at": [19, 5]}, "walls": [{"rect": [9, 3, 11, 7]}]}),
    );
    for (side, is_north) in [("right", true), ("left", false)] {
        let name = format!("No take-down, with the wall at (10.0, 5.0) on the {side}");
        let group = report["route_groups"]
            .as_array()
            .unwrap()
            .iter()
            .find(|group| group["typical"]["name"] == name)
            .unwrap();
        let plan = Plan::from_json(group["typical"]["plan"].to_string()).unwrap();
        let beside = (0..1000)
            .map(|tick| position(&plan, plan.duration() * f64::from(tick) / 1e3))
            .find(|at| at[0] > 10.0)
            .unwrap();
        assert_eq!(beside[1] > 5.0, is_north);
    }
    assert_eq!(
        (cell(&report, "heat", [1.0, 5.0]), cell(&report, "heat", [10.0, 5.0])),
        (json!(40), json!(0))
    );
}

#[test]
fn where_random_trees_fail_the_main_solver_makes_detours() {
    let (level, _) = planted::level(3, 3, None);
    let analysis = analysis_with(&level, |options| options.effort = 0.5);
    assert!(analysis.route_count >= analysis.sampled_route_count + 10, "{} routes", analysis.route_count);
    analysis.route_groups.iter().for_each(|group| assert_sound(&level, &group.typical.plan));
}

/// The value that one of the report's maps has at a place in the 20 × 10 room.
fn cell(report: &Value, map: &str, [x, y]: [f64; 2]) -> Value {
    let [columns, rows] = ["columns", "rows"].map(|key| report["ground"][key].as_f64().unwrap());
    report["ground"][map][((y / 10.0 * rows).floor() * columns + x / 20.0 * columns) as usize].clone()
}

#[test]
fn maps_tell_how_long_a_spot_is_watched_and_where_a_body_is_safe() {
    let mut changes = gate(7.0);
    changes["cover"] = json!([{"rect": [11, 0, 12, 2]}]);
    changes["hiding_spots"] = json!([{"rect": [8, 0, 9, 2]}]);
    let report = report(changes);
    let maps = |at| json!(["watched", "never_seen", "body_safe"].map(|map| cell(&report, map, at)));
    assert_eq!(maps([10.0, 1.0]), json!([0.588, 0, 0]));
    assert_eq!(maps([2.0, 1.0]), json!([0.0, 1, 1]));
    assert_eq!(maps([11.5, 1.0]), json!([0.0, 1, 0]));
    assert_eq!(maps([8.5, 1.0]), json!([0.588, 0, 1]));
    assert_eq!(maps([2.0, 5.0]), json!([null, null, null]));
}

#[test]
fn a_guard_away_from_the_route_is_idle_and_a_short_gap_is_hairline() {
    let mut changes = gate(6.05);
    changes["guards"]
        .as_array_mut()
        .unwrap()
        .push(json!({"id": "idler", "at": [10, 5], "facing": 90, "fov": 60, "range": 2}));
    let report = report(changes);
    assert_eq!(
        values_at(&report, &["verdict", "idle_guards", "hairline"]),
        json!(["solved", ["idler"], true])
    );
    assert!(report["findings"][0].as_str().unwrap().contains("hairline"));
}

#[test]
fn an_impossible_level_names_its_cause() {
    let mut doubled = plug(None);
    let bystander = json!({"id": "bystander", "at": [19, 9], "fov": 60, "range": 1});
    let mut twin = doubled["guards"][0].clone();
    twin["id"] = json!("twin");
    doubled["guards"].as_array_mut().unwrap().extend([bystander, twin]);
    let mut late = gate(7.0);
    late["rules"] = json!({"time_limit": 20});
    let mut bodies = chain();
    bodies["rules"]["bodies"] = json!("hiding_spots");
    let wall = |top: f64| json!([{"rect": [9, 0, 11, top]}]);
    for (changes, causes, blockers) in [
        (json!({"lasers": [{"id": "beam", "from": [10, 0], "to": [10, 10]}]}), json!(["lasers"]), json!([])),
        (plug(None), json!(["guards"]), json!(["plug"])),
        (doubled, json!(["guards"]), json!(["plug", "twin"])),
        (late, json!(["guards", "time_limit"]), json!(["camera"])),
        (bodies, json!(["guards", "hiding_spots"]), json!(["g3"])),
        (json!({"walls": wall(10.0)}), json!(["walls"]), json!([])),
        (
            json!({"doors": [{"id": "d", "area": wall(10.0)[0], "key": "k"}], "items": [{"id": "k", "at": [15, 5]}]}),
            json!(["walls", "doors"]),
            json!([]),
        ),
        (json!({"walls": wall(7.0), "rules": {"time_limit": 21}}), json!(["time_limit"]), json!([])),
    ] {
        let report = report(changes);
        let answers = ["verdict", "causes", "blockers", "proved/blockers", "difficulty"];
        assert_eq!(values_at(&report, &answers), json!(["impossible", causes, blockers, true, 1.0]));
    }
    let reachable = analysis_with(&room(gate(5.0)), |_| {}).reachable_ground;
    let farthest = reachable.iter().flatten().map(|corner| corner[0]).fold(0.0, f64::max);
    assert!((12.0..13.0).contains(&farthest), "{farthest}");
}

#[test]
fn difficulty_rises_with_cones_and_shorter_gaps_and_ignores_seed_and_units() {
    let difficulty = |level: &Level| analysis_with(level, |options| options.effort = 0.5).difficulty.unwrap();
    let by_gap = [16.0, 10.0, 8.0, 6.5].map(|gap| difficulty(&room(gate(gap))));
    let by_range = [0.5, 1.0, 1.3].map(|factor| {
        let mut def = example("cathedral-courtyard");
        def.guards.iter_mut().for_each(|guard| guard.range *= factor);
        difficulty(&Level::new(def).unwrap())
    });
    assert!(
        by_gap.is_sorted_by(|a, b| a < b) && by_range.is_sorted_by(|a, b| a < b),
        "{by_gap:?} {by_range:?}"
    );
    assert_eq!(difficulty(&room(json!({}))), 0.0);

    let level = room(gate(8.0));
    assert_eq!(
        analysis_with(&level, |options| (options.effort, options.seed) = (0.5, 9)).difficulty,
        Some(by_gap[2])
    );
    let rescaled = Transform { scale: 37.0, clock: 0.013, shift: [500.0, -70.0], ..Transform::NONE }
        .level(level.def().clone());
    assert!((difficulty(&Level::new(rescaled).unwrap()) - by_gap[2]).abs() <= 0.002);
}

#[test]
fn a_budget_that_runs_out_leaves_an_honest_report() {
    let analysis = analysis_with(&room(chain()), |options| options.budget = Duration::ZERO);
    assert_eq!((analysis.verdict, analysis.ghostable, analysis.difficulty), (Verdict::Unknown, None, None));
    assert!(!analysis.complete);
}

#[test]
fn a_plan_with_a_margin_and_a_clearance_has_them_by_dense_sampling() {
    let mut solved = 0;
    for level in (0..80).map(random::level) {
        for (margin, clearance) in [(0.8, 0.0), (0.0, 0.2)] {
            let wanted = options(Objective::Any).with_min_margin(margin).with_clearance(clearance);
            let Some(plan) = ghostrun_test_support::search_within(&level, &wanted, 100).plan else {
                continue;
            };
            assert_sound(&level, &plan);
            let (def, end) = (level.def(), plan.duration());
            let model = Model::new(def, end + margin);
            let takedown_of = |guard: usize| {
                plan.steps.iter().find(|step| {
                    step.action == Some(ghostrun_world::Action::Takedown(def.guards[guard].id.clone()))
                })
            };
            // At 400 moments, test eight places around the player, each at another offset in time.
            for (time, probe) in (0..400)
                .flat_map(|tick| (0..8).map(move |probe| (end * f64::from(tick) / 400.0, f64::from(probe))))
            {
                let at = toward(position(&plan, time), 45.0 * probe, 0.99 * clearance);
                let shifted_time = (time + 0.99 * margin * (probe / 3.5 - 1.0)).max(0.0);
                let is_up = |&guard: &usize| takedown_of(guard).is_none_or(|step| time < step.t);
                let is_seen =
                    (0..def.guards.len()).filter(is_up).any(|guard| model.sees(guard, at, shifted_time, 0.0));
                assert!(
                    !is_seen || model.is_in_cover(at),
                    "at {time} in {}{}",
                    def.to_json(),
                    plan.to_json()
                );
            }
            solved += 1;
        }
    }
    assert!(solved > 60, "{solved}");
}

#[test]
fn a_margin_or_a_clearance_that_no_plan_has_is_refuted_as_such() {
    let doorway = json!({"walls": [{"rect": [9, 0, 11, 4]}, {"rect": [9, 5, 11, 10]}]});
    for (changes, margin, clearance, verdict) in [
        (gate(7.0), 0.45, 0.0, Verdict::Solved),
        (gate(7.0), 0.6, 0.0, Verdict::Impossible),
        (gate(7.0), f64::INFINITY, 0.0, Verdict::Impossible),
        (doorway.clone(), 0.0, 0.45, Verdict::Solved),
        (doorway.clone(), 0.0, 0.55, Verdict::Impossible),
        (doorway, 0.0, 1.5, Verdict::Unknown),
    ] {
        let outcome =
            solve(&room(changes), &options(Objective::Any).with_min_margin(margin).with_clearance(clearance));
        assert_eq!(outcome.verdict, verdict, "{margin} {clearance}");
        assert!(outcome.reason.is_none_or(|reason| reason.starts_with("with a")));
    }
}
