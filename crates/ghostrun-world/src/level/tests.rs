//! Bad files are refused with the line, the element and a way to mend them.

use crate::test_support::{guard, room_json};
use crate::{Guard, InputError, Level, LevelDef, Plan, Shape};
use serde_json::json;

const LEVEL: &str = r#"{
  "version": 1,
  "bounds": [0, 0, 20, 10],
  "player": {"start": [1, 1], "radius": 0.5},
  "goal": {"at": [19, 9]},
  "walls": [{"rect": [8, 0, 9, 6]},
            {"polygon": [[12, 4], [14, 4], [14, 6], [12, 6]]}],
  "guards": [
    {"id": "ann", "at": [16, 2], "fov": 70, "range": 6},
    {"id": "bob", "at": [16, 5], "fov": 90, "range": 5,
     "patrol": [{"move": [16, 8]}, {"wait": 2}]}
  ],
  "rules": {"bodies": "vanish"}
}"#;

fn error_after(old: &str, new: &str) -> InputError {
    assert!(LEVEL.contains(old), "{old}");
    Level::from_json(LEVEL.replacen(old, new, 1)).expect_err(new)
}

#[test]
fn an_error_shows_the_line_names_the_element_and_says_how_to_mend_it() {
    let expected = r#"line 9: guards[0].rnage (id "ann"): unknown key "rnage"
     9 |     {"id": "ann", "at": [16, 2], "fov": 70, "rnage": 6},
       |                                             ^
help: write "range" if that is what you meant; data of your own goes under "meta""#;
    assert_eq!(error_after("range", "rnage").to_string(), expected);
}

