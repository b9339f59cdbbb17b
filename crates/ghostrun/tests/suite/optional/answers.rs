//! What the analysis, the random trees and the command make of the optional rules.

use ghostrun::{
    AnalysisOptions, Approach, Detection, Level, Objective, Sampling, Solver, Verdict, analyze, verify,
};
use serde_json::{Value, json};

use super::example_with;
use crate::support::{options, search_within, solve_within};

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
fn a_player_who_wants_a_margin_is_never_glimpsed() {
    let cautious = options(Objective::Any).with_min_margin(0.1);
    assert_eq!(
        search_within(&example_with("rules/meter", &[]), &cautious, 3_000).verdict,
        Verdict::Impossible
    );
    let level = example_with("rules/distraction", &[]);
    let outcome = search_within(&level, &cautious.with_clearance(0.1), 3_000);
    assert_eq!(
        (verify(&level, &outcome.plan.unwrap()), outcome.review.unwrap().detection),
        (Ok(()), Detection::Unseen)
    );
}

#[test]
fn a_random_tree_uses_a_distraction_and_names_a_rule_that_it_lacks() {
    let by_trees = |name| {
        search_within(
            &example_with(name, &[]),
            &options(Objective::Any).with_solver(Solver::Sampling(Sampling::new(Approach::Bias))),
            3_000,
        )
    };
    for name in ["rules/distraction", "rules/dark", "rules/timed-laser", "rules/screen", "rules/around-walls"]
    {
        assert_eq!(by_trees(name).verdict, Verdict::Solved, "{name}");
    }
    assert_eq!(
        by_trees("rules/key").reason.unwrap(),
        "the rrt solvers do not support doors and items, but the main solver does"
    );
}

#[cfg(feature = "cli")]
#[test]
fn the_command_says_how_far_a_plan_is_noticed() {
    let desk = crate::support::desk::Desk::new();
    let solved = desk.run("solve example:meter --json");
    let peak = solved.json()["peak_meter"].as_f64().unwrap();
    assert!(solved.json()["detection"] == "glimpsed" && (0.6..1.0).contains(&peak), "{}", solved.out);
    desk.write("plan.json", &solved.out);
    assert_eq!(desk.run("verify example:meter plan.json --json").json()["peak_meter"], peak);
    let fought = desk.run("solve example:combat --json").json();
    assert_eq!(
        json!([fought["detection"], fought["fought"], fought["health"]]),
        json!(["fought", ["porter"], 40.0])
    );
    let refused = desk.run("experiment example:key --solver rrt-bias --out results");
    assert!(refused.code == 2 && refused.err.contains("do not support doors"), "{}", refused.err);
    let listing = desk.run("examples").out;
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/levels/rules")).unwrap();
    assert!(
        files
            .map(|file| file.unwrap().path())
            .all(|path| listing.contains(&format!("\n{} ", path.file_stem().unwrap().display())))
    );
}
