//! The rules of doors, items, switches, passages, take-downs and fights, each on both sides of its boundary.

use crate::FaultKind::{BadAction, BadMove, BodySeen, Killed, Obstacle, Seen, Unfinished};
use crate::test_support::{assert_edge, dash, fault_kind, guard, room, steps, taking_down, using};
use crate::{Detection, review};
use serde_json::{Value, json};

fn door(changes: Value) -> Value {
    let mut door = json!({"id": "gate", "area": {"rect": [10, 0, 10.5, 10]}});
    door.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!([door])
}

/// Straight across the room, doing each action at its x.
fn run_doing(actions: &[(f64, Value)]) -> crate::Plan {
    steps(
        actions
            .iter()
            .map(|(x, action)| json!([x - 1.0, x, 1, action]))
            .chain([json!([18, 19, 1])])
            .collect(),
    )
}

#[test]
fn a_door_bars_the_way_until_it_is_opened_from_near_enough() {
    let level = json!({"doors": door(json!({}))});
    assert_eq!(fault_kind(&room(level.clone()), &dash(0.0)), Some(Obstacle));
    assert_edge(9.0, 1.0, BadAction, |x| (level.clone(), run_doing(&[(x, using("gate"))])));
}

#[test]
fn opening_a_door_shows_the_player_and_the_bodies_at_that_instant() {
    let guards = [
        guard("g", [13.0, 5.0], json!({"facing": 180, "fov": 20, "range": 9})),
        guard("victim", [6.0, 5.0], json!({})),
    ];
    let level = |goal| {
        room(
            json!({"goal": {"at": goal}, "doors": door(json!({})), "guards": guards, "rules": {"takedown_radius": 1, "bodies": "anywhere"}}),
        )
    };
    assert_eq!(fault_kind(&level([9.5, 5.0]), &steps(json!([[20, 9.5, 5]]))), None);
    assert_eq!(fault_kind(&level([9.5, 5.0]), &steps(json!([[20, 9.5, 5, using("gate")]]))), Some(Seen));
    let leaving_a_body = |last| {
        steps(
            json!([[9, 5.5, 5, taking_down("victim")], [9, 5.5, 5, {"action": "drop"}], [20, 9.5, 1, last]]),
        )
    };
    assert_eq!(fault_kind(&level([9.5, 1.0]), &leaving_a_body(json!({}))), None);
    assert_eq!(fault_kind(&level([9.5, 1.0]), &leaving_a_body(using("gate"))), Some(BodySeen));
}

#[test]
fn a_locked_door_needs_its_key_which_is_not_had_through_a_fence() {
    let level = |y, fences| json!({"doors": door(json!({"key": "brass"})), "items": [{"id": "brass", "at": [5, y], "radius": 1}], "fences": fences});
    let plan = run_doing(&[(5.0, using("brass")), (9.5, using("gate"))]);
    assert_edge(2.0, -1.0, BadAction, |y| (level(y, json!([])), plan.clone()));
    assert_eq!(fault_kind(&room(level(1.9, json!([{"rect": [4, 1.5, 6, 1.6]}]))), &plan), Some(BadAction));
    assert_eq!(
        fault_kind(&room(level(1.9, json!([]))), &run_doing(&[(9.5, using("gate"))])),
        Some(BadAction)
    );
}

#[test]
fn a_carried_item_comes_with_a_take_down_or_lies_where_its_carrier_is_shot() {
    let level = json!({
        "player": {"start": [1, 1], "weapons": [{"id": "dart", "range": 9}]}, "guards": [guard("g", [8.0, 1.0], json!({}))],
        "items": [{"id": "purse", "carried_by": "g", "required": true}], "rules": {"takedown_radius": 1}, "cover": [{"rect": [0, 0, 20, 2]}]
    });
    let shot = (2.0, json!({"action": "shoot", "guard": "g", "weapon": "dart"}));
    assert_eq!(fault_kind(&room(level.clone()), &run_doing(&[(7.5, taking_down("g"))])), None);
    assert_eq!(fault_kind(&room(level.clone()), &run_doing(&[(7.5, using("purse"))])), Some(BadAction));
    assert_eq!(fault_kind(&room(level.clone()), &run_doing(std::slice::from_ref(&shot))), Some(Unfinished));
    assert_edge(7.0, 1.0, BadAction, |x| (level.clone(), run_doing(&[shot.clone(), (x, using("purse"))])));
}

