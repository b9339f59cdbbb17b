//! Tests of the commands `check` and `diff`, and of what `solve` and `analyze` print about margins and causes.

use ghostrun::analysis::{Diff, analyze};
use ghostrun::check::{CheckOptions, check};
use ghostrun::risk::{measure_routes, read_recording};
use ghostrun_test_support::{chain, gate, room, room_json, undecidable};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Checks the test room with `changes` and `intent`, and returns the status and the message of the last claim.
fn last_result(mut changes: Value, intent: Value) -> (String, String) {
    let sandbox = Sandbox::new();
    changes["intent"] = intent;
    sandbox.write("level.json", room_json(changes));
    let run = sandbox.run("check level.json --json --budget 600");
    let results = run.json();
    let last = results[0]["checks"].as_array().unwrap_or_else(|| panic!("{}", run.err)).last().unwrap();
    assert_eq!(run.code == 0, results[0]["passed"]);
    (last["status"].as_str().unwrap().into(), last["message"].as_str().unwrap().into())
}

/// Asserts that one intent passes and another fails, and returns the message of the failure.
#[track_caller]
fn assert_passes_and_fails(changes: &Value, passing: Value, failing: Value) -> String {
    let [(first, why), (second, message)] =
        [passing, failing].map(|intent| last_result(changes.clone(), intent));
    assert_eq!([first, second], ["passed", "failed"], "{why}; {message}");
    message
}

#[test]
fn each_claim_about_plans_passes_and_fails() {
    let mut crowded = chain();
    crowded["guards"]
        .as_array_mut()
        .unwrap()
        .push(json!({"id": "extra", "at": [10, 9.5], "fov": 10, "range": 1}));
    for (changes, key, passing, failing) in [
        (gate(7.0), "solvable", json!(true), json!(false)),
        (gate(5.0), "solvable", json!(false), json!(true)),
        (gate(7.0), "ghostable", json!(true), json!(false)),
        (chain(), "ghostable", json!(false), json!(true)),
        (crowded, "required_takedowns", json!(["g3", "g0"]), json!(["extra"])),
        (gate(7.0), "min_margin", json!(0.45), json!(0.6)),
        (gate(7.0), "fastest_at_most", json!(22.5), json!(21.5)),
        (gate(7.0), "fastest_at_least", json!(21.5), json!(22.5)),
    ] {
        assert_passes_and_fails(&changes, json!({key: passing}), json!({key: failing}));
    }
}

#[test]
fn a_region_is_never_seen_unless_a_glimpse_reaches_it() {
    let region = |rect: [f64; 4]| json!({"never_seen": [{"rect": rect}]});
    assert_passes_and_fails(&gate(7.0), region([0.0, 0.0, 6.1, 2.0]), region([0.0, 0.0, 6.2, 2.0]));

    // A guard walks past a slit, and sees the region through it for only a fiftieth of a second each time.
    let walker = json!({"id": "w", "at": [2, 9], "facing": 270, "fov": 2, "range": 5, "turning": "never", "patrol": [{"move": [18, 9]}, {"move": [2, 9]}]});
    let slit = json!({"guards": [walker], "walls": [{"rect": [0, 6, 7.33, 7]}, {"rect": [7.35, 6, 20, 7]}]});
    let message =
        assert_passes_and_fails(&slit, region([8.0, 3.0, 20.0, 6.0]), region([0.0, 3.0, 20.0, 5.0]));
    assert!(message.contains("guard \"w\" sees (7.3"), "{message}");

    let spinner = json!({"guards": [{"id": "s", "at": [10, 6], "fov": 5, "range": 2, "turn_speed": 10, "patrol": [{"turn": 37.3}]}]});
    assert_passes_and_fails(&spinner, region([12.01, 5.0, 13.0, 7.0]), region([7.0, 5.0, 8.01, 7.0]));
    assert_passes_and_fails(&spinner, region([0.0, 0.0, 20.0, 3.9]), region([5.0, 1.0, 15.0, 10.0]));
}

#[test]
fn a_checkpoint_must_be_unseen_and_lead_on_at_every_moment() {
    let at = |x: f64| json!({"checkpoints": [[x, 1]]});
    assert!(assert_passes_and_fails(&gate(7.0), at(5.0), at(10.0)).contains("sees the player"));
    assert!(
        assert_passes_and_fails(&gate(7.0), json!({"safe_start": true}), at(30.0))
            .contains("outside the bounds")
    );

    // From the start the player needs up to 28.1 s, if he just misses the gap. From beyond the gate he needs 4 s.
    let limited = |limit: f64| {
        let mut changes = gate(7.0);
        changes["rules"] = json!({"time_limit": limit});
        changes
    };
    assert_eq!(last_result(limited(36.0), json!({"safe_start": true})).0, "passed");
    assert!(
        assert_passes_and_fails(&limited(25.0), at(15.0), json!({"safe_start": true}))
            .contains("who appears at")
    );

    let mut shut_later = gate(7.0);
    shut_later["guards"][0] = json!({"id": "a", "at": [10, 9], "facing": 90, "fov": 180, "range": 30, "intro": [{"wait": 100}, {"face": 270}]});
    assert!(assert_passes_and_fails(&shut_later, at(15.0), at(5.0)).contains("appears at 100 s has no plan"));
}

