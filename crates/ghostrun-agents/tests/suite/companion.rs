//! Tests of the companion, who follows the player and stays out of sight.

use ghostrun_agents::CompanionState::{Beside, Fleeing, Following, TakingCover};
use ghostrun_agents::{CompanionStatus, EventKind, Intruder, ScriptedPlayer, Simulation};
use ghostrun_solve::Objective;
use ghostrun_test_support::{distance, example, gate, plan_for, plug, room};
use ghostrun_world::Level;
use ghostrun_world::model::World;
use serde_json::json;

use super::playing::{FRAME, WORK, manor, run_for, untuned};

/// The companion's status in each frame until the companion is beside the player.
/// Asserts that the companion keeps to the speed limit, out of walls and out of sight.
#[track_caller]
fn follow_player(
    level: &Level,
    simulation: &mut Simulation,
    seconds: f64,
    work: u64,
) -> Vec<CompanionStatus> {
    let mut frames = vec![simulation.companion().unwrap()];
    for _ in 0..(seconds / FRAME) as u32 {
        let events = simulation.step(FRAME, work).unwrap().to_vec();
        let (last, now) = (frames[frames.len() - 1], simulation.companion().unwrap());
        assert!(
            events.iter().all(|event| event.kind != EventKind::Glimpsed(Intruder::Companion)),
            "{events:?} {now:?}"
        );
        assert!(
            distance(last.at, now.at)
                <= World::of(level).player().speed_when(false, false) * FRAME * (1.0 + 1e-6)
        );
        assert_eq!(
            World::of(level).terrain().obstacle_near(now.at.into(), World::of(level).terrain().clearance()),
            None
        );
        frames.push(now);
        if now.state == Beside {
            break;
        }
    }
    frames
}

/// A simulation in which the companion has to get from the level's start to its goal.
fn from_start_to_goal(level: &Level) -> Simulation {
    let mut simulation = untuned(level);
    simulation.place_companion(Some(level.def().player.start)).unwrap();
    simulation.set_player(level.def().goal.at, false).unwrap();
    simulation
}

#[test]
fn the_companion_waits_for_a_gap_whatever_his_budget() {
    let level = room(gate(8.0));
    for work in [WORK, 2_000] {
        let frames = follow_player(&level, &mut from_start_to_goal(&level), 60.0, work);
        assert!(
            frames.iter().any(|status| status.state == TakingCover)
                && frames.iter().any(|status| status.state == Following)
        );
        assert_eq!(frames[frames.len() - 1].state, Beside);
    }
}

#[test]
fn the_companion_stays_back_when_there_is_no_safe_path() {
    let level = room(gate(1.0));
    assert_eq!(
        follow_player(&level, &mut from_start_to_goal(&level), 60.0, WORK).pop().unwrap().state,
        TakingCover
    );
}

#[test]
fn the_companion_lets_a_guard_pass_from_an_alcove() {
    let level = room(plug(Some(9.0)));
    let mut simulation = super::playing::tuned(&level, json!({"notice_time": 1e9}));
    simulation
        .place_companion(Some(level.def().player.start))
        .and(simulation.set_player(level.def().goal.at, false))
        .unwrap();
    assert_eq!(follow_player(&level, &mut simulation, 120.0, WORK).pop().unwrap().state, Beside);
}

#[test]
fn the_companion_crouches_behind_a_low_wall_and_on_a_noisy_floor() {
    for name in ["rules/low-wall", "rules/noisy-floor"] {
        let level = Level::new(example(name)).unwrap();
        let frames = follow_player(&level, &mut from_start_to_goal(&level), 120.0, WORK);
        assert!(
            frames.iter().any(|status| status.is_crouched) && frames[frames.len() - 1].state == Beside,
            "{name}"
        );
    }
}

#[test]
fn the_companion_waits_at_a_door_until_it_is_opened() {
    let level = room(json!({"doors": [{"id": "d", "area": {"rect": [9, 0, 10, 10]}}]}));
    let mut simulation = from_start_to_goal(&level);
    assert!(follow_player(&level, &mut simulation, 20.0, WORK).iter().all(|status| status.at[0] < 9.0));
    simulation.set_door("d", true).unwrap();
    assert_eq!(follow_player(&level, &mut simulation, 20.0, WORK).pop().unwrap().state, Beside);
}

#[test]
fn the_companion_keeps_up_with_a_player_on_the_solvers_plan() {
    // In the station the player leaves just ahead of a cone, which the companion must let pass.
    for (level, seconds) in [(manor(), 1.0), (Level::new(example("aventa-station")).unwrap(), 30.0)] {
        let plan = plan_for(&level, Objective::FewestTakedowns);
        let (mut simulation, mut player) =
            (from_start_to_goal(&level), ScriptedPlayer::new(plan.steps.clone()));
        for frame in 0..(plan.duration() / FRAME) as u32 {
            let events = player.play(&mut simulation, f64::from(frame) * FRAME, 20_000).unwrap();
            assert!(events.iter().all(|event| !matches!(event.kind, EventKind::Glimpsed(_))), "{events:?}");
        }
        assert_eq!(follow_player(&level, &mut simulation, seconds, 20_000).pop().unwrap().state, Beside);
    }
}

#[test]
fn the_companion_gets_out_of_the_way_of_a_guard_who_comes_to_a_noise() {
    let guards = json!([{"id": "a", "at": [19, 9], "facing": 90, "fov": 70, "range": 4}]);
    let level = room(json!({"guards": guards, "player": {"start": [1, 1], "speed": 4}}));
    let mut simulation = super::playing::tuned(&level, json!({"hunting": "noise_only"}));
    simulation.place_companion(Some([10.0, 5.0])).and(simulation.make_noise([10.0, 5.0], 20.0)).unwrap();
    let trace = run_for(&mut simulation, 30.0);
    assert!(trace.of(0).any(|guard| distance(guard.at, [10.0, 5.0]) < 1.0));
    assert_eq!(trace.time_of(0, EventKind::Glimpsed(Intruder::Companion)), None);
}

#[test]
fn a_companion_who_is_placed_in_a_cone_flees() {
    let guards = json!([{"id": "a", "at": [2, 5], "fov": 40, "range": 12, "invulnerable": true}]);
    let mut simulation = untuned(&room(json!({"guards": guards})));
    simulation.place_companion(Some([8.0, 5.5])).unwrap();
    run_for(&mut simulation, 0.5);
    assert_eq!(simulation.companion().unwrap().state, Fleeing);
    assert_eq!(run_for(&mut simulation, 4.0).frames[119][0].senses, None);
}

#[test]
fn the_companion_neither_flees_through_a_thin_door_nor_is_beside_a_player_behind_it() {
    let guards = json!([{"id": "a", "at": [1, 5], "fov": 360, "range": 30, "invulnerable": true}]);
    let level = room(json!({"guards": guards, "doors": [{"id": "d", "area": {"rect": [10, 0, 10.02, 10]}}]}));
    for x in [9.7, 9.9, 9.99] {
        let mut simulation = untuned(&level);
        simulation.place_companion(Some([x, 3.0])).and(simulation.set_player([10.3, 3.0], false)).unwrap();
        for _ in 0..90 {
            simulation.step(FRAME, WORK).unwrap();
            assert!(
                simulation.companion().is_some_and(|status| status.at[0] < 10.0 && status.state != Beside)
            );
        }
    }
}
