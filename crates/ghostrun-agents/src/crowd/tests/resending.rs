//! Walkers who are sent again in every frame, with too little work to find a path in one frame.

use fastrand::Rng;
use ghostrun_test_support::{distance, room, seeds};
use ghostrun_world::{Level, Point, Shape};
use serde_json::json;

use super::FRAME_RATES;
use crate::{Crowd, NavMesh, WalkerId, WalkerState};

const SPEED: f64 = 3.0;
const START: Point = [1.0, 1.0];
const END: Point = [19.0, 1.0];

/// Walls that reach in from the top and the bottom by turns.
fn slalom() -> Level {
    let wall = |index: u32| {
        let x = 3.0 + 2.0 * f64::from(index);
        let y = 3.0 * f64::from(index % 2);
        json!({"rect": [x, y, x + 0.3, y + 7.0]})
    };
    room(json!({"walls": Vec::from_iter((0..7).map(wall))}))
}

fn mesh() -> NavMesh {
    NavMesh::new(&slalom(), 0.3).unwrap()
}

/// The seconds that the walk takes, and the work for each frame with which finding the path takes half a second.
fn time_and_work(rate: f64) -> (f64, u64) {
    let mut mesh = mesh();
    let mut left = u64::MAX;
    let path = mesh.advance(&mut mesh.begin(START, END).unwrap(), &mut left).unwrap().unwrap();
    (path.length / SPEED, (2.0 * (u64::MAX - left) as f64 / rate) as u64 + 1)
}

/// The seconds until a walker stands at [`END`], or `None` after a minute. `each_frame` is called with the crowd, the
/// walker and the time.
fn arrival(rate: f64, mut each_frame: impl FnMut(&mut Crowd, WalkerId, f64)) -> Option<f64> {
    let (mut crowd, work) = (Crowd::new(mesh()).unwrap(), time_and_work(rate).1);
    let id = crowd.add(START, SPEED).unwrap();
    (0..(60.0 * rate) as u32).map(|frame| f64::from(frame) / rate).find(|&time| {
        each_frame(&mut crowd, id, time);
        let was = crowd.position(id).unwrap();
        crowd.step(1.0 / rate, work).unwrap();
        let at = crowd.position(id).unwrap();
        assert!(distance(was, at) <= SPEED / rate + 1e-4);
        crowd.state(id) == Ok(WalkerState::Standing) && distance(at, END) < 1e-3
    })
}

#[test]
fn being_sent_again_to_the_same_place_changes_nothing() {
    for rate in FRAME_RATES {
        let once = arrival(rate, |crowd, id, time| {
            if time == 0.0 {
                crowd.send(id, END).unwrap();
            }
        });
        assert!(once.is_some());
        assert_eq!(arrival(rate, |crowd, id, _| crowd.send(id, END).unwrap()), once);
    }
}

#[test]
fn a_target_that_moves_is_followed_at_full_speed() {
    for seed in seeds(30) {
        let mut rng = Rng::with_seed(seed);
        let rate = FRAME_RATES[seed as usize % 5];
        let every = [1, 1, 7][seed as usize % 3];
        let pace = 2.0 * rng.f64();
        let mut frame = 0;
        let time = arrival(rate, |crowd, id, time| {
            let left = (10.0 - time).max(0.0);
            if frame % every == 0 {
                crowd
                    .send(id, [END[0] - 0.1 * left * rng.f64(), END[1] + 4.0 - 4.0 * (pace * left).cos()])
                    .unwrap();
            }
            frame += 1;
        });
        assert!(time.is_some_and(|seconds| seconds < time_and_work(rate).0 + 1.2), "seed {seed}: {time:?}");
    }
}

#[test]
fn a_mesh_that_changes_in_every_frame_does_not_hold_a_walker_up() {
    let mut obstacle = None;
    let rate = 10.0;
    let time = arrival(rate, |crowd, id, time| {
        obstacle.into_iter().for_each(|added| crowd.mesh().remove_obstacle(added).unwrap());
        obstacle = crowd.mesh().add_obstacle(&Shape::rect([19.0, 9.0 - 0.01 * time, 20.0, 10.0])).ok();
        crowd.send(id, END).unwrap();
    });
    assert!(time.is_some_and(|seconds| seconds < time_and_work(rate).0 + 1.2), "{time:?}");
}

#[test]
fn an_old_path_does_not_take_a_walker_through_a_new_obstacle() {
    let mut crowd = Crowd::new(NavMesh::new(&room(json!({})), 0.3).unwrap()).unwrap();
    let id = crowd.add(START, SPEED).unwrap();
    crowd.send(id, END).and(crowd.step(0.1, 1_000)).unwrap();
    crowd.mesh().add_obstacle(&Shape::rect([5.0, 0.0, 5.01, 5.0])).unwrap();
    crowd.step(10.0, 0).unwrap();
    assert!(crowd.position(id).unwrap()[0] < 4.701 && crowd.state(id) == Ok(WalkerState::Planning));
    crowd.step(10.0, 1_000).unwrap();
    assert!(distance(crowd.position(id).unwrap(), END) < 1e-3);
}

#[test]
fn all_who_follow_one_target_get_their_turn_to_search_and_a_save_keeps_it() {
    let mut first = Crowd::new(mesh()).unwrap();
    let ids = Vec::from_iter((1..6).map(|row| first.add([1.0, f64::from(row)], SPEED).unwrap()));
    let mut second = Crowd::restore(mesh(), first.save().unwrap()).unwrap();
    let (time, work) = time_and_work(30.0);
    for frame in 0..(30.0 * (time + 10.0)) as u32 {
        if frame % 23 == 0 {
            second = Crowd::restore(mesh(), second.save().unwrap()).unwrap();
        }
        for crowd in [&mut first, &mut second] {
            ids.iter().for_each(|&id| crowd.send(id, [18.0, 3.0 + (f64::from(frame) / 60.0).sin()]).unwrap());
            crowd.step(1.0 / 30.0, work).unwrap();
        }
        assert!(ids.iter().all(|&id| first.position(id) == second.position(id)), "{frame}");
    }
    assert!(ids.iter().all(|&id| distance(first.position(id).unwrap(), [18.0, 3.0]) < 2.5));
}
