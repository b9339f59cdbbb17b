//! Tests that files with optional rules are read whole, get the right warnings, and never cause a panic.

use ghostrun::{Level, Objective, Plan, describe, draw_svg, verify, warnings};
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::{guard, room, seeds, solve_within};
use serde_json::{Value, json};

const EVERY_KEY: &str = include_str!("../../fixtures/optional-rules-v1.json");
const EVERY_PLAN_KEY: &str = include_str!("../../fixtures/optional-rules-v1.plan.json");

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn version_1_files_with_every_optional_key_open_whole() {
    assert_eq!(parsed(&Level::from_json(EVERY_KEY).unwrap().def().to_json()), parsed(EVERY_KEY));
    assert_eq!(parsed(&Plan::from_json(EVERY_PLAN_KEY).unwrap().to_json()), parsed(EVERY_PLAN_KEY));
}

#[test]
fn a_thing_that_can_do_nothing_gets_a_warning() {
    let (area, stout) = (json!({"rect": [5, 5, 6, 6]}), guard("g", [9.0, 9.0], json!({"body_radius": 2})));
    for (changes, element) in [
        (json!({"walls": [area], "items": [{"id": "a", "at": [5.5, 5.5], "radius": 0.4}]}), "items[0]"),
        (json!({"switches": [{"id": "a", "at": [2, 2]}]}), "switches[0]"),
        (json!({"distractions": [{"id": "a", "at": [2, 2]}]}), "distractions[0]"),
        (json!({"doors": [{"id": "a", "area": area, "radius": 0}]}), "doors[0]"),
        (json!({"health_packs": [{"id": "a", "at": [2, 2], "health": 1}]}), "health_packs[0]"),
        (
            json!({"guards": [guard("g", [9.0, 9.0], json!({"intro": [{"move": [12, 9]}]}))], "items": [{"id": "a", "carried_by": "g"}]}),
            "items[0]",
        ),
        (json!({"low_walls": [area]}), "low_walls[0]"),
        (json!({"guards": [stout], "rules": {"takedown_radius": 1}}), "guards[0]"),
        (json!({"guards": [guard("g", [9.0, 9.0], json!({"target": true}))]}), "guards[0]"),
    ] {
        assert_eq!(
            Vec::from_iter(warnings(&room(changes)).into_iter().map(|warning| warning.element)),
            [element]
        );
    }
}

/// Every number in `value`, at any depth.
fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(entries) => entries.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

#[test]
fn no_value_of_an_optional_key_causes_a_panic_or_a_hang() {
    let (mut rng, mut accepted) = (Rng::new(1), 0);
    for _ in seeds(600) {
        let (mut level, mut plan) = (parsed(EVERY_KEY), parsed(EVERY_PLAN_KEY));
        for _ in 0..rng.u8(1..4) {
            let mut numbers: Vec<_> = [&mut level, &mut plan].into_iter().flat_map(numbers).collect();
            let index = rng.usize(..numbers.len());
            *numbers[index] = rng.pick(&[0.0, 0.0, -1.0, 1e15, 1e-15, 1e-300, 1e6, 1e-7, 360.0, 4e9]).into();
        }
        let (Ok(level), Ok(plan)) = (Level::from_json(level.to_string()), Plan::from_json(plan.to_string()))
        else {
            continue;
        };
        let found = solve_within(&level, Objective::Any, 40).plan;
        found.iter().for_each(|plan| assert_eq!(verify(&level, plan), Ok(())));
        let shown = draw_svg(&level, found.as_ref())
            + &describe(&level, &plan)
            + &format!("{:?}{:?}", warnings(&level), verify(&level, &plan));
        assert!(!shown.contains("NaN"), "{}", level.def().to_json());
        accepted += 1;
    }
    assert!(accepted > 150, "{accepted} accepted");
}
