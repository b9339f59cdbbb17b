//! Tests of how the editor's server stores unsaved work.

use serde_json::{Value, json};

use super::Server;
use crate::sandbox::Sandbox;

/// A draft that was made at the time `at`.
fn draft(at: u64) -> Value {
    json!({"at": at, "text": format!("{{\"name\": \"{at}\"}}"), "stamp": "s"})
}

/// Sends drafts to the server, and asserts that it accepts them.
fn keep(server: &Server, drafts: Value) {
    assert_eq!(server.post("drafts", json!({"drafts": drafts})).status, 200);
}

#[test]
fn unsaved_work_outlives_the_server_and_belongs_to_its_file() {
    let sandbox = Sandbox::new();
    let before = sandbox.read("solved.json");
    keep(&Server::start(&sandbox, "solved.json"), json!({"first": draft(1), "second": draft(2)}));
    assert_eq!(Server::start(&sandbox, "impossible.json").subject()["drafts"], json!({}));
    let found = Server::start(&sandbox, "./solved.json").subject()["drafts"].take();
    assert_eq!(
        (found, sandbox.read("solved.json")),
        (json!({"first": draft(1), "second": draft(2)}), before)
    );
}

#[test]
fn the_latest_record_wins_in_whatever_order_they_come() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let server = Server::start(&sandbox, "solved.json");
    // A tab's records, in the order in which it makes them.
    let history = [draft(1), json!({"at": 1}), draft(2), draft(3), json!({"at": 3})];
    for tab in (0..10).map(|number| number.to_string()) {
        let mut latest = 0;
        for index in (0..6).map(|_| rng.usize(..history.len())) {
            latest = latest.max(index);
            keep(&server, json!({&tab: history[index]}));
            assert_eq!(server.subject()["drafts"][&tab], history[latest]);
        }
    }
}

#[test]
fn old_tombstones_are_forgotten_but_no_draft_is() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "solved.json");
    keep(&server, json!({"oldest": draft(0)}));
    keep(&server, Value::from_iter((1..=1200).map(|at| (at.to_string(), json!({"at": at})))));
    let found = server.subject()["drafts"].take();
    assert_eq!((found.as_object().unwrap().len(), &found["oldest"]), (1001, &draft(0)));
    assert!(found["200"].is_null() && found["201"].is_object());
}

#[test]
fn a_draft_that_holds_a_level_and_no_text_is_still_given() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "solved.json");
    let drafts = json!({"tab": {"level": {"bounds": "half typed"}, "stamp": "s", "at": 1}});
    let name = format!("state/ghostrun/drafts/{}.json", server.subject()["key"].as_str().unwrap());
    sandbox.write(&name, json!({"version": 1, "drafts": drafts}));
    assert_eq!(server.subject()["drafts"], drafts);
}
