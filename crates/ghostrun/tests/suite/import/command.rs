//! Tests of the commands when they are given a level editor's file.

use serde_json::json;

use super::sandbox_with;
use super::support::ldtk::game;
use super::support::traces::{map, recording};
use super::support::*;

/// A Tiled map with a wall, a guard, and a lamp that has no meaning to ghostrun.
fn castle() -> String {
    let things = point_object(1, "guard", "Ann", [5.0, 8.0], "fov=30 mood=calm")
        + &point_object(2, "Lamp", "desk lamp", [1.0, 1.0], "");
    tmx(&format!(
        "{}<objectgroup name='things'>{things}</objectgroup>",
        tile_layer("name='walls'", &[(4, 9, 1)])
    ))
}

#[test]
fn the_written_level_has_the_verdict_and_the_plan_of_its_source() {
    let sandbox = sandbox_with(&[("a.tmx", &castle())]);
    assert_eq!(sandbox.run("import a.tmx --out a.json --svg a.svg").code, 0);
    assert!(sandbox.read("a.svg").contains("Ann"));
    let [direct, written] =
        ["a.tmx", "a.json"].map(|name| sandbox.run(&format!("solve {name} --json")).json());
    assert_eq!((&direct["plan"], &direct["editor_plan"]), (&written["plan"], &written["editor_plan"]));
    assert_eq!(direct["editor_plan"]["steps"][0]["at"], json!([5.0, 95.0]));
    assert!(sandbox.run("solve a.tmx --editor-coordinates").out.contains("start at (5.0, 95.0)"));
    sandbox.write("plan.txt", direct);
    for line in [
        "verify a.tmx plan.txt",
        "analyze a.tmx --effort 0.1",
        "risk a.tmx plan.txt",
        "diff a.tmx a.json --effort 0.1",
    ] {
        assert_eq!(sandbox.run(line).code, 0, "{line}");
    }
    assert_eq!(sandbox.run_with_input("solve -", &castle()).code, 0);
    sandbox.write("ghostrun.toml", "guard.range = 5");
    assert_eq!(sandbox.run("check a.tmx").code, 0);
    assert!(sandbox.run("solve a.json --start 1,1").err.contains("a level already"));
}

#[test]
fn every_import_accounts_for_each_name() {
    let sandbox = sandbox_with(&[("a.tmx", &castle())]);
    for command in ["import", "solve", "analyze --effort 0.1"] {
        let report = &sandbox.run(&format!("{command} a.tmx --json")).json()["import"];
        for (list, what, name) in [
            ("used", "wall", "walls"),
            ("used", "guard fov", "Ann"),
            ("defaulted", "guard range = 5", "Ann"),
            ("ignored", "given no meaning", "desk lamp"),
            ("ignored", "properties of guards that nothing reads", "mood"),
        ] {
            assert!(
                report[list].as_array().unwrap().contains(&json!({"what": what, "names": [name]})),
                "{report:#}"
            );
        }
        let run = sandbox.run(&format!("{command} a.tmx"));
        let text = run.out + &run.err;
        assert!(
            text.contains("\"desk lamp\"") && text.contains("the cone of guard \"Ann\" is a guess"),
            "{text}"
        );
    }
    sandbox.write("a.tmx", castle().replace("'walls'", "'rocks'"));
    assert!(sandbox.run("check a.tmx").out.contains("the level has no wall, and \"rocks\""));
}

