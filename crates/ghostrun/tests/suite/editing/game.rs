//! Tests of playing a level against the simulated guards, through the editor's server.

use ghostrun_test_support::random::Rng;
use ghostrun_test_support::room_json;
use serde_json::{Value, json};

use super::Server;
use crate::sandbox::Sandbox;

/// A game that runs on a server of its own.
struct Game {
    server: Server,
    id: Value,
}

impl Game {
    /// Starts a game in the test room with these `changes`.
    fn new(changes: Value, has_player: bool) -> Self {
        let server = Server::start(&Sandbox::new(), "");
        let id =
            server.ask("play", json!({"level": room_json(changes), "has_player": has_player}))["game"].take();
        Self { server, id }
    }

    /// Plays a quarter of a second with the player's input in `order`, and returns the frame.
    fn step(&self, mut order: Value) -> Value {
        (order["game"], order["time"]) = (self.id.clone(), json!(0.25));
        self.server.ask("step", order)
    }

    /// Walks in one direction for some seconds, and returns the last frame.
    fn walk(&self, direction: [i32; 2], seconds: usize) -> Value {
        let mut frames = Vec::from_iter((0..4 * seconds).map(|_| self.step(json!({"way": direction}))));
        frames.pop().unwrap()
    }

    /// Presses the button that uses what is in reach, and returns the frame.
    fn act(&self) -> Value {
        self.step(json!({"act": "use"}))
    }
}

/// A list with one guard, who stands on the player's straight path and faces this many degrees.
fn sentry(facing: i32) -> Value {
    json!([{"id": "sentry", "at": [6, 1], "facing": facing, "fov": 60, "range": 4, "speed": 2}])
}

#[test]
fn the_player_takes_down_carries_hides_and_gets_out() {
    let rules = json!({"takedown_radius": 1, "bodies": "hiding_spots"});
    let level = json!({"guards": sentry(0), "hiding_spots": [{"rect": [9, 0, 12, 2]}], "rules": rules});
    let game = Game::new(level.clone(), true);
    assert_eq!(game.act()["refusal"], "nothing is within reach");
    game.walk([1, 0], 4);
    assert_eq!(game.step(json!({"way": [1, 0]}))["player"]["prompt"], "take down guard \"sentry\"");
    assert_eq!(game.act()["player"]["is_carrying"], true);
    assert!(game.act()["refusal"].as_str().unwrap().contains("hiding spot"));
    assert_eq!(game.walk([1, 0], 5)["player"]["prompt"], "hide the body");
    let player = game.act()["player"].take();
    assert_eq!(player["bodies"], json!([player["at"]]));
    let last = game.walk([1, 0], 10);
    assert_eq!((&last["ending"], &last["noticed"]), (&json!("escaped"), &json!(0)));

    let routes = game.server.ask("review", json!({"game": game.id}))["routes"].take();
    assert_eq!((&routes[0]["name"], &routes[1]["name"]), (&json!("Your run"), &json!("The solver's")));
    assert_eq!(routes[0]["takedowns"], json!(["sentry"]));
    let sandbox = Sandbox::new();
    sandbox.write("level.json", room_json(level));
    sandbox.write("run.json", &routes[0]["plan"]);
    assert_eq!(sandbox.run("verify level.json run.json").code, 0);
}

#[test]
fn a_player_who_walks_into_a_cone_is_caught() {
    let last = Game::new(json!({"guards": sentry(180)}), true).walk([1, 0], 15);
    assert_eq!((&last["ending"], &last["noticed"]), (&json!("caught"), &json!(1)));
}

#[test]
fn walls_and_shut_doors_stop_him() {
    let door = json!({"id": "door", "area": {"rect": [5, 0, 5.5, 2]}, "radius": 1});
    let game = Game::new(json!({"walls": [{"rect": [0, 2, 20, 10]}], "doors": [door]}), true);
    assert!(game.walk([0, 1], 3)["player"]["at"][1].as_f64().unwrap() <= 2.0);
    assert!(game.walk([1, 0], 8)["player"]["at"][0].as_f64().unwrap() <= 5.0);
    game.act();
    assert!(game.walk([1, 0], 3)["player"]["at"][0].as_f64().unwrap() > 6.0);
}

#[test]
fn a_noise_starts_a_hunt_with_nobody_to_find() {
    let game = Game::new(json!({"guards": sentry(0)}), false);
    assert_eq!(game.walk([0, 0], 2)["guards"][0][0], json!([6.0, 1.0]));
    game.step(json!({"noise": [6, 9], "earshot": 20}));
    let frame = game.walk([0, 0], 4);
    assert!(frame["guards"][0][0][1].as_f64().unwrap() > 3.0 && frame["player"].is_null(), "{frame}");
}

#[test]
fn a_new_game_ends_the_last() {
    let game = Game::new(json!({}), true);
    game.server.ask("play", json!({"level": room_json(json!({})), "has_player": true}));
    assert_eq!(game.step(json!({}))["error"], "another game has been started since");
}

#[test]
fn a_guard_who_has_seen_the_player_cannot_be_taken_down() {
    let guards =
        json!([{"id": "sentry", "at": [3.5, 1], "facing": 180, "fov": 60, "range": 3, "speed": 0.1}]);
    let frame = Game::new(json!({"guards": guards, "rules": {"takedown_radius": 3}}), true).act();
    assert!(frame["refusal"].as_str().unwrap().contains("has noticed the player"), "{frame}");
    assert_eq!((&frame["facts"], &frame["player"]["prompt"]), (&json!([]), &Value::Null));
}

