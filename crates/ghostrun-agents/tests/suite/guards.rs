//! Tests of what simulated guards perceive, and of how they change state.

use ghostrun_agents::GuardState::{Attack, Chase, Down, Hunt, Idle, Investigate, Patrol, Return, Suspicious};
use ghostrun_agents::{AgentError, EventKind, Intruder, Simulation, Tuning};
use ghostrun_test_support::{distance, example, random, room, seeds};
use ghostrun_world::Level;
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use serde_json::{Value, json};

use super::playing::{FRAME, WORK, manor, run_for, tuned, turn_between, untuned};

/// A guard who stands at (2, 5) and faces east, with the keys of `changes` added or replaced.
fn sentry(changes: Value) -> Value {
    let mut guard = json!({"id": "a", "at": [2, 5], "fov": 60, "range": 8, "speed": 1.5});
    guard.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    guard
}

#[test]
fn an_undisturbed_guard_is_on_the_analysed_timeline_to_the_bit() {
    let levels = seeds(40)
        .map(random::level)
        .chain(["heist", "rules/random-patrol"].map(|name| Level::new(example(name)).unwrap()));
    for level in levels {
        let Ok(mut simulation) = Simulation::new(&level, Tuning::default()) else { continue };
        for frame in 0..300 {
            assert_eq!(simulation.step(0.013 * f64::from(frame % 40), 0).unwrap(), []);
            for (guard, sensor) in simulation.guards().zip(World::of(&level).sensors().iter()) {
                let (at, heading) = sensor.timeline.pose(simulation.time()).unwrap();
                assert_eq!((guard.at, guard.facing), (at.into(), heading.to_degrees().rem_euclid(360.0)));
            }
        }
    }
}

#[test]
fn moving_an_unseen_and_silent_player_changes_nothing() {
    // The closet is shut all round.
    let mut def = example("manor");
    def.bounds[2] = 46.0;
    def.walls.push(ghostrun_world::Shape::rect([40.0, 0.0, 40.5, 26.0]));
    let level = Level::new(def).unwrap();
    let hunt = |player: &dyn Fn(f64) -> Option<[f64; 2]>, work| {
        let (mut simulation, mut seen) = (untuned(&level), Vec::new());
        simulation.place_companion(Some([44.0, 1.0])).unwrap();
        simulation.make_noise([36.0, 16.0], 40.0).unwrap();
        for _ in 0..900 {
            player(simulation.time()).into_iter().for_each(|at| simulation.set_player(at, false).unwrap());
            seen.push((simulation.step(FRAME, work).unwrap().to_vec(), Vec::from_iter(simulation.guards())));
        }
        seen
    };
    for work in [WORK, 2_000] {
        let alone = hunt(&|_| None, work);
        assert!(alone.iter().any(|(_, guards)| guards[0].state == Hunt));
        assert!(
            alone == hunt(&|_| Some([41.0, 16.0]), work)
                && alone == hunt(&|time| Some([43.0, 13.0 + 12.0 * time.sin()]), work)
        );
    }
}

#[test]
fn a_noise_takes_a_guard_through_every_calm_state_and_back_onto_his_routine() {
    let level = room(json!({"guards": [sentry(json!({"patrol": [{"move": [2, 9]}, {"move": [2, 5]}]}))]}));
    let mut simulation = tuned(&level, json!({"suspicious_time": 2, "hunt_time": 5}));
    run_for(&mut simulation, 1.0);
    simulation.make_noise([12.0, 5.0], 20.0).unwrap();
    let trace = run_for(&mut simulation, 40.0);
    assert_eq!(trace.states(0), [Suspicious, Investigate, Hunt, Return, Patrol]);
    let [stares, goes, hunts, returns, is_back] = [Suspicious, Investigate, Hunt, Return, Patrol]
        .map(|state| trace.time_of(0, EventKind::Became(state)).unwrap());
    assert!((goes - stares - 2.0).abs() < 0.1 && (returns - hunts - 5.0).abs() < 0.1, "{:?}", trace.events);
    assert!(trace.of(0).any(|guard| distance(guard.at, [12.0, 5.0]) < 0.5));
    assert!(
        trace.of(0).zip(trace.of(0).skip(1)).all(|(a, b)| distance(a.at, b.at) <= 1.5 * 1.5 * FRAME + 1e-5)
    );
    let (at, _) = World::of(&level)
        .sensor(SensorId::from_index(0))
        .timeline
        .pose(simulation.time() - (is_back - stares))
        .unwrap();
    assert!(distance(simulation.guards().next().unwrap().at, at.into()) < 1e-9);
}

