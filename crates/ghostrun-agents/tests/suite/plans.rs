//! Tests that simulated guards keep to the level's rules, so that a plan plays as it was solved.

use ghostrun_agents::GuardState::{Attack, Chase, Down, Hunt, Idle, Patrol};
use ghostrun_agents::{AgentError, Event, EventKind, Intruder, ScriptedPlayer, Simulation};
use ghostrun_test_support::optional_rules::{self, RULES};
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::{a_plan, dash, distance, room, seeds};
use ghostrun_world::{Detection, Level, Plan, review};
use serde_json::{Value, json};

use super::playing::{WORK, run_for, untuned};

/// The events of `plan` and of a while after it, in frames that each last as long as `frame` says.
fn played(level: &Level, plan: &Plan, mut frame: impl FnMut() -> f64) -> Vec<Event> {
    let (mut simulation, mut player, mut events) =
        (untuned(level), ScriptedPlayer::following(level, plan), Vec::new());
    while simulation.time() < plan.duration() + 1.0 {
        let until = simulation.time() + frame();
        events.extend(player.play(&mut simulation, until, WORK).unwrap());
    }
    events
}

/// Asserts that, at any frame rate, only the guards who are fought notice the player, and that no guard leaves the
/// routine before the plan ends.
#[track_caller]
fn assert_plays_as_solved(level: &Level, plan: &Plan, rng: &mut Rng) {
    let review = review(level, plan).unwrap();
    for [min, max] in [[1.0 / 60.0; 2], [0.7; 2], [1e-4, 0.3]] {
        let events = played(level, plan, || rng.between(min, max));
        let is_by_the_rules = |event: &&Event| match event.kind {
            EventKind::Noticed(_) | EventKind::Became(Attack) => {
                review.fought.iter().any(|id| *id == level.def().guards[event.guard.index()].id)
            }
            EventKind::Glimpsed(_) => review.detection > Detection::Unseen,
            EventKind::Became(Down | Idle | Patrol) | EventKind::Heard(_) => true,
            _ => event.time > plan.duration(),
        };
        let wrong = events.iter().find(|event| !is_by_the_rules(event));
        assert!(
            wrong.is_none(),
            "{wrong:?} in frames of {min} to {max}\n{}{}",
            level.def().to_json(),
            plan.to_json()
        );
    }
}

#[test]
fn a_valid_plan_plays_unnoticed_at_any_frame_rate() {
    let [mut noisy, mut glimpsed] = [0, 0];
    for (rule, (name, _)) in RULES.iter().enumerate() {
        let is_a_reaction =
            ["meter", "instant radius", "triggers", "distractions", "noisemakers"].contains(name);
        for seed in seeds(if is_a_reaction { 24 } else { 4 }) {
            let (level, mut rng) = (optional_rules::level(rule, seed), Rng::new(seed));
            let Some(plan) = a_plan(&level) else { continue };
            assert_plays_as_solved(&level, &plan, &mut rng);
            noisy += u32::from(
                played(&level, &plan, || 1.0).iter().any(|event| matches!(event.kind, EventKind::Heard(_))),
            );
            // The solver avoids a glimpse if it can, so the same plan is tried under sharper eyes and a slow meter.
            let mut def = json!(level.def());
            def["rules"]["meter"] = json!({"notice_time": 1e3});
            for guard in def["guards"].as_array_mut().unwrap() {
                (guard["range"], guard["meter"]) =
                    (json!(guard["range"].as_f64().unwrap() * 1.5), Value::Null);
            }
            let sharper = |def: &Value| Level::from_json(def.to_string()).unwrap();
            let Some(peak) = review(&sharper(&def), &plan)
                .ok()
                .map(|review| review.peak_meter)
                .filter(|&peak| peak > 1e-6)
            else {
                continue;
            };
            // Then with the quickest meter that the plan survives.
            def["rules"]["meter"]["notice_time"] = json!(1e3 * peak * 1.000_001);
            assert_plays_as_solved(&sharper(&def), &plan, &mut rng);
            glimpsed += 1;
        }
    }
    assert!(noisy >= 10 && glimpsed >= 30, "{noisy} with a noise and {glimpsed} glimpsed");
}

