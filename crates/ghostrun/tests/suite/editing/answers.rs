//! Tests of the results that the editor's server computes for the page.

use std::io::Write;
use std::time::Duration;

use ghostrun::{Level, Plan};
use ghostrun_test_support::{assert_sound, chain, example, gate, plug, room, room_json, undecidable};
use serde_json::{Value, json};

use super::{READ_TIMEOUT, Reply, Server};
use crate::sandbox::Sandbox;

/// The body of a request about the test room with these `changes`.
fn asking(changes: Value) -> Value {
    json!({"level": room_json(changes)})
}

#[test]
fn answers_come_the_quickest_first_and_agree_with_the_commands() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let lines = Vec::from_iter(server.post("answers", asking(gate(7.0))));
    let mut keys =
        Vec::from_iter(lines.iter().map(|line| &line.as_object().unwrap().keys().next().unwrap()[..]));
    keys.dedup();
    assert_eq!(keys, ["scene", "outcome", "warnings", "analysis"]);
    assert_eq!(lines[1]["outcome"]["course"]["plan"], sandbox.run("solve solved.json --json").json()["plan"]);
    let (last, expected) = (lines.last().unwrap(), sandbox.run("analyze solved.json --json").json());
    assert_eq!(last["is_whole"], true);
    for key in ["verdict", "margin", "fastest", "difficulty"] {
        assert_eq!(last["analysis"][key], expected[key], "{key}");
    }
}

#[test]
fn an_impossible_level_names_its_blockers() {
    let server = Server::start(&Sandbox::new(), "");
    let mut reply = server.post("answers", asking(plug(None)));
    assert_eq!(reply.next_with("outcome")["verdict"], "impossible");
    assert_eq!(reply.next_with("causes")["blockers"], json!(["plug"]));
}

#[test]
fn an_undecided_level_says_where_it_is_stuck_before_any_verdict() {
    let server = Server::start(&Sandbox::new(), "");
    let mut lines =
        server.post("answers", asking(undecidable())).take_while(|line| line["outcome"].is_null());
    let line = lines.find(|line| line["stuck"]["guards"] == json!(["camera"])).unwrap();
    assert_eq!(line["stuck"]["story"]["lines"][0]["class"], "route");
}

#[test]
fn a_failed_check_names_its_element() {
    let server = Server::start(&Sandbox::new(), "");
    let idler = json!({"id": "idler", "at": [10, 9], "facing": 90, "fov": 20, "range": 0.5});
    let level = json!({"guards": [idler], "intent": {"required_takedowns": ["idler"]}});
    let checks = server.post("answers", asking(level)).next_with("checks");
    let failed = checks.as_array().unwrap().iter().filter(|check| check["status"] == "failed");
    assert_eq!(Vec::from_iter(failed.map(|check| &check["element"])), ["guards[0]"]);
}

#[test]
fn work_waits_its_turn_and_hanging_up_cancels_it() {
    let server = Server::start(&Sandbox::new(), "");
    let mut busy = Vec::from_iter((0..4).map(|_| server.post("answers", asking(undecidable()))));
    let (mut fifth, body) = (server.connect(), asking(json!({})).to_string());
    let head =
        format!("POST /api/answers HTTP/1.1\r\n{}Content-Length: {}\r\n", server.credentials(), body.len());
    write!(fifth, "{head}\r\n{body}").unwrap();
    fifth.set_read_timeout(Some(Duration::from_millis(300))).unwrap();
    assert!(fifth.peek(&mut [0]).is_err(), "a fifth search began");
    assert!(server.subject().is_object(), "what is quick does not wait");

    busy.pop();
    fifth.set_read_timeout(Some(READ_TIMEOUT)).unwrap();
    assert_eq!(Reply::from(fifth).next_with("outcome")["verdict"], "solved");
    // The others began earlier, so the place was not freed by a search that ran out of time.
    let first = busy.remove(0).body;
    first.get_ref().set_nonblocking(true).unwrap();
    let mut rest = Vec::new();
    let _ = std::io::Read::read_to_end(&mut { first }, &mut rest);
    assert!(!String::from_utf8_lossy(&rest).contains("outcome"));
}

#[test]
fn the_solver_and_the_objective_can_be_chosen() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    for (key, word) in [("solver", "rrt-bias"), ("objective", "fastest")] {
        let outcome =
            server.post("answers", json!({"level": room_json(gate(7.0)), key: word})).next_with("outcome");
        assert_eq!(
            outcome["course"]["plan"],
            sandbox.run(&format!("solve solved.json --json --{key} {word}")).json()["plan"]
        );
    }
}

#[test]
fn trees_grow_to_sound_plans_and_learn_where_bodies_can_lie() {
    let server = Server::start(&Sandbox::new(), "");
    let mut def = json!(example("three-guards"));
    def["rules"]["bodies"] = json!("anywhere");
    let level = Level::from_json(def.to_string()).unwrap();
    let trees = Vec::from_iter(server.post("trees", json!({"level": def, "seed": 0})));
    assert!(trees.iter().all(|tree| tree["branches"][0][0] == def["player"]["start"]));
    assert_ne!(trees.last().unwrap()["safe"], json!([]));
    for plan in trees.iter().map(|entry| &entry["plan"]).filter(|entry| entry.is_object()) {
        assert_sound(&level, &Plan::from_json(plan.to_string()).unwrap());
    }
    assert_eq!(
        server.post("trees", json!({"level": room(chain()).def(), "seed": 0, "solver": "auto"})).status,
        400
    );
}

#[test]
fn a_character_bends_a_path() {
    let server = Server::start(&Sandbox::new(), "");
    let level = room_json(json!({"player": {"start": [1, 5]}, "goal": {"at": [19, 5]}}));
    let ways = server
        .ask("social", json!({"level": level, "characters": [{"at": [10, 4], "facing": 90, "role": "spy"}]}));
    let stray = |way: &Value| {
        way.as_array().unwrap().iter().any(|point| (point[1].as_f64().unwrap() - 5.0).abs() > 1.0)
    };
    assert_eq!([stray(&ways["plain"]), stray(&ways["path"])], [false, true]);
}

#[test]
fn a_generated_level_is_the_commands() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let made = server.ask("generate", json!({"rooms": 5, "locked_doors": 0, "difficulty": 0.3, "seed": 4}));
    sandbox.run("generate --rooms 5 --difficulty 0.3 --seed 4 --out made.json");
    let mut written = json!(Level::from_json(sandbox.read("made.json")).unwrap().def());
    written["meta"].as_object_mut().unwrap().remove("fingerprint");
    assert_eq!(made["level"], written);
}
