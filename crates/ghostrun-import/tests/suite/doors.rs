//! Doors for several keys, and doors that open from afar.

use ghostrun_import::Import;
use ghostrun_world::{DoubtKind, LevelDef};

use crate::support::*;

fn with_door(rules: &str) -> Import {
    let keys = point_object(1, "Key", "a", [1.0, 5.0], "colour=gold")
        + &point_object(2, "Key", "b", [2.0, 5.0], "colour=gold");
    let mapping = format!("start.speed = 1\n[door]\nname = 'gate'\nrect = [50, 0, 60, 100]\n{rules}");
    import(&[("a.tmx", &objects(&keys)), ("ghostrun.toml", &mapping)])
}

const KEYS: &str = "[item]\nmatch.class = 'Key'\nid = { property = 'colour' }";

fn keys(def: &LevelDef) -> Vec<Option<&str>> {
    def.doors.iter().map(|door| door.key.as_deref()).collect()
}

fn doubts(import: &Import) -> Vec<DoubtKind> {
    import.report.doubts().iter().filter(|doubt| doubt.name == "gate").map(|doubt| doubt.kind).collect()
}

#[test]
fn a_door_for_all_of_several_keys_is_a_door_for_each() {
    let rules = "key = ['a', 'b']\nneeds = 'all'\n[item]\nmatch.class = 'Key'\n[switch]\nat = [5, 5]\ntargets = 'gate'";
    let import = with_door(rules);
    let def = import.level.def();
    assert_eq!((keys(def), doubts(&import)), (vec![Some("a"), Some("b")], vec![]));
    assert_eq!((&def.doors[0].area, def.switches[0].opens.len()), (&def.doors[1].area, 2));
    assert_eq!(with_door(&format!("key = 'gold'\nneeds = 'all'\n{KEYS}")).level.def().doors.len(), 2);

    let lost = with_door(&rules.replace("'b'", "'c'"));
    assert_eq!((lost.level.def().walls.len(), doubts(&lost)), (1, vec![DoubtKind::MissingValue]));
}

#[test]
fn a_door_for_any_of_several_keys_is_a_doubt() {
    let import = with_door(&format!("key = 'gold'\nneeds = 'any'\n{KEYS}"));
    let def = import.level.def();
    assert_eq!((keys(def), doubts(&import)), (vec![None], vec![DoubtKind::Approximation]));
    assert!(def.switches.len() == 2 && def.switches.iter().all(|switch| switch.opens == ["gate"]));
    assert!(doubts(&with_door(&format!("key = 'gold'\n{KEYS}"))).contains(&DoubtKind::Guess));
}

#[test]
fn keys_that_open_a_door_from_afar_are_switches() {
    let import = with_door("id = 'gold'\n[switch]\nmatch.class = 'Key'\ntargets = { property = 'colour' }");
    assert_eq!(
        Vec::from_iter(import.level.def().switches.iter().map(|it| &it.opens[0][..])),
        ["gold", "gold"]
    );
}

#[test]
fn a_door_for_all_of_several_switches_is_a_door_for_each() {
    let import = with_door("needs = 'all'\n[switch]\nmatch.class = 'Key'\ntargets = 'gate'");
    let def = import.level.def();
    assert_eq!(Vec::from_iter(def.switches.iter().map(|it| &it.opens[..])), [["gate"], ["gate (lock 2)"]]);
    assert_eq!((def.doors.len(), &def.doors[0].area), (2, &def.doors[1].area));
}

#[test]
fn a_free_door_beside_an_unused_item_is_a_doubt() {
    assert_eq!(doubts(&with_door(KEYS)), [DoubtKind::MissingValue]);
    assert_eq!(doubts(&with_door(&format!("key = []\n{KEYS}"))), []);
}
