//! Each sense, the detection meter, crouching and darkness, on both sides of their boundaries.

use crate::FaultKind::{BadMove, BodySeen, Obstacle, Seen, TooFast};
use crate::test_support::{assert_edge, dash, fault_kind, guard, room, steps, taking_down};
use crate::{Detection, review, verify};
use serde_json::{Value, json};

/// A guard who looks down on the straight run, which is in his cone from x = 6 to 14.
fn with_guard(changes: Value) -> Value {
    let mut changed = guard("g", [10.0, 5.0], json!({"facing": 270, "fov": 90, "range": 9}));
    changed.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    changed
}

fn creeper() -> Value {
    json!({"start": [1, 1], "crouch_speed": 0.5})
}

fn creep() -> crate::Plan {
    steps(json!([[36, 19, 1, {"crouched": true}]]))
}

#[test]
fn a_meter_gives_the_player_away_only_when_it_is_full() {
    let metered =
        |time: f64| json!({"guards": [with_guard(json!({}))], "rules": {"meter": {"notice_time": time}}});
    assert_edge(8.0, 1.0, Seen, |time| (metered(time), dash(0.0)));
    let glimpsed = review(&room(metered(10.0)), &dash(0.0)).unwrap();
    assert!(
        glimpsed.detection == Detection::Glimpsed && (glimpsed.peak_meter - 0.8).abs() < 1e-6,
        "{glimpsed:?}"
    );
    assert!((verify(&room(metered(3.0)), &dash(0.0)).unwrap_err().t - 8.0).abs() < 1e-5);
}

#[test]
fn a_meter_empties_out_of_sight() {
    // Seen for 3 s, in cover for 2, and seen for 3 more: 3/5 - 2/f + 3/5 is 1 when f is 10.
    assert_edge(10.0, -1.0, Seen, |forget| {
        let guards = [with_guard(json!({"meter": {"notice_time": 5, "forget_time": forget}}))];
        (json!({"guards": guards, "cover": [{"rect": [9, 0, 11, 2]}]}), dash(0.0))
    });
}

#[test]
fn a_meter_is_no_help_close_up_or_to_a_body() {
    assert_edge(4.0, -1.0, Seen, |radius| {
        (
            json!({"guards": [with_guard(json!({"meter": {"notice_time": 99, "instant_radius": radius}}))]}),
            dash(0.0),
        )
    });
    let guards = [with_guard(json!({})), guard("victim", [10.0, 1.5], json!({}))];
    let level = room(
        json!({"guards": guards, "rules": {"takedown_radius": 1, "bodies": "anywhere", "meter": {"notice_time": 99}}}),
    );
    let plan = steps(json!([[9, 10, 1, taking_down("victim")], [9, 10, 1, {"action": "drop"}], [18, 19, 1]]));
    assert_eq!(fault_kind(&level, &plan), Some(BodySeen));
}

#[test]
fn each_further_sense_ends_where_it_says() {
    let with = |changes| (json!({"guards": [guard("g", [10.0, 5.0], changes)]}), dash(0.0));
    assert_edge(4.0, -1.0, Seen, |range| with(json!({"cones": [{"fov": 10, "range": range, "aim": -90}]})));
    assert_edge(-25.0, 1.0, Seen, |aim| with(json!({"cones": [{"fov": 10, "range": 8, "aim": aim}]})));
    assert_edge(4.0, -1.0, Seen, |tip| {
        with(json!({"facing": 270, "cones": [{"polygon": [[1, -1], [tip, -2], [2, 0], [3, 2], [1, 1]]}]}))
    });
    assert_edge(4.0, -1.0, Seen, |radius| with(json!({"sense_radius": radius})));
}

#[test]
fn smell_ignores_cover_and_screens_but_not_walls() {
    let (dog, strip) = (
        |radius| [guard("dog", [10.0, 5.0], json!({"smell_radius": radius, "sense_radius": 9}))],
        json!([{"rect": [0, 2, 20, 3]}]),
    );
    assert_edge(4.0, -1.0, Seen, |radius| {
        (json!({"guards": dog(radius), "cover": [{"rect": [0, 0, 20, 2]}]}), dash(0.0))
    });
    assert_edge(4.0, -1.0, Seen, |radius| (json!({"guards": dog(radius), "screens": strip}), dash(0.0)));
    assert_eq!(fault_kind(&room(json!({"guards": dog(9.0), "walls": strip})), &dash(0.0)), None);
    let fault = verify(&room(json!({"guards": dog(5.0), "screens": strip})), &dash(0.0)).unwrap_err();
    assert_eq!(fault.message, "guard \"dog\" smells the player");
}

