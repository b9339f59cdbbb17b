//! Tests that likely mistakes in a level get a warning, and that harmless things that look like them do not.

use ghostrun_solve::warnings;
use ghostrun_test_support::{EXAMPLES, example, room};
use ghostrun_world::Level;
use serde_json::{Value, json};

/// The text of each warning about the test room with these `changes`.
fn warnings_for(changes: Value) -> Vec<String> {
    warnings(&room(changes)).iter().map(ToString::to_string).collect()
}

/// Changes that add a wall, and a guard who starts at `at` and patrols through `stops`.
fn walker(at: [f64; 2], stops: &[[f64; 2]]) -> Value {
    let patrol: Vec<_> = stops.iter().map(|stop| json!({"move": stop})).collect();
    let guard = json!({"id": "g", "at": at, "fov": 60, "range": 1, "turn_speed": 90, "patrol": patrol});
    json!({"guards": [guard], "walls": [{"rect": [8, 0, 10, 6]}]})
}

#[test]
fn each_likely_mistake_gets_one_warning() {
    let closet = json!([{"rect": [0, 7, 4, 7.5]}, {"rect": [3.5, 7, 4, 10]}]);
    let spots = json!([{"rect": [5, 8, 5.1, 8.1]}, {"rect": [0, 8, 2, 10]}]);
    for (changes, beginning) in [
        (walker([6.0, 3.0], &[[12.0, 3.0]]), "guards[0]: guard \"g\" walks through walls[0] at (9, 3)"),
        (
            walker([6.0, 3.0], &[[6.0, 4.0], [6.0, 8.0], [12.0, 8.0], [12.0, 4.0]]),
            "guards[0]: guard \"g\" walks through",
        ),
        (walker([9.0, 3.0], &[]), "guards[0]: guard \"g\" stands inside walls[0]"),
        (walker([0.5, 1.0], &[]), "player.start: guard \"g\" sees the start at t = 0"),
        (json!({"fences": closet, "hiding_spots": spots}), "hiding_spots[1]: the player cannot walk into"),
        (json!({"walls": [{"rect": [18, 0, 20, 2]}]}), "goal.at: the goal is in or against walls[0]"),
        (json!({"rules": {"takedown_radius": 1, "bodies": "hiding_spots"}}), "rules.bodies"),
        (json!({"rules": {"clear_all": true}}), "rules.clear_all"),
    ] {
        let found = warnings_for(changes);
        assert!(found.len() == 1 && found[0].starts_with(beginning), "{found:?}");
    }
}

#[test]
fn instant_turns_get_one_note() {
    let guard = |id| json!({"id": id, "at": [9, 5], "fov": 60, "range": 1, "patrol": [{"move": [12, 5]}, {"move": [9, 5]}]});
    let found = warnings(&room(json!({"guards": [guard("a"), guard("b"), guard("c")]})));
    assert!(
        found.len() == 1
            && found[0].is_note
            && found[0].message.starts_with("guard \"a\" and 2 others turn instantly")
    );
}

#[test]
fn sound_levels_get_none() {
    assert_eq!(warnings_for(walker([8.0, 1.0], &[[8.0, 6.0], [10.0, 6.0], [8.0, 6.0]])), [""; 0]);
    for name in EXAMPLES {
        assert_eq!(warnings(&Level::new(example(name)).unwrap()), [], "{name}");
    }
}
