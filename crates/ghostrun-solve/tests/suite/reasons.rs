//! Tests that the reason of a proof names its real cause.

use ghostrun_solve::{Options, prove, solve, with_safety_margins};
use ghostrun_test_support::{chain, example, gate, plug, room};
use ghostrun_world::Level;
use ghostrun_world::model::Assumptions;
use serde_json::{Value, json};

/// Asserts that the reason of each level holds the words that come with it. All failures are reported together.
fn assert_reasons<'a>(cases: impl IntoIterator<Item = (Level, &'a str)>) {
    let failures = cases.into_iter().filter_map(|(level, words)| {
        let mut slices = 0..5_000;
        let reason = prove(&level, || slices.next().is_some()).map_or("no proof".into(), |it| it.reason);
        (!reason.contains(words)).then(|| format!("{reason}\n  lacks: {words}\n"))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

fn assert_reasons_of_rooms<const N: usize>(cases: [(Value, &str); N]) {
    assert_reasons(cases.map(|(changes, words)| (room(changes), words)));
}

fn with(mut level: Value, changes: Value) -> Value {
    level.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    level
}

/// A guard with his back to the start, who watches the goal.
fn keeper() -> Value {
    json!({"id": "keeper", "at": [14, 1], "fov": 90, "range": 9})
}

#[test]
fn each_impossible_example_names_its_rule() {
    let cases = [
        ("cones", "counting the extra cones"),
        ("from-behind", "cannot get behind guard \"porter\", within the takedown_arc of 120°"),
        ("guard-body", "counting body_radius"),
        ("instant-radius", "an instant_radius of 9"),
        ("loot", "guard \"camera\" bars every way to the required item \"gem\""),
        ("sense-radius", "senses all round as far as 1.5, which covers the takedown_radius of 1"),
        ("smell", "counting smell_radius"),
        ("spot-capacity", "capacity of the hiding spots allows only 1 take-down"),
        ("takedown-limit", "max_takedowns allows only 1 take-down"),
        ("takedown-time", "takedown_time is 10 s"),
        ("target", "\"baron\" is covered by guard \"camera\", who is invulnerable"),
        ("visible-radius", "visible_radius of 0.3"),
    ];
    assert_reasons(
        cases.map(|(name, words)| (Level::new(example(&format!("rules/{name}"))).unwrap(), words)),
    );
}

#[test]
fn a_shut_way_names_its_door_gap_or_drop() {
    let wall = json!({"rect": [9, 0, 11, 10]});
    let locked =
        |key: Value| json!({"doors": [{"id": "vault", "area": wall, "key": "brass"}], "items": [key]});
    let warden = json!([{"id": "warden", "at": [5, 9], "fov": 10, "range": 1, "invulnerable": true}]);
    assert_reasons_of_rooms([
        (json!({"walls": [wall]}), "walls close every way to the goal"),
        (
            locked(json!({"id": "brass", "at": [15, 5]})),
            "The key \"brass\" is behind the door \"vault\", which needs that key",
        ),
        (
            with(locked(json!({"id": "brass", "carried_by": "warden"})), json!({"guards": warden})),
            "\"warden\" carries the key \"brass\"; guard \"warden\" is invulnerable",
        ),
        (
            json!({"doors": [{"id": "d", "area": wall}], "switches": [{"id": "s", "at": [15, 5], "opens": ["d"]}]}),
            "The switch \"s\" is behind the door \"d\", which needs that switch",
        ),
        (
            json!({"walls": [{"rect": [9, 0, 11, 4]}, {"rect": [9, 4.5, 11, 10]}],
                "player": {"start": [1, 1], "radius": 0.3}}),
            "is 0.5 wide, and the player's radius of 0.3 needs 0.6",
        ),
        (
            json!({"walls": [{"rect": [0, 5, 20, 6]}], "items": [{"id": "gem", "at": [9, 8], "required": true}],
                "passages": [{"id": "hole", "kind": "drop", "from": [5, 3], "to": [5, 8]}]}),
            "cannot take the required item \"gem\" and then get away. The drop \"hole\" is one-way",
        ),
    ]);
}

#[test]
fn a_guard_in_the_way_comes_with_why_he_stays() {
    let facing = |id, x, facing| json!({"id": id, "at": [x, 5], "facing": facing, "fov": 70, "range": 9});
    let mut watched = chain();
    let first = watched["guards"][0]["at"].clone();
    let camera = json!({"id": "camera", "at": first, "fov": 360, "range": 1.5, "invulnerable": true});
    watched["guards"].as_array_mut().unwrap().push(camera);
    let foe = |id: &str, x: f64| json!({"id": id, "at": [x, 1], "fov": 360, "range": 2});
    let bodies = |bodies: &str| json!({"takedown_radius": 1, "bodies": bodies});
    let witness = json!({"id": "witness", "at": [10, 5], "fov": 360, "range": 30, "invulnerable": true,
        "meter": {"notice_time": 1000}});
    assert_reasons_of_rooms([
        (
            json!({"guards": [facing("west", 7.0, 0.0), facing("east", 13.0, 180.0)], "goal": {"at": [10, 5]},
                "rules": {"takedown_radius": 1}}),
            "\"west\" and \"east\" cover each other",
        ),
        (watched, "which ends at guard \"camera\", who is invulnerable"),
        (
            json!({"guards": [keeper()], "rules": bodies("hiding_spots"), "hiding_spots": [{"rect": [0, 9, 1, 10]}],
            "walls": [{"rect": [0, 7, 20, 8]}]}),
            "body of guard \"keeper\" cannot be carried to a hiding spot",
        ),
        (json!({"guards": [keeper(), witness], "rules": bodies("anywhere")}), "guard \"witness\" looks on"),
        (
            json!({"walls": [{"rect": [0, 2, 20, 10]}], "guards": [foe("a", 7.0), foe("b", 13.0)],
                "rules": {"combat": {"health": 10, "attack": 1, "guard_health": 3, "guard_attack": 3}}}),
            "on a health of 10: fighting guards \"a\" and \"b\" costs at least 6 and 6",
        ),
    ]);
}

#[test]
fn a_lost_race_gives_its_figures() {
    let corridor = json!({"walls": [{"rect": [0, 2, 20, 10]}]});
    let eye = json!({"id": "eye", "at": [10, 1], "fov": 360, "range": 3, "meter": {"notice_time": 2}});
    let lured = json!({"id": "eye", "at": [10, 1], "fov": 360, "range": 3, "speed": 50});
    let bell = json!({"id": "bell", "at": [2, 1],
        "responses": {"eye": [{"move": [10, 9]}, {"wait": 1}, {"move": [10, 1]}]}});
    assert_reasons_of_rooms([
        (gate(5.5), "the crossing takes 6 s, and the gap is 5.5 s"),
        (plug(None), "guard \"plug\" leaves no gap long enough"),
        (with(gate(7.0), json!({"rules": {"time_limit": 20.5}})), "the time limit of 20.5 s"),
        (with(corridor.clone(), json!({"guards": [eye]})), "about 5.66 s in view, and notice_time is 2 s"),
        (
            with(corridor.clone(), json!({"guards": [lured], "distractions": [bell]})),
            "distraction \"bell\" does not draw guard \"eye\" far enough away, or for long enough",
        ),
        (
            with(
                corridor,
                json!({"player": {"start": [1, 1], "radius": 0.5, "speed": 1},
                "lasers": [{"id": "beam", "from": [10, 0], "to": [10, 2], "on": 2, "off": 0.5}]}),
            ),
            "the crossing takes 1 s, and the gap is 0.5 s",
        ),
    ]);
    let careful =
        Assumptions { margin: 1.0, ..Assumptions::default() }.compile(room(gate(7.0)).def().clone());
    assert_reasons([(careful.unwrap(), "the crossing takes 6 s, and the gap is 5 s after the margin")]);
}

#[test]
fn a_whole_solve_gives_the_figures_too() {
    let reason = solve(&room(gate(5.5)), &Options::default()).reason.unwrap();
    assert!(
        reason.ends_with("from (7.0, 2.0) to (13.0, 2.0) the crossing takes 6 s, and the gap is 5.5 s"),
        "{reason}"
    );
}

#[test]
fn a_crossing_is_the_shortest_and_is_left_out_if_a_shelter_may_split_it() {
    assert_reasons_of_rooms([
        (
            json!({"bounds": [0, 0, 20, 20], "player": {"start": [1, 19]}, "goal": {"at": [19, 1]},
                "guards": [{"id": "c", "at": [-20, -14], "facing": 38, "fov": 6, "range": 100,
                "invulnerable": true,
                "patrol": [{"wait": 10}, {"face": 218}, {"wait": 1}, {"face": 38}]}]}),
            "the crossing takes 2.77 s",
        ),
        (
            json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1], "speed": 2},
                "goal": {"at": [19, 1]}, "guards": [{"id": "c", "at": [10, 8], "facing": 270, "fov": 90,
                "range": 15, "invulnerable": true, "meter": {"notice_time": 2}}],
                "dark": [{"area": {"rect": [9, 0, 11, 2]}, "sight": 0.1}]}),
            "notices the player on every way to the goal, with a notice_time of 2 s",
        ),
        (
            json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1], "crouch_speed": 1},
                "goal": {"at": [19, 1]}, "guards": [{"id": "c", "at": [10, 8], "facing": 270, "fov": 90,
                "range": 15, "invulnerable": true,
                "patrol": [{"wait": 10}, {"face": 90}, {"wait": 2}, {"face": 270}]}],
                "low_walls": [{"rect": [9, 2, 11, 2.2]}]}),
            "leaves no gap long enough",
        ),
    ]);
}

