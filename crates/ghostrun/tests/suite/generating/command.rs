//! Tests of `ghostrun generate`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::sandbox::Sandbox;

const SMALL: &str = "generate --budget 900 --rooms 3";

#[test]
fn it_writes_a_level_in_the_core_rules_with_its_plan_and_a_picture() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&format!("{SMALL} --difficulty 0.3 --seed 4 --out new.json --svg new.svg"));
    assert_eq!(run.code, 0, "{}", run.err);
    assert!(run.out.starts_with("Beatable in") && run.out.contains("new.plan.json"), "{}", run.out);
    assert_eq!(sandbox.run("verify new.json new.plan.json").code, 0);
    assert!(sandbox.read("new.svg").contains("Route"));
    let level: Value = serde_json::from_str(&sandbox.read("new.json")).unwrap();
    assert_eq!(level["meta"]["rooms"].as_array().unwrap().len(), 3);
    let core = [
        "version",
        "name",
        "bounds",
        "player",
        "goal",
        "walls",
        "fences",
        "cover",
        "hiding_spots",
        "guards",
        "rules",
        "meta",
    ];
    assert_eq!(level.as_object().unwrap().keys().find(|key| !core.contains(&key.as_str())), None);

    assert_eq!(sandbox.run(&format!("{SMALL} --difficulty 0.3 --seed 4")).out, sandbox.read("new.json"));
    let json = sandbox.run(&format!("{SMALL} --difficulty 0.3 --seed 4 --json")).json();
    assert_eq!((&json["met"], &json["level"]), (&Value::Bool(true), &level));
}

#[test]
fn a_batch_is_the_same_on_any_number_of_threads_and_has_a_sheet() {
    let sandbox = Sandbox::new();
    for threads in [1, 3] {
        assert_eq!(
            sandbox.run(&format!("{SMALL} --count 3 --seed 7 --threads {threads} --out on{threads}")).code,
            0
        );
    }
    let files = ["seed-7.json", "seed-8.json", "seed-9.json", "seed-9.plan.json", "sheet.svg"];
    let [one, three] = [1, 3].map(|threads| files.map(|file| sandbox.read(&format!("on{threads}/{file}"))));
    assert_eq!(one, three);
    assert_eq!(BTreeSet::from_iter(&one).len(), files.len());
    assert!(one[4].contains("seed 9"));
    assert_eq!(sandbox.run(&format!("{SMALL} --seed 8")).out, one[1]);
}

#[test]
fn a_campaign_is_written_stage_by_stage() {
    let sandbox = Sandbox::new();
    let stages = sandbox.run(&format!("{SMALL} --campaign 2 --out quest --json")).json();
    assert!(stages[0]["difficulty"].as_f64() < stages[1]["difficulty"].as_f64());
    assert_eq!(sandbox.run("verify quest/stage-2.json quest/stage-2.plan.json").code, 0);
}

#[test]
fn a_tiled_map_imports_back_as_the_same_level() {
    fn without_notes(value: &mut Value) {
        if let Some(entries) = value.as_object_mut() {
            entries.retain(|key, _| key != "meta" && key != "name");
            entries.values_mut().for_each(without_notes);
        }
        value.as_array_mut().into_iter().flatten().for_each(without_notes);
    }
    let sandbox = Sandbox::new();
    for (name, flags) in
        [("plain", "--difficulty 0.6"), ("locked", "--layout prefabs --locked-doors 1 --required-loot 1")]
    {
        let run = sandbox.run(&format!("{SMALL} {flags} --out {name}.tmx"));
        assert_eq!(run.code, 0, "{}", run.err);
        assert_eq!(sandbox.run(&format!("verify {name}.tmx {name}.plan.json")).code, 0);
        assert_eq!(sandbox.run(&format!("import {name}.tmx --out {name}.json")).code, 0);
        let mut imported: Value = serde_json::from_str(&sandbox.read(&format!("{name}.json"))).unwrap();
        let mut generated = sandbox.run(&format!("{SMALL} {flags}")).json();
        [&mut imported, &mut generated].into_iter().for_each(without_notes);
        assert_eq!(imported, generated);
    }
    sandbox.write("plain.tmx", sandbox.read("plain.tmx").replace("walls", "Walls"));
    assert_eq!(sandbox.run(&format!("{SMALL} --out plain.tmx")).code, 2, "the map has been drawn on since");
}

#[test]
fn a_miss_exits_with_3_and_bad_settings_with_2() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("generate --budget 900 --rooms 1 --difficulty 1 --out hard.json");
    assert!(run.code == 3 && run.out.starts_with("Missed: its difficulty is"), "{}", run.out);
    assert_eq!(sandbox.run("verify hard.json hard.plan.json").code, 0);
    let run = sandbox.run("generate --max-size 20,20 --out none.json");
    assert!(run.code == 2 && run.err.contains("holds at most 4 rooms"), "{}", run.err);
    assert!(!sandbox.path().join("none.json").exists());
}

#[test]
fn guards_are_added_to_a_copy_and_never_in_place() {
    let sandbox = Sandbox::new();
    sandbox.run("examples three-guards --out mine.json");
    let before = sandbox.read("mine.json");
    assert_eq!(sandbox.run("generate --add-to mine.json --out mine.json").code, 2);
    assert_eq!(sandbox.run("generate --add-to mine.json --out more.json --plan mine.json").code, 2);
    assert_eq!(
        sandbox.run("generate --budget 900 --add-to mine.json --difficulty 0.6 --out more.json").code,
        0
    );
    assert_eq!(sandbox.read("mine.json"), before);
    assert_eq!(sandbox.run("verify more.json more.plan.json").code, 0);
}
