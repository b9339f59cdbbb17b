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
    assert_says(&confirm(), 1, &["Unfinished", "not at the goal"]);
    game.edit("ghostrun.toml", "queue_free()", "queue_free(");
    assert_says(&confirm(), 2, &["takedown under [engine]", "not valid GDScript"]);
}

/// A captured game with a plan that walks straight down to the exit, far from the guards. It takes 1 s.
fn with_a_short_walk() -> Game {
    let game = Game::new();
    game.edit("storeroom.tscn", "Vector2(570, 50)", "Vector2(60, 210)");
    game.edit("guard.gd", "var view_range := 0.0", "var view_range := 0.0\nvar is_alert := false");
    game.edit("guard.gd", "spotted.emit(player)", "spotted.emit(player)\n\t\tis_alert = true");
    game.capture();
    write_plan(&game, &[(0.0, 60.0, 50.0), (1.0, 60.0, 195.0)]);
    game
}

#[test]
#[ignore = "needs Godot"]
fn no_sign_is_missed_for_its_time_or_its_guard() {
    let game = with_a_short_walk();
    game.edit("ghostrun.toml", "move =", "# move =");
    game.edit(
        "ghostrun.toml",
        "{ signal = \"spotted\" }",
        "[{ signal = \"spotted\" }, { property = \"is_alert\" }]",
    );
    let confirm = || game.run("confirm", "plan.json --level level.json");
    assert_says(&confirm(), 0, &["Confirmed"]);
    let shelves = game.0.read("game/shelves.gd");
    let after = |seconds: f64| format!("await get_tree().create_timer({seconds}).timeout; ");
    let stranger = "var g = $\"../Ann\".duplicate(); g.name = \"Cid\"; add_child(g); ";
    for (code, by) in [
        ("$\"../Ann\".spotted.emit(null)".into(), "Ann"),
        ("while $\"../Player\".position.y < 194.9: await get_tree().process_frame\n\tawait get_tree().physics_frame; $\"../Ann\".spotted.emit(null)".into(), "Ann"),
        (after(0.9) + "$\"../Ann\".is_alert = true; get_tree().paused = true", "Ann"),
        (after(0.9) + "$\"../Ann\".is_alert = true; get_tree().reload_current_scene()", "Ann"),
        (after(0.5) + stranger + "g.spotted.emit(null)", "Cid"),
        (after(0.5) + stranger + "g.is_alert = true", "Cid"),
    ] {
        game.0.write("game/shelves.gd", format!("{shelves}\t{code}\n"));
        assert_says(&confirm(), 1, &["Detected", by]);
    }
}

#[test]
#[ignore = "needs Godot"]
fn a_game_that_ends_early_confirms_a_plan_only_at_the_goal() {
    let game = with_a_short_walk();
    let confirm = || game.run("confirm", "plan.json --level level.json");
    game.append(
        "shelves.gd",
        "\t$\"../Exit\".collision_mask = 2\n\tawait $\"../Exit\".body_entered\n\tget_tree().quit()\n",
    );
    game.edit("storeroom.tscn", "radius = 16.0", "radius = 40.0");
    assert_says(&confirm(), 0, &["Confirmed"]);
    game.edit("storeroom.tscn", "radius = 40.0", "radius = 16.0");
    game.edit("shelves.gd", "$\"../Exit\".body_entered", "get_tree().create_timer(0.7).timeout");
    assert_says(&confirm(), 3, &["Unknown", "the game quit"]);
}

#[test]
#[ignore = "needs Godot"]
fn a_passage_counts_only_if_the_game_carries_the_player() {
    let game = captured();
    let mut level: serde_json::Value = serde_json::from_str(&game.0.read("level.json")).unwrap();
    level["passages"] = json!([{"id": "vent", "from": [60, -50], "to": [570, -50]}]);
    game.0.write("level.json", level);
    let steps = json!([
        {"t": 0, "at": [60, -50], "action": "use", "object": "vent"},
        {"t": 1, "at": [570, -50], "action": "use", "object": "vent"},
    ]);
    game.0.write("plan.json", json!({"steps": steps}));
    let confirm = || game.run("confirm", "plan.json --level level.json --timeout 30");
    assert_says(&confirm(), 1, &["Blocked"]);
    game.append("ghostrun.toml", "use = 'player.position = Vector2(570, 50)'\n");
    assert_says(&confirm(), 0, &["Confirmed"]);
}
