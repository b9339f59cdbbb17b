//! Tests that the scenes of the example `social_paths` show the behaviours in Sturtevant's paper.

#[path = "../../../examples/social_paths/scenes.rs"]
mod scenes;

use ghostrun::{Point, Relationship, SocialGrid};

use scenes::{BYSTANDER, Scene, TARGET, extreme, past_a_bystander, round_a_wall, up_to_a_target};

/// The points of the socially aware path through a scene.
fn points(Scene { level, request, caption }: Scene) -> Vec<Point> {
    SocialGrid::new(&level, 1.0)
        .unwrap()
        .path(&request)
        .unwrap()
        .unwrap_or_else(|| panic!("{caption:?}"))
        .points
}

/// How far in front of the bystander the walker passes. It is negative if the walker passes behind.
fn passing(scene: Scene) -> f64 {
    points(scene).iter().find(|at| at[0] == BYSTANDER[0]).unwrap()[1] - BYSTANDER[1]
}

#[test]
fn a_walker_passes_behind_or_in_front_at_his_preferred_distance() {
    assert_eq!(
        [(-0.2, 5.0), (0.2, 5.0), (-0.2, 2.0)]
            .map(|(wish, distance)| passing(past_a_bystander(wish, distance))),
        [-5.0, 4.0, -2.0]
    );
}

#[test]
fn the_less_a_walker_wants_to_be_seen_the_later_he_steps_into_view() {
    let [hiding, wary, eager] = [-1.0, -0.5, 1.0].map(|wish| points(up_to_a_target(wish)));
    let comes_from_below = |path: &[Point]| path[path.len() - 2] == [TARGET[0], TARGET[1] - 1.0];
    assert!(comes_from_below(&hiding), "{hiding:?}");
    assert!([&wary, &eager].iter().all(|path| path.iter().all(|at| at[0] > TARGET[0])));
    assert_ne!(wary, eager);
}

#[test]
fn one_more_step_of_distance_sends_a_walker_around_the_back() {
    assert_eq!(
        [4.0, 5.0].map(|height| points(round_a_wall(height)).iter().any(|at| at[0] < 8.0)),
        [false, true]
    );
}

#[test]
fn the_four_extremes_pass_on_their_own_side_and_at_their_own_distance() {
    let [heckler, spy, ambusher, friend] =
        [Relationship::HECKLER, Relationship::SPY, Relationship::AMBUSHER, Relationship::FRIEND]
            .map(|relationship| passing(extreme("", relationship)));
    assert!(
        heckler > 6.0 && spy < -6.0 && ambusher == -1.0 && friend == 1.0,
        "{heckler} {spy} {ambusher} {friend}"
    );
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
