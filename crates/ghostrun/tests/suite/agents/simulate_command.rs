//! Tests of `ghostrun simulate`.

use ghostrun_test_support::{distance, room_json};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// The tracks of a replay that have this `role`.
fn tracks<'a>(replay: &'a Value, role: &'a str) -> impl Iterator<Item = &'a Value> {
    replay["tracks"].as_array().unwrap().iter().filter(move |track| track["role"] == role)
}

/// The last position on a track.
fn end_of(track: &Value) -> [f64; 2] {
    let last = track["points"].as_array().unwrap().last().unwrap();
    [1, 2].map(|axis| last[axis].as_f64().unwrap())
}

#[test]
fn a_noise_is_hunted_and_the_guards_go_back() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("simulate example:manor --noise 17,18,2 --set hunt_time=3 --json --html a.html");
    let replay = run.json();
    assert_eq!(
        replay["events"][0],
        json!({"t": 2.0, "guard": null, "event": null, "text": "a noise at (17, 18)"})
    );
    assert!(
        replay["events"].as_array().unwrap().iter().any(|entry| entry["event"] == json!({"began": "flank"}))
    );
    assert!(
        replay["duration"].as_f64().unwrap() < 40.0
            && sandbox.read("a.html").contains("4 guards are disturbed")
    );
    assert!(tracks(&replay, "guard").all(|track| {
        ["patrol", "idle"].map(Value::from).contains(&track["states"].as_array().unwrap().last().unwrap()[1])
    }));
}

#[test]
fn by_default_the_player_follows_the_solvers_plan() {
    let replay = Sandbox::new().run("simulate example:manor --companion --json").json();
    assert!(
        replay["summary"]
            .as_str()
            .unwrap()
            .ends_with("the player is never seen, the companion is never seen, no guard is disturbed")
    );
    assert!(distance(end_of(tracks(&replay, "companion").next().unwrap()), [38.5, 24.5]) < 2.0);
    // A patrol is a few keyframes, and not a point for each frame.
    assert!(tracks(&replay, "guard").all(|track| track["points"].as_array().unwrap().len() < 20));
}

#[test]
fn a_route_is_played_until_the_player_is_caught() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.json",
        room_json(json!({"guards": [{"id": "a", "at": [10, 5], "facing": 270, "fov": 90, "range": 6}]})),
    );
    sandbox.write("a.csv", "t,x,y\n0,1,1\n9,10,1\n60,10,1\n");
    let run = sandbox.run("simulate a.json --route a.csv");
    assert!(
        run.code == 0
            && run.out.contains("the player is noticed at 5.6 s")
            && run.out.contains("guard \"a\" attacks the player"),
        "{}",
        run.out
    );
    assert!(run.out.lines().count() < 15);
}

#[test]
fn walkers_and_a_passer_by_get_where_they_go() {
    let replay = Sandbox::new().run("simulate example:manor --walker 18,22,25,22 --walker 25,22,12,22 --character 26,9,180,friend --json").json();
    let ends = Vec::from_iter(tracks(&replay, "walker").chain(tracks(&replay, "passer_by")).map(end_of));
    assert!(
        ends.len() == 3
            && ends
                .iter()
                .zip([[25.0, 22.0], [12.0, 22.0], [38.5, 24.5]])
                .all(|(&a, b)| distance(a, b) < 0.5),
        "{ends:?}"
    );
}

#[test]
fn a_walker_counts_as_arrived_only_while_he_is_on_his_target() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", room_json(json!({"player": {"start": [1, 1], "radius": 0.5, "speed": 1.5}})));
    let targets = [[17.0, 5.0], [3.0, 5.0], [15.0, 5.0], [5.0, 5.0]];
    let walkers = String::from_iter(targets.map(|[x, y]| format!(" --walker {},{y},{x},{y}", 20.0 - x)));
    for (flags, min_arrived) in [("--duration 8", 0), ("--duration 8.5", 0), ("", 4)] {
        let replay = sandbox.run(&format!("simulate a.json{walkers} --json {flags}")).json();
        let there = tracks(&replay, "walker")
            .zip(targets)
            .filter(|&(track, target)| distance(end_of(track), target) < 0.02)
            .count();
        let summary = replay["summary"].as_str().unwrap();
        assert!(
            there >= min_arrived && summary.contains(&format!("{there} of 4 walkers")),
            "{there}: {summary}"
        );
    }
}