#[test]
fn a_guards_own_pace_speeds_his_hunt_but_not_his_routine_and_is_saved() {
    let level = room(json!({"guards": [sentry(json!({"patrol": [{"move": [2, 9]}, {"move": [2, 5]}]}))]}));
    let mut simulation = tuned(&level, json!({"hunt_time": 2}));
    let guard = simulation.guard_id("a").unwrap();
    assert_eq!(simulation.set_pace(guard, f64::NAN), Err(AgentError::OutOfRange("the pace")));
    simulation.set_pace(guard, 2.0).unwrap();
    let mut simulation = Simulation::restore(&level, simulation.save()).unwrap();
    simulation.make_noise([12.0, 5.0], 20.0).unwrap();
    let trace = run_for(&mut simulation, 40.0);
    for (state, speed) in [(Investigate, 1.5 * 1.5 * 2.0), (Return, 1.5), (Patrol, 1.5)] {
        let strides = trace.of(0).zip(trace.of(0).skip(1)).filter(|(a, b)| [a.state, b.state] == [state; 2]);
        let mut speeds =
            Vec::from_iter(strides.map(|(a, b)| distance(a.at, b.at) / FRAME).filter(|&speed| speed > 0.0));
        speeds.sort_by(f64::total_cmp);
        assert!((speeds[speeds.len() / 2] - speed).abs() < 1e-3, "{state:?}: {speeds:?}");
    }
}

#[test]
fn a_guards_meter_fills_and_he_chases_attacks_and_loses_the_player() {
    let level = room(json!({"guards": [sentry(json!({}))]}));
    let mut simulation = tuned(&level, json!({"notice_time": 2, "attack_time": 0.5}));
    simulation.set_player([9.0, 5.0], false).unwrap();
    let seen = run_for(&mut simulation, 6.0);
    assert_eq!(seen.states(0), [Suspicious, Chase, Attack]);
    let time = |kind| seen.time_of(0, kind).unwrap();
    assert!(
        (time(EventKind::Became(Suspicious)) - 0.5).abs() < 0.05
            && (time(EventKind::Noticed(Intruder::Player)) - 2.0).abs() < 0.05
    );
    assert!((seen.frames[29][0].meter - 0.5).abs() < 1e-9);
    let blows = seen.kinds(0).filter(|&kind| kind == EventKind::Attacked(Intruder::Player)).count();
    assert!((4..=6).contains(&blows), "{blows}");
    simulation.remove_player();
    assert_eq!(run_for(&mut simulation, 70.0).states(0), [Chase, Hunt, Return, Idle]);
}

#[test]
fn a_glimpse_that_is_too_short_leaves_a_guard_on_his_routine() {
    let mut simulation = untuned(&room(json!({"guards": [sentry(json!({}))]})));
    simulation.set_player([9.0, 5.0], false).unwrap();
    assert_eq!(
        Vec::from_iter(run_for(&mut simulation, 0.1).kinds(0)),
        [EventKind::Glimpsed(Intruder::Player)]
    );
    simulation.set_player([1.0, 1.0], false).unwrap();
    let later = run_for(&mut simulation, 2.0);
    assert_eq!((later.events.len(), later.frames[59][0].meter), (0, 0.0));
}

#[test]
fn a_guard_waits_as_near_as_he_can_get_to_a_player_behind_a_fence() {
    let mut simulation =
        untuned(&room(json!({"guards": [sentry(json!({}))], "fences": [{"rect": [6, 0, 6.2, 10]}]})));
    simulation.set_player([9.0, 5.0], false).unwrap();
    let last = run_for(&mut simulation, 10.0).frames[299][0];
    assert!(last.state == Chase && distance(last.at, [6.0, 5.0]) < 0.3, "{last:?}");
}

