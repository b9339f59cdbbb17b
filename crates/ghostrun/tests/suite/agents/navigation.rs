use std::f64::consts::PI;

use fastrand::Rng;
use ghostrun::{AgentError, Goal, Level, LevelDef, NavMesh, Plan, PlanStep, Point, Shape, Way, verify};
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::model::World;
use serde_json::json;

use crate::support::{distance, room, seeds};

/// Boxes on whole coordinates, so that they share sides and corners and line up, and some triangles and lines.
fn cluttered(random: &mut Rng, radius: f64) -> Option<Level> {
    let whole = |random: &mut Rng| [random.i32(-1..13), random.i32(-1..13)].map(f64::from);
    let mut def = LevelDef::new(
        [0.0, 0.0, 12.0, 12.0],
        whole(random).map(|it| it + 0.5),
        whole(random).map(|it| it + 0.5),
    );
    for _ in 0..random.usize(..25) {
        let ([x, y], [width, height]) = (whole(random), [(); 2].map(|()| f64::from(random.u8(..4))));
        let triangle = Shape::polygon([
            [x, y],
            [x + 1.0 + width, y + random.f64()],
            [x + random.f64(), y + 1.0 + height],
        ]);
        def.walls.push(if random.u8(..5) == 0 {
            triangle
        } else {
            Shape::rect([x, y, x + width, y + height])
        });
    }
    def.player.radius = radius;
    Level::new(def).ok()
}

/// The exact check takes it as a plan.
#[track_caller]
fn assert_walkable(level: &Level, way: &Way) {
    let mut def = level.def().clone();
    def.goal = Goal::new(way.points[way.points.len() - 1]);
    let steps = (0..).zip(&way.points).map(|(index, &at)| PlanStep::new(f64::from(index) * 1e12, at));
    let outcome = verify(&Level::new(def).unwrap(), &Plan::new(steps.collect()));
    assert!(outcome.is_ok(), "{outcome:?} {way:?} {}", level.def().to_json());
}

/// The length of the shortest way to each of many places around the corners, by trying every pair of them.
fn by_brute_force(level: &Level) -> Vec<(Vec2, f64)> {
    let world = World::of(level);
    let around = |corner: Vec2| {
        (0..16).map(move |it| corner + Vec2::from_angle((f64::from(it) + 0.5) * PI / 8.0) * 1e-5)
    };
    let corners =
        world.terrain().walls().polygons().iter().flat_map(|it| it.corners().to_vec()).flat_map(around);
    let mut left: Vec<_> = corners
        .chain([world.goal().at])
        .filter(|&it| world.terrain().has_room_at(it))
        .map(|it| (it, f64::INFINITY))
        .collect();
    let mut settled = vec![(world.start(), 0.0)];
    loop {
        let (from, gone) = settled[settled.len() - 1];
        for (to, known) in left.iter_mut().filter(|it| gone + from.distance(it.0) < it.1) {
            if world.terrain().first_contact(Segment::new(from, *to)).is_none() {
                *known = gone + from.distance(*to);
            }
        }
        match (0..left.len())
            .filter(|&it| left[it].1.is_finite())
            .min_by(|&a, &b| left[a].1.total_cmp(&left[b].1))
        {
            Some(next) => settled.push(left.swap_remove(next)),
            None => return settled,
        }
    }
}

