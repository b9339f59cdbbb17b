//! Tests that control characters in a user's text are escaped before they reach the terminal.

use ghostrun_test_support::room_json;
use serde_json::json;

use crate::sandbox::{Run, Sandbox};

/// Text that clears the screen in two ways, rings the bell, and reverses the direction of the rest of the line.
const HOSTILE: &str = "a\u{1b}[2J\u{9b}2J\u{7}\u{202e}z";

/// Asserts that the output shows the control characters of `HOSTILE` only as escapes.
#[track_caller]
fn assert_escaped(Run { out, err, .. }: &Run) {
    let text = format!("{out}{err}");
    assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}']) && text.contains("9b"), "{text:?}");
}

#[test]
fn usage_errors_escape_what_they_quote() {
    for line in [
        "?",
        "solve solved.json --?",
        "solve solved.json --budget ?",
        "solve solved.json --objective ? --json",
        "solve ?",
        "solve solved.json --svg ?/a.svg",
        "examples ?",
        "simulate solved.json --set ?=1",
        "experiment solved.json --out out --vary ?=1",
        "experiment solved.json --out out --vary samples=?",
        "experiment solved.json --out out --remove-guard ?",
    ] {
        let run = Sandbox::new().run(&line.replace('?', HOSTILE));
        assert_eq!(run.code, 2, "{line}");
        assert_escaped(&run);
    }
}

#[test]
fn json_keeps_the_meaning_of_what_it_escapes() {
    let sandbox = Sandbox::new();
    let guard = json!({"id": HOSTILE, "at": [5, 5], "fov": 10, "range": 1, "target": true});
    sandbox.write("a.json", room_json(json!({"guards": [guard], "rules": {"takedown_radius": 1}})));
    let run = sandbox.run("solve a.json --json");
    assert_escaped(&run);
    assert_eq!(run.json()["takedowns"], json!([HOSTILE]));
}

#[test]
fn a_draft_mapping_escapes_names_and_still_matches_them() {
    let (sandbox, class) = (Sandbox::new(), format!("guard {HOSTILE}"));
    let objects = json!([
        {"id": 1, "type": "start", "x": 5, "y": 5},
        {"id": 2, "type": "goal", "x": 95, "y": 5},
        {"id": 3, "type": class, "x": 50, "y": 50, "properties": [{"name": HOSTILE, "value": HOSTILE}]},
    ]);
    let map = json!({
        "orientation": "orthogonal", "width": 10, "height": 10, "tilewidth": 10, "tileheight": 10,
        "layers": [{"type": "objectgroup", "name": HOSTILE, "objects": objects}],
    });
    sandbox.write("a.tmj", map);
    assert_escaped(&sandbox.run("import a.tmj --suggest"));
    let run = sandbox.run("import a.tmj --suggest --out ghostrun.toml");
    assert_escaped(&Run { out: sandbox.read("ghostrun.toml"), ..run });
    assert_eq!(sandbox.run("import a.tmj").json()["guards"].as_array().unwrap().len(), 1);
}
