//! Tests of `solve --certificate`, and of `verify` with a certificate.

use ghostrun::Certificate;
use ghostrun_test_support::{gate, room_json};
use serde_json::json;

use crate::sandbox::{Run, Sandbox};

#[track_caller]
fn assert_says(run: &Run, code: i32, words: &str) {
    let said = format!("{}{}", run.out, run.err);
    assert!(run.code == code && said.contains(words), "exit code {}: {said}", run.code);
}

/// A sandbox with `brief.json`, which is `solved.json` with too brief a gate, and its certificate `proof.json`.
fn with_a_proof() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("brief.json", room_json(gate(5.5)));
    assert_says(&sandbox.run("solve brief.json --certificate proof.json"), 1, "Impossible: ");
    sandbox
}

#[test]
fn verify_accepts_what_solve_writes_for_that_level_alone() {
    let sandbox = with_a_proof();
    assert_says(&sandbox.run("verify brief.json proof.json"), 0, "Valid: the certificate proves");
    let valid = json!({"verdict": "valid", "valid": true, "fault": null, "doubts": []});
    assert_eq!(sandbox.run("verify brief.json proof.json --json").json(), valid);

    assert_says(&sandbox.run("verify solved.json proof.json"), 1, "Invalid: the certificate does not prove");
    let run = sandbox.run("verify solved.json proof.json --json");
    assert_eq!((run.code, &run.json()["verdict"]), (1, &json!("invalid")));
    assert!(run.json()["fault"]["message"].as_str().unwrap().contains("\"camera\""), "{}", run.out);
}

#[test]
fn a_level_or_a_certificate_may_come_from_standard_input() {
    let sandbox = with_a_proof();
    let run = sandbox.run_with_input("solve - --json --certificate piped.json", &sandbox.read("brief.json"));
    assert_eq!(run.json()["reason"], Certificate::from_json(sandbox.read("piped.json")).unwrap().reason());
    assert_eq!(sandbox.read("piped.json"), sandbox.read("proof.json"));
    assert_says(&sandbox.run_with_input("verify brief.json -", &sandbox.read("proof.json")), 0, "Valid");
}

#[test]
fn a_built_in_level_and_an_editors_file_have_certificates() {
    let sandbox = Sandbox::new();
    let object = |class: &str, x: u32| json!({"id": x, "type": class, "x": x, "y": 5, "point": true});
    let wall = json!({"id": 1, "type": "wall", "x": 40, "y": 0, "width": 10, "height": 10});
    let layer = json!({"type": "objectgroup", "name": "things",
        "objects": [object("start", 5), object("goal", 95), wall]});
    sandbox.write(
        "map.tmj",
        json!({"type": "map", "orientation": "orthogonal", "width": 10, "height": 1,
            "tilewidth": 10, "tileheight": 10, "layers": [layer], "tilesets": []}),
    );
    for level in ["map.tmj", "example:from-behind"] {
        assert_says(&sandbox.run(&format!("solve {level} --certificate proof.json")), 1, "Impossible");
        assert_says(&sandbox.run(&format!("verify {level} proof.json")), 0, "Valid");
    }
}

#[test]
fn another_verdict_writes_nothing_and_says_so() {
    let sandbox = with_a_proof();
    let run = sandbox.run("solve solved.json --certificate new.json");
    assert_says(&run, 0, "new.json: no certificate is written, because the level has a plan\n");
    let run = sandbox.run("solve unknown.json --budget 0 --certificate new.json");
    assert_says(&run, 3, "no certificate is written, because the level is not proved impossible\n");
    assert!(!sandbox.path().join("new.json").exists());

    let earlier = sandbox.read("proof.json");
    assert_says(&sandbox.run("solve solved.json --certificate proof.json"), 0, "is not from this run");
    assert_eq!(sandbox.read("proof.json"), earlier);
}

