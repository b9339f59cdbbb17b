//! What the verifier counts as seen.

use crate::test_support::transform::Transform;
use crate::test_support::{dash, fault_kind, gate, plan, room};
use crate::{FaultKind, Level, verify};
use serde_json::{Value, json};

fn with_guard(guard: Value, mut others: Value) -> Level {
    let mut whole = json!({"id": "g", "at": [10, 6], "facing": 270, "fov": 90, "range": 20});
    whole.as_object_mut().unwrap().extend(guard.as_object().unwrap().clone());
    others["guards"] = json!([whole]);
    room(others)
}

#[track_caller]
fn seen_at(level: &Level, departure: f64) -> Option<f64> {
    let fault = verify(level, &dash(departure)).err()?;
    assert_eq!((fault.kind, fault.guard.as_deref()), (FaultKind::Seen, Some("g")));
    // To a ten-thousandth, which the slack of a cone does not reach.
    Some((fault.t * 1e4).round() / 1e4)
}

#[test]
fn a_sighting_names_its_guard_time_and_place() {
    let fault = verify(&with_guard(json!({}), json!({})), &dash(2.0)).unwrap_err();
    assert_eq!(fault.to_string(), "guard \"g\" sees the player at t = 6 s, at (5, 1)");
    assert_eq!(fault.step, 2);
}

#[test]
fn a_cone_includes_its_outline_and_no_more() {
    assert_eq!(seen_at(&with_guard(json!({"range": 5}), json!({})), 0.0).map(f64::round), Some(9.0));
    assert_eq!(seen_at(&with_guard(json!({"range": 5.0 - 1e-6}), json!({})), 0.0), None);
}

#[test]
fn a_cone_includes_its_apex() {
    assert_eq!(
        seen_at(&with_guard(json!({"at": [10, 1], "facing": 90, "fov": 10}), json!({})), 0.0),
        Some(9.0)
    );
    assert_eq!(
        seen_at(&with_guard(json!({"at": [10, 1.000001], "facing": 90, "fov": 0.01}), json!({})), 0.0),
        None
    );
}

#[test]
fn a_triangle_is_shallower_than_a_sector() {
    assert!(seen_at(&with_guard(json!({"range": 7}), json!({})), 0.0).is_some());
    assert_eq!(seen_at(&with_guard(json!({"range": 7, "cone": "triangle"}), json!({})), 0.0), None);
    assert_eq!(seen_at(&with_guard(json!({"range": 7.1, "cone": "triangle"}), json!({})), 0.0), Some(4.0));
}

#[test]
fn a_wide_cone_is_blind_only_behind() {
    let looking_away = |fov: f64| with_guard(json!({"facing": 90, "fov": fov}), json!({}));
    assert_eq!(seen_at(&looking_away(238.0), 0.0), None);
    assert_eq!(seen_at(&looking_away(239.0), 0.0), Some(0.0));
}

#[test]
fn a_sweep_that_lasts_a_nanosecond_is_seen() {
    let flick =
        json!({"facing": 90, "fov": 0.001, "intro": [{"wait": 7.123}, {"turn": 360, "turn_speed": 3.6e11}]});
    assert_eq!(seen_at(&with_guard(flick, json!({})), 0.0), Some(7.123));
}

#[test]
fn an_instant_turn_sweeps_nothing() {
    let turn = json!({"facing": 10, "fov": 10, "intro": [{"wait": 9}, {"turn": -200}]});
    assert_eq!(seen_at(&with_guard(turn, json!({})), 0.0), None);
}

#[test]
fn poses_before_and_after_an_instant_turn_both_count() {
    let away_at_once = json!({"facing": 210, "intro": [{"face": 90}]});
    assert_eq!(seen_at(&with_guard(away_at_once, json!({})), 0.0), Some(0.0));
    let glance = json!({"facing": 90, "intro": [{"wait": 9}, {"face": 270}, {"face": 90}]});
    assert_eq!(seen_at(&with_guard(glance, json!({})), 0.0), Some(9.0));
    // These waits add up to a hair over 18 in floating point.
    let at_the_end =
        json!({"facing": 90, "intro": [{"wait": 17.6}, {"wait": 0.3}, {"wait": 0.1}, {"face": 330}]});
    assert_eq!(seen_at(&with_guard(at_the_end, json!({})), 0.0), Some(18.0));
}