#[test]
fn the_clearance_is_told_apart_from_the_radius() {
    let gap = json!({"walls": [{"rect": [9, 0, 11, 4]}, {"rect": [9, 5, 11, 10]}]});
    let door = json!({"doors": [{"id": "d", "area": {"rect": [9, 0, 11, 10]}, "radius": 0.5}]});
    assert_reasons([gap, door].map(|changes| {
        let level = room(with(changes, json!({"player": {"start": [1, 1], "radius": 0.3}})));
        let level = with_safety_margins(level, &Options::default().with_clearance(0.3)).unwrap();
        (level, "the player's radius of 0.3 with the clearance of 0.3")
    }));
}

#[test]
fn a_rule_that_is_not_the_cause_is_not_blamed() {
    assert_reasons_of_rooms([
        (
            json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]},
                "guards": [{"id": "a", "at": [10, 1], "facing": 0, "fov": 10, "range": 1, "target": true,
                "takedown_radius": 0}], "rules": {"takedown_radius": 1}}),
            "but the takedown_radius for guard \"a\" is 0",
        ),
        (
            json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]},
                "guards": [{"id": "a", "at": [10, 1], "facing": 0, "fov": 10, "range": 1,
                "target": true}], "rules": {"takedown_radius": 1, "max_takedowns": 0}}),
            "but the rule max_takedowns is 0",
        ),
        (
            json!({"bounds": [0, 0, 20, 6], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]},
                "walls": [{"rect": [10, 2, 10.2, 4]}], "doors": [{"id": "d",
                "area": {"rect": [10, 0, 10.2, 2]}}], "guards": [{"id": "c", "at": [13, 7],
                "facing": 270, "fov": 60, "range": 10, "invulnerable": true}],
                "rules": {"time_limit": 18.5}}),
            "guard \"c\" bars every way to the goal",
        ),
        (
            json!({"bounds": [0, 0, 20, 6], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]},
                "walls": [{"rect": [3, 4, 4, 5]}], "low_walls": [{"rect": [10, 0, 11, 6]}]}),
            "low walls close every way",
        ),
        (
            json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]},
                "guards": [{"id": "a", "at": [10, 1], "facing": 0, "fov": 170, "range": 4,
                "cones": [{"fov": 360, "range": 1.5}]}], "rules": {"takedown_radius": 1}}),
            "senses all round as far as 1.5",
        ),
        (
            json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1], "radius": 0.1,
                "visible_radius": 0.01}, "goal": {"at": [19, 1]}, "guards": [{"id": "c", "at": [10, 3],
                "facing": 270, "fov": 90, "range": 5, "invulnerable": true, "cones": [{"fov": 10,
                "range": 0.1, "aim": 180}]}]}),
            "bars every way to the goal. Guard",
        ),
    ]);
}

