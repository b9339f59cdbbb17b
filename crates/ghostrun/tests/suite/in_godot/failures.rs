//! The errors for a missing Godot, a scene that does not load and one that never settles.

use super::{Game, SCENE, assert_says};
use crate::sandbox::Run;

#[test]
fn a_missing_godot_or_project_is_named() {
    let game = Game::new();
    for command in ["capture", "confirm"] {
        let mut with_no_path = game.0.command(&format!("{command} {SCENE}"));
        with_no_path.env("PATH", game.0.path()).env_remove("GODOT");
        assert_says(&Run::from(with_no_path.output().unwrap()), 2, &["needs Godot 4.4", "--godot"]);
        assert_says(&game.0.run(&format!("{command} {SCENE} --godot nowhere")), 2, &["cannot run nowhere"]);
        assert_says(&game.0.run(&format!("{command} solved.json")), 2, &["no scene of Godot"]);
        game.0.write("loose.tscn", "[gd_scene format=3]");
        assert_says(&game.0.run(&format!("{command} loose.tscn")), 2, &["project.godot"]);
    }
}

#[test]
#[cfg(unix)]
fn another_program_is_not_taken_for_godot() {
    assert_says(
        &Game::new().0.run(&format!("capture {SCENE} --godot true")),
        2,
        &["is not Godot 4.4 or later"],
    );
}

#[test]
#[ignore = "needs Godot"]
fn a_scene_that_does_not_load_gives_godots_reason() {
    let game = Game::new();
    game.edit("guard.gd", "var view_angle := 70.0", "var view_angle := = 70.0");
    assert_says(&game.run("capture", ""), 2, &["res://guard.gd", "Parse Error"]);
    let game = Game::new();
    game.edit("storeroom.tscn", "radius = 8.0", "radius = (");
    assert_says(&game.run("capture", ""), 2, &["could not run the scene", "storeroom.tscn"]);
}

#[test]
#[ignore = "needs Godot"]
fn a_file_that_godot_does_without_is_never_passed_over() {
    let game = Game::new();
    game.0.write("game/guard.cs", "");
    game.edit("storeroom.tscn", "guard.gd", "guard.cs");
    assert_says(&game.run("capture", ""), 2, &["res://guard.cs", "Godot .NET"]);
    game.edit("storeroom.tscn", "guard.cs", "guard.gd");
    let missing = "[ext_resource type=\"Shape2D\" path=\"res://gone.tres\" id=\"gone\"]\n[sub_resource";
    game.edit("storeroom.tscn", "[sub_resource", missing);
    game.append(
        "storeroom.tscn",
        "[node name=\"Crate\" type=\"CollisionShape2D\" parent=\".\"]\nshape = ExtResource(\"gone\")\n",
    );
    assert_eq!(game.capture()["doubts"][0]["name"], "res://gone.tres");
}

#[test]
#[ignore = "needs Godot"]
fn a_scene_that_never_settles_is_an_error() {
    let builds_for_ever = "\nfunc _process(_delta: float) -> void:\n\tadd_child(StaticBody2D.new())\n";
    let quits = "\tawait get_tree().create_timer(7.0).timeout\n\tget_tree().quit()\n";
    let hangs = "\twhile true:\n\t\tOS.delay_msec(50)\n";
    for (code, flags, words) in [
        (builds_for_ever, "", ["never settles", "come and go"]),
        (quits, "", ["never settles", "the game quit after 7"]),
        (hangs, "--timeout 15", ["still running the scene after 15 s", "--timeout"]),
    ] {
        let game = Game::new();
        game.append("shelves.gd", code);
        assert_says(&game.run("capture", flags), 2, &words);
    }
    let game = Game::new();
    game.edit("guard.gd", "_time_looked = 0.0", "_time_looked = randf_range(-3.0, 1.0)");
    assert_says(&game.run("capture", ""), 2, &["\"Ann\" does not repeat a lap within 900 s"]);
}