#[test]
fn a_switch_turns_off_cameras_and_lasers_and_opens_doors() {
    let level = |turns_off: &[&str], opens: &[&str]| {
        json!({
            "doors": door(json!({})), "lasers": [{"id": "beam", "from": [7, 0], "to": [7, 10]}],
            "guards": [guard("camera", [15.0, 5.0], json!({"facing": 270, "fov": 20, "range": 9, "invulnerable": true}))],
            "switches": [{"id": "mains", "at": [4, 1], "radius": 0.5, "turns_off": turns_off, "opens": opens}]
        })
    };
    let (whole, flipped) = (level(&["beam", "camera"], &["gate"]), run_doing(&[(4.0, using("mains"))]));
    assert_edge(4.5, -1.0, BadAction, |x| (whole.clone(), run_doing(&[(x, using("mains"))])));
    assert_eq!(fault_kind(&room(level(&["beam"], &["gate"])), &flipped), Some(Seen));
    assert_eq!(fault_kind(&room(level(&["camera"], &["gate"])), &flipped), Some(Seen));
    assert_eq!(fault_kind(&room(level(&["beam", "camera"], &[])), &flipped), Some(Obstacle));
    let by_hand =
        json!({"doors": door(json!({})), "switches": [{"id": "mains", "at": [4, 9], "opens": ["gate"]}]});
    assert_eq!(fault_kind(&room(by_hand), &run_doing(&[(9.5, using("gate"))])), Some(BadAction));
}

#[test]
fn a_plan_ends_at_any_exit_with_every_objective_met() {
    assert_edge(5.0, 1.0, Unfinished, |x| {
        (json!({"exits": [{"at": [6, 1], "radius": 1}]}), steps(json!([[9, x, 1]])))
    });
    let level = room(json!({
        "guards": [guard("baron", [8.0, 1.5], json!({"target": true})), guard("other", [8.0, 5.0], json!({}))],
        "items": [{"id": "gem", "at": [4, 1], "required": true}], "rules": {"takedown_radius": 1}
    }));
    let both = [(4.0, using("gem")), (8.0, taking_down("baron"))];
    assert_eq!(
        [&both[..], &both[..1], &both[1..]].map(|it| fault_kind(&level, &run_doing(it))),
        [None, Some(Unfinished), Some(Unfinished)]
    );
}

fn two_floors(kind: &str, from: [f64; 2], to: [f64; 2]) -> Value {
    json!({
        "floors": [{"id": "west", "bounds": [0, 0, 10, 10]}, {"id": "east", "bounds": [10, 0, 20, 10]}],
        "passages": [{"id": "way", "kind": kind, "from": from, "to": to, "time": 3}],
        "guards": [guard("victim", [3.0, 1.5], json!({})), guard("g", [11.0, 1.0], json!({"facing": 180, "fov": 90, "range": 20}))],
        "rules": {"takedown_radius": 1, "bodies": "anywhere"}
    })
}

#[test]
fn a_passage_takes_its_time_and_leads_to_its_far_end() {
    let level = two_floors("stairs", [5.0, 1.0], [15.0, 1.0]);
    assert_edge(7.0, 1.0, BadMove, |time| {
        (level.clone(), steps(json!([[4, 5, 1, using("way")], [time, 15, 1], [20, 19, 1]])))
    });
    assert_eq!(
        fault_kind(&room(level.clone()), &steps(json!([[4, 5, 1, using("way")], [20, 19, 1]]))),
        Some(BadMove)
    );
    assert_eq!(fault_kind(&room(level), &dash(0.0)), Some(Obstacle));
}

#[test]
fn a_drop_goes_one_way_and_a_vent_takes_no_body() {
    let empty_handed = steps(json!([[4, 5, 1, using("way")], [7, 15, 1], [20, 19, 1]]));
    let laden = steps(
        json!([[2, 3, 1, taking_down("victim")], [4, 5, 1, using("way")], [7, 15, 1, {"action": "drop"}], [20, 19, 1]]),
    );
    let ends = [[5.0, 1.0], [15.0, 1.0]];
    for (kind, is_two_way, takes_a_body) in
        [("stairs", true, true), ("vent", true, false), ("drop", false, true)]
    {
        assert_eq!(
            fault_kind(&room(two_floors(kind, ends[1], ends[0])), &empty_handed),
            (!is_two_way).then_some(BadAction),
            "{kind}"
        );
        assert_eq!(
            fault_kind(&room(two_floors(kind, ends[0], ends[1])), &laden),
            (!takes_a_body).then_some(BadAction),
            "{kind}"
        );
    }
}

