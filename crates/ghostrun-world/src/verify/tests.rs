//! The rules other than sight, each on both sides of its boundary.

use crate::FaultKind::*;
use crate::test_support::transform::Transform;
use crate::test_support::{dash, fault_kind, plan, room};
use crate::{Level, Plan, Point, verify};
use serde_json::{Value, json};

const START: (f64, Point, &str) = (0.0, [1.0, 1.0], "");

fn finish(time: f64) -> (f64, Point, &'static str) {
    (time, [19.0, 1.0], "")
}

/// Guard `a` stands at (10, 1) with his back to the start, and `b` looks away until t = 30.
fn sentry(rules: Value, mut others: Value) -> Level {
    others["rules"] = rules;
    others["guards"] = json!([
        {"id": "a", "at": [10, 1], "fov": 90, "range": 6},
        {"id": "b", "at": [9, 5], "facing": 90, "fov": 20, "range": 6, "intro": [{"wait": 30}, {"face": 270}]}
    ]);
    room(others)
}

#[test]
fn a_plan_begins_at_the_start_and_ends_at_the_goal() {
    let level = room(json!({"goal": {"at": [19, 1], "radius": 1}}));
    let kind = |steps: &[_]| fault_kind(&level, &plan(steps));
    assert_eq!(kind(&[START, (17.0, [18.0, 1.0], "")]), None);
    assert_eq!(kind(&[START, (17.0, [17.999, 1.0], "")]), Some(Unfinished));
    assert_eq!(kind(&[(0.0, [1.001, 1.0], ""), finish(18.0)]), Some(WrongStart));
    assert_eq!(kind(&[(1.0, [1.0, 1.0], ""), finish(19.0)]), Some(WrongStart));
}

#[test]
fn a_malformed_plan_is_refused() {
    let level = room(json!({}));
    let backwards = plan(&[START, (5.0, [2.0, 1.0], ""), (4.0, [2.0, 1.0], ""), finish(30.0)]);
    for broken in [
        Plan::new(vec![]),
        backwards,
        plan(&[START, finish(f64::NAN)]),
        plan(&[START, finish(f64::INFINITY)]),
    ] {
        assert_eq!(fault_kind(&level, &broken), Some(Malformed));
    }
}

#[test]
fn speed_and_the_time_limit_are_kept() {
    let level = room(json!({"rules": {"time_limit": 20}}));
    let kinds = [17.999, 18.0, 20.0, 20.001].map(|time| fault_kind(&level, &plan(&[START, finish(time)])));
    assert_eq!(kinds, [Some(TooFast), None, None, Some(TimeLimit)]);
}

#[test]
fn the_player_keeps_his_radius_from_walls_fences_and_bounds() {
    for key in ["walls", "fences"] {
        let level =
            |y: f64| room(json!({"player": {"start": [1, 1], "radius": 0.5}, key: [{"rect": [8, y, 9, 5]}]}));
        assert_eq!(verify(&level(1.5), &dash(0.0)), Ok(()));
        let fault = verify(&level(1.3), &dash(0.0)).unwrap_err();
        assert_eq!(fault.to_string(), format!("the player touches {key}[0] at t = 6.6 s, at (7.6, 1)"));
    }
    let level = room(json!({"player": {"start": [1, 1], "radius": 0.5}}));
    let by_way_of = |y: f64| fault_kind(&level, &plan(&[START, (10.0, [10.0, y], ""), finish(20.0)]));
    assert_eq!([by_way_of(0.5), by_way_of(0.499)], [None, Some(OutOfBounds)]);
}

