//! Walkers who are pushed go no faster than they walk, and go back to their places.

use fastrand::Rng;
use ghostrun_test_support::{distance, room, seeds};
use ghostrun_world::model::World;
use ghostrun_world::{Level, Point};
use serde_json::json;

use super::FRAME_RATES;
use crate::{Crowd, GuardState, NavMesh, Simulation, WalkerId, WalkerState};

/// A crowd that asserts in each frame that no walker is too fast, and that each standing walker is on his place.
struct CheckedCrowd {
    crowd: Crowd,
    /// Each walker, his speed and the place where he should end.
    walkers: Vec<(WalkerId, f64, Point)>,
}

impl CheckedCrowd {
    fn new(level: &Level, radius: f64) -> Self {
        Self { crowd: Crowd::new(NavMesh::new(level, radius).unwrap()).unwrap(), walkers: Vec::new() }
    }

    fn add(&mut self, at: Point, speed: f64, to: Option<Point>) -> WalkerId {
        let id = self.crowd.add(at, speed).unwrap();
        to.into_iter().for_each(|to| self.crowd.send(id, to).unwrap());
        self.walkers.push((id, speed, to.unwrap_or(at)));
        id
    }

    fn places(&self) -> Vec<Point> {
        self.walkers.iter().map(|&(id, ..)| self.crowd.position(id).unwrap()).collect()
    }

    /// Steps the crowd until all stand, and returns the seconds that this took. `each_frame` is called before each
    /// step.
    fn play(&mut self, rate: f64, case: &str, mut each_frame: impl FnMut(&mut Crowd)) -> f64 {
        for frame in 1..(150.0 * rate) as u32 {
            let before = self.places();
            let mut standing = 0;
            each_frame(&mut self.crowd);
            self.crowd.step(1.0 / rate, 2_000).unwrap();
            for ((&(id, speed, place), at), was) in self.walkers.iter().zip(self.places()).zip(before) {
                assert!(distance(was, at) <= speed / rate + 1e-4, "{case} at {rate}: {was:?} to {at:?}");
                if self.crowd.state(id) == Ok(WalkerState::Standing) {
                    assert!(distance(at, place) < 0.03, "{case} at {rate}: {at:?} for {place:?}");
                    standing += 1;
                }
            }
            if standing == self.walkers.len() {
                return f64::from(frame) / rate;
            }
        }
        let states = Vec::from_iter(self.walkers.iter().map(|&(id, ..)| self.crowd.state(id).unwrap()));
        panic!("{case} at {rate} does not settle: {states:?} {:?}", self.places());
    }
}

fn corridor() -> Level {
    room(json!({"walls": [{"rect": [7, 0, 13, 4.6]}, {"rect": [7, 5.4, 13, 8]}]}))
}

#[test]
fn four_who_meet_head_on_end_on_their_targets() {
    for rate in FRAME_RATES {
        let mut checked = CheckedCrowd::new(&room(json!({})), 0.5);
        for x in [3.0, 17.0, 5.0, 15.0] {
            checked.add([x, 5.0], 1.5, Some([20.0 - x, 5.0]));
        }
        assert!(checked.play(rate, "head on", |_| {}) < 14.0);
    }
}

#[test]
fn idle_and_halted_walkers_go_back_into_a_corridor() {
    for (rate, idlers) in FRAME_RATES.into_iter().flat_map(|rate| [1, 2, 3].map(|idlers| (rate, idlers))) {
        for is_halted in [false, true] {
            let mut checked = CheckedCrowd::new(&corridor(), 0.3);
            let ids = Vec::from_iter(
                (0..idlers).map(|index| checked.add([10.0 + f64::from(index), 5.0], 1.5, None)),
            );
            let halted = if is_halted { &ids[..] } else { &[] };
            halted.iter().for_each(|&id| checked.crowd.send(id, [1.0, 9.0]).unwrap());
            checked.add([3.0, 5.0], 1.5, Some([17.0, 5.0]));
            let halt = |crowd: &mut Crowd| halted.iter().for_each(|&id| crowd.halt(id).unwrap());
            let time = checked.play(rate, &format!("{idlers} idlers"), halt);
            assert!(time < 15.0 * f64::from(idlers), "{idlers} at {rate}: {time} s");
        }
    }
}

