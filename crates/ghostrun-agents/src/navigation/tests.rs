//! Tests of the navigation mesh, against brute force and the verifier.

use std::f64::consts::PI;

use fastrand::Rng;
use ghostrun_test_support::{distance, room, seeds};
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::{Goal, Level, LevelDef, Plan, PlanStep, Point, Shape, verify};
use serde_json::json;

use crate::{AgentError, NavMesh, Way};

/// A level of boxes on whole coordinates, so that they share sides and corners and line up, with some triangles and
/// lines. `None` if the level is not valid.
fn cluttered(rng: &mut Rng, radius: f64) -> Option<Level> {
    let whole = |rng: &mut Rng| [rng.i32(-1..13), rng.i32(-1..13)].map(f64::from);
    let mut def = LevelDef::new(
        [0.0, 0.0, 12.0, 12.0],
        whole(rng).map(|coordinate| coordinate + 0.5),
        whole(rng).map(|coordinate| coordinate + 0.5),
    );
    for _ in 0..rng.usize(..25) {
        let [x, y] = whole(rng);
        let [width, height] = [(); 2].map(|()| f64::from(rng.u8(..4)));
        let triangle =
            Shape::polygon([[x, y], [x + 1.0 + width, y + rng.f64()], [x + rng.f64(), y + 1.0 + height]]);
        def.walls.push(if rng.u8(..5) == 0 { triangle } else { Shape::rect([x, y, x + width, y + height]) });
    }
    def.player.radius = radius;
    Level::new(def).ok()
}

/// Asserts that the verifier accepts the path as a plan.
#[track_caller]
fn assert_walkable(level: &Level, path: &Way) {
    let mut def = level.def().clone();
    def.goal = Goal::new(path.points[path.points.len() - 1]);
    let steps = (0..).zip(&path.points).map(|(index, &at)| PlanStep::new(f64::from(index) * 1e12, at));
    let outcome = verify(&Level::new(def).unwrap(), &Plan::new(steps.collect()));
    assert!(outcome.is_ok(), "{outcome:?} {path:?} {}", level.def().to_json());
}

/// Many points around the corners, each with the length of the shortest path to it. This is Dijkstra's algorithm over
/// every pair of them.
fn by_brute_force(level: &Level) -> Vec<(Vec2, f64)> {
    let world = World::of(level);
    let around = |corner: Vec2| {
        (0..16).map(move |step| corner + Vec2::from_angle((f64::from(step) + 0.5) * PI / 8.0) * 1e-5)
    };
    let corners =
        world.terrain().walls().polygons().iter().flat_map(|wall| wall.corners().to_vec()).flat_map(around);
    let mut unsettled: Vec<_> = corners
        .chain([world.goal().at])
        .filter(|&at| world.terrain().has_room_at(at))
        .map(|at| (at, f64::INFINITY))
        .collect();
    let mut settled = vec![(world.start(), 0.0)];
    loop {
        let (from, cost) = settled[settled.len() - 1];
        for (to, known) in unsettled.iter_mut().filter(|(to, known)| cost + from.distance(*to) < *known) {
            if world.terrain().first_contact(Segment::new(from, *to)).is_none() {
                *known = cost + from.distance(*to);
            }
        }
        match (0..unsettled.len())
            .filter(|&index| unsettled[index].1.is_finite())
            .min_by(|&a, &b| unsettled[a].1.total_cmp(&unsettled[b].1))
        {
            Some(next) => settled.push(unsettled.swap_remove(next)),
            None => return settled,
        }
    }
}

#[test]
fn a_path_is_as_short_as_brute_force_finds_and_is_missed_only_if_there_is_none() {
    let mut outcomes = [0; 2];
    for seed in seeds(120) {
        let Some(level) = cluttered(&mut Rng::with_seed(seed), 0.0) else { continue };
        let start = level.def().player.start;
        let goal = World::of(&level).goal().at;
        let mut mesh = NavMesh::new(&level, 0.0).unwrap();
        let path = mesh.path(start, goal.into()).unwrap();
        let known = by_brute_force(&level);
        let expected = known.iter().find(|&&(at, _)| at == goal).map(|&(_, length)| length);
        assert_eq!(path.reaches_target, expected.is_some(), "seed {seed}");
        assert!(
            expected.is_none_or(|length| (length - path.length).abs() < 1e-3),
            "seed {seed}: {path:?} against {expected:?}"
        );
        assert_walkable(&level, &path);
        let end = Vec2::from(path.points[path.points.len() - 1]);
        assert!(known.iter().all(|(at, _)| at.distance(goal) > end.distance(goal) - 1e-4), "seed {seed}");
        // No point of a disc around the goal may have a shorter path than the disc itself.
        let to_disc = mesh.path_within(start, goal.into(), 2.2).unwrap();
        assert_walkable(&level, &to_disc);
        for place in (0..200).map(|step| goal + Vec2::from_angle(f64::from(step) * PI / 100.0) * 2.199) {
            let path = mesh.path(start, place.into()).unwrap();
            assert!(
                !path.reaches_target || to_disc.reaches_target && to_disc.length < path.length + 1e-6,
                "seed {seed}"
            );
        }
        outcomes[usize::from(path.reaches_target)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 5), "{outcomes:?}");
}

