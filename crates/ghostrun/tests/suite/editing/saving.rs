//! Saving, unsaved work, and following a file on disk.

use std::fs;

use ghostrun::Level;
use serde_json::{Value, json};

use super::Server;
use crate::import::damage::samples;
use crate::support::desk::Desk;
use crate::support::room_json;

const MAP: &str = include_str!("../../../../../examples/tiled/gatehouse.tmx");
const BY_HAND: &str = r#"// The east wing.
{
  "goal": {"at": [19, 1]}, // By the stairs.
  "bounds": [0, 0, 20.0, 1e1],
  "meta": {"zone": "east", "10": 1, "2": 12345678901234567890},
  "player": {"start": [1, 1]},
  "guards": [
    {"id": "a", "at": [5, 8], "fov": 60, "range": 2}, // He sleeps.
    /* She does not. */
    {"id": "b", "at": [9, 8], "fov": 60, "range": 2},
  ],
}
"#;

/// A server on `level.json`, and what it says of that file.
fn opened(text: &str) -> (Desk, Server, Value) {
    let desk = Desk::new();
    desk.write("level.json", text);
    let server = Server::start(&desk, "level.json");
    let news = server.subject()["news"].take();
    (desk, server, news)
}

#[test]
fn saving_changes_only_what_was_edited() {
    for text in [BY_HAND.to_owned(), format!("\u{feff}{}", BY_HAND.replace('\n', "\r\n"))] {
        let (desk, server, mut news) = opened(&text);
        // As it comes back from a browser.
        news["level"]["meta"] = json!({"2": 12345678901234567000.0, "10": 1, "zone": "east"});
        news["level"]["guards"][1]["at"][0] = json!(9.5);
        assert!(server.ask("save", news)["stamp"].is_string());
        assert_eq!(desk.read("level.json"), text.replace("[9, 8]", "[9.5, 8]"));
    }
}

#[test]
fn a_comment_is_dropped_only_once_that_is_agreed() {
    let (desk, server, mut news) = opened(BY_HAND);
    news["level"]["guards"].as_array_mut().unwrap().remove(0);
    let drops = server.ask("save", news.clone())["drops"].take();
    assert_eq!((&drops, &desk.read("level.json")[..]), (&json!(["// He sleeps."]), BY_HAND));
    news["may_drop"] = drops;
    assert!(server.ask("save", news)["stamp"].is_string());
    let text = desk.read("level.json");
    assert!(text.contains("/* She does not. */\n    {\"id\": \"b\"") && !text.contains("sleeps"), "{text}");
}

#[test]
fn any_run_of_edits_reads_back_as_it_was_saved() {
    let (desk, server, mut news) = opened(BY_HAND);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let level = &mut news["level"];
        let list = level.as_object_mut().unwrap().entry(["guards", "walls"][random.usize(..2)]);
        let list = list.or_insert(json!([])).as_array_mut().unwrap();
        let (index, x) = (random.usize(..=list.len()), random.i32(..) % 9);
        let thing = [json!({"id": format!("// {x}"), "at": [x, 1]}), json!({"rect": [x, 0, 9, 9]}), json!(x)];
        match random.u8(..5) {
            0 if index < list.len() => drop(list.remove(index)),
            1 if list.get(index).is_some_and(Value::is_object) => {
                list[index][x.to_string()] = json!([{"wait": x}])
            }
            2 => random.shuffle(list),
            3 => list.truncate(6),
            _ => list.insert(index, thing[random.usize(..3)].clone()),
        }
        news["may_drop"] = server.ask("save", news.clone())["drops"].take();
        if news["may_drop"].is_array() {
            server.ask("save", news.clone());
        }
        let read = server.ask("file", json!({}));
        assert_eq!(read["level"], news["level"], "{}", desk.read("level.json"));
        news = read;
    }
    let text = desk.read("level.json");
    assert!(text.starts_with(&BY_HAND[..BY_HAND.find("  \"guards\"").unwrap()]), "{text}");
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten_unasked() {
    let (desk, server, mut news) = opened(BY_HAND);
    let theirs = BY_HAND.replace("[5, 8]", "[6, 8]");
    desk.write("level.json", &theirs);
    news["stamp"] = server.ask("save", news.clone())["conflict"].take();
    assert_eq!(desk.read("level.json"), theirs);
    server.ask("save", news);
    assert_eq!(desk.read("level.json"), BY_HAND);
}

