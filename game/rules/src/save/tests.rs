//! Tests of saving and loading, and of files that cannot be loaded.

use std::fs;

use crate::{LocationKind, Person, Pickup, Profile, SaveFile, Setting, Ware, Weapon};
use tempfile::TempDir;

use crate::test_support::game;

/// A save as version 1 wrote it. Never edit it: it represents the saves that players already have.
const VERSION_1: &str = include_str!("../../tests/fixtures/save-1.json");

/// A profile with something in every field.
fn veteran() -> Profile {
    let mut game = game();
    game.pick_up(Pickup::Cog);
    game.accept(Person::Foreman);
    game.accept(Person::Rangekeeper);
    game.enter(LocationKind::Dungeon, &[false, false]);
    game.hit(0, Weapon::Grenade);
    game.leave(true, 1.0);
    game.talk(Person::Foreman);
    game.buy(Ware::Dexterity).unwrap();
    game.profile.difficulty = 0.1 + 0.2;
    game.profile.settings.set(Setting::Sensitivity, 1.35);
    game.profile
}

#[test]
fn a_save_opens_whole_and_leaves_nothing_else_behind() {
    let folder = TempDir::new().unwrap();
    let mut file = SaveFile::new(folder.path().join("new/save.json"));
    assert_eq!(file.load(), Ok(None));
    file.store(&Profile::new(1)).unwrap();
    file.store(&veteran()).unwrap();
    assert_eq!(file.load(), Ok(Some(veteran())));
    assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
}

#[test]
fn a_save_of_version_1_opens_with_any_line_ending() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("save.json");
    for text in [VERSION_1.into(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        fs::write(&path, text).unwrap();
        assert_eq!(SaveFile::new(&path).load(), Ok(Some(veteran())));
    }
}

#[test]
fn the_old_save_is_replaced_and_never_written_into() {
    let folder = TempDir::new().unwrap();
    let [path, link] = ["save.json", "link"].map(|name| folder.path().join(name));
    fs::write(&path, VERSION_1).unwrap();
    fs::hard_link(&path, &link).unwrap();
    SaveFile::new(&path).store(&Profile::new(1)).unwrap();
    assert_eq!(fs::read_to_string(link).unwrap(), VERSION_1);
}

#[test]
fn a_save_that_cannot_be_used_is_reported_and_kept_under_a_new_name_each_time() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("save.json");
    let faults = [
        (String::new(), "damaged"),
        (VERSION_1[..200].into(), "damaged"),
        (VERSION_1.replace("\"gold\": 200", "\"gold\": 900"), "checksum"),
        (VERSION_1.replace("\"version\": 1", "\"version\": 2"), "later release"),
        ("[1]".into(), "not a save"),
    ];
    for (text, cause) in &faults {
        fs::write(&path, text).unwrap();
        let mut file = SaveFile::new(&path);
        let error = file.load().unwrap_err();
        assert!(error.contains(cause) && error.contains("kept as"), "{error}");
        file.store(&veteran()).unwrap();
    }
    for (number, (text, _)) in (1..).zip(faults) {
        assert_eq!(fs::read_to_string(folder.path().join(format!("save.json.kept-{number}"))).unwrap(), text);
    }
}

#[test]
fn a_folder_in_the_way_is_left_alone() {
    let folder = TempDir::new().unwrap();
    let mut file = SaveFile::new(folder.path());
    assert!(file.load().unwrap_err().contains("will not be saved"));
    assert!(file.store(&veteran()).unwrap_err().contains("in the way") && folder.path().is_dir());
}
