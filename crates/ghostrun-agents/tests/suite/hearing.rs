//! Tests that a guard hears a noise by its loudest route.

use ghostrun_agents::{EventKind, NavMesh};
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::{room, seeds};
use ghostrun_world::{Level, Point};
use serde_json::{Value, json};

use super::playing::{run_for, untuned};

type Rect = [f64; 4];

/// The test room with these walls, doors and guards.
fn level(walls: &[Rect], doors: &[Rect], guards: Value) -> Level {
    let walls = Vec::from_iter(walls.iter().map(|wall| json!({"rect": wall})));
    let doors =
        doors.iter().enumerate().map(|(id, door)| json!({"id": id.to_string(), "area": {"rect": door}}));
    room(json!({"walls": walls, "doors": Vec::from_iter(doors), "guards": guards}))
}

/// A guard at `at` who hears but does not see.
fn listener(at: Point) -> Value {
    json!({"id": "listener", "at": at, "fov": 0, "range": 5})
}

/// Whether the level's guard hears a noise with each of these earshots.
fn hears<const N: usize>(level: &Level, at: Point, earshots: [f64; N]) -> [bool; N] {
    earshots.map(|earshot| {
        let mut simulation = untuned(level);
        simulation.make_noise(at, earshot).unwrap();
        run_for(&mut simulation, 0.1).time_of(0, EventKind::Heard(at)).is_some()
    })
}

/// A wall down the middle, with a doorway at y = 5 and an arch beside it.
const ARCHED: [Rect; 3] = [[9.9, 0.0, 10.1, 4.5], [9.9, 5.5, 10.1, 6.0], [9.9, 8.0, 10.1, 10.0]];
const DOOR: Rect = [9.9, 4.5, 10.1, 5.5];

#[test]
fn a_noise_goes_through_the_arch_beside_a_shut_door() {
    let level = level(&ARCHED, &[DOOR], json!([listener([14.0, 5.0])]));
    // That path is 2 × hypot(3.9, 1) + 0.2.
    assert_eq!(hears(&level, [6.0, 5.0], [8.24, 8.26]), [false, true]);
}

#[test]
fn a_call_for_backup_goes_through_the_arch_too() {
    let caller = json!({"id": "caller", "at": [6, 5], "facing": 180, "fov": 90, "range": 3});
    let level = level(&ARCHED, &[DOOR], json!([listener([14.0, 5.0]), caller]));
    let mut simulation = super::playing::tuned(&level, json!({"call_range": 9}));
    simulation.set_player([4.0, 5.0], false).unwrap();
    assert!(run_for(&mut simulation, 3.0).kinds(0).any(|kind| matches!(kind, EventKind::Heard(_))));
}

#[test]
fn a_door_of_two_leaves_muffles_once_and_not_at_all_what_sounds_in_it() {
    let walls = [[9.9, 0.0, 10.1, 4.5], [9.9, 5.5, 10.1, 10.0]];
    let level =
        level(&walls, &[[9.9, 4.5, 10.1, 5.0], [9.9, 5.0, 10.1, 5.5]], json!([listener([14.0, 5.0])]));
    assert_eq!(hears(&level, [6.0, 5.0], [15.99, 16.01]), [false, true]);
    assert_eq!(hears(&level, [10.0, 5.0], [3.99, 4.01]), [false, true]);
}

/// Two walls across the room with doors and gaps in them, and doors that stand free, which may overlap.
fn random_walls_and_doors(rng: &mut Rng) -> (Vec<Rect>, Vec<Rect>) {
    let (mut walls, mut doors) = (Vec::new(), Vec::new());
    for (x, y) in [8.0, 12.0].into_iter().flat_map(|x| (0..5).map(move |row| (x, 2.0 * f64::from(row)))) {
        match rng.u32(0..5) {
            0 | 1 => walls.push([x, y, x + 0.2, y + 2.0]),
            2 | 3 => doors.push([x, y, x + 0.2, y + 2.0]),
            _ => {}
        }
    }
    for _ in 0..2 {
        let [x, y] = [5.0 + 9.0 * rng.f64(), 7.0 * rng.f64()];
        doors.push([x, y, x + 0.1 + rng.f64(), y + 1.0 + 2.0 * rng.f64()]);
    }
    (walls, doors)
}

/// The brute force tries the path round every door, and the path through each door with the rest as walls. Two doors
/// would take the whole earshot. So turning a door into a wall can only take a route away.
#[test]
fn the_least_earshot_is_that_of_the_best_choice_of_doors_and_no_wall_lets_more_through() {
    let mut through_a_door = 0;
    for seed in seeds(40) {
        let mut rng = Rng::new(seed);
        let (walls, doors) = random_walls_and_doors(&mut rng);
        let [from, to] = [4.0, 16.0].map(|x| [x, 0.5 + 9.0 * rng.f64()]);
        let shut = level(&walls, &doors, json!([listener(to)]));
        let length = |open: Option<usize>| {
            let mut mesh = NavMesh::new(&shut, 0.0).unwrap();
            open.into_iter().for_each(|door| mesh.set_door(&door.to_string(), true).unwrap());
            Some(mesh.path(from, to).unwrap())
                .filter(|path| path.reaches_target)
                .map_or(1e3, |path| path.length)
        };
        let least = (0..doors.len()).map(|door| 2.0 * length(Some(door))).fold(length(None), f64::min);
        through_a_door += u32::from(least < length(None));
        assert_eq!(hears(&shut, from, [least - 0.01, least + 0.01]), [false, least < 1e3], "seed {seed}");

        let (bricked, kept) = doors.split_at(rng.usize(1..=doors.len()));
        let bricked = level(&[&walls, bricked].concat(), kept, json!([listener(to)]));
        assert_eq!(hears(&bricked, from, [least - 0.01]), [false], "seed {seed}");
    }
    assert!(through_a_door > 3, "{through_a_door}");
}