#[test]
fn a_folder_is_checked_for_people_and_for_ci_and_undecided_does_not_pass() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path().join("levels/deeper")).unwrap();
    sandbox.write("levels/a<&\".json", room_json(gate(7.0)));
    sandbox.write("levels/notes.json", json!({"steps": []}));
    let run = sandbox.run("check levels");
    assert!(
        run.code == 0
            && run.out.ends_with("1 level: 1 passed, 0 failed, 0 undecided.\n")
            && run.err.contains("notes.json: skipped")
    );

    sandbox.write("levels/deeper/b.JSON", room_json(gate(5.0)));
    assert_eq!(sandbox.run("check levels").code, 1);
    sandbox.write("undecided.json", room_json(undecidable()));
    let run = sandbox.run("check undecided.json --budget 0.05 --junit results.xml");
    assert!(
        run.code == 3
            && run.out.contains("UNDECIDED")
            && sandbox.read("results.xml").contains(" type=\"undecided\">")
    );
    assert!(sandbox.read("results.xml").contains("<failure "));

    sandbox.write("levels/broken.json", "{\"bounds\": [");
    assert_eq!(sandbox.run("check levels --junit results.xml").code, 2);
    let xml = sandbox.read("results.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(
        ["tests", "failures", "errors"].map(|key| xml.root_element().attribute(key).unwrap()),
        ["3", "1", "1"]
    );
    assert!(xml.descendants().any(|node| node.attribute("classname") == Some("levels/a<&\".json")));

    std::fs::create_dir(sandbox.path().join("empty")).unwrap();
    assert!(sandbox.run("check empty").err.contains("no level in this folder"));
    sandbox.write(
        "typo.json",
        room_json(json!({"guards": chain()["guards"], "intent": {"required_takedowns": ["g9"]}})),
    );
    assert!(sandbox.run("check typo.json").err.contains("intent.required_takedowns[0]: no guard has the id"));
}

#[test]
fn diff_tells_what_changed_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("wider.json", room_json(gate(9.0)));
    sandbox.write("shut.json", room_json(gate(5.0)));
    assert_eq!(sandbox.run("diff solved.json solved.json --effort 0.3").out, "No answer has changed.\n");
    let changes = sandbox.run("diff solved.json wider.json --json").json();
    let keys: Vec<_> =
        changes["changes"].as_array().unwrap().iter().map(|change| change["key"].as_str().unwrap()).collect();
    assert_eq!(keys, ["margin", "difficulty"]);
    let run = sandbox.run("diff solved.json shut.json --effort 0.3");
    assert!(!run.out.contains("none → none"));
    assert!(
        run.code == 0 && run.out.starts_with("Verdict: solved → impossible\nBlockers: none → \"camera\"\n"),
        "{}",
        run.out
    );
}

#[test]
fn solve_shows_a_plans_tightest_moment_or_why_there_is_none() {
    let sandbox = Sandbox::new();
    let tightest =
        sandbox.run("solve solved.json --min-margin 0.3 --clearance 0.05 --json").json()["tightest"].clone();
    assert!(
        tightest["guard"] == "camera" && (0.3..0.5).contains(&tightest["margin"].as_f64().unwrap()),
        "{tightest}"
    );
    assert!(sandbox.run("solve solved.json").out.contains("\nTightest: at "));
    assert_eq!(sandbox.run("solve solved.json --min-margin 0.6").code, 1);

    sandbox.write("shut.json", room_json(gate(5.0)));
    let run = sandbox.run("solve shut.json --json --svg shut.svg");
    assert_eq!(
        (run.code, &run.json()["blockers"], &run.json()["causes"]),
        (1, &json!(["camera"]), &json!(["guards"]))
    );
    assert!(sandbox.read("shut.svg").contains("<path class=\"reach\" d=\"M"));
    assert!(sandbox.run("solve shut.json").out.contains("Without guard \"camera\" it is solvable."));
}