#[test]
fn a_file_that_is_broken_or_gone_keeps_its_last_level_and_its_comments() {
    let (desk, server, news) = opened(BY_HAND);
    desk.write("level.json", &BY_HAND[..99]);
    let broken = server.subject()["news"].take();
    assert!(broken["failure"].is_object() && broken["level"] == news["level"]);
    assert!(server.ask("save", news.clone())["conflict"].is_string());

    fs::remove_file(desk.0.path().join("level.json")).unwrap();
    assert_eq!(server.subject()["news"]["level"], news["level"]);
    server.ask("save", news);
    assert_eq!(desk.read("level.json"), BY_HAND);
}

#[test]
fn a_new_file_is_made_by_the_first_save_and_no_other_file_is_touched() {
    let desk = Desk::new();
    let (server, other) = (Server::start(&desk, "new.json"), desk.read("solved.json"));
    let count = || fs::read_dir(desk.0.path()).unwrap().count();
    let (before, stamp) = (count(), server.subject()["news"]["stamp"].take());
    server.ask("save", json!({"level": room_json(json!({})), "stamp": stamp, "path": "solved.json"}));
    assert_eq!((count(), desk.read("solved.json")), (before + 1, other));
    assert_eq!(desk.run("solve new.json").code, 0);
    assert_eq!(server.post("example", json!({"name": "../solved.json"})).status, 400);
}

#[test]
fn an_invalid_level_opens_and_saves() {
    let (desk, server, mut news) = opened(&BY_HAND.replace("\"fov\": 60", "\"fov\": -1"));
    assert_eq!(server.ask("answers", news.clone())["element"], "guards[0].fov");
    news["level"]["guards"][0]["fov"] = json!(60);
    server.ask("save", news);
    assert_eq!(
        Level::from_json(desk.read("level.json")).err().map(|it| it.to_string().contains("guards[1]")),
        Some(true)
    );
}

#[test]
fn unsaved_work_outlives_the_server_and_belongs_to_its_file() {
    let (desk, server, _) = opened(BY_HAND);
    let draft = json!({"level": {"bounds": "half typed"}, "stamp": "s", "at": 1});
    for tab in ["first", "second"] {
        server.ask("drafts", json!({"drafts": {tab: draft}}));
    }
    drop(server);
    assert_eq!(Server::start(&desk, "solved.json").subject()["drafts"], json!({}));
    let server = Server::start(&desk, "./level.json");
    server.ask("drafts", json!({"drafts": {"first": null}}));
    assert_eq!(server.subject()["drafts"], json!({"second": draft}));
    assert_eq!(desk.read("level.json"), BY_HAND);
}

#[test]
fn an_editors_file_is_followed_and_never_written() {
    let desk = Desk::new();
    desk.write("map.tmx", MAP);
    let server = Server::start(&desk, "map.tmx");
    let first = server.ask("file", json!({}));
    assert_eq!(server.ask("file", first.clone()), json!({"stamp": first["stamp"]}));
    assert_eq!(server.post("save", first.clone()).status, 400);
    assert_eq!(desk.read("map.tmx"), MAP);

    desk.write("map.tmx", &MAP[..MAP.len() / 2]);
    let half = server.ask("file", first.clone());
    assert!(half["failure"]["error"].is_string());
    assert_eq!(half["level"], first["level"]);

    desk.write("map.tmx", MAP.replace("type=\"float\" value=\"1\"", "type=\"float\" value=\"1.5\""));
    let whole = server.ask("file", half);
    assert_eq!((&whole["failure"], &whole["level"]["rules"]["takedown_radius"]), (&Value::Null, &json!(1.5)));
}

#[test]
fn the_mapping_is_followed_too() {
    let desk = Desk::new();
    desk.write("map.tmx", MAP);
    desk.write("settings/names.toml", "version = 1\n");
    let server = Server::start(&desk, "map.tmx --mapping settings/names.toml");
    let first = server.ask("file", json!({}));
    desk.write("settings/names.toml", "version = 1\n[");
    let broken = server.ask("file", first);
    assert!(broken["failure"].to_string().contains("names.toml"), "{}", broken["failure"]);
    desk.write("settings/names.toml", "version = 1\n\n\n\n");
    assert!(server.ask("file", broken)["failure"].is_null());
}

#[test]
fn every_editors_file_is_followed() {
    for files in samples() {
        let (desk, (name, text)) = (Desk::new(), &files[0]);
        files.iter().for_each(|(name, text)| desk.write(name, text));
        let server = Server::start(&desk, name);
        let first = server.subject()["news"].take();
        desk.write(name, &text[..9]);
        let cut = server.ask("file", first.clone());
        assert!(cut["failure"].is_object() && cut["level"].is_object(), "{name}");
        desk.write(name, text);
        let whole = server.ask("file", cut);
        assert_eq!((&whole["failure"], &whole["level"]), (&Value::Null, &first["level"]), "{name}");
    }
}
