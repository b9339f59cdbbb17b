//! Fuzzes the readers of levels and plans. The input's first file is a level, and its second is a plan.
//!
//! Whatever is read must survive being written and read again. A level with a plan is then verified,
//! described and drawn. A level with no plan is used as a prefab for the generator.

#![no_main]

use ghostrun::{Dungeon, Layout, Level, Plan, describe, draw_svg, lay_out, verify};
use ghostrun_fuzz::{accepted, assert_printable, files};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let files = files(input);
    let level = files.first().and_then(|(_, bytes)| accepted(Level::from_json(bytes)));
    let plan = files.get(1).and_then(|(_, bytes)| accepted(Plan::from_json(bytes)));
    if let Some(plan) = &plan {
        let text = plan.to_json();
        assert_eq!(Plan::from_json(&text).expect("a plan that was written can be read").to_json(), text);
    }
    let Some(level) = level else { return };
    let text = level.def().to_json();
    assert_eq!(Level::from_json(&text).expect("a level that was written can be read").def().to_json(), text);
    accepted(ghostrun::import::to_tiled(level.def()));
    match plan {
        Some(plan) => use_plan(&level, &plan),
        None => use_as_a_prefab(&level),
    }
});

fn use_plan(level: &Level, plan: &Plan) {
    if let Err(fault) = verify(level, plan) {
        assert_printable(&fault.to_string());
    }
    assert_printable(&describe(level, plan));
    draw_svg(level, Some(plan));
}

fn use_as_a_prefab(level: &Level) {
    let mut dungeon = Dungeon::default();
    dungeon.rooms = 3;
    dungeon.layout = Layout::Prefabs;
    dungeon.prefabs = vec![level.def().clone()];
    if let Err(error) = lay_out(&dungeon, 0) {
        assert_printable(&error.to_string());
    }
}