#[test]
fn a_point_player_passes_no_seam_corner_or_gap_under_epsilon() {
    let through = |walls: Value| fault_kind(&room(json!({"walls": walls})), &dash(0.0));
    let gap =
        |width: f64| json!([{"rect": [8, 0, 9, 1.0 - width / 2.0]}, {"rect": [8, 1.0 + width / 2.0, 9, 9]}]);
    assert_eq!(
        [through(gap(0.0)), through(gap(1e-7)), through(gap(1e-6))],
        [Some(Obstacle), Some(Obstacle), None]
    );
    assert_eq!(through(json!([{"polygon": [[8, 1], [9, 3], [7, 3]]}])), Some(Obstacle));

    let along_the_edge = plan(&[START, (2.0, [1.0, -1e-7], ""), (20.0, [19.0, -1e-7], ""), finish(22.0)]);
    for foot in [0.0, 1e-7] {
        assert_eq!(
            fault_kind(&room(json!({"walls": [{"rect": [8, foot, 9, 9]}]})), &along_the_edge),
            Some(Obstacle)
        );
    }
}

#[test]
fn a_wall_that_overhangs_without_end_is_not_crossed_by_stopping_on_its_faces() {
    let steps = [[1.0, 1.0], [8.0, 3.3], [9.0, 3.3], [19.0, 1.0]];
    let through = plan(&[0, 1, 2, 3].map(|index| (20.0 * index as f64, steps[index], "")));
    for far in [1e3, 1e6, 1e8, 1e15] {
        let level = room(json!({"walls": [{"rect": [8, -far, 9, far]}]}));
        let fault = verify(&level, &through).unwrap_err();
        assert!(fault.kind == Obstacle && (fault.t - 20.0).abs() < 1e-6, "{fault}");
    }
}

#[test]
fn slack_and_rounding_open_no_way_through_a_wall_or_past_top_speed() {
    let level = room(json!({"walls": [{"rect": [1.0000001, 0, 20, 2]}]}));
    assert_eq!(fault_kind(&level, &plan(&[(0.0, [1.0000002, 1.0], ""), finish(18.0)])), Some(Obstacle));
    let late_hop = plan(&[START, (1e15, [18.8, 1.0], ""), finish(1e15)]);
    assert_eq!(fault_kind(&room(json!({})), &late_hop), Some(TooFast));
}

#[test]
fn the_earliest_fault_is_the_one_reported() {
    let kind = |x: f64| {
        fault_kind(&sentry(json!({}), json!({"fences": [{"rect": [x, 0, x + 1.0, 2]}]})), &dash(0.0))
    };
    assert_eq!([kind(5.0), kind(15.0)], [Some(Obstacle), Some(Seen)]);
}

#[test]
fn a_takedown_needs_reach_a_clear_line_and_a_guard_who_can_fall() {
    let strike = |x: f64, id| plan(&[START, (x - 1.0, [x, 1.0], id), finish(18.0)]);
    let refusal = |level: &Level, plan: &Plan| verify(level, plan).unwrap_err().message;
    let level = sentry(json!({"takedown_radius": 1}), json!({}));
    assert_eq!(verify(&level, &strike(9.0, "a")), Ok(()));
    assert!(refusal(&level, &strike(8.999, "a")).contains("out of reach"));
    assert!(refusal(&level, &strike(9.0, "z")).contains("no such guard"));
    assert!(
        refusal(&level, &plan(&[START, (8.0, [9.0, 1.0], "a"), (8.0, [9.0, 1.0], "a")]))
            .contains("already down")
    );
    assert!(refusal(&sentry(json!({}), json!({})), &strike(9.0, "a")).contains("forbid"));
    let fenced = sentry(json!({"takedown_radius": 1}), json!({"fences": [{"rect": [9.4, 0, 9.5, 2]}]}));
    assert!(refusal(&fenced, &strike(9.0, "a")).contains("in between"));
    let mut def = level.def().clone();
    def.guards[0].invulnerable = true;
    assert!(refusal(&Level::new(def).unwrap(), &strike(9.0, "a")).contains("invulnerable"));
}

#[test]
fn a_takedown_from_the_front_needs_cover() {
    let from_the_front = plan(&[START, (9.5, [10.5, 1.0], "a"), finish(18.0)]);
    let level = |cover: Value| sentry(json!({"takedown_radius": 1}), json!({"cover": cover}));
    assert_eq!(fault_kind(&level(json!([])), &from_the_front), Some(Seen));
    assert_eq!(fault_kind(&level(json!([{"rect": [9, 0, 10.5, 2]}])), &from_the_front), None);
}