#[test]
fn each_kind_of_mistake_is_placed_and_explained() {
    for (old, new, line, element, words) in [
        ("\"walls\"", "\"Wall\"", 6, "Wall", "write \"walls\""),
        (
            "\"wait\": 2",
            "\"wait\": 2, \"turnSpeed\": null",
            11,
            "guards[1].patrol[1].turnSpeed",
            "\"turn_speed\"",
        ),
        ("\"fov\": 70", "\"colour\": 70", 9, "guards[0].colour", "use one of \"id\", \"at\""),
        ("\"vanish\"", "\"hiding spots\"", 13, "rules.bodies", "write \"hiding_spots\""),
        ("\"bob\"", "\"ann\"", 10, "guards[1].id", "duplicate id"),
        ("\"fov\": 70", "\"fov\": 70, \"fov\": 7", 9, "guards[0].fov", "given twice"),
        ("\"range\": 5", "\"range\": -5", 10, "guards[1].range", "negative"),
        ("\"range\": 5", "\"range\": 1e999", 10, "guards[1].range", "too large"),
        ("\"range\": 5", "\"range\": \"5\"", 10, "guards[1].range", "with no quotes"),
        (", \"range\": 6", "", 9, "guards[0]", "\"range\" is missing"),
        ("\"fov\": 90", "\"fov\": 361", 10, "guards[1].fov", "up to 360"),
        ("\"fov\": 90", "\"fov\": 180, \"cone\": \"triangle\"", 10, "guards[1].fov", "under 180"),
        ("\"wait\": 2", "\"wait\": 2, \"face\": 0", 11, "guards[1].patrol[1]", "exactly one"),
        ("[16, 8]}", "[16, 8], \"speed\": 0}", 11, "guards[1].patrol[0].speed", "above 0"),
        ("[14, 4], [14, 6]", "[14, 6], [14, 4]", 7, "walls[1].polygon", "crosses itself at (13, 5)"),
        (", [14, 6], [12, 6]", ", [12, 4]", 7, "walls[1].polygon", "at least 3"),
        ("[8, 0, 9, 6]", "[8, 0, 9]", 6, "walls[0].rect", "[x0, y0, x1, y1]"),
        ("[1, 1]", "[8.5, 1]", 4, "player.start", "inside or on walls[0]"),
        ("[1, 1]", "[7.6, 1]", 4, "player.start", "nearer to walls[0]"),
        ("[1, 1]", "[-1, 1]", 4, "player.start", "outside the bounds"),
        ("[1, 1]", "[1, 1, 0]", 4, "player.start", "[x, y]"),
        ("{\"at\": [19, 9]}", "[19, 9]", 5, "goal", "{\"at\": …}"),
        ("[0, 0, 20, 10]", "[20, 0, 0, 10]", 3, "bounds", "each max above its min"),
        ("[16, 8]", "[16, 1e12]", 11, "guards[1].patrol[0].move", "within ±2e8"),
        ("[0, 0, 20, 10]", "[0, 0, 20, 0]", 3, "bounds", "no area"),
        ("[0, 0, 20, 10]", "[1e12, 0, 1000000000020, 10]", 3, "bounds", "too far from the origin"),
        ("\"version\": 1", "\"lasers\": [], \"version\": 2", 2, "version", "upgrade ghostrun"),
        (
            "\"rules\"",
            "\"distractions\": [{\"id\": \"d\", \"at\": [1, 1], \"responses\": {\"bobb\": []}}], \"rules\"",
            13,
            "distractions[0].responses.bobb",
            "\"bob\"",
        ),
    ] {
        let error = error_after(old, new);
        assert_eq!((error.line(), error.element().as_deref()), (Some(line), Some(element)), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn broken_text_is_refused() {
    assert_eq!(error_after("[19, 9]", "[19 9]").line(), Some(5));
    assert_eq!(error_after("\"ann\"", "“ann”").line(), Some(9));
    assert!(error_after("70", "NaN").help().starts_with("write a finite number"));
    for (bytes, words) in [
        (&b""[..], "empty"),
        (b"[]", "an object"),
        (b"{\n\"caf\xe9\": 1}", "line 2: this is not UTF-8"),
        (b"{\0}", "byte-order mark"),
    ] {
        let error = Level::from_json(bytes).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_level_built_in_code_is_held_to_the_same_rules() {
    let mut def = LevelDef::new([0.0, 0.0, 9.0, 9.0], [1.0, 1.0], [8.0, 8.0]);
    def.guards.push(Guard::new("a", [5.0, f64::NAN], 90.0, 1.0));
    let error = Level::new(def).unwrap_err();
    assert_eq!((error.element().as_deref(), error.line()), (Some("guards[0].at"), None));
}

#[test]
fn input_past_the_limits_is_refused() {
    let problem = |text: String| Level::from_json(text).unwrap_err().problem().to_owned();
    assert!(problem(" ".repeat(17 << 20)).contains("16 MiB"));
    for depth in [70, 100_000] {
        let nested = format!("\"meta\": {}{}, \"version\"", "[".repeat(depth), "]".repeat(depth));
        assert!(problem(LEVEL.replace("\"version\"", &nested)).contains("nested more than 64"));
    }
    let base = || Level::from_json(LEVEL).unwrap().def().clone();
    let problem = |def| Level::new(def).unwrap_err().problem().to_owned();
    let (mut crowded, mut detailed, mut busy, mut heaped) = (base(), base(), base(), base());
    crowded.guards = vec![crowded.guards[0].clone(); 10_001];
    assert_eq!(problem(crowded), "the level has 10001 guards, and the limit is 10000");
    detailed.cover = vec![Shape::rect([0.0, 0.0, 1.0, 1.0]); 100_000];
    assert!(problem(detailed).contains("corners"));
    busy.guards[1].intro = vec![busy.guards[1].patrol[1].clone(); 100_000];
    assert!(problem(busy).contains("patrol steps"));
    heaped.walls = vec![heaped.walls[0].clone(); 5_000];
    assert!(problem(heaped).contains("on top of each other"));
}

#[test]
fn a_bad_plan_file_is_explained() {
    for (text, words) in [
        (json!({"steps": [{"t": 0, "at": [1, 1], "actoin": "drop"}]}), "write \"action\""),
        (
            json!({"plan": {"steps": [{"t": 0, "at": [1, 1], "action": "takedown"}]}}),
            "plan.steps[0]: the step names no guard",
        ),
        (json!({"verdict": "unknown", "reason": "…"}), "holds no plan"),
        (json!({"version": 2, "steps": []}), "upgrade ghostrun"),
        (room_json(json!({})), "unknown key \"bounds\""),
    ] {
        let error = Plan::from_json(text.to_string()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_name_that_means_nothing_is_refused_with_both_ends_named() {
    let area = json!({"rect": [5, 5, 6, 6]});
    for (changes, ends) in [
        (json!({"doors": [{"id": "vault", "area": area, "key": "brass"}]}), ["vault", "brass"]),
        (json!({"items": [{"id": "brass", "carried_by": "jailer"}]}), ["brass", "jailer"]),
        (json!({"switches": [{"id": "mains", "at": [2, 2], "opens": ["vault"]}]}), ["mains", "vault"]),
        (json!({"switches": [{"id": "mains", "at": [2, 2], "turns_off": ["camera"]}]}), ["mains", "camera"]),
        (
            json!({"triggers": [{"id": "plate", "area": area, "patrols": {"porter": []}}]}),
            ["plate", "porter"],
        ),
        (
            json!({"distractions": [{"id": "bell", "at": [2, 2], "responses": {"porter": []}}]}),
            ["bell", "porter"],
        ),
    ] {
        let error = Level::from_json(room_json(changes).to_string()).unwrap_err().to_string();
        let first_line = error.lines().next().unwrap();
        assert!(
            first_line.contains(&format!("(id \"{}\")", ends[0]))
                && first_line.contains(&format!("has the id \"{}\"", ends[1])),
            "{error}"
        );
    }
}

#[test]
fn each_mistake_is_refused_where_it_stands() {
    let (area, one) =
        (json!({"rect": [5, 5, 6, 6]}), |changes| json!({"guards": [guard("g", [9.0, 9.0], changes)]}));
    let floors =
        |second| json!({"floors": [{"id": "a", "bounds": [0, 0, 10, 10]}, {"id": "b", "bounds": second}]});
    for (changes, element) in [
        (json!({"walls": [{"rect": [5, 5, 6, 6], "capacity": 1}]}), "walls[0].capacity"),
        (json!({"dark": [{"area": area, "sight": 30}]}), "dark[0].sight"),
        (json!({"player": {"start": [1, 1], "visible_radius": 0.5}}), "player.visible_radius"),
        (json!({"items": [{"id": "a"}]}), "items[0]"),
        (json!({"doors": [{"id": "a", "area": area}], "items": [{"id": "a", "at": [2, 2]}]}), "items[0].id"),
        (json!({"doors": [{"id": "a", "area": {"rect": [0, 0, 2, 2]}}]}), "player.start"),
        (json!({"lasers": [{"id": "a", "from": [5, 0], "to": [5, 9], "on": 1}]}), "lasers[0].on"),
        (
            json!({"walls": [area], "passages": [{"id": "a", "from": [2, 2], "to": [5.5, 5.5]}]}),
            "passages[0].to",
        ),
        (
            json!({"guards": [guard("g", [9.0, 9.0], json!({}))], "switches": [{"id": "s", "at": [2, 2], "turns_off": ["g"]}]}),
            "switches[0].turns_off[0]",
        ),
        (
            json!({"walls": [area], "guards": [guard("g", [9.0, 9.0], json!({"around_walls": true, "patrol": [{"move": [5.5, 5.5]}]}))]}),
            "guards[0].around_walls",
        ),
        (
            json!({"rules": {"combat": {"health": 1, "attack": 1e-9, "guard_health": 1, "guard_attack": 0}}}),
            "rules.combat.attack",
        ),
        (floors([9, 0, 20, 10]), "floors[1].bounds"),
        (floors([10, 0, 30, 10]), "floors[1].bounds"),
        (one(json!({"cones": [{"fov": 30}]})), "guards[0].cones[0]"),
        (one(json!({"meter": {"notice_time": 0}})), "guards[0].meter.notice_time"),
        (one(json!({"random_patrol": {"stops": [[1, 1]]}})), "guards[0].random_patrol.stops"),
        (one(json!({"is_spared": true})), "guards[0].is_spared"),
    ] {
        let error = Level::from_json(room_json(changes).to_string()).unwrap_err();
        assert_eq!(error.element().as_deref(), Some(element), "{error}");
    }
    for mut step in [
        json!({"action": "use"}),
        json!({"action": "shoot", "guard": "g"}),
        json!({"action": "throw", "noisemaker": "coin"}),
        json!({"object": "door"}),
    ] {
        (step["t"], step["at"]) = (json!(0), json!([1, 1]));
        assert!(Plan::from_json(json!({"steps": [step]}).to_string()).is_err());
    }
}