#[test]
fn a_time_limit_is_blamed_if_the_way_is_open_but_long() {
    let detour = json!({"walls": [{"rect": [9, 0, 11, 9]}], "player": {"start": [1, 1], "speed": 1},
        "rules": {"time_limit": 19}});
    assert_reasons_of_rooms([(detour, "the time limit of 19 s is too short for any way to the goal")]);
}

#[test]
fn a_reason_names_all_that_has_a_part_in_it() {
    assert_reasons_of_rooms([
        (
            json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]},
                "guards": [{"id": "a", "at": [10, 1], "facing": 0, "fov": 170, "range": 2}, {"id": "c",
                "at": [10, 3], "facing": 270, "fov": 120, "range": 5, "invulnerable": true,
                "patrol": [{"wait": 10}, {"face": 90}, {"wait": 8}, {"face": 270}]}],
                "rules": {"takedown_radius": 1, "takedown_time": 10}}),
            "with guard \"c\" on watch, as takedown_time is 10 s",
        ),
        (
            json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]},
                "guards": [{"id": "a", "at": [10, 1], "facing": 0, "fov": 170, "range": 4}],
                "rules": {"takedown_radius": 1, "bodies": "hiding_spots"}}),
            "the level has no hiding spots",
        ),
        (
            json!({"bounds": [0, 0, 20, 2], "player": {"start": [1, 1]}, "goal": {"at": [19, 1]},
                "doors": [{"id": "d", "area": {"rect": [10, 0, 10.2, 2]}, "key": "k"}, {"id": "e",
                "area": {"rect": [17, 0, 17.2, 2]}, "key": "k"}], "items": [{"id": "k", "at": [12, 1],
                "radius": 0.5}], "switches": [{"id": "s", "at": [15, 1], "radius": 0.5, "opens": ["d"]}]}),
            "needs the key \"k\" or the switch \"s\"",
        ),
    ]);
    let target = json!({"id": "a", "at": [10, 5], "fov": 10, "range": 0.1, "target": true});
    let camera = |id, y, facing| json!({"id": id, "at": [10, y], "facing": facing, "fov": 90, "range": 3.4, "invulnerable": true});
    assert_reasons_of_rooms([(
        json!({"guards": [target, camera("south", 2, 90), camera("north", 8, 270)], "rules": {"takedown_radius": 1}}),
        "Guards \"south\" and \"north\" bar every way to guard \"a\"",
    )]);
}