#[test]
fn a_slow_take_down_holds_the_player_where_he_can_be_seen() {
    let level = |others: Option<Value>| json!({"guards": Vec::from_iter([guard("g", [5.0, 1.5], json!({}))].into_iter().chain(others)), "rules": {"takedown_radius": 1, "takedown_time": 2}});
    let until = |time| steps(json!([[4, 5, 1, taking_down("g")], [time, 5, 1], [30, 19, 1]]));
    assert_edge(6.0, 1.0, BadMove, |time| (level(None), until(time)));
    let glancing = guard(
        "other",
        [5.0, 5.0],
        json!({"fov": 5, "range": 9, "intro": [{"wait": 5}, {"face": 270}, {"face": 0}]}),
    );
    assert_eq!(fault_kind(&room(level(Some(glancing))), &until(6.0)), Some(Seen));
}

#[test]
fn a_take_down_is_from_behind_and_within_the_guards_own_reach() {
    let level = |changes, arc| json!({"guards": [guard("g", [10.0, 2.0], changes)], "rules": {"takedown_radius": 5, "takedown_arc": arc}});
    assert_edge(9.0, -1.0, BadAction, |x| (level(json!({}), 90), run_doing(&[(x, taking_down("g"))])));
    assert_edge(1.0, 1.0, BadAction, |reach| {
        (level(json!({"takedown_radius": reach}), 360), run_doing(&[(10.0, taking_down("g"))]))
    });
}

#[test]
fn a_weapon_has_a_range_a_line_of_fire_and_so_many_shots() {
    let shoot = |guard| (10.0, json!({"action": "shoot", "guard": guard, "weapon": "dart"}));
    let level = |range, shots, key: &str| {
        let guards = [guard("a", [10.0, 5.0], json!({})), guard("b", [10.0, 4.0], json!({}))];
        json!({"player": {"start": [1, 1], "weapons": [{"id": "dart", "range": range, "shots": shots}]}, "guards": guards, key: [{"rect": [9, 2, 11, 3]}]})
    };
    assert_edge(4.0, 1.0, BadAction, |range| (level(range, 1, "fences"), run_doing(&[shoot("a")])));
    assert_eq!(fault_kind(&room(level(9.0, 1, "screens")), &run_doing(&[shoot("a")])), Some(BadAction));
    assert_eq!(
        [1, 2].map(|shots| fault_kind(
            &room(level(9.0, shots, "fences")),
            &run_doing(&[shoot("a"), shoot("b")])
        )),
        [Some(BadAction), None]
    );
}

#[test]
fn a_guard_who_is_shot_lies_where_he_falls() {
    let guards = [
        guard("a", [10.0, 5.0], json!({})),
        guard("witness", [13.0, 5.0], json!({"facing": 180, "fov": 20, "range": 5})),
    ];
    let level = |spots| {
        room(
            json!({"player": {"start": [1, 1], "weapons": [{"id": "dart", "range": 9}]}, "guards": guards, "hiding_spots": spots, "rules": {"bodies": "hiding_spots"}}),
        )
    };
    let plan = run_doing(&[(10.0, json!({"action": "shoot", "guard": "a", "weapon": "dart"}))]);
    assert_eq!(
        [json!([]), json!([{"rect": [9, 4, 11, 6]}])].map(|spots| fault_kind(&level(spots), &plan)),
        [Some(BodySeen), None]
    );
}

#[test]
fn take_downs_and_the_room_for_bodies_are_counted() {
    let level = |most, capacity| {
        let guards = [guard("a", [5.0, 1.5], json!({})), guard("b", [8.0, 1.5], json!({}))];
        room(
            json!({"guards": guards, "hiding_spots": [{"rect": [4, 0, 9, 2], "capacity": capacity}], "rules": {"takedown_radius": 1, "bodies": "hiding_spots", "max_takedowns": most}}),
        )
    };
    let drop = json!({"action": "drop"});
    let plan =
        run_doing(&[(5.0, taking_down("a")), (5.0, drop.clone()), (8.0, taking_down("b")), (8.0, drop)]);
    assert_eq!(
        [(2, 2), (1, 2), (2, 1)].map(|(most, capacity)| fault_kind(&level(most, capacity), &plan)),
        [None, Some(BadAction), Some(BadAction)]
    );
}

