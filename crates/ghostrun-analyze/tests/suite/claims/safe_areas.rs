//! Tests of `never_seen` and of checkpoints in levels like those that editors give: made of tiles, with shapes that
//! overlap the obstacles.

use ghostrun_analyze::check::{Check, Status};
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::{room, seeds, undecidable};
use ghostrun_world::geometry::{Span, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::{Level, Point};
use serde_json::{Value, json};

use super::checked::{is_seen, is_seen_during, number_after};
use super::checks;

/// The result of the last claim of `intent` in the test room with `changes`.
fn last_check(mut changes: Value, intent: Value) -> Check {
    changes["intent"] = intent;
    checks(&room(changes), 3_000).pop().unwrap()
}

fn area(changes: &Value, rect: [f64; 4]) -> Check {
    last_check(changes.clone(), json!({"never_seen": [{"rect": rect}]}))
}

fn watcher(id: &str, at: Point, range: f64) -> Value {
    json!({"id": id, "at": at, "fov": 360, "range": range})
}

#[test]
fn only_places_where_the_player_can_stand_count() {
    // The guard sees as far as x = 12.2, which is 0.2 past the fence.
    let mut changes =
        json!({"guards": [watcher("g", [10.0, 5.0], 2.2)], "fences": [{"rect": [11, 2, 12, 8]}]});
    assert_eq!(area(&changes, [11.0, 4.0, 14.0, 6.0]).status, Status::Failed);
    changes["player"] = json!({"start": [1, 1], "radius": 0.25});
    assert_eq!(area(&changes, [11.0, 4.0, 14.0, 6.0]).status, Status::Passed);
    assert_eq!(area(&changes, [10.7, 4.0, 14.0, 6.0]).status, Status::Failed);
}

#[test]
fn a_shape_with_no_room_to_stand_fails() {
    let changes = json!({"player": {"start": [1, 1], "radius": 0.3}, "walls": [{"rect": [8, 6, 10, 9]}, {"rect": [10.5, 6, 12, 9]}]});
    for rect in [[8.5, 7.0, 9.5, 8.0], [9.0, 7.0, 11.0, 8.0], [30.0, 0.0, 31.0, 1.0]] {
        let check = area(&changes, rect);
        assert!(check.status == Status::Failed && check.message.contains("no room"), "{check:?}");
    }
    assert_eq!(area(&changes, [9.0, 5.6, 11.0, 8.0]).status, Status::Passed);
}

#[test]
fn a_failure_names_every_guard_who_sees_the_place() {
    let guards = [("a", 9.0), ("b", 11.0), ("far", 16.0)].map(|(id, x)| watcher(id, [x, 8.0], 1.5));
    for intent in
        [json!({"never_seen": [{"rect": [9.9, 7.9, 10.1, 8.1]}]}), json!({"checkpoints": [[10, 8]]})]
    {
        let message = last_check(json!({"guards": guards}), intent).message;
        let named = ["a", "b", "far"].map(|id| message.contains(&format!("guard \"{id}\" sees")));
        assert_eq!(named, [true, true, false], "{message}");
    }
}

#[test]
fn a_checkpoint_is_said_to_be_unseen_even_if_its_plan_is_undecided() {
    let check = last_check(undecidable(), json!({"safe_start": true}));
    assert!(check.status == Status::Undecided && check.message.contains("is never seen, but"), "{check:?}");
}

#[test]
fn a_title_says_what_was_claimed() {
    let intent = json!({
        "ghostable": false, "checkpoints": [[2, 2], [3, 3]],
        "never_seen": [{"rect": [1, 1, 2, 2], "meta": {"name": "Nook"}}]
    });
    let level = room(json!({"intent": intent, "meta": {"checkpoint_names": {"Well": [3, 3]}}}));
    let titles = Vec::from_iter(checks(&level, 3_000).into_iter().map(|check| check.title));
    assert_eq!(
        titles,
        ["solvable", "ghostable = false", "safe area \"Nook\"", "checkpoints[0]", "checkpoint \"Well\""]
    );
}

/// A level of 14 × 10 tiles, in which a third of the tiles off the guard's paths are obstacles. A rock is a fence with
/// a screen whose top slants, as a tile set's occluders may. The guard walks on the lines between tiles.
fn tiled_level(rng: &mut Rng, area: [f64; 4]) -> Level {
    let (mut walls, mut fences, mut screens) = (Vec::new(), Vec::new(), Vec::new());
    for (x, y) in (1..13).flat_map(|x| [0, 1, 2, 3, 6, 7, 8, 9].map(|y| (f64::from(x), f64::from(y)))) {
        let tile = json!({"rect": [x, y, x + 1.0, y + 1.0]});
        match rng.u8(..12) {
            0 => walls.push(tile),
            1 => fences.push(tile),
            2..=4 => {
                fences.push(tile);
                screens.push(json!({"polygon": [[x, y], [x + 1.0, y], [x + 1.0, y + 0.7], [x, y + 0.69]]}));
            }
            _ => {}
        }
    }
    let stops = [[f64::from(rng.u8(2..6)), 5.0], [f64::from(rng.u8(8..12)), 5.0]];
    let mut guard = json!({
        "id": "g", "at": stops[0], "fov": 50, "range": 4, "speed": 2, "turning": "while_walking", "sense_radius": 0.5,
        "patrol": [{"move": stops[1]}, {"wait": 1}, {"move": stops[0], "speed": rng.between(1.5, 2.5)}],
        "meter": {"notice_time": 1}
    });
    let (key, rate) =
        rng.pick(&[("turn_speed", 500.0), ("turn_speed", 20.0), ("turn_time", 0.5), ("turn_time", 6.0)]);
    guard[key] = rate.into();
    if rng.chance(0.6) {
        let notched = [
            [0.6, 0.0],
            [2.0, -0.9],
            [3.8, -1.3],
            [4.2, -0.5],
            [3.2, 0.1],
            [4.1, 0.8],
            [3.5, 1.4],
            [1.5, 0.4],
        ];
        (guard["fov"], guard["range"], guard["cones"]) = (0.into(), 0.into(), json!([{"polygon": notched}]));
    }
    let (radius, visible_radius) = rng.pick(&[(0.0, 0.0), (0.2, 0.0), (0.2, 0.1), (0.2, 0.2)]);
    let level = json!({
        "bounds": [0, 0, 14, 10], "goal": {"at": [13.5, 5]}, "rules": {"time_limit": 0.01},
        "player": {"start": [0.5, 5], "radius": radius, "visible_radius": visible_radius},
        "walls": walls, "fences": fences, "screens": screens, "guards": [guard],
        "intent": {"never_seen": [{"rect": area}]}
    });
    Level::from_json(level.to_string()).unwrap()
}

#[test]
fn areas_of_whole_tiles_are_all_decided_and_agree_with_dense_sampling() {
    let [mut passed, mut failed] = [0; 2];
    for seed in seeds(150) {
        let mut rng = Rng::new(seed);
        let corner = Vec2::new(rng.u8(1..11).into(), rng.pick(&[0.0, 1.0, 2.0, 6.0, 7.0, 8.0]));
        let size = Vec2::new(rng.u8(1..3).into(), rng.u8(1..3).into());
        let level = tiled_level(&mut rng, [corner.x, corner.y, corner.x + size.x, corner.y + size.y]);
        let check = checks(&level, 1_000_000).pop().unwrap();
        let context = format!("seed {seed}: {}\n{}", check.message, level.def().to_json());
        let has_room = |at: &Vec2| World::of(&level).terrain().has_room_at(*at);
        let grid =
            |side: u32| (0..side * side).map(move |it| Vec2::new((it % side).into(), (it / side).into()));
        // The samples keep off the outlines of the tiles, where rounding decides whether there is room.
        let mut spots = grid(14).map(|it| corner + size * (it + 0.013) / 13.03).filter(has_room);
        match (check.status, check.message.split_once(" sees ")) {
            (Status::Passed, _) => {
                assert!(spots.all(|at| !is_seen(&level, at.into(), 0.0)), "{context}");
                passed += 1;
            }
            (Status::Failed, Some((_, place))) => {
                let at = Vec2::from(["(", ", "].map(|words| number_after(place, words).unwrap()));
                let around = || grid(3).map(|it| at + 1e-3 * (it - 1.0));
                assert!(at.distance(at.clamp(corner, corner + size)) < 1e-3, "{context}");
                assert!(around().any(|at| has_room(&at)), "{context}");
                let time = number_after(place, ") at ").unwrap();
                let about_then = Span::new((time - 0.01).max(0.0), time + 0.01);
                assert!(around().any(|at| is_seen_during(&level, at.into(), 1e-3, about_then)), "{context}");
                failed += 1;
            }
            (Status::Failed, None) => assert_eq!(spots.next(), None, "{context}"),
            (Status::Undecided, _) => panic!("{context}"),
        }
    }
    println!("{passed} passed, {failed} failed");
    assert!(passed.min(failed) > 20);
}
