//! Tests that a restored simulation or crowd behaves as the original does, whatever calls a game makes.

use ghostrun_agents::{AgentError, Crowd, GuardState, NavMesh, Simulation, Tuning, WalkerId};
use ghostrun_test_support::random::{self, Rng};
use ghostrun_test_support::{distance, example, optional_rules, room, seeds};
use ghostrun_world::Level;
use ghostrun_world::model::World;
use serde_json::{Value, json};

use super::playing::{FRAME, WORK, manor, run_for, untuned};

/// Plays one frame of a game that makes random calls. Returns all that the game can then observe, as text.
fn frame(simulation: &mut Simulation, level: &Level, seed: u64, work: u64) -> String {
    let (mut rng, def) = (Rng::new(seed), level.def());
    let (at, guards) = (rng.point(def.bounds), Vec::from_iter(simulation.guards()));
    let devices = &World::of(level).devices();
    match (rng.between(0.0, 150.0) as u32, guards.is_empty()) {
        (0, _) => simulation.make_noise(at, rng.between(0.0, def.bounds[2] - def.bounds[0])),
        (1 | 2, _) => simulation.set_player(at, rng.chance(0.5)),
        (3, _) => simulation.place_companion(Some(at)),
        (4, false) if rng.chance(0.3) => simulation.move_body(rng.pick(&guards).id, Some(at)),
        (5 | 6, _) if !devices.is_empty() => simulation.set_off(&rng.pick(devices.iter().as_slice()).name),
        (7, _) if !def.doors.is_empty() => simulation.set_door(&rng.pick(&def.doors).id, false),
        _ => Ok(()),
    }
    .unwrap();
    let events = simulation.step(rng.pick(&[0.0, FRAME, FRAME, 0.25]), work).unwrap().to_vec();
    let seen = format!("{events:?} {:?} {:?}", Vec::from_iter(simulation.guards()), simulation.companion());
    assert!(!seen.contains("NaN") && !seen.contains("inf"), "{seen}");
    seen
}

#[test]
fn a_restored_simulation_goes_on_exactly_as_the_saved_one() {
    let named =
        ["manor", "heist", "rules/trigger", "rules/key"].map(|name| Level::new(example(name)).unwrap());
    for (seed, level) in (0..).zip(named.into_iter().chain(seeds(24).flat_map(|seed| {
        [random::level(seed), optional_rules::level(seed as usize % optional_rules::RULES.len(), seed)]
    }))) {
        let Ok(mut first) = Simulation::new(&level, Tuning::default()) else { continue };
        let (mut second, work) = (untuned(&level), [WORK, 3_000, 150][seed as usize % 3]);
        for count in 0..600 {
            if count % 97 == 96 {
                second = Simulation::restore(&level, second.save())
                    .unwrap_or_else(|error| panic!("{seed} {count}: {error}"));
            }
            let [a, b] = [&mut first, &mut second]
                .map(|simulation| frame(simulation, &level, 1000 * seed + count, work));
            assert_eq!(a, b, "seed {seed}, frame {count}");
        }
    }
}

#[test]
fn a_restored_crowd_goes_on_exactly_as_the_saved_one() {
    let mesh = || NavMesh::new(&manor(), 0.3).unwrap();
    let mut first = Crowd::new(mesh()).unwrap();
    let ids = Vec::from_iter((0..8).map(|index| first.add([1.0 + f64::from(index), 1.0], 3.0).unwrap()));
    ids.iter().for_each(|&id| first.send(id, [30.0, 20.0]).unwrap());
    let mut second = Crowd::restore(mesh(), first.save().unwrap()).unwrap();
    for count in 0..600 {
        if count % 13 == 0 {
            second = Crowd::restore(mesh(), second.save().unwrap()).unwrap();
        }
        [&mut first, &mut second].into_iter().for_each(|crowd| crowd.step(FRAME, 20).unwrap());
        assert!(ids.iter().all(|&id| first.position(id) == second.position(id)), "{count}");
    }
    assert!(first.position(ids[0]).unwrap()[0] > 25.0);
}

#[test]
fn a_save_of_version_1_opens_in_mid_hunt_and_the_hunt_ends() {
    let level =
        Level::from_json(include_str!("../../../ghostrun/tests/fixtures/save-v1.level.json")).unwrap();
    let mut simulation =
        Simulation::restore(&level, include_str!("../../../ghostrun/tests/fixtures/save-v1.json")).unwrap();
    let states = |simulation: &Simulation| Vec::from_iter(simulation.guards().map(|guard| guard.state));
    assert!(
        (simulation.time() - 6.0).abs() < 1e-9
            && simulation.companion().is_some()
            && simulation.is_door_open("d").unwrap()
    );
    assert_eq!(states(&simulation), [GuardState::Hunt, GuardState::Down, GuardState::Patrol]);
    run_for(&mut simulation, 90.0);
    assert_eq!(states(&simulation)[0], GuardState::Idle);
}

#[test]
fn in_a_crowd_of_version_1_a_halted_walker_keeps_the_place_where_he_was_saved() {
    let mesh = NavMesh::new(&room(json!({})), 0.3).unwrap();
    let mut crowd =
        Crowd::restore(mesh, include_str!("../../../ghostrun/tests/fixtures/crowd-v1.json")).unwrap();
    (0..600).for_each(|_| crowd.step(FRAME, WORK).unwrap());
    for (id, place) in [(1, [10.0, 5.0]), (3, [18.0, 5.0])] {
        assert!(distance(crowd.position(WalkerId::from_bits(id)).unwrap(), place) < 0.02);
    }
}

#[test]
fn a_save_that_does_not_fit_says_why() {
    let (level, text) = (manor(), untuned(&manor()).save());
    let edited = |pointer: &str, value: Value| {
        let mut save: Value = serde_json::from_str(&text).unwrap();
        *save.pointer_mut(pointer).unwrap() = value;
        serde_json::to_string_pretty(&save).unwrap()
    };
    assert!(Simulation::restore(&level, format!("\u{feff}{}", edited("/version", json!(1)))).is_ok());
    for (level, save, reason) in [
        (&level, text[..text.len() / 2].to_owned(), "not whole"),
        (&level, "{}".into(), "no save"),
        (&level, edited("/version", json!(2)), "newer ghostrun"),
        (&level, edited("/ghostrun_save", json!("crowd")), "not of a simulation"),
        (&level, edited("/state/guards/now", json!(5)), "damaged"),
        (&room(json!({})), text.clone(), "other guards"),
    ] {
        let error = Simulation::restore(level, save).err();
        assert!(matches!(&error, Some(AgentError::BadSave(text)) if text.contains(reason)), "{error:?}");
    }
}

#[test]
fn a_save_with_more_hunts_than_guards_is_restored() {
    let level = room(json!({"guards": [{"id": "a", "at": [10, 5], "fov": 60, "range": 1}]}));
    let mut simulation = untuned(&level);
    simulation.make_noise([1.0, 5.0], 20.0).and(simulation.make_noise([19.0, 5.0], 20.0)).unwrap();
    simulation.step(FRAME, WORK).unwrap();
    assert!(Simulation::restore(&level, simulation.save()).is_ok());
}
