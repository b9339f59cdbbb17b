//! Tests of how guards search for a player whom they have lost.

use std::collections::BTreeSet;

use ghostrun_agents::{Duty, EventKind, GuardState, GuardStatus, Intruder, OpeningKind};
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::{bearing, distance, room, seeds};
use ghostrun_world::model::World;
use ghostrun_world::{Level, Point};
use serde_json::json;

use super::playing::{Trace, manor, run_for, tuned, turn_between, untuned};

const LIBRARY: Point = [17.0, 18.0];
const LIBRARY_DOORS: [Point; 3] = [[8.2, 22.8], [11.8, 14.6], [20.2, 22.8]];

/// The trace of a hunt in the library of the example `manor`.
fn hunt_in_the_library(seed: u32) -> Trace {
    let mut simulation = tuned(&manor(), json!({"seed": seed}));
    simulation.make_noise(LIBRARY, 30.0).unwrap();
    run_for(&mut simulation, 40.0)
}

#[test]
fn doorways_are_found_and_told_from_corridors_windows_and_furniture() {
    let simulation = untuned(&manor());
    let middles = |kind| {
        let own = simulation.openings().iter().filter(|opening| opening.kind == kind);
        BTreeSet::from_iter(own.map(|opening| {
            [0, 1].map(|axis| ((opening.ends[0][axis] + opening.ends[1][axis]) / 2.0).round() as i32)
        }))
    };
    let doorways = [[4, 6], [36, 6], [18, 12], [23, 12], [12, 15], [29, 15], [8, 23], [20, 23], [32, 18]];
    assert_eq!(middles(OpeningKind::Doorway), BTreeSet::from(doorways));
    assert_eq!(middles(OpeningKind::CorridorMouth), BTreeSet::from([[8, 13], [32, 13]]));
    assert_eq!(simulation.openings().len(), 11);
}

#[test]
fn a_guard_checks_a_room_through_its_window() {
    let mut simulation = untuned(&manor());
    run_for(&mut simulation, 3.0);
    simulation.make_noise([14.5, 9.0], 8.0).unwrap();
    let trace = run_for(&mut simulation, 4.0);
    let peering = trace.last_on(0, Duty::Peer);
    assert!(peering.at[1] < 6.0 && distance(peering.at, [14.5, 6.0]) < 1.5, "{peering:?}");
    assert!(trace.of(0).any(|guard| guard.duty == Some(Duty::Peer)
        && turn_between(guard.facing, bearing(guard.at, [14.5, 9.0])) < 1.0));
}

#[test]
fn a_guard_faces_round_a_corner_before_he_gets_to_it() {
    let guards = json!([{"id": "a", "at": [1, 1], "fov": 60, "range": 8, "speed": 1.5}]);
    let level = room(json!({"guards": guards, "walls": [{"rect": [0, 1.5, 10, 10]}]}));
    let mut simulation = tuned(&level, json!({"hunting": "noise_only"}));
    simulation.make_noise([10.5, 9.0], 30.0).unwrap();
    // The guard still walks east, along the wall.
    let before = run_for(&mut simulation, 6.0).of(0).rfind(|guard| guard.at[0] < 9.7).unwrap();
    assert!(before.at[1] < 1.5 && turn_between(before.facing, 90.0) < 25.0, "{before:?}");
}

#[test]
fn one_checks_the_noise_while_others_flank_to_the_other_doors_and_cover_them() {
    let trace = hunt_in_the_library(0);
    let ([gardener, butler, porter], [_, south, east]) = ([0, 1, 2], LIBRARY_DOORS);
    assert!(distance(trace.last_on(porter, Duty::Check).at, LIBRARY) < 1.0);
    for (guard, door) in [(gardener, south), (butler, east)] {
        assert!(distance(trace.last_on(guard, Duty::Flank).at, door) < 1.5);
        assert!(distance(trace.last_on(guard, Duty::CoverExit).at, door) < 0.3);
    }
}

#[test]
fn the_finder_of_a_body_calls_and_waits_for_backup() {
    let waited = |backup_time: f64| {
        let mut simulation = tuned(&manor(), json!({"backup_time": backup_time}));
        simulation.move_body(simulation.guard_id("clerk").unwrap(), Some([20.0, 13.4])).unwrap();
        let trace = run_for(&mut simulation, 30.0);
        let time = |guard, kind| trace.time_of(guard, kind).unwrap();
        assert!(
            (time(0, EventKind::Became(GuardState::Investigate)) - time(1, EventKind::CalledBackup)).abs()
                < 0.1
        );
        assert!(distance(trace.last_on(1, Duty::WaitForBackup).at, [20.0, 13.4]) > 3.0);
        time(1, EventKind::Began(Duty::Check)) - time(1, EventKind::Began(Duty::WaitForBackup))
    };
    let (patient, impatient) = (waited(60.0), waited(0.5));
    assert!(impatient < 2.5 && (impatient + 1.0..15.0).contains(&patient), "{patient} {impatient}");
}

