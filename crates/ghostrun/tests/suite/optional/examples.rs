//! Tests of the built-in example of each optional rule. Without its rule, an example must get the opposite verdict.

use ghostrun::{Action, Detection, Level, Objective, Verdict, describe, draw_svg, verify, warnings};
use ghostrun_test_support::{example_text, example_with, room, solve_within};
use serde_json::{Value, json};

const SLICES: usize = 3_000;

/// JSON pointers into a level, each with its new value.
type Changes = Vec<(&'static str, Value)>;

/// The name of each example, whether it is solvable, and changes that reverse its verdict.
fn pairs() -> Vec<(&'static str, bool, Changes)> {
    let without = |pointer| vec![(pointer, Value::Null)];
    vec![
        ("meter", true, without("/guards/0/meter")),
        ("instant-radius", false, without("/guards/0/meter/instant_radius")),
        ("cones", false, without("/guards/0/cones")),
        ("polygon-cone", false, without("/guards/0/cones")),
        ("sense-radius", false, without("/guards/0/sense_radius")),
        ("smell", false, without("/guards/0/smell_radius")),
        ("visible-radius", false, without("/player/visible_radius")),
        ("screen", true, without("/screens")),
        ("guard-body", false, without("/guards/0/body_radius")),
        ("crouch", true, without("/player/crouch_speed")),
        ("low-wall", true, without("/low_walls")),
        ("dark", true, without("/dark")),
        ("noisy-floor", true, without("/player/crouch_speed")),
        ("door", true, without("/doors")),
        ("key", true, vec![("/items/0/at", json!([15, 8]))]),
        ("carried-key", true, without("/rules/takedown_radius")),
        ("switch", true, without("/switches")),
        ("loot", false, without("/items/0/required")),
        ("target", false, without("/guards/0/target")),
        ("exits", true, without("/exits")),
        ("timed-laser", true, vec![("/lasers/1/on", Value::Null), ("/lasers/1/off", Value::Null)]),
        ("floors", true, vec![("/passages/2/from", json!([10, 7])), ("/passages/2/to", json!([23, 7]))]),
        ("takedown-time", false, without("/rules/takedown_time")),
        ("from-behind", false, without("/rules/takedown_arc")),
        ("guard-reach", true, without("/guards/0/takedown_radius")),
        ("weapon", true, without("/player/weapons")),
        ("takedown-limit", false, without("/rules/max_takedowns")),
        ("spot-capacity", false, without("/hiding_spots/0/capacity")),
        ("back-and-forth", true, without("/guards/0/back_and_forth")),
        ("phase", true, without("/guards/0/phase")),
        ("around-walls", true, without("/guards/0/around_walls")),
        ("trigger", true, without("/triggers")),
        ("random-patrol", true, without("/rules/patrol_seed")),
        ("distraction", true, without("/distractions")),
        ("thrown-noise", true, without("/player/noisemakers")),
        ("placed-noise", true, without("/player/noisemakers")),
        ("combat", true, without("/rules/combat")),
        ("health-pack", true, without("/health_packs")),
    ]
}

/// The verdict on `level` after a fixed amount of work.
fn verdict(level: &Level) -> Verdict {
    let outcome = solve_within(level, Objective::Any, SLICES);
    outcome.plan.iter().for_each(|plan| assert_eq!(verify(level, plan), Ok(())));
    outcome.verdict
}

#[test]
fn each_rule_turns_a_verdict() {
    for (name, is_solvable, changes) in pairs() {
        let found =
            [&[][..], &changes].map(|changes| verdict(&example_with(&format!("rules/{name}"), changes)));
        let expected = if is_solvable {
            [Verdict::Solved, Verdict::Impossible]
        } else {
            [Verdict::Impossible, Verdict::Solved]
        };
        assert_eq!(found, expected, "{name}");
    }
}

#[test]
fn what_no_proof_covers_is_unknown() {
    let slow_to_forget = json!({"notice_time": 2.5, "forget_time": 1e15});
    // A noise only makes this guard turn, and he sees all round.
    let fenced_in = json!({
        "bounds": [0, 0, 20, 2], "fences": [{"rect": [0, 2, 20, 2.1]}],
        "player": {"start": [1, 1], "noisemakers": [{"id": "coin", "count": 1, "noise": {"earshot": 9}}]},
        "guards": [{"id": "g", "at": [10, 3], "fov": 360, "range": 4}],
    });
    for level in [example_with("rules/meter", &[("/guards/0/meter", slow_to_forget)]), room(fenced_in)] {
        assert_eq!(solve_within(&level, Objective::Any, 300).verdict, Verdict::Unknown);
    }
}

#[test]
fn the_heist_needs_each_of_its_parts() {
    let level = example_with("heist", &[]);
    let plan = solve_within(&level, Objective::Any, SLICES).plan.unwrap();
    let needed = [
        Action::Takedown("captain".into()),
        Action::Drop,
        Action::Distract("fire bell".into()),
        Action::Use("power".into()),
        Action::Use("vault".into()),
        Action::Use("diamond".into()),
    ];
    assert!(
        level.def().guards.len() == 20
            && needed
                .into_iter()
                .all(|action| plan.steps.iter().any(|step| step.action == Some(action.clone())))
    );
    for pointer in ["/switches", "/distractions", "/hiding_spots", "/rules/takedown_radius"] {
        assert_eq!(
            verdict(&example_with("heist", &[(pointer, Value::Null)])),
            Verdict::Impossible,
            "{pointer}"
        );
    }
}

#[test]
fn one_plan_lures_takes_down_hides_and_fights() {
    let combat = json!({"health": 100, "attack": 50, "guard_health": 100, "guard_attack": 60});
    let mut def = example_with("heist", &[]).def().clone();
    def.rules.combat = serde_json::from_value(combat).unwrap();
    def.guards.iter_mut().for_each(|guard| guard.health = Some(1e3));
    let doorman = json!({"id": "doorman", "at": [62, 2], "fov": 360, "range": 2, "takedown_radius": 0});
    def.guards.push(serde_json::from_value(doorman).unwrap());
    let level = Level::new(def).unwrap();
    let outcome = solve_within(&level, Objective::Any, 10 * SLICES);
    let story = describe(&level, &outcome.plan.unwrap());
    assert!(
        ["set off fire bell", "take down captain", "hide the body", "fight doorman"]
            .iter()
            .all(|words| story.contains(words)),
        "{story}"
    );
    assert_eq!(
        outcome.review.map(|review| (review.detection, review.health)),
        Some((Detection::Fought, Some(40.0)))
    );
}

#[test]
fn an_unseen_plan_is_preferred_to_a_faster_fight() {
    let level = example_with("rules/three-ways", &[]);
    let detection = |objective| solve_within(&level, objective, SLICES).review.unwrap().detection;
    assert_eq!([Objective::Any, Objective::Fastest].map(detection), [Detection::Unseen, Detection::Fought]);
}

#[test]
fn each_is_in_the_manual_has_no_warning_and_is_drawn_with_its_rule() {
    let manual = include_str!("../../../../../docs/reference/optional-rules.md");
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/levels/rules")).unwrap();
    let mut pictures = String::new();
    for name in files.map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned()) {
        let level = Level::from_json(example_text(&format!("rules/{name}"))).unwrap();
        assert!(
            manual.contains(&format!("`{name}`")) && warnings(&level).iter().all(|warning| warning.is_note),
            "{name}"
        );
        let picture = draw_svg(&level, solve_within(&level, Objective::Any, SLICES).plan.as_ref());
        let drawn = roxmltree::Document::parse(&picture).unwrap();
        pictures.extend(
            drawn.descendants().filter_map(|node| node.attribute("class")).map(|class| format!("[{class}]")),
        );
    }
    for class in [
        "cone far",
        "smell",
        "bulk",
        "dark",
        "noisy",
        "trigger",
        "screen",
        "low",
        "door",
        "laser",
        "laser timed",
        "link",
        "storey",
        "way",
        "item",
        "switch",
        "pack",
        "lure",
        "lured",
        "flight",
        "creep",
        "use",
        "fight",
    ] {
        assert!(pictures.contains(&format!("[{class}]")), "{class}");
    }
}