/// `changes` to a corridor that is 20 long and 4 wide, with the start and the goal at its ends.
fn corridor(changes: Value) -> Value {
    with(json!({"bounds": [0, 0, 20, 4], "player": {"start": [1, 2]}, "goal": {"at": [19, 2]}}), changes)
}

#[test]
fn a_crossing_has_no_figures_where_another_rule_decides_its_time() {
    let camera = |changes| {
        with(
            json!({"id": "c", "at": [10, 5], "facing": 270, "fov": 90, "range": 9, "invulnerable": true}),
            changes,
        )
    };
    let blinking = camera(json!({"patrol": [{"wait": 2}, {"face": 90}, {"wait": 0.5}, {"face": 270}]}));
    let vent = json!([{"id": "v", "kind": "vent", "from": [3, 2], "to": [10, 2]}]);
    let carrier = json!({
        "player": {"start": [1, 2], "carry_speed": 2}, "rules": {"takedown_radius": 1, "bodies": "anywhere"},
        "guards": [blinking, {"id": "far", "at": [18, 3.5], "fov": 0, "range": 0}],
    });
    assert_reasons_of_rooms([
        (corridor(json!({"guards": [blinking], "passages": vent})), "leaves no gap long enough"),
        (corridor(carrier), "leaves no gap long enough"),
        (
            corridor(json!({"guards": [camera(json!({"meter": {"notice_time": 1, "instant_radius": 3}}))]})),
            "with a notice_time of 1 s, counting an instant_radius of 3",
        ),
    ]);
}

