//! How guards search.

use std::collections::BTreeSet;

use ghostrun::{Duty, EventKind, GuardState, GuardStatus, Intruder, Level, OpeningKind, Point};
use ghostrun_world::model::World;
use serde_json::json;

use super::playing::{Film, begin, film, manor, tuned, turn_between};
use crate::support::random::Dice;
use crate::support::{bearing, distance, room, seeds};

const LIBRARY: Point = [17.0, 18.0];
const LIBRARY_DOORS: [Point; 3] = [[8.2, 22.8], [11.8, 14.6], [20.2, 22.8]];

fn hunt_in_the_library(seed: u32) -> Film {
    let mut simulation = tuned(&manor(), json!({"seed": seed}));
    simulation.make_noise(LIBRARY, 30.0).unwrap();
    film(&mut simulation, 40.0)
}

#[test]
fn doorways_are_found_and_told_from_corridors_windows_and_furniture() {
    let simulation = begin(&manor());
    let middles = |kind| {
        let own = simulation.openings().iter().filter(|it| it.kind == kind);
        BTreeSet::from_iter(
            own.map(|it| [0, 1].map(|axis| ((it.ends[0][axis] + it.ends[1][axis]) / 2.0).round() as i32)),
        )
    };
    let doorways = [[4, 6], [36, 6], [18, 12], [23, 12], [12, 15], [29, 15], [8, 23], [20, 23], [32, 18]];
    assert_eq!(middles(OpeningKind::Doorway), BTreeSet::from(doorways));
    assert_eq!(middles(OpeningKind::CorridorMouth), BTreeSet::from([[8, 13], [32, 13]]));
    assert_eq!(simulation.openings().len(), 11);
}

#[test]
fn he_checks_a_room_through_its_window() {
    let mut simulation = begin(&manor());
    film(&mut simulation, 3.0);
    simulation.make_noise([14.5, 9.0], 8.0).unwrap();
    let film = film(&mut simulation, 4.0);
    let peering = film.last_on(0, Duty::Peer);
    assert!(peering.at[1] < 6.0 && distance(peering.at, [14.5, 6.0]) < 1.5, "{peering:?}");
    assert!(
        film.of(0)
            .any(|it| it.duty == Some(Duty::Peer)
                && turn_between(it.facing, bearing(it.at, [14.5, 9.0])) < 1.0)
    );
}

#[test]
fn he_faces_round_a_corner_before_he_gets_to_it() {
    let guards = json!([{"id": "a", "at": [1, 1], "fov": 60, "range": 8, "speed": 1.5}]);
    let level = room(json!({"guards": guards, "walls": [{"rect": [0, 1.5, 10, 10]}]}));
    let mut simulation = tuned(&level, json!({"hunting": "noise_only"}));
    simulation.make_noise([10.5, 9.0], 30.0).unwrap();
    // His feet still go east, along the wall.
    let before = film(&mut simulation, 6.0).of(0).rfind(|it| it.at[0] < 9.7).unwrap();
    assert!(before.at[1] < 1.5 && turn_between(before.facing, 90.0) < 25.0, "{before:?}");
}

#[test]
fn one_checks_the_noise_while_others_flank_to_the_other_doors_and_cover_them() {
    let film = hunt_in_the_library(0);
    let ([gardener, butler, porter], [_, south, east]) = ([0, 1, 2], LIBRARY_DOORS);
    assert!(distance(film.last_on(porter, Duty::Check).at, LIBRARY) < 1.0);
    for (guard, door) in [(gardener, south), (butler, east)] {
        assert!(distance(film.last_on(guard, Duty::Flank).at, door) < 1.5);
        assert!(distance(film.last_on(guard, Duty::CoverExit).at, door) < 0.3);
    }
}

#[test]
fn the_finder_of_a_body_calls_and_waits_for_backup() {
    let waited = |backup_time: f64| {
        let mut simulation = tuned(&manor(), json!({"backup_time": backup_time}));
        simulation.move_body(simulation.guard_id("clerk").unwrap(), Some([20.0, 13.4])).unwrap();
        let film = film(&mut simulation, 30.0);
        let time = |guard, kind| film.time_of(guard, kind).unwrap();
        assert!(
            (time(0, EventKind::Became(GuardState::Investigate)) - time(1, EventKind::CalledBackup)).abs()
                < 0.1
        );
        assert!(distance(film.last_on(1, Duty::WaitForBackup).at, [20.0, 13.4]) > 3.0);
        time(1, EventKind::Began(Duty::Check)) - time(1, EventKind::Began(Duty::WaitForBackup))
    };
    let (patient, impatient) = (waited(60.0), waited(0.5));
    assert!(impatient < 2.5 && (impatient + 1.0..15.0).contains(&patient), "{patient} {impatient}");
}