#[test]
fn searchers_divide_the_floor_and_keep_out_of_walls_and_of_each_other() {
    let (trace, level) = (hunt_in_the_library(0), manor());
    let cells = |guard| {
        let searching = trace.of(guard).filter(|guard| guard.duty == Some(Duty::Search));
        BTreeSet::from_iter(searching.map(|guard| guard.at.map(|value| (value / 2.0) as i32)))
    };
    let each = [0, 1, 2, 3].map(cells);
    let (all, sum) =
        (BTreeSet::from_iter(each.iter().flatten()).len(), each.iter().map(BTreeSet::len).sum::<usize>());
    assert!(all > 50 && 10 * all > 7 * sum, "{all} of {sum}");
    for frame in &trace.frames {
        assert!(
            frame
                .iter()
                .all(|guard| World::of(&level).terrain().obstacle_near(guard.at.into(), 0.29).is_none()),
            "{frame:?}"
        );
        assert!(
            frame.iter().all(|a| frame.iter().all(|b| a.id == b.id || distance(a.at, b.at) > 0.4)),
            "{frame:?}"
        );
    }
}

#[test]
fn a_seed_gives_one_hunt_and_another_seed_another() {
    assert!(hunt_in_the_library(1) == hunt_in_the_library(1));
    let ends = (0..4).map(|seed| hunt_in_the_library(seed).frames[900][2].at.map(|value| value as i32));
    assert!(BTreeSet::from_iter(ends).len() > 2);
}

#[test]
fn the_guesses_find_more_players_than_bryce_who_finds_more_than_the_noise_alone() {
    let mut def = manor().def().clone();
    def.remove_guards(|id| id != "porter");
    let level = Level::new(def).unwrap();
    let places = (0..60).map(|cell| [9.0 + 2.0 * f64::from(cell % 10), 13.4 + 2.3 * f64::from(cell / 10)]);
    let places: Vec<_> = places.filter(|&at| World::of(&level).terrain().has_room_at(at.into())).collect();
    let found = |hunting: &str| {
        let is_found = |at: &&Point| {
            let mut simulation = tuned(&level, json!({"hunting": hunting}));
            simulation.make_noise(LIBRARY, 30.0).and(simulation.set_player(**at, false)).unwrap();
            run_for(&mut simulation, 30.0).time_of(0, EventKind::Glimpsed(Intruder::Player)).is_some()
        };
        places.iter().filter(is_found).count()
    };
    let [noise, bryce, guesses] = ["noise_only", "bryce", "guesses"].map(found);
    assert!(noise < bryce && bryce < guesses, "{noise} {bryce} {guesses} of {}", places.len());
}

/// Six rooms, with doorways from barely wider than a guard, and some with windows.
fn house(rng: &mut Rng) -> Level {
    let (mut walls, mut fences) = (Vec::new(), Vec::new());
    for (is_vertical, across, from) in [
        (true, 10.0, 0.0),
        (true, 10.0, 10.0),
        (true, 20.0, 0.0),
        (true, 20.0, 10.0),
        (false, 10.0, 0.0),
        (false, 10.0, 10.0),
        (false, 10.0, 20.0),
    ] {
        let rect = |a: f64, b: f64| json!({"rect": if is_vertical { [across - 0.1, a, across + 0.1, b] } else { [a, across - 0.1, b, across + 0.1] }});
        let (start, width) = (from + rng.between(2.0, 6.0), rng.pick(&[0.7, 1.0, 1.5]));
        walls.extend([rect(from, start), rect(start + width, from + 10.0)]);
        fences.extend(rng.chance(0.25).then(|| rect(start, start + width)));
    }
    let guards = Vec::from_iter((0..4).map(|index| {
        let at = [
            10.0 * f64::from(index % 3) + rng.between(1.0, 9.0),
            10.0 * f64::from(index % 2) + rng.between(1.0, 9.0),
        ];
        json!({"id": index.to_string(), "at": at, "fov": 70, "range": rng.pick(&[4, 8]), "speed": 1.5})
    }));
    room(
        json!({"bounds": [0, 0, 30, 20], "player": {"start": [1, 1], "radius": 0.3}, "walls": walls, "fences": fences, "guards": guards}),
    )
}

#[test]
fn no_searcher_freezes_and_every_hunt_ends_whoever_falls() {
    // With seed 186, a searcher is sent to cover an exit while he has claims on the guesses.
    for seed in seeds(40).chain([186]) {
        let mut rng = Rng::new(seed);
        let mut simulation = tuned(&house(&mut rng), json!({"seed": seed, "hunt_time": 120}));
        for _ in 0..3 {
            simulation.make_noise(rng.point([0.0, 0.0, 30.0, 20.0]), 25.0).unwrap();
            run_for(&mut simulation, rng.between(0.0, 4.0));
        }
        let checker = simulation.guards().find(|guard| guard.duty == Some(Duty::Check) && seed % 2 == 0);
        checker.into_iter().for_each(|guard| simulation.take_down(guard.id).unwrap());
        let trace = run_for(&mut simulation, 240.0);
        for guard in 0..4 {
            let frames = Vec::from_iter(trace.of(guard));
            let is_frozen = |span: &[GuardStatus]| {
                span.iter().all(|status| *status == span[0] && status.duty == Some(Duty::Search))
            };
            assert!(!frames.chunks_exact(900).any(is_frozen), "seed {seed}: {guard}");
            assert!(
                matches!(frames[frames.len() - 1].state, GuardState::Idle | GuardState::Down),
                "seed {seed}: {guard}"
            );
        }
    }
}
