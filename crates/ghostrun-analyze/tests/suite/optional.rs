//! Tests of `analyze` on levels with optional rules.

use ghostrun_analyze::{AnalysisOptions, analyze};
use ghostrun_solve::{Objective, Verdict};
use ghostrun_test_support::{example_with, guard, room, solve_within};
use ghostrun_world::Level;
use serde_json::{Value, json};

/// The JSON of the analysis of `level`, at half the usual effort.
fn analysis(level: &Level) -> Value {
    let mut options = AnalysisOptions::default();
    (options.budget, options.effort) = (std::time::Duration::from_secs(600), 0.5);
    serde_json::from_str(&analyze(level, &options).to_json()).unwrap()
}

#[test]
fn sneaking_taking_down_and_fighting_are_compared() {
    let report = analysis(&example_with("rules/three-ways", &[]));
    let [sneak, take_down, fight] = [0, 1, 2].map(|index| &report["approaches"][index]);
    let time = |way: &Value| way["duration"].as_f64().unwrap();
    assert!(
        time(sneak) > 28.0 && (22.0..22.5).contains(&time(take_down)) && time(fight) < 21.0,
        "{}",
        report["findings"]
    );
    assert_eq!(
        [sneak, take_down, fight].map(|way| json!([way["takedowns"], way["review"]["health"]])),
        [json!([0, 100.0]), json!([1, 100.0]), json!([0, 40.0])]
    );
    assert_eq!((&report["ghostable"], &report["detection"]), (&json!(true), &json!("unseen")));
}

#[test]
fn a_fight_is_no_take_down_and_no_ghosting() {
    let report = analysis(&example_with("rules/combat", &[]));
    let keys = ["ghostable", "fewest_takedowns", "required_takedowns", "detection", "margin", "hairline"];
    assert_eq!(json!(keys.map(|key| &report[key])), json!([false, 0, ["porter"], "fought", 0.0, null]));
    assert_eq!(report["approaches"][0]["verdict"], "impossible");
}

#[test]
fn a_guard_who_has_the_key_is_required_and_a_lured_one_is_not() {
    assert_eq!(analysis(&example_with("rules/carried-key", &[]))["required_takedowns"], json!(["jailer"]));
    let report = analysis(&example_with("rules/thrown-noise", &[]));
    assert!(
        report["ghostable"] == true && report["margin"].as_f64().unwrap() > 0.5,
        "{}",
        report["findings"]
    );
}

#[test]
fn the_share_of_random_patrols_is_that_of_the_seeds_solved_one_by_one() {
    let with_seed = |seed| example_with("rules/random-patrol", &[("/rules/patrol_seed", json!(seed))]);
    let solved = (0..100)
        .filter(|&seed| solve_within(&with_seed(seed), Objective::Any, 400).verdict == Verdict::Solved)
        .count();
    let report = &analysis(&with_seed(0))["random_patrols"];
    let (share, [low, high]) =
        (solved as f64 / 100.0, [0, 1].map(|end| report["interval"][end].as_f64().unwrap()));
    assert!(report["seeds"] == 100 && report["solved"] == solved && (10..90).contains(&solved), "{report}");
    assert!(low < share - 0.05 && share + 0.05 < high && high - low < 0.3, "{report}");
}

#[test]
fn a_key_is_no_cause_once_its_carrier_is_gone_and_an_exit_by_a_wall_is_no_trick() {
    let jailer = guard("jailer", [12.0, 8.0], json!({"patrol": [{"move": [4, 8]}, {"move": [12, 8]}]}));
    let camera =
        guard("camera", [15.0, 10.0], json!({"facing": 270, "fov": 20, "range": 30, "invulnerable": true}));
    let level = room(json!({
        "guards": [jailer, camera], "items": [{"id": "brass", "carried_by": "jailer"}],
        "doors": [{"id": "gate", "area": {"rect": [10, 0, 10.5, 10]}, "key": "brass"}], "rules": {"takedown_radius": 1}
    }));
    assert_eq!(analyze(&level, &AnalysisOptions::default()).blockers.unwrap(), ["camera"]);
    let by_the_bounds = room(json!({"walls": [{"rect": [10, 0, 11, 10]}], "exits": [{"at": [5, 10]}]}));
    assert!(analyze(&by_the_bounds, &AnalysisOptions::default()).to_json().contains("\"hairline\": false"));
}
