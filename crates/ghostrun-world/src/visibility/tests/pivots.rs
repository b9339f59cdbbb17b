//! Cones that turn about a pivot, and proximity cones, on both sides of their boundaries.

use serde_json::{Value, json};

use crate::FaultKind::Seen;
use crate::geometry::{Convex, Rect, Segment, Span, Vec2};
use crate::ids::{Id, SensorId};
use crate::model::{Assumptions, World};
use crate::rng::Rng;
use crate::test_support::transform::TRANSFORMS;
use crate::test_support::{assert_edge, dash, fault_kind, guard, room, steps};
use crate::visibility::{ConvexArea, SenseFilter, Track, VisibilityQuery};
use crate::{Detection, Level, verify};

/// A guard at (10, 5) who faces the straight run along y = 1, and has only this cone.
fn with_cone(cone: Value) -> Value {
    guard("g", [10.0, 5.0], json!({"facing": 270, "cones": [cone]}))
}

/// The same guard, who spins.
fn spinning(cone: Value) -> Value {
    let mut guard = with_cone(cone);
    (guard["turn_speed"], guard["patrol"]) = (json!(90), json!([{"turn": 360}]));
    guard
}

#[test]
fn a_cone_starts_at_its_pivot_however_the_level_is_turned() {
    for transform in TRANSFORMS {
        for (range, fault) in [(2.99, None), (3.01, Some(Seen))] {
            let level =
                room(json!({"guards": [with_cone(json!({"fov": 10, "range": range, "pivot": [4, -1]}))]}));
            let level = Level::new(transform.level(level.def().clone())).unwrap();
            assert_eq!(fault_kind(&level, &transform.plan(dash(0.0))), fault, "{transform:?}");
        }
    }
}

#[test]
fn a_pivot_does_not_turn_with_the_guard() {
    let waiting = steps(json!([[9, 10, 1], [19, 10, 1], [28, 19, 1]]));
    for (visible_radius, edge) in [(0.0, 6.0), (0.5, 5.5)] {
        assert_edge(edge, -1.0, Seen, |range| {
            let player = json!({"start": [1, 1], "radius": 0.5, "visible_radius": visible_radius});
            let guards = [spinning(json!({"fov": 30, "range": range, "pivot": [0, 2]}))];
            (json!({"player": player, "guards": guards}), waiting.clone())
        });
    }
}

#[test]
fn the_line_of_sight_runs_from_the_guard_and_not_from_the_pivot() {
    let behind_a_wall = |x: f64| {
        let guards = [with_cone(json!({"fov": 10, "range": 9, "pivot": [6, 0]}))];
        room(json!({"guards": guards, "walls": [{"rect": [x, 2.9, x + 2.0, 3.1]}]}))
    };
    assert_eq!([12.0, 15.0].map(|x| fault_kind(&behind_a_wall(x), &dash(0.0))), [None, Some(Seen)]);
}

#[test]
fn the_dark_shortens_a_cone_from_its_pivot_and_the_instant_radius_is_from_the_guard() {
    let guards = [with_cone(json!({"fov": 90, "range": 8, "pivot": [0, -2]}))];
    assert_edge(0.25, -1.0, Seen, |sight| {
        (json!({"guards": guards, "dark": [{"area": {"rect": [0, 0, 20, 2]}, "sight": sight}]}), dash(0.0))
    });
    assert_edge(4.0, -1.0, Seen, |radius| {
        (
            json!({"guards": guards, "rules": {"meter": {"notice_time": 99, "instant_radius": radius}}}),
            dash(0.0),
        )
    });
}

#[test]
fn a_margin_and_a_clearance_are_kept_from_a_cone_with_a_pivot() {
    let is_valid = |range: f64, assumptions: Assumptions| {
        let level = room(json!({"guards": [spinning(json!({"fov": 5, "range": range, "pivot": [3, -2]}))]}));
        verify(&assumptions.compile(level.def().clone()).unwrap(), &dash(0.0)).is_ok()
    };
    for (clearance, edge) in [(0.0, 2.0), (0.5, 1.5)] {
        let assumptions = Assumptions { margin: 2.0, clearance, ..Assumptions::default() };
        assert_eq!([edge - 0.05, edge + 0.05].map(|range| is_valid(range, assumptions)), [true, false]);
    }
}

#[test]
fn a_proximity_cone_ignores_walls_cover_and_the_meter() {
    assert_edge(3.0, -1.0, Seen, |range| {
        let level = json!({
            "guards": [with_cone(json!({"fov": 360, "range": range, "pivot": [0, -1], "proximity": true}))],
            "walls": [{"rect": [0, 2, 20, 3]}], "cover": [{"rect": [0, 0, 20, 2]}], "rules": {"meter": {"notice_time": 99}}
        });
        (level, dash(0.0))
    });
}

#[test]
fn what_is_certainly_sensed_is_sensed() {
    let (id, mut confirmed) = (SensorId::from_index(0), 0);
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let mut cone = match seed % 3 {
            0 => json!({"polygon": [[1, -1], [6, -3], [4, 0], [6, 3], [1, 1]]}),
            _ => json!({"fov": rng.between(20.0, 360.0), "range": rng.between(2.0, 6.0)}),
        };
        cone["pivot"] = json!([rng.between(-3.0, 3.0), rng.between(-3.0, 3.0)]);
        let mut guard = spinning(cone);
        guard["patrol"] = json!([{"move": [rng.between(6.0, 14.0), 6]}, {"turn": 300}, {"move": [10, 5]}]);
        let meter =
            (seed % 4 == 0).then(|| json!({"notice_time": 9, "instant_radius": rng.between(2.0, 7.0)}));
        let level = room(json!({
            "player": {"start": [1, 1], "radius": 0.4, "visible_radius": 0.4 * (seed % 2) as f64},
            "guards": [guard], "walls": [{"rect": [8, 3, 9, 4]}], "rules": {"meter": meter},
            "dark": [{"area": {"rect": [12, 0, 20, 10]}, "sight": 0.6}]
        }));
        let world = World::of(&level);
        let cell = Rect::around(Vec2::new(rng.between(5.0, 15.0), rng.between(4.6, 9.0)), 0.1);
        let outline = Convex(cell.shifted(-ConvexArea::origin(world)).corners().into_iter().collect());
        let (sensor, mut query) = (world.sensor(id), VisibilityQuery::exact(world));
        query.filter = if meter.is_some() { SenseFilter::Unmetered } else { query.filter };
        for sense in sensor.certain_senses(world, Detection::Glimpsed) {
            for leg in sensor.timeline.all_legs() {
                for span in ConvexArea::new(world, &outline).certain_sightings(&sense, &[*leg]).times.iter() {
                    for (corner, fraction) in cell.corners().into_iter().zip([0.01, 0.99, 0.01, 0.99]) {
                        let track =
                            Track { path: Segment::point(corner), time: Span::instant(span.at(fraction)) };
                        assert!(!query.sightings_on(id, leg, track, None).is_empty(), "seed {seed}");
                        confirmed += 1;
                    }
                }
            }
        }
    }
    assert!(confirmed > 500, "{confirmed}");
}