#[test]
fn a_path_keeps_its_radius_clear_at_any_scale_and_offset() {
    // Seed 1710 puts the goal on the side of a sliver that is a few rounding errors wide.
    for seed in [1710].into_iter().chain(seeds(300)) {
        let mut rng = Rng::with_seed(seed);
        let radius = [0.0, 0.1, 0.25, 0.5, 0.37][seed as usize % 5];
        let Some(level) = cluttered(&mut rng, radius) else { continue };
        let path = NavMesh::new(&level, radius)
            .unwrap()
            .path(level.def().player.start, level.def().goal.at)
            .unwrap();
        assert_walkable(&level, &path);
        let scale = [1.0 / 1024.0, 4096.0][seed as usize % 2];
        let shift = 65536.0;
        let moved = |point: Point| point.map(|coordinate| (coordinate + shift) * scale);
        let moved_rect = |[x0, y0, x1, y1]: [f64; 4]| {
            [moved([x0, y0]), moved([x1, y1])].as_flattened().try_into().unwrap()
        };
        let mut def = LevelDef::new(
            moved_rect(level.def().bounds),
            moved(level.def().player.start),
            moved(level.def().goal.at),
        );
        let wall = |shape: &Shape| {
            shape.rect.map_or_else(
                || Shape::polygon(shape.polygon.iter().flatten().copied().map(moved)),
                |rect| Shape::rect(moved_rect(rect)),
            )
        };
        def.walls = level.def().walls.iter().map(wall).collect();
        def.player.radius = radius * scale;
        let far = NavMesh::new(&Level::new(def.clone()).unwrap(), radius * scale)
            .unwrap()
            .path(def.player.start, def.goal.at)
            .unwrap();
        assert_eq!(far.reaches_target, path.reaches_target, "seed {seed}");
        assert!(!path.reaches_target || (far.length / scale - path.length).abs() < 1e-5, "seed {seed}");
    }
}

fn path(walls: serde_json::Value, radius: f64, from: Point, to: Point) -> Way {
    NavMesh::new(&room(json!({"walls": walls})), radius).unwrap().path(from, to).unwrap()
}

#[test]
fn gaps_are_open_just_as_the_rules_have_them() {
    let is_open = |gap: f64, radius| {
        path(
            json!([{"rect": [9, -5, 10, 4]}, {"rect": [9, 4.0 + gap, 10, 1e14]}]),
            radius,
            [1.0, 1.0],
            [19.0, 1.0],
        )
        .reaches_target
    };
    assert_eq!(
        [is_open(1.0, 0.5), is_open(0.999_999, 0.5), is_open(1e-6, 0.0), is_open(1e-7, 0.0)],
        [true, false, true, false]
    );
    assert!(
        !path(json!([{"rect": [9, 0, 10, 4]}, {"rect": [10, 4, 11, 10]}]), 0.0, [1.0, 1.0], [19.0, 1.0])
            .reaches_target
    );
    let barred = path(json!([{"rect": [9, 0, 9, 10]}]), 0.0, [1.0, 1.0], [9.000_000_1, 1.0]);
    assert!(!barred.reaches_target && distance(barred.points[1], [9.0, 1.0]) < 1e-6);
}

