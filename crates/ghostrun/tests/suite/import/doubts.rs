//! Tests that a doubt is shown beside every verdict, and that `check` fails until it is settled.

use serde_json::json;

use super::sandbox_with;
use super::support::{objects, point_object};
use crate::sandbox::Sandbox;

/// A folder with a map whose only guard has a misspelt class and a name that is markup.
fn misspelt() -> Sandbox {
    sandbox_with(&[("a.tmx", &objects(&point_object(1, "Gaurd", "&lt;i>ann", [5.0, 5.0], "fov=60 range=3")))])
}

#[test]
fn every_command_shows_the_doubt_with_its_answer_and_keeps_its_exit_code() {
    let sandbox = misspelt();
    sandbox.write("plan.json", sandbox.run("solve a.tmx --json").out);
    sandbox.run("import a.tmx --out saved.json");
    for (line, opening) in [
        ("solve a.tmx", "Solved, but in doubt: unseen"),
        ("solve saved.json", "Solved, but in doubt: unseen"),
        ("solve a.tmx saved.json", "a.tmx: Solved, but in doubt: unseen"),
        ("verify a.tmx plan.json", "Valid, but in doubt: the plan"),
        ("analyze a.tmx", "In doubt: this level can be beaten"),
        ("path a.tmx", "In doubt: the shortest way"),
        ("diff a.tmx saved.json", "In doubt: "),
        ("risk a.tmx plan.json", "In doubt: "),
        ("simulate a.tmx", "In doubt: "),
    ] {
        let run = sandbox.run(line);
        assert!(run.code == 0 && run.out.starts_with(opening), "{line}: {}{}", run.out, run.err);
        assert!(
            run.out.contains("doubt: the class \"Gaurd\"") && !run.err.contains("Gaurd\""),
            "{line}: {}",
            run.err
        );
    }
    for line in [
        "solve a.tmx",
        "verify a.tmx plan.json",
        "analyze a.tmx",
        "path a.tmx",
        "diff a.tmx a.tmx",
        "simulate a.tmx",
        "import a.tmx",
    ] {
        let doubts = &sandbox.run(&format!("{line} --json")).json()["doubts"];
        assert_eq!(
            [&doubts[0]["kind"], &doubts[0]["name"], &doubts[1]],
            [&json!("near_miss"), &json!("Gaurd"), &json!(null)],
            "{line}"
        );
    }
}

#[test]
fn the_report_and_the_picture_show_the_doubt() {
    let sandbox = misspelt();
    sandbox.run("analyze a.tmx --html a.html");
    let page = sandbox.read("a.html");
    assert!(
        page.contains("verdict solved doubtful") && page.contains("&lt;i&gt;ann") && !page.contains("<i>")
    );
    sandbox.run("solve a.tmx --svg a.svg");
    assert!(sandbox.read("a.svg").contains("In doubt: a plan of"));
}

#[test]
fn check_fails_until_the_mapping_accepts_the_doubt() {
    let sandbox = misspelt();
    let run = sandbox.run("check . --junit results.xml");
    assert!(
        run.code == 1 && run.out.contains("FAILED    import") && run.out.contains("1 passed, 1 failed"),
        "{}",
        run.out
    );
    let junit = sandbox.read("results.xml");
    assert!(
        junit.contains("name=\"import\"") && junit.contains("failures=\"1\"") && junit.contains("help: "),
        "{junit}"
    );
    let result = &sandbox.run("check a.tmx --json").json()[0];
    assert_eq!((&result["passed"], &result["doubts"]), (&json!(false), &result["import"]["doubts"]));

    let line = run.out.lines().find_map(|line| Some(line.rsplit_once("in the mapping: ")?.1)).unwrap();
    sandbox.write("ghostrun.toml", format!("[accept]\n{line}\n"));
    assert_eq!(sandbox.run("check .").code, 0);
    assert!(sandbox.run("solve a.tmx").out.starts_with("Solved: "));
}

#[test]
fn a_fault_is_placed_in_the_editors_coordinates() {
    let sandbox = misspelt();
    sandbox.write("plan.json", json!({"steps": [{"t": 0, "at": [0.5, 0.5]}, {"t": 9, "at": [2, 3]}]}));
    let run = sandbox.run("verify a.tmx plan.json");
    assert!(run.out.contains("at (20, 70) in the editor"), "{}", run.out);
}
