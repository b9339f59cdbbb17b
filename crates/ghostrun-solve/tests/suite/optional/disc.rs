//! Tests of how guards sense a player who has a size, or who stands on the outline of a screen.

use ghostrun_solve::Verdict::{Impossible, Solved};
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::{assert_edge, dash, fault_kind, guard, room, seeds, steps, toward};
use ghostrun_world::FaultKind::Seen;
use ghostrun_world::geometry::{Segment, Span, Spans, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::{Assumptions, World};
use ghostrun_world::patrol::Leg;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::{Level, Plan, PlanStep, Point, verify};
use serde_json::{Value, json};

use super::verdict;

/// A player whose body and visible disc both have a radius of 0.5.
fn stout() -> Value {
    json!({"start": [1, 1], "radius": 0.5, "visible_radius": 0.5})
}

#[test]
fn a_narrow_cone_sees_the_disc_however_the_level_is_turned() {
    for degrees in [0.0, 10.0, 22.5, 77.0] {
        let at = |x: f64, y: f64| toward(toward([0.0, 0.0], degrees, x), degrees + 90.0, y);
        let bar =
            |[x0, y0, x1, y1]: [f64; 4]| json!({"polygon": [at(x0, y0), at(x1, y0), at(x1, y1), at(x0, y1)]});
        let fences = [
            [-10.0, 1.01, 10.0, 2.0],
            [-10.0, -2.0, 10.0, -1.01],
            [10.0, -2.0, 11.0, 2.0],
            [-11.0, -2.0, -10.0, 2.0],
        ];
        let level = |y: f64, fov: f64| {
            json!({
                "bounds": [-14, -14, 14, 14], "player": {"start": at(-8.0, 0.0), "radius": 1, "visible_radius": 1},
                "goal": {"at": at(8.0, 0.0)}, "fences": fences.map(bar),
                "guards": [guard("camera", at(5.0, y), json!({"facing": 180.0 + degrees, "fov": fov, "range": 10}))]
            })
        };
        let verdicts = [(0.38, 3.0), (0.38, 0.0), (1.5, 3.0)].map(|(y, fov)| verdict(level(y, fov)));
        assert_eq!(verdicts, [Impossible, Impossible, Solved], "{degrees}");
    }
}

#[test]
fn a_guard_who_paces_is_proved_to_see_the_disc() {
    let pace = json!({"facing": 270, "turning": "never", "fov": 40, "range": 9.2, "patrol": [{"move": [11, 10]}, {"move": [10, 10]}]});
    assert_eq!(verdict(json!({"player": stout(), "guards": [guard("g", [10.0, 10.0], pace)]})), Impossible);
}

#[test]
fn the_disc_shows_past_a_corner_and_through_a_slit() {
    let sensor = [guard("g", [10.0, 9.0], json!({"fov": 360, "range": 30}))];
    let with_walls =
        |walls: Value| json!({"player": stout(), "goal": {"at": [1, 1]}, "guards": sensor, "walls": walls});
    // The shadow of this wall ends along x = 10.
    assert_edge(9.5, -1.0, Seen, |x| {
        (with_walls(json!([{"rect": [0, 4, 10, 5]}])), steps(json!([[10, x, 1], [20, 1, 1]])))
    });
    assert_edge(9.5, -1.0, Seen, |x| {
        let slit = json!([{"rect": [0, 4, 9.999_999, 4]}, {"rect": [10.000_001, 4, 20, 4]}]);
        (with_walls(slit), steps(json!([[10, x, 1], [20, 1, 1]])))
    });
}

#[test]
fn nobody_sees_the_disc_through_a_seam_or_a_thin_wall_that_it_touches() {
    let patrol = json!([{"move": [18, 7]}, {"move": [2, 7]}]);
    let guards = [guard("g", [2.0, 7.0], json!({"fov": 360, "range": 30, "speed": 3, "patrol": patrol}))];
    let straight = Vec::from_iter((0..20).map(|x| json!({"rect": [x, 1.5, x + 1, 1.5]})));
    let stepped = (0..10).flat_map(|index| {
        let [x, y, next] = [2 * index, 2 + index % 2, 3 - index % 2];
        [json!({"rect": [x, y, x + 2, y]}), json!({"rect": [x + 2, y, x + 2, next]})]
    });
    for (key, shapes) in [("walls", straight), ("screens", stepped.collect())] {
        assert_eq!(
            fault_kind(&room(json!({"player": stout(), "guards": guards, key: shapes})), &dash(0.0)),
            None,
            "{key}"
        );
    }
}

/// A guard who walks and turns among walls and screens, as the player has a disc of this radius or none.
fn scene(seed: u64, visible_radius: f64) -> Level {
    let (mut rng, area) = (Rng::new(seed), [2.0, 3.0, 18.0, 9.0]);
    let mut shapes = |count, area: [f64; 4]| {
        let mut rect = || {
            let [x, y] = rng.point(area);
            json!({"rect": [x, y, x + rng.pick(&[0.0, 1.0, 4.0]), y + rng.pick(&[0.0, 0.5, 2.0])]})
        };
        Vec::from_iter((0..count).map(|_| rect()))
    };
    let (walls, screens) = (shapes(5, [2.0, 1.6, 18.0, 5.0]), shapes(2, [2.0, 0.0, 18.0, 3.0]));
    let pivot = [0.0, Rng::new(seed).between(-3.0, 3.0) * (seed % 2) as f64];
    let cones = match seed % 4 {
        3 => json!([{"fov": 50, "range": 7, "pivot": pivot}]),
        _ => json!([{"polygon": [[1, -0.5], [9, -3], [5, 0], [9, 3], [1, 0.5]], "pivot": pivot}]),
    };
    let changes = json!({
        "fov": rng.pick(&[10, 40, 100, 170]), "cone": rng.pick(&["sector", "triangle"]), "range": rng.between(3.0, 10.0),
        "facing": 270, "turn_speed": 60, "turning": rng.pick(&["in_place", "while_walking", "never"]),
        "patrol": [{"move": rng.point(area)}, {"face": 270}, {"wait": 1}, {"move": rng.point(area)}],
        "cones": rng.chance(0.5).then_some(cones)
    });
    let player = json!({"start": [1, 1], "radius": 0.5, "visible_radius": visible_radius});
    room(
        json!({"player": player, "walls": walls, "screens": screens, "guards": [guard("g", rng.point(area), changes)]}),
    )
}

/// Whether the guard of a level with no disc sees, at `time`, one of many points within `radius` of `centre`.
fn sees_a_point(level: &Level, centre: Point, radius: f64, time: f64, rings: u32) -> bool {
    let (at, heading) = World::of(level).sensor(SensorId::from_index(0)).timeline.pose(time).unwrap();
    let (mut visibility, pose) =
        (VisibilityQuery::exact(World::of(level)), Leg::steady(Span::WHOLE, Segment::point(at), heading));
    let ring = |ring: u32| {
        let count = (8 * ring).max(1);
        let distance = radius * f64::from(ring) / f64::from(rings);
        (0..count).map(move |index| toward(centre, 360.0 * f64::from(index) / f64::from(count), distance))
    };
    (0..=rings)
        .rev()
        .flat_map(ring)
        .any(|point| visibility.senses(SensorId::from_index(0), &pose, Segment::point(point.into())))
}

#[test]
fn the_disc_is_seen_just_when_one_of_its_points_is() {
    let (mut seen_times, mut unconfirmed) = (0, 0);
    for seed in seeds(60) {
        let [with_disc, plain] = [0.5, 0.0].map(|radius| scene(seed, radius));
        let track = Track {
            path: Segment::new(Vec2::new(1.0, 1.0), Vec2::new(19.0, 1.0)),
            time: Span::new(0.0, 25.0),
        };
        let mut seen = Spans::default();
        VisibilityQuery::exact(World::of(&with_disc))
            .each_sighting(SensorId::from_index(0), track, |span| seen.add(span))
            .unwrap();
        for time in (0..200).map(|index| (f64::from(index) + 0.37) / 8.0) {
            let sees = |radius, rings| sees_a_point(&plain, track.position(time).into(), radius, time, rings);
            if seen.iter().any(|span| span.from <= time && time <= span.to) {
                seen_times += 1;
                unconfirmed += u32::from(!sees(0.5, 6) && !sees(0.5, 200));
            } else {
                assert!(!sees(0.5, 6), "missed at {time} in {}", with_disc.def().to_json());
            }
        }
    }
    // A sliver can be too thin for the points to find.
    assert!(seen_times > 1_000 && unconfirmed * 500 <= seen_times, "{unconfirmed} of {seen_times}");
}

#[test]
fn a_laser_hits_the_players_body() {
    let level = |laser: Value| json!({"player": {"start": [1, 1], "radius": 0.5}, "lasers": [laser]});
    let hanging = |y: f64| level(json!({"id": "beam", "from": [10, 10], "to": [10, y]}));
    assert_edge(1.5, 1.0, Seen, |y| (hanging(y), dash(0.0)));
    assert_eq!([1.2, 0.8].map(|y| verdict(hanging(y))), [Solved, Impossible]);
    let timed = |off: f64| level(json!({"id": "beam", "from": [10, 10], "to": [10, 0], "on": 3, "off": off}));
    assert_eq!([1.5, 0.5].map(|off| verdict(timed(off))), [Solved, Impossible]);
}

#[test]
fn a_player_on_a_screens_outline_is_seen_from_both_sides() {
    let camera = |id, y| guard(id, [10.0, y], json!({"fov": 360, "range": 6.5}));
    let level = |guards: Value| json!({"bounds": [0, 0, 20, 6], "goal": {"at": [19, 3]}, "screens": [{"rect": [3, 3, 17, 7]}], "guards": guards});
    let along_it = steps(json!([[3, 1, 3], [21, 19, 3]]));
    for guards in [json!([camera("outside", 0.0)]), json!([camera("inside", 6.0)])] {
        assert_eq!(fault_kind(&room(level(guards.clone())), &along_it), Some(Seen));
        assert_eq!(verdict(level(guards)), Solved);
    }
    assert_eq!(verdict(level(json!([camera("outside", 0.0), camera("inside", 6.0)]))), Impossible);
}

#[test]
fn a_clearance_is_kept_from_a_shadow_and_from_the_light_in_every_direction() {
    let is_clear = |changes: Value, gap: f64| {
        let mut level = json!({"player": {"start": [10, 5], "radius": 1}, "goal": {"at": [10, 5]}});
        level.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let assumptions = Assumptions { clearance: gap, ..Assumptions::default() };
        let level = assumptions.compile(room(level).def().clone()).unwrap();
        verify(&level, &Plan::new(vec![PlanStep::new(0.0, [10.0, 5.0])])).is_ok()
    };
    // Both the shadow and the dark end 0.5 from the player, along a line that is turned by 22.5 degrees.
    let at = |x: f64, y: f64| toward(toward([10.0, 5.0], 22.5, x), 112.5, y);
    let guards = [guard("g", at(0.5, 4.0), json!({"fov": 360, "range": 9}))];
    let shape = |y0: f64, y1: f64| json!({"polygon": [at(-3.0, y0), at(0.5, y0), at(0.5, y1), at(-3.0, y1)]});
    for (key, shapes) in
        [("walls", json!([shape(2.0, 3.0)])), ("dark", json!([{"area": shape(-3.0, 3.0), "sight": 0}]))]
    {
        assert_eq!(
            [0.499, 0.501].map(|gap| is_clear(json!({"guards": guards, key: shapes}), gap)),
            [true, false],
            "{key}"
        );
    }
}