#[test]
fn a_bad_scenario_is_refused_by_name() {
    for (flags, cause) in [
        ("--noise 99,1", "--noise: (99, 1) is outside the level"),
        ("--noise 1,1,-2", "not negative"),
        ("--hide 20,3", "is inside wall"),
        ("--character 1,1,0,enemy", "heckler"),
        ("--duration 1e9", "at most 3600"),
        ("--set hunt_tim=3", "hunt_time"),
        ("--set hunting=best", "bryce"),
        ("--set look_time=-1", "look_time"),
        ("--html solved.json", "solved.json"),
    ] {
        let run = Sandbox::new().run(&format!("simulate example:manor {flags}"));
        assert!(run.code == 2 && run.err.contains(cause), "{flags}: {}", run.err);
    }
}

#[test]
fn every_plan_of_the_examples_is_read_whole_and_plays_as_it_was_solved() {
    let sandbox = Sandbox::new();
    for name in "thrown-noise placed-noise distraction crouch door weapon floors meter trigger heist combat"
        .split(' ')
    {
        let solved = sandbox.run(&format!("solve example:{name} --json")).json();
        sandbox.write("plan.json", &solved);
        let measured = sandbox.run(&format!("risk example:{name} plan.json --json")).json();
        assert_eq!(measured[0]["plan"]["steps"], solved["plan"]["steps"], "{name}");
        for flags in ["", "--route plan.json", "--route plan.json --frame-rate 1"] {
            let run = sandbox.run(&format!("simulate example:{name} {flags}"));
            let outcome = match name {
                "combat" => "is noticed",
                "meter" => "is glimpsed",
                _ => "is never seen",
            };
            assert!(
                run.out.contains(outcome) && !run.out.contains("chase") && run.err.is_empty(),
                "{name}: {}{}",
                run.out,
                run.err
            );
        }
    }
}

#[test]
fn a_table_can_hold_every_action_and_a_wrong_one_is_refused() {
    let sandbox = Sandbox::new();
    let player = json!({
        "start": [1, 1], "crouch_speed": 1, "weapons": [{"id": "dart", "range": 9}],
        "noisemakers": [{"id": "coin", "count": 1, "range": 5, "noise": {"earshot": 1}}]
    });
    let guards = json!([{"id": "a", "at": [5, 5], "fov": 0, "range": 0}]);
    sandbox.write(
        "a.json",
        room_json(json!({"player": player, "guards": guards, "items": [{"id": "gem", "at": [1, 1]}]})),
    );
    let risk = |rows: &str| {
        sandbox.write(
            "a.csv",
            format!("t,x,y,crouched,action,guard,weapon,object,noisemaker,to_x,to_y\n{rows}\n"),
        );
        sandbox.run("risk a.json a.csv --json")
    };
    assert_eq!(
        risk("0,1,1,,use,,,gem\n1,2,1,TRUE,shoot,a,dart\n2,2,1,0,throw,,,,coin,4,2").json()[0]["plan"]["steps"],
        json!([
            {"t": 0.0, "at": [1.0, 1.0], "action": "use", "object": "gem"},
            {"t": 1.0, "at": [2.0, 1.0], "crouched": true, "action": "shoot", "guard": "a", "weapon": "dart"},
            {"t": 2.0, "at": [2.0, 1.0], "action": "throw", "noisemaker": "coin", "to": [4.0, 2.0]}
        ])
    );
    for (row, cause) in [
        ("0,1,1,,use,,,gold", "no object \"gold\""),
        ("0,1,1,,distract", "names no distraction"),
        ("0,1,1,,throw,,,,coin", "no place to land"),
        ("0,1,1,maybe", "crouched is \"maybe\""),
    ] {
        let run = risk(row);
        assert!(run.code == 2 && run.err.contains(cause), "{row}: {}", run.err);
    }
}
