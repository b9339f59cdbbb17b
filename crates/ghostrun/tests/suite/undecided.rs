//! Tests of what the commands say about a level that they cannot decide.

use serde_json::json;

use crate::sandbox::Sandbox;

/// The end of the sentence about the sandbox's undecidable level.
const WATCHED: &str = "the way on is watched by guard \"camera\".";

#[test]
fn every_unknown_result_has_the_key_stuck() {
    let sandbox = Sandbox::new();
    for line in ["solve --budget 0", "solve --budget 0.05 --solver rrt-bias", "analyze --budget 0"] {
        let result = sandbox.run(&format!("{line} unknown.json --json")).json();
        assert_eq!(result["verdict"], "unknown", "{line}");
        assert_eq!(result["stuck"]["objective"]["kind"], "goal", "{line}");
        assert_eq!(result["stuck"]["route"]["steps"][0]["at"], json!([1.0, 1.0]), "{line}");
    }
    assert!(sandbox.run("solve solved.json --json").json()["stuck"].is_null());
}

#[test]
fn solve_says_where_it_is_stuck_as_it_runs_and_at_the_end_and_draws_it() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("solve unknown.json --budget 2.5 --svg stuck.svg");
    let notices =
        Vec::from_iter(run.err.lines().filter(|line| line.starts_with("still searching: unknown.json: ")));
    assert!((1..=2).contains(&notices.len()) && notices[0].contains(WATCHED), "{}", run.err);
    assert!(run.out.contains(WATCHED), "{}", run.out);
    let picture = sandbox.read("stuck.svg");
    for class in ["route", "farthest", "passage", "involved"] {
        let count = picture.matches(&format!("class=\"{class}\"")).count();
        assert_eq!(count, 2, "one {class} on the map and one in the legend");
    }
    assert!(picture.contains("The search got as far as"));
}

#[test]
fn analyze_says_where_it_is_stuck_as_it_runs_and_in_its_findings() {
    let run = Sandbox::new().run("analyze unknown.json --budget 3");
    assert!(run.err.contains("still searching: unknown.json: The search got"), "{}", run.err);
    assert!(run.out.contains(WATCHED), "{}", run.out);
}