#[test]
fn searchers_divide_the_ground_and_keep_out_of_walls_and_of_each_other() {
    let (film, level) = (hunt_in_the_library(0), manor());
    let cells = |guard| {
        let searching = film.of(guard).filter(|it| it.duty == Some(Duty::Search));
        BTreeSet::from_iter(searching.map(|it| it.at.map(|it| (it / 2.0) as i32)))
    };
    let each = [0, 1, 2, 3].map(cells);
    let (all, sum) =
        (BTreeSet::from_iter(each.iter().flatten()).len(), each.iter().map(BTreeSet::len).sum::<usize>());
    assert!(all > 50 && 10 * all > 7 * sum, "{all} of {sum}");
    for frame in &film.frames {
        assert!(
            frame.iter().all(|it| World::of(&level).terrain().obstacle_near(it.at.into(), 0.29).is_none()),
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
    let ends = (0..4).map(|seed| hunt_in_the_library(seed).frames[900][2].at.map(|it| it as i32));
    assert!(BTreeSet::from_iter(ends).len() > 2);
}

#[test]
fn the_guesses_find_more_players_than_bryce_who_finds_more_than_the_noise_alone() {
    let mut def = manor().def().clone();
    def.remove_guards(|id| id != "porter");
    let level = Level::new(def).unwrap();
    let places = (0..60).map(|it| [9.0 + 2.0 * f64::from(it % 10), 13.4 + 2.3 * f64::from(it / 10)]);
    let places: Vec<_> = places.filter(|&it| World::of(&level).terrain().has_room_at(it.into())).collect();
    let found = |hunting: &str| {
        let is_found = |at: &&Point| {
            let mut simulation = tuned(&level, json!({"hunting": hunting}));
            simulation.make_noise(LIBRARY, 30.0).and(simulation.set_player(**at, false)).unwrap();
            film(&mut simulation, 30.0).time_of(0, EventKind::Glimpsed(Intruder::Player)).is_some()
        };
        places.iter().filter(is_found).count()
    };
    let [noise, bryce, guesses] = ["noise_only", "bryce", "guesses"].map(found);
    assert!(noise < bryce && bryce < guesses, "{noise} {bryce} {guesses} of {}", places.len());
}

/// Six rooms, with doorways from barely wider than a guard, and some with windows.
fn house(dice: &mut Dice) -> Level {
    let (mut walls, mut fences) = (Vec::new(), Vec::new());
    for (is_upright, across, from) in [
        (true, 10.0, 0.0),
        (true, 10.0, 10.0),
        (true, 20.0, 0.0),
        (true, 20.0, 10.0),
        (false, 10.0, 0.0),
        (false, 10.0, 10.0),
        (false, 10.0, 20.0),
    ] {
        let rect = |a: f64, b: f64| json!({"rect": if is_upright { [across - 0.1, a, across + 0.1, b] } else { [a, across - 0.1, b, across + 0.1] }});
        let (start, width) = (from + dice.between(2.0, 6.0), dice.pick(&[0.7, 1.0, 1.5]));
        walls.extend([rect(from, start), rect(start + width, from + 10.0)]);
        fences.extend(dice.chance(0.25).then(|| rect(start, start + width)));
    }
    let guards = Vec::from_iter((0..4).map(|it| {
        let at = [
            10.0 * f64::from(it % 3) + dice.between(1.0, 9.0),
            10.0 * f64::from(it % 2) + dice.between(1.0, 9.0),
        ];
        json!({"id": it.to_string(), "at": at, "fov": 70, "range": dice.pick(&[4, 8]), "speed": 1.5})
    }));
    room(
        json!({"bounds": [0, 0, 30, 20], "player": {"start": [1, 1], "radius": 0.3}, "walls": walls, "fences": fences, "guards": guards}),
    )
}

#[test]
fn no_searcher_freezes_and_every_hunt_ends_whoever_falls() {
    // In that one, a searcher is sent to cover an exit while he has claims on the guesses.
    for seed in seeds(40).chain([186]) {
        let mut dice = Dice::new(seed);
        let mut simulation = tuned(&house(&mut dice), json!({"seed": seed, "hunt_time": 120}));
        for _ in 0..3 {
            simulation.make_noise(dice.point([0.0, 0.0, 30.0, 20.0]), 25.0).unwrap();
            film(&mut simulation, dice.between(0.0, 4.0));
        }
        let checker = simulation.guards().find(|it| it.duty == Some(Duty::Check) && seed % 2 == 0);
        checker.into_iter().for_each(|it| simulation.take_down(it.id).unwrap());
        let film = film(&mut simulation, 240.0);
        for guard in 0..4 {
            let frames = Vec::from_iter(film.of(guard));
            let is_frozen =
                |span: &[GuardStatus]| span.iter().all(|it| *it == span[0] && it.duty == Some(Duty::Search));
            assert!(!frames.chunks_exact(900).any(is_frozen), "seed {seed}: {guard}");
            assert!(
                matches!(frames[frames.len() - 1].state, GuardState::Idle | GuardState::Down),
                "seed {seed}: {guard}"
            );
        }
    }
}