#[test]
fn a_gate_is_passed_only_in_its_gap() {
    let level = room(gate(7.0));
    let kinds = [4.42, 4.44, 4.56, 4.58, 21.5].map(|departure| fault_kind(&level, &dash(departure)));
    assert_eq!(kinds, [Some(FaultKind::Seen), None, None, Some(FaultKind::Seen), None]);
}

fn wall_with_gap(gap: f64) -> Value {
    json!({"walls": [{"rect": [-5, 3, 10, 4]}, {"rect": [10.0 + gap, 3, 25, 4]}]})
}

#[test]
fn a_hairline_slit_is_seen_through() {
    assert_eq!(seen_at(&with_guard(json!({"at": [10.0000005, 6]}), wall_with_gap(1e-6)), 0.0), Some(9.0));
}

#[test]
fn nothing_is_seen_through_a_seam_a_shared_corner_or_a_gap_under_epsilon() {
    let corner = json!({"walls": [{"rect": [-5, 3, 10, 4]}, {"rect": [10, 2, 25, 3]}]});
    for walls in [wall_with_gap(0.0), wall_with_gap(1e-7), corner] {
        for patrol in [json!([]), json!([{"move": [12, 6]}, {"move": [8, 7]}])] {
            let level =
                with_guard(json!({"at": [10.00000005, 6], "fov": 360, "patrol": patrol}), walls.clone());
            for degrees in [0.0, 17.0, 123.4] {
                let turned = Transform { degrees, shift: [1e5, -1e5], ..Transform::NONE };
                let mut def = turned.level(level.def().clone());
                def.player.speed = 1.01;
                let steps = [(0.0, [1.0, 1.0]), (9.0, [10.0, 1.0]), (30.0, [10.0, 1.0]), (39.0, [19.0, 1.0])];
                let turned_plan = plan(&steps.map(|(t, at)| (t, turned.point(at), "")));
                assert_eq!(verify(&Level::new(def).unwrap(), &turned_plan), Ok(()), "{walls} {degrees}");
            }
        }
    }
}

#[test]
fn a_guard_on_a_wall_sees_out_but_not_in() {
    let wall = || json!({"walls": [{"rect": [-5, 6, 25, 7]}]});
    assert_eq!(seen_at(&with_guard(json!({}), wall()), 0.0), Some(4.0));
    assert_eq!(seen_at(&with_guard(json!({"at": [10, 7]}), wall()), 0.0), None);
    assert_eq!(seen_at(&with_guard(json!({"at": [10, 6.5]}), wall()), 0.0), None);
}

#[test]
fn a_wall_with_no_thickness_blocks_a_look_along_it() {
    let still = plan(&[(0.0, [1.0, 1.0], ""), (5.0, [1.0, 1.0], "")]);
    for (rect, kind) in [([3, 1, 6, 1], None), ([3, 1, 3, 1], None), ([3, 2, 6, 2], Some(FaultKind::Seen))] {
        let others = json!({"goal": {"at": [1, 1]}, "walls": [{"rect": rect}]});
        assert_eq!(fault_kind(&with_guard(json!({"at": [10, 1], "facing": 180}), others), &still), kind);
    }
}

#[test]
fn a_graze_of_a_walking_guard_is_seen_however_late_it_is() {
    for wait in [0.0, 1e6, 1e9] {
        let kind = |depth: f64| {
            let guard =
                json!({"at": [5, 1], "fov": 360, "range": 1, "intro": [{"wait": wait}, {"move": [20, 1]}]});
            let level = with_guard(
                guard,
                json!({"player": {"start": [1, 1], "speed": 3}, "goal": {"at": [7.0 + depth, 1]}}),
            );
            fault_kind(
                &level,
                &plan(&[(0.0, [1.0, 1.0], ""), (wait, [1.0, 1.0], ""), (wait + 3.0, [7.0 + depth, 1.0], "")]),
            )
        };
        assert_eq!([kind(1e-6), kind(-1e-5)], [Some(FaultKind::Seen), None], "{wait}");
    }
}