#[test]
fn a_way_is_as_short_as_brute_force_finds_and_is_missed_only_if_there_is_none() {
    let mut outcomes = [0; 2];
    for seed in seeds(120) {
        let Some(level) = cluttered(&mut Rng::with_seed(seed), 0.0) else { continue };
        let (start, goal, mut mesh) =
            (level.def().player.start, World::of(&level).goal().at, NavMesh::new(&level, 0.0).unwrap());
        let (way, known) = (mesh.path(start, goal.into()).unwrap(), by_brute_force(&level));
        let expected = known.iter().find(|it| it.0 == goal).map(|it| it.1);
        assert_eq!(way.reaches_target, expected.is_some(), "seed {seed}");
        assert!(
            expected.is_none_or(|it| (it - way.length).abs() < 1e-3),
            "seed {seed}: {way:?} against {expected:?}"
        );
        assert_walkable(&level, &way);
        let end = Vec2::from(way.points[way.points.len() - 1]);
        assert!(known.iter().all(|it| it.0.distance(goal) > end.distance(goal) - 1e-4), "seed {seed}");
        // No place in a disc round the goal is reached sooner than the disc is.
        let to_disc = mesh.path_within(start, goal.into(), 2.2).unwrap();
        assert_walkable(&level, &to_disc);
        for place in (0..200).map(|it| goal + Vec2::from_angle(f64::from(it) * PI / 100.0) * 2.199) {
            let way = mesh.path(start, place.into()).unwrap();
            assert!(
                !way.reaches_target || to_disc.reaches_target && to_disc.length < way.length + 1e-6,
                "seed {seed}"
            );
        }
        outcomes[usize::from(way.reaches_target)] += 1;
    }
    assert!(outcomes.iter().all(|&it| it > 5), "{outcomes:?}");
}

#[test]
fn a_way_keeps_its_radius_clear_at_any_scale_and_place() {
    // With the first, the goal is on the side of a sliver that is a few roundings wide.
    for seed in [1710].into_iter().chain(seeds(300)) {
        let mut random = Rng::with_seed(seed);
        let radius = [0.0, 0.1, 0.25, 0.5, 0.37][seed as usize % 5];
        let Some(level) = cluttered(&mut random, radius) else { continue };
        let way = NavMesh::new(&level, radius)
            .unwrap()
            .path(level.def().player.start, level.def().goal.at)
            .unwrap();
        assert_walkable(&level, &way);
        let (scale, shift) = ([1.0 / 1024.0, 4096.0][seed as usize % 2], 65536.0);
        let moved = |point: Point| point.map(|it| (it + shift) * scale);
        let moved_rect = |[x0, y0, x1, y1]: [f64; 4]| {
            [moved([x0, y0]), moved([x1, y1])].as_flattened().try_into().unwrap()
        };
        let mut def = LevelDef::new(
            moved_rect(level.def().bounds),
            moved(level.def().player.start),
            moved(level.def().goal.at),
        );
        let wall = |it: &Shape| {
            it.rect.map_or_else(
                || Shape::polygon(it.polygon.iter().flatten().copied().map(moved)),
                |it| Shape::rect(moved_rect(it)),
            )
        };
        (def.walls, def.player.radius) = (level.def().walls.iter().map(wall).collect(), radius * scale);
        let far = NavMesh::new(&Level::new(def.clone()).unwrap(), radius * scale)
            .unwrap()
            .path(def.player.start, def.goal.at)
            .unwrap();
        assert_eq!(far.reaches_target, way.reaches_target, "seed {seed}");
        assert!(!way.reaches_target || (far.length / scale - way.length).abs() < 1e-5, "seed {seed}");
    }
}

fn way(walls: serde_json::Value, radius: f64, from: Point, to: Point) -> Way {
    NavMesh::new(&room(json!({"walls": walls})), radius).unwrap().path(from, to).unwrap()
}

