//! How `confirm` reports each way in which a plan can end in the game.

use serde_json::json;

use super::{Game, assert_says};

/// A game that has been captured as `level.json`.
fn captured() -> Game {
    let game = Game::new();
    game.capture();
    game
}

/// Writes `plan.json`, which goes through these times and places of the editor.
fn write_plan(game: &Game, steps: &[(f64, f64, f64)]) {
    let steps = Vec::from_iter(steps.iter().map(|&(t, x, y)| json!({"t": t, "at": [x, -y]})));
    game.0.write("plan.json", json!({"steps": steps}));
}

#[test]
#[ignore = "needs Godot"]
fn a_plan_for_the_captured_level_is_undetected_by_either_means_of_moving() {
    let game = captured();
    let result = game.run("confirm", "--level level.json --json").json();
    assert_eq!((&result["result"], &result["by_input"]), (&json!("undetected"), &json!(true)), "{result}");
    assert!(
        result["drift"]
            .as_array()
            .unwrap()
            .iter()
            .all(|drift| drift["position"]["most"].as_f64().unwrap() < 3.0)
    );
    game.0.write("plan.json", &result["plan"]);
    game.edit("ghostrun.toml", "move =", "# move =");
    assert_says(&game.run("confirm", "plan.json --level level.json"), 0, &["Confirmed", "body"]);
}

#[test]
#[ignore = "needs Godot"]
fn a_plan_that_the_game_sees_or_stops_is_not_confirmed() {
    let game = captured();
    // The player waits at the end of Ann's aisle.
    write_plan(&game, &[(0.0, 60.0, 50.0), (2.0, 120.0, 320.0), (3.0, 215.0, 330.0), (30.0, 215.0, 330.0)]);
    assert_says(
        &game.run("confirm", "plan.json --level level.json"),
        1,
        &["Detected", "\"Ann\"", "\"spotted\""],
    );
    game.edit("ghostrun.toml", "{ signal = \"spotted\" }", "{ property = \"mood\", equals = \"angry\" }");
    game.edit("guard.gd", "spotted.emit(player)", "mood = \"angry\"");
    game.append("guard.gd", "var mood := \"calm\"\n");
    assert_says(&game.run("confirm", "plan.json --level level.json"), 1, &["Detected", "\"mood\""]);

    write_plan(&game, &[(0.0, 60.0, 50.0), (4.0, 570.0, 50.0)]);
    assert_says(&game.run("confirm", "plan.json --level level.json"), 1, &["Blocked", "Shelves/Shelf5"]);
    game.edit("ghostrun.toml", "before =", "# before =");
    assert_says(&game.run("confirm", "plan.json --level level.json"), 1, &["Blocked", "ran into nothing"]);
}

#[test]
#[ignore = "needs Godot"]
fn silence_counts_only_if_the_detection_can_fire() {
    let game = captured();
    game.edit("guard.gd", "spotted.emit(player)", "pass");
    assert_says(&game.run("confirm", "--level level.json"), 3, &["does not fire"]);
    game.edit("guard.gd", "pass", "get_tree().reload_current_scene.call_deferred()");
    write_plan(&game, &[(0.0, 215.0, 150.0), (30.0, 215.0, 150.0)]);
    assert_says(
        &game.run("confirm", "plan.json --level level.json"),
        3,
        &["reloaded", "moved to the plan's start"],
    );
    game.edit("ghostrun.toml", "\"spotted\"", "\"spoted\"");
    assert_says(&game.run("confirm", "--level level.json"), 2, &["no guard has a signal \"spoted\""]);
}

#[test]
#[ignore = "needs Godot"]
fn the_mapping_says_how_the_game_does_an_action() {
    let game = captured();
    // The player takes Ann down from behind, and then stands in her aisle.
    let steps = json!([
        {"t": 0, "at": [215, -40]},
        {"t": 0.1, "at": [215, -50], "action": "takedown", "guard": "Ann"},
        {"t": 1, "at": [215, -150]},
        {"t": 12, "at": [215, -150]},
    ]);
    game.0.write("plan.json", json!({"steps": steps}));
    let confirm = || game.run("confirm", "plan.json --level level.json");
    assert_says(&confirm(), 2, &["\"takedown\" action", "takedown ="]);
    game.append("ghostrun.toml", "takedown = 'pass'\n");
    assert_says(&confirm(), 1, &["Detected"]);
    game.edit("ghostrun.toml", "'pass'", "'''\n  if target != player:\n    target.queue_free()\n'''");
    assert_says(&confirm(), 0, &["Confirmed"]);
    game.edit("ghostrun.toml", "queue_free()", "queue_free(");
    assert_says(&confirm(), 2, &["takedown under [engine]", "not valid GDScript"]);
}