#[test]
fn thirty_go_through_one_door_and_each_ends_on_his_target() {
    let level = room(json!({"walls": [{"rect": [9.9, 0, 10.1, 4.4]}, {"rect": [9.9, 5.6, 10.1, 10]}]}));
    for (rate, gap) in FRAME_RATES.into_iter().flat_map(|rate| [0.6, 1.0].map(|gap| (rate, gap))) {
        let mut checked = CheckedCrowd::new(&level, 0.27);
        for [x, y] in
            (0..30).map(|index| [3.0 + gap * f64::from(index % 5), 3.0 + gap * f64::from(index / 5)])
        {
            checked.add([x, y], 1.2, Some([x + 11.0, y]));
        }
        let time = checked.play(rate, &format!("a gap of {gap}"), |_| {});
        assert!(time < 60.0, "{gap} at {rate}: {time} s");
    }
}

#[test]
fn a_random_crowd_of_mixed_speeds_settles_with_everyone_on_his_place() {
    for seed in seeds(40) {
        let mut rng = Rng::with_seed(seed);
        let level = if seed % 2 == 0 { corridor() } else { room(json!({})) };
        let mut checked = CheckedCrowd::new(&level, 0.3);
        let columns = (0..14).map(|index| 3.5 + f64::from(index));
        let mut spots = Vec::from_iter(columns.flat_map(|x| [4.3, 5.0, 5.7].map(|y| [x, y])));
        spots.retain(|&at| World::of(&level).terrain().obstacle_near(at.into(), 0.3).is_none());
        rng.shuffle(&mut spots);
        for pair in spots.chunks(2).take(rng.usize(2..13)) {
            let is_sent = rng.u32(0..3) > 0;
            let speed = if is_sent || rng.u32(0..5) > 0 { 0.8 + 2.0 * rng.f64() } else { 0.0 };
            checked.add(pair[0], speed, is_sent.then_some(pair[1]));
        }
        checked.play(FRAME_RATES[seed as usize % 5], &format!("seed {seed}"), |_| {});
    }
}

#[test]
fn one_who_had_to_stop_beside_his_target_moves_up_when_it_is_free() {
    for is_removed in [false, true] {
        let mut crowd = Crowd::new(NavMesh::new(&room(json!({})), 0.3).unwrap()).unwrap();
        let [first, second] = [8.0, 3.0].map(|x| crowd.add([x, 5.0], 1.5).unwrap());
        let gap = |crowd: &mut Crowd| {
            (0..300).for_each(|_| crowd.step(1.0 / 30.0, 2_000).unwrap());
            assert_eq!(crowd.state(second), Ok(WalkerState::Standing));
            distance(crowd.position(second).unwrap(), [10.0, 5.0])
        };
        [first, second].into_iter().for_each(|id| crowd.send(id, [10.0, 5.0]).unwrap());
        assert!((0.59..0.7).contains(&gap(&mut crowd)));
        if is_removed { crowd.remove(first) } else { crowd.send(first, [15.0, 5.0]) }.unwrap();
        assert!(gap(&mut crowd) < 0.01);
    }
}

#[test]
fn hunting_guards_are_not_flung_aside_by_each_other_or_by_a_sentry() {
    let guard = |id: u32, at: Point| json!({"id": id.to_string(), "at": at, "fov": 0, "range": 5, "speed": 1, "hears": id > 0});
    let guards = [guard(0, [6.0, 5.0]), guard(1, [2.0, 5.0]), guard(2, [2.1, 5.1]), guard(3, [3.0, 5.0])];
    let level =
        room(json!({"guards": guards, "walls": [{"rect": [7, 0, 8, 4.4]}, {"rect": [7, 5.6, 8, 10]}]}));
    for rate in FRAME_RATES {
        let tuning = json!({"radius": 0.4, "hunt_pace": 1, "hunt_time": 3});
        let mut simulation = Simulation::new(&level, serde_json::from_value(tuning).unwrap()).unwrap();
        simulation.make_noise([12.0, 5.0], 20.0).unwrap();
        for _ in 0..(70.0 * rate) as u32 {
            let before = Vec::from_iter(simulation.guards());
            simulation.step(1.0 / rate, 100_000).unwrap();
            assert!(
                simulation.guards().zip(before).all(|(a, b)| distance(a.at, b.at) <= 1.0 / rate + 1e-4),
                "{rate}"
            );
        }
        assert!(simulation.guards().all(|guard| guard.state == GuardState::Idle), "{rate}");
    }
}