#[test]
fn a_trigger_goes_off_at_the_moment_that_it_is_entered() {
    let guards = json!([{"id": "g", "at": [10, 5], "fov": 0, "range": 0}]);
    let triggers =
        json!([{"id": "t", "area": {"rect": [3.01, 0, 4, 6]}, "patrols": {"g": [{"move": [10, 99]}]}}]);
    let level = room(json!({"guards": guards, "triggers": triggers}));
    let mut simulation = untuned(&level);
    ScriptedPlayer::following(&level, &dash(0.0)).play(&mut simulation, 5.0, WORK).unwrap();
    assert!(distance(simulation.guards().next().unwrap().at, [10.0, 5.0 + 2.99]) < 1e-6);
}

#[test]
fn a_guard_with_a_meter_in_the_level_keeps_his_routine_until_it_is_full() {
    let guard = json!({"id": "g", "at": [2, 5], "fov": 60, "range": 8, "meter": {"notice_time": 2}});
    let mut simulation = untuned(&room(json!({"guards": [guard]})));
    simulation.set_player([9.0, 5.0], false).unwrap();
    let trace = run_for(&mut simulation, 2.5);
    assert_eq!(trace.states(0), [Chase]);
    assert!((trace.time_of(0, EventKind::Noticed(Intruder::Player)).unwrap() - 2.0).abs() < 0.05);
}

#[test]
fn a_plan_that_all_but_fills_a_meter_plays_unnoticed() {
    let mut rng = Rng::new(3);
    for _ in 0..20 {
        let guard = json!({"id": "g", "at": [10, rng.between(2.0, 3.0)], "fov": 100, "range": 3, "turn_speed": 70, "patrol": [{"turn": 360}]});
        let level = |notice_time: f64| {
            let player = json!({"start": [1, 1], "radius": 0.25, "visible_radius": 0.25});
            room(
                json!({"player": player, "guards": [guard], "rules": {"meter": {"notice_time": notice_time}}}),
            )
        };
        let (plan, mut too_short, mut enough) = (dash(1.0), 0.01, 10.0);
        for _ in 0..50 {
            let middle = f64::midpoint(too_short, enough);
            *if review(&level(middle), &plan).is_ok() { &mut enough } else { &mut too_short } = middle;
        }
        assert_plays_as_solved(&level(enough), &plan, &mut rng);
    }
}

#[test]
fn a_noisemaker_draws_a_guard_there_and_back_and_the_games_own_noise_starts_a_hunt() {
    let coin = json!({"id": "coin", "count": 1, "noise": {"earshot": 9, "look_time": 1, "delay": 2}});
    let guards = json!([{"id": "g", "at": [2, 5], "fov": 60, "range": 3}]);
    let level = room(json!({"player": {"start": [1, 1], "noisemakers": [coin]}, "guards": guards}));
    let mut simulation = untuned(&level);
    assert_eq!(simulation.throw("brick", [6.0, 5.0]), Err(AgentError::NoSuchId("brick".into())));
    simulation.throw("coin", [6.0, 5.0]).unwrap();
    // A save holds a noise that is yet to sound, and a guard who is on his way to one.
    let mut is_at_after = |seconds: f64, place: [f64; 2]| {
        simulation = Simulation::restore(&level, simulation.save()).unwrap();
        let last = run_for(&mut simulation, seconds).of(0).next_back().unwrap();
        assert!(distance(last.at, place) < 1e-6, "{last:?}");
        last.state
    };
    let states = [(4.0, [4.0, 5.0]), (2.5, [6.0, 5.0]), (5.0, [2.0, 5.0])]
        .map(|(seconds, place)| is_at_after(seconds, place));
    assert_eq!(states, [Patrol, Patrol, Idle]);
    simulation.make_noise([6.0, 5.0], 9.0).unwrap();
    assert!(run_for(&mut simulation, 15.0).states(0).contains(&Hunt));
}