/// Each of `fighters`, given as health and attack, notices the player at t = 5. The player's blow does 10 damage.
fn brawl(health: f64, fighters: &[[f64; 2]]) -> Value {
    let fighter = |(index, [health, attack]): (usize, &[f64; 2])| {
        guard(
            &format!("g{index}"),
            [10.0, 1.0],
            json!({"fov": 360, "range": 4, "health": health, "attack": attack}),
        )
    };
    json!({"guards": Vec::from_iter(fighters.iter().enumerate().map(fighter)), "rules": {"combat": {"health": health, "attack": 10, "guard_health": 1, "guard_attack": 1}}})
}

fn standing_from(stop: f64, until: f64) -> crate::Plan {
    steps(json!([[stop, stop + 1.0, 1], [until, stop + 1.0, 1], [50, 19, 1]]))
}

#[test]
fn the_player_stands_from_the_first_round_to_the_last_and_strikes_first() {
    assert_edge(6.0, -1.0, BadMove, |stop| (brawl(99.0, &[[30.0, 7.0]]), standing_from(stop, 20.0)));
    assert_eq!(fault_kind(&room(brawl(99.0, &[[30.0, 7.0]])), &standing_from(6.0, 8.0)), None);
    assert_edge(8.0, 1.0, BadMove, |until| (brawl(99.0, &[[30.0, 7.0]]), standing_from(5.5, until)));
    assert_edge(14.0, 1.0, Killed, |health| (brawl(health, &[[30.0, 7.0]]), standing_from(5.5, 20.0)));
    assert_eq!(fault_kind(&room(brawl(1.0, &[[10.0, 99.0]])), &dash(0.0)), None);
}

#[test]
fn targets_are_chosen_by_threat_ordering() {
    // The threats are 2 × 30 and 9 × 20, so the second goes first: 2 × 11, then 2 × 2.
    let outcome =
        review(&room(brawl(100.0, &[[20.0, 2.0], [30.0, 9.0]])), &standing_from(5.5, 20.0)).unwrap();
    assert_eq!((outcome.detection, outcome.health, outcome.fought.len()), (Detection::Fought, Some(74.0), 2));
}

#[test]
fn a_camera_cannot_be_fought_and_a_pack_heals_once_and_only_so_far() {
    let mut level = brawl(20.0, &[[30.0, 7.0]]);
    level["health_packs"] =
        json!([{"id": "small", "at": [6.5, 1], "health": 5}, {"id": "large", "at": [6.5, 1], "health": 50}]);
    let healing = |first, second, time| {
        steps(json!([[5.5, 6.5, 1], [time, 6.5, 1, first], [9, 6.5, 1, second], [50, 19, 1]]))
    };
    let health = |plan| review(&room(level.clone()), &plan).map(|it| it.health).map_err(|fault| fault.kind);
    assert_eq!(health(healing(using("small"), json!({}), 9)), Ok(Some(11.0)));
    assert_eq!(health(healing(using("large"), json!({}), 9)), Ok(Some(20.0)));
    assert_eq!(health(healing(using("small"), using("small"), 9)), Err(BadAction));
    assert_eq!(health(healing(using("small"), json!({}), 7)), Err(BadAction));
    level["guards"][0]["invulnerable"] = true.into();
    assert_eq!(fault_kind(&room(level), &standing_from(5.5, 20.0)), Some(Seen));
}

#[test]
fn a_passage_is_entered_at_the_end_on_the_players_side_of_a_wall() {
    let level = room(
        json!({"walls": [{"rect": [10, 0, 10.1, 10]}], "passages": [{"id": "way", "kind": "vent", "from": [9, 1], "to": [10.2, 1], "radius": 2}]}),
    );
    assert_eq!(
        fault_kind(&level, &steps(json!([[9, 9.9, 1, using("way")], [9, 10.2, 1], [20, 19, 1]]))),
        None
    );
}
