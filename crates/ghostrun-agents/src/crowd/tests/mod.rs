//! Tests of walkers who share doorways and targets.

mod pushes;
mod resending;

use fastrand::Rng;
use ghostrun_test_support::{distance, room, seeds};
use ghostrun_world::model::World;
use ghostrun_world::{Level, Point};
use serde_json::json;

use crate::{AgentError, Crowd, NavMesh, WalkerId, WalkerState};

const FRAME_RATES: [f64; 5] = [2.0, 10.0, 30.0, 60.0, 240.0];
const RADIUS: f64 = 0.25;
const FRAME: f64 = 1.0 / 30.0;

/// A room with a wall of this thickness down the middle, and a doorway of this width in the wall.
fn divided_room(thickness: f64, width: f64) -> Level {
    let [left, right] = [10.0 - thickness / 2.0, 10.0 + thickness / 2.0];
    room(json!({"walls": [{"rect": [left, 0, right, 5]}, {"rect": [left, 5.0 + width, right, 10]}]}))
}

/// A crowd with one walker for each trip, who has been sent from its first point to its second.
fn crowd_on_trips(level: &Level, trips: &[[Point; 2]]) -> (Crowd, Vec<WalkerId>) {
    let mut crowd = Crowd::new(NavMesh::new(level, RADIUS).unwrap()).unwrap();
    let ids = Vec::from_iter(trips.iter().map(|trip| crowd.add(trip[0], 1.5).unwrap()));
    ids.iter().zip(trips).for_each(|(&id, trip)| crowd.send(id, trip[1]).unwrap());
    (crowd, ids)
}

/// Steps the crowd until all stand. Returns the seconds that this took, and the least distance between two walkers
/// meanwhile.
fn play(level: &Level, crowd: &mut Crowd, ids: &[WalkerId]) -> (f64, f64) {
    let (mut time, mut nearest) = (0.0, f64::INFINITY);
    while ids.iter().any(|&id| matches!(crowd.state(id), Ok(WalkerState::Planning | WalkerState::Walking))) {
        crowd.step(FRAME, 2_000).unwrap();
        time += FRAME;
        nearest = nearest.min(nearest_pair(crowd, ids));
        let is_clear = |&id: &WalkerId| {
            World::of(level)
                .terrain()
                .obstacle_near(crowd.position(id).unwrap().into(), 0.999 * RADIUS)
                .is_none()
        };
        assert!(ids.iter().all(is_clear) && time < 300.0, "at {time} s");
    }
    (time, nearest)
}

fn nearest_pair(crowd: &Crowd, ids: &[WalkerId]) -> f64 {
    let places = Vec::from_iter(ids.iter().map(|&id| crowd.position(id).unwrap()));
    (0..places.len())
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .map(|(a, b)| distance(places[a], places[b]))
        .fold(f64::INFINITY, f64::min)
}

#[test]
fn a_walker_alone_takes_the_shortest_path_at_any_frame_rate() {
    let level = divided_room(1.0, 1.0);
    let length = NavMesh::new(&level, RADIUS).unwrap().path([1.0, 1.0], [19.0, 1.0]).unwrap().length;
    let after = |frames: u32| {
        let (mut crowd, ids) = crowd_on_trips(&level, &[[[1.0, 1.0], [19.0, 1.0]]]);
        (0..frames).for_each(|_| crowd.step((length - 1.0) / 1.5 / f64::from(frames), u64::MAX).unwrap());
        distance(crowd.position(ids[0]).unwrap(), [19.0, 1.0])
    };
    assert!([1, 7, 2000].map(after).iter().all(|gap| (gap - 1.0).abs() < 1e-3));
}

