//! Tests that no command loses a user's data when it writes a file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ghostrun_test_support::{gate, room_json};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const GENERATE: &str = "generate --budget 900 --rooms 2 --no-guards";
const EXPERIMENT: &str = "experiment solved.json --solver rrt-bias --samples 20 --sets 1 --tries 1";
const GRID: &str = "type octile\nheight 2\nwidth 4\nmap\n....\n.@..\n";

/// Each command line that writes files, and all the files that it writes.
fn commands() -> Vec<(String, &'static [&'static str])> {
    vec![
        ("solve solved.json --svg a.svg".into(), &["a.svg"]),
        ("path solved.json --svg a.svg".into(), &["a.svg"]),
        ("analyze impossible.json --effort 0.05 --html a.html".into(), &["a.html"]),
        ("simulate solved.json --html a.html".into(), &["a.html"]),
        ("check solved.json --junit a.xml".into(), &["a.xml"]),
        ("examples three-guards --out a.json".into(), &["a.json"]),
        ("import grid.map --out a.json --svg a.svg".into(), &["a.json", "a.svg"]),
        ("import grid.map --out all/".into(), &["all/grid.json"]),
        ("import grid.map --suggest --out a.toml".into(), &["a.toml"]),
        (format!("{GENERATE} --out a.json --svg a.svg"), &["a.json", "a.plan.json", "a.svg"]),
        (format!("{GENERATE} --plan p.json"), &["p.json"]),
        (format!("{GENERATE} --out a.svg"), &["a.svg"]),
        (format!("{GENERATE} --locked-doors 1 --out a.tmx"), &["a.tmx", "a.ghostrun.toml", "a.plan.json"]),
        (
            format!("{GENERATE} --count 2 --out all"),
            &[
                "all/seed-0.json",
                "all/seed-0.plan.json",
                "all/seed-1.json",
                "all/seed-1.plan.json",
                "all/sheet.svg",
            ],
        ),
        (
            format!("{EXPERIMENT} --pictures --out all"),
            &["all/results.csv", "all/results.svg", "all/results-routes.svg"],
        ),
    ]
}

/// The usual sandbox, with a grid map added.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("grid.map", GRID);
    sandbox
}

/// The path and the contents of every file under `folder`.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let contents = |path: PathBuf| {
        if path.is_dir() {
            snapshot(&path)
        } else {
            [(path.clone(), fs::read(path).unwrap_or_default())].into()
        }
    };
    paths.flat_map(contents).collect()
}

/// Asserts that the command `line` does not refuse to write.
#[track_caller]
fn assert_writes(sandbox: &Sandbox, line: &str) {
    let run = sandbox.run(line);
    assert!(run.code <= 1, "{line}: {}", run.err);
}

/// Asserts that the command `line` is refused with a message that contains `words`, and that no file changes.
#[track_caller]
fn assert_refuses(sandbox: &Sandbox, line: &str, words: &[&str]) {
    let (before, run) = (snapshot(sandbox.path()), sandbox.run(line));
    assert!(run.code == 2 && words.iter().all(|word| run.err.contains(word)), "{line}: {}", run.err);
    assert!(run.out.is_empty() && snapshot(sandbox.path()) == before, "{line}");
}

#[test]
fn a_users_file_in_any_place_stops_the_whole_command_until_it_is_forced() {
    for (line, files) in commands() {
        for file in files {
            let sandbox = sandbox();
            sandbox.write(file, "t,x,y\n0,1,1\n");
            assert_refuses(&sandbox, &line, &[file.rsplit('/').next().unwrap(), "--force"]);
            assert_writes(&sandbox, &format!("{line} --force"));
            assert!(!sandbox.read(file).starts_with("t,x,y"), "{line}");
        }
    }
}

#[test]
fn output_is_replaced_until_it_has_been_edited() {
    for (line, files) in commands() {
        let sandbox = sandbox();
        files.iter().for_each(|file| sandbox.write(file, ""));
        assert_writes(&sandbox, &line);
        // Git gives files these line endings on Windows.
        files.iter().for_each(|file| sandbox.write(file, sandbox.read(file).replace('\n', "\r\n")));
        assert_writes(&sandbox, &line);
        for file in files {
            let written = sandbox.read(file);
            for edited in [written.replacen('1', "7", 1), written.clone() + "// Mine.\n"] {
                sandbox.write(file, edited);
                assert_refuses(&sandbox, &line, &[file.rsplit('/').next().unwrap(), "--force"]);
            }
            sandbox.write(file, written);
        }
    }
}

#[test]
fn one_kind_of_output_does_not_replace_another() {
    let kinds = [
        format!("{GENERATE} --plan /dev/null --out"),
        format!("{GENERATE} --plan"),
        "import grid.map --out".into(),
        "import grid.map --suggest --out".into(),
        "examples heist --out".into(),
        "path solved.json --svg".into(),
        "simulate solved.json --html".into(),
        "check solved.json --junit".into(),
    ];
    for first in kinds.iter().filter(|kind| cfg!(unix) || !kind.contains("/dev")) {
        let sandbox = sandbox();
        assert_writes(&sandbox, &format!("{first} file"));
        for second in kinds.iter().filter(|&kind| kind != first) {
            assert_refuses(&sandbox, &format!("{second} file"), &["file: it already exists"]);
        }
    }
}