#[test]
fn sound_goes_round_walls_and_through_fences_and_a_shut_door_muffles_it() {
    let hears = |mut changes: Value, earshot: f64, open: bool| {
        changes["guards"] = json!([sentry(json!({"at": [7, 1]}))]);
        let mut simulation = untuned(&room(changes));
        open.then(|| simulation.set_door("d", true).unwrap());
        simulation.make_noise([13.0, 1.0], earshot).unwrap();
        run_for(&mut simulation, 0.1).time_of(0, EventKind::Heard([13.0, 1.0])).is_some()
    };
    // The path round the wall is 5 + 0.002 + 5.
    let wall = json!({"walls": [{"rect": [9.999, 0, 10.001, 5]}]});
    assert_eq!([9.99, 10.01].map(|earshot| hears(wall.clone(), earshot, false)), [false, true]);
    assert!(!hears(json!({"walls": [{"rect": [9, 0, 10, 10]}]}), 1e3, false));
    assert!(hears(json!({"fences": [{"rect": [9, 0, 10, 10]}]}), 6.0, false));
    let door = json!({"doors": [{"id": "d", "area": {"rect": [9, 0, 10, 10]}}]});
    assert_eq!(
        [(11.0, false), (12.1, false), (6.0, true)].map(|(earshot, is_open)| hears(
            door.clone(),
            earshot,
            is_open
        )),
        [false, true, true]
    );
}

#[test]
fn a_body_is_found_unless_it_is_carried_hidden_or_vanishes() {
    let is_found = |bodies: &str, moved: Option<Option<[f64; 2]>>| {
        let guards = [sentry(json!({})), sentry(json!({"id": "b", "at": [6, 5]}))];
        let rules = json!({"takedown_radius": 1, "bodies": bodies});
        let mut simulation = untuned(&room(
            json!({"guards": guards, "rules": rules, "hiding_spots": [{"rect": [8, 4, 9, 6]}]}),
        ));
        let victim = simulation.guard_id("b").unwrap();
        simulation.take_down(victim).unwrap();
        moved.into_iter().for_each(|to| simulation.move_body(victim, to).unwrap());
        let trace = run_for(&mut simulation, 5.0);
        assert_eq!(trace.states(1), [Down]);
        trace.kinds(0).filter(|&kind| kind == EventKind::FoundBody(victim)).count()
    };
    assert_eq!(
        [None, Some(None), Some(Some([8.5, 5.0])), Some(Some([7.0, 5.0]))]
            .map(|moved| is_found("anywhere", moved)),
        [1, 0, 0, 1]
    );
    assert_eq!(is_found("vanish", None), 0);
}

#[test]
fn a_body_in_a_full_hiding_spot_is_found() {
    let guards = ["a", "b", "c"].map(|id| sentry(json!({"id": id})));
    let (rules, spots) =
        (json!({"takedown_radius": 1, "bodies": "anywhere"}), json!([{"rect": [8, 4, 9, 6], "capacity": 1}]));
    let mut simulation = untuned(&room(json!({"guards": guards, "rules": rules, "hiding_spots": spots})));
    let found = ["b", "c"].map(|id| {
        let body = simulation.guard_id(id).unwrap();
        simulation.move_body(body, Some([8.5, 5.0])).unwrap();
        run_for(&mut simulation, 1.0).events.iter().any(|event| event.kind == EventKind::FoundBody(body))
    });
    assert_eq!(found, [false, true]);
}

#[test]
fn a_camera_keeps_its_routine_and_calls_a_guard() {
    let guards =
        [sentry(json!({"invulnerable": true})), sentry(json!({"id": "b", "at": [18, 9], "facing": 90}))];
    let mut simulation = untuned(&room(json!({"guards": guards})));
    simulation.set_player([8.0, 5.0], false).unwrap();
    let trace = run_for(&mut simulation, 10.0);
    assert!(trace.states(0).is_empty() && trace.time_of(0, EventKind::CalledBackup).is_some());
    assert_eq!(trace.states(1), [Investigate, Chase, Attack]);
}

