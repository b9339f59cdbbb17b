//! Tests of `ghostrun experiment`: its flags, and the tables and pictures that it writes.

use std::collections::HashMap;

use ghostrun_test_support::{gate, room_json};
use serde_json::json;

use crate::sandbox::Sandbox;

/// One row of a CSV file, by column name.
type Row = HashMap<String, String>;

/// Reads a CSV file that the command wrote.
fn rows(sandbox: &Sandbox, file: &str) -> Vec<Row> {
    csv::Reader::from_reader(sandbox.read(file).as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// Runs an experiment with these `flags`, and returns the rows of its table.
#[track_caller]
fn experiment(sandbox: &Sandbox, flags: &str) -> Vec<Row> {
    let run = sandbox.run(&format!("experiment --out out {flags}"));
    assert_eq!(run.code, 0, "{}", run.err);
    rows(sandbox, "out/results.csv")
}

/// The values in one column, joined by spaces.
fn column(rows: &[Row], name: &str) -> String {
    rows.iter().map(|row| row[name].as_str()).collect::<Vec<_>>().join(" ")
}

/// How many elements of an SVG file have this `class`.
fn drawn(sandbox: &Sandbox, file: &str, class: &str) -> usize {
    let picture = sandbox.read(file);
    roxmltree::Document::parse(&picture)
        .unwrap()
        .descendants()
        .filter(|node| node.attribute("class") == Some(class))
        .count()
}

#[test]
fn a_sweep_gives_a_row_and_a_point_for_every_combination() {
    let sandbox = Sandbox::new();
    let flags = "example:three-guards --vary takedown-radius=0,8 --samples 500 --sets 2 --tries 10 --seed 4";
    let rows = experiment(&sandbox, flags);
    assert_eq!(column(&rows, "takedown_radius"), "0 0 0 0 8 8 8 8");
    assert_eq!(column(&rows[..4], "solver"), "rrt-naive rrt-bias rrt-prediction rrt-correction");
    let [never, always] = [1, 5].map(|index| {
        ["successes", "tries", "success_low", "success_high", "seed", "samples"]
            .map(|name| rows[index][name].clone())
    });
    assert_eq!(never, ["0", "20", "0.000000", "0.161125", "4", "500"]);
    assert_eq!(always, ["20", "20", "0.838875", "1.000000", "4", "500"]);
    assert!(rows[5]["samples_mean"].parse::<f64>().unwrap() < 500.0 && rows[1]["samples_mean"].is_empty());
    // The legend has one more element of this class.
    assert_eq!(drawn(&sandbox, "out/results.svg", "series3"), 3);
}

#[test]
fn the_seed_decides_the_results_and_the_threads_do_not() {
    let sandbox = Sandbox::new();
    let samples = |flags: &str| {
        let line = format!(
            "example:three-guards --solver rrt-bias --bodies anywhere --vary drop-probability=0.1..0.4:0.1 --sets 5 --tries 4 {flags}"
        );
        let rows = experiment(&sandbox, &line);
        assert_eq!(column(&rows, "drop_probability"), "0.1 0.2 0.3 0.4");
        column(&rows, "samples_mean")
    };
    assert_eq!(samples("--threads 1"), samples("--threads 3"));
    assert_ne!(samples("--seed 1"), samples("--seed 0"));
}

#[test]
fn every_option_reaches_the_search() {
    let sandbox = Sandbox::new();
    for (flag, value) in [
        ("hiding-zones", "calculated"),
        ("samples", "2000"),
        ("restarts", "2"),
        ("takedown-probability", "0.5"),
        ("takedown-bias", "0.5"),
        ("drop-probability", "0.5"),
        ("hiding-bias", "0.5"),
        ("hiding-radius", "9"),
        ("horizon", "300"),
        ("neighbours", "1"),
        ("focus", "0.5"),
        ("prefer-fewer-guards", "true"),
        ("choose-reachable", "true"),
        ("act-anywhere", "true"),
    ] {
        let base =
            "example:aventa-alley --solver rrt-bias --bodies anywhere --samples 600 --sets 1 --tries 20";
        let rows = experiment(&sandbox, &format!("{base} --vary {flag}=none,{value}"));
        assert_eq!(rows[1][&flag.replace('-', "_")], value);
        assert_ne!(rows[0]["samples_mean"], rows[1]["samples_mean"], "{flag}");
    }
}

#[test]
fn each_change_to_a_level_decides_whether_it_can_be_beaten() {
    let sandbox = Sandbox::new();
    let mut sweeping = gate(0.0);
    sweeping["guards"][0]["turn_speed"] = json!(60);
    sandbox.write("sweeping.json", room_json(sweeping));
    let keeper = json!({
        "guards": [{"id": "A", "at": [17, 1], "fov": 90, "range": 4}, {"id": "B+", "at": [19, 3], "facing": 270, "fov": 90, "range": 4}],
        "distractions": [{"id": "bell", "at": [1, 9], "responses": {"A": []}}],
        "hiding_spots": [{"rect": [0, 20, 2, 22]}, {"polygon": [[15, 5], [18, 5], [18, 8]]}],
        "rules": {"takedown_radius": 1, "bodies": "hiding_spots"}
    });
    sandbox.write("kept.json", room_json(keeper));
    for flags in [
        "unknown.json --vary player-speed=1,2",
        "sweeping.json --vary guard-speed=1,0.1",
        "kept.json --vary takedown-radius=0,1",
        "kept.json --vary remove-spot=1,0",
        "kept.json --remove-spot 0+1 --vary bodies=none,anywhere",
        "kept.json --remove-spot 1 --vary move-spot=none,0:5:-15",
        "kept.json --vary move-spot=1:0:50,1:0:1",
        "example:three-guards --takedown-radius 0 --vary remove-guard=A,B+C",
    ] {
        let rows = experiment(
            &sandbox,
            &format!("--solver rrt-bias --sets 1 --tries 1 --restarts 9 --samples 3000 {flags}"),
        );
        assert_eq!(column(&rows, "successes"), "0 1", "{flags}");
    }
    let rows = experiment(&sandbox, "kept.json --solver auto --vary remove-guard=A,B+");
    assert_eq!(column(&rows, "tries") + " " + &column(&rows, "success_low"), "1 1 1.000000 1.000000");
}

#[test]
fn pictures_show_routes_and_zones_and_names_stay_text() {
    let sandbox = Sandbox::new();
    let name = "=1+1<b>&.json";
    sandbox.write(name, sandbox.run("examples three-guards").out);
    let rows = experiment(
        &sandbox,
        &format!("{name} --solver rrt-bias --bodies anywhere --sets 2 --tries 20 --pictures"),
    );
    assert_eq!(rows[0]["level"], format!("'{name}"));
    assert_eq!(drawn(&sandbox, "out/results-routes.svg", "trail"), 31);
    assert!(
        drawn(&sandbox, "out/results-zones.svg", "safe") > 2
            && drawn(&sandbox, "out/results-zones.svg", "exposed") > 4
    );
    assert!(sandbox.read("out/results.svg").contains("=1+1&lt;b&gt;&amp;"));
}

#[test]
fn one_command_rebuilds_the_thesis() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.json", sandbox.run("examples cathedral-courtyard").out);
    let run = sandbox.run("experiment --thesis mine.json --sets 1 --tries 1 --out out");
    assert_eq!((run.code, run.err.as_str()), (0, ""));
    assert!(
        run.out.lines().any(|line| line.contains("aventa-alley") && line.ends_with("94.4% |")),
        "{}",
        run.out
    );
    let sizes = (1..=8).map(|table| rows(&sandbox, &format!("out/table-5.{table}.csv")).len());
    assert_eq!(sizes.collect::<Vec<_>>(), [4, 12, 12, 4, 4, 4, 8, 8]);
    assert_eq!(
        rows(&sandbox, "out/thief-speed.csv").iter().filter(|row| row["level"] == "mine.json").count(),
        40
    );
    for maps in ["takedowns-routes", "learned-zones"] {
        assert_eq!(drawn(&sandbox, &format!("out/{maps}.svg"), "floor"), 24);
    }
}

#[test]
fn bad_sweeps_are_refused_before_any_work() {
    let sandbox = Sandbox::new();
    for (flags, problem) in [
        ("--vary samples", "has no values"),
        ("--vary guard-sped=1", "write guard-speed"),
        ("--vary focus=0,2", "from 0 to 1"),
        ("--vary focus=0,", "from 0 to 1"),
        ("--vary focus=0..1:0.3", "does not land on its end"),
        ("--vary samples=1..5:0", "does not land on its end"),
        ("--vary samples=1...5", "invalid value"),
        ("--vary samples=1 --vary samples=2", "varied twice"),
        ("--vary samples=1..999 --vary horizon=1..999", "more than 100000 combinations"),
        ("--vary remove-guard=none,camra", "write \"camera\""),
        ("--remove-spot 0", "the level has 0 hiding spots"),
        ("--move-spot 0,1,1", "INDEX:DX:DY"),
        ("bad.json", "wals"),
    ] {
        let run = sandbox.run(&format!("experiment solved.json --out out {flags}"));
        assert!(run.code == 2 && run.err.contains(problem), "{flags}: {}", run.err);
        assert!(!sandbox.path().join("out").exists());
    }
    assert!(sandbox.run("experiment solved.json --out solved.json").err.contains("cannot write in it"));
}