#[test]
fn nobody_is_taken_down_in_view_of_a_camera() {
    let camera = json!({"id": "camera", "at": [1, 9], "fov": 360, "range": 9, "invulnerable": true});
    let guards = json!([camera, {"id": "deaf", "at": [1.5, 1], "fov": 0, "range": 0, "hears": false}]);
    let frame = Game::new(json!({"guards": guards, "rules": {"takedown_radius": 1}}), true).act();
    assert!(frame["refusal"].as_str().unwrap().contains("\"camera\" has noticed"), "{frame}");
}

#[test]
fn a_run_through_a_narrow_cone_is_noticed_and_refused() {
    let camera =
        json!({"id": "camera", "at": [10.1, 9], "facing": 270, "fov": 0.1, "range": 9, "invulnerable": true});
    let last = Game::new(json!({"guards": [camera]}), true).walk([1, 0], 19);
    assert_eq!((&last["ending"], &last["noticed"]), (&json!("refused"), &json!(1)));
    assert!(
        last["fault"].as_str().unwrap().starts_with("guard \"camera\" sees the player at t = 9.09"),
        "{last}"
    );
}

#[test]
fn a_goal_is_not_reached_through_a_wall() {
    let level = json!({"goal": {"at": [5.5, 1], "radius": 2}, "walls": [{"rect": [5, 0, 5.2, 10]}]});
    assert_eq!(Game::new(level, true).walk([1, 0], 6)["ending"], Value::Null);
}

#[test]
fn under_combat_being_noticed_starts_a_standing_fight() {
    let fight = |health: u32| {
        let combat = json!({"health": health, "attack": 10, "guard_health": 30, "guard_attack": 10, "round_time": 0.1});
        Game::new(json!({"guards": sentry(180), "rules": {"combat": combat}}), true).walk([1, 0], 20)
    };
    let won = fight(50);
    assert_eq!((&won["ending"], &won["player"]["health"]), (&json!("escaped"), &json!(30.0)), "{won}");
    assert_eq!(fight(20)["ending"], "caught");
}

#[test]
fn a_player_who_starts_in_a_cone_fights_there() {
    let combat = json!({"health": 50, "attack": 10, "guard_health": 30, "guard_attack": 10});
    let guards = json!([{"id": "sentry", "at": [4, 1], "facing": 180, "fov": 60, "range": 5, "speed": 4}]);
    let last = Game::new(json!({"guards": guards, "rules": {"combat": combat}}), true).walk([1, 0], 25);
    assert_eq!((&last["ending"], &last["player"]["health"]), (&json!("escaped"), &json!(30.0)), "{last}");
}

#[test]
fn a_guard_stands_until_he_is_beaten_and_a_won_fight_counts_at_any_frame_rate() {
    let combat = json!({"health": 50, "attack": 10, "guard_health": 30, "guard_attack": 10});
    let mut rng = Rng::new(1);
    for _ in 0..12 {
        let guards =
            json!([{"id": "sentry", "at": [9, rng.between(1.0, 2.0)], "facing": 180, "fov": 60, "range": 4}]);
        let game = Game::new(json!({"guards": guards, "rules": {"combat": combat}}), true);
        let mut frames_in_the_fight = 0;
        let last = loop {
            let frame = game
                .server
                .ask("step", json!({"game": game.id, "time": rng.between(0.05, 0.9), "way": [1, 0]}));
            if frame["player"]["is_fighting"] == true {
                frames_in_the_fight += 1;
                assert_eq!(
                    (&frame["guards"][0][2], &frame["facts"]),
                    (&json!("attack"), &json!([])),
                    "{frame}"
                );
            }
            if !frame["ending"].is_null() {
                break frame;
            }
        };
        assert!(frames_in_the_fight > 1);
        assert_eq!(
            json!([last["ending"], last["fault"], last["facts"]]),
            json!(["escaped", null, ["down:0"]])
        );
    }
}

#[test]
fn a_run_that_is_cut_short_is_not_blamed_for_being_unfinished() {
    let game = Game::new(json!({"guards": sentry(0)}), true);
    game.step(json!({"noise": [1, 1], "earshot": 20}));
    let last = game.walk([0, 0], 15);
    assert_eq!((&last["ending"], &last["fault"]), (&json!("caught"), &Value::Null), "{last}");
}

#[test]
fn a_player_who_acts_crouching_stays_crouched() {
    let camera = json!({"id": "camera", "at": [10, 9], "fov": 0, "range": 0, "cones": [{"fov": 360, "range": 30, "far": true}]});
    let player = json!({"start": [1, 1], "crouch_speed": 1});
    let level = json!({"player": player, "goal": {"at": [3, 1]}, "guards": [camera], "items": [{"id": "gem", "at": [1, 1]}]});
    let game = Game::new(level, true);
    game.step(json!({"act": "use", "crouch": true}));
    let frames = Vec::from_iter((0..10).map(|_| game.step(json!({"way": [1, 0], "crouch": true}))));
    assert_eq!((&frames[9]["ending"], &frames[9]["fault"]), (&json!("escaped"), &Value::Null));
}