#[test]
fn a_guard_opens_a_plain_door_and_is_barred_by_a_locked_one() {
    let crosses = |key: Option<&str>| {
        let mut door = json!({"id": "d", "area": {"rect": [9, 4, 9.4, 6]}});
        key.into_iter().for_each(|key| door["key"] = json!(key));
        let walls = json!([{"rect": [9, 0, 9.4, 4]}, {"rect": [9, 6, 9.4, 10]}]);
        let items = json!([{"id": "key", "at": [1, 9]}]);
        let mut simulation = untuned(&room(
            json!({"guards": [sentry(json!({}))], "walls": walls, "doors": [door], "items": items}),
        ));
        simulation.make_noise([14.0, 5.0], 40.0).unwrap();
        let trace = run_for(&mut simulation, 70.0);
        assert_eq!(trace.states(0).last(), Some(&Idle));
        [
            trace.of(0).any(|guard| guard.at[0] > 9.0),
            trace.time_of(0, EventKind::OpenedDoor(0)).is_some(),
            simulation.is_door_open("d").unwrap(),
        ]
    };
    assert_eq!([None, Some("key")].map(crosses), [[true; 3], [false; 3]]);
}

#[test]
fn a_noisy_distraction_sounds_after_its_delay() {
    let lure = json!([{"id": "clock", "at": [5, 1], "radius": 1, "noise": {"earshot": 9, "delay": 2}}]);
    let mut simulation = untuned(&room(json!({"guards": [sentry(json!({}))], "distractions": lure})));
    simulation.set_off("clock").unwrap();
    assert!(
        (run_for(&mut simulation, 3.0).time_of(0, EventKind::Heard([5.0, 1.0])).unwrap() - 2.0).abs() < 0.05
    );
}

#[test]
fn a_disturbed_guard_steps_round_one_who_is_not() {
    let guards = [sentry(json!({})), sentry(json!({"id": "deaf", "at": [6, 5], "hears": false}))];
    let mut simulation =
        tuned(&room(json!({"guards": guards})), json!({"radius": 0.4, "hunting": "noise_only"}));
    simulation.make_noise([12.0, 5.0], 20.0).unwrap();
    let trace = run_for(&mut simulation, 25.0);
    assert!(trace.of(1).all(|guard| guard.at == [6.0, 5.0]) && trace.of(0).any(|guard| guard.at[0] > 11.0));
    assert!(trace.of(0).all(|guard| distance(guard.at, [6.0, 5.0]) > 0.7));
    let last = trace.of(0).next_back().unwrap();
    assert!(last.state == Idle && last.at == [2.0, 5.0] && turn_between(last.facing, 0.0) == 0.0);
}

#[test]
fn with_no_work_a_hunt_waits_and_with_little_it_still_ends() {
    let mut simulation = untuned(&manor());
    simulation.make_noise([17.0, 18.0], 30.0).unwrap();
    assert_eq!(simulation.step(1.0, 0).unwrap(), []);
    let states = |simulation: &Simulation| Vec::from_iter(simulation.guards().map(|guard| guard.state));
    let mut has_hunted = false;
    for _ in 0..6000 {
        simulation.step(FRAME, 300).unwrap();
        has_hunted |= states(&simulation).contains(&Hunt);
    }
    assert!(has_hunted);
    assert_eq!(states(&simulation), [Patrol, Patrol, Patrol, Idle]);
}

#[test]
fn bad_values_are_refused_and_a_huge_step_is_a_minute() {
    let (level, nan) = (manor(), [f64::NAN, 0.0]);
    let mut simulation = untuned(&level);
    let (before, guard) = (simulation.save(), simulation.guard_id("clerk").unwrap());
    let refusals = [
        simulation.set_player(nan, false),
        simulation.place_companion(Some(nan)),
        simulation.make_noise(nan, 1.0),
        simulation.make_noise([1.0, 1.0], -1.0),
        simulation.move_body(guard, Some([f64::INFINITY, 0.0])),
        simulation.step(f64::NAN, 1).map(drop),
        simulation.step(-1.0, 1).map(drop),
    ];
    assert!(refusals.iter().all(|result| matches!(result, Err(AgentError::OutOfRange(_)))), "{refusals:?}");
    assert_eq!(simulation.set_off("nothing"), Err(AgentError::NoSuchId("nothing".into())));
    assert_eq!(simulation.set_door("none", true), Err(AgentError::NoSuchDoor("none".into())));
    assert_eq!(simulation.save(), before);
    assert_eq!(untuned(&room(json!({}))).take_down(guard), Err(AgentError::StaleId));
    let refused = Simulation::new(&level, serde_json::from_value(json!({"spacing": 1e-9})).unwrap());
    assert_eq!(refused.err(), Some(AgentError::OutOfRange("spacing")));

    simulation.set_player([1e15, -1e15], false).unwrap();
    simulation.place_companion(Some([-1e15, 5.0])).unwrap();
    simulation.make_noise([17.0, 18.0], 1e15).unwrap();
    simulation.step(1e15, u64::MAX).unwrap();
    assert!((simulation.time() - 60.0).abs() < 1e-9);
    assert!(simulation.guards().all(|guard| World::of(&level).bounds().contains(guard.at.into())));
}

