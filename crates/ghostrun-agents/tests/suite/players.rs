//! Tests of the player in a simulation: the controller, the playtest and the scenario.

use ghostrun_agents::{
    AgentError, Ending, Interaction, PlayerCommand, PlayerController, Playtest, PlaytestInput, Scenario,
    TimedNoise, Tuning,
};
use ghostrun_test_support::room;
use ghostrun_world::{Point, verify};
use serde_json::json;

use super::playing::{run_for, untuned};

#[test]
fn a_controlled_player_may_drop_a_body_in_the_open_and_lift_it_again() {
    let mut simulation = untuned(&room(json!({
        "guards": [{"id": "a", "at": [10, 5], "fov": 60, "range": 3}],
        "hiding_spots": [{"rect": [2, 7, 4, 9]}],
        "rules": {"takedown_radius": 1, "bodies": "hiding_spots"},
    })));
    let guard = simulation.guard_id("a").unwrap();
    let mut player = PlayerController::new(&simulation, 0.0);
    let mut interact_at = |at: Point| {
        player.move_to(&mut simulation, at, false).unwrap();
        let interaction = player.interact(&mut simulation).unwrap();
        (interaction, player.status(&simulation).carried_body)
    };
    assert_eq!(interact_at([9.5, 5.0]), (Some(Interaction::Takedown(guard)), Some(guard)));
    assert_eq!(interact_at([6.0, 5.0]), (Some(Interaction::Drop(guard)), None));
    assert_eq!(interact_at([9.5, 5.0]), (None, None));
    assert_eq!(interact_at([6.5, 5.0]), (Some(Interaction::Lift(guard)), Some(guard)));
    assert!(matches!(interact_at([3.0, 8.0]), (Some(Interaction::Hide { spot: 0, .. }), None)));
    assert_eq!(interact_at([3.0, 8.0]), (None, None));
}

#[test]
fn a_controlled_player_leans_towards_an_object_but_not_through_a_wall() {
    let reaches = |slack: f64, walls: serde_json::Value| {
        let items = json!([{"id": "gem", "at": [10, 5], "radius": 0.5}]);
        let mut simulation = untuned(&room(json!({"items": items, "walls": walls})));
        let mut player = PlayerController::new(&simulation, slack);
        player.move_to(&mut simulation, [9.0, 5.0], false).unwrap();
        matches!(player.interaction(&simulation), Some(Interaction::Use { object, .. }) if object == "gem")
    };
    assert!(reaches(0.6, json!([])));
    assert!(!reaches(0.4, json!([])));
    assert!(!reaches(0.6, json!([{"rect": [9.2, 4, 9.3, 6]}])));
}

#[test]
fn a_cone_outline_stops_at_a_door_until_that_is_opened() {
    let mut simulation = untuned(&room(json!({
        "guards": [{"id": "a", "at": [2, 5], "fov": 20, "range": 8}],
        "doors": [{"id": "d", "area": {"rect": [5, 0, 6, 10]}}],
    })));
    let guard = simulation.guard_id("a").unwrap();
    for (is_open, expected) in [(false, 5.0), (true, 10.0)] {
        simulation.set_door("d", is_open).unwrap();
        let farthest =
            simulation.cone_outlines(guard).unwrap()[0].iter().map(|&[x, _]| x).fold(0.0, f64::max);
        assert!((farthest - expected).abs() < 0.01, "{farthest}");
    }
}

#[test]
fn a_laser_is_on_until_it_is_switched_off() {
    let mut simulation = untuned(&room(json!({"lasers": [{"id": "beam", "from": [5, 0], "to": [5, 10]}]})));
    let laser = simulation.guard_id("beam").unwrap();
    run_for(&mut simulation, 0.5);
    assert_eq!(simulation.is_laser_on(laser), Ok(true));
    simulation.take_down(laser).unwrap();
    assert_eq!(simulation.is_laser_on(laser), Ok(false));
}

#[test]
fn a_playtest_says_why_a_command_fails_and_its_escape_is_a_valid_plan() {
    let level = room(json!({}));
    let mut playtest = Playtest::new(&level).unwrap();
    let mut input = PlaytestInput::default();
    input.command = Some(PlayerCommand::Throw([5.0, 5.0]));
    assert_eq!(playtest.step(input, 0.1).unwrap().refusal.unwrap(), "there is nothing to throw");
    assert_eq!(playtest.step(input, f64::NAN), Err(AgentError::OutOfRange("the time")));
    let (start, goal) = (level.def().player.start, level.def().goal.at);
    input.direction = [goal[0] - start[0], goal[1] - start[1]];
    while playtest.ending().is_none() {
        playtest.step(input, 0.1).unwrap();
    }
    assert_eq!(playtest.ending(), Some(Ending::Escaped));
    assert!(verify(&level, &playtest.route().unwrap()).is_ok());
}

#[test]
fn a_scenario_refuses_numbers_that_give_no_sensible_frames() {
    let refusal = |change: fn(&mut Scenario)| {
        let mut scenario = Scenario::default();
        change(&mut scenario);
        scenario.play(&room(json!({})), Tuning::default()).unwrap_err()
    };
    assert_eq!(refusal(|scenario| scenario.frame_rate = 0.0), AgentError::OutOfRange("the frame rate"));
    assert_eq!(
        refusal(|scenario| scenario.duration = Some(f64::NAN)),
        AgentError::OutOfRange("the duration")
    );
    assert_eq!(
        refusal(|scenario| scenario.noises.push(TimedNoise::new([1.0, 1.0], -1.0))),
        AgentError::OutOfRange("the noise's time")
    );
}