#[test]
fn analyze_exits_with_the_verdict_and_never_writes_over_its_input() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("analyze solved.json --effort 0.2 --html report.html");
    assert!(
        run.code == 0 && run.out.contains("It can be ghosted") && run.out.contains("Difficulty: 0."),
        "{}",
        run.out
    );
    assert!(sandbox.read("report.html").starts_with("<!doctype html>"));
    for (line, code, verdict) in
        [("impossible.json", 1, "impossible"), ("unknown.json --budget 0.05", 3, "unknown")]
    {
        let run = sandbox.run(&format!("analyze {line} --json"));
        assert_eq!(
            (run.code, &run.json()["verdict"], &run.json()["fastest"]),
            (code, &json!(verdict), &Value::Null)
        );
    }
    assert_eq!(sandbox.run("analyze solved.json --html bad.json").code, 2);
    assert!(sandbox.read("bad.json").contains("wals"));
}

#[test]
fn a_look_through_a_slit_counts_against_margins_and_checkpoints() {
    let slit = |width: f64, speed: f64| {
        let patrol = json!([{"move": [18, 8]}, {"move": [2, 8]}]);
        json!({
            "bounds": [0, 0, 20, 4], "player": {"start": [1, 2]}, "goal": {"at": [19, 2]},
            "walls": [{"rect": [-5, 4.5, 10.3, 6]}, {"rect": [10.3 + width, 4.5, 25, 6]}],
            "guards": [{"id": "a", "at": [2, 8], "facing": 270, "fov": 90, "range": 10, "turning": "never", "speed": speed, "patrol": patrol}]
        })
    };
    let sandbox = Sandbox::new();
    sandbox.write("run.csv", "0,1,2\n18,19,2\n");
    for (width, is_unbounded) in [(0.1, false), (1e-5, false), (0.0, true)] {
        sandbox.write("slit.json", room_json(slit(width, 0.02)));
        assert_eq!(
            sandbox.run("risk slit.json run.csv --json").json()[0]["margin_unbounded"],
            is_unbounded,
            "{width}"
        );
    }
    // The line of sight through the slit comes by twice in a lap of 32 s, at most 16.7 s apart.
    sandbox.write("slit.json", room_json(slit(0.1, 1.0)));
    assert!(
        (7.0..8.35).contains(&sandbox.run("analyze slit.json --json").json()["margin"].as_f64().unwrap())
    );

    let mut slow = slit(0.1, 0.02);
    (slow["rules"], slow["intent"]) = (json!({"time_limit": 20}), json!({"safe_start": true}));
    sandbox.write("slow.json", room_json(slow));
    assert_ne!(sandbox.run("check slow.json --json --budget 3").json()[0]["checks"][1]["status"], "passed");
}

#[test]
fn a_path_that_is_never_seen_is_safe_whatever_the_patrols_periods() {
    let spinner = |id: &str, x: f64, rate: f64| json!({"id": id, "at": [x, 8], "fov": 30, "range": 1, "turn_speed": rate, "patrol": [{"turn": 360}]});
    let rules = json!({"takedown_radius": 1, "bodies": "anywhere", "time_limit": 100});
    let changes = json!({"guards": [spinner("a", 5.0, 31.7), spinner("b", 12.0, 47.3)], "rules": rules});
    assert_eq!(last_result(changes, json!({"safe_start": true})).0, "passed");
}

#[test]
fn the_library_gives_the_json_that_the_commands_print() {
    let sandbox = Sandbox::new();
    let [old, new] = [7.0, 9.0].map(|gap| room(gate(gap)));
    sandbox.write("old.json", old.def().to_json());
    sandbox.write("new.json", new.def().to_json());
    let csv = "t,x,y\n0,1,1\n18,19,1\n";
    sandbox.write("run.csv", csv);
    // Only the command knows the names of files, and no two runs take the same time.
    let without = |mut json: Value, keys: &[&str]| {
        json.as_object_mut().unwrap().retain(|key, _| !keys.contains(&key.as_str()));
        json
    };

    let options = ghostrun::options::from_json(r#"{"effort": 0.2, "budget": 600}"#).unwrap();
    let [before, after] = [&old, &new].map(|level| analyze(level, &options));
    let printed = sandbox.run("analyze old.json --json --effort 0.2 --budget 600").json();
    assert_eq!(without(printed, &["file", "elapsed_ms"]), without(before.to_json_value(), &["elapsed_ms"]));

    let printed = sandbox.run("diff old.json new.json --json --effort 0.2 --budget 600").json();
    assert_eq!(without(printed, &["old", "new"]), Diff::between(&before, &after).to_json_value());

    let mut printed = without(sandbox.run("check old.json --json").json()[0].take(), &["file"]);
    let report = check(&old, &CheckOptions::default());
    printed["checks"][0]["elapsed_ms"] = json!(report.checks[0].elapsed_ms);
    assert_eq!(printed, report.to_json_value());

    let (_, route) = read_recording(csv.as_bytes(), &old).unwrap().remove(0);
    let report = measure_routes(&old, vec![("run.csv".into(), route)], &|| {});
    assert_eq!(sandbox.run("risk old.json run.csv --json").out, report.to_json());
}
