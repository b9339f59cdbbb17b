//! Tests of what the command prints about levels with optional rules.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn the_command_says_how_far_a_plan_is_noticed() {
    let sandbox = Sandbox::new();
    let solved = sandbox.run("solve example:meter --json");
    let peak = solved.json()["peak_meter"].as_f64().unwrap();
    assert!(solved.json()["detection"] == "glimpsed" && (0.6..1.0).contains(&peak), "{}", solved.out);
    sandbox.write("plan.json", &solved.out);
    assert_eq!(sandbox.run("verify example:meter plan.json --json").json()["peak_meter"], peak);
    let fought = sandbox.run("solve example:combat --json").json();
    assert_eq!(
        json!([fought["detection"], fought["fought"], fought["health"]]),
        json!(["fought", ["porter"], 40.0])
    );
    let refused = sandbox.run("experiment example:key --solver rrt-bias --out results");
    assert!(refused.code == 2 && refused.err.contains("do not support doors"), "{}", refused.err);
    let listing = sandbox.run("examples").out;
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/levels/rules")).unwrap();
    assert!(
        files
            .map(|file| file.unwrap().path())
            .all(|path| listing.contains(&format!("\n{} ", path.file_stem().unwrap().display())))
    );
}