#[test]
fn a_shut_door_is_explained_by_each_thing_that_could_open_it() {
    let door = |changes| json!([with(json!({"id": "d", "area": {"rect": [10, 0, 10.2, 4]}}), changes)]);
    let switches = [("far", 15), ("near", 5)].map(|(id, x)| json!({"id": id, "at": [x, 2], "opens": ["d"]}));
    let camera = json!({"id": "c", "at": [5, 2], "fov": 360, "range": 1, "invulnerable": true});
    assert_reasons_of_rooms([
        (
            corridor(json!({"doors": door(json!({})), "switches": switches, "guards": [camera]})),
            "guard \"c\" bars every way to the switch \"near\"",
        ),
        (
            corridor(
                json!({"player": {"start": [1, 2], "radius": 0.5}, "items": [{"id": "k", "at": [5, 2]}],
                "doors": door(json!({"key": "k", "radius": 0.2}))}),
            ),
            "whose radius of 0.2 is no more than the player's radius of 0.5",
        ),
    ]);
}

#[test]
fn a_rule_is_not_blamed_for_what_the_layout_does() {
    let target = json!([{"id": "t", "at": [15, 2], "facing": 270, "fov": 10, "range": 1, "target": true}]);
    let drop = |id, from, to| json!({"id": id, "kind": "drop", "from": from, "to": to});
    let two_errands = json!({
        "rules": {"time_limit": 1000},
        "walls": [{"rect": [0, 3, 20, 3.1]}, {"rect": [0, 0.9, 20, 1]}, {"rect": [15, 0, 15.1, 4]}],
        "items": [{"id": "i", "at": [5, 3.5], "required": true}, {"id": "j", "at": [5, 0.5], "required": true}],
        "passages": [drop("p", [3.0, 2.0], [3.0, 3.5]), drop("q", [4.0, 2.0], [3.0, 0.5]),
            drop("r", [9.0, 3.5], [17.0, 2.0]), drop("s", [9.0, 0.5], [17.0, 2.0])],
    });
    assert_reasons_of_rooms([
        (corridor(two_errands), "The drop \"p\" is one-way"),
        (
            corridor(json!({"guards": target, "fences": [{"rect": [14.7, 1.7, 15.3, 2.3]}],
                "rules": {"takedown_radius": 1, "takedown_arc": 180}})),
            "An obstacle is in the way wherever the player gets near enough",
        ),
        (
            corridor(json!({"guards": target, "player": {"start": [1, 2], "carry_speed": 0.5},
                "rules": {"takedown_radius": 1, "bodies": "hiding_spots"}, "walls": [{"rect": [10, 0, 11, 4]}],
                "hiding_spots": [{"rect": [0, 0, 1, 1]}],
                "passages": [{"id": "v", "kind": "vent", "from": [9, 2], "to": [12, 2]}]})),
            "cannot be carried to a hiding spot, and a vent takes no bodies",
        ),
    ]);
}

#[test]
fn a_time_limit_is_proved_too_short_with_other_exits_or_a_passage_that_takes_no_time() {
    let rules = json!({"time_limit": 3});
    assert_reasons_of_rooms([
        (corridor(json!({"rules": rules, "exits": [{"at": [6, 2]}]})), "run to the nearest exit takes 5 s"),
        (
            corridor(json!({"rules": rules, "passages": [{"id": "v", "from": [2, 2], "to": [15, 2]}]})),
            "the time limit of 3 s is too short for any way to the goal",
        ),
    ]);
}
