//! Tests of the patterns that pick the files for `check`: its flags, and the `[check]` table of a mapping.

use ghostrun_test_support::room_json;
use serde_json::json;

use crate::sandbox::Sandbox;

/// A game with four levels, and a broken map in a folder of menus.
fn game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".git", "");
    for name in ["levels/hall", "levels/old/hall", "levels/test_yard", "tools/demo"] {
        sandbox.write(&format!("game/{name}.json"), room_json(json!({})));
    }
    sandbox.write("game/menus/title.tmx", "<map");
    sandbox
}

/// The files that a passing check takes, without the game's folder and the extension.
#[track_caller]
fn checked(sandbox: &Sandbox, arguments: &str) -> String {
    let run = sandbox.run(&format!("check --json {arguments}"));
    assert_eq!(run.code, 0, "{}", run.err);
    let results = run.json();
    let files = results.as_array().unwrap().iter().map(|result| result["file"].as_str().unwrap());
    Vec::from_iter(files).join(" ").replace('\\', "/").replace("game/", "").replace(".json", "")
}

#[test]
fn flags_match_names_at_any_depth_and_paths_from_the_folder() {
    let sandbox = game();
    assert_eq!(sandbox.run("check game").code, 2);
    for (flags, files) in [
        ("--include hall.*", "levels/hall levels/old/hall"),
        ("--include levels/*.json", "levels/hall levels/test_yard"),
        ("--include game/levels/**/h*.json", "levels/hall levels/old/hall"),
        ("--include old/ --include ./tools", "levels/old/hall tools/demo"),
        ("--include levels --exclude test_* --exclude old", "levels/hall"),
        ("--exclude *.tmx --exclude levels/**", "tools/demo"),
    ] {
        assert_eq!(checked(&sandbox, &format!("game {flags}")), files, "{flags}");
    }
    assert_eq!(checked(&sandbox, "game/levels/hall.json bad.json --exclude bad.*"), "levels/hall");
    assert_eq!(checked(&sandbox, "game/menus game/tools --exclude title.*"), "tools/demo");
}

#[test]
fn a_pattern_that_is_wrong_or_matches_nothing_is_reported() {
    let sandbox = game();
    for (flags, code, words) in [
        ("--include levels --include cellar*", 2, "\"cellar*\" of --include matches none"),
        ("--include hall.json/", 2, "matches none"),
        ("--include tools --exclude cellar*", 0, "\"cellar*\" of --exclude matches none"),
        ("--include tools --exclude demo.*", 2, "no level to check"),
        ("--include !menus", 2, "negated"),
        ("--exclude [a", 2, "not a pattern"),
    ] {
        let run = sandbox.run(&format!("check game {flags}"));
        assert!(run.code == code && run.err.contains(words), "{flags}: {}", run.err);
    }
}

#[test]
fn a_mapping_keeps_patterns_that_start_from_its_folder() {
    let sandbox = game();
    sandbox.write("game/ghostrun.toml", "[check]\ninclude = ['levels/**', 'tools']\nexclude = 'levels/old'");
    assert_eq!(checked(&sandbox, "game"), "levels/hall levels/test_yard tools/demo");
    assert_eq!(checked(&sandbox, "game/levels --exclude test_*"), "levels/hall");
    assert_eq!(checked(&sandbox, "game --include hall.*"), "levels/hall");
    assert_eq!(checked(&sandbox, "game/levels/old/hall.json"), "levels/old/hall");

    sandbox.write("base.toml", "check.exclude = ['menus', 'game/levels']");
    sandbox.write("game/ghostrun.toml", "extends = '../base.toml'");
    assert_eq!(checked(&sandbox, "game"), "tools/demo");

    for (table, words) in
        [("include = ['tools', 'cellar']", "\"cellar\""), ("inclued = 'a'", "write include")]
    {
        sandbox.write("game/ghostrun.toml", format!("[check]\n{table}"));
        let run = sandbox.run("check game");
        assert!(run.code == 2 && run.err.contains(words) && run.err.contains("ghostrun.toml"), "{}", run.err);
    }
}
