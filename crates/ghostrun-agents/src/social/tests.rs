//! Tests of the social costs against the formula, and of the search against plain A*.

use fastrand::Rng;
use ghostrun_test_support::{room, seeds};
use serde_json::json;

use super::{Character, Relationship, SocialGrid, SocialRequest, social_path_by_plain_a_star};

/// The penalties of walking a corridor along y = 0.5, which a character at (10, 3.5) looks down on.
fn corridor_cost(wall: serde_json::Value, wish: f64, change: impl Fn(&mut SocialRequest)) -> f64 {
    let onlooker = Character::new([10.0, 3.5], 270.0, Relationship::new(wish, 0.0));
    let mut request = SocialRequest::new([1.5, 0.5], [18.5, 0.5], vec![onlooker]);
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
    let none = json!([]);
    let wall = json!([{"rect": [0, 2, 20, 2.5]}]);
    assert!((corridor_cost(wall.clone(), -1.0, |_| {}) - exposure(&|_| 1.0)).abs() < 1e-9);
    assert!(
        (corridor_cost(none.clone(), -1.0, |request| request.weights.moves_to_be_noticed = 12)
            - exposure(&|moves| (moves / 12.0).min(1.0)))
        .abs()
            < 1e-9
    );
    assert!(
        corridor_cost(none.clone(), -1.0, |request| request.weights.focus = 3.0) < 0.4 * exposure(&|_| 1.0)
    );
    assert_eq!(
        [
            corridor_cost(wall.clone(), -1.0, |request| request.weights.walls_block_sight = true),
            corridor_cost(wall.clone(), 1.0, |_| {})
        ],
        [0.0; 2]
    );
    assert!(corridor_cost(wall, 1.0, |request| request.weights.walls_block_sight = true) > 10.0);
    assert_eq!(
        corridor_cost(none, 0.0, |request| (request.facing, request.weights.turn) = (Some(135.0), 2.0)),
        6.0
    );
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
        let mut rng = Rng::with_seed(seed);
        let mut character = || {
            Character::new(
                [20.0 * rng.f64(), 10.0 * rng.f64()],
                360.0 * rng.f64(),
                Relationship::new(2.0 * rng.f64() - 1.0, 5.0 * rng.f64()),
            )
        };
        let mut request =
            SocialRequest::new([1.0, 1.0], [19.0, 9.0], (0..seed % 7).map(|_| character()).collect());
        request.weights.turn = rng.f64();
        request.weights.moves_to_be_noticed = rng.u32(1..4);
        request.weights.walls_block_sight = rng.bool();
        let quick = grid.path(&request);
        request.exact = true;
        let [quick, exact, plain] =
            [quick, grid.path(&request), social_path_by_plain_a_star(&grid, &request, false)]
                .map(|path| path.unwrap().unwrap().cost);
        misses += u64::from(quick > 1.01 * plain);
        assert!(
            (exact / plain - 1.0).abs() < 1e-9 && (1.0 - 1e-9..=1.03).contains(&(quick / plain)),
            "seed {seed}"
        );
    }
    assert!(misses <= seeds(60).end / 30, "{misses}");
}