#[test]
fn a_map_does_not_take_the_plan_of_the_level_beside_it() {
    let sandbox = sandbox();
    assert_writes(&sandbox, &format!("{GENERATE} --out a.json"));
    assert_writes(&sandbox, &format!("{GENERATE} --seed 1 --out a.json"));
    assert_refuses(&sandbox, &format!("{GENERATE} --seed 2 --out a.tmx"), &["a.plan.json"]);
    assert_writes(&sandbox, &format!("{GENERATE} --seed 2 --out a.tmx --plan map.plan.json"));
    assert_eq!(
        ["verify a.json a.plan.json", "verify a.tmx map.plan.json"].map(|line| sandbox.run(line).code),
        [0, 0]
    );
}

#[test]
fn what_was_printed_or_drawn_by_the_library_is_output_too() {
    let sandbox = sandbox();
    for line in [GENERATE, "import grid.map", "examples heist"] {
        sandbox.write("a.json", sandbox.run(line).out);
        assert_writes(&sandbox, &format!("{line} --out a.json"));
    }
    sandbox.write(
        "a.svg",
        ghostrun::draw_svg(&ghostrun::Level::from_json(sandbox.read("solved.json")).unwrap(), None),
    );
    assert_writes(&sandbox, "solve solved.json --svg a.svg");
    sandbox.write(
        "a.svg",
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\">\n<title>My logo</title>\n</svg>\n",
    );
    assert_refuses(&sandbox, "solve solved.json --svg a.svg", &["a.svg"]);
}

#[test]
fn a_levels_own_meta_is_kept_beside_the_stamp() {
    for meta in [json!("a note"), json!({"author": "Ann"}), json!({"fingerprint": "mine"})] {
        let (sandbox, mut level) = (sandbox(), room_json(gate(7.0)));
        level["meta"] = meta.clone();
        sandbox.write("mine.json", level);
        for _ in 0..2 {
            assert_ne!(sandbox.run("generate --budget 900 --add-to mine.json --out a.json").code, 2);
        }
        let mut copy: Value = sandbox.read("a.json").parse().unwrap();
        if meta.get("fingerprint").is_none() {
            copy["meta"].as_object_mut().map(|meta| meta.remove("fingerprint"));
        }
        assert_eq!(copy["meta"], meta);
    }
}

#[test]
fn not_even_force_replaces_an_input_or_puts_two_outputs_in_one_file() {
    let sandbox = sandbox();
    sandbox.write("m.txt", "");
    fs::hard_link(sandbox.path().join("solved.json"), sandbox.path().join("twin")).unwrap();
    for (line, cause) in [
        ("solve solved.json --svg ./solved.json".into(), "reads this file"),
        ("solve solved.json --svg twin".into(), "reads this file"),
        ("path grid.map --mapping m.txt --svg m.txt".into(), "reads this file"),
        ("generate --add-to solved.json --out solved.json".into(), "reads this file"),
        (format!("{GENERATE} --out a --svg ./a"), "two of"),
        (format!("{GENERATE} --out a.json --svg a.plan.json"), "two of"),
        (format!("{GENERATE} --count 2 --out new --svg new/seed-1.json"), "two of"),
        ("import grid.map --out a --svg a".into(), "two of"),
        (format!("{GENERATE} --out a.json --plan no/such/plan.json"), "cannot write it"),
    ] {
        assert_refuses(&sandbox, &format!("{line} --force"), &[cause]);
    }
}

#[test]
fn a_name_that_would_mislead_is_refused() {
    assert_refuses(&sandbox(), "solve solved.json --svg new.json", &["new.json", ".svg"]);
    assert_refuses(&sandbox(), "import grid.map --out new.tscn", &["new.tscn", ".json"]);
}

#[cfg(unix)]
#[test]
fn a_link_stands_for_its_target() {
    let sandbox = sandbox();
    for (target, link) in [("bad.json", "mine.svg"), ("later.svg", "dangling.svg"), ("loop.svg", "loop.svg")]
    {
        std::os::unix::fs::symlink(target, sandbox.path().join(link)).unwrap();
    }
    assert_refuses(&sandbox, "solve solved.json --svg mine.svg", &["mine.svg", "--force"]);
    assert_refuses(&sandbox, "import grid.map --out later.svg --svg dangling.svg", &["two of"]);
    for _ in 0..2 {
        assert_writes(&sandbox, "solve solved.json --svg dangling.svg");
    }
    assert!(
        sandbox.path().join("dangling.svg").is_symlink() && sandbox.read("later.svg").starts_with("<svg")
    );
    assert_writes(&sandbox, "solve solved.json --svg loop.svg");
}

#[cfg(unix)]
#[test]
fn standard_output_is_added_to_wherever_it_leads() {
    let (sandbox, line) = (sandbox(), "solve solved.json --svg /dev/stdout");
    let piped = sandbox.run(line).out;
    assert!(piped.starts_with("Solved") && piped.ends_with("</svg>\n"));
    sandbox.write("log", "Earlier.\n");
    let log = fs::OpenOptions::new().append(true).open(sandbox.path().join("log")).unwrap();
    assert!(sandbox.command(line).stdout(log).output().unwrap().status.success());
    assert!(sandbox.read("log").starts_with("Earlier.\nSolved") && sandbox.read("log").ends_with("</svg>\n"));
}