#[test]
fn gaps_are_open_just_as_the_rules_have_them() {
    let is_open = |gap: f64, radius| {
        way(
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
        !way(json!([{"rect": [9, 0, 10, 4]}, {"rect": [10, 4, 11, 10]}]), 0.0, [1.0, 1.0], [19.0, 1.0])
            .reaches_target
    );
    let barred = way(json!([{"rect": [9, 0, 9, 10]}]), 0.0, [1.0, 1.0], [9.000_000_1, 1.0]);
    assert!(!barred.reaches_target && distance(barred.points[1], [9.0, 1.0]) < 1e-6);
}

#[test]
fn a_corner_is_rounded_and_an_end_may_lie_on_one() {
    let wall = json!([{"rect": [10, 0, 10, 5]}]);
    let round = way(wall.clone(), 1.0, [9.0, 2.0], [11.0, 2.0]);
    assert!((0.0..0.011).contains(&(round.length - 6.0 - PI + 1e-5)), "{round:?}");
    let on_corners = way(json!([{"rect": [5, 2, 8, 6]}]), 0.0, [5.0, 2.0], [8.0, 6.0]);
    assert!(on_corners.reaches_target && (on_corners.length - 7.0).abs() < 1e-5);
    assert_eq!((on_corners.points[0], on_corners.points.last()), ([5.0, 2.0], Some(&[8.0, 6.0])));
    assert_eq!(way(wall, 0.0, [0.0, 0.0], [0.0, 10.0]).points, [[0.0, 0.0], [0.0, 10.0]]);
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
    let (mut search, mut slices) = (mesh.begin([1.0, 1.0], [19.0, 1.0]).unwrap(), 0);
    let way = std::iter::repeat_with(|| mesh.advance(&mut search, &mut 1).unwrap())
        .inspect(|_| slices += 1)
        .flatten()
        .next();
    assert!(slices > 3 && way == mesh.path([1.0, 1.0], [19.0, 1.0]).ok());
    let mut search = mesh.begin([1.0, 1.0], [19.0, 1.0]).unwrap();
    assert_eq!(mesh.advance(&mut search, &mut 1), Ok(None));
    mesh.set_door("gate", false).unwrap();
    assert!(!mesh.advance(&mut search, &mut 1_000_000).unwrap().unwrap().reaches_target);
}

#[test]
fn random_places_are_reachable_and_evenly_spread() {
    let mut mesh = with_a_door();
    let places: Vec<_> = (0..4000).map(|seed| mesh.random_reachable([15.0, 1.0], seed).unwrap()).collect();
    assert!(places.iter().all(|it| (10.249..19.751).contains(&it[0])));
    let in_a_quarter = places.iter().filter(|it| it[0] < 15.0 && it[1] < 5.0).count();
    assert!((900..1100).contains(&in_a_quarter), "{in_a_quarter}");
    assert_eq!(mesh.random_reachable([15.0, 1.0], 7), Ok(places[7]));
}

#[test]
fn wild_values_give_an_error_or_a_sane_result() {
    let (level, mut mesh) = (room(json!({})), with_a_door());
    assert_eq!(mesh.path([f64::NAN, 0.0], [1.0, 1.0]), Err(AgentError::OutOfRange("the start")));
    assert!(NavMesh::new(&level, -1.0).is_err() && mesh.add_obstacle(&Shape::polygon([])).is_err());
    assert_eq!(NavMesh::new(&level, 1e15).unwrap().path([1.0, 1.0], [2.0, 2.0]), Err(AgentError::NoRoom));
    let far = mesh.path([-1e15, 1e-320], [1e15, 1e15]).unwrap();
    assert!(!far.reaches_target && far.length.is_finite());
    mesh.add_obstacle(&Shape::rect([-1e15, -1e15, 1e15, 1e15])).unwrap();
    assert_eq!(mesh.random_reachable([1.0, 1.0], 0), Err(AgentError::NoRoom));
}

#[test]
fn the_shortest_way_agrees_with_the_solver_on_any_layout() {
    let mut outcomes = [0; 2];
    for seed in seeds(150) {
        let mut def = crate::support::random::level(seed).def().clone();
        def.remove_guards(|_| true);
        def.rules = Default::default();
        let level = Level::new(def).unwrap();
        let fastest = crate::support::solve_within(&level, ghostrun::Objective::Fastest, 300)
            .plan
            .map(|it| it.duration() * level.def().player.speed);
        match ghostrun_agents::shortest_way(&level) {
            ghostrun_agents::Passability::Open { ways, .. } => {
                let steps =
                    (0..).zip(&ways[0].points).map(|(index, &at)| PlanStep::new(f64::from(index) * 1e9, at));
                assert_eq!(verify(&level, &Plan::new(steps.collect())), Ok(()), "seed {seed}");
                assert!(fastest.is_none_or(|it| ways[0].length <= 1.001 * it + 1e-6), "seed {seed}");
                outcomes[0] += 1;
            }
            _ => {
                assert_eq!(fastest, None, "seed {seed}");
                outcomes[1] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&it| it > 0), "{outcomes:?}");
}