#[test]
fn fences_bounds_and_hiding_spots_do_not_block_sight() {
    let see_through = json!({"fences": [{"rect": [0, 3, 20, 4]}], "hiding_spots": [{"rect": [0, 0, 20, 2]}]});
    assert_eq!(seen_at(&with_guard(json!({}), see_through), 0.0), Some(4.0));
    assert_eq!(seen_at(&with_guard(json!({"at": [10, -4], "facing": 90}), json!({})), 0.0), Some(4.0));
}

#[test]
fn cover_hides_the_player_on_its_outline_and_across_its_seams() {
    let cover = |gap: f64| json!({"cover": [{"rect": [4, 1, 10, 2]}, {"rect": [10.0 + gap, 0, 16, 1]}]});
    assert_eq!(seen_at(&with_guard(json!({}), cover(1e-7)), 0.0), None);
    assert_eq!(seen_at(&with_guard(json!({}), cover(1e-5)), 0.0), Some(9.0));
}

#[test]
fn a_wait_of_a_billion_seconds_beside_a_lap_of_a_microsecond_is_judged() {
    let flicker = |second_facing: f64| {
        let patrol = json!([{"wait": 5e-7}, {"face": second_facing}, {"wait": 5e-7}, {"face": 90}]);
        with_guard(json!({"facing": 90, "fov": 60, "patrol": patrol}), json!({}))
    };
    assert_eq!(seen_at(&flicker(120.0), 1e9), None);
    assert!(seen_at(&flicker(270.0), 1e9).is_some_and(|time| (time - 1e9 - 6.113).abs() < 1e-2));
}

#[test]
fn a_check_that_cannot_be_finished_is_undecided_and_never_valid() {
    let patrol = json!([{"move": [10, 4]}, {"move": [10, 8]}]);
    let blur =
        json!({"at": [10, 8], "range": 5, "facing": 90, "turning": "never", "speed": 1e12, "patrol": patrol});
    let level = with_guard(blur, json!({}));
    let past_him = plan(&[(0.0, [1.0, 1.0], ""), (12.0, [11.5, 4.5], ""), (24.0, [19.0, 1.0], "")]);
    assert_eq!(fault_kind(&level, &past_him), Some(FaultKind::Undecided));
}

#[test]
fn a_wall_whose_thickness_underflows_blocks_a_look_along_it() {
    let level = room(json!({
        "player": {"start": [0, 6]}, "goal": {"at": [0, 6]}, "walls": [{"rect": [0, 0, 1e-170, 5]}],
        "guards": [{"id": "g", "at": [0, -1], "facing": 90, "fov": 60, "range": 9}]
    }));
    assert_eq!(verify(&level, &plan(&[(0.0, [0.0, 6.0], ""), (1.0, [0.0, 6.0], "")])), Ok(()));
}

#[test]
fn a_player_who_stands_is_seen_when_a_turning_cone_reaches_him() {
    // The player is 5 away, straight behind. A triangle with sides of 5.5 reaches him with its leading corner.
    for (cone, range, turn, seen) in [
        ("sector", 5.5, 720, Some(15.0)),
        ("sector", 5.5, -720, Some(15.0)),
        ("sector", 5.5, 149, None),
        ("sector", 4.9, 720, None),
        ("triangle", 5.5, 720, Some(15.0)),
    ] {
        let guard = json!({"id": "g", "at": [6, 1], "fov": 60, "range": range, "cone": cone, "turn_speed": 10, "intro": [{"turn": turn}]});
        let level = room(json!({"goal": {"at": [1, 1]}, "guards": [guard]}));
        let fault = verify(&level, &plan(&[(0.0, [1.0, 1.0], ""), (100.0, [1.0, 1.0], "")])).err();
        assert_eq!(fault.map(|fault| (fault.t * 1e4).round() / 1e4), seen, "{cone} {range} {turn}");
    }
}