#[test]
fn a_verdict_names_the_users_own_wall() {
    let map =
        objects(r#"<object class="wall" name="Big &lt;rock&gt;" x="80" y="80" width="20" height="20"/>"#);
    let run = sandbox_with(&[("a.tmx", &map)]).run("solve a.tmx");
    assert!(run.code == 1 && run.out.contains("wall \"Big <rock>\""), "{}", run.out);
}

#[test]
fn no_source_is_ever_written_over() {
    let map = tiled::json_map(json!({"type": "group"})).replacen(
        '{',
        r#"{"tilesets": [{"firstgid": 1, "source": "set.json"}], "#,
        1,
    );
    let files = [
        ("a.json", &map[..]),
        ("set.json", "{}"),
        ("other.json", &map),
        ("b.tmx", &castle()),
        ("ghostrun.toml", ""),
    ];
    let sandbox = sandbox_with(&files);
    #[cfg(unix)]
    std::os::unix::fs::symlink("a.json", sandbox.path().join("link.json")).unwrap();
    let links = cfg!(unix).then_some("link.json");
    for out in ["a.json", "./a.json", "set.json", "other.json", "b.tmx", "ghostrun.toml", "."]
        .into_iter()
        .chain(links)
    {
        assert_eq!(sandbox.run(&format!("import a.json --out {out}")).code, 2, "{out}");
    }
    assert_eq!(
        [sandbox.run("import a.json --svg b.tmx").code, sandbox.run("solve a.json --svg b.tmx").code],
        [2, 2]
    );
    files.iter().for_each(|(name, text)| assert_eq!(sandbox.read(name), *text));
}

#[test]
fn check_finds_levels_and_skips_props() {
    let no_goal = castle().replace("Goal", "Flag");
    let sandbox = sandbox_with(&[
        ("maps/a.tmx", &castle()),
        ("maps/crate.tscn", godot::CRATE),
        ("maps/b.tmx", &no_goal),
        ("ghostrun.toml", "intent.fastest_at_most = 2"),
    ]);
    let run = sandbox.run("check maps --json");
    assert!(run.err.contains("crate.tscn: skipped"), "{}", run.err);
    assert_eq!(
        (&run.json()[0]["passed"], &run.json()[1]["error"]),
        (&json!(false), &json!("the level has no goal"))
    );
}

#[test]
fn a_fault_in_another_file_names_that_file() {
    let sandbox = sandbox_with(&[
        ("a.tmx", &tmx("<tileset firstgid='1' source='b.tsx'/>")),
        ("b.tsx", "<tileset>\n<tile></tileset>"),
    ]);
    let error = sandbox.run("solve a.tmx --json").json();
    assert_eq!(
        (&error["file"], &error["in_file"], &error["line"]),
        (&json!("a.tmx"), &json!("b.tsx"), &json!(2))
    );
}

#[test]
fn each_level_of_a_project_is_solved_and_one_is_analysed() {
    let sandbox = sandbox_with(&[("a.ldtk", &game(&["Hall", "Attic"]).to_string())]);
    let files = |line: &str| {
        Vec::from_iter(
            sandbox.run(line).json().as_array().unwrap().iter().map(|result| result["file"].clone()),
        )
    };
    assert_eq!(files("solve a.ldtk --json"), ["a.ldtk#Hall", "a.ldtk#Attic"]);
    assert_eq!(files("check . --json"), ["./a.ldtk#Hall", "./a.ldtk#Attic"]);
    let refusal = sandbox.run("analyze a.ldtk");
    assert!(refusal.code == 2 && refusal.err.contains("\"Hall\" and \"Attic\""), "{}", refusal.err);
    assert_eq!(sandbox.run("import a.ldtk --level attic").json()["name"], "Attic");
    assert_eq!(sandbox.run("import a.ldtk#Attic").json()["name"], "Attic");
    assert_eq!(sandbox.run("import a.ldtk --out levels/").code, 0);
    assert_eq!(sandbox.run("solve levels/Hall.json levels/Attic.json").code, 0);
}

#[test]
fn a_grid_is_solved_in_the_coordinates_of_its_scenarios() {
    let sandbox = sandbox_with(&[("a.map", GRID)]);
    let result = sandbox.run("solve a.map --start 1,2 --goal 4,1 --json").json();
    assert_eq!(
        (&result["plan"]["steps"][0]["at"], &result["editor_plan"]["steps"][0]["at"]),
        (&json!([1.5, 0.5]), &json!([1.0, 2.0]))
    );
    assert_eq!(sandbox.run("solve a.map --start 0,0").code, 1);
}

#[test]
fn a_plan_in_a_3d_scene_has_three_coordinates() {
    let floor = unity::object(10, "Ground", 0, &unity::at(0.0, -0.5, 0.0))
        + &unity::component(12, "BoxCollider", "m_Size: {x: 50, y: 1, z: 50}");
    let sandbox = sandbox_with(&[("a.unity", &unity::scene(&[floor]))]);
    assert_eq!(
        sandbox.run("solve a.unity --json").json()["editor_plan"]["steps"][0]["at"],
        json!([-20.0, 0.0, 0.0])
    );
}

#[test]
fn drift_is_nil_for_the_right_patrol_and_measured_for_a_wrong_one() {
    let sandbox =
        sandbox_with(&[("right.tmx", &map(1.0)), ("slow.tmx", &map(0.9)), ("t.csv", &recording(30, 4))]);
    let right = sandbox.run("drift right.tmx t.csv --tolerance 0.01 --json");
    assert_eq!((right.code, &right.json()[0]["samples"]), (0, &301.into()));
    assert!(right.json()[0]["facing"]["most"].as_f64().unwrap() < 0.01);
    let slow = sandbox.run("drift slow.tmx t.csv --tolerance 2 --json");
    assert_eq!(slow.code, 1);
    assert!((10.0..20.0).contains(&slow.json()[0]["position"]["most"].as_f64().unwrap()), "{}", slow.out);
    // The level that an import writes still knows the editor's coordinates.
    sandbox.run("import right.tmx --out level.json");
    assert_eq!(sandbox.run("drift level.json t.csv --tolerance 0.01").code, 0);
    sandbox.write("t.csv", "t,x,y,guard\n0,1,1,anne");
    assert!(sandbox.run("drift right.tmx t.csv").err.contains("write \"ann\""));
}

#[test]
fn the_nearest_mapping_is_picked_up() {
    let sandbox = sandbox_with(&[("maps/a.tmx", &tmx("")), ("other.toml", "start.speed = 5")]);
    let speed =
        |flags: &str| sandbox.run(&format!("import maps/a.tmx {flags}")).json()["player"]["speed"].as_f64();
    assert_eq!(speed(""), None);
    for (name, expected) in
        [("ghostrun.toml", 2.0), ("maps/ghostrun.toml", 3.0), ("maps/a.ghostrun.toml", 4.0)]
    {
        sandbox.write(name, format!("start.speed = {expected}"));
        assert_eq!(speed(""), Some(expected));
    }
    assert_eq!(speed("--mapping other.toml"), Some(5.0));
}

#[test]
fn a_draft_works_as_it_is_and_lists_the_names() {
    let things = point_object(
        1,
        "Enemy \"x\"".replace('"', "&quot;").as_str(),
        "",
        [5.0, 5.0],
        "viewAngle=40 sightDistance=2 path=#2",
    ) + r#"<object id="2" x="50" y="50"><polyline points="0,0 10,0"/></object>"#
        + &point_object(3, "Lamp", "", [1.0, 1.0], "");
    let map = tmx(&format!(
        "{}<objectgroup name='a&#10;b'>{things}</objectgroup>",
        tile_layer("name='Collision'", &[(1, 1, 1)])
    ));
    let sandbox = sandbox_with(&[("a.tmx", &map)]);
    assert_eq!(sandbox.run("import a.tmx --suggest --out ghostrun.toml").code, 0);
    assert!(sandbox.read("ghostrun.toml").contains("\"Lamp\" (1)"));
    let def = open(&sandbox.folder, "a.tmx", &Default::default()).unwrap().level.def().clone();
    assert_eq!(
        (def.walls.len(), def.guards[0].fov, def.guards[0].range, def.guards[0].patrol.len()),
        (1, 40.0, 2.0, 2)
    );
    sandbox.write("ghostrun.toml", sandbox.read("ghostrun.toml") + "[door]\n");
    assert_eq!(sandbox.run("import a.tmx --suggest --out ghostrun.toml").code, 2);
}

#[test]
fn tiles_with_a_property_of_any_value_are_entities_named_by_their_cells() {
    let set = format!(
        "<tileset firstgid='1'><tile id='0'>{}</tile><tile id='1'>{}</tile></tileset>",
        properties("guardspawn="),
        properties("guardspawn=left")
    );
    let sandbox = sandbox_with(&[(
        "a.tmx",
        &tmx(&(set + &tile_layer("name='a'", &[(1, 2, 1), (3, 4, 2), (5, 5, 3)]))),
    )]);
    sandbox.run("import a.tmx --suggest --out ghostrun.toml");
    let def = open(&sandbox.folder, "a.tmx", &Default::default()).unwrap().level.def().clone();
    assert_eq!(
        Vec::from_iter(def.guards.iter().map(|guard| (guard.id.as_str(), guard.at))),
        [("guard at 1,2", [1.5, 7.5]), ("guard at 3,4", [3.5, 5.5])]
    );
}