#[test]
fn a_body_is_carried_slowly_to_a_hiding_spot() {
    let others =
        json!({"player": {"start": [1, 1], "carry_speed": 0.5}, "hiding_spots": [{"rect": [12, 0, 13, 2]}]});
    let level = sentry(json!({"takedown_radius": 5, "bodies": "hiding_spots"}), others);
    let kind = |then: &[_]| {
        fault_kind(&level, &plan(&[&[START, (8.0, [9.0, 1.0], "a")], then, &[finish(29.0)]].concat()))
    };
    assert_eq!(kind(&[(14.0, [12.0, 1.0], "drop")]), None);
    assert_eq!(kind(&[(13.9, [12.0, 1.0], "drop")]), Some(TooFast));
    assert_eq!(kind(&[(14.0, [11.9, 1.0], "drop")]), Some(BadAction));
    assert_eq!(kind(&[(14.0, [12.0, 1.0], "drop"), (14.0, [12.0, 1.0], "drop")]), Some(BadAction));
    assert_eq!(kind(&[(8.0, [9.0, 1.0], "b")]), Some(BadAction));
    assert_eq!(kind(&[]), Some(Unfinished));
}

#[test]
fn a_body_left_anywhere_stays_unseen_until_the_plan_ends() {
    let level = |others| sentry(json!({"takedown_radius": 5, "bodies": "anywhere"}), others);
    let drop = [START, (8.0, [9.0, 1.0], "a"), (8.0, [9.0, 1.0], "drop")];
    let ending = |then: &[_]| plan(&[&drop, then].concat());
    assert_eq!(verify(&level(json!({})), &ending(&[finish(29.9)])), Ok(()));
    let fault = verify(&level(json!({})), &ending(&[finish(30.0)])).unwrap_err();
    assert_eq!(fault.to_string(), "guard \"b\" sees the body of \"a\" at t = 30 s, at (9, 1)");

    let area = json!([{"rect": [8, 0, 10, 2]}]);
    assert_eq!(fault_kind(&level(json!({"cover": area})), &ending(&[finish(40.0)])), Some(BodySeen));
    assert_eq!(fault_kind(&level(json!({"hiding_spots": area})), &ending(&[finish(40.0)])), None);
    let witness_down = ending(&[(9.0, [9.0, 1.0], "b"), (9.0, [9.0, 1.0], "drop"), finish(40.0)]);
    assert_eq!(fault_kind(&level(json!({})), &witness_down), None);
}

#[test]
fn clear_all_demands_every_guard_who_can_fall() {
    let level = sentry(json!({"takedown_radius": 5, "clear_all": true}), json!({}));
    let one_down = plan(&[START, (8.0, [9.0, 1.0], "a"), finish(18.0)]);
    assert_eq!(verify(&level, &one_down).unwrap_err().guard.as_deref(), Some("b"));
    let mut def = level.def().clone();
    def.guards[1].invulnerable = true;
    assert_eq!(verify(&Level::new(def).unwrap(), &one_down), Ok(()));
}

#[test]
fn a_fence_shields_a_guard_in_any_units() {
    let guards = json!([{"id": "a", "at": [1.5, 1], "fov": 10, "range": 1}]);
    let def = room(
        json!({"goal": {"at": [1, 1]}, "guards": guards, "fences": [{"rect": [1.2, 0, 1.3, 2]}], "rules": {"takedown_radius": 1}}),
    );
    for scale in [1.0, 1e-4, 1e-9] {
        let transform = Transform { scale, ..Transform::NONE };
        let level = Level::new(transform.level(def.def().clone())).unwrap();
        assert_eq!(fault_kind(&level, &transform.plan(plan(&[(0.0, [1.0, 1.0], "a")]))), Some(BadAction));
    }
}