#[test]
fn a_certificate_replaces_only_an_earlier_certificate() {
    let sandbox = with_a_proof();
    assert_says(&sandbox.run("solve impossible.json --certificate proof.json"), 1, "Impossible");
    assert_says(&sandbox.run("verify impossible.json proof.json"), 0, "Valid");

    sandbox.write("reformatted.json", sandbox.read("proof.json").replace(",\"", ",\n\""));
    for (flags, refusal) in [
        ("solved.json", "it already exists"),
        ("reformatted.json", "it already exists"),
        ("brief.json --force", "the command reads this file"),
        ("both --svg both", "two of the command's outputs"),
        ("missing/proof.json", "cannot write it"),
        ("new.json impossible.json", "--certificate is for one level"),
    ] {
        let run = sandbox.run(&format!("solve brief.json --certificate {flags}"));
        assert_says(&run, 2, refusal);
        assert_eq!(run.out, "", "it is refused before the work");
    }
    assert_says(&sandbox.run("solve brief.json --certificate solved.json --force"), 1, "Impossible");
    assert_says(&sandbox.run("verify brief.json solved.json"), 0, "Valid");
}

#[test]
fn verify_takes_the_margin_from_its_flags_and_not_from_the_certificate() {
    let sandbox = Sandbox::new();
    assert_says(
        &sandbox.run("solve solved.json --min-margin 0.75 --certificate proof.json"),
        1,
        "Impossible",
    );
    let run = sandbox.run("verify solved.json proof.json");
    assert_says(&run, 1, "help: it was made with --min-margin 0.75, so verify it with the same");
    let run = sandbox.run("verify solved.json proof.json --min-margin 0.75");
    assert_says(&run, 0, "the level has no plan with --min-margin 0.75.");
    assert_says(&sandbox.run("verify solved.json proof.json --min-margin 0.4"), 1, "Invalid");
    assert_says(&sandbox.run("verify solved.json proof.json --clearance 3"), 2, "ask for less clearance");
}

#[test]
fn verify_holds_a_plan_to_the_margin_and_the_clearance_too() {
    let sandbox = Sandbox::new();
    let flags = "--min-margin 0.2 --clearance 0.1";
    sandbox.write("plan.json", sandbox.run(&format!("solve solved.json --json {flags}")).out);
    assert_says(
        &sandbox.run(&format!("verify solved.json plan.json {flags}")),
        0,
        &format!("Valid with {flags}:"),
    );
    for flags in ["--min-margin 0.75", "--clearance 0.9"] {
        assert_says(&sandbox.run(&format!("verify solved.json plan.json {flags}")), 1, "Invalid with");
    }
}

#[test]
fn a_malformed_or_newer_certificate_is_bad_input() {
    let sandbox = with_a_proof();
    let proof = sandbox.read("proof.json");
    sandbox.write("cut.json", &proof[..proof.len() / 2]);
    sandbox.write("newer.json", proof.replacen(":1,", ":2,", 1));
    assert_says(&sandbox.run("verify brief.json cut.json"), 2, "it is cut short");
    assert_says(&sandbox.run("verify brief.json newer.json"), 2, "upgrade ghostrun");
    assert_eq!(sandbox.run("verify brief.json newer.json --json").json()["file"], "newer.json");
}

#[test]
fn a_certificate_may_be_larger_than_a_level_and_is_never_taken_for_one() {
    let sandbox = with_a_proof();
    sandbox.write("levels/large.json", sandbox.read("proof.json") + &" ".repeat(17 << 20));
    assert_says(&sandbox.run("verify brief.json levels/large.json"), 0, "Valid");
    for line in ["verify proof.json brief.json", "solve levels/large.json"] {
        assert_says(&sandbox.run(line), 2, "this is a certificate, not a level");
    }
    sandbox.write("levels/small.json", sandbox.read("proof.json"));
    sandbox.write("levels/solved.json", sandbox.read("solved.json"));
    assert_eq!(sandbox.run("check levels").code, 0);
}
