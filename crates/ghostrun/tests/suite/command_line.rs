//! Tests of the commands `solve` and `verify`, and of the small commands that have no test file of their own.

use std::fs;
use std::process::Command;

use ghostrun_test_support::{EXAMPLES, dash, planted, room_json};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn an_example_is_listed_written_out_solved_drawn_and_verified() {
    let sandbox = Sandbox::new();
    let list = sandbox.run("examples").out;
    assert!(EXAMPLES.iter().all(|name| list.contains(name)), "{list}");
    assert_eq!(sandbox.run("examples three-guards --out mine.json").code, 0);
    let solved = sandbox.run("solve mine.json --svg plan.svg --bodies hiding_spots");
    assert!(
        solved.out.starts_with("Solved: ") && solved.out.contains(" s: hide the body of "),
        "{}",
        solved.out
    );
    assert_eq!(
        solved.out,
        sandbox.run("solve example:three-guards --bodies hiding_spots --solver auto --seed 7").out
    );
    assert!(sandbox.read("plan.svg").starts_with("<svg"));

    let result = sandbox.run("solve mine.json --json --bodies anywhere").out;
    assert!(
        sandbox.run_with_input("verify mine.json - --bodies anywhere", &result).out.starts_with("Valid: ")
    );
    assert_eq!(sandbox.run_with_input("verify mine.json -", &result).code, 1);
}

#[test]
fn each_verdict_has_its_exit_code_and_keys() {
    let sandbox = Sandbox::new();
    for (verdict, code, key, budget) in
        [("solved", 0, "plan", 600.0), ("impossible", 1, "reason", 600.0), ("unknown", 3, "reason", 0.05)]
    {
        let run = sandbox.run(&format!("solve {verdict}.json --json --budget {budget}"));
        assert_eq!((run.code, &run.json()["verdict"]), (code, &json!(verdict)));
        assert!(run.json()["elapsed_ms"].is_number() && !run.json()[key].is_null(), "{}", run.out);
    }
    let noted = sandbox.run("solve solved.json --json");
    assert!(noted.err.starts_with("note: solved.json: guards[0]: "), "{}", noted.err);
    assert_eq!(
        (&noted.json()["warnings"][0]["severity"], &noted.json()["plan"]["version"]),
        (&json!("note"), &json!(1))
    );
}

#[test]
fn an_objective_says_whether_its_result_is_proved() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox.run("solve solved.json --objective fastest").out.contains("The fastest found, not proved.")
    );
    assert_eq!(
        sandbox.run("solve solved.json --objective fewest-takedowns --json").json()["optimality"],
        "proved"
    );
}

#[test]
fn bad_input_and_usage_exit_with_2_and_still_print_json() {
    let sandbox = Sandbox::new();
    for (line, words) in [
        ("solve bad.json", "bad.json: line 1: wals: unknown key"),
        ("solve missing.json", "missing.json: cannot read it"),
        ("solve three-guards", "write example:three-guards"),
        ("solve example:three-gaurds", "write example:three-guards"),
        ("solve solved.json --budget -1", "number of seconds"),
        ("solve solved.json --budget NaN", "number of seconds"),
        ("solve solved.json --threads 0", "1 or more"),
        ("solve solved.json solved.json --svg a.svg", "one level"),
        ("verify solved.json bad.json", "bad.json: line 1"),
    ] {
        let run = sandbox.run(&format!("{line} --json"));
        assert!(
            run.code == 2 && run.err.contains(words) && run.json()["error"].is_string(),
            "{line}: {}",
            run.err
        );
    }
}

#[test]
fn several_levels_give_results_in_order_and_the_gravest_exit_code() {
    let sandbox = Sandbox::new();
    for (names, code) in [
        ("impossible.json solved.json", 1),
        ("unknown.json impossible.json", 3),
        ("unknown.json bad.json", 2),
    ] {
        let run = sandbox.run(&format!("solve {names} --json --budget 0.2"));
        let files: Vec<_> = run
            .json()
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["file"].as_str().unwrap().to_owned())
            .collect();
        assert_eq!((run.code, files.join(" ").as_str()), (code, names));
    }
}

#[test]
fn one_thread_and_two_give_the_same_plans() {
    let sandbox = Sandbox::new();
    let names = (0..8).map(|seed| {
        sandbox.write(
            &format!("{seed}.json"),
            planted::level(seed, 2, Some(ghostrun::Bodies::Anywhere)).0.def().to_json(),
        );
        format!("{seed}.json ")
    });
    let names: String = names.collect();
    let [one, two] = [1, 2].map(|threads| {
        let results = sandbox.run(&format!("solve {names} --json --threads {threads}")).json();
        results.as_array().unwrap().iter().map(|result| result["plan"].clone()).collect::<Vec<_>>()
    });
    assert!(one == two && one.iter().all(Value::is_object));
}

#[test]
fn verify_names_the_first_fault() {
    let sandbox = Sandbox::new();
    sandbox.write("dash.json", dash(0.0).to_json());
    let run = sandbox.run("verify solved.json dash.json");
    let words = "Invalid: guard \"camera\" sees the player at t = 5.5714 s, at (6.5714, 1) (steps[2]).\n";
    assert_eq!((run.code, run.out.as_str()), (1, words));
    let fault = &sandbox.run("verify solved.json dash.json --json").json()["fault"];
    assert_eq!(
        (&fault["kind"], &fault["guard"], &fault["at"][1]),
        (&json!("seen"), &json!("camera"), &json!(1.0))
    );
}

