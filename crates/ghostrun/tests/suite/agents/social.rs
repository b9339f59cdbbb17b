#[path = "../../../examples/social_paths/scenes.rs"]
mod scenes;

use fastrand::Rng;
use ghostrun::{Character, Point, Relationship, SocialGrid, SocialRequest};
use serde_json::json;

use crate::support::{room, seeds};
use scenes::{BYSTANDER, Scene, TARGET, extreme, past_a_bystander, round_a_wall, up_to_a_target};

fn points(Scene { level, request, caption }: Scene) -> Vec<Point> {
    SocialGrid::new(&level, 1.0)
        .unwrap()
        .path(&request)
        .unwrap()
        .unwrap_or_else(|| panic!("{caption:?}"))
        .points
}

/// How far in front of the bystander he passes, or behind if it is negative.
fn passing(scene: Scene) -> f64 {
    points(scene).iter().find(|it| it[0] == BYSTANDER[0]).unwrap()[1] - BYSTANDER[1]
}

#[test]
fn he_passes_behind_or_in_front_at_the_distance_that_he_likes() {
    assert_eq!(
        [(-0.2, 5.0), (0.2, 5.0), (-0.2, 2.0)]
            .map(|(wish, distance)| passing(past_a_bystander(wish, distance))),
        [-5.0, 4.0, -2.0]
    );
}

#[test]
fn the_less_he_wants_to_be_seen_the_later_he_steps_into_view() {
    let [hiding, wary, eager] = [-1.0, -0.5, 1.0].map(|wish| points(up_to_a_target(wish)));
    let comes_from_below = |path: &[Point]| path[path.len() - 2] == [TARGET[0], TARGET[1] - 1.0];
    assert!(comes_from_below(&hiding), "{hiding:?}");
    assert!([&wary, &eager].iter().all(|path| path.iter().all(|it| it[0] > TARGET[0])));
    assert_ne!(wary, eager);
}

#[test]
fn one_more_step_of_distance_sends_him_round_the_back() {
    assert_eq!(
        [4.0, 5.0].map(|height| points(round_a_wall(height)).iter().any(|it| it[0] < 8.0)),
        [false, true]
    );
}

#[test]
fn the_four_extremes_pass_on_their_own_side_and_at_their_own_distance() {
    let [heckler, spy, ambusher, friend] =
        [Relationship::HECKLER, Relationship::SPY, Relationship::AMBUSHER, Relationship::FRIEND]
            .map(|it| passing(extreme("", it)));
    assert!(
        heckler > 6.0 && spy < -6.0 && ambusher == -1.0 && friend == 1.0,
        "{heckler} {spy} {ambusher} {friend}"
    );
}

/// A corridor along y = 0.5, which someone at (10, 3.5) looks down on.
fn corridor_cost(wall: serde_json::Value, wish: f64, change: impl Fn(&mut SocialRequest)) -> f64 {
    let watcher = Character::new([10.0, 3.5], 270.0, Relationship::new(wish, 0.0));
    let mut request = SocialRequest::new([1.5, 0.5], [18.5, 0.5], vec![watcher]);
    request.weights.distance_cap = 0.0;
    change(&mut request);
    let mut changes = json!({"player": {"start": [1.5, 0.5]}, "fences": [{"rect": [0, 1, 20, 2]}]});
    changes["walls"] = wall;
    SocialGrid::new(&room(changes), 1.0).unwrap().path(&request).unwrap().unwrap().cost - 17.0
}