#[test]
fn a_beam_and_a_thin_trigger_are_crossed_between_frames_but_not_by_a_teleport() {
    let trigger =
        json!({"id": "t", "area": {"rect": [5.01, 0, 5.011, 10]}, "patrols": {"a": [{"move": [2, 9]}]}});
    let lasers = json!([{"id": "beam", "from": [5.01, 0], "to": [5.01, 10]}]);
    let level = room(
        json!({"guards": [sentry(json!({"facing": 90, "hears": false}))], "lasers": lasers, "triggers": [trigger]}),
    );
    let crossing = |from: f64, time: f64| {
        let mut simulation = untuned(&level);
        simulation.set_player([from, 1.0], false).and(simulation.step(FRAME, WORK).map(drop)).unwrap();
        simulation.set_player([5.02, 1.0], false).unwrap();
        let events = simulation.step(time, WORK).unwrap();
        [EventKind::Noticed(Intruder::Player), EventKind::Became(Patrol)]
            .map(|kind| events.iter().any(|event| event.kind == kind))
    };
    assert_eq!(
        [(5.0, FRAME), (3.0, 2.0), (3.0, FRAME)].map(|(from, time)| crossing(from, time)),
        [[true; 2], [true; 2], [false; 2]]
    );
}

#[test]
fn where_no_walker_has_room_a_guard_leaves_by_the_open_end_or_keeps_his_post() {
    for is_sealed in [false, true] {
        let mut walls = vec![json!({"rect": [8, 4, 16, 4.1]}), json!({"rect": [8, 4.8, 16, 4.9]})];
        walls.extend(
            [8, 16]
                .map(|x| json!({"rect": [x, 4, f64::from(x) + 0.1, 4.9]}))
                .into_iter()
                .filter(|_| is_sealed),
        );
        let level =
            room(json!({"walls": walls, "guards": [sentry(json!({"at": [12, 4.45], "facing": 180}))]}));
        let mut simulation = tuned(&level, json!({"radius": 0.4, "hunting": "noise_only"}));
        simulation.make_noise(if is_sealed { [13.0, 4.45] } else { [12.0, 1.0] }, 30.0).unwrap();
        let trace = run_for(&mut simulation, 40.0);
        assert!(
            trace
                .of(0)
                .all(|guard| World::of(&level).terrain().obstacle_near(guard.at.into(), 0.1).is_none())
        );
        assert_eq!(trace.of(0).any(|guard| guard.at[1] < 2.0), !is_sealed);
        assert_eq!(trace.of(0).next_back().unwrap().at, [12.0, 4.45]);
    }
}

#[test]
fn each_guard_attacks_only_the_intruder_who_is_within_his_own_reach() {
    let guards = [sentry(json!({"at": [9, 5], "facing": 180})), sentry(json!({"id": "b", "at": [9.7, 5]}))];
    let mut simulation =
        tuned(&room(json!({"guards": guards})), json!({"notice_time": 0, "attack_range": 3}));
    simulation.set_player([8.0, 5.0], false).and(simulation.place_companion(Some([16.0, 5.0]))).unwrap();
    let trace = run_for(&mut simulation, 0.3);
    assert_eq!([trace.states(0), trace.states(1)], [vec![Chase, Attack], vec![Chase]]);
}

#[test]
fn the_smallest_budget_still_gets_a_noise_heard() {
    let mut simulation = untuned(&room(json!({"guards": [sentry(json!({}))]})));
    simulation.make_noise([9.0, 9.0], 20.0).unwrap();
    assert_eq!(simulation.step(60.0, 1).unwrap()[0].kind, EventKind::Heard([9.0, 9.0]));
}