#[test]
fn no_file_of_the_user_is_lost() {
    let sandbox = Sandbox::new();
    let level = sandbox.read("solved.json");
    sandbox.write("level.txt", &level);
    for line in [
        "solve level.txt --svg ./level.txt",
        "solve --svg solved.json bad.json",
        "examples three-guards --out solved.json",
    ] {
        assert_eq!(sandbox.run(line).code, 2, "{line}");
    }
    assert_eq!([sandbox.read("solved.json"), sandbox.read("level.txt")], [level.as_str(); 2]);
    let run = sandbox.run("solve solved.json --json --svg no/such/folder.svg");
    assert_eq!((run.code, &run.json()["verdict"]), (2, &json!("solved")));
}

#[test]
fn a_file_is_replaced_whole_and_not_written_over() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.svg", "old");
    // The hard link keeps the old bytes, unless the command overwrites the file in place.
    fs::hard_link(sandbox.path().join("plan.svg"), sandbox.path().join("witness")).unwrap();
    assert_eq!(sandbox.run("solve solved.json --svg plan.svg --force").code, 0);
    assert!(sandbox.read("witness") == "old" && sandbox.read("plan.svg").ends_with("</svg>\n"));
    assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 6);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let sandbox = Sandbox::new();
    for line in
        ["solve solved.json", "solve solved.json --json", "schema", "completions bash", "examples", "--help"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status =
            sandbox.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn long_work_shows_progress_on_a_terminal_only() {
    let sandbox = Sandbox::new();
    let sweep =
        "experiment unknown.json --solver auto --vary player-speed=0.9,1 --budget 0.5 --threads 1 --out out";
    for (line, progress) in
        [("solve unknown.json --budget 0.8", "searching, for up to 0.8 s"), (sweep, "1/2 tries")]
    {
        assert!(!sandbox.run(line).err.contains(progress));
        let on_terminal = format!("stty cols 100; '{}' {line}", env!("CARGO_BIN_EXE_ghostrun"));
        let mut script = Command::new("script");
        script
            .args(["-qc", &on_terminal, "/dev/null"])
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .current_dir(sandbox.path());
        match script.output() {
            Ok(output) => assert!(String::from_utf8_lossy(&output.stdout).contains(progress), "{line}"),
            Err(_) => eprintln!("the terminal half of this test needs `script`, from util-linux"),
        }
    }
}

#[test]
fn help_has_examples_and_shells_have_completions() {
    let sandbox = Sandbox::new();
    for command in [
        "",
        "solve",
        "verify",
        "analyze",
        "check",
        "diff",
        "risk",
        "experiment",
        "examples",
        "schema",
        "completions",
    ] {
        assert!(sandbox.run(&format!("{command} --help")).out.contains("Examples:\n"), "{command}");
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(sandbox.run(&format!("completions {shell}")).out.contains("objective"), "{shell}");
    }
    assert_eq!(sandbox.run("schema").json()["title"], "ghostrun level");
}

#[test]
fn a_random_solver_follows_its_seed_and_its_options() {
    let sandbox = Sandbox::new();
    let plan = |flags: &str| {
        sandbox.run(&format!("solve example:three-guards --json {flags}")).json()["plan"].clone()
    };
    let first = plan("--solver rrt-bias --seed 1");
    assert_eq!(plan("--solver rrt-bias --seed 1 --threads 2"), first);
    for flags in
        ["--solver rrt-bias --seed 2", "--solver rrt-prediction --seed 1", "--solver rrt-correction --seed 1"]
    {
        assert!(plan(flags).is_object() && plan(flags) != first, "{flags}");
    }
    let run = sandbox
        .run("solve impossible.json --solver rrt-naive --samples 50 --restarts 2 --hiding-zones learned");
    assert_eq!(run.code, 3);
    assert!(run.out.contains("3 random trees of 50 samples found no plan"), "{}", run.out);
    assert!(run.err.contains("--hiding-zones learned changes nothing, since bodies vanish"), "{}", run.err);
    for (flags, problem) in
        [("--samples 5", "is given to auto"), ("--solver rrt-bias --focus 1.5", "from 0 to 1")]
    {
        let run = sandbox.run(&format!("solve solved.json {flags}"));
        assert!(run.code == 2 && run.err.contains(problem), "{}", run.err);
    }
}

#[test]
fn verify_stops_at_its_budget() {
    let sandbox = Sandbox::new();
    let steps = Vec::from_iter((0..20_000).map(|time| json!({"t": time, "at": [1, 1]})));
    sandbox.write("level.json", room_json(json!({"goal": {"at": [1, 1]}})));
    sandbox.write("plan.json", json!({"steps": steps}));
    let [hurried, patient] =
        ["--budget 1e-9", ""].map(|flags| sandbox.run(&format!("verify level.json plan.json {flags}")));
    assert!(
        hurried.code == 3 && hurried.out.contains("the budget ran out") && patient.code == 0,
        "{}",
        hurried.out
    );
}

#[test]
fn the_margin_past_a_guard_with_no_range_is_worked_out() {
    let sandbox = Sandbox::new();
    sandbox.write("level.json", include_str!("../fixtures/guard-with-no-range.json"));
    let run = sandbox.run("solve level.json");
    assert!(run.code == 0 && run.out.starts_with("Solved"), "{}{}", run.out, run.err);
}