#[test]
fn two_crowds_pass_through_one_narrow_doorway() {
    let mut squeezes = 0;
    for seed in seeds(30) {
        let mut rng = Rng::with_seed(seed);
        let level = divided_room([0.2, 3.0][seed as usize % 2], [0.55, 0.8, 1.2][seed as usize % 3]);
        let trip = |index: u32| {
            let [x, y] = [2.0 + f64::from(index / 2 % 4) + 0.3 * rng.f64(), 2.0 + f64::from(index / 8) * 2.0];
            if index.is_multiple_of(2) {
                [[x, y], [20.0 - x, y + 1.0]]
            } else {
                [[20.0 - x, y], [x, y + 1.0]]
            }
        };
        let trips = Vec::from_iter((0..24).map(trip));
        let (mut crowd, ids) = crowd_on_trips(&level, &trips);
        let (time, nearest) = play(&level, &mut crowd, &ids);
        assert!(time < 120.0, "seed {seed}: {time} s");
        squeezes += u32::from(nearest < 1.799 * RADIUS);
        assert!(
            ids.iter().zip(&trips).all(|(&id, trip)| distance(crowd.position(id).unwrap(), trip[1]) < 1.5),
            "seed {seed}"
        );
    }
    assert!(u64::from(squeezes) <= seeds(30).end / 8, "{squeezes}");
}

#[test]
fn many_who_are_sent_to_one_place_stand_around_it() {
    let level = divided_room(1.0, 1.0);
    let (mut crowd, ids) = crowd_on_trips(&level, &[[[3.0, 3.0], [15.0, 5.0]]; 20]);
    play(&level, &mut crowd, &ids);
    (0..30).for_each(|_| crowd.step(FRAME, 0).unwrap());
    assert!(nearest_pair(&crowd, &ids) > 1.99 * RADIUS);
    assert!(ids.iter().all(|&id| distance(crowd.position(id).unwrap(), [15.0, 5.0]) < 3.0));
}

#[test]
fn one_who_stands_in_the_doorway_makes_way() {
    let level = divided_room(2.0, 0.6);
    let (mut crowd, mut ids) = crowd_on_trips(&level, &[[[3.0, 5.3], [17.0, 5.3]]]);
    ids.push(crowd.add([10.0, 5.3], 1.0).unwrap());
    let (time, nearest) = play(&level, &mut crowd, &ids);
    assert!(time < 10.0 && nearest > 1.9 * RADIUS, "{time} {nearest}");
}

#[test]
fn a_barred_walker_waits_at_the_door_and_goes_on_when_it_opens() {
    let level = room(json!({"doors": [{"id": "gate", "area": {"rect": [9, 0, 10, 10]}}]}));
    let (mut crowd, ids) = crowd_on_trips(&level, &[[[1.0, 5.0], [19.0, 5.0]]]);
    play(&level, &mut crowd, &ids);
    assert!(
        crowd.state(ids[0]) == Ok(WalkerState::Barred)
            && distance(crowd.position(ids[0]).unwrap(), [8.75, 5.0]) < 1e-6
    );
    crowd.mesh().set_door("gate", true).unwrap();
    crowd.step(10.0, 1_000).unwrap();
    assert!(
        crowd.state(ids[0]) == Ok(WalkerState::Standing)
            && distance(crowd.position(ids[0]).unwrap(), [19.0, 5.0]) < 1e-6
    );
}

#[test]
fn extreme_values_and_stale_ids_give_an_error_or_a_sane_result() {
    let level = divided_room(1.0, 1.0);
    let (mut crowd, ids) = crowd_on_trips(&level, &[[[1.0, 1.0], [19.0, 1.0]]; 2]);
    assert!(
        crowd.step(f64::NAN, 0).is_err()
            && crowd.send(ids[0], [f64::INFINITY, 0.0]).is_err()
            && crowd.add([0.0; 2], -1.0).is_err()
    );
    crowd.remove(ids[1]).unwrap();
    crowd.add([1.0, 9.0], 1e15).unwrap();
    assert_eq!(crowd.position(ids[1]), Err(AgentError::StaleId));
    crowd.step(1e15, u64::MAX).unwrap();
    assert_eq!(crowd.state(ids[0]), Ok(WalkerState::Standing));
    assert!(Crowd::new(NavMesh::new(&level, 0.0).unwrap()).is_err());
}

#[test]
fn an_obstacle_that_lands_on_a_walker_does_not_push_him_through_a_wall() {
    let level = room(json!({"walls": [{"rect": [10, 0, 10.1, 10]}]}));
    let (mut crowd, ids) = crowd_on_trips(&level, &[[[9.7, 5.0]; 2]]);
    crowd.mesh().add_obstacle(&ghostrun_world::Shape::rect([7.0, 3.0, 10.0, 7.0])).unwrap();
    crowd.step(FRAME, 1_000).unwrap();
    assert!(crowd.position(ids[0]).unwrap()[0] < 10.0);
}