#[test]
fn the_costs_are_those_of_the_formula() {
    let exposure = |share: &dyn Fn(f64) -> f64| {
        (2..19).map(|x| share(f64::from(x - 1)) * 30.0 / (9.0 + (f64::from(x) - 9.5).powi(2))).sum::<f64>()
    };
    let (none, wall) = (json!([]), json!([{"rect": [0, 2, 20, 2.5]}]));
    assert!((corridor_cost(wall.clone(), -1.0, |_| {}) - exposure(&|_| 1.0)).abs() < 1e-9);
    assert!(
        (corridor_cost(none.clone(), -1.0, |it| it.weights.moves_to_be_noticed = 12)
            - exposure(&|moves| (moves / 12.0).min(1.0)))
        .abs()
            < 1e-9
    );
    assert!(corridor_cost(none.clone(), -1.0, |it| it.weights.focus = 3.0) < 0.4 * exposure(&|_| 1.0));
    assert_eq!(
        [
            corridor_cost(wall.clone(), -1.0, |it| it.weights.walls_block_sight = true),
            corridor_cost(wall.clone(), 1.0, |_| {})
        ],
        [0.0; 2]
    );
    assert!(corridor_cost(wall, 1.0, |it| it.weights.walls_block_sight = true) > 10.0);
    assert_eq!(corridor_cost(none, 0.0, |it| (it.facing, it.weights.turn) = (Some(135.0), 2.0)), 6.0);
}

#[test]
fn with_nobody_around_a_path_is_the_shortest_and_cuts_no_corner() {
    let grid =
        SocialGrid::new(&room(json!({"walls": [{"rect": [5, 0, 6, 5]}, {"rect": [15, 0, 16, 10]}]})), 1.0)
            .unwrap();
    let path = |to| grid.path(&SocialRequest::new([1.2, 1.7], to, Vec::new())).unwrap();
    assert!((path([9.5, 1.5]).unwrap().cost - 4.0 - 6.0 * 2f64.sqrt()).abs() < 1e-9);
    assert_eq!((path([18.5, 1.5]), path([1e15, 0.0])), (None, None));
    assert!(
        grid.path(&SocialRequest::new([f64::NAN, 0.0], [1.0; 2], Vec::new())).is_err()
            && SocialGrid::new(&room(json!({})), 1e-9).is_err()
    );
}

#[test]
fn the_guided_search_is_near_the_plain_one_or_on_request_equal() {
    let grid =
        SocialGrid::new(&room(json!({"walls": [{"rect": [5, 0, 6, 6]}, {"rect": [11, 3, 13, 10]}]})), 0.25)
            .unwrap();
    let mut misses = 0;
    for seed in seeds(60) {
        let mut random = Rng::with_seed(seed);
        let mut character = || {
            Character::new(
                [20.0 * random.f64(), 10.0 * random.f64()],
                360.0 * random.f64(),
                Relationship::new(2.0 * random.f64() - 1.0, 5.0 * random.f64()),
            )
        };
        let mut request =
            SocialRequest::new([1.0, 1.0], [19.0, 9.0], (0..seed % 7).map(|_| character()).collect());
        (request.weights.turn, request.weights.moves_to_be_noticed, request.weights.walls_block_sight) =
            (random.f64(), random.u32(1..4), random.bool());
        let quick = grid.path(&request);
        request.exact = true;
        let [quick, exact, plain] = [quick, grid.path(&request), grid.path_by_plain_search(&request, false)]
            .map(|it| it.unwrap().unwrap().cost);
        misses += u64::from(quick > 1.01 * plain);
        assert!(
            (exact / plain - 1.0).abs() < 1e-9 && (1.0 - 1e-9..=1.03).contains(&(quick / plain)),
            "seed {seed}"
        );
    }
    assert!(misses <= seeds(60).end / 30, "{misses}");
}

#[test]
fn a_search_in_slices_gives_the_same_path() {
    let Scene { level, request, .. } = round_a_wall(5.0);
    let grid = SocialGrid::new(&level, 1.0).unwrap();
    let mut search = grid.begin(&request).unwrap();
    assert!(!search.advance(&mut 0));
    let slices = (1..).find(|_| search.advance(&mut 20)).unwrap();
    assert!(slices > 20, "{slices}");
    assert_eq!(search.finish(), grid.path(&request).unwrap());
}
