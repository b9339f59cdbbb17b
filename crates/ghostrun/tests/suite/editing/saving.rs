//! Tests of how the editor's server saves a level, and how it follows changes to the file on disk.

use std::fs;

use ghostrun_test_support::room_json;
use serde_json::{Value, json};

use super::Server;
use crate::import::support::sample_projects;
use crate::sandbox::Sandbox;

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

/// Starts a server on a `level.json` with this `text`. The last value is the server's first report on that file.
fn opened(text: &str) -> (Sandbox, Server, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("level.json", text);
    let server = Server::start(&sandbox, "level.json");
    let news = server.subject()["news"].take();
    (sandbox, server, news)
}

#[test]
fn a_save_keeps_the_encoding_and_the_line_endings() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let (sandbox, server, _) = opened(BY_HAND);
    let (path, plain) = (sandbox.path().join("level.json"), BY_HAND.replace("east", "\u{f6}st \u{1f5dd}"));
    let texts =
        [plain.replace('\n', "\r\n"), plain.replacen('\n', "\r\n", 3), plain.replace('\n', "\r"), plain];
    for text in texts.iter().flat_map(|unmarked| [unmarked.clone(), format!("\u{feff}{unmarked}")]) {
        // UTF-16 is read only with a byte-order mark.
        for encode in &encodings[..if text.starts_with('\u{feff}') { 3 } else { 1 }] {
            fs::write(&path, encode(&text)).unwrap();
            let mut news = server.ask("file", json!({}));
            news["text"] = news["text"].as_str().unwrap().replace("[9, 8]", "[9.5, 8]").into();
            assert!(server.ask("save", news)["stamp"].is_string());
            assert_eq!(fs::read(&path).unwrap(), encode(&text.replace("[9, 8]", "[9.5, 8]")), "{text:?}");
        }
    }
}

#[test]
fn a_new_line_ends_as_the_others_do() {
    let (sandbox, server, mut news) = opened(&BY_HAND.replace('\n', "\r\n"));
    news["text"] = format!("{}// More.\n", news["text"].as_str().unwrap()).into();
    server.ask("save", news);
    assert_eq!(sandbox.read("level.json"), format!("{BY_HAND}// More.\n").replace('\n', "\r\n"));
}

