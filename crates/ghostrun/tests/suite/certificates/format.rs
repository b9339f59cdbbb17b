//! Tests of the certificate's file, and of the checker's own reader of levels.

use ghostrun::{Certificate, Level, LevelDef};
use ghostrun_certificate::Conditions;
use ghostrun_test_support::{gate, room, room_json};
use serde_json::{Value, json};

use super::{certificate_of, check};

/// A certificate of format version 1, and its level. It must hold in every later release.
const VERSION_1: &str = include_str!("../../fixtures/certificate-v1.json");
const VERSION_1_LEVEL: &str = include_str!("../../fixtures/certificate-v1.level.json");

#[test]
fn a_certificate_of_version_1_still_holds() {
    let certificate = Certificate::from_json(VERSION_1).unwrap();
    assert_eq!(certificate.version(), 1);
    assert_eq!(check(&Level::from_json(VERSION_1_LEVEL).unwrap(), &certificate), Ok(()));
}

#[test]
fn the_certificate_in_the_manual_holds_for_the_level_in_the_manual() {
    let manual = include_str!("../../../../../docs/reference/certificates.md");
    let blocks = Vec::from_iter(manual.split("```json").skip(1).filter_map(|rest| rest.split("```").next()));
    let (level, certificate) =
        (Level::from_json(blocks[0]).unwrap(), Certificate::from_json(blocks[1]).unwrap());
    assert_eq!(check(&level, &certificate), Ok(()));
}

#[test]
fn a_certificate_is_read_in_any_layout_and_encoding() {
    let mut file: Value = serde_json::from_str(VERSION_1).unwrap();
    let version = file.as_object_mut().unwrap().shift_remove("certificate");
    file["certificate"] = json!(version);
    let marked = format!("\u{feff}{file:#}").replace('\n', "\r\n");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.into_bytes(), utf16] {
        assert!(Certificate::is_in(&bytes));
        assert_eq!(Certificate::from_json(bytes), Certificate::from_json(VERSION_1));
    }
}

#[test]
fn a_malformed_file_is_refused_with_its_fault() {
    for (text, problem) in [
        (&VERSION_1[..VERSION_1.len() / 2], "it is cut short"),
        (r#"{"lemmas": [], "certificate": 2}"#, "has version 2, and this ghostrun reads only version 1"),
        (r#"{"certificate": 0}"#, "this is not a certificate"),
        (r#"{"certificate": "1"}"#, "invalid type"),
        (r#"{"certificate": 1, "lemmas": []}"#, "unknown field `lemmas`"),
        (r#"{"certificate": 1, "clocks": [{"end": 1e999}]}"#, "number out of range"),
        ("{}", "this is not a certificate"),
        ("[1]", "this is not a certificate"),
    ] {
        let error = Certificate::from_json(text).unwrap_err();
        assert!(error.problem().contains(problem), "{error}");
    }
    let error = Certificate::from_json("{\"certificate\": 1,\n \"cuts\": 7}").unwrap_err();
    assert_eq!((error.line(), error.column()), (Some(2), Some(10)));
}

/// What the checker says of a level file that ghostrun's own reader has not seen.
fn check_unread(level: Value, certificate: &str) -> Result<(), String> {
    let conditions = Conditions { margin: 0.0, clearance: 0.0, router: &|_, _| None };
    ghostrun_certificate::check(level, conditions, &serde_json::from_str(certificate).unwrap())
}

#[test]
fn the_checker_refuses_a_level_with_a_key_that_it_does_not_know() {
    let certificate = certificate_of(&room(gate(5.5))).to_json();
    assert_eq!(check_unread(room_json(gate(5.5)), &certificate), Ok(()));
    for pointer in ["", "/player", "/walls/0", "/guards/0", "/guards/0/patrol/0"] {
        let mut level = room_json(gate(5.5));
        level.pointer_mut(pointer).unwrap()["teleports"] = json!(true);
        assert!(check_unread(level, &certificate).unwrap_err().contains("teleports"), "{pointer}");
    }
}

/// For each key and each named choice that the schema allows under `node`, the smallest JSON that has it.
fn probes(node: &Value, definitions: &Value) -> Vec<Value> {
    let inner = |node: &Value| probes(node, definitions);
    let Some(node) = node.as_object() else { return Vec::new() };
    let found = node.iter().flat_map(|(keyword, value)| match (keyword.as_str(), value) {
        ("$ref", Value::String(path)) => inner(&definitions[path.rsplit('/').next().unwrap()]),
        ("const", _) => vec![value.clone()],
        ("enum", Value::Array(choices)) => choices.clone(),
        ("oneOf" | "anyOf" | "allOf", Value::Array(choices)) => choices.iter().flat_map(inner).collect(),
        ("items", _) => inner(value).into_iter().map(|probe| json!([probe])).collect(),
        ("additionalProperties", _) => {
            inner(value).into_iter().map(|probe| json!({"an id": probe})).collect()
        }
        ("properties", Value::Object(keys)) => keys
            .iter()
            .flat_map(|(key, node)| {
                inner(node).into_iter().chain([Value::Null]).map(move |it| json!({key: it}))
            })
            .collect(),
        _ => Vec::new(),
    });
    found.collect()
}

#[test]
fn the_checker_knows_every_key_and_choice_of_the_level_format() {
    let is_unknown = |probe: &Value| {
        // The last key stops the checker once it has read the probe, which is no whole level.
        let mut level = probe.clone();
        level["the end"] = json!(0);
        let error = check_unread(level, r#"{"certificate": 1}"#).unwrap_err();
        error.contains("unknown") && !error.contains("`the end`")
    };
    assert!(is_unknown(&json!({"guards": [{"cones": [{"x_ray": null}]}]})));
    assert!(is_unknown(&json!({"rules": {"bodies": "eaten"}})));

    let schema: Value = serde_json::from_str(&LevelDef::json_schema()).unwrap();
    let mut probes = probes(&schema, &schema["$defs"]);
    assert!(probes.contains(&json!({"distractions": [{"responses": {"an id": [{"turn_time": null}]}}]})));
    assert!(probes.contains(&json!({"passages": [{"kind": "vent"}]})));
    probes.retain(is_unknown);
    assert!(probes.is_empty(), "teach ghostrun-certificate the rules of {}", json!(probes));
}