#[test]
fn a_corner_is_rounded_and_an_end_may_lie_on_one() {
    let wall = json!([{"rect": [10, 0, 10, 5]}]);
    let round = path(wall.clone(), 1.0, [9.0, 2.0], [11.0, 2.0]);
    assert!((0.0..0.011).contains(&(round.length - 6.0 - PI + 1e-5)), "{round:?}");
    let on_corners = path(json!([{"rect": [5, 2, 8, 6]}]), 0.0, [5.0, 2.0], [8.0, 6.0]);
    assert!(on_corners.reaches_target && (on_corners.length - 7.0).abs() < 1e-5);
    assert_eq!((on_corners.points[0], on_corners.points.last()), ([5.0, 2.0], Some(&[8.0, 6.0])));
    assert_eq!(path(wall, 0.0, [0.0, 0.0], [0.0, 10.0]).points, [[0.0, 0.0], [0.0, 10.0]]);
}

fn with_a_door() -> NavMesh {
    let walls = json!([{"rect": [9, 0, 10, 4]}, {"rect": [9, 6, 10, 10]}]);
    NavMesh::new(
        &room(json!({"walls": walls, "doors": [{"id": "gate", "area": {"rect": [9, 4, 10, 6]}}]})),
        0.25,
    )
    .unwrap()
}

#[test]
fn doors_and_obstacles_change_the_mesh() {
    let mut mesh = with_a_door();
    let reaches = |mesh: &mut NavMesh| mesh.path([1.0, 5.0], [19.0, 5.0]).unwrap().reaches_target;
    assert!(
        distance(mesh.nearest_reachable([1.0, 1.0], [19.0, 5.0]).unwrap(), [8.75, 5.0]) < 1e-6
            && !reaches(&mut mesh)
    );
    mesh.set_door("gate", true).unwrap();
    assert!(reaches(&mut mesh));
    let crate_id = mesh.add_obstacle(&Shape::rect([10.2, 3.5, 12.0, 6.5])).unwrap();
    assert!(!reaches(&mut mesh));
    mesh.remove_obstacle(crate_id).unwrap();
    assert!(reaches(&mut mesh));
    assert_eq!(mesh.remove_obstacle(crate_id), Err(AgentError::StaleId));
    assert_eq!(mesh.set_door("hatch", true), Err(AgentError::NoSuchDoor("hatch".into())));
}

#[test]
fn a_search_that_is_cut_short_goes_on_and_notices_a_change() {
    let mut mesh = with_a_door();
    mesh.set_door("gate", true).unwrap();
    let mut search = mesh.begin([1.0, 1.0], [19.0, 1.0]).unwrap();
    let mut slices = 0;
    let path = std::iter::repeat_with(|| mesh.advance(&mut search, &mut 1).unwrap())
        .inspect(|_| slices += 1)
        .flatten()
        .next();
    assert!(slices > 3 && path == mesh.path([1.0, 1.0], [19.0, 1.0]).ok());
    let mut search = mesh.begin([1.0, 1.0], [19.0, 1.0]).unwrap();
    assert_eq!(mesh.advance(&mut search, &mut 1), Ok(None));
    mesh.set_door("gate", false).unwrap();
    assert!(!mesh.advance(&mut search, &mut 1_000_000).unwrap().unwrap().reaches_target);
}

#[test]
fn random_places_are_reachable_and_evenly_spread() {
    let mut mesh = with_a_door();
    let places: Vec<_> = (0..4000).map(|seed| mesh.random_reachable([15.0, 1.0], seed).unwrap()).collect();
    assert!(places.iter().all(|at| (10.249..19.751).contains(&at[0])));
    let in_a_quarter = places.iter().filter(|at| at[0] < 15.0 && at[1] < 5.0).count();
    assert!((900..1100).contains(&in_a_quarter), "{in_a_quarter}");
    assert_eq!(mesh.random_reachable([15.0, 1.0], 7), Ok(places[7]));
}

#[test]
fn extreme_values_give_an_error_or_a_sane_result() {
    let level = room(json!({}));
    let mut mesh = with_a_door();
    assert_eq!(mesh.path([f64::NAN, 0.0], [1.0, 1.0]), Err(AgentError::OutOfRange("the start")));
    assert!(NavMesh::new(&level, -1.0).is_err() && mesh.add_obstacle(&Shape::polygon([])).is_err());
    assert_eq!(NavMesh::new(&level, 1e15).unwrap().path([1.0, 1.0], [2.0, 2.0]), Err(AgentError::NoRoom));
    let far = mesh.path([-1e15, 1e-320], [1e15, 1e15]).unwrap();
    assert!(!far.reaches_target && far.length.is_finite());
    mesh.add_obstacle(&Shape::rect([-1e15, -1e15, 1e15, 1e15])).unwrap();
    assert_eq!(mesh.random_reachable([1.0, 1.0], 0), Err(AgentError::NoRoom));
}
