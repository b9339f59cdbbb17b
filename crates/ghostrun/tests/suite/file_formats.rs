//! Tests of the level and plan formats: files as people save them, files that ghostrun writes, and the schema.

use ghostrun::{Level, LevelDef, Objective, Plan};
use ghostrun_test_support::{EXAMPLES, example, plan_for, random, room, room_json};
use serde_json::{Value, json};

const CLEAN: &str = r#"{
  "version": 1, "name": "Café // not a comment",
  "bounds": [0, 0, 20, 10], "player": {"start": [1, 1]}, "goal": {"at": [19, 9]},
  "walls": [{"rect": [8, 0, 9, 6]}, {"polygon": [[12, 4], [14, 4], [13, 6]]}],
  "guards": [{"id": "porter", "at": [16, 2], "fov": 70, "range": 6, "patrol": [{"move": [16, 8]}, {"move": [16, 2]}]}]
}"#;

/// A file of format version 1 with every key. It must open, whole, in every later release.
const EVERY_KEY: &str = include_str!("../fixtures/every-key-v1.json");
const EVERY_PLAN_KEY: &str = include_str!("../fixtures/every-key-v1.plan.json");

/// Encodes `text` as UTF-16. `unit` chooses the byte order.
fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_file_as_people_save_it_gives_the_same_plan() {
    let marked = format!("\u{feff}{CLEAN}");
    let commented = CLEAN.replace("{\n", "/* A\n level */ { // with notes\n");
    let texts = [
        marked.clone(),
        commented.replace('\n', "\r\n"),
        commented.replace('\n', "\r"),
        CLEAN.replace("]}", "],}").replace("6]]", "6],]"),
        CLEAN.replace("[[12, 4], [14, 4], [13, 6]]", "[[13, 6], [14, 4], [12, 4], [13, 6]]"),
        CLEAN.replace("[8, 0, 9, 6]", "[9, 6, 8, 0]"),
        CLEAN.replace("\"version\": 1", "\"version\": 1.0, \"rules\": null, \"meta\": {\"any\": [null]}"),
        CLEAN.replace("\"version\": 1,", "").replace("70", "7e1"),
    ];
    let encodings = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)];
    let clean = Level::from_json(CLEAN).unwrap();
    for bytes in texts.map(String::into_bytes).into_iter().chain(encodings) {
        let level = Level::from_json(&bytes).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(level.def().name, clean.def().name);
        assert_eq!(plan_for(&level, Objective::Any), plan_for(&clean, Objective::Any));
    }
}

#[test]
fn walls_may_overlap_touch_and_overhang() {
    let time = |walls: &[[f64; 4]]| {
        let walls: Vec<_> = walls.iter().map(|rect| json!({"rect": rect})).collect();
        plan_for(&room(json!({"walls": walls})), Objective::Fastest).duration()
    };
    let in_pieces =
        time(&[[9.0, -1e4, 11.0, 2.0], [9.0, 2.0, 10.0, 7.0], [10.0, 1.0, 11.0, 7.0], [9.5, 3.0, 10.5, 7.0]]);
    assert!((in_pieces - time(&[[9.0, 0.0, 11.0, 7.0]])).abs() < 0.01);
}

#[test]
fn version_1_files_open_whole() {
    let same = |written: String, original: &str| {
        assert_eq!(
            serde_json::from_str::<Value>(&written).unwrap(),
            serde_json::from_str::<Value>(original).unwrap()
        );
    };
    same(Level::from_json(EVERY_KEY).unwrap().def().to_json(), EVERY_KEY);
    same(Plan::from_json(EVERY_PLAN_KEY).unwrap().to_json(), EVERY_PLAN_KEY);
}

#[test]
fn what_is_written_reads_back_to_the_last_bit() {
    for level in (0..50).map(random::level) {
        assert_eq!(Level::from_json(level.def().to_json()).unwrap().def(), level.def());
    }
    let plan = plan_for(&Level::new(example("three-guards")).unwrap(), Objective::Any);
    assert_eq!(Plan::from_json(plan.to_json()), Ok(plan));
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    let published = include_str!("../../../../docs/level.schema.json").replace("\r\n", "\n");
    assert!(published == LevelDef::json_schema(), "run `cargo run -- schema > docs/level.schema.json`");
}

#[test]
fn the_schema_accepts_levels_and_refuses_mistakes() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler
        .add_resource("urn:ghostrun:level", serde_json::from_str(&LevelDef::json_schema()).unwrap())
        .unwrap();
    let schema = compiler.compile("urn:ghostrun:level", &mut schemas).unwrap();
    for text in EXAMPLES.map(|name| example(name).to_json()).into_iter().chain([EVERY_KEY.into()]) {
        assert!(schemas.validate(&serde_json::from_str(&text).unwrap(), schema).is_ok(), "{text}");
    }
    for mistake in [
        json!({"wals": []}),
        json!({"version": 2}),
        json!({"walls": [{}]}),
        json!({"player": {"start": [1, 1], "speed": 0}}),
        json!({"guards": [{"id": "a", "at": [5, 5], "fov": 90, "range": -1}]}),
        json!({"guards": [{"id": "a", "at": [5, 5], "fov": 90, "range": 1, "patrol": [{"wait": 1, "face": 0}]}]}),
    ] {
        assert!(schemas.validate(&room_json(mistake.clone()), schema).is_err(), "{mistake}");
    }
}

#[test]
fn the_level_in_the_manual_is_solved() {
    let manual = include_str!("../../../../docs/reference/level-format.md");
    let text = manual.split("```json").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    assert_eq!(
        plan_for(&Level::from_json(text).unwrap(), Objective::Any).takedowns().collect::<Vec<_>>(),
        ["sentry"]
    );
}

#[test]
fn every_claim_of_an_intent_is_read_and_written_back() {
    let text = include_str!("../fixtures/intent-v1.json");
    let written = Level::from_json(text).unwrap().def().to_json();
    assert_eq!(
        serde_json::from_str::<Value>(&written).unwrap(),
        serde_json::from_str::<Value>(text).unwrap()
    );
}