#[test]
fn the_players_outline_shows() {
    let player = json!({"start": [1, 1], "radius": 0.5, "visible_radius": 0.5});
    assert_edge(3.5, -1.0, Seen, |range| {
        (json!({"player": player, "guards": [with_guard(json!({"range": range}))]}), dash(0.0))
    });
    let beam = |y| json!([{"id": "beam", "from": [10, 9], "to": [10, y]}]);
    assert_edge(1.5, 1.0, Seen, |y| (json!({"player": player, "lasers": beam(y)}), dash(0.0)));
}

#[test]
fn a_screen_hides_what_is_behind_it_and_can_be_walked_through() {
    let screens = |x| json!([{"rect": [x, 3, 13, 3]}, {"rect": [2, 0, 3, 2]}]);
    assert_edge(8.0, -1.0, Seen, |x| {
        (json!({"guards": [with_guard(json!({}))], "screens": screens(x)}), dash(0.0))
    });
}

#[test]
fn a_guards_body_is_in_the_way_until_he_is_down() {
    let level = |radius| {
        let guards = [guard("g", [10.0, 2.0], json!({"body_radius": radius}))];
        json!({"player": {"start": [1, 1], "radius": 0.3}, "guards": guards, "cover": [{"rect": [0, 0, 20, 2]}], "rules": {"takedown_radius": 3}})
    };
    assert_edge(0.7, -1.0, Obstacle, |radius| (level(radius), dash(0.0)));
    assert_eq!(
        fault_kind(&room(level(1.0)), &steps(json!([[7, 8, 1, taking_down("g")], [18, 19, 1]]))),
        None
    );
}

#[test]
fn a_timed_laser_is_passed_while_it_is_off() {
    let level = json!({"lasers": [{"id": "beam", "from": [10, 0], "to": [10, 10], "on": 4, "off": 2, "phase": 1}], "cover": [{"rect": [0, 0, 20, 2]}]});
    assert_edge(6.0, 1.0, Seen, |departure| (level.clone(), dash(departure)));
    assert_edge(8.0, -1.0, Seen, |departure| (level.clone(), dash(departure)));
}

#[test]
fn crouching_is_slow_and_needs_a_speed() {
    assert_edge(36.0, 1.0, TooFast, |time| {
        (json!({"player": creeper()}), steps(json!([[time, 19, 1, {"crouched": true}]])))
    });
    assert_eq!(fault_kind(&room(json!({})), &creep()), Some(BadMove));
}

#[test]
fn a_far_cone_misses_the_player_for_as_long_as_he_crouches() {
    let level = json!({"player": creeper(), "guards": [with_guard(json!({"range": 1, "cones": [{"fov": 90, "range": 9, "far": true}]}))]});
    assert_edge(14.0, 1.0, Seen, |x| {
        (level.clone(), steps(json!([[30, x, 1, {"crouched": true}], [40, 19, 1]])))
    });
}

#[test]
fn a_low_wall_hides_a_crouching_player_and_bars_his_way() {
    let level = |x| json!({"player": creeper(), "guards": [with_guard(json!({}))], "low_walls": [{"rect": [x, 3, 13, 3]}]});
    assert_edge(8.0, -1.0, Seen, |x| (level(x), creep()));
    assert_eq!(fault_kind(&room(level(7.0)), &dash(0.0)), Some(Seen));
    assert_eq!(fault_kind(&room(json!({"low_walls": [{"rect": [5, 0, 6, 2]}]})), &dash(0.0)), Some(Obstacle));
}

#[test]
fn the_dark_shortens_sight_and_the_darkest_wins() {
    let dark = |sight| json!([{"area": {"rect": [0, 0, 20, 2]}, "sight": sight}, {"area": {"rect": [0, 0, 20, 9]}, "sight": 0.9}]);
    assert_edge(4.0 / 9.0, -1.0, Seen, |sight| {
        (json!({"guards": [with_guard(json!({}))], "dark": dark(sight)}), dash(0.0))
    });
}

#[test]
fn a_noisy_floor_is_heard_through_walls_unless_it_is_crept_over() {
    let level = |earshot, changes| {
        let floors = [json!({"area": {"rect": [9, 0, 11, 2]}, "earshot": earshot})];
        json!({"player": creeper(), "guards": [guard("g", [10.0, 5.0], changes)], "noisy_floors": floors, "walls": [{"rect": [0, 3, 20, 4]}]})
    };
    assert_edge(4.0, -1.0, Seen, |earshot| (level(earshot, json!({})), dash(0.0)));
    let standing_on_it =
        steps(json!([[20, 10, 1, {"crouched": true}], [25, 10, 1], [45, 19, 1, {"crouched": true}]]));
    assert_eq!(fault_kind(&room(level(9.0, json!({}))), &standing_on_it), None);
    assert_eq!(fault_kind(&room(level(9.0, json!({"invulnerable": true}))), &dash(0.0)), None);
    assert_eq!(
        fault_kind(&room(level(9.0, json!({"invulnerable": true, "hears": true}))), &dash(0.0)),
        Some(Seen)
    );
}
