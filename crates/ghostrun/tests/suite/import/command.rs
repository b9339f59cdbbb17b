use serde_json::json;

use super::*;

fn castle() -> String {
    let things = thing(1, "guard", "Ann", [5.0, 8.0], "fov=30 mood=calm")
        + &thing(2, "Lamp", "desk lamp", [1.0, 1.0], "");
    tmx(&format!(
        "{}<objectgroup name='things'>{things}</objectgroup>",
        tile_layer("name='walls'", &[(4, 9, 1)])
    ))
}

#[test]
fn the_written_level_has_the_verdict_and_the_plan_of_its_source() {
    let desk = project(&[("a.tmx", &castle())]);
    assert_eq!(desk.run("import a.tmx --out a.json --svg a.svg").code, 0);
    assert!(desk.read("a.svg").contains("Ann"));
    let [direct, written] = ["a.tmx", "a.json"].map(|name| desk.run(&format!("solve {name} --json")).json());
    assert_eq!((&direct["plan"], &direct["editor_plan"]), (&written["plan"], &written["editor_plan"]));
    assert_eq!(direct["editor_plan"]["steps"][0]["at"], json!([5.0, 95.0]));
    assert!(desk.run("solve a.tmx --editor-coordinates").out.contains("start at (5.0, 95.0)"));
    desk.write("plan.txt", direct);
    for line in [
        "verify a.tmx plan.txt",
        "analyze a.tmx --effort 0.1",
        "check a.tmx",
        "risk a.tmx plan.txt",
        "diff a.tmx a.json --effort 0.1",
    ] {
        assert_eq!(desk.run(line).code, 0, "{line}");
    }
    assert_eq!(desk.run_with_input("solve -", &castle()).code, 0);
    assert!(desk.run("solve a.json --start 1,1").err.contains("a level already"));
}

#[test]
fn every_import_accounts_for_each_name() {
    let desk = project(&[("a.tmx", &castle())]);
    for command in ["import", "solve", "analyze --effort 0.1"] {
        let account = &desk.run(&format!("{command} a.tmx --json")).json()["import"];
        for (list, what, name) in [
            ("used", "wall", "walls"),
            ("used", "guard fov", "Ann"),
            ("defaulted", "guard range = 5", "Ann"),
            ("ignored", "given no meaning", "desk lamp"),
            ("ignored", "properties of guards that nothing reads", "mood"),
        ] {
            assert!(
                account[list].as_array().unwrap().contains(&json!({"what": what, "names": [name]})),
                "{account:#}"
            );
        }
        let text = desk.run(&format!("{command} a.tmx")).err;
        assert!(
            text.contains("\"desk lamp\"") && text.contains("the cones of \"Ann\" are guesses"),
            "{text}"
        );
    }
    desk.write("a.tmx", castle().replace("'walls'", "'rocks'"));
    assert!(desk.run("check a.tmx").err.contains("nothing is taken for a wall"));
}

#[test]
fn a_verdict_names_the_users_own_wall() {
    let map =
        objects(r#"<object class="wall" name="Big &lt;rock&gt;" x="80" y="80" width="20" height="20"/>"#);
    let run = project(&[("a.tmx", &map)]).run("solve a.tmx");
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
    let desk = project(&files);
    #[cfg(unix)]
    std::os::unix::fs::symlink("a.json", desk.0.path().join("link.json")).unwrap();
    let links = cfg!(unix).then_some("link.json");
    for out in ["a.json", "./a.json", "set.json", "other.json", "b.tmx", "ghostrun.toml", "."]
        .into_iter()
        .chain(links)
    {
        assert_eq!(desk.run(&format!("import a.json --out {out}")).code, 2, "{out}");
    }
    assert_eq!(
        [desk.run("import a.json --svg b.tmx").code, desk.run("solve a.json --svg b.tmx").code],
        [2, 2]
    );
    files.iter().for_each(|(name, text)| assert_eq!(desk.read(name), *text));
}

#[test]
fn check_finds_levels_and_skips_props() {
    let no_goal = castle().replace("Goal", "Flag");
    let desk = project(&[
        ("maps/a.tmx", &castle()),
        ("maps/crate.tscn", godot::CRATE),
        ("maps/b.tmx", &no_goal),
        ("ghostrun.toml", "intent.fastest_at_most = 2"),
    ]);
    let run = desk.run("check maps --json");
    assert!(run.err.contains("crate.tscn: skipped"), "{}", run.err);
    assert_eq!(
        (&run.json()[0]["passed"], &run.json()[1]["error"]),
        (&json!(false), &json!("the level has no goal"))
    );
}

#[test]
fn a_fault_in_another_file_names_that_file() {
    let desk = project(&[
        ("a.tmx", &tmx("<tileset firstgid='1' source='b.tsx'/>")),
        ("b.tsx", "<tileset>\n<tile></tileset>"),
    ]);
    let error = desk.run("solve a.tmx --json").json();
    assert_eq!(
        (&error["file"], &error["in_file"], &error["line"]),
        (&json!("a.tmx"), &json!("b.tsx"), &json!(2))
    );
}