#[test]
fn what_could_not_be_opened_again_is_not_saved() {
    let (sandbox, server, news) = opened(BY_HAND);
    let deep = format!(r#"{{"meta": {}{}}}"#, "[".repeat(200), "]".repeat(200));
    for text in ["", "[]", &BY_HAND[..99], r#"{"name": 1, "name": 2}"#, &deep] {
        assert_eq!(server.post("save", json!({"text": text, "stamp": news["stamp"]})).status, 400, "{text}");
    }
    assert_eq!(sandbox.read("level.json"), BY_HAND);
}

#[test]
fn a_read_only_file_is_left_as_it_is() {
    let (sandbox, server, news) = opened(BY_HAND);
    let path = sandbox.path().join("level.json");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
    let answer = server.ask("save", json!({"text": "{}", "stamp": news["stamp"]}));
    assert_eq!(
        (&answer["error"], &sandbox.read("level.json")[..]),
        (&json!("the file is read-only"), BY_HAND)
    );
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_outlast_a_save() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    sandbox.write("levels/real.json", BY_HAND);
    let [real, link] = ["levels/real.json", "link.json"].map(|name| sandbox.path().join(name));
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink("levels/real.json", &link).unwrap();
    let server = Server::start(&sandbox, "link.json");
    server.ask("save", json!({"text": "{}", "stamp": server.subject()["news"]["stamp"]}));
    assert!(link.is_symlink() && sandbox.read("levels/real.json") == "{}");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

/// Two pages save, look, and meet outside changes and restarts. The model is the text that each of them last saw.
#[test]
fn a_save_replaces_only_the_version_that_its_page_has_seen() {
    let (sandbox, mut server, news) = opened(BY_HAND);
    let (mut rng, mut on_disk) = (fastrand::Rng::with_seed(1), BY_HAND.to_owned());
    let mut pages = [(); 2].map(|()| (news["stamp"].clone(), on_disk.clone()));
    for step in 0..300 {
        // There are few versions, so that the file often comes back to one that a page has seen.
        let version = BY_HAND.replace("[9, 8]", &format!("[{}, 8]", rng.u8(..4)));
        let (stamp, seen) = &mut pages[rng.usize(..2)];
        match rng.u8(..10) {
            0 | 1 => {
                on_disk = [&version, &version, &version[..99], ""][rng.usize(..4)].into();
                sandbox.write("level.json", &on_disk);
            }
            2 | 3 => (*stamp, *seen) = (server.ask("file", json!({}))["stamp"].take(), on_disk.clone()),
            4 if on_disk.len() != 99 => server = Server::start(&sandbox, "level.json"),
            _ => {
                let mut answer = server.ask("save", json!({"text": version, "stamp": stamp}));
                let is_safe = *seen == on_disk || on_disk.is_empty();
                assert_eq!(answer["conflict"].is_null(), is_safe, "step {step}");
                if is_safe {
                    (*stamp, *seen, on_disk) = (answer["stamp"].take(), version.clone(), version);
                }
            }
        }
        assert_eq!(sandbox.read("level.json"), on_disk, "step {step}");
    }
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten_unasked() {
    let (sandbox, server, mut news) = opened(BY_HAND);
    let theirs = BY_HAND.replace("[5, 8]", "[6, 8]");
    sandbox.write("level.json", &theirs);
    news["stamp"] = server.ask("save", news.clone())["conflict"].take();
    assert_eq!(sandbox.read("level.json"), theirs);
    server.ask("save", news);
    assert_eq!(sandbox.read("level.json"), BY_HAND);
}

#[test]
fn a_file_that_is_broken_or_gone_keeps_its_last_level_and_its_comments() {
    let (sandbox, server, news) = opened(BY_HAND);
    sandbox.write("level.json", &BY_HAND[..99]);
    let broken = server.subject()["news"].take();
    assert!(broken["failure"].is_object() && broken["text"] == BY_HAND);
    assert!(server.ask("save", news.clone())["conflict"].is_string());

    fs::remove_file(sandbox.path().join("level.json")).unwrap();
    assert_eq!(server.subject()["news"]["text"], BY_HAND);
    server.ask("save", news);
    assert_eq!(sandbox.read("level.json"), BY_HAND);
}

#[test]
fn a_new_file_is_made_by_the_first_save_and_no_other_file_is_touched() {
    let sandbox = Sandbox::new();
    let (server, other) = (Server::start(&sandbox, "new.json"), sandbox.read("solved.json"));
    let count = || fs::read_dir(sandbox.path()).unwrap().count();
    let (before, stamp) = (count(), server.subject()["news"]["stamp"].take());
    server.ask(
        "save",
        json!({"text": room_json(json!({})).to_string(), "stamp": stamp, "path": "solved.json"}),
    );
    assert_eq!((count(), sandbox.read("solved.json")), (before + 1, other));
    assert_eq!(sandbox.run("solve new.json").code, 0);
    assert_eq!(server.post("example", json!({"name": "../solved.json"})).status, 400);
}

#[test]
fn an_invalid_level_opens_and_saves() {
    let invalid = BY_HAND.replace("\"fov\": 60", "\"fov\": -1");
    let (sandbox, server, mut news) = opened(&invalid);
    assert_eq!(news["text"], invalid);
    let half_mended = invalid.replacen("-1", "60", 1);
    news["text"] = json!(half_mended);
    server.ask("save", news);
    assert_eq!(sandbox.read("level.json"), half_mended);
}

#[test]
fn an_editors_file_is_followed_and_never_written() {
    let sandbox = Sandbox::new();
    sandbox.write("map.tmx", MAP);
    let server = Server::start(&sandbox, "map.tmx");
    let first = server.ask("file", json!({}));
    assert_eq!(server.ask("file", first.clone()), json!({"stamp": first["stamp"]}));
    assert_eq!(server.post("save", first.clone()).status, 400);
    assert_eq!(sandbox.read("map.tmx"), MAP);

    sandbox.write("map.tmx", &MAP[..MAP.len() / 2]);
    let half = server.ask("file", first.clone());
    assert!(half["failure"]["error"].is_string());
    assert_eq!(half["text"], first["text"]);

    sandbox.write("map.tmx", MAP.replace("type=\"float\" value=\"1\"", "type=\"float\" value=\"1.5\""));
    let whole = server.ask("file", half);
    let level = serde_json::from_str::<Value>(whole["text"].as_str().unwrap()).unwrap();
    assert_eq!((&whole["failure"], &level["rules"]["takedown_radius"]), (&Value::Null, &json!(1.5)));
}

#[test]
fn the_mapping_is_followed_too() {
    let sandbox = Sandbox::new();
    sandbox.write("map.tmx", MAP);
    sandbox.write("settings/names.toml", "version = 1\n");
    let server = Server::start(&sandbox, "map.tmx --mapping settings/names.toml");
    let first = server.ask("file", json!({}));
    sandbox.write("settings/names.toml", "version = 1\n[");
    let broken = server.ask("file", first);
    assert!(broken["failure"].to_string().contains("names.toml"), "{}", broken["failure"]);
    sandbox.write("settings/names.toml", "version = 1\n\n\n\n");
    assert!(server.ask("file", broken)["failure"].is_null());
}

#[test]
fn every_editors_file_is_followed() {
    for files in sample_projects() {
        let (sandbox, (name, text)) = (Sandbox::new(), &files[0]);
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        let server = Server::start(&sandbox, name);
        let first = server.subject()["news"].take();
        sandbox.write(name, &text[..9]);
        let cut = server.ask("file", first.clone());
        assert!(cut["failure"].is_object() && cut["text"].is_string(), "{name}");
        sandbox.write(name, text);
        let whole = server.ask("file", cut);
        assert_eq!((&whole["failure"], &whole["text"]), (&Value::Null, &first["text"]), "{name}");
    }
}
